"""A rule as bitwise operations, on any bundle of cells: a Python integer or a NumPy array.

Each bit is another cell, so one operation works on all of them. A count is kept in binary across
several bundles: one holds every cell's ones digit, the next every cell's twos digit, and so on.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lifekit._base.neighborhoods import NeighborCounts
from lifekit._base.rule import LIFE, Rule
from lifekit._life.engines.diagram import ALIVE, DEAD, Decision, decisions_of

Bits = Any
# `rows(cells, y)` lines up with each inner row the one above it (y = 0), itself, or the one below.
Rows = Callable[[Bits, int], Bits]
# A circuit takes each cell's left neighbor, itself and its right one. It returns the next
# generation of the inner rows.
Circuit = Callable[[Bits, Bits, Bits], Bits]


def circuit_of(rule: Rule, rows: Rows) -> Circuit:
    if rule.counts is None:
        return partial(_next_by_diagram, decisions_of(rule), rows)
    return partial(_next_by_counts, None if rule.table == LIFE.table else rule.counts, rows)


def _next_by_diagram(decisions: Sequence[Decision], rows: Rows, *across: Bits) -> Bits:
    inverses = [~cells for cells in across]
    is_dead = [rows(cells, y) for y in range(3) for cells in inverses]
    values = [0, rows(across[0] | inverses[0], 0)]
    for cell, if_alive, difference in decisions:
        flips = is_dead[cell] if difference == ALIVE else is_dead[cell] & values[difference]
        values.append(flips if if_alive == DEAD else flips ^ values[if_alive])
    return values[-1]


def _next_by_counts(
    counts: NeighborCounts | None, rows: Rows, left: Bits, middle: Bits, right: Bits
) -> Bits:
    """Apply a rule of counts. None stands for Life, which has a shorter circuit."""
    one_beside = left ^ right
    two_beside = left & right
    ones_across = one_beside ^ middle
    twos_across = two_beside | (one_beside & middle)

    above, below, beside = rows(ones_across, 0), rows(ones_across, 2), rows(one_beside, 1)
    either = above ^ below
    ones = either ^ beside
    carry = (above & below) | (either & beside)

    # Four bits of weight two remain: the carry, and these.
    above, below, beside = rows(twos_across, 0), rows(twos_across, 2), rows(two_beside, 1)
    odd_a = above ^ below
    odd_b = beside ^ carry
    twos = odd_a ^ odd_b
    alive = rows(middle, 1)
    if counts is None:
        # An odd number of the four is just one, if only one of their pairs has any.
        return twos & ((above | below) ^ (beside | carry)) & (ones | alive)
    both_a = above & below
    both_b = beside & carry
    fours = (both_a ^ both_b) | (odd_a & odd_b)
    return _outcomes(alive, (ones, twos, fours, both_a & both_b), counts)


def _outcomes(alive: Bits, count: Sequence[Bits], counts: NeighborCounts) -> Bits:
    # digits[place][d] marks the cells whose count has the digit d in that place.
    digits = [(~digit, digit) for digit in count]
    after = alive ^ alive
    for neighbors in counts.birth | counts.survival:
        cells = digits[0][neighbors & 1]
        # Only 0 and 8 have the same three lowest digits.
        for place in (1, 2) if neighbors % 8 else (1, 2, 3):
            cells = cells & digits[place][(neighbors >> place) & 1]
        if neighbors not in counts.birth:
            cells = cells & alive
        elif neighbors not in counts.survival:
            cells = cells & ~alive
        after = after | cells
    return after
