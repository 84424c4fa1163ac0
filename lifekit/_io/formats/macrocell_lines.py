"""The lines of a macrocell file as arrays. macrocell.py describes the format, and builds the tree.

A file may have millions of lines, so a batch of them is read at once, as an array of character
codes. Only a batch that turns out to be wrong is looked at line by line, to say what is wrong.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifekit._base.errors import PatternError, quoted
from lifekit._io.formats.digits import Positions, numbers_at, stretches
from lifekit._io.formats.lines import batches, error_on
from lifekit._io.formats.notes import Notes
from lifekit._life.storage.blocks import SIDE, Bits
from lifekit._life.storage.nodes import LEAF_LEVEL

DAMAGED = "The file is damaged or cut off: download it again."

_NUMBERS_IN_NODE = 5
_MOST_DIGITS = 9  # Such a number fits in int32.
_LEAF = re.compile(r"[.*]{,8}(?:\$[.*]{,8}){,7}\$*+")
_NODE = re.compile(r"[0-9]{1,9}(?:[ \t]++[0-9]{1,9}){4}")
_TIMELINE = "this is a timeline of many generations. In Golly, delete the timeline and save again."


class NodeLines(NamedTuple):
    """Each array has an entry for each node. Node 0 is empty space."""

    levels: NDArray[np.int32]
    children: NDArray[np.int32]  # The row of a node has its NW, NE, SW and SE.
    bits: Bits  # the cells of a leaf, as in storage/blocks.py
    line_numbers: NDArray[np.int32]


def read_nodes(text: str, start: int, notes: Notes) -> NodeLines:
    parts = [_empty_nodes(np.zeros(1, np.int32))]
    for first_line, batch in batches(text, start):
        if "#" in batch:
            batch = _without_comments(batch, first_line, notes)
        part = _read_batch(batch, first_line)
        if part is None:
            raise _first_mistake(batch, first_line)
        parts.append(part)
    return NodeLines(*map(np.concatenate, zip(*parts, strict=True)))


def _empty_nodes(line_numbers: NDArray[np.int32]) -> NodeLines:
    count = len(line_numbers)
    levels = np.zeros(count, np.int32)
    return NodeLines(levels, np.zeros((count, 4), np.int32), np.zeros(count, "<u8"), line_numbers)


def _without_comments(batch: str, first_line: int, notes: Notes) -> str:
    lines = [line.strip() for line in batch.split("\n")]
    for i, line in enumerate(lines):
        if line.startswith("#FRAMES"):
            raise error_on(first_line + i, _TIMELINE)
        if line.startswith("#"):
            notes.read(line, first_line + i)
            lines[i] = ""
    return "\n".join(lines)


def _read_batch(batch: str, first_line: int) -> NodeLines | None:
    """Return the nodes of some lines, or None if any line is neither a leaf nor a node."""
    codes = np.frombuffer(f" {batch}\n".encode("ascii", "replace"), np.uint8)
    is_digit = codes - np.uint8(ord("0")) < 10
    is_cell = (codes == ord(".")) | (codes == ord("*"))
    is_leaf = is_cell | (codes == ord("$"))
    is_line_end = codes == ord("\n")
    is_space = is_line_end | (codes == ord(" ")) | (codes == ord("\t"))
    if not (is_digit | is_leaf | is_space).all():
        return None

    line_ends = np.flatnonzero(is_line_end)
    leaf_starts, _ = stretches(is_leaf)
    number_starts, number_ends = stretches(is_digit)
    number_lengths = number_ends - number_starts
    leaves_on_line = np.diff(np.searchsorted(leaf_starts, line_ends), prepend=0)
    numbers_on_line = np.diff(np.searchsorted(number_starts, line_ends), prepend=0)
    has_leaf = (leaves_on_line == 1) & (numbers_on_line == 0)
    has_node = (leaves_on_line == 0) & (numbers_on_line == _NUMBERS_IN_NODE)
    is_blank = (leaves_on_line == 0) & (numbers_on_line == 0)
    if not (has_leaf | has_node | is_blank).all() or (number_lengths > _MOST_DIGITS).any():
        return None
    bits = _leaf_bits(codes, is_cell, leaf_starts)
    if bits is None:
        return None

    lines = np.flatnonzero(~is_blank)
    nodes = _empty_nodes((lines + first_line).astype(np.int32))
    leaves = np.flatnonzero(has_leaf[lines])
    nodes.levels[leaves] = LEAF_LEVEL
    nodes.bits[leaves] = bits
    others = np.flatnonzero(has_node[lines])
    numbers = numbers_at(codes, number_ends, number_lengths).reshape(-1, _NUMBERS_IN_NODE)
    nodes.levels[others] = numbers[:, 0]
    nodes.children[others] = numbers[:, 1:]
    return nodes


def _leaf_bits(
    codes: NDArray[np.uint8], is_cell: NDArray[np.bool_], leaf_starts: Positions
) -> Bits | None:
    """Return the cells of the leaves, or None if one is wider or taller than a block."""
    starts, ends = stretches(is_cell)  # These are the rows that aren't empty.
    widths = ends - starts
    first_rows = np.searchsorted(starts, leaf_starts)
    rows_per_leaf = np.diff(first_rows, append=len(starts))
    # A row's y is the number of "$" before it in its leaf, and there all else is cells.
    cells_before = np.concatenate([[0], np.cumsum(widths)])
    others_before_leaf = leaf_starts - cells_before[first_rows]
    ys = starts - cells_before[:-1] - np.repeat(others_before_leaf, rows_per_leaf)
    if (widths > SIDE).any() or (ys >= SIDE).any():
        return None

    # With a bit for each character, a row's cells lie within two neighboring bytes.
    stars = np.packbits(codes == ord("*"), bitorder="little").astype(np.intp)
    stars[:-1] |= stars[1:] << 8
    row_bits = (stars[starts >> 3] >> (starts & 7)) & ((1 << widths) - 1)
    rows = np.zeros(len(leaf_starts) * SIDE, np.uint8)
    rows[np.repeat(np.arange(0, len(rows), SIDE), rows_per_leaf) + ys] = row_bits
    return rows.view("<u8")


def _first_mistake(batch: str, first_line: int) -> PatternError:
    lines = (line.strip(" \t") for line in batch.split("\n"))
    number, line = next(
        (number, line)
        for number, line in enumerate(lines, first_line)
        if not _LEAF.fullmatch(line) and not _NODE.fullmatch(line)
    )
    if line[0] in ".*$":
        expected = "a leaf is up to 8 rows of up to 8 dots and stars"
    else:
        expected = "a node is a level and four node numbers"
    return error_on(number, f"{expected}, not {quoted(line)}. {DAMAGED}")
