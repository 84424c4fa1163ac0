"""Lesson 1: The rules."""

import math
from itertools import count
from typing import Any

from lifekit._base.cells import AROUND, Cell
from lifekit._base.errors import quoted
from lifekit._io.catalog import pattern
from lifekit._life.pattern import Pattern
from lifekit.core import step
from lifekit.exercises._answers import as_drawing, as_whole, as_wholes, expect_number
from lifekit.exercises._feedback import Wrong, causes
from lifekit.exercises._judging import exercise
from lifekit.exercises._lessons.measures import expect_rate, history, speed
from lifekit.exercises._models import SIDES, SQUARE, moved


@exercise("count-neighbors")
def _count_neighbors(answer: Any) -> str:
    glider = pattern("glider").cells
    asked = [(1, 1), (2, 2), (1, 0)]

    def counts(offsets: list[Cell], cells: list[Cell] = asked) -> list[int]:
        return [len(moved(offsets, *cell) & glider) for cell in cells]

    mistakes = [
        (counts(SQUARE), "Those counts include the cell itself, which isn't its own neighbor."),
        (counts(SIDES), "Those counts leave out the diagonals. A cell has eight neighbors."),
        (
            counts(AROUND, [(y, x) for x, y in asked]),
            "Those are the counts with x and y swapped. The first number is the column.",
        ),
    ]
    given = as_wholes(answer, 3)
    compared = zip(asked, given, counts(AROUND), strict=True)
    wrong = [str(cell) for cell, number, right in compared if number != right]
    if wrong:
        named = causes(text for numbers, text in mistakes if numbers == given)
        raise Wrong(*named, f"Count again for {' and '.join(wrong)}.")
    return "Those counts are all that the rules need to know."


@exercise("next-by-hand")
def _next_by_hand(answer: Any) -> str:
    glider = pattern("glider").cells
    cells = as_drawing(answer)
    expected = step(glider)
    if cells == {(y, x) for x, y in expected}:
        raise Wrong("The shape is right, but x and y are swapped. Write the column first.")
    if extra := cells - expected:
        raise Wrong(f"Look again at {quoted(min(extra))}: count its live neighbors in the picture.")
    if (expected - cells) & glider:
        raise Wrong("A survivor is missing. Count around each of the five live cells.")
    if expected - cells:
        raise Wrong("A birth is missing. Try the dead cells on every side of the glider.")
    return "Two cells died, two were born, and the glider has begun its first step."


@exercise("vanishing-row")
def _vanishing_row(answer: Any) -> str:
    def left(length: int) -> int:
        return Pattern((x, 0) for x in range(length)).evolve(60).population

    length = as_whole(answer)
    shortest = next(n for n in count(3) if not left(n))
    if length < 3:
        raise Wrong("One cell or two die at once. Look for a longer row that vanishes.")
    if length > 30:
        raise Wrong("The row is shorter than that. The slider reaches it.")
    if cells := left(length):
        raise Wrong(
            f"A row of {length} still has {cells} live cells in generation 60. "
            "Find a length on the slider whose last picture is empty."
        )
    if length != shortest:
        raise Wrong("That row does vanish, but so does a shorter one.")
    return "One cell fewer and it blinks forever; one more and it freezes. Life is hard to guess."


@exercise("glider-speed")
def _glider_speed(answer: Any) -> str:
    rate = speed(pattern("glider"))
    facts = {
        1: "That is how far it moves in one whole cycle. How long does that take?",
        math.hypot(rate, rate): "That is its speed along the diagonal.",
    }
    method = (
        "Find the first generation with the same shape as generation 0. "
        "Divide the cells that it has moved to the right by the generations that this took."
    )
    expect_rate(answer, rate, method, facts, within=0.005)
    return "It moves one cell right and one cell down every four generations."


@exercise("most-births")
def _most_births(answer: Any) -> str:
    table = history("r-pentomino", 1200)
    births = table["births"]
    facts = {
        table["population"].max(): "That is the largest population. Only some of it is newborn.",
        table["deaths"].max(): "That is the largest number of deaths. Look at the births.",
        births.idxmax(): "That is when it happens. How many cells are born then?",
        births.sum(): "That is all the births together. What is the most in one generation?",
    }
    expect_number(answer, births.max(), "Ask the `births` column for its maximum.", facts)
    return f"The baby boom comes in generation {births.idxmax()}."


@exercise("diehard-end")
def _diehard_end(answer: Any) -> str:
    end = int(history("diehard", 200)["population"].idxmin())
    facts = {end - 1: "That is the last generation with live cells. Which is the first without?"}
    method = "Find where the curve reaches zero, and step there one generation at a time."
    expect_number(answer, end, method, facts)
    return "All that activity, and nothing is left."
