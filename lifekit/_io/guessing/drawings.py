"""Finding a drawing between a title and a footer, and undoing what editors did to it.

The drawing starts at the first line that holds nothing but cells, and ends at the first line of
prose. A line above or below it that could be a row with a typo is refused, never passed over.
"""

import re
import textwrap

from lifekit._base.errors import PatternError, quoted
from lifekit._io.formats import plaintext, tokens
from lifekit._io.formats.canvas import Canvas
from lifekit._io.formats.lif import BLOCK
from lifekit._io.formats.lines import (
    SAMPLE,
    after_comments,
    error_on,
    line_end,
    line_number,
    line_start,
    substitute,
)
from lifekit._io.formats.mentions import STATED_RULE
from lifekit._io.formats.notes import Notes
from lifekit._io.formats.plaintext import DEAD, LIVE, NOT_A_CELL, row_widths
from lifekit._io.guessing import sizes
from lifekit._life.pattern import Pattern

# Autocorrect, emoji keyboards and Markdown write the first of each pair for the second.
_REWRITTEN = {"…": "...", "\ufe0f": "", "\\*": "*"}

_FEWEST_DOUBLED_CELLS = 6  # a blinker

_CELL = f"[{re.escape(LIVE + DEAD)}]"
_ROW = re.compile(
    rf"""
    ^ [ \t]*+ {_CELL}
    (?: {_CELL}++ | [ \t]++ )*+ $
    """,
    re.MULTILINE | re.VERBOSE,
)
_QUOTED_ROW = re.compile(
    rf"""
    ^ [ \t[]*+                      # indentation, or the start of a list
    (?P<quote> ["'] ) (?P<row> (?: {_CELL} | [ ] )++ ) (?P=quote)
    [], \t]*+ $                     # a comma, or the end of the list
    """,
    re.MULTILINE | re.VERBOSE,
)
_BETWEEN_STRINGS = re.compile(r"""(?<=["']), ?(?=["'])""")
# Where such a row draws live cells with another character, "#" can only start a comment.
_ROW_WITHOUT_HASH = re.compile(
    r"""
    ^ [ \t.]*+ [Oo*Xx■]             # the first live cell
    [ \t.Oo*Xx■]*+ $
    """,
    re.MULTILINE | re.VERBOSE,
)
_LINE_OF_HASHES = re.compile(r"^(?P<indent>[ \t]*+)#(?=#*+[ \t]*+$)", re.MULTILINE)
# This is a comment even where "#" is a cell.
_HEADING = re.compile(
    r"""
      \#+ [ ] [A-Z]                 # Markdown's "## Title"
    | \# [ ]++ (?! [-\#._] [ ] [-\#._]    # "# words", but not the spaced row "# . #"
                 | <-                     # nor a cell with a remark, "# <- here"
               )
    """,
    re.VERBOSE,
)
_LINE_WITH_TEXT = re.compile(r"\S.*")
_CAPITALIZED_WORD = re.compile("[A-Z][a-z]{2}")
# An underline, or a line between two parts of a text.
_DECORATION = re.compile(r"^[ \t]*+(?P<mark>[-_*#+])(?P=mark){2,}+[ \t]*+$", re.MULTILINE)


def score(text: str) -> int:
    """Return how many lines near the top look like rows of a drawing."""
    start, sample = after_comments(text)
    # Rows that start with "#" look like comments, so the last of those count too.
    rows = _ROW.findall(_normalize(text[max(0, start - SAMPLE) : start + SAMPLE]))
    prose = [line for line in _normalize(sample).split("\n") if NOT_A_CELL.search(line)]
    used = set("".join(rows)) - set(" \t")
    # Among prose, "..." and "***" are punctuation.
    only_dots = used <= set(DEAD) - {"0"}
    only_a_divider = len(rows) == 1 and len(used) == 1
    if (prose and only_dots) or (len(prose) > 1 and only_a_divider):
        return 0
    return len(rows)


def read(text: str, notes: Notes, *, guessed: bool = False) -> Pattern:
    """Read a drawing. `guessed` means that the user didn't name the format."""
    text = sizes.without_size(text, notes)
    normalized = _without_underline(_normalize(text))
    first_row = _ROW.search(normalized)
    if not first_row:
        raise PatternError(
            "No line of this text is a row of a drawing, such as .O.OO, with O for a live cell."
        )
    start = first_row.start()
    line = line_number(normalized, start)
    drawing, end = _rows_from(normalized, start, notes)
    _check_prose(normalized, 0, start, drawing)
    _check_prose(normalized, end, len(normalized), drawing)

    # Names and descriptions are kept as they were written.
    above = "\n".join([*text.split("\n", line - 1)[:-1], ""])
    heading = above.rstrip()
    title = heading[line_start(heading, len(heading)) :].strip()
    _check_decorations(title, drawing, line)
    # Under a comment, an empty line is a row. Under a title or at the top, it's only a gap.
    empty_rows = above.count("\n", len(heading)) - 1 if title.startswith("!") else 0

    if guessed and _is_doubled(drawing):
        notes.warn(
            "Every cell seems to be drawn two characters wide, and each character was read as a "
            "cell. For one cell of each two, use Pattern.from_array(p.to_array()[:, ::2]). "
            'If the drawing is right as it is, silence this with format="plaintext".'
        )

    canvas = Canvas()
    tags = plaintext.tags_of(drawing, line, guessed=guessed)
    width, height = tokens.decode(tags, canvas, 0, empty_rows)
    notes.read(above)
    return notes.pattern(notes.on_grid(canvas.store(), width, empty_rows + height))


def is_row_with_life(line: str) -> bool:
    """Whether a line is a row with a live cell, and no mere divider such as "***"."""
    has_life = any(cell in line for cell in LIVE) or {"0", "."} <= set(line)  # 0 stands for O.
    return has_life and bool(_ROW.fullmatch(line)) and not _DECORATION.fullmatch(line)


def _normalize(text: str) -> str:
    """Undo what editors and programs do to rows. Lines above the rows keep their numbers."""
    if text.strip() == "(empty universe)":  # This is what draw() gives for no cells.
        return "."
    for written, meant in _REWRITTEN.items():
        if written in text:
            text = text.replace(written, meant)
    if '"' in text or "'" in text:
        if text.lstrip().startswith(("['", '["')):  # A printed list has its rows on one line.
            text = substitute(_BETWEEN_STRINGS, "\n", text)
        text = substitute(_QUOTED_ROW, r"\g<row>", text)
    if "#" in text and _ROW_WITHOUT_HASH.search(text):
        text = substitute(_LINE_OF_HASHES, r"\g<indent>!", text)
    return text


def _rows_from(text: str, start: int, notes: Notes) -> tuple[str, int]:
    """Return the rows from `start` on, without the comments between them, and where they end."""
    pieces = []
    number = line_number(text, start)
    alphabet = "." if _ROW_WITHOUT_HASH.search(text, start, start + SAMPLE) else LIVE + DEAD
    while odd := NOT_A_CELL.search(text, start):
        begin = line_start(text, odd.start())
        end = line_end(text, odd.start())
        pieces.append(text[start:begin])
        number += pieces[-1].count("\n")
        line = text[begin:end].strip()
        if BLOCK.match(line):
            raise error_on(number, 'this places a block of rows. Read it with format="life105".')
        is_comment = line.startswith(("!", "#")) and not _could_be_a_row(line, alphabet)
        if not is_comment:
            if _ROW.search(text, end):  # It is no footer, since more rows follow.
                raise plaintext.not_a_cell(odd[0], number)
            notes.pass_over(text[begin:], number)
            return "".join(pieces).rstrip(), begin
        notes.pass_over(line, number)
        number += 1
        start = end + 1
    return "".join([*pieces, text[start:]]).rstrip(), len(text)


def _check_prose(text: str, start: int, end: int, drawing: str) -> None:
    """Refuse a line of a title or a footer that could be a row of the drawing."""
    alphabet = "".join(cell for cell in LIVE + DEAD if cell in drawing or cell == ".")
    for line in _LINE_WITH_TEXT.finditer(text, start, end):
        odd = NOT_A_CELL.search(line[0])
        if odd and _could_be_a_row(line[0], alphabet):
            raise plaintext.not_a_cell(odd[0], line_number(text, line.start()))


def _could_be_a_row(line: str, alphabet: str) -> bool:
    """Whether a line may be cells with a typo among them, or with a remark or label beside them."""
    if line.startswith("!") or STATED_RULE.match(line):
        return False
    if line.startswith("#") and ("#" not in alphabet or _HEADING.match(line)):
        return False
    if _has_cells_apart_from_words(line, alphabet):
        return True
    characters = "".join(line.split())
    cells = sum(characters.count(cell) for cell in alphabet)
    mostly_cells = 2 * cells >= len(characters)
    short_word = cells <= 4 and _CAPITALIZED_WORD.search(line)  # such as "Loop" above o's
    return mostly_cells and not short_word


def _has_cells_apart_from_words(line: str, alphabet: str) -> bool:
    cell = f"[{re.escape(alphabet)}]"
    stretch_of_cells = rf"""
        (?<! \w | {cell} )      # It starts after no letter,
        (?! \d\d? \b            # is no small number,
          | (?<= [a-z][ ] ) \d  # nor one after a word, as in "Generation 100",
        )
        {cell}++ (?! \w )       # and runs into no letter.
    """
    for cells in re.finditer(stretch_of_cells, line, re.VERBOSE):
        is_punctuation = len(cells[0]) == 1 or not cells[0].strip(".-")
        if cells.start() == 0 or not is_punctuation:
            return True
    return False


def _without_underline(text: str) -> str:
    """Blank a line of dashes under a title, unless it suits the rows below as a dead row."""
    first_row = _ROW.search(text)
    underline = first_row and _DECORATION.match(text, first_row.start())
    if not underline or underline["mark"] in LIVE:
        return text
    above, below = text[: underline.start()], text[underline.end() :]
    title = above.removesuffix("\n").rpartition("\n")[2].strip()
    rows = "\n".join(map(str.strip, _ROW.findall(below, 0, SAMPLE)))
    is_as_wide = len(underline[0].strip()) == max(row_widths(rows), default=0)
    suits = is_as_wide and set(rows) & set(DEAD) <= {underline["mark"]}
    return above + below if _is_title(title) and rows and not suits else text


def _is_title(line: str) -> bool:
    return bool(line) and not line.startswith(("!", "#"))


def _check_decorations(title: str, drawing: str, line: int) -> None:
    """Refuse a line of stars or dashes that is unlike the other rows, or fits the title above."""
    if not any(3 * mark in drawing for mark in "-_*#+"):
        return
    others = substitute(_DECORATION, "", drawing)
    live, dead = ({cell for cell in cells if cell in others} for cells in (LIVE, DEAD))
    widest = max(row_widths(others), default=0)
    # Dashes around the drawing do no harm, since they are dead cells.
    top = line_start(drawing, len(drawing) - len(drawing.lstrip("-_ \t\n")))
    bottom = line_end(drawing, len(drawing.rstrip("-_ \t\n")))
    for found in _DECORATION.finditer(drawing, top, bottom):
        row, mark = found[0].strip(), found["mark"]
        usual = live if mark in LIVE else dead
        is_unusual = usual and mark not in usual
        is_under_title = found.start() == 0 and _is_title(title) and widest
        fits_title = len(row) == len(title) or len(row) > max(len(title), widest)
        if is_unusual or (is_under_title and fits_title):
            raise error_on(
                line + drawing.count("\n", 0, found.start()),
                f"{quoted(row)} could be a row of cells, an underline, or a line between two "
                "drawings. Remove it, or draw all rows with O and dots.",
            )


def _is_doubled(drawing: str) -> bool:
    """Whether each cell seems to be drawn twice, as terminals do to make cells square."""
    sample = drawing[: line_end(drawing, SAMPLE)]
    if set(sample) <= set("O.\n"):  # That is how lifekit and other programs save one cell each.
        return False
    rows = [row.rstrip() for row in textwrap.dedent(sample).split("\n")]
    doubled_across = all(row[0::2] == row[1::2] for row in rows)
    doubled_down = rows[0::2] == rows[1::2]  # as in a drawing of blocks
    # A few cells, such as a domino or a short row, may pair up by chance.
    live_cells = sum(sample.count(cell) for cell in LIVE)
    return doubled_across and not doubled_down and live_cells >= _FEWEST_DOUBLED_CELLS
