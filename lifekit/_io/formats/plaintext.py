"""Drawings: a line of text for each row and a character for each cell.

!Name: Glider
.O.
..O
OOO
"""

import re
from collections.abc import Iterator

import numpy as np

from lifekit._base.errors import PatternError, quoted
from lifekit._io.formats.canvas import check_writable, in_reading_order
from lifekit._io.formats.decoding import check_size
from lifekit._io.formats.lines import BATCH, SAMPLE, batches, error_on, substitute
from lifekit._io.formats.notes import comment_lines
from lifekit._life.pattern import Pattern, store_of

LIVE = "Oo*Xx#@+1■█▓▪◼◾⬛●•⚫🟥🟧🟨🟩🟦🟪"
DEAD = ".-_0·∙⋅□░▫◻◽⬜○◦⚪"
NOT_A_CELL = re.compile(rf"[^{re.escape(LIVE + DEAD)} \t\n]")

_HOW_TO_DRAW = "Draw live cells with O and dead ones with a dot."
_MAY_MIX = [set("Oo*0"), set("Xx")]  # One drawing may mix the live characters of each set.
_INDENT = re.compile(r"^[ \t]*+(?=\S)", re.MULTILINE)
_GAP = re.compile(r"\S[ \t]++\S")
_TOUCHING = re.compile(r"\S\S")


def not_a_cell(character: str, line: int) -> PatternError:
    remedy = "Put a remark on a line of its own after '!'."
    if character.isdigit():
        remedy = "Coordinates need two columns, x and y."
    return error_on(line, f"{quoted(character)} isn't a cell. {_HOW_TO_DRAW} {remedy}")


def tags_of(drawing: str, line: int, *, guessed: bool = False) -> bytes:
    """Translate rows, the first of which is on `line`, to the tags of an RLE.

    `guessed` means that the user didn't name the format, so the text may also be a table.
    """
    if odd := NOT_A_CELL.search(drawing):
        raise not_a_cell(odd[0], line + drawing.count("\n", 0, odd.start()))
    live, dead = _alphabet(drawing, line)
    if " " in drawing or "\t" in drawing:
        drawing = _without_spacing(drawing, line) if dead else _dedented(drawing, line, guessed)
    tags = dict.fromkeys([*dead, " "], "b") | dict.fromkeys(live, "o") | {"\n": "$"}
    return drawing.translate(str.maketrans(tags)).encode()


def _alphabet(drawing: str, line: int) -> tuple[set[str], set[str]]:
    """Return the characters of a drawing's live cells, and those of its dead cells."""
    live = {character for character in LIVE if character in drawing}
    dead = {character for character in DEAD if character in drawing}
    if "0" in dead and len(dead) > 1 and "1" not in live:  # A zero stands for the letter O.
        dead.remove("0")
        live.add("0")
    if len(live) > 1 and not any(live <= alike for alike in _MAY_MIX):
        one, other = sorted(live)[:2]
        later = max(drawing.index(one), drawing.index(other))
        raise error_on(
            line + drawing.count("\n", 0, later),
            f"the drawing has both {one} and {other}, and either could be alive. {_HOW_TO_DRAW}",
        )
    return live, dead


def _without_spacing(drawing: str, line: int) -> str:
    """Where dead cells are drawn, spaces only indent the rows or keep the cells apart."""
    gap = _GAP.search(drawing)
    if gap and _TOUCHING.search(drawing):
        raise error_on(
            line + drawing.count("\n", 0, gap.start()),
            "a space here could be a dead cell or only a gap. Draw every dead cell with a dot.",
        )
    tight = drawing.replace(" ", "").replace("\t", "")
    # In a Python string, the first row may follow the quotes and so lack its indentation.
    indents = _INDENT.finditer(drawing, 0 if drawing[0].isspace() else 1)
    if len({indent[0].expandtabs() for indent in indents}) > 1 and len(row_widths(tight)) > 1:
        raise error_on(
            line,
            "the rows from here on are indented unevenly, so spaces could be dead cells. "
            "Line the rows up, and draw every dead cell with a dot.",
        )
    return tight


def row_widths(drawing: str) -> set[int]:
    """Return the lengths of the rows that aren't empty."""
    return {len(row) for _, batch in batches(drawing) for row in batch.split("\n") if row}


def _dedented(drawing: str, line: int, guessed: bool) -> str:
    """Where only live cells are drawn, spaces are dead cells, but for a common indentation."""
    if guessed and _GAP.search(drawing) and _is_evenly_spaced(drawing):
        raise error_on(
            line,
            'the spaces could be dead cells or only gaps. Say which with format="plaintext" '
            'for dead cells or format="grid" for gaps.',
        )
    drawing = drawing.expandtabs()
    margin = min(len(indent[0]) for indent in _INDENT.finditer(drawing))
    return substitute(re.compile(rf"^ {{{margin}}}", re.MULTILINE), "", drawing)


def _is_evenly_spaced(drawing: str) -> bool:
    """Whether every other column is empty."""
    rows = drawing[:SAMPLE].expandtabs().split("\n")
    even_columns = "".join(row[0::2] for row in rows)
    odd_columns = "".join(row[1::2] for row in rows)
    return not even_columns.strip() or not odd_columns.strip()


def write(pattern: Pattern) -> Iterator[str]:
    check_writable(pattern)
    left, top, width, height = pattern.bbox or (0, 0, 1, 1)
    check_size((width + 1) * height, "Use .rle or .mc, which don't spell out dead cells.")
    yield from comment_lines(pattern, "!Name: ", "!")
    page = np.full((height, width + 1), ord("."), np.uint8)
    page[:, -1] = ord("\n")
    for xs, ys in in_reading_order(store_of(pattern), left, top):
        page[ys, xs] = ord("O")
    for start in range(0, page.size, BATCH):
        yield page.ravel()[start : start + BATCH].tobytes().decode()
