"""Pattern: an immutable set of live cells together with its rule."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifekit._base.box import Box, as_box, as_cell, intersection
from lifekit._base.cells import Cell, as_cells, refuse_several_patterns
from lifekit._base.errors import LimitError, PatternError, digits, quoted
from lifekit._base.limits import MAX_ARRAY_AREA, MAX_LISTED_CELLS
from lifekit._base.numbers import generation_count, whole
from lifekit._base.rule import LIFE, Rule, parse_rule
from lifekit._life.canonical import canonical_cells
from lifekit._life.engines.run import Run
from lifekit._life.storage import (
    FEW_CELLS,
    Blocks,
    CellSet,
    Operator,
    Store,
    best_store,
    combine,
    equal,
    pickling,
    wrapped,
)

PICKLE_VERSION = 1


class Pattern:
    """Live cells on a grid, and the rule that they follow. x runs right and y runs down.

    A pattern never changes: every method returns a new one. Two patterns are equal when their
    cells and their rules are. `|`, `&`, `-` and `^` combine patterns like sets.

    >>> blinker = Pattern([(0, 1), (1, 1), (2, 1)])
    >>> sorted(blinker.evolve())
    [(1, 0), (1, 1), (1, 2)]
    """

    __module__ = "lifekit"  # the name that pickles record
    __slots__ = ("_cells", "_description", "_name", "_rule", "_store")

    _store: Store
    _cells: frozenset[Cell] | None  # once they have been listed
    _rule: Rule
    _name: str | None
    _description: str | None

    def __init__(
        self, cells: Iterable[Cell] = (), *, rule: str = "B3/S23", name: str | None = None
    ) -> None:
        parsed = parse_rule(rule)
        if name is not None and not isinstance(name, str):
            raise PatternError(f'A name is text, such as "my glider", not {quoted(name)}.')
        if not isinstance(cells, Pattern):
            self._fill(CellSet(frozenset(as_cells(cells))), parsed, name, None)
        elif parsed == LIFE and cells._rule != LIFE:
            raise PatternError(
                f"That pattern's rule is {cells.rule}. Keep it with rule={cells.rule!r}, "
                'or change it with with_rule("B3/S23").'
            )
        else:
            self._fill(cells._store, parsed, name, None)

    def _fill(self, store: Store, rule: Rule, name: str | None, description: str | None) -> None:
        box = store.bbox if rule.bounded else None
        if box and intersection(box, rule.grid(box)) != box:
            raise PatternError(_outside_grid(box, rule))
        self._store = best_store(store)
        self._rule = rule
        self._name = name
        self._description = description
        self._cells = self._store.cells if isinstance(self._store, CellSet) else None

    def _with(self, store: Store) -> Pattern:
        return pattern_of(store, self._rule, self._name, self._description)

    @classmethod
    def from_array(cls, array: ArrayLike, *, rule: str = "B3/S23") -> Pattern:
        """Make a pattern from a grid of 0 and 1, where `array[y, x]` is the cell (x, y).

        Under a rule with a bounded grid, the array is centered on that grid.
        """
        parsed = parse_rule(rule)
        alive = _as_grid(array)
        x, y = _corner_on_grid(alive, parsed)
        return cls(pattern_of(best_store(Blocks.from_array(alive, x, y)), parsed), rule=rule)

    # What it is

    @property
    def cells(self) -> frozenset[Cell]:
        """The live cells, as (x, y) pairs."""
        if self._cells is None:
            self._cells = frozenset(self)
        return self._cells

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._store.population

    @property
    def bbox(self) -> Box | None:
        """The smallest box that holds every live cell, or None if there is none."""
        return self._store.bbox

    @property
    def grid(self) -> Box | None:
        """The whole torus or walled grid, or None if it is unbounded in either direction."""
        rule = self._rule
        if not rule.width or not rule.height:
            return None
        return Box(rule.left, rule.top, rule.width, rule.height)

    @property
    def rule(self) -> str:
        """The rule, such as "B3/S23" or "B36/S23:T60,40"."""
        return str(self._rule)

    @property
    def name(self) -> str | None:
        """The name, if it has one."""
        return self._name

    @property
    def description(self) -> str | None:
        """The comments of the file or catalog entry that it came from, if any."""
        return self._description

    # Other patterns

    def evolve(self, generations: int = 1) -> Pattern:
        """Return the pattern that many generations later. 10**30 is as exact as 1."""
        run = Run(self._store, self._rule)
        run.advance(generation_count(generations))
        return self._with(run.snapshot())

    def shift(self, dx: int, dy: int) -> Pattern:
        """Move the pattern `dx` cells right and `dy` cells down. On a torus it wraps around."""
        moved = self._store.shift(whole(dx, "dx"), whole(dy, "dy"))
        return self._with(wrapped(moved, self._rule))

    def rotate(self, turns: int = 1) -> Pattern:
        """Turn clockwise by quarter turns, keeping the top-left corner of the bounding box."""
        quarters = whole(turns, "turns")
        if quarters and quarters % 90 == 0:
            raise PatternError(
                f"rotate counts quarter turns, not degrees. For {quoted(quarters)}°, "
                f"use rotate({quarters // 90 % 4})."
            )
        store = self._store
        for _ in range(quarters % 4):
            store = store.transpose().mirror()
        return self._at_own_corner(store)

    def flip(self, axis: Literal["x", "y"]) -> Pattern:
        """Swap left and right ("x") or top and bottom ("y"), within the same bounding box."""
        if not isinstance(axis, str) or axis.lower() not in ("x", "y"):
            raise PatternError(
                f'Use flip("x") to swap left and right, or flip("y") to swap top and bottom, '
                f"not flip({quoted(axis)})."
            )
        if axis.lower() == "x":
            return self._at_own_corner(self._store.mirror())
        return self._at_own_corner(self._store.transpose().mirror().transpose())

    def _at_own_corner(self, store: Store) -> Pattern:
        if self.bbox is None or store.bbox is None:
            return self
        return self._with(store.shift(self.bbox.x - store.bbox.x, self.bbox.y - store.bbox.y))

    def canonical(self) -> Pattern:
        """Return one pattern for all the turns, flips and shifts that the rule and grid allow.

        That makes "the same shape" a dict key. Other phases of an oscillator are other shapes.
        """
        return self._with(CellSet(frozenset(canonical_cells(list(self), self._rule))))

    def crop(self, box: Box) -> Pattern:
        """Keep only the cells inside `box`, where they are."""
        return self._with(self._store.crop(as_box(box)))

    def with_rule(self, rule: str) -> Pattern:
        """Return the same cells under another rule."""
        return pattern_of(self._store, parse_rule(rule), self._name, self._description)

    def _combine(self, operator: Operator, other: object) -> Pattern:
        if not isinstance(other, Pattern):
            refuse_several_patterns(other)
            raise PatternError(
                f"Both sides of {operator} must be patterns, and {quoted(other)} isn't one. "
                "Use Pattern(cells) for cells, or pattern(name) for a catalog name."
            )
        if other._rule != self._rule:
            raise PatternError(
                f"These patterns have different rules, {self.rule} and {other.rule}. "
                f"Give the second the rule of the first: with_rule({self.rule!r})."
            )
        return pattern_of(combine(self._store, operator, other._store), self._rule)

    def __or__(self, other: Pattern) -> Pattern:
        return self._combine("|", other)

    def __and__(self, other: Pattern) -> Pattern:
        return self._combine("&", other)

    def __sub__(self, other: Pattern) -> Pattern:
        return self._combine("-", other)

    def __xor__(self, other: Pattern) -> Pattern:
        return self._combine("^", other)

    def __add__(self, other: object) -> NoReturn:
        raise TypeError("Patterns are joined with |, as in a | b, and not with +.")

    # Other forms

    def to_array(self, box: Box | None = None) -> NDArray[np.uint8]:
        """Return the bounding box, or `box`, as an array of 0 and 1 indexed [y, x]."""
        box = (self.bbox or Box(0, 0, 0, 0)) if box is None else as_box(box)
        if max(box.width, 1) * max(box.height, 1) > MAX_ARRAY_AREA:
            raise LimitError(
                f"An array of {digits(box.width)} × {digits(box.height)} cells is past the limit "
                f"of {MAX_ARRAY_AREA:,}. Take a part with crop(box) or to_array(box)."
            )
        return self._store.array(box)

    def to_rle(self) -> str:
        """Return the pattern as RLE text, which `parse` and other Life programs read."""
        from lifekit._io.formats.rle import to_rle

        return to_rle(self)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        from lifekit._display.thumbnail import mimebundle

        return mimebundle(self)

    def __repr__(self) -> str:
        name = "" if self._name is None else f" {quoted(self._name)}"
        box = self.bbox
        size = f" in {digits(box.width)} × {digits(box.height)}" if box else ""
        cells = "1 cell" if self.population == 1 else f"{digits(self.population)} cells"
        return f"<Pattern{name}: {cells}{size}, rule {self.rule}>"

    # As a value. There is no __len__: it overflows, and pandas would take a pattern for a column.

    def __contains__(self, cell: object) -> bool:
        return as_cell(cell) in self._store

    def __iter__(self) -> Iterator[Cell]:
        if self.population > MAX_LISTED_CELLS:
            raise LimitError(
                f"Listing {digits(self.population)} cells is past the limit of "
                f"{MAX_LISTED_CELLS:,}. Use population, bbox or show(), or list a part: crop(box)."
            )
        return iter(self._store)

    def __bool__(self) -> bool:
        return self.population > 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._rule == other._rule and equal(self._store, other._store)

    def __hash__(self) -> int:
        if self.population <= FEW_CELLS:
            return hash((self._rule, self.cells))
        return hash((self._rule, self.population, self.bbox))

    def __getstate__(self) -> dict[str, Any]:
        about = {"rule": self.rule, "name": self._name, "description": self._description}
        return {"version": PICKLE_VERSION, **about, **pickling.flatten(self._store)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > PICKLE_VERSION:
            raise PatternError(
                f"This pattern was pickled by a newer lifekit (format {state['version']}). "
                "Upgrade lifekit to open it."
            )
        store = pickling.unflatten(state)
        self._fill(store, parse_rule(state["rule"]), state["name"], state["description"])


# The rest of the package reaches a pattern's parts through these three functions alone.


def pattern_of(
    store: Store, rule: Rule, name: str | None = None, description: str | None = None
) -> Pattern:
    pattern = Pattern.__new__(Pattern)
    pattern._fill(store, rule, name, description)
    return pattern


def store_of(p: Pattern) -> Store:
    return p._store


def rule_of(p: Pattern) -> Rule:
    return p._rule


def _outside_grid(box: Box, rule: Rule) -> str:
    def spans(box: Box) -> str:
        axes = []
        if rule.width:
            axes.append(("x", box.x, box.width))
        if rule.height:
            axes.append(("y", box.y, box.height))
        return " and ".join(
            f"{axis} from {digits(start, '')} to {digits(start + length - 1, '')}"
            for axis, start, length in axes
        )

    grid = rule.grid(box)
    remedy = "Use a bigger grid."
    if box.width <= grid.width and box.height <= grid.height:
        dx = grid.x + (grid.width - box.width) // 2 - box.x
        dy = grid.y + (grid.height - box.height) // 2 - box.y
        shift = f"shift({digits(dx, '')}, {digits(dy, '')})"
        remedy = f"Use a bigger grid, or move them: {shift} would center them."
    return f"The grid of {rule} has {spans(grid)}, but the cells have {spans(box)}. {remedy}"


def _corner_on_grid(alive: NDArray[np.bool_], rule: Rule) -> Cell:
    """Return where an array starts: centered on each bounded axis, and at 0 on any other."""
    height, width = alive.shape
    grid = rule.grid(Box(0, 0, width, height))
    if width > grid.width or height > grid.height:
        raise PatternError(
            f"This array is {width:,} wide and {height:,} high, which is more than the grid of "
            f"{rule}. An array's shape is (height, width). Use a bigger grid, or a smaller array."
        )
    x = -(width // 2) if rule.width else 0
    y = -(height // 2) if rule.height else 0
    return x, y


def _as_grid(array: Any) -> NDArray[np.bool_]:
    try:
        grid = np.asarray(array.toarray() if hasattr(array, "toarray") else array)
    except ValueError:
        raise PatternError("The rows of a grid must all have the same length.") from None
    if grid.ndim != 2:
        raise PatternError(
            "from_array takes a two-dimensional grid of 0 and 1, such as [[0, 1], [1, 1]], "
            f"not {quoted(array)}. For (x, y) pairs use Pattern(cells), and for text parse(text)."
        )
    try:
        alive: NDArray[np.bool_] = grid == 1
        odd = ~alive & (grid != 0)
    except TypeError:  # pandas's NA can't be compared
        raise PatternError("This grid has missing values. Make them dead: fillna(0).") from None
    if odd.any():
        raise PatternError(
            f"A grid holds only 0 and 1, or False and True, not {quoted(grid[odd].tolist()[0])}. "
            "Say which cells are alive, as in from_array(grid > 0), "
            "or use Pattern(cells) for (x, y) pairs."
        )
    return alive
