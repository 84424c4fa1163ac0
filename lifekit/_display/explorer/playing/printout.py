"""What a student's function prints while the explorer runs it, where no cell would show it."""

import io
from collections import deque
from collections.abc import Callable

MAX_PRINTED_LINES = 1000  # The newest are kept.
MAX_PRINTED_WIDTH = 300  # A longer line is cut.
_SHOWN_LINES = 40


Lines = deque[tuple[int, str]]  # each with the generation that was being computed


class Printout(io.TextIOBase):
    def __init__(self, making: Callable[[], int]) -> None:
        """`making` tells which generation is being computed."""
        self._making = making
        self._lines: Lines = deque(maxlen=MAX_PRINTED_LINES)

    def write(self, text: str) -> int:
        generation = self._making()
        for line in text.splitlines(keepends=True)[-MAX_PRINTED_LINES:]:
            if self._has_open_line(generation):
                line = self._lines.pop()[1] + line
            if len(line) > MAX_PRINTED_WIDTH + 1:
                ending = "\n" if line.endswith("\n") else ""
                line = f"{line[:MAX_PRINTED_WIDTH]}…{ending}"
            self._lines.append((generation, line))
        return len(text)

    def _has_open_line(self, generation: int) -> bool:
        """Whether that generation's last line is still waiting for its end."""
        if not self._lines:
            return False
        made, text = self._lines[-1]
        return made == generation and not text.endswith("\n")

    def up_to(self, generation: int) -> list[list[str]]:
        """Return the last lines printed on the way to a generation, each after its own."""
        lines = [line for line in self._lines if line[0] <= generation][-_SHOWN_LINES:]
        return [[str(made), text.rstrip()] for made, text in lines]

    def take_lines(self) -> Lines:
        """Remove all the lines, and return them."""
        lines = self._lines.copy()
        self._lines.clear()
        return lines

    def put_back(self, lines: Lines) -> None:
        self._lines = lines
