"""Step functions for other rules, for grids and on arrays."""

import pickle
from itertools import product

import numpy as np
import pytest

import lifekit as lk
from lifekit._base.rule import parse_rule
from lifekit.classic import on_array, on_lists
from lifekit.exercises import check_step
from lifekit.exercises._samples import large_samples, small_samples

AROUND = [offset for offset in product((-1, 0, 1), repeat=2) if any(offset)]

pytestmark = pytest.mark.usefixtures("no_clock")


def rolled(grid, mode="wrap", survival=(2, 3), offsets=AROUND):
    modes = [mode] * 2 if isinstance(mode, str) else mode
    padded = np.pad(np.pad(grid, [(1, 1), (0, 0)], modes[0]), [(0, 0), (1, 1)], modes[1])
    counts = sum(np.roll(padded, offset, (0, 1)) for offset in offsets)[1:-1, 1:-1]
    return np.where(grid, np.isin(counts, survival), counts == 3)


def walled(grid):
    return rolled(grid, "constant")


def looped(grid, low=0, margin=0, in_place=False):
    old = grid.tolist()
    new = old if in_place else [[0] * len(row) for row in old]
    height, width = len(old), len(old[0])
    for y, x in product(range(margin, height - margin), range(margin, width - margin)):
        near = [(y + dy, x + dx) for dx, dy in AROUND]
        n = sum(old[i][j] for i, j in near if low <= i < height and low <= j < width)
        new[y][x] = int(n == 3 or (n == 2 and old[y][x]))
    return new


def overwrites(grid):
    grid[:] = rolled(grid)


GRIDS = ["T8,7", "P8,7", "T1,1", "T2,3", "P1,4", "T9,0", "P0,6", "T1000,1000"]


@pytest.mark.parametrize("rule", ["B2/S", "B3678/S34678", *(f"B36/S023:{grid}" for grid in GRIDS)])
def test_the_checker_expects_what_the_engines_give(rule):
    for cells in small_samples(parse_rule(rule))[::-7] + large_samples(parse_rule(rule))[:1]:
        assert parse_rule(rule).step(cells) == lk.Pattern(cells, rule=rule).evolve().cells


@pytest.mark.parametrize(
    ("function", "grid"),
    [
        (rolled, "T8,7"),
        (overwrites, "T60,40"),
        (walled, "P7,8"),
        (looped, "P6,6"),
        (rolled, "T2,1"),
    ],
)
def test_a_right_array_function_passes_and_plays(function, grid):
    rule = f"B3/S23:{grid}"
    size = parse_rule(rule).width, parse_rule(rule).height
    step, start = on_array(function, *size), lk.soup(*size, seed=1, rule=rule)
    assert check_step(step, rule=rule)
    assert next(lk.run(start, [9], using=step)).cells == start.evolve(9).cells
    assert pickle.loads(pickle.dumps(step)).__name__ == function.__name__


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "kind", "named"),
    [
        (walled, "T", "has dead walls, but a torus"),
        (rolled, "P", "wraps around"),
        (lambda g: rolled(g, ["constant", "wrap"]), "T", "only from side to side"),
        (lambda g: rolled(g, ["wrap", "constant"]), "P", "only from top to bottom"),
        (lambda g: looped(g, low=-1), "P", "index of -1 does"),
        (lambda g: looped(g, margin=1), "P", "outermost rows and columns"),
        (lambda g: looped(g, in_place=True), "P", "updating in place"),
        (lambda g: rolled(g, "edge"), "P", "wrong only at its edges"),
        (lambda g: rolled(g, offsets=[*AROUND, (0, 0)]), "T", "counts the cell itself"),
        (lambda g: rolled(g, survival=(2, 3, 8)), "T", "acts like the rule B3/S238,"),
        (lambda g: None, "T", "Does it return"),
        (lambda g: rolled(g).T, "T", "7 rows of 8 cells, not 8 rows of 7"),
        (lambda g: 255 * rolled(g), "T", "each 0 or 1, but one is 255"),
        (lambda g: [[0], [0, 1]], "T", "differ in length"),
        (lambda g: {(1, 2)}, "T", "an array or a list of lists"),
        (lambda g: g[8], "T", "lambda g: g[8]"),
    ],
)
def test_a_bug_on_a_grid_is_named(function, kind, named):
    assert named in repr(check_step(on_array(function, 8, 7), rule=f"B3/S23:{kind}8,7"))


def on_a_copy(copy):
    """Return the usual first-year step on a torus, which writes into `copy(grid)`."""

    def step(grid):
        new = copy(grid)
        height, width = len(grid), len(grid[0])
        for y, x in product(range(height), range(width)):
            n = sum(grid[(y + dy) % height][(x + dx) % width] for dx, dy in AROUND)
            new[y][x] = int(n == 3 or (n == 2 and grid[y][x]))
        return new

    return step


def test_on_lists_hands_over_fresh_lists_of_ints():
    given = []
    step = on_lists(lambda grid: given.append(grid) or grid[0].reverse(), 3, 2)
    assert step({(-1, -1), (0, 0)}) == step({(-1, -1), (0, 0)}) == {(1, -1), (0, 0)}
    assert repr(given) == str([[[0, 0, 1], [0, 1, 0]]] * 2) and given[0] is not given[1]
    assert pickle.loads(pickle.dumps(on_lists(sorted, 3)))({(0, -1)}) == {(0, 1)}


def test_a_step_that_is_right_only_on_lists_is_pointed_to_on_lists():
    step = on_a_copy(lambda grid: [row[:] for row in grid])
    assert check_step(on_lists(step, 6, 5), rule="B3/S23:T6,5")
    call = 'check_step(on_lists(step, 6, 5), rule="B3/S23:T6,5")'
    text = repr(check_step(on_array(step, 6, 5), rule="B3/S23:T6,5"))
    assert text.startswith("✗ Not yet") and call in text and "in place" not in text
    assert call in repr(check_step(step, rule="B3/S23:T6,5"))
    assert "on_lists" not in repr(check_step(on_array(step, 6, 5), rule="B3/S23:P6,5"))


@pytest.mark.parametrize("copy", [lambda grid: grid.copy(), lambda grid: grid[:], list])
def test_a_shallow_copy_is_named(copy):
    text = repr(check_step(on_lists(on_a_copy(copy), 6, 5), rule="B3/S23:T6,5"))
    assert text.startswith("✗ Not yet") and "shallow copy" in text and "on_array" not in text


def test_a_step_that_needs_an_array_is_told_so_under_on_lists():
    text = repr(check_step(on_lists(looped, 6), rule="B3/S23:P6,6"))
    assert "check_step(on_array(looped, 6, 6)" in text and "no attribute 'tolist'" in text


def test_the_pictures_show_the_edge_and_own_up_to_a_far_cell():
    text = repr(check_step(on_array(rolled, 8), rule="B3/S23:P8,8"))
    assert "wraps around" in text
    assert len(text.split("Given", 1)[1].split("\n\n")[1].split("\n")) == 8  # the grid's rows
    far = check_step(lambda cells: lk.step(cells) | {(500, 0)})
    assert "1 outside this picture" in far._repr_html_()


@pytest.mark.slow
def test_a_set_function_is_told_where_the_grid_lies():
    def from_zero(cells):
        torus = lk.Pattern({(x % 8 - 4, y % 8 - 4) for x, y in cells}, rule="B3/S23:T8,8")
        return {(x + 4, y + 4) for x, y in torus.evolve()}

    for function, named in [(from_zero, "numbers its grid from 0"), (lk.step, "ignores the edges")]:
        text = repr(check_step(function, rule="B3/S23:T8,8"))
        assert named in text and "x runs from -4 to 3" in text


@pytest.mark.parametrize("function", [rolled, looped, overwrites])
def test_an_array_function_is_pointed_to_on_array(function):
    text = repr(check_step(function, rule="B3/S23:T8,7"))
    assert f'check_step(on_array({function.__name__}, 8, 7), rule="B3/S23:T8,7")' in text
    assert "on_array" in repr(check_step(function))
    assert "is for the infinite grid" in repr(check_step(on_array(function, 8)))


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: on_array(20, rolled), "function first"),
        (lambda: on_lists(20, rolled), "on_lists takes a function first"),
        (lambda: on_array(rolled, 0), "1 or more"),
        (lambda: on_array(rolled, 10**9), "limit"),
        (lambda: on_array(rolled, 4)({(2, 0)}), "x runs from -2 to 1"),
        (lambda: on_array(rolled, 4)({(0, -3)}), "off the array"),
        (lambda: check_step(lk.step, rule="B9"), "the count 9"),
    ],
)
def test_mistakes_get_advice(mistake, advice):
    with pytest.raises(lk.PatternError, match=advice):
        mistake()
