"""Whole numbers to and from text: exactly at any size, and many at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lifekit._base.box import Box
from lifekit._base.errors import LimitError
from lifekit._base.limits import MAX_FILE_DIGITS
from lifekit._life.storage.blocks import Integers

Positions = NDArray[np.intp]

_FARTHEST = 10**MAX_FILE_DIGITS
_INT64_DIGITS = 19
_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")


def too_long() -> LimitError:
    return LimitError(
        f"A coordinate or count is past the limit of {MAX_FILE_DIGITS:,} digits for files. "
        "Use pickle for a pattern that reaches so far."
    )


def check_reach(box: Box) -> None:
    """Refuse a box whose edges or sides have more digits than a file may hold."""
    numbers = [*box, box.x + box.width, box.y + box.height]
    if max(map(abs, numbers)) >= _FARTHEST:
        raise too_long()


def integer(text: str) -> int:
    """Convert digits, with or without a sign."""
    if len(text.lstrip("+-")) > MAX_FILE_DIGITS:
        raise too_long()
    return int(text)


def integers(numbers: Sequence[int]) -> Integers:
    """Return an array of int64, or of Python's ints if any is too large for that."""
    try:
        return np.array(numbers, np.int64)
    except OverflowError:
        return np.array(numbers, object)


def numbers_at(codes: NDArray[np.uint8], ends: Positions, lengths: Positions) -> NDArray[np.int64]:
    """Read many numbers out of ASCII codes, given where each ends and how many digits it has."""
    numbers = np.zeros(len(ends), np.int64)
    for place in range(int(lengths.max(initial=0)), 0, -1):
        digits = codes.take(ends - place, mode="clip") - np.uint8(ord("0"))
        numbers *= 10
        numbers += np.where(lengths >= place, digits, 0)
    return numbers


def stretches(mask: NDArray[np.bool_]) -> tuple[Positions, Positions]:
    """Return where each stretch of True starts, and where it ends. Both ends must be False."""
    changes = np.flatnonzero(mask[1:] != mask[:-1]) + 1
    return changes[0::2], changes[1::2]


def plain_rows(lines: list[str], separator: str | None, width: int) -> Integers | None:
    """Return lines of `width` plain integers as an array, or None if they need a closer look."""
    text = " ".join(lines).encode("ascii", "replace")
    if not text.strip() or text.translate(None, b"0123456789-,;\t "):
        return None
    # Some NumPy versions read a number that is too long for int64 by way of a float.
    if b"0" * _INT64_DIGITS in text.translate(_DIGITS_TO_ZEROS):
        return None
    try:
        rows = np.loadtxt(lines, np.int64, delimiter=separator, comments=None, ndmin=2)
    except ValueError:
        return None
    return rows if rows.shape[1] == width else None


def format_numbers(
    numbers: Integers, marks: NDArray[np.uint8] | bytes, *, omit_ones: bool = False
) -> str:
    """Write each number with a mark after it. Bytes are marks to take in turn, over and over."""
    if isinstance(marks, bytes):
        marks = np.tile(np.frombuffer(marks, np.uint8), len(numbers) // len(marks))
    if numbers.dtype == object:
        pairs = zip(numbers.tolist(), marks.tobytes().decode(), strict=True)
        return "".join(mark if omit_ones and n == 1 else f"{n}{mark}" for n, mark in pairs)

    # Each number gets a row for its sign, its digits and its mark. Zero bytes are dropped at last.
    rest = np.abs(numbers)
    width = len(str(rest.max(initial=0)))
    table = np.zeros((len(numbers), width + 2), np.uint8)
    table[numbers < 0, 0] = ord("-")
    table[:, -1] = marks
    has_digit = numbers != 1 if omit_ones else np.ones(len(numbers), bool)
    for column in range(width, 0, -1):
        tens = rest // 10
        table[:, column] = np.where(has_digit, rest - tens * 10 + ord("0"), 0)
        rest = tens
        has_digit = tens > 0
    return table.tobytes().translate(None, b"\0").decode()
