"""The size of a drawing or a grid, on the lines above it.

Programming exercises start their input with a few numbers: the rows and columns, or one side of a
square, and often a number of steps. Such lines could pass for rows, so they are told from rows by
measuring the rectangle below them.
"""

import re
from collections import Counter
from itertools import takewhile

from lifekit._base.errors import quoted
from lifekit._io.formats import fields
from lifekit._io.formats.lines import SAMPLE, batches, error_on, line_end
from lifekit._io.formats.notes import Notes
from lifekit._io.formats.plaintext import NOT_A_CELL

_NUMBERS = re.compile(
    r"""
    \s*+ (?! 0[0-9] ) [0-9]{1,9}
    (?: [\s,;x×]++ [0-9]{1,9} ){,2}    # "5 6", "5 x 6" or "5 6 100"
    [\s,;]*+
    """,
    re.VERBOSE,
)
_SEPARATOR = re.compile(r"[,;\t]| +")
_MOST_LINES_OF_NUMBERS = 3
_SAMPLE_LINES = 200


def without_size(text: str, notes: Notes) -> str:
    """Return the text with its lines of sizes made into empty comments, if it has any."""
    lines = text[: line_end(text, SAMPLE)].split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    first = next((i for i, line in enumerate(lines) if _NUMBERS.fullmatch(line) or _width(line)), 0)
    if not _NUMBERS.fullmatch(lines[first]) or _numbers_in(lines[first])[0] < 2:
        return text

    # The rectangle starts after one, two or three lines of numbers, and perhaps blank lines.
    for last in range(first, min(first + _MOST_LINES_OF_NUMBERS, len(lines))):
        if not _NUMBERS.fullmatch(lines[last]):
            break
        top = next((i for i in range(last + 1, len(lines)) if lines[i].strip()), len(lines))
        start = sum(len(line) + 1 for line in lines[:top])
        size = _rectangle(text, start)
        if not size or top == len(lines):
            continue
        numbers = dict(enumerate(lines[first:top], first + 1))
        sizes = [number for number, line in numbers.items() if _gives_size(line, size)]
        if sizes and not _is_a_row(lines[first], first + 1, lines[top], size):
            for number in numbers.keys() - sizes:  # such as a number of steps
                notes.pass_over(numbers[number], number)
            return "\n".join([*lines[:first], *["!"] * len(numbers), text[start:]])
    return text


def _numbers_in(line: str) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]+", line)]


def _width(line: str) -> int:
    """Return how many cells a row of a drawing or of a grid has, or 0 if the line is no row."""
    row = _SEPARATOR.split(line.replace(", ", ",").strip(" "))
    if len(row) == 1:
        return 0 if NOT_A_CELL.search(row[0]) else len(row[0])
    is_pair = len(row) == 2 and all(map(fields.is_number, row))  # It may be an x and a y.
    if is_pair or any(fields.truth(field) is None for field in row):
        return 0
    return len(row)


def _rectangle(text: str, start: int) -> tuple[int, int] | None:
    """Return the width and height of the rows at `start`, if they are all equally wide."""
    lines = (line for _, batch in batches(text, start) for line in batch.split("\n"))
    heights = Counter(takewhile(bool, map(_width, lines)))  # A blank line or a footer ends them.
    return heights.popitem() if len(heights) == 1 else None


def _gives_size(line: str, size: tuple[int, int]) -> bool:
    """Whether a line has both sides of the rectangle, or one side and nothing else."""
    numbers = set(_numbers_in(line))
    return bool(numbers) and (numbers >= set(size) or numbers <= set(size))


def _is_a_row(line: str, number: int, row_below: str, size: tuple[int, int]) -> bool:
    """Decide on a line such as "10", which above rows of digits could also be cells."""
    width, height = size
    if not _width(line) or not any(map(str.isdigit, row_below)):
        return False
    if _width(line) == width:
        return True
    if width == height:
        return False
    raise error_on(
        number,
        f"{quoted(line.strip())} could be a size or a row of cells, and {height:,} rows of "
        f"{width:,} follow. Remove a size, or make a row as long as the others.",
    )
