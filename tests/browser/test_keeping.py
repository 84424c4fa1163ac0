"""A drawing outlives its cell and its kernel, and an explorer says when its kernel has gone."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lifekit import identify, load, parse, save
from tests.browser import lab
from tests.browser.screen import Screen

pytestmark = pytest.mark.slow
ROW = {(0, 0), (1, 0), (2, 0)}


def drafts_of(screen):
    screen.press("Drafts")
    cards = screen.root.locator(".lk-card b")
    expect(cards.first).to_be_visible()
    return cards.all_text_contents()


def test_a_board_with_a_file_opens_as_it_was_drawn(explorer, notebook):
    screen = explorer('explore(file="row.rle")')
    screen.drag((0, 0), (2, 0))
    expect(screen.root).to_contain_text("Saved in row.rle")
    screen.press("Step forward")
    screen.shows(1, 3)
    Screen(notebook, notebook.run_again(-1)).shows(0, 3)
    assert load(notebook.server.folder / "row.rle").cells == ROW


def test_a_file_that_became_unreadable_is_left_and_the_board_says_so(explorer, notebook):
    screen = explorer('explore(file="notes.rle")')
    (notebook.server.folder / "notes.rle").write_text("My notes, by mistake")
    screen.drag((0, 0), (2, 0))
    screen.shows(0, 3)
    expect(screen.root).to_contain_text("Not saved in notes.rle")
    expect(screen.root.get_by_role("note")).to_contain_text("Copy RLE")
    assert (notebook.server.folder / "notes.rle").read_text() == "My notes, by mistake"
    (notebook.server.folder / "notes.rle").unlink()
    Screen(notebook, notebook.run_again(-1)).press("Bring it back")
    expect(screen.root).to_contain_text("Saved in notes.rle")
    assert load(notebook.server.folder / "notes.rle").cells == ROW


def test_a_cell_that_runs_again_offers_the_last_drawing(explorer, notebook):
    screen = explorer("e = explore()")
    screen.drag((0, 0), (2, 0))
    screen.shows(0, 3)
    screen.page.keyboard.press("Shift+Enter")
    screen.shows(0, 0)
    screen.press("Bring it back")
    screen.shows(0, 3)
    assert notebook.cells("e.pattern") == ROW
    expect(explorer("e = explore()").button("Bring it back")).to_have_count(0)


def test_an_earlier_drawing_is_chosen_by_its_picture_in_a_renamed_notebook(browser, server):
    with closing(lab.Notebook(browser, server, "Untitled.ipynb")) as notebook:
        screen = Screen(notebook, notebook.run("import lifekit as lk\ne = lk.explore()"))
        screen.drag((0, 0), (2, 0))
        screen.play_past(0)
        screen.drag((5, 3), (6, 3))
        screen.shows(0, 5)
        notebook.page.evaluate("jupyterapp.shell.currentWidget.context.rename('Named.ipynb')")
        notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        screen = Screen(notebook, notebook.run_again(-1))
        expect(screen.root).to_contain_text("Your last drawing here had 5 cells.")
        screen.press("Earlier drawings")
        screen.root.get_by_role("dialog").get_by_role("button", name="3 cells").first.click()
        screen.shows(0, 3)
        assert notebook.cells("e.pattern") == ROW
        notebook.assert_clean()


def test_what_was_marked_correct_is_what_comes_back(browser, server):
    """The cells are those of lesson 3."""
    with closing(lab.Notebook(browser, server, "zoo.ipynb")) as notebook:
        notebook.run("import lifekit as lk\nfrom lifekit.exercises import check")
        screen = Screen(notebook, notebook.run('board = lk.explore(file="still-life.rle")'))
        for cell in parse("O..\nOO.\n.OO"):
            screen.drag(cell)
        screen.play_past(4)
        verdict = notebook.run('check("still-life", board.pattern)')
        expect(verdict).to_contain_text("It is saved in still-life.rle")
        screen.shows(0, 7)
        assert identify(load(server.folder / "still-life.rle")) == "loaf"
        notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        for number in range(3):
            verdict = notebook.run_again(number - 3)
        expect(verdict).to_contain_text("Correct")
        assert drafts_of(screen)[:2] == ["7 cells", "5 cells"]
        notebook.assert_clean()


def test_drafts_outlast_erasing_undoing_and_redoing(explorer, notebook):
    screen = explorer("explore()")
    screen.drag((0, 0), (4, 0))
    screen.drag((4, 0))
    screen.drag((3, 0))
    screen.shows(0, 3)
    for key in "zy" * 30:
        screen.page.keyboard.press(f"ControlOrMeta+{key}")
    screen.settle()
    screen = Screen(notebook, notebook.run_again(-1))
    expect(screen.root).to_contain_text("Your last drawing here had 3 cells.")
    assert drafts_of(screen)[:3] == ["3 cells", "4 cells", "5 cells"]


def test_no_older_drawing_is_offered_over_the_file(explorer, notebook):
    screen = explorer('explore(file="newer.rle")')
    screen.drag((0, 0), (2, 0))
    expect(screen.root).to_contain_text("Saved in newer.rle")
    save("acorn", notebook.server.folder / "newer.rle")  # as on another machine
    screen = Screen(notebook, notebook.run_again(-1))
    screen.shows(0, 7)
    expect(screen.button("Bring it back")).to_have_count(0)
    assert drafts_of(screen)[0] == "3 cells"


def test_a_draft_that_cant_be_written_is_reported(explorer, notebook):
    screen = explorer("e = explore()")
    folder = Path(notebook.value("get_ipython().profile_dir.location"), "lifekit-drafts")
    shutil.rmtree(folder, ignore_errors=True)
    folder.write_text("in the way")
    try:
        screen.drag((0, 0), (2, 0))
        expect(screen.root.get_by_role("note")).to_contain_text("only until this cell is run again")
    finally:
        folder.unlink()


def test_on_a_tablet_the_files_name_is_whole(explorer, notebook):
    notebook.page.set_viewport_size({"width": 900, "height": 1000})
    try:
        status = explorer('explore(file="my first still life.rle")').root.locator(".lk-saved")
        expect(status).to_have_text("Edits will be saved in my first still life.rle")
        assert status.evaluate("(node) => node.scrollWidth <= node.clientWidth")
        assert status.bounding_box()["height"] < 40
    finally:
        notebook.page.set_viewport_size({"width": 1280, "height": 720})


def test_after_a_shutdown_the_pictures_advice_brings_the_drawing_back(browser, server):
    with closing(lab.Notebook(browser, server, "stopped.ipynb")) as notebook:
        page = notebook.page
        notebook.run("import lifekit as lk")
        screen = Screen(notebook, notebook.run("lk.explore()"))
        screen.drag((0, 0), (2, 0))
        screen.press("Play")
        screen.passes(1)
        notebook.command("kernelmenu:shutdown")
        expect(page.get_by_text("The kernel has stopped.")).to_be_visible()
        expect(screen.root).to_have_count(0)
        notebook.command("docmanager:save")
        page.reload()
        notebook.wait_for_kernel()
        page.get_by_text("choose Kernel ▸ Restart Kernel and Run up to Selected Cell").click()
        page.get_by_role("menuitem", name="Kernel", exact=True).click()
        page.get_by_role("menuitem", name="Restart Kernel and Run up to Selected Cell").click()
        page.get_by_role("button", name="Confirm Kernel Restart").click()
        screen.press("Bring it back")
        screen.shows(0, 3)
        notebook.assert_clean()


def test_it_comes_alive_while_later_cells_keep_a_fresh_kernel_busy(browser, server):
    with closing(lab.Notebook(browser, server, "queued.ipynb")) as notebook:
        wait = "import os, time\nwhile not os.path.exists('go on'): time.sleep(0.05)"
        notebook.page.evaluate(
            """(sources) => {
                const cells = sources.map((source) => ({ cell_type: "code", source }));
                jupyterapp.shell.currentWidget.content.model.sharedModel.insertCells(0, cells);
                jupyterapp.commands.execute("notebook:run-all-cells");
            }""",
            ["import lifekit as lk", "e = lk.explore('glider'); e.generation = 4", wait],
        )
        root = notebook.page.locator(".lk-explorer")
        expect(root.get_by_role("img")).to_have_accessible_name("Generation 4, population 5")
        root.get_by_role("button", name="Step forward").click()
        # By now the request has been sent several times.
        expect(root.get_by_role("status")).to_contain_text("Still waiting")
        (server.folder / "go on").touch()
        Screen(notebook).shows(5, 5)
        assert notebook.value("e.generation") == 5
        notebook.assert_clean()


def test_a_browser_that_is_too_old_is_told_so(notebook):
    notebook.page.evaluate("window.kept = DecompressionStream; delete window.DecompressionStream")
    try:
        cell = notebook.run('explore("glider")')
        expect(cell.locator(".lk-still")).to_be_visible()
        expect(cell.get_by_text("This browser is too old")).to_be_visible()
    finally:
        notebook.page.evaluate("() => { window.DecompressionStream = kept; }")
