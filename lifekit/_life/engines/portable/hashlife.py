"""HashLife in plain Python. hashlife_base.py has the idea.

A leaf is 32×32 cells in one Python integer, whose rows are 64 bits apart. So four leaves make a
square of 64×64 by shifting alone, and a few dozen integer operations step all of it.

A node is a number. No number is ever used twice, so collecting garbage renames nothing, and what
is known about a node that is gone can never be mistaken for knowledge about another.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from lifekit._base.rule import Rule
from lifekit._life.engines import memory
from lifekit._life.engines.diagram import decisions_of
from lifekit._life.engines.hashlife_base import HashLifeEngine, TotalsByNode
from lifekit._life.engines.portable.circuit import circuit_of
from lifekit._life.storage import Tree
from lifekit._life.storage.nodes import deduplicated
from lifekit._life.storage.tileset import Squares, extent, projections, squares_of

# A job asks for a node's result. It has the node, its level and a number of generations. Then come
# the squares of the round that asks, and how many generations after its own node that round starts.
Job = tuple[int, int, int, Sequence[int], int]

LEAF_LEVEL = 5
ROW = 64  # bits from one row to the next
_LEAF = sum(0xFFFFFFFF << (ROW * y) for y in range(32))  # the bits that a leaf uses
_RIM = 16  # cells around the center of four leaves
# The rows that are still right after each generation. Dropping the rest keeps the integers short.
_UNSPOILED = [(1 << ROW * (ROW - 2 * generations)) - 1 for generations in range(_RIM + 1)]

_BYTES_PER_NODE = 500
_FULLEST = 0.8  # A table that is fuller than this after a collection would soon need another.
_COST_OF_DECISION = 2_000  # that each decision of a diagram adds to a result


class _Numbers(dict[Any, int]):
    """The number of the node with some children or cells. Looking one up makes it if need be."""

    def __init__(self) -> None:
        super().__init__({(0, 0, 0, 0): 0, 0: 0})
        self.nodes: dict[int, Any] = {0: (0, 0, 0, 0)}  # the inverse
        self._last = 0

    def __missing__(self, content: Any) -> int:
        self._last = self[content] = number = self._last + 1
        self.nodes[number] = content
        return number


class HashLife(HashLifeEngine):
    RESULT = 35_000
    NODE = 2_000
    LEAP = 300_000
    START = 1_000_000

    def __init__(self, rule: Rule) -> None:
        self._circuit = circuit_of(rule, lambda cells, y: cells >> ROW * y if y else cells)
        self._most = memory.memory_cap() // _BYTES_PER_NODE
        self.result_cost = self.RESULT + _COST_OF_DECISION * len(decisions_of(rule))
        self.root = 0
        self.work = 0
        self.leaves_made = 0
        self.collections = 0
        self._numbers = _Numbers()
        self.nodes = self._numbers.nodes  # four children, or a leaf's cells
        # For each number of generations, the results of the nodes
        self._results: dict[int, dict[int, int]] = defaultdict(lambda: {0: 0})
        self._totals: TotalsByNode = {}

    def join(self, nw: int, ne: int, sw: int, se: int) -> int:
        return self._numbers[nw, ne, sw, se]

    def children(self, node: int) -> Sequence[int]:
        children: Sequence[int] = self.nodes[node]
        return children

    def _cells_of(self, leaves: Iterable[int]) -> list[int]:
        return [self.nodes[leaf] if leaf else 0 for leaf in leaves]

    # The method

    def _compute(self, job: Job) -> Iterator[Job]:
        """Add a result to the table: the center of a node, up to 2**(level-2) generations later.

        It yields the smaller jobs that it needs, so it can pause, and has no depth of recursion.
        """
        node, level, generations, _, _ = job
        if level == LEAF_LEVEL + 1:
            *_, last = self._stepped(node, generations)
            cells = _center(last, generations)
            self.leaves_made += cells not in self._numbers
            result = self._numbers[cells]
        elif not generations:
            a, b, c, d = map(self.children, self.nodes[node])
            result = self.join(a[3], b[2], c[1], d[0])
        else:
            # The first round, of nine squares, takes half of the longest time or none of it.
            half = 1 << (level - 3)
            first = half if generations >= half else 0
            squares = self.nine_squares(node)
            known = self._results[first]
            for square in squares:
                if square not in known:
                    yield square, level - 1, first, squares, 0
            # The second round, of four squares made from their results, takes the rest.
            nw, ne, sw, se = squares = self.four_squares(map(known.__getitem__, squares))
            known = self._results[generations - first]
            for square in squares:
                if square not in known:
                    yield square, level - 1, generations - first, squares, first
            result = self._numbers[known[nw], known[ne], known[sw], known[se]]
        self._results[generations][node] = result

    def nine_squares(self, node: int) -> list[int]:
        """Return the nine overlapping nodes of half the size, in reading order."""
        nw, ne, sw, se = self.nodes[node]
        # The grandchildren:   a b c d
        #                      e f g h
        #                      i j k m
        #                      n o p q
        _, b, e, f = self.nodes[nw]
        c, _, g, h = self.nodes[ne]
        i, j, _, o = self.nodes[sw]
        k, m, p, _ = self.nodes[se]
        numbers = self._numbers
        north = numbers[b, c, f, g]
        west = numbers[e, f, i, j]
        middle = numbers[f, g, j, k]
        east = numbers[g, h, k, m]
        south = numbers[j, k, o, p]
        return [nw, north, ne, west, middle, east, sw, south, se]

    def four_squares(self, nine: Iterable[int]) -> list[int]:
        """Return the four overlapping nodes that 3×3 nodes make, in reading order."""
        a, b, c, d, e, f, g, h, i = nine
        numbers = self._numbers
        return [numbers[a, b, d, e], numbers[b, c, e, f], numbers[d, e, g, h], numbers[e, f, h, i]]

    def centers(self, node: int, generations: int) -> Squares:
        """Return the center of a node of four leaves, now and after each generation."""
        return _as_squares(map(_center, self._stepped(node, generations), range(generations + 1)))

    def _stepped(self, node: int, generations: int) -> Iterator[int]:
        """Yield a node of four leaves, now and after each generation.

        The cells outside it aren't known, so each generation spoils one more cell around its rim.
        It also moves the cells up and left by one, since the next state of each neighborhood comes
        out in the place of its NW cell.
        """
        nw, ne, sw, se = self._cells_of(self.nodes[node])
        north = nw | (ne << 32)
        south = sw | (se << 32)
        cells = north | (south << (32 * ROW))
        yield cells
        for unspoiled in _UNSPOILED[1 : generations + 1]:
            cells = self._circuit(cells, cells >> 1, cells >> 2) & unspoiled
            yield cells

    def future(self, node: int, level: int, generations: int, limit: int) -> int | None:
        """Return a node's result, in place of any leap, unless that takes `work` past the limit."""
        if node in self._results[generations]:
            return self._results[generations][node]
        self._start_result(node, level, generations)
        return self._work_until(limit)

    # The stack of unfinished jobs

    def _start_result(self, node: int, level: int, generations: int) -> None:
        job = node, level, generations, [node], 0
        self._stack: list[tuple[Job, Iterator[Job]]] = [(job, self._compute(job))]

    def _resume(self, work: int) -> int | None:
        if len(self.nodes) > self._most:
            self._collect()
        return self._work_until(self.work + work)

    def _work_until(self, limit: int) -> int | None:
        """Pause only as a job begins, since the stack then lists all the nodes that are in use."""
        stack = self._stack
        (node, _, generations, _, _), _ = stack[0]
        while stack:
            job = next(stack[-1][1], None)
            if job is None:
                stack.pop()
                self.work += 1
            else:
                stack.append((job, self._compute(job)))
                if self.work >= limit:
                    return None
        return self._results[generations][node]

    @property
    def progress(self) -> int:
        return sum(start for (_, _, _, _, start), _ in self._stack)

    def _collect(self) -> None:
        """Keep only what the root and the unfinished jobs lead to."""
        pending = [0, self.root]
        for (_, _, generations, squares, _), _ in self._stack:
            known = self._results[generations]
            pending += [*squares, *(known.get(square, 0) for square in squares)]
        kept = set()
        while pending:
            node = pending.pop()
            if node not in kept:
                kept.add(node)
                if type(self.nodes[node]) is tuple:
                    pending += self.nodes[node]
        self.collections += 1
        self._totals = {}
        # The unfinished jobs hold on to these tables, so each is changed in place.
        for node in self.nodes.keys() - kept:
            del self._numbers[self.nodes.pop(node)]
        for known in self._results.values():
            for node, result in list(known.items()):
                if node not in kept or result not in kept:
                    del known[node]
        if len(kept) > _FULLEST * self._most:
            raise memory.too_big()

    # In and out

    def _load(self, tree: Tree, level: int) -> int:
        if tree.size > self._most:
            raise memory.too_big()
        rows = squares_of(tree).astype("<u8")  # which puts them ROW bits apart
        numbers = [self._numbers[int.from_bytes(leaf.tobytes(), "little")] for leaf in rows]
        for k in range(LEAF_LEVEL + 1, level + 1):
            numbers = [self.join(*(numbers[i] for i in row)) for row in tree.children(k).tolist()]
        return numbers[-1] if tree.root else 0

    def _tree(self) -> Tree:
        levels = []
        places = {0: 0, self.root: 1}  # of one level's nodes in the tree's table
        for _ in range(self.level, LEAF_LEVEL, -1):
            children = [child for node in places for child in self.nodes[node]]
            places = {0: 0}
            table = [places.setdefault(child, len(places)) for child in children]
            levels.append(np.array(table, np.int32).reshape(-1, 4))
        # A tree's leaves are 8×8 blocks, so two of its levels lie inside a leaf here.
        # Undo the order of `squares_of`. Every four blocks in a row then make a node, and so on.
        as_bytes = _as_squares(self._cells_of(places)).view(np.uint8).reshape(-1, 2, 2, 8, 2, 2)
        blocks = as_bytes.transpose(0, 1, 4, 2, 5, 3).flatten().view(np.uint64)
        quarters = np.arange(len(blocks), dtype=np.int32).reshape(-1, 4)
        leaves = np.arange(len(quarters), dtype=np.int32).reshape(-1, 4)
        return Tree(*self.corner, *deduplicated(blocks, [quarters, leaves, *levels[::-1]]))

    def _total_small_nodes(self) -> tuple[TotalsByNode, list[tuple[int, int]]]:
        unknown = []
        nodes = {self.root}
        for level in range(self.level, LEAF_LEVEL, -1):
            nodes = {node for node in nodes if node and node not in self._totals}
            unknown += [(node, level) for node in nodes]
            nodes = {child for node in nodes for child in self.nodes[node]}
        leaves = [node for node in nodes if node and node not in self._totals]
        if leaves:
            low, high = extent(np.array(projections(_as_squares(self._cells_of(leaves)))))
            for node, edges in zip(leaves, np.vstack([low, high]).T.tolist(), strict=True):
                self._totals[node] = self.nodes[node].bit_count(), 1, *edges
        return self._totals, unknown


def _center(cells: int, generations: int) -> int:
    """Return the leaf in the middle of four that have been stepped for so many generations."""
    return (cells >> (_RIM - generations) * (ROW + 1)) & _LEAF


def _as_squares(leaves: Iterable[int]) -> Squares:
    """Return the cells of leaves as tiles, indexed [leaf, y]."""
    data = b"".join(leaf.to_bytes(32 * ROW // 8, "little") for leaf in leaves)
    return np.frombuffer(data, "<u8").astype(np.uint32).reshape(-1, 32)
