"""The store for a snapshot of a run: tiles of 32×32 cells, as the tile engines hold them.

Counting and drawing read the tiles, which is all that most snapshots are asked for. Anything else
makes the tree, once.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifekit._base.box import Box, intersection
from lifekit._base.cells import Cell
from lifekit._life.storage.blocks import Blocks, Integers, group, plus, times
from lifekit._life.storage.tree import Tree, as_density, pixels

Squares = NDArray[np.uint32]  # indexed [tile, y], with the leftmost cell in the lowest bit

LEVEL = 5
SIDE = 1 << LEVEL

# A picture is made by unpacking every cell in view, unless the view has more than this many times
# the area of the tiles, or its squares hold more cells than a uint16 counts. Then the tree is used.
_MOST_AREA_RATIO = 64
_FURTHEST_ZOOM = 7


def extent(bits: NDArray[np.uint32]) -> tuple[Integers, Integers]:
    """Return the places of the lowest and the highest 1 in numbers that aren't 0."""
    lowest = np.bitwise_count(~bits & (bits - np.uint32(1))).astype(np.int64)
    _, bit_lengths = np.frexp(bits)
    return lowest, bit_lengths.astype(np.int64) - 1


def projections(squares: Squares) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Return for each tile a bit for each live column, and a bit for each live row."""
    rows = np.packbits(squares != 0, bitorder="little").view("<u4")
    return np.bitwise_or.reduce(squares, axis=1), rows


def squares_of(tree: Tree) -> Squares:
    """Return the cells of each of a tree's distinct nodes of 32×32."""
    blocks = tree.leaves[tree.children(LEVEL - 1)[tree.children(LEVEL)]]
    # Reorder [node, quarter's y, quarter's x, block's y, block's x, row] to put all of y first.
    as_bytes = blocks.view(np.uint8).reshape(-1, 2, 2, 2, 2, 8)
    return as_bytes.transpose(0, 1, 3, 5, 2, 4).flatten().view(np.uint32).reshape(-1, SIDE)


class TileSet:
    """Tile i has its top-left cell at (x + 32*columns[i], y + 32*rows[i]).

    No tile is empty, and no two are in one place. See `Tree` for what the methods mean.
    """

    def __init__(
        self,
        x: int,
        y: int,
        columns: Integers,
        rows: Integers,
        squares: Squares,
        population: int | None = None,
    ) -> None:
        """Copy the tiles that aren't empty.

        To give their population is to promise that none is empty and that the arrays will never
        change. They are then kept as they are.
        """
        if population is None:
            counts = np.bitwise_count(squares.view(np.uint64)).sum(axis=1, dtype=np.int64)
            live = np.flatnonzero(counts)
            columns, rows, squares = columns[live], rows[live], squares[live]
            population = int(counts.sum())
        self.x, self.y = x, y
        self.columns, self.rows = columns, rows
        self.tiles = squares
        self.population = population
        self.tile_count = len(squares)
        self.size = 16 * len(squares)  # the most leaves that its tree could have
        self.nbytes = squares.nbytes + columns.nbytes + rows.nbytes

    @classmethod
    def from_blocks(cls, blocks: Blocks) -> "TileSet":
        columns, rows, which = group(blocks.columns >> 2, blocks.rows >> 2)
        squares = np.zeros((len(columns), SIDE), np.uint32)
        across = (blocks.columns & 3).astype(np.intp)  # A tile is four blocks wide.
        down = (blocks.rows & 3).astype(np.intp)
        _by_block(squares)[which, down, across] = blocks.bits.view(np.uint8).reshape(-1, 8)
        return cls(blocks.x, blocks.y, columns, rows, squares)

    @classmethod
    def from_tree(cls, tree: Tree) -> "TileSet":
        """Check the tree's `tile_count` first."""
        columns, rows, which = tree.places(LEVEL)
        return cls(tree.x, tree.y, columns, rows, squares_of(tree)[which], tree.population)

    def combine(self, other: "TileSet", operator: Callable[..., Squares]) -> "TileSet":
        """Apply a bitwise operator to these tiles and others of the same origin."""
        columns, rows, which = group(
            np.concatenate([self.columns, other.columns]), np.concatenate([self.rows, other.rows])
        )
        a, b = np.zeros((2, len(columns), SIDE), np.uint32)
        a[which[: self.tile_count]] = self.tiles
        b[which[self.tile_count :]] = other.tiles
        return TileSet(self.x, self.y, columns, rows, operator(a, b))

    def with_origin(self, x: int, y: int) -> "TileSet | None":
        """Return the same tiles counted from another origin, if that is a tile's corner."""
        across, dx = divmod(self.x - x, SIDE)
        down, dy = divmod(self.y - y, SIDE)
        if dx or dy:
            return None
        if not across and not down:
            return self
        columns, rows = plus(self.columns, across), plus(self.rows, down)
        return TileSet(x, y, columns, rows, self.tiles, self.population)

    def blocks(self) -> Blocks:
        bits = _by_block(self.tiles).flatten().view(np.uint64)
        live = np.flatnonzero(bits)
        left, top = (int(self.columns.min()), int(self.rows.min())) if len(live) else (0, 0)
        tile = live >> 4  # Each tile has 16 blocks, in reading order.
        columns = times(plus(self.columns, -left), 4)[tile] + (live & 3)
        rows = times(plus(self.rows, -top), 4)[tile] + ((live >> 2) & 3)
        return Blocks(self.x + SIDE * left, self.y + SIDE * top, columns, rows, bits[live])

    @cached_property
    def _tree(self) -> Tree:
        return Tree.from_blocks(self.blocks())

    def tree(self) -> Tree:
        return self._tree

    @cached_property
    def bbox(self) -> Box | None:
        if not self.population:
            return None
        left, right = self._span(self.columns, axis=0)
        top, bottom = self._span(self.rows, axis=1)
        return Box(self.x + left, self.y + top, right - left, bottom - top)

    def _span(self, places: Integers, axis: int) -> tuple[int, int]:
        """Return where the live cells start and stop along x (axis 0) or y, from the origin."""

        def live_lines(place: int) -> int:
            together = np.bitwise_or.reduce(self.tiles[places == place], keepdims=True)
            return int(projections(together)[axis][0])

        first, last = int(places.min()), int(places.max())
        lines = live_lines(first)
        lowest_line = (lines & -lines).bit_length() - 1
        return SIDE * first + lowest_line, SIDE * last + live_lines(last).bit_length()

    def array(self, box: Box) -> NDArray[np.uint8]:
        # The box starts at the cell (x, y) of the tile at (left, top).
        left, x = divmod(box.x - self.x, SIDE)
        top, y = divmod(box.y - self.y, SIDE)
        height, width = pixels(Box(0, 0, x + box.width, y + box.height), LEVEL)
        columns, rows = plus(self.columns, -left), plus(self.rows, -top)
        seen = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        grid = np.zeros((height, SIDE, width), np.uint32)
        grid[rows[seen].astype(np.intp), :, columns[seen].astype(np.intp)] = self.tiles[seen]
        lines = grid.reshape(height * SIDE, width)[y : y + box.height].view(np.uint8)
        return np.unpackbits(lines, axis=1, bitorder="little")[:, x : x + box.width].copy()

    def density(self, box: Box, zoom: int) -> NDArray[np.float64]:
        height, width = pixels(box, zoom)
        area = (height << zoom) * (width << zoom)
        if zoom > _FURTHEST_ZOOM or area > _MOST_AREA_RATIO * SIDE**2 * len(self.tiles):
            return self._tree.density(box, zoom)
        counts: Integers = self.array(Box(box.x, box.y, width << zoom, height << zoom))
        for halving in range(zoom):
            if halving == 3:  # A square of 16×16 can have more cells than a byte counts.
                counts = counts.astype(np.uint16)
            counts = counts[0::2] + counts[1::2]
            counts = counts[:, 0::2] + counts[:, 1::2]
        return as_density(counts, zoom)

    def __iter__(self) -> Iterator[Cell]:
        return self.blocks().cells()

    def __contains__(self, cell: Cell) -> bool:
        return cell in self._tree

    def shift(self, dx: int, dy: int) -> "TileSet":
        x, y = self.x + dx, self.y + dy
        return TileSet(x, y, self.columns, self.rows, self.tiles, self.population)

    def mirror(self) -> Tree:
        return self._tree.mirror()

    def transpose(self) -> Tree:
        return self._tree.transpose()

    def crop(self, box: Box) -> "TileSet | Tree":
        whole = not self.bbox or intersection(box, self.bbox) == self.bbox
        return self if whole else self._tree.crop(box)


def _by_block(squares: Squares) -> NDArray[np.uint8]:
    """View the bytes of tiles as [tile, block row, block column, y]."""
    return squares.view(np.uint8).reshape(-1, 4, 8, 4).swapaxes(2, 3)
