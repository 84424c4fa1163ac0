"""Finding one polynomial for each residue of a period, in a list of exact integers.

Nothing spreads faster than one cell in a generation. So no count grows faster than the square of
time, and no polynomial has a degree above 2. Such a polynomial's third differences are zero. The
values therefore follow a law of period p exactly where, for every i,

    values[i] - 3 * values[i + p] + 3 * values[i + 2 * p] - values[i + 3 * p] == 0

Large values come as Python's own integers, so nothing overflows and nothing is rounded.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifekit._analysis.laws.law import Formula, Polynomial

Values = NDArray[Any]  # of consecutive generations

# A period counts only if it was seen this many times. Three laps would fit any values at all. If
# the values are known to have a law, then six of its laps also prove any shorter period that fits.
FEWEST_LAPS = 6


def fit_law(column: str, values: Values, first_generation: int, rows: int) -> Formula | None:
    """Return the law that the last `rows` values follow, from the earliest at which it holds."""
    period = shortest_period(values[-rows:])
    if period is None:
        return None
    breaks = _breaks(values, period)
    index = int(breaks[-1]) + 1 if len(breaks) else 0
    start = first_generation + index
    return Formula(start, column, _polynomials(values[index:], start, period))


def shortest_period(values: Values) -> int | None:
    """Return the shortest period with which all the values follow a law, if there is one."""
    candidates = np.arange(1, len(values) // FEWEST_LAPS + 1)
    while len(candidates):
        period = int(candidates[0])
        breaks = _breaks(values, period)
        if len(breaks) == 0:
            return period
        # Trying each period on all the values would take quadratic time. But one of the four
        # values that broke this period is likely to break most of the others too.
        candidates = candidates[1:]
        for lap in range(4):
            candidates = _periods_that_fit_at(values, int(breaks[-1]) + lap * period, candidates)
    return None


def _polynomials(values: Values, first_generation: int, period: int) -> tuple[Polynomial, ...]:
    """Return the polynomial for each residue, 0 first, from the first three laps of the values."""
    by_residue = {}
    for index in range(period):
        t = first_generation + index
        first, second, third = values[index : index + 3 * period : period].tolist()
        square = Fraction(first - 2 * second + third, 2 * period**2)
        linear = Fraction(second - first, period) - square * (2 * t + period)
        constant = first - linear * t - square * t**2
        by_residue[t % period] = (constant, linear, square)
    return tuple(by_residue[residue] for residue in range(period))


def _breaks(values: Values, period: int) -> NDArray[np.intp]:
    """Return each index i at which the equation above fails."""
    for _ in range(3):
        values = values[period:] - values[:-period]
    return np.flatnonzero(values)


def _periods_that_fit_at(values: Values, i: int, periods: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the periods for which the equation holds at one index."""
    p = periods if i < len(values) // 2 else -periods  # It is the same backward, if there is room.
    differences = values[i] - 3 * values[i + p] + 3 * values[i + 2 * p] - values[i + 3 * p]
    fitting: NDArray[np.intp] = periods[differences == 0]
    return fitting
