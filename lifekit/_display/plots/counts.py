"""Each cell's number of live neighbors, written on it as a teacher does on the board."""

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text

from lifekit._base.box import Box, intersection
from lifekit._base.errors import LimitError, digits
from lifekit._display import captions, colors, framing, raster
from lifekit._display.details import ALIVE, NEIGHBORS, details
from lifekit._display.plots import style
from lifekit._display.plots.board import PART_OF_BOARD, Cells
from lifekit._life.pattern import Pattern, rule_of

_SMALLEST_CELL = 12  # points across a cell whose digit is still legible
_DIGIT = 0.6  # the size of the font, as a share of the cell's
_DROP = 0.05  # of a cell. Text is centered with room for a descender, which a digit lacks.


class Digit(Text):
    """A digit that fits its cell, however the figure is laid out, resized or zoomed."""

    def draw(self, renderer: RendererBase) -> None:
        (left, _), (right, _) = self.get_transform().transform([(0, 0), (1, 0)])
        self.set_fontsize(_DIGIT * abs(right - left) / renderer.points_to_pixels(1))
        super().draw(renderer)


def check_legible(p: Pattern, view: Box, width: float, height: float, option: str) -> None:
    """Refuse a view with too many cells for digits in so many inches. `option` chooses a part."""
    across = int(width * 72 / _SMALLEST_CELL)
    down = int(height * 72 / _SMALLEST_CELL)
    if view.width <= across and view.height <= down:
        return
    part = _part_of(p, min(across, 30), min(down, 20))
    raise LimitError(
        f"This picture is {captions.number(view.width)} by {captions.number(view.height)} cells, "
        f"and the counts are legible only up to {across} by {down}. Show a part, as with "
        f"{option}=Box({', '.join(digits(n, '') for n in part)})."
    )


def _part_of(p: Pattern, width: int, height: int) -> Box:
    """Return a box of at most that size: around the pattern, or else around its first cell."""
    whole = framing.around(p.bbox)
    if p.bbox is None or (whole.width <= width and whole.height <= height):
        return whole
    top_row = p.crop(p.bbox._replace(height=1)).bbox
    assert top_row
    left = max(p.bbox.x - 1, top_row.x - width // 2)
    return Box(left, top_row.y - 1, width, height)


def write_counts(cells: Cells) -> None:
    """Write on each cell of the board that is on the grid."""
    board = cells.board
    on_grid = intersection(board.box, rule_of(cells.pattern).grid(board.box))
    if on_grid is None:
        return
    cells.description += ", and on each cell the number of its live neighbors"
    squares = cells.coloring.squares(on_grid, 0)
    palette = raster.palette(cells.scheme.kinds, board.theme) / 255
    for place, byte in np.ndenumerate(details(cells.pattern, on_grid)):
        row, column = place
        count = byte & NEIGHBORS
        if squares[place]:
            on_dark = style.is_dark(palette[squares[place]])
            color = colors.LIGHT.paper if on_dark else colors.DARK.paper
        else:
            # The zeros are faint, so that the eye goes to the cells where something may happen.
            color = board.theme.live if count else board.theme.tens
        x = board.across.place(on_grid.x + column)
        y = board.down.place(on_grid.y + row, _DROP)
        digit = Digit(x, y, str(count), color=color, ha="center", va="center", usetex=False)
        digit.set(fontweight="bold" if byte & ALIVE else "normal", label=PART_OF_BOARD)
        board.ax.add_artist(digit).set_in_layout(False)
