"""check_step: find the smallest pattern on which a student's step function goes wrong."""

import time
from collections.abc import Callable, Iterator, Set
from functools import partial
from typing import Any

from lifekit._base.cells import Cell
from lifekit._base.errors import quoted
from lifekit._base.neighborhoods import BITS, MOORE
from lifekit._base.progress import no_progress
from lifekit._base.rule import LIFE, Rule, parse_rule
from lifekit.classic import _OnLists
from lifekit.exercises._answers import not_a_function
from lifekit.exercises._feedback import Feedback, Pictures, Verbatim, correct, not_yet
from lifekit.exercises._identity import identity_of_check_step
from lifekit.exercises._models import Cells, box_of
from lifekit.exercises._samples import large_samples, small_samples
from lifekit.exercises._showing import judge_and_show
from lifekit.exercises._step_bugs import UPDATES_IN_PLACE, diagnose, extent, neighborhood_of
from lifekit.exercises._step_setups import other_wrappers, wrong_grid_size, wrong_helpers
from lifekit.exercises._student_code import unfinished
from lifekit.exercises._table_bugs import counted_neighbors, live_neighbors
from lifekit.exercises._trials import Function, Trial, TrialTimedOut, try_on

_SLOW = 1.0  # seconds for about thirty small patterns
_LARGE_SAMPLES_TIME = 2.0  # seconds, after which no further large pattern is begun
_SHRINKING_TIME = 5.0  # seconds, after which a failing pattern is shown as it is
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
    objection = not_a_function(function) or wrong_grid_size(function, rule)
    if objection:
        return not_yet(*objection)
    try:
        with no_progress():
            return _judge(function, rule)
    except TrialTimedOut as stop:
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
    if advice := other_wrappers(function, results, rule):
        return _show(trial, advice, rule)
    if trial.changed_input:
        bug = [_CHANGES_INPUT]
    elif not trial.given:
        bug = ["Your function fails on the empty universe, which should stay empty."]
    else:
        bug = diagnose(results, lambda cells: try_on(function, cells, rule).got, rule)
    if UPDATES_IN_PLACE in bug and isinstance(function, _OnLists):
        bug.append(_SHALLOW_COPY)
    return _show(trial, [*wrong_helpers(function, rule), *bug], rule)


# Choosing what to try


def _try_small_samples(function: Function, rule: Rule) -> list[Trial]:
    """Try every sample, unless a spread of them shows that the function is slow, and wrong too."""
    samples = small_samples(rule)
    spread = samples[::50] + samples[-10:]
    started = time.monotonic()
    done = {cells: try_on(function, cells, rule) for cells in spread}
    is_slow = time.monotonic() - started > _SLOW
    if is_slow and not all(trial.right for trial in done.values()):
        samples = [cells for cells in samples if cells in done]
    return [done.get(cells) or try_on(function, cells, rule) for cells in samples]


def _try_large_samples(function: Function, rule: Rule) -> Iterator[Trial]:
    """Yield trials, up to the first that fails.

    A right function may be too slow for a large pattern, or recurse too deeply. It is spared those.
    """
    deadline = time.monotonic() + _LARGE_SAMPLES_TIME
    for cells in large_samples(rule):
        try:
            trial = try_on(function, cells, rule)
        except TrialTimedOut:
            return
        if trial.recursed_too_deeply:
            return
        yield trial
        if not trial.right or time.monotonic() > deadline:
            return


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
                smaller = try_on(function, rest, rule)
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
