"""The start page."""

from typing import Any

from lifekit._io.catalog import pattern
from lifekit.exercises._answers import expect_number
from lifekit.exercises._judging import exercise
from lifekit.exercises._models import box_of


@exercise("warm-up")
def _warm_up(answer: Any) -> str:
    glider = pattern("glider")
    empty = box_of(glider.cells).width * box_of(glider.cells).height - glider.population
    facts = {glider.population: "Those are the filled squares. Count the others."}
    expect_number(answer, empty, "Count the empty squares among the nine in the middle.", facts)
    return "That is all there is to it. You are ready for lesson 1."
