"""Where the parts of a film go, in pixels from its top left corner.

    One run                                 Side by side

           name             Population           Generation 7           Population
    +----------------+     |      _.-          label       label       |      _.-
    |    picture     |     |  _o-'          +---------+ +---------+    |  _o-'
    +----------------+     +---------       +---------+ +---------+    |.'
    Generation 7   5 cells                    5 cells     9 cells      +---------
                  legend                                   legend

The curve and the legend are there only if the film has them.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from lifekit._base.box import Box
from lifekit._display import captions
from lifekit._display.plots import style
from lifekit._display.plots.film.tracks import Film

DPI = 100
FONT_PIXELS = 17
LEGEND_POINTS = 10
LINE = 34  # the height of a line of text

_MARGIN = 10
_GAP = 20  # between pictures
_LETTER = 10  # the width of one, on average
_LEGEND_ROW = 22
_NARROWEST = 380  # It holds a generation and a population on one line.
_NARROWEST_WITH_LEGEND = 500
_CURVE_WIDTH = 300
_TALLEST_CURVE = 420
_LOWEST_BESIDE_CURVE = 200
_UNDER_CURVE = 48  # for its ticks and its label


class Words(NamedTuple):
    """A line of text, which is centered on `y`."""

    x: int
    y: int
    align: Literal["left", "center", "right"]
    by_frame: Sequence[str]  # or a single entry, for words that never change


class Layout:
    def __init__(self, film: Film, highest_population: int | None) -> None:
        """`highest_population` is that of the curve, or None for a film without one."""
        self._film = film
        self._with_curve = highest_population is not None
        self.corners: list[tuple[int, int]] = []  # of each track's picture
        self.titles: list[Words] = []  # These never change,
        self.captions: list[Words] = []  # and these do.
        word, numbers = film.numbering
        self._counters = [f"{word} {captions.number(n, 9)}" for n in numbers]

        right, bottom = self._place_several() if film.side_by_side else self._place_one()
        self.curve: Box | None = None
        if highest_population is not None:
            longest_tick = min(len(captions.number(highest_population)) + 1, 10)
            left = right + _GAP + _LETTER * longest_tick
            height = min(bottom - LINE - _UNDER_CURVE, _TALLEST_CURVE)
            self.curve = Box(left, LINE, _CURVE_WIDTH, height)
            self.titles.append(Words(left + _CURVE_WIDTH // 2, LINE // 2, "center", ["Population"]))
            right = left + _CURVE_WIDTH + _GAP

        width = right + _MARGIN
        legend_rows, _ = style.legend_shape(film.scheme.labels, LEGEND_POINTS, width / DPI)
        if legend_rows:
            bottom += LINE + _LEGEND_ROW * (legend_rows - 1)
        # Video encoders need even sizes.
        self.width = width // 2 * 2
        self.height = bottom // 2 * 2

    def _narrowest(self) -> int:
        needs_more = self._film.scheme.labels and not self._with_curve
        return _NARROWEST_WITH_LEGEND if needs_more else _NARROWEST

    def _picture_slot_height(self) -> int:
        return max(self._film.height, _LOWEST_BESIDE_CURVE if self._with_curve else 0)

    def _place_one(self) -> tuple[int, int]:
        """Place a single run, and return its right and its bottom."""
        film = self._film
        (track,) = film.tracks
        width = max(film.width, self._narrowest(), _width_of([track.title]))
        height = self._picture_slot_height()
        top = LINE if track.title or self._with_curve else _MARGIN
        self.corners.append(
            (_MARGIN + (width - film.width) // 2, top + (height - film.height) // 2)
        )
        self.titles.append(Words(_MARGIN + width // 2, LINE // 2, "center", [track.title]))
        below = top + height + LINE // 2
        self.captions.append(Words(_MARGIN, below, "left", self._counters))
        self.captions.append(Words(_MARGIN + width, below, "right", track.captions))
        return _MARGIN + width, top + height + LINE

    def _place_several(self) -> tuple[int, int]:
        """Place labeled runs in rows, and return their right and their bottom."""
        film = self._film
        words = [line for track in film.tracks for line in (track.title, *track.captions)]
        slot_width = max(film.width, _width_of(words), self._narrowest() // film.columns) + _GAP
        slot_height = LINE + film.height + LINE
        rows = math.ceil(len(film.tracks) / film.columns)
        height = max(rows * slot_height, self._picture_slot_height())
        for index, track in enumerate(film.tracks):
            row, column = divmod(index, film.columns)
            middle = column * slot_width + slot_width // 2
            top = LINE + row * slot_height
            self.titles.append(Words(middle, top + LINE // 2, "center", [track.title]))
            self.corners.append((middle - film.width // 2, top + LINE))
            below = top + slot_height - LINE // 2
            self.captions.append(Words(middle, below, "center", track.captions))
        width = film.columns * slot_width
        self.captions.append(Words(width // 2, LINE // 2, "center", self._counters))
        return width - _MARGIN, LINE + height


def _width_of(lines: Sequence[str]) -> int:
    return _LETTER * max(map(captions.text_width, set(lines)))
