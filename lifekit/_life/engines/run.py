"""A run in progress, from which everything above the engines gets its generations.

choice.py says how its engine is chosen, and state.py keeps track of which engine holds the cells.

Work is done by generators, which yield every few hundredths of a second. That is where a progress
bar moves, or a job pauses.
"""

import time
from collections.abc import Iterator, Sequence
from types import TracebackType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifekit._base.arguments import StepFunction, check_using
from lifekit._base.errors import LimitError
from lifekit._base.progress import Progress
from lifekit._base.rule import Rule
from lifekit._life.engines import backends
from lifekit._life.engines.counts import Counts, row_of, table_of
from lifekit._life.engines.interfaces import BAND as BAND
from lifekit._life.engines.interfaces import TRAIL
from lifekit._life.engines.leaps import Leaper
from lifekit._life.engines.repeats import RepeatFinder
from lifekit._life.engines.rows import RowCounter
from lifekit._life.engines.sets import next_cells_by
from lifekit._life.engines.state import RunState
from lifekit._life.storage import CellSet, Store

# `approach` makes stops on the way, since HashLife has nothing to show until it lands. They draw
# apart so fast that the way to 10**30 has only some forty of them.
_FIRST_STRIDE = 1024
_STRIDE_GROWTH = 4

# The most generations in one table of `populations`, which is allocated before it is filled.
_MOST_POPULATION_ROWS = 1 << 18

# One generation of the set step has the overhead of stepping about this many more cells.
_SET_STEP_OVERHEAD = 3


class _PausedJob(NamedTuple):
    """What `approach` left unfinished."""

    goal: int
    work: Iterator[int]


class Run:
    """One pattern on its way through time. Generations count from its start, and only go up.

    After an error or an interrupt, it stands at its latest snapshot, and can go on from there.
    A student's function leaves a snapshot at every generation.

    With a `budget`, it raises BudgetExceeded soon after tiles and HashLife have cost that much.
    """

    def __init__(
        self, store: Store, rule: Rule, using: StepFunction | None = None, budget: int | None = None
    ) -> None:
        check_using(using)
        self.rule = rule
        self._using = using
        self._state = RunState(store, self.rule, budget)
        self._stride = _FIRST_STRIDE
        self.restart(store)

    def restart(self, store: Store, generation: int = 0) -> None:
        """Go on from these cells, as that generation. HashLife keeps what it has learned."""
        self._state.set_cells(store, generation)
        self._strategy: Leaper | RepeatFinder | None = None
        self._paused: _PausedJob | None = None
        self.tile_steps = 0  # how many times `populations` has stepped a tile

    @property
    def generation(self) -> int:
        return self._state.generation

    def snapshot(self) -> Store:
        """Return the cells now. They stay valid when the run goes on."""
        return self._state.snapshot()

    def advance(self, generation: int) -> None:
        """Run to a generation, with a progress bar if that takes long."""
        with self, Progress(generation) as progress:
            self._advance(generation, progress)

    def approach(self, generation: int, seconds: float) -> bool:
        """Work toward a generation for about that long, and return whether it was reached.

        It makes stops, so that there is something to show on the way. The next call with the same
        goal goes on where this one paused.
        """
        deadline = time.monotonic() + seconds
        if self._paused and self._paused.goal == generation:
            work = self._paused.work
        else:
            work = self._with_stops(generation)
        with self:
            for _ in work:
                if time.monotonic() >= deadline and self.generation < generation:
                    self._paused = _PausedJob(generation, work)
                    return False
        return True

    def counts(self, generations: Sequence[int], changes: bool = True) -> Counts:
        """Run through increasing generations, from now or later, and return a row for each.

        Without `changes`, that column may be UNKNOWN, which spares a vast pattern its snapshots.
        """
        counter = RowCounter(self._state, generations)
        self._state.last_row = last = generations[-1]
        with self, Progress(last) as progress:
            parts = [table_of([self._row(generations[0], None, progress)])]
            counted = 1
            while counted < len(generations):
                first = counted
                if not self._suits_set_step(last):
                    for part in counter.count_from(first):
                        parts.append(part)
                        counted += len(part)
                        progress.reach(generations[counted - 1])
                if counted == first:  # None was counted in bulk, so this is a goal like any other.
                    previous = generations[first - 1] if changes else None
                    parts.append(table_of([self._row(generations[first], previous, progress)]))
                    counted += 1
        return np.concatenate(parts)

    # Watching every generation, for fate. These are for a rule, not for a student's function.

    def populations(self, generation: int, bands: int = 1) -> NDArray[np.int64]:
        """Run briefly toward a generation. Return the populations, indexed [step, band].

        interfaces.py says what a band is. There are at most 2,048, and cells keep to their own.
        """
        state = self._state
        steps = min(generation - self.generation, _MOST_POPULATION_ROWS)
        with self:
            tiles = state.tiles(steps, TRAIL, bands)
            work_before = tiles.work
            table = tiles.measure(np.arange(1, steps + 1, dtype=np.int64) + tiles.generation)
            self.tile_steps += tiles.work - work_before
            state.catch_up()
        return table

    def start_trail(self) -> None:
        """Begin to collect every cell that lives, from now on, during calls of `populations`."""
        self._state.start_trail()

    def trail(self) -> Store:
        """Return those cells, and stop collecting them."""
        return self._state.end_trail()

    # The plain way, as choice.py calls it

    def _toward(self, goal: int) -> Iterator[int]:
        """Work until a goal is reached, and keep yielding the furthest generation seen."""
        state = self._state
        while state.generation < goal:
            if self._suits_set_step(goal):
                self._step_set()
                yield state.generation
            elif not state.in_tiles_or_hashlife and state.snapshot().population == 0:
                state.set_cells(state.snapshot(), goal)  # No rule gives birth from nothing.
            else:
                yield from self._by_engines(goal)

    def _suits_set_step(self, goal: int) -> bool:
        """Whether the set step must do the job, or is quicker than copying the cells into tiles."""
        if self._using is not None:
            return True
        if self._state.in_tiles_or_hashlife:
            return False
        cells = self.snapshot().population + _SET_STEP_OVERHEAD
        return cells * (goal - self.generation) <= backends.current().set_work

    def _step_set(self) -> None:
        if self._using is None:
            cells = self.rule.step(self.snapshot())
        else:
            cells = next_cells_by(self._using, self.snapshot(), self.rule)
        self._state.set_cells(CellSet(frozenset(cells)), self.generation + 1)

    def _by_engines(self, goal: int) -> Iterator[int]:
        state = self._state
        if self._strategy is None:
            self._strategy = RepeatFinder(state) if self.rule.bounded else Leaper(state)
        backend = backends.current()
        try:
            yield from self._strategy.toward(goal)
        except LimitError:
            # The compiled backend needs less memory, so the job may still fit there.
            if backends.load() is backend:
                raise

    # Ways to use `_toward`

    def _advance(self, goal: int, progress: Progress) -> None:
        for reached in self._toward(goal):
            progress.reach(reached)

    def _with_stops(self, goal: int) -> Iterator[int]:
        while self.generation < goal:
            stop = min(goal, self.generation + self._stride)
            yield from self._toward(stop)
            if stop < goal:
                self._stride *= _STRIDE_GROWTH
            yield stop

    def _row(self, generation: int, previous: int | None, progress: Progress) -> tuple[int, ...]:
        """Count one row by itself. It has changes if the previous row is the generation before."""
        if previous != generation - 1:
            self._advance(generation, progress)
            return self._state.row()
        self._advance(generation - 1, progress)  # The run may have fallen back since that row.
        before = self.snapshot()
        self._advance(generation, progress)
        return row_of(self.snapshot(), before)

    # All work is done inside `with self`, which keeps the promise in the class's docstring.

    def __enter__(self) -> None:
        self._paused = None  # New work moves the engines, so a paused job couldn't go on.

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._state.last_row = 0
        if error is not None:
            self._state.fall_back()
            self._strategy = None
