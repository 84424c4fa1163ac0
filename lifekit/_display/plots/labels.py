"""The names of the objects on a picture, laid out so that they cover nothing.

The names are placed one at a time, the rarest kind of object first. Each is tried in a ring of
directions at several distances from its object, and takes the best place that is free. A thin
*leader* line joins the two. A name never covers an object, another name or a leader; if it would
have to, it is left out, and a note counts it.

The layout is in pixels, so it is done when the picture is drawn, and again if its size or its view
changes. A rectangle is [lower left corner, upper right corner], and a line is [start, end].
A leader counts as a row of small rectangles, so one test of overlap serves for everything.
"""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

from lifekit._analysis.objects import Object
from lifekit._base.box import Box, intersection
from lifekit._display import captions
from lifekit._display.plots import style
from lifekit._display.plots.board import Board

Floats = NDArray[np.float64]

MAX_LABELS = 150
FEW_OBJECTS = 12  # More of them get smaller letters and a larger picture.
_CROWD = 60  # Among more objects than this, long leaders would hide more than their names tell.

# These lengths are in points.
_GAP = 1.5  # around a name or an object
_SPECK = 6.5  # An outline would blot out an object that is no larger.
_DISTANCES = np.array([3, 9, 16, 24, 34, 46, 60, 76, 94])  # from an object to its name
_DISTANCES_IN_A_CROWD = _DISTANCES[:3]

_ANGLES = 2 * np.pi * (np.arange(24) / 24 + 0.25)  # Straight up comes first, and so wins a tie.
_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)


class Labels(Artist):
    """Finds room for the names whenever the picture is drawn, and says if some found none."""

    zorder = 2  # It is drawn before the texts that it moves.

    def __init__(self, board: Board, objects: list[Object]) -> None:
        super().__init__()
        self.board = board
        ax = board.ax
        named = [(each.label, each.box) for each in objects]
        counts = Counter(name for name, _ in named)
        named.sort(key=lambda pair: counts[pair[0]])
        commonest = ", ".join(
            f"{name} ({count})" for name, count in counts.most_common(FEW_OBJECTS)
        )
        self.description = f"its labels include {commonest}"
        self._boxes = [box for _, box in named]
        self._texts = [self._new_text(name) for name, _ in named[:MAX_LABELS]]
        self._note = ax.annotate("", (1, 0), (0, -style.size(22)), "axes fraction", "offset points")
        style.write(self._note, "", 9, color=board.theme.muted, ha="right", va="top")
        self._note.set_in_layout(False)
        self._lines = LineCollection([], transform=IdentityTransform(), linewidth=0.6)
        self._lines.set(color=board.theme.edge, figure=ax.figure, clip_box=ax.bbox)
        self._laid_out_for: object = None
        ax.add_artist(self).set_in_layout(False)

    def _new_text(self, name: str) -> Text:
        theme = self.board.theme
        text = self.board.ax.annotate("", (0, 0), (0, 0), "axes fraction", "offset points")
        text.set(ha="center", va="center", in_layout=False)
        text.set_bbox({"facecolor": theme.paper, "alpha": 0.85, "linewidth": 0, "pad": 0.5})
        points = 11 if len(self._boxes) <= FEW_OBJECTS else 9
        return style.write(text, captions.one_line(name, 36), points, color=theme.live)

    def draw(self, renderer: RendererBase) -> None:
        ax = self.board.ax
        state = (ax.bbox.bounds, ax.viewLim.bounds, self.board)
        if state != self._laid_out_for:
            self._laid_out_for = state
            self._lay_out(renderer)
        self._lines.draw(renderer)

    def _lay_out(self, renderer: RendererBase) -> None:
        ax = self.board.ax
        point = ax.figure.dpi / 72  # in pixels
        view = self.board.in_view()
        targets = {}  # the rectangle of each object that is in view, by its index
        for index, box in enumerate(self._boxes):
            if seen := intersection(box, view):
                targets[index] = _grown(self._rectangle(seen), _GAP * point)
        distances = _DISTANCES_IN_A_CROWD if len(targets) > _CROWD else _DISTANCES
        space = _Space(ax.bbox.get_points(), list(targets.values()), point * distances)

        lines = []
        unnamed = len(targets)
        for index, text in enumerate(self._texts):
            text.set_visible(True)  # A hidden text has no size.
            size = np.array(text.get_window_extent(renderer).size) + 2 * _GAP * point
            found = space.claim(targets[index], size) if index in targets else None
            if found is None:
                text.set_visible(False)
                continue
            place, leader = found
            text.set_position(tuple((place.mean(axis=0) - ax.bbox.min) / point))
            lines.append(leader)
            if np.ptp(targets[index], axis=0).max() > _SPECK * point:
                lines.append(_outline(targets[index]))
            unnamed -= 1
        self._lines.set_segments(lines)
        self._note.set_text(f"No room to name {unnamed:,} more" if unnamed else "")

    def _rectangle(self, box: Box) -> Floats:
        left, right, bottom, top = self.board.edges(box)
        return np.sort(self.board.ax.transData.transform([(left, bottom), (right, top)]), axis=0)


class _Space:
    """The room within a frame that objects, names and leaders have not yet taken."""

    def __init__(self, frame: Floats, objects: list[Floats], distances: Floats) -> None:
        self._frame = frame
        self._distances = distances
        self._taken = np.array(objects).reshape(-1, 2, 2)

    def claim(self, target: Floats, size: Floats) -> tuple[Floats, Floats] | None:
        """Take a free rectangle of that size near the target. Return it and its leader."""
        nearest, next_nearest, *_, farthest = self._distances
        surroundings = _grown(target, farthest + size)
        nearby = self._taken[_overlap(surroundings[None], self._taken)[0]]
        others = nearby[(nearby != target).any(axis=(1, 2))]
        places, leaders, lengths = self._candidates(target, size)

        free = (places[:, 0] >= self._frame[0]).all(axis=1)
        free &= (places[:, 1] <= self._frame[1]).all(axis=1)
        free &= ~_overlap(places, nearby).any(axis=1)
        if not free.any():
            return None
        places, leaders, lengths = places[free], leaders[free], lengths[free]

        def dots(index: int) -> Floats:
            start, end = leaders[index]
            centers = np.linspace(start, end, int(lengths[index] / nearest) + 1)
            return _grown(centers[:, None], nearest / 3)

        # A name that is as close to something else as to its own object could be either's.
        has_rival = _overlap(_grown(places, 2 * nearest), others).any(axis=1)
        order = np.argsort(lengths + next_nearest * has_rival, kind="stable")
        # A short leader is best, but one that crosses something is worse than the longest.
        best = next((i for i in order if not _overlap(dots(i), others).any()), order[0])
        self._taken = np.concatenate([self._taken, places[best, None], dots(best)])
        return places[best], leaders[best]

    def _candidates(self, target: Floats, size: Floats) -> tuple[Floats, Floats, Floats]:
        """Return a place, a leader and its length, for every direction at every distance."""
        directions = np.tile(_DIRECTIONS, (len(self._distances), 1))
        lengths = np.repeat(self._distances, len(_DIRECTIONS))
        # Where a direction leaves a rectangle, from -1 to 1 along each of its axes.
        exits = np.clip(directions * 1.5, -1, 1)
        starts = target.mean(axis=0) + exits * (target[1] - target[0]) / 2
        ends = starts + directions * lengths[:, None]
        centers = ends + exits * size / 2
        places = np.stack([centers - size / 2, centers + size / 2], axis=1)
        return places, np.stack([starts, ends], axis=1), lengths


def _grown(rectangles: Floats, margin: float | Floats) -> Floats:
    """Return one rectangle or many, with a margin on every side."""
    return rectangles + margin * np.array([[-1], [1]], np.float64)


def _outline(rectangle: Floats) -> Floats:
    (left, bottom), (right, top) = rectangle
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])


def _overlap(a: Floats, b: Floats) -> Any:
    """Return whether each rectangle of `a` overlaps each of `b`."""
    return ((a[:, None, 0] < b[:, 1]) & (b[:, 0] < a[:, None, 1])).all(axis=2)
