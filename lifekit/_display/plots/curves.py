"""The curves of a history: population, the growth of the bounding box, or any other columns."""

from __future__ import annotations

import itertools
import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from lifekit._base.errors import PatternError, quoted
from lifekit._display import captions
from lifekit._display.plots import figures, lines, style, tables
from lifekit._display.plots.frames import check_switch
from lifekit._display.plots.ruler import LARGEST_EXPONENT, Ruler, name_axis
from lifekit._display.plots.tables import Group, Tables

_NARROWEST_PANEL = 2.2  # inches
_LOWEST_WITH_PEAK = 1.5  # In a lower panel, the peak's label would run into the title.
_MANY_ROWS = 10**5  # From here on, matplotlib takes too long to find the best place for a legend.
_UNITS = {
    "population": "live cells",
    "area": "area in cells",
    "births": "cells",
    "deaths": "cells",
    "width": "cells",
    "height": "cells",
}
# By whether a table's grid is bounded, where that is known.
_DENSITY_UNITS = {
    True: "share of the grid",
    False: "share of the bounding box",
    None: "share alive",
}


class _Panel(NamedTuple):
    title: str
    columns: list[Any]
    first_color: int = 0


_POPULATION = _Panel("Population", ["population"])
_SIDES = _Panel("Bounding box", ["width", "height"], first_color=1)
_AREA = _Panel("Bounding box", ["area"])
_DENSITY = _Panel("Density", ["density"])


def plot_history(
    table: Tables | Mapping[Any, Tables],
    *,
    log: bool = False,
    columns: str | Iterable[str] | None = None,
    ax: Axes | Iterable[Axes] | None = None,
) -> Figure:
    """Plot a `history` table: population on the left, and the bounding box on the right.

    On a torus or between walls, the right side is the density. Give `{label: table}` to compare
    several; the bounding box is then shown by its area. A list of tables is an ensemble: faint
    curves, their median, and a band from the 10th to the 90th percentile.

    `columns` gives a panel for each column that it names. `ax` is axes of your own: one for each
    panel, or one for all the columns, which by default is the population alone. `log=True` makes
    both axes logarithmic, so that a power law is a straight line. It leaves out generation 0 and
    empty generations, which have no logarithm.

    >>> from lifekit import history
    >>> figure = plot_history(history("r-pentomino", 1200))
    """
    check_switch("log", log)
    axes = None if ax is None else _as_axes(ax)
    one_axes = axes is not None and len(axes) == 1
    one_table = isinstance(table, pd.DataFrame)
    groups = tables.as_groups(table)
    if columns is None and not one_axes:
        box = _SIDES if one_table else _AREA
        panels = [_POPULATION, _DENSITY if tables.are_bounded(groups) == {True} else box]
    else:
        names = tables.as_columns("population" if columns is None else columns)
        panels = [_panel_of(names)] if one_axes else [_panel_of([name]) for name in names]
    names = [name for panel in panels for name in panel.columns]
    groups = [tables.with_columns(group, names) for group in groups]
    if axes and len(axes) != len(panels):
        raise PatternError(
            f"ax has {len(axes)} Axes, but the plot has {len(panels)} panels. "
            "Give one Axes for each panel, or choose the panels with columns=[...]."
        )

    own_figure = axes is None
    if axes is None:
        axes = _new_axes(len(panels), 0 if one_table else math.ceil(len(groups) / 4))
    rows = sum(len(each) for group in groups for each in group.tables)
    legend_place = "best" if rows < _MANY_ROWS else "upper left"
    for each, panel in zip(axes, panels, strict=True):
        entries = _plot(each, panel, groups, log)
        # The runs have the same colors in every panel, so one legend names them for all.
        names_the_runs = not one_table and panel is panels[0]
        if names_the_runs and own_figure:
            style.legend(each.figure, entries, 12)
        elif names_the_runs or len(panel.columns) > 1:
            style.legend(each, entries, 12 if own_figure else 10, loc=legend_place)
    if own_figure and len({each.bbox.x0 for each in axes}) == 1:
        for each in axes:  # In one column, they can share the labels of the generations.
            each.label_outer()
    return figures.shown_once(axes[0].figure.figure)


def _panel_of(columns: list[Any]) -> _Panel:
    """Return a panel that is titled by its columns. A name from code keeps its small letter."""
    words = captions.one_line(", ".join(map(str, columns)))
    title = words if "_" in words else words[:1].upper() + words[1:]
    return _Panel(title, columns)


def _as_axes(ax: Any) -> list[Axes]:
    given = list(ax) if isinstance(ax, Iterable) else [ax]
    axes = list(np.array(given, object).flat)
    if not axes or not all(isinstance(each, Axes) for each in axes):
        raise PatternError(
            f"ax must be one matplotlib Axes, or one for each panel, not {quoted(ax)}. "
            "After fig, axes = plt.subplots(1, 2), use ax=axes."
        )
    return axes


def _new_axes(count: int, legend_rows: int) -> list[Axes]:
    size = style.setting("figure.figsize", None)
    across = 3 if count == 3 or count > 4 else min(count, 2)
    if size:
        across = min(across, max(1, int(size[0] / _NARROWEST_PANEL)))
    down = math.ceil(count / across)
    height = (3.8 if down == 1 else 3.1 * down) + 0.3 * legend_rows
    figure = figures.new_figure(*(size or (7 if count == 1 else 10, height)))
    return [figure.add_subplot(down, across, i + 1) for i in range(count)]


def _plot(ax: Axes, panel: _Panel, groups: list[Group], log: bool) -> dict[Any, str]:
    """Draw one panel, and return the entries of its legend."""
    theme = style.theme(ax.get_facecolor())
    every = [table for group in groups for table in group.tables]
    across = _scale(ax.xaxis, "generation", [table.index for table in every], log)
    values = [table[name] for table in every for name in panel.columns]
    up = _scale(ax.yaxis, _unit(panel, groups), values, log)

    entries: dict[Any, str] = {}
    # Curves that an earlier call drew on these axes keep their colors to themselves.
    earlier = len({str(line.get_color()) for line in ax.lines if line.get_alpha() is None})
    for i, (group, name) in enumerate(itertools.product(groups, panel.columns), earlier):
        label = captions.one_line(_curve_label(group, name, panel))
        look = {
            "label": style.literal(label),
            "color": theme.series[(panel.first_color + i) % len(theme.series)],
            "linestyle": style.dashes(i),
            "linewidth": style.setting("lines.linewidth", 1 if style.is_small(ax) else 1.8),
        }
        runs = [(across(table.index), up(table[name])) for table in group.tables]
        if not group.ensemble:
            line = lines.curve(ax, *runs[0], **look)
            entries[line] = label
        elif len(groups) * len(panel.columns) > 1:
            line, band = lines.ensemble(ax, runs, look["color"], **look)
            entries[band, line] = f"{label} (median of {len(runs):,})"
        else:
            line, band = lines.ensemble(ax, runs, theme.muted, **look)
            run = Line2D([], [], color=theme.muted, linewidth=0.6, alpha=0.5)
            count = "1 run" if len(runs) == 1 else f"{len(runs):,} runs"
            entries = {run: count, line: "median", band: "10th to 90th percentile"}
        vars(line)["description"] = _description(group, name, label)

    _set_limits(ax, log)
    has_room = len(ax.lines) == 1 and figures.inches(ax)[1] >= _LOWEST_WITH_PEAK
    if has_room and panel.columns == ["population"] and not log:
        _mark_peak(ax, every[0]["population"])
    style.title(ax, panel.title, 14, weight="bold")
    style.chart(ax)
    return entries


def _unit(panel: _Panel, groups: list[Group]) -> str:
    """Return the label of the y axis: the columns' unit if they share one, and else their names."""
    bounded, *mixed = tables.are_bounded(groups)
    known = _UNITS | {"density": _DENSITY_UNITS[None if mixed else bounded]}
    units = dict.fromkeys(known.get(name, str(name)) for name in panel.columns)
    return captions.one_line(", ".join(units))


def _description(group: Group, column: Any, label: str) -> str:
    """Say how a curve goes, for those who can't see it."""
    first, last = map(_number, _extremes([table.index for table in group.tables]))
    low, high = map(_number, _extremes([table[column] for table in group.tables]))
    course = f"over generations {first} to {last}, between {low} and {high}"
    if group.ensemble:
        return f"{len(group.tables):,} curves of {label} and their median {course}"
    end, _ = _extremes([group.tables[0][column].dropna().tail(1)])
    return f"a curve of {label} {course}, ending at {_number(end)}"


def _number(n: float) -> str:
    return captions.number(n) if isinstance(n, int) else f"{n:,.4g}"


def _curve_label(group: Group, column: Any, panel: _Panel) -> str:
    if group.label is None:
        return str(column)
    return group.label if len(panel.columns) == 1 else f"{group.label}: {column}"


def _set_limits(ax: Axes, log: bool) -> None:
    """Count from 0 where nothing is negative. The axes go on fitting whatever is added to them."""
    data = ax.dataLim
    if log and not np.isfinite([data.minposx, data.minposy]).all():  # Nothing has a logarithm.
        ax.update_datalim([(1, 1), (10, 10)])
    elif not log and data.y0 >= 0:
        ax.update_datalim([(0, 0), (0, data.y1 if data.y1 > 0 else 1)], updatex=False)
        ax.lines[-1].sticky_edges.y[:] = [0]
        ax.set_ymargin(0.12)
    ax.autoscale_view()


def _mark_peak(ax: Axes, population: pd.Series[Any]) -> None:
    """Label the highest row, if the population rises to it just once and falls again."""
    peak = population.max()
    is_peak = (population == peak).to_numpy(bool, na_value=False)
    row, *ties = np.flatnonzero(is_peak)[:2].tolist()
    # A mean of several runs has no peak that counts cells.
    if ties or not 0 < row < len(population) * 0.9 or peak != int(peak):
        return
    text = f"{captions.number(int(peak))} at {captions.number(int(population.index[row]))}"
    xs, ys = map(np.asarray, ax.lines[0].get_data())
    near_the_axis = row < len(population) * 0.15
    note = ax.annotate("", (xs[row], ys[row]), (0, 4), textcoords="offset points")
    style.write(note, text, 11, ha="left" if near_the_axis else "center")


def _scale(axis: Axis, name: str, columns: list[Any], log: bool) -> Callable[[Any], lines.Numbers]:
    """Prepare an axis for these columns, and return the function that places one on it."""
    low, high = _extremes(columns)
    place: Callable[[Any], float] | None = None
    if not all(map(_whole, columns)):
        name_axis(axis, name)
    else:
        from_zero = log or (name in _UNITS.values() and low >= 0)
        ruler = Ruler(0 if from_zero else int(low), int(high))
        width, height = figures.inches(axis.axes)
        ruler.mark(axis, name, 1.1 * width if axis is axis.axes.xaxis else height)
        place = None if ruler.plain else ruler.place
    if log and high > 10**LARGEST_EXPONENT:  # Past what floats hold, plot the exponents themselves.
        axis.set_major_locator(MaxNLocator(5, integer=True))
        axis.set_major_formatter(FuncFormatter(lambda n, _: captions.power_of_ten(round(n))))
        place = _exponent
    elif log:
        axis.axes.set(**{f"{axis.axis_name}scale": "log"})  # type: ignore[attr-defined]
        # Minor ticks between many powers of ten are a blur, and slow to draw.
        if high > 10**4 * max(low, 1):
            axis.set_minor_locator(NullLocator())

    def placed(values: Any) -> lines.Numbers:
        if place:
            return np.array([math.nan if pd.isna(n) else place(n) for n in values.tolist()])
        if values.dtype == np.int64:  # matplotlib takes these as they are, which saves a copy.
            return np.asarray(values)
        return np.asarray(values.to_numpy(float, na_value=np.nan))

    return placed


def _extremes(columns: list[Any]) -> tuple[float, float]:
    """Return the lowest and the highest value. Integers stay exact."""
    ends: list[float] = []
    for column in columns:
        for end in (column.min(), column.max()):
            if not pd.isna(end):
                ends.append(int(end) if isinstance(end, numbers.Integral) else float(end))
    return min(ends, default=0), max(ends, default=0)


def _whole(values: Any) -> bool:
    """Whether a column holds counts. Read back from a file, those with gaps are floats."""
    if values.dtype.kind != "f":
        return bool(values.dtype != object or all(n % 1 == 0 for n in values.dropna()))
    known = values.dropna().to_numpy(float)
    return bool(
        np.isfinite(known).all() and (known == known.round()).all() and known.max(initial=0) > 1
    )


def _exponent(n: int) -> float:
    return math.log10(n) if n > 0 else math.nan
