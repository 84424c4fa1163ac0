"""Finding the law of a column, and above all not stating a false one.

If `fate` proves that the pattern settles, the proof says from when and with what period every
column follows a law. A few periods of rows then give that law for certain.

Any other pattern is watched, and a law that fits must pass a test for each way of being false:

1. It ends for good at some later time. laws/lasting.py tests for that.
2. It is broken only for moments, ever more rarely, like the population while a glider bounces off a
   receding ship. So it must have held at every generation for many times as long as it took to
   begin, and for long enough that anything slow has crossed the pattern.
3. It is broken once in a long period, as by a crowd of oscillators. So the region where the pattern
   began must repeat within the time that was watched.

Where a test can't be run, because the pattern is too wide or the work too costly, there is no law.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lifekit._analysis.fate.search import USUAL_GENERATIONS, settle
from lifekit._analysis.history import as_table, history
from lifekit._analysis.laws.fitting import FEWEST_LAPS, Values, fit_law, shortest_period
from lifekit._analysis.laws.lasting import BUDGET, crossing_time, lifetime_of
from lifekit._analysis.laws.law import Formula as Formula
from lifekit._base.box import Box
from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._base.progress import Progress
from lifekit._io.catalog import PatternLike, as_pattern
from lifekit._life.engines.run import Run
from lifekit._life.engines.state import BudgetExceeded
from lifekit._life.pattern import Pattern, rule_of, store_of
from lifekit._life.storage import equal

_COUNTS_OF_CHANGE = ("births", "deaths")
_COUNTS = ("population", *_COUNTS_OF_CHANGE)  # the columns that don't depend on where things are

# How many consecutive generations are watched at first, and at most.
_FIRST_ROWS = 1 << 12
_MOST_ROWS = 1 << 18

_MOST_DISTANT_MEETINGS = 4  # that are skipped to. A glider in a vast loop has no end of them.

# Test 2: a glider that bounces between a gun and a ship of speed c/12 returns after twice as long
# each time, and a c/2 ship that bounces off a c/3 ship after five times as long.
_AGE_FACTOR = 8

# Test 3: the cells may need several of the population's periods to repeat, as a blinker does.
_PERIODS_TO_REPEAT = 12


def formula(p: PatternLike, column: str = "population") -> Formula | None:
    """Return the exact law that a column of `history` settles into, or None if none is found.

    A law is one polynomial in the generation for each residue of a period. It is proved if the
    pattern settles, and otherwise checked at far generations. Chaos gives None in bounded time.

    >>> law = formula("gosper-glider-gun")
    >>> law.degree, law.period, law.rate
    (1, 30, Fraction(1, 6))
    >>> law(6 * 10**30)
    1000000000000000000000000000036
    """
    start = as_pattern(p)
    _check_column(column)
    with suppress(BudgetExceeded, LimitError), Progress(None) as progress:
        search = _Search(start, column, progress)
        if proved := _proved_regularity(start, column):
            return search.proved_law(*proved)
        if not rule_of(start).bounded:  # Without HashLife, far generations are out of reach.
            return search.tested_law()
    return None


def _check_column(column: object) -> None:
    columns = history(Pattern(), 0).select_dtypes("integer").columns.tolist()
    if not isinstance(column, str) or column not in columns:
        raise PatternError(
            f"A formula is for a column of whole numbers, not {quoted(column)}. "
            f"Use one of {', '.join(columns)}."
        )


def _proved_regularity(start: Pattern, column: str) -> tuple[int, int] | None:
    """If a pattern settles, return a generation from which a column has a law, and a period."""
    skipped = 0
    with suppress(BudgetExceeded):
        for _ in range(1 + _MOST_DISTANT_MEETINGS):
            outcome = settle(start.evolve(skipped), USUAL_GENERATIONS, BUDGET // 2)
            if outcome.reason != "distant meeting":
                break
            skipped += outcome.generation
        if outcome.verdict != "settled":
            return None
        ash = outcome.ash
        if ash is None:  # It has died out.
            return skipped + outcome.generation, 1
        settled_at = skipped + outcome.ash_at
        if column in _COUNTS:
            return settled_at, math.lcm(*(part.cycle.period for part in ash.parts))
        return settled_at + ash.last_overtaking(), ash.period_of_groups()
    return None


class _Search:
    def __init__(self, start: Pattern, column: str, progress: Progress) -> None:
        self._column = column
        self._progress = progress
        self._run = Run(store_of(start), rule_of(start), budget=BUDGET)
        self._home = start.bbox or Box(0, 0, 0, 0)

    def proved_law(self, lawful_from: int, period: int) -> Formula | None:
        """Return the law that is known to exist, with its shortest period and earliest start."""
        rows = FEWEST_LAPS * period
        if rows > _MOST_ROWS:
            return None
        first = 0 if lawful_from <= _MOST_ROWS else lawful_from - _FIRST_ROWS
        # Births and deaths count from the generation before, so their law begins one later.
        table = self._table(range(first, lawful_from + 1 + rows))
        law = self._fit(table, rows)
        return law and replace(law, _proved=True)

    def tested_law(self) -> Formula | None:
        """Watch every generation, for as long as the tests ask for more."""
        last = max(crossing_time(self._home), _FIRST_ROWS)
        table = self._table(range(1))
        while last <= _MOST_ROWS:
            # The run's own generation is counted again, since births need the row before.
            table = pd.concat([table, self._table(range(len(table) - 1, last + 1)).iloc[1:]])
            self._progress.reach(last)
            law = self._fit(table, last // 2)
            if law is not None and last < _AGE_FACTOR * law.start:
                last = _AGE_FACTOR * law.start
            elif law is None or not self._home_repeats(table, law):
                last *= 2
            else:
                lifetime = lifetime_of(law, self._home, self._run, self._value_at)
                if lifetime.broken_at is None:
                    return law if lifetime.lasts else None
                last = 2 * lifetime.broken_at
        return None

    def _fit(self, table: pd.DataFrame, rows: int) -> Formula | None:
        """Return the law that the table's last rows follow, if any."""
        values = _values(table, self._column)
        missing = np.flatnonzero(pd.isna(values))  # such as the edges of an empty pattern
        known_from = int(missing[-1]) + 1 if len(missing) else 0
        if len(values) - known_from < rows:
            return None
        return fit_law(self._column, values[known_from:], int(table.index[known_from]), rows)

    def _home_repeats(self, table: pd.DataFrame, law: Formula) -> bool:
        """Whether the cells where the pattern began are the same a few periods from now."""
        # A constant column says nothing of the pattern's period, but the population does.
        populations = _values(table, "population")[len(table) // 2 :]
        period = math.lcm(law.period, shortest_period(populations) or 1)
        now, cells = self._run.generation, self._run.snapshot()
        self._run.advance(now + _PERIODS_TO_REPEAT * period)
        later = self._run.snapshot()
        self._run.restart(cells, now)
        return equal(cells.crop(self._home), later.crop(self._home))

    def _value_at(self, generation: int) -> Any:
        first = generation - 1 if self._column in _COUNTS_OF_CHANGE else generation
        value = _values(self._table(range(first, generation + 1)), self._column)[-1]
        return None if pd.isna(value) else value

    def _table(self, generations: range) -> pd.DataFrame:
        counts = self._run.counts(generations, changes=self._column in _COUNTS_OF_CHANGE)
        return as_table(generations, counts, grid=None)


def _values(table: pd.DataFrame, column: str) -> Values:
    """Return a column as Python's own integers, with pandas's NA where it has no value."""
    values: Values = table[column].astype(object).to_numpy()
    return values
