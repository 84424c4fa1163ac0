"""Remake the pictures of docs/recipes.md by running its recipes: all, or those that are named.

A recipe is a block of code that is followed by its picture. For a PNG, that is the figures that the
code made, or else the first page and its key in the PDF of that name, which needs pdftoppm. For a
GIF, it is the file of that name that the code saved.
"""

import contextlib
import io
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

FOLDER = Path(__file__).resolve().parent
PAGE = FOLDER.with_suffix(".md").read_text("utf-8")

_CODE = r"```python\n([^`]*)```"
_PICTURE = r"!\[.*\]\(recipes/(.*)\)"
IMPORTS = re.findall(_CODE, PAGE)[0]
RECIPES = {name: code for code, name in re.findall(rf"{_CODE}\s+{_PICTURE}", PAGE)}

_PAGE_DPI = 45  # Two whole pages would be too large at the usual 100.
_COLORS = 96  # These keep the files small.


def make_picture(name: str) -> Path:
    """Run a recipe in the current folder, and return the file that its picture is in."""
    exec(IMPORTS + RECIPES[name], {})
    if name.endswith(".png"):
        parts = _figures() or _pages(Path(name).with_suffix(".pdf"))
        picture = Image.fromarray(np.hstack([np.asarray(part.convert("RGB")) for part in parts]))
        picture.quantize(_COLORS, Image.Quantize.MAXCOVERAGE, kmeans=1).save(name, optimize=True)
    plt.close("all")
    return Path(name)


def _figures() -> list[Image.Image]:
    pictures: list[Image.Image] = []
    for figure in map(plt.figure, plt.get_fignums()):
        if not hasattr(figure, "_animation"):
            file = io.BytesIO()
            figure.savefig(file, dpi=100)
            pictures.append(Image.open(file))
    return pictures


def _pages(pdf: Path) -> list[Image.Image]:
    subprocess.run(["pdftoppm", "-png", "-r", str(_PAGE_DPI), pdf, "page"], check=True)
    pages = sorted(Path().glob("page-*.png"))
    return [Image.open(pages[0]), Image.open(pages[len(pages) // 2])]


if __name__ == "__main__":
    plt.switch_backend("agg")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in sys.argv[1:] or RECIPES:
            shutil.copyfile(make_picture(name), FOLDER / name)
