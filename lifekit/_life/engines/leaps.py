"""Runs on the infinite grid, where HashLife is tried as a shortcut. choice.py has the rule.

HashLife leaps straight at the goal, and has nothing to show until it lands. Whenever its share is
used up, the leap is paused, and tiles move the run on. Once they are far ahead, the leap starts
again from their cells, which by then may have calmed down.

Each try of HashLife also shows whether the pattern is regular or chaotic, which sets its share. The
tries grow longer, and the first engine to reach the goal ends the contest.

The tiles' cost adds up from one goal to the next for as long as they win. So HashLife is tried in a
run of many short goals too, though no single one of them would pay for it.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

from lifekit._base.errors import LimitError
from lifekit._life.engines import backends
from lifekit._life.engines.choice import CHAOS_PERCENT, REGULAR_PERCENT, UNSURE_PERCENT, Shortcut
from lifekit._life.engines.hashlife_base import HashLifeEngine
from lifekit._life.engines.state import RunState

# The first try is about a millisecond, so that a small job wastes little. But it is at least so
# many of HashLife's results, because fewer are too small a sample to tell chaos by.
_SHORTEST_TRY = 1_000_000
_FEWEST_RESULTS = 200

# In chaos tiles are at least this many times as fast, so a try is followed by that much of them.
_TILES_SPEED_IN_CHAOS = 4

# A try is judged by how many new leaves, or smallest nodes, HashLife makes for each result. That is
# about 0.75 in a fresh soup, and 0.35 in a methuselah. In an engineered pattern, such as a gun,
# it is up to 0.5 while HashLife is getting to know it, and then falls to nearly 0.
_CHAOTIC_LEAVES_PER_RESULT = 0.55
_REGULAR_LEAVES_PER_RESULT = 0.2

# A large soup counts as chaotic without a try. It is told from a machine by how dense it is.
_SOUP_TILES = 16
_SOUP_CELLS_PER_TILE = 100

# Most of HashLife's results span a divisor of this many generations, and are of use again only at
# the same phase. So a long leap sets out from a multiple of it, unless the table has so few leaves
# that learning them anew costs less than the extra stop.
_PHASES = 64
_LONG_LEAP = 1024
_FEW_LEAVES = 5_000

# If HashLife has run out of memory and tiles would need hours, an error is of more use than a wait.
_HOPELESS_COST = 10**13


@dataclass
class _Leap:
    """HashLife's unfinished attempt at the goal."""

    hashlife: HashLifeEngine
    start: int  # the generation that it set out from
    end: int
    length: int = 0  # the most generations that any part of the pattern has gone since then


class Leaper:
    """Takes a run on the infinite grid to its goals, by HashLife where that pays."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self._shortcut = Shortcut(CHAOS_PERCENT if _is_like_a_soup(state) else UNSURE_PERCENT)
        self._leap: _Leap | None = None

    def toward(self, goal: int) -> Iterator[int]:
        """Work until a goal is reached, and keep yielding the furthest generation seen."""
        state = self._state
        self._leap = None
        # An engine that runs out of memory does no more work toward this goal.
        tiles_fit = True
        hashlife_error: LimitError | None = None
        first_try = max(_SHORTEST_TRY, _FEWEST_RESULTS * backends.current().hashlife.RESULT)
        while state.generation < goal:
            if self._leap and state.generation - self._leap.start > 2 * self._leap.length:
                self._leap = None  # The tiles have gone twice as far as the leap has.

            longest = max(first_try, self._shortcut.loss // 2)
            limit = min(longest, self._limit(goal)) if tiles_fit else longest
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

            limit = self._tiles_limit(longest, tries_hashlife)
            if limit and tiles_fit:
                try:
                    self._shortcut.plain_cost += yield from state.step_tiles(goal, limit)
                except LimitError:
                    tiles_fit = False

    @property
    def _in_chaos(self) -> bool:
        return self._shortcut.percent == CHAOS_PERCENT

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
        # What HashLife learns serves a table's later rows too.
        limit = self._shortcut.limit(self._forecast(max(goal, state.last_row))) - price
        # In chaos a try is probably wasted, so the share has to cover all of it.
        if limit <= (_SHORTEST_TRY if self._in_chaos else 0):
            return 0
        return max(limit, _SHORTEST_TRY)

    def _tiles_limit(self, length: int, after_try: bool) -> int:
        """Tiles follow a try only in chaos, and only for longer than it takes to load them."""
        if not after_try:
            return max(length, self._shortcut.plain_cost // 2)
        limit = _TILES_SPEED_IN_CHAOS * length
        return limit if self._in_chaos and limit > self._state.cost_of_loading_tiles() else 0

    def _try_hashlife(self, goal: int, limit: int) -> Iterator[int]:
        """Go on with the leap, or start one. Then judge from its work whether it met chaos."""
        state = self._state
        price = self._price()
        hashlife = state.hashlife(price)
        leap = self._leap
        if leap is None or leap.hashlife is not hashlife:
            leap = self._leap = yield from self._start_leap(hashlife, goal)
        work_before = hashlife.work
        leaves_before = hashlife.leaves_made

        cost = 0
        landed = False
        while cost < limit and not landed:
            landed = hashlife.advance(limit - cost)
            cost = (hashlife.work - work_before) * hashlife.result_cost
            if not landed:
                leap.length = max(leap.length, hashlife.progress)
                yield leap.start + leap.length
        state.add_cost(cost + hashlife.LEAP)
        self._shortcut.loss += price + cost
        self._judge(hashlife.leaves_made - leaves_before, hashlife.work - work_before)
        if landed:
            state.finish_leap(leap.end)
            self._leap = None
        if state.generation == goal:
            self._shortcut = Shortcut(self._shortcut.percent)

    def _start_leap(self, hashlife: HashLifeEngine, goal: int) -> Generator[int, None, _Leap]:
        state = self._state
        in_phase = state.generation + -state.generation % _PHASES
        end = goal
        if state.generation < in_phase < goal - _LONG_LEAP:
            if state.in_tiles:
                yield from state.step_tiles(in_phase, _HOPELESS_COST)
            elif hashlife.leaves_made > _FEW_LEAVES:
                end = in_phase
        state.start_leap(end)
        return _Leap(hashlife, state.generation, end)

    def _judge(self, new_leaves: int, results: int) -> None:
        if new_leaves <= _REGULAR_LEAVES_PER_RESULT * results:
            self._shortcut.percent = REGULAR_PERCENT
        elif new_leaves > _CHAOTIC_LEAVES_PER_RESULT * results or self._in_chaos:
            self._shortcut.percent = CHAOS_PERCENT
        else:
            self._shortcut.percent = UNSURE_PERCENT


def _is_like_a_soup(state: RunState) -> bool:
    if state.in_tiles_or_hashlife:  # Looking would cost a snapshot.
        return False
    cells = state.snapshot()
    return cells.population >= _SOUP_CELLS_PER_TILE * max(_SOUP_TILES, cells.tile_count)
