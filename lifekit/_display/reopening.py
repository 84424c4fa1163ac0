"""What a reopened notebook says. It shows yesterday's outputs, but its kernel knows nothing."""

import html
from typing import Any

from lifekit._base.kernel import kernel_shell
from lifekit._base.tracebacks import missing_quotes
from lifekit._display import jupyter

# Run All Above would run only the first cell, if the kernel has been shut down.
REMEDY = (
    "click this cell, and choose Kernel ▸ Restart Kernel and Run up to Selected Cell "
    "(in Colab, Runtime ▸ Run before, and then run this cell)."
)
_FORGOTTEN = (
    "If that name is spelled right, the cell that makes it has an error, or hasn't been run. A "
    "reopened notebook still shows its old results, but Python has forgotten them. To catch up, "
    f"{REMEDY} If the name is meant as text, put it in quotation marks."
)
_STOPPED = f"This cell's controls are switched off. To use them, {REMEDY}"

# This output follows a widget's. It is hidden until the widget is lost, and then takes its place.
_LOST = jupyter.LOST_WIDGET_OUTPUT
_STAND_IN = (
    f"<style>{_LOST}{jupyter.before_output_with('.lk-stopped')}{{display:none}}"
    f"{_LOST} + * .lk-stopped{{display:block!important}}</style>"
    f'<i class="lk-stopped" style="display:none">{_STOPPED}</i>'
)


def explain_reopening() -> None:
    """In a kernel, give the remedy under each NameError, and a stand-in to each `interact`."""
    if kernel_shell():
        jupyter.call_after_every_cell(_explain_name_error)
        give_boxes_stand_ins("ipywidgets.widgets.interaction", "interactive")


def give_boxes_stand_ins(module: str = "ipywidgets.widgets.widget_box", kind: str = "Box") -> None:
    """Follow each box of this kind with what a reopened notebook shows in its place."""
    formatter = kernel_shell().display_formatter.ipython_display_formatter
    formatter.for_type_by_name(module, kind, _display_box)


def display_hint(text: str) -> None:
    """Display a remedy, set off from the error above it."""
    box = "padding:0.6em 0.9em;max-width:52em;border-left:4px solid #0072b2"
    page = f'<div style="{box}">{html.escape(text, quote=False)}</div>'
    jupyter.display_bundle({"text/plain": text, "text/html": page})


def _explain_name_error(result: Any) -> None:
    error = getattr(result, "error_in_exec", None)
    if type(error) is NameError:  # not an UnboundLocalError
        display_hint(missing_quotes(error) or _FORGOTTEN)


def _display_box(box: Any) -> None:
    # The text is for a notebook that isn't trusted, which shows neither widgets nor styles.
    jupyter.display_box(box, _STOPPED)
    explorers = _explorers_in(box)
    for explorer in explorers:
        explorer._display_still()
    if not explorers:
        jupyter.display_bundle({"text/plain": "", "text/html": _STAND_IN})


def _explorers_in(widget: Any) -> list[Any]:
    if hasattr(widget, "_display_still"):
        return [widget]
    return [each for child in getattr(widget, "children", ()) for each in _explorers_in(child)]
