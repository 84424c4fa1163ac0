"""Cells on their way from and to the flat formats, which are all but macrocell.

Such a file may hold a hundred million cells, so they never become Python tuples. Readers hand
batches of cells or runs to a `Canvas`, which packs them into blocks of 8×8 (see storage/blocks.py).
Writers get batches from `in_reading_order`.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from lifekit._base.cells import Cell
from lifekit._base.errors import LimitError
from lifekit._base.limits import MAX_FLAT_CELLS
from lifekit._io.formats.decoding import USE_MACROCELL
from lifekit._io.formats.digits import check_reach, integers
from lifekit._io.formats.lines import BATCH
from lifekit._life.pattern import Pattern
from lifekit._life.storage import EMPTY, Blocks, CellSet, Store, best_store
from lifekit._life.storage.blocks import INT64_SAFE, SIDE, Bits, Integers, plus, times

_BLOCKS_AT_A_TIME = 1 << 14
# Painting a batch on an array of blocks beats sorting it, up to this many blocks for each piece.
_BLOCKS_PER_PIECE = 16
# Cells that span more than this make a deep tree, which is slow to build. A few stay as a set.
_WIDE_SPAN = 2**32
_FEW_SCATTERED_CELLS = 1_000_000
_SHIFT = 3  # A shift by this divides by SIDE, and is much quicker.
_WITHIN_BLOCK = SIDE - 1


def _check_cells(population: int, span: int) -> None:
    """Refuse too many cells. Where their span outgrows int64, each takes more memory."""
    is_wide = span >= INT64_SAFE
    limit = 4 * MAX_FLAT_CELLS // span.bit_length() if is_wide else MAX_FLAT_CELLS
    if population > limit:
        far = " so far apart" if is_wide else ""
        raise LimitError(
            f"The pattern is past the limit of {limit:,} cells{far} for this format. "
            + USE_MACROCELL
        )


def check_writable(pattern: Pattern) -> None:
    """Refuse to write what couldn't be read again."""
    if box := pattern.bbox:
        check_reach(box)
        _check_cells(pattern.population, max(box.width, box.height))


class Canvas:
    """Collects live cells, a batch at a time, and keeps them as blocks."""

    def __init__(self) -> None:
        self._parts: list[Blocks] = []  # all on one grid of blocks, through the first cell
        self._origin = (0, 0)
        self._population = 0
        self._span = 0

    def add_each(self, cells: Iterable[Cell]) -> None:
        """Add cells that come one by one."""
        numbers = chain.from_iterable(cells)
        while batch := list(islice(numbers, BATCH)):
            self.add_cells(integers(batch[0::2]), integers(batch[1::2]))

    def add_cells(self, xs: Integers, ys: Integers) -> None:
        """Add live cells, of which some may be repeated."""
        self.add_runs(xs, ys, np.ones(len(xs), np.int64), may_overlap=True)

    def add_runs(self, xs: Integers, ys: Integers, lengths: Integers, *, may_overlap: bool) -> None:
        """Add runs of live cells that go right from each (x, y)."""
        if not len(xs):
            return
        if not self._parts:
            self._origin = int(xs[0]), int(ys[0])
        x, y = self._origin
        left, right = int(xs.min()), int(xs.max())
        top, bottom = int(ys.min()), int(ys.max())
        self._span = max(self._span, right - x, x - left, bottom - y, y - top)
        self._population += int(lengths.sum())
        _check_cells(self._population, self._span)

        left -= (left - x) % SIDE
        top -= (top - y) % SIDE
        lengths = lengths.astype(np.int64, copy=False)
        pieces = _pieces(plus(xs, -left), plus(ys, -top), lengths)
        join = np.bitwise_or if may_overlap else np.add  # NumPy is quicker at adding.
        self._parts.append(_as_blocks(left, top, pieces, join))

    def store(self) -> Store:
        if not self._parts:
            return EMPTY
        blocks = self._parts[0] if len(self._parts) == 1 else self._together()
        self._parts = []
        if self._span > _WIDE_SPAN and self._population <= _FEW_SCATTERED_CELLS:
            return CellSet(frozenset(blocks.cells()))
        return best_store(blocks)

    def _together(self) -> Blocks:
        x = min(part.x for part in self._parts)
        y = min(part.y for part in self._parts)
        columns = np.concatenate([plus(part.columns, (part.x - x) // SIDE) for part in self._parts])
        rows = np.concatenate([plus(part.rows, (part.y - y) // SIDE) for part in self._parts])
        bits = np.concatenate([part.bits for part in self._parts])
        self._parts = []
        return Blocks.merged(x, y, columns, rows, bits)


class _Pieces(NamedTuple):
    """Parts of runs that each lie within one block."""

    columns: Integers
    rows: Integers
    bits: Bits


def _pieces(xs: Integers, ys: Integers, lengths: Integers) -> list[_Pieces]:
    """Cut runs where they cross from block to block. Return their first pieces, and the others."""
    columns = xs >> _SHIFT
    rows = ys >> _SHIFT
    starts = (xs & _WITHIN_BLOCK).astype(np.int64, copy=False)
    ends = starts + lengths  # These count from the left of the run's first block.
    row_shifts = ((ys & _WITHIN_BLOCK) << _SHIFT).astype(np.int64, copy=False)
    first_bits = ((1 << np.minimum(ends, SIDE)) - (1 << starts)) << row_shifts

    long_runs = np.flatnonzero(ends > SIDE)
    more_blocks = ((ends[long_runs] - 1) >> _SHIFT).astype(np.intp)  # np.repeat takes only intp.
    run = np.repeat(long_runs, more_blocks)
    pieces_before = np.repeat(np.cumsum(more_blocks) - more_blocks, more_blocks)
    nth = np.arange(1, len(run) + 1) - pieces_before  # 1, 2, 3 and so on within each run
    later_bits = ((1 << np.minimum(ends[run] - nth * SIDE, SIDE)) - 1) << row_shifts[run]
    return [
        _Pieces(columns, rows, first_bits.view(np.uint64)),
        _Pieces(columns[run] + nth, rows[run], later_bits.view(np.uint64)),
    ]


def _as_blocks(x: int, y: int, pieces: list[_Pieces], join: np.ufunc) -> Blocks:
    """Like `Blocks.merged`, but where pieces lie close, paint them and so spare the sorting."""
    width = max(int(some.columns.max(initial=0)) for some in pieces) + 1
    height = max(int(some.rows.max(initial=0)) for some in pieces) + 1
    if width * height > _BLOCKS_PER_PIECE * sum(len(some.bits) for some in pieces):
        columns, rows, bits = map(np.concatenate, zip(*pieces, strict=True))
        return Blocks.merged(x, y, columns, rows, bits)
    painted = np.zeros(width * height, np.uint64)
    for some in pieces:
        join.at(painted, some.rows * width + some.columns, some.bits)
    live = np.flatnonzero(painted != 0).astype(np.int64, copy=False)
    return Blocks(x, y, live % width, live // width, painted[live])


def in_reading_order(store: Store, left: int = 0, top: int = 0) -> Iterator[tuple[Integers, ...]]:
    """Yield the x and the y of the cells, measured from (left, top), a batch at a time."""
    blocks = store.blocks()
    order = np.lexsort((blocks.columns, blocks.rows))
    columns, rows = blocks.columns[order], blocks.rows[order]
    row_bits = blocks.bits[order].astype("<u8").view(np.uint8).reshape(-1, SIDE)
    start = 0
    while start < len(rows):
        # A band is whole rows of blocks. Each of its strips is one row of one block.
        last_row = rows[min(start + _BLOCKS_AT_A_TIME, len(rows)) - 1]
        end = int(np.searchsorted(rows, last_row, "right"))
        block, line = np.nonzero(row_bits[start:end])
        block += start
        ys = times(rows[block], SIDE) + line
        strips = np.argsort(ys, kind="stable")
        for first in range(0, len(strips), _BLOCKS_AT_A_TIME):
            some = strips[first : first + _BLOCKS_AT_A_TIME]
            cells = np.unpackbits(row_bits[block[some], line[some]], bitorder="little")
            live = np.flatnonzero(cells.view(np.bool_))
            strip = live >> _SHIFT
            xs = times(columns[block[some]], SIDE)[strip] + (live & _WITHIN_BLOCK)
            yield plus(xs, blocks.x - left), plus(ys[some][strip], blocks.y - top)
        start = end
