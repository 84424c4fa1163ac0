"""Calling a student's step function on one pattern, and recording all that happens."""

import io
from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import Any

from lifekit._base.cells import Cell, as_cells
from lifekit._base.errors import PatternError
from lifekit._base.rule import Rule
from lifekit._base.tracebacks import came_from
from lifekit.exercises._answers import listed
from lifekit.exercises._feedback import Verbatim, Wrong
from lifekit.exercises._functions import shown
from lifekit.exercises._models import Cells
from lifekit.exercises._samples import next_generation
from lifekit.exercises._student_code import STUDENT_ERRORS, explain
from lifekit.exercises._timeout import TimedOut, limited_printing, time_limit

Function = Callable[[Any], Any]

_MOST_PRINTED = 600  # characters, for one pattern


@dataclass(frozen=True)
class Trial:
    """One call of the student's function."""

    given: Cells
    expected: Set[Cell]
    returned: object  # the very object, in which a later call may change something
    got: Set[Cell] | None  # a copy of its cells, or None if there were none to be had
    trouble: tuple[str, ...]  # why `got` is None
    recursed_too_deeply: bool
    changed_input: bool
    printed: str

    @property
    def right(self) -> bool:
        return self.got == self.expected

    @property
    def changed_since(self) -> bool:
        return isinstance(self.returned, set | list) and as_cells(self.returned) != self.got


class TrialTimedOut(Exception):
    """Carries a trial that never ended, after which no more are made."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial


def try_on(function: Function, given: Cells, rule: Rule) -> Trial:
    argument = set(given)
    printed = io.StringIO()
    returned = None
    got: Set[Cell] | None = None
    trouble: tuple[str, ...] = ()
    raised = None
    try:
        with limited_printing(printed, _MOST_PRINTED), time_limit():
            returned = listed(function(argument))  # The code of a generator runs only now.
        got = _as_result(returned)
    except Wrong as wrong:
        trouble = wrong.args
    except STUDENT_ERRORS as error:
        raised = error
        refused_by_on_array = isinstance(error, PatternError) and not came_from(error)
        trouble = (Verbatim(str(error)),) if refused_by_on_array else explain(error)
    trial = Trial(
        given=given,
        expected=next_generation(given, rule),
        returned=returned,
        got=got,
        trouble=trouble,
        recursed_too_deeply=isinstance(raised, RecursionError),
        changed_input=argument != given,
        printed=printed.getvalue(),
    )
    if isinstance(raised, TimedOut):
        raise TrialTimedOut(trial)
    return trial


def _as_result(returned: Any) -> set[Cell]:
    if returned is None:
        raise Wrong("Your function returned nothing. `return` the new set: `print` only shows it.")
    try:
        return as_cells(returned)
    except PatternError:
        wanted = "Your function must return a set of (x, y) pairs of whole numbers, not:"
        raise Wrong(wanted, Verbatim(shown(returned))) from None
