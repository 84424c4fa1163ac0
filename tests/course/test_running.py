"""The lessons run in a fresh kernel, and what they claim is so."""

import re

import pytest
from nbclient.exceptions import CellExecutionError
from nbformat import v4

from course import outputs, refresh
from tests.course.notebooks import CORRECT, NOT_ATTEMPTED, assert_clean_run
from tests.tools import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("jupyter_backend")]

each_source = pytest.mark.parametrize("source", refresh.SOURCES, ids=lambda source: source.stem)


@pytest.mark.ci
@each_source
def test_a_solved_lesson_runs_and_its_claims_hold(source):
    assert_clean_run(outputs.run(refresh.with_tests(source)), CORRECT)


@each_source
def test_an_unsolved_lesson_runs(source):
    notebook, *_ = refresh.versions(source).values()
    assert_clean_run(outputs.run(notebook), NOT_ATTEMPTED)


def test_an_error_stops_our_own_run_although_a_students_would_go_on(tmp_path):
    source = tmp_path / "lesson.md"
    source.write_text("# Title\n\n```python\n1 / 0\n```\n", encoding="utf-8")
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        outputs.run(refresh.with_tests(source))


def test_the_ten_minute_demonstration_runs():
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    lines = re.findall(r"^\| \d \| `(.*?)` \|", guide, re.MULTILINE)
    cells = [v4.new_code_cell(line) for line in ["import lifekit as lk", *lines]]
    notebook = outputs.run(v4.new_notebook(cells=cells))
    assert_clean_run(notebook, CORRECT)
    assert len(lines) > 5
    assert all(cell.outputs for cell in notebook.cells[1:])
    assert notebook.cells[-1].outputs[-1].data["text/plain"] == "True"
