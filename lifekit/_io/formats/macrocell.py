"""Macrocell: a quadtree with a line for each distinct node, children before parents.

    [M2] (lifekit)
    #R B3/S23
    .*$..*$***$     node 1: 8×8 cells, with "$" after each row
    4 0 0 0 1       node 2: its level, then its NW, NE, SW and SE nodes; 0 is empty space

The last node is the root. Files of more than two states have no such leaves: their nodes of
level 1 hold four states.
"""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lifekit._base.errors import LimitError
from lifekit._base.limits import MAX_FILE_DIGITS, MAX_FILE_NODES
from lifekit._io.formats.digits import check_reach, format_numbers, too_long
from lifekit._io.formats.lines import SAMPLE, after_comments, batches, error_on
from lifekit._io.formats.macrocell_lines import DAMAGED, NodeLines, read_nodes
from lifekit._io.formats.notes import NO_STATE_6, Notes, comment_lines
from lifekit._life.pattern import Pattern, store_of
from lifekit._life.storage import EMPTY, FEW_CELLS, Store, Tree, best_store, nodes
from lifekit._life.storage.blocks import SIDE, Bits
from lifekit._life.storage.nodes import LEAF_LEVEL
from lifekit._life.storage.tree import level_for

TOO_BIG = "Save a part of the pattern, with crop(box), or use pickle."

_HEADER = re.compile(r"^[ \t]*+\[M2\](?P<rest>.*)", re.IGNORECASE | re.MULTILINE)
_NODE_LINE = re.compile(r"^[ \t]*+[.*$0-9]", re.MULTILINE)
_TOP_LEVEL = (10**MAX_FILE_DIGITS).bit_length() + 1
_BATCH = 1 << 14  # nodes written at a time
_BOUNDARY = 6  # the one state of a History or Super rule that changes how it runs


def find_header(text: str) -> re.Match[str] | None:
    start, _ = after_comments(text)
    return _HEADER.search(text, 0, start + SAMPLE)


def read(text: str, notes: Notes) -> Pattern:
    start = notes.after_header(find_header(text))
    if text.count("\n") >= MAX_FILE_NODES:
        _check_count(sum(len(_NODE_LINE.findall(batch)) for _, batch in batches(text, start)))
    lines = read_nodes(text, start, notes)
    if len(lines.levels) == 1:
        return notes.pattern(EMPTY)
    _check_links(lines)
    if (lines.levels[1:] < LEAF_LEVEL).any():
        _join_states(lines, notes)
    return notes.pattern(_tree(lines))


def _check_count(count: int) -> None:
    if count > MAX_FILE_NODES:
        raise LimitError(f"{count:,} nodes are past the limit of {MAX_FILE_NODES:,}. {TOO_BIG}")


def _check_links(lines: NodeLines) -> None:
    """Refuse nodes that don't make a tree. Node 0 has no line, and is left out of the checks."""

    def refuse(wrong: NDArray[np.bool_], problem: str) -> None:
        if wrong.any():
            node = np.argwhere(wrong)[0, 0] + 1
            raise error_on(int(lines.line_numbers[node]), f"{problem} {DAMAGED}")

    levels = lines.levels[1:, None]
    if levels.max() > _TOP_LEVEL:
        raise too_long()
    refuse(levels < 1, "a node's level is 1 or more.")
    children = lines.children[1:]
    if (levels == 1).any():  # Those hold states, not the numbers of nodes.
        children = np.where(levels > 1, children, 0)
    own_numbers = np.arange(1, len(lines.levels), dtype=np.int32)[:, None]
    refuse(children >= own_numbers, "this node points to one that hasn't been defined yet.")
    skips_a_level = (children > 0) & (lines.levels.take(children) != levels - 1)
    refuse(skips_a_level, "this node's children aren't one level below it.")
    refuse(levels[:-1] >= levels[-1], "the last node, which is the root, leaves this one out.")


def _join_states(lines: NodeLines, notes: Notes) -> None:
    """Fill in the cells of the nodes up to level 3 that are made of states."""
    _check_states(lines, notes)
    for level in range(1, LEAF_LEVEL + 1):
        which = np.flatnonzero(lines.levels == level)
        children = lines.children[which]
        quarters = (children % 2).astype(np.uint64) if level == 1 else lines.bits[children]
        half = 1 << (level - 1)
        shifts = np.array([0, half, half * SIDE, half * SIDE + half], np.uint64)
        lines.bits[which] |= np.bitwise_or.reduce(quarters << shifts, axis=1)


def _check_states(lines: NodeLines, notes: Notes) -> None:
    which = np.flatnonzero(lines.levels == 1)
    states = lines.children[which]
    wrong = np.argwhere((states >= notes.states) | (states == _BOUNDARY))
    if len(wrong):
        node, quarter = wrong[0]
        state = states[node, quarter]
        line = int(lines.line_numbers[which[node]])
        if state < notes.states:
            raise error_on(line, NO_STATE_6)
        raise error_on(line, f"the rule {notes.rule} has no state {state}. Check the #R line.")


def _tree(lines: NodeLines) -> Store:
    """Sort the nodes into a table for each level, as a Tree holds them."""
    top = int(lines.levels[-1])
    order = np.argsort(lines.levels.astype(np.int16), kind="stable")  # 16 bits sort much faster.
    level_starts = np.searchsorted(lines.levels[order], np.arange(top + 2))
    row_of = np.zeros(len(order), np.int32)  # where each node is in the table of its level
    leaves = np.array([0, lines.bits[-1]], np.uint64)
    tables = []
    for level in range(LEAF_LEVEL, top + 1):
        which = np.append(0, order[level_starts[level] : level_starts[level + 1]])
        row_of[which] = np.arange(len(which))
        if level == LEAF_LEVEL:
            leaves = lines.bits[which]
        else:
            tables.append(row_of.take(lines.children.take(which, axis=0)))
    if not tables:  # A root of 8×8 cells or fewer goes in the corner of a bigger one.
        tables = [np.array([[len(leaves) - 1, 0, 0, 0]], np.int32)]
    tree = Tree(*_corner(top), *nodes.deduplicated(leaves, tables))
    return best_store(tree.blocks()) if tree.population <= FEW_CELLS else tree


def _corner(level: int) -> tuple[int, int]:
    """Return the top-left cell of a root."""
    half = 1 << (level - 1)
    return -half, 1 - half


def write(pattern: Pattern) -> Iterator[str]:
    yield f"[M2] (lifekit)\n#R {pattern.rule}\n"
    yield from comment_lines(pattern, "#N ", "#C ")
    box = pattern.bbox
    if box is None:
        return
    check_reach(box)
    side = 2 * max(-box.x, box.x + box.width, 1 - box.y, box.y + box.height - 1)
    level = level_for(side, side)
    tree = store_of(pattern).tree().window(*_corner(level), level)
    _check_count(len(tree.leaves) - 1 + sum(len(table) - 1 for table in tree.levels))
    for start in range(1, len(tree.leaves), _BATCH):
        yield _leaf_lines(tree.leaves[start : start + _BATCH])
    before = 0  # the nodes that come before the level of the children
    written = len(tree.leaves) - 1
    for level, table in enumerate(tree.levels, LEAF_LEVEL + 1):
        for start in range(1, len(table), _BATCH):
            children = table[start : start + _BATCH].astype(np.int64)
            lines = np.insert(np.where(children > 0, children + before, 0), 0, level, axis=1)
            yield format_numbers(lines.ravel(), b"    \n")
        before = written
        written += len(table) - 1


def _leaf_lines(leaves: Bits) -> str:
    """Write leaves, without the dead cells that end a row or the dead rows that end a leaf."""
    rows = leaves.astype("<u8").view(np.uint8).reshape(-1, SIDE, 1)
    rest_of_row = rows >> np.arange(SIDE, dtype=np.uint8)  # each cell and those to its right
    rest_of_leaf = leaves[:, None] >> np.arange(0, SIDE * SIDE, SIDE, dtype=np.uint64)
    # Each row has room for its cells, a "$" and a newline. Zero bytes are dropped at last.
    text = np.zeros((len(leaves), SIDE, SIDE + 2), np.uint8)
    cells = np.frombuffer(b".*", np.uint8)[rest_of_row & 1]
    text[:, :, :SIDE] = np.where(rest_of_row > 0, cells, 0)
    text[:, :, SIDE] = np.where(rest_of_leaf > 0, ord("$"), 0)
    text[:, -1, -1] = ord("\n")
    return text.tobytes().translate(None, b"\0").decode()
