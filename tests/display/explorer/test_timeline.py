import math
import random
from collections import Counter

import pytest

from lifekit import Pattern, pattern, soup, step
from lifekit._display.explorer.playing import timeline as module
from lifekit._display.explorer.playing.timeline import Timeline, timeline_of
from lifekit._life.engines.run import Run
from lifekit._life.pattern import store_of


def counted():
    def my_step(cells):
        my_step.calls += 1
        return step(cells)

    my_step.calls = 0
    return my_step


def test_any_order_gives_what_stepping_gives(monkeypatch):
    monkeypatch.setattr(module, "MAX_CHECKPOINTS", 8)
    run = [set(pattern("r-pentomino"))]
    for _ in range(150):
        run.append(step(run[-1]))
    timeline = Timeline(pattern("r-pentomino"))
    for generation in random.Random(1).choices(range(151), k=60):
        timeline.focus = generation
        assert timeline.at(generation).cells == run[generation]
        assert len(timeline._checkpoints) <= 8


def test_checkpoints_stay_within_their_bytes(monkeypatch):
    monkeypatch.setattr(module, "MAX_CHECKPOINT_BYTES", 60_000)
    timeline = Timeline(soup(200, seed=1))
    for generation in range(40):
        timeline.focus = generation
        timeline.at(generation)
    sizes = [store_of(p).nbytes for generation, p in timeline._checkpoints.items() if generation]
    assert 1 < len(sizes) < 39
    assert sum(sizes) <= 60_000


def test_going_back_costs_a_small_share_of_the_distance():
    my_step = counted()
    timeline = timeline_of(pattern("glider"), my_step)
    for generation in range(1501):
        timeline.focus = generation
        timeline.at(generation)
    assert my_step.calls == 1500
    for distance in 1, 10, 100, 1000:
        my_step.calls = 0
        timeline.at(1500 - distance)
        assert my_step.calls <= distance // 10


@pytest.fixture
def calls(monkeypatch):
    """Counts the runs that are made, their restarts, and the leaps that they set out on."""
    calls = Counter()

    def count(name):
        method = getattr(Run, name)
        monkeypatch.setattr(Run, name, lambda *args: calls.update([name]) or method(*args))

    for name in "__init__", "restart", "_toward":
        count(name)
    return calls


def test_a_far_jump_takes_few_leaps_of_one_run_and_is_exact(calls):
    timeline = Timeline(pattern("gosper glider gun"))
    while timeline.approach(10**30, 0.01) < 10**30:
        assert calls["_toward"] < 100  # doubling from 1 would take that many
    assert timeline.at(10**30).population == 166666666666666666666666666713
    assert calls["__init__"] == calls["restart"] == 1 < calls["_toward"]


def test_playing_never_restarts_the_run_even_past_checkpoints(calls):
    timeline = Timeline(pattern("r-pentomino"))
    timeline.set_samples(range(101))
    timeline.chart(math.inf)
    assert timeline.at(1).population == 6
    calls.clear()
    populations = [timeline.at(generation).population for generation in range(1, 201)]
    assert (populations[68], calls["__init__"], calls["restart"]) == (52, 0, 0)


def test_without_time_an_approach_makes_one_leap():
    my_step = counted()
    timeline = timeline_of(pattern("glider"), my_step)
    assert [timeline.approach(10**9, 0) for _ in range(3)] == [1, 2, 3]
    assert my_step.calls == 3


def test_a_failure_keeps_the_generations_before_it():
    def fragile(cells):
        return step(cells) if len(cells) < 9 else 1 / 0

    timeline = timeline_of(pattern("r-pentomino"), fragile)
    with pytest.raises(ZeroDivisionError):
        timeline.at(100)
    assert timeline.reached == 3


def test_a_chart_fills_the_curve_at_the_samples():
    timeline = Timeline(pattern("r-pentomino"))
    timeline.set_samples(range(1201))
    while not timeline.curve_complete:
        timeline.chart(0.01)
    curve = timeline.curve()
    assert [point.generation for point in curve] == list(range(1201))
    assert (curve[821], curve[1200]) == ((821, 319, 384), (1200, 116, 573))
    timeline.set_samples(range(0, 2001, 500))
    assert [point.generation for point in timeline.curve()] == [0, 500, 1000]


def test_freeing_memory_keeps_the_start_and_the_focus():
    timeline = Timeline(Pattern([(0, 0), (1, 0), (2, 0)]))
    timeline.focus = 7
    timeline.at(7)
    timeline.at(20)
    timeline.free_memory()
    assert sorted(timeline._checkpoints) == [0, 7]
    assert timeline.at(9).cells == {(1, -1), (1, 0), (1, 1)}
