"""The bugs of a step function that follows a table, but the wrong one.

If each cell's fate depends only on its 3×3 neighborhood, a function follows some rule. Its table is
read off the results once, and compared with the tables that the usual slips would give.
"""

from collections.abc import Callable, Iterator, Mapping, Set
from functools import partial
from itertools import compress, product

from lifekit._base.cells import AROUND, Cell
from lifekit._base.neighborhoods import (
    BITS,
    CENTER,
    HEXAGONAL,
    MOORE,
    NEIGHBORHOODS,
    VON_NEUMANN,
    NeighborCounts,
    Neighbors,
    Symmetry,
    counts_of,
    table_where,
)
from lifekit._base.rule import LIFE, Rule
from lifekit.exercises._models import ALWAYS_TRUE, CORNERS, SIDES, SQUARE, Cells

Results = Mapping[Cells, Set[Cell] | None]  # None where the function gave no cells
SeenTable = dict[int, bool]  # the next state that the function gave each neighborhood
TableModels = Iterator[tuple[Callable[[int], object], str]]  # each with its hint


def table_followed(results: Results, rule: Rule) -> SeenTable | None:
    """Return the table that explains every result, or None if no table does."""
    table: SeenTable = {}
    for cells, got in results.items():
        near = rule.neighborhoods_near(cells)
        if got is None or not got <= near.keys():
            return None
        for cell, neighborhood in near.items():
            lives = cell in got
            if table.setdefault(neighborhood, lives) != lives:
                return None
    return table


def table_bugs(table: SeenTable, rule: Rule) -> list[str]:
    """Return the hints of the usual slips that would give this table."""
    return [
        hint
        for model, hint in _models(rule)
        if all(bool(model(neighborhood)) == lives for neighborhood, lives in table.items())
    ]


def _models(rule: Rule) -> TableModels:
    outcomes = rule.outcomes
    yield (
        lambda n: n & CENTER,
        "Your function gives back the same cells that it was given. Does it return the new "
        "generation, and does anything get into that?",
    )
    yield (
        lambda n: n & CENTER and outcomes[n],
        "Your function has no births. Either it never looks at the dead cells next to live ones, "
        "or its test never lets one be born.",
    )
    either = (
        "Either its test has the same thresholds for both, or it isn't told which a cell is. "
        "`cell in cells` tells that"
    )
    yield (
        lambda n: outcomes[n | CENTER],
        "Your function treats dead cells as if they were alive: both get the rule for survival. "
        f"{either}, while a cell by itself, such as `(3, 4)`, always counts as true.",
    )
    yield (
        lambda n: outcomes[n & ~CENTER],
        "Your function treats live cells as if they were dead: both get the rule for birth. "
        f"{either}.",
    )
    yield (
        lambda n: outcomes[n ^ CENTER],
        "Your function swaps the rules: live cells get the one for birth, and dead cells the one "
        "for survival.",
    )
    yield from _miscounts(rule)
    yield from _mirror_images(rule)


def counted_neighbors(rule: Rule) -> tuple[Neighbors, NeighborCounts] | None:
    """Return the neighbors whose count decides a cell's fate, with the counts, if there are any."""
    for neighbors in (MOORE, HEXAGONAL, VON_NEUMANN):
        if counts := counts_of(rule.table, neighbors):
            return neighbors, counts
    return None


def _miscounts(rule: Rule) -> TableModels:
    """Yield the right thresholds, applied to a count of each wrong set of cells."""
    counted = counted_neighbors(rule)
    if counted is None:
        return
    neighbors, counts = counted

    def lives(neighborhood: int, mask: int) -> bool:
        count = (neighborhood & mask).bit_count()
        return count in (counts.survival if neighborhood & CENTER else counts.birth)

    for chosen in product((True, False), repeat=len(SQUARE)):
        offsets = set(compress(SQUARE, chosen))
        mask = sum(BITS[offset] for offset in offsets)
        yield partial(lives, mask=mask), _miscount_hint(offsets, set(neighbors))


def _miscount_hint(offsets: set[Cell], neighbors: set[Cell]) -> str:
    others = offsets - {(0, 0)}
    if others == neighbors:
        return (
            "Your function counts the cell itself as one of its neighbors, or else its "
            "thresholds for survival are each one too low. The two come to the same."
        )
    if neighbors != set(AROUND):
        counted = "all eight neighbors" if others == set(AROUND) else f"at {sorted(others)}"
        hint = (
            f"Your function counts {counted}, but this rule counts at the offsets "
            f"{sorted(neighbors)}."
        )
    elif others == set(SIDES):
        hint = "Your function misses the diagonals. Cells that touch at a corner count too."
    elif others == set(CORNERS):
        hint = (
            "Your function counts only the diagonal neighbors. An offset counts when either "
            "of its two numbers isn't 0, and not only when both aren't."
        )
    else:
        hint = f"Your function misses some of the eight neighbors: it counts {len(others)}."
    if (0, 0) in offsets:
        hint += " A live cell's count also acts as if it included the cell itself."
    return hint


def _mirror_images(rule: Rule) -> TableModels:
    """Yield the table as it looks to one who reads the neighbors in the wrong direction."""
    if counted_neighbors(rule):
        return  # A miscount says it more plainly.
    mirrors = {
        Symmetry(swap_axes=False, flip_x=True, flip_y=False): "left and right swapped",
        Symmetry(swap_axes=False, flip_x=False, flip_y=True): "up and down swapped",
        Symmetry(swap_axes=False, flip_x=True, flip_y=True): "every offset's signs reversed",
        Symmetry(swap_axes=True, flip_x=False, flip_y=False): "the x and y of every offset swapped",
    }

    def lives(neighborhood: int, mirror: Symmetry) -> bool:
        return rule.outcomes[mirror.apply_to_neighborhood(neighborhood)]

    for mirror, how in mirrors.items():
        hint = f"Your function acts like this rule with {how}. Here x runs right, and y runs down."
        yield partial(lives, mirror=mirror), hint


def describe_table(table: SeenTable, rule: Rule) -> list[str]:
    """Say which other rule the function follows, if that has a name that would help."""
    if len(table) < len(NEIGHBORHOODS) - 1:
        return []  # The grid is too small to show every neighborhood.
    other = Rule(table_where(table.get))
    if other == LIFE:
        return [
            f"Your function follows Life's rule, B3/S23, but this check is for {rule.unbounded}."
        ]
    acts_like = f"It acts like the rule {other}, and not {rule.unbounded}."
    for neighbors in (MOORE, HEXAGONAL, VON_NEUMANN):
        wanted = counts_of(rule.table, neighbors)
        followed = counts_of(other.table, neighbors)
        if wanted and followed:
            seen = f"{_describe_counts(followed, wanted, len(neighbors))} {acts_like}"
            # A function that tallies neighbors never meets a count of 0.
            always_true = followed.survival >= set(range(1, len(neighbors) + 1)) > wanted.survival
            return [seen, ALWAYS_TRUE] if always_true else [seen]
    if rule.counts or str(other).startswith("MAP"):
        return []
    if other.counts:
        only_counts = "Your function goes by the number of live neighbors alone."
        return [f"{only_counts} In this rule, their places matter too. {acts_like}"]
    return [f"Your function acts like the rule {other}, and not {rule.unbounded}."]


def _describe_counts(followed: NeighborCounts, wanted: NeighborCounts, neighbors: int) -> str:
    wrong_births = followed.birth ^ wanted.birth
    wrong_survivals = followed.survival ^ wanted.survival
    if wrong_births:
        state, count = "dead", min(wrong_births)
        fate = "is born" if count in followed.birth else "stays dead"
    else:
        state, count = "live", min(wrong_survivals)
        fate = "survives" if count in followed.survival else "dies"
    seen = f"a {state} cell with {live_neighbors(count)} {fate}"

    if not wrong_births and wrong_survivals == {0}:
        return (
            f"In your function, {seen}. Either it never looks at a cell that has no live "
            "neighbors, or its test of the count is wrong."
        )
    if not wrong_births and len(followed.survival) in (0, neighbors + 1):
        return (
            f"In your function, every live cell {fate}, whatever is around it. Either live "
            "cells never reach the test, or their count is wrong, or the test is."
        )
    return f"Check your function's counts and thresholds: {seen}."


def live_neighbors(count: int) -> str:
    return "1 live neighbor" if count == 1 else f"{count} live neighbors"
