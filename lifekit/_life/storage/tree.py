"""The store for big patterns: a quadtree in which equal squares are one node.

The tree is a few flat arrays, so every operation handles a whole level at a time in NumPy, and
costs what the distinct nodes cost, however many cells they stand for.

    levels[-1]   [empty, root]                  each row: NW, NE, SW, SE, as row numbers
       ...                                      in the table below it
    levels[0]    nodes of 16×16 cells
    leaves       8×8 blocks (see blocks.py)

In every table, entry 0 is the empty node, and no other entry is empty. The root's top-left cell
is (x, y), which can be anywhere, so a shift costs nothing; `window` lines two trees up.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifekit._base.box import Box, intersection, union
from lifekit._base.cells import Cell
from lifekit._life.storage import nodes
from lifekit._life.storage.blocks import (
    INT64_SAFE,
    SIDE,
    Bits,
    Blocks,
    Integers,
    group,
    pack,
    times,
    unpack,
)
from lifekit._life.storage.nodes import LEAF_LEVEL, Nodes

NW, NE, SW, SE = range(4)
_FAINTEST = np.finfo(np.float64).tiny  # the density of a vast square that isn't quite empty


def pixels(box: Box, zoom: int) -> tuple[int, int]:
    """Return how many rows and columns of squares, 2**zoom cells wide, cover the box."""
    side = 1 << zoom
    return (box.height + side - 1) // side, (box.width + side - 1) // side


def as_density(counts: Integers, zoom: int) -> NDArray[np.float64]:
    """Return the live share of squares that are 2**zoom cells wide. Only empty ones give 0."""
    if counts.dtype == object:
        share = (counts / 4**zoom).astype(np.float64)
        return np.where(counts > 0, np.maximum(share, _FAINTEST), 0.0)
    return counts * max(math.ldexp(1.0, -2 * zoom), _FAINTEST)


def _quadrant(east: Any, south: Any) -> Any:
    """Return NW, NE, SW or SE, for numbers that are 0 or 1, or for arrays of them."""
    return 2 * south + east


def level_for(width: int, height: int) -> int:
    """Return the level of the smallest root that covers that many cells."""
    return max(LEAF_LEVEL + 1, (max(width, height) - 1).bit_length())


class Tree:
    """An immutable set of cells. `CellSet` and `TileSet` have the same methods."""

    def __init__(self, x: int, y: int, leaves: Bits, levels: list[Nodes]) -> None:
        """The root is the last row of the last level. `nodes.deduplicated` tidies up raw tables."""
        self.x, self.y = x, y
        self.leaves = leaves
        self.levels = [np.ascontiguousarray(table) for table in levels]
        self.level = LEAF_LEVEL + len(levels)
        self.root = len(levels[-1]) - 1

    @classmethod
    def from_blocks(cls, blocks: Blocks) -> "Tree":
        leaves, which = np.unique(np.append(np.uint64(0), blocks.bits), return_inverse=True)
        which = which[1:]  # the node at each place of the level being built on
        columns, rows = blocks.columns, blocks.rows
        levels: list[Nodes] = []
        while not levels or columns.any() or rows.any():
            quadrant = _quadrant(columns & 1, rows & 1).astype(np.intp)
            columns, rows, parent = group(columns >> 1, rows >> 1)
            children = np.zeros((len(columns), 4), np.int32)
            children[parent, quadrant] = which
            table, which = nodes.distinct(children)
            levels.append(table)
            nodes.check_size(sum(map(len, levels)))
        return cls(blocks.x, blocks.y, leaves, levels)

    def tree(self) -> "Tree":
        return self

    def children(self, level: int) -> Nodes:
        """Return the table of one level. Above the root, each node has the last as its NW."""
        if level <= self.level:
            return self.levels[level - LEAF_LEVEL - 1]
        below = self.root if level == self.level + 1 else min(self.root, 1)
        return np.array([[0, 0, 0, 0], [below, 0, 0, 0]], np.int32)

    # Measuring

    def _totals(self, counts: Integers, start: int, end: int) -> Integers:
        """Given a count for each node of one level, return their sum for each node of a higher."""
        counts = counts.astype(np.int64)
        for level in range(start + 1, end + 1):
            if counts.dtype != object and counts.max() >= INT64_SAFE // 4:
                counts = counts.astype(object)
            counts = counts.take(self.children(level)).sum(axis=1)
        return counts

    def _populations(self, level: int) -> Integers:
        return self._totals(np.bitwise_count(self.leaves), LEAF_LEVEL, level)

    @cached_property
    def population(self) -> int:
        return int(self._populations(self.level)[self.root])

    @cached_property
    def tile_count(self) -> int:
        """How many squares of 32×32 have live cells."""
        level = min(5, self.level)
        live = np.arange(len(self.children(level))) > 0
        return int(self._totals(live, level, self.level)[self.root])

    @property
    def nbytes(self) -> int:
        return self.leaves.nbytes + sum(table.nbytes for table in self.levels)

    @property
    def size(self) -> int:
        """How many nodes are stored."""
        return len(self.leaves) + sum(map(len, self.levels))

    @cached_property
    def bbox(self) -> Box | None:
        if not self.root:
            return None
        left, lefts = self._edge([NW, SW], [NE, SE])
        right, rights = self._edge([NE, SE], [NW, SW])
        top, tops = self._edge([NW, NE], [SW, SE])
        bottom, bottoms = self._edge([SW, SE], [NW, NE])
        left += int(lefts.any(axis=0).argmax())
        right += int(rights[:, ::-1].any(axis=0).argmax())
        top += int(tops.any(axis=1).argmax())
        bottom += int(bottoms[::-1].any(axis=1).argmax())
        side = 1 << self.level
        return Box(self.x + left, self.y + top, side - left - right, side - top - bottom)

    def _edge(self, near: list[int], far: list[int]) -> tuple[int, NDArray[np.uint8]]:
        """Return how far from one side of the root the nearest leaves are, and their union."""
        distance = 0
        front = {self.root}  # the nodes of this level that are nearest to that side
        for level in range(self.level, LEAF_LEVEL, -1):
            rows = self.children(level).take(list(front), axis=0).tolist()
            front = {row[i] for row in rows for i in near} - {0}
            if not front:
                front = {row[i] for row in rows for i in far} - {0}
                distance += 1 << (level - 1)
        return distance, unpack(np.bitwise_or.reduce(self.leaves[list(front)], keepdims=True))[0]

    # Reading cells

    def __contains__(self, cell: Cell) -> bool:
        x, y = cell[0] - self.x, cell[1] - self.y
        if x >> self.level or y >> self.level:
            return False
        node = self.root
        for k in range(self.level - 1, LEAF_LEVEL - 1, -1):
            node = self.children(k + 1)[node, _quadrant((x >> k) & 1, (y >> k) & 1)]
        bit = (y % SIDE) * SIDE + (x % SIDE)
        return bool((int(self.leaves[node]) >> bit) & 1)

    def __iter__(self) -> Iterator[Cell]:
        return self.blocks().cells()

    def blocks(self) -> Blocks:
        """List every block. Check `population` first."""
        columns, rows, which = self.places(LEAF_LEVEL)
        return Blocks(self.x, self.y, columns, rows, self.leaves[which])

    def places(self, level: int, within: Box | None = None) -> tuple[Integers, Integers, Nodes]:
        """Return the column, row and node of each live square of a level.

        `within` keeps only those that touch so many cells from the root's top-left corner.
        """
        which = np.array([self.root] if self.root else [], np.int32)
        columns = rows = np.zeros(len(which), np.int64)
        for k in range(self.level, level, -1):
            children = self.children(k)[which].ravel()
            live = np.flatnonzero(children)
            parent = live >> 2
            columns = times(columns, 2)[parent] + (live & 1)
            rows = times(rows, 2)[parent] + ((live >> 1) & 1)
            which = children[live]
            if within:
                height, width = pixels(within, k - 1)
                seen = (columns < width) & (rows < height)
                columns, rows, which = columns[seen], rows[seen], which[seen]
        return columns, rows, which

    def array(self, box: Box) -> NDArray[np.uint8]:
        """Return the cells of a box as 0 and 1, indexed [y, x]."""
        view = self.window(box.x, box.y, level_for(box.width, box.height))
        columns, rows, which = view.places(LEAF_LEVEL, box)
        height, width = pixels(box, LEAF_LEVEL)
        array = np.zeros((height, SIDE, width, SIDE), np.uint8)
        array[rows, :, columns, :] = unpack(view.leaves)[which]
        return array.reshape(height * SIDE, width * SIDE)[: box.height, : box.width].copy()

    def density(self, box: Box, zoom: int) -> NDArray[np.float64]:
        """Return the live share of each square, 2**zoom cells wide, from the box's top-left.

        The result is indexed [y, x]. Its last row and column may reach past the box.
        """
        height, width = pixels(box, zoom)
        level = max(zoom, LEAF_LEVEL)
        view = self.window(box.x, box.y, level_for(width << zoom, height << zoom))
        columns, rows, which = view.places(level, box)
        if zoom >= LEAF_LEVEL:
            counts = view._populations(zoom).reshape(-1, 1, 1)
        else:
            shape = (-1, SIDE >> zoom, 1 << zoom, SIDE >> zoom, 1 << zoom)
            counts = unpack(view.leaves).reshape(shape).sum(axis=(2, 4))
        down, across = pixels(box, level)
        each = counts.shape[1]  # pixels along the side of a node
        image = np.zeros((down, each, across, each))
        image[rows, :, columns, :] = as_density(counts, zoom)[which]
        return image.reshape(down * each, across * each)[:height, :width]

    # Making other trees

    def shift(self, dx: int, dy: int) -> "Tree":
        return Tree(self.x + dx, self.y + dy, self.leaves, self.levels)

    def mirror(self) -> "Tree":
        """Move each cell (x, y) to (-x, y)."""
        levels = [table[:, [NE, NW, SE, SW]] for table in self.levels]
        leaves = pack(unpack(self.leaves)[:, :, ::-1])
        return Tree(1 - self.x - (1 << self.level), self.y, leaves, levels)

    def transpose(self) -> "Tree":
        """Move each cell (x, y) to (y, x)."""
        levels = [table[:, [NW, SW, NE, SE]] for table in self.levels]
        return Tree(self.y, self.x, pack(unpack(self.leaves).transpose(0, 2, 1)), levels)

    def window(self, x: int, y: int, level: int) -> "Tree":
        """Return the cells of the square at (x, y), 2**level wide, as a tree with that root.

        Each new node straddles a 2×2 group of old nodes of its own level.
        """
        dx, dy = x - self.x, y - self.y
        top = max(level, self.level)
        quad = [0, 0, 0, 0]
        if max(abs(dx), abs(dy)) < 1 << top:
            # The window starts in the NW node of the group. If it starts to the west or the north
            # of this tree, the tree is one of the other three.
            place = _quadrant(1 if dx < 0 else 0, 1 if dy < 0 else 0)
            quad[place] = self.root if top == self.level else 1

        def split(quads: Nodes, k: int) -> Nodes:
            # Lay out each group's 16 children as a grid. The new node starts at [i, j] in it.
            grid = self.children(k)[quads].reshape(-1, 2, 2, 2, 2).swapaxes(2, 3).reshape(-1, 4, 4)
            i = (dy >> (k - 1)) & 1
            j = (dx >> (k - 1)) & 1
            parts = [grid[:, i + a : i + a + 2, j + b : j + b + 2] for a in (0, 1) for b in (0, 1)]
            result = np.stack(parts, axis=1)
            # Where the grids line up, a new node lies within one column or row of old ones.
            if dx % (1 << (k - 1)) == 0:
                result[:, :, :, 1] = 0
            if dy % (1 << (k - 1)) == 0:
                result[:, :, 1, :] = 0
            return result.reshape(-1, 4, 4)

        def new_leaves(quads: Nodes) -> Bits:
            return nodes.block_at_offset(self.leaves[quads], dx % SIDE, dy % SIDE)

        for k in range(top, level, -1):
            quad = split(np.array([quad], np.int32), k)[0, NW].tolist()
        leaves, levels = nodes.build_top_down(quad, level, split, new_leaves)
        return Tree(x, y, leaves, levels)

    def combine(self, other: "Tree", operator: Callable[[Bits, Bits], Bits]) -> "Tree":
        """Apply a bitwise operator, which must keep empty space empty, to every cell."""
        a, b = self, other
        if (a.x, a.y, a.level) != (b.x, b.y, b.level):
            boxes = [tree.bbox for tree in (a, b) if tree.bbox] or [Box(0, 0, 1, 1)]
            box = union(boxes[0], boxes[-1])
            level = level_for(box.width, box.height)
            a, b = a.window(box.x, box.y, level), b.window(box.x, box.y, level)

        # Each new node is made from a pair: the nodes in its place in `a` and in `b`.
        def split(pairs: Nodes, k: int) -> Nodes:
            return np.stack([a.children(k)[pairs[:, 0]], b.children(k)[pairs[:, 1]]], axis=2)

        def new_leaves(pairs: Nodes) -> Bits:
            return operator(a.leaves[pairs[:, 0]], b.leaves[pairs[:, 1]])

        leaves, levels = nodes.build_top_down([a.root, b.root], a.level, split, new_leaves)
        return Tree(a.x, a.y, leaves, levels)

    def crop(self, box: Box) -> "Tree":
        part = intersection(box, self.bbox) if self.bbox else None
        if part == self.bbox:
            return self
        if part is None:
            return Tree.from_blocks(Blocks.from_cells(()))
        level = level_for(part.width, part.height)
        # The part is where two squares overlap. One ends at its bottom right, and the other starts
        # at its top left.
        right, bottom = part.x + part.width, part.y + part.height
        side = 1 << level
        return self.window(right - side, bottom - side, level).window(part.x, part.y, level)
