"""Life 1.05 is drawings, each placed by a line "#P x y". Life 1.06 is lines of "x y"."""

import re
from collections.abc import Iterator

from lifekit._base.cells import Cell
from lifekit._base.errors import quoted
from lifekit._io.formats import coordinates, plaintext, tokens
from lifekit._io.formats.canvas import Canvas
from lifekit._io.formats.lines import SAMPLE, after_comments, error_on, line_number
from lifekit._io.formats.notes import Notes
from lifekit._io.formats.table import Table
from lifekit._life.pattern import Pattern

_HEADER = re.compile(r"^[ \t]*+#Life[ \t]*+1\.0[56](?P<rest>.*)", re.IGNORECASE | re.MULTILINE)
_FIRST_CELL = re.compile(r"^[ \t]*+(?:[.*]|(?P<number>[-+]?[0-9]))", re.MULTILINE)
BLOCK = re.compile(r"^[ \t]*+#[Pp][ \t]*+[-+]?[0-9]++[ \t,]++[-+]?[0-9]", re.MULTILINE)
_NO_COMMENT = re.compile(
    r"""
      \# (?![PRCDNO]\b) \S{,2} (?: \s++ -?[0-9]++ ){2}    # a block with a mistyped mark
    | \# [.\#]++                                          # a row that is drawn with "#"
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ROW = re.compile(rb"[bo]++")  # An empty line adds no row.
_COMMENT_OR_END = re.compile(r"^[ \t]*+#.*|\Z", re.MULTILINE)


def has_header(text: str) -> bool:
    return bool(_HEADER.search(text, 0, after_comments(text)[0] + SAMPLE))


def has_blocks(text: str) -> bool:
    """Whether a position stands above dots and stars, or between rows of any kind."""
    start, sample = after_comments(text)
    return bool(BLOCK.search(text, 0 if sample[:1] in ".*" else start, start + SAMPLE))


def read(text: str, notes: Notes) -> Pattern:
    """Read either version. The cells count for more than the header's claim."""
    header = _HEADER.search(text)
    first_cell = header and _FIRST_CELL.search(text, header.end())
    return read_106(text, notes) if first_cell and first_cell["number"] else read_105(text, notes)


def read_106(text: str, notes: Notes) -> Pattern:
    header_end = notes.after_header(_HEADER.search(text))
    text = "\n" * text.count("\n", 0, header_end) + text[header_end:]  # Lines keep their numbers.
    start, sample = after_comments(text)
    first_row = sample.partition("\n")[0]
    separator = "," if "," in first_row else None
    notes.read(text[:start])
    return coordinates.read(Table(text, notes, start, separator, width=2, columns=[0, 1]))


def read_105(text: str, notes: Notes) -> Pattern:
    canvas = Canvas()
    canvas.add_each(_cells_of_blocks(text, notes))
    return notes.pattern(canvas.store())


def _cells_of_blocks(text: str, notes: Notes) -> Iterator[Cell]:
    """Yield the cells of each stretch of rows between comments."""
    start = notes.after_header(_HEADER.search(text))
    line = line_number(text, start)
    x = y = 0
    for comment in _COMMENT_OR_END.finditer(text, start):
        rows = text[start : comment.start()]
        drawing = rows.strip()
        if drawing:
            blank_lines = rows.count("\n", 0, rows.index(drawing[0]))
            tags = plaintext.tags_of(drawing, line + blank_lines)
            for row in _ROW.finditer(tags):
                yield from ((x + i, y) for i, tag in enumerate(row[0]) if tag == tokens.LIVE)
                y += 1
            notes.position = None
        line += rows.count("\n")
        start = comment.end()
        at_end = not comment[0]
        if at_end and notes.position:
            raise error_on(line, "the file is cut off after a #P line. Download all of it.")
        if _NO_COMMENT.fullmatch(comment[0].strip()):
            raise error_on(
                line,
                f"a block is a line like #P -7 12 and rows like .**, not {quoted(comment[0])}.",
            )
        notes.read(comment[0], line)
        x, y = notes.position or (x, y)
