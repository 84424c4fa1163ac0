"""The HashLife engine, for regular patterns over long times. hashlife_kernel.py has the method.

This side owns the table: it moves trees in and out, grows it up to the memory cap, and from then
on collects its garbage. The kernel explains the layout of a node and of the hash table.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from lifekit._base.rule import Rule
from lifekit._life.engines import memory
from lifekit._life.engines.compiled import hashlife_kernel as kernel
from lifekit._life.engines.compiled.adders import rule_code
from lifekit._life.engines.compiled.diagrams import Diagram
from lifekit._life.engines.compiled.hashlife_kernel import (
    FIRST_ROUND,
    FULL,
    LEAF_LEVEL,
    PARTIAL,
    SPARE_NODES,
    SQUARE_GENERATIONS,
    SQUARE_LEVEL,
    STILL,
    UNKNOWN,
    WORDS,
)
from lifekit._life.engines.diagram import decisions_of
from lifekit._life.engines.hashlife_base import HashLifeEngine, Totals, TotalsByNode
from lifekit._life.storage import Tree

Ids = NDArray[np.uint32]

# The kernel sees a node as a record. Here it is a row of words, and its children come first.
FULL_RESULT, PARTIAL_RESULT, PARTIAL_TAG = range(4, 7)

_FEWEST_NODES = 1 << 14
_MOST_NODES = 1 << 30  # A slot of the hash table has 32 bits, and needs some of them for hash.
_GROWTH = 4  # Growing rehashes every node, so it is done seldom.
_MOST_TOTALS = 50_000  # that are remembered between calls of `totals`
_SLICE = 1 << 18  # nodes that are rehashed or moved between chances to interrupt
_BYTES_PER_NODE = 4 * WORDS + 1 + 8 + 7  # the node, is_leaf, two slots, and room to collect
_COST_OF_DECISION = 3  # that each decision of a diagram adds to a result
_FRAME_NODES = ["node", "squares", "results"]  # the fields of a frame that hold nodes

# Results are worth keeping, since they are the work done, unless they leave too little room.
# A table that is too full even without them would spend all its time on collections.
_FULLEST_WITH_RESULTS = 0.6
_FULLEST = 0.8


class HashLife(HashLifeEngine):
    RESULT = 250
    NODE = 100
    LEAP = 100_000
    START = 500_000

    def __init__(self, rule: Rule) -> None:
        self._most = min(memory.memory_cap() // _BYTES_PER_NODE, _MOST_NODES)
        decisions = decisions_of(rule)
        self._diagram = Diagram(decisions)
        self.result_cost = self.RESULT + _COST_OF_DECISION * len(decisions)
        self._states = np.zeros(1, kernel.STATE)
        self._state = self._states[0]
        self._state["rule"] = rule_code(rule)
        self._state["count"] = 1  # the empty node
        self._nodes: Ids = np.zeros((1, WORDS), np.uint32)
        self._is_leaf = np.zeros(1, np.bool_)
        self._frames = np.zeros(0, kernel.FRAME)
        self._tags = {0: 0}  # a small number for each number of generations, which may be vast
        self._frames_are_for = 0, 0  # the level and the generations that the frames describe
        self._listed = np.zeros((1 << 10, 2 + len(Totals._fields)), np.int64)
        self._totals: TotalsByNode = {}  # of nodes too large for the kernel
        self.root = 0
        self.collections = 0
        self._resize(min(_FEWEST_NODES, self._most))

    @property
    def work(self) -> int:  # type: ignore[override]
        return int(self._state["work"])

    @property
    def leaves_made(self) -> int:  # type: ignore[override]
        return int(self._state["leaves_made"])

    def start_leap(self, generations: int) -> None:
        self._abandon_leap()
        self._make_room(self.level + generations.bit_length())
        super().start_leap(generations)

    def _abandon_leap(self) -> None:
        """Put no frame at work, so that a collection spares nothing for them."""
        self._state["level"] = len(self._frames)

    def _start_result(self, node: int, level: int, generations: int) -> None:
        if self._frames_are_for != (level, generations):
            self._make_frames(level, generations)
        top = self._frames[level]
        top["node"] = node
        top["mode"] = PARTIAL
        top["cursor"] = 0
        self._state["level"] = self._state["top"] = level
        self._state["last_generations"] = generations % SQUARE_GENERATIONS

    def _make_frames(self, level: int, generations: int) -> None:
        """Say in each level's frame what a PARTIAL result is there."""
        tags = []
        first_rounds = []
        for k in range(SQUARE_LEVEL, level + 1):
            full = 1 << (k - 2)
            partial = generations % full
            tags.append(self._tags.setdefault(partial, len(self._tags)))
            first_rounds.append(FULL if partial >= full // 2 else STILL)
        self._frames = np.zeros(level + 1, kernel.FRAME)
        self._frames["tag"][SQUARE_LEVEL:] = tags
        self._frames["first_round"][SQUARE_LEVEL:] = first_rounds
        self._frames_are_for = level, generations

    def _resume(self, work: int) -> int | None:
        limit = self.work + work
        while True:
            status = kernel.run(
                self._states,
                self._diagram.records,
                self._frames,
                self._records,
                self._is_leaf,
                self._slots,
                limit,
            )
            self._diagram.compile_if_it_pays()
            if status == kernel.DONE:
                return int(self._state["answer"])
            if status == kernel.PAUSED:
                return None
            self._make_room(0)

    @property
    def progress(self) -> int:
        lowest = int(self._state["level"])
        frames = self._frames[lowest:]
        moved = (frames["mode"] == FULL) | (frames["first_round"] == FULL)
        levels = np.flatnonzero(moved & (frames["cursor"] >= FIRST_ROUND)) + lowest
        return sum(1 << (level - 3) for level in levels.tolist())

    # In and out

    def _intern(self, rows: Ids) -> Ids:
        ids = np.empty(len(rows), np.uint32)
        kernel.intern(self._states, self._records, self._is_leaf, self._slots, rows, ids)
        return ids

    def join(self, nw: int, ne: int, sw: int, se: int) -> int:
        return int(self._intern(np.array([[nw, ne, sw, se]], np.uint32))[0])

    def children(self, node: int) -> Sequence[int]:
        children: list[int] = self._nodes[node, :4].tolist()
        return children

    def _load(self, tree: Tree, level: int) -> int:
        self._abandon_leap()
        self.root = 0
        self._make_room(tree.size + level)
        ids = self._intern(_as_big_leaves(tree))
        for k in range(LEAF_LEVEL + 1, level + 1):
            ids = self._intern(ids.take(tree.children(k)))
        return int(ids[-1]) if tree.root else 0

    def _total_small_nodes(self) -> tuple[TotalsByNode, list[tuple[int, int]]]:
        while True:
            large = kernel.measure(self._records, self.root, self.level, self._listed)
            if large != kernel.LIST_TOO_SHORT:
                break
            self._listed = np.zeros((4 * len(self._listed), self._listed.shape[1]), np.int64)
        if len(self._totals) > _MOST_TOTALS:
            self._totals.clear()
        # The list runs from the top down, so the children of the large nodes come next in it.
        # They are at most four for each, on the next two levels.
        rest = self._listed[large : 4 * large + 1]
        levels = np.append(rest[:, 1], 0)
        children = rest[: np.argmax(levels < levels[0] - 1)]
        # They are read by columns, since a list for each row keeps the garbage collector busy.
        nodes, _, *totals = children.T.tolist()
        self._totals.update(zip(nodes, zip(*totals, strict=True), strict=True))
        large_nodes = zip(*self._listed[:large, :2].T.tolist(), strict=True)
        return self._totals, [(node, k) for node, k in large_nodes if node not in self._totals]

    def _tree(self) -> Tree:
        levels = []
        children = self._nodes[[0, self.root], :4]
        for _ in range(self.level, LEAF_LEVEL, -1):
            ids = _distinct(children)
            levels.append(_renamed(ids, children))
            children = self._nodes[ids, :4]
        leaves, quads = _as_small_leaves(self._nodes[ids])
        return Tree(*self.corner, leaves, [quads, *levels[::-1]])

    # Memory

    def _make_room(self, wanted: int) -> None:
        """Grow or collect the table until it has space for more nodes."""
        needed = int(self._state["count"]) + wanted + SPARE_NODES + 1
        if needed < len(self._nodes):
            return
        if len(self._nodes) < self._most:
            room = max(len(self._nodes) * _GROWTH, 2 * needed)
            self._resize(room if room <= self._most // 2 else self._most)
            if needed < len(self._nodes):
                return
        self.collections += 1
        self._totals.clear()
        self._collect(keep_results=True)
        if self._state["count"] + wanted > _FULLEST_WITH_RESULTS * self._most:
            self._collect(keep_results=False)
        self._rehash()
        if self._state["count"] + wanted > _FULLEST * self._most:
            raise memory.too_big()

    def _resize(self, room: int) -> None:
        count = self._state["count"]
        nodes = memory.zeros((room, WORDS), np.uint32)
        is_leaf = memory.zeros((room,), np.bool_)
        nodes[:count] = self._nodes[:count]
        is_leaf[:count] = self._is_leaf[:count]
        self._nodes = nodes
        self._records = nodes.reshape(-1).view(kernel.NODE)
        self._is_leaf = is_leaf
        self._slots = memory.zeros((1 << (room * 3 // 2).bit_length(),), np.uint32)
        self._state["id_mask"] = (1 << room.bit_length()) - 1
        self._rehash()

    def _rehash(self) -> None:
        self._slots[:] = 0
        for part in _slices(0, int(self._state["count"])):
            kernel.rehash(
                self._states, self._records, self._is_leaf, self._slots, part.start, part.stop
            )

    def _collect(self, keep_results: bool) -> None:
        """Keep only what the root and the frames lead to, renumbered. The slots are scratch."""
        count = int(self._state["count"])
        self._frames[_FRAME_NODES][: self._state["level"]] = 0  # The lower frames aren't at work.
        live = self._reachable(FULL_RESULT + 1 if keep_results else FULL_RESULT)
        renamed = self._slots[: count + 1]
        np.cumsum(live, dtype=np.uint32, out=renamed[:count])
        renamed[:count] -= 1
        renamed[count] = UNKNOWN  # which the clipped lookup below gives for UNKNOWN
        kept = 0
        for part in _slices(0, count):
            ids = np.flatnonzero(live[part]) + part.start
            rows = self._nodes[ids]
            is_leaf = self._is_leaf[ids]
            inner = np.flatnonzero(~is_leaf & (ids > 0))
            rows[inner, :PARTIAL_TAG] = renamed.take(rows[inner, :PARTIAL_TAG], mode="clip")
            rows[inner, PARTIAL_TAG] = 0
            if not keep_results:
                rows[inner, FULL_RESULT] = UNKNOWN
            self._nodes[kept : kept + len(ids)] = rows
            self._is_leaf[kept : kept + len(ids)] = is_leaf
            kept += len(ids)
        for field in _FRAME_NODES:
            self._frames[field] = renamed[self._frames[field]]
        self._state["count"] = kept
        self.root = int(renamed[self.root])

    def _reachable(self, links: int) -> NDArray[np.bool_]:
        """Mark what the root and the frames lead to, through each node's first `links` words."""
        live = np.zeros(self._state["count"], np.bool_)
        live[0] = True
        pending = [self._frames[field].ravel() for field in _FRAME_NODES]
        pending.append(np.array([self.root], np.uint32))
        while pending:
            ids = pending.pop()
            ids = ids[ids != UNKNOWN]
            ids = _distinct(ids[~live[ids]])
            live[ids] = True
            ids = ids[~self._is_leaf[ids]]
            pending += [self._nodes[ids[part], :links].ravel() for part in _slices(0, len(ids))]
        return live


def _slices(start: int, end: int) -> Iterator[slice]:
    return (slice(i, min(i + _SLICE, end)) for i in range(start, end, _SLICE))


def _distinct(ids: Ids) -> Ids:
    """Like np.unique, which is several times slower."""
    ordered = np.sort(ids, axis=None)
    first = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return ordered[first]


def _renamed(ids: Ids, children: Ids) -> NDArray[np.int32]:
    """Replace each child by its place among the sorted `ids`."""
    return ids.searchsorted(children).astype(np.int32)


def _as_big_leaves(tree: Tree) -> Ids:
    """Return a tree's 16×16 nodes as rows of cells."""
    quads = tree.leaves[tree.children(LEAF_LEVEL)].view(np.uint8).reshape(-1, 2, 2, 8)
    return quads.swapaxes(2, 3).reshape(-1, 4 * WORDS).view(np.uint32)


def _as_small_leaves(leaves: Ids) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
    """The inverse of `_as_big_leaves`: return 8×8 leaves and the table of nodes above them."""
    quads = leaves.view(np.uint8).reshape(-1, 2, 8, 2).swapaxes(2, 3).reshape(-1, 8)
    small, which = np.unique(quads.view(np.uint64).ravel(), return_inverse=True)
    return small, which.reshape(-1, 4).astype(np.int32)
