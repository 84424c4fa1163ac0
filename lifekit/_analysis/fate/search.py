"""Running a pattern until it is proved to have settled, is seen to grow, or outlasts the search.

The pattern runs in *intervals*, and its population is recorded at every generation, which costs
next to nothing. After each interval the search asks, in this order:

1. Has it died out?
2. Does its population follow a law of growth, as a gun's does? If the law lasts, the verdict is
   "growing". If it ends, the search skips to its end.
3. Has its population begun to repeat? Then it is worth a proof attempt (proof.py).
4. Has it reached `max_generations`, or cost too much? Then the search gives up.

An interval is an eighth of the time so far. So the search runs at most about an eighth longer than
it had to, and the number of attempts grows only with the logarithm of the time. Each attempt that
finds a cluster with no cycle doubles the window of the next, which is how long periods are found.

The constants here decide only how soon an answer comes, and when to give up.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from lifekit._analysis.batch import ROOM, Batch, advance_each, fits_a_band, tiles_for
from lifekit._analysis.cycles import Placed
from lifekit._analysis.fate import trends
from lifekit._analysis.fate.onset import Checkpoint, Onset, find_onsets
from lifekit._analysis.fate.proof import NEVER, Ash, find_ash
from lifekit._analysis.laws.fitting import fit_law
from lifekit._analysis.laws.lasting import BUDGET, crossing_time, lifetime_of
from lifekit._analysis.laws.law import Formula
from lifekit._base.box import Box
from lifekit._base.progress import Progress
from lifekit._base.rule import Rule
from lifekit._life.engines.counts import POPULATION
from lifekit._life.engines.run import Run
from lifekit._life.pattern import Pattern, rule_of, store_of
from lifekit._life.storage import TileSet

# A pattern of up to this many cells can't come near the limits on work, so it may run in a batch.
SMALL = 5_000
_LARGEST_CHECKPOINT = 5_000  # cells, since one is kept after every interval

# Intervals. A shorter one would cost more to examine than to run.
_SHORTEST_INTERVAL = 96
_LONGEST_INTERVAL = 2**18
_INTERVAL_WORK = 2**20  # tile steps, after which a big pattern's interval ends early
_MAX_POPULATIONS = 2**20  # that are remembered

# Windows. The first holds two periods of a glider, and so of nearly all ash.
_FIRST_WINDOW = 8
_WINDOW_DIVISOR = 32  # A window is at most this small a part of the time so far, or else `_SOON`.
_SOON = 64  # generations that even the shortest search looks ahead

# The costlier checks are made only at milestones, which come each time the generation doubles.
_FIRST_MILESTONE = 256
# From here on, each milestone brings a proof attempt whatever the population does. Oscillators of
# several periods can keep it from repeating until a large pattern has passed the limit on work.
_FIRST_FORCED_ATTEMPT = 4096

# The limits on work, in tile steps for each of `max_generations`. Most rules make a soup explode,
# so the first limit decides what a sweep of rules costs. A long row of cells swells for thousands
# of generations and then settles, which is why the second is higher.
_EXPLOSION_WORK = 1  # for one that has become large, far outgrown its box, and only ever risen
_SWELLING_WORK = 30  # for one that has become large and is still swelling
_MAX_WORK = 1000  # for any pattern
USUAL_GENERATIONS = 100_000  # A lower `max_generations` doesn't lower `_MAX_WORK`.


class _Size(NamedTuple):
    """A population that is more than so many times the starting one, and than so many cells."""

    times_start: int
    cells: int


_GROWN = _Size(times_start=10, cells=5_000)  # enough to be called "growing", if it still rises
_LARGE = _Size(times_start=20, cells=50_000)

Report = Callable[[int], None]
Reason = Literal["limit", "size", "distant meeting", "distant change", "finite grid"]


class Start(NamedTuple):
    """A pattern in the compact form that is searched, and that is sent to a survey's workers."""

    pattern: TileSet
    rule: Rule


class Outcome(NamedTuple):
    """How a search ended. A pattern that has died out is "settled", and has no ash."""

    verdict: Literal["settled", "growing", "unknown"]
    generation: int  # when it settled, or else how far its future is known
    population: int = 0
    ash: Ash | None = None
    ash_at: int = 0  # the generation of the proof, from which the ash counts its time
    reason: Reason = "limit"  # why the search stopped, if the pattern hasn't settled
    growth: Formula | None = None  # the law of its population

    @property
    def parts(self) -> list[Placed]:
        return self.ash.parts if self.ash else []


def start_of(p: Pattern) -> Start:
    return Start(tiles_for(store_of(p), rule_of(p)), rule_of(p))


# One pattern


def settle(p: Pattern, limit: int, budget: int | None = None) -> Outcome:
    """Search for a pattern's fate for up to `limit` generations. `budget` is as for a `Run`."""
    with Progress(limit) as progress:
        return _settle_alone(start_of(p), limit, progress.reach, budget)


def _settle_alone(start: Start, limit: int, report: Report, budget: int | None = None) -> Outcome:
    search = Search(start, limit)
    batch = Batch([start.pattern], start.rule, budget)
    while search.outcome is None:
        if search.must_skip:
            search.skip_steady_growth()
            batch = Batch([search.pattern], start.rule, budget)
        _run_interval(batch, [search], _INTERVAL_WORK)
        report(search.generation)
        _examine([search])
        if search.outcome is None and search.is_too_big(batch.run.tile_steps):
            search.give_up("size")
    return _final_outcomes([search])[0]


def _run_interval(batch: Batch, searches: "list[Search]", max_work: int | None = None) -> None:
    """Run the patterns of a batch, which are all at the same generation, for one interval."""
    table = batch.step(searches[0].next_interval(), max_work)
    for search, pattern, populations in zip(searches, batch.patterns(), table, strict=True):
        search.record(pattern, populations)


def _examine(searches: "list[Search]") -> None:
    """Ask the four questions, and give an outcome to each search that has ended."""
    by_window: dict[int, list[Search]] = {}
    for search in searches:
        search.check_for_extinction_or_growth()
        if search.outcome is None:
            for window in search.windows():
                by_window.setdefault(window, []).append(search)

    # Attempts that have the same window run together.
    for window in sorted(by_window):
        attempts = [search for search in by_window[window] if search.outcome is None]
        if attempts:
            ashes = find_ash([search.pattern for search in attempts], attempts[0].rule, window)
            for search, ash in zip(attempts, ashes, strict=True):
                search.finish_attempt(ash)

    for search in searches:
        if search.outcome is None and search.generation >= search.limit:
            search.give_up("finite grid" if search.is_on_finite_grid else "limit")


def _final_outcomes(searches: "list[Search]") -> list[Outcome]:
    """Return the outcomes. For ash, the onset takes the place of the proof's generation."""
    outcomes = []
    onsets: dict[int, Onset] = {}
    for i, search in enumerate(searches):
        assert search.outcome
        outcomes.append(search.outcome)
        ash = search.outcome.ash
        if ash:
            onsets[i] = Onset(ash, search.generation, search.populations, search.checkpoints)
    if onsets:
        find_onsets(list(onsets.values()), searches[0].rule)
    for i, onset in onsets.items():
        outcomes[i] = outcomes[i]._replace(generation=onset.generation, population=onset.population)
    return outcomes


class Search:
    """Where one pattern's search stands, and the decisions that are made from that."""

    def __init__(self, start: Start, limit: int) -> None:
        self.pattern, self.rule = start
        self._start = start.pattern
        self.limit = limit
        self.is_on_finite_grid = bool(self.rule.width and self.rule.height)
        self.generation = 0
        self.populations: trends.Populations = np.array([self.pattern.population], np.int64)
        self.checkpoints = [Checkpoint(0, self.pattern)]
        self.outcome: Outcome | None = None
        self._steady_until = 0  # the generation up to which a law of growth was seen to hold
        self._changes_by = 0  # the generation at which it was seen not to
        self._window = _FIRST_WINDOW
        self._next_milestone = _FIRST_MILESTONE
        self._at_milestone = False

    # Running

    def next_interval(self) -> int:
        interval = min(max(self.generation // 8, _SHORTEST_INTERVAL), _LONGEST_INTERVAL)
        return min(interval, self.limit - self.generation)

    def record(self, pattern: TileSet, populations: trends.Populations) -> None:
        """Take the pattern after an interval, and its population after each step of that."""
        self.populations = np.concatenate([self.populations[-_MAX_POPULATIONS:], populations])
        self._arrive(self.generation + len(populations), pattern)

    @property
    def must_skip(self) -> bool:
        return self.generation < self._steady_until

    def skip_steady_growth(self) -> None:
        """Growth so steady suits HashLife, and the populations on the way would say nothing new."""
        [pattern] = advance_each([self.pattern], [self._steady_until - self.generation], self.rule)
        self.populations = np.array([pattern.population], np.int64)
        self._arrive(self._steady_until, pattern)

    def _arrive(self, generation: int, pattern: TileSet) -> None:
        self.generation = generation
        self.pattern = pattern
        if pattern.population <= _LARGEST_CHECKPOINT:
            self.checkpoints.append(Checkpoint(generation, pattern))
        self._at_milestone = generation >= min(self._next_milestone, self.limit)
        if self._at_milestone:
            self._next_milestone = 2 * generation

    # Questions 1 and 2: extinction and steady growth

    def check_for_extinction_or_growth(self) -> None:
        if self.pattern.population == 0:
            empty_generations = int(np.count_nonzero(self.populations == 0))
            self.outcome = Outcome("settled", self.generation - empty_generations + 1)
        elif self._at_milestone and not self.rule.bounded and self.generation >= self._changes_by:
            later_half = self.populations[len(self.populations) // 2 :]
            first = self.generation + 1 - len(later_half)
            law = fit_law("population", later_half, first, len(later_half))
            if law and law.degree > 0 and law.rate > 0:
                self._test_growth(law)

    def _test_growth(self, law: Formula) -> None:
        run = Run(self.pattern, self.rule, budget=BUDGET)
        run.restart(self.pattern, self.generation)

        def population_at(generation: int) -> int:
            return int(run.counts([generation], changes=False)[0, POPULATION])

        held_at, broken_at, _ = lifetime_of(law, self._home, run, population_at)
        if held_at < self.limit:
            self._steady_until = held_at
            self._changes_by = broken_at or 0
        elif broken_at:
            self.outcome = Outcome("unknown", held_at, reason="distant change")
        elif held_at >= crossing_time(self._home):
            self.outcome = Outcome("growing", self.limit, growth=law)
        else:
            self.outcome = Outcome("unknown", self.limit)

    # Question 3: proof attempts

    def windows(self) -> list[int]:
        """Return the window of each proof attempt that is worth making now, if any is."""
        period = trends.period_of(self.populations)
        is_last = self.generation >= self.limit
        is_forced = is_last or (self._at_milestone and self.generation >= _FIRST_FORCED_ATTEMPT)
        if period is None and (not is_forced or self._has_passed(_GROWN)):
            return []
        longest = max(self.generation // _WINDOW_DIVISOR, _SOON)
        windows = [min(self._window, longest)]
        if is_last:
            windows.append(longest)
        # A pattern's period can be a multiple of its population's, and is often twice it, since
        # many come back mirrored at half time. A wrong guess only costs another attempt.
        shortest = 2 * period if period else 0
        return sorted({max(window, shortest) for window in windows})

    def finish_attempt(self, ash: Ash | None) -> None:
        """Take the last step of a proof attempt, if the first two found ash."""
        if ash is None:
            self._window *= 2
            return
        time_to_meeting = ash.first_meeting()
        # A meeting is distant if a whole search, begun now, would not get there.
        if time_to_meeting <= max(self.limit, _SOON):
            return  # Run on, and see what comes of the meeting.
        if not ash.no_meeting_within_groups(self.limit):
            return
        population = self.pattern.population
        if time_to_meeting == NEVER:
            self.outcome = Outcome("settled", self.generation, population, ash, self.generation)
        else:
            # Nothing will change before the limit, so there is no need to run there.
            calm_until = self.generation + int(time_to_meeting)
            self.outcome = Outcome("unknown", calm_until, population, reason="distant meeting")

    # Question 4: giving up

    def is_too_big(self, work: int) -> bool:
        if work > _MAX_WORK * max(self.limit, USUAL_GENERATIONS):
            return True
        if not (self._has_passed(_LARGE) and trends.is_swelling(self.populations)):
            return False
        is_explosion = self._has_outgrown_home and trends.is_rising(self.populations)
        return work > (_EXPLOSION_WORK if is_explosion else _SWELLING_WORK) * self.limit

    def give_up(self, reason: Reason) -> None:
        """Growth with no law counts only once nothing that was there at the start can end it."""
        is_clear = self._has_outgrown_home or self.generation >= crossing_time(self._home)
        is_rising = self._has_passed(_GROWN) and trends.is_rising(self.populations)
        grows = is_rising and is_clear and self.generation >= self._changes_by
        population = self.pattern.population
        self.outcome = Outcome(
            "growing" if grows else "unknown", self.generation, population, reason=reason
        )

    @property
    def _home(self) -> Box:
        """The box in which it began. Walls and seams are things to run into, so it reaches them."""
        return self.rule.grid(self._start.bbox or Box(0, 0, 0, 0))

    @property
    def _has_outgrown_home(self) -> bool:
        """Some rules only fill in a pattern's outline, which lies in a square twice as wide."""
        return self.pattern.population > (2 * max(self._home.width, self._home.height)) ** 2

    def _has_passed(self, size: _Size) -> bool:
        """Whether the population has lately passed a size, on a grid where it has room to grow."""
        recent_peak = self.populations[len(self.populations) // 2 :].max()
        threshold = max(size.times_start * self._start.population, size.cells)
        return not self.is_on_finite_grid and recent_peak > threshold


def higher_limit(limit: int) -> int:
    """Return a `max_generations` that allows much more work than this one."""
    return 10 * max(limit, USUAL_GENERATIONS)


# Many patterns


def settle_each(starts: Sequence[Start], limit: int, report_done: Report) -> list[Outcome]:
    """Return what `settle` would for each pattern, and report how many are done along the way.

    Small patterns of one rule run together. The others, and any that outgrow their batch, then run
    alone from the start, since the limits on work apply to a single pattern.
    """
    batches: dict[Rule, list[int]] = {}
    for i, (pattern, rule) in enumerate(starts):
        is_small = pattern.population <= SMALL and fits_a_band(pattern)
        if is_small and not rule.bounded and limit < ROOM:
            batches.setdefault(rule, []).append(i)

    outcomes: dict[int, Outcome] = {}
    for indexes in batches.values():
        searches = {i: Search(starts[i], limit) for i in indexes}
        _search_together(list(searches.values()), lambda done: report_done(len(outcomes) + done))
        ended = {i: search for i, search in searches.items() if search.outcome}
        outcomes.update(zip(ended, _final_outcomes(list(ended.values())), strict=True))
    for i, start in enumerate(starts):
        if i not in outcomes:
            outcomes[i] = _settle_alone(start, limit, lambda _: report_done(len(outcomes)))
    return [outcomes[i] for i in range(len(starts))]


def _search_together(searches: list[Search], report_done: Report) -> None:
    """Run searches until each has an outcome, or must leave the batch."""
    rule = searches[0].rule
    running = searches
    batch = Batch([search.pattern for search in running], rule)
    while running:
        if len(running) < len(batch):
            batch = Batch([search.pattern for search in running], rule)
        _run_interval(batch, running)
        small = [search for search in running if search.pattern.population <= SMALL]
        _examine(small)
        running = [search for search in small if not search.outcome and not search.must_skip]
        report_done(sum(search.outcome is not None for search in searches))
