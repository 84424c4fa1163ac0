"""Rules of every family on every engine, against bgolly."""

import base64
import random
import subprocess
from functools import cache

import numpy as np
import pytest

import lifekit
from lifekit import soup
from lifekit._base.neighborhoods import BITS, MOORE, table_where
from lifekit._base.rulestrings import spell
from lifekit._life.engines import backends
from lifekit._life.engines.curves import Curves
from lifekit._life.engines.interfaces import BOX
from lifekit._life.pattern import rule_of, store_of
from tests.life.engines.each import by_hashlife, by_run, by_tiles, edges
from tests.tools import bgolly, cells_of, golly_patterns, program

LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""]


def isotropic(chance):
    def conditions(counts):
        picks = {n: [c for c in LETTERS[n] or [""] if chance.random() < 0.35] for n in counts}
        return "".join(f"{n}{''.join(letters)}" for n, letters in picks.items() if letters)

    return f"B{conditions(range(chance.choice([1, 2, 2]), 9))}/S{conditions(range(9))}"


def counted(chance, neighbors, suffix):
    birth = sorted({chance.choice([1, 2]), *chance.sample(range(1, neighbors + 1), 1)})
    survival = sorted(chance.sample(range(neighbors + 1), 3))
    return f"B{''.join(map(str, birth))}/S{''.join(map(str, survival))}{suffix}"


def any_map(chance):
    outcomes = [False] + [chance.random() < 0.4 for _ in range(511)]
    return "MAP" + base64.b64encode(np.packbits(outcomes)).decode().rstrip("=")


FAMILIES = {
    "isotropic": isotropic,
    "hexagonal": lambda chance: counted(chance, 6, "H"),
    "von Neumann": lambda chance: counted(chance, 4, "V"),
    "MAP": any_map,
    "Wolfram": lambda chance: f"W{2 * chance.randrange(1, 128)}",
}
ONLY_COMPILED = pytest.mark.parametrize("backend", ["compiled"], indirect=True)
SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 6))]


@pytest.fixture(scope="module")
def by_bgolly(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")

    @cache
    def cells_after(rule, width, height, generations):
        """Return the cells that bgolly makes of a soup, given the rule as it was written here."""
        start = soup(width, height, seed=1, rule=rule)
        x, y = start.bbox.x, start.bbox.y
        rows = ("".join("bo"[cell] for cell in row) for row in start.to_array().astype(int))
        header = f"#CXRLE Pos={x},{y}\nx = {start.bbox.width}, y = {start.bbox.height}"
        before, after = folder / "before.rle", folder / "after.rle"
        before.write_text(f"{header}, rule = {rule}\n" + "$\n".join(rows) + "!\n")
        command = [program("bgolly"), "-m", str(generations), "-o", after, before]
        subprocess.run(command, check=True, capture_output=True)
        cells = cells_of(after.read_text().split("\n", 1)[1].replace("\n", ""))
        if not cells:
            return cells
        _, (left, top, _, _) = bgolly(before, generations, bounded=":" in rule)
        return {(left + x, top + y) for x, y in cells}

    return cells_after


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("family", FAMILIES)
def test_random_rules_agree_with_bgolly(family, seed, backend, by_bgolly):
    rule = FAMILIES[family](random.Random(seed))
    start = soup(37, 35, seed=1, rule=rule)
    expected = by_bgolly(rule, 37, 35, 45)
    for engine in (by_tiles, by_hashlife, by_run):
        assert engine(start, 45).cells == expected


@pytest.mark.parametrize("family", FAMILIES)
def test_tiles_count_every_generation_of_any_rule(family, backend):
    start = soup(37, 35, seed=1, rule=FAMILIES[family](random.Random(0)))
    tiles = backends.current().tiles(store_of(start), rule_of(start), BOX)
    table = []
    while len(table) < 12:
        table += tiles.measure(np.arange(len(table), 12) + 1).tolist()
    assert table == rows_by_sets(start, 12)


@pytest.mark.parametrize("grid", ["", ":T70,45", ":T99,34", ":P70,45", ":T0,41"])
def test_tiles_count_what_sleeps_too(grid, backend):
    ash = lifekit.pattern("blinker").shift(-34, -17) | lifekit.pattern("block").shift(28, 12)
    start = (ash | lifekit.pattern("glider").shift(10, -9)).with_rule(f"B3/S23{grid}")
    tiles = backends.current().tiles(store_of(start), rule_of(start), BOX)
    table = []
    for last in (1, 4, 21, 150):
        while len(table) < last:
            table += tiles.measure(np.arange(len(table), last) + 1).tolist()
    assert table == rows_by_sets(start, 150)


@pytest.mark.parametrize("rule", ["B2-a/S12", "B2/S34H", "B3/S012V"])
def test_curves_count_every_generation_of_any_rule(rule):
    start = soup(9, seed=3, rule=rule)
    table = Curves(store_of(start), rule_of(start)).leap(30, limit=10**10)
    assert table[:30].tolist() == rows_by_sets(start, 30)


def rows_by_sets(start, generations):
    rows = []
    cells = start.cells
    for _ in range(generations):
        before, cells = cells, rule_of(start).step(cells)
        rows.append([len(cells), len(cells ^ before), *edges(lifekit.Pattern(cells))])
    return rows


@pytest.mark.parametrize("family", FAMILIES)
@ONLY_COMPILED
def test_machine_code_agrees_with_bgolly(family, by_bgolly, compilations, monkeypatch):
    monkeypatch.setattr("lifekit._life.engines.compiled.diagrams.DECISION_PRICE", 0)
    rule = FAMILIES[family](random.Random(0))
    for engine in (by_tiles, by_hashlife):
        assert engine(soup(37, 35, seed=1, rule=rule), 45).cells == by_bgolly(rule, 37, 35, 45)
    assert len(compilations) == 1


@ONLY_COMPILED
def test_a_sweep_of_rules_compiles_nothing_and_a_long_run_compiles_once(compilations):
    chance = random.Random(0)
    for _ in range(100):
        by_tiles(soup(16, seed=1, rule=any_map(chance)), 100)
    assert not compilations
    start = soup(256, seed=1, rule=any_map(chance) + ":T256,256")
    for _ in range(5):
        by_tiles(start, 1000)
    assert len(compilations) == 1


@pytest.fixture
def compilations(backend, monkeypatch):
    """A list of the diagrams that are turned into machine code during a test."""
    from lifekit._life.engines.compiled import diagrams

    def compile_diagram(decisions):
        seen.append(decisions)
        return original(decisions)

    seen = []
    original = diagrams.compile_diagram
    diagrams._compiler_for.cache_clear()
    monkeypatch.setattr(diagrams, "compile_diagram", compile_diagram)
    return seen


@pytest.mark.parametrize("grid", ["T65,34", "T35,33", "T64,32", "P66,33", "T0,35", "P33,0"])
@pytest.mark.parametrize("family", FAMILIES)
def test_random_rules_agree_with_bgolly_on_bounded_grids(family, grid, backend, by_bgolly):
    rule = f"{FAMILIES[family](random.Random(grid))}:{grid}"
    assert by_tiles(soup(20, 20, seed=1, rule=rule), 53).cells == by_bgolly(rule, 20, 20, 53)


@pytest.mark.parametrize(
    ("name", "generations"),
    [
        ("Non-Totalistic/JustFriends/p8256c4dirtyrake.rle", 3_001),
        ("Non-Totalistic/Sierpinski-builder.rle", 5_003),
        ("Non-Totalistic/horiship-guns.rle", 777),
        ("Other-Rules/b2ein-spaceships-and-rakes.rle", 555),
    ],
)
def test_golly_patterns_agree_with_bgolly(name, generations, backend):
    if backend == "portable":
        generations //= 20
    path = golly_patterns() / name
    start = lifekit.load(path)
    expected = bgolly(path, generations, "HashLife")
    for engine in (by_tiles, by_hashlife):
        result = engine(start, generations)
        assert (result.population, edges(result)) == expected


@pytest.mark.parametrize("offset", MOORE)
def test_a_cell_at_the_speed_of_light_is_never_lost(offset, backend):
    """Each cell copies one neighbor. On these tori, the tiles at the seams are very narrow."""
    dx, dy = offset
    rule = spell(table_where(lambda neighborhood: neighborhood & BITS[-dx, -dy]))
    cell = lifekit.Pattern({(3, 2)}, rule=rule)
    assert by_hashlife(cell, 10**20 + 1) == cell.shift(dx * (10**20 + 1), dy * (10**20 + 1))
    for grid in ["", ":T65,68", ":T66,69", ":T67,65", ":T69,66"]:
        start = cell.with_rule(rule + grid)
        assert by_tiles(start, 70) == start.shift(70 * dx, 70 * dy)
