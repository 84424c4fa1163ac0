"""Every exercise, with right answers and the likely wrong ones.

The right answers are written out here, from published figures or worked by other means than the
checkers use. The names are pinned too, since students' notebooks hold them.
"""

import math
import random
from fractions import Fraction
from itertools import count, product

import numpy as np
import pandas as pd
import pytest

import lifekit
from lifekit.exercises import check
from lifekit.exercises._judging import EXERCISES, exercise


def square(cell):
    return {(cell[0] + dx, cell[1] + dy) for dx, dy in product((-1, 0, 1), repeat=2)}


def drawing(cells):
    xs, ys = (range(min(values), max(values) + 1) for values in zip(*cells, strict=True))
    return "\n".join("".join(".■"[(x, y) in cells] for x in xs) for y in ys)


def first(test, start=0):
    return next(filter(test, count(start)))


NEXT_GLIDER = [(0, 1), (2, 1), (1, 2), (2, 2), (1, 3)]

# name: (right answers, [(a wrong answer, words of its hint)])
ANSWERS = {
    "warm-up": ([4, 4.0, np.int64(4)], [(5, "filled"), (20, "middle"), ("4", "quotation")]),
    "count-neighbors": (
        [[5, 2, 1], (5, 2, 1)],
        [([5, 3, 2], "own neighbor"), ([5, 2, 3], "column"), ([3, 2, 0], "diagonal"), (5, "3 num")],
    ),
    "next-by-hand": (
        [NEXT_GLIDER, set(NEXT_GLIDER)],
        [
            ([(y, x) for x, y in NEXT_GLIDER], "swapped"),
            ([*NEXT_GLIDER, (1, 0)], "(1, 0)"),
            (NEXT_GLIDER[:-1], "birth"),
            ([NEXT_GLIDER[0], *NEXT_GLIDER[2:]], "survivor"),
        ],
    ),
    "glider-speed": (
        [0.25, Fraction(1, 4)],
        [(4, "other way"), (1, "whole cycle"), (0.5, "shape")],
    ),
    "vanishing-row": ([6], [(2, "longer"), (14, "shorter"), (7, "slider"), (6.5, "whole")]),
    "most-births": ([129], [(319, "population"), (543, "when"), (149, "deaths"), (9, "maximum")]),
    "diehard-end": ([130], [(129, "last generation"), (131, "zero")]),
    "neighbors": (
        [lambda cell: square(cell) - {cell}],
        [
            (square, "own neighbor"),
            (lambda cell: square((0, 0)) - {(0, 0)}, "offsets"),
            (lambda cell: list(square(cell) - {cell}), "not a list"),
            (lambda: None, "TypeError"),
        ],
    ),
    "next-state": (
        [lambda alive, n: n in ((2, 3) if alive else (3,))],
        [(lambda alive, n: n in (2, 3), "(False, 2)"), (lambda a, n: n == 3 or None, "nothing")],
    ),
    "draw": (
        [drawing, lambda cells: drawing(cells) + "\n"],
        [
            (lambda cells: drawing({(y, x) for x, y in cells}), "swapped"),
            (lambda cells: drawing({(x, -y) for x, y in cells}), "upside down"),
            (lambda cells: drawing(cells).split(), "one string"),
        ],
    ),
    "still-life": (
        [lifekit.pattern(name) for name in ("loaf", "long-boat", "eater")],
        [(lifekit.pattern("beehive"), "has 6"), ([(x, 0) for x in range(7)], "(0, 0) dies")],
    ),
    "period": (
        [lambda p: first(lambda n: p.evolve(n).cells == p.cells, 1)],
        [
            (lambda p: 0, "at 1"),
            (
                lambda p: first(lambda n: p.evolve(n).population == p.population, 1),
                "same number of cells",
            ),
            (lambda p: 2, "wrong result"),
        ],
    ),
    "loafer-speed": (
        [1 / 7, 0.14],
        [(7, "other way"), (-1 / 7, "sign"), (0.125, "is rough"), (0.3, "bbox")],
    ),
    "glider-crash": ([(11, 3)], [((10, 1), "leaves 0"), ((11, 4), "leaves 55"), ((0, 0), "slid")]),
    "gun-population": ([536], [(500, "still there"), (100, "number of gliders"), (136, "more")]),
    "acorn-peak": ([4408], [(1057, "which generation"), (5206, "label")]),
    "r-pentomino-width": ([0.5], [(0.25, "one glider"), (2, "other way"), (400, "whole gain")]),
    "area-exponent": ([2, 2.01], [(1, "width"), (0, "population"), (3, "late")]),
    "light-cone": (
        [lambda w, h, n: w * h + 2 * n * (w + h) + 4 * n * n],
        [
            (lambda w, h, n: (w + n) * (h + n), "both sides"),
            (lambda w, h, n: w * h, "at the start"),
        ],
    ),
    "torus-wrap": (
        [lambda c, w, h: (c[0] - c[0] // w * w, c[1] - c[1] // h * h)],
        [(lambda c, w, h: (c[0] % h, c[1] % w), "at the width"), (lambda c, w, h: c, "remainder")],
    ),
    "torus-lap": ([4 * math.lcm(12, 8)], [(48, "its column"), (24, "how many"), (384, "first")]),
    "parting": (
        [lambda a, b: first(lambda n: set(a.evolve(n)) ^ set(b.evolve(n)))],
        [(lambda a, b: first(lambda n: a.evolve(n) != b.evolve(n)), ".cells")],
    ),
    "big-enough": ([533], [(525, "centered"), (532, "One short"), (534, "odd"), (266, "both")]),
    "triples-search": ([50.5], [(50, "Nearly"), (100, "worst"), (5050, "total")]),
    "cross-list-search": ([11], [(5.5, "along"), (10, "Nearly"), (30.25, "add"), (20, "worst")]),
    "candidate-lookups": ([135], [(27, "dead cells"), (120, "own state"), (15, "candidates")]),
    "hash-function": (
        [hash, lambda cell: 31 * cell[0] + cell[1], lambda cell: 1000 * cell[0] + cell[1]],
        [
            (sum, "rising diagonal"),
            (lambda cell: cell[0] - cell[1], "falling diagonal"),
            (lambda cell: cell[0] * cell[1], "a row"),
            (lambda cell: cell[0] / 2, "integer"),
            (lambda cell: random.getrandbits(64), "same hash"),
        ],
    ),
    "full-adder": (
        [lambda a, b, c: (a ^ b ^ c, a & b | b & c | a & c)],
        [
            (lambda a, b, c: (a ^ b ^ c, a & b & c), "any two"),
            (lambda a, b, c: ((a + b + c) % 2, (a + b + c) // 2), "no column affects"),
        ],
    ),
    "hashlife-leap": ([16], [(32, "both sides"), (2, "between")]),
    "doublings": ([40], [(39, "short"), (12, "ten")]),
    "long-lived-soup": ([348], [(1, "settles at")]),
    "census-share": (
        [lambda objects, name: objects[name] / sum(objects.values())],
        [
            (lambda objects, name: objects[name] / len(objects), "kinds"),
            (lambda objects, name: objects[name] / objects.total() * 100, "percentage"),
        ],
    ),
    "sample-size": ([100_000], [(10_000, "√10"), (100, "How many soups")]),
    "own-rule": (
        ["B38/S23", "b37s238"],
        [("Life", "your own"), ("B34/S23", "astray"), ("B38/S23:T9,9", "colon"), ("?", "read")],
    ),
}
NONSENSE = [
    *(None, True, "", "<script>", b"1", [], {}, [[1, 2], [3]], object(), print, int),
    *(math.nan, math.inf, -7, 10**5000, 1j, np.arange(3), pd.Series([1, 2]), pd.NA),
    *(lambda *a: np.zeros((2, 2)), lambda *a: "<script>", lambda *a: 10**5000, lambda *a: pd.NA),
]


def test_every_exercise_is_tested():
    """The lessons from 9 on have test files of their own."""
    lessons = {name: int(judge.__module__[-2:]) for name, judge in EXERCISES.items()}
    assert set(ANSWERS) == {name for name, lesson in lessons.items() if lesson < 9}


@pytest.mark.parametrize("name", ANSWERS)
def test_right_answers_pass(name):
    for answer in ANSWERS[name][0]:
        feedback = check(name, answer)
        assert feedback, feedback
        assert repr(feedback).startswith("✓ Correct.")


@pytest.mark.parametrize("name", ANSWERS)
def test_wrong_answers_get_their_own_hints(name):
    right, wrong = ANSWERS[name]
    for answer, words in wrong:
        feedback = check(name, answer)
        assert not feedback
        assert words.lower() in repr(feedback).lower()
        if isinstance(right[0], int | float):
            assert str(right[0]) not in repr(feedback).replace(".", " ").split()


@pytest.mark.parametrize("name", ANSWERS)
def test_nonsense_is_wrong_and_raises_nothing(name):
    for answer in NONSENSE:
        feedback = check(name, answer)
        assert not feedback
        assert "<script>" not in feedback._repr_html_()
        assert len(repr(feedback)) < 1000


@pytest.mark.parametrize("blank", [..., [5, ..., ...], (..., 3), lambda p: ...])
def test_a_blank_is_not_attempted(blank):
    for name in ANSWERS:
        feedback = check(name, blank)
        assert not feedback
        assert "not attempted" in repr(feedback).lower()


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(lifekit.PatternError, match="Did you mean 'glider-speed'"):
        check("Glider speed", 0.25)
    with pytest.raises(lifekit.PatternError, match="comes first"):
        check(0.25, "glider-speed")


def test_a_name_is_taken_only_once():
    with pytest.raises(ValueError, match="already"):
        exercise("warm-up")(str)


def test_only_four_names_are_public():
    public = [name for name in dir(lifekit.exercises) if name[0] != "_"]
    assert public == ["check", "check_step", "mark", "progress"]
