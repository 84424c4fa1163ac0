"""Notebooks that are really run and saved: what each shows, and what `progress` makes of it."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from lifekit.exercises import progress

SETUP = """
import lifekit as lk
from lifekit.exercises import check, check_step

def even(n):
    assert n % 2 == 0, "That is odd."

def small(n):
    return n < 10

def broken(cells):
    return None

def by_check_step(function):
    return check_step(function)

def ask(answer):
    return check(even, answer)
"""
RIGHT = 'check("warm-up", 4)'
WRONG = 'check("doublings", 12)'

# name: (the cells, the signs of the verdicts that show, the number correct, what is to do)
CASES = {
    "last line": ([RIGHT, WRONG], "✓✗", 1, ["doublings"]),
    "a line after": ([f"{RIGHT}\nlk.pattern('glider')"], "✓", 1, []),
    "two in a cell": ([f'{RIGHT}\ncheck("doublings", 40)'], "✓✓", 2, []),
    "in order": ([f"{WRONG}\n{RIGHT}"], "✗✓", 1, ["doublings"]),
    "semicolon": ([f"{RIGHT};"], "✓", 1, []),
    "printed": ([f"result = {RIGHT}\nprint(result)"], "✓", 1, []),
    "printed in reverse": ([f"a = {RIGHT}\nb = {WRONG}\nprint(b, a)"], "✗✓", 1, ["doublings"]),
    "displayed": ([f"display({RIGHT})"], "✓", 1, []),
    "kept": ([f"result = {RIGHT}"], "✓", 1, []),
    "kept and last": ([f"result = {RIGHT}\nresult"], "✓", 1, []),
    "asked for again": (["result = check(even, 2)", "result"], "✓✓", 1, []),
    "a pair": ([f"{RIGHT}, {WRONG}"], "✓✗", 1, ["doublings"]),
    "a condition": ([f"if {RIGHT}:\n    print('on we go')"], "✓", 1, []),
    "a branch not taken": ([f"if {WRONG}:\n    {RIGHT}"], "✗", 0, ["doublings", "warm-up"]),
    "magics": ([f"%time {RIGHT}", "%%time\ncheck(even, 1)"], "✓✗", 1, ["even"]),
    "another name": (["from lifekit.exercises import check as c\nc(even, 2)"], "✓", 1, []),
    "in a string": ([f'text = """\n{WRONG}\n"""\n{RIGHT}'], "✓", 1, []),
    "a verdict's look": ([f"print('✓ Correct.')\n{WRONG}"], "✓✗", 0, ["doublings"]),
    "two lambdas": (
        ["check(lambda n: n == 1, 1)", "check(lambda n: n == 2, 1)"],
        "✓✗",
        1,
        ["lambda (2)"],
    ),
    "a named lambda": (["is_one = lambda n: n == 1\ncheck(is_one, 2)"], "✗", 0, ["is_one"]),
    "one judge twice": (["check(even, 2)", "check(even, 3)"], "✓✗", 1, ["even (2)"]),
    "one judge, one variable": (
        ["answer = 3\ncheck(even, answer)", "answer = 4\ncheck(even, answer)"],
        "✗✓",
        1,
        ["even"],
    ),
    "one judge, two blanks": (
        ["answer = ...\ncheck(even, answer)"] * 2,
        "○○",
        0,
        ["even", "even (2)"],
    ),
    "as for nbgrader": (
        ["answer = 4", "check(even, answer)", "assert check(even, answer)"],
        "✓✓",
        1,
        [],
    ),
    "a second try": (['check("warm-up", 5)', RIGHT], "✗✓", 1, []),
    "a worse try": ([RIGHT, 'check("warm-up", 5)'], "✓✗", 0, ["warm-up"]),
    "a loop of tries": (["for n in range(3):\n    check(even, n)"], "✓✗✓", 1, []),
    "a faulty judge": (["check(str, 1)"], "⚠", 0, ["str"]),
    "rule on a second line": (
        ["check_step(broken)", 'check_step(\n    broken,\n    rule="HighLife",\n)'],
        "✗✗",
        0,
        ["broken", "broken HighLife"],
    ),
    "rules in a loop": (
        ["for rule in ('Seeds', 'W30'):\n    check_step(broken, rule=rule)"],
        "✗✗",
        0,
        ["broken Seeds", "broken W30"],
    ),
    "judges in a loop": (["for judge in (even, small):\n    check(judge, 12)"], "✓✗", 1, ["small"]),
    "in a function": (["ask(2)", "ask(3)"], "✓✗", 1, ["even (2)"]),
    "a judge that checks": (["check(by_check_step, broken)"], "✗", 0, ["by_check_step"]),
    "a long loop": (
        ['for n in range(41):\n    check("doublings", n)'],
        "✗" * 20,
        1,
        [],
    ),
    "an error below": ([f"{RIGHT}\n1 / 0\n{WRONG}"], "✓", 1, ["doublings"]),
    "a failed assert": (["assert check(even, 3)"], "✗", 0, ["even"]),
    "run all stops": ([RIGHT, "1 / 0", 'check("doublings", 40)'], "✓", 1, ["doublings"]),
}
NOT_RUN = {"a branch not taken", "an error below", "run all stops"}


@pytest.fixture(scope="module")
def executed():
    """Run every case in one kernel. As in Run All, a case stops at its first error."""
    notebooks = {
        name: nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])
        for name, (cells, *_) in {"setup": ([SETUP],), **CASES}.items()
    }
    client = NotebookClient(notebooks["setup"], timeout=120, allow_errors=True)
    with client.setup_kernel():
        for client.nb in notebooks.values():
            for index, cell in enumerate(client.nb.cells):
                client.execute_cell(cell, index, execution_count=index + 1)
                if any(output.output_type == "error" for output in cell.outputs):
                    break
    return notebooks


def shown(notebook):
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    texts = [
        output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs
    ]
    return "\n".join(texts)


def marks_of(notebook, folder):
    nbformat.write(notebook, folder / "homework.ipynb")
    table = progress(folder)
    return table.iloc[0].tolist(), "(not run)" in table._repr_html_()


@pytest.mark.parametrize("case", CASES)
def test_each_verdict_is_shown_once_and_counted(case, executed, tmp_path):
    _, signs, correct, to_do = CASES[case]
    assert "".join(re.findall("[✓✗○⚠]", shown(executed[case]))) == signs
    marks, says_not_run = marks_of(executed[case], tmp_path)
    assert marks == [correct, correct + len(to_do), to_do]
    assert says_not_run == (case in NOT_RUN)


def test_a_check_on_the_last_line_is_the_cells_one_value(executed):
    [output] = executed["last line"].cells[0].outputs
    assert output.output_type == "execute_result"
    assert set(output.data) == {"text/plain", "text/html"}


def test_a_long_loop_says_what_it_holds_back(executed):
    assert shown(executed["a long loop"]).endswith("Verdicts not shown here: 21.")


@pytest.mark.parametrize("source", ["", f"# Edited.\n{RIGHT}", 'check("warm-up", 5)'])
def test_a_verdict_stops_counting_when_its_cell_is_edited(source, executed, tmp_path):
    notebook = nbformat.from_dict(executed["a second try"])
    notebook.cells[1].source = source
    assert marks_of(notebook, tmp_path) == ([0, 1, ["warm-up"]], True)


def test_the_newest_verdict_counts_though_a_new_kernel_numbers_cells_from_one(executed, tmp_path):
    notebook = nbformat.from_dict(executed["a worse try"])
    notebook.cells.reverse()
    notebook.cells[1].execution_count = 50
    assert marks_of(notebook, tmp_path) == ([0, 1, ["warm-up"]], False)
