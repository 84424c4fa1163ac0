"""Grouping the cells that are near enough to affect each other.

A cell's next state depends only on the 3×3 square around it. Two cells that are more than `REACH`
apart lie in no such square together, so neither can tell that the other is there.

The *trail* of a pattern is every cell that is alive at some time during a run. If two groups of
cells leave trails that never come within reach, then each ran exactly as it would have alone. A
*cluster* is a group that can't be divided any further in that way.
"""

from array import array
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifekit._base.cells import Cell
from lifekit._base.rule import Rule
from lifekit._life.storage.blocks import INT64_SAFE, Integers

Points = tuple[Integers, Integers]  # the x and the y of each cell

REACH = 2
_BYTES_PER_CELL = 8  # in a shape


class Cluster(NamedTuple):
    """Some cells, as a shape and the place of its top-left corner.

    The shape holds each cell's x and y from that corner as int32, in reading order. Bytes are
    quick to cut from an array and quick to look up, and the same few shapes come up all the time.
    """

    shape: bytes
    x: int = 0
    y: int = 0

    @classmethod
    def of(cls, cells: Collection[Cell]) -> "Cluster":
        left = min([x for x, _ in cells])
        top = min([y for _, y in cells])
        in_reading_order = sorted([(y - top, x - left) for x, y in cells])
        offsets = array("i", [number for y, x in in_reading_order for number in (x, y)])
        return cls(offsets.tobytes(), left, top)

    @property
    def population(self) -> int:
        return len(self.shape) // _BYTES_PER_CELL

    def cells(self) -> list[Cell]:
        shape, left, top = self
        offsets = np.frombuffer(shape, np.int32).reshape(-1, 2).tolist()
        return [(left + dx, top + dy) for dx, dy in offsets]


def clusters(cells: Points, trail: Points, rule: Rule, reach: int = REACH) -> list[Cluster]:
    """Split cells into groups whose trails never come within reach of each other.

    The trail must include the cells. The groups come in the reading order of their trails.
    """
    if not len(cells[0]):
        return []
    places, labels = _label_cells(cells, trail, rule, reach)

    # Sort the cells by cluster, and in reading order within each.
    order = places.argsort()
    order = order[labels[order].argsort(kind="stable")]
    xs, ys = cells[0][order], cells[1][order]
    firsts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    sizes = np.diff(firsts, append=len(order))

    # Write all the shapes into one string of bytes, and cut it up.
    lefts = np.minimum.reduceat(xs, firsts)
    tops = ys[firsts]
    offsets = np.column_stack([xs - lefts.repeat(sizes), ys - tops.repeat(sizes)])
    data = offsets.astype(np.int32).tobytes()
    cuts = (_BYTES_PER_CELL * firsts).tolist()
    shapes = [data[start:end] for start, end in pairwise([*cuts, len(data)])]
    return list(map(Cluster, shapes, lefts.tolist(), tops.tolist()))


def _label_cells(
    cells: Points, trail: Points, rule: Rule, reach: int
) -> tuple[Integers, NDArray[np.intp]]:
    """Return each cell's place in reading order, and a label that is the same within a cluster.

    The trail is first cut into *segments*: stretches of one row with no gap wider than the reach.
    There are far fewer segments than cells, and only they have to be joined to each other.
    """
    count = len(cells[0])
    xs = np.concatenate([cells[0], trail[0]])
    ys = np.concatenate([cells[1], trail[1]])
    places, row_length = _number_places(xs, ys, rule, reach)
    cell_places, trail_places = places[:count], places[count:]
    if rule.torus:
        originals, copies = _copy_across_seams(trail_places, row_length, rule, reach)
        trail_places = np.concatenate([trail_places, copies])

    trail_places = np.sort(trail_places)
    gaps = np.flatnonzero(np.diff(trail_places) > reach)
    starts = trail_places[np.append(0, gaps + 1)]
    ends = trail_places[np.append(gaps, -1)]
    segment_at = ends.searchsorted

    links = [_links(starts, ends, rows * row_length, reach) for rows in range(1, reach + 1)]
    if rule.torus:
        links.append((segment_at(originals), segment_at(copies)))
    firsts, seconds = zip(*links, strict=True)
    labels = components(len(starts), np.concatenate(firsts), np.concatenate(seconds))
    return cell_places, labels[segment_at(cell_places)]


def _number_places(xs: Integers, ys: Integers, rule: Rule, reach: int) -> tuple[Integers, int]:
    """Number the cells as y * row_length + x, in int64. Return the numbers and the row length."""
    xs = xs - (rule.left if rule.width else xs.min())
    ys = ys - (rule.top if rule.height else ys.min())
    width, height = torus_size(rule)
    area = (int(xs.max()) + width + 4 * REACH) * (int(ys.max()) + height + 4 * REACH)
    if area >= INT64_SAFE:
        # The numbers would overflow. Around a torus, distances must stay as they are.
        if not width:
            xs = _shorten_gaps(xs)
        if not height:
            ys = _shorten_gaps(ys)
    # The margin keeps the end of one row out of reach of the start of the next.
    row_length = max(int(xs.max()) + 1, width) + 2 * reach
    places = ys.astype(np.int64, copy=False) * row_length + xs.astype(np.int64, copy=False)
    return places, row_length


def _shorten_gaps(coordinates: Integers) -> Integers:
    """Return small coordinates in which every gap that is out of reach is only just so."""
    distinct, which = np.unique(coordinates, return_inverse=True)
    gaps = np.minimum(np.diff(distinct, prepend=0), REACH + 1)
    shortened: Integers = gaps.cumsum()[which]
    return shortened


def _links(starts: Integers, ends: Integers, offset: int, reach: int) -> Points:
    """Pair each segment with all those in reach of it in the row that is `offset` places on."""
    first_below = ends.searchsorted(starts + (offset - reach))
    counts = starts.searchsorted(ends + (offset + reach), "right") - first_below
    above = np.arange(len(starts)).repeat(counts)
    # A segment's partners are consecutive: first_below, first_below + 1, and so on.
    first_link = counts.cumsum() - counts
    below = np.arange(len(above)) + (first_below - first_link)[above]
    return above, below


def components(count: int, first: Integers, second: Integers) -> NDArray[np.intp]:
    """Label each of `count` things with the lowest one that it is connected to.

    Thing `first[i]` is linked to thing `second[i]`. This is union-find on all the links at once.
    SciPy has the same, but `fate` and the explorer must run without importing it.
    """
    labels = np.arange(count)
    while True:
        apart = first != second
        if not apart.any():
            return labels
        first, second = first[apart], second[apart]
        np.minimum.at(labels, np.maximum(first, second), np.minimum(first, second))
        # Follow each chain of labels to its end.
        further = labels[labels]
        while (further != labels).any():
            labels = further
            further = labels[labels]
        first, second = labels[first], labels[second]


# The seams of a torus


def torus_size(rule: Rule) -> tuple[int, int]:
    """Return the distance around each axis, or 0 for an axis that doesn't wrap."""
    return (rule.width, rule.height) if rule.torus else (0, 0)


def _copy_across_seams(places: Integers, row_length: int, rule: Rule, reach: int) -> Points:
    """Return the places near a torus's left and top edges, and their copies past the far edges."""
    near_left = places % row_length < min(reach, rule.width)
    near_top = places // row_length < min(reach, rule.height)
    left, top, corner = places[near_left], places[near_top], places[near_left & near_top]
    across = rule.width
    down = rule.height * row_length
    originals = np.concatenate([left, top, corner])
    return originals, np.concatenate([left + across, top + down, corner + across + down])


def unwrap(cells: Collection[Cell], rule: Rule) -> Collection[Cell]:
    """Return cells so that a shape on the seam of a torus is whole, and passes the far edge."""
    return next(unwrappings(cells, rule)) if rule.torus else cells


def unwrappings(cells: Collection[Cell], rule: Rule) -> Iterator[list[Cell]]:
    """Cut a torus open at the widest gaps between cells. Where gaps tie, yield each way to cut."""
    xs, ys = zip(*cells, strict=True)
    width, height = torus_size(rule)
    for unwrapped_xs in _unwrap_axis(xs, width):
        for unwrapped_ys in _unwrap_axis(ys, height):
            yield list(zip(unwrapped_xs, unwrapped_ys, strict=True))


def _unwrap_axis(coordinates: Sequence[int], around: int) -> Iterator[Sequence[int]]:
    if not around:
        yield coordinates
        return
    ordered = sorted(set(coordinates))
    gaps = [after - before for before, after in pairwise([ordered[-1] - around, *ordered])]
    widest = max(gaps)
    for first, gap in zip(ordered, gaps, strict=True):
        if gap == widest:
            yield [first + (coordinate - first) % around for coordinate in coordinates]
