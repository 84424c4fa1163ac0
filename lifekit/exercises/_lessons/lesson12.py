"""Lesson 12: Running backward."""

from itertools import count
from math import isclose, log2
from typing import Any

from lifekit._base.cells import Cell
from lifekit._io.catalog import pattern
from lifekit._life.pattern import Pattern
from lifekit.core import draw, step
from lifekit.exercises._answers import as_drawing, as_number, as_whole, expect_number
from lifekit.exercises._feedback import Verbatim, Wrong
from lifekit.exercises._functions import expect_function
from lifekit.exercises._judging import exercise
from lifekit.exercises._models import box_of

_LARGEST_DRAWN = 20  # cells on a side of a child that a hint shows
_SECONDS_IN_A_YEAR = 60 * 60 * 24 * 365


@exercise("block-parent")
def _block_parent(answer: Any) -> str:
    cells = as_drawing(answer)
    if Pattern(cells).canonical() == pattern("block").canonical():
        raise Wrong("That is the block itself. If you pressed Play, go back to generation 0 first.")
    if len(cells) < 6:
        raise Wrong(f"The parent needs at least six cells, and this pattern has {len(cells)}.")
    child = step(cells)
    if not child:
        raise Wrong("All of its cells die, so no block is left.")
    box = box_of(child)
    if max(box.width, box.height) > _LARGEST_DRAWN:
        raise Wrong(f"Its child is {box.width:,} × {box.height:,} cells, and a block is 2 × 2.")
    if draw(child) != draw(pattern("block")):
        raise Wrong("Its child isn't a block alone. It is this:", Verbatim(draw(child)))
    return "A lone cell far away dies without a trace, so a block has infinitely many parents."


@exercise("count-parents")
def _count_parents(answer: Any) -> str:
    def count_parents(child: set[Cell], candidates: list[set[Cell]]) -> int:
        return sum(step(candidate) == child for candidate in candidates)

    mistakes = {
        lambda child, candidates: 0: (
            "It always returns 0. Either the count never goes up, or a `Pattern` is compared with "
            "a set, which it never equals. Compare its `.cells`, or use `lk.step`."
        ),
        lambda child, candidates: candidates.count(step(child)): (
            "That counts the candidates that `child` turns into. Step each candidate instead."
        ),
        lambda child, candidates: candidates.count(child): (
            "That counts the candidates that already equal `child`. Step each one first."
        ),
        lambda child, candidates: min(1, count_parents(child, candidates)): (
            "It never returns more than 1. Go through all the candidates before you `return`."
        ),
        lambda child, candidates: count_parents(child, candidates[:1]): (
            "It counts only the first candidate. Is the `return` inside the loop?"
        ),
        lambda child, candidates: sum(child <= step(each) for each in candidates): (
            "That also counts a candidate that leaves other cells besides `child`."
        ),
    }
    corner = {(0, 0), (1, 0), (0, 1)}
    block = corner | {(1, 1)}
    row = {(0, 1), (1, 1), (2, 1)}
    column = {(1, 0), (1, 1), (1, 2)}
    cases = [
        (block, [corner]),
        (block, [row, corner, block]),
        (row, [row]),
        (row, [column, corner, column | {(9, 9)}]),
        (step(corner | row), [corner | row]),
        (set(), [{(0, 0)}, row, {(0, 0), (1, 0)}, {(5, 5)}]),
    ]
    expect_function(answer, count_parents, cases, mistakes)
    return "That search is sure to find every parent among the candidates, if it has the time."


@exercise("brute-force-years")
def _brute_force_years(answer: Any) -> str:
    patterns = 2 ** (8 * 8)
    seconds = patterns / 1_000_000
    years = seconds / _SECONDS_IN_A_YEAR
    facts = {
        patterns: "That is the number of patterns. How long do they take?",
        seconds: "That is the time in seconds.",
        seconds / (60 * 60): "That is the time in hours.",
        seconds / (60 * 60 * 24): "That is the time in days.",
        patterns / _SECONDS_IN_A_YEAR: "That is the time at one pattern a second.",
    }
    # Any way of rounding the year is fine, so each number is matched to within 3%.
    given = as_number(answer)
    for value, fact in facts.items():
        if isclose(given, value, rel_tol=0.03):
            raise Wrong(fact)
    method = (
        "Each of the 8 × 8 cells doubles the number of patterns. Divide that number by a million "
        "to get seconds, and then by the seconds in a year. In Python, a power is written `**`."
    )
    expect_number(answer, years, method, within=0.03 * years)
    return "A faster computer is no cure: a square of 9 × 9 would take 131,072 times as long again."


def _parents_run_out(n: int) -> bool:
    """Whether n × n squares of 5 × 5 have more children than futures, as the lesson counts them."""
    child_bits = (5 * n - 2) ** 2
    parent_bits = n**2 * log2(2**25 - 1)
    return child_bits > parent_bits


@exercise("garden-size")
def _garden_size(answer: Any) -> str:
    n = as_whole(answer)
    exponent = next(power for power in count() if _parents_run_out(10**power))
    if n == exponent:
        raise Wrong("That is the number of zeros. The answer is `n` itself.")
    if n < 1 or not _parents_run_out(n):
        raise Wrong(f"At n = {n:,}, there aren't yet more children than parents. Try a larger n.")
    if n != 10**exponent:
        raise Wrong(
            f"At n = {n:,} the parents have run out. But it isn't the first of 1, 10, 100 and so "
            "on at which they have."
        )
    return "So some square of five billion cells a side has no parent."


@exercise("almost-eden")
def _almost_eden(answer: Any) -> str:
    if answer is None:
        raise Wrong(
            "The answer is `None`. From `predecessor`, that means that the pattern is still a "
            "Garden of Eden. Flip another cell. (`print(...)` gives `None` too.)"
        )
    garden = pattern("garden-of-eden")
    cells = as_drawing(answer)
    if len(cells ^ garden.cells) <= 1:
        raise Wrong("That is the Garden itself, give or take a cell. The answer is a parent.")
    flipped = step(cells) ^ garden.cells
    if len(flipped) != 1:
        raise Wrong(
            f"Its child differs from the Garden in {len(flipped):,} cells, and must differ in one."
        )
    return f"Its child is the Garden of Eden, but for the cell {min(flipped)}."
