"""The colors over time at any generation of a run, however it was reached.

They compare the slider's steps. A jump makes up for the steps that it passed over: the last few
for changes and age, and all of them for a trail. Where that would take too long, the trail begins
anew, and says so.
"""

import math
import time
from collections import deque
from typing import NamedTuple

from lifekit._analysis.run import run_of
from lifekit._base.errors import LimitError
from lifekit._display.explorer.playing.session import Session
from lifekit._display.shading import MEMORY, Coloring
from lifekit._life.pattern import Pattern, store_of
from lifekit._life.storage import best_store, combine

_TRAIL_TIMEOUT = 2.0  # seconds spent on making up a trail
_MOST_TRAIL_STEPS = 200_000  # More can't be made up in that time, so they aren't tried.
_FEW_STEPS = 3  # that are quicker to visit one by one than to give to an engine
_TRAILS_KEPT = 48  # more than the frames that a browser has in hand


class Colored(NamedTuple):
    generation: int
    coloring: Coloring
    since: int | None = None  # the generation at which it began anew


class Colorings:
    """One run in one color."""

    def __init__(self, color: str) -> None:
        self.color = color
        self._kept: deque[Colored] = deque(maxlen=2 if color in MEMORY else _TRAILS_KEPT)

    def at(self, session: Session, panel: int, generation: int, p: Pattern) -> Colored:
        """Return the coloring of `p`, which is that panel's run at that generation."""
        earlier = [kept for kept in self._kept if kept.generation <= generation]
        base = max(earlier, key=lambda kept: kept.generation, default=None)
        if base and base.generation == generation:
            return base
        try:
            base = self._catch_up(session, panel, generation, base)
        except (LimitError, TimeoutError):
            now = Colored(generation, Coloring(self.color, store_of(p)), since=generation)
        else:
            now = self._extended(base, generation, p)
        self._kept.append(now)
        return now

    def _extended(self, base: Colored | None, generation: int, p: Pattern) -> Colored:
        if base is None:
            return Colored(generation, Coloring(self.color, store_of(p)))
        return Colored(generation, base.coloring.then(store_of(p)), base.since)

    def _catch_up(
        self, session: Session, panel: int, generation: int, base: Colored | None
    ) -> Colored | None:
        """Bring a coloring, or none, up to the last step before a generation."""
        steps = session.steps
        timeline = session.timelines[panel]
        first = steps.step_at(base.generation) + 1 if base else 0
        end = steps.step_at(generation - 1) + 1
        missed = end - first
        if self.color in MEMORY:
            deadline = math.inf
            if missed >= MEMORY[self.color]:
                base = None
                first = end - MEMORY[self.color] + 1
        else:
            deadline = time.monotonic() + _TRAIL_TIMEOUT
            if missed > _MOST_TRAIL_STEPS:
                raise TimeoutError
            every_generation = missed == steps[end] - steps[first]
            if every_generation and missed > _FEW_STEPS and not session.using:
                return _with_trail(base, timeline.at(steps[first]), steps[first], steps[end - 1])
        for step in range(first, end):
            if time.monotonic() > deadline:
                raise TimeoutError
            base = self._extended(base, steps[step], timeline.at(steps[step]))
        return base


def _with_trail(base: Colored | None, p: Pattern, first: int, last: int) -> Colored:
    """Add every generation from `first`, which is `p`, to `last` to a trail, in one go."""
    run = run_of(p)
    run.start_trail()
    deadline = time.monotonic() + _TRAIL_TIMEOUT
    while run.generation < last - first:
        if time.monotonic() > deadline:
            raise TimeoutError
        run.populations(last - first)
    trail = best_store(run.trail())
    if base:
        trail = combine(trail, "|", base.coloring.drawn[-1])
    return Colored(last, Coloring("trail", trail), base.since if base else None)
