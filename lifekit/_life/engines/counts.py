"""What is measured at each row of a history."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifekit._life.storage import Store, combine

# A table of counts has these columns. It is int64, or object where a number needs more.
# CHANGES is births plus deaths since the generation before, or UNKNOWN.
# The four edges mean nothing where the population is 0.
POPULATION = 0
CHANGES = 1
MIN_X = 2
MIN_Y = 3
MAX_X = 4
MAX_Y = 5
COLUMNS = 6

UNKNOWN = -1

Counts = NDArray[Any]


def row_of(store: Store, before: Store | None) -> tuple[int, ...]:
    """Measure one generation. `before` is the generation just before it, if that is a row too."""
    changes = UNKNOWN if before is None else combine(store, "^", before).population
    x, y, width, height = store.bbox or (0, 0, 0, 0)
    return store.population, changes, x, y, x + width - 1, y + height - 1


def table_of(rows: list[tuple[int, ...]]) -> Counts:
    """Return rows as a table, of Python's own integers if any is too large for int64."""
    try:
        return np.array(rows, np.int64).reshape(-1, COLUMNS)
    except OverflowError:
        return np.array(rows, object)
