"""What a student's function prints in one run, since there may be no cell to show it."""

import io
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

MAX_PRINTED_LINES = 1000  # The newest are kept.
MAX_PRINTED_WIDTH = 300  # A longer line is cut.


class Printout(io.TextIOBase):
    def __init__(self) -> None:
        # Each line has the generation that was being computed.
        self.lines: deque[tuple[int, str]] = deque(maxlen=MAX_PRINTED_LINES)

    @contextmanager
    def recording(self, generation: int) -> Iterator[None]:
        """Keep what is printed in making a generation, and pass it on to wherever it would go."""
        self._generation = generation
        self._echo = sys.stdout
        with redirect_stdout(self), redirect_stderr(self):
            yield

    def write(self, text: str) -> int:
        if self._echo:
            self._echo.write(text)
        for line in text.splitlines(keepends=True)[-MAX_PRINTED_LINES:]:
            made, last = self.lines[-1] if self.lines else (None, "")
            if made == self._generation and not last.endswith("\n"):
                line = self.lines.pop()[1] + line
            if len(line) > MAX_PRINTED_WIDTH + 1:
                ending = "\n" if line.endswith("\n") else ""
                line = f"{line[:MAX_PRINTED_WIDTH]}…{ending}"
            self.lines.append((self._generation, line))
        return len(text)
