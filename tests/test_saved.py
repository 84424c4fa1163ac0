"""What earlier releases saved must open whole. Add fixtures; never regenerate or edit them.

v1 was saved by the first release, and the second writes the same text and pickles. v1-rules was
saved by 2.1.0, in the same formats. So was v2.1, which leaves out the files that equal those of v1.
"""

import pickle
import shutil

import pytest

from lifekit import Box, Fate, Pattern, load, parse, pattern, soup
from lifekit.exercises import progress
from tests.display.explorer.test_drafts import run_cell  # noqa: F401
from tests.tools import DATA

V1 = DATA / "saved" / "v1"
V1_RULES = DATA / "saved" / "v1-rules"
V2_1 = DATA / "saved" / "v2.1"
HOOK = {(-3, 7), (-2, 7), (-1, 7), (-3, 8), (1, 10)}


RULES = {
    "isotropic": "B3/S2-i34q:T40,30",
    "hexagonal": "B2/S34H",
    "neumann": "B13/S012V:P40,30",
    "wolfram": "W110",
    "map": "MAPF3+XiYMwVQ/2lUK4zs+KF3mCe3rK6gUY/V5e4zdMt1bX4RsbeqZUDUgAdZaij1s3awQE8rCUkLhrAaHBKjohBw",  # noqa: E501
}


def opened(path):
    return pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else load(path)


def about(p):
    return p.rule, p.name, p.description


@pytest.mark.parametrize("suffix", ["rle", "rle.gz", "mc", "mc.gz", "pickle"])
def test_formats_that_keep_everything(suffix):
    p = opened(V1 / f"hook.{suffix}")
    assert p.cells == HOOK
    assert about(p) == ("B36/S23:T40,30", "Hook é", "First line.\nSecond line.")


@pytest.mark.parametrize("suffix", ["rle", "mc", "pickle"])
@pytest.mark.parametrize("family", RULES)
def test_every_family_of_rules(family, suffix):
    p = opened(V1_RULES / f"{family}.{suffix}")
    assert p.cells == HOOK
    assert about(p) == (RULES[family], "Hook é", "First line.\nSecond line.")


def test_a_formula():
    law = opened(V1_RULES / "formula.pickle")
    assert (law.start, law.period, law.degree) == (0, 30, 1)
    assert law(30 * 10**9) == 36 + 5 * 10**9  # the Gosper gun and its gliders


def test_formats_that_keep_less():
    assert load(V1 / "hook.lif") == load(V1 / "hook.csv") == Pattern(HOOK)
    drawn = load(V1 / "hook.cells")
    assert (drawn.shift(-3, 7), drawn.name) == (Pattern(HOOK), "Hook é")


@pytest.mark.parametrize("suffix", ["rle", "mc", "cells", "lif", "csv"])
def test_the_empty_pattern(suffix):
    assert load(V1 / f"empty.{suffix}") == Pattern()


def test_a_trillion_cells():
    expected = pattern("gosper-glider-gun").evolve(6 * 10**12)
    assert opened(V1 / "stream.mc.gz") == opened(V1 / "stream.pickle") == expected
    assert opened(V2_1 / "stream.pickle") == expected


def test_other_values():
    box, fate = opened(V1 / "values.pickle")
    assert (type(box), box) == (Box, (-1, 2, 10**30, 4))
    assert fate == Fate("ash", 1103, 2, 0, 0, 116, 6)
    assert str(fate).endswith("6 gliders escape")


def test_a_soup():
    assert load(V1 / "soup.rle") == soup(40, 30, density=0.3, seed=2026)


def test_a_pickle_of_tiles():
    assert opened(V2_1 / "soup.pickle") == soup(80, 60, seed=2026).evolve()


def test_the_third_releases_values():
    values = opened(V2_1 / "values.pickle")
    assert values["box"] == Box(-1, 2, 10**30, 4)
    assert values["fate"] == Fate("ash", 1103, 2, 0, 0, 116, 6)
    assert "5 cells every 30 generations" in str(values["growing"])
    assert values["formula"](30 * 10**9) == 36 + 5 * 10**9
    assert str(values["formula"]).startswith("From generation 0 on")
    assert values["objects"] == {"block": 3, "glider": 2, "ship": 1}
    assert [bool(verdict) for verdict in values["verdicts"]] == [True, False]
    assert repr(values["verdicts"][1]).endswith("Count the others.")
    assert set(values["step"]({(0, 1)})) == {(0, 1)}  # It is on_array(operator.pos, 4).


def test_the_third_releases_verdicts():
    marks = {"correct": 3, "total": 5, "to_do": ["doublings", "sample-size"]}
    assert progress(V2_1).to_dict("index") == {"homework.ipynb": marks}


def test_the_third_releases_drafts(run_cell, tmp_path):  # noqa: F811
    """A glider was drawn in the same cell, and after Clear, the hook."""
    shutil.copytree(V2_1 / "lifekit-drafts", tmp_path / "lifekit-drafts")
    board = run_cell()
    assert board.offer["what"] == "5 cells"
    assert [board.restore(card) for card in board.cards()] == [Pattern(HOOK), pattern("glider")]


@pytest.mark.parametrize("line", ["Ｒｕｌｅ：Ｂ２／Ｓ", "Rule：B2/S", "rules: none！"])
def test_a_description_as_version_1_wrote_it_stays_a_description(line):
    p = parse(f"!{line}\nO\n")
    assert (p.rule, p.description) == ("B3/S23", line)
