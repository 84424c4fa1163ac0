"""Installing as users do, outside the checkout. These need a package index."""

import json
import os
import shutil
import sys

import pytest

from tests.platforms.environments import UV
from tests.tools import copy_project, program, run

pytestmark = pytest.mark.slow

BIN = "Scripts" if os.name == "nt" else "bin"
COPY_LESSONS = """
import lifekit, pathlib, lifekit._cli.lab as lab
lab.copy_lessons(pathlib.Path("lessons"), solutions=False)
print(lifekit.__file__)
"""
QUESTIONS = """
import lifekit as lk
print(lk.identify("xs7_3lo"), lk.predecessor(lk.text("Ada")).evolve() == lk.text("Ada"))
"""
RUN_LESSON = """
import sys, nbclient, nbformat
client = nbclient.NotebookClient(nbformat.read(sys.argv[1], 4), timeout=300)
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


@pytest.mark.parametrize(
    "source", [pytest.param("wheel", marks=pytest.mark.ci), "git URL", "folder"]
)
def test_it_works_outside_the_checkout(clone, tmp_path, source):
    scripts = tmp_path / "environment" / BIN
    run(*UV, "venv", "--seed", "--python", sys.executable, scripts.parent, cwd=tmp_path)
    if source == "wheel":
        run(*UV, "build", "--wheel", "--out-dir", tmp_path, clone, cwd=tmp_path)
        (wheel,) = tmp_path.glob("*.whl")
        run(*UV, "pip", "install", "--python", scripts / "python", wheel, cwd=tmp_path)
    else:
        target = "." if source == "folder" else f"git+{clone.as_uri()}"
        run(scripts / "pip", "install", "--no-compile", target, cwd=clone)
    clone.rename(tmp_path / "gone")

    assert "site-packages" in run(scripts / "python", "-c", COPY_LESSONS, cwd=tmp_path)
    assert "Ready for class" in run(scripts / "lifekit", "doctor", cwd=tmp_path)
    assert run(scripts / "python", "-c", QUESTIONS, cwd=tmp_path) == "Long snake True\n"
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
