"""A row of counts for every generation, from HashLife, in time that follows the rows alone.

HashLife remembers the future of each node's center. Here a node also gets a *curve*: the counts of
its center at each generation on the way to that future. In each half of that time, the centers of
four smaller nodes tile its own. So their curves combine into that half of its curve: populations
and changes add up, and the edges of the bounding box are the outermost of theirs.

A curve stops at LENGTH generations. A larger pattern is cut into pieces, the nodes whose curves are
that long. Each distinct piece is taken once: times the number of its copies, and at the places of
its outermost copies. That is why a gun's million gliders cost no more than a few.

The invariant is that a node of level k has a curve of 2**(k-2) generations, whose edges count from
the top-left cell of its center. The right and bottom edges are negated, so that "outermost" is a
minimum for all four.
"""

from collections import OrderedDict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifekit._base.rule import Rule
from lifekit._life.engines import memory
from lifekit._life.engines.counts import CHANGES, COLUMNS, MAX_X, MIN_X, POPULATION, Counts
from lifekit._life.engines.portable.hashlife import LEAF_LEVEL, HashLife
from lifekit._life.engines.state import BudgetExceeded
from lifekit._life.storage import Store
from lifekit._life.storage.blocks import plus
from lifekit._life.storage.tileset import extent, projections

Curve = NDArray[np.int64]  # indexed [column of counts.py, generation - 1]

_SUMS = slice(POPULATION, MIN_X)  # the columns that add up
_EDGES = slice(MIN_X, COLUMNS)
_NOWHERE = 1 << 61  # the edges of an empty node, which lose to any real edge

# The level of the pieces. Longer curves would take more memory and be shared less often, and
# shorter ones would leave more of the work to Python's loops.
_PIECE_LEVEL = 13
LENGTH = 1 << (_PIECE_LEVEL - 2)

# Up to these sizes, a pattern's counts stay within 64 bits for LENGTH generations.
_HIGHEST_LEVEL = 56
_MOST_TILES = 1 << 32

# Curves may take an eighth of the memory cap. When that is full, those of this level and above are
# forgotten: they hold most of the bytes, and are quickly made again from the shorter ones.
_MEMORY_DIVISOR = 8
_FORGETTABLE_LEVEL = 10

# Costs, in the rough nanoseconds of choice.py.
_CURVE_COST = 50_000  # of the NumPy calls that make one curve
_GENERATION_COST = 20  # of each generation in it
_RESULTS_PER_SMALLEST_CURVE = 3  # Stepping and measuring one costs as much as this many results.

# How the four edges move for the NW, NE, SW and SE quarter of a center, in sides of a quarter.
_QUARTER_SHIFTS = [(0, 0, 0, 0), (1, 0, -1, 0), (0, 1, 0, -1), (1, 1, -1, -1)]
_QUARTER_SHIFT_COLUMNS = np.array(_QUARTER_SHIFTS, np.int64)[:, :, None]


class _Copies(NamedTuple):
    """Where one node occurs in a pattern."""

    number: int
    shifts: list[int]  # of the four edges, each to the copy that is outermost on that side


class Curves:
    """A run that counts every generation, in a HashLife of its own."""

    def __init__(self, store: Store, rule: Rule) -> None:
        self.hashlife = HashLife(rule)
        self.hashlife.load(store)
        self._short_curves: dict[int, Curve] = {}
        self._long_curves: OrderedDict[int, Curve] = OrderedDict()  # least recently used first
        self._free_bytes = memory.memory_cap() // _MEMORY_DIVISOR
        self._cost_of_curves = 0
        self._limit = 0  # on `cost`, in this leap

    @property
    def cost(self) -> int:
        return self._cost_of_curves + self.hashlife.cost

    def leap(self, generations: int, limit: int) -> Counts:
        """Go on by up to LENGTH generations, and return the next LENGTH rows.

        If that costs over `limit`, or takes too much memory or too large numbers, it raises
        BudgetExceeded. HashLife's root is then still where it was.
        """
        hashlife = self.hashlife
        self._limit = self.cost + limit
        if hashlife.level > _HIGHEST_LEVEL or hashlife.totals().tiles > _MOST_TILES:
            raise BudgetExceeded
        top, reach = hashlife.padded_root(LENGTH)
        curve = self._curve_of_pieces(self._pieces(top, reach + 2))
        x, y = (start - (1 << reach) for start in hashlife.corner)  # the corner of top's center

        hashlife.start_leap(generations)
        while not hashlife.advance(limit):
            if self.cost > self._limit:
                raise BudgetExceeded
        return _as_rows(curve, x, y)

    # The whole pattern, from its pieces

    def _pieces(self, top: int, top_level: int) -> dict[int, _Copies]:
        """Return the pieces whose centers tile the center of `top`, without the empty one."""
        nodes = {top: _Copies(1, [0, 0, 0, 0])} if top else {}
        for level in range(top_level, _PIECE_LEVEL, -1):
            self._cost_of_curves += _CURVE_COST * len(nodes)
            nodes = self._split(nodes, level)
        return nodes

    def _split(self, nodes: dict[int, _Copies], level: int) -> dict[int, _Copies]:
        """Replace nodes by their quarters, and merge the quarters that are equal."""
        side = 1 << (level - 2)
        quarters: dict[int, _Copies] = {}
        for node, copies in nodes.items():
            for quarter, moves in zip(self._quarters(node, level, 0), _QUARTER_SHIFTS, strict=True):
                if not quarter:
                    continue
                number = copies.number
                shifts = [old + move * side for old, move in zip(copies.shifts, moves, strict=True)]
                if quarter in quarters:
                    number += quarters[quarter].number
                    shifts = list(map(min, shifts, quarters[quarter].shifts))
                quarters[quarter] = _Copies(number, shifts)
        return quarters

    def _curve_of_pieces(self, pieces: dict[int, _Copies]) -> Curve:
        whole = _empty_curve(LENGTH)
        for node, copies in pieces.items():
            part = self._curve(node, _PIECE_LEVEL)
            whole[_SUMS] += copies.number * part[_SUMS]
            edges = part[_EDGES] + np.array(copies.shifts, np.int64)[:, None]
            np.minimum(whole[_EDGES], edges, out=whole[_EDGES])
            self._cost_of_curves += _CURVE_COST
        return whole

    # The curve of one node

    def _curve(self, node: int, level: int) -> Curve:
        """Return a node's curve, from memory if it is there."""
        known = self._short_curves if level < _FORGETTABLE_LEVEL else self._long_curves
        curve = known.pop(node, None)  # It goes back in below, as the most recently used.
        if curve is None:
            if level == LEAF_LEVEL + 1:
                curve = self._curve_by_stepping(node)
            else:
                curve = self._curve_from_quarters(node, level)
            self._cost_of_curves += _CURVE_COST + _GENERATION_COST * curve.shape[1]
            self._make_room(curve.nbytes)
        known[node] = curve
        return curve

    def _make_room(self, size: int) -> None:
        self._free_bytes -= size
        while self._free_bytes < 0:
            if not self._long_curves:
                raise BudgetExceeded
            _, forgotten = self._long_curves.popitem(last=False)
            self._free_bytes += forgotten.nbytes

    def _curve_from_quarters(self, node: int, level: int) -> Curve:
        length = 1 << (level - 2)  # which is also the side of a quarter of the center
        half = length // 2
        curve = _empty_curve(length)
        for start in (0, half):
            sums = curve[_SUMS, start : start + half]
            edges = curve[_EDGES, start : start + half]
            quarters = self._quarters(node, level, start)
            for quarter, moves in zip(quarters, _QUARTER_SHIFT_COLUMNS, strict=True):
                if quarter:
                    part = self._curve(quarter, level - 1)
                    sums += part[_SUMS]
                    np.minimum(edges, part[_EDGES] + moves * length, out=edges)
        return curve

    def _quarters(self, node: int, level: int, generations: int) -> list[int]:
        """Return the four nodes whose centers tile this node's center, that much later."""
        hashlife = self.hashlife
        work_limit = (self._limit - self._cost_of_curves) // hashlife.result_cost
        futures = []
        for square in hashlife.nine_squares(node):
            future = hashlife.future(square, level - 1, generations, work_limit)
            if future is None:
                raise BudgetExceeded
            futures.append(future)
        if self.cost > self._limit:
            raise BudgetExceeded
        return hashlife.four_squares(futures)

    def _curve_by_stepping(self, node: int) -> Curve:
        """Return the curve of a node of four leaves, by measuring each of its generations."""
        length = 1 << (LEAF_LEVEL - 1)
        centers = self.hashlife.centers(node, length)
        before = centers[:-1]
        after = centers[1:]
        curve = _empty_curve(length)
        curve[POPULATION] = np.bitwise_count(after).sum(axis=1)
        curve[CHANGES] = np.bitwise_count(after ^ before).sum(axis=1)
        alive = curve[POPULATION].nonzero()[0]
        low, high = extent(np.array(projections(after[alive])))
        curve[MIN_X:MAX_X, alive] = low
        curve[MAX_X:, alive] = -high
        self._cost_of_curves += _RESULTS_PER_SMALLEST_CURVE * self.hashlife.result_cost
        return curve


def _empty_curve(length: int) -> Curve:
    curve = np.zeros((COLUMNS, length), np.int64)
    curve[_EDGES] = _NOWHERE
    return curve


def _as_rows(curve: Curve, x: int, y: int) -> Counts:
    """Turn a curve whose edges count from (x, y) into a table in the grid's own coordinates."""
    left, top, right, bottom = np.where(curve[POPULATION] > 0, curve[_EDGES], 0)
    edges = [plus(left, x), plus(top, y), plus(-right, x), plus(-bottom, y)]
    return np.column_stack([*curve[_SUMS], *edges])
