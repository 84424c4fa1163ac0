"""Hash tables: one built by hand, and two ways to use Python's own.

Python's tables compare only keys whose hashes match, so they count one comparison for each hit.
"""

from collections.abc import Callable

from lifekit._base.cells import AROUND, Cell
from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._base.limits import MAX_LISTED_CELLS
from lifekit._base.numbers import at_least, whole
from lifekit.structures._base import Structure, lives


class ChainedHash(Structure):
    """A hash table. `hash((x, y)) % buckets` picks a chain, and only that chain is searched."""

    def __init__(self, buckets: int = 997, hash: Callable[[Cell], int] = hash) -> None:
        self._buckets = at_least(1, buckets, "buckets")
        if self._buckets > MAX_LISTED_CELLS:
            raise LimitError(f"That is past the limit of {MAX_LISTED_CELLS:,} buckets. Use fewer.")
        _check_takes_a_cell(hash)
        self._hash = hash
        self._store([])

    def _store(self, cells: list[Cell]) -> int:
        self._chains: list[list[Cell]] = [[] for _ in range(self._buckets)]
        for cell in cells:
            self._chain(cell).append(cell)
        return self._buckets + len(cells)

    def _find(self, x: int, y: int) -> bool:
        for cell in self._chain((x, y)):
            self.comparisons += 1
            if cell == (x, y):
                return True
        return False

    def _chain(self, cell: Cell) -> list[Cell]:
        return self._chains[whole(self._hash(cell), "A hash") % self._buckets]

    def chain_lengths(self) -> list[int]:
        """Return how many of the cells last given are in each bucket."""
        return [len(chain) for chain in self._chains]


def _check_takes_a_cell(hash: Callable[[Cell], int]) -> None:
    try:
        hash((1, 2))
    except TypeError as error:
        raise PatternError(
            "hash takes one (x, y) cell and returns a whole number, as in "
            f"hash=lambda cell: 31 * cell[0] + cell[1]. Yours said {quoted(str(error))}."
        ) from error


class PythonSet(Structure):
    """The live cells in a Python set."""

    _live: frozenset[Cell] = frozenset()

    def _store(self, cells: list[Cell]) -> int:
        self._live = frozenset(cells)
        return len(self._live)

    def _find(self, x: int, y: int) -> bool:
        found = (x, y) in self._live
        if found:
            self.comparisons += 1
        return found

    def _count_lookups(self, lookups: int, hits: int) -> None:
        self.lookups += lookups
        self.hits += hits
        self.comparisons += hits


class CandidateSet(PythonSet):
    """Collect the live cells and their neighbors in a set, then count around each one."""

    def _step(self, cells: list[Cell]) -> set[Cell]:
        live = self._live
        candidates = live | {(x + dx, y + dy) for x, y in live for dx, dy in AROUND}
        next_cells = set()
        hits = 0
        for x, y in candidates:
            alive = (x, y) in live
            if alive:
                hits += 1
            neighbors = 0
            for dx, dy in AROUND:
                if (x + dx, y + dy) in live:
                    neighbors += 1
            hits += neighbors
            if lives(alive, neighbors):
                next_cells.add((x, y))
        self._count_lookups(9 * len(candidates), hits)
        self._count_stored(len(live) + len(candidates))
        return next_cells


class NeighborCounts(PythonSet):
    """Each live cell adds 1 to the count of each of its neighbors, in a dict.

    That is eight lookups in the dict for each live cell, and one in the set for each count.
    """

    def _step(self, cells: list[Cell]) -> set[Cell]:
        live = self._live
        counts: dict[Cell, int] = {}
        for x, y in live:
            for dx, dy in AROUND:
                neighbor = (x + dx, y + dy)
                counts[neighbor] = counts.get(neighbor, 0) + 1
        updates = 8 * len(live)
        self._count_lookups(updates, hits=updates - len(counts))  # Each key was made by a miss.

        next_cells = set()
        hits = 0
        for cell, neighbors in counts.items():
            alive = cell in live
            if alive:
                hits += 1
            if lives(alive, neighbors):
                next_cells.add(cell)
        self._count_lookups(len(counts), hits)
        self._count_stored(len(live) + len(counts))
        return next_cells
