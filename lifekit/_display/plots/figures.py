"""Figures that a notebook shows exactly once, with words for those who can't see them.

Jupyter shows every new figure when a cell ends, and shows the cell's value too, so a function
that returns its figure usually appears twice. `ipywidgets.interact` and ipympl do the same.
"""

import base64
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lifekit._base.kernel import ipython_shell
from lifekit._display import captions, jupyter
from lifekit._display.plots import style

_MOST_DESCRIBED = 12  # axes. A screen reader can't skim the words of more.


def in_notebook() -> bool:
    """Whether figures appear in a notebook: as still pictures, or as ipympl's live ones."""
    backend = plt.get_backend().lower()
    return any(name in backend for name in ("inline", "nbagg", "ipympl", "widget"))


def new_figure(width: float, height: float) -> Figure:
    """Return a pyplot figure of that many inches."""
    kind = _NotebookFigure if in_notebook() else Figure
    return shown_once(plt.figure(figsize=(width, height), layout="constrained", FigureClass=kind))


def new_axes(width: float, height: float) -> Axes:
    """Return the only axes of a new figure. As a cell's value, they stand for the figure."""
    kind = _NotebookAxes if in_notebook() else Axes
    axes: Axes = new_figure(width, height).add_subplot(axes_class=kind)
    return axes


def inches(ax: Axes) -> tuple[float, float]:
    return ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi


def shown_once(figure: Figure) -> Figure:
    """Prepare a figure, which may be the user's own, to be displayed."""
    if (shell := ipython_shell()) and in_notebook():
        vars(figure)["_ipython_display_"] = _DisplayOnce(figure)
        # With ipympl, IPython has a function for every Figure, and wouldn't look for that method.
        formatter = shell.display_formatter.ipython_display_formatter
        formatter.for_type(_NotebookFigure, lambda each: each._ipython_display_())
    return figure


class _DisplayOnce:
    """Displays one figure, unless this run of the cell has shown it or is about to."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._drawn_for = jupyter.current_request()
        self._shown_for: object = None
        self._formatting = False

    def __call__(self) -> None:
        if self._formatting:
            raise NotImplementedError  # This asks IPython to treat it as any other figure.
        request = jupyter.current_request()
        already_shown = request == self._shown_for and not self._figure.stale
        if already_shown or self._pyplot_will_show():
            return
        self._formatting = True
        try:
            data, metadata = ipython_shell().display_formatter.format(self._figure)
        finally:
            self._formatting = False
        _add_alt_text(data, metadata, description(self._figure))
        jupyter.display_bundle(data, metadata=metadata)
        self._shown_for = request
        self._figure.stale = False

    def _pyplot_will_show(self) -> bool:
        """Whether the figure is about to be shown in turn with the cell's other figures."""
        manager = self._figure.canvas.manager
        if not (manager and plt.fignum_exists(manager.num) and plt.isinteractive()):
            return False
        if "inline" in plt.get_backend():
            return jupyter.is_showing_cell_value()
        return jupyter.current_request() == self._drawn_for


def _add_alt_text(data: dict[str, str], metadata: dict[str, Any], words: str) -> None:
    """Add the picture again as HTML, since JupyterLab ignores the `alt` in an image's metadata."""
    for kind in ("image/jpeg", "image/png", "image/svg+xml"):  # JupyterLab prefers the last.
        if picture := data.get(kind):
            if kind == "image/svg+xml":  # The others are in base64 already.
                picture = base64.b64encode(picture.encode()).decode()
            about = metadata[kind] = {**metadata.get(kind, {}), "alt": words}
            data["text/html"] = captions.image_tag(kind, picture, words, about.get("width"))


def description(figure: Figure) -> str:
    """Say what a figure shows: its titles, and the `description` of each thing that we drew."""
    dollar = style.literal("$")
    sentences = [figure.get_suptitle().replace(dollar, "$")]
    for ax in figure.axes[:_MOST_DESCRIBED]:
        drawn = "; ".join(filter(None, (getattr(a, "description", "") for a in ax.get_children())))
        # A line of the title that a description repeats is left to the description.
        title = " ".join(line for line in ax.get_title().splitlines() if line not in drawn)
        sentences.append(": ".join(filter(None, [title.replace(dollar, "$"), drawn])))
    if rest := figure.axes[_MOST_DESCRIBED:]:
        sentences.append(f"And {len(rest)} more")
    return ". ".join(filter(None, sentences)) + "."


class _NotebookFigure(Figure):
    """A figure of our own, for which IPython can be given a function that leaves others alone."""


class _NotebookAxes(Axes):
    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self.figure)
