import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifekit import Pattern, PatternError, catalog, census, fate, objects, parse, pattern, soup


def counts(p):
    return dict(census(p)[["name", "count"]].to_numpy().tolist())


def test_the_r_pentomino_as_on_lifewiki():
    table = census("r-pentomino")
    assert list(table.columns) == ["name", "apgcode", "kind", "period", "count"]
    assert table.to_numpy().tolist() == [
        ["block", "xs4_33", "still life", 1, 8],
        ["glider", "xq4_153", "spaceship", 4, 6],
        ["beehive", "xs6_696", "still life", 1, 4],
        ["blinker", "xp2_7", "oscillator", 2, 4],
        ["boat", "xs5_253", "still life", 1, 1],
        ["loaf", "xs7_2596", "still life", 1, 1],
        ["ship", "xs6_356", "still life", 1, 1],
    ]


@pytest.mark.parametrize(
    ("name", "apgcode"),
    [  # as Catagolue writes them
        ("lwss", "xq4_6frc"),
        ("mwss", "xq4_27dee6"),
        ("hwss", "xq4_27deee6"),
        ("toad", "xp2_7e"),
        ("beacon", "xp2_318c"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("aircraft-carrier", "xs6_39c"),
        ("ship-tie", "xs12_g8o653z11"),
    ],
)
def test_codes_are_canonical(name, apgcode):
    for p in (pattern(name), pattern(name).evolve(5).rotate(), pattern(name).flip("x")):
        assert census(p)[["name", "apgcode", "count"]].to_numpy().tolist() == [[name, apgcode, 1]]


def test_each_repeating_classic_is_one_object():
    for name in catalog().query("category in ['still life', 'oscillator', 'spaceship']").index:
        assert counts(name) == {name: 1}


def test_close_objects_count_apart():
    assert counts(parse("2ob2o$2ob2o!")) == {"block": 2}
    assert counts(parse("3o$bo!")) == {"blinker": 4}
    assert counts(parse("7o!")) == {"beehive": 4}
    assert counts(parse("2ob2o$2ob2o2$2ob2o$2ob2o!")) == {"block": 4}


def test_parts_that_need_each_other_are_one_object():
    assert counts(parse("o2bo$4o2$2o$2o!")) == {"xs10_32qr": 1}  # a block on a table


def test_an_object_on_the_seam_of_a_torus():
    assert counts(pattern("loaf").with_rule("Life:T20,20").shift(8, 8)) == {"loaf": 1}


@pytest.mark.parametrize(("name", "grid"), [("pulsar", "T16,16"), ("beehive", "T8,5")])
def test_the_seam_of_a_tight_torus_changes_nothing(name, grid):
    p = pattern(name)
    p = p.shift(-(p.bbox.width // 2), -(p.bbox.height // 2)).with_rule(f"Life:{grid}")
    assert [counts(p.shift(n, n)) for n in range(8)] == [{name: 1}] * 8


@pytest.mark.parametrize(
    ("width", "height", "rule", "seed"), [(40, 9, "B3/S12345", 956979), (40, 6, "B2/S23H", 127383)]
)
def test_an_object_all_the_way_around_a_torus_has_one_apgcode(width, height, rule, seed):
    p = soup(width, height, density=0.4, seed=seed, rule=f"{rule}:T{width},{height}").evolve(1000)
    [code] = census(p)["apgcode"]
    for n in (1, 17):
        moved = p.shift(n, n).evolve(n)
        assert [*census(moved)["apgcode"], *objects(moved)["apgcode"]] == [code, code]


def test_an_oversize_object_counts_as_one(monkeypatch):
    monkeypatch.setattr("lifekit._analysis.naming.MAX_OBJECT_CELLS", 1000)
    row = Pattern(cell for i in range(300) for cell in pattern("block").shift(3 * i, 0))
    assert counts(row) == {"ov_s1200": 1}


def test_nothing_left():
    table = census("diehard")
    assert table.empty
    assert table.dtypes.equals(census("block").dtypes)


def test_a_pattern_that_does_not_settle():
    with pytest.raises(PatternError, match="still growing"):
        census("gosper-glider-gun")
    with pytest.raises(PatternError, match=r"100 generations.*max_generations"):
        census("acorn", max_generations=100)


@given(st.integers(0, 10**6), st.sampled_from(["B3/S23", "B36/S125", "B3678/S34678"]))
def test_the_objects_account_for_every_cell(seed, rule):
    start = soup(12, seed=seed, rule=rule)
    found, table = fate(start), census(start)
    periods = [int(period) for period in table["period"]]
    span = math.lcm(*periods)

    def cells_over_a_period(p):
        return sum(p.evolve(t).population for t in range(span))

    objects = [parse(code).with_rule(rule) for code in table["apgcode"]]
    total = sum(cells_over_a_period(p) * n for p, n in zip(objects, table["count"], strict=True))
    assert total == cells_over_a_period(start.evolve(found.generation))
