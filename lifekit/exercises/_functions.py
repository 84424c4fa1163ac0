"""Judging an answer that is a function, by comparing it with a right one on test cases."""

import copy
import numbers
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from lifekit._base.errors import quoted
from lifekit.exercises._answers import is_number, not_a_function, plain
from lifekit.exercises._feedback import Verbatim, Wrong, causes
from lifekit.exercises._student_code import STUDENT_ERRORS, explain
from lifekit.exercises._timeout import time_limit

Model = Callable[..., Any]
Spell = Callable[[Any], str]  # writes out a value

_TOLERANCE = 1e-6  # where a float is expected
_LONGEST_VALUE = 300  # characters
_LONGEST_TEXT = 400  # characters of a result that is a string

_AMPLE = reprlib.Repr()
_AMPLE.maxlevel = 3  # as for a list of sets of cells
_AMPLE.maxother = 100
_AMPLE.maxset = _AMPLE.maxfrozenset = _AMPLE.maxlist = _AMPLE.maxtuple = 12


class _Case(NamedTuple):
    arguments: Sequence[Any]
    got: Any
    expected: Any

    @property
    def right(self) -> bool:
        return _same(self.got, self.expected)


def shown(value: Any) -> str:
    """Like `quoted`, but with room for a small pattern."""
    if type(value).__name__ == "Series":  # Its own repr takes a line for each row.
        return f"pd.Series({shown(value.tolist())})"
    try:
        return _AMPLE.repr(value)[:_LONGEST_VALUE]
    except ValueError:
        return quoted(value)


def result_of(
    function: Any, arguments: Sequence[Any], spell: Spell = shown, *, time_limits: int = 1
) -> Any:
    """Return what the student's function makes of a copy of the arguments."""
    if lines := not_a_function(function):
        raise Wrong(*lines)
    copies = copy.deepcopy(arguments)
    try:
        with time_limit(times=time_limits):
            return function(*copies)
    except STUDENT_ERRORS as error:
        what, *details = explain(error)
        raise Wrong(what, _as_typed(function, arguments, spell), *details) from None


def expect_function(
    function: Any,
    reference: Model,
    cases: Iterable[Sequence[Any]],
    mistakes: Mapping[Model, str] | None = None,
    spell: Spell = shown,
    *,
    searches: bool = False,
) -> None:
    """Raise Wrong unless the function agrees with `reference` on every tuple of arguments.

    `mistakes` holds likely wrong functions, each with what is true of any that behaves like it.
    One is named only if it agrees with the student's on every case. `searches` means that the
    function finds a number by counting up to it, and so may give up too soon.
    """
    tried = [
        _Case(arguments, result_of(function, arguments, spell), reference(*arguments))
        for arguments in cases
    ]
    failure = next((case for case in tried if not case.right), None)
    if failure is None:
        return
    lines = causes(_explaining(mistakes or {}, tried))
    if not lines and searches:
        lines = _gives_up_early(tried)
    if not lines:
        lines = [_what_was_seen(failure, tried)]
    typed = _as_typed(function, failure.arguments, spell)
    raise Wrong(*lines, Verbatim("\n".join([typed, *_compared(failure, spell)])))


def _explaining(mistakes: Mapping[Model, str], tried: list[_Case]) -> list[str]:
    def agrees(case: _Case, model: Model) -> bool:
        # Where True or False is wanted, the 3 that `count == 2 or 3` gives acts as True.
        is_a_test = isinstance(case.expected, bool) and is_number(case.got)
        return _same(bool(case.got) if is_a_test else case.got, model(*case.arguments))

    return [text for model, text in mistakes.items() if all(agrees(case, model) for case in tried)]


def _gives_up_early(tried: list[_Case]) -> list[str]:
    """Return a line if the function is right on the small numbers, and gives up on all the rest."""
    found = [case.expected for case in tried if case.right]
    missed = [case for case in tried if not case.right]
    results = {shown(plain(case.got)) for case in missed}
    if len(set(found)) < 2 or len(results) > 1:
        return []
    if max(found) > min(case.expected for case in missed):
        return []
    result = "nothing" if missed[0].got is None else results.pop()
    return [
        f"Your function is right when the answer is {max(found)} or less, and returns {result} "
        "when it is more. If its loop has a limit, as a `range` has, it may end too soon."
    ]


def _what_was_seen(failure: _Case, tried: list[_Case]) -> str:
    """Return a first line that claims no cause."""
    if all(case.got is None for case in tried):
        return "Your function returned nothing. It must `return` its result: `print` only shows it."
    if failure.got is None:
        return (
            "Your function returned nothing here, though it gives a result for other inputs. "
            "Either it comes to its end without meeting a `return`, or it returns `None`."
        )
    if not _same_kind(failure.got, failure.expected):
        wanted = "True or False" if isinstance(failure.expected, bool) else _kind(failure.expected)
        return f"Your function must return {wanted}, not {_kind(failure.got)}."
    if _are_rounded(tried):
        return "Your results are the right ones, rounded. Return them with all their digits."
    return "Your function gives the wrong result here."


def _are_rounded(tried: list[_Case]) -> bool:
    if not all(isinstance(case.expected, float) for case in tried):
        return False
    return any(
        all(_same(case.got, round(case.expected, digits)) for case in tried)
        for digits in range(1, 6)
    )


def _same(got: Any, expected: Any) -> bool:
    if not _same_kind(got, expected):
        return False
    got = plain(got)
    if isinstance(expected, tuple):
        return len(got) == len(expected) and all(map(_same, got, expected))
    if _is_drawing(expected):
        return bool(got.rstrip("\n") == expected.rstrip("\n"))
    if isinstance(expected, float):
        return bool(expected - _TOLERANCE < got < expected + _TOLERANCE)
    return bool(got == expected)


def _is_drawing(expected: Any) -> bool:
    return isinstance(expected, str) and not expected.isalpha()


def _same_kind(got: Any, expected: Any) -> bool:
    if isinstance(expected, tuple):
        return isinstance(plain(got), tuple | list)
    return _kind(got) == _kind(expected)


def _kind(value: Any) -> str:
    if isinstance(plain(value), numbers.Real):
        return "a number"
    if isinstance(value, set | frozenset):
        return "a set"
    if isinstance(value, str):
        return "one string"
    name = type(value).__name__.removeprefix("nd")  # NumPy's ndarray is an array.
    return f"an {name}" if name[0].lower() in "aeiou" else f"a {name}"


def _compared(case: _Case, spell: Spell) -> list[str]:
    _, got, expected = case
    if isinstance(got, str) and _is_drawing(expected):  # It has to keep its lines.
        return ["gave:", got[:_LONGEST_TEXT].rstrip("\n") or "(no text)", "expected:", expected]
    lines = [f"gave:     {spell(plain(got) if _kind(got) == 'a number' else got)}"]
    if not _kind(got) == _kind(expected) == "a set":
        return [*lines, f"expected: {spell(expected)}"]
    if expected - got:
        lines.append(f"missing:  {spell(expected - got)}")
    if got - expected:
        lines.append(f"extra:    {spell(got - expected)}")
    return lines


def _as_typed(function: Any, arguments: Sequence[Any], spell: Spell) -> Verbatim:
    name = getattr(function, "__name__", "function")
    return Verbatim(f"{name}({', '.join(map(spell, arguments))})")
