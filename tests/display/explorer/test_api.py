import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from lifekit import Box, Explorer, LimitError, Pattern, PatternError, explore, history, pattern
from lifekit._display.explorer.connection.still import still
from tests.tools import python


def test_only_the_documented_attributes_are_public():
    names = {name for name in dir(explore()) if not name.startswith("_")}
    assert names == {"pattern", "generation", "history", "save", "widget"}
    assert isinstance(explore(), Explorer)
    with pytest.raises(AttributeError):
        explore().generaton = 5


def test_outside_a_notebook_it_needs_no_widgets_and_prints_nothing():
    code = "import lifekit, sys; e = lifekit.explore('glider'); print('ipywidgets' in sys.modules)"
    assert python(code) == "False"


def test_pattern_and_history_follow_the_generation():
    explorer = explore("r-pentomino", 100)
    assert explorer.pattern == pattern("r-pentomino")
    assert len(explorer.history) == 1
    explorer.generation = 1103.0
    assert (explorer.generation, explorer.pattern.bbox) == (1103, Box(-240, -258, 501, 525))
    pd.testing.assert_frame_equal(explorer.history, history("r-pentomino", 1103))
    assert repr(explorer) == "<Explorer at generation 1,103: R-pentomino (116 cells in 501 × 525)>"


def test_on_a_torus_the_historys_density_is_the_grids_share():
    explorer = explore(pattern("glider").with_rule("B3/S23:T10,10"))
    assert explorer.history["density"].tolist() == [5 / 100]


def test_blank_is_empty():
    assert explore().pattern == Pattern()


@pytest.mark.parametrize("generation", [9_999, 10_000, 54_321])
def test_a_long_history_is_sampled_evenly(generation):
    explorer = explore("blinker")
    explorer.generation = generation
    rows = explorer.history.index
    assert (len(rows), rows[0], rows[-1]) == (10_000, 0, generation)
    assert np.ptp(np.diff(rows)) <= 1


def test_chosen_generations_are_the_start_and_the_rows():
    explorer = explore("glider", range(100, 200, 20))
    assert explorer.generation == 100
    for generation, rows in (150, [100, 120, 140, 150]), (140, [100, 120, 140]), (3, [3]):
        explorer.generation = generation
        assert explorer.history.index.tolist() == rows


def test_the_range_may_be_astronomical():
    explorer = explore("glider", 10**30)
    explorer.generation = 10**30
    assert explorer.pattern == pattern("glider").shift(10**30 // 4, 10**30 // 4)


def test_side_by_side_gives_dicts_by_label():
    explorer = explore({"one": "r-pentomino", 2: {(0, 0)}})
    explorer.generation = 69
    assert {label: p.population for label, p in explorer.pattern.items()} == {"one": 52, 2: 0}
    assert explorer.history[2]["population"].tolist() == [1] + [0] * 69


def test_a_function_replaces_the_rule_and_its_error_leaves_the_generation():
    explorer = explore([(0, 0)], using=lambda cells: {(x + 1, 1 // (5 - x)) for x, _ in cells})
    explorer.generation = 3
    assert explorer.pattern.cells == {(3, 0)}
    assert explorer.history["min_x"].tolist() == [0, 1, 2, 3]
    with pytest.raises(ZeroDivisionError):
        explorer.generation = 10
    assert explorer.generation == 3


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: explore("glidr"), "Did you mean"),
        (lambda: explore("glider.rle"), "load"),
        (lambda: explore("bo$2bo$3o!"), "parse"),
        (lambda: explore(np.eye(3)), "from_array"),
        (lambda: explore(100, "glider"), "first argument"),
        (lambda: explore("glider", -1), "backward"),
        (lambda: explore("glider", 2.5), "whole number"),
        (lambda: explore("glider", fps=0), "per second"),
        (lambda: explore("glider", fps="fast"), "per second"),
        (lambda: explore("glider", view="zoom"), "follow"),
        (lambda: explore("glider", using="B36/S23"), "with_rule"),
        (lambda: explore({}), "blank"),
        (lambda: explore({(0, 0): 1}), "live ones"),
        (lambda: explore([pattern("block"), pattern("boat")]), "label them"),
        (lambda: explore(["block", "boat"]), "label them"),
        (lambda: Explorer("glider"), "explore"),
        (lambda: setattr(explore(), "generation", -1), "backward"),
        (lambda: explore().save("glider.rle"), "explorer.pattern"),
        (lambda: explore().save("x.gif"), r"animate\(explorer.pattern, 100\).save"),
        (lambda: explore({"a": "block"}).save("x.png"), r"show\(explorer.pattern\[label\]\)"),
        (lambda: explore().save("no/such/folder/demo.html"), "no folder"),
    ],
)
def test_mistakes_are_explained(mistake, words):
    with pytest.raises(PatternError, match=words):
        mistake()


def test_too_many_panels_are_refused():
    with pytest.raises(LimitError, match="limit of 6"):
        explore(dict.fromkeys(range(7), "block"))


def test_a_failed_save_leaves_the_old_page(tmp_path):
    (tmp_path / "demo.html").write_text("old")
    with pytest.raises(PatternError, match="returned None"):
        explore("glider", using=lambda cells: None).save(tmp_path / "demo.html")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_label_stays_text(tmp_path):
    label = "</title></script><script>alert(1)</script>\n\x1b[31m"
    explorer = explore({label: "block"}, 1)
    explorer.save(tmp_path / "demo.html")
    for text in (
        (tmp_path / "demo.html").read_text("utf-8"),
        still(explorer._session, "x")["text/html"],
    ):
        assert "<script>alert" not in text
        assert "&lt;script&gt;alert" in text
    assert repr(explorer).isprintable()


def test_the_widgets_generation_is_observed_and_set():
    explorer, heard = explore("r-pentomino"), []
    explorer.widget.observe(lambda change: heard.append(explorer.pattern.population), "generation")
    explorer.widget.generation = 69
    explorer.generation = 10**30
    assert (heard, explorer.widget.generation) == ([52, 116], 10**30)
    with pytest.raises(PatternError, match="backward"):
        explorer.widget.generation = -1
    assert explorer.widget.generation == explorer.generation == 10**30


def test_the_widget_is_displayed_with_the_metadata_that_colab_needs(monkeypatch):
    colab = SimpleNamespace(enable_custom_widget_manager=lambda: None)
    colab._widgets = SimpleNamespace(_installed_url="manager.js")
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda data, **options: shown.append(options))
    explore().widget._ipython_display_()
    assert "manager.js" in str(shown[0]["metadata"])
