"""Which part of the grid a panel shows: the boxes of `framing`, on a screen of pixels.

A camera's center is an exact integer in units of 1/1024 of a cell, here and in camera.js, so it
can stand anywhere. Only distances on screen are floats.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from lifekit._base.box import Box, padded
from lifekit._base.cells import Cell
from lifekit._display import framing
from lifekit._display.explorer.connection.messages import Point, ViewportState

UNIT = 1024
_SMALLEST_SCALE = 2.0**-1000  # near the smallest float
_WHOLE_PIXELS_FROM = 4  # From this scale on, cells of unequal widths would be noticed.
_FILLED = 0.98  # the share of the panel that a pattern may fill before the camera moves


class Camera(NamedTuple):
    x: int
    y: int
    scale: float  # pixels to a cell


@dataclass
class Viewport:
    """A panel's size in pixels, and its camera, which is None until it is first aimed."""

    mode: str  # "fit", "action", "follow", "manual", or "box" to show `box`
    width: float = 880
    height: float = 340
    camera: Camera | None = None
    box: Box | None = None
    near: Cell | None = None  # where the browser looks for the nearest live cell
    pointer: Cell | None = None  # where it wants the objects named

    def updated(self, state: ViewportState) -> "Viewport":
        """Return the viewport as a browser describes it."""
        camera = state["camera"]
        return replace(
            self,
            mode=state["mode"],
            width=max(state["width"], 1),
            height=max(state["height"], 1),
            camera=Camera(int(camera["x"]), int(camera["y"]), camera["scale"]) if camera else None,
            near=_cell(state.get("near")),
            pointer=_cell(state.get("pointer")),
        )

    def aimed(self, cells: Box | None, ahead: Iterable[Box | None] = ()) -> Camera:
        """Return the camera for a frame with these cells. For `ahead`, see `framing.fit`."""
        camera = self.camera
        screen = math.ceil(self.width), math.ceil(self.height)
        if self.mode == "box" and self.box:
            return self._around(self.box)
        if camera is None:
            if self.mode == "follow" and cells:
                # Following keeps its first zoom, so that leaves some room to grow.
                cells = padded(cells, framing.side(cells) // 3)
                ahead = ()
            return self._around(framing.fit(None, cells, *screen, ahead))
        if self.mode == "manual":
            return camera
        if self.mode == "follow":
            return _following(camera, cells) if cells else camera
        seen = self._cells_inside(camera, _FILLED)
        wanted = framing.fit(seen, cells, *screen, ahead)
        return camera if wanted == seen else self._around(wanted)

    def cells_touching(self, camera: Camera, share: float = 1) -> Box:
        """Return the cells that touch that share of the panel, taken around its center."""
        left, top, right, bottom = self._edges(camera, share)
        return _between(left // UNIT, top // UNIT, _cell_after(right), _cell_after(bottom))

    def _cells_inside(self, camera: Camera, share: float) -> Box:
        left, top, right, bottom = self._edges(camera, share)
        return _between(_cell_after(left), _cell_after(top), right // UNIT, bottom // UNIT)

    def _edges(self, camera: Camera, share: float) -> tuple[int, int, int, int]:
        """Return the left, top, right and bottom of that share of the panel, in units."""
        scale = Fraction(camera.scale)
        half_width = int(Fraction(self.width * share * UNIT / 2) / scale)
        half_height = int(Fraction(self.height * share * UNIT / 2) / scale)
        x, y, _ = camera
        return x - half_width, y - half_height, x + half_width, y + half_height

    def _around(self, box: Box) -> Camera:
        fitting = min(Fraction(self.width) / box.width, Fraction(self.height) / box.height)
        scale = max(float(fitting), _SMALLEST_SCALE)
        if scale >= _WHOLE_PIXELS_FROM:
            scale = float(math.floor(scale))
        return Camera(*_center(box), scale)


def _cell(point: Point | None) -> Cell | None:
    return (int(point["x"]), int(point["y"])) if point else None


def _cell_after(units: int) -> int:
    """Return the first cell that begins at or after a place."""
    return (units + UNIT - 1) // UNIT


def _between(left: int, top: int, right: int, bottom: int) -> Box:
    return Box(left, top, max(right - left, 0), max(bottom - top, 0))


def _following(camera: Camera, cells: Box) -> Camera:
    """Lay a box of the cells' size under the camera, and move as `framing.follow` moves that."""
    center_x, center_y = _center(cells)
    dx = (camera.x - center_x + UNIT // 2) // UNIT
    dy = (camera.y - center_y + UNIT // 2) // UNIT
    under = cells._replace(x=cells.x + dx, y=cells.y + dy)
    pushed = framing.follow(under, cells)
    new_x, new_y = _center(pushed)
    return camera._replace(
        x=camera.x if pushed.x == under.x else new_x,
        y=camera.y if pushed.y == under.y else new_y,
    )


def _center(box: Box) -> tuple[int, int]:
    return (2 * box.x + box.width) * UNIT // 2, (2 * box.y + box.height) * UNIT // 2
