"""`lifekit site`: its files, its Python under Node, its lessons, and a first visit in Chromium."""

import functools
import http.server
import json
import shutil
import sys
import threading
import zipfile
from contextlib import closing

import nbformat
import pytest
from nbformat import v4
from playwright.sync_api import expect

from course import refresh
from lifekit._cli import main
from lifekit._cli import site as command
from tests.browser import lab
from tests.browser.screen import Screen
from tests.browser.test_reference import follow_links_to_a_picture
from tests.course.notebooks import CORRECT, assert_clean_run, outputs_of, prose_of
from tests.platforms import environments, essentials
from tests.tools import ROOT, cells_of, program, run

slow = pytest.mark.slow


def build(folder, *options):
    run(sys.executable, "-m", "lifekit", "site", folder, *options, PYTHONPATH=ROOT)
    return folder


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("thesis", "holds something else"),
        ("thesis/chapter.txt", "holds something else"),
        ("new --pyodide thesis", "isn't a folder with Pyodide"),
        ("new --pyodide old", "wrong version"),
    ],
)
def test_a_wrong_folder_is_refused_and_left_alone(tmp_path, monkeypatch, capsys, arguments, advice):
    monkeypatch.chdir(tmp_path)
    old = {"info": {"python": "3.12.7"}, "packages": {}}
    for name, text in {"thesis/chapter.txt": "mine", "old/pyodide-lock.json": old}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(json.dumps(text))
    before = sorted(tmp_path.rglob("*"))
    assert main(["site", *arguments.split()]) == 1
    assert advice in capsys.readouterr().err
    assert sorted(tmp_path.rglob("*")) == before


@slow
def test_the_default_site_has_the_course_and_leaves_pyodide_to_its_makers(tmp_path):
    (build(tmp_path) / "CNAME").write_text("the teacher's")
    build(tmp_path)
    assert (tmp_path / "CNAME").read_text() == "the teacher's"
    lessons = {path.name for path in (ROOT / "notebooks").glob("*.ipynb")}
    assert {path.name for path in (tmp_path / "files").glob("*.ipynb")} == lessons
    assert not (tmp_path / "files" / "solutions").exists()
    assert [path.name for path in tmp_path.glob("files/docs/*teaching.md")] == ["api-teaching.md"]

    config = json.loads((tmp_path / "jupyter-lite.json").read_text())["jupyter-config-data"]
    [kernel] = config["litePluginSettings"].values()
    assert "pyodideUrl" not in kernel and not (tmp_path / "static" / "pyodide").exists()
    names = {name for name in kernel["loadPyodideOptions"]["packages"] if "/" not in name}
    # npm's package has the list of what Pyodide's own distribution holds.
    theirs = json.loads((environments.pyodide() / "original-lock.json").read_text())["packages"]
    assert {"pandas", "matplotlib"} <= names <= set(theirs)
    assert {"scipy", "python-sat"} <= set(theirs) - names

    [wheel] = tmp_path.glob("pypi/lifekit_notebooks-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert "lifekit/_data/patterns/glider.rle" in archive.namelist()
        assert not [name for name in archive.namelist() if name.endswith((".ipynb", ".pyc"))]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build(tmp_path_factory.mktemp("www") / "life", "--pyodide", environments.pyodide())


@slow
def test_git_would_commit_every_file_of_it(site, tmp_path):
    git = [program("git"), f"--git-dir={tmp_path}", f"--work-tree={site.parent}"]
    run(*git, "init")
    rules = f"--exclude-from={ROOT / '.gitignore'}"
    assert not run(*git, "ls-files", "--others", "--ignored", rules)


@slow
def test_the_engines_are_exact_in_pyodide(site):
    names = [check.__name__ for check in essentials.THOROUGH]
    code = (
        "import numpy; assert numpy.dtype(numpy.intp).itemsize == 4\n"
        f"from tests.platforms import essentials; essentials.main({names})"
    )
    assert environments.node("pyodide.mjs", site, ROOT / "tests", code).count("passed") == len(
        names
    )


@pytest.fixture(scope="module")
def run_in_stand_in(site, tmp_path_factory):
    """Runs a notebook with the site's own kernel and wheels, and Pyodide's versions of the rest."""
    python = environments.python_with_pyodides_packages(
        [*command._ESSENTIAL, *command._FOR_TABLES_AND_PLOTS, *command._WHEN_NEEDED]
    )
    packages = tmp_path_factory.mktemp("packages")
    kernels = site.glob("extensions/**/pypi/*kernel-*.whl")
    for wheel in [*site.glob("pypi/*.whl"), *kernels]:
        shutil.unpack_archive(wheel, packages, "zip")
    settings = {
        "PYTHONPATH": packages,
        "PYTHONSTARTUP": packages / command._STARTUP_FILE,
        "IPYTHONDIR": packages / "profile",
        "MPLCONFIGDIR": python.parents[1] / "fonts",
    }
    run(python, "-c", "import matplotlib.font_manager", **settings)  # It needs a thread, once.

    def run_notebook(notebook, folder):
        shutil.copytree(site / "files", folder, dirs_exist_ok=True)
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        given, results = folder / "cells.json", folder / "outputs.json"
        given.write_text(json.dumps([cell.source for cell in cells]))
        script = ROOT / "tests/platforms/site_kernel.py"
        run(python, "-P", script, given, results, cwd=folder, **settings)
        for cell, outputs in zip(cells, json.loads(results.read_text()), strict=True):
            cell.outputs = nbformat.from_dict(outputs)
        return notebook

    return run_notebook


@pytest.mark.elsewhere
@pytest.mark.parametrize("source", refresh.SOURCES, ids=lambda source: source.stem)
def test_a_solved_lesson_runs_in_the_sites_kernel(run_in_stand_in, source, tmp_path):
    notebook = run_in_stand_in(refresh.with_tests(source), tmp_path)
    assert_clean_run(notebook, CORRECT)
    if "numba" in prose_of(notebook):
        assert "There is no numba here" in json.dumps(outputs_of(notebook))


@pytest.mark.elsewhere
def test_the_sites_kernel_shows_a_plot_once_and_explains_a_name_error(run_in_stand_in, tmp_path):
    sources = ["import lifekit as lk; lk.plot_history(lk.history('glider', 4))", "forgotten"]
    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
    plot, mistake = run_in_stand_in(notebook, tmp_path).cells
    assert ["image/png" in output.data for output in plot.outputs] == [True]
    hint, error = mistake.outputs
    assert "If that name is spelled right" in hint.data["text/plain"]
    assert "NameError" in error.traceback[-1] and "<class" not in "".join(error.traceback)


@pytest.fixture
def address(site):
    """The site on a plain web server, in a folder below its root."""
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


def run_cell(page, holding, typed=None):
    """Click the first cell with that text, perhaps type another, and press Shift+Enter."""
    cells = page.locator(".jp-CodeCell")
    cell = cells.filter(has=page.locator(".cm-content", has_text=holding)).first
    cell.scroll_into_view_if_needed()
    number = cell.get_attribute("data-windowed-list-index")
    cell.locator(".cm-content").click()
    if typed:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(typed)
    page.keyboard.press("Shift+Enter")
    cell = page.locator(f'.jp-Cell[data-windowed-list-index="{number}"]')
    # Python may still be starting, which takes minutes on a busy machine.
    expect(cell.locator(".jp-InputPrompt")).not_to_contain_text("*", timeout=5000 * lab.TIMEOUT)
    return cell


@slow
def test_a_student_plays_draws_and_answers_and_finds_it_all_after_a_reload(chromium, site, address):
    with closing(lab.Window(chromium)) as window:
        page = window.page
        page.set_viewport_size({"width": 1280, "height": 3000})
        page.goto(address)
        screen = Screen(window, run_cell(page, "lk.explore("))
        screen.shows(0, 7)
        screen.play_past(20)
        screen.type("Go to generation", "173")
        screen.shows(173, 55)  # bgolly

        drawing = 'board = lk.explore(file="mine.rle"); board'
        board = Screen(window, run_cell(page, 'lk.pattern("glider")', drawing))
        for cell in cells_of("bo$2bo$3o!"):
            board.drag(cell)
        board.shows(0, 5)
        answer = run_cell(page, "warm-up", 'check("warm-up", 2 + 2)')
        expect(answer).to_contain_text("Correct")
        expect(page.locator(".jp-mod-dirty.lm-TabBar-tab")).to_have_count(0)  # It saves by itself.

        page.reload()
        expect(page.locator(".jp-CodeCell", has_text="2 + 2")).to_contain_text("Correct")
        expect(run_cell(page, "2 + 2")).to_contain_text("Run up to Selected Cell")
        Screen(window, run_cell(page, "import lifekit"))
        Screen(window, run_cell(page, "mine.rle")).shows(0, 5)
        expect(run_cell(page, "2 + 2")).to_contain_text("Correct")
        # A board without a file has only its drafts, which a new kernel must find.
        unsaved = Screen(window, run_cell(page, "mine.rle", "unsaved = lk.explore(); unsaved"))
        unsaved.drag((0, 0), (2, 0))
        unsaved.shows(0, 3)
        expect(page.locator(".jp-mod-dirty.lm-TabBar-tab")).to_have_count(0)
        page.reload()
        Screen(window, run_cell(page, "import lifekit"))
        unsaved = Screen(window, run_cell(page, "unsaved"))
        unsaved.press("Bring it back")
        unsaved.shows(0, 3)

        fetched = (
            'print("fetched:", __import__("importlib.util").util.find_spec("scipy") is not None)'
        )
        expect(run_cell(page, "2 + 2", fetched)).to_contain_text("fetched: False")
        mention = f"{fetched}  # as for lifekit.structures"
        expect(run_cell(page, "fetched", mention)).to_contain_text("fetched: True")
        assert page.evaluate("'lifekit-autosave' in window._JUPYTERLAB")
        follow_links_to_a_picture(page)
        page.screenshot(path=site.parent / "at the end.png")
        expect(page.locator('[data-mime-type$="stderr"]')).to_have_count(0)
        window.assert_clean()
