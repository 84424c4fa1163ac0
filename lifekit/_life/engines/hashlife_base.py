"""What the compiled and the portable HashLife share: a root that leaps through a table of nodes.

A node of level k is a square 2**k cells wide, and equal squares are one node. No rule on the 3×3
neighborhood moves anything faster than one cell in a generation. So nothing outside a node can
reach its central half within 2**(k-2) generations, and that future, the node's *result*, is
computed once and kept. compiled/hashlife_kernel.py draws how. Node 0 is the empty node of every
level.

A leap is one pass over any number of generations: `start_leap` sets it up, and `advance` works at
it, briefly each time. The root stays in the table between leaps, so the next leap and a row of
counts need no snapshot. Levels, coordinates and generations are Python integers here, and so have
no limit.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from lifekit._base.rule import Rule
from lifekit._life.engines.interfaces import LONGEST_CALL
from lifekit._life.storage import EMPTY, Store, Tree

_SMALLEST_ROOT = 6  # The portable engine's leaves are of level 5, and a root has children.


class Totals(NamedTuple):
    """What a node that isn't empty holds. The edges count from its top-left cell."""

    population: int
    tiles: int  # of 32×32 that have live cells
    min_x: int
    min_y: int
    max_x: int
    max_y: int


TotalsByNode = dict[int, Sequence[int]]  # Each value has the fields of `Totals`.


class HashLifeEngine(ABC):
    """A table of nodes under one rule, on the infinite grid. It keeps what it learns."""

    # Costs, in rough nanoseconds
    RESULT: ClassVar[int]  # of computing one node's result under Life
    NODE: ClassVar[int]  # of moving one node in and out
    LEAP: ClassVar[int]  # of a leap from the root, besides its results
    START: ClassVar[int]  # of a first leap from other cells
    result_cost: int  # of computing one node's result under this table's rule

    root: int
    level: int  # of the root
    corner: tuple[int, int]  # the root's top-left cell
    work: int  # results computed
    leaves_made: int

    @abstractmethod
    def __init__(self, rule: Rule) -> None: ...

    @property
    def cost(self) -> int:
        """The cost of all the results so far."""
        return self.work * self.result_cost

    def load(self, store: Store) -> None:
        """Make these cells the root."""
        tree = store.tree()
        self.level = max(tree.level, _SMALLEST_ROOT)
        self.corner = tree.x, tree.y
        self.root = self._load(tree, self.level)

    def start_leap(self, generations: int) -> None:
        """Begin a leap from the root, in place of any other."""
        top, self._reach = self.padded_root(generations)
        self._start_result(top, self._reach + 2, generations)

    def padded_root(self, generations: int) -> tuple[int, int]:
        """Return a node whose central half holds all that the cells can reach, and that reach.

        The cells stay within 2**reach of the root's top-left corner. That corner is the center of
        the node, whose level is reach + 2.
        """
        reach = ((1 << self.level) + generations - 1).bit_length()
        node = self.root
        for _ in range(self.level, reach + 1):
            node = self.join(node, 0, 0, 0)
        return self.join(0, 0, 0, node), reach

    def advance(self, limit: int) -> bool:
        """Go on briefly, for `limit` at most. Return whether the leap is done, and is the root."""
        node = self._resume(max(1, min(limit, LONGEST_CALL) // self.result_cost))
        if node is None:
            return False
        x, y = self.corner
        distance = 1 << self._reach
        self._set_trimmed_root(node, self._reach + 1, x - distance, y - distance)
        return True

    def _set_trimmed_root(self, node: int, level: int, x: int, y: int) -> None:
        """Make the node at (x, y) the root, without its empty margins.

        While all its live cells lie in 2×2 of its 4×4 grandchildren, those four replace it. Such
        steps keep the smaller nodes as the table knows them, and so keep their results of use.
        """
        children = self.children(node)
        while node and level > _SMALLEST_ROOT:
            nw, ne, sw, se = map(self.children, children)
            grid = [*nw[:2], *ne[:2], *nw[2:], *ne[2:], *sw[:2], *se[:2], *sw[2:], *se[2:]]
            live_rows = [place // 4 for place in range(16) if grid[place]]
            live_columns = [place % 4 for place in range(16) if grid[place]]
            row = min(*live_rows, 2)
            column = min(*live_columns, 2)
            if max(live_rows) > row + 1 or max(live_columns) > column + 1:
                break
            first = 4 * row + column
            children = grid[first], grid[first + 1], grid[first + 4], grid[first + 5]
            level -= 1
            x += column << (level - 1)
            y += row << (level - 1)
        self.root = self.join(*children)
        self.level = level
        self.corner = x, y

    def snapshot(self) -> Store:
        """Return a copy of the root's cells."""
        return self._tree() if self.root else EMPTY

    def totals(self) -> Totals:
        """Measure the root, in the grid's own coordinates."""
        if not self.root:
            return Totals(0, 0, 0, 0, -1, -1)
        known, unknown = self._total_small_nodes()
        for node, level in reversed(unknown):
            known[node] = self._total_of_children(node, level, known)
        population, tiles, left, top, right, bottom = known[self.root]
        x, y = self.corner
        return Totals(population, tiles, x + left, y + top, x + right, y + bottom)

    def _total_of_children(self, node: int, level: int, known: TotalsByNode) -> Sequence[int]:
        half = 1 << (level - 1)
        population = tiles = 0
        min_x = min_y = 2 * half
        max_x = max_y = 0
        offsets = (0, 0), (half, 0), (0, half), (half, half)
        for child, (dx, dy) in zip(self.children(node), offsets, strict=True):
            if child:
                child_population, child_tiles, left, top, right, bottom = known[child]
                population += child_population
                tiles += child_tiles
                min_x = min(min_x, left + dx)
                min_y = min(min_y, top + dy)
                max_x = max(max_x, right + dx)
                max_y = max(max_y, bottom + dy)
        return population, tiles, min_x, min_y, max_x, max_y

    @property
    @abstractmethod
    def progress(self) -> int:
        """The generation of the place being worked on. It goes back as work moves to another."""

    @abstractmethod
    def join(self, nw: int, ne: int, sw: int, se: int) -> int:
        """Return the node with these four children."""

    @abstractmethod
    def children(self, node: int) -> Sequence[int]:
        """Return a node's NW, NE, SW and SE."""

    @abstractmethod
    def _load(self, tree: Tree, level: int) -> int:
        """Return the node of that level which has the tree in its top-left corner."""

    @abstractmethod
    def _start_result(self, node: int, level: int, generations: int) -> None:
        """Begin to compute the center of a node, so many generations later."""

    @abstractmethod
    def _resume(self, work: int) -> int | None:
        """Compute up to `work` smaller results, and return the one that was started, if done."""

    @abstractmethod
    def _tree(self) -> Tree:
        """Return the root, which isn't empty, as a tree."""

    @abstractmethod
    def _total_small_nodes(self) -> tuple[TotalsByNode, list[tuple[int, int]]]:
        """Total the small nodes under the root in bulk.

        Return all the totals known, and the nodes that remain with their levels, root first.
        """
