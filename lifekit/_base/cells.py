"""Turning what users give as cells into a set of exact (x, y) pairs."""

import os
from collections.abc import Iterable, Mapping, Sized
from typing import Any

from lifekit._base.box import Box, as_cell, bounding_box, padded
from lifekit._base.errors import LimitError, PatternError, digits, quoted
from lifekit._base.limits import MAX_DRAWN_AREA
from lifekit._base.numbers import at_least

Cell = tuple[int, int]

AROUND = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)]

_FROM_ARRAY = "For a grid of 0 and 1, use Pattern.from_array(grid)."


def as_cells(cells: Any) -> set[Cell]:
    """Return a new set of (x, y) pairs of ints."""
    items = _items(cells)
    if all(
        type(cell) is tuple and len(cell) == 2 and type(cell[0]) is type(cell[1]) is int
        for cell in items
    ):
        return set(items)
    refuse_several_patterns(items)
    first = next(iter(items))
    if isinstance(first, str):
        raise PatternError(
            f"Cells are (x, y) pairs, not text such as {quoted(first)}. "
            'For the rows of a drawing, use parse("\\n".join(rows)).'
        )
    if not isinstance(first, Iterable):
        raise PatternError(
            f"Cells are (x, y) pairs, not {quoted(first)}. "
            "Put even a single cell in a list or a set: [(3, 4)]."
        )
    if isinstance(first, Sized) and len(first) != 2:
        raise PatternError(f"Cells are (x, y) pairs, not {quoted(first)}. {_FROM_ARRAY}")
    return {as_cell(cell) for cell in items}


def refuse_several_patterns(value: object) -> None:
    """Raise if this is a collection of patterns, as `a, b` makes one."""
    if isinstance(value, list | tuple | set) and hasattr(next(iter(value), None), "bbox"):
        raise PatternError(
            "That is a collection of patterns, where one is needed. "
            "Join them with |, as in a | b, and not with commas."
        )


def _items(cells: Any) -> set[Any] | frozenset[Any] | list[Any]:
    if isinstance(cells, set | frozenset | list):
        return cells
    if isinstance(cells, str | bytes | os.PathLike):
        raise PatternError(
            f"Cells are (x, y) pairs, not text such as {quoted(cells)}. Use pattern(name) for a "
            "catalog name, parse(text) for an RLE or a drawing, or load(path) for a file."
        )
    if isinstance(cells, Mapping) and cells:
        raise PatternError(
            "Cells are (x, y) pairs, not a dict. "
            "For a dict of cells, give the live ones: {cell for cell in grid if grid[cell]}."
        )
    if {"x", "y"} <= set(getattr(cells, "columns", ())):
        return list(zip(cells["x"].tolist(), cells["y"].tolist(), strict=True))
    if "population" in getattr(cells, "columns", ()):
        raise PatternError(
            "That is a table about patterns, not a pattern. Use plot_history(table) for the curves "
            "of a history, or p.evolve(n) for the cells at generation n."
        )
    if hasattr(cells, "shape") and cells.shape != (0,):
        if getattr(cells, "dtype", None) == "bool":
            raise PatternError(f"An array of True and False isn't coordinates. {_FROM_ARRAY}")
        if len(cells.shape) != 2 or cells.shape[1] != 2:
            raise PatternError(
                f"An array of cells has one (x, y) row for each, so its shape is (N, 2), "
                f"not {tuple(cells.shape)}. {_FROM_ARRAY}"
            )
        array = cells.to_numpy() if hasattr(cells, "to_numpy") else cells
        return [(x, y) for x, y in array.tolist()]
    if not isinstance(cells, Iterable):
        raise PatternError(
            f"Cells are (x, y) pairs, such as {{(0, 0), (1, 0), (2, 0)}}, not {quoted(cells)}."
        )
    return list(cells)


def cells_in_frame(cells: Any, pad: Any) -> tuple[set[Cell], Box | None]:
    """Return the cells to draw as text, and their bounding box with a margin of `pad`."""
    margin = at_least(0, pad, "pad")
    # A Pattern knows its box, so a huge one is refused before its cells are listed.
    live = None if hasattr(cells, "bbox") else as_cells(cells)
    box = cells.bbox if live is None else bounding_box(live)
    if box is None:
        return set(), None
    box = padded(box, margin)
    if box.width * box.height > MAX_DRAWN_AREA:
        raise LimitError(
            f"A drawing of {digits(box.width)} × {digits(box.height)} cells is past the limit of "
            f"{MAX_DRAWN_AREA:,}. Use show(), or draw a part: Pattern(cells).crop(box)."
        )
    return as_cells(cells) if live is None else live, box
