"""The notebook around an explorer: where it was made, and when it should appear there."""

import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from lifekit._base.kernel import kernel_shell
from lifekit._display import jupyter
from lifekit._display.explorer.drawing.drafts import Drafts
from lifekit._display.reopening import display_hint

# The browser site keeps only this folder when its kernel restarts.
_SITE_FOLDER = Path("/drive")
# Ids such as "cell-7", which programs that write notebooks give to a cell of every one.
_NUMBERED_ID = re.compile(r"\D*\d{1,4}")
# What ipywidgets and traitlets say when they are given an Explorer.
_NOT_A_WIDGET = re.compile(r"expected a Widget, not the Explorer|HasTraits, not .*lifekit.Explorer")
_USE_WIDGET = (
    "An explorer isn't a widget itself. Give its .widget instead, as in "
    'VBox([explorer.widget, label]) or link((explorer.widget, "generation"), (slider, "value")).'
)

_boards_made: Counter[object] = Counter()  # by the request to the kernel that made them
_cell_of_output: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
# For each Output of an `interact`: its function's latest call, and how to free what that showed.
_shown_in_interact: dict[object, tuple[str, list[Callable[[], None]]]] = {}


def drafts(panels: int, file: Path | None) -> Drafts:
    """Return the drafts of a board that is being made. They are the same in any later kernel."""
    if not kernel_shell():
        return Drafts(None, "", panels)
    if sys.platform == "emscripten" and _SITE_FOLDER.is_dir():
        folder = _SITE_FOLDER / ".lifekit-drafts"
    else:
        folder = jupyter.profile_folder() / "lifekit-drafts"
    return Drafts(folder, str(file) if file else _next_board_of_cell(), panels)


def _next_board_of_cell() -> str:
    """Identify a board by its cell. The notebook's name and folder don't count, as they change."""
    cell = jupyter.cell_id()
    if not cell or _NUMBERED_ID.fullmatch(cell):
        cell = f"{cell} {jupyter.cell_source()}"
    output = jupyter.capturing_output()
    if output:
        # Only the first call of an interact's function is made by a cell.
        cell = _cell_of_output.setdefault(output, cell)
    request = jupyter.current_request()
    if request not in _boards_made:
        _boards_made.clear()
    _boards_made[request] += 1
    return f"{cell} {_boards_made[request]}"


def explain_widget_errors() -> None:
    """From now on, give the remedy under each error that comes of using an Explorer as a widget."""
    jupyter.call_after_every_cell(_explain_widget_error)


def _explain_widget_error(result: Any) -> None:
    error = getattr(result, "error_in_exec", None)
    if error is not None and _NOT_A_WIDGET.search(str(error)):
        display_hint(_USE_WIDGET)


def after_cell(action: Callable[[], None]) -> None:
    """Call a function once, if the cell that is running ends well."""
    events = kernel_shell().events

    def ended(result: Any) -> None:
        events.unregister("post_run_cell", ended)
        if result and result.success:
            action()

    events.register("post_run_cell", ended)


def after_capture(output: Any, action: Callable[[], None], release: Callable[[], None]) -> None:
    """Call `action` inside an Output when its capture ends, and `release` once that is cleared."""

    def ended(call: str) -> None:
        with output:
            action()
        if jupyter.is_cleared_by_interact(output):
            earlier_call, releases = _shown_in_interact.get(output, (call, []))
            while earlier_call != call and releases:
                releases.pop()()
            _shown_in_interact[output] = call, [*releases, release]

    jupyter.call_after_capture(output, ended)
