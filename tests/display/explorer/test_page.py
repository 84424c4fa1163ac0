"""What a saved page holds. tests/browser/test_page.py has what it shows."""

import base64
import json
import re
import zlib

import numpy as np
import pytest

from lifekit import Pattern, explore, pattern, run, soup
from lifekit._display.explorer.page import export


class Page:
    def __init__(self, explorer, folder):
        explorer.save(folder / "demo.html")
        self.text = (folder / "demo.html").read_text("utf-8")
        saved = json.loads(re.search(r'id="exported">(.*?)</script>', self.text)[1])
        self.note, self.buffers = saved["note"], [base64.b64decode(b) for b in saved["buffers"]]
        content = json.loads(zlib.decompress(self.buffers[-1]))
        self.frames, self.events = content["frames"], content["tracks"][0]["events"]
        self.generations = [int(frame["generation"]) for frame in self.frames]

    def numbers(self, name, size):
        planes = np.frombuffer(zlib.decompress(self.buffers[self.events[name]]), np.uint8)
        return 256 ** np.arange(size) @ planes.reshape(size, -1)

    def cells(self, frame):
        lives = np.split(self.numbers("waits", 2), self.numbers("counts", 2).cumsum())
        alive = set()
        for number, waits in zip(self.numbers("cells", 4).cumsum().tolist(), lives, strict=False):
            if (waits.cumsum() <= frame).sum() % 2:
                x, y = map(int, self.events["tiles"][number // 4096])
                alive.add((64 * x + number % 64, 64 * y + number // 64 % 64))
        return alive


def test_a_page_holds_the_sliders_range_and_names_no_address(tmp_path):
    explorer = explore("r-pentomino", 69)
    explorer.generation = 500
    explorer.generation = 5
    page = Page(explorer, tmp_path)
    assert page.generations == list(range(70))
    assert page.frames[-1]["panels"][0]["population"] == "52"  # known-values.csv
    assert (explorer.generation, page.note) == (5, "")
    addresses = re.findall(r"https?://[^\s\"]+", page.text)
    assert addresses == ["http://www.w3.org/2000/svg"]  # a namespace, which nothing fetches


@pytest.mark.parametrize("far", [0, -(2**31) - 3, 10**30])
def test_a_page_holds_the_exact_cells_at_any_coordinates(far, tmp_path):
    start = pattern("r-pentomino").shift(far, -far) | Pattern([(500, 0), (501, 0), (502, 0)])
    page = Page(explore(start, 30), tmp_path)
    for frame, later in enumerate(run(start, 30)):
        assert page.cells(frame) == later.cells


@pytest.mark.parametrize("last", [99, 100, 598])
def test_a_long_range_takes_a_stride_that_lets_a_blinker_blink(last, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "MAX_PAGE_FRAMES", 100)
    monkeypatch.setattr(export, "_SAMPLED_FRAMES", 51)
    page = Page(explore("blinker", last), tmp_path)
    assert (page.generations[0], page.generations[-1]) == (0, last)
    assert len(page.generations) <= 100
    assert page.cells(0) != page.cells(1)
    stride = page.generations[1]
    assert f"one generation in {stride}," in page.note if last >= 100 else not page.note


def test_too_many_cells_are_thinned_out_in_time_and_stay_exact(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "MAX_PAGE_EVENTS", 5_000)
    monkeypatch.setattr(export, "_FEWEST_FRAMES", 5)
    page = Page(explore("pulsar", 200), tmp_path)
    assert 5 < len(page.frames) < 100
    assert "pictures" not in page.note
    assert page.cells(2) == pattern("pulsar").evolve(page.generations[2]).cells


def test_huge_generations_are_pictures_and_the_page_says_so(tmp_path):
    page = Page(explore("gosper glider gun", [0, 6 * 10**9]), tmp_path)
    assert ["image" in frame["panels"][0] for frame in page.frames] == [False, True]
    assert page.cells(0) == pattern("gosper glider gun").cells
    assert "only pictures of the generations with more than 5,000,000 cells" in page.note


def test_a_page_keeps_to_its_size(tmp_path, monkeypatch):
    limit = len(Page(explore("block", 1), tmp_path).text.encode()) + 50_000
    monkeypatch.setattr(export, "MAX_PAGE_BYTES", limit)
    page = Page(explore(soup(120, seed=1), 100), tmp_path)
    assert len(page.text.encode()) <= limit
    assert page.note


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "last", "population", "size"),
    [("r-pentomino", 1200, 116, 10**6), ("acorn", 5206, 633, 3 * 10**6)],  # known-values.csv
)
def test_the_classics_fit_whole(name, last, population, size, tmp_path):
    page = Page(explore(name, last), tmp_path)
    assert page.generations == list(range(last + 1))
    assert len(page.cells(last)) == population
    assert len(page.text.encode()) < size
