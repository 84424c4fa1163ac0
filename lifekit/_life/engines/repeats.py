"""Long runs on bounded grids, where HashLife doesn't apply but everything finite must repeat.

The tiles step, and now and then the cells are kept as a checkpoint. When two checkpoints are equal,
the time between them is a cycle, and all the whole cycles up to the goal are skipped. On a torus
the cells may also repeat in another place, so a spaceship needn't be followed all the way around.

A checkpoint costs far more than a generation, so there can't be one at each. At regular intervals,
they would miss a period for as long as the interval is no multiple of it. So the intervals are
random, and each checkpoint is looked up among all the earlier ones. Then, as with birthdays, it
takes only about √p checkpoints until two fall on the same phase of a period p.

The invariant is that a cycle is only ever taken from two generations whose cells are equal. Chance
decides only how soon one is found, and it is seeded.
"""

import random
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from lifekit._base.box import Box
from lifekit._base.cells import Cell
from lifekit._base.rule import Rule
from lifekit._life.engines import memory
from lifekit._life.engines.state import RunState
from lifekit._life.storage import Store, equal, wrapped

# Each interval is on average this many generations longer than the one before. Then √p intervals
# add up to a few periods, and the checkpoints' share of a long run goes toward nothing.
_INTERVAL_GROWTH = 2

# Intervals also have a base, so that checkpoints cost only a few percent of the steps from the
# start. The first is just the base, which is a multiple of all periods up to 8, and of 15 and 30.
_BASE_INTERVAL = 840
# A checkpoint copies the tiles that sleep too, though they cost nothing to step. So the base grows
# in proportion, once there are more tiles than this for each one that is awake.
_TILES_PER_AWAKE_TILE = 4
# There is no base if a checkpoint takes under a millisecond, and the goal is seconds away.
_FEW_TILES = 4
_FAR_GOAL = 10**7

# Checkpoints may take a sixteenth of the memory cap, each with about this much besides its cells.
_MEMORY_DIVISOR = 16
_CHECKPOINT_BYTES = 2_000

# A fingerprint looks at a square of this side, which is all of a small grid. On a large one, the
# population tells most states apart.
_FINGERPRINT_SIDE = 64


class _Checkpoint(NamedTuple):
    generation: int
    cells: Store


class _Cycle(NamedTuple):
    """After `period` generations the cells are the same, moved by (dx, dy)."""

    period: int
    dx: int
    dy: int


class RepeatFinder:
    """Takes a run on a bounded grid to its goals."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self._cycle: _Cycle | None = None
        self._first = _Checkpoint(state.generation, state.snapshot())
        self._checkpoints: dict[Hashable, _Checkpoint] = {}  # by fingerprint
        self._taken = 0  # how many checkpoints there have been since the first
        self._next_checkpoint: int | None = None
        self._random = random.Random(0)

    def toward(self, goal: int) -> Iterator[int]:
        """Work until a goal is reached, and keep yielding the generation."""
        state = self._state
        while state.generation < goal:
            if self._cycle and goal - state.generation >= self._cycle.period:
                self._skip_cycles(self._cycle, goal)
                continue
            if self._next_checkpoint is None:
                self._next_checkpoint = state.generation + self._interval(goal)
            if not self._cycle and state.generation >= self._next_checkpoint:
                self._take_checkpoint()
                self._next_checkpoint = None
                continue
            stop = goal if self._cycle else min(goal, self._next_checkpoint)
            yield from state.step_tiles(stop, state.forecast(stop - state.generation))

    def _skip_cycles(self, cycle: _Cycle, goal: int) -> None:
        state = self._state
        laps = (goal - state.generation) // cycle.period
        if cycle.dx == cycle.dy == 0:
            state.skip(laps * cycle.period)
        else:
            moved = state.snapshot().shift(laps * cycle.dx, laps * cycle.dy)
            state.set_cells(wrapped(moved, state.rule), state.generation + laps * cycle.period)

    def _interval(self, goal: int) -> int:
        """Return the number of generations to the next checkpoint."""
        state = self._state
        tiles = state.snapshot().tile_count
        base = _BASE_INTERVAL * max(1, tiles // (_TILES_PER_AWAKE_TILE * (state.awake_tiles() + 1)))
        if tiles <= _FEW_TILES and goal - state.generation > _FAR_GOAL:
            base = 0
        elif self._taken == 0:
            return base
        mean = base + _INTERVAL_GROWTH * (self._taken + 1)
        return self._random.randint(1, 2 * mean)

    def _take_checkpoint(self) -> None:
        """Look for the cells among the earlier checkpoints, and add them to those."""
        state = self._state
        if self._taken == 0:
            self._checkpoints[_fingerprint(self._first.cells)] = self._first
        self._taken += 1
        now = _Checkpoint(state.generation, state.snapshot())
        fingerprint = _fingerprint(now.cells)
        if then := self._checkpoints.get(fingerprint):
            shift = shift_between(then.cells, now.cells, state.rule)
            if shift is not None:
                self._cycle = _Cycle(now.generation - then.generation, *shift)
                self._checkpoints.clear()
                return

        room = memory.memory_cap() // _MEMORY_DIVISOR // (now.cells.nbytes + _CHECKPOINT_BYTES)
        if len(self._checkpoints) > room:
            every_other = list(self._checkpoints.items())[1::2]
            self._checkpoints = dict(every_other)
        self._checkpoints[fingerprint] = now


def _fingerprint(cells: Store) -> Hashable:
    """Return a value that is the same wherever the cells are moved, and seldom for other cells."""
    box = cells.bbox
    if box is None:
        return None
    width = min(box.width, _FINGERPRINT_SIDE)
    height = min(box.height, _FINGERPRINT_SIDE)
    corner = cells.array(Box(box.x, box.y, width, height))
    return cells.population, box.width, box.height, hash(corner.tobytes())


def shift_between(then: Store, now: Store, rule: Rule) -> Cell | None:
    """Return the move that turns one generation into another, if no wall lies in its way."""
    if then.population != now.population:
        return None
    if then.bbox is None or now.bbox is None:
        return 0, 0
    dx = now.bbox.x - then.bbox.x
    dy = now.bbox.y - then.bbox.y
    toward_a_wall = (dx != 0 and rule.width > 0) or (dy != 0 and rule.height > 0)
    if toward_a_wall and not rule.torus:
        return None
    return (dx, dy) if equal(then.shift(dx, dy), now) else None
