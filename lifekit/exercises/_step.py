"""check_step: find the smallest pattern on which a student's step function goes wrong."""

import io
import time
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from types import FunctionType
from typing import Any

from lifekit._base.cells import Cell, as_cells
from lifekit._base.errors import PatternError, quoted
from lifekit._base.neighborhoods import BITS, MOORE
from lifekit._base.progress import no_progress
from lifekit._base.rule import LIFE, Rule, parse_rule
from lifekit._base.tracebacks import came_from
from lifekit.classic import _OnArray, _OnLists
from lifekit.exercises._answers import listed, not_a_function
from lifekit.exercises._feedback import Feedback, Pictures, Verbatim, Wrong, correct, not_yet
from lifekit.exercises._identity import identity_of_check_step
from lifekit.exercises._models import Cells, box_of, neighbors, next_state
from lifekit.exercises._samples import large_samples, next_generation, small_samples
from lifekit.exercises._showing import judge_and_show
from lifekit.exercises._step_bugs import UPDATES_IN_PLACE, diagnose, extent, neighborhood_of
from lifekit.exercises._student_code import STUDENT_ERRORS, explain, helpers_of, unfinished
from lifekit.exercises._table_bugs import Results, counted_neighbors, live_neighbors
from lifekit.exercises._timeout import TimedOut, limited_printing, time_limit

Function = Callable[[Any], Any]

_SLOW = 1.0  # seconds for about thirty small patterns
_LARGE_SAMPLES_TIME = 2.0  # seconds, after which no further large pattern is begun
_SHRINKING_TIME = 5.0  # seconds, after which a failing pattern is shown as it is
_MOST_PRINTED = 600  # characters, for one pattern
_GRID_SIDES = (20, 100, 500)  # that are tried, since a function may have a size of its own built in
_RIGHT_HELPERS = {"neighbors": neighbors, "next_state": next_state}  # by their names in lesson 2
_DIRECTIONS = {
    (-1, -1): "upper left", (0, -1): "top", (1, -1): "upper right",
    (-1, 0): "left", (1, 0): "right",
    (-1, 1): "lower left", (0, 1): "bottom", (1, 1): "lower right",
}  # fmt: skip
_CHANGES_INPUT = (
    "Your function changes its input in place. All cells must be judged on the old generation, "
    "so leave that set alone: build a new one, and return it."
)
_SHALLOW_COPY = (
    "`grid.copy()`, `grid[:]` and `list(grid)` each make only a shallow copy: a new list of the "
    "same rows. A change to it changes `grid` too, so copy each row as well."
)
_REUSES_RESULT = (
    "Each result is right at first, but a later call of your function changes it. So the old "
    "generation is lost when the next is made. Build a new set inside the function, each time."
)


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


class _TrialTimedOut(Exception):
    """Carries a trial that never ended, after which no more are made."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial


def check_step(function: Callable[[set[Cell]], Any], *, rule: str = "B3/S23") -> Feedback:
    """Test a function from a set of live (x, y) cells to the next generation's set.

    The feedback is true if the function is right. Otherwise it shows the smallest pattern that
    goes wrong, and names the bug if it is a usual one. An exception is reported, not raised.
    `rule` may have a grid, as "B3/S23:T20,20" has. For a step on a grid of 0 and 1, see
    `classic.on_array` and `classic.on_lists`.

    >>> bool(check_step(lambda cells: cells))
    False
    """
    parsed = parse_rule(rule)
    identify = partial(identity_of_check_step, function=function, rule=rule)
    return judge_and_show(partial(_feedback, function, parsed), identify)


def _feedback(function: Function, rule: Rule) -> Feedback:
    blank = unfinished(function)
    if blank is not None:
        return blank
    objection = not_a_function(function) or _wrong_grid_size(function, rule)
    if objection:
        return not_yet(*objection)
    try:
        with no_progress():
            return _judge(function, rule)
    except _TrialTimedOut as stop:
        return _show(stop.trial, [], rule)


def _judge(function: Function, rule: Rule) -> Feedback:
    trials = _try_small_samples(function, rule)
    if not all(trial.right for trial in trials):
        return _explain_failure(function, trials, rule)
    for trial in trials:
        if trial.changed_input:  # Its results are right, but its caller loses the old cells.
            return _show(trial, [_CHANGES_INPUT], rule)
    if any(trial.changed_since for trial in trials):
        return not_yet(_REUSES_RESULT)

    trials += _try_large_samples(function, rule)
    if not trials[-1].right:
        trial = _shrunk(function, trials[-1], rule)
        return _show(trial, [_right_only_when_small(trial.given)], rule)
    under = "" if rule == LIFE else f" under {rule}"
    return correct(f"Your function is right on all {len(trials):,} test patterns{under}.")


def _right_only_when_small(cells: Cells) -> str:
    box = box_of(cells)
    return (
        "Your function is right on the small test patterns, but not on this one, whose population "
        f"is {len(cells):,} and whose box is {box.width:,} × {box.height:,}."
    )


def _explain_failure(function: Function, trials: list[Trial], rule: Rule) -> Feedback:
    # Many a function fails on the empty pattern for a reason of its own, which can wait its turn.
    results = {trial.given: trial.got for trial in trials if trial.given}
    first_failure = next(trial for trial in trials if not trial.right)
    trial = _shrunk(function, first_failure, rule)
    if advice := _other_wrappers(function, results, rule):
        return _show(trial, advice, rule)
    if trial.changed_input:
        bug = [_CHANGES_INPUT]
    elif not trial.given:
        bug = ["Your function fails on the empty universe, which should stay empty."]
    else:
        bug = diagnose(results, lambda cells: _try(function, cells, rule).got, rule)
    if UPDATES_IN_PLACE in bug and isinstance(function, _OnLists):
        bug.append(_SHALLOW_COPY)
    return _show(trial, [*_wrong_helpers(function, rule), *bug], rule)


# Calling the function


def _try_small_samples(function: Function, rule: Rule) -> list[Trial]:
    """Try every sample, unless a spread of them shows that the function is slow, and wrong too."""
    samples = small_samples(rule)
    spread = samples[::50] + samples[-10:]
    started = time.monotonic()
    done = {cells: _try(function, cells, rule) for cells in spread}
    is_slow = time.monotonic() - started > _SLOW
    if is_slow and not all(trial.right for trial in done.values()):
        samples = [cells for cells in samples if cells in done]
    return [done.get(cells) or _try(function, cells, rule) for cells in samples]


def _try_large_samples(function: Function, rule: Rule) -> Iterator[Trial]:
    """Yield trials, up to the first that fails.

    A right function may be too slow for a large pattern, or recurse too deeply. It is spared those.
    """
    deadline = time.monotonic() + _LARGE_SAMPLES_TIME
    for cells in large_samples(rule):
        try:
            trial = _try(function, cells, rule)
        except _TrialTimedOut:
            return
        if trial.recursed_too_deeply:
            return
        yield trial
        if not trial.right or time.monotonic() > deadline:
            return


def _try(function: Function, given: Cells, rule: Rule) -> Trial:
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
        raise _TrialTimedOut(trial)
    return trial


def _as_result(returned: Any) -> set[Cell]:
    if returned is None:
        raise Wrong("Your function returned nothing. It must `return` the new set.")
    try:
        return as_cells(returned)
    except PatternError:
        raise Wrong(
            "Your function must return a set of (x, y) pairs of whole numbers, not:",
            Verbatim(quoted(returned)),
        ) from None


def _shrunk(function: Function, trial: Trial, rule: Rule) -> Trial:
    """Take cells away for as long as the function still fails: many at a time, and then fewer."""
    deadline = time.monotonic() + _SHRINKING_TIME
    batch = max(len(trial.given) // 2, 1)
    while True:
        cells = sorted(trial.given)
        for start in range(0, len(cells), batch):
            if time.monotonic() > deadline:
                return trial
            rest = trial.given.difference(cells[start : start + batch])
            if rest:
                smaller = _try(function, rest, rule)
                trial = trial if smaller.right else smaller
        if batch == 1 and len(trial.given) == len(cells):
            return trial
        batch = max(batch // 2, 1)


# Showing a failure


def _show(trial: Trial, bug: list[str], rule: Rule) -> Feedback:
    lines = [*bug, *trial.trouble]
    pictures: dict[str, Set[Cell]] = {"Given": trial.given, "Expected": trial.expected}
    focus = min(trial.given, default=(0, 0))
    if trial.got is not None:
        pictures["Got"] = trial.got
        if trial.right:
            lines.append("The result is right, but the set that was given is no longer the same.")
        else:
            focus = min(trial.expected - trial.got or trial.got - trial.expected)
            lines.append(f"In this smallest failing pattern, {_fate(focus, trial, rule)}")
    if trial.printed.strip():
        lines += ["For this pattern, your function printed:", Verbatim(trial.printed.rstrip())]
    return Feedback("Not yet", tuple(lines), Pictures(pictures, rule, focus))


def _fate(cell: Cell, trial: Trial, rule: Rule) -> str:
    """Say what should become of a cell, and why."""
    if not rule.holds(*cell):
        return f"{quoted(cell)} is off the grid. {extent(rule)}"
    now = "alive" if cell in trial.given else "dead"
    then = "alive" if cell in trial.expected else "dead"
    around = _surroundings(neighborhood_of(cell, trial.given, rule), rule)
    return f"{quoted(cell)} is {now} with {around}, so it should be {then} in the next generation."


def _surroundings(neighborhood: int, rule: Rule) -> str:
    """Give the count of live neighbors where that decides a cell's fate, and else their places."""
    counted = counted_neighbors(rule)
    offsets = counted[0] if counted else MOORE
    alive = [offset for offset in offsets if neighborhood & BITS[offset]]
    if not counted and alive:
        places = ", ".join(_DIRECTIONS[offset] for offset in alive)
        return f"{live_neighbors(len(alive))} ({places}). In this rule their places matter"
    if offsets != MOORE:
        return f"{live_neighbors(len(alive))} among the {len(offsets)} that this rule counts"
    return live_neighbors(len(alive))


# Running the function in other ways, to see whether the fault lies outside it


def _is_right(function: Function, rule: Rule) -> bool:
    try:
        return all(_try(function, cells, rule).right for cells in small_samples(rule))
    except _TrialTimedOut:
        return False


def _wrong_helpers(function: Any, rule: Rule) -> list[str]:
    """Return a line if the function passes once the helpers of lesson 2 are put right."""
    used = [name for name in _RIGHT_HELPERS if name in helpers_of(function)]
    for names in [*combinations(used, 1), *combinations(used, 2)]:
        scope = function.__globals__ | {name: _RIGHT_HELPERS[name] for name in names}
        parts = (function.__name__, function.__defaults__, function.__closure__)
        if _is_right(FunctionType(function.__code__, scope, *parts), rule):
            which = " and ".join(f"`{name}`" for name in names)
            return [f"`{function.__name__}` passes with a correct {which}, so mend that first."]
    return []


def _other_wrappers(function: Function, results: Results, rule: Rule) -> list[str]:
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
        row = frozenset(cell for cell in [(-1, 0), (0, 0), (1, 0)] if cell in step.box)
        try:
            if _try(step, row, rule).got not in (None, row):
                return True
        except _TrialTimedOut:
            break
    return False


def _wrong_grid_size(function: object, rule: Rule) -> tuple[str, ...]:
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
