"""The fate and the objects of many patterns, on one core or many.

The patterns are dealt into *tasks*, and each task is searched as a whole, here or by a worker.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import fields
from itertools import count, repeat
from numbers import Number
from typing import TYPE_CHECKING, Any

from lifekit._analysis.batch import MAX_BATCH
from lifekit._analysis.fate.search import SMALL, Report, Start, settle_each, start_of
from lifekit._analysis.fate.verdict import Fate, fate_of
from lifekit._analysis.splitting import count_objects
from lifekit._base.errors import PatternError, quoted
from lifekit._base.numbers import generation_count, whole
from lifekit._base.progress import Progress, no_progress
from lifekit._io.catalog import PatternLike, as_pattern
from lifekit._life.pattern import Pattern, rule_of

if TYPE_CHECKING:
    import pandas as pd

Rows = list[tuple[Fate, Counter[str]]]

_FIELDS = [field.name for field in fields(Fate)]
_SMALLEST_TASK = 64  # patterns
_TASK_CELLS = 250_000
# Small patterns on the infinite grid run together, so large tasks of them are the quickest. The
# cells of any other pattern count this many times over, which spreads those among the workers.
_WEIGHT_ALONE = 64


def survey(
    patterns: Iterable[PatternLike] | Mapping[Any, PatternLike],
    *,
    n_jobs: int = 1,
    max_generations: int = 100_000,
) -> pd.DataFrame:
    """Return a row for each pattern: the fields of its `Fate`, and `objects`, a Counter of names.

    `patterns` is an iterable, which may be a generator, or a dict or Series that labels the rows.
    `n_jobs` is how many cores to use, with -1 for all. `table.objects.sum()` is the total count.

    >>> survey(["block", "diehard"])["kind"].tolist()
    ['still life', 'extinct']
    """
    # Workers import this module too, and start sooner without pandas.
    import pandas as pd

    from lifekit._analysis.tables import data_frame

    if isinstance(patterns, pd.DataFrame):
        raise PatternError("survey takes patterns, not a table. For the catalog, give its .index.")
    if isinstance(patterns, str | Pattern) or not isinstance(patterns, Iterable):
        raise _not_many(quoted(patterns))
    limit = generation_count(max_generations, "max_generations")
    jobs = whole(n_jobs, "n_jobs")
    if jobs == 0:
        raise PatternError("n_jobs is a number of cores: 1 or more, or -1 for all of them, not 0.")
    labels: pd.Index[Any] | None = None
    if isinstance(patterns, Mapping):
        labels = pd.Index(list(patterns), tupleize_cols=False)
        patterns = patterns.values()
    elif isinstance(patterns, pd.Series):
        labels = patterns.index

    with Progress(len(patterns) if isinstance(patterns, Sized) else None, "patterns") as progress:
        if jobs == 1:
            rows = _rows_from_here(patterns, limit, progress)
        else:
            rows = _rows_from_workers(patterns, limit, jobs, progress)

    values = [[getattr(fate, name) for name in _FIELDS] for fate, _ in rows]
    table = data_frame(_FIELDS, values, optional=_FIELDS)
    table["objects"] = pd.Series([names for _, names in rows], dtype=object)
    return table if labels is None else table.set_axis(labels)


def _rows_from_here(patterns: Iterable[PatternLike], limit: int, progress: Progress) -> Rows:
    """One job needs no joblib, and so no threads, which a browser doesn't have."""
    rows: Rows = []
    for task in _tasks(patterns, repeat(MAX_BATCH)):
        rows.extend(_run_task(task, limit, lambda done: progress.reach(len(rows) + done)))
    return rows


def _rows_from_workers(
    patterns: Iterable[PatternLike], limit: int, jobs: int, progress: Progress
) -> Rows:
    import joblib

    try:
        parallel = joblib.Parallel(n_jobs=jobs, batch_size=1, return_as="generator")
    except ValueError:  # Some backends, such as "multiprocessing", give only whole lists.
        parallel = joblib.Parallel(n_jobs=jobs, batch_size=1)
    # The tasks start small and grow, so that a short survey too has work for every worker.
    workers = joblib.effective_n_jobs(jobs)
    sizes = (min(_SMALLEST_TASK * (1 + n // workers), MAX_BATCH) for n in count())
    calls = (joblib.delayed(_run_task)(task, limit) for task in _tasks(patterns, sizes))
    rows: Rows = []
    for found in parallel(calls):
        rows.extend(found)
        progress.reach(len(rows))
    return rows


def _tasks(patterns: Iterable[PatternLike], sizes: Iterator[int]) -> Iterator[list[Start]]:
    """Each pattern is made compact as it comes, so that a generator's are never all held."""
    task: list[Start] = []
    cells = 0
    size = next(sizes)
    for item in patterns:
        p = _as_one_pattern(item)
        task.append(start_of(p))
        runs_alone = p.population > SMALL or rule_of(p).bounded
        cells += p.population * (_WEIGHT_ALONE if runs_alone else 1)
        if len(task) >= size or cells >= _TASK_CELLS:
            yield task
            task = []
            cells = 0
            size = next(sizes)
    if task:
        yield task


def _as_one_pattern(item: Any) -> Pattern:
    """An item that is a number or a cell shows that the caller gave one pattern, or a range."""
    is_a_cell = isinstance(item, tuple) and len(item) > 0 and isinstance(item[0], Number)
    if is_a_cell or isinstance(item, Number):
        raise _not_many(f"items such as {quoted(item)}")
    return as_pattern(item)


def _not_many(given: str) -> PatternError:
    return PatternError(
        f"survey takes many patterns, not {given}. Give a list, or a generator such as "
        "(soup(16, seed=i) for i in range(100)). For one pattern, use fate() or census()."
    )


def _run_task(task: list[Start], limit: int, report_done: Report = lambda done: None) -> Rows:
    rows: Rows = []
    with no_progress():
        for outcome in settle_each(task, limit, report_done):
            counts = count_objects(outcome.parts)
            names = Counter({species.name: n for species, n in counts.items()})
            rows.append((fate_of(outcome, limit), names))
    return rows
