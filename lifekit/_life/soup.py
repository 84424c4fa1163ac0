"""Random patterns that are the same on every platform and in every release."""

from __future__ import annotations

import hashlib
import numbers
import secrets

import numpy as np

from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._base.limits import MAX_ARRAY_AREA
from lifekit._base.numbers import at_least, whole
from lifekit._base.rule import parse_rule
from lifekit._life.pattern import Pattern, pattern_of
from lifekit._life.storage import Blocks, best_store

_CHUNK = 1 << 20  # cells drawn from one hash; part of the definition of a seed's cells


def soup(
    width: int,
    height: int | None = None,
    *,
    density: float = 0.5,
    seed: int | None = None,
    rule: str = "B3/S23",
) -> Pattern:
    """Return a random rectangle of cells, centered on (0, 0). It is square without `height`.

    Each cell is alive with probability `density`. The same `seed` always gives the same cells;
    without one, the description records the seed that was drawn.

    >>> soup(16, seed=1) == soup(16, seed=1)
    True
    >>> soup(8, 4, density=1).population
    32
    """
    width = at_least(0, width, "width")
    if isinstance(height, float) and 0 < height < 1:
        raise PatternError(f"The second number is the height. Use soup({width}, density={height}).")
    height = width if height is None else at_least(0, height, "height")
    if not isinstance(density, numbers.Real) or not 0 <= density <= 1:
        raise PatternError(
            f"density is a chance from 0 to 1, such as 0.3 for 30%, not {quoted(density)}."
        )
    if max(width, 1) * max(height, 1) > MAX_ARRAY_AREA:
        raise LimitError(
            f"A soup of {width:,} × {height:,} cells is past the limit of {MAX_ARRAY_AREA:,}. "
            "Use a smaller one."
        )
    seed = secrets.randbits(32) if seed is None else whole(seed, "seed")
    # SHAKE-128 is a fixed standard, while NumPy's random streams may change between versions.
    alive = np.empty(width * height, np.bool_)
    for number, start in enumerate(range(0, len(alive), _CHUNK)):
        chunk = alive[start : start + _CHUNK]
        noise = hashlib.shake_128(f"lifekit soup {seed} {number}".encode()).digest(4 * len(chunk))
        chunk[:] = np.frombuffer(noise, "<u4") < round(float(density) * 2**32)
    blocks = Blocks.from_array(alive.reshape(height, width), -(width // 2), -(height // 2))
    about = f"A random {width} × {height} soup of density {float(density):g}, from seed {seed}."
    return pattern_of(best_store(blocks), parse_rule(rule), "soup", about)
