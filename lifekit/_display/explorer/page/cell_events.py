"""A run as each cell's events: the frames at which it is born, dies, is born again, and so on.

From these, cell_events.js can tell at once which cells are alive in any frame, how old they are,
and which have been alive. The grid is cut into tiles of 64 × 64 cells, numbered as they come into
use. A cell's number is 4096 times its tile's, plus 64 y + x within the tile, so it stays small
wherever the cell is.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifekit._base.cells import Cell
from lifekit._display.explorer.connection.messages import as_text
from lifekit._display.explorer.viewing.frames import deflated
from lifekit._life.storage import Store
from lifekit._life.storage.blocks import group, plus

_TILE_BITS = 6
_TILE_SIDE = 1 << _TILE_BITS
_TILE_COST = 30  # the events that take as much room as a tile's place
_FRAME_BITS = 16


class CellEvents:
    def __init__(self) -> None:
        self._tile_numbers: dict[Cell, int] = {}
        self._alive: NDArray[np.int64] = np.zeros(0, np.int64)
        # For each frame, its events: a cell's number, with the frame's number in the low bits.
        self._events: list[NDArray[np.int64]] = []
        self._count = 0

    @property
    def cost(self) -> int:
        """How many births and deaths there are, with an allowance for their places."""
        return self._count + _TILE_COST * len(self._tile_numbers)

    def add(self, store: Store) -> None:
        """Add the next frame."""
        alive = self._cell_numbers(store) if store.population else np.zeros(0, np.int64)
        changed = np.setxor1d(self._alive, alive, assume_unique=True)
        frame = len(self._events)
        self._events.append(changed << _FRAME_BITS | frame)
        self._alive = alive
        self._count += len(changed)

    def _cell_numbers(self, store: Store) -> NDArray[np.int64]:
        xs, ys = store.blocks().points()
        left = int(xs.min()) >> _TILE_BITS
        top = int(ys.min()) >> _TILE_BITS
        columns, rows, tile_of_cell = group(
            plus(xs >> _TILE_BITS, -left), plus(ys >> _TILE_BITS, -top)
        )
        known = self._tile_numbers
        tiles = [
            known.setdefault((left + column, top + row), len(known))
            for column, row in zip(columns.tolist(), rows.tolist(), strict=True)
        ]
        last = _TILE_SIDE - 1
        within_tile = ((ys & last) * _TILE_SIDE + (xs & last)).astype(np.int64)
        tile_starts = np.array(tiles, np.int64) * _TILE_SIDE**2
        numbers: NDArray[np.int64] = tile_starts[tile_of_cell] + within_tile
        return numbers

    def packed(self) -> dict[str, Any]:
        """Return the cells in order, how many events each has, and the frames between those."""
        events = np.concatenate(self._events)
        events.sort()
        frames = events.astype(np.uint16)
        cells = np.right_shift(events, _FRAME_BITS, out=events)  # in place, as it can be large
        is_new_cell = np.ones(len(cells), bool)
        is_new_cell[1:] = cells[1:] != cells[:-1]
        firsts = np.flatnonzero(is_new_cell)
        waits = np.diff(frames, prepend=np.uint16(0))
        waits[firsts] = frames[firsts]
        return {
            "tiles": [as_text(tile) for tile in self._tile_numbers],
            "cells": _deflated_planes(np.diff(cells[firsts], prepend=0), "<u4"),
            "counts": _deflated_planes(np.diff(firsts, append=len(cells)), "<u2"),
            "waits": _deflated_planes(waits, "<u2"),
        }


def _deflated_planes(numbers: NDArray[Any], dtype: str) -> bytes:
    """Deflate small numbers: first all their lowest bytes, then the next, which are mostly 0."""
    planes = numbers.astype(dtype).view(np.uint8).reshape(-1, np.dtype(dtype).itemsize).T
    return deflated(planes.tobytes())
