"""What must work with only NumPy and the widgets. It runs in CPython and in Pyodide.

Expected values are from known-values.csv and tests/data/saved/v1/, unless a line says otherwise.
"""

import csv
import pickle
import sys
import tempfile
import warnings
from pathlib import Path

import lifekit as lk

DATA = Path(__file__).parents[1] / "data"


def evolving():
    r = lk.pattern("r-pentomino")
    assert r.evolve(69).population == 52
    assert [p.population for p in lk.run(r, [821, 1103])] == [319, 116]
    gun = lk.pattern("gosper-glider-gun")
    assert gun.evolve(10**30).population == 166666666666666666666666666713


def fate():
    found = lk.fate("r-pentomino")
    assert (found.generation, found.population, found.escaping) == (1103, 116, 6)


def picture():
    from IPython.core.formatters import DisplayFormatter

    for p in (lk.pattern("glider"), lk.soup(2000, seed=1)):
        shown, _ = DisplayFormatter().format(p)
        assert "image/png" in shown or "<img" in shown["text/html"], shown


def exploring():
    explorer = lk.explore("r-pentomino", color="age")
    explorer.generation = 69
    assert explorer.pattern.population == 52
    assert explorer.widget.generation == 69


def checking():
    from lifekit.exercises import check, check_step

    assert check_step(lk.step) and not check_step(lambda cells: cells)
    assert check("warm-up", 4) and not check("warm-up", 5)


def known_values():
    with (DATA / "known-values.csv").open() as file:
        for row in csv.DictReader(file):
            p = lk.parse(row["rle"]).with_rule(row["rule"]).evolve(int(row["generation"]))
            x, y, width, height = p.bbox
            found = [p.population, x, y, x + width - 1, y + height - 1]
            assert found == [int(value) for value in list(row.values())[4:]], row


def a_large_soup():
    """Its arrays pass 2**31 bits. The count is that of the first release, on 64 bits."""
    assert lk.soup(6000, seed=1).population == 18006893


def bounded_grids():
    wrapped = lk.pattern("glider").with_rule("B3/S23:T20,20")
    assert wrapped.evolve(80 * 10**3) == wrapped
    p = lk.soup(70, 50, seed=2, rule="B3/S23:P70,50")
    cells = p.cells
    for _ in range(40):
        cells = {(x, y) for x, y in lk.step(cells) if -35 <= x < 35 and -25 <= y < 25}
    assert p.evolve(40).cells == cells


def far_away():
    """Coordinates on both sides of what 32 and 64 bits hold."""
    near = lk.soup(64, seed=3)
    later = near.cells
    for _ in range(30):
        later = lk.step(later)
    for far in (2**31 - 20, -(2**31), 2**40, 2**63 - 20, 10**30):
        both = (near | near.shift(far, -far)).evolve(30)
        assert both.cells == later | {(x + far, y - far) for x, y in later}, far
        assert (both.crop(lk.Box(-99, -99, 200, 200)).to_array().sum()) == len(later)


def files():
    stream = lk.load(DATA / "saved/v1/stream.mc.gz")
    assert stream == pickle.loads((DATA / "saved/v1/stream.pickle").read_bytes())
    assert lk.load(DATA / "saved/v1/soup.rle").population
    big = lk.soup(300, seed=4)
    big |= big.shift(2**33, 0)
    warnings.filterwarnings("ignore", ".*which Golly will wrap around")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("rle", "mc.gz", "lif", "csv"):
            lk.save(big, Path(folder, f"big.{suffix}"))
            assert lk.load(Path(folder, f"big.{suffix}")) == big, suffix


def other_rules():
    """Each rule's own step on sets is held to bgolly elsewhere."""
    for rule in ("tlife", "B2/S34H", "B13/S012V", "W110"):
        p = lk.soup(40, seed=5, rule=rule)
        cells = p.cells
        for _ in range(20):
            cells = lk.step(cells, rule)
        assert p.evolve(20).cells == cells, rule


def questions():
    assert lk.identify(lk.pattern("r-pentomino").rotate()) == "r-pentomino"
    assert lk.predecessor(lk.text("Ada")).evolve() == lk.text("Ada")


def laws():
    assert lk.formula("gosper-glider-gun")(6 * 10**12) == 10**12 + 36


LIGHT = [evolving, fate, picture, exploring, checking]
THOROUGH = [
    *LIGHT,
    known_values,
    a_large_soup,
    bounded_grids,
    far_away,
    files,
    other_rules,
    questions,
]
WITH_PANDAS = [*THOROUGH, laws]


def main(names):
    warnings.simplefilter("error")
    for name in names:
        globals()[name]()
        print("passed", name, file=sys.__stdout__, flush=True)
