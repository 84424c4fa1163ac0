"""The scales of a filmstrip, and galleries."""

import itertools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from lifekit import Box, LimitError, Pattern, PatternError, catalog, filmstrip, gallery, pattern
from tests.display.plots.looking import GLIDER, HOSTILE, dark_cells, drawn


def views(figure):
    return [(ax.get_xlim(), ax.get_ylim()) for ax in figure.axes]


def widths(figure):
    return [np.ptp(ax.get_xlim()) for ax in figure.axes]


def titles(figure):
    return [" ".join(ax.get_title().split()) for ax in figure.axes]


@pytest.mark.parametrize(("across", "down"), [(10, 5), (11, 1)])
def test_a_crash_keeps_one_view_and_says_which_frame_is_zoomed_out(across, down):
    figure = filmstrip(GLIDER | GLIDER.flip("x").shift(across, down), [0, 8, 14, 20, 30, 220])
    assert len(set(views(figure)[:-1])) == 1
    *near, far = (ax.get_xlabel() for ax in figure.axes)
    assert all("\n" not in caption for caption in near)
    times = float(far.split("zoomed out ")[1].rstrip("×"))
    assert times == pytest.approx(widths(figure)[-1] / widths(figure)[0], abs=0.1)


@pytest.mark.parametrize("generations", [1, 5])
def test_a_strip_of_a_small_pattern_keeps_its_size_under_a_slider(generations):
    rows = [[(x, 0) for x in range(length)] for length in (1, 3, 20)]
    assert len({tuple(filmstrip(row, generations).get_size_inches()) for row in rows}) == 1


def test_a_frame_that_is_vastly_wider_still_has_a_short_caption():
    figure = filmstrip([GLIDER, GLIDER | GLIDER.shift(10**400, 0)])
    assert figure.axes[1].get_xlabel() == "10 cells\n≈10⁴⁰⁰ wide\nzoomed far out"


def test_a_strip_of_a_wide_pattern_has_wide_frames():
    ax = filmstrip("gosper-glider-gun", 1).axes[0]
    assert np.ptp(ax.get_xlim()) > 3 * np.ptp(ax.get_ylim())


def test_frames_far_apart_keep_their_scale_and_say_that_the_view_moved():
    figure = filmstrip([GLIDER, [], pattern("block").shift(500, 0), [(9, 999)]])
    assert len(set(widths(figure))) == 1
    moved = ["view moved" in ax.get_xlabel() for ax in figure.axes]
    assert moved == [False, False, True, True]


def cell_inches(ax):
    drawn(ax.figure)
    return ax.bbox.width / ax.figure.dpi / np.ptp(ax.get_xlim())


def test_a_gun_is_large_enough_to_copy():
    gun = pattern("gosper-glider-gun")
    strip = filmstrip(gun, [0, 15, 30], view=Box(-1, -1, 38, 11))
    assert set(views(strip)) == {((-1.5, 36.5), (9.5, -1.5))}
    assert cell_inches(strip.axes[0]) > 0.11
    first, second = gallery([gun, "block"], columns=1).axes
    assert cell_inches(first) > 0.2 and dark_cells(first) == gun.cells
    assert second.bbox.y1 < first.bbox.y0
    with pytest.raises(PatternError, match="columns must be 1 or more"):
        gallery([gun], columns=0)


def test_a_strip_follows_a_spaceship():
    first, last = filmstrip(GLIDER, [0, 40], view="follow").axes
    assert dark_cells(last) == GLIDER.shift(10, 10).cells
    assert last.get_xlim()[0] > first.get_xlim()[0] + 8 and "view moved" in last.get_xlabel()


def test_a_gallery_titles_a_list_by_name_and_a_dict_by_label():
    figure = gallery(["block", GLIDER, [(5, 5)], pattern("tub").cells])
    assert titles(figure) == ["Block", "glider", "Item 2", "tub"]
    assert [dark_cells(ax) for ax in figure.axes[:3]] == [
        pattern("block").cells,
        GLIDER.cells,
        {(5, 5)},
    ]
    assert figure.axes[1].get_xlabel() == "5 cells in 3 × 3"
    assert titles(gallery({(16, 1): GLIDER, None: "block"})) == ["(16, 1)", "None"]


def test_a_series_is_titled_by_its_index_unless_that_only_numbers_the_rows():
    assert titles(gallery(pd.Series({"mine": "block"}))) == ["mine"]
    assert titles(gallery(pd.Series(["block", "tub"])[1:])) == ["Tub"]


def test_small_patterns_share_a_scale_and_a_large_one_is_whole():
    block, loaf, gun = widths(gallery(["block", "loaf", "gosper-glider-gun"]))
    assert block == loaf < 36 < gun


def test_a_gallery_gives_any_rule_but_lifes():
    assert "B36/S23" in gallery(["replicator"]).axes[0].get_xlabel()
    assert "B36/S23" not in gallery({"B36/S23": "replicator"}).axes[0].get_xlabel()


def assert_words_are_apart(figure):
    drawn(figure)
    boxes = [ax.get_tightbbox() for ax in figure.axes]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)


def test_long_titles_stay_text_and_apart():
    assert_words_are_apart(gallery({f"{HOSTILE} {n} " + "long " * 9: GLIDER for n in range(6)}))


@pytest.mark.slow
def test_the_whole_catalog():
    figure = gallery()
    assert len(figure.axes) == len(catalog())
    assert_words_are_apart(figure)


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("glider", "use show"),
        (GLIDER, "use show"),
        (GLIDER.cells, "use show"),
        (pd.DataFrame({"name": ["block"]}), "column"),
        ([], "no patterns"),
        ({}, "no patterns"),
        (["block", "glidr"], "Item 1: .*Did you mean"),
    ],
)
def test_mistakes_get_advice_and_leave_no_blank_figure(given, advice):
    with pytest.raises(PatternError, match=advice):
        gallery(given)
    assert not plt.get_fignums()


def test_an_endless_gallery_is_refused():
    with pytest.raises(LimitError, match="limit of 200"):
        gallery(itertools.repeat(Pattern()))
