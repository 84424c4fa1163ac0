"""Lesson 3: The zoo."""

from itertools import count
from typing import Any

from lifekit._analysis.run import run
from lifekit._base.errors import quoted
from lifekit._io.catalog import pattern
from lifekit._life.pattern import Pattern
from lifekit.core import draw, step
from lifekit.exercises._answers import as_drawing, as_wholes, expect_number
from lifekit.exercises._feedback import Wrong
from lifekit.exercises._functions import expect_function
from lifekit.exercises._judging import exercise
from lifekit.exercises._lessons.measures import ROUGH, expect_rate, period, speed
from lifekit.exercises._models import neighbors


@exercise("still-life")
def _still_life(answer: Any) -> str:
    cells = as_drawing(answer)
    if len(cells) != 7:
        raise Wrong(f"The still life needs seven cells, and this pattern has {len(cells)}.")
    if changing := step(cells) ^ cells:
        cell = min(changing)
        raise Wrong(
            f"It isn't still: the cell {quoted(cell)} {'dies' if cell in cells else 'is born'}, "
            f"since its count of live neighbors is {len(neighbors(cell) & cells)}."
        )
    return "Every live cell has two or three live neighbors, and no dead cell has three."


@exercise("period")
def _oscillator_period(answer: Any) -> str:
    def by_population(p: Pattern) -> int:
        generations = enumerate(run(p, count(1)), 1)
        return next(n for n, later in generations if later.population == p.population)

    mistakes = {
        lambda p: 0: (
            "It returns 0 for every pattern. Either the count never goes up, or the search ends "
            "before it starts: any pattern equals itself after 0 generations, so begin at 1."
        ),
        lambda p: 1: "It returns 1 for every pattern.",
        lambda p: period(p) - 1: "Every result is one too small. Count the last step too.",
        lambda p: period(p) + 1: "Every result is one too large. A still life has period 1.",
        by_population: (
            "That is when the population first comes back, but the same number of cells isn't "
            "the same pattern. Compare the patterns, with `==`."
        ),
    }
    names = ["blinker", "block", "pulsar", "figure-eight", "pentadecathlon", "queen-bee-shuttle"]
    cases = [[pattern(name)] for name in names]
    expect_function(answer, period, cases, mistakes, searches=True)
    return "It found periods from 1, for the block, to 30, for the queen bee shuttle."


@exercise("loafer-speed")
def _loafer_speed(answer: Any) -> str:
    facts = {1: "That is how far it moves in one whole cycle. How long does that take?"}
    method = f"Divide the change in `bbox.x` over hundreds of generations by their number. {ROUGH}"
    expect_rate(answer, speed(pattern("loafer")), method, facts, within=0.015)
    return "Exactly, it is one cell in seven generations, written c/7. It earned its name."


@exercise("glider-crash")
def _glider_crash(answer: Any) -> str:
    across, down = as_wholes(answer, 2)
    if not (6 <= across <= 40 and abs(down) <= 40):
        raise Wrong("Keep to numbers that the sliders can reach.")
    glider = pattern("glider")
    left = (glider | glider.flip("x").shift(across, down)).evolve(300)
    if not left or draw(left) != draw(pattern("block")):
        raise Wrong(
            f"That setting leaves {left.population} cells in generation 300, and not one block."
        )
    return "You have built a block from a distance. That is called a glider synthesis."


@exercise("gun-population")
def _gun_population(answer: Any) -> str:
    gun = pattern("gosper-glider-gun")
    later = gun.evolve(3000).population
    added = later - gun.population
    facts = {
        added: "Those are the cells of the gliders. The gun is still there too.",
        later - 5: "That is one glider too few. How many has it fired after 30 generations?",
        later + 5: "That is one glider too many. How many has it fired at generation 0?",
        gun.population + 5 * 3000: "That is a glider in every generation. How often does it fire?",
        added // 5: "That is the number of gliders. How many cells has each?",
        added // 5 + gun.population: "That allows one cell for each glider, and each has more.",
    }
    method = "Work out how many gliders it has fired by then, and add their cells to the gun's own."
    expect_number(answer, later, method, facts)
    return "Name any number, and the population will pass it."
