"""Reading what a user gives as one frame, as a sequence of frames, or as several with labels.

A *frame* is what one picture shows: a pattern, or a dict from cells to states. Both become a
`Frame`, so the code that draws doesn't ask which it was. The forms are told apart like this:

    {(x, y): state}             a dict whose keys are cells        one frame
    {label: ...}                any other dict that isn't empty    several, side by side
    p, with generations         a pattern, a name or cells         a run
    [frame, ...], without       any other iterable                 the user's own frames
"""

import numbers
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from contextlib import contextmanager
from enum import Enum
from functools import reduce
from itertools import chain, islice
from operator import or_
from typing import Any, NamedTuple, TypeGuard, cast

import numpy as np

from lifekit._analysis.run import run
from lifekit._base.arguments import StepFunction
from lifekit._base.box import as_cell
from lifekit._base.cells import Cell
from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._display import captions
from lifekit._io.catalog import PatternLike, as_pattern
from lifekit._life.pattern import Pattern, store_of
from lifekit._life.storage import Store

FrameLike = PatternLike | Mapping[Cell, Any]
Frames = FrameLike | Iterable[FrameLike]  # a pattern to run, or the frames themselves
ManyPatterns = Iterable[FrameLike] | Mapping[Any, FrameLike]
States = dict[Hashable, Store]  # the cells of each state that has any

MAX_COLLECTION = 200  # patterns in a gallery or a worksheet
MAX_STATES = 12  # There are no more colors that can be told apart.

_EMPTY = {0, None}  # False equals 0. As in other Life programs, state 0 is the background.


class _PatternState(Enum):
    alive = 0


ALIVE = _PatternState.alive  # the one state of a pattern's cells, which equals none of a user's


class Frame(NamedTuple):
    pattern: Pattern  # every cell that is drawn, whatever its state
    states: States


# One frame


def as_frame(given: Any) -> Frame:
    """Check whatever `show` takes."""
    if is_labeled(given):
        raise PatternError(
            f"A dict of states has (x, y) cells as its keys, not {quoted(next(iter(given)))}. "
            "For {label: pattern}, use gallery, or animate to play them side by side."
        )
    if isinstance(given, Mapping):
        return _frame_of_states(given)
    p = as_pattern(given)
    return Frame(p, {ALIVE: store_of(p)} if p else {})


def _frame_of_states(given: Mapping[Any, Any]) -> Frame:
    cells_by_state = defaultdict(list)
    for cell, state in given.items():
        try:
            cells_by_state[state].append(cell)
        except TypeError:  # The state can't be a key.
            raise _not_a_state(cell, state) from None
    check_state_count(len(cells_by_state.keys() - _EMPTY))

    patterns: dict[Hashable, Pattern] = {}
    for state, cells in cells_by_state.items():
        # A missing value isn't equal to itself: NaN says False, and pandas's NA says NA.
        if isinstance(state, Pattern) or str(state == state) != "True":
            raise _not_a_state(cells[0], state)
        if state is True or state is np.True_:
            patterns[ALIVE] = Pattern(cells)
        elif state not in _EMPTY:
            patterns[state] = Pattern(cells)
    everything = reduce(or_, patterns.values(), Pattern())
    return Frame(everything, {state: store_of(p) for state, p in patterns.items()})


def _not_a_state(cell: Any, state: Any) -> PatternError:
    return PatternError(
        f"The key {quoted(cell)} is a cell, so its value must be a state, such as a number or a "
        f"word, not {quoted(state)}. An empty cell is 0 or None. To label patterns, use text as "
        "the keys."
    )


def check_state_count(count: int) -> None:
    if count > MAX_STATES:
        raise LimitError(
            f"These cells have {count:,} states, and the limit is {MAX_STATES}, since more colors "
            f"can't be told apart. Group them, as with min(state, {MAX_STATES}), or draw numbers "
            "with matplotlib's imshow."
        )


def check_switch(name: str, value: Any) -> None:
    if not isinstance(value, numbers.Real | np.bool_) or value not in (True, False):
        raise PatternError(f"{name} is True or False, not {quoted(value)}.")


def is_labeled(given: Any) -> TypeGuard[Mapping[Any, Any]]:
    """Whether this is `{label: ...}`. An empty dict is an empty frame."""
    return isinstance(given, Mapping) and bool(given) and not is_cell(next(iter(given)))


def is_cell(value: Any) -> bool:
    if not isinstance(value, Sized) or isinstance(value, Mapping):
        return False  # Unpacking an iterator would use it up.
    try:
        as_cell(value)
    except PatternError:
        return False
    return True


# A sequence of frames


def each_frame(
    given: Any, generations: Sequence[int] | None, using: StepFunction | None, most: int
) -> Iterator[Frame]:
    """Return the frames of a run, or without generations the user's own: from 1 to `most`."""
    if generations is not None:
        return map(as_frame, run(_as_start(given), generations, using=using))
    if using is not None:
        raise PatternError(
            "using= steps a pattern, so it needs a number of generations, as in "
            "animate(p, 100, using=my_step). Frames of your own need neither."
        )
    return _own_frames(given, most)


def _as_start(given: Any) -> Pattern:
    """Check the pattern of a run, with advice for those who meant frames of their own."""
    if isinstance(given, Mapping) and given:
        as_frame(given)  # What isn't even a frame gets its own advice.
        raise PatternError(
            "A dict of states can't be run. Make the frames with your own function, and give "
            "them without generations, as in animate([first, second, third]). To run the live "
            "cells of a dict, give {cell for cell in grid if grid[cell]}."
        )
    if isinstance(given, list | tuple | Iterator):
        first, items = _peek(given)
        if first and _is_surely_a_frame(first[0]):
            raise PatternError(
                "These are frames already, so leave out the generations: animate(frames). "
                "For the first 100 of them, give itertools.islice(frames, 100)."
            )
        return as_pattern(items)
    return as_pattern(given)


def _is_surely_a_frame(item: Any) -> bool:
    if isinstance(item, list):
        return all(map(is_cell, item))
    return isinstance(item, Pattern | Mapping | Set)


def _own_frames(given: Any, most: int) -> Iterator[Frame]:
    if isinstance(given, Pattern | str | Mapping) or not isinstance(given, Iterable):
        raise _not_frames(given)
    if hasattr(given, "columns"):  # A table of cells would give the names of its columns.
        raise _not_frames(given)
    first, items = _peek(given)
    if not first:
        raise PatternError(
            "There are no frames to show. A generator can be used only once, so make it anew."
        )
    if is_cell(first[0]):
        raise _not_frames(given)
    for number, item in enumerate(items):
        if number == most:
            raise LimitError(
                f"That is more than the limit of {most:,} frames. Take the first ones with "
                "itertools.islice(frames, 50), or every tenth with islice(frames, 0, 500, 10)."
            )
        with blaming(f"Frame {number}"):
            if item is None:
                raise PatternError("It is None. Does the function that made it return its cells?")
            frame = as_frame(item)
        yield frame


def _not_frames(given: Any) -> PatternError:
    return PatternError(
        f"Without generations, the first argument is a list of frames, not {quoted(given)}. "
        'To run a pattern, say how far, as in animate("glider", 100) or filmstrip("glider", 4). '
        "For one picture, use show."
    )


def _peek(items: Iterable[Any]) -> tuple[list[Any], Iterator[Any]]:
    """Return a list of the first item, if there is one, and an iterator of them all."""
    rest = iter(items)
    first = list(islice(rest, 1))
    return first, chain(first, rest)


# A collection of patterns


def as_collection(given: Any, function: str) -> list[tuple[str | None, Frame]]:
    """Check a list or `{label: p}` for a function, and return each frame after its label."""
    if hasattr(given, "columns"):
        raise PatternError(
            f"{function} takes patterns, not a table. Give a column of names, such as "
            'table["name"], or the index of a part of the catalog.'
        )
    labeled = _has_labels(given)
    items = []
    if isinstance(given, Iterable) and not isinstance(given, Pattern | str):
        pairs = cast(Any, given).items() if labeled else enumerate(given)
        items = list(islice(pairs, MAX_COLLECTION + 1))
        if not items:
            raise PatternError(f"There are no patterns in {quoted(given)}. Give at least one.")
    if not items or is_cell(items[0][1]):
        raise PatternError(
            f'{function} takes a list of patterns, such as ["block", "glider"], or '
            f"{{label: pattern}}, not {quoted(given)}. Put one pattern in a list, or use show."
        )
    if len(items) > MAX_COLLECTION:
        raise LimitError(
            f"That is more than the limit of {MAX_COLLECTION} patterns in a {function}. "
            "Make several, each of a part."
        )
    collection = []
    for key, p in items:
        with blaming(quoted(key) if labeled else f"Item {key}"):
            collection.append((captions.one_line(key) if labeled else None, as_frame(p)))
    return collection


def _has_labels(given: Any) -> bool:
    """Whether this is a dict, or a pandas Series whose index does more than number the rows."""
    if isinstance(given, Mapping) or not hasattr(given, "items"):
        return isinstance(given, Mapping)
    return given.index.name is not None or given.index.dtype.kind != "i"


# What they share


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """Start the message of an error with which of several frames or patterns caused it."""
    try:
        yield
    except PatternError as error:
        if culprit:
            error.args = (f"{culprit}: {error}",)
        raise


class Numbering(NamedTuple):
    """What the frames of a sequence are called: by their generations, or else by their places."""

    word: str
    numbers: Sequence[int]

    @classmethod
    def of(cls, generations: Sequence[int] | None, count: int) -> "Numbering":
        return cls("Frame", range(count)) if generations is None else cls("Generation", generations)

    @property
    def is_sampled(self) -> bool:
        """Whether generations are passed over."""
        return self.numbers[-1] - self.numbers[0] >= len(self.numbers)


def common_name(names: Iterable[str | None], most: int = 48) -> str:
    """Return the name that all the frames have, as a title, or "" if they differ."""
    distinct = set(names)
    return captions.one_line(distinct.pop() or "", most) if len(distinct) == 1 else ""
