"""Finding the generation at which a settled pattern became its ash.

A proof comes some time after the pattern has settled. The *onset* is the first generation at which
the pattern equals its ash, with each cycle run backward to that time.

The populations give a first guess: the generation after the last one at which the ash would have
had another population. That is usually right, and otherwise a little early. Each guess is tested by
running the pattern there from a checkpoint, and comparing the cells. After a wrong guess, the next
ones go on in doubling steps, and once one is right, by halves.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifekit._analysis.batch import advance_each
from lifekit._analysis.fate.proof import Ash
from lifekit._analysis.fate.trends import Populations
from lifekit._base.rule import Rule
from lifekit._life.storage import TileSet


class Checkpoint(NamedTuple):
    generation: int
    pattern: TileSet


class Onset:
    """The search for one pattern's onset, which always lies from `_earliest` to `generation`.

    When those two meet, `generation` and `population` are the answer.
    """

    def __init__(
        self, ash: Ash, proved_at: int, populations: Populations, checkpoints: Sequence[Checkpoint]
    ) -> None:
        """`populations` are those of the generations up to `proved_at`."""
        self._ash = ash
        self._proved_at = proved_at
        self.generation = proved_at
        self.population = int(populations[-1])

        mismatches = np.flatnonzero(_ash_populations(ash, len(populations)) != populations)
        first_recorded = proved_at + 1 - len(populations)
        self._earliest = first_recorded + int(mismatches[-1]) + 1 if len(mismatches) else 0
        self.guess = self._earliest
        self._stride = 1
        self.checkpoint = next(c for c in reversed(checkpoints) if c.generation <= self.guess)

    @property
    def is_found(self) -> bool:
        return self._earliest >= self.generation

    def test_guess(self, pattern: TileSet) -> None:
        """Take the pattern as it is at the guess, and guess again."""
        if set(pattern) == self._ash.cells(self.guess - self._proved_at):
            self.generation = self.guess
            self.population = pattern.population
        else:
            self._earliest = self.guess + 1
            self.checkpoint = Checkpoint(self.guess, pattern)
        middle = (self._earliest + self.generation) // 2
        self.guess = min(self._earliest + self._stride - 1, middle)
        self._stride *= 2


def find_onsets(onsets: Sequence[Onset], rule: Rule) -> None:
    """Test guesses until every onset is found. The patterns run together, as one batch."""
    while True:
        onsets = [onset for onset in onsets if not onset.is_found]
        if not onsets:
            return
        starts = [onset.checkpoint.pattern for onset in onsets]
        distances = [onset.guess - onset.checkpoint.generation for onset in onsets]
        for onset, pattern in zip(onsets, advance_each(starts, distances, rule), strict=True):
            onset.test_guess(pattern)


def _ash_populations(ash: Ash, count: int) -> Populations:
    """Return the populations that the ash would have had in the last `count` generations."""
    generations = np.arange(1 - count, 1)
    populations = np.zeros(count, np.int64)
    for cycle, copies in Counter([part.cycle for part in ash.parts]).items():
        populations += copies * np.array(cycle.populations, np.int64)[generations % cycle.period]
    return populations
