"""The 512 ways to fill a 3×3 square, and tables that give the middle cell's next state for each.

A neighborhood is a number from 0 to 511: the sum of the bits of its live cells.

    256  128   64
     32   16    8
      4    2    1

A table is an integer of 512 bits, in which bit n is the next state for neighborhood n. The order is
that of Golly's MAP rules. A table is also a set of neighborhoods, so `|` joins two and `&`
intersects them.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

Offset = tuple[int, int]
Neighbors = tuple[Offset, ...]

BITS = {
    (-1, -1): 256, (0, -1): 128, (1, -1): 64,
    (-1,  0):  32, (0,  0):  16, (1,  0):  8,
    (-1,  1):   4, (0,  1):   2, (1,  1):  1,
}  # fmt: skip
CENTER = BITS[0, 0]
NEIGHBORHOODS = range(512)

MOORE: Neighbors = tuple(offset for offset in BITS if offset != (0, 0))
# Without its top-right and bottom-left neighbors, the square grid is a slanted hexagonal one.
HEXAGONAL: Neighbors = tuple(offset for offset in MOORE if offset not in [(1, -1), (-1, 1)])
VON_NEUMANN: Neighbors = ((0, -1), (-1, 0), (1, 0), (0, 1))


class Symmetry(NamedTuple):
    """One of the eight turns and flips of the square. The axes are swapped first."""

    swap_axes: bool
    flip_x: bool
    flip_y: bool

    def apply(self, x: int, y: int) -> Offset:
        """Return where a cell goes, when (0, 0) stays in its place."""
        if self.swap_axes:
            x, y = y, x
        return (-x if self.flip_x else x), (-y if self.flip_y else y)

    def apply_to_neighborhood(self, neighborhood: int) -> int:
        return sum(BITS[self.apply(*offset)] for offset, bit in BITS.items() if neighborhood & bit)


SYMMETRIES = tuple(Symmetry(*choices) for choices in product([False, True], repeat=3))


class NeighborCounts(NamedTuple):
    """The numbers of live neighbors with which a dead cell is born, and a live one survives."""

    birth: frozenset[int]
    survival: frozenset[int]


def next_state(table: int, neighborhood: int) -> bool:
    return bool(table >> neighborhood & 1)


def table_where(lives: Callable[[int], object]) -> int:
    """Return the table of the neighborhoods for which a function is true."""
    return sum(1 << neighborhood for neighborhood in NEIGHBORHOODS if lives(neighborhood))


@cache
def births_with(count: int, neighbors: Neighbors) -> int:
    """Return the table in which a dead cell with that many of these neighbors alive is born."""
    counted = sum(BITS[offset] for offset in neighbors)
    return table_where(lambda n: not n & CENTER and (n & counted).bit_count() == count)


def as_survivals(births: int) -> int:
    """Turn a table about dead cells into the same table about live ones."""
    return births << CENTER  # A live middle cell adds CENTER to the number of each neighborhood.


def table_of_counts(counts: NeighborCounts, neighbors: Neighbors = MOORE) -> int:
    births = sum(births_with(count, neighbors) for count in counts.birth)
    survivals = sum(births_with(count, neighbors) for count in counts.survival)
    return births | as_survivals(survivals)


@lru_cache(maxsize=1024)
def counts_of(table: int, neighbors: Neighbors = MOORE) -> NeighborCounts | None:
    """Return a table's counts, or None if the number of these neighbors doesn't decide."""
    possible = range(len(neighbors) + 1)
    birth = frozenset(n for n in possible if table & births_with(n, neighbors))
    survival = frozenset(n for n in possible if table & as_survivals(births_with(n, neighbors)))
    counts = NeighborCounts(birth, survival)
    return counts if table_of_counts(counts, neighbors) == table else None


@lru_cache(maxsize=1024)
def neighbors_of(table: int) -> Neighbors:
    """Return the offsets of the neighbors that can make a difference."""

    def matters(bit: int) -> bool:
        return any(next_state(table, n) != next_state(table, n ^ bit) for n in NEIGHBORHOODS)

    return tuple(offset for offset in MOORE if matters(BITS[offset]))


@lru_cache(maxsize=1024)
def symmetries_of(table: int) -> tuple[Symmetry, ...]:
    """Return the turns and flips that leave a table as it is. The first moves nothing."""
    if counts_of(table):
        return SYMMETRIES

    def keeps(symmetry: Symmetry) -> bool:
        return table == table_where(lambda n: next_state(table, symmetry.apply_to_neighborhood(n)))

    return tuple(filter(keeps, SYMMETRIES))
