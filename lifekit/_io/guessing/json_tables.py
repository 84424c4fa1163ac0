"""JSON with objects in it, as pandas, web pages and programming exercises write it.

The cells are rewritten as a table or a drawing, which the readers of those then read. They may be
records such as {"x": 1, "y": 0}, in a list or one on each line; columns such as {"x": [1, 2],
"y": [0, 1]}; or a list of rows. An object may hold them at any depth, beside "name" and "rule".
"""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from lifekit._base.errors import PatternError, quoted
from lifekit._io.formats import fields
from lifekit._io.formats.lines import after_comments, error_on
from lifekit._io.formats.notes import Notes
from lifekit._io.formats.plaintext import NOT_A_CELL

_START = re.compile(r'(?:\[\s*+)?\{\s*+"')
_SPACE = re.compile(r"\s*+")


def recognizes(text: str) -> bool:
    start, _ = after_comments(text)
    return bool(_START.match(text, start))


def as_lines(text: str, notes: Notes) -> str:
    """Return the cells of a JSON text, with a header on the first line and then a row on each."""
    start, _ = after_comments(text)
    notes.read(text[:start])
    try:
        found = dict(_fields(_decode(text, start)))
    except RecursionError:
        raise PatternError("This JSON is nested too deeply. Give only its list of cells.") from None
    tables = [path for path, value in found.items() if _holds_cells(value)]
    if not tables:
        raise PatternError(
            'This JSON has no cells. Give records such as {"x": 1, "y": 0}, or a list of rows.'
        )
    if len(tables) > 1:
        first, second = map(quoted, tables[:2])
        raise PatternError(
            f"In this JSON, either {first} or {second} could be the cells. Keep only one of them."
        )
    rows = found.pop(tables[0])
    _take_notes(found, notes)
    return _as_text(rows)


def _decode(text: str, position: int) -> Any:
    """Return the value of a JSON text, or the list of the values of JSON Lines."""
    # Numbers stay as they were written, for the table's reader to check.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    values = []
    while position < len(text):
        try:
            value, end = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise error_on(
                error.lineno,
                f"this JSON is damaged or cut off at column {error.colno}. Copy all of it again.",
            ) from None
        values.append(value)
        space = _SPACE.match(text, end)
        position = space.end() if space else end
    return values[0] if len(values) == 1 else values


def _fields(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each value with its path, such as "board.cells". Any table is a list of its rows."""
    if isinstance(value, list) and _all_are(dict, value) and not _are_records(value):
        value = {str(i): each for i, each in enumerate(value)}  # such as a list of patterns
    if not isinstance(value, dict):
        yield path, value
    elif records := _as_records(value, is_whole_text=not path):
        yield path, records
    else:
        for key, inner in value.items():
            if key != "schema":  # pandas describes its columns there.
                yield from _fields(inner, f"{path}.{key}" if path else key)


def _all_are(kind: type, values: Any) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _are_records(values: list[Any]) -> bool:
    """Whether these are objects with an x and a y, and with no list or object inside."""
    if not _all_are(dict, values) or not fields.coordinate_columns(list(values[0])):
        return False
    return not any(isinstance(inner, list | dict) for inner in values[0].values())


def _as_records(value: dict[str, Any], *, is_whole_text: bool) -> list[dict[str, Any]] | None:
    """Return the records of an object that is a table, in any of the ways that pandas has."""
    inner = list(value.values())
    if is_whole_text and _are_records([value]):  # JSON Lines with a single line
        return [value]
    if _are_records(inner) and all(key.isdigit() for key in value):  # {"0": {"x": 1, "y": 0}}
        return inner
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list) and _all_are(list, rows):
        names = [str(name) for name in names]
        if fields.coordinate_columns(names):
            return [dict(zip(names, row, strict=False)) for row in rows]
    if not fields.coordinate_columns(list(value)):
        return None
    if _all_are(list, inner):  # {"x": [1, 2], "y": [0, 1]}
        inner = [dict(enumerate(column)) for column in inner]
    if not _all_are(dict, inner):  # {"x": {"0": 1, "1": 2}, "y": {"0": 0, "1": 1}}
        return None
    columns = dict(zip(value, inner, strict=True))
    labels = dict.fromkeys(label for column in inner for label in column)
    return [{name: column.get(label) for name, column in columns.items()} for label in labels]


def _holds_cells(value: Any) -> bool:
    if not isinstance(value, list) or not value:
        return False
    if isinstance(value[0], str):
        # A list of numbers, such as a size of [10, 10], is no drawing.
        is_drawing = _all_are(str, value) and not NOT_A_CELL.search("".join(value))
        return is_drawing and (len(value) > 2 or not all(map(fields.is_number, value)))
    return isinstance(value[0], list | dict)


def _take_notes(others: dict[str, Any], notes: Notes) -> None:
    passed_over = []
    for path, value in others.items():
        *outer_keys, key = path.lower().split(".")
        if {"rule", "rules", "rulestring"}.intersection([*outer_keys, key]):
            notes.set_rule(str(value), line=1)
        elif key in ("name", "title") and isinstance(value, str):
            notes.name = notes.name or value
        elif key in ("description", "comment") and isinstance(value, str):
            notes.describe(value)
        else:
            passed_over.append(path)
    if passed_over:
        notes.warn(f"Passed over the JSON's {quoted(passed_over)}.")


def _as_text(rows: list[Any]) -> str:
    kind = type(rows[0])
    if not _all_are(kind, rows):
        odd = next(row for row in rows if not isinstance(row, kind))
        raise PatternError(f"In this JSON, {quoted(odd)} isn't a row like the others. Remove it.")
    if kind is str:
        return "\n".join(["!", *rows])
    header = []
    if kind is not list:
        header = list(dict.fromkeys(name for record in rows for name in record))
        rows = [[record.get(name) for name in header] for record in rows]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in [header, *rows]:
        writer.writerow("" if field is None else " ".join(str(field).split()) for field in row)
    return text.getvalue()
