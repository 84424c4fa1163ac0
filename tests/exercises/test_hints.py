"""Answers that invite a false hint or an unfair refusal. All are model-written."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import count, product

import numpy as np
import pandas as pd
import pytest

import lifekit as lk
from lifekit.exercises import check
from lifekit.exercises._feedback import Table, causes, correct

STEPS = list(product((-1, 0, 1), repeat=2))
FAILING = (1 / 0 for _ in "x")


def draw(cells, top=None, bottom=None, short=0):
    xs, ys = zip(*cells, strict=True)
    rows = range(top(cells) if top else min(ys), (bottom(cells) if bottom else max(ys)) + 1)
    columns = range(min(xs), max(xs) + 1 - short)
    return "\n".join("".join(".■"[(x, y) in cells] for x in columns) for y in rows)


def draw_by_array(cells):
    return "".join("".join(np.where(row, "■", ".")) + "\n" for row in lk.Pattern(cells).to_array())


def draw_swapped(cells):
    xs, ys = (range(min(values), max(values) + 1) for values in zip(*cells, strict=True))
    return "\n".join("".join(".■"[(y, x) in cells] for x in xs) for y in ys)


def compares_a_pattern(child, candidates):
    return sum(lk.Pattern(cells).evolve() == child for cells in candidates)


def period_by_steps(p, first=1):
    later = p.evolve()
    for n in count(first):
        if later == p:
            return n
        later = later.evolve()


def period_below(limit, otherwise=None):
    return lambda p: next((n for n in range(1, limit) if p.evolve(n) == p), otherwise)


def parting_by_recursion(a, b):
    return 0 if a.cells != b.cells else 1 + parting_by_recursion(a.evolve(), b.evolve())


def parting_by_run(a, b):
    pairs = zip(lk.run(a, 999), lk.run(b, 999), strict=True)
    return next(n for n, (p, q) in enumerate(pairs) if set(p) != set(q))


def wrap_by_loops(cell, width, height):
    place = list(cell)
    for axis, size in enumerate((width, height)):
        while not 0 <= place[axis] < size:
            place[axis] += size if place[axis] < 0 else -size
    return place


def two_half_adders(a, b, c):
    ones, carry = a ^ b, a & b
    return [ones ^ c, carry ^ (ones & c)]


STYLES = {
    "neighbors": [
        lambda c: frozenset((c[0] + dx, c[1] + dy) for dx, dy in STEPS if dx or dy),
        lambda c: set(product(range(c[0] - 1, c[0] + 2), range(c[1] - 1, c[1] + 2))) ^ {c},
    ],
    "next-state": [
        lambda alive, n: int(n | alive == 3),
        lambda alive, n: np.bool_({2: alive, 3: True}.get(n, False)),
    ],
    "draw": [draw, draw_by_array, lk.draw],
    "period": [
        period_by_steps,
        lambda p: np.int64([p.evolve(n) for n in range(1, 31)].index(p) + 1),
    ],
    "light-cone": [
        lambda w, h, n: math.prod(side + n + n for side in (w, h)),
        lambda w, h, n: 4 * (w / 2 + n) * (h / 2 + n),
    ],
    "torus-wrap": [
        wrap_by_loops,
        lambda c, w, h: tuple(np.mod(c, (w, h))),
        lambda c, w, h: np.mod(c, (w, h)),
    ],
    "parting": [parting_by_recursion, parting_by_run],
    "hash-function": [
        lambda c: np.dot(c, [31, 1]),
        lambda c: -(c[0] * 7919) ^ (c[1] * 104729),
        lambda c: reduce(lambda h, n: h * 10 + n, c, 17),
    ],
    "full-adder": [two_half_adders, lambda a, b, c: (a ^ b ^ c, (a | b) & (b | c) & (a | c))],
    "census-share": [
        lambda objects, name: Fraction(objects.get(name, 0), objects.total()),
        lambda objects, name: Decimal(objects[name]) / objects.total(),
        lambda objects, name: np.mean([each == name for each in objects.elements()]),
    ],
    "next-by-hand": [
        lk.pattern("glider").evolve(),
        np.array([*lk.step(lk.pattern("glider"))]),
        pd.Series([*lk.step(lk.pattern("glider"))]),
    ],
    # The R-pentomino's widths at 1103 and 1200 are in known-values.csv and the API's example.
    "r-pentomino-width": [(549 - 501) / (1200 - 1103), np.float32(0.5), Fraction(1, 2)],
    "loafer-speed": [14 / 100, 4 / 30, 3 / 20, np.array(1 / 7), Decimal(1) / 7],
    "triples-search": [Decimal("50.5"), np.array([50.5]), pd.Series([50.5], index=["mean"])],
    "vanishing-row": [Decimal(6), pd.Index([6]), pd.DataFrame({"length": [6]})],
    "count-neighbors": [np.array([5, 2, 1]), pd.Series([5, 2, 1]), [Decimal(5), 2.0, np.int8(1)]],
    "glider-crash": [np.array([11, 3]), pd.Series({"across": 11, "down": 3})],
}


@pytest.mark.parametrize("name", STYLES)
def test_right_answers_in_other_styles(name):
    for answer in STYLES[name]:
        assert (feedback := check(name, answer)), feedback


@pytest.mark.parametrize(
    ("name", "answer", "true", "false"),
    [
        (
            "neighbors",
            lambda c: {(c[0] + dx, c[1] + dy) for dx, dy in STEPS if dx != 0 and dy != 0},
            "Only the four diagonal",
            "list",
        ),
        (
            "neighbors",
            lambda c: {(c[0] + dx, c[1] + dy) for dx, dy in STEPS if (dx, dy) != (1, 1)},
            "(6, 7)}\nmissing:  {(6, 8)}\nextra:    {(5, 7)}",
            "...",
        ),
        (
            "draw",
            lambda cells: draw(cells, lambda c: min(c)[1], lambda c: max(c)[1]),
            "compare x first",
            "Correct",
        ),
        ("draw", lambda cells: draw(cells, short=1), "last column is missing", "one string"),
        ("period", lambda p: period_by_steps(p, 0), "one too small", "number of cells"),
        ("parting", lambda a, b: 0, "Either the count never goes up, or", "Compare"),
        ("parting", lambda a, b: 2 * parting_by_run(a, b), "gave:     36", ".cells"),
        ("torus-lap", 192, "not for the first time", "multiple"),
        ("torus-lap", 144, "in its column, but not in its row", "multiple"),
        ("full-adder", lambda a, b, c: (a ^ b ^ c, (a & b) | c), "(0, 0, 1)", "only"),
        ("full-adder", lambda a, b, c: (a ^ b ^ c, int(a + b + c > 1)), "0b11110000", "ordinary"),
        ("hash-function", lambda c: 100 * c[0] + c[1], "same remainder by 101", "weights"),
        ("hash-function", lambda c: c[0], "all have the same hash", "remainder"),
        ("count-neighbors", [5, 3, 1], "Count again for (2, 2).", "own neighbor"),
        ("loafer-speed", 1 / 10, "short measurement is rough", "minus"),
        ("r-pentomino-width", 6 / 10, "short measurement is rough", "minus"),
        ("loafer-speed", -0.14, "your number is negative", "has no minus"),
        ("loafer-speed", -7, "Divide the other way around", "bbox"),
        ("warm-up", "four", "Write digits", "Leave out"),
        ("gun-population", 15036, "a glider in every generation", "Work out"),
        ("period", period_below(10), "8 or less, and returns nothing when it is more", "must"),
        ("period", period_below(20, -1), "15 or less, and returns -1 when", "must"),
        ("period", lambda p: print(period_by_steps(p)), "`print` only shows it", "loop"),
        ("next-state", lambda alive, n: n == 3 or None, "a result for other inputs", "print"),
        ("big-enough", 524, "one less than the pattern's height", "Find the smallest"),
        ("big-enough", 517, "from -258 to 258, and in generation 1,073", "Find the smallest"),
        ("sample-size", (100, 000), "a comma separates numbers", "single number"),
        ("triples-search", (50, 5), "a comma separates numbers", "50.5"),
        ("count-neighbors", {5, 2, 1}, "in order", "Count again"),
        ("census-share", lambda o, name: round(o[name] / o.total(), 2), "rounded", "divides"),
        ("census-share", lambda o, name: round(o[name] / o.total(), 4), "rounded", "divides"),
        ("not-gate", (lk.pattern("block"), lk.pattern("tub")), "with |", "from_array"),
        ("still-life", {lk.pattern("block"), lk.pattern("tub")}, "with |", "from_array"),
        ("own-rule", "B2-a/S12", "astray", "couldn't"),
        ("own-rule", "B03/S23", "B0", "astray"),
        ("long-lived-soup", 1, "settles at", "label"),
        ("big-enough", 600, "big enough", "odd"),
        ("most-births", None, "what `print(...)` gives", "The checker got:"),
        ("count-neighbors", None, "what `print(...)` gives", "The checker got:"),
        ("still-life", None, "what `print(...)` gives", "pairs"),
        ("own-rule", None, "what `print(...)` gives", "The checker got:"),
        ("period", None, "what `print(...)` gives", "The checker got:"),
        ("most-births", pd.Series(range(1201)), "a whole column", "dtype"),
        ("most-births", pd.DataFrame({"births": [1, 2]}), "a whole table", "births"),
        ("census-share", lambda objects, name: pd.Series(objects), "pd.Series([9, 7,", "dtype"),
        ("loafer-speed", lk.pattern("loafer").bbox, "a whole `bbox`", "comma"),
        ("next-state", lambda alive, n: n == 2 or 3, "is always true", "Either"),
        ("next-state", lambda alive, n: alive and n == 2 or 3, "is always true", "Either"),  # noqa: RUF021
        ("next-state", lambda alive, n: (n == 2 or 3) if alive else n == 3, "ever dies", "Either"),
        (
            "next-state",
            lambda alive, n: 3 * (n == 3 or (alive and n == 2)),
            "gave:     3",
            "always",
        ),
        ("draw", draw_swapped, "looks up `(y, x)`", "Rows and columns"),
        ("acorn-peak", 821, "when the R-pentomino peaks", "label"),  # Its peak is 319 cells.
        ("parting", lambda a, b: min(parting_by_run(a, b), 50), "returns 50 when it is more", "0."),
        ("hash-function", lambda c: 2 ** c[0] + c[1], "For (-3, -5), it gave:\n-4.875", "chain"),
        ("census-share", lambda o, name: o.total() / o[name], "upside down", "ZeroDivision"),
        (
            "census-share",
            lambda o, name: dict(o)[name] / o.total(),
            "KeyError: 'pulsar'",
            "\ngave:",
        ),
        ("count-parents", compares_a_pattern, "`Pattern` is compared with a set", "Step each"),
        ("brians-brain", lambda state, firing: "ready\n", "('ready', 0)", "Correct"),
        ("named-rule", ("life", "B35/S23"), "belongs to the rule `B3/S23`", "from today"),
        ("next-by-hand", FAILING, "ZeroDivisionError", "missing"),
        ("still-life", zip(count(), count()), "far too many", "seven"),
        ("still-life", range(10**12), "far too many", "seven"),
    ],
)
def test_a_hint_says_only_what_is_so(name, answer, true, false):
    text = repr(check(name, answer))
    assert text.startswith("✗ Not yet") and true in text and false not in text


def test_the_explorer_is_told_from_its_pattern():
    board = lk.explore("loaf")
    assert "as in `board.pattern`" in repr(check("still-life", board))
    assert check("still-life", board.pattern)


def test_a_hash_that_only_just_passes_is_told_how_it_did():
    assert "length of 5." in repr(check("hash-function", lambda cell: cell[0] + 2 * cell[1]))


def test_two_causes_are_both_named_and_more_are_not():
    assert causes(["a", "a"]) == ["a"]
    assert causes(["a", "b"])[1:] == ["a", "b"]
    assert causes(["a", "b", "c"]) == []


class Touchy:
    def fail(self, *arguments):
        raise RuntimeError("hands off")

    __eq__ = __repr__ = __iter__ = __getattr__ = __bool__ = fail


@pytest.mark.parametrize("name", ["warm-up", "still-life", "neighbors", "hash-function"])
def test_an_answer_that_raises_when_looked_at_is_only_wrong(name):
    for answer in (Touchy(), lambda cell: Touchy(), lambda cell: {10**5000}):
        assert repr(check(name, answer)).startswith("✗ Not yet")


def test_printing_is_shown_but_cannot_fill_pages(capsys):
    assert check("hash-function", lambda cell: print("hashing", cell) or hash(cell))
    printed = capsys.readouterr().out
    assert printed.startswith("hashing (0, 0)\n") and len(printed) < 2100


def test_a_table_is_text_in_both_forms():
    feedback = correct("Good.", Table([("in", "out"), ("<b>", 1)]))
    assert repr(feedback).endswith("\nin    out\n<b>   1")
    assert "&lt;b&gt;</td>" in feedback._repr_html_()
