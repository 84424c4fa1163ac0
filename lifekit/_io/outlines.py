"""Glyphs of any script as cells, from the outlines in a font.

FreeType's versions turn one outline into different pixels. So matplotlib only hands over the
outlines, in the whole numbers that the font's file holds, and they are filled here in integer
arithmetic. One font then gives the same cells on every machine.

Each cell is sampled at 8 × 8 points, and is alive if enough of them are inside the outline. Of the
8 ways to slide the cells along the line, the one that cuts through the fewest strokes is taken.
"""

import sys
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path as Outline
from matplotlib.textpath import TextToPath
from numpy.typing import NDArray

from lifekit._base.cells import Cell
from lifekit._base.errors import PatternError, quoted

Points = NDArray[np.int64]  # a row of x and y for each

_CELLS_PER_EM = 15  # DejaVu's capitals are then 11 cells high, and its small letters 8.
_CELLS_PER_DENSE_EM = 22  # for Chinese, Arabic and other scripts with finer detail
_SAMPLES = 8  # along each side of a cell
_LIVE_SAMPLES = 28  # of 64: a little under half, so that a thin stroke between two cells stays
_CURVE_STEPS = 8  # straight pieces for each curve
_SHIPPED_FONTS = ["DejaVuSans.ttf", "STIXGeneral.ttf"]
_JOINERS = "\u200c\u200d"
_RIGHT_TO_LEFT = ("R", "AL")
# In these blocks of Unicode, from Hebrew to Myanmar and from Tagalog to Balinese, letters join,
# change places or run from right to left. They are laid out by the word, and others by the letter.
_SHAPED_BLOCKS = [range(0x0590, 0x10A0), range(0x1700, 0x1C50)]


def glyphs(line: str) -> list[set[Cell]]:
    """Return the glyphs of a line from left to right. A space is a glyph with no cells."""
    return [_glyph(piece) for piece in _in_visual_order(_pieces(line))]


def _pieces(line: str) -> list[str]:
    """Split a line into what is drawn as one: a letter with its accents, or a shaped word."""
    pieces: list[str] = []
    for character in line:
        in_shaped_word = bool(pieces) and _is_shaped(pieces[-1][0])
        if in_shaped_word and (_is_shaped(character) or character in _JOINERS):
            pieces[-1] += character
        elif _is_invisible(character):
            continue
        elif pieces and _is_accent(character):
            pieces[-1] += character
        else:
            pieces.append(character)
    return pieces


def _is_shaped(character: str) -> bool:
    return any(ord(character) in block for block in _SHAPED_BLOCKS)


def _is_accent(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def _is_invisible(character: str) -> bool:
    """Whether a character only steers the layout, or chooses the style of an emoji."""
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"


def _in_visual_order(pieces: list[str]) -> list[str]:
    """Reverse what is written from right to left. A line runs the way of its first letter."""
    kinds = [unicodedata.bidirectional(piece[0]) for piece in pieces]
    first_letter = next((kind for kind in kinds if kind in ("L", *_RIGHT_TO_LEFT)), "L")
    if first_letter == "L":
        return _reverse_stretches(pieces, kinds, of=_RIGHT_TO_LEFT, ended_by=("L",))
    left_to_right = ("L", "EN", "AN")  # letters and both kinds of digit
    return _reverse_stretches(pieces, kinds, of=left_to_right, ended_by=_RIGHT_TO_LEFT)[::-1]


def _reverse_stretches(
    pieces: list[str], kinds: list[str], *, of: tuple[str, ...], ended_by: tuple[str, ...]
) -> list[str]:
    """Reverse each stretch of some kinds, together with the spaces and punctuation inside it."""
    result = list(pieces)
    bounds = [i for i, kind in enumerate(kinds) if kind in of or kind in ended_by]
    for is_stretch, group in groupby(bounds, lambda i: kinds[i] in of):
        if is_stretch:
            places = list(group)
            stretch = slice(places[0], places[-1] + 1)
            result[stretch] = pieces[stretch][::-1]
    return result


@lru_cache(maxsize=4096)
def _glyph(piece: str) -> set[Cell]:
    if piece.isspace():
        return set()
    needs_layout = _is_shaped(piece[0]) or any(map(_is_accent, piece))
    if needs_layout and matplotlib.__version_info__ < (3, 11):
        raise _cannot_draw(
            f"{quoted(piece)} needs matplotlib 3.11, which joins letters and places their marks.",
            remedy="run pip install --upgrade matplotlib",
        )
    font = _font_for(piece)
    dense = _is_shaped(piece[0]) or unicodedata.east_asian_width(piece[0]) == "W"
    samples_per_em = _SAMPLES * (_CELLS_PER_DENSE_EM if dense else _CELLS_PER_EM)
    # One unit is half a sample, and y turns to run down. Corners then lie at even coordinates
    # and samples at odd ones, so that no row of samples passes through a corner.
    contours = [
        2 * (contour * (samples_per_em, -samples_per_em) // font.units_per_EM)
        for contour in _contours(font, piece)
    ]
    return _fill(contours) if contours else set()


def _font_for(piece: str) -> FT2Font:
    """Return the first font that has all the characters of a piece."""
    missing = [character for character in piece if character not in _JOINERS]
    needed = list(missing)
    for font in fonts():
        lacks = [character for character in needed if not font.get_char_index(ord(character))]
        if not lacks:
            return font
        missing = min(missing, lacks, key=len)
    code = f"U+{ord(missing[0]):04X} {unicodedata.name(missing[0], '')}".strip()
    raise _cannot_draw(
        f"No installed font has the character {quoted(missing[0])} ({code}).",
        remedy="install a font that has it, such as one of the Noto fonts, and restart Python",
    )


def _cannot_draw(cause: str, remedy: str) -> PatternError:
    if sys.platform == "emscripten":  # In a browser, the user can't change matplotlib or the fonts.
        remedy = "draw it in another program, save it as a small PNG, and use load(path)"
    return PatternError(f"{cause} Leave it out, or {remedy}.")


def fonts() -> Iterator[FT2Font]:
    """Yield matplotlib's own fonts, and then the computer's, with the plainest first."""
    for name in _SHIPPED_FONTS:
        yield _open_font(str(Path(matplotlib.get_data_path(), "fonts", "ttf", name)))
    yield from map(_open_font, _installed_fonts())


@cache
def _installed_fonts() -> list[str]:
    ranked = []
    for path in font_manager.findSystemFonts():
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # The file is damaged, or holds only bitmaps.
            continue
        # A "last resort" font has a placeholder for every character.
        if font.scalable and "lastresort" not in font.family_name.replace(" ", "").lower():
            styled = font.style_name not in ("Regular", "Book")
            ranked.append((styled, "Sans" not in font.family_name, path))
    return [path for *_, path in sorted(ranked)]


def _open_font(path: str) -> FT2Font:
    font = FT2Font(path)
    font.set_size(font.units_per_EM, 72)  # At this size, one pixel is one of the font's units.
    return font


def _contours(font: FT2Font, piece: str) -> Iterator[Points]:
    """Yield the closed polygons of a piece, in the font's units."""
    placed, outlines, _ = TextToPath().get_glyphs_with_font(font, piece)
    for name, x, y, _ in placed:
        vertices, codes = outlines[name]
        points = np.rint(np.reshape(vertices, (-1, 2))).astype(np.int64)
        points += (round(x), round(y))
        starts = np.flatnonzero(np.asarray(codes) == Outline.MOVETO)
        for part in np.split(np.arange(len(points)), starts)[1:]:
            yield _polygon(points[part], [codes[i] for i in part])


def _polygon(points: Points, codes: list[int]) -> Points:
    """Replace the curves of one contour by straight pieces."""
    degrees = {int(Outline.LINETO): 1, int(Outline.CURVE3): 2, int(Outline.CURVE4): 3}
    steps = np.arange(1, _CURVE_STEPS + 1)[:, None]
    corners = [points[:1]]
    i = 1
    while i < len(codes) and codes[i] != Outline.CLOSEPOLY:
        degree = degrees[codes[i]]
        # De Casteljau's algorithm: blend neighboring control points until one is left.
        controls = points[i - 1 : i + degree, None, :]
        for _ in range(degree):
            controls = controls[:-1] * (_CURVE_STEPS - steps) + controls[1:] * steps
        corners.append(controls[0] // _CURVE_STEPS**degree)
        i += degree
    return np.concatenate(corners)


def _fill(contours: list[Points]) -> set[Cell]:
    """Return the cells that some polygons cover."""
    top, inside = _samples_inside(contours)
    rows = inside.reshape(-1, _SAMPLES, inside.shape[1]).sum(axis=1)
    candidates = []
    for slide in range(_SAMPLES):
        after = -(slide + rows.shape[1]) % _SAMPLES
        padded = np.pad(rows, [(0, 0), (slide, after)])
        candidates.append(padded.reshape(len(rows), -1, _SAMPLES).sum(axis=2))
    # The sum of squares is highest where cells are either full or empty.
    covered = max(candidates, key=lambda counts: int((counts**2).sum()))
    ys, xs = np.nonzero(covered >= min(_LIVE_SAMPLES, max(1, covered.max())))
    left = xs.min(initial=covered.shape[1])
    return set(zip((xs - left).tolist(), (ys + top).tolist(), strict=True))


def _samples_inside(contours: list[Points]) -> tuple[int, NDArray[np.bool_]]:
    """Return the first row of cells, and for whole rows of cells which samples are inside.

    Along a row of samples, each edge that is crossed downward adds 1 and each that is crossed
    upward takes 1 away. A sample is inside where the total isn't 0.
    """
    x0, y0 = np.concatenate(contours).T
    x1, y1 = np.concatenate([np.roll(contour, -1, axis=0) for contour in contours]).T
    cell = 2 * _SAMPLES
    top = int(y0.min()) // cell
    bottom = int(y0.max()) // cell + 1
    ys = np.arange(top * cell + 1, bottom * cell, 2)

    row, edge = np.nonzero((y0 < ys[:, None]) != (y1 < ys[:, None]))
    rise = (y1 - y0)[edge]
    crossings = x0[edge] + (ys[row] - y0[edge]) * (x1 - x0)[edge] // rise
    changes = np.zeros((len(ys), (x0.max() - x0.min()) // 2 + 2), np.int64)
    np.add.at(changes, (row, (crossings - x0.min() + 1) // 2), np.sign(rise))
    return top, changes.cumsum(axis=1) != 0
