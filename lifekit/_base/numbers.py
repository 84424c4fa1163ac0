"""Turning what users type into exact integers, and times."""

import numbers
import operator
from decimal import Decimal
from typing import Any

from lifekit._base.errors import PatternError, quoted

_EXACT_FLOATS = 2**53


def whole(value: Any, what: str) -> int:
    """Return `value` as an int, if it is exactly one. `what` names it in the error."""
    if type(value) is int:
        return value
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return operator.index(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise PatternError(f"{what} must be a whole number, such as 10, not {quoted(value)}.")
    try:
        exact = int(value)  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        raise PatternError(f"{what} must be a whole number, not {value}.") from None
    if exact != value:
        raise PatternError(
            f"{what} must be a whole number, not {value}. Use round(), or // in place of /."
        )
    if abs(exact) > _EXACT_FLOATS and not isinstance(value, numbers.Rational | Decimal):
        raise PatternError(
            f"{what} is the float {value}, and floats past 2**53 aren't exact. "
            "Write an integer, such as 10**30 in place of 1e30."
        )
    return exact


def at_least(minimum: int, value: Any, what: str) -> int:
    """Return `value` as an int that is `minimum` or more."""
    number = whole(value, what)
    if number < minimum:
        raise PatternError(f"{what} must be {minimum} or more, not {quoted(number)}.")
    return number


def generation_count(value: Any, what: str = "generations") -> int:
    """Return a number of generations as an int."""
    number = whole(value, what)
    if number < 0:
        raise PatternError(
            f"{what} must be 0 or more, not {quoted(number)}: Life can't run backward. "
            "Start again from the earlier pattern, or search for one with predecessor(p)."
        )
    return number


def as_seconds(value: Any) -> float:
    """Return the value of a `max_seconds` argument."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not float(value) > 0:
        raise PatternError(f"max_seconds must be above 0, such as 60, not {quoted(value)}.")
    return float(value)
