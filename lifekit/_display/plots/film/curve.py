"""The population curve beside a film: faint ahead of the frame shown, and strong up to it."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.transforms import Bbox, TransformedBbox

from lifekit._display.plots import figures, style
from lifekit._display.plots.film.tracks import Film
from lifekit._display.plots.ruler import Ruler

MARKER_POINTS = 8  # across the marker, with its rim
RIM_POINTS = 1  # of paper around the marker, which lifts it off the curve
SHADES = 7  # of a curve's color in a GIF. The wash under it is the palest, and so is exact there.

_POINTS = 10  # the size of the words


class Series(NamedTuple):
    label: str
    color: Any
    dashes: str
    populations: list[int]


def series_of(film: Film) -> list[Series]:
    """Return a curve for each state of a single run, and else one for each run."""
    theme = style.theme()
    series = []
    if film.scheme.has_states and not film.side_by_side:
        for state, kind in zip(film.scheme.states, film.scheme.kinds, strict=True):
            populations = [frame.get(state, 0) for frame in film.tracks[0].populations]
            series.append(Series(kind.label, kind.ink(theme.dark), "-", populations))
        return series
    for index, track in enumerate(film.tracks):
        color = theme.series[index % len(theme.series)]
        populations = [sum(frame.values()) for frame in track.populations]
        series.append(Series(track.title, color, style.dashes(index), populations))
    return series


class PopulationCurve:
    """The axes hold what never changes. What does change is in `past` and `markers`.

    Those belong to the figure, so that a GIF can have the axes drawn once without them.
    """

    def __init__(self, ax: Axes, film: Film, series: list[Series]) -> None:
        self.ax = ax
        self.colors = [each.color for each in series]
        numbers = film.numbering.numbers
        highest = max(1, *(max(each.populations) for each in series))
        across = Ruler(numbers[0], numbers[-1])
        up = Ruler(0, highest)
        self._xs = np.array([across.place(n) for n in numbers])
        self._ys = np.array([[up.place(n) for n in each.populations] for each in series])

        self.past: list[Artist] = []
        if len(series) == 1:
            outline = [
                (self._xs[0], 0),
                *zip(self._xs, self._ys[0], strict=True),
                (self._xs[-1], 0),
            ]
            self.past.append(Polygon(outline, color=series[0].color, alpha=1 / SHADES, linewidth=0))
        legend = {}
        self.markers = []
        for each, ys in zip(series, self._ys, strict=True):
            look: dict[str, Any] = {"color": each.color, "linestyle": each.dashes}
            ax.plot(self._xs, ys, linewidth=1.2, alpha=2 / SHADES, **look)
            line = Line2D(self._xs, ys, linewidth=2, **look)
            self.past.append(line)
            self.markers.append(self._new_marker(each.color))
            legend[line] = each.label
        if film.side_by_side:
            style.legend(ax, legend, _POINTS, loc="best", fontsize=_POINTS)
        for artist in [*self.past, *self.markers]:
            artist.set(transform=ax.transData, zorder=1)
            ax.figure.add_artist(artist)

        ax.margins(x=0.03)
        ax.set_ylim(0, 1.1 * up.place(highest))
        width, height = figures.inches(ax)
        across.mark(ax.xaxis, film.numbering.word.lower(), width)
        up.mark(ax.yaxis, "", height)
        # A film has no room to grow with the style's font.
        ax.tick_params(labelsize=_POINTS)
        ax.xaxis.label.set_fontsize(_POINTS)
        style.chart(ax)

    def _new_marker(self, color: Any) -> Line2D:
        rim: Any = {"markeredgecolor": style.theme().paper, "markeredgewidth": RIM_POINTS}
        return Line2D([], [], marker="o", color=color, markersize=MARKER_POINTS, **rim)

    def points(self, frame: int) -> list[tuple[float, float]]:
        """Return where each curve is at a frame, in the coordinates of the axes' data."""
        return [(self._xs[frame], y) for y in self._ys[:, frame]]

    def show(self, frame: int) -> list[Artist]:
        """Move to a frame, and return the artists that changed."""
        left, _ = self.ax.get_xlim()
        _, top = self.ax.get_ylim()
        so_far = Bbox.from_extents(left, -top, self._xs[frame], top)
        for artist in self.past:
            artist.set_clip_box(TransformedBbox(so_far, self.ax.transData))
        for marker, (x, y) in zip(self.markers, self.points(frame), strict=True):
            marker.set_data([x], [y])
        return [*self.past, *self.markers]
