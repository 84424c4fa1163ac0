"""A student's step function as an engine."""

import re

from lifekit._base.arguments import StepFunction
from lifekit._base.cells import Cell, as_cells
from lifekit._base.errors import LimitError, PatternError, digits, quoted
from lifekit._base.limits import MAX_LISTED_CELLS
from lifekit._base.rule import Rule
from lifekit._life.storage import Store

# What Python says when a function takes its set of cells for an array.
_AS_AN_ARRAY = re.compile("'set' object (is not subscriptable|has no attribute '(shape|astype)')")


def next_cells_by(using: StepFunction, store: Store, rule: Rule) -> set[Cell]:
    """Call a step function. Cells are copied both ways, since it may change or keep them."""
    if store.population > MAX_LISTED_CELLS:
        raise LimitError(
            f"A step function gets its cells as a set, and {digits(store.population)} cells are "
            f"past the limit of {MAX_LISTED_CELLS:,}. Leave out using=, or take a part: crop(box)."
        )
    cells = set(store)
    try:
        result = using(cells)
    except (AttributeError, TypeError) as error:
        if _AS_AN_ARRAY.match(str(error)):
            error.add_note(
                "A step function gets a set of (x, y) cells. For one that steps an array, write "
                "using=lifekit.classic.on_array(my_step, 20), and for a list of lists use on_lists."
            )
        raise
    name = getattr(using, "__name__", type(using).__name__)
    if result is None:
        raise PatternError(f"{name} returned None. End it with `return` and the next set of cells.")
    try:
        cells = as_cells(result)
    except PatternError as error:
        raise PatternError(f"{name} must return a set of (x, y) cells. {error}") from None
    if rule.bounded and (strays := [cell for cell in cells if not rule.holds(*cell)]):
        axes = ("x", rule.left, rule.width), ("y", rule.top, rule.height)
        ranges = [f"{axis} runs from {low} to {low + size - 1}" for axis, low, size in axes if size]
        raise PatternError(
            f"{name} returned the cell {quoted(min(strays))}, which is off the grid of {rule}, "
            f"where {' and '.join(ranges)}. Keep the function's cells on the grid, or put the "
            f'pattern on the infinite one: with_rule("{rule.unbounded}").'
        )
    return cells
