"""The table of population and bounding box, generation by generation.

The engines measure six counts at each generation, which _life/engines/counts.py lists. Every column
is computed from those, for all the rows at once, in `as_table`.

To add a column, give it the last entry in that function's `columns`. docs/architecture.md lists
what else goes with it. The explorer's history, `plot_history(columns=)` and the command line then
have it too, and so does `formula` if it holds integers.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lifekit._analysis.run import run_of
from lifekit._base.arguments import Generations, StepFunction, as_generations
from lifekit._base.box import Box
from lifekit._base.limits import MAX_HISTORY_ROWS
from lifekit._io.catalog import PatternLike, as_pattern
from lifekit._life.engines.counts import UNKNOWN, Counts

_SAFE_COUNT = 2**30  # While every count is below this, the product of two sizes fits in int64.
_INT64_LIMIT = 2**63


def history(
    p: PatternLike, generations: Generations, *, using: StepFunction | None = None
) -> pd.DataFrame:
    """Return a table of population, births, deaths and bounding box, indexed by generation.

    `generations` is a number n, for 0 to n, or an increasing iterable such as
    `range(0, 10**6, 1000)`. `using` is a step function that replaces the pattern's rule.
    `density` is the share of the bounding box that is alive, or of `p.grid` if there is one.

    >>> int(history("r-pentomino", 1200)["population"].max())
    319
    """
    start = as_pattern(p)
    chosen = as_generations(generations, MAX_HISTORY_ROWS, "rows")
    return as_table(chosen, run_of(start, using).counts(chosen), start.grid)


def as_table(generations: Sequence[int], counts: Counts, grid: Box | None) -> pd.DataFrame:
    """Turn the engines' counts, which have a row for each generation, into the user's table.

    `grid` is the pattern's. Density is the live share of that, or else of the bounding box.
    """
    if counts.dtype != object and max(-int(counts.min()), int(counts.max())) >= _SAFE_COUNT:
        counts = counts.astype(object)  # Python's integers don't overflow.
    population, changes, min_x, min_y, max_x, max_y = counts.T
    is_empty = population == 0

    # Changes are births plus deaths, and growth is births minus deaths.
    changes_unknown = changes == UNKNOWN
    growth = np.diff(population, prepend=population[:1])
    births = (changes + growth) // 2
    deaths = (changes - growth) // 2

    width = np.where(is_empty, 0, max_x - min_x + 1)
    height = np.where(is_empty, 0, max_y - min_y + 1)
    area = width * height
    room = np.full(len(area), grid.width * grid.height) if grid else area

    columns = {
        "population": _integers(population),
        "births": _integers(births, missing=changes_unknown),
        "deaths": _integers(deaths, missing=changes_unknown),
        "min_x": _integers(min_x, missing=is_empty),
        "min_y": _integers(min_y, missing=is_empty),
        "max_x": _integers(max_x, missing=is_empty),
        "max_y": _integers(max_y, missing=is_empty),
        "width": _integers(width),
        "height": _integers(height),
        "area": _integers(area),
        "density": _ratios(population, room),
    }
    table = pd.DataFrame(columns, copy=False).set_axis(_index(generations))
    table.attrs["bounded"] = grid is not None  # `plot_history` chooses its panels by this.
    return table


def _integers(values: NDArray[Any], missing: NDArray[np.bool_] | None = None) -> Any:
    """Return a column of int64, or of Int64 if values may be `missing`.

    Where a number outgrows those, the column holds exact Python integers instead.
    """
    present = values if missing is None else np.where(missing, 0, values)
    try:
        small = present.astype(np.int64)
    except OverflowError:
        exact = values if missing is None else np.where(missing, np.array(pd.NA), values)
        return pd.Series(exact, dtype=object)
    return small if missing is None else pd.arrays.IntegerArray(small, missing.copy())


def _ratios(numerators: NDArray[Any], denominators: NDArray[Any]) -> NDArray[np.float64]:
    """Return a column of float64, with NaN where the denominator is 0."""
    is_undefined = denominators == 0
    ratios = (numerators / np.where(is_undefined, 1, denominators)).astype(np.float64)
    return np.where(is_undefined, np.nan, ratios)


def _index(generations: Sequence[int]) -> pd.Index[Any]:
    if generations[-1] >= _INT64_LIMIT:
        return pd.Index(list(generations), dtype=object, name="generation")
    if isinstance(generations, range) and generations[-1] + generations.step < _INT64_LIMIT:
        return pd.RangeIndex.from_range(generations, name="generation")
    return pd.Index(list(generations), dtype=np.int64, name="generation")
