"""Rows of text and exact integers as a DataFrame."""

from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd

_TEXT = ("name", "apgcode", "kind")


def data_frame(
    columns: Sequence[str], rows: Sequence[Sequence[Any]], optional: Collection[str] = ()
) -> pd.DataFrame:
    """Numbers are int64, or Int64 in `optional` columns, or objects where one outgrows those."""
    table = {}
    for i, name in enumerate(columns):
        values = [row[i] for row in rows]
        if name in _TEXT:
            table[name] = pd.Series(values, dtype=str)
        elif all(value is None or abs(value) < 2**63 for value in values):
            table[name] = pd.Series(values, dtype="Int64" if name in optional else "int64")
        else:
            table[name] = pd.Series(values, dtype=object)
    return pd.DataFrame(table)
