"""Running a teacher's own judge, and reading what it returns.

Only None has two meanings. A judge that does nothing but object, by `assert` or `return False`,
passes an answer by coming to its end. In any other judge, None may be a failed search or a
forgotten case. The judge's own `return` statements tell the two apart. They are read from its
bytecode, since a judge that was typed at a prompt has no source.
"""

import dis
import inspect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from types import CodeType, FrameType, FunctionType
from typing import Any

from lifekit._base.tracebacks import FrameTest, came_from, is_student_frame, report
from lifekit.exercises._answers import what_it_is
from lifekit.exercises._feedback import Feedback, Verbatim, check_failed, correct, not_yet
from lifekit.exercises._student_code import (
    STUDENT_ERRORS,
    codes_in,
    explain,
    helpers_of,
    unwrapped,
)
from lifekit.exercises._timeout import TimedOut, time_limit

OwnJudge = Callable[[Any], object]

_HOW_TO_JUDGE = (
    "A judge returns `True` for a right answer. For a wrong one it returns `False`, or gives a "
    'hint with `assert condition, "hint"`.'
)


def run_own_judge(judge: OwnJudge, answer: Any) -> Feedback:
    # A function that the judge calls by name is timed, since it could be the student's.
    is_timed = _student_frame_test(judge, answer, helpers=[])
    try:
        with time_limit(is_timed):
            return _feedback_for(judge, judge(answer))
    except TimedOut as error:
        return not_yet(*explain(error))
    except STUDENT_ERRORS as error:
        is_student = _student_frame_test(judge, answer, _all_helpers(judge))
        if came_from(error, is_student):
            return not_yet(*explain(error, is_student))
        if isinstance(error, AssertionError):
            return _objection(judge, error)
        return check_failed(
            f"The error is in {_name(judge)}, and not in your code. It has a mistake, or it "
            "can't use an answer of this kind. If yours is the kind asked for, tell your teacher.",
            Verbatim(report(error, is_student=is_student)),
            *what_it_is(answer),
        )


def _feedback_for(judge: OwnJudge, result: object) -> Feedback:
    if isinstance(result, Feedback):
        return result
    if kind := _misleading_kind(result):
        if inspect.iscoroutine(result):
            result.close()  # Python would warn that it was never awaited.
        return check_failed(
            f"The fault is in {_name(judge)}, which returned {kind}. Tell your teacher.",
            _HOW_TO_JUDGE,
        )
    if result or (result is None and _only_objects(judge)):
        return correct(f"Your answer passes {_name(judge)}.")
    refusal = f"Your answer doesn't pass {_name(judge)}."
    if result is None:
        return not_yet(refusal, 'It returned `None`. To mean "right", it must return `True`.')
    return not_yet(refusal)


def _misleading_kind(result: object) -> str | None:
    """Name a result that Python takes for true whatever it says, such as `False, "No"`."""
    if isinstance(result, str | bytes):
        return "text"
    if isinstance(result, tuple):
        return "a tuple"
    if isinstance(result, Iterator) or inspect.isasyncgen(result):
        return "a generator"
    return "a coroutine" if inspect.isawaitable(result) else None


def _objection(judge: OwnJudge, error: AssertionError) -> Feedback:
    message = error.args[0] if error.args else None
    if isinstance(message, Feedback):  # It comes from `assert feedback, feedback`.
        return _feedback_for(judge, False if message else message)
    hint = str(error).strip()
    return not_yet(*hint.split("\n")) if hint else _feedback_for(judge, False)


def _name(judge: OwnJudge) -> str:
    name = getattr(judge, "__name__", "<lambda>")
    return "the check" if name == "<lambda>" else f"`{name}`"


def _only_objects(judge: OwnJudge) -> bool:
    function = _function_of(judge)
    return function is not None and set(_returned(function.__code__)) <= {"None", "False"}


def _returned(code: CodeType) -> Iterator[str]:
    """Yield the text of each constant that is returned, and "" for any other value."""
    for before, instruction in pairwise(dis.get_instructions(code)):
        if instruction.opname == "RETURN_CONST":  # Python 3.12 and 3.13
            yield instruction.argrepr
        elif instruction.opname == "RETURN_VALUE":
            # If a jump leads here, the value may come from some other instruction.
            yield "" if instruction.is_jump_target else before.argrepr


def _function_of(judge: object) -> FunctionType | None:
    """Return the Python function that a call runs, through a partial, a method or an object."""
    if isinstance(judge, partial):
        return _function_of(judge.func)
    if inspect.ismethod(judge):
        return _function_of(judge.__func__)
    function = judge if inspect.isfunction(judge) else type(judge).__call__
    return function if inspect.isfunction(function) else None


def _all_helpers(judge: OwnJudge) -> list[FunctionType]:
    """Return the functions that a judge calls by name, and those that they call."""
    found = list(helpers_of(_function_of(unwrapped(judge))).values())
    for helper in found:  # The list grows as it is read.
        found += [each for each in helpers_of(helper).values() if each not in found]
    return found


def _student_frame_test(judge: OwnJudge, answer: object, helpers: list[FunctionType]) -> FrameTest:
    """Return a test for the student's code. A teacher's lines, if shown, may tell the answer."""
    functions = [_function_of(unwrapped(judge)), *helpers]
    teachers_files = {function.__code__.co_filename for function in functions if function}
    answer_function = _function_of(unwrapped(answer))
    answer_codes = codes_in(answer_function.__code__) if answer_function else ()
    answer_ids = {id(code) for code in answer_codes}  # Code objects that are alike compare equal.

    def is_student(frame: FrameType) -> bool:
        if frame.f_code.co_filename not in teachers_files:
            return is_student_frame(frame)
        # In the teacher's cell or file, the student's code is the answer and whatever it calls.
        caller: FrameType | None = frame
        while caller and caller.f_code.co_filename in teachers_files:
            if id(caller.f_code) in answer_ids:
                return True
            caller = caller.f_back
        return False

    return is_student
