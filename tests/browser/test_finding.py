"""Finding things: the zoom anchor, the way back, the action, names, and one camera."""

from collections import Counter
from itertools import combinations
from math import dist

import pytest
from playwright.sync_api import expect

from lifekit import pattern
from lifekit._display import shading
from tests.browser.screen import Screen

pytestmark = pytest.mark.slow
NOTE_ARROWS = """(canvas) => {
    const context = canvas.getContext("2d");
    const translate = context.translate.bind(context);
    canvas.arrows = [];
    context.translate = (x, y) => (canvas.arrows.push([x, y]), translate(x, y));
}"""


def written(screen):
    return Counter(filter(None, screen.canvas.get_attribute("aria-description").split(", ")))


def test_a_zoom_from_afar_ends_on_live_cells_and_one_control_returns(explorer, notebook):
    screen = explorer('e = explore("gosper glider gun", [10**30])')
    screen.point((10**29 + 10**28, 10**29))  # beside the stream
    for _ in range(80):
        if screen.camera[2] < 8:
            screen.page.mouse.wheel(0, -120)
            screen.window.let_frames_pass(2)
    screen.settle()
    x, y = (place // 1024 for place in screen.camera[:2])
    box = (x - 12, y - 10, 24, 20)
    assert screen.camera[2] >= 8 and x > 10**28
    assert screen.drawn(box) == notebook.cells(f"e.pattern.crop({box})") != set()
    screen.press("Where it began")
    screen.settle()
    assert screen.sees((0, 0)) and screen.sees((35, 8)) and screen.camera[2] > 8


def test_an_empty_view_points_to_the_cells(explorer):
    screen = explorer('explore("block", view=Box(5000, 0, 40, 20))')
    way = screen.button("Nearest cells")
    expect(way).to_contain_text("5,019 away")
    assert way.bounding_box()["x"] < screen.canvas.bounding_box()["x"] + 50
    way.click()
    screen.settle()
    assert screen.drawn((-1, -1, 4, 4)) == pattern("block").cells
    expect(way).to_be_hidden()


def test_the_action_lets_the_gliders_go_and_the_rest_is_named(explorer):
    screen = explorer('explore("r-pentomino", [1103])')
    fitted = screen.camera[2]
    screen.press("Action")
    screen.settle()
    assert screen.camera[2] > 5 * fitted
    assert sum(n * int(text[9:] or 1) for text, n in written(screen).items()) == 6
    screen.point((-7, 4))
    expect(screen.root.locator(".lk-name")).to_have_text("beehive, still life")
    screen.press("Show", "Names")
    screen.settle()
    names = {text: n for text, n in written(screen).items() if not text.startswith("glider")}
    assert names == {"block": 8, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}


def test_the_arrows_of_ships_that_leave_at_one_place_are_drawn_apart(explorer):
    # The two fleets that go east cross the edge of the view at one place.
    screen = explorer(
        "g, ship = pattern('glider'), pattern('lwss').flip('x')\n"
        "ships = [ship.shift(300, 0), pattern('mwss').flip('x').shift(600, 0), g.shift(900, 880)]\n"
        "explore(pattern('block') | ships[0] | ships[1] | ships[2])"
    )
    screen.canvas.evaluate(NOTE_ARROWS)
    screen.press("Action")
    screen.settle()
    assert set(written(screen)) == {"lwss", "mwss", "glider"}
    arrows = screen.canvas.evaluate("(canvas) => canvas.arrows.slice(-3)")
    assert min(dist(a, b) for a, b in combinations(arrows, 2)) > 16


def test_the_arrows_stay_at_the_edge_however_far_the_ships_are(explorer):
    screen = explorer('explore("r-pentomino", [1200, 10**30])')
    screen.canvas.evaluate(NOTE_ARROWS)
    screen.press("Action")
    screen.settle()
    near = screen.canvas.evaluate("(canvas) => canvas.arrows.slice(-6)")
    screen.press("Step forward")
    screen.shows(10**30)
    screen.settle()
    far = screen.canvas.evaluate("(canvas) => canvas.arrows.slice(-6)")
    assert len(far) == 6
    assert all(min(dist(a, b) for b in near) < 20 for a in far)


def test_panels_move_together_until_they_are_unlinked(explorer, notebook):
    left = explorer('explore({"small": "glider", "big": "gosper glider gun"})')
    right = Screen(notebook, panel=1)
    assert left.camera == right.camera
    before = left.camera
    left.drag((0, 0), (3, 0))
    left.settle()
    assert left.camera == right.camera != before
    left.press("Show", "One camera")
    left.settle()
    assert left.camera[2] > right.camera[2]


def test_colors_have_a_legend_and_read_in_the_dark(explorer, notebook):
    screen = explorer('explore("blinker", color="changes")')
    born, died, survived = shading.OVER_TIME["changes"]
    screen.press("Step forward")
    screen.shows(1)
    screen.settle()
    cells = [(1, -1), (0, 0), (1, 0)]
    assert list(screen.colors(cells).values()) == [born.light, died.light, survived.light]
    expect(screen.root.locator(".lk-legend")).to_contain_text("just born")
    screen = explorer('explore("block", color="black")')
    assert screen.colors([(0, 0)]) == {(0, 0): "#000000"}
    notebook.set_theme("Dark")
    try:
        assert screen.colors([(0, 0)])[0, 0] > "#606060"
    finally:
        notebook.set_theme("Light")
