"""What is near a place: the nearest live cell, and the names of the objects."""

import heapq

from lifekit._analysis.naming import speed_in_words
from lifekit._analysis.objects import Object, objects_in
from lifekit._base.box import Box
from lifekit._base.cells import Cell
from lifekit._base.errors import LimitError
from lifekit._display.explorer.connection.messages import NamedObject, Names, as_text
from lifekit._life.pattern import Pattern, store_of
from lifekit._life.storage import CellSet
from lifekit._life.storage.blocks import SIDE
from lifekit._life.storage.nodes import LEAF_LEVEL

MAX_NAMED_CELLS = 6_000  # in and around the view
_CANDIDATES = 24  # squares that the search for the nearest cell keeps at each level


def nearest(p: Pattern, to: Cell) -> Cell | None:
    """Return a live cell that is nearest to a place, or in a huge pattern very nearly so."""

    def distance(x: int, y: int, side: int = 1) -> int:
        """Return the squared distance to the square with that top-left corner."""
        dx = max(x - to[0], to[0] - (x + side - 1), 0)
        dy = max(y - to[1], to[1] - (y + side - 1), 0)
        return dx * dx + dy * dy

    store = store_of(p)
    if isinstance(store, CellSet) or not p:
        return min(store, key=lambda cell: (distance(*cell), cell), default=None)
    # Go down the quadtree level by level, keeping only the nearest squares that have cells.
    tree = store.tree()
    squares = [(tree.x, tree.y, tree.root)]
    for level in range(tree.level, LEAF_LEVEL, -1):
        half = 1 << (level - 1)
        children = tree.children(level)
        quarters = [
            (x + i % 2 * half, y + i // 2 * half, child)
            for x, y, node in squares
            for i, child in enumerate(children[node].tolist())
            if child
        ]
        ranked = [(distance(x, y, half), (x, y, node)) for x, y, node in quarters]
        squares = [square for _, square in heapq.nsmallest(_CANDIDATES, ranked)]
    leaves = [(x, y, int(tree.leaves[node])) for x, y, node in squares]
    cells = [
        (x + bit % SIDE, y + bit // SIDE)
        for x, y, leaf in leaves
        for bit in range(SIDE * SIDE)
        if leaf & (1 << bit)
    ]
    return min(cells, key=lambda cell: distance(*cell))


def names_in(p: Pattern, box: Box, whole: bool) -> Names | None:
    """Name each object in a box, which may be the `whole` view. Return None if too many."""
    try:
        found = objects_in(p, box, MAX_NAMED_CELLS)
    except LimitError:
        return None
    objects = [
        NamedObject(box=as_text(each.box), name=each.label, nature=_nature(each))
        for each in found
        if each.label != "active"
    ]
    return Names(box=as_text(box), objects=objects, whole=whole)


def _nature(each: Object) -> str:
    if each.period is None:
        return "still changing"
    if each.dx or each.dy:
        return speed_in_words(each.period, each.dx or 0, each.dy or 0)
    return each.kind if each.period == 1 else f"period {each.period}"
