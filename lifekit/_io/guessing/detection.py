"""From a text to the reader of one format."""

import re
from collections.abc import Callable
from functools import partial

from lifekit._base.errors import PatternError, quoted
from lifekit._io.formats import apgcode, lif, macrocell
from lifekit._io.formats.lines import after_comments, line_end, line_number
from lifekit._io.formats.notes import Notes
from lifekit._io.guessing import drawings, json_tables, literals, rles, table_layout, tables
from lifekit._io.guessing.unwrapping import Part, candidates
from lifekit._life.pattern import Pattern

Reader = Callable[[str, Notes], Pattern]

READERS: dict[str, Reader] = {
    "rle": rles.read,
    "plaintext": drawings.read,
    "life105": lif.read_105,
    "life106": lif.read_106,
    "macrocell": macrocell.read,
    "apgcode": apgcode.read,
    "coordinates": tables.read_coordinates,
    "grid": tables.read_grid,
}
_LINE_NUMBER = re.compile(r"^Line (?P<number>\d+)")


def read(text: str, format: str | None, notes: Notes) -> Pattern:
    if not text or text.isspace():
        raise PatternError("The text is empty. For a pattern with no cells, use Pattern().")
    if re.match(r"\s*+#MCell\b", text, re.IGNORECASE):
        raise PatternError("This is an MCell file. Open it in Golly, and save it as an RLE.")
    if text.startswith("{\\rtf"):  # A Mac's TextEdit saves this unless it is told otherwise.
        raise PatternError("This is rich text (RTF). Save it as plain text.")
    part, reader = _part_and_reader(text, format)
    notes.pass_over(part.outside)
    if reader is _read_json:  # It holds a table or a drawing, which `format` may name.
        return _read_json(part.inside, notes, format)
    if format:
        reader = READERS[format]
    return reader(part.inside, notes)


def _part_and_reader(text: str, format: str | None) -> tuple[Part, Reader]:
    """Return the first part of a text that is in a known format, and the reader for it."""
    first_part = Part("")
    for part in candidates(text):
        if reader := _reader_for(part.inside):
            return part, reader
        first_part = first_part if first_part.inside else part
    _, content = after_comments(first_part.inside)
    if format and content:  # The format's own reader can best say what is wrong.
        return first_part, READERS[format]
    raise _unknown_format(text)


def _unknown_format(text: str) -> PatternError:
    start, _ = after_comments(text)
    found = "it has only comments, and may be cut off"
    if start < len(text):
        found = f"line {line_number(text, start)} is {quoted(text[start : line_end(text, start)])}"
    return PatternError(
        f"This text isn't in a format that lifekit knows: {found}. Give an RLE such as "
        "bo$2bo$3o!, a drawing of O and dots, a grid, a table with columns x and y, an apgcode, "
        "or a .lif or .mc file."
    )


def _reader_for(text: str) -> Reader | None:
    """Return the reader that suits a text. The surest signs are tried first."""
    signs: list[tuple[Callable[[str], object], Reader]] = [
        (macrocell.find_header, macrocell.read),
        (rles.find_header, rles.read),
        (lif.has_header, lif.read),
        (json_tables.recognizes, _read_json),
        (rles.find_joined_header, rles.read),
        (lambda text: rles.find_bare_body(text) is not None, _read_rle_without_header),
        (lif.has_blocks, lif.read_105),
        (literals.as_lines, tables.read),
    ]
    for has_sign, reader in signs:
        if has_sign(text):
            return reader
    # Without any, choose by whether more of the lines look like a table's or a drawing's.
    drawn_rows = drawings.score(text)
    if table_layout.score(text) >= max(drawn_rows, 1):
        return tables.read
    if drawn_rows:
        return partial(drawings.read, guessed=True)
    return apgcode.read if apgcode.recognizes(text) else None


def _read_rle_without_header(text: str, notes: Notes) -> Pattern:
    """Read an RLE that may be only a title, as "boo!" is when the rows of a drawing follow."""
    outside_block = set(notes.passed_over)
    pattern = rles.read(text, notes)
    others = [line for n, line in notes.passed_over.items() if n not in outside_block]
    has_drawing = any(map(drawings.is_row_with_life, others))
    # A line with "=" is a damaged header, though it may look like a row of a table.
    if has_drawing or table_layout.score("\n".join(line for line in others if "=" not in line)) > 1:
        raise PatternError(
            "This text has both rows of cells and what could be an RLE. Say which is the pattern "
            'with format="plaintext", format="grid", format="coordinates" or format="rle".'
        )
    return pattern


def _read_json(text: str, notes: Notes, format: str | None = None) -> Pattern:
    lines = json_tables.as_lines(text, notes)
    guess = drawings.read if lines.startswith("!") else partial(tables.read, from_list=True)
    reader = READERS[format] if format else guess
    try:
        return reader(lines, notes)
    except PatternError as error:
        # The first of the lines is a header, so line 2 holds the JSON's first row.
        message = _LINE_NUMBER.sub(
            lambda line: f"Row {max(1, int(line['number']) - 1)} of the JSON", str(error)
        )
        raise type(error)(message) from None
