"""The objects in a pattern as it is now.

An object is a group of cells that stands apart, and repeats when it is left alone. What will hit it
later doesn't count. They are found as `fate` finds them: clusters, then their cycles, then the
split of each cycle.

But here the pattern needn't have settled, so no single window suits all of it. A long one keeps a
shuttle together with its blocks, and a short one keeps a glider apart from what it is about to hit.
So there are several passes, and each gets the cells that those before it couldn't name.

The first pass names nearly all that has settled. What it misses, such as a spaceship that is just
leaving a still life's side, is handed to the search that `census` uses, if it looks settled. So on
a settled pattern the two agree. The later passes are for patterns in which something still happens.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lifekit._analysis.batch import Batch
from lifekit._analysis.clusters import REACH, Cluster, unwrap
from lifekit._analysis.cycles import LONGEST_PERIOD, Placed, find_cycle, rule_out
from lifekit._analysis.fate import trends
from lifekit._analysis.fate.search import settle
from lifekit._analysis.identify import name_of_shape, name_of_species
from lifekit._analysis.naming import Species, species_of
from lifekit._analysis.splitting import split
from lifekit._base.box import Box, bounding_box, intersection, padded
from lifekit._base.cells import Cell
from lifekit._base.errors import LimitError
from lifekit._base.progress import no_progress
from lifekit._base.rule import Rule
from lifekit._io.catalog import PatternLike, as_pattern
from lifekit._life.pattern import Pattern, pattern_of, rule_of
from lifekit._life.storage import CellSet, as_tiles

if TYPE_CHECKING:
    import pandas as pd

MAX_CELLS = 200_000

_SWELLING = 16  # cells by which an oscillator may swell, and so come to feel an edge of the grid
_MARGIN = 64  # cells around a view that are looked at too, since half a pond has no name


class Pass(NamedTuple):
    window: int
    reach: int  # how near two trails must come, to be one cluster
    max_cells: int  # A larger cluster is left to the later passes.


_FIRST_PASS = Pass(LONGEST_PERIOD, REACH, 1_000)  # a shuttle with its blocks
_LATER_PASSES = [
    Pass(16, REACH, 1_000),  # the same, with trouble on its way
    Pass(0, REACH, MAX_CELLS),  # each glider of a stream, or a block that is about to be hit
    Pass(16, REACH, MAX_CELLS),  # the halves of a pentadecathlon, without what is about to hit it
    Pass(4, 1, MAX_CELLS),  # a glider that brushes past a block
]

# What the first pass leaves is searched only if it looks settled: the later passes leave few of its
# cells active, and its population repeats within so many generations.
_MAX_ACTIVE_CELLS = 100
_LOOK_AHEAD = 4096


class Object(NamedTuple):
    """A row of `objects`, and its cells. Across a torus's seam, the box passes the far edge."""

    name: str
    apgcode: str | None
    kind: str
    period: int | None
    dx: int | None
    dy: int | None
    box: Box
    cells: frozenset[Cell]
    rule: Rule

    @property
    def label(self) -> str:
        """What a picture calls it: the name from `identify`, or else its apgcode or "active"."""
        if self.apgcode is None or self.period is None:
            return name_of_shape(self.cells, self.rule) or self.name
        species = Species(self.name, self.apgcode, self.kind, self.period)
        return name_of_species(species, self.rule) or self.name

    def row(self) -> tuple[object, ...]:
        facts = self.name, self.apgcode, self.kind, self.period, self.dx, self.dy
        return *facts, *self.box, len(self.cells)


_COLUMNS = ["name", "apgcode", "kind", "period", "dx", "dy", *Box._fields, "population"]


def objects(p: PatternLike) -> pd.DataFrame:
    """Return a row for each object in a pattern as it is now, in reading order.

    The columns are name, apgcode, kind, period, dx, dy, x, y, width, height and population. Cells
    that don't repeat when left alone have the name and the kind "active".

    >>> objects("gosper-glider-gun")["name"].tolist()
    ['active', 'active', 'block', 'block']
    """
    from lifekit._analysis.tables import data_frame

    rows = [each.row() for each in find_objects(as_pattern(p))]
    return data_frame(_COLUMNS, rows, optional=["period", "dx", "dy"])


def objects_in(p: Pattern, box: Box, max_cells: int = MAX_CELLS) -> list[Object]:
    """Return the objects that show in a box, except any that reach too far out of it to tell."""
    rule = rule_of(p)
    if rule.torus and p.population <= max_cells:
        found = find_objects(p, max_cells)  # All of it is needed, to see across the seams.
    else:
        area = padded(box, _MARGIN)
        if rule.torus:
            area = intersection(area, rule.grid(area)) or area  # The seam cuts objects too.
        found = find_objects(p.crop(area), max_cells)
        found = [each for each in found if _is_inside(padded(each.box, REACH), area)]
    return [each for each in found if CellSet(each.cells).crop(box).population > 0]


def _is_inside(box: Box, outer: Box) -> bool:
    return intersection(box, outer) == box


def find_objects(p: Pattern, max_cells: int = MAX_CELLS) -> list[Object]:
    """Return the objects in reading order, without pandas. Each live cell is in one of them."""
    if p.population > max_cells:
        raise LimitError(
            f"This pattern has too many cells to name its objects: the limit is {max_cells:,}. "
            "Take a part of it, as in p.crop(Box(0, 0, 500, 500))."
        )
    rule = rule_of(p)
    with no_progress():
        found, rest = _run_pass(_FIRST_PASS, p.cells, p)
        found_later: list[Object] = []
        active = rest
        for each_pass in _LATER_PASSES:
            named, active = _run_pass(each_pass, active, p)
            found_later += named
        found_later += _active_objects(active, rule)
        if rest and len(active) <= _MAX_ACTIVE_CELLS:
            found_later = _objects_if_settled(rest, rule) or found_later
    return sorted(found + found_later, key=lambda each: (each.box.y, each.box.x))


# The passes


def _run_pass(
    this_pass: Pass, cells: frozenset[Cell], whole: Pattern
) -> tuple[list[Object], frozenset[Cell]]:
    """Return the objects that a pass finds among some cells of a pattern, and the cells left."""
    window, reach, max_cells = this_pass
    rule = rule_of(whole)
    clusters = _clusters(cells, rule, window, reach)
    parts = list(_cycles_among([c for c in clusters if c.population <= max_cells], rule))
    if parts and reach < REACH:
        # What lies within reach of other cells must also be seen to go on unharmed.
        later = whole.evolve(window).cells
        parts = [part for part in parts if _cells(part, window, rule) <= later]
    found = [each for part in parts for each in _objects_of(part, 0, rule)]
    return found, cells.difference(*(each.cells for each in found)) if found else cells


def _active_objects(cells: frozenset[Cell], rule: Rule) -> Iterator[Object]:
    for cluster in _clusters(cells, rule, 0, REACH):
        own = frozenset(cluster.cells())
        yield Object("active", None, "active", None, None, None, _box(own, rule), own, rule)


def _clusters(cells: frozenset[Cell], rule: Rule, window: int, reach: int) -> list[Cluster]:
    if not cells:
        return []
    # Under a rule that explodes, a long trail would be huge, and would tell nothing.
    exploded = 4 * len(cells) + 1_000
    [clusters] = _batch_of(cells, rule).clusters(window, reach, exploded)
    return clusters


def _batch_of(cells: frozenset[Cell], rule: Rule) -> Batch:
    return Batch([as_tiles(CellSet(cells))], rule)


def _cycles_among(clusters: list[Cluster], rule: Rule) -> Iterator[Placed]:
    """Yield the cycle of each cluster that has one."""
    if rule.torus:
        clusters_unwrapped = [Cluster.of(unwrap(cluster.cells(), rule)) for cluster in clusters]
    else:
        clusters_unwrapped = clusters
    ruled_out = rule_out([c.shape for c in clusters_unwrapped], rule.unbounded, LONGEST_PERIOD)
    for cluster, unwrapped in zip(clusters, clusters_unwrapped, strict=True):
        # What has no cycle on the infinite grid may still have one with the help of an edge.
        if unwrapped.shape not in ruled_out or _may_feel_an_edge(unwrapped, rule):
            part = find_cycle(cluster, rule, LONGEST_PERIOD)
            if part:
                yield part


def _may_feel_an_edge(cluster: Cluster, rule: Rule) -> bool:
    if not rule.bounded:
        return False
    box = bounding_box(cluster.cells())
    assert box
    if rule.torus:
        sizes = [(box.width, rule.width), (box.height, rule.height)]
        return any(size + _SWELLING > around for size, around in sizes if around)
    swollen = padded(box, _SWELLING)
    return not _is_inside(swollen, rule.grid(swollen))


# What has settled


def _objects_if_settled(cells: frozenset[Cell], rule: Rule) -> list[Object] | None:
    """Return the objects that a census counts, if the cells are those and nothing else."""
    if not _population_repeats(cells, rule):
        return None
    outcome = settle(pattern_of(CellSet(cells), rule), _LOOK_AHEAD)
    if outcome.ash is None or outcome.generation > 0:
        return None
    found = [each for part in outcome.parts for each in _objects_of(part, -outcome.ash_at, rule)]
    return found if all((each.period or 0) <= LONGEST_PERIOD for each in found) else None


def _population_repeats(cells: frozenset[Cell], rule: Rule) -> bool:
    """Whether the population repeats from the start. Most that don't are soon seen to drift."""
    batch = _batch_of(cells, rule)
    first = np.append(len(cells), batch.step(LONGEST_PERIOD)[0])
    populations = first
    while True:
        period = trends.period_of(populations)
        if period and (populations[period:] == populations[:-period]).all():
            return True
        [latest] = batch.step(LONGEST_PERIOD)
        if len(populations) > _LOOK_AHEAD // 2 or not trends.have_like_ranges(first, latest):
            return False
        populations = np.append(populations, latest)


# From cycles to objects


def _objects_of(part: Placed, generation: int, rule: Rule) -> Iterator[Object]:
    """Yield the objects of a cycle, as they are that many generations later."""
    for cycle, x, y in split(part.cycle):
        cells = _cells(Placed(cycle, part.x + x, part.y + y), generation, rule)
        name, code, kind, period = species_of(cycle)
        yield Object(name, code, kind, period, cycle.dx, cycle.dy, _box(cells, rule), cells, rule)


def _cells(part: Placed, generation: int, rule: Rule) -> frozenset[Cell]:
    cells = part.cells(generation)
    return frozenset([rule.wrap(x, y) for x, y in cells] if rule.torus else cells)


def _box(cells: Collection[Cell], rule: Rule) -> Box:
    box = bounding_box(unwrap(cells, rule))
    assert box
    return box
