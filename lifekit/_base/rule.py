"""A rule: the next state for each 3×3 neighborhood, on the infinite grid or a bounded one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from lifekit._base import neighborhoods
from lifekit._base.box import Box
from lifekit._base.cells import Cell
from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._base.limits import MAX_GRID_SIDE
from lifekit._base.neighborhoods import BITS, NEIGHBORHOODS, NeighborCounts, Neighbors, Symmetry
from lifekit._base.rule_names import rule_named, why_ambiguous, why_unknown
from lifekit._base.rulestrings import Misspelling, read_table, spell


@dataclass(frozen=True)
class Rule:
    """A table (see neighborhoods.py) and a grid. A `width` or `height` of 0 is unbounded.

    An empty neighborhood always stays dead, so only the cells near live ones need looking at.
    """

    table: int
    width: int = 0
    height: int = 0
    torus: bool = False

    def __str__(self) -> str:
        if not self.bounded:
            return spell(self.table)
        kind = "T" if self.torus else "P"
        return f"{spell(self.table)}:{kind}{self.width},{self.height}"

    # The table

    @cached_property
    def outcomes(self) -> tuple[bool, ...]:
        """The table as a sequence: the next state for each neighborhood from 0 to 511."""
        return tuple(neighborhoods.next_state(self.table, n) for n in NEIGHBORHOODS)

    @cached_property
    def counts(self) -> NeighborCounts | None:
        """The counts for birth and survival, or None if a count of eight doesn't decide."""
        return neighborhoods.counts_of(self.table)

    @cached_property
    def neighbors(self) -> Neighbors:
        """The offsets of a cell's neighbors: all eight where `counts` decide, else those used."""
        if self.counts:
            return neighborhoods.MOORE
        return neighborhoods.neighbors_of(self.table)

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The turns and flips that the table keeps, whatever the shape of the grid."""
        return neighborhoods.symmetries_of(self.table)

    def neighborhoods_near(self, cells: Iterable[Cell]) -> dict[Cell, int]:
        """Return the neighborhood of each cell on the grid that is alive or next to a live one."""
        near: dict[Cell, int] = defaultdict(int)
        for x, y in cells:
            for (dx, dy), bit in BITS.items():
                near[x - dx, y - dy] += bit
        if not self.bounded:
            return near
        on_grid: dict[Cell, int] = defaultdict(int)
        for cell, neighborhood in near.items():
            wrapped = self.wrap(*cell)
            if self.holds(*wrapped):
                on_grid[wrapped] += neighborhood
        return on_grid

    def step(self, cells: Iterable[Cell]) -> set[Cell]:
        """Return the next generation, for any table and on any grid."""
        outcomes = self.outcomes
        near = self.neighborhoods_near(cells)
        return {cell for cell, neighborhood in near.items() if outcomes[neighborhood]}

    # The grid

    @property
    def bounded(self) -> bool:
        return bool(self.width or self.height)

    @cached_property
    def unbounded(self) -> "Rule":
        """The same table on the infinite grid."""
        return Rule(self.table)

    @property
    def left(self) -> int:
        return -(self.width // 2)

    @property
    def top(self) -> int:
        return -(self.height // 2)

    def grid(self, around: Box) -> Box:
        """Return the grid's cells, taking the extent of `around` on an unbounded axis."""
        x, width = (self.left, self.width) if self.width else (around.x, around.width)
        y, height = (self.top, self.height) if self.height else (around.y, around.height)
        return Box(x, y, width, height)

    def holds(self, x: int, y: int) -> bool:
        """Whether (x, y) is on the grid."""
        across = not self.width or 0 <= x - self.left < self.width
        down = not self.height or 0 <= y - self.top < self.height
        return across and down

    def wrap(self, x: int, y: int) -> Cell:
        """Return the cell that (x, y) stands for on a torus. Any other grid leaves it as it is."""
        if not self.torus:
            return x, y
        return (
            (x - self.left) % self.width + self.left if self.width else x,
            (y - self.top) % self.height + self.top if self.height else y,
        )


# Golly puts these words after a rule's name, to give its cells more states that only mark them.
_STATES_BY_SUFFIX = {"history": 7, "super": 26}
# Unicode's full-width forms are a copy of printable ASCII, at a fixed distance from it.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_FULL_WIDTH[ord("。")] = ord(".")
_GRID = re.compile(r"(?P<kind>[tp])(?P<width>[0-9]{1,30})(?:,(?P<height>[0-9]{1,30}))?")


def parse_rule(text: Any) -> Rule:
    """Read a rule in any usual spelling, or by its name, with its grid after a colon."""
    if not isinstance(text, str):
        raise PatternError(f'A rule is text, such as "B3/S23" or "HighLife", not {quoted(text)}.')
    return _parse(text)


def rule_in_file(text: str) -> tuple[Rule, int]:
    """Return the rule that a file gives, and how many states its cells are written in."""
    spelling, states = _without_states(full_width_to_ascii(text).partition(":")[0])
    if doubt := why_ambiguous(spelling):
        raise PatternError(f"The rule {quoted(text)} {doubt}")
    return _parse(text), states


def _without_states(spelling: str) -> tuple[str, int]:
    """Split "LifeHistory" into "Life" and its 7 states."""
    spelling = spelling.strip()
    for suffix, states in _STATES_BY_SUFFIX.items():
        if spelling.lower().endswith(suffix):
            return spelling[: -len(suffix)].strip(), states
    return spelling, 2


def full_width_to_ascii(text: str) -> str:
    """Turn the full-width characters of Chinese and Japanese keyboards into ASCII."""
    return text.translate(_FULL_WIDTH)


@lru_cache(maxsize=256)
def _parse(text: str) -> Rule:
    spelling, colon, grid = full_width_to_ascii(text).partition(":")
    spelling, _ = _without_states(spelling)
    try:
        table = read_table(rule_named(spelling) or spelling)
    except Misspelling as mistake:
        raise PatternError(f"The rule {quoted(text)} {mistake}") from None
    if table is None:
        raise PatternError(f"The rule {quoted(text)} {why_unknown(spelling)}")
    rule = _on_grid(Rule(table), grid, text) if colon else Rule(table)
    if neighborhoods.next_state(table, 0):
        raise PatternError(f"The rule {quoted(text)} {_why_no_b0(rule, spelling)}")
    return rule


def _on_grid(rule: Rule, grid: str, text: str) -> Rule:
    match = _GRID.fullmatch("".join(grid.lower().split()))
    if not match:
        raise PatternError(
            f"The grid of the rule {quoted(text)} isn't supported. "
            'Use a torus, such as ":T60,40", or dead walls, such as ":P60,40".'
        )
    width = int(match["width"])
    height = int(match["height"] or width)
    if max(width, height) > MAX_GRID_SIDE:
        raise LimitError(
            f"The grid of the rule {quoted(text)} is past the limit of {MAX_GRID_SIDE:,} cells "
            "a side. Use 0 for an unbounded side."
        )
    if not width and not height:
        return rule
    return replace(rule, width=width, height=height, torus=match["kind"] == "t")


def _why_no_b0(rule: Rule, spelling: str) -> str:
    if spelling.lower().startswith("w"):
        family = "is an odd Wolfram rule: three dead cells give a live one, as under B0."
        remedy = "Use an even number"
    else:
        family = "has B0: a cell with no live neighbors is born."
        remedy = "Use a rule without B0"
    if rule.width and rule.height:
        reason = "lifekit's engines look only near live cells, on a bounded grid too."
    else:
        reason = "Infinitely many cells would be born at once."
    size = f"{rule.width or 64}, {rule.height or 64}"
    return (
        f"{family} {reason} {remedy}, or write the step for an array yourself, and give it as "
        f"using=lifekit.classic.on_array(my_step, {size})."
    )


LIFE = _parse("B3/S23")


def rule_for_step(text: Any, cells: object) -> Rule:
    """Return the rule that `step` applies to `cells`, which may be a Pattern with its own."""
    if isinstance(text, int | float):
        raise PatternError(
            f"step takes one step, and its second argument is a rule. For {text} generations, "
            f"use a loop or Pattern(cells).evolve({text})."
        )
    rule = parse_rule(text)
    if rule.bounded:
        raise PatternError(
            f"step knows only the infinite grid. Use Pattern(cells, rule={str(rule)!r}).evolve()."
        )
    own = getattr(cells, "rule", None)
    if isinstance(own, str) and own != str(rule):
        raise PatternError(
            f"This pattern's rule is {own}, but step would apply {rule}. Use p.evolve()."
        )
    return rule
