"""A box of cells as pixels, without matplotlib, for thumbnails and the frames of films.

`shading` gives one byte for each square of cells. This module scales the squares to pixels, and
draws the lines between cells and the edge of a bounded grid. The cost follows the number of
pixels, however large the box is.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lifekit._base.box import Box
from lifekit._base.rule import Rule
from lifekit._display import colors, shading
from lifekit._display.shading import AnyColoring, Kind, Squares

Pixels = NDArray[np.uint8]  # indexed [y, x]; each is an index into `palette`

# A pixel is the byte of a square, or one of these. No square has them, since they would stand for
# strengths below the faintest.
_GRID = 1
_GRID_TENS = 2
_OUTSIDE = 3
_EDGE = 4

GRID_PIXELS = 5  # across a cell, from which the lines between cells are drawn
_EVEN_PIXELS = 3  # across a cell, from which cells of unequal widths would be noticed
_SPARSE = 0.01  # When a smaller share of the squares is live, they are drawn as bigger dots.
_GAP = 6  # pixels between the dashes around a torus, which are twice as long


def palette(kinds: Sequence[Kind], theme: colors.Theme) -> NDArray[np.uint8]:
    """Return the red, green and blue of each pixel, with the cells laid on the paper."""
    inks = shading.palette(kinds, theme.dark)
    lines = [theme.grid, theme.tens, theme.outside, theme.edge]
    inks[[_GRID, _GRID_TENS, _OUTSIDE, _EDGE]] = [colors.channels(color) for color in lines]
    opacity = inks[:, 3:] / 255
    paper = np.array(colors.channels(theme.paper)[:3])
    table: NDArray[np.uint8] = (paper + (inks[:, :3] - paper) * opacity).round().astype(np.uint8)
    return table


def shades(
    coloring: AnyColoring, box: Box, across: int, dots: bool | None = None, dot_size: int = 2
) -> tuple[Squares, Box]:
    """Return the squares for a picture `across` pixels wide, and the box that they cover.

    A square is at least a pixel, so that scaling it drops none. From afar, `dots` spreads each
    live square over `dot_size` squares each way. By default that is done where they are sparse.
    """
    zoom = ((box.width - 1) // max(1, across)).bit_length()
    covered = shading.aligned(box, zoom)
    squares = coloring.squares(covered, zoom)
    if zoom and (is_sparse(squares) if dots is None else dots):
        for _ in range(dot_size - 1):
            _spread_down(squares)
            _spread_down(squares.T)
    return squares, covered


def _spread_down(squares: Squares) -> None:
    """Fill each empty square from the one above it."""
    squares[1:] = np.where(squares[1:], squares[1:], squares[:-1])


def is_sparse(squares: Squares) -> bool:
    return bool(np.count_nonzero(squares) < _SPARSE * squares.size)


def canvas_size(box: Box, width: int, height: int, cell: int) -> tuple[int, int]:
    """Return the pixels for a box: within `width` by `height`, and at most `cell` for a cell."""
    each = min(width // box.width, height // box.height, cell)
    if each >= _EVEN_PIXELS:
        return each * box.width, each * box.height
    across = max(1, min(width, height * box.width // box.height))
    return across, max(1, across * box.height // box.width)


def render(
    coloring: AnyColoring, rule: Rule, box: Box, width: int, height: int, dots: bool | None = None
) -> Pixels:
    """Draw the box at that size, with a border that adds one row and one column of pixels."""
    # A square of a single pixel is hard to see on a screen, so each gets a quarter more.
    squares, covered = shades(coloring, box, width * 4 // 5, dots)
    side = covered.width // squares.shape[1]
    rows = _square_of_each_pixel(height, (box.y - covered.y) / side, box.height / side)
    columns = _square_of_each_pixel(width, (box.x - covered.x) / side, box.width / side)
    pixels: Pixels = np.pad(squares[rows][:, columns], (0, 1))

    if width >= GRID_PIXELS * box.width:
        # A line runs along the first pixel of each cell.
        xs = np.flatnonzero(np.diff(columns, prepend=-1))
        ys = np.flatnonzero(np.diff(rows, prepend=-1))
        pixels[:, xs] = _GRID
        pixels[ys] = _GRID
        pixels[:, xs[-box.x % 10 :: 10]] = _GRID_TENS
        pixels[ys[-box.y % 10 :: 10]] = _GRID_TENS
    pixels[:, [0, -1]] = _GRID_TENS
    pixels[[0, -1]] = _GRID_TENS
    if rule.bounded:
        _draw_edge(pixels, rule, box)
    return pixels


def _square_of_each_pixel(pixels: int, start: float, length: float) -> NDArray[np.intp]:
    """Return the square under the middle of each pixel, along `length` squares from `start`."""
    return (start + (np.arange(pixels) + 0.5) * (length / pixels)).astype(np.intp)


def _draw_edge(pixels: Pixels, rule: Rule, box: Box) -> None:
    """Gray out what is beyond a bounded grid, and draw a line two pixels wide around it."""
    rows, columns = pixels.shape
    down = _distance_outside(rows, box.height, rule.top - box.y, rule.height)
    across = _distance_outside(columns, box.width, rule.left - box.x, rule.width)
    distance = np.maximum.outer(down, across)
    pixels[distance > 0] = _OUTSIDE
    ys, xs = np.nonzero((distance == 0) | (distance == 1))
    if rule.torus:
        in_dash = (xs + ys) // _GAP % 3 < 2
        ys, xs = ys[in_dash], xs[in_dash]
    pixels[ys, xs] = _EDGE


def _distance_outside(pixels: int, cells: int, start: int, length: int) -> NDArray[np.intp]:
    """Return how far outside the grid each pixel along one axis is. Inside, that is negative.

    The pixels show `cells` cells. The grid starts `start` cells in, and is `length` cells long.
    """
    if not length:  # This axis is unbounded.
        return np.full(pixels, -1)

    def pixel_of(cell: int) -> int:
        # An edge may be too far off the picture for NumPy's integers, so it is brought nearer.
        return min(max(cell * (pixels - 1) // cells, -2), pixels + 2)

    places = np.arange(pixels)
    return np.maximum(pixel_of(start) - places, places - pixel_of(start + length))
