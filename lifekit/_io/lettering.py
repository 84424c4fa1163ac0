"""text: words as live cells.

A font that was made for print is hard to read at seven cells high, so Latin letters come from a
small font of our own, letters.txt. A text with any other character is drawn larger, from the
outlines of real fonts, by outlines.py. All the characters of one text are drawn in the same way,
so that they match.

A glyph is a set of cells whose leftmost column is x = 0, and which stands on the row y = -1.
"""

import unicodedata
from functools import cache
from itertools import groupby
from pathlib import Path

from lifekit._base.cells import Cell
from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._life.pattern import Pattern

Glyph = set[Cell]

MAX_CHARACTERS = 20_000
MAX_ACCENTS = 30  # on one letter, which takes a time that grows with their square

_CAPITAL_HEIGHT = 7
_LINE_HEIGHT = 11  # from one baseline to the next, unless taller letters need more
_ABOVE = 230  # Unicode's combining class for an accent that sits above its letter


def text(words: str) -> Pattern:
    """Return words as live cells, with the top-left corner at (0, 0). A newline starts a line.

    Latin capitals are 7 cells high. Other scripts are larger, and need a font that has them.

    >>> from lifekit import draw
    >>> print(draw(text("Hi")))
    ■...■.■
    ■...■..
    ■...■.■
    ■■■■■.■
    ■...■.■
    ■...■.■
    ■...■.■
    """
    lines = _lines_of(words)
    decomposed = [unicodedata.normalize("NFD", line) for line in lines]
    if set("".join(decomposed)) <= {" ", *_own_font()}:
        drawn = [_side_by_side(_own_glyphs(line), gap=1) for line in decomposed]
    else:
        from lifekit._io import outlines

        drawn = [_side_by_side(outlines.glyphs(line), gap=2) for line in lines]

    pattern = Pattern(_stack(drawn), name=" ".join(words.split()))
    if pattern.bbox is None:
        raise PatternError(f'{quoted(words)} has nothing to draw. Give words, as in text("Ada").')
    return pattern.shift(-pattern.bbox.x, -pattern.bbox.y)


def _lines_of(words: object) -> list[str]:
    if not isinstance(words, str):
        raise PatternError(
            f'text takes a string, as in text("Ada") or text(str(2024)), not {quoted(words)}.'
        )
    if len(words) > MAX_CHARACTERS:
        raise LimitError(
            f"{len(words):,} characters are past the limit of {MAX_CHARACTERS:,}. "
            "Draw the text in parts, and join them with shift() and |."
        )
    for are_marks, stretch in groupby(words, _is_mark):
        if are_marks and len(list(stretch)) > MAX_ACCENTS:
            raise LimitError(f"A letter is past the limit of {MAX_ACCENTS} accents. Remove some.")
    return unicodedata.normalize("NFC", words).expandtabs(4).splitlines()


def _is_mark(character: str) -> bool:
    """Whether a character is an accent, or is invisible and so may stand between two."""
    return unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")


def _side_by_side(glyphs: list[Glyph], gap: int) -> set[Cell]:
    """Set glyphs in a line, `gap` cells apart. A glyph with no cells is a space."""
    cells: set[Cell] = set()
    left = 0
    for glyph in glyphs:
        cells.update((left + x, y) for x, y in glyph)
        left += _width(glyph) + gap if glyph else 4 * gap
    return cells


def _stack(lines: list[set[Cell]]) -> set[Cell]:
    """Put lines under one another, evenly spaced, with at least one empty row between them."""
    rows = {y for line in lines for _, y in line}
    tallest = max(rows, default=0) - min(rows, default=0) + 1
    spacing = max(_LINE_HEIGHT, tallest + 1)
    return {(x, y + number * spacing) for number, line in enumerate(lines) for x, y in line}


def _width(glyph: Glyph) -> int:
    return max(x for x, _ in glyph) + 1


def _own_glyphs(line: str) -> list[Glyph]:
    """Return the glyphs of a line in which each accent follows its letter."""
    font = _own_font()
    glyphs: list[Glyph] = []
    for character, following in zip(line, line[1:] + " ", strict=False):
        if character == " ":
            glyphs.append(set())
        elif unicodedata.combining(character) and glyphs and glyphs[-1]:
            glyphs[-1] = _with_accent(glyphs[-1], character)
        elif character == "i" and unicodedata.combining(following) == _ABOVE:
            glyphs.append(font["ı"])  # The accent takes the place of the dot.
        else:
            glyphs.append(font[character])
    return glyphs


def _with_accent(letter: Glyph, accent: str) -> Glyph:
    """Center an accent above a letter, with an empty row between them, or hang it below."""
    mark = _own_font()[accent]
    dx = (_width(letter) - _width(mark) + 1) // 2
    if unicodedata.combining(accent) == _ABOVE:
        dy = min(y for _, y in letter) - max(y for _, y in mark) - 2
    else:
        dy = max(y for _, y in letter) + 1 + _CAPITAL_HEIGHT
    cells = letter | {(x + dx, y + dy) for x, y in mark}
    left = min(x for x, _ in cells)
    return {(x - left, y) for x, y in cells}


@cache
def _own_font() -> dict[str, Glyph]:
    """Read letters.txt, whose first paragraph explains its layout."""
    _, *bands = Path(__file__).with_name("letters.txt").read_text("utf-8").strip().split("\n\n")
    font: dict[str, Glyph] = {}
    for band in bands:
        characters, *rows = (line.split() for line in band.split("\n"))
        for character, *drawing in zip(characters, *rows, strict=True):
            font[character.removeprefix("◌")] = {
                (x, y)
                for y, row in enumerate(drawing, -_CAPITAL_HEIGHT)
                for x, cell in enumerate(row)
                if cell == "#"
            }
    return font
