"""One choice among all the turns, flips and shifts of some cells that their rule and grid allow.

Each allowed orientation is shifted to a standard place, and the least of the results is taken.
On an unbounded axis, that place starts at 0. Walls allow no shift. A wrapped axis has no first
line, so its rows or columns form a cycle, and we take its lexicographically least rotation.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import Any

from lifekit._base.cells import Cell
from lifekit._base.neighborhoods import Symmetry
from lifekit._base.rule import Rule


def canonical_cells(cells: Collection[Cell], rule: Rule) -> list[Cell]:
    """Return the same cells for every allowed turn, flip and shift of these."""
    if not cells:
        return []
    square = rule.width == rule.height
    allowed = [symmetry for symmetry in rule.symmetries if square or not symmetry.swap_axes]
    return min(_in_standard_place(_turned(cells, symmetry, rule), rule) for symmetry in allowed)


def _turned(cells: Collection[Cell], symmetry: Symmetry, rule: Rule) -> list[Cell]:
    """Turn or flip cells together with their grid, so that they stay on it."""
    # A side of even length has one more cell before 0 than after it.
    dx = -1 if symmetry.flip_x and rule.width % 2 == 0 else 0
    dy = -1 if symmetry.flip_y and rule.height % 2 == 0 else 0
    return [(x + dx, y + dy) for x, y in (symmetry.apply(*cell) for cell in cells)]


def _in_standard_place(cells: list[Cell], rule: Rule) -> list[Cell]:
    wraps_across = rule.torus and rule.width
    columns = _columns(cells, rule) if wraps_across else dict(cells)
    placed: list[list[Cell]] = []
    for dx in _shifts(columns, rule.width, rule.torus):
        shifted = sorted(rule.wrap(x + dx, y) for x, y in cells)
        dy = _shifts(_rows(shifted), rule.height, rule.torus)[0]  # Rows that tie are equal.
        candidate = sorted(rule.wrap(x, y + dy) for x, y in shifted)
        if placed and candidate == placed[0]:
            break  # The cells repeat around the torus, and so would the candidates.
        placed.append(candidate)
    return min(placed)


def _rows(cells: Iterable[Cell]) -> dict[int, list[int]]:
    rows = defaultdict(list)
    for x, y in cells:
        rows[y].append(x)
    return rows


def _columns(cells: list[Cell], rule: Rule) -> dict[int, list[Cell]]:
    """Describe each column in a way that doesn't depend on where the rows start.

    That is its cells and those of the column before, shifted to their standard height. Columns
    that tie must each be tried as the first, and with less to tell them apart, all of them might.
    """
    columns = _rows((y, x) for x, y in cells)
    xs = sorted(columns)
    described = {}
    for before, x in pairwise([xs[-1], *xs]):
        pair = [(0, y) for y in columns[x]] + [(1, y) for y in columns[before]]
        dy = _shifts(_rows(pair), rule.height, rule.torus)[0]
        described[x] = sorted((side, rule.wrap(0, y + dy)[1]) for side, y in pair)
    return described


def _shifts(lines: Mapping[int, Any], size: int, wraps: bool) -> list[int]:
    """Return the shifts along one axis that tie for the standard place, in order.

    `lines` holds something comparable for each row, or each column, that has live cells.
    """
    if not size:
        return [-min(lines)]
    if not wraps:
        return [0]
    places = sorted(lines)
    # The widest gap comes first, so that the seam doesn't cut an object if that can be helped.
    gaps = [(place - places[i - 1]) % size for i, place in enumerate(places)]
    ring = [(-gap, lines[place]) for gap, place in zip(gaps, places, strict=True)]
    grid_start = -(size // 2)
    return [grid_start - places[i] for i in _least_rotations(ring)]


def _least_rotations(ring: list[Any]) -> range:
    """Return the start of each lexicographically least rotation of a list, in linear time."""
    twice = ring + ring
    best, rival, alike = 0, 1, 0  # two starts, and how many items from each are known to be equal
    while rival < len(ring) and alike < len(ring):
        if twice[best + alike] == twice[rival + alike]:
            alike += 1
            continue
        # The loser's next `alike` starts would lose in the same place, so they are skipped too.
        if twice[best + alike] < twice[rival + alike]:
            rival += alike + 1
        else:
            best, rival = rival, max(rival + 1, best + alike + 1)
        alike = 0
    period = rival - best if alike == len(ring) else len(ring)
    return range(best, len(ring), period)
