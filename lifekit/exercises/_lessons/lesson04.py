"""Lesson 4: Population curves and bounding boxes."""

import math
from typing import Any

from lifekit.exercises._answers import expect_number
from lifekit.exercises._functions import expect_function
from lifekit.exercises._judging import exercise
from lifekit.exercises._lessons.measures import ROUGH, expect_rate, history


@exercise("acorn-peak")
def _acorn_peak(answer: Any) -> str:
    population = history("acorn", 6000)["population"]
    r_pentomino = history("r-pentomino", 6000)["population"]
    facts = {
        population.max(): "That is the largest population. In which generation?",
        r_pentomino.idxmax(): "That is when the R-pentomino peaks. Use the acorn's table.",
        r_pentomino.max(): "That is the R-pentomino's largest population. Use the acorn's table.",
    }
    method = "Ask the `population` column for the label of its largest value."
    expect_number(answer, int(population.idxmax()), method, facts)
    return f"Seven cells have become {population.max():,} by then."


@exercise("r-pentomino-width")
def _r_pentomino_width(answer: Any) -> str:
    width = history("r-pentomino", (1200, 2000))["width"]
    gained = int(width[2000] - width[1200])
    span = 2000 - 1200
    facts = {
        gained: "That is the whole gain from generation 1,200 to 2,000. How much is it in each?",
        gained / span / 2: "That is the speed of one glider. How many sides of the box are moving?",
    }
    method = (
        "Take two rows that are hundreds apart, both after it settles in generation 1,103. "
        f"Divide the gain in `width` by the generations between them. {ROUGH}"
    )
    expect_rate(answer, gained / span, method, facts, within=0.025)
    return "Exactly, it is 1/2: a glider pushes out each side at 1/4 of a cell per generation."


@exercise("area-exponent")
def _area_exponent(answer: Any) -> str:
    table = history("r-pentomino", (10**4, 10**6))

    def slope(column: str) -> float:
        return math.log(table[column].iloc[1] / table[column].iloc[0]) / math.log(100)

    facts = {
        slope("width"): "That is how the width grows. The area is the width times the height.",
        slope("population"): "That is how the population grows. Fit the `area` column.",
    }
    method = "Fit the R-pentomino's `area` at the `late` generations only: early ones bend it."
    expect_number(answer, slope("area"), method, facts, within=0.05)
    return "The box grows quadratically around a population that doesn't grow at all."


@exercise("light-cone")
def _light_cone(answer: Any) -> str:
    mistakes = {
        lambda w, h, n: (w + n) * (h + n): (
            "That box grows by one cell a generation. It can grow on both sides, in each direction."
        ),
        lambda w, h, n: w * h: "That is the area at the start, whatever `n` is.",
        lambda w, h, n: 2 * (w + h + 4 * n): "That is the distance around the box, not its area.",
    }
    expect_function(
        answer,
        lambda w, h, n: (w + 2 * n) * (h + 2 * n),
        [(3, 3, 1), (5, 2, 0), (7, 3, 10), (1, 4, 1000), (2, 9, 3)],
        mistakes,
    )
    return "No pattern, however clever, can have more live cells than that."
