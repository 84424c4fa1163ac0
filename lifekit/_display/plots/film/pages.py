"""The frames of a film as whole *pages* of pixels for a GIF, made without matplotlib.

matplotlib takes tens of milliseconds to draw a frame. So it draws only once, the *backdrop*: the
titles, the legend and the axes of the curve. Each page is a copy of that, onto which go the cells,
the captions and the markers. A page looks like the figure at that frame.

A GIF has 256 colors, and a page holds their indices. The palette starts with that of the cells, so
their pixels are copied as they are. Then come shades from the paper to the text, and to the color
of each curve. Whatever matplotlib drew takes the nearest of all these.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from lifekit._display.plots.film import gif
from lifekit._display.plots.film.curve import MARKER_POINTS, RIM_POINTS, SHADES, PopulationCurve
from lifekit._display.plots.film.figure import FilmFigure
from lifekit._display.plots.film.layout import DPI, FONT_PIXELS, LINE, Words
from lifekit._display.raster import Pixels

_TEXT_SHADES = 16
_ANCHORS = {"left": "lm", "center": "mm", "right": "rm"}  # Pillow's names for the alignments


class Pages:
    def __init__(self, source: FilmFigure) -> None:
        self._source = source
        self._font = ImageFont.truetype(str(font_manager.findfont("DejaVu Sans")), FONT_PIXELS)
        self.palette = _palette(source)
        self._first_text_shade = len(source.palette)

        figure, curve = source.figure, source.curve
        screen_dpi = figure.dpi  # A sharp screen doubles it.
        figure.dpi = DPI
        try:
            canvas = RendererAgg(source.layout.width, source.layout.height, DPI)
            titles = [text for text in figure.texts if text not in source.captions]
            self._backdrop = self._draw(canvas, [figure.patch, *titles, *figure.legends])
            if curve:
                self._prepare_curve(canvas, curve)
        finally:
            figure.dpi = screen_dpi

    def page(self, frame: int) -> Pixels:
        film, layout = self._source.film, self._source.layout
        page = self._backdrop.copy()
        for track, (x, y) in zip(film.tracks, layout.corners, strict=True):
            page[y : y + film.height, x : x + film.width] = film.pixels(track, frame)
        for words in layout.captions:
            self._write(page, words, frame)
        if self._source.curve:
            self._trace_curve(page, frame)
        return page

    def _draw(self, canvas: RendererAgg, artists: Iterable[Artist]) -> Pixels:
        """Add artists to the canvas, and return all that is on it."""
        for artist in artists:
            artist.draw(canvas)
        return _nearest(np.asarray(canvas.buffer_rgba()), self.palette)

    def _write(self, page: Pixels, words: Words, frame: int) -> None:
        top = words.y - LINE // 2
        line = page[top : top + LINE]
        # Pillow blends from 0 to the fill, so each pixel comes out as the number of its shade.
        shades = Image.new("L", (line.shape[1], line.shape[0]))
        ImageDraw.Draw(shades).text(
            (words.x, LINE // 2),
            words.by_frame[frame],
            fill=_TEXT_SHADES - 1,
            font=self._font,
            anchor=_ANCHORS[words.align],
        )
        inked = np.asarray(shades)
        np.copyto(line, inked + self._first_text_shade, where=inked > 0)

    def _prepare_curve(self, canvas: RendererAgg, curve: PopulationCurve) -> None:
        """Add the axes to the backdrop, and draw a second one in which the whole curve is past."""
        self._backdrop = self._draw(canvas, [curve.ax])
        frames = range(len(self._source.film.numbering.numbers))
        curve.show(frames[-1])
        self._finished = self._draw(canvas, curve.past)
        curve.show(0)

        self._centers = []  # of the markers in each frame, as (x, y) from the top left
        for frame in frames:
            points = curve.ax.transData.transform(curve.points(frame))
            self._centers.append([(int(x), int(canvas.height - y)) for x, y in points])
        self._markers = [self._marker(color, curve.ax.get_facecolor()) for color in curve.colors]

    def _marker(self, color: Any, paper: Any) -> tuple[Pixels, NDArray[np.bool_]]:
        """Return a square of pixels with a marker in its middle, and which of them it covers."""
        inner = (MARKER_POINTS - RIM_POINTS) / 2 * DPI / 72
        outer = (MARKER_POINTS + RIM_POINTS) / 2 * DPI / 72
        offsets = np.arange(-int(outer), int(outer) + 1)
        distance = np.hypot.outer(offsets, offsets)
        opacity = np.clip(inner + 0.5 - distance, 0, 1)
        opaque = np.full((*opacity.shape, 1), 255, np.uint8)
        rgba = np.dstack([_blend(paper, color, opacity), opaque])
        return _nearest(rgba, self.palette), distance <= outer

    def _trace_curve(self, page: Pixels, frame: int) -> None:
        axes = self._source.layout.curve
        assert axes
        now, _ = self._centers[frame][0]
        past = np.s_[axes.y : axes.y + axes.height + 2, axes.x : now]
        page[past] = self._finished[past]
        for (x, y), (marker, covered) in zip(self._centers[frame], self._markers, strict=True):
            radius = len(marker) // 2
            square = page[y - radius : y + radius + 1, x - radius : x + radius + 1]
            np.copyto(square, marker, where=covered)


def _palette(source: FilmFigure) -> NDArray[np.uint8]:
    paper = source.figure.get_facecolor()
    ink = source.captions[0].get_color()
    parts = [source.palette, _blend(paper, ink, np.linspace(0, 1, _TEXT_SHADES))]
    if source.curve:
        left = gif.MAX_COLORS - sum(map(len, parts))
        shades = min(SHADES, left // len(source.curve.colors))
        opacities = np.arange(1, shades + 1) / shades
        face = source.curve.ax.get_facecolor()
        parts += [_blend(face, color, opacities) for color in source.curve.colors]
    return np.vstack(parts)


def _blend(paper: Any, ink: Any, opacities: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Return the red, green and blue of the ink on the paper, at each opacity."""
    under, over = np.array(to_rgb(paper)), np.array(to_rgb(ink))
    blended: NDArray[np.float64] = under + (over - under) * opacities[..., None]
    return np.round(255 * blended).astype(np.uint8)


def _nearest(rgba: NDArray[np.uint8], palette: NDArray[np.uint8]) -> Pixels:
    """Return the index of the nearest color of the palette, for each pixel of an image."""
    colors = rgba.view(np.uint32)[:, :, 0]  # Each is one number, which is quicker to sort.
    distinct, which = np.unique(colors, return_inverse=True)
    channels = distinct.view(np.uint8).reshape(-1, 1, 4)[:, :, :3].astype(np.int32)
    indices: Pixels = np.square(channels - palette).sum(axis=2).argmin(axis=1).astype(np.uint8)
    return indices[which].reshape(colors.shape)
