"""Several patterns, students' functions, the projector, and living beside other cells."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import Screen

pytestmark = pytest.mark.slow


def test_side_by_side_runs_on_one_clock(explorer, notebook):
    left = explorer(
        'g = pattern("glider")\n'
        'e = explore({"infinite": g, "torus": g.with_rule("B3/S23:T8,8")}, fps=60)'
    )
    right = Screen(notebook, panel=1)
    left.play_past(10)
    assert left.generation == right.generation
    left.type("Go to generation", "32")
    right.shows(32, 5)
    expect(right.canvas).to_have_accessible_name("torus: Generation 32, population 5")
    boxes = notebook.value("{label: tuple(p.bbox) for label, p in e.pattern.items()}")
    assert boxes == {"infinite": (8, 8, 3, 3), "torus": (0, 0, 3, 3)}


def test_a_function_that_raises_pauses_where_it_failed(explorer):
    screen = explorer(
        "def my_step(cells):\n"
        "    share = 1 / (len(cells) - 9)\n"
        "    return step(cells)\n"
        'explore("r-pentomino", using=my_step, fps=60)'
    )
    screen.press("Play")
    expect(screen.alert).to_contain_text("my_step raised ZeroDivisionError")
    expect(screen.alert).to_contain_text("line 2: share = 1 / (len(cells) - 9)")
    expect(screen.button("Play")).to_be_visible()
    screen.shows(3, 9)
    screen.press("Step back")
    screen.shows(2, 7)
    expect(screen.alert).to_have_count(0)


def test_a_function_that_returns_nonsense_is_explained(explorer):
    screen = explorer('explore("glider", using=lambda cells: "<b>cells</b>")')
    screen.press("Play")
    expect(screen.alert).to_contain_text("must return a set of (x, y) cells")
    expect(screen.alert).to_contain_text("<b>cells</b>")
    screen.shows(0, 5)


def test_a_function_that_never_returns_can_be_interrupted(explorer, notebook):
    screen = explorer(
        "import time\n"
        "def forever(cells):\n"
        "    open('stuck', 'w').close()\n"
        "    while True: time.sleep(0.01)\n"
        'explore("glider", using=forever)'
    )
    screen.press("Why", "Play")
    notebook.wait_until((notebook.server.folder / "stuck").exists, "the function is called")
    expect(screen.root.get_by_role("status")).to_contain_text("kernel")
    notebook.command("notebook:interrupt-kernel")
    expect(screen.alert).to_contain_text("interrupted")
    screen.settle()
    assert notebook.value("6 * 7") == 42


def test_keys_work_and_never_reach_jupyterlab(explorer, notebook):
    screen = explorer('explore("r-pentomino")')
    cells = screen.page.locator(".jp-Notebook .jp-CodeCell")
    count, keyboard = cells.count(), screen.page.keyboard
    screen.press("Zoom out")
    for key in ["ArrowRight"] * 3 + ["ArrowLeft", *"xddabmf"]:
        keyboard.press(key)
    screen.shows(2, 7)
    expect(screen.button("Fit")).to_have_attribute("aria-pressed", "true")
    keyboard.press("Space")
    screen.passes(2)
    keyboard.press("Space")
    expect(screen.button("Play")).to_be_visible()
    assert cells.count() == count
    keyboard.press("Shift+Enter")  # runs the cell again, and adds one below
    expect(cells).to_have_count(count + 1)
    screen.shows(0, 5)


def test_full_screen_has_large_type(explorer):
    screen = explorer('explore("glider")')
    size = "(root) => parseFloat(getComputedStyle(root).fontSize)"
    small = screen.root.evaluate(size)
    screen.press("Full screen")
    expect(screen.button("Full screen")).to_have_attribute("aria-pressed", "true")
    assert screen.root.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    assert screen.root.evaluate(size) > 1.4 * small
    screen.play_past(2)
    screen.page.keyboard.press("p")
    expect(screen.button("Full screen")).to_have_attribute("aria-pressed", "false")


def test_it_is_calm_fits_the_window_and_names_every_control(explorer):
    screen = explorer('explore("glider")')
    assert screen.root.bounding_box()["height"] <= 520
    expect(screen.button("Undo")).to_be_hidden()
    screen.press("Draw", "Paste")
    controls = screen.root.locator("button, input, select, textarea")
    names = controls.evaluate_all("(all) => all.map((c) => [c.ariaLabel, c.title])")
    assert len(names) > 20
    assert all(name and tip for name, tip in names), names


def test_the_canvas_follows_the_theme(explorer, notebook):
    screen = explorer('explore("block")')
    cells = [(0, 0), (4, 4)]
    live, dead = screen.colors(cells).values()
    assert live < dead
    try:
        notebook.set_theme("Dark")
        live, dead = screen.colors(cells).values()
        assert live > dead
    finally:
        notebook.set_theme("Light")


def test_two_explorers_play_at_once_and_apart(explorer, notebook, tall_window):
    first = explorer('a = explore("glider", fps=30)')
    second = explorer('b = explore("blinker", fps=30)')
    for screen in first, second:
        screen.record()
        screen.press("Play")
    second.passes(20)
    first.press("Pause")
    first.settle()
    stopped = first.generation
    second.passes(second.generation + 20)
    second.press("Pause")
    second.settle()
    assert notebook.value("a.generation, b.generation") == (stopped, second.generation)
    for screen in first, second:
        seen = [generation for generation in screen.recorded() if generation]
        assert seen == list(range(1, screen.generation + 1))


def test_plots_come_out_whole_while_an_explorer_plays(explorer, notebook, tall_window):
    plots = 'for _ in range(5): display(plot_history(history("r-pentomino", 100)))'

    def pictures():
        notebook.run(plots)
        return [output["data"]["image/png"] for output in notebook.outputs(-1)]

    quiet = pictures()
    screen = explorer('explore("r-pentomino", fps=60)')
    screen.press("Play")
    screen.passes(5)
    assert pictures() == quiet
    assert len(quiet) == 5
    screen.passes(screen.generation + 20)


def test_it_appears_once_however_the_cell_is_written(notebook):
    for code, count in {
        'e = explore("glider")': 1,
        'e = explore("glider")\ne': 1,
        'display(explore("glider"))': 1,
        'table = explore("glider").history': 0,
    }.items():
        notebook.run(code)
        assert len(notebook.outputs(-1)) == 2 * count, code


def test_two_views_of_one_explorer_keep_in_step(explorer, notebook, tall_window):
    first = explorer("e = explore(fps=30)")
    second = explorer("import ipywidgets; ipywidgets.VBox([e.widget])")
    first.drag((0, 0), (2, 0))
    second.shows(0, 3)
    second.slide("Generation", 1.1)
    first.shows(1000, 3)
    first.press("Zoom out")
    first.settle()
    assert notebook.value("e.generation") == 1000
    first.press("Step back")
    second.shows(999, 3)
    first.press("Play")
    second.passes(1010)
    second.type("Go to generation", "7")
    first.shows(7, 3)
    expect(first.button("Play")).to_be_visible()
    assert notebook.value("e.generation") == 7


def test_out_of_sight_it_sends_nothing_and_plays_on_when_it_is_back(explorer, notebook):
    screen = explorer('e = explore("glider", fps=60)')
    screen.record()
    screen.press("Play")
    screen.passes(5)
    notebook.run("print('\\n' * 80)").evaluate("(cell) => cell.scrollIntoView()")
    expect(screen.root).not_to_be_in_viewport()

    def is_silent():
        before = notebook.messages
        notebook.let_frames_pass(60)
        return notebook.messages == before

    notebook.wait_until(is_silent, "it rests")
    assert notebook.value("e.generation") == screen.generation
    notebook.page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(0)")
    screen.root.scroll_into_view_if_needed()
    screen.passes(screen.generation + 5)
    seen = [generation for generation in screen.recorded() if generation]
    assert seen == list(range(1, seen[-1] + 1))


def test_what_a_function_prints_shows_up_to_the_generation_on_screen(explorer):
    screen = explorer(
        "def loud(cells):\n"
        "    print('<b>got</b>', len(cells))\n"
        "    return step(cells) if len(cells) < 7 else 1 / 0\n"
        'explore("r-pentomino", using=loud)'
    )
    screen.press("Play")
    expect(screen.alert).to_contain_text("ZeroDivisionError")
    expect(screen.alert).to_be_in_viewport()
    printed = screen.root.get_by_role("log")
    expect(printed).to_have_text("1 │ <b>got</b> 5\n2 │ <b>got</b> 6\n3 │ <b>got</b> 7")
    screen.press("Step back")
    expect(printed).to_have_text("1 │ <b>got</b> 5")
