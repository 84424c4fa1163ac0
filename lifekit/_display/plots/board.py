"""Cells on matplotlib axes, as finely as each screen or file can show them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import ListedColormap
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle

from lifekit._base.box import Box, intersection, padded
from lifekit._base.rule import Rule
from lifekit._display import captions, framing, raster, shading
from lifekit._display.colors import Theme
from lifekit._display.plots import style
from lifekit._display.plots.ruler import Ruler
from lifekit._display.plots.scheme import ColorScheme
from lifekit._life.pattern import Pattern

PART_OF_BOARD = "_board"  # the label of lines and digits, which the next board on the axes replaces

_SCREEN_DPI = 100
_VECTOR_DPI = 400  # at least, in PDF and SVG
_DOT = 0.014  # inches across a lone cell that is seen from afar
_MAX_ENLARGEMENT = 24  # pixels across a square in PDF and SVG


def inches_for(box: Box, width: float, height: float, cell: float = 99) -> tuple[float, float]:
    """Return the size of the box within `width` by `height`, at most `cell` for a cell."""
    ratio = box.width / box.height
    cells_across = min(box.width, 1000)  # A box may be too wide for a float.
    across = min(width, height * ratio, cell * cells_across)
    return across, across / ratio


class Board:
    """A box of the grid on some axes, `inches` wide: where its cells lie, and its lines."""

    def __init__(
        self, ax: Axes, box: Box, rule: Rule, inches: float, theme: Theme | None = None
    ) -> None:
        self.ax = ax
        self.box = box
        self.theme = theme or style.theme(ax.get_facecolor())
        self.across = Ruler(box.x, box.x + box.width)
        self.down = Ruler(box.y, box.y + box.height)

        left, right, bottom, top = self.edges(box)
        ax.set(xlim=(left, right), ylim=(bottom, top))
        # The cells are square even where the two rulers have different units.
        ax.set_aspect((right - left) / (bottom - top) * (box.height / box.width))
        ax.grid(False)
        ax.spines[:].set_color(style.setting("axes.edgecolor", self.theme.tens))
        if int(inches * ax.figure.dpi) >= raster.GRID_PIXELS * box.width:
            look: Any = {"color": self.theme.grid, "linewidth": 0.7, "zorder": 0.5, "snap": True}
            ax.vlines(left + np.arange(1, box.width), top, bottom, label=PART_OF_BOARD, **look)
            ax.hlines(top + np.arange(1, box.height), left, right, label=PART_OF_BOARD, **look)
        if rule.bounded:
            self._draw_edge(rule)

    def _draw_edge(self, rule: Rule) -> None:
        """Gray out what is beyond a bounded grid, and draw a line around it."""
        near = padded(self.box, framing.side(self.box))
        self._add_rectangle(near, color=self.theme.outside, linewidth=0, zorder=-2)
        if grid := intersection(rule.grid(near), near):
            self._add_rectangle(grid, color=self.theme.paper, linewidth=0, zorder=-1)
            dashes = "--" if rule.torus else "-"
            edge = self.theme.edge
            self._add_rectangle(grid, fill=False, color=edge, linewidth=2, linestyle=dashes)

    def _add_rectangle(self, box: Box, **look: Any) -> None:
        left, right, bottom, top = self.edges(box)
        rectangle = Rectangle((left, top), right - left, bottom - top, **look)
        self.ax.add_patch(rectangle).set_label(PART_OF_BOARD)

    def edges(self, box: Box) -> tuple[float, float, float, float]:
        """Return the left, right, bottom and top of a box on the axes."""
        left = self.across.place(box.x, -0.5)
        right = self.across.place(box.x + box.width, -0.5)
        top = self.down.place(box.y, -0.5)
        bottom = self.down.place(box.y + box.height, -0.5)
        return left, right, bottom, top

    def in_view(self) -> Box:
        """Return the cells within the limits of the axes, which the user may have changed."""
        x, width = _cells_between(self.across, self.ax.get_xlim())
        y, height = _cells_between(self.down, self.ax.get_ylim())
        return Box(x, y, width, height)


def _cells_between(ruler: Ruler, limits: tuple[float, float]) -> tuple[int, int]:
    """Return the first cell and the number of cells, without those that a limit only touches."""
    first = ruler.number(min(limits) + 0.01)
    last = ruler.number(max(limits) - 0.01)
    return first, max(1, last - first + 1)


class Cells(AxesImage):
    """A picture that is shaded again for each resolution and each view. Dead cells are clear."""

    def __init__(
        self, board: Board, scheme: ColorScheme, coloring: shading.AnyColoring, box: Box, p: Pattern
    ) -> None:
        palette = shading.palette(scheme.kinds, board.theme.dark) / 255
        super().__init__(
            board.ax,
            cmap=ListedColormap(palette),
            origin="upper",
            interpolation="none",
            interpolation_stage="data",
        )
        self.board = board
        self.scheme = scheme
        self.coloring = coloring
        self.pattern = p
        self.description = f"a grid with {captions.caption(p)}"
        self._box = box
        self._shaded_for: object = None
        self.set_clim(-0.5, len(palette) - 0.5)
        self.set_clip_path(board.ax.patch)
        board.ax.add_image(self)
        self._shade(1, vector=False)

    def draw(self, renderer: RendererBase) -> None:
        vector = renderer.option_scale_image()
        magnification = renderer.get_image_magnification()
        if vector:
            magnification = max(magnification, _VECTOR_DPI / 72)
        self._shade(magnification, vector)
        super().draw(renderer)

    def _shade(self, magnification: float, vector: bool) -> None:
        """Shade the part that is in view, for so many pixels to each of the figure's."""
        ax = self.board.ax
        view = self.board.in_view()
        part = intersection(view, self._box) or self._box._replace(width=1, height=1)
        width, height = (int(magnification * pixels) for pixels in ax.bbox.size)
        pixels = min(width * part.width // view.width, height * part.width // view.height)
        dpi = magnification * ax.figure.dpi
        if dpi <= _SCREEN_DPI:  # There, a cell of one pixel would be lost.
            pixels = pixels * 4 // 5
        wanted = (part, pixels, vector, self.board)
        if wanted == self._shaded_for:
            return
        dot_size = max(2, round(_DOT * dpi))
        squares, covered = raster.shades(self.coloring, part, pixels, dot_size=dot_size)
        if vector:  # Some viewers blur a small image as they enlarge it.
            times = min(max(1, pixels // squares.shape[1]), _MAX_ENLARGEMENT)
            squares = squares.repeat(times, axis=0).repeat(times, axis=1)
        self._shaded_for = wanted
        self.set_data(squares)
        self.set_extent(self.board.edges(covered))
