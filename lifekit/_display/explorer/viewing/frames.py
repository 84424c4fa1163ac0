"""Frames: what the browser needs to draw one generation, and no more than fits its viewport.

An image has one byte for each square of 2**zoom cells, row by row, and is deflated. From afar,
the bytes are those of shading.py. Close up, they are those of details.py, and the colors over time,
if any, are a second image.
"""

import math
import zlib

import numpy as np
from numpy.typing import NDArray

from lifekit._base.box import Box, around_all, intersection, padded
from lifekit._display.details import details
from lifekit._display.explorer.connection.messages import (
    CameraState,
    Image,
    Panel,
    as_text,
    box_text,
)
from lifekit._display.explorer.viewing.camera import Camera, Viewport
from lifekit._display.shading import Coloring, aligned
from lifekit._life.pattern import Pattern, rule_of

_DETAILED_FROM = 5  # pixels to a cell
_SMALLEST_SQUARE = 0.8  # pixels
_COVERED = 4 / 3  # of the viewport, so that a moving camera has something to show


def panel(
    p: Pattern, after: Pattern | None, coloring: Coloring, viewport: Viewport, camera: Camera
) -> Panel:
    """Return what a camera sees of a pattern. `after` is the next one, if the rule can't tell."""
    covered = viewport.cells_touching(camera, _COVERED)
    detailed = camera.scale >= _DETAILED_FROM
    shaded = shades(coloring, covered, camera.scale) if coloring.color or not detailed else None
    return Panel(
        population=str(p.population),
        box=box_text(p.bbox),
        mode=viewport.mode,
        camera=CameraState(x=str(camera.x), y=str(camera.y), scale=camera.scale),
        size=[viewport.width, viewport.height],
        covered=as_text(covered),
        detailed=detailed,
        color=coloring.color,
        image=_details(p, after, covered) if detailed else shaded,
        colors=shaded if detailed else None,
    )


def shades(coloring: Coloring, covered: Box, scale: float) -> Image | None:
    zoom = max(0, math.ceil(math.log2(_SMALLEST_SQUARE / scale)))
    drawn = around_all(store.bbox for store in coloring.drawn)
    box = intersection(drawn, covered) if drawn else None
    if not box:
        return None
    box = aligned(box, zoom)
    return _image(box, zoom, coloring.squares(box, zoom))


def _details(pattern: Pattern, after: Pattern | None, covered: Box) -> Image | None:
    rule = rule_of(pattern)
    box = intersection(covered, rule.grid(covered))
    if box and not rule.torus and after is None:
        # Only cells next to live ones have anything to tell.
        box = intersection(box, padded(pattern.bbox, 1)) if pattern.bbox else None
    return _image(box, 0, details(pattern, box, after)) if box else None


def _image(box: Box, zoom: int, squares: NDArray[np.uint8]) -> Image:
    rows, columns = squares.shape
    data = deflated(squares.tobytes())
    return Image(x=str(box.x), y=str(box.y), zoom=zoom, columns=columns, rows=rows, data=data)


def deflated(data: bytes) -> bytes:
    """Compress runs of equal bytes. Looking for other repeats is slower, and gains nothing."""
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    return deflater.compress(data) + deflater.flush()
