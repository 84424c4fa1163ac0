"""`Pattern.canonical`: equal for the same shape, and for nothing else."""

from itertools import combinations, product

import pytest

from lifekit import Pattern, pattern, soup
from lifekit._base.rule import Rule


def test_free_polyominoes_are_counted_as_published():
    shapes = {Pattern([(0, 0)])}
    counts = []
    for _ in range(6):
        shapes = {
            (shape | Pattern([beside])).canonical()
            for shape in shapes
            for x, y in shape
            for beside in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            if beside not in shape
        }
        counts.append(len(shapes))
    assert counts == [1, 2, 5, 12, 35, 108]  # OEIS A000105


@pytest.mark.parametrize(
    ("grid", "classes"),
    [
        ("P3,3", 102),  # OEIS A054247: binary squares, up to turns and flips
        ("T3,3", 26),  # OEIS A255016: the same, with wrapping shifts
        ("T2,2", 6),
        ("P2,2", 6),
        ("T8,1", 30),  # OEIS A000029: bracelets
        ("P8,1", 136),  # OEIS A005418: strings, up to reversal
    ],
)
def test_every_pattern_of_a_small_grid(grid, classes):
    rule = f"B3/S23:{grid}"
    cells = sorted(soup(*Pattern(rule=rule).grid[2:], density=1, rule=rule))
    every = [some for size in range(len(cells) + 1) for some in combinations(cells, size)]
    assert len({Pattern(some, rule=rule).canonical() for some in every}) == classes


@pytest.mark.parametrize("rule", ["Life", "Life:T12,12", "Life:T12,0", "Life:T13,10"])
def test_a_shift_or_a_flip_changes_nothing(rule):
    for seed, density in product(range(10), [0.1, 0.5, 1]):
        p = soup(10, seed=seed, density=density, rule=rule)
        for moved in (p.shift(10**30 + seed, -7), p.flip("x"), p.rotate(2).shift(3, 4)):
            assert moved.canonical() == p.canonical()
        assert p.canonical().population == p.population


@pytest.mark.parametrize(("rule", "shapes"), [("tlife", 1), ("B2/S34H", 2), ("W90", 4), ("W30", 8)])
def test_only_the_symmetries_of_the_rule_count(rule, shapes):
    r = pattern("r-pentomino").with_rule(rule)
    orientations = [side.rotate(turns) for side in (r, r.flip("x")) for turns in range(4)]
    assert len({p.canonical() for p in orientations}) == shapes


def test_it_keeps_the_name_and_ignores_other_phases():
    glider = pattern("glider")
    assert glider.canonical().name == glider.name
    assert glider.canonical().bbox == (0, 0, 3, 3)
    assert glider.evolve(2).canonical() == glider.canonical() != glider.evolve(1).canonical()
    assert Pattern().canonical() == Pattern()


def test_a_cell_in_each_column_of_a_torus_is_not_tried_from_each(monkeypatch):
    cells = [(x, x * x % 47 - 25) for x in range(-150, 150)]
    p = Pattern(cells, rule="Life:T300,50")
    assert p.canonical() == p.shift(77, 9).flip("x").canonical()
    wrap, wrapped = Rule.wrap, []
    monkeypatch.setattr(Rule, "wrap", lambda *cell: wrapped.append(cell) or wrap(*cell))
    p.canonical()
    assert len(wrapped) < 30 * len(cells)
