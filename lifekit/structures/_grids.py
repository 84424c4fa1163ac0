"""Arrays, which have a slot for every cell of a box, alive or dead."""

from collections.abc import Iterable
from itertools import product

from lifekit._base.box import Box, as_box, bounding_box, intersection, padded, union
from lifekit._base.cells import Cell
from lifekit._base.errors import LimitError, PatternError
from lifekit._base.limits import MAX_ARRAY_AREA
from lifekit.structures._base import Structure, candidates, lives

_EMPTY_BOX = Box(0, 0, 0, 0)


class Grid(Structure):
    """An array over a box, inside a border of dead sentinels. A subclass chooses the box."""

    _box = _EMPTY_BOX

    def _reset(self) -> None:
        super()._reset()
        self._box = _EMPTY_BOX

    def _store(self, cells: list[Cell]) -> int:
        box = self._choose_box(bounding_box(cells))
        width, height = box.width + 2, box.height + 2
        if width * height > MAX_ARRAY_AREA:
            raise LimitError(
                f"An array of {width:,} × {height:,} cells is past the limit of "
                f"{MAX_ARRAY_AREA:,}. Use a structure that holds only the live cells."
            )
        self._box = box
        self._rows = [bytearray(width) for _ in range(height)]
        for x, y in cells:
            self._rows[y - box.y + 1][x - box.x + 1] = 1
        return width * height

    def _find(self, x: int, y: int) -> bool:
        left, top, width, height = self._box
        inside = left <= x < left + width and top <= y < top + height
        return inside and self._rows[y - top + 1][x - left + 1] == 1

    def _step(self, cells: list[Cell]) -> set[Cell]:
        next_cells = set()
        for x, y in self._to_visit(cells):
            # Thanks to the sentinels, no index needs a check, even at the edge of the box.
            i, j = y - self._box.y + 1, x - self._box.x + 1
            above, row, below = self._rows[i - 1 : i + 2]
            neighbors = (
                above[j - 1] + above[j] + above[j + 1]
                + row[j - 1] + row[j + 1]
                + below[j - 1] + below[j] + below[j + 1]
            )  # fmt: skip
            self.lookups += 9
            self.hits += row[j] + neighbors
            if lives(row[j], neighbors):
                next_cells.add((x, y))
        return next_cells

    def _to_visit(self, cells: list[Cell]) -> Iterable[Cell]:
        """Return the cells that a step decides: here, every cell of the box."""
        x, y, width, height = self._box
        return product(range(x, x + width), range(y, y + height))

    def _choose_box(self, bbox: Box | None) -> Box:
        """Return the box to cover, given that of the live cells."""
        raise NotImplementedError


class SentinelGrid(Grid):
    """A fixed array with a border of dead sentinels. Nothing is ever born outside `box`."""

    def __init__(self, box: Box) -> None:
        self._walls = as_box(box)

    def _choose_box(self, bbox: Box | None) -> Box:
        if bbox and intersection(bbox, self._walls) != bbox:
            raise PatternError(
                f"The cells fill {bbox}, which isn't inside this grid's {self._walls}. "
                "Give SentinelGrid a bigger box, or shift the pattern."
            )
        return self._walls


class GrowingGrid(Grid):
    """An array that grows to stay one cell ahead of the pattern, and is scanned whole."""

    def _choose_box(self, bbox: Box | None) -> Box:
        if bbox is None:
            return self._box
        if intersection(bbox, self._box) is None:
            # This is a new pattern somewhere else, so the old box is no use to it.
            return padded(bbox, 1)
        return union(self._box, padded(bbox, 1))


class ShrinkingGrid(Grid):
    """An array that is trimmed to the pattern each generation, and scanned whole."""

    def _choose_box(self, bbox: Box | None) -> Box:
        return padded(bbox, 1) if bbox else _EMPTY_BOX


class ActiveGrid(ShrinkingGrid):
    """An array in which only the live cells and their neighbors are visited."""

    def _to_visit(self, cells: list[Cell]) -> Iterable[Cell]:
        return candidates(cells)
