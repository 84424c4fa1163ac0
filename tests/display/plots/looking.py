"""Reading cells back from the pixels that a viewer would see."""

import base64
import html
import io
import re

import numpy as np
from matplotlib import rc_context
from matplotlib.colors import to_hex
from PIL import Image, ImageSequence

from lifekit import Pattern
from tests.tools import cells_of

GLIDER = Pattern(cells_of("bo$2bo$3o!"), name="glider")
HOSTILE = "$x^$ <script>\n\x1b[31m"


def printed(figure):
    """Return the lines of text that matplotlib draws as they are, and not as formulas."""
    file = io.StringIO()
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(file, format="svg")
    return set(map(html.unescape, re.findall(r">([^<>]+)</text>", file.getvalue())))


def drawn(figure):
    if figure.stale or not hasattr(figure.canvas, "renderer"):
        figure.canvas.draw()
    return np.asarray(figure.canvas.buffer_rgba())[:, :, :3].astype(int)


def dark(pixels):
    return np.asarray(pixels)[..., :3].mean(axis=-1) < 110


def dark_cells(ax):
    """Return the whole points of the axes that are drawn dark."""
    marks = dark(drawn(ax.figure))
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    points = [
        (x, y)
        for x in range(round(left + 0.5), round(right + 0.5))
        for y in range(round(top + 0.5), round(bottom + 0.5))
    ]
    places = ax.transData.transform(points).astype(int)
    return {point for point, (x, y) in zip(points, places, strict=True) if marks[-1 - y, x]}


def three_by_three(pixels):
    """Return the cells of a picture whose dark part is 3×3 cells."""
    marks = dark(pixels)
    ys, xs = np.nonzero(marks)
    rows, columns = (np.linspace(v.min(), v.max(), 7)[1::2].astype(int) for v in (ys, xs))
    return {(x, y) for x in range(3) for y in range(3) if marks[rows[y], columns[x]]}


def color_at(ax, cell):
    pixels = drawn(ax.figure)
    x, y = ax.transData.transform(cell).astype(int)
    return to_hex(pixels[-1 - y, x] / 255)


def legend_of(figure):
    """Return the color of each label in the one legend of a figure or of its axes."""
    (legend,) = figure.legends or [ax.get_legend() for ax in figure.axes if ax.get_legend()]
    pairs = zip(legend.texts, legend.legend_handles, strict=True)
    return {text.get_text(): to_hex(swatch.get_facecolor()) for text, swatch in pairs}


def inline_gif(animation):
    return io.BytesIO(base64.b64decode(re.search('base64,(.*?)"', animation._repr_html_())[1]))


def gif_frames(file):
    """Return the pixels and the milliseconds of each frame."""
    with Image.open(file) as gif:
        return [
            (np.asarray(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]


def pages(animation):
    """Return the pixels of each frame that a notebook shows."""
    return [pixels for pixels, _ in gif_frames(inline_gif(animation))]


def figure_at(animation, frame):
    """Return the animation's figure, as a window or a video shows it at a frame."""
    figure = animation._fig
    drawn(figure)  # The first drawing starts the animation, at frame 0.
    animation._func(frame)
    return figure


def words_at(animation, frame):
    return {text.get_text() for text in figure_at(animation, frame).texts} - {""}


def part_under(ax, page):
    """Return the pixels of a page that lie on some axes of the animation's figure."""
    left, bottom, right, top = ax.bbox.extents.round().astype(int)
    return page[len(page) - top : len(page) - bottom, left:right]
