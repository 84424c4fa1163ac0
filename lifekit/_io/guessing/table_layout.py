"""Finding the table in a text: its separator, its header, and which columns hold the data.

The first lines decide all of that. A table is, from the top: titles and comments, perhaps a
header, and rows. pandas adds an index on the left, and may number the columns.
"""

import re

from lifekit._io.formats import fields
from lifekit._io.formats.lines import SAMPLE, after_comments, line_end, line_number, line_start
from lifekit._io.formats.notes import Notes
from lifekit._io.formats.table import Row, Table, count_filled, is_border, not_a_row, split

_SEPARATORS = [";", "\t", ",", "|", None]  # The first wins a tie.
_SAMPLE_ROWS = 200
_SAMPLE_COLUMNS = 1000
_MOST_TITLE_ROWS = 3  # that look like data, such as a date, above a header
_STARTS_WITH_LIVE_HASH = re.compile(r"\s*+#[\t,;|]")
_EXCEL_SEPARATOR = re.compile(r"sep=.")
_SIZE = re.compile(r"(\d{1,9})(?:[ \t,;]++(\d{1,9}))?[ \t,;]*+")
_MARKED_COMMENT = re.compile(r"#[A-Z]\b|!")


def score(text: str) -> int:
    """Return how many lines near the top look like rows of a table."""
    _, lines = _first_lines(text)
    return max(_score(lines, separator)[0] for separator in _SEPARATORS)


def find(text: str, notes: Notes) -> Table:
    begin, lines = _first_lines(text)
    best = max(_SEPARATORS, key=lambda separator: _score(lines, separator))
    separator = best if any(_score(lines, best)) else None
    rows = [[] if is_border(line) else split(line, separator) for line in lines]
    header, first = _header_and_first_row(rows, separator)
    start = min(len(text), begin + sum(len(line) + 1 for line in lines[:first]))
    notes.read(text[:start])
    for i, line in enumerate(map(str.strip, lines[:first])):
        number = line_number(text, begin) + i
        is_count = line.isdecimal() and line == str(text[start:].strip().count("\n") + 1)
        is_header = rows[i] == header and _is_header(header, separator)
        if is_header or is_count or is_border(line) or _EXCEL_SEPARATOR.fullmatch(line):
            notes.account_for(number)
        elif fields.could_be_cells(line):
            has_only_names = rows[i] == header and not re.search(r"\b\d", line)
            if not has_only_names and not _may_be_size(line, lines[first:]):
                raise not_a_row(line, number)

    sample = [row for row in rows[first:] if _is_data(row) or not any(row) or _is_one_cell(row)]
    filled = [row for row in sample if any(row)]
    width = max(map(len, filled), default=len(header))
    columns = _data_columns(header, filled, width)
    has_extra_column = filled and all(len(row) == len(header) + 1 and row[-1] for row in filled)
    if has_extra_column and fields.coordinate_columns(header):
        header = ["", *header]  # The index of a printed DataFrame has no name.
    return Table(text, notes, start, separator, width, columns, header, sample)


def _first_lines(text: str) -> tuple[int, list[str]]:
    """Return where the sample starts, and its lines.

    A few comments are included, since a header may look like one, as "# x y" does.
    """
    content, _ = after_comments(text)
    begin = line_start(text, content)
    few_comments = begin < SAMPLE and text.count("\n", 0, begin) < _SAMPLE_ROWS // 2
    if few_comments or _STARTS_WITH_LIVE_HASH.match(text):
        begin = 0
    end = line_end(text, begin + SAMPLE)
    return begin, text[begin:end].split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS]


def _score(lines: list[str], separator: str | None) -> tuple[int, int]:
    """Return how many rows of data a separator gives, and to break a tie, how many values."""
    rows = [split(line[:SAMPLE], separator)[:_SAMPLE_COLUMNS] for line in lines]
    if separator is None:
        rows = [row for row in rows if not _is_spaced_drawing(row)]
    values = sum(map(_count_values, rows))
    for i, row in enumerate(rows):
        if _names_x_and_y(row, separator):
            below = sum(sum(map(fields.is_number, other)) >= 2 for other in rows[i + 1 :])
            if below or len(row) <= 3:
                # Any text can be split at its spaces, so a real separator counts for more.
                return below + (2 if separator else 1), values
    data = len([row for row in rows if _is_data(row)])
    if data and separator:
        data += len([row for row in rows if _is_one_cell(row)])
    prose = len([row for row in rows if any(row) and not fields.starts_comment(row[0])]) - data
    if data > 1 or (data == 1 and prose <= 1):
        return data, values
    return 0, 0


def _is_spaced_drawing(row: Row) -> bool:
    has_digit_or_word = re.search(r"[0-9]|\w\w", " ".join(row))
    return not has_digit_or_word or not {".", "-", "*", "_"}.isdisjoint(row)


def _count_values(row: Row) -> int:
    return len([each for each in row if each and fields.is_value(each)])


def _is_data(row: Row) -> bool:
    """Whether a row has several fields, of which most are values."""
    if len(row) < 2 or fields.starts_comment(row[0]):
        return False
    row = row[:_SAMPLE_COLUMNS]
    return 2 * _count_values(row) > count_filled(row)


def _is_one_cell(row: Row) -> bool:
    return len(row) == 1 and fields.truth(row[0]) is not None


def _names_x_and_y(row: Row, separator: str | None) -> bool:
    """Whether a row is a header with x and y. Between spaces, a remark could name them too."""
    if row and _MARKED_COMMENT.match(row[0]):
        return False
    is_sentence = len(row) > 5 or not {"and", "of", "by"}.isdisjoint(row)
    if separator is None and is_sentence:
        return False
    return bool(fields.coordinate_columns(row)) and not all(map(fields.is_number, row[:2]))


def _is_header(row: Row, separator: str | None) -> bool:
    """Whether the row above the data surely names its columns, and is no title."""
    if _names_x_and_y(row, separator) or _counts_up(row[1:], at_least=2):
        return True
    names = [name for name in row if name]
    name = r"[^\W\d]\S*" if separator else r"[^\W\d]\S{,2}"  # Between spaces, only A B C or V1 V2.
    return len(names) > 1 and all(re.fullmatch(name, each) for each in names)


def _may_be_size(line: str, rows: list[str]) -> bool:
    """Whether a line is one or two numbers, which no number in the rows below it exceeds."""
    size = _SIZE.fullmatch(line)
    below = re.findall(r"[0-9]{1,10}", " ".join(rows))
    return bool(size and max(map(int, size.groups("0"))) >= max(map(int, below), default=0))


def _header_and_first_row(rows: list[Row], separator: str | None) -> tuple[Row, int]:
    """Return the last row above the data, which may be only a title, and where the data starts."""
    headers = [i for i, row in enumerate(rows) if _names_x_and_y(row, separator)]
    data = [i for i, row in enumerate(rows) if _is_data(row) and i not in headers]
    first = data[0] if data else len(rows)
    if headers and headers[0] <= first + _MOST_TITLE_ROWS:
        last = max((i for i in headers if i < first), default=headers[0])
        header = rows[last]
        if separator is None and header[0] == "#":  # np.savetxt writes "# x y".
            header = header[1:]
        return header, last + 1
    if not data:
        return [], 0
    while first > 0 and _belongs_to_data(rows[first - 1], rows[first]):
        first -= 1
    if _numbers_the_columns(rows[first:], separator):
        return rows[first], first + 1
    above = [row for row in rows[:first] if any(row)]
    return (above[-1] if above else []), first


def _belongs_to_data(row: Row, below: Row) -> bool:
    """Whether what is above the first full row is data too: a short row, or one with a typo."""
    half_are_values = any(row) and 2 * _count_values(row) >= count_filled(row)
    return _is_one_cell(row) or (len(row) == len(below) and half_are_values)


def _counts_up(labels: Row, at_least: int = 1) -> bool:
    if len(labels) < at_least or not all(re.fullmatch(r"-?[0-9]{1,18}", label) for label in labels):
        return False
    return all(int(label) == int(labels[0]) + i for i, label in enumerate(labels))


def _numbers_the_columns(rows: list[Row], separator: str | None) -> bool:
    """Whether the first row is pandas's header: 0, 1, 2, and so on."""
    filled = [row for row in rows if any(row)]
    if len(filled) < 2:
        return False
    first, *rest = filled
    has_corner = not fields.is_number(first[0])  # The corner is the index's name, or a blank.
    labels = first[1:] if has_corner else first
    if not _counts_up(labels, at_least=2):
        return False
    has_index = has_corner or (separator is None and len(first) < len(rest[0]))
    if has_index:
        return _counts_up([row[0] for row in rest if _is_data(row)])
    first_column = [row[0] for row in rows if row]
    return len(labels) > 2 and labels[0] in ("0", "1") and not _counts_up(first_column)


def _data_columns(header: Row, rows: list[Row], width: int) -> list[int]:
    """Return the columns that are neither blank nor an index."""
    columns = sorted({i for row in rows for i, each in enumerate(row[:_SAMPLE_COLUMNS]) if each})
    if len(columns) > 2 and _starts_with_index(columns, header, rows, width):
        return columns[1:]
    return columns


def _starts_with_index(columns: list[int], header: Row, rows: list[Row], width: int) -> bool:
    """Whether the first of the columns only labels the rows."""
    first = columns[0]
    labels = [row[first] if first < len(row) else "" for row in rows]
    numbered_header = _counts_up(header[1:], at_least=2)
    if not _counts_up(labels, at_least=1 if numbered_header else 2):
        return not any(map(fields.is_value, labels))
    if len(header) == width - 1:  # The header has a name for every other column.
        return True
    has_corner = len(header) == width and not fields.is_number(header[first])
    if has_corner and (numbered_header or not header[first]):
        return True
    # Without a header, three columns could as well be x, y and a state.
    ends_in_states = len(columns) == 3 and all(fields.truth(row[-1]) is not None for row in rows)
    too_high_for_cells = labels[0] in ("0", "1") and int(labels[-1]) > 1
    return too_high_for_cells and not ends_in_states
