"""A progress bar that appears only once work has gone on for a while."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from lifekit._base.kernel import kernel_shell

DELAY = 1.0  # seconds of work before a bar appears
_MAX_COUNT = 10**100  # tqdm computes in floats, so a much larger count would overflow.
_MAX_SHOWN_COUNT = 10**15  # Past this, tqdm's prefixes (P, E, Z, Y) tell a student nothing.

_thread = threading.local()


def notice_stream() -> TextIO:
    """Return stderr, except in Jupyter, which paints stderr like an error."""
    return sys.stdout if kernel_shell() else sys.stderr


def _is_watched() -> bool:
    """Whether a bar would be on a screen. In a log file, each of its updates would stay."""
    return bool(kernel_shell() or (sys.stderr and sys.stderr.isatty()))


@contextmanager
def no_progress() -> Iterator[None]:
    """Hide the bars of this thread, for callers that show progress in their own way."""
    before = getattr(_thread, "hidden", False)
    _thread.hidden = True
    try:
        yield
    finally:
        _thread.hidden = before


class Progress:
    """A context manager: call `reach(done)` as work goes on. Only the outermost one shows."""

    def __init__(self, total: int | None, unit: str = "generations") -> None:
        self._total = total
        self._unit = unit
        self._bar: Any = None

    def __enter__(self) -> "Progress":
        self._hidden = getattr(_thread, "hidden", False)
        self._started = time.monotonic()
        _thread.hidden = True
        return self

    def reach(self, done: int) -> None:
        done = min(done, _MAX_COUNT)
        if self._bar is not None:
            self._bar.update(max(0, done - self._bar.n))
        elif not self._hidden and time.monotonic() - self._started > DELAY and _is_watched():
            self._bar = self._new_bar(done)

    def _new_bar(self, done: int) -> Any:
        """Make a text bar, since a widget would reopen as "model not found" in a saved notebook."""
        from tqdm import tqdm

        class Bar(tqdm):  # type: ignore[misc]
            monitor_interval = 0  # tqdm's monitor is a thread, and a browser has none.

        total = min(self._total, _MAX_COUNT) if self._total else None
        is_huge = total is not None and total > _MAX_SHOWN_COUNT
        return Bar(
            total=total,
            initial=done,
            unit=f" {self._unit}",
            unit_scale=total is None or total >= 1000,  # It would write 7 as 7.00.
            bar_format="{l_bar}{bar}| {elapsed}" if is_huge else None,
            leave=False,
            miniters=0,  # so that the time goes on showing while the count stands still
            file=notice_stream(),
        )

    def __exit__(self, *exception: object) -> None:
        _thread.hidden = self._hidden
        if self._bar is not None:
            self._bar.close()
