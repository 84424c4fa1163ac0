"""The exercises of lessons 9 and 10. Right answers are the lessons' own, and others besides."""

import random
import re
import statistics
from decimal import Decimal
from itertools import product

import numpy as np
import pandas as pd
import pytest

import lifekit as lk
from course import refresh
from lifekit.exercises import check
from lifekit.exercises._lessons import lesson10
from tests.tools import bgolly

# The student's box of parts, just as the lesson defines it.
[LESSON] = (source for source in refresh.SOURCES if source.name.startswith("09"))
PARTS = {"gun": lk.pattern("gosper-glider-gun"), "eater": lk.pattern("eater")}
exec(next(c for c in refresh.CODE.findall(LESSON.read_text("utf-8")) if "def gun_left" in c), PARTS)

NOT = "gun_left(2)"
AND = "gun_left(3) | eater_left(3, 55)"
OR = "gun_left(3) | gun_right(0) | eater_right(1, 55)"


def said(name, answer):
    return repr(check(name, answer))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "parts", "words"),
    [
        ("not-gate", NOT, "Correct"),
        ("not-gate", "gun_left(4)", "Correct"),
        ("not-gate", "gun_right(0)", "When A is 1, 2 streams leave, but none should"),
        ("not-gate", "eater_right(1, 35)", "When A is 0, a stream should leave, but none does"),
        ("not-gate", "gun_left(1)", "on top of the gun of input A"),
        ("not-gate", "gun_left(2).shift(1, 0)", "When A is 1, (a gun or an eater|the machine)"),
        ("not-gate", "gun_left(50)", "off the bench"),
        ("and-gate", AND, "Correct"),
        ("and-gate", "gun_left(4) | eater_left(4, 75)", "Correct"),
        ("and-gate", "gun_left(3)", "A is 0 and B is 0, a stream leaves.*left from slot 3"),
        ("and-gate", "gun_left(3) | eater_left(3, 35)", "When A is 1 and B is 0, a stream leaves"),
        ("and-gate", "gun_left(3), eater_left(3, 55)", "with [|]"),
        ("and-gate", "gun_left(3) and eater_left(3, 55)", "yet. Your pattern has no gun.*`and`"),
        ("and-gate", "gun_left(3) or eater_left(3, 55)", "yet. Your pattern is only one part"),
        ("or-gate", OR, "Correct"),
        ("or-gate", "gun_left(3) | gun_right(0)", "2 streams.*slot 0 and .*slot 1"),
        ("or-gate", "gun - gun", "When A is 1 and B is 1, 2 streams"),
    ],
)
def test_a_gate_is_judged_by_running_it(name, parts, words):
    assert re.search(words, said(name, eval(parts, PARTS)), re.DOTALL)


def test_the_truth_table_has_a_row_for_each_setting():
    rows = [row.split() for row in said("and-gate", eval(AND, PARTS)).splitlines()[-4:]]
    assert ["".join(row[:3]) for row in rows] == ["000", "010", "100", "111"]
    assert [row[3] == "nothing" for row in rows] == [True, True, True, False]
    assert not check("or-gate", eval(AND, PARTS))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "truth"),
    [
        (NOT, [1, 0]),
        (AND, [0, 0, 0, 1]),
        (OR, [0, 1, 1, 1]),
        ("gun_left(3) | eater_right(1, 55)", [1, 0, 0, 0]),  # the notes' NOR
        ("gun_left(3) | gun_left(4) | eater_left(3, 55)", [1, 1, 1, 0]),  # and NAND
    ],
)
def test_the_gates_work_in_golly(parts, truth, tmp_path):
    """In bgolly, one stream adds a glider's five cells in every 30 generations, forever."""
    for switches, output in zip(product((0, 1), repeat=len(truth) // 2), truth, strict=True):
        machine = eval(parts, PARTS)
        for slot, on in enumerate(switches, start=1):
            machine |= PARTS["gun_right"](slot)
            machine |= lk.Pattern() if on else PARTS["eater_right"](slot, 12)
        lk.save(machine, tmp_path / "gate.rle")
        before, after = (bgolly(tmp_path / "gate.rle", n)[0] for n in (3000, 6000))
        assert after - before == output * 5 * 3000 // 30


def test_only_two_settings_of_the_sliders_cancel_the_streams():
    verdicts = {pair: said("stream-crash", pair) for pair in product((50, 51), range(5))}
    assert [pair for pair, text in verdicts.items() if "Correct" in text] == [(51, 1), (51, 2)]
    assert "destroys" in verdicts[50, 1]
    assert "flying away" in verdicts[50, 2]
    assert "wreckage" in verdicts[51, 0]


def population(setting, seed):
    return lk.soup(setting, seed=seed).population


def xor(a, b):
    return (a or b) and not (a and b)


def xor_by_arithmetic(a, b):
    return (a + b) % 2


def unknown_for_one_seed(setting, seed):
    return None if seed == 7 else population(setting, seed)


def without_quotes(setting, seed):
    return lk.soup(setting, seed=seed, rule=B37 / S23).population  # noqa: F821


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("half-adder", lambda a, b: (a and b, (a and not b) or (b and not a)), "Correct"),
        ("half-adder", lambda a, b: (int(a and b), bool(xor(a, b))), "Correct"),
        ("half-adder", lambda a, b: (a & b, (a | b) & ~(a & b)), "Correct"),
        ("half-adder", lambda a, b: (a & b, a ^ b), "without this:\n^"),
        ("half-adder", lambda a, b: ((a + b) // 2, (a + b) % 2), "without this:\n+"),
        ("half-adder", lambda a, b: (a and b, a != b), "without this:\n!="),
        ("half-adder", lambda a, b: (a and b, xor_by_arithmetic(a, b)), "without this:\n+"),
        ("half-adder", lambda *bits: divmod(sum(bits), 2), "without this"),
        ("half-adder", lambda a, b: (a and b, np.logical_xor(a, b)), "without this:\nnp"),
        ("half-adder", lambda a, b: (a and b, a or b), "1 + 1"),
        ("half-adder", lambda a, b: (a != b, a and b), "swapped"),
        ("half-adder", lambda a, b: (a and b, not a), "wrong result"),
        ("standard-error", lambda v: (statistics.variance(v) / len(v)) ** 0.5, "Correct"),
        ("standard-error", lambda v: v.std() / np.sqrt(v.count()), "Correct"),
        ("standard-error", lambda v: v.std(), "single runs"),
        ("standard-error", lambda v: v.std() / len(v), "not by its root"),
        ("standard-error", lambda v: np.std(v) / len(v) ** 0.5, "NumPy"),
        ("standard-error", lambda v: v.mean(), "wrong result"),
        ("clear-gap", lambda m, a, n, b: (m - n) ** 2 >= 4 * (a * a + b * b), "Correct"),
        ("clear-gap", lambda m, a, n, b: m - n > 2 * np.hypot(a, b), "`mean_b` is larger"),
        ("clear-gap", lambda m, a, n, b: abs(m - n) > np.hypot(a, b), "twice"),
        ("clear-gap", lambda m, a, n, b: abs(m - n) > 2 * (a + b), "adds the two errors"),
        ("clear-gap", lambda m, a, n, b: abs(m - n) > 2 * max(a, b), "wrong result"),
        ("own-experiment", (population, [4, 8]), "Correct"),
        ("own-experiment", (population, np.arange(4, 7)), "Correct"),
        ("own-experiment", (population, ...), "Not attempted"),
        ("own-experiment", (population, 8), "at least two"),
        ("own-experiment", (population, [4, 8, 8]), "twice"),
        ("own-experiment", (lambda n, seed: random.random(), [4, 8]), "two different numbers"),
        ("own-experiment", (lambda n, seed: population(n, 1), [4, 8]), "changing the seed"),
        ("own-experiment", (lambda n, seed: population(8, seed), [4, 8]), "changing the setting"),
        ("own-experiment", (lambda n, seed: lk.soup(n, seed=seed), [4, 8]), "one number"),
        ("own-experiment", (lambda n, seed: Decimal(population(n, seed)), [4, 8]), "Correct"),
        (
            "own-experiment",
            (lambda n, seed: lk.soup(n, seed + 9).population, [40, 80]),
            "number is the height",
        ),
        ("own-experiment", (lambda n, seed: lk.soup(n).population, [40, 80]), "as `seed=seed`"),
        ("own-experiment", (lambda n, seed: np.array(population(n, seed)), [4, 8]), "Correct"),
        ("own-experiment", (lambda n, seed: pd.Series([n + seed]), [4, 8]), "a whole column"),
        ("own-experiment", (lambda n, seed: np.array([n + seed]), [4, 8]), "array([4])"),
        ("own-experiment", (lambda n, seed: n + seed or np.inf, [0, 8]), "one number"),
        ("own-experiment", (lambda n, seed: len(str(n)) + seed, [4, "big"]), "or all text"),
        ("own-experiment", (lambda n, seed: lk.fate(lk.soup(n, seed=seed)), [2, 3]), "whole fate"),
        (
            "own-experiment",
            (lambda n, seed: lk.fate([(n, seed)]).period, [2, 3]),
            "if the soup dies",
        ),
        ("own-experiment", (unknown_for_one_seed, [4, 8]), "measure(4, 7) gave None"),
        ("own-experiment", (without_quotes, [4, 8]), "put it in quotation marks"),
        ("own-experiment", ([4, 8], population), "function comes first"),
        ("own-experiment", (lambda n, seed: None, [4, 8]), "gave None"),
        ("own-experiment", (lambda n, seed: 1 / seed, [4, 8]), "ZeroDivisionError"),
    ],
)
def test_the_other_exercises(name, answer, words, monkeypatch):
    monkeypatch.setattr(lesson10, "_USUAL_SEEDS_TIME", float("inf"))
    assert words in said(name, answer)
