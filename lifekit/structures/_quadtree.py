"""HashLife, Bill Gosper's algorithm, in plain Python.

A square of cells is a node with four quarters, each of which is a node in turn. Every node comes
from `_join`, which never makes two with the same quarters. So equal squares are the same object,
and can be compared and looked up without reading their cells.

Nothing travels faster than one cell a generation, so a square decides its own middle half for as
many generations as a quarter of its side. `_future` works that out from the futures of smaller
squares, and remembers it for the next time that the square turns up.
"""

from collections.abc import Iterable, Iterator

from lifekit._base.box import Box, bounding_box
from lifekit._base.cells import AROUND, Cell
from lifekit._base.errors import LimitError
from lifekit._base.limits import MAX_LISTED_CELLS, MAX_TEACHING_LEVELS
from lifekit._base.numbers import generation_count
from lifekit.structures._base import Structure, lives


class Node:
    """A square of 2**level cells a side: a single cell, or four quarters."""

    __slots__ = ("level", "population", "quarters")

    def __init__(self, level: int, population: int, quarters: tuple["Node", ...] = ()) -> None:
        self.level = level
        self.population = population
        self.quarters = quarters  # northwest, northeast, southwest, southeast

    def sixteenths(self) -> list[list["Node"]]:
        """Return the quarters of the quarters, as four rows of four."""
        nw, ne, sw, se = (quarter.quarters for quarter in self.quarters)
        return [[*nw[:2], *ne[:2]], [*nw[2:], *ne[2:]], [*sw[:2], *se[:2]], [*sw[2:], *se[2:]]]

    def cells(self, x: int, y: int) -> Iterator[Cell]:
        """Yield the live cells, given where the top-left corner is."""
        if self.population == 0:
            return
        if self.level == 0:
            yield x, y
            return
        half = 2 ** (self.level - 1)
        nw, ne, sw, se = self.quarters
        yield from nw.cells(x, y)
        yield from ne.cells(x + half, y)
        yield from sw.cells(x, y + half)
        yield from se.cells(x + half, y + half)


DEAD = Node(level=0, population=0)
ALIVE = Node(level=0, population=1)


class Quadtree(Structure):
    """HashLife: equal squares are one node, and a node's future is worked out only once.

    A step's lookups ask the cache for a node's future, so `hits` counts the work that was saved.
    """

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        super()._reset()
        self._nodes: dict[tuple[Node, ...], Node] = {}
        self._futures: dict[tuple[Node, int], Node] = {}
        self._blanks = [DEAD]  # the empty node of each level
        self._root = self._blank(1)
        self._x = self._y = 0  # the root's top-left cell

    def leap(self, cells: Iterable[Cell], generations: int) -> set[Cell]:
        """Return the cells that many generations later, by one jump for each binary digit."""
        generations = generation_count(generations)
        self._load(cells)
        for power in range(generations.bit_length()):
            if generations & 2**power:
                self._jump(power)
        return self._cells()

    def _step(self, cells: list[Cell]) -> set[Cell]:
        self._jump(0)
        return self._cells()

    def _join(self, *quarters: Node) -> Node:
        """Return the one node that has these quarters."""
        if quarters not in self._nodes:
            population = sum(quarter.population for quarter in quarters)
            self._nodes[quarters] = Node(quarters[0].level + 1, population, quarters)
        return self._nodes[quarters]

    def _future(self, node: Node, power: int) -> Node:
        """Return the middle half of a node, 2**power generations on. power <= level - 2."""
        self.lookups += 1
        if (node, power) in self._futures:
            self.hits += 1
            self.comparisons += 1
            return self._futures[node, power]
        grid = node.sixteenths()
        if node.level == 2:
            # These are 4×4 single cells, so the middle 2×2 follows from the rule.
            middle = [[_next_cell(grid, x, y) for x in (1, 2)] for y in (1, 2)]
        elif power == node.level - 2:
            # Half of the time takes the 4×4 squares to 3×3, and the other half takes those to 2×2.
            nine = [[self._future(n, power - 1) for n in row] for row in self._overlaps(grid)]
            middle = [[self._future(n, power - 1) for n in row] for row in self._overlaps(nine)]
        else:
            # In a shorter jump, the first of those two moves only trims, and takes no time.
            nine = [[self._middle(n) for n in row] for row in self._overlaps(grid)]
            middle = [[self._future(n, power) for n in row] for row in self._overlaps(nine)]
        future = self._join(*middle[0], *middle[1])
        self._futures[node, power] = future
        return future

    def _overlaps(self, grid: list[list[Node]]) -> list[list[Node]]:
        """Join each 2×2 group of a grid of nodes, which gives a grid one smaller."""
        places = range(len(grid) - 1)
        return [
            [self._join(*grid[y][x : x + 2], *grid[y + 1][x : x + 2]) for x in places]
            for y in places
        ]

    def _middle(self, node: Node) -> Node:
        """Return the middle half of a node, as it is now."""
        nw, ne, sw, se = node.quarters
        return self._join(nw.quarters[3], ne.quarters[2], sw.quarters[1], se.quarters[0])

    def _jump(self, power: int) -> None:
        """Move the root on by 2**power generations, with enough margin that nothing escapes."""
        # The cells must lie in the middle quarter, and the jump be at most an eighth of the side.
        # Then they can't leave the middle half, which is all that `_future` returns.
        while (
            self._root.level < power + 3
            or self._middle(self._middle(self._root)).population < self._root.population
        ):
            self._add_margin()
        quarter = 2 ** (self._root.level - 2)
        self._root = self._future(self._root, power)
        self._x += quarter
        self._y += quarter
        self._count_stored(len(self._nodes) + len(self._futures))

    def _add_margin(self) -> None:
        """Put the root in the middle of a square twice as wide."""
        nw, ne, sw, se = self._root.quarters
        blank = self._blank(nw.level)
        self._root = self._join(
            self._join(blank, blank, blank, nw),
            self._join(blank, blank, ne, blank),
            self._join(blank, sw, blank, blank),
            self._join(se, blank, blank, blank),
        )
        margin = 2**nw.level
        self._x -= margin
        self._y -= margin

    def _blank(self, level: int) -> Node:
        """Return the node of that level with no live cells."""
        _check_level(level)
        while len(self._blanks) <= level:
            smaller = self._blanks[-1]
            self._blanks.append(self._join(smaller, smaller, smaller, smaller))
        return self._blanks[level]

    def _store(self, cells: list[Cell]) -> int:
        """Build the tree from the bottom up, joining the squares of each level in fours."""
        self._x, self._y, width, height = bounding_box(cells) or Box(0, 0, 1, 1)
        squares = {(x - self._x, y - self._y): ALIVE for x, y in cells} or {(0, 0): DEAD}
        for level in range(max(width, height).bit_length()):
            blank = self._blank(level)
            fours: dict[Cell, list[Node]] = {}
            for (x, y), node in squares.items():
                quarters = fours.setdefault((x // 2, y // 2), [blank] * 4)
                quarters[2 * (y % 2) + x % 2] = node
            squares = {place: self._join(*four) for place, four in fours.items()}
        self._root = squares[0, 0]
        return len(self._nodes) + len(self._futures)

    def _find(self, x: int, y: int) -> bool:
        """Go down from the root, at each level into the quarter that holds the cell."""
        node = self._root
        x -= self._x
        y -= self._y
        if not (0 <= x < 2**node.level and 0 <= y < 2**node.level):
            return False
        while node.level > 0:
            half = 2 ** (node.level - 1)
            column, x = divmod(x, half)
            row, y = divmod(y, half)
            node = node.quarters[2 * row + column]
        return node is ALIVE

    def _cells(self) -> set[Cell]:
        if self._root.population > MAX_LISTED_CELLS:
            raise LimitError(
                f"Listing {self._root.population:,} cells is past the limit of "
                f"{MAX_LISTED_CELLS:,}. Use Pattern(cells).evolve(generations)."
            )
        return set(self._root.cells(self._x, self._y))


def _next_cell(grid: list[list[Node]], x: int, y: int) -> Node:
    """Return the next state of one cell, in a grid of single cells."""
    neighbors = sum(grid[y + dy][x + dx].population for dx, dy in AROUND)
    return ALIVE if lives(grid[y][x].population, neighbors) else DEAD


def _check_level(level: int) -> None:
    if level > MAX_TEACHING_LEVELS:
        raise LimitError(
            f"Quadtree reaches about 2**{MAX_TEACHING_LEVELS} cells or generations, since Python "
            "limits recursion. Use Pattern(cells).evolve(generations)."
        )
