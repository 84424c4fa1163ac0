"""Lesson 5: Edges change everything."""

from functools import cache
from itertools import count
from typing import Any

from lifekit._analysis.run import run
from lifekit._io.catalog import pattern
from lifekit._life.pattern import Pattern
from lifekit.exercises._answers import as_number, as_whole, expect_number
from lifekit.exercises._feedback import Wrong
from lifekit.exercises._functions import expect_function
from lifekit.exercises._judging import exercise
from lifekit.exercises._lessons.measures import history, period


@exercise("torus-wrap")
def _torus_wrap(answer: Any) -> str:
    def once(place: int, size: int) -> int:
        if place < 0:
            return place + size
        return place - size if place >= size else place

    mistakes = {
        lambda c, w, h: (c[0] % h, c[1] % w): (
            "The sizes are swapped. x wraps at the width, and y at the height."
        ),
        lambda c, w, h: (c[1] % h, c[0] % w): "That is `(y, x)`. A cell is `(x, y)`.",
        lambda c, w, h: c: "The cell comes back unchanged. A remainder brings it onto the grid.",
        lambda c, w, h: (once(c[0], w), once(c[1], h)): (
            "That goes around only once, but the cell may be any number of laps away."
        ),
        lambda c, w, h: (min(max(c[0], 0), w - 1), min(max(c[1], 0), h - 1)): (
            "That stops the cell at the edge. It should come in from the other side."
        ),
    }
    cells = [(3, 5), (12, 0), (0, 8), (-1, -1), (11, 7), (40, -20), (-30, 50)]
    cases = [(cell, *size) for size in [(12, 8), (5, 9)] for cell in cells]
    expect_function(answer, lambda c, w, h: (c[0] % w, c[1] % h), cases, mistakes)
    return "Wrap each neighbor like that, and your step function from lesson 2 runs on a torus."


@exercise("torus-lap")
def _torus_lap(answer: Any) -> str:
    lap = period(pattern("glider").with_rule("B3/S23:T12,8"))
    facts = {lap // 4: "That is how many cells it travels. How long does each take?"}
    given = as_number(answer)
    in_its_column = given > 0 and given % (4 * 12) == 0
    in_its_row = given > 0 and given % (4 * 8) == 0
    if in_its_column and in_its_row:
        facts[given] = "It is home then, but not for the first time."
    elif in_its_column:
        facts[given] = "By then it is back in its column, but not in its row."
    elif in_its_row:
        facts[given] = "By then it is back in its row, but not in its column."
    method = "Find the first distance that is a multiple of both sides, and how long that takes."
    expect_number(answer, lap, method, facts)
    return "Two laps across and three laps down. On a torus, a spaceship is an oscillator."


@exercise("parting")
def _parting(answer: Any) -> str:
    mistakes = {
        lambda a, b: 0: (
            "It returns 0 for every pair. Either the count never goes up, or the loop never runs, "
            "as when it compares the patterns, which are never equal, and not their `.cells`."
        ),
        lambda a, b: _first_difference(a, b) - 1: "That is the last generation that they share.",
        lambda a, b: _first_difference(a, b) + 1: "Every result is one too large. Start from 0.",
    }
    r = pattern("r-pentomino")
    cases = [
        (r, r.with_rule(f"B3/S23:{grid}")) for grid in ("P12,12", "T20,20", "P30,16", "P60,60")
    ]
    cases.append((pattern("glider"), pattern("glider").with_rule("B3/S23:T12,12")))
    cases += [(r.with_rule("B3/S23:P13,13"), r), (r, r.with_rule("B3/S23:P6,6"))]
    expect_function(answer, _first_difference, cases, mistakes, searches=True)
    return "Until that generation, nothing in the pattern shows which world it is in."


@cache
def _first_difference(a: Pattern, b: Pattern) -> int:
    pairs = zip(run(a, count()), run(b, count()), strict=True)
    return next(n for n, (one, other) in enumerate(pairs) if one.cells != other.cells)


@exercise("big-enough")
def _big_enough(answer: Any) -> str:
    table = history("r-pentomino", 1103)
    lowest = table[["min_x", "min_y"]].min(axis="columns")
    highest = table[["max_x", "max_y"]].max(axis="columns")
    low, high = int(lowest.min()), int(highest.max())
    size = as_whole(answer)
    smallest = 2 * high + 1 if high >= -low else -2 * low
    if size == smallest:
        return f"{size**2:,} cells of grid, for a pattern that began with five."
    if size == smallest + 1:
        raise Wrong("That is big enough, but an odd size can do better.")
    if size > smallest:
        raise Wrong("That is big enough, but a smaller grid is too.")
    if size < 1:
        raise Wrong("The size is a number of cells, so it is 1 or more.")

    off_center = "The pattern isn't quite centered, so its height isn't enough."
    facts = {
        high - low: (
            "That is the largest coordinate minus the smallest. It is one less than the pattern's "
            f"height, since both ends count. {off_center}"
        ),
        high - low + 1: f"That is the pattern's height. {off_center}",
        high: "That is how far it reaches from the center. The grid reaches both ways.",
        smallest - 1: "One short. An even grid reaches one cell less to the right and downward.",
    }
    first, last = -(size // 2), size - 1 - size // 2
    outside = (lowest < first) | (highest > last)
    seen = (
        f"A grid of {size} runs from {first} to {last}, and in generation "
        f"{outside.idxmax():,} the pattern has a cell outside that."
    )
    raise Wrong(facts.get(size, "That is too small."), seen)
