"""The marks in saved notebooks. Most cells here have no records, as in the earlier releases."""

import csv
import io
import json
import os
import pickle
import shutil
import sys
import warnings
from pathlib import Path

import pandas as pd
import pytest

import lifekit
from lifekit._cli.copies import copy_lessons
from lifekit.exercises import check, progress
from lifekit.exercises._notebook_files import write_csv

RIGHT, WRONG, BLANK = (repr(check("warm-up", answer)) for answer in (4, 5, ...))
ERROR = {"output_type": "error", "ename": "AssertionError"}


def value(text, kind="execute_result"):
    return {"output_type": kind, "data": {"text/plain": text.splitlines(keepends=True)}}


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": text}


def cell(source, *outputs, ran=1):
    return {"cell_type": "code", "source": source, "outputs": outputs, "execution_count": ran}


def text(source):
    return {"cell_type": "markdown", "source": source}


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells}))


def test_a_notebook_of_the_first_release(tmp_path):
    """The file holds the cells of its solved lesson 2 that end in a check, as they were saved."""
    shutil.copy(Path(__file__).with_name("first-release.json"), tmp_path / "02.ipynb")
    table = progress(tmp_path)
    assert table.index.name == "notebook"
    assert table.to_dict("index") == {"02.ipynb": {"correct": 5, "total": 5, "to_do": []}}


def test_a_notebook_of_the_second_release(tmp_path):
    """That release ran the file. It showed no verdict for the last check, so none was saved."""
    shutil.copy(Path(__file__).with_name("second-release.json"), tmp_path / "homework.ipynb")
    marks = progress(tmp_path).iloc[0].tolist()
    to_do = ["doublings", "even (2)", "my_step Seeds", "cross-list-search", "sample-size"]
    assert marks == [5, 10, to_do]


def test_a_class(tmp_path, monkeypatch):
    cells = [cell('check("a", 1)', value(RIGHT)), cell("check_step(f)", value(WRONG))]
    for name in ("zoe/1", "ann/2", "ann/1", "ann/.ipynb_checkpoints/1", "ann/._1"):
        save(tmp_path / f"{name}.ipynb", *cells)
    save(tmp_path / "ann/playground.ipynb", cell("1 + 1", value("2")))
    monkeypatch.chdir(tmp_path)
    table = progress()
    assert table.index.tolist() == ["ann/1.ipynb", "ann/2.ipynb", "zoe/1.ipynb"]
    assert table.iloc[0].tolist() == [1, 2, ["f"]]


@pytest.mark.parametrize(
    ("cells", "correct", "to_do"),
    [
        ([cell('check("a", ...)', value(BLANK))], 0, ["a"]),
        ([cell('check("a", 1)', ran=None)], 0, ["a"]),
        ([cell('def f(:\ncheck("a", f)', ERROR)], 0, ["a"]),
        ([cell("%time 1\nlk.exercises.check(\n    'a',\n    1,\n)", value(RIGHT))], 1, []),
        ([cell('print(said)\ncheck("a", 1)', printed(RIGHT), value(WRONG))], 0, ["a"]),
        ([cell('check("a", 1)\ncheck("b", 1)', value(RIGHT))], 1, ["a"]),
        (
            [cell('check("a", 1)', value(RIGHT)), cell('check("a", 2)', value(WRONG), ran=2)],
            0,
            ["a"],
        ),
        ([cell('check("a", 1)', value(RIGHT), ran=3), cell('check("a", 2)', value(WRONG))], 1, []),
        ([cell('check("a", 1)', value(RIGHT)), cell('check("a", 2)', ran=None)], 1, []),
        ([cell('# check("a", 1)\ncheck(homework.mine, 1)', value(WRONG))], 0, ["mine"]),
        ([cell('said = check("a", 1)\nsaid', value(RIGHT))], 1, []),
        (
            [cell('print(check("a", 1))\nprint(check("b", 1))', printed(f"{WRONG}\n{RIGHT}"))],
            1,
            ["a"],
        ),
        (
            [cell('display(check("a", 1))\ncheck("b", 1)', value(RIGHT, "display_data"), ERROR)],
            1,
            ["b"],
        ),
        ([cell('said = check("a", 1)\nprint(check("b", 1))', printed(RIGHT))], 1, ["a"]),
        ([cell("assert check(one, 1)"), cell("assert check(two, 1)", ERROR)], 1, ["two"]),
        ([cell("assert check(one, 1)", ran=None)], 0, ["one"]),
        ([cell("if False:\n    assert check(one, 1)")], 0, ["one"]),
        ([cell('a = check("a", 1)\nb = check("b", 1)\na', value(RIGHT))], 1, ["b"]),
        ([cell('"""\ncheck("b", 1)\n"""\ncheck("a", 1)', value(RIGHT))], 1, []),
        ([cell('%%time\n"""\ncheck("b", 1)\n"""\ncheck("a", 1)', value(RIGHT))], 1, []),
        ([cell('def f():\n\ncheck("a", f)', ERROR)], 0, ["a"]),
        ([cell('x = (1,\ncheck("a", 1 2)\ncheck(mine, 05)', ERROR)], 0, ["a", "mine"]),
        ([cell('x = "\\d\0\ncheck("a", x)', ERROR)], 0, ["a"]),
        ([cell('def ask():\n    return check("b", 1)\ncheck("a", 1)', value(RIGHT))], 1, []),
        ([cell('check_step(on_array(f, 8), rule="Life:T8")', value(WRONG))], 0, ["f Life:T8"]),
    ],
)
def test_verdicts_go_to_their_own_exercises(tmp_path, cells, correct, to_do):
    save(tmp_path / "1.ipynb", *cells)
    assert progress(tmp_path).iloc[0].tolist() == [correct, correct + len(to_do), to_do]


@pytest.mark.parametrize(
    "content",
    [b"", b'{"cells": [{"cell_ty', b"\xff\xfe\xfd", b"[]", b'{"cells": [1]}', b"[" * 10**5],
    ids=lambda content: repr(content[:12]),
)
def test_a_damaged_notebook_gets_a_warning(tmp_path, content):
    (tmp_path / "bad.ipynb").write_bytes(content)
    save(tmp_path / "good.ipynb", cell('check("a", 1)', value(RIGHT)))
    with pytest.warns(UserWarning, match="'bad.ipynb' is left out"):
        assert progress(tmp_path).index.tolist() == ["good.ipynb"]


def test_no_notebooks_and_no_folder(tmp_path):
    assert progress(tmp_path).columns.tolist() == ["correct", "total", "to_do"]
    for folder in (tmp_path / "nowhere", 5):
        with pytest.raises(lifekit.PatternError, match="no folder"):
            progress(folder)


def test_names_stay_text_in_the_csv(tmp_path):
    for name in ("=1+1", "@x", "-1", "a,b", "Łukasz"):
        save(tmp_path / f"{name}.ipynb", cell('check("+2\x1b", 1)'))
    write_csv(progress(tmp_path), file := io.StringIO())
    header, *rows = csv.reader(io.StringIO(file.getvalue()))
    assert header == ["notebook", "correct", "total", "to_do"]
    names = ["'-1", "'=1+1", "'@x", "a,b", "Łukasz"]
    assert rows == [[f"{name}.ipynb", "0", "1", "'+2\\x1b"] for name in names]


def test_no_control_character_reaches_the_terminal(tmp_path, capsys):
    hostile = "\x9b2J\u202e" if os.name == "nt" else "\x1b[2J\r\x9b\u202e"
    error = {**ERROR, "ename": hostile}
    save(tmp_path / f"{hostile}.ipynb", cell("1 / 0", error), cell(f"check({hostile!r}, 1)"))
    (tmp_path / f"damaged{hostile}.ipynb").write_text("")
    with pytest.warns(UserWarning) as caught:
        print(progress(tmp_path), *(warning.message for warning in caught))
        write_csv(progress(tmp_path), sys.stdout)
    printed = capsys.readouterr().out
    assert printed.count("\\u202e") >= 5
    assert printed.replace("\n", "").isprintable()


def test_the_start_page_gets_no_warning(tmp_path):
    copy_lessons(tmp_path, solutions=True)
    save(tmp_path / "mine.ipynb", cell('check("a", 1)', ran=None))
    with warnings.catch_warnings(action="error"):
        table = progress(tmp_path)
    assert table.loc["02-write-life-yourself.ipynb"].tolist()[:2] == [0, 5]
    assert table.loc["solutions/02-write-life-yourself.ipynb", "total"] == 5


@pytest.mark.parametrize(
    ("names", "title"), [(["ana/1", "ben/1"], "no heading"), (["ana", "ben"], "# Homework")]
)
def test_copies_with_different_totals_point_to_mark(tmp_path, names, title):
    save(tmp_path / f"{names[0]}.ipynb", text(title), cell('check("a", 1)'))
    save(tmp_path / f"{names[1]}.ipynb", text(title), cell('check("a", 1)\ncheck("b", 1)'))
    with pytest.warns(UserWarning, match="'ana.*'ben.*different totals.*use mark"):
        progress(tmp_path)


def test_a_notebook_shows_the_lessons_titles_uncut_and_the_table_keeps_the_names(tmp_path):
    long = "a title that is far longer than what pandas shows of an entry"
    save(
        tmp_path / "1.ipynb",
        text(f"## Part\n\n### Exercise 1: {long}\n\nDo it."),
        cell('check("first", ...)', value(BLANK)),
        text("### Exercise 2: <b>two</b>"),
        cell('check("second", 1)', value(WRONG)),
        cell('check("third", 1)', ran=None),
        text("## If you have time"),
        cell("check(mine, 1)", value(WRONG)),
    )
    table = progress(tmp_path)
    assert table["to_do"].tolist() == [["first", "second", "third", "mine"]]
    two = "Exercise 2: &lt;b&gt;two&lt;/b&gt;"
    titles = [f"Exercise 1: {long}", f"{two}, second", f"{two}, third (not run)", "mine"]
    assert "<br>".join(titles) in table._repr_html_()


def test_the_table_is_still_a_data_frame(tmp_path):
    save(tmp_path / "1.ipynb", cell('check("a", 1)', value(WRONG)))
    table = progress(tmp_path)
    table["grade"] = "F"
    assert ">F</td>" in table._repr_html_()
    assert type(table.reset_index()) is pd.DataFrame
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(table)), table)
