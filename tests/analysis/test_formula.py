"""`formula`. Rates and lifespans are published figures, and values come from the engines."""

import csv
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifekit import (
    Box,
    Formula,
    Pattern,
    PatternError,
    formula,
    history,
    load,
    parse,
    pattern,
    soup,
)
from lifekit._analysis import formula as search
from lifekit._analysis.laws import fitting
from tests.tools import DATA, cells_of, golly_patterns

GUN = pattern("gosper-glider-gun")


def agrees_with_history(law, p, column):
    generations = [*range(law.start, law.start + 70), law.start + 987_654_321]
    rows = sorted({max(0, g - 1) for g in generations} | set(generations))  # for births and deaths
    values = history(p, rows)[column]
    return all(law(g) == values[g] for g in generations)


@pytest.mark.parametrize(
    ("name", "degree", "period", "rate"),
    [
        ("gosper-glider-gun", 1, 30, Fraction(1, 6)),
        ("simkin-glider-gun", 1, 120, Fraction(5, 120)),
        ("space-rake", 1, 20, Fraction(5, 20)),
        ("max", 2, 4, Fraction(1, 4)),
        ("pulsar", 0, 3, Fraction(48 + 56 + 72, 3)),
    ],
)
def test_published_rates(name, degree, period, rate):
    law = formula(name)
    assert (law.degree, law.period, law.rate) == (degree, period, rate)
    assert agrees_with_history(law, name, "population")


def test_the_guns_law_gives_the_known_values():
    law = formula(GUN)
    with (DATA / "known-values.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if cells_of(row["rle"]) == GUN.cells]
    assert max(int(row["generation"]) for row in rows) >= 10**30
    for row in rows:
        assert law(int(row["generation"])) == int(row["population"])


def test_the_r_pentomino_is_constant_from_1103_and_its_width_grows():
    law = formula("r-pentomino")
    assert (law.start, law.degree, law.period, law.rate, law(10**30)) == (1103, 0, 1, 116, 116)
    width = formula("r-pentomino", "width")
    assert (width.degree, width.rate) == (1, Fraction(1, 2))  # a glider each way, at c/4
    assert agrees_with_history(width, "r-pentomino", "width")


@pytest.mark.parametrize("column", ["deaths", "min_x", "max_y", "area"])
def test_other_columns_at_any_place(column):
    start = pattern("blinker-puffer").shift(-(10**30), 2**63)
    assert agrees_with_history(formula(start, column), start, column)


def test_a_pattern_that_dies_has_no_edges():
    assert (formula("diehard").start, formula("diehard")(130)) == (130, 0)
    assert formula(Pattern())(0) == 0
    assert formula("diehard", "min_x") is None


def test_other_rules_and_grids():
    glider = pattern("glider").with_rule("B3/S23:T20,20")
    assert formula(glider, "min_x").period == 80
    diamond = formula(Pattern([(0, 0)], rule="B1234/S01234V"))  # the centered square numbers
    assert "2t² + 2t + 1." in repr(diamond)


def gun_and_eater(distance):
    return GUN | pattern("eater-1").shift(13 + distance, distance)


def test_a_stream_that_meets_an_eater_has_its_final_law():
    start = gun_and_eater(1200)
    law = formula(start)
    assert (law.degree, law.period) == (0, 30) and 4500 < law.start < 5000
    assert agrees_with_history(law, start, "population")
    assert history(start, [law.start - 1])["population"].item() != law(law.start - 1 + 30)


@pytest.mark.parametrize("distance", [10**6, 10**30])
def test_one_whose_eater_is_too_far_to_watch_has_none(distance):
    assert formula(gun_and_eater(distance)) is None


def test_a_law_that_is_broken_ever_more_rarely_is_none_however_wide_the_pattern():
    """The replicator comes back to the boat, and for a moment min_x is -11."""
    cells = [(-10, -14), (-10, -13), (-9, -13), (-8, -13), (-8, -11), (-7, -12), (-7, -11)]
    cells += [(0, 2), (0, 3), (0, 4), (1, 1), (1, 4), (2, 0), (2, 4), (3, 0), (3, 3)]
    cells += [(4, 0), (4, 1), (4, 2), *pattern("block").shift(5000, 3)]
    start = Pattern(cells, rule="HighLife")
    assert history(start, [196_565, 196_566, 200_000])["min_x"].nunique() == 2
    assert formula(start, "min_x") is None


def oscillators_that_seldom_draw_back():
    """Their min_x is 0, but 1 at generation 10,000 and every 3 × 5 × 7 × 8 × 13 after."""
    p5, p7 = parse("xp5_giligz36asgv04a4"), parse("xp7_660g0fmz0cqb0t53zw6fx66").rotate()
    p8, p13 = parse("xp8_2erore2z07x7").rotate(), parse("xp13_gy1gr3zd5a64210g8c4066zy2kr6og")
    parts = [(pattern("caterer").rotate(2), 0, 0, 0), (p5, 0, 1, 13), (p7, 3, 1, 30)]
    parts += [(p7, 5, 1, 46), (p7, 0, 1, 62), (p8, 1, 0, 78), (p8, 7, 0, 92), (p13, 10, 2, 106)]
    parts += [(p13, 11, 2, 128), (p13, 0, 2, 150), (p13, 2, 2, 172), (p13, 6, 2, 194)]
    return Pattern(cell for p, phase, x, y in parts for cell in p.evolve(phase).shift(x, y))


def test_a_law_has_the_whole_period_of_a_crowd_of_oscillators():
    start = oscillators_that_seldom_draw_back()
    law = formula(start, "min_x")
    assert (law.start, law.period) == (0, 10_920)
    assert [law(g) for g in (9_999, 10_000)] == [start.evolve(g).bbox.x for g in (9_999, 10_000)]


@pytest.mark.slow
def test_a_gun_beside_them_does_not_hide_their_period():
    law = formula(oscillators_that_seldom_draw_back() | GUN.shift(60, 0), "min_x")
    assert law is None or law(10_000) == 1


@pytest.mark.parametrize("column", ["max_x", "width"])
@pytest.mark.parametrize("distance", [3000, 10**30])
def test_the_law_of_an_edge_begins_once_a_glider_has_passed_it(column, distance):
    start = pattern("glider") | pattern("block").shift(distance, 0)
    law = formula(start, column)
    assert 4 * distance - 20 < law.start <= 4 * distance + 20
    assert agrees_with_history(law, start, column)


@pytest.mark.parametrize("grid", ["", ":T24,20", ":P24,20", ":T0,20"])
@pytest.mark.parametrize("column", ["births", "min_y", "area"])
def test_the_law_of_a_settled_soup_is_its_history(grid, column):
    start = soup(12, seed=5, rule=f"Life{grid}")
    law = formula(start, column)
    assert "Proved" in repr(law) and agrees_with_history(law, start, column)


@pytest.mark.parametrize("distance", [1500, 10**6])
def test_a_law_begins_after_a_moment_that_leaves_no_trace(distance):
    """The glider turns at the Snark, and the population is 54 both before and after."""
    snark = pattern("snark")
    glider = snark.crop(Box(14, 20, 3, 3))
    law = formula((snark - glider) | glider.shift(distance, distance))
    assert law.rate == 54 and law.start > 4 * distance + 28


def test_a_law_that_is_broken_once_in_a_long_lap_is_none():
    """The width is 3, except while the glider crosses the seam."""
    assert formula(pattern("glider").with_rule("B3/S23:T100000,100000"), "width") is None


@pytest.mark.slow
def test_a_law_that_fits_at_first_is_checked_far_away(monkeypatch):
    monkeypatch.setattr(search, "crossing_time", lambda home: 0)
    assert formula(gun_and_eater(10**9)) is None


@pytest.mark.slow
def test_a_sawtooth_has_none():
    assert formula(load(golly_patterns() / "Life/Miscellaneous/sawtooth6b.rle")) is None


def test_a_replicator_has_none(monkeypatch):
    """It is a sawtooth too: its population falls back at every power of two."""
    monkeypatch.setattr(search, "_MOST_ROWS", 1 << 14)
    assert formula("replicator") is None


@pytest.mark.parametrize("rule", ["B2/S", "B2/S:T64,64", "B2/S:T100000,100000"])
def test_chaos_ends_with_the_budget(rule, monkeypatch):
    monkeypatch.setattr(search, "BUDGET", 30_000_000)
    assert formula(soup(30, seed=1, rule=rule)) is None


coefficients = st.integers(-3, 3) | st.just(10**30)


@given(
    st.lists(st.tuples(coefficients, coefficients, coefficients), min_size=1, max_size=9),
    st.integers(0, 40),
)
def test_fitting_recovers_any_law_and_its_start(laws, start):
    def value(t):
        c, b, a = laws[t % len(laws)]
        return a * t * t + b * t + c + (t == start - 1)

    values = np.array([value(t) for t in range(300)], object)
    law = fitting.fit_law("population", values, 0, 150)
    period = law.period
    assert period == min(p for p in range(1, 10) if laws[p:] + laws[:p] == laws and p <= len(laws))
    assert law == Formula(start, "population", tuple(laws[:period]))
    if start > 0:
        assert fitting.shortest_period(values) is None


def test_sentences_and_type():
    gun = formula(GUN)
    assert repr(gun) == (
        "From generation 0 on, population at generation t is t/6 + c, where c repeats with "
        "period 30. Checked at far generations, but not proved"
    )
    assert gun._repr_markdown_() == (
        f"{gun}.\n\n" + r"$$\mathrm{population}(t) = \frac{t}{6} + c_{t \bmod 30}$$"
    )
    assert "population is 4. Proved" in repr(formula("block"))
    assert "period 3, between 48 and 72." in repr(formula("pulsar"))
    leftward = formula(pattern("glider").flip("x"), "min_x")
    assert "is -t/4 + c" in repr(leftward)
    assert r"\mathrm{min\_x}(t) = \begin{cases} -\frac{t}{4} & " in leftward._repr_markdown_()


def test_a_formula_is_a_value():
    law = formula("diehard")
    assert isinstance(law, Formula) and pickle.loads(pickle.dumps(law)) == law
    assert type(law(np.int64(200))) is int
    with pytest.raises(PatternError, match=r"from generation 130 on.*history"):
        law(129)
    with pytest.raises(PatternError, match="whole number"):
        law(130.5)


@pytest.mark.parametrize("column", ["density", "Population", 100, ["width"]])
def test_a_bad_column_is_told_the_good_ones(column):
    with pytest.raises(PatternError, match=r"population, births, .*area"):
        formula("glider", column)
