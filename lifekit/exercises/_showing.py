"""In a notebook, every verdict is shown once, and saved with the identity of its exercise.

A cell may show a verdict itself: as its value, with `display` or with `print`. One that it doesn't
show is shown for it, as soon as the cell lets go of it, or else when the cell ends.

The record that `progress` reads goes into the metadata of the output that shows the verdict.
Printed text has no metadata, so those records go into an empty output at the end of the cell.
"""

import hashlib
import sys
import time
import weakref
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from lifekit._base.kernel import kernel_shell
from lifekit._display.jupyter import cell_source
from lifekit.exercises._feedback import Feedback
from lifekit.exercises._identity import Identity

METADATA_KEY = "lifekit"  # Notebooks hold this, and the layout of the records under it, for good.
_MOST_SHOWN = 20  # verdicts that are shown for one cell, since a loop may check thousands

# A teacher's judge may call `check_step`. Only the outer verdict belongs to the cell.
_is_judging = ContextVar("is_judging", default=False)


def judge_and_show(
    judge: Callable[[], Feedback], identify: Callable[[FrameType], Identity]
) -> Feedback:
    """Return a judge's feedback. In a kernel, see to it that it gets shown and saved.

    `identify` gets the frame that called the public function, which calls this one.
    """
    shell = kernel_shell()
    if shell is None or _is_judging.get():
        return judge()
    token = _is_judging.set(True)
    try:
        feedback = judge()
    finally:
        _is_judging.reset(token)
    if _cell.end not in shell.events.callbacks["post_execute"]:
        shell.events.register("post_execute", _cell.end)
    return _cell.add(feedback, identify(sys._getframe(2)))


def digest(source: str) -> str:
    """Return a fingerprint of a cell's text, by which a later edit can be seen."""
    lines = source.strip().splitlines()
    return hashlib.sha256(ascii(lines).encode()).hexdigest()[:16]


@dataclass
class _Output:
    """A verdict as an output of its cell, and whether it has been shown and saved yet."""

    feedback: Feedback
    record: dict[str, Any]
    is_shown: bool = False
    is_saved: bool = False

    def bundle(self) -> tuple[dict[str, str], dict[str, Any]]:
        """Return the data and the metadata to display. The record is in them only once."""
        data = {"text/plain": repr(self.feedback), "text/html": self.feedback._repr_html_()}
        metadata = {} if self.is_saved else _metadata([self.record])
        self.is_shown = True
        self.is_saved = True
        return data, metadata


@dataclass(frozen=True, repr=False)
class _NotebookFeedback(Feedback):
    """Feedback that notes when it is shown."""

    output: _Output = field(kw_only=True, compare=False)

    def __repr__(self) -> str:
        self.output.is_shown = True
        return super().__repr__()

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return self.output.bundle()


class _RunningCell:
    """The verdicts of the cell that is running."""

    def __init__(self) -> None:
        self.outputs: list[_Output] = []
        self.shown_for_it = 0

    def add(self, feedback: Feedback, identity: Identity) -> Feedback:
        record = {
            **identity._asdict(),
            "verdict": feedback.verdict,
            "order": len(self.outputs),
            "time": round(time.time(), 3),  # Execution counts start again with each kernel.
            "cell": digest(cell_source()),
        }
        output = _Output(feedback, record)
        self.outputs.append(output)
        in_notebook = _NotebookFeedback(**vars(feedback), output=output)
        weakref.finalize(in_notebook, self._show_if_unseen, output).atexit = False
        return in_notebook

    def _show_if_unseen(self, output: _Output) -> None:
        if output.is_shown or output.is_saved or self.shown_for_it == _MOST_SHOWN:
            return
        self.shown_for_it += 1
        _display(*output.bundle())

    def end(self) -> None:
        for output in self.outputs:
            self._show_if_unseen(output)
        unsaved = [output for output in self.outputs if not output.is_saved]
        for output in unsaved:
            output.is_saved = True
        if unsaved:
            unseen = [output for output in unsaved if not output.is_shown]
            text = f"Verdicts not shown here: {len(unseen):,}." if unseen else ""
            _display({"text/plain": text}, _metadata([output.record for output in unsaved]))
        self.outputs = []
        self.shown_for_it = 0


_cell = _RunningCell()


def _metadata(records: list[dict[str, Any]]) -> dict[str, Any]:
    return {METADATA_KEY: {"verdicts": records}}


def _display(data: dict[str, str], metadata: dict[str, Any]) -> None:
    from IPython.display import display

    display(data, metadata=metadata, raw=True)
