"""Lesson 10: Your own experiment."""

import math
import time
from collections.abc import Iterable
from typing import Any

from lifekit.exercises._answers import LARGEST, is_number, plain, what_it_is
from lifekit.exercises._feedback import Verbatim, Wrong
from lifekit.exercises._functions import expect_function, result_of, shown
from lifekit.exercises._judging import exercise

_USUAL_SEEDS = 10  # that the lesson's experiment runs
_USUAL_SEEDS_TIME = 5.0  # seconds, after which a slow measurement is spared the rest of them
_MOST_SEEDS = 20  # that are tried, before results that never vary are refused
_TIME_LIMITS = 5  # for one measurement, which may soundly take longer than other functions


@exercise("standard-error")
def _standard_error(answer: Any) -> str:
    import pandas as pd

    mistakes = {
        lambda v: float(v.std()): "That is the spread of single runs. Their mean is surer.",
        lambda v: float(v.std() / len(v)): "That divides by the number of runs, not by its root.",
        lambda v: float(v.std() * len(v) ** 0.5): "That grows with more runs. It should shrink.",
        lambda v: float((v.std() / len(v)) ** 0.5): (
            "That is the root of the whole fraction. Only the number of runs goes under the root."
        ),
        lambda v: float(v.std(ddof=0) / len(v) ** 0.5): (
            "Nearly. That is with NumPy's standard deviation, which is a little too small for a "
            "sample. Use the column's own, `values.std()`."
        ),
    }
    columns = [[29, 37, 38, 54], [10, 20], [5, 5, 5], [3, 1, 4, 1, 5, 9, 2, 6, 5]]
    expect_function(answer, lambda v: float(v.sem()), [[pd.Series(c)] for c in columns], mistakes)
    return "More runs leave the spread as it is, but they make the error of the mean smaller."


@exercise("clear-gap")
def _clear_gap(answer: Any) -> str:
    mistakes = {
        lambda m, a, n, b: m - n > 2 * math.hypot(a, b): "It misses gaps where `mean_b` is larger.",
        lambda m, a, n, b: n - m > 2 * math.hypot(a, b): "It misses gaps where `mean_a` is larger.",
        lambda m, a, n, b: abs(m - n) > math.hypot(a, b): "A clear gap is over twice its error.",
        lambda m, a, n, b: abs(m - n) > 2 * (a + b): (
            "That adds the two errors. Add their squares, and take the root of the sum."
        ),
        lambda m, a, n, b: abs(m - n) < 2 * math.hypot(a, b): "`True` and `False` are swapped.",
    }
    # Gaps on both sides of each pair's threshold, and none on it, where rounding would decide.
    errors = [(3, 4), (12, 5), (0.3, 0.4), (0, 2), (2, 0)]
    gaps = [0, 0.25, 0.6, 0.95, 1.05, 1.3, 2, 5, 30, -0.95, -1.05, -5]
    cases = [
        (50, a, round(50 + gap * 2 * math.hypot(a, b), 2), b) for a, b in errors for gap in gaps
    ]
    expect_function(answer, lambda m, a, n, b: abs(m - n) > 2 * math.hypot(a, b), cases, mistakes)
    return "Luck alone makes a gap that big about one time in twenty."


@exercise("own-experiment")
def _own_experiment(answer: Any) -> str:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise Wrong("Hand in both the function and the settings: `(measure, settings)`.")
    measure, given = answer
    settings = _as_settings(given)
    started = time.monotonic()
    rows = []
    for seed in range(_MOST_SEEDS):
        rows.append(tuple(_repeatable_result(measure, setting, seed) for setting in settings))
        varies_by_seed = len(set(rows)) > 1
        varies_by_setting = any(len(set(row)) > 1 for row in rows)
        tried_enough = len(rows) >= _USUAL_SEEDS or time.monotonic() - started > _USUAL_SEEDS_TIME
        if varies_by_seed and varies_by_setting and tried_enough:
            return "Your experiment can be repeated, and nobody knows its result yet. Run it."
    unused = "setting" if varies_by_seed else "seed"
    raise Wrong(
        f"In {_MOST_SEEDS} tries, changing the {unused} never changed the result. Does `measure` "
        f"use `{unused}`? If it does, measure something that varies more."
    )


def _as_settings(given: Any) -> list[Any]:
    if callable(given):
        raise Wrong("The function comes first, and then the settings: `(measure, settings)`.")
    is_a_list = isinstance(given, Iterable) and hasattr(given, "__len__")
    settings = list(given) if is_a_list and not isinstance(given, str) else []
    if not all(map(_is_one_number, settings)) and not all(isinstance(s, str) for s in settings):
        raise Wrong("The settings must be all numbers or all text, to go on the plot's axis.")
    if len(set(settings)) < 2:
        raise Wrong("`settings` is a list of at least two different values, such as `[8, 16]`.")
    if len(set(settings)) < len(settings):
        raise Wrong("A setting is listed twice. The same runs counted twice are no new evidence.")
    return settings


def _repeatable_result(measure: Any, setting: Any, seed: int) -> Any:
    first = _result(measure, setting, seed)
    again = _result(measure, setting, seed)
    if first == again:
        return first
    raise Wrong(
        "The same setting and seed gave two different numbers.",
        Verbatim(f"measure({shown(setting)}, {seed}) gave {shown(first)}, and then {shown(again)}"),
        "Does everything that is random get the seed? `lk.soup` needs it by name, as `seed=seed`, "
        "since its second number is the height. Is anything kept from one run to the next?",
    )


def _result(measure: Any, setting: Any, seed: int) -> Any:
    result = result_of(measure, (setting, seed), time_limits=_TIME_LIMITS)
    if _is_one_number(result):
        return plain(result)
    typed = f"measure({shown(setting)}, {seed})"
    if result is not None:
        raise Wrong("Each run must return one number.", Verbatim(typed), *what_it_is(result))
    raise Wrong(
        "Each run must return one number, or it would drop out of the mean.",
        Verbatim(f"{typed} gave None"),
        "A fate's `.period` is `None` if the soup dies out, and its `.generation` if it isn't seen "
        "to settle. A function also gives `None` if it meets no `return`.",
    )


def _is_one_number(value: Any) -> bool:
    """Whether the lesson's table can average it. A column of one row, or infinity, won't do."""
    number = plain(value)
    return not getattr(value, "ndim", 0) and is_number(number) and abs(number) < LARGEST
