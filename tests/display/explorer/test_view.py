"""The action, the nearest cell, names, colors over time, and panels that share a camera."""

import random
import zlib
from collections import Counter

import numpy as np
import pytest

from lifekit import Box, Pattern, PatternError, explore, pattern, run, soup
from lifekit._display.explorer.viewing import colorings, finding
from lifekit._display.explorer.viewing.action import action
from lifekit._display.explorer.viewing.finding import names_in, nearest
from tests.tools import python

GUN = pattern("gosper glider gun")


def panels(explorer, generation, mode="fit", **switches):
    view = explorer._responder.view
    viewport = {"mode": mode, "width": 800, "height": 300, "camera": None}
    view.update({"viewports": [viewport] * len(view.viewports), **switches})
    return view.frame(explorer._session, generation)["panels"]


def named(p, box):
    names = names_in(p, box, whole=True)
    return names and [(each["name"], each["nature"]) for each in names["objects"]]


def kinds(panel):
    """Return the kind of each cell that is colored."""
    image = panel["colors"] or panel["image"]
    data = np.frombuffer(zlib.decompress(image["data"]), np.uint8).reshape(image["rows"], -1)
    x, y = int(image["x"]), int(image["y"])
    return {(x + i, y + j): data[j, i] // 16 for j, i in np.argwhere(data).tolist()}


def test_the_action_of_the_r_pentomino_lets_its_six_gliders_go():
    start = pattern("r-pentomino")
    box, fleets = action(start.evolve(1103), start.bbox)
    # The 116 cells at generation 1,103 (known-values.csv) include six gliders.
    assert start.evolve(1103).crop(box).population == 116 - 6 * 5
    assert sorted((f["name"], f["count"]) for f in fleets) == [("glider", n) for n in (1, 2, 3)]
    assert all(fleet["counted"] for fleet in fleets)


@pytest.mark.parametrize("generation", [3000, 3 * 10**12])
def test_the_action_of_a_gun_is_the_gun(generation):
    box, [fleet] = action(GUN.evolve(generation), GUN.bbox)
    assert box == GUN.bbox
    assert (fleet["name"], fleet["heading"]) == ("glider", [1, 1])
    assert fleet["counted"] == (generation == 3000)


def test_ships_that_are_on_their_way_in_or_are_all_there_is_are_the_action():
    glider = pattern("glider")
    for p in (
        glider,
        glider | pattern("block").shift(50, 50),
        glider | glider.rotate(2).shift(-9, 0),
    ):
        assert action(p, p.bbox) == (p.bbox, [])


def test_the_nearest_cell_is_the_nearest():
    def distance(cell):
        return (cell[0] - x) ** 2 + (cell[1] - y) ** 2

    chance = random.Random(1)
    for p in soup(80, seed=1), pattern("acorn"), soup(200, density=0.05, seed=2).shift(-9, 4):
        for _ in range(10):
            x, y = chance.randint(-200, 200), chance.randint(-200, 200)
            cell = nearest(p, (x, y))
            assert cell in p and distance(cell) == min(map(distance, p))
    assert nearest(Pattern(), (0, 0)) is None


def test_the_nearest_cell_of_a_huge_stream_is_alive():
    p = GUN.evolve(3 * 10**12)
    x, y = nearest(p, (10**11, 0))
    assert (x, y) in p and x == pytest.approx(10**11 / 2, rel=1e-3)
    assert nearest(p, (-(10**20), 4)) == (0, 4)


def test_names_are_those_of_the_objects_in_view():
    p = pattern("r-pentomino").evolve(1103)
    assert Counter(named(p, p.bbox)) == {
        ("block", "still life"): 8,
        ("glider", "c/4 diagonal"): 6,
        ("beehive", "still life"): 4,
        ("blinker", "period 2"): 4,
        ("boat", "still life"): 1,
        ("loaf", "still life"): 1,
        ("ship", "still life"): 1,
    }
    assert named(soup(300, seed=1), Box(0, 0, 300, 300)) is None


def test_labels_are_the_names_that_identify_gives():
    p = pattern("r-pentomino") | pattern("schick-engine").shift(40, 0) | Pattern([(90, 0)])
    assert sorted(named(p, p.bbox)) == [
        ("r-pentomino", "still changing"),
        ("schick-engine", "c/2 orthogonal"),
    ]


def test_an_object_on_a_seam_is_named_whole_or_not_at_all(monkeypatch):
    # A toad's half on this side of the seam would pass for a blinker.
    toad = [(1, -100), (2, -100), (3, -100), (0, 99), (1, 99), (2, 99)]
    p, box = Pattern(toad, rule="B3/S23:T200,200"), Box(-5, -100, 10, 10)
    assert [name for name, _ in named(p, box)] == ["toad"]
    monkeypatch.setattr(finding, "MAX_NAMED_CELLS", 5)
    assert named(p, box) == []


@pytest.mark.parametrize("generations", [range(61), range(0, 181, 3)])
def test_colors_after_any_jump_are_those_of_having_played_every_step(generations):
    frames = [p.cells for p in run("r-pentomino", generations)]
    explorer = explore("r-pentomino", generations)
    for color in "changes", "age", "trail":
        for step in 40, 41, 60, 3, 20:
            now, before = frames[step], frames[step - 1]
            if color == "changes":
                expected = {c: 2 if c in now & before else int(c in before) for c in now | before}
            elif color == "age":
                past = [*frames[step::-1], set()]
                ages = {c: next(i for i, p in enumerate(past) if c not in p) for c in now}
                expected = {c: min(age.bit_length() - 1, 4) for c, age in ages.items()}
            else:
                expected = {c: int(c not in now) for c in set().union(*frames[: step + 1])}
            view = explorer._responder.view
            view.viewports[0].box = Box(-100, -60, 200, 120)
            [panel] = panels(explorer, generations[step], "box", color=color)
            assert (kinds(panel), panel["since"]) == (expected, None)


def test_a_trail_that_cant_be_made_up_says_since_when_it_counts(monkeypatch):
    monkeypatch.setattr(colorings, "_MOST_TRAIL_STEPS", 50)
    explorer = explore("glider", color="trail")
    assert [panels(explorer, g)[0]["since"] for g in (100, 101, 30)] == ["100", "100", None]


def test_panels_share_a_camera_unless_told_not_to():
    explorer = explore({"small": "block", "big": GUN})
    small, big = panels(explorer, 0)
    assert small["camera"] == big["camera"]
    small, big = panels(explorer, 0, linked=False)
    assert small["camera"]["scale"] > big["camera"]["scale"]


def test_a_wrong_color_is_explained():
    with pytest.raises(PatternError, match="trail"):
        explore("glider", color="trial")


def test_colors_names_and_the_action_need_only_numpy():
    python(
        "import sys, lifekit\n"
        "for color in 'age', 'trail', '#aa0000':\n"
        "    explorer = lifekit.explore('r-pentomino', color=color)\n"
        "    view = explorer._responder.view\n"
        "    view.names, view.viewports[0].mode = True, 'action'\n"
        "    assert view.frame(explorer._session, 100)['panels'][0]['named']['objects']\n"
        "assert not {'matplotlib', 'pandas', 'PIL', 'scipy'} & set(sys.modules)"
    )
