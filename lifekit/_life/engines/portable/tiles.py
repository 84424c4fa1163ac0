"""Tiles in NumPy: each generation is some dozens of array operations on all the tiles at once.

A tile is 34 rows of 32 bits: its own rows, between copies of the rows above and below it. Tile 0
is always empty, and stands for every place that has no tile.

Laying out tiles costs as much as several steps. So a layout lasts for a few generations, and has a
tile wherever the live cells could get in that time, at one cell in a generation.

On a bounded grid, tiles start at the corner, and the last of a row or a column may be narrow.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifekit._base.rule import Rule
from lifekit._life.engines import memory
from lifekit._life.engines.counts import CHANGES, COLUMNS, MIN_X, POPULATION, Counts, table_of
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
from lifekit._life.engines.portable.circuit import Bits, add, next_by_counts, next_by_diagram
from lifekit._life.storage import Store, TileSet
from lifekit._life.storage.blocks import INT64_SAFE, Integers, group, plus
from lifekit._life.storage.tileset import SIDE, Squares, extent, projections

Rows = NDArray[np.uint32]  # the rows of all the tiles, one after another

_ROWS = SIDE + 2
_LAYOUT_GENERATIONS = 8  # A layout that lasted longer would need more empty tiles.
_MOST_TRAIL_PARTS = 16  # Each layout leaves a part of the trail, and so many are merged at once.
_BYTES_PER_TILE = 4 * _ROWS
_ARRAYS = 24  # that a step makes on its way, and one more for each decision of a diagram


class Tiles(TileEngine):
    LOAD = 3_000

    # `_lay_out` sets these, which are indexed by tile.
    _cells: Squares
    _before: Squares  # the generation before
    _seen: Squares  # the trail since the layout was made

    def __init__(self, store: Store, rule: Rule, measuring: int = NOTHING, bands: int = 1) -> None:
        self._decisions = decisions_of(rule)
        arrays = _ARRAYS + len(self._decisions)
        self._most_tiles = memory.memory_cap() // (arrays * _BYTES_PER_TILE)
        start = tiles_of(store, rule, self._most_tiles)
        self.rule = rule
        self.measuring = measuring
        self.generation = 0
        self.work = 0
        self._x, self._y = start.x, start.y
        self._bands = bands
        self._trail: list[TileSet] | None = None  # from earlier layouts, once it is started
        self._lay_out(start)

    @classmethod
    def costs(cls, rule: Rule) -> tuple[int, int]:
        decisions = len(decisions_of(rule))
        return 70_000 + 2_000 * decisions, 700 + 40 * decisions

    @property
    def awake(self) -> int:
        return self._live_tiles

    def advance_toward(self, generation: int, limit: int = LONGEST_CALL) -> bool:
        end = self.cost + min(limit, LONGEST_CALL)
        while self.generation < generation and self.cost < end:
            self._step()
        return self.generation == generation

    def measure(self, generations: NDArray[np.int64]) -> Counts:
        rows: list[Any] = []
        end = self.cost + LONGEST_CALL
        for generation in generations:
            if not self.advance_toward(int(generation), end - self.cost):
                break
            rows.append(self._row() if self.measuring == BOX else self._populations())
        if self.measuring != BOX:
            return np.array(rows, np.int64).reshape(-1, self._bands)
        table = table_of(rows)
        origins = [0, 0, self._x, self._y, self._x, self._y]
        return np.column_stack([plus(*pair) for pair in zip(table.T, origins, strict=True)])

    def snapshot(self) -> TileSet:
        return self._as_store(self._cells)

    def start_trail(self) -> None:
        self._trail = []
        self._seen = self._cells.copy()

    def trail(self) -> TileSet:
        return TileSet.merged([*(self._trail or []), self._as_store(self._seen)], np.bitwise_or)

    def _as_store(self, cells: NDArray[np.uint32]) -> TileSet:
        return TileSet(self._x, self._y, self._columns, self._rows, cells[1:, 1:-1].copy())

    # Stepping

    def _step(self) -> None:
        if self.generation == self._layout_expires:
            self._set_trail_aside()
            self._lay_out(self.snapshot())
        self._before = self._cells
        cells = self._cells.copy()
        flat = cells.reshape(-1)
        flat[self._rims] = flat[self._rim_sources]
        # In `left`, each cell's place holds its neighbor to the left, and likewise in `right`.
        west = cells.take(self._west, axis=0)
        east = cells.take(self._east, axis=0)
        left = (cells << 1) | (west >> self._west_last_column)
        right = (cells >> 1) | ((east & 1) << self._last_column)
        flat[1:-1] = self._next_rows(left.reshape(-1), flat, right.reshape(-1))
        cells &= self._own_cells
        self._cells = cells
        if self._trail is not None:
            self._seen |= cells
        self.generation += 1
        self.work += self._live_tiles

    def _next_rows(self, left: Rows, own: Rows, right: Rows) -> Bits:
        """Return the next generation of all the rows but the first and the last."""
        if self.rule.counts:
            ones, twos = add(left, right, own)
            return next_by_counts(own[1:-1], _around(ones), _around(twos), self.rule.counts)
        columns = _around(left), _around(own), _around(right)
        neighborhood = [column[y] for y in range(3) for column in columns]
        return next_by_diagram(neighborhood, self._decisions)

    def _set_trail_aside(self) -> None:
        if self._trail is None:
            return
        self._trail.append(self._as_store(self._seen))
        if len(self._trail) > _MOST_TRAIL_PARTS:
            self._trail = [self.trail()]

    # Measuring

    def _populations(self) -> Integers:
        counts = np.bitwise_count(self._cells[1:].view(np.uint64))
        if self._bands == 1:
            return np.array([counts.sum(dtype=np.int64)])
        bands = ((self._corners[1] + self._y + BAND // 2) // BAND).astype(np.intp)
        # A product of floats is NumPy's quickest way to sum short rows, and is exact at this size.
        tile_populations = counts @ np.ones(_ROWS // 2, np.float32)
        return np.bincount(bands, tile_populations, self._bands)

    def _row(self) -> list[int]:
        row = [0] * COLUMNS
        row[POPULATION] = int(np.bitwise_count(self._cells.view(np.uint64)).sum())
        row[CHANGES] = int(np.bitwise_count((self._cells ^ self._before).view(np.uint64)).sum())
        if row[POPULATION]:
            lines = np.array(projections(self._cells[1:, 1:-1]))  # indexed [x or y, tile]
            live = lines[0].nonzero()[0]
            low, high = extent(lines[:, live])
            corners = self._corners[:, live]
            row[MIN_X:] = *(corners + low).min(axis=1), *(corners + high).max(axis=1)
        return row

    # The layout

    def _lay_out(self, live: TileSet) -> None:
        """Make the tiles that the cells can reach before the next layout."""
        rule = self.rule
        live_columns, live_rows = projections(live.tiles)
        xs = _within_reach(live.columns, live_columns, rule.width, rule.torus)
        ys = _within_reach(live.rows, live_rows, rule.height, rule.torus)
        # Pair each of a tile's columns with each of its rows. The first pair is its own place.
        xs, ys = np.broadcast_arrays(xs[:, :, None], ys[:, None, :])
        columns, rows, which = group(xs.ravel(), ys.ravel())
        if len(columns) > self._most_tiles:
            raise memory.too_big()
        own_places = which[:: xs.shape[1] * xs.shape[2]]
        cells = np.zeros((len(columns) + 1, _ROWS), np.uint32)
        cells[own_places + 1, 1:-1] = live.tiles

        self._columns, self._rows = columns, rows
        self._corners = _corners(np.array([columns, rows]))
        self._cells = self._before = cells
        self._seen = cells.copy() if self.measuring == TRAIL else cells[:0]
        self._live_tiles = len(live.tiles)
        self._layout_expires = self.generation + _LAYOUT_GENERATIONS
        self._link()

    def _link(self) -> None:
        """Work out where each tile's rim comes from, and which of its bits are its own cells."""
        rule = self.rule
        own, self._west, self._east, north, south = _neighbors(self._columns, self._rows, rule)
        last_row = np.append(-1, _last_cell(self._rows, rule.height)).astype(np.intp)

        # These are places among the rows of all the tiles. A tile's row y is at y + 1 in it.
        top_rims = own * _ROWS
        bottom_rims = own * _ROWS + last_row + 2
        self._rims = np.append(top_rims, bottom_rims)
        self._rim_sources = np.append(north * _ROWS + last_row[north] + 1, south * _ROWS + 1)

        self._last_column: Any = np.uint32(SIDE - 1)
        self._west_last_column = self._last_column
        if rule.width:
            last_column = np.append(SIDE - 1, _last_cell(self._columns, rule.width))
            self._last_column = last_column.astype(np.uint32)[:, None]
            self._west_last_column = self._last_column[self._west]

        own_columns = ~np.uint32(0) >> (np.uint32(SIDE - 1) - self._last_column)
        y = np.arange(-1, SIDE + 1)
        own_rows = (y >= 0) & (y <= last_row[:, None])
        self._own_cells = np.where(own_rows, own_columns, np.uint32(0))


def _around(rows: Rows) -> tuple[Rows, Rows, Rows]:
    """Line up with each inner row the one above it, itself, and the one below it."""
    return rows[:-2], rows[1:-1], rows[2:]


def _neighbors(columns: Integers, rows: Integers, rule: Rule) -> NDArray[np.intp]:
    """Return five rows of tile numbers: of each tile, and those to its W, E, N and S."""
    west = _wrapped(columns - 1, rule.width, rule.torus)
    east = _wrapped(columns + 1, rule.width, rule.torus)
    north = _wrapped(rows - 1, rule.height, rule.torus)
    south = _wrapped(rows + 1, rule.height, rule.torus)
    # Number all those places, and then look up the tile at each.
    _, _, places = group(
        np.concatenate([columns, west, east, columns, columns]),
        np.concatenate([rows, rows, rows, north, south]),
    )
    count = len(columns)
    tile_at = np.zeros(5 * count, np.intp)
    tile_at[places[:count]] = np.arange(1, count + 1)
    links = np.zeros((5, count + 1), np.intp)
    links[:, 1:] = tile_at[places].reshape(5, count)
    return links


def _corners(places: Integers) -> Integers:
    """Return where tiles start, in cells."""
    fits = np.abs(places).max(initial=0) < INT64_SAFE // SIDE
    return (places if fits else places.astype(object)) * SIDE


# The rest work along one axis of the grid. Its `size` is in cells, or 0 if it has no bounds.


def _last_cell(places: Integers, size: int) -> Integers:
    """Return the last column or row in use in each tile."""
    last = np.full(len(places), SIDE - 1)
    return np.minimum(size - 1 - SIDE * places, last) if size else last


def _wrapped(places: Integers, size: int, torus: bool) -> Integers:
    if not (size and torus):
        return places
    tile_count = (size + SIDE - 1) // SIDE
    return places % tile_count


def _within_reach(places: Integers, lines: NDArray[np.uint32], size: int, torus: bool) -> Integers:
    """Return the places that each tile's live lines can reach during a layout: its own first."""
    low, high = extent(lines)
    lowest = low - _LAYOUT_GENERATIONS
    highest = high + _LAYOUT_GENERATIONS
    cells = [low, lowest, highest]
    if size and torus:  # A narrow tile at the seam may be passed right through.
        cells += [np.maximum(lowest, -1), np.minimum(highest, SIDE)]
    reached: Integers = _corners(places)[:, None] + np.column_stack(cells)
    if size:
        reached = reached % size if torus else reached.clip(0, size - 1)
    return reached // SIDE
