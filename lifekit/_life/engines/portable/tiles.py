"""Tiles in NumPy: each generation is some twenty array operations on many tiles at once.

Tiles sleep, and are stepped in rounds, as compiled/tile_kernel.py describes. Fetching a tile's rim
from its neighbors costs more here than stepping it. So for each round, a tile is copied once into a
*block* of 64-bit rows, with a rim as wide as the round is long. The block is then stepped alone.
Each generation spoils one more cell of the rim, and the tile in the middle stays right.

A *layout* numbers the tiles, and links those near the changes to their neighbors. It lasts until a
tile without links is woken.

On a bounded grid, tiles start at the corner, and the last of a row or a column may be narrow.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifekit._base.rule import Rule
from lifekit._life.engines import memory
from lifekit._life.engines.counts import MAX_X, MIN_X, Counts
from lifekit._life.engines.diagram import decisions_of
from lifekit._life.engines.interfaces import BAND, BOX, LONGEST_CALL, NOTHING, TileEngine, tiles_of
from lifekit._life.engines.portable.circuit import circuit_of
from lifekit._life.storage import Store, TileSet
from lifekit._life.storage.blocks import INT64_SAFE, Integers, group, plus
from lifekit._life.storage.tileset import SIDE, Squares, extent

Indices = NDArray[np.intp]
Frames = NDArray[np.uint32]  # some tiles in several generations, indexed [generation, y, tile]

_ROUND_LENGTH = 8  # A longer round needs taller blocks, and wakes more tiles in vain.
_ROUND_ASLEEP = 1024  # Its length while no tile is awake
_CHUNK = 192  # blocks that are stepped together, and whose arrays all fit in the processor's cache
_MARGIN = np.uint64(16)  # the bits of a block's row that lie on each side of its tile
_ONE = np.array(1, np.uint64)  # NumPy takes an array sooner than a number.
_ROW_NUMBERS = np.arange(SIDE, dtype=np.uint32)
_INNER_ROWS = slice(0, -2), slice(1, -1), slice(2, None)  # moved down, in place, and moved up
_SELF = 4  # among the nine tiles of a neighborhood, in reading order
_BYTES_PER_TILE = 1_500  # its planes and trail, and a frame for each generation of a round


class Tiles(TileEngine):
    LOAD = 3_000

    def __init__(self, store: Store, rule: Rule, measuring: int = NOTHING, bands: int = 1) -> None:
        self._most_tiles = memory.memory_cap() // _BYTES_PER_TILE
        start = tiles_of(store, rule, self._most_tiles)
        self.rule = rule
        self.measuring = measuring
        self.generation = 0
        self.work = 0
        self.cost = 0
        self._x, self._y = start.x, start.y
        self._bands = bands
        self._circuit = circuit_of(rule, lambda block, y: block[_INNER_ROWS[y]])
        # A rim comes from the eight neighbors alone, so on a torus it is no wider than any tile.
        narrowest = min(rule.width % SIDE or SIDE, rule.height % SIDE or SIDE)
        self._round_length = min(_ROUND_LENGTH, narrowest) if rule.torus else _ROUND_LENGTH

        self._columns, self._rows = start.columns, start.rows
        # These are the even and the odd generation, and then the trail if one is being collected.
        self._planes = np.stack([start.tiles, np.zeros_like(start.tiles)])
        self._wake(self._lay_out(np.arange(start.tile_count)), start.tiles.T)

    @classmethod
    def forecast(cls, awake: int, generations: int, rule: Rule) -> int:
        decisions = len(decisions_of(rule))
        return generations * (40_000 + 1_300 * decisions + awake * (600 + 25 * decisions))

    @property
    def awake(self) -> int:
        return len(self._awake)

    def advance_toward(self, generation: int, limit: int = LONGEST_CALL) -> bool:
        end = self.cost + min(limit, LONGEST_CALL)
        while self.generation < generation and self.awake and self.cost < end:
            length = min(generation - self.generation, self._round_length)
            self._finish_round(self._step(length, every_frame=len(self._planes) > 2), length)
        if not self.awake:
            self.generation = generation
        return self.generation == generation

    def measure(self, generations: NDArray[np.int64]) -> Counts:
        first = self.generation + 1
        end = self.cost + LONGEST_CALL
        parts = []
        # The populations of the generation before this one, and of this one
        totals = self._populations(self._last_frames(slice(None)), slice(None))
        while self.generation < generations[-1] and self.cost < end:
            longest = self._round_length if self.awake else _ROUND_ASLEEP
            length = min(int(generations[-1]) - self.generation, longest)
            frames = self._step(length, every_frame=True)
            parities = np.arange(len(frames)) % 2
            if self.measuring == BOX:
                parts.append(self._rows_of_counts(frames, parities[2:]))
            else:
                awake = self._populations(frames, self._awake)
                populations = awake + (totals - awake[:2])[parities]
                totals = populations[-2:]
                parts.append(populations[2:])
            self._finish_round(frames, length)
        table = np.concatenate(parts)[generations[generations <= self.generation] - first]
        if self.measuring != BOX:
            return table
        origins = [0, 0, self._x, self._y, self._x, self._y]
        return np.column_stack([plus(*pair) for pair in zip(table.T, origins, strict=True)])

    def snapshot(self) -> TileSet:
        return self._as_store(self._planes[self.generation % 2])

    def start_trail(self) -> None:
        # A sleeping tile adds nothing later, so take the generation before too.
        even, odd, *_ = self._planes
        self._planes = np.stack([even, odd, even | odd])

    def trail(self) -> TileSet:
        return self._as_store(self._planes[2])

    def _as_store(self, squares: Squares) -> TileSet:
        return TileSet(self._x, self._y, self._columns, self._rows, squares)

    # A round

    def _last_frames(self, tiles: Indices | slice) -> Frames:
        """Return some tiles as they were a generation ago, and as they are."""
        planes = self._planes[:2, tiles].transpose(0, 2, 1)
        return planes if self.generation % 2 else planes[::-1]

    def _step(self, length: int, every_frame: bool) -> Frames:
        """Return the awake tiles from a generation ago to `length` ahead, or the last three."""
        skipped = 0 if every_frame else length - 1
        frames = np.empty((length + 2 - skipped, SIDE, self.awake), np.uint32)
        if skipped < 2:
            frames[: 2 - skipped] = self._last_frames(self._awake)[skipped:]
        for start in range(0, self.awake, _CHUNK):
            chunk = slice(start, start + _CHUNK)
            tiles = self._awake[chunk]
            block = self._blocks(self._planes[self.generation % 2], tiles, length)
            has_walls = self.rule.bounded and not self.rule.torus
            inside = self._blocks(self._on_grid, tiles, length) if has_walls else None
            for ahead in range(1, length + 1):
                block = self._circuit(block + block, block, block >> _ONE)
                if inside is not None:
                    block &= inside[ahead:-ahead]
                if ahead + 1 >= skipped:
                    rim = length - ahead
                    frames[ahead + 1 - skipped, :, chunk] = block[rim : rim + SIDE] >> _MARGIN
        if self.rule.torus:  # Beside a narrow tile's own cells are those from across the seam.
            frames &= self._on_grid[self._awake].T
        return frames

    def _blocks(self, squares: Squares, tiles: Indices, rim: int) -> NDArray[np.uint64]:
        """Return tiles with so many cells of their neighbors all around, indexed [y, tile]."""
        links = self._links.take(tiles, axis=1)
        north, own, south = squares.take(links, axis=0).reshape(3, 3, -1, SIDE)
        parts = [north[..., -rim:], own, south[..., :rim]]
        lines = np.concatenate(parts, axis=2, dtype=np.uint64)  # indexed [column, tile, y]
        widths: Any = [np.uint64(SIDE)] * 2
        if self.rule.torus:
            widths = self._sizes[0, links[_SELF - 1 : _SELF + 1], None].astype(np.uint64)
            height = self.rule.height % SIDE or SIDE
            is_short = self._sizes[1, links[1 : _SELF + 1 : 3]] < SIDE
            lines[:, is_short[0], :rim] = north[:, is_short[0], height - rim : height]
            lines[:, is_short[1], rim + height : 2 * rim + height] = south[:, is_short[1], :rim]
        west, middle, east = lines
        block = ((middle | (east << widths[1])) << _MARGIN) | (west << _MARGIN >> widths[0])
        return np.ascontiguousarray(block.T)

    def _finish_round(self, frames: Frames, length: int) -> None:
        tiles = self._awake
        self.generation += length
        self.work += length * len(tiles)
        self.cost += self.forecast(len(tiles), length, self.rule)
        two_before, before, now = frames[-3:]
        self._planes[self.generation % 2][tiles] = now.T
        self._planes[1 - self.generation % 2][tiles] = before.T
        if len(self._planes) > 2:
            self._planes[2, tiles] |= np.bitwise_or.reduce(frames).T
        # There is no generation two before the first, so there every live cell counts.
        self._wake(tiles, now | before if self.generation == 1 else now ^ two_before)

    def _wake(self, tiles: Indices, changed: NDArray[np.uint32]) -> None:
        """Wake the tiles that these changes, indexed [y, tile], can reach in the next round."""
        reach = self._round_length
        # Each of these has a bit for each column with a change: near the top, anywhere, or near
        # the bottom. Likewise, `sides` has the columns near the left, all, and near the right.
        parts = changed[:reach], changed, changed[-reach:]
        lines = np.array([np.bitwise_or.reduce(part) for part in parts])
        left = (1 << reach) - 1
        sides = np.array([[left], [(1 << SIDE) - 1], [left << (SIDE - reach)]], np.uint32)
        wakes = (lines[:, None] & sides).reshape(9, len(tiles)) != 0
        if self.rule.torus:  # A narrow tile's sides are elsewhere, so it wakes all its neighbors.
            wakes |= wakes[_SELF] & (self._sizes[:, tiles].min(axis=0) < SIDE)

        woken = self._links.take(tiles, axis=1)[wakes]
        if -1 in self._links[_SELF][woken]:
            changing = wakes[_SELF]
            tiles = self._lay_out(tiles[changing])
            woken = self._links[:, tiles][wakes[:, changing]]
        is_awake = np.zeros(len(self._columns), np.bool_)
        is_awake[woken] = True
        self._awake = is_awake.nonzero()[0]

    # The layout

    def _lay_out(self, changing: Indices) -> Indices:
        """Link these tiles and their neighbors, and drop empty ones. Return their new numbers."""
        rule = self.rule
        kept = np.flatnonzero(self._planes.any(axis=(0, 2)))
        places = _around(self._columns[changing], self._rows[changing], rule)
        linked_columns, linked_rows, among_linked = group(*places)
        near_columns, near_rows = _around(linked_columns, linked_rows, rule)
        columns, rows, numbers = group(
            np.append(self._columns[kept], near_columns), np.append(self._rows[kept], near_rows)
        )
        if len(columns) > self._most_tiles:
            raise memory.too_big()
        planes = np.zeros((len(self._planes), len(columns), SIDE), np.uint32)
        planes[:, numbers[: len(kept)]] = self._planes[:, kept]
        links = numbers[len(kept) :].reshape(9, -1)
        self._links = np.full((9, len(columns)), -1, np.intp)  # A tile without links has -1.
        self._links[:, links[_SELF]] = links
        self._planes, self._columns, self._rows = planes, columns, rows

        corners = np.array([columns, rows])
        fits = np.abs(corners).max(initial=0) < INT64_SAFE // SIDE // 2
        self._corners = (corners if fits else corners.astype(object)) * SIDE  # in cells
        if rule.bounded:
            x, y = self._corners
            self._sizes = np.array([_sizes(x, rule.width), _sizes(y, rule.height)])
            widths, heights = self._sizes[:, :, None]
            self._on_grid = np.where(heights > _ROW_NUMBERS, (1 << widths) - 1, 0).astype(np.uint32)
        renumbered: Indices = links[_SELF, among_linked.reshape(9, -1)[_SELF]]
        return renumbered

    # Measuring

    def _populations(self, frames: Frames, tiles: Indices | slice) -> Integers:
        """Return the population of some tiles, indexed [frame, band]."""
        counts = np.bitwise_count(frames).sum(axis=1, dtype=np.uint16)
        if self._bands == 1:
            return np.asarray(counts.sum(axis=1, keepdims=True, dtype=np.int64))
        bands = ((self._corners[1, tiles] + self._y + BAND // 2) // BAND).astype(np.intp)
        totals = [np.bincount(bands, row, self._bands) for row in counts]
        return np.array(totals, np.int64)

    def _rows_of_counts(self, frames: Frames, parities: Indices) -> Counts:
        """Return a row for each new generation of a round, whose frames are given."""
        asleep = np.delete(np.arange(len(self._columns)), self._awake)
        awake_rows = self._count(frames[1:], self._awake)
        asleep_rows = self._count(self._last_frames(asleep)[[1, 0, 1]], asleep)[parities]
        rows = np.minimum(awake_rows, asleep_rows)
        rows[:, :MIN_X] = awake_rows[:, :MIN_X] + asleep_rows[:, :MIN_X]
        rows[:, MAX_X:] *= -1
        return rows

    def _count(self, frames: Frames, tiles: Indices) -> Counts:
        """Count each frame but the first. Two edges are negated, so that all four are minima."""
        cells = frames[1:]
        population = np.bitwise_count(cells).sum(axis=(1, 2), dtype=np.int64)
        changes = np.bitwise_count(cells ^ frames[:-1]).sum(axis=(1, 2), dtype=np.int64)
        row_bits = np.minimum(cells, 1) << _ROW_NUMBERS[:, None]
        lines = np.bitwise_or.reduce(np.stack([cells, row_bits], axis=1), axis=2)
        low, high = extent(lines)  # indexed [frame, x or y, tile]
        corners = self._corners[:, tiles]
        edges = np.concatenate([corners + low, -(corners + high)], axis=1)
        nowhere = np.abs(self._corners).max(initial=0) + SIDE
        outermost = edges.min(axis=2, where=lines[:, :1] != 0, initial=nowhere)
        return np.column_stack([population, changes, outermost])


def _around(columns: Integers, rows: Integers, rule: Rule) -> tuple[Integers, Integers]:
    """Return the nine places of each neighborhood: all the NW ones first, then all the N ones."""
    xs = columns + np.array([[-1], [0], [1]] * 3)
    ys = rows + np.array([[-1]] * 3 + [[0]] * 3 + [[1]] * 3)
    if rule.torus and rule.width:
        xs %= (rule.width + SIDE - 1) // SIDE
    if rule.torus and rule.height:
        ys %= (rule.height + SIDE - 1) // SIDE
    return xs.ravel(), ys.ravel()


def _sizes(starts: Integers, size: int) -> NDArray[np.int64]:
    """Return how many cells of each tile are on the grid, along an axis of that size, or of 0."""
    sizes = np.where(starts < 0, 0, size - starts).clip(0, SIDE)
    return sizes.astype(np.int64) if size else np.full(len(starts), SIDE, np.int64)
