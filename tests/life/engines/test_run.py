"""`run`, and the Run behind it. The expected cells come from `step` and from published periods."""

import operator
import pickle
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifekit
from lifekit import Box, LimitError, Pattern, PatternError, pattern, run, soup, step
from lifekit._analysis.run import pattern_in, run_of
from lifekit._base.tracebacks import report
from lifekit._life.engines import backends, memory, repeats
from lifekit._life.engines.run import BAND, Run
from lifekit._life.engines.state import BudgetExceeded, RunState
from lifekit._life.storage import Tree
from tests.life.engines.each import by_hashlife, by_tiles

GUN = pattern("gosper-glider-gun")


def test_each_pattern_stays_valid_after_the_next(backend):
    start = soup(70, seed=1)
    cells = start.cells
    for later in list(run(start, 12)):
        assert later.cells == cells and later == Pattern(cells) == pickle.loads(pickle.dumps(later))
        assert (later.name, later.bbox) == ("soup", Pattern(cells).bbox)
        cells = step(cells)


def test_generations_may_be_endless_and_are_computed_when_asked_for():
    calls = []
    later = run("glider", count(0, 4), using=lambda cells: calls.append(1) or step(cells))
    assert not calls
    assert [p.bbox.x for p in islice(later, 3)] == [0, 1, 2] and len(calls) == 8
    assert next(run("glider", 10**100)) == pattern("glider")


@pytest.mark.parametrize(
    ("p", "generations", "using"),
    [
        ("no such", 3, None),
        ("glider", -1, None),
        ("glider", [0, 5, 2], None),
        ("glider", iter([2.5]), None),
        ("glider", [], None),
        ("glider", 3, "B3/S23"),
    ],
)
def test_a_bad_argument_raises_at_the_call(p, generations, using):
    with pytest.raises(PatternError):
        run(p, generations, using=using)


def test_a_failing_function_leaves_the_run_at_its_last_good_generation():
    going = run_of(GUN, lambda cells: step(cells) if going.generation < 5 else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        going.advance(9)
    assert (going.generation, pattern_in(going, GUN)) == (5, GUN.evolve(5))


@pytest.mark.parametrize("call", ["run", "history", "filmstrip", "animate"])
@pytest.mark.parametrize("grid", ["T8,8", "P0,8"])
def test_a_cell_that_a_function_puts_off_the_grid_is_an_error(call, grid):
    blinker = Pattern([(0, 3), (1, 3), (2, 3)], rule=f"B3/S23:{grid}")
    message = rf'step .* \(1, 4\), .* B3/S23:{grid}, .*y runs from -4 to 3.*with_rule\("B3/S23"\)'
    with pytest.raises(PatternError, match=message):
        list(getattr(lifekit, call)(blinker, 2, using=step))


def test_a_function_that_keeps_to_the_grid_leaves_the_pattern_on_it():
    start = soup(8, seed=1, rule="B3/S23:T8,8")
    assert list(run(start, 9, using=start._rule.step)) == list(run(start, 9))
    assert next(run(start, [1], using=start._rule.step)).rule == "B3/S23:T8,8"


def test_a_function_is_not_given_more_cells_than_can_be_listed():
    with pytest.raises(LimitError, match=r"1,000,000,000,0\d\d cells.*10,000,000.*using="):
        list(run(GUN.evolve(6 * 10**12), [1], using=step))


@pytest.mark.parametrize("on_a_grid", [lambda grid: grid[0], lambda grid: grid.shape])
def test_an_array_function_is_pointed_to_on_array(on_a_grid):
    with pytest.raises((AttributeError, TypeError)) as caught:
        list(run(GUN, 1, using=on_a_grid))
    assert "on_array" in report(caught.value)


@settings(max_examples=12)
@given(
    st.integers(0, 99),
    st.sampled_from(["", "", ":T50,37", ":P40,70"]),
    st.lists(
        st.tuples(
            st.sampled_from(["advance", "approach", "abandon", "counts", "watch", "restart"]),
            st.sampled_from([1, 2, 30, 700]),
        ),
        max_size=6,
    ),
)
def test_any_order_of_calls_gives_the_same_run(backend, seed, grid, calls):
    start = soup(16, seed=seed, rule=f"B3/S23{grid}")
    going = run_of(start)
    for call, more in calls:
        goal = going.generation + more
        if call == "advance":
            going.advance(goal)
        elif call == "approach":
            while not going.approach(goal, 0):
                assert going.generation < goal
        elif call == "abandon" and not grid:
            going.approach(goal + 10**9, 0)
        elif call == "counts":
            assert (
                going.counts(range(going.generation, goal + 1))[-1, 0]
                == going.snapshot().population
            )
        elif call == "watch":
            assert going.populations(goal)[-1, 0] == going.snapshot().population
        elif call == "restart":
            going.restart(going.snapshot(), going.generation)
    assert pattern_in(going, start) == by_tiles(start, going.generation)


def test_playing_loads_the_tiles_once(backend, monkeypatch):
    loads, tiles = [], backends.current().tiles
    load = tiles.__init__
    monkeypatch.setattr(tiles, "__init__", lambda *given: loads.append(1) or load(*given))
    assert len([p.population for p in run(soup(200, seed=1), 100)]) == 101
    assert len(loads) == 1


def test_a_budget_stops_a_run_at_its_latest_snapshot(backend):
    start = soup(30, seed=1, rule="B2/S")
    going = Run(start._store, start._rule, budget=10**7)
    with pytest.raises(BudgetExceeded):
        going.advance(10**9)
    assert pattern_in(going, start) == by_tiles(start, going.generation)


def test_a_far_goal_is_approached_in_one_table(backend, monkeypatch):
    tables, table = set(), RunState.hashlife
    monkeypatch.setattr(RunState, "hashlife", lambda *a, **k: tables.add(t := table(*a, **k)) or t)
    going = run_of(GUN)
    while not going.approach(10**12, 0):
        pass
    assert len(tables) == 1 and pattern_in(going, GUN) == by_hashlife(GUN, 10**12)


@pytest.mark.parametrize("grid", ["T1009,1000", "P1009,1000", "T0,97"])
def test_a_short_period_is_found_on_any_grid(backend, grid, monkeypatch):
    stepped, step_on = [], RunState.catch_up
    monkeypatch.setattr(
        RunState, "catch_up", lambda at: stepped.append(at.generation) or step_on(at)
    )
    pulsar = pattern("pulsar").with_rule(f"B3/S23:{grid}")
    assert pulsar.evolve(10**8) == pulsar.evolve(10**8 % 3) != pulsar
    assert len(stepped) < 20


@pytest.mark.slow
@pytest.mark.parametrize(("width", "seed"), [(33, 1), (21, 2), (23, 3), (19, 4)])
def test_any_period_of_a_small_grid_is_found_within_a_few_laps(backend, width, seed, monkeypatch):
    start = soup(width, 1, seed=seed, rule=f"B2358/S02368:T{width},1")
    first_seen, cells = {}, start.cells
    while cells not in first_seen:
        first_seen[cells] = len(first_seen)
        cells = frozenset(start._rule.step(cells))
    lead_in = first_seen[cells]
    period = len(first_seen) - lead_in
    expected = list(first_seen)[lead_in + (10**30 - lead_in) % period]

    reached, catch_up = [], RunState.catch_up
    monkeypatch.setattr(
        RunState, "catch_up", lambda state: reached.append(state.generation) or catch_up(state)
    )
    assert start.evolve(10**30).cells == expected
    assert max(g for g in reached if g < 10**29) < 8 * len(first_seen)


def test_a_cycle_is_found_though_most_checkpoints_are_dropped(backend, monkeypatch):
    start = soup(33, 1, seed=1, rule="B2358/S02368:T33,1")
    expected = start.evolve(10**30)
    monkeypatch.setattr(repeats, "_CHECKPOINT_BYTES", memory.memory_cap() // 64)
    assert start.evolve(10**30) == expected


def test_a_spaceship_skips_along_a_corridor_but_not_through_its_wall(backend):
    lwss = pattern("lwss")
    dx = lwss.evolve(4).bbox.x - lwss.bbox.x
    in_corridor = lwss.with_rule("B3/S23:P0,21")
    assert in_corridor.evolve(4 * 10**30) == in_corridor.shift(dx * 10**30, 0)
    facing_wall = lwss.with_rule("B3/S23:P99,0")
    assert facing_wall.evolve(10**8) == by_tiles(facing_wall, 1000)


def test_a_spaceship_skips_along_a_tube(backend):
    glider = pattern("glider").with_rule("B3/S23:T0,21")
    assert glider.evolve(4 * 10**30) == glider.shift(10**30, 10**30)


def test_bands_are_counted_apart_and_a_trail_holds_all_that_lived(backend):
    parts = [soup(9, seed=seed).shift(0, band * BAND) for band, seed in [(0, 1), (2, 2), (3, 5)]]
    going = run_of(parts[0] | parts[1] | parts[2])
    expected = np.array([[p.population for p in run(part, 150)] for part in parts]).T
    table = going.populations(1, 4)
    going.start_trail()
    while going.generation < 150:
        table = np.vstack([table, going.populations(150, 4)])
    assert np.array_equal(table, np.insert(expected[1:], 1, 0, axis=1))
    lived = [{c for part in parts for p in run(part, range(n, 151)) for c in p} for n in (0, 1)]
    assert lived[0] >= set(going.trail()) >= lived[1]


@given(st.tuples(*[st.integers(-90, 90)] * 2, *[st.integers(0, 150)] * 2), st.integers(0, 8))
def test_a_snapshot_draws_as_its_tree_does(box, zoom):
    tiles = by_tiles(soup(90, seed=3), 3)._store.shift(5, -9)
    box, tree = Box(*box), tiles.tree()
    assert not isinstance(tiles, Tree) and (tiles.bbox, tiles.population) == (
        tree.bbox,
        tree.population,
    )
    assert np.array_equal(tiles.array(box), tree.array(box))
    assert np.array_equal(tiles.density(box, zoom), tree.density(box, zoom))


@pytest.mark.parametrize("shift", [(0, 0), (-64, 96), (3, 0), (32 * 10**30, -32)])
def test_snapshots_combine_as_sets_do(backend, shift):
    _, a, b = run(soup(70, seed=2), 2)
    b = b.shift(*shift)
    for operate in (operator.or_, operator.and_, operator.sub, operator.xor):
        assert operate(a, b).cells == operate(a.cells, b.cells)


def test_many_tuples_become_a_tree():
    cells = soup(100, seed=1).cells
    assert isinstance(Pattern(cells)._store, Tree) and Pattern(cells).cells == cells


def test_numbers_too_long_to_print_are_rounded_in_words():
    far = Pattern([(0, 0), (10**5000, 0)])
    assert repr(far) == "<Pattern: 2 cells in ≈1.00000e+5000 × 1, rule B3/S23>"
    assert repr(far.bbox) == "Box(x=0, y=0, width=≈1.00000e+5000, height=1)"
    for refused in (far.to_array, lambda: far.with_rule("B3/S23:T9,9")):
        with pytest.raises(PatternError, match="e\\+5000"):
            refused()
