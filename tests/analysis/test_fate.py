import dataclasses
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifekit import Fate, Pattern, PatternError, census, fate, pattern, run, soup
from lifekit._life.engines.run import Run
from tests.tools import cells_of

GLIDER, BLOCK = pattern("glider"), pattern("block")


@pytest.mark.parametrize(
    ("rle", "kind", "generation", "population", "escaping"),
    [  # as published on LifeWiki
        ("b2o$2o$bo!", "ash", 1103, 116, 6),
        ("bo$3bo$2o2b3o!", "ash", 5206, 633, 13),
        ("6bo$2o$bo3b3o!", "extinct", 130, 0, 0),
        ("ob2o$3o$bo!", "ash", 148, 28, 2),
        ("3o$obo$obo!", "oscillator", 173, 55, 0),
        ("o3b3o$3o2bo$bo!", "ash", 17331, 1744, 40),
    ],
)
def test_methuselahs(rle, kind, generation, population, escaping):
    found = fate(cells_of(rle))
    assert (found.kind, found.generation) == (kind, generation)
    assert (found.population, found.escaping) == (population, escaping)


@pytest.mark.parametrize(
    ("p", "sentence", "fields"),
    [
        ("r-pentomino", "Settles at generation 1103 with 116 cells; 6 gliders escape", (2, 0, 0)),
        ("glider", "Spaceship: period 4, c/4 diagonal", (4, 1, 1)),
        ("block", "Still life: 4 cells", (1, 0, 0)),
        ("pulsar", "Oscillator: period 3", (3, 0, 0)),
        ("diehard", "Dies out at generation 130", (None, 0, 0)),
        ([], "Empty from the start", (None, 0, 0)),
        ([(0, 0), (1, 0), (0, 1)], "Becomes a still life at generation 1 with 4 cells", (1, 0, 0)),
    ],
)
def test_sentences(p, sentence, fields):
    found = fate(p)
    assert str(found) == repr(pickle.loads(pickle.dumps(found))) == sentence
    assert (found.period, found.dx, found.dy) == fields


@pytest.mark.parametrize(
    ("name", "speed"),
    [
        ("lwss", "c/2 orthogonal"),
        ("weekender", "2c/7 orthogonal"),
        ("sir-robin", "(2,1)c/6 oblique"),
    ],
)
def test_speeds(name, speed):
    assert str(fate(name)).endswith(f", {speed}")


def test_a_fate_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        fate("block").kind = "ash"


def test_many_objects_repeat_as_one():
    assert fate(pattern("pulsar") | pattern("koks-galaxy").shift(40, 0)).period == 24
    assert fate(GLIDER | GLIDER.shift(10**30, 5)) == Fate("spaceship", 0, 4, 1, 1, 10, 2)
    names = ["octagon-2", "burloaferimeter", "figure-eight", "twin-bees-shuttle", "pentadecathlon"]
    crowd = Pattern(cell for i, n in enumerate(names) for cell in pattern(n).shift(99 * i, 0))
    assert fate(crowd, max_generations=5000).period == 3 * 5 * 7 * 8 * 23


def test_a_glider_on_its_way_to_a_block_has_not_settled():
    crash = GLIDER | BLOCK.shift(3000, 3000)
    found = fate(crash)
    assert found.generation > 11_900
    assert crash.evolve(found.generation).population == found.population != 9
    assert fate(crash, max_generations=5000) == Fate("unknown")
    assert fate(GLIDER | BLOCK.shift(10**30, 10**30), max_generations=999) == Fate("unknown")


def test_a_glider_that_will_miss_has_settled_already():
    for place in [(-30, -30), (10**30, 10**30 + 20), (300, 0)]:
        assert fate(GLIDER | BLOCK.shift(*place)) == Fate("ash", 0, 1, 0, 0, 9, 1)


@pytest.mark.parametrize("lane", range(-12, 13))
def test_every_lane_near_a_block(lane):
    glider, block = GLIDER, BLOCK.shift(200 + lane, 200)
    misses = (glider | block).evolve(2000) == glider.evolve(2000) | block
    assert (fate(glider | block).generation == 0) == misses


def test_a_fast_ship_that_will_overtake_a_slow_one():
    slow, fast = pattern("copperhead"), pattern("lwss")
    heading = fate(slow).dx, fate(slow).dy
    turns = (fast.rotate(n) for n in range(4))
    fast = next(p for p in turns if (fate(p).dx // 2, fate(p).dy // 2) == heading)
    assert fate(slow | fast.shift(-500 * heading[0], -500 * heading[1])).generation > 1000
    parting = fate(slow | fast.shift(500 * heading[0], 500 * heading[1]))
    assert (parting.kind, parting.generation, parting.period) == ("ash", 0, None)
    assert str(parting).endswith("2 spaceships escape")


@pytest.mark.parametrize(
    "p", ["gosper-glider-gun", "space-rake", "block-laying-switch-engine", "max"]
)
def test_growth(p):
    assert fate(p) == Fate("growing")
    assert "no proof" in str(fate(p))


@pytest.mark.parametrize(
    ("p", "rate"),
    [
        ("gosper-glider-gun", "by 5 cells every 30 generations"),  # a glider
        ("simkin-glider-gun", "by 5 cells every 120 generations"),
        (Pattern([(0, 0)], rule="W16"), "by 1 cell every generation"),  # a diagonal line
    ],
)
def test_steady_growth_gives_its_rate(p, rate):
    found = fate(p, max_generations=5000)
    assert found == Fate("growing")
    assert rate in str(pickle.loads(pickle.dumps(found)))


def test_a_gun_that_is_stopped_later_is_not_growing():
    found = fate(gun_with_an_eater(600))
    assert (found.kind, found.period) == ("oscillator", 30)
    assert found.generation > 2400


@pytest.mark.parametrize("distance", [30_000, 10**30])
def test_growth_that_ends_after_the_limit_is_not_growing(distance):
    start = gun_with_an_eater(distance)
    found = fate(start)
    assert found == Fate("unknown")
    advice = int(str(found).partition("evolve(")[2].rstrip(")"))
    assert 3.9 * distance < advice < 4.1 * distance  # A glider takes 4 generations for each cell.


def test_growth_that_will_miss_a_distant_object_is_growing():
    assert fate(pattern("gosper-glider-gun") | BLOCK.shift(10**30, 0)) == Fate("growing")


def test_growth_that_can_not_be_tested_as_far_as_a_distant_object_is_unknown(monkeypatch):
    monkeypatch.setattr("lifekit._analysis.fate.search.BUDGET", 1)
    assert fate(guns_with_eaters(40, 30_000), max_generations=3000) == Fate("unknown")


def test_growth_toward_a_wall_is_not_growing():
    start = Pattern([(0, -200)], rule="W90:P0,400")
    assert fate(start, max_generations=390) == Fate("unknown")
    assert (fate(start).kind, fate(start).generation) == ("still life", 399)


@pytest.mark.slow
def test_nor_is_an_explosion_toward_a_wall():
    found = fate(Pattern([(0, -1500)], rule="W90:P0,3000"))
    assert (found.kind, found.generation) == ("still life", 2999)


def gun_with_an_eater(distance):
    gun, eater = pattern("gosper-glider-gun"), pattern("eater-1")
    places = (eater.shift(x, 22) for x in range(32, 40))
    near = next(p for p in places if (gun | p).evolve(900) == (gun | p).evolve(930))
    return gun | near.shift(distance, distance)


def guns_with_eaters(count, distance):
    one = gun_with_an_eater(distance)
    return Pattern(cell for i in range(count) for cell in one.shift(100 * i, 0))


def assert_repeats_from_its_generation(p):
    found = fate(p)
    assert (found.kind, found.period) == ("oscillator", 30)
    before = p.evolve(found.generation - 1)
    assert before.evolve(30) != before
    assert before.evolve(31) == before.evolve(1)


def test_growth_that_is_known_to_end_outlasts_the_limit_on_size(monkeypatch):
    monkeypatch.setattr("lifekit._analysis.fate.search._MAX_WORK", 0.1)
    assert_repeats_from_its_generation(guns_with_eaters(1, 1500))


@pytest.mark.slow
def test_eight_guns_with_distant_eaters():
    assert_repeats_from_its_generation(guns_with_eaters(8, 12_000))


@pytest.mark.slow
def test_a_long_row_swells_and_then_settles():
    row = Pattern((x, 0) for x in range(4000))
    found = fate(row)
    assert (found.kind, found.generation) == ("ash", 11_739)
    assert row.evolve(11_739).population == found.population


def test_a_search_that_stops_for_size_says_how_to_go_on(monkeypatch):
    monkeypatch.setattr("lifekit._analysis.fate.search._MAX_WORK", 0.02)
    found = fate("r-pentomino")
    assert found == Fate("unknown")
    assert "stopped for size at generation" in str(pickle.loads(pickle.dumps(found)))
    with pytest.raises(PatternError, match="stopped for size"):
        census("r-pentomino")
    advice = int(str(found).partition("max_generations=")[2])
    assert fate("r-pentomino", max_generations=advice).generation == 1103


@pytest.mark.parametrize("rule", ["Seeds", "Replicator", "B1/S", "34 Life", "Seeds:T64,64"])
def test_an_exploding_rule_ends(rule):
    assert fate(soup(30, seed=1, rule=rule)).kind in ("growing", "unknown")


@pytest.fixture
def generations_run(monkeypatch):
    """A list of how many generations each watched run was asked for."""
    counts = []
    populations = Run.populations

    def counted(run, *arguments):
        table = populations(run, *arguments)
        counts.append(len(table))
        return table

    monkeypatch.setattr(Run, "populations", counted)
    return counts


def test_chaos_on_a_finite_grid_is_told_that_it_may_take_very_long():
    chaos = soup(64, seed=1, rule="B2/S:T64,64")
    assert "astronomically long" in str(fate(chaos, max_generations=1000))
    with pytest.raises(PatternError, match="astronomically long"):
        census(chaos, max_generations=1000)


@pytest.mark.parametrize(
    "p", [GLIDER.with_rule("Life:P100000,100000"), GLIDER | BLOCK.shift(10**30, 10**30)]
)
def test_a_meeting_past_the_limit_ends_the_search_at_once(p, generations_run):
    found = fate(p)
    assert found == Fate("unknown")
    assert sum(generations_run) < 200
    advice = int(str(found).partition("evolve(")[2].rstrip(")"))
    assert 0 < fate(p.evolve(advice)).generation < 200


@pytest.mark.parametrize("turns", range(4))
def test_a_glider_turns_into_a_block_at_a_distant_wall(turns):
    start = (GLIDER | BLOCK.shift(0, 40)).rotate(turns).with_rule("Life:P600,500")
    found = fate(start)
    assert (found.kind, found.population) == ("still life", 8)
    assert start.evolve(found.generation - 1) != start.evolve(found.generation)
    assert start.evolve(found.generation) == start.evolve(found.generation + 1)


def test_a_spaceship_that_bounces_between_distant_walls():
    start = Pattern([(0, -1), (0, 0)], rule="B2/S:P8,2")
    for width in (8, 30):
        p = start.with_rule(f"B2/S:P{width},2")
        found = fate(p)
        states = [later.cells for later in run(p.evolve(found.generation), found.period)]
        assert states.index(states[-1]) == 0
        assert len(set(states)) == found.period


@pytest.mark.parametrize("seed", range(8))
def test_a_short_cycle_on_a_bounded_grid_is_found_within_a_few_periods(seed, generations_run):
    start = soup(33, 1, seed=seed, rule="B2358/S02368:T33,1")
    found = fate(start)
    settled = start.evolve(found.generation)
    assert settled.evolve(found.period or 1) == settled.shift(found.dx, found.dy)
    assert sum(generations_run) <= 300 + 2 * found.generation + 12 * (found.period or 1)


def test_max_generations_is_exact():
    assert fate("r-pentomino", max_generations=1103).generation == 1103
    assert fate("r-pentomino", max_generations=1102) == Fate("unknown")
    assert fate("diehard", max_generations=129) == Fate("unknown")
    assert fate("pentadecathlon", max_generations=0).period == 15
    assert fate("acorn", max_generations=1000) == Fate("unknown")
    with pytest.raises(PatternError, match="max_generations"):
        fate("block", max_generations=-1)


def test_bounded_grids():
    assert fate(GLIDER.with_rule("Life:T20,30")) == Fate("spaceship", 0, 4, 1, 1, 5, 0)
    assert fate(GLIDER.with_rule("Life:T5,5").shift(1, 1)).period == 4
    assert fate(GLIDER.with_rule("Life:P20,20")).kind == "still life"
    assert fate(Pattern([(0, -1), (0, 0)], rule="B2/S:P8,2")).period == 14  # it bounces
    apart = GLIDER | BLOCK.shift(-10, 0)
    assert fate(apart.with_rule("Life:T20,20")) == Fate("oscillator", 0, 80, 0, 0, 9, 0)
    assert fate(apart.with_rule("Life:T0,20")) == Fate("ash", 0, 1, 0, 0, 9, 1)
    evenly = apart | GLIDER.shift(-10, -10)
    assert fate(evenly.with_rule("Life:T20,20")).period == 40


def test_a_glider_that_will_hit_a_block_on_its_lap_of_a_torus():
    start = (GLIDER.shift(-90, -90) | BLOCK.shift(90, 90)).with_rule("Life:T200,200")
    found = fate(start)
    assert found.generation > 700
    assert start.evolve(found.generation).population == found.population != 9


def test_a_spark_that_harms_nothing_is_part_of_the_cycle():
    """A lone cell flies east, and makes a spark as it passes an upright domino."""
    rule = "MAPAAAgAIAAAAAAAAAAAAAAAEAAg" + "A" * 20 + "C" + "A" * 40 + ":T300,12"
    start = Pattern([(-140, 0), (0, 2), (0, 3)], rule=rule)
    assert [p.population for p in run(start, 300)].count(4) == 1 and start.evolve(300) == start
    assert fate(start) == Fate("oscillator", 0, 300, 0, 0, 3, 0)
    assert fate(start.evolve(140)) == Fate("oscillator", 0, 300, 0, 0, 4, 0)


@given(
    st.sampled_from(["B3/S23", "B36/S23", "B3678/S34678", "B3/S12345", "B36/S125"]),
    st.sampled_from(["T", "P"]),
    st.integers(1, 18),
    st.integers(1, 18),
    st.integers(0, 10**6),
)
def test_small_grids_against_remembering_every_generation(rule, grid, width, height, seed):
    start = soup(width, height, seed=seed, density=0.4, rule=f"{rule}:{grid}{width},{height}")
    seen, cells = {}, start.cells
    while cells not in seen and len(seen) < 1500:
        seen[cells] = len(seen)
        cells = frozenset(start._rule.step(cells))
    found = fate(start, max_generations=4000)
    if cells not in seen:
        assert found.kind == "unknown" or found.generation + found.period * width * height > 1500
        return
    assert (found.generation, found.population) == (seen[cells], len(cells))
    if found.kind == "spaceship":
        settled = start.evolve(found.generation)
        assert settled.evolve(found.period) == settled.shift(found.dx, found.dy) != settled
    else:
        assert found.period == (len(seen) - seen[cells] if cells else None)
