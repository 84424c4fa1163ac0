"""Lesson 2: Write Life yourself."""

from collections.abc import Iterable
from itertools import product
from typing import Any

from lifekit._base.cells import AROUND, Cell
from lifekit._io.catalog import pattern
from lifekit.core import draw
from lifekit.exercises._functions import Model, expect_function
from lifekit.exercises._judging import exercise
from lifekit.exercises._models import ALWAYS_TRUE, CORNERS, SIDES, SQUARE, box_of, moved, next_state


@exercise("neighbors")
def _neighbors(answer: Any) -> str:
    def around(offsets: Iterable[Cell]) -> Model:
        return lambda cell: set(moved(offsets, *cell))

    mistakes = {
        around(SQUARE): "A cell isn't its own neighbor. Leave out the offset (0, 0).",
        around(SIDES): "The four diagonal neighbors are missing.",
        around(CORNERS): (
            "Only the four diagonal neighbors are there. An offset counts when either of its "
            "two numbers isn't 0, and not only when both aren't."
        ),
        around([(-1, -1), (-1, 0), (0, -1)]): (
            "No offset reaches 1. If you use `range(a, b)`, remember that it stops before `b`."
        ),
        lambda cell: set(AROUND): "Those are the offsets alone. Add them to `x` and `y`.",
        lambda cell: around(AROUND)(cell[::-1]): "x and y are swapped. A cell is `(x, y)`.",
    }
    cases = [[(5, 7)], [(0, 0)], [(-3, 10**20)], [(4, 4)], [(1, -1)]]
    expect_function(answer, around(AROUND), cases, mistakes)
    return "It works anywhere on the grid, since Python's integers never run out."


@exercise("next-state")
def _next_state(answer: Any) -> str:
    mistakes = {
        lambda alive, n: next_state(True, n): "A dead cell is treated just like a live one.",
        lambda alive, n: next_state(False, n): "A live cell is treated just like a dead one.",
        lambda alive, n: next_state(not alive, n): "The rules for live and dead cells are swapped.",
        lambda alive, n: alive and next_state(alive, n): "No dead cell is ever born.",
        lambda alive, n: True: f"Every cell lives, whatever its count. {ALWAYS_TRUE}",
        lambda alive, n: alive or n == 3: f"No live cell ever dies. {ALWAYS_TRUE}",
    }
    expect_function(answer, next_state, product((True, False), range(9)), mistakes)
    return "Right for all 18 cases: alive or dead, with 0 to 8 live neighbors."


@exercise("draw")
def _draw(answer: Any) -> str:
    every = slice(None)
    but_last = slice(-1)

    def cut(rows: slice, columns: slice) -> Model:
        return lambda cells: "\n".join(row[columns] for row in draw(cells).split("\n")[rows])

    def by_pairs(*, top: bool, bottom: bool) -> Model:
        """Model taking the top row from `min(cells)`, or the bottom one from `max(cells)`."""

        def model(cells: set[Cell]) -> str:
            true_top = min(y for _, y in cells)
            start = min(cells)[1] - true_top if top else None
            stop = max(cells)[1] - true_top + 1 if bottom else None
            return str(cut(slice(start, stop), every)(cells))

        return model

    def looks_up_swapped(cells: set[Cell]) -> str:
        left, top, width, height = box_of(cells)
        xs, ys = range(left, left + width), range(top, top + height)
        return "\n".join("".join("■" if (y, x) in cells else "." for x in xs) for y in ys)

    short = "missing. If you use `range(a, b)`, remember that it stops before `b`."
    pairs = (
        "`min(cells)` and `max(cells)` compare x first, so they find the leftmost and the "
        "rightmost cell. For the top and the bottom, compare the y values alone."
    )
    mistakes = {
        lambda c: draw({(y, x) for x, y in c}): "Rows and columns are swapped. Each row is one y.",
        lambda c: draw({(x, -y) for x, y in c}): "It is upside down. The smallest y is on top.",
        lambda c: draw({(-x, y) for x, y in c}): "It is mirrored. The smallest x is on the left.",
        looks_up_swapped: "It looks up `(y, x)` in the set, where a cell is `(x, y)`.",
        cut(but_last, but_last): f"The last row and the last column are {short}",
        cut(but_last, every): f"The last row is {short}",
        cut(every, but_last): f"The last column is {short}",
        by_pairs(top=True, bottom=True): (
            f"The rows run from the leftmost cell's to the rightmost's. {pairs}"
        ),
        by_pairs(top=True, bottom=False): f"The rows begin with the leftmost cell's. {pairs}",
        by_pairs(top=False, bottom=True): f"The rows end with the rightmost cell's. {pairs}",
    }
    hook = {(0, 0), (0, 1), (1, 1), (2, 1)}
    shapes = [hook, pattern("glider").cells, {(0, 0), (2, 3)}, {(0, 1), (1, 0), (1, 4), (3, 2)}]
    shapes += [{(0, 2), (1, 0)}, {(0, 0)}]
    cases = [[set(moved(shape, *to))] for to in [(0, 0), (-5, -2), (3, 7)] for shape in shapes]
    expect_function(answer, draw, cases, mistakes)
    return "It draws the right way around, wherever the pattern is."
