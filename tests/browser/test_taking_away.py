"""The saved page and the saved notebook."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from lifekit import Pattern, explore
from tests.browser import lab
from tests.browser.screen import Screen, opened
from tests.tools import cells_of

pytestmark = pytest.mark.slow
NAME = "</script><img src=x onerror='document.title=1'> $x^2$"


def test_the_saved_page_plays_and_scrubs_by_itself(window, tmp_path):
    glider = Pattern(cells_of("bo$2bo$3o!"), name=NAME)
    screen = opened(window, explore(glider, 40, fps=60), tmp_path)
    assert screen.drawn((-1, -1, 5, 5)) == glider.cells
    expect(screen.root.locator(".lk-label")).to_have_text(NAME)
    assert window.page.title() == NAME
    screen.record()
    screen.press("Play")
    screen.shows(40, 5)
    expect(screen.button("Play")).to_be_visible()
    assert screen.recorded() == list(range(1, 41))
    screen.slide("Generation", 0.5)
    screen.shows(20, 5)
    screen.settle()
    assert screen.drawn((4, 4, 5, 5)) == {(x + 5, y + 5) for x, y in glider}


def test_a_long_page_is_sampled_and_plays_again_from_its_end(window, tmp_path):
    screen = opened(window, explore({"R": "r-pentomino", "G": "glider"}, 10**6), tmp_path)
    screen.slide("Generation", 1.1)
    screen.shows(10**6, 116)
    screen.press("Play")
    window.wait_until(lambda: 0 < screen.generation < 10**6, "it starts again")


def test_a_name_stays_text_in_the_widget(explorer):
    screen = explorer(f"explore(Pattern([(0, 0)], name={NAME!r}))")
    expect(screen.root.locator(".lk-label")).to_have_text(NAME)
    expect(
        screen.page.locator(".jp-Notebook img[src=x], .jp-Notebook mjx-container")
    ).to_have_count(0)


def test_a_saved_notebook_reopens_with_a_picture_of_the_drawing(browser, server):
    with closing(lab.Notebook(browser, server, "saved.ipynb")) as notebook:
        notebook.clear()
        screen = Screen(notebook, notebook.run("import lifekit\nlifekit.explore()"))
        screen.drag((0, 0), (2, 0))
        still = notebook.page.locator(".lk-still")
        expect(still).to_contain_text("3 cells")
        expect(still).to_be_hidden()
        notebook.command("docmanager:save")
        notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        notebook.assert_clean()
    text = notebook.file.read_text()
    assert "widgets" not in json.loads(text)["metadata"]
    assert len(text) < 10_000

    with closing(lab.Notebook(browser, server, "saved.ipynb")) as notebook:
        expect(notebook.page.get_by_role("img", name="3 cells in 3 × 1")).to_be_visible()
        lost = notebook.page.get_by_text("model not found")
        expect(lost).to_have_count(1)
        expect(lost).to_be_hidden()


def test_a_reload_picks_up_where_it_was_and_a_restart_leaves_the_picture(browser, server):
    with closing(lab.Notebook(browser, server, "reloaded.ipynb")) as notebook:
        screen = Screen(notebook, notebook.run('import lifekit\nlifekit.explore("r-pentomino")'))
        screen.type("Go to generation", "69")
        screen.shows(69, 52)
        screen.press("Show", "Names", "Show", "Age", "Zoom in")
        screen.page.keyboard.press("ArrowUp")
        screen.settle()
        camera = screen.camera
        notebook.command("docmanager:save")
        notebook.page.reload()
        notebook.wait_for_kernel()
        screen.shows(69, 52)
        screen.settle()
        assert screen.camera == camera
        expect(screen.slider("Speed")).to_have_attribute("aria-valuetext", "15/s")
        screen.press("Show")
        for name in "Names", "Age":
            expect(screen.button(name)).to_have_attribute("aria-pressed", "true")
        screen.play_past(70)
        still = f"Generation {screen.generation}. This is only a picture."
        expect(notebook.page.locator(".lk-still")).to_contain_text(still)
        notebook.command("docmanager:save")
        assert still in notebook.file.read_text("utf-8")
        notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(notebook.page.get_by_text("Run up to Selected Cell")).to_be_visible()
        expect(screen.root).to_have_count(0)
        notebook.assert_clean()
