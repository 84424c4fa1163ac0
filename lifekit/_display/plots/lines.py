"""The lines of a plot: one run, or an ensemble of hundreds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

Numbers = NDArray[Any]

_FEW_ROWS = 40  # Up to here, each row gets a dot.
_STRIPS = 4000  # into which a band is cut, since matplotlib simplifies lines but not areas


def _strips(rows: int) -> NDArray[np.intp]:
    """Return the first rows of strips that are narrow on a linear axis and on a log axis."""
    linear = np.linspace(1, rows, _STRIPS)
    logarithmic = np.geomspace(1, rows, _STRIPS)
    return np.unique(np.concatenate([linear, logarithmic]).round().astype(np.intp)) - 1


def curve(ax: Axes, xs: Numbers, ys: Numbers, **look: Any) -> Line2D:
    """Draw one run. On a log axis, it has a gap wherever it is 0."""
    if ax.get_xscale() == "log":
        xs = np.where(xs > 0, xs, np.nan)
    if ax.get_yscale() == "log":
        ys = np.where(ys > 0, ys, np.nan)
    look.setdefault("marker", "o" if len(xs) <= _FEW_ROWS else "")
    return ax.add_line(Line2D(xs, ys, markersize=4, **look))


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
