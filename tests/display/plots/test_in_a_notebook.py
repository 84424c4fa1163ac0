"""What a real kernel sends for each cell."""

import base64
import io
import os
from importlib.util import find_spec

import pytest
from bs4 import BeautifulSoup
from jupyter_client.manager import start_new_kernel
from PIL import Image

SET_UP = """
import matplotlib.pyplot as plt
from ipywidgets import interact
from lifekit import animate, filmstrip, gallery, history, plot_history, show
from lifekit.classic import run_simulation
table = history("glider", 4)
"""


@pytest.fixture(scope="module")
def run():
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    manager, client = start_new_kernel(env=environment)

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]["evalue"]
        assert not [m["content"] for m in messages if m["content"].get("name") == "stderr"]
        return messages

    run(SET_UP)
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def shown(messages):
    return [
        m["content"]["data"]
        for m in messages
        if m["msg_type"] in ("display_data", "execute_result")
    ]


def pictures(messages):
    pngs = [data["image/png"] for data in shown(messages) if "image/png" in data]
    return [Image.open(io.BytesIO(base64.b64decode(png))) for png in pngs]


@pytest.mark.slow
@pytest.mark.parametrize(
    "call", ["show('glider')", "filmstrip('glider', 1)", "plot_history(table)"]
)
@pytest.mark.parametrize("cell", ["{}", "result = {}", "display({})", "r = {}; plt.show(); r"])
def test_a_figure_shows_exactly_once(run, call, cell):
    messages = run(cell.format(call))
    assert len(shown(messages)) == len(pictures(messages)) == 1


@pytest.mark.parametrize("call", ["show('glider')", "filmstrip('glider', n)"])
def test_a_figure_shows_once_for_each_move_of_a_slider(run, call):
    run(f"f = interact(lambda n=1: {call}, n=(0, 3))")
    for value in (2, 3):
        assert len(pictures(run(f"f.widget.children[0].value = {value}"))) == 1


@pytest.mark.slow
def test_figures_show_in_order_and_again_on_request(run):
    first, second = pictures(run("figure = plot_history(table)\nshow('glider')"))
    assert first.width > second.width
    assert len(pictures(run("figure"))) == 1
    assert len(pictures(run("display(figure); figure.suptitle('new'); display(figure)"))) == 2


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("show('glider')", "Glider: a grid with 5 cells in 3 × 3."),
        ("_ = gallery({'<\"$a$': 'block'})", '<"$a$: a grid with 4 cells in 2 × 2.'),
        (
            "_, (a, b) = plt.subplots(1, 2)\nshow('tub', ax=a)\nplot_history(table, ax=b)",
            "Tub: a grid with 4 cells in 3 × 3. Population: a curve of population over "
            "generations 0 to 4, between 5 and 5, ending at 5.",
        ),
    ],
    ids=["value", "at the end of the cell", "own axes"],
)
def test_a_figure_shows_once_with_words_for_a_screen_reader(run, code, words):
    (data,) = shown(run(code))
    (image,) = BeautifulSoup(data["text/html"], "html.parser").find_all()
    assert image["alt"] == words
    assert image["src"] == "data:image/png;base64," + data["image/png"]


def test_the_inline_backends_format_is_kept(run):
    run("%config InlineBackend.figure_formats = ['retina']")
    try:
        messages = run("show('glider')")
    finally:
        run("%config InlineBackend.figure_formats = ['png']")
    assert f'width="{pictures(messages)[0].width // 2}"' in shown(messages)[0]["text/html"]


def test_drawing_into_ones_own_axes(run):
    code = "_, axes = plt.subplots(1, 2)\nshow('glider', ax=axes[0])\nshow('block', ax=axes[1])"
    assert len(pictures(run(code))) == 1


def test_an_animation_is_its_only_output(run):
    (data,) = shown(run("animate('glider', 4, curve=True)"))
    assert "image/gif" in data["text/html"]
    assert not shown(run("animate('glider', 4)\nimport gc; _ = gc.collect()"))


def test_an_animation_still_exports_after_it_was_shown(run):
    run("a = animate('glider', 2); display(a)")
    run("assert a.to_jshtml().count('data:image/png') == 3")


def test_run_simulation_replaces_its_output(run):
    kinds = [m["msg_type"] for m in run("run_simulation({(0, 0)}, 2, 0)")]
    assert [kind for kind in kinds if kind in ("clear_output", "stream")][-2:] == [
        "clear_output",
        "stream",
    ]
    assert kinds.count("clear_output") == 3


@pytest.mark.parametrize(
    "call",
    ["show('glider')", "filmstrip('glider', 1)", "plot_history(table)", "animate('glider', 1)"],
)
def test_a_figure_shows_once_under_ipympl(run, call):
    if not find_spec("ipympl"):  # To import it would change the backend here.
        pytest.skip("ipympl is not installed")
    run("%matplotlib widget")
    try:
        assert len(shown(run(call))) == 1
    finally:
        run("plt.close('all')\n%matplotlib inline")
