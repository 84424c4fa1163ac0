"""A table whose layout is known, and its rows. coordinates.py and grid.py make cells of them."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from lifekit._base.errors import PatternError, quoted
from lifekit._io.formats import fields
from lifekit._io.formats.lines import error_on, line_number
from lifekit._io.formats.notes import Notes
from lifekit._life.pattern import Pattern
from lifekit._life.storage import Store

Row = list[str]

_BORDER = re.compile(r"[-:| +=]*?[-=]{2}[-:| +=]*+")  # such as Markdown's |---|--:|
_LONGEST_BORDER = 1000


@dataclass
class Table:
    text: str
    notes: Notes
    start: int  # where the first row of data is
    separator: str | None  # None stands for any run of spaces.
    width: int
    columns: list[int]  # those with data, and so not an index or a margin
    header: Row = field(default_factory=list)
    sample: list[Row] = field(default_factory=list)  # the first rows of data, with blank ones
    footer_error: PatternError | None = None  # what to raise if more cells follow a footer

    @property
    def first_line(self) -> int:
        return line_number(self.text, self.start)

    def rows(self, lines: Iterable[str], first: int) -> Iterator[tuple[int, Row]]:
        """Split lines, and number them. Comments, borders and repeated headers are left out."""
        for number, line in enumerate(lines, first):
            row = split(line, self.separator)
            repeats_header = bool(row) and row == self.header
            if row and fields.starts_comment(row[0]):
                self.notes.read(line, number)
            elif not repeats_header and not is_border(line):
                yield number, row

    def take_as_footer(self, row: Row, line: int, *, suspect: Row) -> None:
        """Pass over a row of prose, unless its `suspect` fields could be cells with a typo."""
        text = " ".join(suspect).strip()
        self.footer_error = self.footer_error or not_a_row(text, line)
        if fields.could_be_cells(text):
            raise self.footer_error
        self.notes.pass_over(" ".join(row), line)

    def pattern(self, store: Store) -> Pattern:
        if self.footer_error and not store.population:
            raise self.footer_error
        if self.notes.passed_over and not store.population and not any(map(any, self.sample)):
            line, text = min(self.notes.passed_over.items())  # There is no table after all.
            raise not_a_row(text, line)
        return self.notes.pattern(store)


def not_a_row(text: str, line: int) -> PatternError:
    return error_on(
        line,
        f"{quoted(text)} isn't a row like the others. Write two whole numbers, or 1 and 0 in a "
        "grid, and put a remark on a line of its own after '# '.",
    )


def split(line: str, separator: str | None) -> Row:
    if separator == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    if not line.strip(" "):
        return []
    row = line.split(separator)
    if separator is None and row[:1] == ["#"] and _is_prose(row):
        return [line.strip()]  # As one field, it is known for a comment.
    if '"' in line:
        with suppress(csv.Error):
            line = line if separator else line.strip()
            row = next(csv.reader([line], delimiter=separator or " ", skipinitialspace=True))
    return [each.strip() for each in row]


def _is_prose(row: Row) -> bool:
    """Whether some words are neither a row of cells nor the names of columns."""
    return not all(map(fields.is_value, row)) and not fields.coordinate_columns(row)


def count_filled(row: Row) -> int:
    return len(row) - row.count("")


def is_border(line: str) -> bool:
    if len(line) >= _LONGEST_BORDER or ("-" not in line and "==" not in line):
        return False
    return bool(_BORDER.fullmatch(line))
