"""The action in a pattern: what is left when the spaceships that are leaving it are let go.

They are peeled off from the outside. A cluster that is the outermost on one side, and is a
spaceship that moves toward that side, is on its way out. So only the rim has to be identified.
"""

from collections import deque
from functools import lru_cache, reduce
from typing import NamedTuple

from lifekit._analysis.clusters import REACH, Cluster, clusters
from lifekit._analysis.cycles import Cycle, find_cycle
from lifekit._analysis.identify import name_of_species
from lifekit._analysis.naming import species_of
from lifekit._base.box import Box, bounding_box, intersection, padded, union
from lifekit._base.rule import Rule
from lifekit._display.explorer.connection.messages import Fleet, as_text
from lifekit._life.pattern import Pattern, rule_of, store_of

_MOST_CELLS = 60_000  # that are split into clusters
_AROUND_ORIGIN = 200  # cells around its start, in which the action of a bigger pattern is sought
_LONGEST_PERIOD = 12  # of a ship that is recognized
_BIGGEST_SHIP = 200  # cells
_SHIPS_PLACED = 40  # of a fleet. The others are only counted.


class Action(NamedTuple):
    box: Box | None
    fleets: list[Fleet]


class ActionFinder:
    """Finds the action of one run, anew only every few generations."""

    def __init__(self, start: Pattern) -> None:
        self._origin = start.bbox
        self._found: tuple[int, Action] | None = None

    def at(self, generation: int, p: Pattern) -> Action:
        # A bigger pattern costs more to search, and its box changes more slowly.
        lasts = min(4 + p.population // 50, 32)
        if self._found is None or not 0 <= generation - self._found[0] < lasts:
            self._found = generation, action(p, self._origin)
        return self._found[1]


def action(p: Pattern, origin: Box | None) -> Action:
    """Return the action of a pattern that began in `origin`. Where in doubt, it is all of it."""
    whole = Action(p.bbox, [])
    rule = rule_of(p)
    if not p.bbox or not origin or rule.bounded:
        return whole
    window = None if p.population <= _MOST_CELLS else padded(origin, _AROUND_ORIGIN)
    store = store_of(p).crop(window) if window else store_of(p)
    if store.population > _MOST_CELLS:
        return whole
    points = store.blocks().points()
    parts = [(Box(x, y, *_size(shape)), shape) for shape, x, y in clusters(points, points, rule)]
    if window:
        # The window has cut the clusters at its edge.
        parts = [part for part in parts if _within(padded(part[0], REACH), window)]
    box, fleets = _peeled(parts, rule, counted=not window)
    if box is None:
        return whole
    # What a window shows is all the action only if that keeps well inside it, and ships leave.
    if window and not (fleets and _within(box, padded(origin, _AROUND_ORIGIN // 2))):
        return whole
    return Action(box, fleets)


def _peeled(parts: list[tuple[Box, bytes]], rule: Rule, counted: bool) -> Action:
    """Return the box of what stays, and the ships that go, which may not be all."""

    def outermost_first(axis: int, sign: int) -> deque[tuple[Box, bytes]]:
        return deque(sorted(parts, key=lambda part: (-_reach(part[0], axis, sign), part)))

    # A side is an axis (0 for x, 1 for y) and a direction along it.
    sides = {(axis, sign): outermost_first(axis, sign) for axis in (0, 1) for sign in (-1, 1)}
    gone: dict[Box, Cycle] = {}
    before = None
    while before != len(gone):
        before = len(gone)
        for (axis, sign), queue in sides.items():
            while queue:
                box, shape = queue[0]
                if box not in gone:
                    cycle = _cycle(shape, rule)
                    if not cycle or sign * (cycle.dx, cycle.dy)[axis] <= 0:
                        break
                    gone[box] = cycle
                queue.popleft()
    if len(gone) == len(parts):
        return Action(None, [])
    fleets: dict[tuple[str, int, int], Fleet] = {}
    for box, cycle in reversed(gone.items()):
        species = species_of(cycle)
        name = name_of_species(species, rule) or species.name
        new = Fleet(name=name, heading=[cycle.dx, cycle.dy], count=0, counted=counted, boxes=[])
        fleet = fleets.setdefault((name, cycle.dx, cycle.dy), new)
        fleet["count"] += 1
        if fleet["count"] <= _SHIPS_PLACED:
            fleet["boxes"].append(as_text(box))
    stays = reduce(union, [queue[0][0] for queue in sides.values()])
    return Action(stays, list(fleets.values()))


def _reach(box: Box, axis: int, sign: int) -> int:
    """Return how far a box reaches toward a side."""
    start, length = (box.x, box.width) if axis == 0 else (box.y, box.height)
    return start + length if sign > 0 else -start


def _within(box: Box, outer: Box) -> bool:
    return intersection(box, outer) == box


@lru_cache(maxsize=1000)
def _size(shape: bytes) -> tuple[int, int]:
    box = bounding_box(Cluster(shape).cells())
    assert box
    return box.width, box.height


def _cycle(shape: bytes, rule: Rule) -> Cycle | None:
    cluster = Cluster(shape)
    if cluster.population > _BIGGEST_SHIP:
        return None
    placed = find_cycle(cluster, rule, _LONGEST_PERIOD)
    return placed.cycle if placed else None
