"""Finding whether a cluster repeats when it is left alone, in place or on the move.

`find_cycle` runs the cluster until its cells come back. It answers only after comparing the cells
themselves, so a cycle that it returns is certain. Most clusters are the same few objects, so the
answers for small shapes are remembered.

`rule_out` is a quick filter for crowds of clusters that mostly don't repeat.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lifekit._analysis.batch import MAX_BATCH, Batch, shapes_as_tiles
from lifekit._analysis.clusters import REACH, Cluster, unwrap
from lifekit._base.box import Box, intersection
from lifekit._base.cells import Cell
from lifekit._base.rule import Rule
from lifekit._life.engines.counts import (
    MAX_X,
    MAX_Y,
    MIN_X,
    MIN_Y,
    POPULATION,
    Counts,
    row_of,
    table_of,
)
from lifekit._life.engines.run import Run
from lifekit._life.storage import CellSet, Store, best_store

LONGEST_PERIOD = 128  # that `objects` and `identify` look for. `fate` goes as far as it can.

# Nearly all ash has a period up to this. Trying those one by one makes a survey a third faster.
_QUICK = 4

# The limits on what is remembered
_MAX_CELLS = 200
_MAX_SHAPES = 20_000
_MAX_RULES = 4

# For each rule and shape: its cycle, or else the longest period that it is known not to have.
_memory: "dict[Rule, dict[bytes, Cycle | int]]" = {}


@dataclass(eq=False)
class Cycle:
    """After `period` generations under `rule`, the cells of `start` are back, moved by (dx, dy).

    `box` is at rest for an oscillator. For a spaceship, think of it as gliding smoothly at the
    ship's velocity from where it is at the start. Either way, it holds the cells at all times.
    """

    start: CellSet
    rule: Rule
    period: int
    dx: int
    dy: int
    populations: tuple[int, ...]  # of each phase
    box: Box
    _phases: dict[int, Store]  # those that have been computed and kept

    @cached_property
    def moves(self) -> bool:
        return (self.dx, self.dy) != (0, 0)

    @property
    def velocity(self) -> tuple[Fraction, Fraction]:
        return Fraction(self.dx, self.period), Fraction(self.dy, self.period)

    def phase(self, generation: int) -> Store:
        """Return the cells at a generation within the first period."""
        if generation in self._phases:
            return self._phases[generation]
        return self._compute_phase(Run(self.start, self.rule), generation)

    def phases(self) -> list[frozenset[Cell]]:
        """Return the cells at each generation of the first period."""
        run = Run(self.start, self.rule)
        return [
            frozenset(self._phases.get(generation) or self._compute_phase(run, generation))
            for generation in range(self.period)
        ]

    def _compute_phase(self, run: Run, generation: int) -> Store:
        phase = _cells_at(run, generation)
        if self.start.population <= _MAX_CELLS:
            phase = self._phases[generation] = best_store(phase)
        return phase


class Placed(NamedTuple):
    """A cycle, shifted by (x, y) to where it lies."""

    cycle: Cycle
    x: int
    y: int

    def cells(self, generation: int) -> list[Cell]:
        """Return the cells that much later, or earlier, without wrapping them onto a torus."""
        cycle, x, y = self
        periods, phase = divmod(generation, cycle.period)
        dx = x + periods * cycle.dx
        dy = y + periods * cycle.dy
        return [(x + dx, y + dy) for x, y in cycle.phase(phase)]

    @property
    def box(self) -> Box:
        x, y, width, height = self.cycle.box
        return Box(self.x + x, self.y + y, width, height)


def find_cycle(cluster: Cluster, rule: Rule, longest: int) -> Placed | None:
    """Return the cycle of a cluster, if it repeats with a period up to `longest`.

    A spaceship on its way to a wall counts too, though it repeats only for `time_to_wall`.
    """
    if not rule.bounded:
        return _find_on_infinite_grid(cluster, rule, longest)

    # Most objects on a bounded grid never feel its edges, so they may be remembered ones. This try
    # is kept short, since cells that the grid holds in check may explode without it.
    cells = cluster.cells()
    unwrapped = Cluster.of(unwrap(cells, rule))
    free = _find_on_infinite_grid(unwrapped, rule.unbounded, min(longest, LONGEST_PERIOD))
    if free and not _is_clear_of_edges(free.box, rule):
        free = None
    if free and time_to_wall(free, rule) > longest:
        return free

    # It may need the edges, or be a spaceship that bounces between the walls.
    cycle = _run_until_repeat(frozenset(cells), rule, longest)
    return Placed(cycle, 0, 0) if cycle else free


def time_to_wall(part: Placed, rule: Rule) -> float:
    """Return for how many generations a cycle's box stays inside the walls, or infinity."""
    cycle = part.cycle
    if not _hits_a_wall(cycle.dx, cycle.dy, rule):
        return math.inf
    box = part.box
    grid = rule.grid(box)
    times = []
    if rule.width and cycle.dx:
        room = box.x - grid.x if cycle.dx < 0 else grid.x + grid.width - box.x - box.width
        times.append(room * cycle.period // abs(cycle.dx))
    if rule.height and cycle.dy:
        room = box.y - grid.y if cycle.dy < 0 else grid.y + grid.height - box.y - box.height
        times.append(room * cycle.period // abs(cycle.dy))
    return min(times)


def _find_on_infinite_grid(cluster: Cluster, rule: Rule, longest: int) -> Placed | None:
    shape, x, y = cluster
    known = _known_shapes(rule)
    found = known.get(shape, 0)
    if isinstance(found, int) and found < longest:
        found = _run_until_repeat(frozenset(Cluster(shape).cells()), rule, longest) or longest
        if cluster.population <= _MAX_CELLS:
            known[shape] = found
    if isinstance(found, Cycle) and found.period <= longest:
        return Placed(found, x, y)
    return None


def _known_shapes(rule: Rule) -> dict[bytes, Cycle | int]:
    known = _memory.get(rule)
    if known is None or len(known) > _MAX_SHAPES:
        if len(_memory) >= _MAX_RULES:
            _memory.clear()
        known = _memory[rule] = {}
    return known


def _is_clear_of_edges(box: Box, rule: Rule) -> bool:
    """Whether cells that keep to a box run on a bounded grid just as on the infinite one."""
    if not rule.torus:
        return intersection(box, rule.grid(box)) == box
    # On a torus they must stay out of their own reach, the other way around.
    fits_across = not rule.width or box.width + REACH <= rule.width
    fits_down = not rule.height or box.height + REACH <= rule.height
    return fits_across and fits_down


def _hits_a_wall(dx: int, dy: int, rule: Rule) -> bool:
    """Whether something that keeps moving by (dx, dy) will come to a wall."""
    if rule.torus:
        return False
    return bool((rule.width and dx) or (rule.height and dy))


# Running a cluster until it repeats


def _run_until_repeat(cells: frozenset[Cell], rule: Rule, longest: int) -> Cycle | None:
    """Return the cycle of cells just as they lie, if their period is at most `longest`."""
    start = CellSet(cells)
    run = Run(start, rule)
    phases: dict[int, Store] = {0: start}
    for period in range(1, min(_QUICK, longest) + 1):
        later = _cells_at(run, period)
        shift = _shift_between(cells, later, rule)
        if shift is not None:
            table = table_of([row_of(phase, None) for phase in phases.values()])
            return _make_cycle(start, rule, shift, table, phases)
        phases[period] = later

    # Counts are far cheaper than cells, so they choose the longer periods that are worth a try.
    table = Run(start, rule).counts(range(longest + 1))
    for period in _possible_periods(table[:, POPULATION]):
        shift = _shift_between(cells, _cells_at(run, period), rule)
        if shift is not None:
            return _make_cycle(start, rule, shift, table[:period], {0: start})
    return None


def _cells_at(run: Run, generation: int) -> Store:
    run.advance(generation)
    return run.snapshot()


def _possible_periods(populations: Counts) -> Iterable[int]:
    """Yield the periods past `_QUICK` that the populations allow."""
    for period in np.flatnonzero(populations == populations[0]).tolist():
        if period > _QUICK and (populations[period:] == populations[:-period]).all():
            yield period


def _shift_between(cells: frozenset[Cell], later: Store, rule: Rule) -> Cell | None:
    """Return the smallest shift that turns cells into the later ones, and can go on forever."""
    if later.population != len(cells):
        return None
    moved = frozenset(later)
    if moved == cells:
        return 0, 0
    # The first cell must have become the first of the later ones or, on a torus, any of them.
    first_x, first_y = min(cells)
    targets = moved if rule.torus else [min(moved)]
    shifts = [rule.wrap(x - first_x, y - first_y) for x, y in targets]
    for dx, dy in sorted(shifts, key=lambda shift: (abs(shift[0]) + abs(shift[1]), shift)):
        if all(rule.wrap(x + dx, y + dy) in moved for x, y in cells):
            return None if _hits_a_wall(dx, dy, rule) else (dx, dy)
    return None


def _make_cycle(
    start: CellSet, rule: Rule, shift: Cell, table: Counts, phases: dict[int, Store]
) -> Cycle:
    """`table` has a row of counts for each generation of one period."""
    dx, dy = shift
    columns = table.T.tolist()
    x, width = _gliding_extent(columns[MIN_X], columns[MAX_X], dx)
    y, height = _gliding_extent(columns[MIN_Y], columns[MAX_Y], dy)
    box = Box(x, y, width, height)
    return Cycle(start, rule, len(table), dx, dy, tuple(columns[POPULATION]), box, phases)


def _gliding_extent(lows: list[int], highs: list[int], shift: int) -> tuple[int, int]:
    """Return the start and the length of a cycle's box along one axis.

    By generation t the box has glided t * shift / period cells. That is taken off each phase's
    edges, which are then rounded outward.
    """
    period = len(lows)
    first = min((low * period - t * shift) // period for t, low in enumerate(lows))
    last = max(high - t * shift // period for t, high in enumerate(highs))
    return first, last - first + 1


# Ruling out many clusters at once

_MATCH = 8  # populations in a row that must come again, for a shape to be worth a try


def rule_out(shapes: Iterable[bytes], rule: Rule, longest: int) -> set[bytes]:
    """Return shapes that needn't be tried for a period up to `longest` on the infinite grid.

    It runs them in batches and reads only their populations. That catches nearly all the shapes
    that don't repeat, and makes `objects` 4.5 times as fast on a soup.
    """
    known = _known_shapes(rule)
    ruled_out = set()
    untried = []
    for shape in dict.fromkeys(shapes):
        found = known.get(shape, 0)
        if isinstance(found, Cycle):
            continue
        if found >= longest:
            ruled_out.add(shape)
        else:
            untried.append(shape)
    for first in range(0, len(untried), MAX_BATCH):
        acyclic, exploding = _screen(untried[first : first + MAX_BATCH], rule, longest)
        ruled_out.update(acyclic, exploding)
        # An explosion might yet collapse, so it isn't remembered: proofs rely on this memory.
        known.update({s: longest for s in acyclic if Cluster(s).population <= _MAX_CELLS})
    return ruled_out


def _screen(shapes: list[bytes], rule: Rule, longest: int) -> tuple[list[bytes], list[bytes]]:
    """Return the shapes whose first populations never come again, and those that explode."""
    acyclic: list[bytes] = []
    exploding: list[bytes] = []
    patterns = shapes_as_tiles(shapes)
    table = np.array([[pattern.population] for pattern in patterns], np.int64)  # [shape, time]

    # After each of two short runs, drop those that have died or would make the rest wait.
    for generations in (_MATCH, longest // 4):
        batch = Batch(patterns, rule)
        table = np.hstack([table, batch.step(generations)])
        has_died = table[:, -1] == 0
        has_exploded = table[:, -1] >= 10 * table[:, 0] + 200
        acyclic += compress(shapes, has_died)
        exploding += compress(shapes, has_exploded)
        keep = ~(has_died | has_exploded)
        if not keep.any():
            return acyclic, exploding
        shapes = list(compress(shapes, keep))
        patterns = list(compress(batch.patterns(), keep))
        table = table[keep]

    table = np.hstack([table, Batch(patterns, rule).step(longest - longest // 4)])
    stretches = sliding_window_view(table, _MATCH, axis=1)  # [shape, start time, time]
    like_the_first = (stretches[:, 1:] == stretches[:, :1]).all(axis=2)
    acyclic += compress(shapes, ~like_the_first.any(axis=1))
    return acyclic, exploding
