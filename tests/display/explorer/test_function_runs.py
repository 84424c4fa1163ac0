"""A student's function gives one run, however random it is."""

import random

import numpy as np
import pandas as pd
import pytest

from lifekit import LimitError, explore, history, soup, step
from lifekit._display.explorer.playing import printout, timeline
from tests.display.explorer.test_requests import Browser

START = soup(12, seed=1)


@pytest.fixture
def noisy(monkeypatch):
    """Life with a random birth, which notes what it returns."""
    monkeypatch.setattr(timeline, "MAX_CHECKPOINTS", 5)
    rng = random.Random(1)

    def noisy(cells):
        noisy.made.append(step(cells) | {(rng.randrange(99), rng.randrange(99))})
        return noisy.made[-1]

    noisy.made = [START.cells]
    return noisy


def test_the_screen_the_curve_and_the_history_are_one_run(noisy):
    explorer = explore(START, 60, using=noisy)
    for generation in 60, 37, 1, 59, 0, 60:
        explorer.generation = generation
        assert explorer.pattern.cells == noisy.made[generation]
    browser = Browser(explorer)
    browser.ask("clear")
    browser.ask("undo")
    populations = [len(cells) for cells in noisy.made]
    assert explorer.history["population"].tolist() == populations
    assert [point.population for point in explorer._session.timelines[0].curve()] == populations
    assert len(noisy.made) == 61


@pytest.mark.parametrize("generations", [range(31), [0, 1, 2, 10, 11, 30], range(5, 31, 5)])
def test_the_history_is_the_table_that_history_gives(generations):
    explorer = explore("diehard", generations, using=step)
    explorer.generation = 30
    expected = history("diehard", generations, using=step)
    pd.testing.assert_frame_equal(explorer.history, expected)


def test_past_the_limit_a_generation_is_as_it_was_or_is_refused(noisy, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_CACHE_BYTES", 5000)
    steady, explorer = explore(START, using=step), explore(START, using=noisy)
    steady.generation = explorer.generation = 60
    made = list(noisy.made)
    steady.generation = 13
    assert steady.pattern == START.evolve(13)
    with pytest.raises(LimitError, match="no longer kept"):
        explorer.generation = 13
    explorer.generation = 58
    assert explorer.pattern.cells == made[58]
    explorer.generation = 61
    assert explorer.pattern.cells >= step(made[60])
    assert explorer.history["population"].tolist()[:61] == [len(cells) for cells in made]


def test_printing_is_capped_and_goes_to_the_cell_only_when_python_asks(capsys):
    def loud(cells):
        for number in range(5000):
            print(number, "x" * 1000, end="|")
            print()
        return cells

    browser = Browser(explore("block", using=loud))
    printed = browser.ask("seek", steps=1)["frames"][0]["printed"]
    assert printed[-1] == ["1", "4999 " + "x" * (printout.MAX_PRINTED_WIDTH - 5) + "…"]
    assert len(printed) < 100
    assert not capsys.readouterr().out
    browser.explorer.generation = 2
    assert capsys.readouterr().out.count("\n") == 5000


def test_undo_and_redo_bring_back_what_was_printed():
    browser = Browser(explore("block", using=lambda cells: print(len(cells)) or cells))
    browser.ask("seek", steps=2)
    assert browser.ask("draw", cells=[["5", "5"]], alive=True)["frames"][0]["printed"] == []
    browser.ask("seek", steps=1)
    assert browser.ask("undo")["frames"][0]["printed"] == [["1", "4"], ["2", "4"]]
    assert browser.ask("redo")["frames"][0]["printed"] == [["1", "5"]]


def test_numpys_integers_and_a_big_start_are_recorded_as_cells():
    start = soup(120, seed=1)
    explorer = explore(start, using=lambda cells: {tuple(np.add(cell, 1)) for cell in cells})
    explorer.generation = 3
    explorer._session.timelines[0].free_memory()
    explorer.generation = 1
    assert explorer.pattern == start.shift(1, 1)
    assert explorer.history["population"].tolist() == [start.population] * 2
