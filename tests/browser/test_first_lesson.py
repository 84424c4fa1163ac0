"""The teacher's whole path: one command, the first lesson, Play and the slider."""

import sys
from contextlib import closing

from playwright.sync_api import expect

from tests.browser import lab
from tests.browser.screen import Screen

COMMAND = [sys.executable, "-m", "lifekit", "lab", "."]
OUTPUT_TYPES = """() => jupyterapp.shell.currentWidget.model.toJSON().cells
    .flatMap((cell) => cell.outputs ?? []).map((output) => output.name ?? output.output_type)"""


def test_lifekit_lab_runs_the_first_lesson(browser, tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("home")
    with closing(lab.Server(folder, home, COMMAND)) as server:
        [lesson] = folder.glob("01-*.ipynb")
        with closing(lab.Notebook(browser, server, lesson.name)) as notebook:
            notebook.command("notebook:run-all-cells")
            assert not {"error", "stderr"} & set(notebook.page.evaluate(OUTPUT_TYPES))

            glider = Screen(notebook, cell_of_explorer(notebook, 0))
            glider.shows(0, 5)
            glider.play_past(4)

            pentomino = Screen(notebook, cell_of_explorer(notebook, 1))
            end = float(pentomino.slider("Generation").get_attribute("max"))
            pentomino.slide("Generation", 1.1)
            pentomino.shows(int(end))
            pentomino.type("Go to generation", "821")
            pentomino.shows(821, 319)

            expect(notebook.page.locator(".lk-still:visible")).to_have_count(0)
            notebook.assert_clean()


def cell_of_explorer(notebook, number):
    explorer = notebook.page.locator(".lk-explorer")
    cell = notebook.page.locator(".jp-Cell", has=explorer).nth(number)
    cell.scroll_into_view_if_needed()
    return cell
