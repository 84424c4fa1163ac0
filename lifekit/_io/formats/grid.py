"""Tables with a field for each cell: rows are y, and columns are x.

Each row is translated to the tags of an RLE, which tokens.py turns into cells.
"""

from functools import lru_cache

from lifekit._io.formats import fields, tokens
from lifekit._io.formats.canvas import Canvas
from lifekit._io.formats.lines import SAMPLE, batches, line_start
from lifekit._io.formats.table import Row, Table, count_filled
from lifekit._life.pattern import Pattern

_UNKNOWN = "?"


def fits(table: Table) -> bool:
    """Whether the first rows say nothing but alive and dead."""
    values = (row[i] for row in table.sample for i in table.columns if i < len(row))
    return all(_tag(value) != _UNKNOWN for value in values)


@lru_cache(maxsize=256)
def _tag(field: str) -> str:
    return {True: "o", False: "b", None: _UNKNOWN}[fields.truth(field)]


def read(table: Table) -> Pattern:
    left = table.columns[0] if table.columns else 0
    top = 0
    dead_are_written = any(
        each and _tag(each) == "b" for row in table.sample for each in row[left:]
    )
    if not dead_are_written:
        # Blank margins are then dead cells too, unless they hold labels.
        has_labels = any(any(row[:left]) for row in table.sample)
        left = left if has_labels else 0
        top = _blank_rows_above(table)
    # Where a dead row would be written out like all the others, an empty line is only a gap.
    is_rectangular = len({len(row) for row in table.sample if row}) == 1
    skip_empty_lines = dead_are_written and is_rectangular and table.separator

    canvas = Canvas()
    width = height = 0
    for first, batch in batches(table.text, table.start):
        rows = []
        for line, row in table.rows(batch.split("\n"), first):
            tags = _tags_of(row, left, table, line)
            if tags is not None and (row or not skip_empty_lines):
                rows.append(tags + "$")
            if tags:
                width = max(width, len(tags))
                height = top + len(rows)
        tokens.decode("".join(rows).encode(), canvas, 0, top)
        top += len(rows)
    return table.pattern(table.notes.on_grid(canvas.store(), width, height))


def _tags_of(row: Row, left: int, table: Table, line: int) -> str | None:
    """Return the tags of a row's fields from `left` on, or None for a footer."""
    tags = "".join(map(_tag, row[left:]))
    only_a_label = len(row) <= left and any(row)
    if _UNKNOWN not in tags and not only_a_label:
        if table.footer_error and ("o" in tags or count_filled(row) > 1):
            raise table.footer_error
        return tags
    mostly_cells = 2 * tags.count(_UNKNOWN) <= count_filled(row)
    if mostly_cells or all(map(fields.is_value, row)):
        odd_field = row[0] if only_a_label else row[left + tags.index(_UNKNOWN)]
        fields.alive(odd_field, line)  # This raises the error that names the field.
    table.take_as_footer(row, line, suspect=row)
    return None


def _blank_rows_above(table: Table) -> int:
    if table.header or not table.separator:
        return 0
    begin = max(0, line_start(table.text, table.start) - SAMPLE)
    above = table.text[begin : table.start].split("\n")
    return len([line for line in above if table.separator in line and "#" not in line])
