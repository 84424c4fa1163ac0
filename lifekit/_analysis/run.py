"""A pattern's generations, one after another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lifekit._base.arguments import Generations, StepFunction, each_generation
from lifekit._io.catalog import PatternLike, as_pattern
from lifekit._life.engines.run import Run
from lifekit._life.pattern import Pattern, pattern_of, rule_of, store_of


def run(
    p: PatternLike, generations: Generations, *, using: StepFunction | None = None
) -> Iterator[Pattern]:
    """Yield the pattern at each of `generations`, computing each only when it is asked for.

    `generations` is a number n, for 0 to n, or an increasing iterable, which may be endless.
    `using` is a step function that replaces the pattern's rule.

    >>> [later.population for later in run("r-pentomino", 5)]
    [5, 6, 7, 9, 8, 9]
    """
    start = as_pattern(p)
    return _each(start, each_generation(generations), run_of(start, using))


def _each(start: Pattern, generations: Iterable[int], going: Run) -> Iterator[Pattern]:
    for generation in generations:
        going.advance(generation)
        yield pattern_in(going, start)


def run_of(p: Pattern, using: StepFunction | None = None) -> Run:
    """Begin a run of a pattern."""
    return Run(store_of(p), rule_of(p), using)


def pattern_in(going: Run, start: Pattern) -> Pattern:
    """Return where a run is now, with the name of the pattern that it started from."""
    return pattern_of(going.snapshot(), going.rule, start.name, start.description)
