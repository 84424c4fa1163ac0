"""The checks on the tables that `plot_history` is given."""

import numbers
from collections.abc import Iterable, Iterator, Mapping, ValuesView
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lifekit._base.errors import PatternError, quoted
from lifekit._display import captions

Tables = pd.DataFrame | Iterable[pd.DataFrame]


class Group(NamedTuple):
    """One table, or an ensemble of them, which has one color in a plot."""

    label: str | None
    tables: list[pd.DataFrame]
    ensemble: bool


def as_groups(given: Any) -> list[Group]:
    """Check that this is a table, a list of tables, or a dict of either."""
    if isinstance(given, Mapping) and given:
        return [_group(captions.one_line(label, 30), tables) for label, tables in given.items()]
    return [_group(None, given)]


def _group(label: str | None, given: Any) -> Group:
    ensemble = isinstance(given, list | tuple | Iterator | ValuesView)
    tables = list(given) if ensemble else [given]
    if not tables:
        raise PatternError("This list has no tables to plot. Fill it with tables from history.")
    for table in tables:
        if not isinstance(table, pd.DataFrame):
            what = "one column" if isinstance(table, pd.Series) else quoted(table)
            raise PatternError(
                f"plot_history takes the table that history returns, not {what}. Use "
                'plot_history(history("r-pentomino", 1200)), {label: table} to compare several, '
                "or a list of tables for an ensemble."
            )
    return Group(label, tables, ensemble)


def with_columns(group: Group, columns: list[Any]) -> Group:
    """Check these columns of a group's tables, and keep only them."""
    tables = [_checked(table, columns) for table in group.tables]
    return group._replace(tables=[each.sort_index() if group.ensemble else each for each in tables])


def are_bounded(groups: list[Group]) -> set[bool | None]:
    """Return what `history` noted on the tables of their grids. A CSV file keeps no such note."""
    return {table.attrs.get("bounded") for group in groups for table in group.tables}


def as_columns(columns: Any) -> list[Any]:
    """Check a `columns=` argument, and drop its repeats."""
    names = [columns] if isinstance(columns, str) else columns
    names = list(names) if isinstance(names, Iterable) else []
    if not names or not all(isinstance(name, str | numbers.Integral) for name in names):
        raise PatternError(
            f'columns is a list of names, such as ["births", "deaths"], not {quoted(columns)}.'
        )
    return list(dict.fromkeys(names))


def _checked(table: pd.DataFrame, columns: list[Any]) -> pd.DataFrame:
    if "generation" in table.columns:  # as read back from a CSV file
        table = table.set_index("generation")
    missing = [name for name in columns if name not in table.columns]
    if missing:
        has = captions.one_line(", ".join(map(str, table.columns)), 150)
        raise PatternError(
            f"This table has no column {quoted(missing[0])}. Give plot_history the whole table "
            f"from history, or choose with columns=[...] from: {has}."
        )
    rows: pd.DataFrame = table[columns]
    if len(rows.columns) > len(columns):
        raise PatternError("This table has a column twice. For several runs, give {label: table}.")
    if "population" in columns and rows["population"].hasnans:  # as after `reindex`
        rows = rows.dropna(subset="population")
    if rows.empty:
        raise PatternError("This table has no rows to plot. Use the whole table from history.")
    if not all(map(_numeric, [rows.index, *(rows[name] for name in columns)])):
        raise PatternError(
            "This table's generations and columns must be numbers, as history returns them. "
            "For several runs, give {label: table} rather than one joined table."
        )
    for name in {"births", "deaths"}.intersection(columns):
        if rows[name].isna().all():
            raise PatternError(
                f"This table has no {name}, which are counted only between rows one generation "
                "apart. Use every generation, as in history(p, 1000)."
            )
    return rows


def _numeric(values: Any) -> bool:
    if values.dtype != np.dtype(object):
        return values.dtype.kind in "biuf"
    return all(isinstance(n, numbers.Real) for n in values.dropna())
