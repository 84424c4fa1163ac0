"""Measurements that several lessons' judges share."""

from collections.abc import Mapping
from functools import cache
from itertools import count
from typing import Any

import lifekit
from lifekit._analysis.run import run
from lifekit._life.pattern import Pattern
from lifekit.exercises._answers import expect_number

ROUGH = "Things move by whole cells, so a short measurement is rough."


@cache  # A student may try many answers.
def history(name: str, generations: int | tuple[int, ...]) -> Any:
    return lifekit.history(name, generations)


@cache
def period(p: Pattern) -> int:
    return next(n for n, later in enumerate(run(p, count(1)), 1) if later == p)


def speed(ship: Pattern) -> float:
    """Return the cells that a spaceship moves to the left or right in each generation."""
    fate = lifekit.fate(ship)
    return abs(fate.dx or 0) / (fate.period or 1)


def expect_rate(
    answer: Any, rate: float, method: str, facts: Mapping[Any, str], within: float
) -> None:
    """Like `expect_number`, for a number of cells in each generation."""
    facts = {1 / rate: "That is generations per cell. Divide the other way around.", **facts}
    negatives = {-value: f"Leave its minus sign aside. {text}" for value, text in facts.items()}
    negatives[-rate] = "The size is right, but your number is negative. Drop its minus sign."
    expect_number(answer, rate, method, {**facts, **negatives}, within)
