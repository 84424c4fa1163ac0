"""Curves that stay quick and legible with a million rows, or with hundreds of runs.

A screen has a few thousand pixels across, so a long curve is cut into upright *strips* that are
narrower than a pixel. Within a strip only four rows can be seen: the first, the lowest, the highest
and the last. Drawing those alone gives the same picture as drawing every row.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

Numbers = NDArray[Any]

_FEW_ROWS = 40  # Up to here, each row gets a dot.
_STRIPS = 2000  # across the axes, at least


class Curve(Line2D):
    """A line that holds every row, and draws only as many as can be seen in the present view."""

    description = ""

    def _rows_to_thin(self) -> tuple[Numbers, Numbers] | None:
        """Return the xs and ys if they are many, are plain numbers, and run from left to right."""
        xs, ys = np.asarray(self.get_xdata()), np.asarray(self.get_ydata())
        if len(xs) <= 10 * _STRIPS or not {xs.dtype.kind, ys.dtype.kind} <= {"i", "f"}:
            return None
        if (xs[1:] < xs[:-1]).any():
            return None
        if np.isnan(xs[0]):  # A log axis has no generation 0.
            return xs[1:], ys[1:]
        return xs, ys

    def get_path(self) -> Path:
        """matplotlib finds the limits of the axes from this, and room for a legend."""
        rows = self._rows_to_thin()
        if rows is None:
            return super().get_path()
        xs, ys = rows
        return Path(_outline(xs, ys, _strips(len(xs))))

    def draw(self, renderer: RendererBase) -> None:
        rows = self._rows_to_thin()
        if rows is None or not self.axes:
            return super().draw(renderer)
        xs, ys = rows
        box = self.axes.bbox
        pixels = np.linspace([box.x0, box.y0], [box.x1, box.y0], max(_STRIPS, int(box.width)))
        strip_xs = self.axes.transData.inverted().transform(pixels)[:, 0]
        cuts = np.searchsorted(xs, strip_xs)
        firsts = np.unique([0, *cuts[cuts < len(xs)]])
        seen = Line2D(*_outline(xs, ys, firsts).T)
        seen.update_from(self)
        seen.set(figure=self.figure, gid=self.get_gid())
        return seen.draw(renderer)


def _outline(xs: Numbers, ys: Numbers, firsts: NDArray[np.intp]) -> Numbers:
    """Return four (x, y) points for each strip, given the first row of each."""
    lasts = np.append(firsts[1:], len(xs)) - 1
    across = [xs[firsts], xs[firsts], xs[lasts], xs[lasts]]
    up = [ys[firsts], np.fmin.reduceat(ys, firsts), np.fmax.reduceat(ys, firsts), ys[lasts]]
    return np.stack([across, up]).T.reshape(-1, 2)


def _strips(rows: int) -> NDArray[np.intp]:
    """Return the first rows of strips that are narrow on a linear axis and on a log axis."""
    linear = np.linspace(1, rows, 2 * _STRIPS)
    logarithmic = np.geomspace(1, rows, 2 * _STRIPS)
    return np.unique(np.concatenate([linear, logarithmic]).round().astype(np.intp)) - 1


def curve(ax: Axes, xs: Numbers, ys: Numbers, **look: Any) -> Curve:
    """Draw one run. On a log axis, it has a gap wherever it is 0."""
    if ax.get_xscale() == "log":
        xs = np.where(xs > 0, xs, np.nan)
    if ax.get_yscale() == "log":
        ys = np.where(ys > 0, ys, np.nan)
    look.setdefault("marker", "o" if len(xs) <= _FEW_ROWS else "")
    line = Curve(xs, ys, markersize=4, **look)
    ax.add_line(line)
    return line


def ensemble(
    ax: Axes, runs: Sequence[tuple[Numbers, Numbers]], faint: Any, **look: Any
) -> list[Any]:
    """Draw runs faintly, with their median and middle 80%. Return the median and the band."""
    # The more runs there are, the fainter each is, so that together they stay behind the median.
    alpha = min(0.4, max(0.04, 1.3 / len(runs) ** 0.55))
    for run in runs:
        curve(ax, *run, linewidth=0.6, marker="", zorder=0.9, color=faint, alpha=alpha)

    # A run counts between its first row and its last, along the line that is drawn for it.
    xs = np.unique(np.concatenate([xs for xs, _ in runs]))
    table = np.array([np.interp(xs, *run, left=np.nan, right=np.nan) for run in runs])
    low, middle, high = _percentiles(table, [10, 50, 90])

    firsts = _strips(len(xs))
    low = np.fmin.reduceat(low, firsts)
    high = np.fmax.reduceat(high, firsts)
    if ax.get_xscale() == "log":
        high[xs[firsts] <= 0] = np.nan
    band = ax.fill_between(xs[firsts], low, high, color=look["color"], alpha=0.3, linewidth=0)
    halo = withStroke(linewidth=look["linewidth"] + 2, foreground=ax.get_facecolor(), alpha=0.7)
    median = curve(ax, xs, middle, zorder=2.5, path_effects=[halo], **look)
    return [median, band]


def _percentiles(table: Numbers, percents: list[int]) -> Numbers:
    """Like `np.nanpercentile` down each column, which takes a Python call for every one."""
    table = np.sort(table, axis=0)  # This puts each column's NaNs last.
    runs = np.count_nonzero(~np.isnan(table), axis=0)
    result = np.full((len(percents), len(runs)), np.nan)
    for count in np.unique(runs[runs > 0]):
        result[:, runs == count] = np.percentile(table[:count, runs == count], percents, axis=0)
    return result
