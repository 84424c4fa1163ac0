import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifekit import LimitError, Pattern, PatternError, history, pattern, soup, step
from lifekit._life.engines import backends


@pytest.fixture(params=["sets", "portable", "compiled"])
def engine(request, monkeypatch):
    backend = (
        backends.choose(backends.LOADING) if request.param == "compiled" else backends.PORTABLE
    )
    budget = 10**6 if request.param == "sets" else -1
    monkeypatch.setattr(backends, "_final", backend._replace(set_work=budget))


def test_the_r_pentomino(engine):
    table = history("r-pentomino", 1200)
    population = table["population"]
    assert (population.idxmax(), population.max()) == (821, 319)
    assert set(population.loc[1103:]) == {116} != set(population.loc[1102:])
    assert table.loc[1200, ["width", "height"]].tolist() == [549, 573]
    assert (population.diff() == table["births"] - table["deaths"]).loc[1:].all()


def test_columns_and_an_empty_universe(engine):
    table = history([(0, 0), (1, 0)], 2)
    none = pd.NA
    expected = pd.DataFrame(
        {
            "population": [2, 0, 0],
            "births": pd.array([none, 0, 0], "Int64"),
            "deaths": pd.array([none, 2, 0], "Int64"),
            "min_x": pd.array([0, none, none], "Int64"),
            "min_y": pd.array([0, none, none], "Int64"),
            "max_x": pd.array([1, none, none], "Int64"),
            "max_y": pd.array([0, none, none], "Int64"),
            "width": [2, 0, 0],
            "height": [1, 0, 0],
            "area": [2, 0, 0],
            "density": [1.0, np.nan, np.nan],
        }
    )
    pd.testing.assert_frame_equal(table, expected.rename_axis("generation"))
    assert history([], 3)["population"].tolist() == [0] * 4


@given(
    st.integers(0, 999),
    st.sampled_from(["B3/S23", "B36/S125", "B2/S"]),
    st.sampled_from([0, 2**31, 2**63, 10**30]),
    st.sets(st.integers(0, 30), min_size=1).map(sorted),
)
def test_the_engines_count_as_step_does(seed, rule, distance, generations):
    start = soup(9, seed=seed, rule=rule) | soup(7, seed=seed, rule=rule).shift(distance, -distance)
    expected = history(start, generations, using=lambda cells: step(cells, rule))
    for backend in (backends.choose(backends.LOADING), backends.PORTABLE):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(backends, "_final", backend._replace(set_work=-1))
            pd.testing.assert_frame_equal(history(start, generations), expected)


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T300,200"])
def test_rows_stay_right_while_tiles_come_and_go(rule):
    start = soup(300, 200, seed=1, rule=rule)
    table = history(start, 20_000)
    for generation in (1, 777, 16_384, 16_385, 20_000):
        before, now = start.evolve(generation - 1), start.evolve(generation)
        row = table.loc[generation]
        assert row[["min_x", "min_y", "width", "height"]].tolist() == list(now.bbox)
        counts = [p.population for p in (now, now - before, before - now)]
        assert row[["population", "births", "deaths"]].tolist() == counts
    sampled = history(start, range(0, 20_001, 2_500))
    assert sampled["births"].isna().all()
    assert sampled.iloc[:, 3:].equals(table.loc[::2_500].iloc[:, 3:])


def test_near_and_far_rows_mix():
    far = 6 * 10**12
    table = history("gosper-glider-gun", [0, 1, 30, 1200, far, far + 1, far + 30])
    assert table["population"].loc[[30, 1200, far]].tolist() == [41, 236, 10**12 + 36]
    assert table["births"].notna().tolist() == [False, True, False, False, False, True, False]
    change = table["population"].diff().loc[far + 1]
    assert table["births"].loc[far + 1] - table["deaths"].loc[far + 1] == change


def test_columns_that_outgrow_int64_stay_exact():
    table = history("r-pentomino", [8 * 10**9, 10**30])
    assert table["area"].tolist() == [(n // 2 - 51) * (n // 2 - 27) for n in table.index]
    assert table["population"].dtype == np.int64
    assert table["area"].dtype == table["min_x"].dtype == object
    near = history("r-pentomino", [8 * 10**9])
    assert (near["width"].dtype, near["area"].dtype) == (np.int64, object)


def test_ways_to_give_generations():
    assert history("glider", 1e1).index.tolist() == list(range(11))
    assert history("glider", np.int64(2)).index.tolist() == [0, 1, 2]
    spread = np.geomspace(1, 1e12, 50).astype(int)
    assert history("glider", spread).index.tolist() == sorted(set(spread.tolist()))


@pytest.mark.parametrize(
    ("generations", "hint"),
    [
        (-1, "backward"),
        (2.5, "2.5"),
        (1e30, r"10\*\*30"),
        ([5, 3], "must increase"),
        (range(5, 0, -1), "must increase"),
        ([], "empty"),
        ("100", "number or a range"),
        (None, "whole number"),
    ],
)
def test_bad_generations(generations, hint):
    with pytest.raises(PatternError, match=hint):
        history("glider", generations)


def test_swapped_arguments():
    with pytest.raises(PatternError, match="first argument is the pattern"):
        history(100, "glider")


@pytest.mark.parametrize("generations", [10**7, 10**30, range(0, 10**12, 7)])
def test_too_many_rows(generations):
    with pytest.raises(LimitError, match=r"10,000,000 rows.*range\(0, "):
        history("glider", generations)


@pytest.mark.slow
def test_an_endless_iterable_is_refused():
    with pytest.raises(LimitError):
        history("glider", itertools.count())


def test_using_gets_a_fresh_copy_and_replaces_the_rule():
    def careless(cells):
        after = step(cells)
        cells.clear()
        return after

    start = pattern("r-pentomino")
    table = history(start.with_rule("B2/S"), 40, using=careless)
    pd.testing.assert_frame_equal(table, history(start, 40))


@pytest.mark.parametrize(
    ("using", "hint"),
    [
        (lambda cells: None, "returned None"),
        (lambda cells: {(0.5, 1)}, "0.5"),
        (lambda cells: 7, "must return a set"),
        ({(0, 0)}, "without parentheses"),
        (Pattern, "not a class"),
    ],
)
def test_bad_step_functions(using, hint):
    with pytest.raises(PatternError, match=hint):
        history("glider", 3, using=using)


@pytest.mark.parametrize("grid", ["T20,10", "P20,10"])
def test_density_is_the_share_of_a_grid_that_is_a_box(grid):
    domino = Pattern([(0, 0), (1, 0)], rule=f"Life:{grid}")
    assert history(domino, 1)["density"].tolist() == [2 / 200, 0]
    assert history(domino, 1).attrs["bounded"] and not history("block", 1).attrs["bounded"]


def test_density_on_an_endless_tube_is_the_share_of_the_bounding_box():
    assert history(pattern("glider").with_rule("Life:T0,20"), 0)["density"].item() == 5 / 9
