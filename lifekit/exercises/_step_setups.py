"""Faults that lie outside a step function: in its helpers, or in the grid that it is handed.

Each is found by running the function in another setup, and named only if that one works.
"""

from dataclasses import replace
from itertools import combinations
from types import FunctionType
from typing import Any

from lifekit._base.rule import Rule
from lifekit.classic import _OnArray, _OnLists
from lifekit.exercises._feedback import Verbatim
from lifekit.exercises._models import neighbors, next_state
from lifekit.exercises._samples import small_samples
from lifekit.exercises._student_code import helpers_of
from lifekit.exercises._table_bugs import Results
from lifekit.exercises._trials import Function, TrialTimedOut, try_on

_GRID_SIDES = (20, 100, 500)  # that are tried, since a function may have a size of its own built in
_RIGHT_HELPERS = {"neighbors": neighbors, "next_state": next_state}  # by their names in lesson 2


def _is_right(function: Function, rule: Rule) -> bool:
    try:
        return all(try_on(function, cells, rule).right for cells in small_samples(rule))
    except TrialTimedOut:
        return False


def wrong_helpers(function: Any, rule: Rule) -> list[str]:
    """Return a line if the function passes once the helpers of lesson 2 are put right."""
    used = [name for name in _RIGHT_HELPERS if name in helpers_of(function)]
    for names in [*combinations(used, 1), *combinations(used, 2)]:
        scope = function.__globals__ | {name: _RIGHT_HELPERS[name] for name in names}
        parts = (function.__name__, function.__defaults__, function.__closure__)
        if _is_right(FunctionType(function.__code__, scope, *parts), rule):
            which = " and ".join(f"`{name}`" for name in names)
            return [f"`{function.__name__}` passes with a correct {which}, so mend that first."]
    return []


def other_wrappers(function: Function, results: Results, rule: Rule) -> list[str]:
    """Return the lines that advise `on_lists` or `on_array`, if the function needs one."""
    inner = function.function if isinstance(function, _OnArray) else function
    if type(function) is _OnArray and _is_right(_OnLists(inner, rule.width, rule.height), rule):
        return [
            "Your function is right on a list of lists, but `on_array` hands it a NumPy array. "
            "Use `on_lists`, from `lifekit.classic`:",
            _call_with(_OnLists, inner, rule),
        ]
    if any(got is not None for got in results.values()):
        return []
    others = [wrapper for wrapper in (_OnLists, _OnArray) if type(function) is not wrapper]
    fitting = [wrapper for wrapper in others if _steps_a_grid(inner, wrapper, rule)]
    if not fitting:
        return []
    return [
        "Your function seems to step a kind of grid that it isn't given. `lifekit.classic` has "
        "`on_lists` for a list of lists, and `on_array` for a NumPy array. In the rule, `:T` means "
        "edges that wrap around, and `:P` dead walls.",
        *(_call_with(wrapper, inner, rule) for wrapper in fitting),
    ]


def _steps_a_grid(function: Function, wrapper: type[_OnArray], rule: Rule) -> bool:
    """Whether the function, so wrapped, makes some other pattern out of a row of cells."""
    for side in _GRID_SIDES:
        step = wrapper(function, min(rule.width or side, side), min(rule.height or side, side))
        row = frozenset(filter(step.box.__contains__, [(-1, 0), (0, 0), (1, 0)]))
        try:
            if try_on(step, row, rule).got not in (None, row):
                return True
        except TrialTimedOut:
            break
    return False


def wrong_grid_size(function: object, rule: Rule) -> tuple[str, ...]:
    """Return the lines that explain why a wrapper's grid isn't the rule's, or none if it is."""
    if not isinstance(function, _OnArray):
        return ()
    width, height = function.box.width, function.box.height
    if (width, height) == (rule.width, rule.height):
        return ()
    grid = f"the grid of {rule}" if rule.bounded else "the infinite grid"
    return (
        f"Your grid is {width} × {height}, but this check is for {grid}. Give both one size, with "
        "`:T` in the rule for edges that wrap around, or `:P` for dead walls:",
        _call_with(type(function), function, replace(rule, width=width, height=height)),
    )


def _call_with(wrapper: type[_OnArray], function: object, rule: Rule) -> Verbatim:
    """Write out the check of a wrapped function. An endless side of the grid is given an end."""
    name = getattr(function, "__name__", "step")
    grid = replace(rule, width=rule.width or _GRID_SIDES[0], height=rule.height or _GRID_SIDES[0])
    wrapped = f"{wrapper.public_name}({name}, {grid.width}, {grid.height})"
    return Verbatim(f'check_step({wrapped}, rule="{grid}")')
