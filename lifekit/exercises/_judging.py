"""check: find the judge, run it, and turn whatever happens into feedback."""

import difflib
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from lifekit._base.errors import PatternError, quoted
from lifekit._base.progress import no_progress
from lifekit._base.tracebacks import came_from, report
from lifekit.exercises._feedback import Feedback, Verbatim, Wrong, correct, not_yet
from lifekit.exercises._identity import identity_of_check
from lifekit.exercises._own_judges import OwnJudge, run_own_judge
from lifekit.exercises._showing import judge_and_show
from lifekit.exercises._student_code import STUDENT_ERRORS, explain, unfinished
from lifekit.exercises._timeout import limited_printing

# A lesson's judge returns the line or lines for a right answer, and raises Wrong on any other.
Judge = Callable[[Any], str | tuple[str, ...]]
EXERCISES: dict[str, Judge] = {}

_NAME_FIRST = 'The name of the exercise comes first, as in check("glider-speed", answer), not {}.'


def exercise(name: str) -> Callable[[Judge], Judge]:
    """Make a function the judge of an exercise. Students' notebooks hold the name for good."""

    def register(judge: Judge) -> Judge:
        if name in EXERCISES:
            raise ValueError(f"There is already an exercise named {name!r}.")
        EXERCISES[name] = judge
        return judge

    return register


def check(exercise: str | Callable[[Any], object], answer: Any) -> Feedback:
    """Judge the answer to a named exercise, such as "glider-speed", or to one of your own.

    The feedback is true if the answer is right, and otherwise gives a hint. An answer that is
    still `...` reads "not attempted". An error in the answer is reported, not raised.

    Your own exercise is a function of the answer. It returns True for a right answer. For a wrong
    one it returns False, or fails an `assert`. One that only objects need not return anything:

    >>> def even(answer):
    ...     assert answer % 2 == 0, "That number is odd."
    >>> check(even, 3)
    ✗ Not yet. That number is odd.
    """
    if not callable(exercise):
        _require_known(exercise)
    identify = partial(identity_of_check, exercise=exercise)
    return judge_and_show(partial(_feedback, exercise, answer), identify)


def _require_known(exercise: object) -> None:
    if not isinstance(exercise, str):
        raise PatternError(_NAME_FIRST.format(quoted(exercise)))
    if exercise not in EXERCISES:
        close = difflib.get_close_matches(exercise.lower(), EXERCISES, n=1)
        remedy = f"Did you mean {close[0]!r}?" if close else "Copy the name from the lesson."
        raise PatternError(f"There is no exercise named {quoted(exercise)}. {remedy}")


def _feedback(exercise: str | OwnJudge, answer: Any) -> Feedback:
    blank = unfinished(answer)
    if blank is not None:
        return blank
    with no_progress(), limited_printing(sys.stdout):
        if isinstance(exercise, str):
            feedback = _by_lessons_judge(EXERCISES[exercise], answer)
        else:
            feedback = _by_own_judge(exercise, answer)
    # Importing the explorer takes a while, and until then there is no board that could keep it.
    explorer = sys.modules.get("lifekit._display.explorer")
    if feedback and explorer and (note := explorer.keep_answer(answer)):
        return replace(feedback, lines=(*feedback.lines, note))
    return feedback


def _by_lessons_judge(judge: Judge, answer: Any) -> Feedback:
    try:
        remark = judge(answer)
    except Wrong as wrong:
        return not_yet(*wrong.args)
    except STUDENT_ERRORS as error:
        if came_from(error):
            return not_yet(*explain(error))
        return not_yet(
            "The checker couldn't use this answer. Is it the kind of thing that was asked for?",
            Verbatim(f"{quoted(answer)}\n{report(error)}"),
        )
    return correct(remark) if isinstance(remark, str) else correct(*remark)


def _by_own_judge(judge: OwnJudge, answer: Any) -> Feedback:
    feedback = run_own_judge(judge, answer)
    if feedback.verdict == "Check failed" and isinstance(answer, str) and answer in EXERCISES:
        raise PatternError(_NAME_FIRST.format(quoted(judge)))  # The arguments are swapped.
    return feedback
