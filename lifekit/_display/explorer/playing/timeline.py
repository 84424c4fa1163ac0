"""One run of a pattern that can be visited in any order, in bounded memory and bounded time.

Life can't run backward, so an earlier generation is computed from the checkpoint before it.
Generation 0 is always a checkpoint. The others are dense around the generation in focus, and ever
sparser away from it. One Run does all the computing, so what its engines have learned carries over
from jump to jump.

A student's function may be random, so computing a generation again could give other cells.
FunctionTimeline therefore also keeps every generation that the function makes, in the step cache.
"""

import hashlib
import marshal
import math
import time
import zlib
from bisect import bisect_left, bisect_right
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from lifekit._analysis.run import pattern_in, run_of
from lifekit._base.arguments import StepFunction
from lifekit._base.errors import LimitError
from lifekit._base.limits import MAX_CHECKPOINT_BYTES, MAX_CHECKPOINTS
from lifekit._display.explorer.playing.printout import Printout
from lifekit._life.engines.counts import CHANGES, UNKNOWN, Counts, row_of, table_of
from lifekit._life.engines.run import Run
from lifekit._life.pattern import Pattern, pattern_of, rule_of, store_of
from lifekit._life.storage import CellSet, Store

MAX_CACHE_BYTES = 256_000_000  # in the step cache, which all of a kernel's explorers share
MAX_FUNCTION_GENERATIONS = 5_000_000  # of one run, whose counts take about 90 bytes each

_CHARTED_AT_ONCE = 25  # generations, and so the distance between the checkpoints that it leaves
_CACHE_ENTRY_BYTES = 250  # that Python needs around one generation's packed cells
_DIGEST_BYTES = 8
_MARSHAL_VERSION = 2  # the last in which equal values give equal bytes


class Point(NamedTuple):
    """One generation on the curve."""

    generation: int
    population: int
    side: int  # the longer side of the bounding box


def timeline_of(start: Pattern, using: StepFunction | None) -> "Timeline":
    return FunctionTimeline(start, using) if using else Timeline(start)


class Timeline:
    """A run under the pattern's rule."""

    def __init__(self, start: Pattern) -> None:
        self.start = start
        self.focus = 0  # the generation on screen
        self.reached = 0  # by the last approach, even if that ended in an error
        self._run: Run | None = None
        self._checkpoints = {0: start}
        self._bytes = 0  # of the checkpoints after the start
        self._samples: Sequence[int] = [0]  # the generations that the curve should show
        self._points: dict[int, Point] = {}  # at most one from each sample up to the next

    # Generations

    def at(self, generation: int) -> Pattern:
        """Return the pattern at a generation, however long that takes."""
        self.approach(generation, math.inf)
        return self._checkpoints[generation]

    def approach(self, goal: int, seconds: float) -> int:
        """Work toward a generation for about that long, and return the one reached."""
        self.reached = max(generation for generation in self._checkpoints if generation <= goal)
        if self.reached < goal:
            self._compute(goal, seconds)
        self._plot_pattern(self.reached, self._checkpoints[self.reached])
        return self.reached

    def counts(self, generations: Sequence[int]) -> Counts:
        """Return a row for each of these generations, which have all been reached."""
        return run_of(self.start).counts(generations)

    def _compute(self, goal: int, seconds: float) -> None:
        run = self._run_toward(goal)
        run.approach(goal, seconds)
        self._keep_from(run)

    def _run_toward(self, goal: int) -> Run:
        """Return the run, restarted from the checkpoint reached unless it stands near enough."""
        if self._run is None:
            self._run = run_of(self.start)
        # A restart reloads the engine, so a run goes on if it has at most twice as far to go.
        remaining = goal - self._run.generation
        if not 0 <= remaining <= 2 * (goal - self.reached):
            self._run.restart(store_of(self._checkpoints[self.reached]), self.reached)
        return self._run

    # Checkpoints

    def _keep_from(self, run: Run) -> None:
        if run.generation > self.reached:
            self._keep(run.generation, pattern_in(run, self.start))
            self.reached = run.generation

    def _keep(self, generation: int, pattern: Pattern) -> None:
        self._checkpoints[generation] = pattern
        self._bytes += store_of(pattern).nbytes
        self._plot_pattern(generation, pattern)
        while len(self._checkpoints) > MAX_CHECKPOINTS or self._bytes > MAX_CHECKPOINT_BYTES:
            spare = self._least_useful(besides=generation)
            if spare is None:
                break
            self._bytes -= store_of(self._checkpoints.pop(spare)).nbytes

    def _least_useful(self, besides: int) -> int | None:
        """Return the checkpoint that leaves the smallest gap for its distance from the focus."""
        kept = sorted(self._checkpoints)
        following = [*kept[2:], 2 * kept[-1]]
        candidates = []
        for earlier, generation, later in zip(kept, kept[1:], following, strict=False):
            if generation not in (self.focus, besides):
                # Logarithms, because the ratio of two generations can overflow a float.
                harm = math.log(later - earlier) - math.log(abs(generation - self.focus))
                candidates.append((harm, generation))
        return min(candidates)[1] if candidates else None

    def free_memory(self) -> None:
        """Drop the engine, and every checkpoint but the start and the focus."""
        self._run = None
        self._checkpoints = {g: p for g, p in self._checkpoints.items() if g in (0, self.focus)}
        self._bytes = sum(store_of(p).nbytes for g, p in self._checkpoints.items() if g > 0)

    # The curve

    def set_samples(self, samples: Sequence[int]) -> None:
        """Choose the increasing generations that the curve shows."""
        known = self.curve()
        self._samples = samples
        self._points = {}
        for point in known:
            self._plot(point)

    def curve(self) -> list[Point]:
        """Return the points that are known so far, in order."""
        return sorted(self._points.values())

    @property
    def point_count(self) -> int:
        return len(self._points)

    @property
    def curve_complete(self) -> bool:
        return self.point_count == len(self._samples)

    def chart(self, seconds: float) -> None:
        """Run ahead for about that long, to fill in the curve."""
        deadline = time.monotonic() + seconds
        while not self.curve_complete:
            left = deadline - time.monotonic()
            missing = [g for index, g in enumerate(self._samples) if index not in self._points]
            if left <= 0 or self.approach(missing[0], left) < missing[0]:
                return
            # Counts cost less than checkpoints, so the next few samples get only counts.
            nearby = missing[1 : bisect_left(missing, missing[0] + _CHARTED_AT_ONCE)]
            if nearby:
                self._plot_counts(nearby, self._run_toward(nearby[0]).counts(nearby))

    def _plot_counts(self, generations: Sequence[int], table: Counts) -> None:
        for generation, row in zip(generations, table.tolist(), strict=True):
            population, _, left, top, right, bottom = row
            side = max(right - left, bottom - top) + 1 if population else 0
            self._plot(Point(generation, population, side))

    def _plot_pattern(self, generation: int, pattern: Pattern) -> None:
        box = pattern.bbox
        side = max(box.width, box.height) if box else 0
        self._plot(Point(generation, pattern.population, side))

    def _plot(self, point: Point) -> None:
        if self._samples[0] <= point.generation <= self._samples[-1]:
            index = bisect_right(self._samples, point.generation) - 1
            self._points.setdefault(index, point)


class _StepCache:
    """The packed cells that students' functions have made. Past a limit, the oldest go."""

    def __init__(self) -> None:
        self.packed: OrderedDict[tuple[object, int], bytes] = OrderedDict()  # by run, generation
        self._bytes = 0

    def put(self, key: tuple[object, int], packed: bytes) -> None:
        self.packed[key] = packed
        self._bytes += len(packed) + _CACHE_ENTRY_BYTES
        while self._bytes > MAX_CACHE_BYTES and self.packed:
            _, oldest = self.packed.popitem(last=False)
            self._bytes -= len(oldest) + _CACHE_ENTRY_BYTES


_step_cache = _StepCache()


class FunctionTimeline(Timeline):
    """A run under a student's function, in which a generation never changes once it is made.

    Each generation's counts, and a digest of its cells, outlive its place in the step cache. The
    digest tells whether the function gives the same cells when it has to be run again.
    """

    def __init__(self, start: Pattern, using: StepFunction) -> None:
        super().__init__(start)
        self._using = using
        self._printout = Printout()
        self._cache_key = object()
        self._newest_cells = store_of(start)
        # For each generation, its digest and then its packed row of counts.
        self._summaries = [bytes(_DIGEST_BYTES) + marshal.dumps(row_of(store_of(start), None))]

    @property
    def newest(self) -> int:
        """The last generation that has been made."""
        return len(self._summaries) - 1

    def printed(self, generation: int) -> list[tuple[int, str]]:
        """Return what the function printed up to a generation, or in failing to make the next."""
        last = generation + 1 if generation == self.newest else generation
        return [line for line in self._printout.lines if line[0] <= last]

    def approach(self, goal: int, seconds: float) -> int:
        self._recall(min(goal, self.newest))
        return super().approach(goal, seconds)

    def counts(self, generations: Sequence[int]) -> Counts:
        table = table_of([marshal.loads(self._summaries[g][_DIGEST_BYTES:]) for g in generations])
        # As in Run.counts, changes are given only between neighboring generations.
        for row, generation in enumerate(generations):
            if row == 0 or generations[row - 1] != generation - 1:
                table[row, CHANGES] = UNKNOWN
        return table

    def set_samples(self, samples: Sequence[int]) -> None:
        super().set_samples(samples)
        made = samples[: bisect_right(samples, self.newest)]
        if made:
            self._plot_counts(made, self.counts(made))

    def _compute(self, goal: int, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        run = run_of(self.start, self._using)
        run.restart(store_of(self._checkpoints[self.reached]), self.reached)
        while self.reached < goal:
            with self._printout.recording(self.reached + 1):
                run.advance(self.reached + 1)
            self._accept(run.generation, run.snapshot())
            self._keep_from(run)
            if time.monotonic() >= deadline:
                break

    def _accept(self, generation: int, store: Store) -> None:
        """Take the next generation, or check one that has been computed again."""
        cells = marshal.dumps(sorted(store), _MARSHAL_VERSION)
        digest = hashlib.blake2b(cells, digest_size=_DIGEST_BYTES).digest()
        if generation <= self.newest:
            if not self._summaries[generation].startswith(digest):
                raise LimitError(
                    f"Generation {generation:,} is no longer kept, and the function gives other "
                    f"cells each time. Explorers keep the newest {MAX_CACHE_BYTES / 1e6:g} MB "
                    "of generations. Go to a later one."
                )
        elif generation > MAX_FUNCTION_GENERATIONS:
            raise LimitError(
                f"An explorer runs a step function for at most {MAX_FUNCTION_GENERATIONS:,} "
                "generations. Edit a cell to start a new run from here."
            )
        else:
            summary = digest + marshal.dumps(row_of(store, self._newest_cells))
            _step_cache.put((self._cache_key, generation), zlib.compress(cells, level=1))
            self._newest_cells = store
            self._summaries.append(summary)

    def _recall(self, generation: int) -> None:
        """Make a checkpoint of a generation, if its cells are still known."""
        if generation in self._checkpoints:
            return
        if generation == self.newest:
            cells = self._newest_cells
        elif packed := _step_cache.packed.get((self._cache_key, generation)):
            cells = CellSet(frozenset(marshal.loads(zlib.decompress(packed))))
        else:
            return
        start = self.start
        self._keep(generation, pattern_of(cells, rule_of(start), start.name, start.description))
