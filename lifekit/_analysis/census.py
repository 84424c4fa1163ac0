"""Counting the objects that a pattern leaves."""

from __future__ import annotations

import pandas as pd

from lifekit._analysis.fate.search import settle
from lifekit._analysis.fate.verdict import why_it_stopped
from lifekit._analysis.naming import Species
from lifekit._analysis.splitting import count_objects
from lifekit._analysis.tables import data_frame
from lifekit._base.errors import PatternError
from lifekit._base.numbers import generation_count
from lifekit._io.catalog import PatternLike, as_pattern


def census(p: PatternLike, *, max_generations: int = 100_000) -> pd.DataFrame:
    """Run a pattern until it settles, and return a row for each kind of object, commonest first.

    The columns are name, apgcode, kind, period and count. An object that isn't in the catalog has
    its apgcode for a name.

    >>> census("r-pentomino")["name"].tolist()
    ['block', 'glider', 'beehive', 'blinker', 'boat', 'loaf', 'ship']
    """
    limit = generation_count(max_generations, "max_generations")
    outcome = settle(as_pattern(p), limit)
    if outcome.verdict != "settled":
        state = "was still growing" if outcome.verdict == "growing" else "hadn't settled"
        if outcome.reason != "limit":
            why = why_it_stopped(outcome, limit)
        else:
            advice = "Follow it" if outcome.growth else "Raise max_generations, or follow it"
            why = f"it was searched for {limit:,} generations. {advice} with history()"
        raise PatternError(f"This pattern {state}, so it has no census: {why}.")
    rows = [(*found, count) for found, count in count_objects(outcome.parts).items()]
    return data_frame([*Species._fields, "count"], rows)
