"""`show(counts=True)`. The expected counts are made cell by cell, from the rules' definitions."""

import itertools
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

from lifekit import Box, LimitError, Pattern, PatternError, filmstrip, pattern, show, soup
from tests.display.plots.looking import GLIDER, drawn

EIGHT = set(itertools.product([-1, 0, 1], repeat=2)) - {(0, 0)}
SIX = EIGHT - {(1, -1), (-1, 1)}  # Golly's hexagons leave out northeast and southwest.
FOUR = {(0, -1), (-1, 0), (1, 0), (0, 1)}


def written(ax):
    return {tuple(map(round, text.get_position())): int(text.get_text()) for text in ax.texts}


def test_the_glider_as_on_the_board():
    rows = ["01110", "01121", "13532", "11322", "12321"]
    expected = {(x - 1, y - 1): int(rows[y][x]) for x, y in np.ndindex(5, 5)}
    assert written(show(GLIDER, counts=True)) == expected


@pytest.mark.parametrize(
    ("rule", "neighbors"), [("B3/S2-i34q", EIGHT), ("B2/S34H", SIX), ("B13/S012V", FOUR)]
)
def test_only_the_rules_own_neighbors_count(rule, neighbors):
    p = soup(5, seed=1, rule=rule)
    counts = written(show(p, counts=True))
    assert len(counts) == 49
    for (x, y), count in counts.items():
        assert count == sum((x + dx, y + dy) in p for dx, dy in neighbors)


@pytest.mark.parametrize(("kind", "width", "height"), [("T", 5, 4), ("T", 2, 1), ("P", 5, 4)])
def test_a_bounded_grid_has_counts_on_its_own_cells_alone(kind, width, height):
    p = soup(width, height, density=0.7, seed=2, rule=f"B3/S23:{kind}{width},{height}")
    padded = np.pad(p.to_array(p.grid), 1, mode="wrap" if kind == "T" else "constant")
    expected = {
        (p.grid.x + x, p.grid.y + y): padded[y : y + 3, x : x + 3].sum() - padded[y + 1, x + 1]
        for x, y in np.ndindex(width, height)
    }
    assert written(show(p, counts=True)) == expected


def test_cells_outside_the_box_count_too_even_in_a_huge_pattern():
    gun = pattern("gosper-glider-gun")
    box = Box(1, 3, 2, 3)
    expected = {(1, 3): 2, (2, 3): 1, (1, 4): 3, (2, 4): 2, (1, 5): 3, (2, 5): 2}  # beside a block
    assert written(show(gun.evolve(6 * 10**12), box=box, counts=True)) == expected


def test_a_second_pattern_replaces_the_counts_of_the_first():
    ax = show(GLIDER, counts=True)
    show([(0, 0)], box=Box(0, 0, 2, 1), counts=True, ax=ax)
    assert written(ax) == {(0, 0): 0, (1, 0): 1}


@pytest.mark.parametrize("style", ["default", "dark_background"])
@pytest.mark.parametrize("color", [None, "gold", "none"])
def test_each_digit_stands_out_within_its_cell(style, color):
    with plt.style.context(style):
        ax = show([(0, 0), (1, 0)], box=Box(0, 0, 3, 1), color=color, counts=True)
        gray = drawn(ax.figure).mean(axis=2)
    for x, text in enumerate(ax.texts):
        (left, bottom), (right, top) = ax.transData.transform([(x - 0.5, 0.5), (x + 0.5, -0.5)])
        digit = text.get_window_extent()
        assert left < digit.x0 < digit.x1 < right
        assert digit.height > 0.4 * (top - bottom)
        assert np.ptp(gray[-int(top) + 3 : -int(bottom) - 3, int(left) + 3 : int(right) - 3]) > 120


@pytest.mark.parametrize(
    "p", [soup(100, seed=1), GLIDER | Pattern([(10**400, 0)]), GLIDER.with_rule("B3/S23:T99,99")]
)
def test_too_many_cells_for_digits_get_a_box_that_works(p):
    _, (ax, _) = plt.subplots(1, 2)
    with pytest.raises(LimitError, match="box=") as refusal:
        show(p, counts=True, ax=ax)
    assert not ax.images
    box = Box(*map(int, re.search(r"box=Box\((.*)\)", str(refusal.value))[1].split(",")))
    assert any(written(show(p, counts=True, box=box, ax=ax)).values())


@pytest.mark.parametrize("style", ["default", "dark_background"])
def test_a_filmstrip_has_counts_that_stand_out_on_every_color(style):
    with plt.style.context(style):
        figure = filmstrip("blinker", 1, counts=True, color="changes")
        gray = drawn(figure).mean(axis=2)
    for ax, p in zip(figure.axes, [pattern("blinker"), pattern("blinker").evolve()], strict=True):
        assert len(written(ax)) == 25
        for (x, y), count in written(ax).items():
            assert count == sum((x + dx, y + dy) in p for dx, dy in EIGHT)
            column, row = ax.transData.transform((x, y)).astype(int)
            assert not count or np.ptp(gray[-row - 12 : -row + 12, column - 12 : column + 12]) > 100


def test_counts_is_a_switch():
    with pytest.raises(PatternError, match="True or False"):
        show(GLIDER, counts="yes")
