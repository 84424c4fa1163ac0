"""What a pattern's populations suggest about it.

Nothing here is proof. These hints only tell the search where its work is best spent, and what to
say when it gives up. Each function takes the populations of the latest generations, in order.
"""

import numpy as np
from numpy.typing import NDArray

Populations = NDArray[np.int64]

_SHORTEST_MATCH = 40  # changes in a row that must come again, to be more than chance


def period_of(populations: Populations) -> int | None:
    """Return a period with which the population has just repeated, if there is one."""
    changes = _changes(populations)
    span = _SHORTEST_MATCH
    period = _last_seen(changes, span)
    while period is not None and period > span:  # A whole period must match.
        span = period
        period = _last_seen(changes, span)
    if period is not None and populations[-1] == populations[-1 - period]:
        return period
    return None


def is_rising(populations: Populations) -> bool:
    """Whether each eighth of the time, after the first quarter, had more cells than the last."""
    eighths = np.array_split(populations, min(8, len(populations)))
    means = [eighth.mean() for eighth in eighths[2:]]
    return bool((np.diff(means) > 0).all())


def is_swelling(populations: Populations) -> bool:
    """Whether the later half of the time reached half as many cells again as the earlier."""
    half = len(populations) // 2
    return bool(populations[half:].max() > 1.5 * populations[:half].max(initial=0))


def have_like_ranges(earlier: Populations, later: Populations) -> bool:
    """Whether the lowest and the highest population each moved by under a third of the range."""
    allowed = (earlier.max() - earlier.min()) / 3
    moves = abs(later.min() - earlier.min()), abs(later.max() - earlier.max())
    return bool(max(moves) <= allowed)


def _changes(populations: Populations) -> bytes:
    """Return the lowest byte of each change, so that Python's string search can find repeats."""
    return (populations[1:] - populations[:-1]).astype(np.uint8).tobytes()


def _last_seen(changes: bytes, span: int) -> int | None:
    """Return how many generations ago the last `span` changes came before, if they did."""
    if len(changes) <= span:
        return None
    start = changes.rfind(changes[-span:], 0, -1)
    return len(changes) - span - start if start >= 0 else None
