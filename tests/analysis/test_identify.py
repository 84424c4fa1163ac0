import csv

import numpy as np
import pandas as pd
import pytest

from lifekit import (
    Box,
    Pattern,
    PatternError,
    catalog,
    census,
    identify,
    objects,
    parse,
    pattern,
    soup,
)
from lifekit._analysis.clusters import Cluster
from lifekit._analysis.cycles import find_cycle
from lifekit._analysis.naming import species_of
from lifekit._analysis.objects import objects_in
from lifekit._base.rule import LIFE
from tests.tools import ROOT

LINES = (ROOT / "lifekit/_io/object-names.csv").read_text(encoding="utf-8").splitlines()
NAMES = list(csv.DictReader(line for line in LINES if not line.startswith("#")))


def orientations(p):
    return [each.rotate(turns) for each in (p, p.flip("x")) for turns in range(4)]


def labels(p):
    return sorted(each.label for each in objects_in(p, p.bbox))


@pytest.mark.slow
def test_every_listed_code_is_ours_too_and_has_its_name():
    """The codes were computed apart from lifekit. Each is met in another phase and orientation."""
    assert len(NAMES) == 732
    classics = set(catalog().index)
    for i, row in enumerate(NAMES):
        moved = parse(row["apgcode"]).evolve(i % 3).rotate(i % 4).flip("x").shift(i, -i)
        cycle = find_cycle(Cluster.of(moved.cells), LIFE, 100).cycle
        assert species_of(cycle).apgcode == row["apgcode"]
        name = identify(moved)
        assert name == row["name"] or (name in classics and name == identify(pattern(name)))


def test_every_classic_is_known_in_another_orientation_and_place():
    for i, name in enumerate(catalog().index):
        assert identify(pattern(name).rotate(i % 4).flip("y").shift(10**30, -7)) == name


@pytest.mark.parametrize("name", ["r-pentomino", "gosper-glider-gun", "schick-engine", "boat"])
def test_all_eight_orientations(name):
    assert {identify(p) for p in orientations(pattern(name))} == {name}


@pytest.mark.parametrize(
    ("name", "period"), [("glider", 4), ("schick-engine", 12), ("gosper-glider-gun", 30)]
)
def test_every_phase(name, period):
    assert {identify(pattern(name).evolve(t)) for t in range(period)} == {name}


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("xq4_153", "glider"),
        ("xs9_25ako", "very-long-boat"),  # The catalog comes before the list's "Long long boat".
        ("xs7_3lo", "Long snake"),
        ("xp2_111", "blinker"),  # not the canonical phase
        ("xs4_33/b36s23", "block"),
        ("xs7_3lo/b36s23", None),
        ("xp4_7", None),  # from a rule in which a row of three has period 4
        ("xs8_33y933", None),
        ("ov_p384", None),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", None),
        ("hive", "beehive"),
        ([(0, 0), (0, 1), (0, 2)], "blinker"),
    ],
)
def test_codes_names_and_cells(given, name):
    assert identify(given) == name


def test_what_has_no_name():
    block = pattern("block")
    nameless = [Pattern(), soup(16, seed=1), pattern("r-pentomino").evolve(1), [(0, 0)]]
    nameless += [block | block.shift(10**30, 0), pattern("gosper-glider-gun").evolve(10**30)]
    assert [identify(p) for p in nameless] == [None] * len(nameless)


def test_missing_codes_are_passed_over():
    assert [identify(value) for value in (None, float("nan"), np.nan, pd.NA)] == [None] * 4
    table = objects(parse("xs7_3lo") | pattern("r-pentomino").shift(0, 50))
    assert table["name"].tolist() == ["xs7_3lo", "active"]
    assert table["apgcode"].map(identify).fillna("none").tolist() == ["Long snake", "none"]


@pytest.mark.parametrize(
    ("given", "hint"), [("glidr", "glider"), (3, "Give a catalog name"), ("xs5_33", "cut off")]
)
def test_bad_arguments(given, hint):
    with pytest.raises(PatternError, match=hint):
        identify(given)


def test_other_rules():
    assert identify(pattern("glider").with_rule("HighLife")) == "glider"
    assert identify(pattern("replicator").rotate()) == "replicator"
    assert identify(pattern("replicator").with_rule("Life")) is None
    assert identify(pattern("r-pentomino").with_rule("HighLife")) is None
    assert identify(parse("xs7_3lo").with_rule("HighLife")) is None
    assert identify(pattern("block").with_rule("Seeds")) is None


@pytest.mark.parametrize("name", ["glider", "r-pentomino", "loaf"])
def test_bounded_grids(name):
    assert identify(pattern(name).with_rule("Life:T20,20").shift(9, 9)) == name  # on the seams
    assert identify(pattern(name).with_rule("Life:P20,20")) == name


def test_labels_use_it_and_the_name_columns_do_not():
    schick = pattern("schick-engine")
    board = pattern("r-pentomino").rotate() | schick.shift(0, 100) | parse("xs7_3lo").shift(99, 0)
    board |= Pattern([(200, 200)])
    assert labels(board) == ["Long snake", "active", "r-pentomino", "schick-engine"]
    [code] = census(schick)["apgcode"]
    assert census(schick)["name"].tolist() == [code]
    assert sorted(objects(board)["name"]) == ["active", "active", code, "xs7_3lo"]
    assert objects_in(board, Box(99, 0, 1, 1))[0].label == "Long snake"
