"""The committed notebooks match their sources, and read well without a kernel."""

import ast
import json
import re
import time
from unittest.mock import ANY

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

import lifekit
from course import refresh
from lifekit.exercises._judging import EXERCISES
from tests.course.notebooks import (
    CORRECT,
    NOT_ATTEMPTED,
    assert_clean_run,
    code_of,
    outputs_of,
    prose_of,
    sources,
)
from tests.tools import ROOT

MADE = {}  # every notebook as its source makes it, without outputs, by its path
for source in refresh.SOURCES:
    MADE.update(refresh.versions(source))
FOR_STUDENTS = [path for path in MADE if path.parent == refresh.NOTEBOOKS]
UNSOLVED = [*FOR_STUDENTS, refresh.SOLUTIONS / "homework.ipynb"]
LESSONS = [path for path in FOR_STUDENTS if path.stem not in ("00-start", "playground")]

PICTURE = re.compile(r"\(data:image/png;base64,[^)]+\)")
BASE64 = re.compile(r"[A-Za-z0-9+/=]{200,}")
LEFT_BY_ONE_RUN = [
    r"widget-view|model_id",
    r"\\r",  # a progress bar
    r"[Cc]ompiling",
    r'"time": [1-9]',  # of a verdict
    r" at 0x",  # an object's address
    r"/(tmp|home|Users|usr|root)/|site-packages",
]

each_notebook = pytest.mark.parametrize(
    "path", MADE, ids=lambda path: path.relative_to(refresh.NOTEBOOKS).as_posix()
)
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name)


def test_every_notebook_has_a_source():
    found = refresh.NOTEBOOKS.rglob("*.ipynb")
    assert {path for path in found if ".ipynb_checkpoints" not in path.parts} == set(MADE)


def test_the_lessons_are_numbered_from_1():
    numbers = [int(path.name[:2]) for path in LESSONS]
    assert numbers == list(range(1, 13))


@each_notebook
def test_a_notebook_matches_its_source(path):
    saved = [PICTURE.sub("(picture)", cell.source) for cell in nbformat.read(path, 4).cells]
    wanted = [refresh.DIAGRAM.sub("(picture)", cell.source) for cell in MADE[path].cells]
    assert saved == wanted, "Edit the lesson in course/, and run: python -m course.refresh"


@each_notebook
def test_a_notebook_is_saved_with_clean_static_outputs(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert path.stat().st_size < 1_200_000  # Lesson 11 is the largest, with five films.
    assert notebook.metadata == refresh.METADATA
    for cell in notebook.cells:
        tags = {"tags": ["raises-exception"]} if cell.cell_type == "code" else {}
        assert cell.metadata == {"slideshow": ANY, **tags}
    assert_clean_run(notebook, NOT_ATTEMPTED if path in UNSOLVED else CORRECT)
    text = BASE64.sub("", json.dumps(outputs_of(notebook)))
    for unwanted in LEFT_BY_ONE_RUN:
        assert not re.search(unwanted, text)
    for cell in notebook.cells:
        if cell.cell_type == "code" and re.search(r"lk\.explore\(|@interact", cell.source):
            assert cell.outputs, f"Nothing stands in for the widget of:\n{cell.source}"


@each_notebook
def test_links_lead_to_notebooks_or_to_the_docs(path):
    known = {page.resolve() for page in [*MADE, *(ROOT / "docs").glob("*.md")]}
    for target in re.findall(r"\]\(([^:)#]+)[)#]", prose_of(MADE[path])):
        assert (path.parent / target).resolve() in known


@each_notebook
def test_a_notebook_uses_only_public_names(path):
    code = code_of(MADE[path])
    assert set(re.findall(r"\blk\.(\w+)", code)) <= set(dir(lifekit))
    assert not re.findall(r"\._[a-z]\w*", code)
    for cell in sources(MADE[path], "code"):
        ast.parse(TransformerManager().transform_cell(cell))  # which makes Python of %%time


@each_lesson
def test_a_lesson_has_its_parts(path):
    code = code_of(MADE[path])
    prose = prose_of(MADE[path])
    assert re.match(r"# \d+\. .*\n\n\*\*.*\?\*\*", prose), "It opens with a question."
    assert "@interact" in code
    assert "Predict, then run" in prose
    numbers = re.findall(r"^### Exercise (\d+)", prose, re.MULTILINE)
    assert numbers == [str(n + 1) for n in range(len(numbers))]
    assert len(re.findall(r"^check(_step)?\(", code, re.MULTILINE)) >= len(numbers) >= 3


@each_notebook
def test_a_blank_board_keeps_its_drawing_in_a_file(path):
    assert "explore()" not in code_of(MADE[path])


@each_notebook
def test_no_array_takes_the_default_integer(path):
    """In a browser tab, NumPy's default integer has only 32 bits."""
    assert not re.findall(r"astype\(int\)|dtype=int\b|np\.arange", code_of(MADE[path]))


@each_notebook
def test_a_notebook_with_sliders_can_explain_them_when_it_is_reopened(path):
    """Importing lifekit.exercises is what puts a sentence in place of a slider that is lost."""
    first_cell = sources(MADE[path], "code")[0]
    assert "lifekit.exercises" in first_cell


@each_lesson
def test_the_tasks_for_spare_time_have_solutions_that_are_tested(path):
    text = (refresh.SOURCES[0].parent / f"{path.stem}.md").read_text(encoding="utf-8")
    _, tasks = text.split("**If you have time**")
    assert "```python solution" in tasks
    assert "```python test" in tasks


@each_lesson
def test_the_start_page_links_to_a_lesson(path):
    assert f"]({path.name})" in prose_of(MADE[refresh.NOTEBOOKS / "00-start.ipynb"])


def test_every_exercise_is_set_exactly_once():
    code = "\n".join(code_of(MADE[path]) for path in FOR_STUDENTS)
    assert sorted(re.findall(r'^check\("(.*?)"', code, re.MULTILINE)) == sorted(EXERCISES)


@pytest.mark.parametrize("furthest", [0, 3])
def test_the_film_of_a_name_runs_to_the_name_when_the_search_gives_up(
    furthest, monkeypatch, tmp_path
):
    past = list(lifekit.run("r-pentomino", furthest))

    def predecessor(name, back, max_seconds):
        if back > furthest:
            raise lifekit.LimitError("The search is undecided.")
        return past[furthest - back]

    monkeypatch.setattr(lifekit, "predecessor", predecessor)
    monkeypatch.chdir(tmp_path)
    cells = sources(MADE[refresh.NOTEBOOKS / "12-running-backward.ipynb"], "code")
    names = {"lk": lifekit, "name": past[-1], "perf_counter": time.perf_counter}
    exec("\n".join(cell for cell in cells if "story" in cell), names)
    assert list(dict.fromkeys(names["frames"])) == past


def test_solution_and_test_blocks_go_only_where_they_belong(tmp_path):
    source = tmp_path / "lesson.md"
    blocks = ["```python\nx = «1»\n```", "```python solution\ny = 2\n```", "```python test\nz\n```"]
    source.write_text("\n\n".join(["# Title", *blocks, "The end.\n"]), encoding="utf-8")
    lesson, solutions = refresh.versions(source).values()
    assert code_of(lesson) == "x = ..."
    assert code_of(solutions) == "x = 1\ny = 2"
    assert code_of(refresh.with_tests(source)) == "x = 1\ny = 2\nz"
    assert prose_of(lesson).startswith("# Title\nThe end.")


def test_the_homework_goes_only_to_the_teacher_and_unsolved(tmp_path):
    source = tmp_path / "homework.md"
    source.write_text("# Title\n\n[Help](../docs/api.md)\n\n```python\nx = «1»\n```\n", "utf-8")
    [(path, homework)] = refresh.versions(source).items()
    assert path == ROOT / "notebooks" / "solutions" / "homework.ipynb"
    assert code_of(homework) == "x = ..."
    assert "(../../docs/api.md)" in prose_of(homework)
