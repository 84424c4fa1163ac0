"""Lesson 6: The race of the data structures."""

from collections import Counter
from itertools import product
from typing import Any

from lifekit._base.cells import Cell
from lifekit._base.errors import PatternError, quoted
from lifekit._base.numbers import whole
from lifekit._io.catalog import pattern
from lifekit.exercises._answers import expect_number
from lifekit.exercises._feedback import Table, Verbatim, Wrong
from lifekit.exercises._functions import result_of, shown
from lifekit.exercises._judging import exercise
from lifekit.exercises._models import SQUARE, moved

_BUCKETS = 101
_LONGEST_CHAIN = 6


@exercise("triples-search")
def _triples_search(answer: Any) -> str:
    costs = range(1, 101)
    facts = {
        len(costs): "That is the worst case. A search stops as soon as it finds the cell.",
        len(costs) / 2: "Nearly. That is halfway from 0 to 100, but no search costs 0.",
        sum(costs): "That is the total for all the searches. What is the average?",
    }
    method = "Finding the first cell costs 1 and finding the last costs 100. Average them all."
    expect_number(answer, sum(costs) / len(costs), method, facts)
    return "In general, a successful search among n cells costs (n + 1) / 2 comparisons."


@exercise("cross-list-search")
def _cross_list_search(answer: Any) -> str:
    costs = [row + column for row, column in product(range(1, 11), repeat=2)]
    mean = sum(costs) / len(costs)
    facts = {
        mean / 2: "That finds the row. Then you still have to walk along it.",
        (mean / 2) ** 2: "That is the two walks multiplied. One follows the other, so they add.",
        mean - 1: "Nearly. That is 5 for each walk, but the costs from 1 to 10 average more.",
        max(costs): "That is the worst case. What is the average?",
    }
    method = "It is two searches like the last one: among 10 rows, and then among 10 cells."
    expect_number(answer, mean, method, facts)
    return "In general it is (r + c + 2) / 2 for r rows and c columns: √n + 1 for a square."


@exercise("candidate-lookups")
def _candidate_lookups(answer: Any) -> str:
    blinker = pattern("blinker")
    candidates = {near for cell in blinker for near in moved(SQUARE, *cell)}
    facts = {
        9 * blinker.population: "That is for the live cells alone. Dead cells are examined too.",
        len(candidates): "That is the number of candidates. Each takes several lookups.",
        8 * len(candidates): "Nearly. That is eight a candidate, and none for its own state.",
        9 * 9 * blinker.population: "That is nine candidates for each live cell, but they overlap.",
    }
    method = "Draw the blinker, and shade every cell that touches it. Those are the candidates."
    expect_number(answer, 9 * len(candidates), method, facts)
    return f"That is {9 * len(candidates) // blinker.population} lookups for each live cell."


@exercise("hash-function")
def _hash_function(answer: Any) -> str:
    shapes = {
        "a row": [(i, 0) for i in range(100)],
        "a column": [(0, i) for i in range(100)],
        "a falling diagonal": [(i, i) for i in range(100)],
        "a rising diagonal": [(i, -i) for i in range(100)],
        "a square": list(product(range(10), range(10))),
    }
    longest = 0
    for shape, cells in shapes.items():
        hashes = {cell: _hash(answer, cell) for cell in cells}
        if any(_hash(answer, cell) != value for cell, value in hashes.items()):
            raise Wrong("A cell must get the same hash every time, or it could never be found.")
        longest = max(longest, _longest_chain(hashes, shape))
    _hash(answer, (-3, -5))  # The patterns that it will race on spread to every side.
    return f"Its longest chain has a length of {longest}. The nearer to 1, the quicker a search."


def _longest_chain(hashes: dict[Cell, int], shape: str) -> int:
    """Return the length of the longest chain, or raise Wrong if that is too long."""
    chain_lengths = Counter(value % _BUCKETS for value in hashes.values())
    [(bucket, longest)] = chain_lengths.most_common(1)
    if longest <= _LONGEST_CHAIN:
        return longest
    chain = {cell: value for cell, value in hashes.items() if value % _BUCKETS == bucket}
    if len(set(chain.values())) == 1:
        why = "They all have the same hash."
    else:
        why = f"Their hashes all leave the same remainder by {_BUCKETS}, which picks the bucket."
    rows = [(cell, quoted(value), bucket) for cell, value in chain.items()]
    raise Wrong(
        f"With {len(hashes)} cells in {shape}, one chain holds {longest} of them. {why}",
        Table([("cell", "hash", "bucket"), *rows[:4]]),
    )


def _hash(function: Any, cell: Cell) -> int:
    value = result_of(function, [cell])
    try:
        return whole(value, "A hash")
    except PatternError:
        gave = Verbatim(shown(value))
        raise Wrong(f"Your function must `return` an integer. For {cell}, it gave:", gave) from None
