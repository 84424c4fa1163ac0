"""The kernel's side of the conversation, with a stand-in for the browser."""

import json
import random
import re
import zlib
from itertools import pairwise

import numpy as np
import pytest

from lifekit import Pattern, explore, pattern, soup, step
from lifekit._display.explorer.connection.messages import without_bytes
from lifekit._display.explorer.drawing.edits import EDITS, QUESTIONS
from lifekit._display.explorer.playing.steps import SliderSteps, round_up
from lifekit._display.explorer.viewing.camera import UNIT
from tests.tools import ROOT, cells_of, python

WIDTH, HEIGHT = 800, 300


class Browser:
    def __init__(self, explorer, mode="fit", camera=None):
        self.explorer, self.mode, self.camera = explorer, mode, camera
        self.revision, self.shown, self.version = None, "0", None
        self.name, self.sent, self.edits = str(random.random()), 0, 0
        self.ask("seek")

    def ask(self, kind, why=False, **request):
        viewport = {"mode": self.mode, "width": WIDTH, "height": HEIGHT, "camera": self.camera}
        state = {"revision": self.revision, "shown": self.shown, "sharedVersion": self.version}
        self.sent += 1
        common = {"view": self.name, "id": self.sent, "why": why, "panel": 0}
        common |= {"viewports": [viewport], "framed": self.sent > 1}
        if kind in (*EDITS, "undo", "redo", "restore"):
            common["edit"] = self.edits = self.edits + 1
        reply = self.explorer._responder.answer({"kind": kind, **common, **state, **request})
        json.loads(without_bytes(reply)[0], parse_constant=pytest.fail)
        self.revision = reply["revision"]
        self.version = reply.get("shared", {"version": self.version})["version"]
        for frame in reply["frames"]:
            self.shown, self.panel = frame["generation"], frame["panels"][0]
            self.camera = self.panel["camera"]
        return reply

    def squares(self):
        image = self.panel["image"]
        data = np.frombuffer(zlib.decompress(image["data"]), np.uint8)
        return data.reshape(image["rows"], image["columns"])

    def cells(self, bit):
        x, y = int(self.panel["image"]["x"]), int(self.panel["image"]["y"])
        return {(x + int(i), y + int(j)) for j, i in np.argwhere(self.squares() & bit)}


@pytest.mark.parametrize("name", ["r-pentomino", "glider", "lwss", "gosper glider gun", "diehard"])
def test_fit_holds_every_cell_and_seldom_moves(name):
    browser, cameras = Browser(explore(name)), []
    for _ in range(200):
        browser.ask("seek", steps=1)
        cameras.append(camera := browser.camera)
        if box := browser.explorer.pattern.bbox:
            for start, cells, axis, pixels in (
                (box.x, box[2], "x", WIDTH),
                (box.y, box[3], "y", HEIGHT),
            ):
                for edge in start, start + cells:
                    assert abs(edge - int(camera[axis]) / UNIT) * camera["scale"] <= pixels / 2
    assert sum(a != b for a, b in pairwise(cameras)) <= 10


def test_fit_stays_put_after_drawing_at_its_edge_until_time_moves():
    browser = Browser(explore("block"))
    before = browser.camera
    top = (int(before["y"]) - int(HEIGHT / 2 / before["scale"] * UNIT)) // UNIT
    browser.ask("draw", cells=[[str(x), str(top)] for x in range(3)], alive=True)
    browser.ask("seek")
    assert browser.camera == before
    browser.ask("seek", steps=1)
    assert browser.camera != before


def test_a_frame_of_a_trillion_cells_is_no_bigger_than_the_viewport():
    explorer = explore("gosper glider gun")
    explorer.generation = 6 * 10**12
    browser = Browser(explorer)
    assert browser.panel["population"] == "1000000000036"
    assert 0 < browser.squares().size <= WIDTH * HEIGHT
    assert browser.squares().diagonal().all()
    near = Browser(explorer, "manual", {"x": str(18 * UNIT), "y": str(4 * UNIT), "scale": 20})
    assert near.squares().size < 2 * WIDTH * HEIGHT / 20**2
    assert {cell for cell in near.cells(128) if cell[1] < 9} == pattern("gosper glider gun").cells


def test_cells_as_far_apart_as_floats_allow_and_farther_still_give_a_frame():
    for far in 10**30, 10**290, 10**400:
        browser = Browser(explore([(0, 0), (far, far)]))
        assert browser.panel["population"] == "2"
        assert far > 10**300 or np.count_nonzero(browser.squares()) == 2


def test_marks_come_from_the_students_function_which_runs_only_when_asked():
    calls = []

    def slide(cells):
        calls.append(cells)
        return {(x + 5, y) for x, y in cells}

    browser = Browser(explore([(0, 0)], using=slide))
    assert not calls
    assert not browser.panel["knowsNext"]
    browser.ask("seek", why=True)
    assert (browser.cells(128), browser.cells(64)) == ({(0, 0)}, {(5, 0)})


def test_a_batch_ends_with_the_last_good_frame_and_the_error():
    browser = Browser(
        explore([(0, 0)], using=lambda cells: {(x + 1, 1 // (3 - x)) for x, _ in cells})
    )
    reply = {}
    while "error" not in reply:
        reply = browser.ask("play", start=browser.shown, first=1, count=6, stride=1)
    assert browser.shown == "3"
    assert "ZeroDivisionError" in reply["error"]


def test_an_error_points_to_the_students_line_and_not_into_lifekit():
    def advance(cells):
        return step(cells, rule="B0/S")

    error = Browser(explore("glider", using=advance)).ask("seek", steps=1)["error"]
    assert error.startswith("advance stopped: The rule 'B0/S'")
    assert error.endswith(': return step(cells, rule="B0/S")')


@pytest.mark.parametrize("error", [KeyboardInterrupt, SystemExit, RecursionError])
def test_no_exception_leaves_the_browser_without_a_reply(error):
    def failing(cells):
        raise error

    reply = Browser(explore("glider", using=failing)).ask("seek", steps=1)
    assert reply["error"]
    assert reply["frames"][0]["generation"] == "0"


def test_a_request_from_before_python_moved_doesnt_move_it_back():
    browser = Browser(explore("glider"))
    browser.explorer.generation = 50
    browser.ask("seek", steps=1)
    assert (browser.shown, browser.explorer.generation) == ("50", 50)


def test_only_the_view_that_last_moved_time_says_what_is_on_screen():
    explorer = explore("glider")
    first, second = Browser(explorer), Browser(explorer)
    first.ask("seek", generation="50")
    assert not second.ask("seek")["leads"]  # as after a zoom
    assert (second.shown, explorer.generation) == ("50", 50)
    assert second.camera == first.camera

    # The second takes over. Its request is void, like those that the first has under way.
    assert second.ask("seek", steps=1)["leads"]
    assert not first.ask("play", start="50", first=1, count=3, stride=1)["leads"]
    second.ask("seek", steps=1)
    first.ask("seek")
    assert (first.shown, second.shown, explorer.generation) == ("51", "51", 51)


def test_the_curve_is_sent_only_when_it_changes():
    browser = Browser(explore("blinker", 10))
    while (shared := browser.ask("chart")["shared"])["curvePending"]:
        pass
    curve = np.frombuffer(shared["panels"][0]["curve"]).reshape(-1, 3)
    assert curve.tolist() == [[generation, 3, 3] for generation in range(11)]
    assert "shared" not in browser.ask("seek", steps=1)


def test_an_edit_of_a_big_pattern_changes_one_cell():
    start = soup(100, seed=1)
    browser = Browser(explore(start))
    browser.ask("draw", cells=[[str(10**20), "0"]], alive=True)
    assert browser.explorer.pattern ^ start == Pattern([(10**20, 0)])


def test_edits_respect_a_bounded_grid():
    torus, walls = (Browser(explore(Pattern(rule=f"B3/S23:{kind}8,8"))) for kind in "TP")
    stamp = {"cells": list(pattern("block")), "x": "3", "y": "-1"}
    torus.ask("stamp", **stamp)
    assert torus.explorer.pattern.cells == {(3, -1), (3, 0), (-4, -1), (-4, 0)}
    assert "wall" in walls.ask("stamp", **stamp)["error"]
    walls.ask("draw", cells=[["3", "0"], ["4", "0"]], alive=True)
    assert walls.explorer.pattern.cells == {(3, 0)}


def test_a_new_grid_takes_the_cells_to_its_middle_if_they_fit():
    browser = Browser(explore(pattern("glider").shift(1000, 1000)))
    assert "too big" in browser.ask("rule", rule="B3/S23:T2,2")["error"]
    browser.ask("rule", rule="B3/S23:T3,3")
    assert browser.explorer.pattern.cells == {(x - 1, y - 1) for x, y in cells_of("bo$2bo$3o!")}


def test_undo_is_bounded_and_ignores_edits_that_changed_nothing():
    browser = Browser(explore())
    for x in range(120):
        for _ in range(2):
            browser.ask("draw", cells=[[str(x), "0"]], alive=True)
    for _ in range(120):
        browser.ask("undo")
    assert browser.explorer.pattern.population == 20


def test_explorers_that_are_left_behind_free_their_checkpoints():
    old = explore("glider")
    for old.generation in range(50):
        pass
    for _ in range(4):
        explore()
    assert sorted(old._session.timelines[0]._checkpoints) == [0, 49]


def test_slider_steps_go_on_at_the_last_stride():
    slider = SliderSteps([5, 10, 100])
    assert [slider[n] for n in range(5)] == [5, 10, 100, 190, 280]
    assert [slider.moved(50, steps) for steps in (-9, -1, 0, 1, 2)] == [5, 10, 50, 100, 190]
    assert [slider.moved(2, steps) for steps in (-1, 1)] == [2, 5]
    assert [round_up(n) for n in (1, 41, 100, 101, 10**30 + 1)] == [10, 50, 100, 200, 2 * 10**30]


def test_the_page_about_messages_lists_every_kind_of_request():
    page = (ROOT / "docs/explorer-messages.md").read_text("utf-8")
    tables = page[page.index("## Requests about time") : page.index("## Sent without")]
    listed = set(re.findall(r"^\| `(\w+)`", tables, re.MULTILINE))
    others = {"seek", "play", "chart", "undo", "redo", "restore", "drafts"}
    assert listed == {*EDITS, *QUESTIONS, *others}


def test_no_frame_waits_for_numba():
    python(
        "import threading, lifekit\n"
        "from lifekit._life.engines import backends\n"
        "from tests.display.explorer.test_requests import Browser\n"
        "started, finish = threading.Event(), threading.Event()\n"
        "def compile_slowly():\n"
        "    assert threading.current_thread() is not threading.main_thread()\n"
        "    started.set(), finish.wait()\n"
        "backends._settle, backends._why_absent, backends.LOADING = compile_slowly, str, 0\n"
        "try:\n"
        "    browser = Browser(lifekit.explore(lifekit.soup(200, seed=9)))\n"
        "    reply = browser.ask('seek', steps=1)\n"
        "    assert 'error' not in reply and browser.shown == '1' and started.wait(60)\n"
        "finally:\n"
        "    finish.set()\n"
    )
