"""Lesson 8: Random soups."""

from collections import Counter
from typing import Any

import lifekit
from lifekit._io.catalog import pattern
from lifekit._life.soup import soup
from lifekit.core import step
from lifekit.exercises._answers import as_rule, as_whole, expect_number
from lifekit.exercises._feedback import Wrong
from lifekit.exercises._functions import expect_function
from lifekit.exercises._judging import exercise


@exercise("long-lived-soup")
def _long_lived_soup(answer: Any) -> str:
    seed = as_whole(answer)
    settles = lifekit.fate(soup(16, seed=seed)).generation
    if settles is None:
        raise Wrong("That soup wasn't seen to settle at all, which is a rare find. Try another.")
    acorn = lifekit.fate("acorn").generation or 0
    if settles <= acorn:
        said = f"The soup with seed {seed} settles at generation {settles:,}, so the acorn wins."
        if seed > acorn:
            said += " If your number is a lifespan, hand in the label of its row: that is the seed."
        raise Wrong(said)
    return f"It lasts {settles:,} generations. Watch it: `lk.explore(lk.soup(16, seed={seed}))`."


@exercise("census-share")
def _census_share(answer: Any) -> str:
    def share(objects: Counter[str], name: str) -> float:
        return objects[name] / objects.total()

    mistakes = {
        lambda objects, name: 1 / share(objects, name): (
            "The fraction is upside down. The count of that name goes on top."
        ),
        lambda objects, name: objects[name] / len(objects): (
            "That divides by the number of kinds of object. Divide by the number of objects."
        ),
        lambda objects, name: 100 * share(objects, name): "Give a fraction, not a percentage.",
    }
    # There are 29 objects, so that no share is a round decimal.
    objects = Counter(block=9, glider=7, beehive=5, blinker=5, boat=1, loaf=1, ship=1)
    cases = [(objects, "block"), (objects, "boat"), (Counter(tub=3), "tub")]
    expect_function(answer, share, cases, mistakes)
    # A count of 0 comes last, since a fraction that is upside down only raises an error on it.
    expect_function(answer, share, [(objects, "pulsar")])
    return "Shares let you compare a small experiment with a huge one."


@exercise("sample-size")
def _sample_size(answer: Any) -> str:
    soups = 1000
    gain = 10
    facts = {
        soups * gain: "Ten times the soups shrinks the error only by √10, or about 3.",
        gain**2: "That is how many times more soups it takes. How many soups is that?",
    }
    method = "The error falls with the square root of the number of soups: work backward from that."
    expect_number(answer, soups * gain**2, method, facts)
    return "Each further digit of precision costs a hundred times the work."


@exercise("own-rule")
def _own_rule(answer: Any) -> str:
    glider = pattern("glider").with_rule(str(as_rule(answer)))
    if glider.rule in ("B3/S23", "B36/S23"):
        raise Wrong("That is Life or HighLife. Find a rule of your own.")
    cells = set(glider)
    for generation in range(1, 5):
        in_life = step(cells)
        cells = step(cells, glider.rule)
        if cells != in_life:
            raise Wrong(
                f"Under {glider.rule}, the glider goes astray in generation {generation}. "
                "Change only what happens at neighbor counts that a glider never meets."
            )
    return f"The glider flies under {glider.rule}. See what that rule does to a soup."
