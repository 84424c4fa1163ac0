"""check_step on right and wrong step functions, written the way that students write them."""

import re
from collections import Counter
from functools import cache
from itertools import cycle, product

import numpy as np
import pandas as pd
import pytest

import lifekit
from lifekit import classic, structures
from lifekit.exercises import _step, _step_bugs, check_step

SQUARE = list(product((-1, 0, 1), repeat=2))
AROUND = [offset for offset in SQUARE if offset != (0, 0)]

pytestmark = pytest.mark.usefixtures("no_clock")


def count(cell, cells, offsets=AROUND):
    return sum((cell[0] + dx, cell[1] + dy) in cells for dx, dy in offsets)


def candidates(cells):
    return {(x + dx, y + dy) for x, y in cells for dx, dy in SQUARE}


def life(cells, offsets=AROUND, birth=(3,), survival=(2, 3), among=None):
    among = candidates(cells) if among is None else among
    return {c for c in among if count(c, cells, offsets) in (survival if c in cells else birth)}


def on_array(cells, margin, wrap):
    if not cells:
        return set()
    corner = np.min(list(cells), axis=0) - margin
    grid = np.zeros(np.max(list(cells), axis=0) + margin + 1 - corner, int)
    for cell in cells:
        grid[tuple(cell - corner)] = 1
    padded = np.pad(grid, 1, "wrap" if wrap else "constant")
    counts = sum(np.roll(padded, offset, (0, 1)) for offset in AROUND)[1:-1, 1:-1]
    return np.argwhere((counts == 3) | ((counts == 2) & (grid[...] == 1))) + corner


def on_torus(cells):
    counts = Counter(((x + dx) % 50, (y + dy) % 40) for x, y in cells for dx, dy in AROUND)
    return {c for c, n in counts.items() if n == 3 or (n == 2 and c in cells)}


def in_place(cells):
    for cell in sorted(candidates(cells)):
        if count(cell, cells) == 3:
            cells.add(cell)
        elif count(cell, cells) != 2:
            cells.discard(cell)
    return cells


def removes_while_looping(cells):
    for cell in cells:
        if count(cell, cells) < 2:
            cells.remove(cell)


def right_but_empties_its_input(cells):
    result = life(cells)
    cells.clear()
    return result


def keeps_lone_cells(cells):
    counts = Counter((x + dx, y + dy) for x, y in cells for dx, dy in AROUND)
    dying = {cell for cell, n in counts.items() if n not in (2, 3)}
    return (cells - dying) | {cell for cell, n in counts.items() if n == 3}


def chatty(cells):
    print("stepping", cells)
    yield from life(cells)


@pytest.mark.parametrize(
    "function",
    [
        life,
        lifekit.step,
        classic.get_generation,
        structures.Triples(),
        lambda cells: list(life(cells)),
        lambda cells: lifekit.Pattern(cells).evolve(),
        lambda cells: on_array(cells, margin=1, wrap=True),
        chatty,
    ],
)
def test_a_right_function_passes(function, capsys, monkeypatch):
    monkeypatch.setattr(_step, "_LARGE_SAMPLES_TIME", -1)  # One is enough: Triples is quadratic.
    assert check_step(function)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("function", "named"),
    [
        (in_place, "changes its input in place"),
        (removes_while_looping, "changes its input in place"),
        (right_but_empties_its_input, "changes its input in place"),
        (lambda c: in_place(set(c)), "updating in place"),
        (lambda c: life(c, SQUARE), "counts the cell itself"),
        (lambda c: life(c, [(0, 1), (1, 0), (0, -1), (-1, 0)]), "misses the diagonals"),
        (lambda c: life(c, [(-1, -1), (-1, 0), (0, -1)]), "misses some of the eight"),
        (lambda c: life(c, AROUND[1:]), "misses some of the eight"),
        (lambda c: life(c, among=c), "no births"),
        (
            lambda c: life(c, survival=(2, 3, 4)),
            "thresholds: a live cell with 4 live neighbors sur",
        ),
        (lambda c: life(c, survival=(2,)), "thresholds: a live cell with 3 live neighbors dies"),
        (lambda c: life(c, survival=(3,)), "live cells as if they were dead"),
        (lambda c: life(c, birth=(2, 3), survival=(3,)), "swaps the rules"),
        (lambda c: life(c, birth=(2,)), "thresholds: a dead cell with 2 live neighbors is born"),
        (lambda c: life(c, birth=(3, 8)), "thresholds: a dead cell with 8 live neighbors is born"),
        (keeps_lone_cells, "a live cell with 0 live neighbors survives"),
        (lambda c: {(x, y) for x, y in life(c) if x >= 0 and y >= 0}, "negative coordinates"),
        (lambda c: {(x, y) for x, y in life(c) if x >= 0}, "negative coordinates"),
        (on_torus, "wraps around"),
        (lambda c: on_array(c, margin=0, wrap=True), "wraps around"),
        (lambda c: on_array(c, margin=0, wrap=False), "only inside the bounding box"),
        (lambda c: {(x, y) for x, y in life(c) if max(abs(x), abs(y)) < 100}, "fixed size"),
        (lambda c: {(y, x) for x, y in life(c)}, "swaps x and y"),
        (lambda c: life({(y, x) for x, y in c}, among=candidates(c)), "looks up `(y, x)`"),
        (lambda c: candidates(c), "`count == 2 or 3` is always true"),
        (lambda c: life(c, survival=range(1, 9)), "`count == 2 or 3` is always true"),
        (lambda c: set(c), "same cells"),
        (lambda c: life(c) if c else min(c), "empty universe"),
        (lambda c: None, "returned nothing"),
        (lambda c: pd.Series(list(life(c))), "set of (x, y) pairs"),  # `using=` refuses it too.
        (lambda c: [[0, 1, 0]], "set of (x, y) pairs"),
        (lambda c: {(x + 0.5, y) for x, y in c}, "whole numbers"),
        (life(set()), "no parentheses"),
        (structures.Triples, "instance"),
        (lambda c: life(c, [(dx, dy) for dx, dy in AROUND if dx and dy]), "only the diagonal"),
        (lambda c: {(x, abs(y)) for x, y in life(c)}, "same shapes in other places"),
        (lambda c, kept=set(): kept.update(life(c)) or kept, "from one call to the next"),
        (lambda c: life(c) - c, "every live cell dies, whatever is around it. Either"),
        (lambda c: life(c) | c, "every live cell survives, whatever is around it. Either"),
        (lambda c: (1 / 0 for _ in c), "ZeroDivisionError"),
    ],
)
def test_a_usual_bug_is_named(function, named):
    feedback = check_step(function)
    assert not feedback
    assert named in repr(feedback)


def in_a_window(width, height):
    def step(cells):
        left, top = np.min(list(cells), axis=0) if cells else (0, 0)
        return {(x, y) for x, y in life(cells) if x < left + width and y < top + height}

    return step


@pytest.mark.parametrize(
    ("function", "seen"),
    [
        (in_a_window(20, 20), "population is [34] and whose box is (21 × .|. × 21)"),
        (in_a_window(1000, 10**6), "population is [34] and whose box is 2,00. × 1"),
        (in_a_window(10**6, 100), "population is [34] and whose box is . × 1.."),
        (lambda cells: lifekit.step(sorted(cells)[:50]), "population is 51 "),
    ],
)
def test_a_function_that_is_right_only_on_small_patterns_fails(function, seen):
    feedback = check_step(function)
    assert not feedback
    assert re.search(f"right on the small test patterns, .*{seen}", feedback.lines[0])
    assert "■" in repr(feedback)  # The picture of a wide pattern is a close-up of its fault.


def test_a_function_that_reads_a_thousand_cells_fails(monkeypatch):
    monkeypatch.setattr(_step, "_SHRINKING_TIME", -1)
    assert not check_step(lambda cells: lifekit.step(list(cells)[:1000]))


@pytest.mark.parametrize("buffers", [1, 2])
def test_a_function_that_reuses_its_result_fails(buffers):
    results = cycle([set() for _ in range(buffers)])

    def step(cells):
        result = next(results)
        result.clear()
        result.update(lifekit.step(cells))
        return result

    assert "a later call of your function changes it" in repr(check_step(step))


def test_a_right_function_may_remember_its_results_or_recurse():
    remembering = cache(lifekit.step)
    assert check_step(lambda cells: remembering(frozenset(cells)))

    def copied(cells):
        return {cells[0]} | copied(cells[1:]) if cells else set()

    assert check_step(lambda cells: lifekit.step(copied(list(cells))))


def test_passing_the_cell_for_its_state_is_not_called_a_wrong_count():
    def next_state(alive, n):
        return n == 3 or (alive and n == 2)

    feedback = check_step(lambda c: {at for at in candidates(c) if next_state(at, count(at, c))})
    assert "treats dead cells as if they were alive" in feedback.lines[0]
    assert "wrong count" not in repr(feedback)


LESSON_2 = """
def neighbors(cell):
    return {{(cell[0] + dx, cell[1] + dy) for dx, dy in {offsets}}}

def next_state(alive, count):
    return count == 3 or (alive and count == {survival})

def my_step(cells):
    near = cells.union(*map(neighbors, cells))
    return {{c for c in near if next_state({alive}, len(neighbors(c) & cells))}}
"""


@pytest.mark.parametrize(
    ("slips", "blamed"),
    [
        ({"survival": 4}, ["`next_state`"]),
        ({"offsets": SQUARE}, ["`neighbors`"]),
        ({"offsets": SQUARE, "survival": 1}, ["`neighbors` and `next_state`"]),
        ({"survival": 4, "alive": "c"}, []),
    ],
)
def test_a_helper_is_blamed_only_if_the_step_is_right_without_it(slips, blamed):
    notebook = {}
    exec(
        LESSON_2.format_map({"offsets": AROUND, "survival": 2, "alive": "c in cells"} | slips),
        notebook,
    )
    feedback = check_step(notebook["my_step"])
    assert not feedback
    assert re.findall("`my_step` passes with a correct (.*), so", repr(feedback)) == blamed


@pytest.mark.parametrize("grid", ["T5000,5000", "P5000,5000", "T100000000,0"])
def test_the_cost_of_a_hint_does_not_follow_the_grid(grid, monkeypatch):
    looked_at = []

    def neighborhood_of(*arguments):
        looked_at.append(None)
        assert len(looked_at) < 100_000
        return usual(*arguments)

    usual = _step_bugs.neighborhood_of
    monkeypatch.setattr(_step_bugs, "neighborhood_of", neighborhood_of)
    assert "ignores the edges" in repr(check_step(life, rule=f"B3/S23:{grid}"))


def test_what_it_prints_for_the_failing_pattern_is_shown(capsys):
    def silent_world(cells):
        print("got", sorted(cells))
        return set()

    feedback = check_step(silent_world)
    assert f"printed:\ngot {sorted(feedback.pictures.patterns['Given'])}\n" in repr(feedback)
    assert capsys.readouterr().out == ""


def test_an_unusual_bug_gets_no_false_name():
    text = repr(check_step(lambda cells: {(x + 1, y) for x, y in life(cells)}))
    assert text.startswith("✗ Not yet. In this smallest failing pattern")


@pytest.mark.parametrize(
    "function",
    [
        lambda c: {cell for cell in candidates(c) if len(AROUND) == 3},
        lambda c: {
            cell for cell, n in Counter(cell for cell in c for _ in AROUND).items() if n == 3
        },
        lambda c: life(c, birth=(), survival=()),
    ],
)
def test_a_wrong_count_is_not_told_from_a_wrong_threshold(function):
    hint = check_step(function).lines[0]
    assert "returns no cells" in hint and "either they are wrong, or the test" in hint


@pytest.mark.parametrize(
    "function",
    [
        lambda c: life(c, birth=(3, 6)) - {(3, 3)},
        lambda c: life(c, SQUARE) if len(c) < 20 else life(c),
        lambda c: {(x, y) for x, y in life(c, survival=(2,)) if x >= 0},
        lambda c: life(c) if len(c) < 20 else set(),
    ],
)
def test_a_cause_that_explains_only_some_results_is_not_named(function):
    assert check_step(function).lines[0].startswith("In this smallest failing pattern")


def test_a_slow_and_wrong_function_gets_few_tests(monkeypatch):
    monkeypatch.setattr(_step, "_SLOW", -1)  # Windows's clock may not tick at all.
    calls = []
    assert "no births" in repr(check_step(lambda c: calls.append(c) or life(c, among=c)))
    assert len(calls) < 200
    assert "631 test" in repr(check_step(life))


def test_the_smallest_failing_pattern_is_shown():
    feedback = check_step(lambda cells: life(cells, among=cells))
    given, expected, got = feedback.pictures.patterns.values()
    assert len(given) == 3  # No fewer cells can give birth.
    assert (expected, got) == (life(given), life(given, among=given))
    assert ["Given", "Expected", "Got"] in [line.split() for line in repr(feedback).splitlines()]
    assert feedback._repr_html_().count("<img") == 3


def test_a_failure_in_a_soup_is_shrunk():
    feedback = check_step(lambda cells: {(x, y) for x, y in life(cells) if x < 1000})
    assert len(feedback.pictures.patterns["Given"]) == 3


@pytest.mark.parametrize("error", [ZeroDivisionError("oops"), SystemExit("oops")])
def test_an_exception_is_reported_with_its_line(error):
    def broken(cells):
        raise error

    text = repr(check_step(broken))
    assert f"{type(error).__name__}: oops" in text
    assert "raise error" in text


def test_interrupt_stops_the_checker():
    def endless(cells):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check_step(endless)


def test_a_function_with_a_gap_is_not_attempted():
    def scaffold(cells):
        next_cells = set()
        for _ in cells:
            ...
        return next_cells

    for unfinished in (..., scaffold, eval("lambda cells: ...")):
        feedback = check_step(unfinished)
        assert not feedback
        assert "not attempted" in repr(feedback).lower()


def unwritten_rule(alive, neighbors):
    return ...


def test_a_gap_in_a_helper_is_pointed_out():
    def finished(cells):
        return {c for c in candidates(cells) if unwritten_rule(c in cells, count(c, cells))}

    assert "Not attempted. This uses `unwritten_rule`" in repr(check_step(finished))


def test_a_gap_elsewhere_on_a_lambdas_line_is_not_its_own():
    feedback, _ = check_step(lambda cells: lifekit.step(cells)), ...
    assert feedback


def test_an_ellipsis_as_an_index_is_no_gap():
    def with_numpy(cells):
        return np.array(list(life(cells)))[...]

    assert check_step(with_numpy)


def test_a_students_text_stays_text():
    def hostile(cells):
        raise ValueError("<script>alert(1)</script> `a` $x$ \x1b[2J")

    feedback = check_step(hostile)
    assert "<script>" not in feedback._repr_html_()
    assert "&lt;script&gt;alert(1)&lt;/script&gt; `a` $x$" in feedback._repr_html_()
    assert "\x1b" not in repr(feedback)
