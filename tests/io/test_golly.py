"""lifekit and Golly read each other's files to the same cells."""

import subprocess
from itertools import product

import pytest

from lifekit import PatternError, load, parse, pattern, save, soup
from tests.io.sweeps import slow
from tests.tools import bgolly, golly_patterns, program

REFUSED = {
    "Klein-bottle.rle": r"K40\*,20",
    "cross-surface.rle": "C40,20",
    "sphere.rle": "S30",
    "torus-with-shift.rle": r"T30\+7,20",
    "Calcyman-primer.zip": "zip",
    "h-to-h-collection-26Aug2017.zip": "zip",
    "p59-glider-loop.lua": "isn't in a format",
}


def measured(p):
    x, y, width, height = p.bbox
    return p.population, (x, y, x + width - 1, y + height - 1)


def by_golly(path):
    return bgolly(path, 0, "HashLife")


@pytest.mark.filterwarnings("ignore:.*Passed over")  # One file holds a second pattern.
@pytest.mark.parametrize(
    ("folder", "stride"),
    [("Life", 15), pytest.param("Life", 1, marks=slow), pytest.param("HashLife", 1, marks=slow)],
)
def test_gollys_collection_loads_as_in_golly(folder, stride):
    paths = sorted((golly_patterns() / folder).rglob("*.*"))
    assert len(paths) > 20
    for path in paths[::stride]:
        if path.name in REFUSED:
            with pytest.raises(PatternError, match=REFUSED[path.name]):
                load(path)
        elif path.name == "torus.rle":  # bgolly has LifeHistory only with a rule file.
            assert load(path) == pattern("glider").shift(-2, -2).with_rule("Life:T31,20")
        else:
            assert measured(load(path)) == by_golly(path), path


SAVED = {
    "at the origin": pattern("acorn"),
    "far away": pattern("acorn").shift(-123_456_789, 987_654),
    "just left of a root's center": pattern("block").shift(-8, -7),
    "just past a root's edge": pattern("block").shift(7, -8),
    "soup": soup(150, 90, seed=1, rule="HighLife"),
    "torus": soup(9, 7, seed=2, rule="B3/S23:T9,7"),
    "torus at the origin": pattern("glider").with_rule("B3/S23:T20,20"),
    "long comment": parse(f"#N {'é' * 30_000}\n#C {'3o$😀' * 9_000}\n#C #R B2/S\nbo$2bo$3o!"),
}


@pytest.mark.parametrize(
    ("name", "suffix"), [*product(SAVED, [".rle", ".mc"]), ("soup", ".rle.gz"), ("soup", ".mc.gz")]
)
def test_golly_reads_what_lifekit_saves(name, suffix, tmp_path):
    p, ours, theirs = SAVED[name], tmp_path / f"ours{suffix}", tmp_path / "theirs.mc"
    save(p, ours)
    assert by_golly(ours) == measured(p)
    command = [program("bgolly"), "-a", "HashLife", "-m", "0", "-o", theirs, ours]
    subprocess.run(command, check=True, capture_output=True)
    assert load(theirs) == p


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"x = {x}, y = {y}, rule = B3/S23:{grid}\nb2o$2o$bo2bo!\n"
            for x, y in [(5, 3), (6, 4), (0, 0), (5, 0), (50, 3)]
            for grid in ["T10,7", "P11,8", "T0,7"]
        ),
        "!Name: Gap\n\n.O\n\nOO\n",
        "#Life 1.05\n#P -3 2\n**\n\n.*\n#P 4 -9\n*\n",
        "[M2] (x)\n$$.*$\n4 0 0 1 0\n",
    ],
)
def test_cells_land_where_golly_puts_them(text, tmp_path):
    path = tmp_path / "pattern"
    path.write_text(text)
    assert measured(load(path)) == by_golly(path)


def test_where_lifekit_reads_more_than_golly(tmp_path):
    """docs/formats.md lists these differences."""
    late_position = tmp_path / "late.rle"
    late_position.write_text("#C A comment\n#CXRLE Pos=5,7\nx = 3, y = 1\n3o!\n")
    assert by_golly(late_position) == (3, (0, 0, 2, 0))
    assert measured(load(late_position)) == (3, (5, 7, 7, 7))

    two_rules = tmp_path / "two.lif"
    two_rules.write_text("#Life 1.05\n#R 23/2\n#N\n#P 0 0\n***\n")
    assert bgolly(two_rules, 1) == measured(load(two_rules).with_rule("Life").evolve())
    assert load(two_rules).rule == "B2/S23"


def test_survivals_alone_are_a_rule_as_in_golly(tmp_path):
    path = tmp_path / "p.rle"
    path.write_text("x = 3, y = 1, rule = S23\n3o!\n")
    assert measured(load(path).evolve()) == bgolly(path, 1) == (1, (1, 0, 1, 0))


def test_a_macrocell_of_many_states_lands_where_golly_puts_it(tmp_path):
    nodes = "1 1 0 0 1\n1 0 1 1 1\n2 0 1 2 0\n3 3 0 0 3\n4 0 4 4 0\n"
    path = tmp_path / "states.mc"
    path.write_text(f"[M2] (x)\n#R 23/3/3\n{nodes}")
    assert measured(parse(f"[M2] (x)\n#R LifeHistory\n{nodes}")) == bgolly(path, 0, "Generations")
