"""Rules in every usual spelling, and the ones that are refused."""

import base64
import random
import re

import pytest

from lifekit import LimitError, Pattern, PatternError, parse, soup, step
from lifekit._base.neighborhoods import SYMMETRIES
from lifekit._base.rule import parse_rule
from tests.tools import bgolly, cells_of, program, run

LIFE_AS_A_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)


@pytest.mark.parametrize(
    ("rule", "spellings"),
    [
        (
            "B3/S23",
            ["b3s23", "23/3", "S23/B3", "s32b3", " B3 / S23 ", "B3/23", "Life", "conway’s life"],
        ),
        (
            "B3/S23",
            ["LifeHistory", "LifeSuper", "Ｂ３／Ｓ２３", "B3/S23:T0,0", "b3_s23", "B3\\S23"],
        ),
        ("B36/S23", ["HighLife", "high life", "23/36", "B63/S23", "B36/S23History"]),
        ("B2/S", ["B2/S", "b2s", "/2", "S/B2", "Seeds", "B2"]),
        ("B3678/S34678", ["Day & Night", "day and night", "DayNight"]),
        ("B3/S012345678", ["Life without Death"]),
        ("B34/S34", ["34 Life"]),
        ("B3/S23:T60,40", ["Life:T60,40", "23/3:t60,40", "LifeHistory:T60,40"]),
        ("B3/S23:P9,9", ["B3/S23:P9"]),
    ],
)
def test_spellings(rule, spellings):
    for spelling in spellings:
        assert Pattern(rule=spelling).rule == rule
        assert parse(f"x = 1, y = 1, rule = {spelling}\no!").rule == rule


@pytest.mark.parametrize(
    ("rule", "spellings"),
    [
        ("B/S23", ["S23", "s23"]),
        ("B5678/S45678", ["Vote", "Majority"]),
        ("B1357/S02468", ["Fredkin"]),
        ("B3/S2-i34q", ["tlife", "B3/S2-I34Q", "b3s2acekn34q", "2-i34q/3", "B3_S2-i34q"]),
        ("B2-a/S12", ["Just Friends", "B2cekin/S12"]),
        ("B2/S34H", ["b2s34h", "34/2H", "B2/S34 H", "MAPFgFoF2gXgH5oF4B+gH4A6A"]),
        ("B13/S012V", ["B31/S210v", "B13/S012V:T0,0"]),
        ("W30", ["w30", "W030", "Rule 30"]),
        ("W110:T64,0", ["w110:t64,0"]),
        ("B3/S23", [LIFE_AS_A_MAP, LIFE_AS_A_MAP + "==", "B3aceijknqry/S23"]),
        # The next four are the examples of canonical forms in Golly's help.
        ("B2cin/S", ["B2nic/S"]),
        ("B4aceikny/S", ["B4-qjrtwz/S"]),
        ("B23/S", ["B2aceikn3/S", "B2-3/S"]),
        ("B3/S", ["B2-aceikn3/S"]),
        ("B/S012345678", ["W0", "B/S01234V"]),
    ],
)
def test_equal_tables_are_one_rule(rule, spellings):
    for spelling in spellings:
        assert Pattern(rule=spelling).rule == rule
        assert Pattern(rule=spelling) == Pattern(rule=rule)


def step_in_bgolly(rule, folder):
    """Return the spelling that bgolly gives a rule, and the neighborhoods that it lets live."""
    rows = ["".join(f"{n:09b}"[3 * y : 3 * y + 3] + "00" for n in range(512)) for y in range(3)]
    body = "$".join(rows).replace("0", "b").replace("1", "o")
    start, end = folder / "start.rle", folder / "end.rle"
    start.write_text(f"#CXRLE Pos=0,0\nx = 0, y = 0, rule = {rule}\n{body}!")
    _, (left, top, _, _) = bgolly(start, 1)
    run(program("bgolly"), "-m", "1", "-o", end, start)
    header, _, body = end.read_text().partition("\n")
    cells = {(x + left, y + top) for x, y in cells_of(body.replace("\n", ""))}
    return header.partition("rule = ")[2], [n for n in range(512) if (5 * n + 1, 1) in cells]


def random_map(seed, size):
    outcomes = bytearray(random.Random(seed).randbytes(size))
    outcomes[0] &= 0x7F  # no B0
    return "MAP" + base64.b64encode(outcomes).decode().rstrip("=")


LETTERS = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"]
EVERY_LETTER = [
    f"B{count}{letter}/S{count}{letter}"
    for count, letters in enumerate(LETTERS, 1)
    for letter in letters
]
OTHERS = ["B2-a/S4-ky", "B245/S3H", "B2/S013V", "W22", "W110", "W184"]
OTHERS += ["B2-3/S2-", "B2a32a/S11"]


@pytest.mark.parametrize("rule", [*EVERY_LETTER, *OTHERS, *map(random_map, range(3), [4, 16, 64])])
def test_tables_and_spellings_are_gollys(rule, tmp_path):
    spelling, living = step_in_bgolly(rule, tmp_path)
    assert Pattern(rule=rule).rule == spelling
    for n in range(512):
        cells = {(i % 3, i // 3) for i, digit in enumerate(f"{n:09b}") if digit == "1"}
        assert ((1, 1) in step(cells, rule)) == (n in living)


@pytest.mark.parametrize(
    ("rule", "count"), [("Life", 8), ("tlife", 8), ("B2/S013V", 8), ("B2/S34H", 4), ("W90", 2)]
)
def test_a_rule_commutes_with_its_symmetries_and_no_others(rule, count):
    cells = soup(12, seed=1).cells
    commuting = [
        symmetry
        for symmetry in SYMMETRIES
        if step({symmetry.apply(*cell) for cell in cells}, rule)
        == {symmetry.apply(*cell) for cell in step(cells, rule)}
    ]
    assert list(parse_rule(rule).symmetries) == commuting
    assert len(commuting) == count


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (["345/2/4", "/2/3", "B3/S23/C3", "g3b3s23", "StarWars"], "Generations.*animate"),
        (["12-a/2e/3", "B2-a/S12/G3", "b2as1/4", "34/2/3H", "MAPAAD//w/4"], "Generations"),
        (["MAPAAD//w==/12", "MAPFgFoF2gXgH5oF4B+gH4A6A/3"], "Generations"),
        (["Conway--", "Conway++", "Life-", "-Seeds"], "name that lifekit knows. Write"),
        (["R5,C0,M1,S34..58,B34..45,NM", "r5b34t45s34t58"], "Larger than Life.*using="),
        (["WireWorld", "Langtons-Loops"], "one of Golly's rule tables"),
        (["LifeInvestigator", "History", "23", "/", "B3/S23 nice"], "isn't a spelling or a name"),
        (["HihgLife"], 'Did you mean "HighLife"'),
        (["Rule 54"], '"W54"'),
        (["B0/S8", "23/03", "B02/S3H", "MAPgAAAAA"], "B0.*Infinitely many.*using="),
        (["B0/S8:T20,30"], r"B0.*bounded grid too.*on_array\(my_step, 20, 30\)"),
        (["W31"], "odd Wolfram rule.*using="),
        (["W256", "Rule 31", "Rule 300"], "W254"),
        (["B9/S23", "B3/29"], "0 to 8"),
        (["B2/S7H"], "0 to 6"),
        (["B3/S2-z"], "a, c, e, i, k, n[.]"),
        (["B3/S8a"], "no letters"),
        (["B3/S2a-c", "B3/S2--a"], "stray"),
        (["B2-a2-c/S12", "B2-c2a/S", "B3/S232a"], "count 2 twice"),
        (["B2o/S2m34H"], "eight neighbors only"),
        (["MAPARYXfhZofugW"], "12 characters.*86"),
        (["B3/S23:", "B3/S23:K10*,7", "B3/S23:C9,9", "B3/S23:S9"], "grid"),
        (["B3/S23:T30+7,20", "B3/S23:T9,9,9"], "grid"),
    ],
)
def test_a_refusal_quotes_the_rule_and_names_the_cause(rules, cause):
    for rule in rules:
        with pytest.raises(PatternError, match=f"(?=.*{re.escape(rule)}).*{cause}"):
            Pattern(rule=rule)
        with pytest.raises(PatternError, match=re.escape(rule.split()[0])):
            parse(f"x = 1, y = 1, rule = {rule}\no!")


@pytest.mark.parametrize("rule", ["Majority", "majority:T9,9", "MajorityHistory"])
def test_a_name_that_lifeviewer_gives_to_another_rule_is_refused_in_a_file(rule):
    assert Pattern(rule=rule).rule.startswith("B5678/S45678")
    with pytest.raises(PatternError, match=r"B45678/S5678.*LifeViewer.*B5678/S45678"):
        parse(f"x = 1, y = 1, rule = {rule}\no!")


def test_a_grid_past_the_limit():
    with pytest.raises(LimitError, match="2,000,000,000"):
        Pattern(rule="B3/S23:T2000000001,5")
