"""Every fact in the catalog is confirmed by running the pattern."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from lifekit import Box, Pattern, PatternError, catalog, census, identify, parse, pattern
from lifekit._base.resources import data_folder
from lifekit._io.catalog import _index, as_pattern, entries, name_in_catalog, named_objects
from tests.io.sweeps import slow
from tests.tools import cells_of

TABLE = catalog()


def of(*categories, everyday=None):
    """Test each pattern of some categories. If `everyday` names a few, the others are slow."""
    names = TABLE.index[TABLE.category.isin(categories)]
    cases = [
        pytest.param(name, marks=() if name in (everyday or names) else slow) for name in names
    ]
    return pytest.mark.parametrize("name", cases)


def edges(p):
    x, y, width, height = p.bbox
    return np.array([[-x, x + width], [-y, y + height]])  # each grows outward


def claimed_travel(name):
    """Return the cells moved in a period along each axis, the greater first."""
    speed, period = TABLE.loc[name, ["speed", "period"]]
    a, b, cells, generations, way = re.fullmatch(
        r"(?:\((\d),(\d)\)|(\d*))c/(\d+) (\w+)", speed
    ).groups()
    n = int(cells or 1)
    steps = (int(a), int(b)) if a else {"orthogonal": (n, 0), "diagonal": (n, n)}[way]
    return [Fraction(step * int(period), int(generations)) for step in steps]


def first_return(p):
    """Return when the shape first comes back, and how far it has moved along each axis."""
    later = p
    for generation in range(1, 100):
        later = later.evolve()
        dx, dy = later.bbox.x - p.bbox.x, later.bbox.y - p.bbox.y
        if later == p.shift(dx, dy):
            return generation, sorted([abs(dx), abs(dy)], reverse=True)
    return None


def is_settled(p):
    """Whether there is nothing but still lifes, oscillators and gliders that never meet them."""
    later = p.evolve(6000)
    ash = p & later
    gliders = p - ash
    steady = all(gliders.evolve(n).population == gliders.population for n in range(1, 5))
    return steady and ash.evolve(6) == ash and later == ash | gliders.evolve(6000)


@of("still life", "oscillator")
def test_periods(name):
    assert first_return(pattern(name)) == (TABLE.period[name], [0, 0])
    assert (TABLE.period[name] == 1) == (TABLE.category[name] == "still life")


@of("spaceship", "tagalong")
def test_speeds(name):
    assert first_return(pattern(name)) == (TABLE.period[name], claimed_travel(name))


@of("methuselah", "predecessor", everyday=["t-tetromino", "century"])
def test_lifespans(name):
    before = pattern(name).evolve(TABLE.lifespan[name] - 1)
    assert not is_settled(before)
    assert is_settled(before.evolve())


@of("gun", everyday=["gosper-glider-gun"])
def test_guns_stay_and_fire_a_glider_each_period(name):
    gun, period = pattern(name).evolve(600), TABLE.period[name]
    box = pattern(name).bbox
    repeats = [n for n in range(1, period + 1) if gun.evolve(n).crop(box) == gun.crop(box)]
    assert repeats == [period]
    assert gun.evolve(period).population == gun.population + 5


@of("puffer", everyday=["blinker-puffer"])
def test_puffers_travel_and_lay_a_trail_that_repeats(name):
    p, period = pattern(name).evolve(40_000), int(TABLE.period[name])
    far, near = claimed_travel(name)
    ways = {(a * x, b * y) for x, y in [(far, near), (near, far)] for a in (1, -1) for b in (1, -1)}

    def repeats(n):
        """Whether all but the start of the trail is there again n generations later, moved on."""
        later = p.evolve(n)
        moves = [(dx * n / period, dy * n / period) for dx, dy in ways]
        moved = [p.shift(dx, dy) for dx, dy in moves if dx % 1 == dy % 1 == 0]
        return any((later & other).population > 0.9 * p.population for other in moved)

    assert [n for n in range(1, period + 1) if period % n == 0 and repeats(n)] == [period]
    assert p.population > 1.5 * pattern(name).evolve(20_000).population


@of("spacefiller")
def test_spacefillers_grow_quadratically_on_all_sides(name):
    p, period = pattern(name).evolve(100), TABLE.period[name]
    growth = np.diff([p.evolve(n * int(period)).population for n in range(8)], 2)
    assert growth.min() == growth.max() > 0
    assert (edges(p.evolve(period)) - edges(p) == claimed_travel(name)[0]).all()


@slow
@of("breeder")
def test_breeders_travel_and_grow_quadratically(name):
    p, period = pattern(name).evolve(1920), int(TABLE.period[name])
    growth = np.diff([p.evolve(n * 15 * period).population for n in range(5)], 2)
    assert growth.min() == growth.max() > 0
    assert (edges(p.evolve(period)) - edges(p)).max() == claimed_travel(name)[0]
    right = p.bbox.x + p.bbox.width
    front = Box(right - 100, p.bbox.y, 100, p.bbox.height)
    repeats = [
        n
        for n in range(2, period + 1, 2)
        if p.evolve(n).shift(-n // 2, 0).crop(front) == p.crop(front)
    ]
    assert repeats == [period]


@of("reflector")
def test_reflectors_turn_their_glider_and_stay_whole(name):
    def heading(glider):
        later = glider.evolve(4)
        dx, dy = later.bbox.x - glider.bbox.x, later.bbox.y - glider.bbox.y
        assert (glider.population, abs(dx), abs(dy), later) == (5, 1, 1, glider.shift(dx, dy))
        return dx, dy

    before, after = pattern(name), pattern(name).evolve(240)
    assert first_return(before & after) == (TABLE.period[name], [0, 0])
    assert np.dot(heading(before - after), heading(after - before)) == 0


@pytest.mark.parametrize(
    ("name", "part"), [("traffic-light", "blinker"), ("honey-farm", "beehive")]
)
def test_constellations_repeat_and_are_counted_as_their_parts(name, part):
    assert first_return(pattern(name)) == (TABLE.period[name], [0, 0])
    assert census(name)[["name", "count"]].values.tolist() == [[part, 4]]


def test_the_garden_of_eden_is_the_one_that_a_solver_confirmed():
    """The cells are the Life Lexicon's. patterns/README.md says how they were confirmed."""
    rows = [".O.OOO.O..", "..O.O.O..O", "O.OOO..OO.", ".O.OOOOO.O", "O..O..OOOO"]
    rows += [row[::-1] for row in reversed(rows)]
    assert pattern("garden of eden") == parse("\n".join(rows))


@of("replicator")
def test_replicators_double(name):
    p = pattern(name)
    assert p.evolve(TABLE.period[name]) == p.shift(-2, -2) | p.shift(2, 2)
    assert p.with_rule("Life").evolve(TABLE.period[name]).population != 2 * p.population


def test_what_the_sentences_say():
    assert not pattern("diehard").evolve(130)
    assert pattern("acorn").evolve(5206).population == 633
    assert first_return(parse("10o!").evolve(2))[0] == 15
    assert (
        pattern("blinker puffer").evolve(88).population
        == pattern("blinker puffer").evolve(80).population + 3
    )
    assert np.array_equal(pattern("bunnies").evolve().to_array(), pattern("rabbits").to_array())
    assert parse("7o!").evolve(14) == pattern("honey farm").shift(-3, -6)
    seed = pattern("glider-producing switch engine")
    assert seed.evolve(8000).bbox.width > 8000 // 5  # Its gliders outrun its c/12.
    ends = {"t-tetromino": "traffic-light", "pre-block": "block", "pre-beehive": "beehive"}
    ends |= {"pre-pulsar": "pulsar", "cheshire-cat": "block", "stairstep-hexomino": "Blockade"}
    assert {name: identify(pattern(name).evolve(70)) for name in ends} == ends
    assert pattern("century").evolve(103).population == 3 * 4 + 3
    assert pattern("queen bee").shift(5, 0).cells < pattern("queen bee shuttle").cells
    eater = pattern("eater")
    assert (eater | pattern("glider").shift(-5, -6)).evolve(40) == eater


@pytest.mark.parametrize(
    ("name", "rle"),
    [("glider", "bo$2bo$3o!"), ("r-pentomino", "b2o$2o$bo!"), ("acorn", "bo$3bo$2o2b3o!")],
)
def test_the_usual_orientations(name, rle):
    assert pattern(name).cells == cells_of(rle)


def test_the_table():
    assert TABLE.index.name == "name" and len(TABLE) >= 50
    assert " ".join(TABLE.columns) == (
        "category population width height period speed lifespan rule discoverer year description"
    )
    assert TABLE.loc["gosper-glider-gun"].dropna().tolist()[:-1] == [
        *("gun", 36, 36, 9, 30, "B3/S23", "Bill Gosper", 1970)
    ]
    assert TABLE.description.str.fullmatch(r"[A-Z].*\.").all()
    assert set(TABLE.category) == {
        *("still life", "oscillator", "spaceship", "methuselah"),
        *("gun", "puffer", "spacefiller", "replicator"),
        *("constellation", "tagalong", "reflector", "breeder", "garden of eden", "predecessor"),
    }


def test_every_file_is_listed_and_is_what_its_names_give():
    assert set(TABLE.index) == {path.stem for path in data_folder("patterns").glob("*.rle")}
    assert len({entry.pattern for entry in entries()}) == len(TABLE)
    for name, _, _, p in entries():
        aliases = filter(None, _index()[name]["aliases"].split(";"))
        assert all(pattern(spelling) == p for spelling in [name, p.name, *aliases])
        assert p.bbox == (0, 0, TABLE.width[name], TABLE.height[name])


@pytest.mark.parametrize("stride", [10, pytest.param(1, marks=slow)])
def test_every_name_that_identify_gives_opens_its_object(stride):
    classics = {entry.pattern for entry in entries()}
    for name, row in list(named_objects().items())[::stride]:
        for spelling in filter(None, [name, *row["also"].split(";")]):
            p = pattern(spelling)
            assert p in classics or (p, p.name) == (parse(row["apgcode"]), name)
    assert len(named_objects()) == 732 and "Long snake" not in TABLE.index


@pytest.mark.parametrize("name", ["Long snake", "Pinwheel", "$rats", "1-2-3", "Eater/block frob"])
def test_identify_gives_the_name_back(name):
    assert identify(pattern(name.upper())) == identify(name) == name


def test_pasted_pairs_are_no_name():
    assert (name_in_catalog("1–2–3–4\n"), name_in_catalog("1 2\n3 4")) == ("1-2-3-4", None)


@pytest.mark.parametrize("name", ["R-pentomino", "r pentomino", " RPentomino\n", "r_pentomino"])
def test_case_spaces_and_hyphens_do_not_count(name):
    assert pattern(name).name == "R-pentomino"


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("glidr", 'Did you mean "glider"'),
        ("pinweel", 'Did you mean "Pinwheel"'),
        ("gosper cannon", 'Did you mean "gosper-glider-gun"'),
        ("gun", "gosper-glider-gun.*simkin-glider-gun"),
        ("zzz", r"'zzz'\. catalog\(\) lists"),
        ("", r"catalog\(\) lists"),
        ("glider.rle", r"load\(path\)"),
        ("../patterns/glider", r"load\(path\)"),
        (Path("glider"), r"load\(path\)"),
        ("bo$2bo$3o!", r"parse\(text\)"),
        (".O.\n..O\nOOO", r"parse\(text\)"),
        ("xq4_153", r"parse\(text\)"),
        ([(0, 0)], r"Pattern\(cells\)"),
        (None, "takes a name"),
        (Pattern(), "already"),
    ],
)
def test_anything_else_says_what_to_type(name, advice):
    with pytest.raises(PatternError, match=advice):
        pattern(name)


def test_as_pattern():
    glider = pattern("glider")
    assert as_pattern(glider) is glider
    assert as_pattern("Glider") == as_pattern(iter(glider.cells)) == glider
