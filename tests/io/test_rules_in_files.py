"""Every family of rules, in every format that has a rule."""

import base64
import random

import pytest

from lifekit import Pattern, PatternError, load, parse, save
from tests.io.sweeps import crossed
from tests.io.test_reading import BODY, CLEAN, HOOK, drawn
from tests.tools import cells_of, program, run

pytestmark = pytest.mark.filterwarnings("error")


def random_map(seed, size):
    outcomes = bytearray(random.Random(seed).randbytes(size))
    outcomes[0] &= 0x7F  # There is no B0.
    return "MAP" + base64.b64encode(outcomes).decode().rstrip("=")


# This one has pieces that look like runs, rows and a size.
AWKWARD_MAP = "MAP" + "Ab2o3bo/1/0/+000+/xs4/OOO+11/super/".ljust(85, "o") + "A"
SPELLINGS = ["B3/S2-i34q", "B2-a/S12", "b2cekin3-ais23", "B2/S34H", "B13/S012V", "W30", "S23"]
SPELLINGS += ["B2A", "tlife", "Just Friends", AWKWARD_MAP, AWKWARD_MAP + "=="]
SPELLINGS += [random_map(seed, size) for seed in range(3) for size in (4, 16, 64)]
TEMPLATES = [
    f"x = 5, y = 3, rule = {{}}\n{BODY}",
    f"x = 5, y = 3, rule = {{}} {BODY}",
    f"x = 5, y = 3, {{}}\n{BODY}",
    f"#N Hook #C Joined. x = 5, y = 3, rule = {{}} {BODY}",
    f"#r {{}}\n{BODY}",
    f"Rule: {{}}\n{BODY}",
    CLEAN["macrocell"].replace("B3/S23", "{}"),
    CLEAN["life105"].replace("#N", "#R {}"),
    CLEAN["life106"].replace("\n", "\n#R {}\n", 1),
    "!Rule: {}\n" + drawn("O", "."),
    "Rule: {}\n" + drawn("+", "0"),
    "Rule: {}\n" + CLEAN["coordinates"],
    "Rule: {}\n" + CLEAN["grid"],
    "Rule: {}\n" + CLEAN["apgcode"],
    '{{"rule": "{}", "cells": [".OO", "OO", ".O..O"]}}',
]


@pytest.mark.parametrize(("template", "rule"), crossed(TEMPLATES, SPELLINGS))
def test_every_spelling_is_read(template, rule):
    assert parse(template.format(rule)) == Pattern(HOOK, rule=rule)


@pytest.mark.parametrize("rule", ["B2-a/S12", "B2/S34H", "B13/S012V"])
def test_catagolues_spelling(rule):
    address = f"https://catagolue.hatsya.com/object/xp2_27104/{rule.lower().replace('/', '')}"
    assert parse(address) == Pattern(HOOK, rule=rule)


@pytest.mark.parametrize(("suffix", "grid"), crossed([".rle", ".mc"], ["", ":T20,14"]))
def test_every_rule_comes_back(tmp_path, suffix, grid):
    for rule in SPELLINGS:
        p = Pattern(HOOK, rule=rule + grid)
        save(p, tmp_path / f"p{suffix}")
        assert load(tmp_path / f"p{suffix}") == p


@pytest.mark.parametrize(
    ("suffix", "rule"),
    crossed([".rle", ".mc"], ["tlife", "B2/S34H", "B13/S012V", "W30", *SPELLINGS[-3:]]),
)
def test_golly_runs_what_lifekit_saves(tmp_path, suffix, rule):
    p = Pattern(HOOK, rule=rule)
    save(p, tmp_path / f"p{suffix}")
    # bgolly 3.3 runs a macrocell wrongly, even its own, if the rule tells up from down.
    command = ["-a", "HashLife", "-m", "0", "-o", tmp_path / "golly.rle", tmp_path / f"p{suffix}"]
    run(program("bgolly"), *command)
    later = p.evolve(6)
    run(program("bgolly"), "-m", "6", "-o", tmp_path / "later.rle", tmp_path / "golly.rle")
    body = (tmp_path / "later.rle").read_text().partition("\n")[2].replace("\n", "")
    assert cells_of(body) == later.shift(-later.bbox.x, -later.bbox.y).cells


CAUSES = {"B03/S23": "B0", "W31": "odd", "345/2/4": "Generations", "B3/S2-z": "letters"}
CAUSES |= {"12-a/2/3": "Generations", "B2-a2-c/S12": "twice"}


@pytest.mark.parametrize(("template", "rule"), crossed(TEMPLATES, CAUSES))
def test_a_rule_that_is_refused_is_never_run_as_life(template, rule):
    with pytest.raises(PatternError, match=CAUSES[rule]):
        parse(template.format(rule))
