"""What a pattern becomes, as a `Fate` and its sentence."""

from __future__ import annotations

import math
from dataclasses import dataclass

from lifekit._analysis.cycles import Cycle
from lifekit._analysis.fate.proof import AT_REST, Ash
from lifekit._analysis.fate.search import Outcome, higher_limit, settle
from lifekit._analysis.laws.law import Formula
from lifekit._analysis.naming import kind_of, species_of, speed_in_words
from lifekit._analysis.splitting import split
from lifekit._base.errors import digits
from lifekit._base.numbers import generation_count
from lifekit._io.catalog import PatternLike, as_pattern


def fate(p: PatternLike, *, max_generations: int = 100_000) -> Fate:
    """Run a pattern for up to `max_generations`, and say what it becomes.

    >>> fate("r-pentomino")
    Settles at generation 1103 with 116 cells; 6 gliders escape
    """
    limit = generation_count(max_generations, "max_generations")
    return fate_of(settle(as_pattern(p), limit), limit)


@dataclass(frozen=True, repr=False)
class Fate:
    """What a pattern becomes. It displays as a sentence, and a field with no meaning is None.

    kind: "extinct", "still life", "oscillator" or "spaceship" if the whole pattern ends up
        repeating; "ash" if it settles but spaceships fly away; else "growing" or "unknown".
    generation: the first at which the pattern is its final objects and nothing else.
    period, dx, dy: how the pattern repeats. For ash, the period of what stays.
    population: at that generation.
    escaping: how many spaceships leave.
    """

    __module__ = "lifekit"  # the name that pickles record

    kind: str
    generation: int | None = None
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    population: int | None = None
    escaping: int | None = None

    # These are words for the sentence. They aren't fields, so they play no part in comparisons.
    # Pickles record them under these names.
    _ship = "spaceship"  # what those that escape are called
    _stop = ""  # why the search stopped, and how to go on
    _rate = ""  # of steady growth

    def __repr__(self) -> str:
        if self.generation is None:
            return self._unsettled_sentence()
        when = f"at generation {self.generation}"
        cells = _counted(self.population, "cell")
        if self.kind == "extinct":
            return f"Dies out {when}" if self.generation else "Empty from the start"
        if self.kind == "ash":
            escape = "escapes" if self.escaping == 1 else "escape"
            return f"Settles {when} with {cells}; {_counted(self.escaping, self._ship)} {escape}"
        how = "" if self.kind == "still life" else f": period {self.period}"
        if self.period and (self.dx or self.dy):
            how += f", {speed_in_words(self.period, self.dx or 0, self.dy or 0)}"
        if self.generation:
            article = "an" if self.kind == "oscillator" else "a"
            return f"Becomes {article} {self.kind} {when} with {cells}{how}"
        return self.kind.capitalize() + (how or f": {cells}")

    def _unsettled_sentence(self) -> str:
        if self.kind != "growing":
            usual = "it hadn't settled when the search stopped. Try a higher max_generations"
            return f"Unknown: {self._stop or usual}"
        no_proof = "which is no proof that it always will"
        if self._stop:
            return f"Grew steadily, {no_proof}: {self._stop}"
        if self._rate:
            return f"Grew steadily, {self._rate}, for as long as it was watched, {no_proof}"
        return f"Grew steadily for as long as it was watched, {no_proof}"


def _counted(count: int | None, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _with_words(result: Fate, **words: str) -> Fate:
    vars(result).update(words)  # A frozen dataclass refuses plain assignment.
    return result


def fate_of(outcome: Outcome, limit: int) -> Fate:
    """Describe the outcome of a search that had `limit` for its `max_generations`."""
    if outcome.growth:
        return _with_words(Fate("growing"), _rate=_rate_in_words(outcome.growth))
    if outcome.reason != "limit":
        return _with_words(Fate(outcome.verdict), _stop=why_it_stopped(outcome, limit))
    if outcome.verdict != "settled":
        return Fate(outcome.verdict)
    if outcome.ash is None:
        return Fate("extinct", outcome.generation, None, 0, 0, 0, 0)
    return _fate_of_ash(outcome.ash, outcome.generation, outcome.population)


def _rate_in_words(law: Formula) -> str:
    if law.degree == 2:
        return "with the square of time"
    # The rate is an average over the residues, so it may take several periods to add whole cells.
    period = math.lcm(law.period, law.rate.denominator)
    every = "generation" if period == 1 else f"{period} generations"
    return f"by {_counted(int(law.rate * period), 'cell')} every {every}"


def _fate_of_ash(ash: Ash, generation: int, population: int) -> Fate:
    ships: list[Cycle] = []
    for velocity, group in ash.velocity_groups.items():
        if velocity != AT_REST:
            ships += [ship.cycle for part in group for ship in split(part.cycle)]

    if len(ash.velocity_groups) == 1:  # Then the pattern repeats as a whole.
        period, dx, dy = ash.period_and_shift(ash.parts)
        kind = kind_of(period, moves=(dx, dy) != (0, 0))
        return Fate(kind, generation, period, dx, dy, population, len(ships))

    staying = ash.velocity_groups.get(AT_REST)
    period_of_rest = ash.period_and_shift(staying, in_place=True)[0] if staying else None
    result = Fate("ash", generation, period_of_rest, 0, 0, population, len(ships))
    if all(map(_is_a_glider, ships)):
        return _with_words(result, _ship="glider")
    return result


def _is_a_glider(ship: Cycle) -> bool:
    # The population spares the work of naming a large ship.
    return ship.start.population == 5 and species_of(ship).name == "glider"


def why_it_stopped(outcome: Outcome, limit: int) -> str:
    """Explain a search that stopped for a reason other than "limit", and say what to do next."""
    generation = digits(outcome.generation)
    go_on = f"To go on from there, take evolve({digits(outcome.generation, '_')})"
    if outcome.reason == "distant change":
        return f"it grows steadily until about generation {generation}, and then changes. {go_on}"
    if outcome.reason == "distant meeting":
        return (
            f"nothing collides before generation {generation}, when a spaceship may meet a wall "
            f"or another object. {go_on}"
        )
    if outcome.reason == "finite grid":
        return (
            f"it hadn't settled by generation {generation}. On this grid it must repeat in the "
            "end, though chaos can take astronomically long. Try a higher max_generations"
        )
    return (
        f"the search stopped for size at generation {generation}, with "
        f"{outcome.population:,} cells. To go on, give max_generations={higher_limit(limit):_}"
    )
