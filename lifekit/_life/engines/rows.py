"""Rows of counts at generations that lie close together, many at a time.

A row that is far from the one before is simply a goal for run.py. Rows that are close together
would waste most of their time on starting and stopping, so they are counted in bulk, in one of two
ways:

- Tiles measure as they step. A row costs as much as is awake, so the rows of a gun, whose stream
  keeps growing, take quadratic time.
- HashLife's curves (curves.py) cost the same for each row once they know the pattern. In chaos they
  never get to know it, and cost far more than tiles.

So curves are a shortcut, in the sense of choice.py. They go on for as long as they stay within
their share, which on a regular pattern is to the end. A try that fails takes all that it learned
with it, so the price of the next one is twice as high.

The invariant is that the run stands at the last row that was counted, whenever `count_from` ends.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from lifekit._base.errors import LimitError
from lifekit._life.engines import backends
from lifekit._life.engines.choice import CURVES_PERCENT, CURVES_PRICE, Shortcut
from lifekit._life.engines.counts import CHANGES, UNKNOWN, Counts
from lifekit._life.engines.curves import LENGTH, Curves
from lifekit._life.engines.interfaces import BOX
from lifekit._life.engines.state import BudgetExceeded, RunState

# Rows up to this many generations apart are close: it pays to count every generation between them.
_CLOSE = 64
# A row that is reached by itself costs about this many times the overhead of a HashLife leap. So
# for a small pattern, rows are also close if the tiles get from one to the next for less.
_LEAPS_PER_SINGLE_ROW = 5
# A step that measures the bounding box costs about three times a plain one.
_MEASURING_FACTOR = 3
# The most rows that the tiles are asked for at once. More would be listed in vain, since the tiles
# return so soon.
_BATCH_ROWS = 1 << 14


class RowCounter:
    """Counts the rows of one table that are cheap to count in bulk."""

    def __init__(self, state: RunState, generations: Sequence[int]) -> None:
        self._state = state
        self._generations = generations
        self._tiles_fit = True  # in memory
        self._shortcut = Shortcut(CURVES_PERCENT)
        self._price = CURVES_PRICE

    def count_from(self, first: int) -> Iterator[Counts]:
        """Yield consecutive parts of the table from row `first` on.

        It yields none if that row is far off, if memory runs out, or if a try of curves fails.
        `Run.counts` then counts the row by itself, and calls again.
        """
        state = self._state
        single_row_cost = _LEAPS_PER_SINGLE_ROW * backends.current().hashlife.LEAP
        widest_gap = max(_CLOSE, single_row_cost // (_MEASURING_FACTOR * state.forecast(1)))
        if self._generations[first] - state.generation > widest_gap:
            return

        # Curves are to be weighed against the tiles that would really count these rows.
        backends.choose(self._forecast(first))
        if not state.rule.bounded and self._shortcut.pays(self._price, self._forecast(first)):
            yield from self._by_curves(first)
        elif self._tiles_fit:
            try:
                yield self._by_tiles(self._offsets(first, state.generation, widest_gap))
            except LimitError:
                self._tiles_fit = False
                state.fall_back()

    def _forecast(self, first: int) -> int:
        """Return what tiles would cost for the rows from `first` on."""
        state = self._state
        rows_left = len(self._generations) - first
        generations = min(self._generations[-1] - state.generation, _CLOSE * rows_left)
        return state.cost_of_loading_tiles() + _MEASURING_FACTOR * state.forecast(generations)

    def _offsets(
        self, first: int, now: int, widest_gap: int, most: int = _BATCH_ROWS
    ) -> NDArray[np.int64]:
        """Return how far after `now` the next rows are, up to the first gap that is too wide."""
        rows = self._generations[first : first + most]
        if not rows or rows[0] - now > widest_gap:
            return np.zeros(0, np.int64)
        if isinstance(rows, range) and rows.step <= widest_gap:
            return np.arange(len(rows), dtype=np.int64) * rows.step + (rows[0] - now)
        offsets = []
        previous = now
        for generation in rows:
            if generation - previous > widest_gap:
                break
            offsets.append(generation - now)
            previous = generation
        return np.array(offsets, np.int64)

    def _by_tiles(self, offsets: NDArray[np.int64]) -> Counts:
        """Return the first of these rows, and as many more as the tiles count in one call."""
        tiles = self._state.tiles(int(offsets[-1]), BOX)
        stops = offsets + tiles.generation
        part = tiles.measure(stops)
        # If the call ended between two rows, go on to the next one.
        while len(part) == 0 or tiles.generation > stops[len(part) - 1]:
            next_stop = stops[len(part) : len(part) + 1]
            part = np.concatenate([part, tiles.measure(next_stop)])
        stepping_cost = self._state.catch_up()
        self._shortcut.plain_cost += _MEASURING_FACTOR * stepping_cost
        self._state.add_cost((_MEASURING_FACTOR - 1) * stepping_cost)
        return _with_known_changes(part, offsets)

    def _by_curves(self, first: int) -> Iterator[Counts]:
        """Try curves, and yield the rows that they count within their share."""
        state = self._state
        shortcut = self._shortcut
        now = state.generation
        forecast = self._forecast(first)
        self._price *= 2
        if self._generations[first] - now > _CLOSE:
            return
        # Curves save nothing for ash that would be asleep in the tiles.
        fraction_awake = min(1, state.awake_tiles() / max(1, state.snapshot().tile_count))

        try:
            curves = Curves(state.snapshot(), state.rule)
        except LimitError:
            return

        while len(offsets := self._offsets(first, now, _CLOSE, LENGTH)):
            offsets = offsets[offsets <= LENGTH]
            cost_before = curves.cost
            try:
                every_row = curves.leap(int(offsets[-1]), shortcut.limit(forecast))
            except (BudgetExceeded, LimitError):
                break
            finally:
                shortcut.loss += curves.cost - cost_before
                state.add_cost(curves.cost - cost_before)
            first += len(offsets)
            now += int(offsets[-1])

            awake = int(fraction_awake * curves.hashlife.totals().tiles)
            # Every leap but a table's last is about LENGTH generations long.
            saved = _MEASURING_FACTOR * state.cost_of_stepping(awake, LENGTH)
            shortcut.loss = max(0, shortcut.loss - saved)
            shortcut.plain_cost += saved
            forecast = max(0, forecast - saved)
            yield _with_known_changes(every_row[offsets - 1], offsets)
        if now > state.generation:
            state.set_cells(curves.hashlife.snapshot(), now)


def _with_known_changes(part: Counts, offsets: NDArray[np.int64]) -> Counts:
    """Keep the changes only where the row before is the generation before."""
    gaps = np.diff(offsets[: len(part)], prepend=0)
    part[gaps != 1, CHANGES] = UNKNOWN
    return part
