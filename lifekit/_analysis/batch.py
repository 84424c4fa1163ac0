"""Running many small patterns at once.

Starting a run costs more than stepping a small soup, and so does each NumPy call on its result. A
batch shares those costs, which makes a survey 2.5 times as fast. Its patterns lie one under another
on the infinite grid, each in a *band* of 2**32 rows, and the engines count each band's population.

No rule moves anything faster than one cell a generation. So a pattern that starts within `ROOM`
cells of its origin, and runs for fewer than `ROOM` generations, never leaves its band.

A batch of one pattern needs no bands. That pattern may be of any size, and on any grid.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lifekit._analysis.clusters import REACH, Cluster, clusters
from lifekit._base.cells import Cell
from lifekit._base.rule import Rule
from lifekit._life.engines import memory
from lifekit._life.engines.interfaces import BAND, tiles_of
from lifekit._life.engines.run import Run
from lifekit._life.storage import Blocks, Store, TileSet
from lifekit._life.storage.tileset import SIDE

MAX_BATCH = 1024  # patterns
ROOM = BAND // 64

_TILES_PER_BAND = BAND // SIDE
_BYTES_PER_TILE = 512  # the least that any engine needs to run a tile


class Batch:
    """Patterns that run side by side under one rule, without meeting."""

    def __init__(self, patterns: Sequence[TileSet], rule: Rule, budget: int | None = None) -> None:
        self._start, self._shifts = _put_in_bands(patterns)
        self.run = Run(self._start, rule, budget=budget)

    def __len__(self) -> int:
        return len(self._shifts)

    def step(self, generations: int, max_work: int | None = None) -> NDArray[np.int64]:
        """Run on, and return the population after each step, indexed [pattern, step].

        It stops early once it has cost `max_work` tile steps.
        """
        run = self.run
        goal = run.generation + generations
        work_before = run.tile_steps
        tables = [np.zeros((0, len(self)), np.int64)]
        while run.generation < goal:
            tables.append(run.populations(goal, len(self)))
            if max_work is not None and run.tile_steps - work_before >= max_work:
                break
        return np.concatenate(tables).T

    def patterns(self) -> list[TileSet]:
        """Return each pattern as it is now, in its own coordinates."""
        return _take_from_bands(tiles_for(self.run.snapshot(), self.run.rule), self._shifts)

    def clusters(
        self, window: int, reach: int = REACH, max_population: int | None = None
    ) -> list[list[Cluster]]:
        """Split each pattern of a new batch into clusters that stay apart for `window` generations.

        If the batch passes `max_population`, the window ends there.
        """
        cells = self._start.blocks().points()
        trail = self._trail(window, max_population).blocks().points() if window else cells
        found = clusters(cells, trail, self.run.rule, reach)
        if len(self) == 1:
            return [found]
        by_pattern: list[list[Cluster]] = [[] for _ in self._shifts]
        for shape, x, y in found:
            band = (y + BAND // 2) // BAND
            dx, dy = self._shifts[band]
            by_pattern[band].append(Cluster(shape, x + dx, y + dy))
        return by_pattern

    def _trail(self, window: int, max_population: int | None) -> Store:
        run = self.run
        run.start_trail()
        while run.generation < window:
            # The goal doubles, so that an explosion is soon seen. The bands aren't counted apart,
            # since asking for that would load the tiles afresh, and lose the trail.
            goal = window if max_population is None else min(2 * run.generation + 4, window)
            populations = run.populations(goal)
            if max_population is not None and populations.max(initial=0) > max_population:
                break
        return run.trail()


def fits_a_band(pattern: TileSet) -> bool:
    places = [0, *pattern.columns.tolist(), *pattern.rows.tolist()]
    return SIDE * max(map(abs, places)) < ROOM


def advance_each(
    patterns: Sequence[TileSet], generations: Sequence[int], rule: Rule
) -> list[TileSet]:
    """Return each pattern after its own number of generations.

    The numbers are taken apart into powers of 2, and the patterns that need a power run together.
    """
    patterns = list(patterns)
    remaining = list(generations)
    while any(remaining):
        farthest = max(remaining)
        steps = 1 << (farthest.bit_length() - 1)
        chosen = [i for i, count in enumerate(remaining) if count >= steps]
        batch = Batch([patterns[i] for i in chosen], rule)
        if len(batch) == 1:
            steps = farthest
            batch.run.advance(steps)
        else:
            batch.step(steps)
        for i, later in zip(chosen, batch.patterns(), strict=True):
            patterns[i] = later
            remaining[i] -= steps
    return patterns


def shapes_as_tiles(shapes: Sequence[bytes]) -> list[TileSet]:
    """Return the shapes of clusters as tiles. They are converted all at once, in their bands."""
    xs, ys = np.frombuffer(b"".join(shapes), np.int32).astype(np.int64).reshape(-1, 2).T
    offsets = np.arange(len(shapes), dtype=np.int64) * BAND
    ys = ys + offsets.repeat([Cluster(shape).population for shape in shapes])
    tiles = TileSet.from_blocks(Blocks.from_points(xs, ys))
    return _take_from_bands(tiles, [(0, -offset) for offset in offsets.tolist()])


def tiles_for(store: Store, rule: Rule) -> TileSet:
    """Return any store as the tiles that a batch takes, if there is the memory to run them."""
    if isinstance(store, TileSet):
        return store
    return tiles_of(store, rule, memory.memory_cap() // _BYTES_PER_TILE)


# Bands


def _put_in_bands(patterns: Sequence[TileSet]) -> tuple[TileSet, list[Cell]]:
    """Return the patterns in their bands, and the shift that takes each back to its own place."""
    if len(patterns) == 1:
        return patterns[0], [(0, 0)]
    bands = np.arange(len(patterns), dtype=np.int64).repeat([p.tile_count for p in patterns])
    columns = np.concatenate([p.columns for p in patterns])
    rows = np.concatenate([p.rows for p in patterns]) + bands * _TILES_PER_BAND
    squares = np.concatenate([p.tiles for p in patterns])
    shifts = [(p.x, p.y - band * BAND) for band, p in enumerate(patterns)]
    return TileSet(0, 0, columns, rows, squares), shifts


def _take_from_bands(tiles: TileSet, shifts: list[Cell]) -> list[TileSet]:
    """Undo `_put_in_bands`."""
    if len(shifts) == 1:
        return [tiles]
    order = tiles.rows.argsort()
    columns, squares = tiles.columns[order], tiles.tiles[order]
    # Band i is centered on y = i * BAND. Count each tile's row from the center of its band.
    first_row, top = divmod(tiles.y, SIDE)
    rows = tiles.rows[order] + first_row
    bands = (rows + _TILES_PER_BAND // 2) // _TILES_PER_BAND
    rows -= bands * _TILES_PER_BAND
    cuts = bands.searchsorted(np.arange(len(shifts) + 1)).tolist()
    running_total = np.append(0, np.bitwise_count(squares).sum(axis=1, dtype=np.int64).cumsum())
    populations = np.diff(running_total[cuts]).tolist()
    patterns = []
    for band, (dx, dy) in enumerate(shifts):
        own = slice(cuts[band], cuts[band + 1])
        x, y = tiles.x + dx, top + band * BAND + dy
        patterns.append(TileSet(x, y, columns[own], rows[own], squares[own], populations[band]))
    return patterns
