"""Frames of the form {(x, y): state}."""

import enum

import numpy as np
import pytest
from matplotlib.colors import to_hex

from lifekit import Box, LimitError, PatternError, animate, filmstrip, gallery, show
from lifekit._display import colors
from tests.display.plots.looking import (
    GLIDER,
    HOSTILE,
    color_at,
    drawn,
    figure_at,
    legend_of,
    pages,
    part_under,
    printed,
)


def row_of(states):
    return {(x, 0): state for x, state in enumerate(states)}


@pytest.mark.parametrize("states", [["head", "tail", "wire"], range(1, 13), [-1, 2.5, "a", (1, 2)]])
def test_each_cell_has_the_color_that_the_legend_gives_its_state(states):
    ax = show(row_of(states))
    legend = legend_of(ax.figure)
    assert len(set(legend.values())) == len(states)
    for cell in [(0, 0), (1, 0), (len(states) - 1, 0)]:
        assert color_at(ax, cell) == legend[str(states[cell[0]])]
    assert ax.figure.bbox.contains(*ax.get_legend().get_window_extent().max)
    assert ax.figure.bbox.contains(*ax.get_legend().get_window_extent().min)


def test_zero_false_and_none_are_empty():
    ax = show(row_of([1, 0, False, None, np.int64(0), 1]))
    assert list(legend_of(ax.figure)) == ["1"]
    assert ax.get_title() == "2 cells in 6 × 1"


def test_colors_hold_from_frame_to_frame():
    frames = [row_of("b"), row_of("ab"), row_of("cb")]
    strip = filmstrip(frames)
    legend = legend_of(strip)
    assert [color_at(ax, (0, 0)) for ax in strip.axes] == [legend[state] for state in "bac"]

    film = animate(frames, view=Box(0, 0, 1, 1))
    figure = figure_at(film, 0)
    assert legend_of(figure) == legend
    seen = [to_hex(part_under(figure.axes[0], page)[9, 9] / 255) for page in pages(film)]
    assert seen == [legend[state] for state in "bac"]


def test_colors_dont_depend_on_the_order_of_a_dict():
    assert legend_of(show(row_of("abc")).figure) == legend_of(show(row_of("cab")).figure)


def test_a_number_keeps_its_color_whichever_others_are_there():
    alone, among = (legend_of(show(row_of(states)).figure) for states in ([3], [10, 3, 2]))
    assert alone["3"] == among["3"]
    assert list(among) == ["2", "3", "10"]


def test_a_state_that_is_named_after_a_color_has_that_color():
    legend = legend_of(show(row_of(["blue", "Red", "other"])).figure)
    assert legend["blue"] == colors.STATES["blue"][0]
    assert legend["Red"] == colors.STATES["red"][0]


def test_states_need_not_be_picklable():
    class Forest(enum.Enum):
        TREE = 1
        FIRE = 2

    film = animate([row_of(Forest), row_of([Forest.FIRE])])
    assert list(legend_of(figure_at(film, 0))) == ["TREE", "FIRE"]


def test_a_pattern_among_states_is_called_alive():
    assert set(legend_of(gallery([GLIDER, row_of(["dying"]), set()]))) == {"alive", "dying"}


def test_from_afar_a_square_shows_its_commonest_state():
    patch = {(x, y): "rare" if x == y else "usual" for x, y in np.ndindex(8, 8)}
    ax = show(patch | {(10**6, 10**6): "usual"})
    kinds = {byte // 16 for byte in np.unique(ax.images[0].get_array()) if byte}
    assert kinds == {list(legend_of(ax.figure)).index("usual")}


def test_a_long_legend_stays_within_the_film():
    film = animate([row_of(f"a long name for state {n}" for n in range(12))], curve=True)
    figure = figure_at(film, 0)
    legend = figure.legends[0].get_window_extent()
    assert 0 < legend.x0 < legend.x1 < figure.bbox.width
    assert all(legend.y1 < text.get_window_extent().y0 for text in figure.texts if text.get_text())
    (page,) = pages(film)
    assert set(legend_of(figure).values()) <= set(
        map(to_hex, np.unique(page[-90:, ::4].reshape(-1, 3), axis=0) / 255)
    )


def test_a_state_stays_text():
    ax = show(row_of([HOSTILE, "_hidden"]))
    drawn(ax.figure)
    assert {"$x^$ <script> [31m", "_hidden"} <= printed(ax.figure)


def test_too_many_states_are_refused_in_one_frame_or_over_many():
    with pytest.raises(LimitError, match="13 states"):
        show(row_of(range(14)))
    with pytest.raises(LimitError, match="13 states"):
        animate(row_of([n]) for n in range(14))


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: show(row_of("ab"), color="red"), "leave out color"),
        (lambda: animate([row_of("ab")], color="age"), "leave out color"),
        (lambda: show(row_of("ab"), counts=True), "not for states"),
        (lambda: show(row_of("ab"), labels=True), "not for states"),
        (lambda: show({(0, 0): [1]}), "must be a state"),
        (lambda: show({(0, 0): float("nan")}), "must be a state"),
        (lambda: show({(0, 0): 1, "x": 1}), "pair"),
        (lambda: show({"a": GLIDER}), "gallery"),
        (lambda: animate({(16, 1): GLIDER}, 4), "text as the keys"),
    ],
)
def test_mistakes_get_advice(mistake, advice):
    with pytest.raises(PatternError, match=advice):
        mistake()
