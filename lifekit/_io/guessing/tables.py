"""Whether a table is a grid or pairs of coordinates, and what its first line may be."""

import re

from lifekit._base.errors import quoted
from lifekit._io.formats import coordinates, fields, grid
from lifekit._io.formats.lines import error_on
from lifekit._io.formats.notes import Notes
from lifekit._io.formats.table import Table
from lifekit._io.guessing import literals, sizes, table_layout
from lifekit._life.pattern import Pattern

# A spreadsheet's own labels, and names such as R's V1 and V2, only number the columns.
_NUMBERED_COLUMNS = re.compile(r"A B|(\D+)\d* \1\d+")


def read_coordinates(text: str, notes: Notes) -> Pattern:
    return coordinates.read(table_layout.find(literals.as_lines(text) or text, notes))


def read_grid(text: str, notes: Notes) -> Pattern:
    rows = literals.as_lines(text) or sizes.without_size(text, notes)
    return grid.read(table_layout.find(rows, notes))


def read(text: str, notes: Notes, *, from_list: bool = False) -> Pattern:
    """Read a table of either kind, and refuse one that could be both."""
    literal = literals.as_lines(text)
    table = table_layout.find(literal or sizes.without_size(text, notes), notes)
    if fields.coordinate_columns(table.header):
        return coordinates.read(table)
    if grid.fits(table) or len(table.columns) > 2:
        if _could_be_pairs(table):
            raise error_on(
                table.first_line,
                "two columns of 0 and 1 could be x,y pairs or a narrow grid. "
                'Say which with format="coordinates" or format="grid".',
            )
        return grid.read(table)
    if _may_put_y_first(table):
        raise error_on(
            table.first_line - 1,
            f"it isn't clear which of the columns {quoted(', '.join(table.header))} is x. Name "
            'them x and y, or take the first as x with format="coordinates".',
        )
    pattern = coordinates.read(table)
    if not literal and not from_list:  # A list has neither a header nor a size among its items.
        _check_first_pair(table, pattern)
    return pattern


def _could_be_pairs(table: Table) -> bool:
    """Whether the data is two adjacent columns, with a number in each on every row."""
    if len(table.columns) != 2:
        return False
    left, right = table.columns
    pairs = [row[left : right + 1] for row in table.sample if any(row)]
    return all(len(pair) == 2 and all(map(fields.is_number, pair)) for pair in pairs)


def _may_put_y_first(table: Table) -> bool:
    """Whether the line above the pairs names their columns in some way that can't be read."""
    if fields.coordinate_columns(fields.words(" ".join(table.header))[:2]) == (1, 0):
        return True
    names = [name for name in table.header if name and not fields.is_number(name)]
    if len(names) < 2 or _NUMBERED_COLUMNS.fullmatch(" ".join(names[-2:])):
        return False
    if not table.separator:  # English words between spaces are a title.
        return not any(map(str.isascii, names))
    written_as_prose = ", ".join(names) in table.text[: table.start]  # "First class, Monday"
    return "".join(names).isalpha() or not written_as_prose


def _check_first_pair(table: Table, pattern: Pattern) -> None:
    """Warn of a first pair that other programs write above the cells."""
    first = [field for field in table.sample[0] if field]
    if len(first) != 2 or not all(map(str.isdecimal, first)) or pattern.population < 2:
        return
    x, y = map(int, first)
    others = (pattern - Pattern([(x, y)], rule=pattern.rule)).bbox
    if (x, y) == (0, 1):
        meaning = "the header that pandas writes for columns without names"
    elif others and others.x + others.width <= x and others.y + others.height <= y:
        meaning = "the grid's size"
    else:
        return
    table.notes.warn(
        f"Line {table.first_line} was read as the cell ({x}, {y}), but it may be {meaning}. "
        'If so, remove it. If not, silence this with format="coordinates".'
    )
