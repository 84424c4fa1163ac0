"""The pencil, stamps, pasting, the rule, and why a cell changes."""

import gzip
import math

import pytest
from PIL.ImageColor import getrgb
from playwright.sync_api import expect

from lifekit import parse
from tests.display.explorer.test_edits import RANDOM_MAP
from tests.tools import cells_of

pytestmark = pytest.mark.slow
GLIDER = cells_of("bo$2bo$3o!")
BORN, DYING, SELECTED = "#d6efe8", "#d55e00", "#0072b2"


def test_a_glider_drawn_with_the_mouse_is_read_in_the_next_cell(explorer, notebook):
    screen = explorer("board = explore()")
    screen.shows(0, 0)
    screen.drag((1, 0))
    screen.drag((2, 1))
    screen.drag((0, 2), (2, 2))
    cell = notebook.run('print(board.pattern == pattern("glider"))')
    expect(cell.locator(".jp-OutputArea-output")).to_have_text("True")
    screen.press(*["Step forward"] * 4)
    screen.shows(4, 5)
    assert notebook.cells("board.pattern") == {(x + 1, y + 1) for x, y in GLIDER}
    assert notebook.value("board.history.population.tolist()") == [5] * 5


def test_an_edit_starts_a_new_run_and_undo_returns_to_the_old(explorer, notebook):
    screen = explorer('e = explore("glider"); e.generation = 8')
    moved = {(x + 2, y + 2) for x, y in GLIDER}
    screen.press("Draw")
    screen.settle()
    camera = screen.camera
    screen.drag((-12, 1), (-3, 4))  # one jump of the mouse, from the very edge
    screen.shows(0, 15)
    screen.point((3, 4))
    expect(screen.root.locator(".lk-name")).to_contain_text("glider")
    screen.settle()
    assert screen.camera == camera
    stroke = sorted(notebook.cells("e.pattern") - moved)
    assert [x for x, _ in stroke] == list(range(-12, -2))
    screen.drag((-12, 1), (-3, 4))
    screen.shows(0, 5)
    screen.press("Undo", "Undo")
    screen.shows(8, 5)
    expect(screen.button("Undo")).to_be_disabled()
    screen.press("Reset")
    screen.shows(0, 5)
    assert notebook.cells("e.pattern") == GLIDER


@pytest.mark.ci
def test_cells_are_drawn_pasted_and_zoomed(explorer, notebook):
    screen = explorer("e = explore()")
    notebook.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.drag((-9, 0), (-7, 0))
    screen.shows(0, 3)
    screen.page.evaluate("navigator.clipboard.writeText('bo$2bo$3o!')")
    screen.page.keyboard.press("ControlOrMeta+v")
    expect(screen.alert).to_have_text("Click to place 5 cells.")
    screen.drag((1, 1))
    screen.shows(0, 8)
    screen.page.keyboard.press("Escape")
    cells = GLIDER | {(-9, 0), (-8, 0), (-7, 0)}
    assert notebook.cells("e.pattern") == cells
    place, scale = screen.offset((1, 1)), screen.camera[2]
    screen.page.mouse.wheel(0, 120)
    notebook.wait_until(lambda: screen.camera[2] < scale, "it zooms out")
    screen.settle()
    assert screen.offset((1, 1)) == pytest.approx(place, abs=1)
    assert screen.drawn((-10, -2, 15, 7)) == cells


def test_without_a_clipboard_a_box_takes_the_text_and_a_bad_one_changes_nothing(explorer, notebook):
    screen = explorer("e = explore()")
    notebook.context.clear_permissions()
    screen.press("Paste")
    screen.field("Pattern text").fill("x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!")
    screen.press("Paste this")
    screen.shows(0, 5)
    expect(screen.field("Rule")).to_have_value("B36/S23")
    screen.press("Paste")
    screen.field("Pattern text").fill("<!DOCTYPE html><html><body>Not found</body></html>")
    screen.press("Paste this")
    expect(screen.alert).to_contain_text("web page")
    assert notebook.cells("e.pattern") == GLIDER


def select_a_glider_beside_a_block(explorer, notebook):
    screen = explorer('e = explore(pattern("glider") | pattern("block").shift(-6, 0))')
    block = notebook.cells("e.pattern") - GLIDER
    notebook.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.press("Draw", "Select")
    screen.settle()
    screen.drag((-1, -1), (3, 3))
    return screen, block


def test_the_buttons_cut_and_paste_as_the_keys_do(explorer, notebook):
    screen, block = select_a_glider_beside_a_block(explorer, notebook)
    screen.press("Cut", "Paste")
    expect(screen.alert).to_have_text("Click to place 5 cells.")
    screen.drag((2, 1))
    screen.shows(0, 9)
    assert notebook.cells("e.pattern") == block | {(x + 1, y) for x, y in GLIDER}


def is_selected(color):
    """The rectangle's tint lies over its cells, and rounding may change their color by one."""
    return math.dist(getrgb(color), getrgb(SELECTED)) < 2


def test_a_selection_holds_the_cells_that_were_picked(explorer, notebook):
    screen = explorer(
        'g = pattern("glider").with_rule("B3/S23:T24,10")\n'
        "e = explore(g | g.shift(-9, 0), view=Box(-16, -6, 32, 12))"
    )

    def is_at(dx, dy):
        screen.settle()
        moved = {((x + dx + 12) % 24 - 12, y + dy) for x, y in GLIDER}
        marked = screen.colors(sorted(moved | GLIDER))
        blue = {cell for cell, color in marked.items() if is_selected(color)}
        return notebook.cells("e.pattern") == moved | GLIDER and blue == moved

    screen.press("Draw", "Select")
    screen.settle()
    screen.drag((-11, -1), (-4, 3))
    assert is_at(-9, 0)
    screen.drag((-8, 1), (-3, 1))  # The rectangle now covers a part of the other glider.
    assert is_at(-4, 0)
    screen.drag((-3, 1), (12, 1))  # across the edge
    assert is_at(11, 0)
    screen.drag((11, 2), (15, -1))  # by the one cell that hasn't wrapped
    assert is_at(15, -3)


def test_the_keyboard_draws_and_says_where_it_is(explorer, notebook):
    screen = explorer("e = explore()")
    spoken, keyboard = screen.root.locator("[aria-live=polite]"), screen.page.keyboard
    screen.button("Clear").focus()
    keyboard.press("Tab")
    expect(screen.root.get_by_role("application", name="Drawing grid")).to_be_focused()
    expect(spoken).to_contain_text("(0, 0) is dead with 0 live neighbors")
    # The last cell but one is switched on, off and on again.
    for moves in ["Right"], ["Right", "Down"], ["Down"], ["Left"], [], [], ["Left"]:
        for move in moves:
            keyboard.press(f"Arrow{move}")
        keyboard.press("Enter")
    screen.settle()
    expect(spoken).to_contain_text("(0, 2) is alive")
    assert notebook.cells("e.pattern") == GLIDER
    for _ in range(20):
        keyboard.press("ArrowUp")
    expect(spoken).to_contain_text("(0, -18) is dead")
    assert screen.sees((0, -18))
    keyboard.press("Escape")
    keyboard.press("ArrowRight")
    screen.shows(1, 5)
    keyboard.press("Enter")
    expect(spoken).to_contain_text("(0, -18) is dead")


def test_on_a_narrow_screen_the_legend_leaves_the_reason_whole(explorer, notebook):
    notebook.page.set_viewport_size({"width": 800, "height": 900})
    try:
        screen = explorer('explore("blinker")')
        screen.press("Why")
        screen.settle()
        screen.point((0, 0))
        expect(screen.reason).to_contain_text("loneliness")
        reason = screen.reason.bounding_box()
        legend = screen.root.locator(".lk-legend").bounding_box()
        assert reason["y"] + reason["height"] <= legend["y"]
    finally:
        notebook.page.set_viewport_size({"width": 1280, "height": 720})


def test_why_marks_births_and_deaths_and_gives_the_reason(explorer):
    screen = explorer("explore([(0, 1), (1, 1), (2, 1)])")
    screen.press("Why")
    screen.settle()
    seen = screen.colors([(1, 0), (0, 1), (1, 1), (0, 0)], corner=0.55)
    assert list(seen.values()) == [BORN, DYING, "#12355b", "#ffffff"]
    for cell, reason in {
        (0, 1): "is alive with 1 live neighbor, so it dies of loneliness (it needs 2 or 3)",
        (1, 1): "is alive with 2 live neighbors, so it survives",
        (1, 0): "is dead with 3 live neighbors, so it is born",
        (0, 0): "is dead with 2 live neighbors, so it stays dead (a birth needs 3)",
    }.items():
        screen.point(cell)
        expect(screen.reason).to_have_text(f"{cell} {reason}")


def test_a_stamp_is_turned_and_flipped_as_it_looks(explorer, notebook):
    screen = explorer("e = explore()")
    screen.field("Stamp").select_option("glider")
    screen.drag((-9, 1))
    screen.press("Turn stamp")
    screen.drag((1, 1))
    screen.page.keyboard.press("x")
    screen.drag((11, 1))
    screen.shows(0, 15)
    assert notebook.cells("e.pattern") == (
        {(x - 10, y) for x, y in GLIDER}
        | cells_of("o$obo$2o!")
        | {(x + 10, y) for x, y in cells_of("2bo$obo$b2o!")}
    )
    screen.press("Clear")
    screen.shows(0, 0)


def test_a_file_is_uploaded_unless_it_is_too_big(explorer, notebook, tmp_path):
    screen = explorer("e = explore()")
    (tmp_path / "glider.cells.gz").write_bytes(gzip.compress(b".O.\n..O\nOOO\n"))
    (tmp_path / "big.rle").write_bytes(b"o" * 11_000_000)
    for name in "glider.cells.gz", "big.rle":
        with screen.page.expect_file_chooser() as chooser:
            screen.press("Upload")
        chooser.value.set_files(tmp_path / name)
        screen.shows(0, 5)
    expect(screen.alert).to_contain_text("choose Upload")
    assert notebook.cells("e.pattern") == GLIDER


def test_a_dropped_file_is_opened(explorer):
    screen = explorer('explore("block")')
    files = screen.page.evaluate_handle(
        """() => {
            const transfer = new DataTransfer();
            transfer.items.add(new File(["bo$2bo$3o!"], "glider.rle"));
            return transfer;
        }"""
    )
    screen.canvas.dispatch_event("drop", {"dataTransfer": files})
    screen.shows(0, 5)


def test_ctrl_v_fills_a_blank_board_and_adds_to_another(explorer, notebook):
    screen = explorer("e = explore()")
    notebook.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.root.focus()
    screen.page.evaluate("navigator.clipboard.writeText('bo$2bo$3o!')")
    screen.page.keyboard.press("ControlOrMeta+v")
    screen.shows(0, 5)
    screen.page.evaluate("navigator.clipboard.writeText('x = 3, y = 1, rule = B2/S\\n3o!')")
    screen.page.keyboard.press("ControlOrMeta+v")
    expect(screen.alert).to_have_text(
        "Click to place 3 cells. This pattern is made for the rule B2/S."
    )
    screen.press("Replace the board")
    screen.shows(0, 3)
    assert notebook.value("e.pattern.rule") == "B2/S"
    screen.page.keyboard.press("ControlOrMeta+z")
    screen.shows(0, 5)


def test_a_selection_is_copied_cut_pasted_and_dragged(explorer, notebook):
    def gliders(*places):
        screen.settle()
        expected = {(x + dx, y + dy) for x, y in GLIDER for dx, dy in places}
        return notebook.cells("e.pattern") == expected

    screen = explorer('e = explore("glider")')
    notebook.context.grant_permissions(["clipboard-read", "clipboard-write"])
    keyboard = screen.page.keyboard
    screen.press("Draw", "Select")
    screen.settle()
    screen.drag((0, 0), (2, 2))
    keyboard.press("ControlOrMeta+c")
    keyboard.press("ControlOrMeta+v")  # without waiting for the clipboard
    expect(screen.alert).to_have_text("Click to place 5 cells.")
    screen.drag((7, 1))
    assert gliders((0, 0), (6, 0))

    screen.press("Select")
    screen.drag((0, 0), (2, 2))
    screen.drag((1, 1), (-2, 1), (-4, 2))
    assert gliders((-5, 1), (6, 0))
    screen.drag((-4, 2), (-4, 1))  # The selection has gone along.
    assert gliders((-5, 0), (6, 0))

    keyboard.press("ControlOrMeta+x")
    expect(screen.alert).to_contain_text("Cut 5 cells")
    assert gliders((6, 0))
    keyboard.press("ControlOrMeta+v")
    expect(screen.alert).to_have_text("Click to place 5 cells.")
    screen.drag((1, 1))
    assert gliders((0, 0), (6, 0))


@pytest.mark.parametrize("button", ["Reset", "Undo"])
def test_a_move_never_turns_into_a_copy(explorer, notebook, button):
    screen = explorer("e = explore()")
    screen.drag((0, 0), (2, 0))
    screen.drag((-9, 0))
    screen.press("Select")
    screen.drag((-1, -1), (3, 1))
    screen.press("Pick up")
    expect(screen.field("The stamp")).to_be_visible()
    screen.press(button)
    screen.settle()
    screen.drag((5, 3))
    screen.settle()
    assert notebook.cells("e.pattern") - {(-9, 0)} == {(0, 0), (1, 0), (2, 0)}


def test_the_rule_is_chosen_or_typed(explorer, notebook):
    screen = explorer('e = explore("r-pentomino")')
    screen.press("Draw")
    screen.field("Choose a rule").select_option(label="Seeds (B2/S)")
    screen.press("Step forward")
    screen.shows(1, 3)
    screen.field("Choose a rule").select_option(label="Torus, 60 × 30")
    expect(screen.field("Rule")).to_have_value("B2/S:T60,30")
    screen.type("Rule", "B0/S8")
    expect(screen.alert).to_contain_text("B0")
    screen.type("Rule", "highlife")
    expect(screen.field("Rule")).to_have_value("B36/S23:T60,30")
    screen.field("Choose a rule").select_option(label="Infinite grid")
    expect(screen.field("Rule")).to_have_value("B36/S23")
    assert notebook.value("e.pattern.rule") == "B36/S23"
    screen.type("Rule", RANDOM_MAP)
    expect(screen.field("Rule")).to_have_value(RANDOM_MAP)
    screen.field("Choose a rule").select_option(label="Walls, 60 × 30")
    expect(screen.field("Rule")).to_have_value(f"{RANDOM_MAP}:P60,30")
    expect(screen.button("Full screen")).to_be_in_viewport(ratio=1)


def test_a_selection_is_moved_copied_and_deleted(explorer, notebook):
    screen, block = select_a_glider_beside_a_block(explorer, notebook)
    screen.press("Pick up")
    expect(screen.field("The stamp")).to_be_visible()
    assert notebook.cells("e.pattern") == GLIDER | block  # until it lands
    screen.drag((2, 1))
    moved = {(x + 1, y) for x, y in GLIDER}
    screen.settle()
    assert notebook.cells("e.pattern") == moved | block
    screen.drag((-7, 3), (-4, -1))
    screen.press("Copy")
    expect(screen.alert).to_have_text("Copied 4 cells as RLE text.")
    assert parse(screen.page.evaluate("navigator.clipboard.readText()")).cells == block
    screen.page.keyboard.press("Delete")
    screen.shows(0, 5)
    screen.press("Undo", "Undo", "Redo", "Copy RLE")
    expect(screen.alert).to_have_text("Copied 9 cells as RLE text.")
    assert parse(screen.page.evaluate("navigator.clipboard.readText()")).cells == moved | block


def test_the_swatch_shows_which_way_the_stamp_faces(explorer):
    screen = explorer("explore()")
    screen.field("Stamp").select_option("glider")

    def painted():
        # The swatch is five cells wide, with the glider in its middle three.
        script = """(canvas, cell) => {
            const [x, y] = cell.map((n) => ((n + 1.5) * canvas.width) / 5);
            return canvas.getContext("2d").getImageData(x, y, 1, 1).data[3];
        }"""
        swatch = screen.field("The stamp")
        return {(x, y) for x in range(3) for y in range(3) if swatch.evaluate(script, [x, y])}

    screen.window.wait_until(lambda: painted() == GLIDER, "it shows the glider")
    screen.press("Turn stamp")
    screen.window.wait_until(lambda: painted() == cells_of("o$obo$2o!"), "it turns")


def test_after_playing_the_first_click_only_brings_the_keys(explorer, notebook):
    screen = explorer("e = explore(fps=2)")
    screen.drag((0, 0), (2, 0))
    screen.play_past(0)
    screen.drag((5, 3))
    expect(screen.alert).to_contain_text("Click again to draw")
    screen.press("Reset")
    screen.shows(0, 3)
    screen.page.locator(".jp-Notebook .cm-content").last.click()
    screen.drag((5, 3))  # At the start, there is no run to lose.
    screen.shows(0, 4)
    screen.press("Undo")
    screen.shows(0, 3)
    notebook.run("e.generation = 1")
    screen.page.locator(".jp-Notebook .cm-content").last.click()
    screen.drag((5, 3))
    screen.drag((5, 3))
    screen.shows(0, 4)
    expect(screen.alert).to_have_text("Generation 1 is now the start of a new run.")
    board = screen.canvas.bounding_box()
    assert screen.alert.bounding_box()["y"] > board["y"] + board["height"]
    screen.press("Undo that")
    screen.shows(1, 3)


def test_a_rule_or_a_generation_counts_without_enter(explorer, notebook):
    screen = explorer('e = explore(pattern("glider").with_rule("B3/S23:T12,12"), fps=30)')
    screen.press("Draw")
    screen.field("Rule").fill("HighLife")
    screen.play_past(2)
    assert notebook.value("e.pattern.rule") == "B36/S23:T12,12"
    expect(screen.alert).to_contain_text("The grid is kept")
    screen.field("Rule").fill("HiLife")
    screen.press("Step forward")
    screen.settle()
    screen.press("Step forward")
    expect(screen.alert).to_contain_text("The rule is still B36/S23:T12,12")
    screen.field("Go to generation").click()
    screen.page.keyboard.type("5000")
    screen.play_past(5000)
    assert screen.generation < 50_000


def test_shortcuts_work_on_a_russian_keyboard(explorer, notebook):
    screen = explorer("explore()")
    screen.drag((0, 0), (2, 0))
    screen.shows(0, 3)
    devtools = notebook.context.new_cdp_session(screen.page)
    cells = screen.page.locator(".jp-Notebook .jp-CodeCell")
    count = cells.count()

    def press(key, place, control=False):
        event = {"key": key, "code": f"Key{place}", "windowsVirtualKeyCode": ord(place)}
        for kind in "keyDown", "keyUp":
            devtools.send(
                "Input.dispatchKeyEvent", {"type": kind, "modifiers": 2 * control, **event}
            )

    press("я", "Z", control=True)
    screen.shows(0, 0)
    press("н", "Y", control=True)
    screen.shows(0, 3)
    press("ц", "W")
    expect(screen.button("Why")).to_have_attribute("aria-pressed", "true")
    assert cells.count() == count
