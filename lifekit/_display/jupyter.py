"""The private or undocumented parts of IPython, ipywidgets and JupyterLab that displays use.

docs/architecture.md lists the other places to look when one of them changes. Each kernel imports
this file as it starts, so it imports none of those packages until a function needs one.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lifekit._base.kernel import ipython_shell

# JupyterLab's markup, as CSS selectors.
OUTPUT = ".jp-OutputArea-child"
WIDGET_OUTPUT = f"{OUTPUT}:has(> .jp-OutputArea-output.lm-Panel)"
# The output of a widget that no kernel has, which reads "model not found".
LOST_WIDGET_OUTPUT = f"{OUTPUT}:has(> .jp-OutputArea-output.jupyter-widgets)"
LIVE_BOX = ".widget-container"  # a VBox, a Tab or the like, as ipywidgets renders it


def before_output_with(selector: str) -> str:
    """Return a CSS condition on an output: the next one's HTML has `selector` at its top level."""
    return f":has(+ * > * > {selector})"


# The shell


def profile_folder() -> Path:
    """Return the folder in which IPython keeps this user's history and settings."""
    return Path(ipython_shell().profile_dir.location)


def _current_message() -> dict[str, Any]:
    """Return the message that the kernel is handling, or an empty one."""
    kernel = getattr(ipython_shell(), "kernel", None)
    message = kernel.get_parent() if kernel else None
    return message if isinstance(message, dict) else {}


def current_request() -> object:
    """Return a value that identifies this run of a cell, or this event of a widget."""
    return _current_message().get("header", {}).get("msg_id", ipython_shell().execution_count)


def cell_id() -> str | None:
    """Return the running cell's id, if the notebook program sends one."""
    metadata = _current_message().get("metadata", {})
    found = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
    return str(found) if found else None


def cell_source() -> str:
    """Return the text of the cell that is running, or that ran last."""
    return str(ipython_shell().history_manager.input_hist_raw[-1])


def call_after_every_cell(callback: Callable[[Any], None]) -> None:
    """Have `callback` get the result of each cell. Asking again changes nothing."""
    ipython_shell().events.register("post_run_cell", callback)


# Displaying


def is_showing_cell_value() -> bool:
    """Whether the object being displayed is the value of a cell's last line."""
    return bool(getattr(ipython_shell().displayhook, "msg", None))


def display_bundle(bundle: dict[str, Any], **options: Any) -> None:
    """Display a dict from MIME types to data."""
    from IPython.display import display

    display(bundle, raw=True, **options)


def display_box(box: Any, text: str) -> None:
    """Display a box of widgets as IPython would, but with `text` as in `display_widget`."""
    if hasattr(box, "_ipython_display_"):  # as in ipywidgets 7, and in some packages' own boxes
        box._ipython_display_()
    else:
        display_widget(box, text)


def display_widget(widget: Any, text: str) -> None:
    """Display a widget, with `text` in place of its repr for viewers that can't show it."""
    bundle = widget._repr_mimebundle_() or {}
    # anywidget adds metadata, which Colab needs.
    data, metadata = bundle if isinstance(bundle, tuple) else (bundle, {})
    display_bundle({**data, "text/plain": text}, metadata=metadata)


# Widgets


def open_widgets() -> list[Any]:
    """Return every ipywidgets widget that is open."""
    module = sys.modules.get("ipywidgets.widgets.widget")
    if module is None:
        return []
    if hasattr(module, "_instances"):
        return list(module._instances.values())
    return list(module.Widget.widgets.values())  # ipywidgets 7


def capturing_output() -> Any:
    """Return the Output widget that takes what is displayed now, as inside `interact`, or None."""
    for widget in reversed(open_widgets()):
        if getattr(widget, "msg_id", ""):
            return widget
    return None


def call_after_capture(output: Any, callback: Callable[[str], None]) -> None:
    """Call `callback` once, when an Output stops capturing, with the id of what it captured."""

    def ended(change: Any) -> None:
        output.unobserve(ended, "msg_id")
        callback(change.old)

    output.observe(ended, "msg_id")


def is_cleared_by_interact(output: Any) -> bool:
    """Whether an Output belongs to an `interact`, which clears it at each call of its function."""
    owners = [widget for widget in open_widgets() if getattr(widget, "out", None) is output]
    return any(getattr(owner, "clear_output", False) for owner in owners)
