"""Each recipe of docs/recipes.md runs, with its assertions, and makes the picture on the page."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.tools import program

BOOK = runpy.run_path(str(Path(__file__).parents[3] / "docs/recipes/remake.py"))


def blurred_last_frame(image):
    image.seek(image.n_frames - 1)
    return np.asarray(image.convert("RGB").resize((24, 12), Image.Resampling.BOX), float)


@pytest.mark.slow
@pytest.mark.parametrize("name", BOOK["RECIPES"])
def test_a_recipe_makes_its_picture(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if "worksheet(" in BOOK["RECIPES"][name]:
        program("pdftoppm")
    with Image.open(BOOK["make_picture"](name)) as made, Image.open(BOOK["FOLDER"] / name) as kept:
        assert (made.size, made.n_frames) == (kept.size, kept.n_frames)
        difference = np.abs(blurred_last_frame(made) - blurred_last_frame(kept))
    assert difference.mean() < 4  # Fonts differ a little.


def test_every_example_is_a_recipe_or_a_doctest():
    page = BOOK["PAGE"]
    assert page.count("```python") == 1 + len(BOOK["RECIPES"]) + page.count("```python\n>>>")


def test_every_picture_has_a_recipe_and_is_small():
    pictures = [file for file in BOOK["FOLDER"].iterdir() if file.suffix in (".png", ".gif")]
    assert {file.name for file in pictures} == set(BOOK["RECIPES"])
    assert max(file.stat().st_size for file in pictures) < 300_000
