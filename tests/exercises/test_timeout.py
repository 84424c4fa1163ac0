"""Functions that never return, and slow ones that do. The clock here is a made-up one."""

import runpy
import sys
from itertools import count

import nbformat
import pytest
from nbclient import NotebookClient

from lifekit import step
from lifekit.exercises import _timeout, check, check_step
from tests.tools import python


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Each line takes a millisecond, and more if the test adds to `clock`."""
    ticks, waits = count(), []
    monkeypatch.setattr(_timeout, "perf_counter", lambda: next(ticks) / 1000 + sum(waits))
    monkeypatch.setattr(_timeout, "_slowness", lambda: 1)
    return waits


def spins(*arguments):
    while True:
        pass


def spins_past_except(*arguments):
    while True:
        try:
            raise ValueError
        except Exception:
            continue


def grows_its_list(*arguments):
    items = [0]
    for item in items:
        items.append(item)


def chatters(*arguments):
    while True:
        print("again")


def calls_a_helper(*arguments):
    return [spins() for _ in arguments]


def counts_forever(*arguments):
    return next(filter(lambda n: n < 0, count()))


def calls(answer):
    answer(1)


@pytest.mark.parametrize(
    "function", [spins, spins_past_except, grows_its_list, chatters, calls_a_helper, counts_forever]
)
def test_an_endless_function_gets_a_hint(function, capsys):
    before = sys.gettrace()
    for feedback in (check("period", function), check_step(function), check(calls, function)):
        assert "never to finish" in repr(feedback)
        assert not feedback
    assert sys.gettrace() is before
    assert len(capsys.readouterr().out) < 5000


def test_the_hint_shows_the_input_and_the_line():
    text = repr(check("light-cone", calls_a_helper))
    assert "calls_a_helper(3, 3, 1)" in text and "in spins, line" in text


def forgets_to_evolve(a, b):
    generation = 0
    while a == a:
        done = 0
        while done < 3:
            done += helps()
        generation += 1


def helps():
    for _ in range(3):
        pass
    return 1


def loops_over_an_endless_helper(a, b):
    for _ in range(3):
        forgets_to_evolve(a, b)


@pytest.mark.parametrize("function", [forgets_to_evolve, loops_over_an_endless_helper])
@pytest.mark.parametrize("lines", range(1000, 1040, 7))  # Time runs out at many different lines.
def test_the_hint_points_at_the_condition_of_the_endless_loop(function, lines, monkeypatch):
    monkeypatch.setattr(_timeout, "TIME_LIMIT", lines / 1000)
    feedback = check("clear-gap", lambda *numbers: function(1, 2))
    assert feedback.lines[-2].endswith(": while a == a:")
    assert "The condition after `while`" in feedback.lines[-1]


def test_an_endless_measurement_is_stopped():
    assert "never to finish" in repr(check("own-experiment", (spins, [4, 8])))


def test_a_folders_name_does_not_turn_the_limit_off(tmp_path):
    file = tmp_path / "my-packages" / "homework.py"
    file.parent.mkdir()
    file.write_text("def slow(*arguments):\n    for _ in range(10**6):\n        pass\n")
    assert "never to finish" in repr(check("light-cone", runpy.run_path(str(file))["slow"]))


def test_a_right_step_that_is_too_slow_for_large_patterns_passes():
    def slow_when_large(cells):
        for _ in range(10**4 if len(cells) > 200 else 0):
            pass
        return step(cells)

    assert check_step(slow_when_large)


def test_an_endless_generator_gets_a_hint():
    def births(cells):
        while True:
            yield 0, 0

    assert "never to finish" in repr(check_step(births))
    assert "never to finish" in repr(check("still-life", births(())))


def area_after(lines):
    def area(width, height, n):
        for _ in range(lines // 2):
            pass
        return (width + 2 * n) * (height + 2 * n)

    return area


def test_each_call_has_its_own_allowance():
    def many_calls(area):
        assert all(area(1, 1, 0) == 1 for _ in range(5))

    assert check("light-cone", area_after(2500)) and check(many_calls, area_after(2500))
    assert not check("light-cone", area_after(3500))


def test_a_slow_machine_allows_more(monkeypatch):
    monkeypatch.setattr(_timeout, "_slowness", lambda: 4)
    assert check("light-cone", area_after(10_000))
    assert not check("light-cone", spins)


def test_waiting_for_a_library_hardly_counts(clock):
    def compiles_first(width, height, n):
        clock.append(600)
        return area_after(100)(width, height, n)

    assert check("light-cone", compiles_first)


def test_interrupt_stops_every_checker():
    def interrupted(*arguments):
        raise KeyboardInterrupt

    for exercise in ("period", "hash-function", calls):
        with pytest.raises(KeyboardInterrupt):
            check(exercise, interrupted)


EXITS = """
import lifekit
from lifekit.exercises import check, check_step

for way_out in ["exit()", "quit()", "__import__('sys').exit()"]:
    exec(f"def step(cells): return lifekit.step(cells) if cells else {way_out} or set()")
    exec(f"def area(w, h, n): return (w + 2 * n) * (h + 2 * n) if n else {way_out} or w * h")
    for feedback in check_step(step), check("light-cone", area), check(lambda f: not f(0), step):
        assert not feedback and "end the whole program" in repr(feedback), feedback
"""


def test_exit_leaves_a_script_its_input():
    assert (
        python(f"{EXITS}\nimport sys; print(sys.stdin.closed, exit is sys.exit)").split()
        == ["False"] * 2
    )


def test_exit_leaves_the_kernel_alive():
    cells = [EXITS, "print(get_ipython().exit_now)", "exit(keep_kernel=True)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=120).execute()
    assert notebook.cells[1].outputs[0].text == "False\n"
    assert notebook.cells[2].outputs == []  # IPython's own `exit` is back, and raises nothing.


def test_check_step_needs_only_numpy():
    loaded = python(
        "import sys, lifekit.exercises as e; from lifekit import step; "
        "assert e.check_step(step) and not e.check_step(step, rule='B3/S23:T9,9'); "
        "print(*sys.modules)"
    )
    assert not {"pandas", "scipy", "PIL", "matplotlib", "numba"} & set(loaded.split())
