"""What a close-up says about each cell, as one byte:

    128 alive now  |  64 alive in the next generation  |  0 to 8 live neighbors

Under any rule, that byte depends only on the cell's 3×3 neighborhood. So a table of 512 bytes gives
it, here and in a saved page, and the browser words a cell's fate from the same table.
"""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from lifekit._analysis.clusters import torus_size
from lifekit._base.box import Box, intersection, padded
from lifekit._base.neighborhoods import BITS, CENTER, NEIGHBORHOODS
from lifekit._base.rule import Rule
from lifekit._life.pattern import Pattern, rule_of, store_of

ALIVE = 128
ALIVE_NEXT = 64
NEIGHBORS = 15  # the bits that hold the count


@lru_cache(maxsize=64)
def details_table(rule: Rule) -> NDArray[np.uint8]:
    """Return the byte for each neighborhood. Only the rule's own neighbors are counted."""
    counted = sum(BITS[offset] for offset in rule.neighbors)
    table = np.zeros(len(NEIGHBORHOODS), np.uint8)
    for neighborhood in NEIGHBORHOODS:
        now = ALIVE if neighborhood & CENTER else 0
        later = ALIVE_NEXT if rule.outcomes[neighborhood] else 0
        table[neighborhood] = now | later | (neighborhood & counted).bit_count()
    return table


def details(p: Pattern, box: Box, after: Pattern | None = None) -> NDArray[np.uint8]:
    """Return the bytes of a box on the grid. `after` is the next generation, if not the rule's."""
    cells = _wrapped_array(p, padded(box, 1))
    neighborhoods = np.zeros((box.height, box.width), np.uint16)
    for (dx, dy), bit in BITS.items():
        neighborhoods += cells[1 + dy : 1 + dy + box.height, 1 + dx : 1 + dx + box.width] * bit
    found = details_table(rule_of(p)).take(neighborhoods)
    if after is not None:
        found &= ~np.uint8(ALIVE_NEXT)
        found[store_of(after).array(box) > 0] |= ALIVE_NEXT
    return found


def _wrapped_array(p: Pattern, box: Box) -> NDArray[np.uint16]:
    """Return the cells of a box. Past the edge of a torus, those are the cells of the far side."""
    across, down = torus_size(rule_of(p))
    cells = np.zeros((box.height, box.width), np.uint16)
    for dx, dy in product({-across, 0, across}, {-down, 0, down}):
        copy = box._replace(x=box.x + dx, y=box.y + dy)
        if p.bbox and intersection(copy, p.bbox):
            cells |= store_of(p).array(copy)
    return cells
