"""Naming the bug in a step function, from what it does to the samples.

Each usual bug has a model that behaves as a function with that bug would. A bug is named only if
its model explains every result. Only behavior can be seen, so where two slips behave alike, as a
wrong count and a wrong threshold can, the hint names both or says only what was seen.

A function that follows the wrong rule is the business of _table_bugs.py. The models here are for
the other bugs: in the order of its work, at the edges of its grid, or far from (0, 0).
"""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace
from functools import partial
from itertools import product

from lifekit._base.box import Box, bounding_box, padded, union
from lifekit._base.cells import Cell
from lifekit._base.neighborhoods import BITS
from lifekit._base.rule import Rule
from lifekit.exercises._feedback import causes
from lifekit.exercises._models import SQUARE, Cells, box_of, moved
from lifekit.exercises._samples import AT_CENTER, CENTER, FAR, next_generation
from lifekit.exercises._table_bugs import Results, describe_table, table_bugs, table_followed

Attempt = Callable[[Cells], Set[Cell] | None]  # gives None where the function gave no cells
StepModels = Iterator[tuple[Callable[[Cells], Set[Cell]], str]]  # each with its hint

UPDATES_IN_PLACE = (
    "Your function is updating in place: it looks at neighbors that it has already changed. "
    "Read from the old generation, and write to a new one."
)
_CALLS_REPEATED = 10
_WRAPS = (
    "Your grid wraps around: what leaves by one edge comes back at the other, but {}. "
    "That is what `%` and `np.roll` do, and an index of -1, which means the last item."
)
_NO_EDGES = _WRAPS.format("the infinite grid has no edges")


def diagnose(results: Results, attempt: Attempt, rule: Rule) -> list[str]:
    """Return the lines that name the bug of a wrong step function, or none if none is sure."""
    if any(attempt(cells) != results[cells] for cells in list(results)[:_CALLS_REPEATED]):
        return [
            "Your function gives different results when it gets the same pattern again. Either it "
            "keeps something from one call to the next, or it uses chance."
        ]
    if all(got == set() for got in results.values()):
        return [
            "Your function returns no cells, whatever it is given. Look at the counts: either they "
            "are wrong, or the test of them is, or the cells that pass it never reach the result. "
            "If you `print` them, what it prints for the pattern below will be shown here."
        ]
    named = _explaining(_whole_pattern_bugs(results, rule), results)
    named += _explaining(_edge_bugs(rule) if rule.bounded else _own_box_wraps(rule), results)
    table = table_followed(results, rule)
    if table is not None:
        named += table_bugs(table, rule)
    if named:
        return causes(named)
    if table is not None:
        return describe_table(table, rule)
    if rule.bounded:
        return _place_bugs_on_grid(results, attempt, rule)
    return _place_bugs(results, attempt, rule)


def _explaining(models: StepModels, results: Results) -> list[str]:
    biggest_first = sorted(results, key=len, reverse=True)  # They rule out most models at once.
    return [
        hint
        for model, hint in models
        if all(model(cells) == results[cells] for cells in biggest_first)
    ]


def neighborhood_of(cell: Cell, cells: Set[Cell], rule: Rule) -> int:
    x, y = cell
    return sum(bit for (dx, dy), bit in BITS.items() if rule.wrap(x + dx, y + dy) in cells)


def _whole_pattern_bugs(results: Results, rule: Rule) -> StepModels:
    yield (
        lambda cells: {(y, x) for x, y in next_generation(cells, rule)},
        "Your function swaps x and y. A cell is (x, y), but a list of rows is indexed [y][x].",
    )

    def looks_up_swapped(cells: Cells) -> Set[Cell]:
        swapped = [(y, x) for x, y in cells if rule.holds(y, x)]
        return rule.step(swapped) & rule.neighborhoods_near(cells).keys()

    yield looks_up_swapped, "Your function looks up `(y, x)` in the set, where a cell is `(x, y)`."
    yield (
        lambda cells: set(_inside(box_of(cells), next_generation(cells, rule))),
        "Your function looks only inside the bounding box. Cells can be born just outside it.",
    )

    def whole_grid(cells: Cells) -> Iterable[Cell]:
        # If a scan of the whole grid gave her result, it met no live cell anywhere else.
        near = rule.neighborhoods_near(cells.union(results[cells] or ()))
        return _inside(rule.grid(padded(box_of(cells), 1)), near)

    def in_place(cells: Cells, visited: Callable[[Cells], Iterable[Cell]], axis: int) -> Set[Cell]:
        now = set(cells)
        for cell in sorted(visited(cells), key=lambda cell: (cell[axis], cell)):
            if rule.outcomes[neighborhood_of(cell, now, rule)]:
                now.add(cell)
            else:
                now.discard(cell)
        return now

    for visited, axis in product((rule.neighborhoods_near, whole_grid), (0, 1)):
        yield partial(in_place, visited=visited, axis=axis), UPDATES_IN_PLACE


def _own_box_wraps(rule: Rule) -> StepModels:
    yield lambda cells: _step_on_torus(cells, box_of(cells), rule), _NO_EDGES


def _step_on_torus(cells: Cells, box: Box, rule: Rule) -> Set[Cell]:
    torus = replace(rule, width=box.width, height=box.height, torus=True)
    dx, dy = torus.left - box.x, torus.top - box.y
    return moved(torus.step(moved(cells, dx, dy)), -dx, -dy)


def _edge_bugs(rule: Rule) -> StepModels:
    def seeing_copies(columns: list[int], rows: list[int]) -> Callable[[Cells], Set[Cell]]:
        """Model the edges by laying copies of the grid around it, at these offsets in grids."""
        shifts = {(i * rule.width, j * rule.height) for i in columns for j in rows} - {(0, 0)}
        without_wrapping = replace(rule, torus=False)

        def model(cells: Cells) -> Set[Cell]:
            border = [cell for cell in cells if not _is_inner(cell, rule)]  # No others are seen.
            copies = {cell for shift in shifts for cell in moved(border, *shift)}
            return without_wrapping.step(cells | copies)

        return model

    wraps = [-1, 0, 1]
    walled = [0]
    wraps_backward = [-1, 0]
    wanted = "A torus wraps at all four edges." if rule.torus else "This grid has dead walls."
    yield (
        rule.unbounded.step,
        f"Your function ignores the edges, as if the grid were infinite. {extent(rule)}",
    )
    yield seeing_copies(wraps, wraps), _WRAPS.format("this grid has dead walls")
    yield seeing_copies(walled, walled), "Your grid has dead walls, but a torus wraps around."
    if rule.width and rule.height:
        yield seeing_copies(wraps, walled), f"Your grid wraps only from side to side. {wanted}"
        yield seeing_copies(walled, wraps), f"Your grid wraps only from top to bottom. {wanted}"
    yield (
        seeing_copies(wraps_backward, wraps_backward),
        "Your first row and column see the last ones, but not the other way around. That is what "
        f"an index of -1 does: it means the last item. {wanted}",
    )

    def border_cleared(cells: Cells) -> set[Cell]:
        return {cell for cell in next_generation(cells, rule) if _is_inner(cell, rule)}

    def border_kept(cells: Cells) -> set[Cell]:
        return border_cleared(cells) | {cell for cell in cells if not _is_inner(cell, rule)}

    skipped = "Your function leaves out the outermost rows and columns. They follow the rule too."
    yield border_cleared, skipped
    yield border_kept, skipped


def _place_bugs_on_grid(results: Results, attempt: Attempt, rule: Rule) -> list[str]:
    """See whether what is wrong is only where the grid lies, or only its edges."""
    dx, dy = -rule.left, -rule.top

    def is_right_when_numbered_from_0(cells: Cells) -> bool:
        return attempt(moved(cells, dx, dy)) == moved(next_generation(cells, rule), dx, dy)

    if (dx, dy) != (0, 0) and all(map(is_right_when_numbered_from_0, results)):
        return [f"Your function numbers its grid from 0, but this one is centered. {extent(rule)}"]

    has_an_inside = rule.holds(-2, -2) and rule.holds(2, 2)
    if not has_an_inside:
        return []
    for cells, got in results.items():
        if got is None or any(_is_inner(cell, rule) for cell in next_generation(cells, rule) ^ got):
            return []
    return ["Your function is right inside the grid, and wrong only at its edges."]


def _place_bugs(results: Results, attempt: Attempt, rule: Rule) -> list[str]:
    """See whether small patterns go wrong only because of where they are."""
    failed = {cells for cells, got in results.items() if got != next_generation(cells, rule)}
    if failed & set(AT_CENTER) or all(len(cells) > len(SQUARE) for cells in failed):
        return []
    if dropped := _explaining(_negative_bugs(rule), results):
        return dropped[:1]

    reach = bounding_box([cell for got in results.values() for cell in got or ()])
    if reach and _wraps_around(reach, attempt, rule):
        return [_NO_EDGES]
    if reach and max(reach.width, reach.height) < FAR:
        inside = padded(reach, -1)
        if any(union(inside, box_of(cells)) == inside for cells in failed):
            return []
        return ["Your function works only near (0, 0), as if the grid had a fixed size."]
    return [
        f"Your function is right on every small pattern around {CENTER}, "
        "but wrong on some of the same shapes in other places."
    ]


def _negative_bugs(rule: Rule) -> StepModels:
    def not_negative(cells: Iterable[Cell], axes: list[int]) -> set[Cell]:
        return {cell for cell in cells if all(cell[axis] >= 0 for axis in axes)}

    def model(cells: Cells, in_input: list[int], in_result: list[int]) -> Set[Cell]:
        return not_negative(rule.step(not_negative(cells, in_input)), in_result)

    hint = (
        "Your function drops cells with negative coordinates. "
        "The grid goes on forever to the left and upward too."
    )
    for axes in ([0, 1], [0], [1]):
        yield partial(model, in_input=[], in_result=axes), hint
        yield partial(model, in_input=axes, in_result=axes), hint


def _wraps_around(box: Box, attempt: Attempt, rule: Rule) -> bool:
    """Whether the function takes a box for a torus, as shapes in the corner of that box show."""
    dx, dy = box.x + 1 - CENTER[0], box.y + 1 - CENTER[1]
    probes = [moved(cells, dx, dy) for cells in AT_CENTER[::8]]
    on_torus = {cells: _step_on_torus(cells, box, rule) for cells in probes}
    if all(on_torus[cells] == next_generation(cells, rule) for cells in probes):
        return False  # Under this rule, nothing crosses those edges.
    return all(attempt(cells) == on_torus[cells] for cells in probes)


def extent(rule: Rule) -> str:
    """Return a sentence that says where a bounded grid lies."""
    axes = [("x", rule.left, rule.width), ("y", rule.top, rule.height)]
    ranges = [f"{axis} runs from {low} to {low + size - 1}" for axis, low, size in axes if size]
    return f"On this grid, {', and '.join(ranges)}."


def _is_inner(cell: Cell, rule: Rule) -> bool:
    x, y = cell
    return rule.holds(x - 1, y - 1) and rule.holds(x + 1, y + 1)


def _inside(box: Box, cells: Iterable[Cell]) -> Iterable[Cell]:
    return filter(box.__contains__, cells)
