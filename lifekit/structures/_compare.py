"""`compare`: run one pattern in several structures, and tabulate what each spent on it."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from lifekit._analysis.run import run, run_of
from lifekit._base.arguments import StepFunction
from lifekit._base.box import Box, around_all
from lifekit._base.cells import Cell
from lifekit._base.errors import PatternError, quoted
from lifekit._base.numbers import generation_count
from lifekit._base.progress import Progress
from lifekit._io.catalog import PatternLike, as_pattern
from lifekit._life.pattern import Pattern
from lifekit.classic import _life_cells
from lifekit.structures._base import Structure
from lifekit.structures._grids import ActiveGrid, GrowingGrid, SentinelGrid, ShrinkingGrid
from lifekit.structures._hashing import CandidateSet, ChainedHash, NeighborCounts
from lifekit.structures._lists import CrossList, Triples
from lifekit.structures._matrix import SparseMatrix
from lifekit.structures._quadtree import Quadtree

_COUNTS = ["lookups", "comparisons", "stored"]
_UNBOUNDED = [
    GrowingGrid,
    ShrinkingGrid,
    ActiveGrid,
    Triples,
    CrossList,
    ChainedHash,
    CandidateSet,
    NeighborCounts,
    SparseMatrix,
    Quadtree,
]


def compare(
    p: PatternLike,
    generations: int,
    structures: Iterable[StepFunction] | Mapping[Any, StepFunction] | None = None,
) -> pd.DataFrame:
    """Run a pattern in each structure, and return its seconds, lookups, comparisons and stored.

    `structures` is a list of instances, or `{label: instance}`; each starts again as new.
    A plain step function can race too, and has a time but no counts. By default all eleven run,
    with a `SentinelGrid` just big enough for the whole run.

    >>> compare("blinker", 1, [Triples(), CrossList()])["lookups"].to_dict()
    {'Triples': 135, 'CrossList': 135}
    """
    if isinstance(generations, Iterable):
        raise PatternError(
            f"generations is one number here, not {quoted(generations)}. The order is "
            'compare("glider", 100, [Triples(), CrossList()]).'
        )
    steps = generation_count(generations)
    start = as_pattern(p)
    _life_cells(start)  # This raises if the pattern follows a rule other than Life.
    if structures is None:
        box = around_all(later.bbox for later in run(start, steps)) or Box(0, 0, 0, 0)
        structures = [SentinelGrid(box), *(kind() for kind in _UNBOUNDED)]
    racers = _labeled(structures)
    rows = []
    with Progress(steps * len(racers)) as progress:
        steps_done = itertools.count(1)
        for racer in racers.values():
            seconds = _time_steps(racer, start, steps, lambda: progress.reach(next(steps_done)))
            counts = [getattr(racer, name, None) for name in _COUNTS]
            rows.append([seconds, *counts])
    index = pd.Index(list(racers), name="structure", tupleize_cols=False)
    table = pd.DataFrame(rows, index, ["seconds", *_COUNTS])
    # A plain function has no counts, and only pandas' Int64 can hold integers with gaps.
    return table.astype({name: "Int64" for name in _COUNTS if table[name].hasnans})


def _time_steps(
    racer: StepFunction, start: Pattern, steps: int, after_step: Callable[[], None]
) -> float:
    """Return the seconds that the racer's own steps take."""
    seconds = 0.0

    def timed(cells: set[Cell]) -> Iterable[Cell]:
        nonlocal seconds
        started = time.perf_counter()
        result = racer(cells)
        seconds += time.perf_counter() - started
        after_step()
        return result

    if isinstance(racer, Structure):
        racer._reset()
    timed.__name__ = _name(racer)  # An error about its result then names the racer.
    run_of(start, timed).advance(steps)
    return seconds


def _name(racer: StepFunction) -> str:
    return getattr(racer, "__name__", type(racer).__name__)


def _labeled(structures: Any) -> dict[Any, StepFunction]:
    """Return the racers by the labels of their rows. A second Triples becomes "Triples 2"."""
    if isinstance(structures, Mapping):
        return {label: _instance(racer) for label, racer in structures.items()}
    if isinstance(structures, str) or not isinstance(structures, Iterable):
        structures = [structures]
    racers: dict[Any, StepFunction] = {}
    names = []
    for racer in map(_instance, structures):
        name = _name(racer)
        names.append(name)
        label = f"{name} {names.count(name)}" if name in racers else name
        racers[label] = racer
    return racers


def _instance(racer: Any) -> StepFunction:
    """Return a racer as a step function, making an instance of it if it is a class."""
    if racer is SentinelGrid:
        raise PatternError(
            "SentinelGrid needs its box, as in SentinelGrid(Box(-50, -50, 100, 100))."
        )
    if not callable(racer):
        raise PatternError(
            f"structures is a list such as [Triples(), CrossList()], and {quoted(racer)} "
            "doesn't belong in it."
        )
    instance: StepFunction = racer() if isinstance(racer, type) else racer
    return instance
