"""Zooming, panning, Fit and Follow."""

import pytest
from playwright.sync_api import expect

from lifekit._display import colors
from tests.browser.screen import UNIT
from tests.tools import cells_of

pytestmark = pytest.mark.slow
GLIDER = cells_of("bo$2bo$3o!")


def test_the_wheel_zooms_and_a_drag_pans_exactly_at_any_coordinates(explorer):
    far = 10**30 + 1
    screen = explorer(f'explore(pattern("glider").shift({far}, -{far}))')
    cells = {(x + far, y - far) for x, y in GLIDER}
    box, nose = (far - 2, -far - 2, 7, 7), (far + 2, 2 - far)
    assert screen.drawn(box) == cells
    place, scale = screen.offset(nose), screen.camera[2]
    screen.point(nose)
    screen.page.mouse.wheel(0, 120)
    expect(screen.button("Fit")).to_have_attribute("aria-pressed", "false")
    screen.settle()
    assert screen.camera[2] < scale
    assert screen.offset(nose) == pytest.approx(place, abs=1)
    screen.drag(nose, (nose[0] - 10, nose[1]))
    screen.settle()
    assert screen.offset(nose)[0] == pytest.approx(place[0] - 10 * screen.camera[2], abs=2)
    assert screen.drawn(box) == cells
    expect(screen.reason).to_contain_text(f"({far + 2}, {2 - far}) is alive")


def test_the_wheel_scrolls_to_a_grid_that_is_partly_out_of_view(explorer):
    screen = explorer('explore("glider")' + "\n" * 16)
    scroller = screen.page.locator(".jp-Notebook .jp-WindowedPanel-outer")
    scroller.evaluate("(node) => { node.scrollTop = 0; }")
    screen.settle()
    camera, box = screen.camera, screen.canvas.bounding_box()
    assert box["y"] + 20 < 680 < box["y"] + box["height"] - 50
    screen.page.mouse.move(box["x"] + 100, box["y"] + 20)
    screen.page.mouse.wheel(0, 100)
    screen.window.wait_until(lambda: screen.canvas.bounding_box()["y"] < box["y"], "it scrolls")
    assert screen.camera == camera


def test_two_fingers_pinch(explorer, notebook):
    screen = explorer('explore("pulsar")')
    scale, box = screen.camera[2], screen.canvas.bounding_box()
    devtools = notebook.context.new_cdp_session(screen.page)
    for kind, apart in ("touchStart", [-50, 50]), ("touchMove", [-100, 100]), ("touchEnd", []):
        points = [{"x": box["x"] + 400 + dx, "y": box["y"] + 100} for dx in apart]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    screen.settle()
    assert screen.camera[2] == pytest.approx(2 * scale)


def test_fit_stands_still_for_an_oscillator_and_keeps_up_with_growth(explorer):
    screen = explorer('explore("pentadecathlon", fps=60)')
    screen.record()
    screen.play_past(45)
    assert len(set(screen.recorded("camera"))) == 1

    screen = explorer('explore("r-pentomino")')
    screen.type("Go to generation", "1103")
    screen.shows(1103, 116)
    assert screen.sees((-240, -258)) and screen.sees((260, 266))
    screen.press(*["Zoom in"] * 4)
    screen.settle()
    assert not screen.sees((260, 266))
    screen.press("Fit")
    screen.settle()
    assert screen.sees((-240, -258)) and screen.sees((260, 266))


def test_follow_keeps_the_zoom_and_slides_the_grid_one_way(explorer):
    screen = explorer('explore("glider", view="follow", fps=60)')
    screen.record()
    screen.play_past(200)
    cameras = [camera.split() for camera in screen.recorded("camera")]
    assert len({scale for _, _, scale in cameras}) == 1
    xs = [int(x) for x, _, _ in cameras]
    assert xs == sorted(xs)
    assert screen.camera[0] / UNIT == pytest.approx(screen.generation / 4 + 1.5, abs=2)


def test_moving_the_view_while_playing_skips_nothing(explorer):
    screen = explorer('explore("r-pentomino", fps=30)')
    screen.record()
    screen.press("Play")
    for _ in range(3):
        screen.passes(screen.generation + 3)
        screen.press("Zoom out", "Why", "Follow", "Fit")
    screen.press("Pause")
    screen.settle()
    seen = [generation for generation in screen.recorded() if generation]
    assert seen == list(range(1, seen[-1] + 1))


def test_a_box_is_shown_with_the_edge_of_its_grid(explorer):
    screen = explorer(
        'explore(pattern("glider").with_rule("B3/S23:P10,10"), view=Box(-8, -8, 16, 16))'
    )
    assert screen.sees((-8, -8)) and screen.sees((7, 7)) and not screen.sees((7, 9))
    seen = screen.colors([(-6, 0), (-5, 0), (4, 4), (4, 5)])
    assert list(seen.values()) == [
        colors.LIGHT.outside,
        colors.LIGHT.paper,
        colors.LIGHT.paper,
        colors.LIGHT.outside,
    ]
    screen.point((5, 0))
    expect(screen.reason).to_have_text("(5, 0) is outside the grid")
