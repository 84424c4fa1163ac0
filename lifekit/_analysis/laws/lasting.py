"""The test of "this goes on forever", which serves both `fate` and `formula`.

No test can prove that of every pattern. But a law that fits the past is nearly always ended by
something that is still on its way, like a gun's stream toward a distant eater, or by a change for
good, like the turn of a sawtooth. So the law is held against the engine at irregular generations,
until far past the time in which anything could cross the pattern.
"""

import random
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from lifekit._analysis.laws.law import Formula
from lifekit._base.box import Box
from lifekit._base.errors import LimitError
from lifekit._life.engines.run import Run
from lifekit._life.engines.state import BudgetExceeded

# In the engines' rough nanoseconds. It is enough for a breeder, and for a gun without numba.
BUDGET = 8_000_000_000

# A glider needs 4 generations for each cell of the longer side to cross a pattern, 16 to go around
# it, and 20 to catch up with a ship of speed c/5.
_GENERATIONS_PER_CELL = 32

# The last check is this many times as far as the run has gone, and as the crossing time.
_FARTHEST_FACTOR = 10**12
# Each check is up to this many times as far as the one before. The first few are much nearer,
# since a long leap might land deep in an explosion, and use up the budget.
_LARGEST_STEP_FACTOR = 40
_PRECISION = 64  # The end of a law is found to within one part in so many.


class Lifetime(NamedTuple):
    """How long a law was seen to hold. If it neither lasts nor is broken, the budget ran out."""

    held_at: int  # a generation before which no check failed
    broken_at: int | None  # a generation soon after that, at which it is false
    lasts: bool  # whether it passed every check


def crossing_time(home: Box) -> int:
    """Return the generations in which anything slow can get from end to end of a pattern."""
    return _GENERATIONS_PER_CELL * max(home.width, home.height)


def lifetime_of(law: Formula, home: Box, run: Run, value_at: Callable[[int], object]) -> Lifetime:
    """Test a law of the pattern that began in `home`. The run then comes back to where it was.

    `value_at` takes the run on to a generation, and returns the law's column there.
    """
    now, cells = run.generation, run.snapshot()
    farthest = _FARTHEST_FACTOR * max(now, crossing_time(home))
    chance = random.Random(0)
    step_factor = 2
    held_at, broken_at = now, None
    with suppress(BudgetExceeded, LimitError):
        while broken_at is None and held_at < farthest:
            generation = chance.randint(held_at + 1, held_at * step_factor)
            step_factor = min(2 * step_factor, _LARGEST_STEP_FACTOR)
            if value_at(generation) == law(generation):
                held_at = generation
            else:
                broken_at = generation
        while broken_at and broken_at - held_at > 1 + held_at // _PRECISION:
            middle = (held_at + broken_at) // 2
            run.restart(cells, now)
            if value_at(middle) == law(middle):
                held_at = middle
            else:
                broken_at = middle
    run.restart(cells, now)
    return Lifetime(held_at, broken_at, lasts=broken_at is None and held_at >= farthest)
