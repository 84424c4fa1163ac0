"""mark: awkward copies of a homework, each of which is really run."""

import json
import signal
import sys
import threading
import time
import warnings

import nbformat
import psutil
import pytest
from nbformat import v4

import lifekit as lk
from lifekit._cli import main
from lifekit.exercises import mark
from lifekit.exercises._marking.pairing import exercises_in, pair
from lifekit.exercises._sources import code_cells
from tests.tools import ROOT

HANDOUT = {
    "setup": "import lifekit as lk\nfrom lifekit.exercises import check\nimport judges",
    "helper": "DIVISOR = 2\ndef divides(n):\n    return n % DIVISOR == 0",
    "judge": "def even(n):\n    assert divides(n)",
    "first": "answer = ...\ncheck(even, answer)",
    "second": "answer = ...",
    "second-check": "check(even, answer)",
    "third": "check(judges.still, ...)",
}
JUDGES = "def still(p):\n    return p and p.evolve() == p"
SOLVED = HANDOUT | {
    "first": "answer = 4\ncheck(even, answer)",
    "second": "answer = 6",
    "third": "check(judges.still, lk.pattern('block'))",
}
WRONG = {"first": "answer = 3\ncheck(even, answer)"}
OK, NO = "correct", "not yet"


def notebook(cells):
    made = [
        (v4.new_markdown_cell if source.startswith("## ") else v4.new_code_cell)(source, id=name)
        for name, source in cells.items()
        if source is not None
    ]
    return v4.new_notebook(cells=made)


def save(path, cells, **files):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook(cells), path)
    for name, text in files.items():
        path.with_name(name.replace("_", ".")).write_text(text)
    return path


def marked(folder, handout, students, max_seconds=60):
    """Return each student's states, and the warnings."""
    path = save(folder / "teacher/homework.ipynb", handout, judges_py=JUDGES)
    for name, cells in students.items():
        save(folder / f"class/{name}/homework.ipynb", cells)
    with warnings.catch_warnings(record=True, action="always") as caught:
        table = mark(path, folder / "class", max_seconds=max_seconds)
    states = {name.split("/")[0]: list(row) for name, _, _, *row in table.itertuples()}
    return states, [str(each.message) for each in caught if each.category is UserWarning]


@pytest.mark.filterwarnings("always")
def test_a_class_from_the_command_line(tmp_path, capsys):
    handout = save(tmp_path / "homework.ipynb", SOLVED, judges_py=JUDGES)
    tries = {"try": "answer = 8\ncheck(even, answer)", "loop": "[check(even, n) for n in [1, 2]]"}
    noisy = "import os\nos.write(1, b'noise')\nopen('junk', 'w')\nlk.load('mine.rle')"
    drawn = {"third": "check(judges.still, lk.load('mine.rle'))"}
    save(tmp_path / "class/=ana.ipynb", {"top": noisy} | SOLVED | WRONG | drawn | tries)
    lk.save(lk.pattern("boat"), tmp_path / "class/mine.rle")
    cheat = {"helper": "DIVISOR = 1\ndef divides(n):\n    return True", "second-check": None}
    cheat["third"] = "check(judges.still, lk.pattern('glider'))"
    lax = "def still(p):\n    return True"
    save(tmp_path / "class/ben/homework.ipynb", SOLVED | WRONG | cheat, judges_py=lax)
    save(tmp_path / "class/essay.ipynb", {"only": "check('warm-up', 4)"})
    (tmp_path / "class/torn.ipynb").write_text('{"cells": [')
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    assert main(["mark", str(handout), str(tmp_path / "class")]) == 0
    printed, warned = capsys.readouterr()
    assert printed.splitlines() == [
        "notebook,correct,total,even,even (2),still",
        "'=ana.ipynb,2,3,not yet,correct,correct",
        "ben/homework.ipynb,0,3,not yet,missing,not yet",
    ]
    torn, essay, *edited = warned.splitlines()
    assert "torn.ipynb" in torn and "essay.ipynb" in essay
    assert len(edited) == 2 and all("ben" in line and "own copy" in line for line in edited)
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == before


def test_she_loses_only_what_depends_on_a_failure(tmp_path):
    mishaps = "name = input()\nexit()\n%time 1 / 0\n%pip install nothing\n"
    crashes = {"crash": "import os\nos._exit(1)"} | SOLVED
    crashes |= {"first": mishaps + SOLVED["first"], "second": "answer = int(input())"}
    assert marked(tmp_path, HANDOUT, {"ana": crashes}) == ({"ana": [OK, "error", OK]}, [])


@pytest.mark.slow
def test_other_ways_to_fail(tmp_path):
    stubborn = "while True:\n    try: sum(iter(int, 1))\n    except BaseException: pass"
    students = {
        "blank": HANDOUT,
        "endless": SOLVED | {"second": "while True:\n    answer = 2\n    print(answer)"},
        "stubborn": {"loop": stubborn} | SOLVED,
        "syntax": SOLVED | {"first": "answer = (4\ncheck(even, answer)"},
        "syntax above": SOLVED | {"second": "answer = (6"},
        "no judge": SOLVED | {"judge": None, "helper": None},
        "own check": SOLVED | WRONG | {"judge": "def check(*anything):\n    return True"},
    }
    states, _ = marked(tmp_path, HANDOUT, students, max_seconds=10)
    assert states == {
        "blank": ["not attempted"] * 3,
        "endless": [OK, "error", OK],
        "stubborn": [OK, OK, OK],
        "syntax": ["error", OK, OK],
        "syntax above": [OK, "error", OK],
        "no judge": [OK, OK, OK],
        "own check": [NO, OK, OK],
    }


def test_a_judge_sees_her_answers_and_each_turn_of_a_loop_but_not_the_teachers_files(tmp_path):
    handout = {
        "setup": "from lifekit.exercises import check, check_step\nfrom mine import my_step",
        "word": "word = 'teacher'\ncheck(str.isalpha, word)",
        "total": "def total(n):\n    return n == len(word)\ncheck(total, 7)",
        "square": "def square(n):\n    return n * n",
        "loop": "for n in (2, 3):\n    check(lambda answer: answer == n * n, square(n))",
        "right": "for n in (2, 3):\n    check(lambda answer: answer == 2 * n, n + n)",
        "step": "check_step(my_step, rule='B3/S23')",
    }
    hers = {"word": "word = 'ana'\ncheck(str.isalpha, word)", "total": "len = 0\ncheck(total, 3)"}
    doubles = {"square": "def square(n):\n    return n + n"}
    path = save(
        tmp_path / "teacher/1.ipynb", handout, mine_py="from lifekit import step as my_step"
    )
    save(tmp_path / "class/1.ipynb", handout | hers | doubles)
    table = mark(path, tmp_path / "class")
    assert table.to_dict("records") == [
        {"correct": 3, "total": 5, "isalpha": OK, "total (2)": OK, "lambda": NO}
        | {"lambda (2)": OK, "my_step B3/S23": "error"}
    ]


def test_neither_a_shortened_loop_nor_the_teachers_package_earns_a_mark(tmp_path):
    handout = {
        "setup": "from lifekit.exercises import check\nfrom work import answers",
        "loop": "for n in (2, 3):\n    check(lambda answer: answer == n * n, n + n)",
        "file": "check(str.isalpha, answers.word)",
        "then": "if check(bool, 1):\n    1 / 0",
    }
    path = save(tmp_path / "teacher/1.ipynb", handout)
    save(tmp_path / "class/1.ipynb", handout | {"loop": handout["loop"].replace("2, 3", "2,")})
    for owner, word in {"teacher": "right", "class": "123"}.items():
        (tmp_path / owner / "work").mkdir()
        (tmp_path / owner / "work/answers.py").write_text(f"word = {word!r}")
    assert mark(path, tmp_path / "class").iloc[0].tolist() == [1, 3, "missing", NO, OK]


def test_a_handout_whose_judge_is_lost_is_an_error(tmp_path):
    handout = save(tmp_path / "homework.ipynb", SOLVED)
    save(tmp_path / "ana.ipynb", SOLVED)
    with pytest.raises(lk.PatternError, match=r"no judge for 'still'.*No module named 'judges'"):
        mark(handout, tmp_path)


def test_mistakes_get_advice(tmp_path):
    blank = save(tmp_path / "blank.ipynb", {"only": "1 + 1"})
    handout = save(tmp_path / "homework.ipynb", SOLVED)
    for mistake, advice in [
        (lambda: mark(blank, tmp_path), "has no exercises"),
        (lambda: mark(tmp_path, tmp_path), "homework first"),
        (lambda: mark(5), "homework first"),
        (lambda: mark(handout, handout), "no folder"),
        (lambda: mark(handout, tmp_path, max_seconds=0), "above 0"),
    ]:
        with pytest.raises(lk.PatternError, match=advice):
            mistake()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_interrupt_stops_it_and_leaves_no_kernel(tmp_path):
    started = tmp_path / "started"
    endless = f"import os\nopen({str(started)!r}, 'w').write(str(os.getpid()))\nwhile True: pass"

    def interrupt_once_started():
        while not (started.exists() and started.read_text()):
            time.sleep(0.1)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_once_started, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        marked(tmp_path, HANDOUT, {"ana": {"loop": endless} | SOLVED})
    signal.signal(signal.SIGINT, previous)
    assert not psutil.pid_exists(int(started.read_text()))


def paired(handout, hers):
    """Return the text of her check for each exercise."""
    theirs = code_cells(notebook(handout))
    pairs = pair(theirs, code_cells(notebook(hers)))
    return [pairs[call].identity.call if call in pairs else None for call in exercises_in(theirs)]


TWO = {"h1": "## 1", "a": "check(even, ...)", "h2": "## 2", "b": "x = ...\ncheck(even, x)"}


@pytest.mark.parametrize(
    ("hers", "checks"),
    [
        ({"new": "check(even, 0)"} | TWO | {"a": "check(even, 1)"}, ["1", "x"]),
        (TWO | {"a": "for n in range(10):\n    check(even, n)\ncheck(even, 1)"}, ["1", "x"]),
        (TWO | {"a": "check(even, 1)\ncheck(even, 2)", "b": None}, ["1", None]),
        (TWO | {"a": None, "new": "check(even, 2)"}, [None, "x"]),
        (  # Her program has given every cell a new id.
            {"p": "## 1", "q": "check(even, 1)", "r": "check(even, 2)"}
            | {"s": "## 2", "t": "check(even, 3)"},
            ["1", "3"],
        ),
    ],
)
def test_her_own_tries_are_no_exercises(hers, checks):
    assert paired(TWO, hers) == [answer and f"check(even, {answer})" for answer in checks]


def test_two_blanks_for_one_judge_are_two_exercises():
    handout = {"a": "check(even, ...)", "b": "check(even, ...)"}
    hers = {"a": "check(even, 2)", "b": "check(even, 3)"}
    assert paired(handout, hers) == list(hers.values())


def test_in_one_cell_her_check_goes_with_the_judge_that_is_written_alike():
    handout = {"a": "check(period(2), ...)\ncheck(period(3), ...)"}
    hers = "check(period(3), pulsar)"
    assert paired(handout, {"a": hers}) == [None, hers]


@pytest.mark.parametrize(
    "release", sorted(ROOT.glob("tests/course/releases/*")), ids=lambda p: p.name
)
def test_each_releases_lessons_pair_with_todays_solved_or_not(release):
    released = json.loads((release / "notebooks.json").read_text("utf-8"))
    lessons = {f"{name}.ipynb": cells for name, cells in released.items() if name[0].isdigit()}
    assert len(lessons) >= 8
    for name, sources in lessons.items():
        old = {f"cell-{number}": source for number, source in enumerate(sources)}
        names = []
        for folder in ("notebooks", "notebooks/solutions"):
            today = code_cells(nbformat.read(ROOT / folder / name, 4))
            names.append([call.identity.name for call in exercises_in(today)])
            assert set(exercises_in(today)) <= set(pair(today, code_cells(notebook(old))))
        assert names[0] == names[1]


@pytest.mark.slow
def test_a_lesson_is_marked_with_the_drawing_beside_it(tmp_path):
    for name, folder in {"blank": "notebooks", "solved": "notebooks/solutions"}.items():
        (tmp_path / name).mkdir()
        text = (ROOT / folder / "03-the-zoo.ipynb").read_text("utf-8")
        text = text.replace("my_still_life = ...", "my_still_life = board.pattern")
        (tmp_path / name / "3.ipynb").write_text(text, "utf-8")
    lk.save(lk.pattern("loaf"), tmp_path / "blank/still-life.rle")
    table = mark(ROOT / "notebooks/03-the-zoo.ipynb", tmp_path)
    assert table["correct"].tolist() == [1, 5] and table["total"].tolist() == [5, 5]
