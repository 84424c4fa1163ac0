"""The Jupyter widget: the explorer's scripts, and the messages to and from them.

A displayed explorer is two outputs: the widget, and after it a still picture, which is all that a
saved notebook can show. The picture is hidden while the widget is live, and is kept up to date.
"""

import json
import time
import uuid
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import update_display

from lifekit._base.numbers import generation_count
from lifekit._display import jupyter
from lifekit._display.explorer import assets
from lifekit._display.explorer.connection.messages import Reply, Request, without_bytes
from lifekit._display.explorer.connection.requests import Responder
from lifekit._display.explorer.connection.still import HOW_TO_PLAY, still

_SECONDS_BETWEEN_STILLS = 3.0  # while playing
_LARGEST_EXACT_IN_JSON = 2**53


def _opening_to_json(_: object, widget: "ExplorerWidget") -> dict[str, Any]:
    responder = widget._responder
    options = {**responder.view.options(), "howToPlay": HOW_TO_PLAY}
    return _packed({**responder.snapshot(), "options": options})


class ExplorerWidget(anywidget.AnyWidget):
    _esm = assets.script("widget") + "export default $widget;\n"
    _css = assets.styles()

    # It is sent only for `jslink`. The explorer's own views take it from the frames.
    generation = traitlets.Any(help="The generation on screen.").tag(
        sync=True, to_json=lambda generation, _: min(generation, _LARGEST_EXACT_IN_JSON)
    )
    # What a new view begins with, so that the grid appears while the kernel runs other cells. It is
    # made whenever it is sent, so a page that is reloaded gets the explorer as it was left.
    _opening = traitlets.Any().tag(sync=True, to_json=_opening_to_json)
    # The still picture. A reloaded page ignores `update_display`, so there widget.js puts it in.
    _still = traitlets.Dict().tag(sync=True)
    _still_class = traitlets.Unicode().tag(sync=True)

    def __init__(self, responder: Responder) -> None:
        self._responder = responder
        self._session = responder.session
        self._opening_state = self._state()
        self._still_state: tuple[int, int] | None = None
        self._still_time = 0.0
        # What is given here arrives with the widget itself, and so before any view of it.
        super().__init__(
            generation=self._session.generation,
            _still_class=f"lk-still-{uuid.uuid4().hex}",
        )
        self.on_msg(self._receive)

    def close(self) -> None:
        if self.comm:
            for parent in self._parents():
                parent.children = [child for child in parent.children if child is not self]
            self.layout.close()
        super().close()

    # Displaying

    def _ipython_display_(self, **_: object) -> None:
        self._update_opening()
        jupyter.display_widget(self, text="")
        self._display_still()

    def _display_still(self) -> None:
        self._update_opening()
        self._update_still()
        if self._still_state is None:
            self._take_still()
        jupyter.display_bundle(self._still, display_id=self._still_class)

    def _is_placed(self) -> bool:
        """Whether the widget has been displayed, or is the child of another."""
        return bool(self._still_state or self._parents())

    def _parents(self) -> list[Any]:
        boxes = [widget for widget in jupyter.open_widgets() if isinstance(widget, ipywidgets.Box)]
        return [box for box in boxes if self in box.children]

    # Keeping in step

    def _push(self) -> None:
        """Show a generation that Python code has set, in every view."""
        self._update_opening()
        self._update_still()
        self.generation = self._session.generation

    @traitlets.validate("generation")
    def _move(self, proposal: Any) -> int:
        goal = generation_count(proposal.value, "generation")
        if goal != self._session.generation:
            self._session.jump(goal)
            self._update_opening()
            self._update_still()
        return goal

    def _receive(self, widget: Any, message: dict[str, str], buffers: list[memoryview]) -> None:
        request: Request = json.loads(message["text"])
        request["buffers"] = buffers
        reply = self._responder.answer(request)
        if reply is None:
            return
        packed = _packed(reply)
        self.send({"text": packed["text"]}, packed["buffers"])
        at_rest = reply["leads"] and request["kind"] != "play" and "goal" not in reply
        if at_rest or time.monotonic() > self._still_time + _SECONDS_BETWEEN_STILLS:
            self._update_still()
        self.generation = self._session.generation

    def _state(self) -> tuple[int, int]:
        return self._session.revision, self._session.generation

    def _update_opening(self) -> None:
        if self._opening_state != self._state():
            self._opening_state = self._state()
            self.send_state("_opening")

    def _update_still(self) -> None:
        if self._still_state not in (None, self._state()):
            self._take_still()
            update_display(self._still, raw=True, display_id=self._still_class)

    def _take_still(self) -> None:
        self._still = still(self._session, self._still_class)
        self._still_state = self._state()
        self._still_time = time.monotonic()


def _packed(reply: Reply) -> dict[str, Any]:
    """Messages go both ways as JSON text, since Pyodide would turn null into other things."""
    text, buffers = without_bytes(reply)
    return {"text": text, "buffers": buffers}
