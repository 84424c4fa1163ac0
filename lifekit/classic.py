"""The Game of Life as plain functions, in the style of introductory tutorials.

A generation is a set of live (x, y) cells, with x running right and y running down.
"""

from __future__ import annotations

import functools
import numbers
import os
import time
from collections.abc import Callable, Iterable
from typing import Any

from lifekit._base.arguments import StepFunction
from lifekit._base.box import Box
from lifekit._base.cells import AROUND, Cell, as_cells
from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._base.limits import MAX_ARRAY_AREA
from lifekit._base.numbers import at_least, generation_count
from lifekit._display.terminal import redraw
from lifekit.core import draw

__all__ = [
    "draw_generation",
    "get_generation",
    "get_generation_optimized",
    "load_pattern",
    "on_array",
    "on_lists",
    "run_simulation",
]


def get_generation(cells: Iterable[Cell]) -> set[Cell]:
    """Return the next generation: collect the candidates, then count around each one.

    >>> sorted(get_generation({(0, 1), (1, 1), (2, 1)}))
    [(1, 0), (1, 1), (1, 2)]
    """
    live = _life_cells(cells)

    # Only a live cell, or a neighbor of one, can be alive in the next generation.
    candidates = set(live)
    for x, y in live:
        for dx, dy in AROUND:
            candidates.add((x + dx, y + dy))

    next_cells = set()
    for x, y in candidates:
        neighbors = 0
        for dx, dy in AROUND:
            if (x + dx, y + dy) in live:
                neighbors += 1
        if neighbors == 3 or (neighbors == 2 and (x, y) in live):
            next_cells.add((x, y))
    return next_cells


def get_generation_optimized(cells: Iterable[Cell]) -> set[Cell]:
    """Return the next generation: each live cell adds 1 to the count of each neighbor.

    >>> sorted(get_generation_optimized({(0, 1), (1, 1), (2, 1)}))
    [(1, 0), (1, 1), (1, 2)]
    """
    live = _life_cells(cells)

    counts: dict[Cell, int] = {}
    for x, y in live:
        for dx, dy in AROUND:
            neighbor = (x + dx, y + dy)
            counts[neighbor] = counts.get(neighbor, 0) + 1

    next_cells = set()
    for cell, neighbors in counts.items():
        if neighbors == 3 or (neighbors == 2 and cell in live):
            next_cells.add(cell)
    return next_cells


def draw_generation(cells: Iterable[Cell], pad: int = 0) -> list[str]:
    """Return the bounding box as rows of "■" and ".", with `pad` dead cells around it.

    >>> draw_generation({(0, 0), (0, 1), (1, 1)})
    ['■.', '■■']
    """
    return draw(cells, pad).split("\n")


def load_pattern(filename: str | os.PathLike[str]) -> set[Cell]:
    """Read a text file of "O" (live) and "." (dead), whose first row and column are 0.

    Lines that start with "!" are comments. `lifekit.load` reads every other format.

    >>> glider = load_pattern("glider.txt")  # doctest: +SKIP
    """
    cells = set()
    rows = [line for line in _read_text(filename).splitlines() if not line.startswith("!")]
    for y, row in enumerate(rows):
        for x, character in enumerate(row.rstrip()):
            if character in "Oo*■":
                cells.add((x, y))
            elif character not in ". ":
                raise PatternError(
                    f'Row {y} of the file has {quoted(character)}, but load_pattern reads "O" '
                    'and ".". For RLE and other formats, use lifekit.load(filename).'
                )
    return cells


def run_simulation(
    initial_cells: Iterable[Cell], generations: int = 100, delay: float = 0.5
) -> None:
    """Show generations 0 to `generations` in one place, `delay` seconds apart.

    >>> run_simulation({(0, 1), (1, 1), (2, 1)}, 10, delay=0.2)  # doctest: +SKIP
    """
    from lifekit._analysis.run import run

    cells = _life_cells(initial_cells)
    last = generation_count(generations)
    if not isinstance(delay, numbers.Real) or not 0 <= delay <= 3600:
        raise PatternError(
            f"delay is in seconds, from 0 to 3600, such as 0.5, not {quoted(delay)}."
        )
    for generation, now in enumerate(run(cells, last, using=get_generation_optimized)):
        redraw([f"Generation: {generation}", *draw_generation(now, pad=1)])
        if generation < last:
            time.sleep(float(delay))


def on_array(function: Callable[[Any], Any], width: int, height: int | None = None) -> StepFunction:
    """Turn a step on an array into a step on a set of cells, for `using=` and `check_step`.

    `function` gets a fresh NumPy array of 0 and 1, indexed [y, x]. It returns the next one, or a
    list of lists, or changes it in place. What happens at the edges is up to it. The grid is square
    without `height`, and is centered on (0, 0), as those of ":T" and ":P" are.

    >>> upside_down = on_array(lambda grid: grid[::-1, :], 5)
    >>> upside_down({(1, 2)})
    {(1, -2)}
    """
    return _OnArray(function, width, height)


def on_lists(function: Callable[[Any], Any], width: int, height: int | None = None) -> StepFunction:
    """Like `on_array`, but `function` gets a fresh list of lists of 0 and 1, indexed [y][x].

    >>> mirrored = on_lists(lambda grid: [row[::-1] for row in grid], 5)
    >>> mirrored({(1, 2)})
    {(-1, 2)}
    """
    return _OnLists(function, width, height)


class _OnArray:
    """A step on a set of cells, which lays them on an array over `box` and calls `function`."""

    public_name = "on_array"

    def __init__(self, function: Callable[[Any], Any], width: int, height: int | None) -> None:
        if not callable(function):
            raise PatternError(
                f"{self.public_name} takes a function first, not {quoted(function)}. "
                f"Write {self.public_name}(my_step, 20), with no parentheses after my_step."
            )
        width = at_least(1, width, "width")
        height = width if height is None else at_least(1, height, "height")
        if width * height > MAX_ARRAY_AREA:
            raise LimitError(f"A grid's limit is {MAX_ARRAY_AREA:,} cells. Use a smaller one.")
        # Take the function's name, so that hints and errors call it what its author does.
        functools.update_wrapper(self, function, updated=())
        self.function = function
        self.box = Box(-(width // 2), -(height // 2), width, height)

    def __call__(self, cells: Iterable[Cell]) -> set[Cell]:
        import numpy as np

        left, top, width, height = self.box
        grid = np.zeros((height, width), int)
        for x, y in as_cells(cells):
            if not (0 <= x - left < width and 0 <= y - top < height):
                raise PatternError(
                    f"The cell {quoted((x, y))} is off the array, where x runs from {left} to "
                    f"{left + width - 1} and y from {top} to {top + height - 1}. "
                    f"Give {self.public_name} a bigger size, or shift the pattern."
                )
            grid[y - top, x - left] = 1
        given = self._as_argument(grid)
        result = self.function(given)
        if result is None:  # The function changed the grid in place.
            result = given
        ys, xs = self._as_grid(result).nonzero()
        return set(zip((xs + left).tolist(), (ys + top).tolist(), strict=True))

    def _as_argument(self, grid: Any) -> Any:
        return grid

    def _as_grid(self, result: Any) -> Any:
        """Return the function's result as an array, if it has the right shape and values."""
        import numpy as np

        wanted = f"The next grid must have {self.box.height} rows of {self.box.width} cells"
        try:
            grid = np.asarray(result)
        except ValueError:
            raise PatternError(f"{wanted}, but its rows differ in length.") from None
        if grid.ndim != 2:
            raise PatternError(f"{wanted}, as an array or a list of lists, not {quoted(result)}.")
        if grid.shape != (self.box.height, self.box.width):
            raise PatternError(f"{wanted}, not {len(grid)} rows of {grid.shape[1]}.")
        wrong_values = grid[(grid != 0) & (grid != 1)]
        if wrong_values.size:
            raise PatternError(f"{wanted}, each 0 or 1, but one is {quoted(wrong_values.item(0))}.")
        return grid


class _OnLists(_OnArray):
    public_name = "on_lists"

    def _as_argument(self, grid: Any) -> Any:
        return grid.tolist()


def _life_cells(cells: Iterable[Cell]) -> set[Cell]:
    """Return the cells as a new set, unless they are a Pattern that follows another rule."""
    rule = getattr(cells, "rule", "B3/S23")
    if rule != "B3/S23":
        raise PatternError(
            f"This pattern's rule is {rule}, but this code knows only Life on the infinite grid. "
            'Use its evolve(), or make it Life first: with_rule("B3/S23").'
        )
    return as_cells(cells)


def _read_text(filename: str | os.PathLike[str]) -> str:
    from lifekit._io.formats.decoding import as_text
    from lifekit._io.reading import content_at

    if not isinstance(filename, str | os.PathLike) or "\n" in str(filename):
        raise PatternError(
            f'load_pattern takes the name of a file, such as "glider.txt", not {quoted(filename)}. '
            "For a drawing that is already text, use lifekit.parse(text)."
        )
    return as_text(content_at(os.fsdecode(filename)))
