"""A rule as bitwise operations, on any bundle of cells: a Python integer or a NumPy array.

Each bit is another cell, so one operation works on all of them. A count is kept in binary across
several bundles: one holds every cell's ones digit, the next every cell's twos digit, and so on.
"""

from collections.abc import Sequence
from typing import Any

from lifekit._base.neighborhoods import NeighborCounts
from lifekit._base.rule import LIFE
from lifekit._life.engines.diagram import Decision

Bits = Any


def next_by_diagram(neighborhood: Sequence[Bits], decisions: Sequence[Decision]) -> Bits:
    """Apply any rule, given the nine cells of each neighborhood in reading order."""
    dead = neighborhood[0] ^ neighborhood[0]
    values = [dead, ~dead]
    for cell, if_dead, if_alive in decisions:
        difference = values[if_dead] ^ values[if_alive]
        values.append(values[if_dead] ^ (neighborhood[cell] & difference))
    return values[-1]


def add(a: Bits, b: Bits, c: Bits) -> tuple[Bits, Bits]:
    """A full adder: return the ones and the twos of a + b + c."""
    either = a ^ b
    return either ^ c, (a & b) | (either & c)


def next_by_counts(
    alive: Bits, ones: Sequence[Bits], twos: Sequence[Bits], counts: NeighborCounts
) -> Bits:
    """Apply a rule, given the sums of three cells across: in the row above, its own and below.

    Their total counts the cell itself, so a live cell with n neighbors has a total of n + 1.
    """
    one, carry = add(*ones)
    odd, pair = add(*twos)
    two = odd ^ carry
    another_pair = odd & carry
    four = pair ^ another_pair
    if counts == LIFE.counts:
        # A total of 3, or of 4 with the cell itself, is 011 or 100 in binary.
        return (one ^ four) & (two ^ four) & (one | alive)
    eight = pair & another_pair
    # digits[place][d] marks the cells whose total has the digit d in that place.
    digits = [(~digit, digit) for digit in (one, two, four, eight)]
    after = alive ^ alive
    for total in counts.birth | {n + 1 for n in counts.survival}:
        cells = digits[0][total & 1]
        for place in (1, 2, 3):
            cells = cells & digits[place][(total >> place) & 1]
        if total not in counts.birth:
            cells = cells & alive
        elif total - 1 not in counts.survival:
            cells = cells & ~alive
        after = after | cells
    return after
