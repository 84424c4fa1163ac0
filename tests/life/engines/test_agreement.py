"""Every engine against `step`, a dense array, known values and bgolly."""

import csv
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifekit
from lifekit import Pattern, soup, step
from lifekit._life.engines import backends
from tests.life.engines.each import by_hashlife, by_run, by_tiles, edges, new_table
from tests.tools import DATA, bgolly, cells_of, golly_patterns

pytestmark = pytest.mark.usefixtures("backend")

with (DATA / "known-values.csv").open() as file:
    KNOWN = list(csv.DictReader(file))


def digits(lowest):
    return st.sets(st.integers(lowest, 8)).map(lambda counts: "".join(map(str, sorted(counts))))


rules = st.just("B3/S23") | st.builds("B{}/S{}".format, digits(1), digits(0))
offsets = st.sampled_from([0, 0, -17, 31, 32, -64, 2**31, -(2**31), 2**63, -(2**63), 10**30])


@st.composite
def scattered_soups(draw):
    cells = set()
    for x, y in draw(st.lists(st.tuples(offsets, offsets), min_size=1, max_size=3)):
        width, height = draw(st.sampled_from([(3, 3), (9, 9), (34, 2), (2, 34), (33, 1)]))
        cells |= soup(width, height, density=0.6, seed=draw(st.integers(0, 999))).shift(x, y).cells
    return cells


@pytest.mark.parametrize("row", KNOWN, ids=lambda row: f"{row['name']}-{row['generation']}")
def test_known_values(row):
    start, generation = Pattern(cells_of(row["rle"]), rule=row["rule"]), int(row["generation"])
    names = ["min_x", "min_y", "max_x", "max_y"]
    expected = int(row["population"]), tuple(int(row[name]) for name in names)
    engines = [Pattern.evolve, by_hashlife] + [by_tiles] * (generation <= 10_000)
    for engine in engines:
        result = engine(start, generation)
        assert (result.population, edges(result)) == expected
    last = lifekit.history(start, [0, generation]).iloc[-1:]
    assert (last["population"].item(), tuple(last[name].item() for name in names)) == expected


@given(scattered_soups(), rules, st.integers(0, 21))
def test_engines_agree_with_step(cells, rule, generations):
    start = Pattern(cells, rule=rule)
    for _ in range(generations):
        cells = step(cells, rule)
    for engine in (by_tiles, by_hashlife, by_run):
        assert engine(start, generations).cells == cells


@given(st.integers(0, 10**6), st.sampled_from(["B3/S23", "B36/S23"]), st.integers(1, 3000))
def test_tiles_and_hashlife_agree_on_long_runs(backend, seed, rule, generations):
    generations //= 20 if backend == "portable" else 1
    start = soup(40, seed=seed, rule=rule)
    assert by_tiles(start, generations) == by_hashlife(start, generations)


@pytest.mark.parametrize(
    "change",
    [
        lambda p: p.rotate(),
        lambda p: p.flip("x"),
        lambda p: p.crop(lifekit.Box(-21, -9, 50, 33)),
        lambda p: p ^ p.shift(3, 10**20),
        lambda p: p - p,
        lambda p: pickle.loads(pickle.dumps(p.flip("y"))),
        lambda p: by_hashlife(p, 5),
    ],
)
def test_engines_take_a_tree_however_it_was_made(change):
    start = change(soup(70, seed=4))
    expected = step(step(step(start)))
    for engine in (by_tiles, by_hashlife, by_run):
        assert engine(start, 3).cells == expected


def test_one_table_serves_runs_of_different_lengths():
    start = soup(20, seed=3)
    table = new_table(start)
    for generations in [5, 13, 5, 64, 77, 1000, 69, 8]:
        assert by_hashlife(start, generations, table) == by_tiles(start, generations)


def dense_step(grid, rule, torus):
    birth, survival = ([int(n) for n in part[1:]] for part in rule.split("/"))
    rim = np.pad(grid, 1, mode="wrap" if torus else "constant")
    height, width = grid.shape
    counts = sum(rim[y : y + height, x : x + width] for x in range(3) for y in range(3)) - grid
    return np.where(grid, np.isin(counts, survival), np.isin(counts, birth)).astype(np.uint8)


sides = st.sampled_from([0, 1, 2, 3, 7, 31, 32, 33, 64, 65])


@given(sides, sides.filter(bool), st.booleans(), st.booleans(), rules, st.integers(0, 99))
def test_bounded_grids_agree_with_a_dense_array(width, height, turned, torus, rule, seed):
    width, height = (height, width) if turned else (width, height)
    grid_rule = f"{rule}:{'T' if torus else 'P'}{width},{height}"
    start = soup(width or 5, height or 5, seed=seed, density=0.35, rule=grid_rule)
    across, down = width or 31, height or 31  # a tube's cells don't get that far
    box = lifekit.Box(-(across // 2), -(down // 2), across, down)
    grid, cells = start.to_array(box), set(start)
    for _ in range(11):
        grid, cells = dense_step(grid, rule, torus), start._rule.step(cells)
    expected = Pattern.from_array(grid).shift(box.x, box.y).cells
    assert by_tiles(start, 11).cells == cells == expected


def test_a_glider_circles_a_torus_for_ever():
    glider = lifekit.pattern("glider").with_rule("B3/S23:T61,47")
    assert glider.evolve(4 * 10**30) == glider.shift(10**30, 10**30)


def test_a_glider_crosses_the_seam_of_a_vast_torus():
    glider = lifekit.pattern("glider").with_rule("B3/S23:T2000000000,1999999999")
    start = glider.shift(10**9 - 9, 10**9 - 20)
    assert by_tiles(start, 400) == start.shift(100, 100)


def test_a_tube_holds_cells_any_distance_apart():
    glider = lifekit.pattern("glider").with_rule("B3/S23:T0,20")
    pair = glider | glider.shift(10**30, 7)
    assert by_tiles(pair, 4000) == pair.shift(1000, 1000)


def test_still_lifes_and_blinkers_sleep():
    quiet = lifekit.pattern("block") | lifekit.pattern("blinker").shift(31, 31)
    tiles = backends.current().tiles(quiet._store, quiet._rule)
    tiles.advance_toward(4)
    assert tiles.awake == 0


def test_sleeping_tiles_skip_to_any_generation():
    blinkers = Pattern({(x, 7 * y) for x in range(3) for y in range(20)})
    assert by_tiles(blinkers, 10**30) == blinkers
    assert by_tiles(blinkers, 10**30 + 1).cells == step(blinkers)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "generations"),
    [
        ("Life/Methuselahs/iwona.rle", 30_001),
        ("Life/Methuselahs/ark1.rle", 20_003),
        ("Life/Breeders/rake-breeder.rle", 3_333),
        ("Life/Miscellaneous/twinprimes.rle", 5_555),
    ],
)
def test_real_patterns_agree_with_bgolly(name, generations, monkeypatch, backend):
    generations //= 10 if backend == "portable" else 1
    path = golly_patterns() / name
    start, expected = lifekit.load(path), bgolly(path, generations, "HashLife")
    results = [engine(start, generations) for engine in (by_tiles, by_hashlife, by_run)]
    monkeypatch.setenv("LIFEKIT_MEMORY_MB", "1")
    table = new_table(start)
    if backend == "portable":  # whose nodes are larger
        table._most = max(1000, 2 * start._store.size)
    results.append(by_hashlife(start, generations, table))
    assert table.collections > 0
    assert [(result.population, edges(result)) for result in results] == [expected] * 4


@pytest.mark.slow
@pytest.mark.parametrize("grid", ["T100,70", "P100,70", "T0,70", "P100,0"])
def test_bounded_grids_agree_with_bgolly(grid, tmp_path):
    start = soup(100, 70, seed=5, rule=f"B3/S23:{grid}")
    lifekit.save(start, tmp_path / "soup.rle")
    result = start.evolve(777)
    assert (result.population, edges(result)) == bgolly(tmp_path / "soup.rle", 777, bounded=True)
