"""Runs on the infinite grid, where HashLife is tried as a shortcut. choice.py has the rule.

HashLife leaps straight at the goal, and has nothing to show until it lands. Whenever its share is
used up, the leap is paused, and tiles move the run on. Once they are far ahead, the leap starts
again from their cells, which by then may have calmed down.

Each try of HashLife also shows whether the pattern is regular or chaotic, which sets its share. The
tries grow longer, and the first engine to reach the goal ends the contest.

The tiles' cost adds up from one goal to the next for as long as they win. So HashLife is tried in a
run of many short goals too, though no single one of them would pay for it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from lifekit._base.errors import LimitError
from lifekit._life.engines import backends
from lifekit._life.engines.choice import (
    HASHLIFE_PERCENT_AT_FIRST,
    HASHLIFE_PERCENT_IF_REGULAR,
    HASHLIFE_PERCENT_IN_CHAOS,
    Shortcut,
)
from lifekit._life.engines.hashlife_base import HashLifeEngine
from lifekit._life.engines.state import RunState
from lifekit._life.storage import Tree

# The first try is about a millisecond, so that a small job wastes little. But it is at least so
# many of HashLife's results, because fewer are too small a sample to tell chaos by.
_SHORTEST_TRY = 1_000_000
_FEWEST_RESULTS = 200

# In chaos tiles are this many times as fast, so they work that much longer between two tries.
_TILES_SPEED_IN_CHAOS = 8

# The test for chaos is how many new leaves, or smallest nodes, HashLife makes for each result. That
# is about 0.75 in a fresh soup and 0.5 in one that is dying down. In an engineered pattern, such as
# a gun, it is about 0.3, but up to 0.5 while HashLife is getting to know it.
_CHAOTIC_LEAVES_PER_RESULT = 0.47

# A fresh soup counts as chaotic without a try. It is told by its many tiles, which are dense, and
# whose sixteen leaves are all different. An engineered pattern is sparse, and a tiling of the
# plane repeats its leaves.
_SOUP_TILES = 16
_SOUP_CELLS_PER_TILE = 100
_SOUP_NODES_PER_TILE = 16

# If HashLife has run out of memory and tiles would need hours, an error is of more use than a wait.
_HOPELESS_COST = 10**13


@dataclass
class _Leap:
    """HashLife's unfinished attempt at the goal."""

    hashlife: HashLifeEngine
    start: int  # the generation that it set out from
    length: int = 0  # the most generations that any part of the pattern has gone since then


class Leaper:
    """Takes a run on the infinite grid to its goals, by HashLife where that pays."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        is_soup = _is_like_a_soup(state)
        self._shortcut = Shortcut(
            HASHLIFE_PERCENT_IN_CHAOS if is_soup else HASHLIFE_PERCENT_AT_FIRST
        )
        self._leap: _Leap | None = None

    def toward(self, goal: int) -> Iterator[int]:
        """Work until a goal is reached, and keep yielding the furthest generation seen."""
        state = self._state
        self._leap = None
        # An engine that runs out of memory does no more work toward this goal.
        tiles_fit = True
        hashlife_error: LimitError | None = None
        length = max(_SHORTEST_TRY, _FEWEST_RESULTS * backends.current().hashlife.RESULT)
        while state.generation < goal:
            if self._leap and state.generation - self._leap.start > 2 * self._leap.length:
                self._leap = None  # The tiles have gone twice as far as the leap has.

            limit = min(length, self._limit(goal)) if tiles_fit else length
            tries_hashlife = limit > 0 and not hashlife_error
            if tries_hashlife:
                try:
                    yield from self._try_hashlife(goal, limit)
                except LimitError as error:
                    hashlife_error = error
            if state.generation == goal:
                return
            if hashlife_error and (not tiles_fit or self._forecast(goal) > _HOPELESS_COST):
                raise hashlife_error

            limit = self._tiles_limit_after_try(length) if tries_hashlife else length
            if limit and tiles_fit:
                try:
                    self._shortcut.plain_cost += yield from state.step_tiles(goal, limit)
                except LimitError:
                    tiles_fit = False
            length += length // 2

    @property
    def _in_chaos(self) -> bool:
        return self._shortcut.percent == HASHLIFE_PERCENT_IN_CHAOS

    def _forecast(self, goal: int) -> int:
        state = self._state
        return state.cost_of_loading_tiles() + state.forecast(goal - state.generation)

    def _price(self) -> int:
        return 0 if self._leap else self._state.cost_of_starting_hashlife()

    def _limit(self, goal: int) -> int:
        """Return the most that a try of HashLife may cost now, or 0 if it doesn't pay."""
        state = self._state
        price = self._price()
        # If stepping to the goal costs less than starting HashLife, step. Loading the tiles isn't
        # counted, since a run that is under way has more goals to use them for, such as frames.
        if state.in_tiles_or_hashlife and state.forecast(goal - state.generation) < price:
            return 0
        limit = self._shortcut.limit(self._forecast(goal)) - price
        # In chaos a try is probably wasted, so the share has to cover all of it.
        if limit <= (_SHORTEST_TRY if self._in_chaos else 0):
            return 0
        return max(limit, _SHORTEST_TRY)

    def _tiles_limit_after_try(self, length: int) -> int:
        """Tiles follow a try only in chaos, and only for longer than it takes to load them."""
        limit = _TILES_SPEED_IN_CHAOS * length
        return limit if self._in_chaos and limit > self._state.cost_of_loading_tiles() else 0

    def _try_hashlife(self, goal: int, limit: int) -> Iterator[int]:
        """Go on with the leap, or start one. Then judge from its work whether it met chaos."""
        state = self._state
        price = self._price()
        hashlife = state.hashlife(price)
        if self._leap is None or self._leap.hashlife is not hashlife:
            state.start_leap(goal)
            self._leap = _Leap(hashlife, state.generation)
        work_before = hashlife.work
        leaves_before = hashlife.leaves_made

        results = 0
        landed = False
        while results * hashlife.result_cost < limit and not landed:
            landed = hashlife.advance(limit - results * hashlife.result_cost)
            results = hashlife.work - work_before
            if not landed:
                self._leap.length = max(self._leap.length, hashlife.progress)
                yield self._leap.start + self._leap.length
        cost = results * hashlife.result_cost
        state.add_cost(cost + hashlife.LEAP)

        chaotic = hashlife.leaves_made - leaves_before > _CHAOTIC_LEAVES_PER_RESULT * results
        percent = HASHLIFE_PERCENT_IN_CHAOS if chaotic else HASHLIFE_PERCENT_IF_REGULAR
        if landed:
            state.finish_leap(goal)
            self._shortcut = Shortcut(percent)
        else:
            self._shortcut.percent = percent
            self._shortcut.loss += price + cost


def _is_like_a_soup(state: RunState) -> bool:
    if state.in_tiles_or_hashlife:  # Looking would cost a snapshot.
        return False
    cells = state.snapshot()
    if not isinstance(cells, Tree):  # Only a tree knows how many of its nodes are different.
        return False
    tiles = cells.tile_count
    return (
        tiles >= _SOUP_TILES
        and cells.population >= _SOUP_CELLS_PER_TILE * tiles
        and cells.size >= _SOUP_NODES_PER_TILE * tiles
    )
