"""A rule's table as a decision diagram, which bitwise operations can evaluate.

Where the number of neighbors decides, the engines add them up. For any other rule they go through
its diagram: a list of decisions, each of which looks at one cell of the neighborhood. It takes an
earlier value, and where that cell is dead it flips it by another. On a word of many cells that is
`if_alive ^ (~cell & difference)`, two operations, where a choice between two values would be three.
(This is Davio's negative expansion.)

The values are numbered. DEAD and ALIVE come first, then one for each decision, and the last is the
cell's next state. Every rule without counts has at least one decision.

    For Wolfram's rule 90, where live cells stay and a cell is born if NW and NE differ:

        value 2 = ALIVE, flipped if NE is dead
        value 3 = value 2, flipped if NW is dead
        value 4 = ALIVE, flipped by value 3 if the cell itself is dead

A von Neumann rule takes about 10 decisions, a variant of Life about 45, and a random table 125.
"""

from functools import lru_cache
from typing import NamedTuple

from lifekit._base.neighborhoods import BITS, NEIGHBORHOODS, table_where
from lifekit._base.rule import Rule

DEAD = 0
ALIVE = 1
FIRST_DECISION = 2  # the number of the first decision's value
MOST_DECISIONS = 141  # From the top, each cell can need 1, 2, 4, 8, 16, 32, 64, 12 and 2.

# Like a rule, each value is a table: an integer with one bit for each neighborhood.
_CONSTANTS = {0: DEAD, (1 << len(NEIGHBORHOODS)) - 1: ALIVE}
_BIT_OF_CELL = list(BITS.values())
_WHERE_ALIVE = [table_where(bit.__and__) for bit in _BIT_OF_CELL]

# The order of the cells can double a diagram's size. Finding the best order would take longer than
# most runs, so after each cell only this many of the most promising ones are pursued.
_ORDERS_PURSUED = 6


class Decision(NamedTuple):
    cell: int  # from 0 for NW to 8 for SE, in reading order
    if_alive: int  # the number of a value
    difference: int  # likewise


class _Order(NamedTuple):
    """The cells that a diagram looks at first, from the top down."""

    size: int  # the decisions on these cells
    cells: tuple[int, ...]
    tables: set[int]  # that are left to compute from the other cells


def decisions_of(rule: Rule) -> tuple[Decision, ...]:
    """Return the decisions that a step goes through: none at all where the counts decide."""
    return () if rule.counts else _diagram(rule.table)


@lru_cache(maxsize=256)
def _diagram(table: int) -> tuple[Decision, ...]:
    order = _good_order(table)
    numbers = dict(_CONSTANTS)
    decisions = []

    def number_of(table: int) -> int:
        if table not in numbers:
            cell = next(cell for cell in order if _split(table, cell)[1])
            if_alive, difference = _split(table, cell)
            decisions.append(Decision(cell, number_of(if_alive), number_of(difference)))
            numbers[table] = len(numbers)
        return numbers[table]

    number_of(table)
    return tuple(decisions)


def _split(table: int, cell: int) -> tuple[int, int]:
    """Return the table if that cell is alive, and the table of where it differs if it is dead."""
    bit = _BIT_OF_CELL[cell]
    if_alive = table & _WHERE_ALIVE[cell]
    difference = if_alive ^ ((table ^ if_alive) << bit)
    return if_alive | (if_alive >> bit), difference | (difference >> bit)


def _good_order(table: int) -> tuple[int, ...]:
    orders = [_Order(0, (), {table})]
    for _ in BITS:
        longer = [_extended(order, cell) for order in orders for cell in _cells_left(order)]
        longer.sort(key=lambda order: order.size + 2 * len(order.tables))
        # Orders of the same cells leave the same tables, so only the first of them counts.
        distinct: dict[frozenset[int], _Order] = {}
        for order in longer:
            distinct.setdefault(frozenset(order.cells), order)
        orders = list(distinct.values())[:_ORDERS_PURSUED]
    return orders[0].cells


def _cells_left(order: _Order) -> list[int]:
    return [cell for cell in range(len(BITS)) if cell not in order.cells]


def _extended(order: _Order, cell: int) -> _Order:
    splits = [_split(table, cell) for table in order.tables]
    size = order.size + len([1 for _, difference in splits if difference])
    tables = {table for split in splits for table in split if table not in _CONSTANTS}
    return _Order(size, (*order.cells, cell), tables)
