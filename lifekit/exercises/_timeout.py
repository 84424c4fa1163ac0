"""Limits on a student's function: how long it runs, how much it prints, and that it can't exit.

Windows has no alarm signal and Pyodide has no threads, so the clock is read by a trace function,
at each line of the student's own code. A library is never stopped halfway, and so a loop that is
wholly inside one, such as `sum(itertools.count())`, still needs Interrupt.

The line that happens to be running when time is up tells her little. So in the second half of the
time, the tracer notes which lines run. The outermost function that is still moving then holds the
endless loop, and the first of its lines that still runs is the head of that loop.
"""

import builtins
import inspect
import io
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from time import perf_counter
from types import FrameType
from typing import Any, TextIO

from lifekit._base.kernel import ipython_shell
from lifekit._base.tracebacks import FrameTest, is_student_frame, place, source_line

TIME_LIMIT = 3.0  # seconds for one call, and more on a slow or busy machine
_LONGEST_LINE = 0.02  # No line counts for more: it may be waiting for an import or a compiler.
_LAPTOP_SPEED = 2e7  # turns of an empty loop in a second
_MOST_PRINTED = 2000  # characters


class TimedOut(BaseException):
    """Raised inside the student's code, where `except Exception` doesn't catch it."""

    def __init__(self, frame: FrameType, line: int) -> None:
        self.place = place(frame, line)
        self.source = source_line(frame, line)


@contextmanager
def time_limit(is_student: FrameTest = is_student_frame, *, times: int = 1) -> Iterator[None]:
    """Raise TimedOut in any call of the student's code that takes over `times` the usual limit.

    Meanwhile `exit()` and `quit()` only raise SystemExit. IPython's would raise nothing, and ask
    the shell to end. Python's own would close the standard input first.
    """
    exits = [(ipython_shell(), "ask_exit"), (builtins, "exit"), (builtins, "quit")]
    usual = [(owner, name, getattr(owner, name)) for owner, name in exits if hasattr(owner, name)]
    for owner, name, _ in usual:
        setattr(owner, name, sys.exit)
    previous = sys.gettrace()  # a debugger's, or coverage's
    sys.settrace(_Tracer(is_student, times * TIME_LIMIT).on_call)
    try:
        yield
    finally:
        sys.settrace(previous)
        for owner, name, function in usual:
            setattr(owner, name, function)


class _Tracer:
    """The clock of one call of the student's code. It starts again at the next such call."""

    def __init__(self, is_student: FrameTest, seconds: float) -> None:
        self.is_student = is_student
        self.seconds = seconds
        self.allowed = seconds
        self.spent = 0.0
        self.last_reading = 0.0
        self.outermost: FrameType | None = None
        self.first_lines: dict[FrameType, int] = {}  # of those that ran in the second half

    def on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        if not self.is_student(frame):
            return None
        # Each item of a generator comes as a call of its own, but they share one allowance.
        is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
        if self.outermost is None and not is_generator:
            self.outermost = frame
            self.spent = 0.0
            self.last_reading = perf_counter()
        return self.on_line

    def on_line(self, frame: FrameType, event: str, value: Any) -> None:
        now = perf_counter()
        elapsed = now - self.last_reading
        self.last_reading = now
        self.spent += elapsed if elapsed < _LONGEST_LINE else _LONGEST_LINE  # `min` is slower.
        if event == "return":
            self.first_lines.pop(frame, None)
            if frame is self.outermost:
                self.outermost = None
        elif self.spent > self.seconds / 2 and event == "line":
            line = frame.f_lineno or frame.f_code.co_firstlineno
            self.first_lines[frame] = min(line, self.first_lines.get(frame, line))
            if self._is_time_up():
                raise self._timed_out(frame)

    def _is_time_up(self) -> bool:
        if self.spent > self.allowed:  # Measuring the machine takes a moment, so it is done last.
            self.allowed = self.seconds * _slowness()
        return self.spent > self.allowed

    def _timed_out(self, frame: FrameType) -> TimedOut:
        outermost_moving = frame
        caller = frame.f_back
        while caller:
            if caller in self.first_lines:
                outermost_moving = caller
            caller = caller.f_back
        return TimedOut(outermost_moving, self.first_lines[outermost_moving])


def _slowness() -> float:
    """Return how many times slower than a laptop this machine is just now, and at least 1."""
    turns = 10**6
    started = perf_counter()
    for _ in range(turns):
        pass
    speed = turns / (perf_counter() - started)
    return max(1, _LAPTOP_SPEED / speed)


def limited_printing(to: TextIO, characters: int = _MOST_PRINTED) -> AbstractContextManager[Any]:
    """Drop what is printed past a limit, since one `print` in a tested function fills pages."""
    return redirect_stdout(_LimitedStream(to, characters))


class _LimitedStream(io.TextIOBase):
    def __init__(self, stream: TextIO, characters: int) -> None:
        self.stream = stream
        self.room = characters

    def write(self, text: str) -> int:
        if len(text) < self.room:
            self.stream.write(text)
        elif self.room > 0:
            self.stream.write(text[: self.room] + " … (and more)\n")
        self.room -= len(text)
        return len(text)
