"""Proving that a pattern has settled: that it will never again be anything but its present objects.

A *proof attempt* has three steps, and fails if any of them does.

1. Run the pattern for a *window* of generations, and split it into clusters whose trails stay out
   of each other's reach. During the window, each cluster ran exactly as it would have alone.

2. Find that each cluster, alone, repeats with a period no longer than the window. The pattern is
   then *ash*: a set of cycles. It stays so unless two of them meet.

3. Show that no two ever meet. For this, the cycles are sorted into *velocity groups*.

   Between groups, each cycle is replaced by a box that holds all its phases and glides at its
   velocity. Whether two gliding boxes ever come within reach is a matter of arithmetic. So is
   whether one ever comes to a wall.

   Within a group, everything is back in the same relative place after the group's common period.
   So if nothing in it meets during one such period, nothing ever does. Usually the window has shown
   that already. If not, the rule is applied at each generation at which two boxes are in reach.

All that this assumes of the rule is that a cell depends on the 3×3 square around it, and that
empty space stays empty. A failed attempt proves nothing: the window may have been too short, or
two boxes may touch though their cells would miss. The search then tries again later.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifekit._analysis.batch import Batch
from lifekit._analysis.clusters import REACH, Cluster, torus_size
from lifekit._analysis.cycles import Cycle, Placed, find_cycle, time_to_wall
from lifekit._base.cells import Cell
from lifekit._base.rule import Rule
from lifekit._life.storage import TileSet


class Velocity(NamedTuple):
    """(dx, dy) cells in so many generations."""

    dx: int
    dy: int
    generations: int


AT_REST = Velocity(0, 0, 1)
NEVER = math.inf  # as a time. Every other time is an exact integer.

Span = tuple[int, int]  # the first and the last cell of a box along one axis
Edges = tuple[Span, Span]  # across and down


def find_ash(patterns: Sequence[TileSet], rule: Rule, window: int) -> "list[Ash | None]":
    """Take steps 1 and 2 for each pattern. Return its ash, or None if some cluster has no cycle."""
    return [_ash_of(found, rule, window) for found in Batch(patterns, rule).clusters(window)]


def _ash_of(clusters: list[Cluster], rule: Rule, window: int) -> "Ash | None":
    parts = []
    for cluster in clusters:
        part = find_cycle(cluster, rule, window)
        if part is None:
            return None
        parts.append(part)
    return Ash(parts, rule, window)


class Ash:
    """Cycles that ran side by side for `window` generations, without disturbing each other."""

    def __init__(self, parts: list[Placed], rule: Rule, window: int) -> None:
        self.parts = parts
        self._rule = rule
        self._window = window
        self._wraps_x, self._wraps_y = map(bool, torus_size(rule))
        self.velocity_groups: dict[Velocity, list[Placed]] = {}
        for part in parts:
            velocity = self._velocity_of(part.cycle) if part.cycle.moves else AT_REST
            self.velocity_groups.setdefault(velocity, []).append(part)

    def _velocity_of(self, cycle: Cycle) -> Velocity:
        """Return a velocity in lowest terms. Going around a torus leads nowhere, so counts as 0."""
        dx = 0 if self._wraps_x else cycle.dx
        dy = 0 if self._wraps_y else cycle.dy
        divisor = math.gcd(dx, dy, cycle.period)
        return Velocity(dx // divisor, dy // divisor, cycle.period // divisor)

    def cells(self, generation: int, parts: Iterable[Placed] | None = None) -> set[Cell]:
        """Return where the cycles put their cells that much later, or that much earlier."""
        cells: set[Cell] = set()
        for part in parts or self.parts:
            cells.update(part.cells(generation))
        if self._rule.torus:
            return {self._rule.wrap(x, y) for x, y in cells}
        return cells

    # Step 3, within a velocity group

    def no_meeting_within_groups(self, max_generations: int) -> bool:
        """Whether the cycles of each group are shown never to affect one another.

        It may follow a group for up to `max_generations`.
        """
        groups = self.velocity_groups.values()
        return all(self._never_collides(group, max_generations) for group in groups)

    def _never_collides(self, group: list[Placed], max_generations: int) -> bool:
        if len(group) == 1:
            return True
        if not any(part.cycle.moves for part in group):
            return True  # Each stays within the trail that it made during the window.
        period, _, _ = self.period_and_shift(group)
        if period <= self._window:
            return True  # The window has already covered a whole period.
        if period > max_generations:
            return False
        # Every cell is compared, since even a spark that harms neither might touch something else.
        return all(
            self._rule.step(self.cells(generation, group)) == self.cells(generation + 1, group)
            for generation in self._close_generations(group, period)
        )

    def _close_generations(self, group: list[Placed], period: int) -> Iterator[int]:
        """Yield, once each, the generations of a period at which two boxes may be in reach."""
        generations = np.arange(period)
        is_new = np.ones(period, np.bool_)
        ships_first = sorted(group, key=lambda part: not part.cycle.moves)
        for a, b in combinations(ships_first, 2):
            if not a.cycle.moves:
                return  # The rest stay within the trails that they made during the window.
            is_close = is_new.copy()
            axes = _edges(a), _edges(b), a.cycle.velocity, b.cycle.velocity, torus_size(self._rule)
            for span_a, span_b, speed_a, speed_b, around in zip(*axes, strict=True):
                least, most = _moves_into_reach(span_a, span_b)
                if around:
                    cells, time = (speed_a - speed_b).as_integer_ratio()
                    is_close &= (generations * cells // time - least) % around <= most - least
                else:  # They move alike along this axis.
                    is_close &= least <= 0 <= most
            is_new &= ~is_close
            yield from np.flatnonzero(is_close).tolist()

    def period_and_shift(self, group: list[Placed], in_place: bool = False) -> tuple[int, int, int]:
        """Return the period, dx and dy with which a whole velocity group repeats.

        On a torus, a group's cycles may go around at different speeds. It then repeats only when
        all are back in their places. `in_place` asks for that even if they go at the same speed.
        """
        cycles = {part.cycle for part in group}
        period = math.lcm(*(cycle.period for cycle in cycles))
        if self._rule.torus and (in_place or len({cycle.velocity for cycle in cycles}) > 1):
            period = math.lcm(period, *map(self._lap_time, cycles))
            velocity = self._velocity_of(group[0].cycle)
            period = self._shortest_period(group, period, velocity)
        else:
            cycle = group[0].cycle
            velocity = Velocity(cycle.dx, cycle.dy, cycle.period)
        return period, *_distance(velocity, period)

    def period_of_groups(self) -> int:
        """Return the time after which every group is itself again, and back around any torus."""
        groups = self.velocity_groups.values()
        return math.lcm(*(self.period_and_shift(group, in_place=True)[0] for group in groups))

    def _lap_time(self, cycle: Cycle) -> int:
        """Return the generations in which a cycle goes a whole number of times around a torus."""
        sizes = self._rule.width, self._rule.height
        laps = [speed / size for speed, size in zip(cycle.velocity, sizes, strict=True) if size]
        return math.lcm(*(laps_per_generation.denominator for laps_per_generation in laps))

    def _shortest_period(self, group: list[Placed], period: int, velocity: Velocity) -> int:
        """Evenly spaced spaceships on a torus take each other's places before a lap is over."""
        start = self.cells(0, group)

        def repeats_after(generations: int) -> bool:
            dx, dy = _distance(velocity, generations)
            return self.cells(generations, group) == {(x + dx, y + dy) for x, y in start}

        for ships in range(2, len(start) + 1):
            while period % ships == 0 and repeats_after(period // ships):
                period //= ships
        return period

    # Step 3, between velocity groups

    def first_meeting(self) -> float:
        """Return in how many generations a box first meets a wall or another group, or NEVER."""
        times = [NEVER]
        if self._rule.bounded:
            times += [time_to_wall(part, self._rule) for part in self.parts]
        groups = self.velocity_groups
        if len(groups) == 1:
            return min(times)
        boxes = {velocity: list(map(_edges, group)) for velocity, group in groups.items()}
        around = {velocity: _around(boxes[velocity]) for velocity in groups}
        smallest_first = sorted(groups, key=lambda velocity: len(groups[velocity]))
        for few, many in combinations(smallest_first, 2):
            velocity = _relative_velocity(few, many)
            for box in boxes[few]:
                # Most spaceships are clear of the whole other group, which takes a single test.
                if self._meeting_time(box, velocity, around[many]) != NEVER:
                    times += [self._meeting_time(box, velocity, other) for other in boxes[many]]
        return min(times)

    def last_overtaking(self) -> int:
        """Return in how many generations the faster groups have passed the slower, on both axes.

        From then on, each edge of the pattern's bounding box belongs to the same groups for good.
        """
        groups = self.velocity_groups
        around = {velocity: _around(list(map(_edges, groups[velocity]))) for velocity in groups}
        times = [0]
        for a, b in combinations(groups, 2):
            *speeds, generations = _relative_velocity(a, b)
            for moving, fixed, speed in zip(around[a], around[b], speeds, strict=True):
                if speed and (in_reach := _time_in_reach(moving, fixed, speed, generations)):
                    times.append(int(in_reach[1]) + 1)
        return max(times)

    def _meeting_time(self, moving: Edges, velocity: Velocity, fixed: Edges) -> float:
        """Return the first generation at which a gliding box is in reach of a fixed one, or NEVER.

        Along each axis it is in reach for one stretch of time, and the two stretches must overlap.
        Around a torus, it counts as always in reach.
        """
        (moving_x, moving_y), (fixed_x, fixed_y) = moving, fixed
        dx, dy, generations = velocity
        across = _ALWAYS if self._wraps_x else _time_in_reach(moving_x, fixed_x, dx, generations)
        if across is None:
            return NEVER
        down = _ALWAYS if self._wraps_y else _time_in_reach(moving_y, fixed_y, dy, generations)
        if down is None:
            return NEVER
        first = max(across[0], down[0])
        last = min(across[1], down[1])
        return first if first <= last else NEVER


_ALWAYS = (0, NEVER)


def _time_in_reach(
    moving: Span, fixed: Span, speed: int, generations: int
) -> tuple[int, float] | None:
    """Return the first and last generation, from now on, at which two spans are in reach.

    One of them moves by `speed` cells in so many `generations`.
    """
    least, most = _moves_into_reach(moving, fixed)
    if speed == 0:
        return _ALWAYS if least <= 0 <= most else None
    if speed < 0:  # Look in a mirror.
        speed = -speed
        least, most = -most, -least
    if most < 0:
        return None
    first = (least * generations + speed - 1) // speed  # rounded up
    return max(first, 0), most * generations // speed


def _moves_into_reach(moving: Span, fixed: Span) -> tuple[int, int]:
    """Return the least and the most by which one span can move, and be in reach of another."""
    return fixed[0] - REACH - moving[1], fixed[1] + REACH - moving[0]


def _edges(part: Placed) -> Edges:
    x, y, width, height = part.cycle.box
    left = part.x + x
    top = part.y + y
    return (left, left + width - 1), (top, top + height - 1)


def _around(boxes: list[Edges]) -> Edges:
    across, down = zip(*boxes, strict=True)
    lefts, rights = zip(*across, strict=True)
    tops, bottoms = zip(*down, strict=True)
    return (min(lefts), max(rights)), (min(tops), max(bottoms))


def _distance(velocity: Velocity, generations: int) -> tuple[int, int]:
    dx, dy, period = velocity
    return dx * generations // period, dy * generations // period


def _relative_velocity(a: Velocity, b: Velocity) -> Velocity:
    """Return the velocity of `a` as `b` sees it."""
    dx = a.dx * b.generations - b.dx * a.generations
    dy = a.dy * b.generations - b.dy * a.generations
    return Velocity(dx, dy, a.generations * b.generations)
