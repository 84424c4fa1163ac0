"""What a tile engine offers a run, whether it is compiled or portable.

hashlife_base.py is the counterpart of this file for HashLife.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from lifekit._base.box import Box
from lifekit._base.rule import Rule
from lifekit._life.engines import memory
from lifekit._life.engines.counts import Counts
from lifekit._life.storage import Store, TileSet, as_tiles
from lifekit._life.storage.tree import level_for

# An engine works only briefly before it returns to its caller, who can then show progress or be
# interrupted. This is a cost, in the rough nanoseconds of choice.py.
LONGEST_CALL = 40_000_000

# What tiles measure along the way, which decides what a row of `measure` holds.
NOTHING = 0
TRAIL = 1  # the population of each band; and the trail, every cell that has lived, can be kept
BOX = 2  # the columns of counts.py: the population, the changes and the bounding box

# Bands let many patterns share a run. Band i is the BAND rows of cells around y = i * BAND.
# Where there is a single band, it is the whole grid.
BAND = 1 << 32


class TileEngine(ABC):
    """Steps every generation of 32×32 tiles near the live cells, on any grid."""

    LOAD: ClassVar[int]  # the cost of moving one tile in and out

    rule: Rule
    measuring: int
    generation: int  # since it was loaded
    work: int  # tile steps so far
    cost: int  # of those

    @abstractmethod
    def __init__(
        self, store: Store, rule: Rule, measuring: int = NOTHING, bands: int = 1
    ) -> None: ...

    @classmethod
    @abstractmethod
    def forecast(cls, awake: int, generations: int, rule: Rule) -> int:
        """Return the cost of stepping so many tiles for so many generations."""

    @property
    @abstractmethod
    def awake(self) -> int:
        """How many tiles the next generation will step. With none, every other one is the same."""

    @abstractmethod
    def advance_toward(self, generation: int, limit: int = LONGEST_CALL) -> bool:
        """Run briefly, for a cost of `limit` at most, and return whether it got there."""

    @abstractmethod
    def measure(self, generations: NDArray[np.int64]) -> Counts:
        """Run briefly, and return a row for each of the generations that was reached."""

    @abstractmethod
    def snapshot(self) -> TileSet:
        """Return a copy of the cells now."""

    @abstractmethod
    def start_trail(self) -> None:
        """Begin to collect every cell that lives from now on."""

    @abstractmethod
    def trail(self) -> TileSet:
        """Return the cells collected so far."""


def tiles_of(store: Store, rule: Rule, most: int) -> TileSet:
    """Return up to `most` tiles, counted from the grid's corner on each bounded axis."""
    if store.population > most and store.tile_count > most:
        raise memory.too_big()
    if isinstance(store, TileSet):
        x = rule.left if rule.width else store.x
        y = rule.top if rule.height else store.y
        lined_up = store.with_origin(x, y)
        if lined_up:
            return lined_up
    if rule.bounded:
        grid = rule.grid(store.bbox or Box(0, 0, 1, 1))
        store = store.tree().window(grid.x, grid.y, level_for(grid.width, grid.height))
    return as_tiles(store)
