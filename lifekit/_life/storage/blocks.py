"""Cells as a flat list of 8×8 blocks.

A block is one uint64, in which bit 8*y + x is the cell (x, y): a byte for each row, top row
first, with the leftmost cell in the lowest bit.

Coordinates have no limit. An array of them is int64 while that is safe, and holds Python integers
beyond. `plus` and `times` do arithmetic that changes between the two as needed.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifekit._base.cells import Cell

Bits = NDArray[np.uint64]
Integers = NDArray[Any]  # int64, or Python ints in an object array where those could overflow

SIDE = 8
INT64_SAFE = 2**62  # int64 holds the sum of any two numbers below this
_BATCH = 4096  # blocks turned into tuples at a time


def plus(values: Integers, offset: int) -> Integers:
    """Add exactly, leaving int64 only where the result needs it."""
    if not len(values):
        return values
    low, high = int(values.min()), int(values.max())
    if max(-low, high, abs(offset)) < INT64_SAFE:
        return values.astype(np.int64, copy=False) + offset
    result: Integers = values.astype(object) + offset
    fits = max(-(low + offset), high + offset) < INT64_SAFE
    return result.astype(np.int64) if fits else result


def times(values: Integers, factor: int) -> Integers:
    """Multiply numbers that are 0 or more exactly, leaving int64 only where needed."""
    fits = max(int(values.max(initial=0)), 1) * factor < INT64_SAFE
    result: Integers = values.astype(np.int64 if fits else object, copy=False) * factor
    return result


def group(columns: Integers, rows: Integers) -> tuple[Integers, Integers, NDArray[np.intp]]:
    """Return the distinct (column, row) places in reading order, and which one each input is."""
    left = int(columns.min(initial=0))
    top = int(rows.min(initial=0))
    columns, rows = plus(columns, -left), plus(rows, -top)
    # Number the places in reading order, since sorting numbers is far quicker than sorting pairs.
    width = int(columns.max(initial=0)) + 1
    keys, which = np.unique(times(rows, width) + columns, return_inverse=True)
    if width >= INT64_SAFE:
        keys = keys.astype(object)
    return plus(keys % width, left), plus(keys // width, top), which


def unpack(bits: Bits) -> NDArray[np.uint8]:
    """Return blocks as an array of 0 and 1, indexed [block, y, x]."""
    rows = np.ascontiguousarray(bits, dtype="<u8").view(np.uint8)
    return np.unpackbits(rows, bitorder="little").reshape(-1, SIDE, SIDE)


def pack(cells: NDArray[Any]) -> Bits:
    """The inverse of `unpack`."""
    return np.packbits(cells.reshape(-1), bitorder="little").view("<u8")


@dataclass(frozen=True, eq=False)
class Blocks:
    """Block i has its top-left cell at (x + 8*columns[i], y + 8*rows[i]).

    Columns and rows are 0 or more. No block is empty, and no two are in one place.
    """

    x: int
    y: int
    columns: Integers
    rows: Integers
    bits: Bits

    @classmethod
    def merged(cls, x: int, y: int, columns: Integers, rows: Integers, bits: Bits) -> "Blocks":
        """Like the constructor, for blocks that may be empty or share a place."""
        columns, rows, which = group(columns, rows)
        together = np.zeros(len(columns), np.uint64)
        np.bitwise_or.at(together, which, bits)
        live = together != 0
        return cls(x, y, columns[live], rows[live], together[live])

    @classmethod
    def from_points(cls, xs: Integers, ys: Integers) -> "Blocks":
        x, y = (int(xs.min()), int(ys.min())) if len(xs) else (0, 0)
        xs, ys = plus(xs, -x), plus(ys, -y)
        bits = np.uint64(1) << ((ys & 7) * SIDE + (xs & 7)).astype(np.uint64)
        return cls.merged(x, y, xs >> 3, ys >> 3, bits)

    @classmethod
    def from_cells(cls, cells: Collection[Cell]) -> "Blocks":
        try:
            flat = np.fromiter(chain.from_iterable(cells), np.int64, 2 * len(cells))
        except OverflowError:
            flat = np.fromiter(chain.from_iterable(cells), object, 2 * len(cells))
        return cls.from_points(flat[0::2], flat[1::2])

    @classmethod
    def from_array(cls, array: NDArray[np.bool_], x: int = 0, y: int = 0) -> "Blocks":
        """Take the true cells of `array[y, x]`, whose first element is the cell (x, y)."""
        packed = np.packbits(array, axis=1, bitorder="little")
        height = (len(packed) + SIDE - 1) // SIDE  # in blocks
        width = packed.shape[1]
        padded = np.zeros((height * SIDE, width), np.uint8)
        padded[: len(packed)] = packed
        # Bring the eight bytes of each block together, and read them as one number.
        by_block = padded.reshape(height, SIDE, width).transpose(0, 2, 1).copy()
        grid = by_block.view("<u8")[:, :, 0]
        rows, columns = np.nonzero(grid)
        return cls(x, y, columns.astype(np.int64), rows.astype(np.int64), grid[rows, columns])

    @property
    def population(self) -> int:
        return int(np.bitwise_count(self.bits).sum())

    def points(self, part: slice = slice(None)) -> tuple[Integers, Integers]:
        """Return the x and the y of the live cells, of all blocks or a slice of them."""
        place = np.flatnonzero(unpack(self.bits[part]).view(np.bool_))
        # From the top, the bits of a place are its block's number, three of y and three of x.
        block = place >> 6
        xs = times(self.columns[part], SIDE)[block] + (place & 7)
        ys = times(self.rows[part], SIDE)[block] + ((place >> 3) & 7)
        return plus(xs, self.x), plus(ys, self.y)

    def cells(self) -> Iterator[Cell]:
        for start in range(0, len(self.bits), _BATCH):
            xs, ys = self.points(slice(start, start + _BATCH))
            yield from zip(xs.tolist(), ys.tolist(), strict=True)
