import base64
import io
import itertools
import re
import subprocess
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from lifekit import (
    Box,
    LimitError,
    Pattern,
    PatternError,
    filmstrip,
    parse,
    pattern,
    show,
    soup,
    step,
)
from lifekit._display import captions, colors, raster, thumbnail
from lifekit._display.shading import Coloring
from lifekit._life.pattern import store_of
from tests.display.plots.looking import (
    GLIDER,
    HOSTILE,
    color_at,
    dark,
    dark_cells,
    drawn,
    legend_of,
    printed,
    three_by_three,
)
from tests.tools import program


def tick_labels(axis):
    axis.figure.canvas.draw()
    return {label.get_text(): label.get_position() for label in axis.get_ticklabels()}


@pytest.mark.parametrize("p", [GLIDER.shift(-7, 3), soup(30, 20, seed=1), Pattern()])
def test_cells_are_square_and_where_their_coordinates_say(p):
    ax = show(p)
    assert dark_cells(ax) == p.cells
    (x0, y0), (x1, y1) = ax.transData.transform([(0, 0), (1, 1)])
    assert x1 - x0 == pytest.approx(y0 - y1)
    assert y1 < y0


def test_a_box_shows_just_that_part_in_the_axes_given():
    _, (_, right) = plt.subplots(1, 2)
    assert show("glider", box=(1, 1, 4, 3), ax=right) is right
    assert (right.get_xlim(), right.get_ylim()) == ((0.5, 4.5), (3.5, 0.5))
    assert dark_cells(right) == {(2, 1), (1, 2), (2, 2)}
    assert len(plt.get_fignums()) == 1


@pytest.mark.parametrize("p", [GLIDER, soup(10, seed=1)])
def test_a_small_picture_numbers_every_row_and_column(p):
    ax = show(p)
    assert {x for x, _ in p} <= set(ax.get_xticks())
    assert {y for _, y in p} <= set(ax.get_yticks())


def test_grid_lines_only_when_close():
    assert show(GLIDER).collections
    assert not show(soup(300, seed=1)).collections


@pytest.mark.parametrize("far", [700, 10**6, 10**30, 10**400])
def test_a_lone_cell_is_seen_from_any_distance(far):
    ax = show(soup(20, seed=1) | Pattern([(far, far // 2)]))
    pixels = drawn(ax.figure)
    x0, y0, x1, y1 = ax.bbox.extents.astype(int)
    inside = pixels[-y1 + 3 : -y0 - 3, x0 + 3 : x1 - 3].mean(axis=2) < 200
    assert inside[:60, :60].sum() >= 4
    assert inside[-60:, -60:].sum() >= 4


def test_denser_is_darker():
    p = soup(1000, density=0.1, seed=1) | soup(1000, density=0.6, seed=2).shift(1000, 0)
    squares, _ = raster.shades(Coloring(None, store_of(p)), p.bbox, 200)
    half = squares.shape[1] // 2
    assert 0 < squares[:, :half].mean() < 0.7 * squares[:, half:].mean()


def test_a_trillion_cells_are_drawn_without_listing_them():
    ax = show(pattern("gosper-glider-gun").evolve(6 * 10**12))
    assert "1,000,000,000,036 cells" in ax.get_title()
    assert "10¹²" in tick_labels(ax.xaxis)
    assert np.asarray(ax.images[0].get_array()).diagonal()[20:-20].all()


def test_far_ticks_count_from_an_exact_origin():
    ax = show(GLIDER.shift(10**30, -123456789012345678901234567890))
    assert ax.get_xlabel() == "x − 10³⁰"
    assert ax.get_ylabel() == "y + 123,456,789,012,345,678,901,234,567,900"
    assert dark_cells(ax) == GLIDER.shift(0, 10).cells
    assert tick_labels(ax.yaxis)["10"][1] == 10


@pytest.mark.parametrize(
    ("n", "text"),
    [(-1234, "−1,234"), (15 * 10**20, "1.5×10²¹"), (10**30 + 1, "≈10³⁰"), (10**5000, "10⁵⁰⁰⁰")],
    ids=range(4),
)
def test_a_rounded_number_says_so(n, text):
    assert captions.number(n) == text


@pytest.mark.parametrize("rule", ["B3/S23:T20,10", "B3/S23:P20,10", "B3/S23:P20,0"])
def test_a_bounded_grid_shows_its_edge(rule):
    p = GLIDER.with_rule(rule)
    edge = np.multiply(to_rgb(colors.LIGHT.edge), 255).round()
    ax = show(p)
    for pixels in (drawn(ax.figure), Image.open(io.BytesIO(thumbnail.png(p))).convert("RGB")):
        assert (np.asarray(pixels) == edge).all(axis=2).sum() > 100
    assert ax.patches[-1].get_bbox().intervalx.tolist() == [-10.5, 9.5]
    assert rule in ax.get_title()


@pytest.mark.parametrize("box", [None, Box(0, 0, 5000, 1)])
def test_a_thin_pattern_is_visible(box):
    ax = show([(x, 0) for x in range(5000)], box=box)
    assert dark(drawn(ax.figure)).sum(axis=1).max() > 600


def test_a_name_stays_text():
    p = Pattern(GLIDER, name=HOSTILE)
    ax, strip = show(p), filmstrip(p, 1)
    assert "$x^$ <script> [31m" in printed(ax.figure) & printed(strip)
    page = p._repr_mimebundle_()["text/html"]
    assert "&lt;script&gt;" in page and "<script" not in page and "\x1b" not in page


def test_the_notebook_picture_is_small_and_the_right_way_round():
    bundle = GLIDER._repr_mimebundle_()
    png = base64.b64decode(bundle["image/png"])
    assert three_by_three(Image.open(io.BytesIO(png)).convert("RGB")) == GLIDER.cells
    assert 'alt="glider: a grid with 5 cells in 3 × 3"' in bundle["text/html"]
    assert len(png) < 1000
    assert len(thumbnail.png(soup(512, seed=1))) < 30_000
    assert "no live cells" in Pattern()._repr_mimebundle_()["text/html"]


def test_a_filmstrip_shares_its_view_so_that_movement_shows():
    axes, cells = filmstrip("glider", 4).axes, GLIDER.cells
    assert [ax.get_title() for ax in axes] == [f"Generation {n}" for n in range(5)]
    assert len({(ax.get_xlim(), ax.get_ylim()) for ax in axes}) == 1
    for ax in axes:
        assert dark_cells(ax) == cells
        cells = step(cells)


def test_frames_far_apart_get_their_own_views():
    figure = filmstrip(GLIDER, [0, 400], using=lambda cells: {(x + 1, y) for x, y in cells})
    assert dark_cells(figure.axes[1]) == GLIDER.shift(400, 0).cells
    assert np.ptp(figure.axes[1].get_xlim()) < 10


def test_a_pattern_that_dies_still_has_its_frames():
    assert [ax.get_xlabel() for ax in filmstrip([(0, 0)], 1).axes] == ["1 cell", "no live cells"]


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: show("glidr"), "Did you mean"),
        (lambda: show("glider.rle"), "load"),
        (lambda: show("bo$2bo$3o!"), "parse"),
        (lambda: show(np.eye(3)), "from_array"),
        (lambda: show(GLIDER, box=10), "Box"),
        (lambda: show({(0, 0): pd.NA}), "empty cell is 0 or None"),
        (lambda: show(GLIDER, counts=pd.NA), "True or False"),
        (lambda: filmstrip(GLIDER, 2, view="near"), "follow"),
        (lambda: filmstrip(soup(99, seed=1), 1, counts=True), r"view=Box\("),
        (lambda: filmstrip([{(0, 0): 2}], counts=True), "not for states"),
        (lambda: show(GLIDER, color="reed"), "crimson"),
        (lambda: show(GLIDER, color="age"), "filmstrip"),
        (lambda: show(GLIDER, labels=["a"]), "True or False"),
        (lambda: filmstrip(GLIDER, 2, color=["red", "blue"]), "trail"),
        (lambda: show(GLIDER, box=(0, 0, 0, 5)), "1 or more"),
        (lambda: show(GLIDER, ax=[None, None]), r"axes\[0\]"),
        (lambda: filmstrip(4, "glider"), "comes first"),
        (lambda: filmstrip(GLIDER, -1), "backward"),
        (lambda: filmstrip(GLIDER, 2.5), "whole number"),
        (lambda: filmstrip(GLIDER, 2, using=lambda cells: None), "return"),
    ],
)
def test_mistakes_get_advice_and_leave_no_blank_figure(mistake, advice):
    with pytest.raises(PatternError, match=advice):
        mistake()
    assert not plt.get_fignums()


def test_too_many_frames_suggest_a_stride():
    with pytest.raises(LimitError, match=r"range\(0, 1000001, \d+\)"):
        filmstrip(GLIDER, 1e6)


def test_patterns_in_colors_overlay():
    ax = show(GLIDER, color="red")
    show(GLIDER.shift(10, 1), color=(0, 0, 1), ax=ax)
    show([(1, 0)], color=("white", 0), ax=ax)
    seen = [color_at(ax, cell) for cell in [(2, 2), (12, 3), (0, 0), (1, 0)]]
    assert seen == ["#ff0000", "#0000ff", "#ffffff", "#ff0000"]
    assert "cells" not in ax.get_title()


def test_a_filmstrip_colors_cells_as_its_legend_says():
    figure = filmstrip("blinker", 1, color="changes")
    named = {color: label for label, color in legend_of(figure).items()}
    seen = [named[color_at(figure.axes[1], cell)] for cell in [(1, -1), (1, 0), (0, 0)]]
    assert seen == ["just born", "survived", "just died"]


def test_a_trail_stays_in_sight():
    last = filmstrip(GLIDER, [0, 400], color="trail").axes[-1]
    assert last.get_xlim()[0] < 0 and last.get_xlim()[1] > 102


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["png", "pdf", "svg"])
def test_a_saved_figure_has_every_cell(suffix, tmp_path):
    p, file = pattern("r-pentomino").evolve(1103), tmp_path / f"ash.{suffix}"
    ax = show(p, box=p.bbox)
    ax.set(title="")
    ax.set_axis_off()
    ax.figure.savefig(file, dpi=300 if suffix == "png" else None)
    if suffix == "pdf":
        subprocess.run(
            [program("pdftoppm"), "-r", "550", "-png", "-singlefile", file, file], check=True
        )
        file = f"{file}.png"
    elif suffix == "svg":
        file = io.BytesIO(base64.b64decode(re.search(r'base64,([^"]*)', file.read_text())[1]))
    pixels = np.asarray(Image.open(file).convert("RGBA"))
    marks = dark(pixels) & (pixels[..., 3] > 0)
    rows, columns = (
        (low + (np.arange(cells) + 0.5) * (high + 1 - low) / cells).astype(int)
        for places, cells in zip(np.nonzero(marks), (525, 501), strict=True)
        for low, high in [(places.min(), places.max())]
    )
    assert np.array_equal(marks[np.ix_(rows, columns)], p.to_array())


def test_zooming_in_brings_out_the_cells():
    ax = show(GLIDER | Pattern([(10**6, 10**6)]))
    ax.set(xlim=(-1.5, 4.5), ylim=(4.5, -1.5))
    assert dark_cells(ax) == GLIDER.cells


def label_boxes(ax):
    drawn(ax.figure)
    shown = [text for text in ax.texts if text.get_visible() and text.get_text()]
    return [(text.get_text(), text.get_window_extent()) for text in shown]


def test_labels_name_every_object_and_cover_nothing():
    p = pattern("r-pentomino").evolve(1103)
    ax = show(p, labels=True)
    names, boxes = zip(*label_boxes(ax), strict=True)
    # The R-pentomino's published census
    counts = {"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}
    assert Counter(names) == counts
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert not any(box.count_contains(ax.transData.transform(list(p))) for box in boxes)


def test_labels_know_a_methuselah_and_names_beyond_the_catalog():
    scene = pattern("r-pentomino").rotate() | parse("xs7_3lo").shift(20, 0)
    assert {name for name, _ in label_boxes(show(scene, labels=True))} == {
        "r-pentomino",
        "Long snake",
    }


@pytest.mark.slow
def test_objects_without_room_for_a_label_are_counted():
    blocks = [(5 * i + x, 5 * j + y) for i, j, x, y in np.ndindex(13, 13, 2, 2)]
    *named, (note, _) = label_boxes(show(blocks, labels=True))
    assert note == f"No room to name {169 - len(named)} more"


def test_no_label_is_made_up_from_a_piece_of_a_long_object():
    # A long barge: two diagonals of cells, and a still life at any length
    barge = [cell for i in range(200) for cell in ((i + 1, i), (i, i + 1))]
    assert step(set(barge)) == set(barge)
    assert label_boxes(show(barge, box=(0, 0, 10, 10), labels=True)) == []


def test_labels_name_what_a_box_cuts_even_in_a_huge_pattern():
    huge = pattern("gosper-glider-gun").evolve(10**12) | pattern("pond").shift(-99, 0)
    assert [name for name, _ in label_boxes(show(huge, box=(-107, -4, 10, 12), labels=True))] == [
        "pond"
    ]
    with pytest.raises(LimitError, match="crop"):
        show(huge, labels=True)
