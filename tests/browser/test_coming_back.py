"""A student works with Shift+Enter, the server stops, and the next day she finds everything."""

import json
import sys
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect

import lifekit
from lifekit.exercises import progress
from tests.browser import lab
from tests.browser.screen import Screen

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "lifekit", "lab", "."]
NOTEBOOK = "jupyterapp.shell.currentWidget.content"
SESSION = "jupyterapp.shell.currentWidget.sessionContext"
REMEDY = "Restart Kernel and Run up to Selected Cell"


class Lesson(lab.Notebook):
    def number(self, text):
        """Return the place of the code cell that holds this text."""
        cells = self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
        return next(
            i for i, c in enumerate(cells) if c["cell_type"] == "code" and text in c["source"]
        )

    def cell(self, text):
        return self.cell_at(self.number(text))

    def cell_at(self, number):
        self.page.evaluate(f"{NOTEBOOK}.scrollToItem({number}, 'start')")
        return self.page.locator(f'.jp-Notebook .jp-Cell[data-windowed-list-index="{number}"]')

    def click(self, text):
        self.cell(text).locator(".cm-content").click()

    def go_through(self, text):
        """Press Shift+Enter until that cell has run."""
        number = self.number(text)
        while (active := self.page.evaluate(f"{NOTEBOOK}.activeCellIndex")) <= number:
            self.page.keyboard.press("Shift+Enter")
            self.page.wait_for_function(f"{NOTEBOOK}.activeCellIndex > {active}")
        self.value("0")  # The kernel answers when it is through.

    def catch_up(self, text):
        """Do as the lessons advise a student who has come back."""
        self.click(text)
        cell = f"{NOTEBOOK}.widgets[{self.number(text)}].model"
        self.page.evaluate(f"{cell}.executionCount = null")  # so that we can tell when it has run
        has_kernel = self.page.evaluate(f"!{SESSION}.hasNoKernel")
        self.choose("Kernel", REMEDY)
        if has_kernel:
            self.page.get_by_role("button", name="Confirm Kernel Restart").click()
        self.page.wait_for_function(f"{cell}.executionCount")

    def choose(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.locator(".lm-Menu").get_by_text(item).click()

    def shut_down(self):
        self.choose("Kernel", "Shut Down Kernel")
        # JupyterLab says "No Kernel" at once, but holds the session until the server has answered.
        self.page.wait_for_function(f"!{SESSION}.session")

    def answer(self, text, answer):
        """Put an answer in place of a cell's `...`."""
        source = f"{NOTEBOOK}.widgets[{self.number(text)}].model.sharedModel.source"
        self.fill_in(text, self.page.evaluate(source).replace("...", answer))

    def saved_marks(self):
        """Save, and return how many exercises the start page counts as correct."""
        self.command("docmanager:save")
        return progress(self.server.folder).loc[self.file.name, "correct"]

    def fill_in(self, text, source):
        self.click(text)
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(source)

    def draw(self, text, cells):
        board = Screen(self, self.cell(text))
        for cell in cells:
            board.drag(cell)
        board.shows(0, len(cells))

    def wait_for_autosave(self, text):
        def saved():
            try:
                return text in json.dumps(json.loads(self.file.read_bytes()), ensure_ascii=False)
            except (OSError, ValueError):  # It is being written.
                return False

        self.wait_until(saved, f"{text!r} is saved")


@pytest.fixture
def school_day(browser, tmp_path, monkeypatch):
    """Starts `lifekit lab` on the student's folder, opens a lesson, and at the end stops it all."""
    monkeypatch.delitem(lab.SETTINGS, "docmanager-extension/plugin")  # which turns autosave off
    folder = tmp_path / "lessons"
    folder.mkdir()

    @contextmanager
    def day(name):
        with (
            closing(lab.Server(folder, tmp_path / "home", COMMAND)) as server,
            closing(Lesson(browser, server, name)) as lesson,
        ):
            yield lesson
            lesson.assert_clean()
            server.process.terminate()
            server.process.wait(lab.TIMEOUT)

    return day


@pytest.mark.ci
def test_an_unsolved_lesson_catches_up_past_an_error_after_a_shutdown(school_day):
    with school_day("01-the-rules.ipynb") as lesson:
        lesson.answer("count-neighbors", "5 2")
        lesson.answer("glider-speed", "1 / 4")
        lesson.shut_down()
        lesson.catch_up("glider-speed")
        expect(lesson.cell("count-neighbors")).to_contain_text("SyntaxError")
        expect(lesson.cell("next-by-hand")).to_contain_text("Not attempted")
        expect(lesson.cell("glider-speed")).to_contain_text("Correct")
        Screen(lesson, lesson.cell("import lifekit")).play_past(2)


def test_lesson_4_keeps_its_marks(school_day):
    with school_day("04-population-curves.ipynb") as lesson:
        lesson.answer("acorn-peak", 'acorn_table["population"].idxmax()')
        lesson.answer("r-pentomino-width", "1 / 2")
        lesson.answer("area-exponent", "2")
        lesson.answer("light-cone", "(width + 2 * n) * (height + 2 * n)")
        lesson.click("import lifekit")
        lesson.go_through("light-cone")
        assert lesson.saved_marks() == 4
        lesson.shut_down()
        lesson.catch_up("light-cone")
        assert lesson.saved_marks() == 4

        lesson.fill_in("acorn-peak", 'check("acorn-peak", acorn_table["populaton"].idxmax())')
        lesson.go_through("acorn-peak")
        assert lesson.saved_marks() == 3

    with school_day("04-population-curves.ipynb") as lesson:
        lesson.catch_up("light-cone")
        assert lesson.saved_marks() == 3


@pytest.mark.parametrize("trouble", ["while True: pass", "input()"])
def test_she_catches_up_while_a_cell_is_stuck(school_day, trouble):
    with school_day("01-the-rules.ipynb") as lesson:
        lesson.answer("glider-speed", "1 / 4")
        lesson.fill_in("OOOO", f"print('Begun', 1 + 1, flush=True)\n{trouble}")
        lesson.page.keyboard.press("Control+Enter")
        expect(lesson.cell("Begun")).to_contain_text("Begun 2")
        lesson.catch_up("glider-speed")
        expect(lesson.cell("glider-speed")).to_contain_text("Correct")


def test_she_can_type_her_report_as_lesson_10_says(school_day):
    with school_day("10-your-own-experiment.ipynb") as lesson:
        cells = f"{NOTEBOOK}.model.toJSON().cells.map((cell) => cell.source)"
        before = lesson.page.evaluate(cells)
        for heading, label in [("Before you run", "My question:"), ("So, what did", "Method.")]:
            number = next(i for i, source in enumerate(before) if heading in source)
            cell = lesson.cell_at(number)
            cell.get_by_text(label).filter(visible=True).dblclick()
            cell.locator(".cm-line", has_text=label).click()
            lesson.page.keyboard.type(" a mixed bag")  # Most of its letters are shortcuts.
            lesson.page.keyboard.press("Shift+Enter")
            expect(cell.locator("blockquote")).to_contain_text(f"{label} a mixed bag")
        assert len(lesson.page.evaluate(cells)) == len(before)


def test_the_playground_keeps_a_drawing(school_day):
    glider = lifekit.pattern("glider").cells
    with school_day("playground.ipynb") as lesson:
        lesson.click("import lifekit")
        lesson.go_through("board = ")
        lesson.draw("board = ", glider)
        lesson.go_through("to_rle")  # which runs the board's cell again, since she clicked in it
        expect(lesson.cell("to_rle")).to_contain_text("bo$2bo$3o!")
        lesson.go_through("@interact")
        expect(lesson.cell("@interact").get_by_role("combobox")).to_be_visible()
        expect(lesson.cell("@interact").get_by_text(REMEDY)).to_be_hidden()
        lesson.go_through("catalog = ")
        lesson.wait_for_autosave("Josh Ball")

    with school_day("playground.ipynb") as lesson:
        menu = lesson.cell("@interact")
        expect(menu.get_by_text(REMEDY)).to_be_visible()
        expect(menu.get_by_text("model not found")).to_be_hidden()
        lesson.catch_up("@interact")
        expect(lesson.cell("@interact").get_by_role("combobox")).to_be_visible()
        assert Screen(lesson, lesson.cell("board = ")).drawn((-1, -1, 5, 5)) == glider


def test_lesson_3_keeps_a_drawing_and_its_mark(school_day):
    loaf = lifekit.pattern("loaf").cells
    with school_day("03-the-zoo.ipynb") as lesson:
        lesson.click("import lifekit")
        lesson.go_through("board = ")
        lesson.draw("board = ", loaf)
        lesson.go_through("my_still_life")
        expect(lesson.cell("my_still_life")).to_contain_text("Not attempted")
        answer = 'my_still_life = board.pattern\ncheck("still-life", my_still_life)'
        lesson.fill_in("my_still_life", answer)
        lesson.go_through("my_still_life")
        expect(lesson.cell("my_still_life")).to_contain_text("Correct")
        lesson.wait_for_autosave("✓ Correct")

    with school_day("00-start.ipynb") as start:
        start.click("progress()")
        start.go_through("progress()")
        row = start.cell("progress()").get_by_role("row", name="03-the-zoo.ipynb")
        expect(row.get_by_role("cell").first).to_have_text("1")

        with closing(Lesson(start.context.browser, start.server, "03-the-zoo.ipynb")) as lesson:
            expect(lesson.cell("my_still_life")).to_contain_text("Correct")
            lesson.click("my_still_life")
            lesson.go_through("my_still_life")
            expect(lesson.cell("my_still_life")).to_contain_text("NameError")
            expect(lesson.cell("my_still_life").get_by_text(REMEDY)).to_be_visible()
            lesson.catch_up("my_still_life")
            expect(lesson.cell("my_still_life")).to_contain_text("Correct")
            assert lesson.cells("board.pattern") == loaf
