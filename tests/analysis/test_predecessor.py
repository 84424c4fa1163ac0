"""`predecessor`. Ancestors are run forward by the set step, and None is checked by enumeration."""

import io
import sys
from itertools import combinations, product

import pytest

from lifekit import LimitError, Pattern, PatternError, parse, pattern, predecessor, soup, step, text
from lifekit._analysis import predecessor as search
from lifekit._analysis import predecessor_sat
from lifekit._base import progress
from lifekit._base.rule import parse_rule
from tests.tools import python

# Nicolay Beluchenko's, of February 2006, as the Life Lexicon gives it.
EDEN_OF_2006 = (
    "x = 12, y = 12\n2bob3o$2obob5obo$obob2obobo$b4obob3o$obob2ob3obo$b3ob2obobo$2bo3b3o2bo$"
    "bob2obobobo$3ob4obobo$2ob4o3bo$bobob2o2bo$b2obo2b2obo!"
)


def stepped(p, generations):
    cells = set(p)
    for _ in range(generations):
        cells = parse_rule(p.rule).step(cells)
    return cells


def test_a_word_runs_backward_and_stays_compact():
    word = text("Ada")
    ancestor = predecessor(word, 3)
    assert step(step(step(ancestor))) == word.cells
    assert ancestor.bbox.width <= word.bbox.width + 8 and ancestor.population < 3 * word.population
    assert ancestor.name is None  # A title would give the word away.


@pytest.mark.slow
def test_the_answer_is_the_same_in_another_process():
    here = sorted(predecessor("acorn", 3))
    assert python("import lifekit; print(sorted(lifekit.predecessor('acorn', 3)))") == str(here)


def test_no_cell_of_a_parent_is_needless():
    target = pattern("r-pentomino")
    parent = predecessor(target).cells
    smaller = (set(some) for size in range(len(parent)) for some in combinations(parent, size))
    assert all(step(cells) != target.cells for cells in smaller)


@pytest.mark.parametrize(
    "rule",
    [
        *["B36/S23", "B2/S", "B3/S2-i34q", "B2/S34H", "B13/S012V", "W110"],
        *["B3/S23:T7,6", "B3/S23:P6,5", "B3/S23:T0,5", "B3/S23:P5,0", "B2-a/S12:T5,5"],
    ],
)
def test_every_rule_and_grid(rule):
    target = soup(5, seed=3, density=0.4, rule=rule).evolve(2)
    ancestor = predecessor(target, 2)
    assert target and ancestor.rule == target.rule and stepped(ancestor, 2) == target.cells


def test_cells_may_be_any_distance_apart():
    near = pattern("r-pentomino")
    target = near.shift(-(10**30), 7) | near.shift(5, 2**63)
    assert step(predecessor(target)) == target.cells


def test_a_parent_may_cross_the_seam_of_a_vast_torus():
    target = pattern("acorn").with_rule("B3/S23:T2000000000,2000000000").shift(10**9 - 3, 0)
    assert stepped(predecessor(target), 1) == target.cells


@pytest.mark.parametrize("name", ["block", "pulsar", "glider"])
def test_a_pattern_that_repeats_goes_back_any_distance(name):
    assert predecessor(name, 10**30 + 1).evolve(10**30 + 1) == pattern(name)


def test_nothing_to_do():
    assert predecessor("garden-of-eden", 0) == pattern("garden-of-eden")
    assert predecessor(Pattern(), 5) == Pattern()


def test_published_gardens_of_eden_are_proved():
    assert predecessor("garden-of-eden", 3) is None
    assert predecessor(parse(EDEN_OF_2006).shift(10**30, 0)) is None


@pytest.mark.parametrize(
    "rule", ["B3/S23:P2,4", "B2/S1H:P3,2", pytest.param("B3/S23:T4,2", marks=pytest.mark.slow)]
)
def test_none_means_that_no_state_of_a_small_grid_leads_there(rule):
    """This includes targets whose first parent has no parent, though another parent has."""
    x, y, width, height = Pattern(rule=rule).grid
    grid = list(product(range(x, x + width), range(y, y + height)))
    states = [
        Pattern(some, rule=rule) for n in range(len(grid) + 1) for some in combinations(grid, n)
    ]
    children = {frozenset(stepped(state, 1)) for state in states}
    grandchildren = {frozenset(stepped(state, 2)) for state in states}
    assert grandchildren < children
    for cells in sorted(children, key=sorted)[::3]:
        ancestor = predecessor(Pattern(cells, rule=rule), 2)
        assert (ancestor is not None) == (cells in grandchildren)


def test_a_parent_without_a_parent_is_no_proof(monkeypatch):
    def eden_first(cells, generations, rule, effort):
        if cells == target.cells and generations == 1:
            return [set(eden)]
        return predecessor_sat.find_ancestors(cells, generations, rule, effort)

    eden = pattern("garden-of-eden")
    target = eden.evolve()
    monkeypatch.setattr(search, "find_ancestors", eden_first)
    assert step(step(predecessor(target, 2))) == target.cells


def test_no_parent_within_any_margin_is_undecided(monkeypatch):
    """Under this parity rule, one cell has parents, but they are all infinite."""
    monkeypatch.setattr(predecessor_sat, "_MOST_CLAUSES", 8_000)
    with pytest.raises(LimitError, match=r"undecided.*parent within \d+ cells"):
        predecessor(Pattern([(0, 0)], rule="B13/S13V"))


def test_running_out_of_time_says_how_far_it_got_and_how_to_go_on(monkeypatch):
    def out_of_time_after_two(self):
        if self._reached == 2:
            self._deadline = 0
        checkpoint(self)

    checkpoint = search._Search._checkpoint
    monkeypatch.setattr(search._Search, "_checkpoint", out_of_time_after_two)
    with pytest.raises(LimitError, match=r"undecided.*2 of 9 generations.*max_seconds=600"):
        predecessor("acorn", 9)


@pytest.mark.parametrize(
    "target",
    [soup(150, seed=1), soup(700, seed=1, rule="W90"), pattern("gosper-glider-gun").evolve(10**12)],
)
def test_a_target_too_large_is_refused_before_any_solving(target, monkeypatch):
    monkeypatch.delattr(predecessor_sat._Problem, "solve")
    with pytest.raises(LimitError, match=r"past the limit of [\d,]+ cells.*crop"):
        predecessor(target)


@pytest.mark.parametrize(
    ("generations", "seconds"), [(-1, 1), (1.5, 1), ("2", 1), (1, 0), (1, None), (1, float("nan"))]
)
def test_bad_arguments(generations, seconds):
    with pytest.raises(PatternError, match=r"generations|max_seconds"):
        predecessor("glider", generations, max_seconds=seconds)


def test_a_long_search_shows_a_bar(monkeypatch):
    stream = io.StringIO()
    monkeypatch.setattr(progress, "DELAY", -1)
    monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setattr(sys, "stderr", stream)
    predecessor("acorn", 2)
    assert "generations" in stream.getvalue()


def test_a_missing_solver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    with pytest.raises(ImportError, match="pip install python-sat"):
        predecessor("acorn")


@pytest.mark.skipif(sys.platform == "win32", reason="sends itself a signal")
def test_an_interrupt_inside_the_solver_harms_nothing():
    output = python(
        "import os, signal, sys, lifekit\n"
        "search = lifekit.predecessor\n"
        "print('pysat' in sys.modules)\n"
        "from pysat.solvers import Cadical195\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # A background job has none.
        "solve = Cadical195.solve_limited\n"
        "def interrupted(solver):\n"
        "    os.kill(os.getpid(), signal.SIGINT)\n"
        "    return solve(solver)\n"
        "Cadical195.solve_limited = interrupted\n"
        "for attempt in range(2):\n"
        "    try: search('garden-of-eden')\n"
        "    except KeyboardInterrupt: print('stopped')\n"
        "Cadical195.solve_limited = solve\n"
        "print(search('acorn').evolve() == lifekit.pattern('acorn'))"
    )
    assert output.split() == ["False", "stopped", "stopped", "True"]
