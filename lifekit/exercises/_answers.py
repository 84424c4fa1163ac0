"""Judging an answer that is a number or a drawing, and saying what another kind of answer is.

One number can't show how it was reached. So a hint says what is true of that number, or offers a
method, and never says what the student did.
"""

import numbers
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

from lifekit._base.cells import Cell, as_cells
from lifekit._base.errors import PatternError, quoted
from lifekit._base.rule import Rule, parse_rule
from lifekit._life.pattern import Pattern
from lifekit.exercises._feedback import Verbatim, Wrong
from lifekit.exercises._timeout import time_limit

MOST_CELLS = 100_000  # in an answer
LARGEST = 10**100  # Any number below this can be made a float, and printed.

# What students hand in by mistake, by the name of its type, since some types are slow to import.
_SLIPS = {
    "NoneType": "`None`, which is what `print(...)` gives. Hand in the value, without `print`.",
    "Series": "a whole column. Pick one value from it, as with `.max()` or `.iloc[-1]`.",
    "DataFrame": 'a whole table. Pick a column, as in `table["area"]`, and then a value from it.',
    "Explorer": "the player itself. Its cells are its `.pattern`, as in `board.pattern`.",
    "Box": "a whole `bbox`, which is four numbers. Pick one, such as its `.x` or `.width`.",
    "Pattern": "a whole pattern. Its number of cells is its `.population`.",
    "Fate": "a whole fate. Pick one of its numbers, such as its `.generation`.",
}


def what_it_is(answer: object) -> tuple[str, ...]:
    """Return the lines that say what came in place of the kind of answer that was asked for."""
    if slip := _SLIPS.get(type(answer).__name__):
        return (f"The checker got {slip}",)
    return "The checker got:", Verbatim(quoted(answer))


def not_a_function(answer: object) -> tuple[str, ...]:
    """Return the lines that explain why `answer` can't be called, or none if it can."""
    if isinstance(answer, type):
        return ("That is a class. Hand in an instance of it, by adding `()` after its name.",)
    if callable(answer):
        return ()
    return "Hand in the function itself: its name, with no parentheses.", *what_it_is(answer)


def plain(value: Any) -> Any:
    """Return a number or a row of numbers in Python's own types, and anything else as it is.

    NumPy and pandas often give one number as an array or a Series of one, so that is a number too.
    """
    if isinstance(value, Decimal):
        return float(value)
    shape = getattr(value, "shape", None)
    if not isinstance(shape, tuple):
        return value
    array = value.to_numpy() if hasattr(value, "to_numpy") else value
    if all(length == 1 for length in shape):
        return plain(array.item())
    return array.tolist() if len(shape) == 1 else value


def is_number(value: Any) -> bool:
    """Whether a plain value is a real number. NaN, which is unequal to itself, is none."""
    return isinstance(value, numbers.Real) and value == value


def as_number(answer: Any) -> Any:
    number = plain(answer)
    if isinstance(number, str):
        raise Wrong(
            "The answer is a number, and this is text. Write digits, and no quotation marks."
        )
    if callable(number):
        raise Wrong("The answer is a number, and this is a function. Call it, with `()`.")
    if type(number) is tuple and len(number) > 1 and all(map(is_number, number)):
        raise Wrong(
            f"The answer is one number, and the checker got {len(number)}:",
            Verbatim(quoted(number)),
            "In Python, a comma separates numbers. Write a large number without any, as in "
            "`12345`, and a fraction with a point, as in `2.75`.",
        )
    if isinstance(number, bool) or not is_number(number):
        raise Wrong("The answer is a single number.", *what_it_is(answer))
    if abs(number) >= LARGEST:
        raise Wrong("That number is far too large.")
    return number


def as_whole(answer: Any) -> int:
    number = as_number(answer)
    if number % 1:
        raise Wrong("The answer is a whole number.")
    return int(number)


def as_wholes(answer: Any, length: int) -> list[int]:
    parts = plain(answer)
    is_row = isinstance(parts, list | tuple) and len(parts) == length
    if not is_row or any(isinstance(plain(part), list | tuple) for part in parts):
        wanted = f"The answer is {length} numbers, in order, with commas between them."
        raise Wrong(wanted, *what_it_is(answer))
    return [as_whole(part) for part in parts]


def as_rule(answer: Any) -> Rule:
    """Return the rule that an answer spells, which must be on the infinite grid."""
    if not isinstance(answer, str):
        wanted = 'The answer is one rule, in quotation marks, such as `"B36/S125"`.'
        raise Wrong(wanted, *what_it_is(answer))
    try:
        rule = parse_rule(answer)
    except PatternError as error:
        raise Wrong(
            "That can't be read as a rule that lifekit runs.", Verbatim(str(error))
        ) from None
    if rule.bounded:
        raise Wrong(
            "Stay on the infinite grid. Leave out the grid, which is the part from the colon on."
        )
    return rule


def as_drawing(answer: Any) -> set[Cell]:
    is_a_column = getattr(answer, "ndim", None) == 1
    with time_limit():
        cells = listed(iter(answer) if is_a_column else answer)
    try:
        return as_cells(cells)
    except PatternError as error:
        why = what_it_is(answer) if type(answer).__name__ in _SLIPS else [Verbatim(str(error))]
        raise Wrong("The answer is a pattern, or a set of (x, y) cells.", *why) from None


def listed(cells: Any) -> Any:
    """List a generator, which may be endless, or a pattern, which may be huge."""
    if not isinstance(cells, Iterator | range | Pattern):
        return cells
    first = list(islice(cells, MOST_CELLS + 1))
    if len(first) > MOST_CELLS:
        raise Wrong(f"The checker got more than {MOST_CELLS:,} cells, which is far too many.")
    return first


def expect_number(
    answer: Any,
    expected: float,
    method: str,
    facts: Mapping[Any, str] | None = None,
    within: float = 1e-9,
) -> None:
    """Raise Wrong unless the answer is `expected`.

    `facts` says what each likely wrong number is. Any other gets `method`, a way to the answer.
    """
    number = as_number(answer)
    if abs(number - expected) <= within:
        return
    true_of_it = [text for value, text in (facts or {}).items() if abs(number - value) <= within]
    if true_of_it:
        raise Wrong(*true_of_it)
    written = f"{number:,}" if isinstance(number, int) else f"{float(number):,.10g}"
    raise Wrong(f"It isn't {written}. Here is one way to find it.", method)
