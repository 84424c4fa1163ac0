"""The parts from which the judges build their models of right answers and of likely mistakes."""

from collections.abc import Collection, Iterable

from lifekit._base.box import Box, bounding_box
from lifekit._base.cells import AROUND, Cell

Cells = frozenset[Cell]

SQUARE = [*AROUND, (0, 0)]
SIDES = [(dx, dy) for dx, dy in AROUND if dx == 0 or dy == 0]
CORNERS = [(dx, dy) for dx, dy in AROUND if dx != 0 and dy != 0]

ALWAYS_TRUE = (
    "A test such as `count == 2 or 3` is always true, since Python reads it as "
    "`(count == 2) or 3`. Write `count == 2 or count == 3`."
)


def moved(cells: Iterable[Cell], dx: int, dy: int) -> Cells:
    return frozenset((x + dx, y + dy) for x, y in cells)


def box_of(cells: Collection[Cell]) -> Box:
    box = bounding_box(cells)
    assert box is not None, "The empty pattern has no box."
    return box


def neighbors(cell: Cell) -> set[Cell]:
    return set(moved(AROUND, *cell))


def next_state(alive: bool, count: int) -> bool:
    return count == 3 or (alive and count == 2)
