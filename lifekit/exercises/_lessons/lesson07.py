"""Lesson 7: A trillion generations."""

from itertools import product
from typing import Any

from lifekit.exercises._answers import expect_number
from lifekit.exercises._functions import expect_function, shown
from lifekit.exercises._judging import exercise


@exercise("full-adder")
def _full_adder(answer: Any) -> str:
    def add(a: int, b: int, c: int) -> tuple[int, int]:
        return a ^ b ^ c, (a & b) | (b & c) | (a & c)

    def in_binary(value: Any) -> str:
        if isinstance(value, tuple) and len(value) == 2:
            return f"({', '.join(map(in_binary, value))})"
        return bin(value) if type(value) is int and 1 < abs(value) < 2**16 else shown(value)

    mistakes = {
        lambda a, b, c: add(a, b, c)[::-1]: "Return the ones first, and then the twos.",
        lambda a, b, c: (a ^ b ^ c, a & b & c): (
            "It carries only where all three bits are 1. A column carries when any two are."
        ),
        lambda a, b, c: (a ^ b ^ c, a & b): "It carries from `a` and `b` alone. `c` can carry too.",
        lambda a, b, c: divmod(a + b + c, 2)[::-1]: (
            "That adds the rows as ordinary numbers. With `^`, `&` and `|`, "
            "no column affects another."
        ),
    }
    cases = [*product((0, 1), repeat=3), (0b11110000, 0b11001100, 0b10101010), (3**50, 5**40, 7)]
    expect_function(answer, add, cases, mistakes, spell=in_binary)
    return "That circuit is called a full adder, and your processor is full of them."


@exercise("hashlife-leap")
def _hashlife_leap(answer: Any) -> str:
    side = 64
    margin = (side - side // 2) // 2
    facts = {
        2 * margin: "That is both margins together, but doubt creeps in from both sides at once."
    }
    method = "Count the cells between the edge of the square and the edge of its center."
    expect_number(answer, margin, method, facts)
    return "A square twice as wide sees twice as far ahead. That is the key to HashLife."


@exercise("doublings")
def _doublings(answer: Any) -> str:
    needed = (10**12 - 1).bit_length()
    facts = {
        needed - 1: "That falls just short of a trillion.",
        12: "That is how many times you would multiply by ten.",
    }
    expect_number(answer, needed, "Find the first k for which `2**k` reaches `10**12`.", facts)
    return "If each doubling costs about the same, a trillion generations are within easy reach."
