"""A film as a matplotlib figure, which a window plays and matplotlib's writers save."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.text import Text

from lifekit._base.box import Box
from lifekit._display import raster
from lifekit._display.plots import figures, style
from lifekit._display.plots.film.curve import PopulationCurve, series_of
from lifekit._display.plots.film.layout import DPI, FONT_PIXELS, LEGEND_POINTS, Layout, Words
from lifekit._display.plots.film.tracks import Film, Track


class FilmFigure:
    def __init__(self, film: Film, with_curve: bool) -> None:
        self.film = film
        self.palette = raster.palette(film.scheme.kinds, style.theme())
        series = series_of(film) if with_curve else []
        highest = max((max(each.populations) for each in series), default=None)
        self.layout = layout = Layout(film, highest)

        # A notebook would show a figure of pyplot's as well, standing still.
        new_figure: Any = Figure if figures.in_notebook() else plt.figure
        inches = (layout.width / DPI, layout.height / DPI)
        self.figure: Figure = new_figure(figsize=inches, dpi=DPI, layout="none")
        self._images = list(map(self._add_picture, film.tracks, layout.corners))
        for title in layout.titles:
            self._add_words(title)
        self.captions = list(map(self._add_words, layout.captions))
        film.scheme.add_legend(self.figure, 1, loc="lower center", fontsize=LEGEND_POINTS)
        self.curve: PopulationCurve | None = None
        if layout.curve:
            self.curve = PopulationCurve(self._add_axes(layout.curve), film, series)
            self.curve.show(0)

    def show(self, frame: int) -> list[Artist]:
        """Move to a frame, and return the artists that changed."""
        for image, track in zip(self._images, self.film.tracks, strict=True):
            image.set_data(self.palette[self.film.pixels(track, frame)])
        for text, words in zip(self.captions, self.layout.captions, strict=True):
            text.set_text(words.by_frame[frame])
        on_curve = self.curve.show(frame) if self.curve else []
        return [*self._images, *self.captions, *on_curve]

    def _add_axes(self, pixels: Box) -> Axes:
        width, height = self.layout.width, self.layout.height
        bottom = height - pixels.y - pixels.height
        shares = (pixels.x / width, bottom / height, pixels.width / width, pixels.height / height)
        return self.figure.add_axes(shares)

    def _add_picture(self, track: Track, corner: tuple[int, int]) -> AxesImage:
        ax = self._add_axes(Box(*corner, self.film.width, self.film.height))
        ax.set_axis_off()
        first = self.palette[self.film.pixels(track, 0)]
        return ax.imshow(first, aspect="auto", origin="upper", interpolation="nearest")

    def _add_words(self, words: Words) -> Text:
        x = words.x / self.layout.width
        y = 1 - words.y / self.layout.height
        text = self.figure.text(x, y, "", ha=words.align, va="center")
        return style.write(
            text, words.by_frame[0], 1, fontsize=FONT_PIXELS * 72 / DPI, usetex=False
        )
