"""Running a rule backward.

Asking a SAT solver for several generations at once is far harder than asking for one. So the search
builds a lineage: the target, a parent of it, a parent of that, and so on. Each is kept sparse and
close to its child, which makes it likely to have a parent in turn.

A parent with no parent of its own says nothing about the target, which may have other parents. So
when the lineage is stuck, the search also drops its oldest member and asks for two generations at
once, then drops two and asks for three, and so on, with ever more effort. Only when it has dropped
them all is it asking about the target itself, and only then can a failure be a proof.

The invariant is that each member of the lineage is exactly the parent of the one before it. The
clock only ever ends the search, and never steers it, so the answer is the same each time.

A still life, an oscillator or a spaceship needs no search, since its past is its own phases.
"""

from __future__ import annotations

import time

from lifekit._analysis.fate.search import settle
from lifekit._analysis.predecessor_sat import (
    Effort,
    TooLarge,
    find_ancestors,
    most_cells,
    prove_no_ancestor,
)
from lifekit._base.errors import LimitError, digits
from lifekit._base.numbers import as_seconds, at_least
from lifekit._base.progress import Progress
from lifekit._io.catalog import PatternLike, as_pattern
from lifekit._life.pattern import Pattern, rule_of

# The solver's budget in the first round, about half a second on a word. It doubles with each round.
_FIRST_CONFLICTS = 4_000


def predecessor(p: PatternLike, generations: int = 1, *, max_seconds: float = 60) -> Pattern | None:
    """Return a pattern that becomes exactly `p` after `generations`, or None if there is none.

    None is a proof, as for a Garden of Eden. A search that is still undecided after `max_seconds`
    raises `LimitError`.

    >>> from lifekit import pattern
    >>> predecessor("r-pentomino", 2).evolve(2) == pattern("r-pentomino")
    True
    >>> predecessor("garden-of-eden") is None
    True
    """
    target = as_pattern(p)
    generations = at_least(0, generations, "generations")
    seconds = as_seconds(max_seconds)
    if generations == 0 or not target:
        return target
    if target.population > most_cells(rule_of(target)):
        raise _too_large(target)
    with Progress(generations) as progress:
        search = _Search(target, generations, seconds, progress)  # Its clock starts now.
        ancestor = _earlier_phase(target, generations) or search.run()
    if ancestor is not None and ancestor.evolve(generations) != target:
        raise RuntimeError("The ancestor that was found is wrong. This is a bug in lifekit.")
    return ancestor


def _earlier_phase(target: Pattern, generations: int) -> Pattern | None:
    """Return an earlier phase of a pattern that repeats from the start, or None for any other."""
    ash = settle(target, limit=0).ash
    if ash is None or len(ash.velocity_groups) > 1:  # Backward, those might run into each other.
        return None
    return Pattern(ash.cells(-generations), rule=target.rule)


def _too_large(target: Pattern) -> LimitError:
    return LimitError(
        f"This pattern's {digits(target.population)} cells and their dead neighbors are past the "
        f"limit of {most_cells(rule_of(target)):,} cells in one search. Try a part, with crop(box)."
    )


class _OutOfTime(Exception):
    """The search has used up `max_seconds`."""


class _Search:
    """One search for an ancestor that is `goal` generations back."""

    def __init__(self, target: Pattern, goal: int, seconds: float, progress: Progress) -> None:
        self._target = target
        self._rule = rule_of(target)
        self._goal = goal
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._progress = progress
        self._margin = 1  # of the round in progress
        self._lineage = [set(target)]

    @property
    def _reached(self) -> int:
        """How many generations back the lineage goes."""
        return len(self._lineage) - 1

    def run(self) -> Pattern | None:
        """Return the ancestor, or None if it is proved that there is none."""
        try:
            while self._reached < self._goal:
                if not self._go_back_one():
                    return None
        except _OutOfTime:
            raise self._out_of_time() from None
        except TooLarge:
            raise self._out_of_room() from None
        return Pattern(self._lineage[-1], rule=self._target.rule)

    def _go_back_one(self) -> bool:
        """Make the lineage one generation longer. Return False if that is proved impossible."""
        lineage = self._lineage
        self._margin = 1
        while True:
            effort = Effort(self._margin, _FIRST_CONFLICTS << (self._margin - 1), self._checkpoint)
            for dropped in range(min(self._margin, len(lineage))):
                kept = len(lineage) - dropped
                ancestors = find_ancestors(lineage[kept - 1], dropped + 1, self._rule, effort)
                if ancestors:
                    lineage[kept:] = ancestors
                    return True
                if kept == 1 and prove_no_ancestor(lineage[0], dropped + 1, self._rule, effort):
                    return False
            self._margin += 1

    def _checkpoint(self) -> None:
        self._progress.reach(self._reached)
        if time.monotonic() > self._deadline:
            raise _OutOfTime

    # What an undecided search says

    def _out_of_time(self) -> LimitError:
        return LimitError(
            f"The search is undecided after {self._seconds:g} seconds. {self._how_far()} "
            f"To search longer, use max_seconds={10 * self._seconds:g}."
        )

    def _out_of_room(self) -> LimitError:
        if self._reached == 0 and self._margin == 1:
            return _too_large(self._target)
        return LimitError(
            f"The search is undecided at the limit of {most_cells(self._rule):,} cells, live or "
            f"dead. {self._how_far()} Try a smaller pattern or fewer generations."
        )

    def _how_far(self) -> str:
        margin = "1 cell" if self._margin == 1 else f"{self._margin} cells"
        if self._reached == 0:
            return f"It was looking for a parent within {margin} of the pattern."
        return (
            f"It got {self._reached} of {digits(self._goal)} generations back, and was looking for "
            f"one more within {margin} of that pattern. You can ask for {self._reached}."
        )
