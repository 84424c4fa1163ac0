"""The public names and signatures. Later releases may add to these, and never take away."""

import inspect
import re
from pathlib import Path

import pytest

import lifekit
from tests.tools import ROOT, python

SIGNATURES = """
step(cells, rule='B3/S23')
draw(cells, pad=0)
core.step(cells, rule='B3/S23')
core.draw(cells, pad=0)
Box(x, y, width, height)
Pattern(cells=(), *, rule='B3/S23', name=None)
Pattern.evolve(self, generations=1)
Pattern.shift(self, dx, dy)
Pattern.rotate(self, turns=1)
Pattern.flip(self, axis)
Pattern.crop(self, box)
Pattern.with_rule(self, rule)
Pattern.to_array(self, box=None)
Pattern.from_array(array, *, rule='B3/S23')
Pattern.canonical(self)
Pattern.to_rle(self)
pattern(name)
catalog()
soup(width, height=None, *, density=0.5, seed=None, rule='B3/S23')
parse(text, *, format=None)
load(path, *, format=None, encoding=None)
save(p, path)
run(p, generations, *, using=None)
history(p, generations, *, using=None)
fate(p, *, max_generations=100000)
Fate(kind, generation=None, period=None, dx=None, dy=None, population=None, escaping=None)
census(p, *, max_generations=100000)
objects(p)
identify(p)
formula(p, column='population')
predecessor(p, generations=1, *, max_seconds=60)
text(words)
gallery(patterns=None, *, columns=None)
worksheet(patterns, path, *, generations=2)
survey(patterns, *, n_jobs=1, max_generations=100000)
show(p, *, box=None, ax=None, color=None, labels=False, counts=False)
filmstrip(p, generations=None, *, using=None, color=None, view='fit', counts=False)
animate(p, generations=None, *, fps=10, view='fit', using=None, color=None, curve=False)
plot_history(table, *, log=False, columns=None, ax=None)
explore(p=None, generations=1000, *, fps=10, view='fit', using=None, color=None, file=None)
Explorer.save(self, path)
classic.get_generation(cells)
classic.get_generation_optimized(cells)
classic.draw_generation(cells, pad=0)
classic.load_pattern(filename)
classic.run_simulation(initial_cells, generations=100, delay=0.5)
classic.on_array(function, width, height=None)
classic.on_lists(function, width, height=None)
structures.SentinelGrid(box)
structures.GrowingGrid()
structures.ShrinkingGrid()
structures.ActiveGrid()
structures.Triples()
structures.Triples.load(self, cells)
structures.CrossList()
structures.ChainedHash(buckets=997, hash=<built-in function hash>)
structures.ChainedHash.chain_lengths(self)
structures.CandidateSet()
structures.NeighborCounts()
structures.SparseMatrix()
structures.Quadtree()
structures.Quadtree.leap(self, cells, generations)
structures.compare(p, generations, structures=None)
exercises.check_step(function, *, rule='B3/S23')
exercises.check(exercise, answer)
exercises.progress(folder='.')
exercises.mark(handout, folder='.', *, max_seconds=60)
""".strip().split("\n")
NAMES = [line.partition("(")[0] for line in SIGNATURES]
COUNTS = ["lookups", "hits", "comparisons", "stored"]
ATTRIBUTES = {
    "Pattern": ["cells", "population", "bbox", "grid", "rule", "name", "description"],
    "Formula": ["period", "start", "degree", "rate"],
    "Explorer": ["pattern", "generation", "history", "widget"],
    "structures.Triples": COUNTS,
    "structures.ChainedHash": [*COUNTS, "load"],
    "structures.Quadtree": [*COUNTS, "load"],
}


def find(name):
    found = lifekit
    for part in name.split("."):
        found = getattr(found, part)
    return found


def inside(owner):
    return {name.rpartition(".")[2] for name in NAMES if name.rpartition(".")[0] == owner}


@pytest.mark.parametrize("line", SIGNATURES)
def test_signature(line):
    name = line.partition("(")[0]
    given = inspect.signature(find(name)).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in given])
    assert f"{name}{bare}" == line
    assert find(name).__doc__


@pytest.mark.parametrize("name", NAMES)
def test_help_is_short_and_typed_and_has_an_example(name):
    found = find(name)
    signature = inspect.signature(found)
    assert len(str(signature)) <= 3 * 80
    assert all(
        p.annotation is not p.empty for p in signature.parameters.values() if p.name != "self"
    )
    is_method = "." in found.__qualname__
    if inspect.isfunction(found) and not is_method and found.__module__ != "lifekit.core":
        assert ">>> " in found.__doc__


def test_nothing_else_is_public():
    names = inside("") | {"Explorer", "Formula", "PatternError", "LimitError"}
    modules = {"core", "classic", "structures", "exercises"}
    assert set(lifekit.__all__) == names
    assert set(dir(lifekit)) == names | modules
    assert {p.stem for p in Path(lifekit.__file__).parent.glob("[a-z]*")} == modules | {"py"}
    for module in modules:
        assert set(find(module).__all__) == inside(module)
    for owner, attributes in ATTRIBUTES.items():
        names = {*dir(find(owner)), *getattr(find(owner), "__dataclass_fields__", ())}
        assert {name for name in names if name[0] != "_"} == {*attributes, *inside(owner)}


def test_every_name_is_in_the_reference():
    reference = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/api*.md"))
    assert {name.rpartition(".")[2] for name in NAMES} <= set(re.findall(r"\w+", reference))


def test_errors():
    assert lifekit.LimitError.__mro__[1:3] == (lifekit.PatternError, ValueError)


def test_a_name_stays_a_function_on_second_access():
    assert all(callable(getattr(lifekit, name)) for name in lifekit.__all__ * 2)


def test_import_and_step_load_nothing_heavy():
    loaded = python(
        "import sys, lifekit; lifekit.draw(lifekit.step({(0, 0)})); "
        "dir(lifekit); print(*sys.modules)"
    )
    heavy = {"numpy", "numba", "pandas", "matplotlib", "ipywidgets", "anywidget", "jupyterlab"}
    assert "lifekit.core" in loaded.split() and not heavy & set(loaded.split())
