"""Installing as users do, outside the checkout. These need a package index."""

import csv
import json
import os
import shutil
import sys

import pytest

from tests.platforms.environments import UV
from tests.tools import copy_project, program, run

pytestmark = pytest.mark.slow

BIN = "Scripts" if os.name == "nt" else "bin"
QUESTIONS = """
import lifekit as lk
assert "site-packages" in lk.__file__
lk.worksheet({"Ana": "glider"}, "quiz.pdf")
print(lk.identify("xs7_3lo"), lk.predecessor(lk.text("Ada")).evolve() == lk.text("Ada"))
"""
RUN_LESSON = """
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
client = nbclient.NotebookClient(notebook, timeout=300, force_raise_errors=True)
client.comm_open_handlers.clear()  # nbclient's imitation of an Output widget can hang.
nbformat.write(client.execute(), sys.argv[1])
"""


@pytest.fixture
def clone(tmp_path):
    """A repository of the project's files as they are now, committed or not."""
    git, clone = program("git"), tmp_path / "a clone"
    copy_project(clone)
    run(git, "init", cwd=clone)
    run(git, "add", ".", cwd=clone)
    run(git, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m.", cwd=clone)
    yield clone
    shutil.rmtree(tmp_path, ignore_errors=True)  # An environment takes most of a gigabyte.


@pytest.mark.parametrize("source", [pytest.param("wheel", marks=pytest.mark.ci), "git URL"])
def test_it_works_outside_the_checkout(clone, tmp_path, source):
    scripts = tmp_path / "environment" / BIN
    run(*UV, "venv", "--seed", "--python", sys.executable, scripts.parent, cwd=tmp_path)
    install = (*UV, "pip", "install", "--python", scripts / "python")
    if source == "wheel":
        run(*UV, "build", "--wheel", "--out-dir", tmp_path, clone, cwd=tmp_path)
        run(*install, *tmp_path.glob("*.whl"), cwd=tmp_path)
    else:
        # pip would take minutes over the other packages, and start.py's test has it install them.
        run(*install, "-r", clone / "pyproject.toml", cwd=tmp_path)
        run(scripts / "pip", "install", f"git+{clone.as_uri()}", cwd=tmp_path)
    clone.rename(tmp_path / "gone")

    def lifekit(*arguments):
        return run(scripts / "lifekit", *arguments, cwd=tmp_path)

    assert "Ready for class" in lifekit("doctor")
    assert run(scripts / "python", "-c", QUESTIONS, cwd=tmp_path) == "Long snake True\n"
    assert (tmp_path / "quiz.pdf").read_bytes().startswith(b"%PDF")

    lifekit("lab", "lessons", "--solutions", "--no-start")
    for name in ("api.md", "teaching.md", "explorer.png"):
        assert (tmp_path / "lessons/docs" / name).is_file()
    homework = tmp_path / "lessons/solutions/homework.ipynb"
    (tmp_path / "class").mkdir()
    one_answered = homework.read_bytes().replace(b"period = ...", b"period = 3")  # the pulsar's
    (tmp_path / "class/Ana.ipynb").write_bytes(one_answered)
    [marks] = csv.DictReader(lifekit("mark", homework, "class").splitlines())
    assert (marks["notebook"], marks["correct"], marks["total"]) == ("Ana.ipynb", "1", "3")

    (lesson,) = (tmp_path / "lessons").glob("01-*.ipynb")
    run(scripts / "python", "-c", RUN_LESSON, lesson, cwd=tmp_path)
    cells = json.loads(lesson.read_bytes())["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [output for output in outputs if output.get("name") == "stderr"]


def test_start_py_installs_what_each_command_needs_once(clone, tmp_path):
    start, stamp = (sys.executable, clone / "start.py"), clone / ".venv" / "lifekit-installed.txt"
    assert run(*start, "history", "glider", "-n", "0", cwd=tmp_path).startswith("generation,")
    assert "passed" in run(*start, "test", "tests/test_classic.py", cwd=tmp_path)
    installed = stamp.stat().st_mtime_ns
    assert "jupyterlab" in run(*start, "--help-all", cwd=tmp_path).lower()
    assert (tmp_path / "life-lessons" / "00-start.ipynb").is_file()
    assert stamp.stat().st_mtime_ns == installed
    assert not run(program("git"), "status", "--porcelain", cwd=clone)
