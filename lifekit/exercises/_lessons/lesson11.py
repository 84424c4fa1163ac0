"""Lesson 11: Life's relatives."""

import re
from collections.abc import Callable
from itertools import product
from statistics import median
from typing import Any

from lifekit._base.errors import quoted
from lifekit._base.neighborhoods import counts_of, table_where
from lifekit._base.rule_names import NAMED_RULES, rule_named
from lifekit._io.catalog import pattern
from lifekit._life.soup import soup
from lifekit.exercises._answers import as_rule, expect_number, what_it_is
from lifekit.exercises._feedback import Verbatim, Wrong
from lifekit.exercises._functions import expect_function
from lifekit.exercises._judging import exercise

_LETTERS_OF_TWO = "aceikn"
_LEAST_TYPICAL = 10
_MOST_TYPICAL = 150


def _glider_flies(rule: str) -> bool:
    glider = pattern("glider").with_rule(rule)
    return glider.evolve(4) == glider.shift(1, 1)


@exercise("majority-rule")
def _majority_rule(answer: Any) -> str:
    given = as_rule(answer).counts
    if given is None or not re.search(r"\d", answer):
        raise Wrong("Write it with digits alone: B and the births, then /S and the survivals.")
    expected = counts_of(table_where(lambda neighborhood: neighborhood.bit_count() >= 5))
    assert expected
    cases = [
        ("dead", 0, given.birth, expected.birth),
        ("live", 1, given.survival, expected.survival),
    ]
    for state, own_vote, counts, right_counts in cases:
        if counts != right_counts:
            count = min(counts ^ right_counts)
            outcome = "alive" if count in counts else "dead"
            raise Wrong(
                f"Take a {state} cell whose count of live neighbors is {count}. Counting itself, "
                f"that makes {count + own_vote} of the nine alive. Your rule leaves it {outcome}."
            )
    return "A live cell needs one neighbor fewer than a dead one, since it votes too."


@exercise("glider-letters")
def _glider_letters(answer: Any) -> str:
    parts = answer if isinstance(answer, list | tuple | set | frozenset) else [answer]
    if not all(isinstance(part, str) for part in parts):
        wanted = 'The answer is letters in quotation marks, such as `"ack"`.'
        raise Wrong(wanted, *what_it_is(answer))
    given = set(re.sub(r"[\s,]", "", "".join(parts).lower()))
    if not given <= set(_LETTERS_OF_TWO):
        raise Wrong("Use only the six letters of the picture: a, c, e, i, k and n.")
    needed = {letter for letter in _LETTERS_OF_TWO if not _glider_flies(f"B3/S2-{letter}3")}
    if given == set(_LETTERS_OF_TWO) - needed:
        raise Wrong("Those are the arrangements that it can do without. Which does it need?")
    if given == set(_LETTERS_OF_TWO):
        raise Wrong(
            "It doesn't need all six. If you compared two patterns, give both the same rule: "
            "patterns with different rules are never equal."
        )
    if given - needed:
        letter = min(given - needed)
        raise Wrong(f"It doesn't need {letter}: under `B3/S2-{letter}3`, the glider still flies.")
    if needed - given:
        raise Wrong("It needs at least one arrangement that you haven't listed. Try all six rules.")
    return "It needs only two of the six, so it flies in a great many rules."


def _wolfram_number(lives: Callable[[int, int, int], bool]) -> int:
    """Return the number of the rule in which a cell lives by (left, middle, right)."""
    cases = product([0, 1], repeat=3)  # from 000, which is worth 1, to 111, which is worth 128
    return sum(2**place for place, case in enumerate(cases) if lives(*case))


@exercise("wolfram-number")
def _wolfram(answer: Any) -> str:
    others: dict[str, Callable[[int, int, int], bool]] = {
        "exactly one of the three cells was alive": lambda *three: sum(three) == 1,
        "one or three of the three cells were alive": lambda *three: sum(three) in (1, 3),
        "one or both of the cells beside it were alive": lambda left, _, right: left + right >= 1,
        "it was dead and exactly one of the cells beside it was alive": (
            lambda left, middle, right: not middle and left != right
        ),
    }
    facts = {
        _wolfram_number(lives): f"That is the rule in which a cell lives if {condition}."
        for condition, lives in others.items()
    }
    method = (
        "Look only at the left and the right cell of each case. Pick the four cases in which "
        "those two differ, and add up their worths."
    )
    expect_number(answer, _wolfram_number(lambda left, _, right: left != right), method, facts)
    return "Its picture is called the Sierpiński triangle."


def _three_state_rule(fires: Callable[[int], bool]) -> Callable[[str, int], str]:
    def next_state(state: str, firing: int) -> str:
        if state == "firing":
            return "resting"
        return "firing" if state == "ready" and fires(firing) else "ready"

    return next_state


@exercise("brians-brain")
def _brians_brain(answer: Any) -> str:
    brain = _three_state_rule(lambda firing: firing == 2)
    mistakes = {
        _three_state_rule(lambda firing: firing >= 1): (
            "It behaves just like `nerve`: any firing neighbor sets a ready cell off."
        ),
        _three_state_rule(lambda firing: firing >= 2): (
            "A ready cell also fires with more than two firing neighbors. It needs exactly two."
        ),
        lambda state, firing: brain("ready" if state == "resting" else state, firing): (
            "A resting cell fires too. It must become ready first, whatever its neighbors do."
        ),
        lambda state, firing: "firing" if firing == 2 else brain(state, firing): (
            "Any cell with two firing neighbors fires. Only a ready one should."
        ),
        lambda state, firing: state if state == "resting" else brain(state, firing): (
            "A resting cell rests forever. It should be ready in the next generation."
        ),
    }
    cases = list(product(["ready", "firing", "resting"], range(9)))
    expect_function(answer, brain, cases, mistakes)
    return "No cell fires twice in a row, so almost everything in this world moves."


@exercise("named-rule")
def _named_rule(answer: Any) -> tuple[str, ...]:
    if not isinstance(answer, list | tuple) or len(answer) != 2:
        raise Wrong("The answer is a name and a rule, with a comma between them.")
    name, spelling = answer
    rule = str(as_rule(spelling))
    if not isinstance(name, str) or not name.strip():
        raise Wrong("Give your rule a name, in quotation marks.")
    for known, known_rule in NAMED_RULES.items():
        if rule == known_rule:
            raise Wrong(f"That rule has a name already: {known}. Look for another.")
    if taken := rule_named(name):
        raise Wrong(f"That name belongs to the rule `{taken}` already. Think of another.")
    if _glider_flies(rule):
        raise Wrong(
            f"Under `{rule}` the glider still flies. Look for a world that is less like Life."
        )
    typical = median(soup(16, seed=seed, rule=rule).evolve(150).population for seed in range(3))
    if not _LEAST_TYPICAL <= typical <= _MOST_TYPICAL:
        raise Wrong(
            f"Under `{rule}`, `typical` is {typical:,}. "
            f"It must be from {_LEAST_TYPICAL} to {_MOST_TYPICAL}."
        )
    named = Verbatim(f"{quoted(name)} is {rule}")
    return f"The glider doesn't fly there, and `typical` is {typical}. So, from today:", named
