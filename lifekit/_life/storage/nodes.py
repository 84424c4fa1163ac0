"""Whole-level operations on the node tables of a quadtree (see tree.py for the layout)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifekit._base.errors import LimitError
from lifekit._base.limits import MAX_TREE_NODES
from lifekit._life.storage.blocks import INT64_SAFE, SIDE, Bits

Nodes = NDArray[np.int32]  # a row of four children for each node: NW, NE, SW, SE
Tables = tuple[Bits, list[Nodes]]

LEAF_LEVEL = 3  # a node of level k is 2**k cells wide
_EVERY_ROW = 0x0101010101010101  # Multiplying a byte by this repeats it in each row of a block.


def check_size(count: int) -> None:
    if count > MAX_TREE_NODES:
        raise LimitError(
            f"These cells are too many and too scattered: they need more than the limit of "
            f"{MAX_TREE_NODES:,} quadtree nodes. Work on a part of the pattern."
        )


def distinct(rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Return the distinct rows, a row of zeros first, and the place of each input among them."""
    rows = np.concatenate([np.zeros((1, rows.shape[1]), rows.dtype), rows])
    # Read each row as the digits of one number, since sorting numbers is far quicker than sorting
    # rows. Whenever another digit could overflow, replace the numbers so far by their ranks.
    base = int(rows.max()) + 1
    keys = rows[:, 0].astype(np.int64)
    bound = base  # Every key is below this.
    for column in rows.T[1:]:
        if bound * base >= INT64_SAFE:
            _, ranks = np.unique(keys, return_inverse=True)
            keys = ranks.astype(np.int64)  # Ranks are intp, which may have 32 bits.
            bound = len(rows)
        keys = keys * base + column
        bound *= base
    found, which = np.unique(keys, return_inverse=True)
    result = np.empty((len(found), rows.shape[1]), rows.dtype)
    result[which] = rows
    return result, which[1:]


def deduplicated(leaves: Bits, levels: list[Nodes]) -> Tables:
    """Merge equal nodes, and turn every empty node into node 0. The top keeps only its root."""
    leaves, renamed = np.unique(leaves, return_inverse=True)
    result = []
    for nodes in [*levels[:-1], levels[-1][-1:]]:
        nodes, renamed = distinct(renamed[nodes].astype(np.int32))
        result.append(nodes)
    return leaves, result


def build_top_down(
    top: list[int],
    level: int,
    split: Callable[[Nodes, int], Nodes],
    leaves: Callable[[Nodes], Bits],
) -> Tables:
    """Build a tree from the top down, each of whose nodes is made from a few existing nodes.

    `top` lists the ingredients of the root. `split(ingredients, level)` takes a row of them for
    each new node and returns those of its children, indexed [node, child, ingredient].
    `leaves(ingredients)` makes the new leaves.
    """
    ingredients = np.array([[0] * len(top), top], np.int32)
    levels = []
    total = 0
    for k in range(level, LEAF_LEVEL, -1):
        total += len(ingredients)
        check_size(total)
        ingredients, which = distinct(split(ingredients, k).reshape(-1, len(top)))
        levels.append(which.reshape(-1, 4).astype(np.int32))
    return deduplicated(leaves(ingredients), levels[::-1])


def block_at_offset(quads: Bits, dx: int, dy: int) -> Bits:
    """Return the 8×8 block at offset (dx, dy) in each row of four leaves."""
    nw, ne, sw, se = quads.T
    north: Bits = nw
    south: Bits = sw
    if dx:
        from_west = np.uint64((0xFF >> dx) * _EVERY_ROW)
        north = ((nw >> dx) & from_west) | ((ne << (SIDE - dx)) & ~from_west)
        south = ((sw >> dx) & from_west) | ((se << (SIDE - dx)) & ~from_west)
    if not dy:
        return north
    rows_above = np.uint64(SIDE * dy)  # in bits
    rows_below = np.uint64(SIDE * (SIDE - dy))
    return (north >> rows_above) | (south << rows_below)
