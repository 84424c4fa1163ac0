"""The tile engine, for chaotic patterns and bounded grids. tile_kernel.py explains the method.

This side owns the memory: it loads cells into tiles, frees empty tiles, and reads cells back.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifekit._base.rule import LIFE, Rule
from lifekit._life.engines import memory
from lifekit._life.engines.compiled import tile_kernel
from lifekit._life.engines.compiled.adders import rule_code
from lifekit._life.engines.compiled.diagrams import Diagram
from lifekit._life.engines.compiled.simd import FLAGS, SIDE, STRIDE
from lifekit._life.engines.compiled.tile_counts import NOWHERE
from lifekit._life.engines.compiled.tile_kernel import FULL, ROUND_LENGTH
from lifekit._life.engines.compiled.tile_links import link_all
from lifekit._life.engines.compiled.tile_records import STATE, TILE
from lifekit._life.engines.counts import COLUMNS, MAX_X, MAX_Y, MIN_X, MIN_Y, Counts
from lifekit._life.engines.diagram import decisions_of
from lifekit._life.engines.interfaces import (
    BAND,
    BOX,
    LONGEST_CALL,
    NOTHING,
    TRAIL,
    TileEngine,
    tiles_of,
)
from lifekit._life.storage import Store, TileSet
from lifekit._life.storage.blocks import Integers, plus

_LAST_GENERATION = 2**62  # that the kernel counts to
_FEWEST_TILES = 1024  # Gliders leave empty tiles behind, and sweeping those up is slow.
_BYTES_PER_TILE = 2 * 128 + TILE.itemsize + 24  # planes, record, queue and hash table
_BYTES_TO_MEASURE = 128  # for each tile's trail or extents


class Tiles(TileEngine):
    LOAD = 3_000

    def __init__(self, store: Store, rule: Rule, measuring: int = NOTHING, bands: int = 1) -> None:
        self.rule = rule
        self.measuring = measuring
        tile_bytes = _BYTES_PER_TILE + _BYTES_TO_MEASURE if measuring else _BYTES_PER_TILE
        self._most_tiles = memory.memory_cap() // tile_bytes
        start = tiles_of(store, rule, self._most_tiles)
        self._x = _Axis(start.x, start.columns)
        self._y = _Axis(start.y, start.rows)
        self._diagram = Diagram(decisions_of(rule))
        self._totals = np.zeros((2, bands), np.int64)

        self._states = np.zeros(1, STATE)  # A kernel takes this array of one record.
        self._state = state = self._states[0]
        state["rule"] = rule_code(rule)
        state["width"] = rule.width
        state["height"] = rule.height
        state["torus"] = rule.torus
        state["measuring"] = measuring
        state["round_length"] = _round_length(rule)
        state["band_origin"] = self._y.origin + BAND // 2 if bands > 1 else 0
        self._load(start)

    def _load(self, start: TileSet) -> None:
        """Queue all the tiles for the pretend step that leads to generation 0, and take it."""
        count = len(start.tiles) + 1
        self._allocate(count)
        self._tiles["x"][1:count] = self._x.places
        self._tiles["y"][1:count] = self._y.places
        self._cells[1:count, 0] = _interleaved(start.tiles, STRIDE)
        link_all(self._states, self._tiles, self._slots)
        self._set_queue(np.arange(1, count))
        self._state["generation"] = -1
        while not self.advance_toward(0):
            pass

    @classmethod
    def forecast(cls, awake: int, generations: int, rule: Rule) -> int:
        step_cost = 30 if rule.table == LIFE.table else 45 + len(decisions_of(rule)) // 3
        return step_cost * awake * generations

    @property
    def generation(self) -> int:  # type: ignore[override]
        return int(self._state["generation"])

    @property
    def awake(self) -> int:
        return int(self._state["awake"])

    @property
    def work(self) -> int:  # type: ignore[override]
        return int(self._state["work"])

    @property
    def cost(self) -> int:  # type: ignore[override]
        return self.forecast(self.work, 1, self.rule)

    # Running

    def advance_toward(self, generation: int, limit: int = LONGEST_CALL) -> bool:
        if generation > _LAST_GENERATION:  # Only a pattern that is fast asleep gets that far.
            generation = _LAST_GENERATION - generation % 2
        return self._run(np.array([generation], np.int64), self._table(1), limit) == 1

    def measure(self, generations: NDArray[np.int64]) -> Counts:
        table = self._table(len(generations))
        table = table[: self._run(generations, table, LONGEST_CALL)]
        if self.measuring != BOX:
            return table
        x, y = self._x.cells, self._y.cells
        edges = [x(table[:, MIN_X]), y(table[:, MIN_Y]), x(table[:, MAX_X]), y(table[:, MAX_Y])]
        return np.column_stack([table[:, :MIN_X], *edges])

    def _table(self, rows: int) -> Counts:
        columns = COLUMNS if self.measuring == BOX else self._totals.shape[1]
        return np.zeros((rows, columns), np.int64)

    def _run(self, stops: NDArray[np.int64], table: Counts, limit: int) -> int:
        """Run briefly, and return how many of the stops were reached."""
        work_limit = self.work + min(limit, LONGEST_CALL) // self.forecast(1, 1, self.rule) + 1
        self._state["row"] = 0
        while True:
            status = tile_kernel.run(
                self._states,
                self._diagram.records,
                self._tiles,
                self._cells,
                self._queue,
                self._woken,
                self._slots,
                self._trail,
                self._extents,
                self._totals,
                stops,
                table,
                work_limit,
            )
            self._diagram.compile_if_it_pays()
            if status != FULL:
                return int(self._state["row"])
            self._make_room()

    # Reading cells

    def snapshot(self) -> TileSet:
        return self._as_store(self._cells[: self._state["count"], self.generation & 1])

    def start_trail(self) -> None:
        # A sleeping tile adds nothing later, so take both planes, and the generation before too.
        cells = self._cells[: self._state["count"]]
        self._trail[: len(cells)] = cells[:, 0] | cells[:, 1]

    def trail(self) -> TileSet:
        return self._as_store(self._trail[: self._state["count"]])

    def _as_store(self, squares: NDArray[np.uint32]) -> TileSet:
        tiles = self._tiles[: len(squares)]
        columns = self._x.tiles(tiles["x"])
        rows = self._y.tiles(tiles["y"])
        in_order = _interleaved(squares, SIDE // STRIDE)
        return TileSet(self._x.origin, self._y.origin, columns, rows, in_order)

    # Memory

    def _allocate(self, count: int) -> None:
        """Make empty arrays, with room to spare for `count` tiles."""
        room = min(max(_FEWEST_TILES, 2 * count), self._most_tiles)
        if room < count + count // 8 + 16:  # With less to spare, it would do little but make room.
            raise memory.too_big()
        self._state["count"] = count
        self._tiles = memory.zeros((room,), TILE)
        self._cells = memory.zeros((room, 2, SIDE), np.uint32)
        self._queue = np.zeros(room, np.uint32)
        self._woken = memory.zeros((room + FLAGS,), np.bool_)  # It is read in whole groups.
        self._slots = np.zeros(2 << (room - 1).bit_length(), np.uint32)
        self._trail = np.zeros((room if self.measuring == TRAIL else 0, SIDE), np.uint32)
        self._extents = np.full((2, 2 * room if self.measuring == BOX else 0, 4), NOWHERE)

    def _make_room(self) -> None:
        """Drop the tiles that are empty and asleep, and move the rest into arrays that fit."""
        count = self._state["count"]
        tiles = self._tiles
        cells = self._cells
        woken = self._woken
        trail = self._trail
        extents = self._extents
        # Room runs out only in a round's last generation, so the tiles that it has stepped are
        # needed in the queue no more.
        waiting = self._queue[self._state["cursor"] : self._state["awake"]]
        needed = cells[:count].any(axis=(1, 2)) | woken[:count]
        needed[0] = True
        needed[waiting] = True
        if self.measuring == TRAIL:
            needed |= trail[:count].any(axis=1)
        kept = np.flatnonzero(needed)

        self._allocate(len(kept))
        _copy_rows(tiles, kept, self._tiles)
        _copy_rows(cells, kept, self._cells)
        _copy_rows(woken, kept, self._woken)
        self._state["work"] += self._state["cursor"]
        self._set_queue(kept.searchsorted(waiting))
        if self.measuring == TRAIL:
            _copy_rows(trail, kept, self._trail)
        if self.measuring == BOX:
            self._refill_extents(extents[:, len(tiles) + kept])
        link_all(self._states, self._tiles, self._slots)

    def _set_queue(self, tiles: Integers) -> None:
        self._queue[: len(tiles)] = tiles
        self._state["awake"] = len(tiles)
        self._state["cursor"] = 0

    def _refill_extents(self, of_tiles: NDArray[np.int64]) -> None:
        """Build the tournament trees of tile_counts.py, from the bottom up."""
        end = len(self._tiles)
        self._extents[:, end : end + of_tiles.shape[1]] = of_tiles
        while end > 1:
            start = (end + 1) // 2
            pairs = self._extents[:, 2 * start : 2 * end]
            self._extents[:, start:end] = np.minimum(pairs[:, 0::2], pairs[:, 1::2])
            end = start


def _round_length(rule: Rule) -> int:
    """A tile wakes only its neighbors, so no change may cross a whole tile within a round."""
    narrowest = min(rule.width % SIDE or SIDE, rule.height % SIDE or SIDE)
    return min(ROUND_LENGTH, narrowest)


def _copy_rows(source: NDArray[Any], rows: Integers, target: NDArray[Any]) -> None:
    """Copy some rows to the start of another array. In this mode, `take` makes no second copy."""
    source.take(rows, axis=0, out=target[: len(rows)], mode="clip")


def _interleaved(squares: NDArray[np.uint32], stride: int) -> NDArray[np.uint32]:
    """Reorder each square's rows as simd.py says. A stride of SIDE // STRIDE undoes it."""
    return squares.reshape(-1, SIDE // stride, stride).swapaxes(1, 2).reshape(-1, SIDE)


class _Axis:
    """Converts between exact coordinates and the kernel's int64, along x or y.

    Gaps that no run could cross in a lifetime are shortened, so cells may be any distance apart.
    The gaps cut the axis into stretches, each of which has skipped some number of cells.
    """

    _LONGEST_GAP = 1 << 38  # tiles

    def __init__(self, origin: int, places: Integers) -> None:
        first = min(int(places.min(initial=0)), 0)
        self.origin = origin + SIDE * first
        self.places = plus(places, -first)  # of the tiles that were loaded, in the kernel
        self._starts: Integers | None = None  # in kernel cells, of each stretch but the first
        if self.places.max(initial=0) > self._LONGEST_GAP:
            self._shorten_gaps()

    def _shorten_gaps(self) -> None:
        exact, which = np.unique(self.places.astype(object), return_inverse=True)
        gaps = np.diff(exact, prepend=0)
        short = np.minimum(gaps, self._LONGEST_GAP).cumsum()
        if short[-1] * SIDE >= NOWHERE // 2:
            raise memory.too_big()
        cut = gaps > self._LONGEST_GAP
        self._starts = ((short[cut] - self._LONGEST_GAP // 2) * SIDE).astype(np.int64)
        self._skipped = np.append(0, (exact - short)[cut] * SIDE)
        self.places = short.astype(np.int64)[which]

    def cells(self, cells: Integers) -> Integers:
        """Return the exact coordinates of kernel cells."""
        if self._starts is not None:
            cells = cells + self._skipped[np.searchsorted(self._starts, cells)]
        return plus(cells, self.origin)

    def tiles(self, places: Integers) -> Integers:
        """Return the exact places, from the origin, of kernel tiles."""
        if self._starts is None:
            return places
        skipped = self._skipped[np.searchsorted(self._starts, places * SIDE)]
        return plus(places + skipped // SIDE, 0)  # Adding 0 goes back to int64 if they all fit.
