"""Which exercise a call of `check` or `check_step` is about.

An exercise is named as its call is written: `check(homework.even, 3)` is "even", and
`check_step(on_array(f, 8), rule="Life:T8")` is "f Life:T8". The name is worked out in one way for
a call that is running and for one in a saved cell, so an exercise has it before it is ever run.
"""

import ast
import inspect
import linecache
from functools import lru_cache
from types import FrameType
from typing import Any, NamedTuple


class Identity(NamedTuple):
    """What a verdict carries into its saved output. Notebooks hold these fields for good."""

    name: str  # as it appears in the table of `progress`
    call: str  # its source, or "" if that can't be had
    name_is_enough: bool  # It is false for a teacher's judge, which may serve several questions.


def identity_in_source(call: ast.Call) -> Identity:
    """Return the identity of a call, as far as its source tells."""
    subject = _subject(call)
    name = name_in(subject) or "check"
    if name_in(call.func) == "check":
        return Identity(name, ast.unparse(call), isinstance(subject, ast.Constant))
    rule = argument(call, 1, "rule")
    if isinstance(rule, ast.Constant):
        name = f"{name} {rule.value!s}"
    has_a_name = isinstance(subject, ast.Name | ast.Attribute)
    rule_is_known = rule is None or isinstance(rule, ast.Constant)
    return Identity(name, ast.unparse(call), has_a_name and rule_is_known)


def identity_of_check(caller: FrameType, exercise: object) -> Identity:
    """Return the identity of the call of `check` that a frame is making."""
    call = _running_call(caller)
    source = ast.unparse(call) if call else ""
    if isinstance(exercise, str):
        return Identity(exercise, source, name_is_enough=True)
    return Identity(_function_name(exercise, call, caller), source, name_is_enough=False)


def identity_of_check_step(caller: FrameType, function: object, rule: str) -> Identity:
    """Return the identity of the call of `check_step` that a frame is making."""
    call = _running_call(caller)
    name = _function_name(function, call, caller)
    name_is_enough = name == getattr(function, "__name__", None)
    if rule != "B3/S23" or (call and argument(call, 1, "rule")):
        name = f"{name} {rule}"
    return Identity(name, ast.unparse(call) if call else "", name_is_enough)


def _function_name(function: Any, call: ast.Call | None, caller: FrameType) -> str:
    own_name = str(getattr(function, "__name__", type(function).__name__)).strip("<>")
    if caller.f_globals.get(own_name) is function:
        return own_name  # It may be written as the variable of a loop over several functions.
    written = name_in(_subject(call)) if call else None
    return written or own_name


def _running_call(frame: FrameType) -> ast.Call | None:
    """Return the call at which a frame stands. In a magic such as %time there is no source."""
    position = inspect.getframeinfo(frame, context=0).positions
    if position is None:
        return None
    source = "".join(linecache.getlines(frame.f_code.co_filename))
    return _calls_by_end(source).get((position.end_lineno, position.end_col_offset))


@lru_cache(maxsize=1)  # A cell may check in a loop.
def _calls_by_end(source: str) -> dict[tuple[int | None, int | None], ast.Call]:
    try:
        nodes = ast.walk(ast.parse(source))
    except SyntaxError:  # The file has been edited since it was imported.
        return {}
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    return {(call.end_lineno, call.end_col_offset): call for call in calls}


def argument(call: ast.Call, position: int, name: str) -> ast.expr | None:
    """Return an argument of a call, whether it is given by position or by name."""
    if position < len(call.args):
        return call.args[position]
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def _subject(call: ast.Call) -> ast.expr | None:
    """Return the first argument: an exercise's name, a judge, or a step without its wrapper."""
    first = argument(call, 0, "exercise") or argument(call, 0, "function")
    if isinstance(first, ast.Call) and name_in(first.func) in ("on_array", "on_lists"):
        return _subject(first)
    return first


def name_in(node: ast.AST | None) -> str | None:
    match node:
        case ast.Constant(value=str(name)) | ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Call(func=inner) | ast.Subscript(value=inner):
            return name_in(inner)
        case ast.Lambda():
            return "lambda"
    return None
