"""Looking at what a student hands in: whether it is finished, and why it raised an error."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType

from lifekit._base.tracebacks import FrameTest, is_student_frame, missing_quotes, report
from lifekit.exercises._feedback import Feedback, Verbatim, not_attempted
from lifekit.exercises._timeout import TimedOut

# KeyboardInterrupt isn't among these, since Interrupt must stop the checker.
STUDENT_ERRORS = (Exception, SystemExit, TimedOut)


def unfinished(answer: object) -> Feedback | None:
    """Return "not attempted" if the answer still has a `...` that a lesson put there."""
    answer = unwrapped(answer)
    parts = answer if isinstance(answer, list | tuple | set | frozenset) else [answer]
    if any(part is ... or _function_has_gap(part) for part in parts):
        return not_attempted("Replace each `...` with your answer, and run the cell again.")
    for name, helper in helpers_of(answer).items():
        if _function_has_gap(helper):
            return not_attempted(f"This uses `{name}`, which still has a `...`. Finish it first.")
    return None


def unwrapped(answer: object) -> object:
    """Return the function inside `on_array` or a decorator, and any other answer as it is."""
    return inspect.unwrap(answer) if callable(answer) else answer


def helpers_of(function: object) -> dict[str, FunctionType]:
    """Return the functions of the same notebook or file that a function uses, by name."""
    if not inspect.isfunction(function):
        return {}
    helpers = {}
    for code in codes_in(function.__code__):
        for name in code.co_names:
            value = function.__globals__.get(name)
            if inspect.isfunction(value) and value.__globals__ is function.__globals__:
                helpers[name] = value
    return helpers


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Yield a function's code, and that of the comprehensions and functions inside it."""
    yield code
    for value in code.co_consts:
        if isinstance(value, CodeType):
            yield from codes_in(value)


def has_gap(node: ast.AST) -> bool:
    """Whether some code has a `...` to fill. NumPy's `grid[...]` and `tuple[int, ...]` are none."""
    if isinstance(node, ast.Constant):
        return node.value is ...
    if isinstance(node, ast.Subscript):
        return False
    return any(has_gap(child) for child in ast.iter_child_nodes(node))


def _function_has_gap(function: object) -> bool:
    if not inspect.isfunction(function):
        return False
    constants = [value for code in codes_in(function.__code__) for value in code.co_consts]
    uses_ellipsis = any(value is ... for value in constants)
    if function.__name__ == "<lambda>" and not uses_ellipsis:
        return False  # A lambda's source is its whole line, which may have some other gap.
    # The source is needed too, since a `...` on a line of its own leaves no constant behind.
    try:
        return has_gap(ast.parse(textwrap.dedent(inspect.getsource(function))))
    except (OSError, SyntaxError):  # It was typed at a prompt, or is part of a longer statement.
        return uses_ellipsis


def explain(error: BaseException, is_student: FrameTest = is_student_frame) -> tuple[str, ...]:
    """Return lines that show an exception, and the line of the student's code that raised it."""
    if isinstance(error, TimedOut):
        return _explain_timeout(error)
    lines = ("Your code raised an error.", Verbatim(report(error, is_student=is_student)))
    if isinstance(error, SystemExit):
        return *lines, "`exit()` and `quit()` end the whole program. To leave a function, `return`."
    if isinstance(error, UnboundLocalError):
        return *lines, "That variable is read before the function has given it a value."
    if isinstance(error, NameError):
        usual = "Check the spelling, and run the cell that defines that name."
        return *lines, missing_quotes(error) or usual
    return lines


def _explain_timeout(error: TimedOut) -> tuple[str, ...]:
    stopped = "Your code seemed never to finish, so the checker stopped it."
    if not error.source.startswith(("while", "for ")):
        return stopped, Verbatim(f"It was still running here:\n{error.place}")
    lines = (stopped, Verbatim(f"It was still going around this loop:\n{error.place}"))
    if error.source.startswith("for "):
        return lines
    return *lines, (
        "The condition after `while` stayed true. Look at what it tests: does the loop change "
        "that, and can it ever become false? If not, a `return` or `break` must be reached."
    )
