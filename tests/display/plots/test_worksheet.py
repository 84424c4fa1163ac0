"""`worksheet`, read back from the PDF as a printer and a photocopier would see it."""

import itertools
import re
import subprocess

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from lifekit import Box, LimitError, Pattern, PatternError, pattern, step, worksheet
from tests.display.plots.looking import GLIDER
from tests.tools import program

DPI = 150
ROW = Pattern([(x, 0) for x in range(5)])  # It grows by a row on each side, twice.


def words(pdf):
    command = [program("pdftotext"), "-layout", pdf, "-"]
    return subprocess.check_output(command, encoding="utf-8").split("\f")[:-1]


def photocopy(pdf, page):
    """Return where a page is black, on a machine that knows no gray."""
    options = ["-gray", "-r", str(DPI), "-f", str(page), "-singlefile"]
    subprocess.run([program("pdftoppm"), *options, pdf, pdf], check=True)
    with Image.open(f"{pdf}.pgm") as picture:
        return np.asarray(picture) < 128


def grids(black):
    """Return the pixels of each grid, in the order of reading."""
    parts = ndimage.find_objects(ndimage.label(black)[0])
    return [black[part] for part in parts if min(black[part].shape) > DPI / 2]


def shape_of(empty):
    """Return the rows and columns of an empty grid, by counting the lines that cross it."""
    return tuple(ndimage.label(empty.mean(axis=axis) > 0.9)[1] - 1 for axis in (1, 0))


def cells_of(grid, rows, columns):
    """Look near each cell's corner, where no digit is."""
    side = len(grid) / rows
    places = itertools.product(range(columns), range(rows))
    return {(x, y) for x, y in places if grid[int((y + 0.15) * side), int((x + 0.15) * side)]}


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    pdf = tmp_path_factory.mktemp("quiz") / "quiz.pdf"
    with plt.style.context("dark_background"):
        worksheet({"Ana $x^$": ROW, "Ben": GLIDER.with_rule("B36/S23:T6,5")}, pdf)
    assert not plt.get_fignums()
    return pdf


def test_the_students_pages_come_first_and_give_nothing_away(quiz):
    pages = words(quiz)
    headings = [page.strip().splitlines()[0] for page in pages]
    assert headings == ["Ana $x^$", "Ben", "Key: Ana $x^$", "Key: Ben"]
    assert "3 or 6 live neighbors" in pages[1] and "wrap around" in pages[1]
    assert not re.search(r"\d +\d", pages[0])


def test_a_photocopy_has_room_for_a_pencil_and_for_all_that_is_born(quiz):
    black = photocopy(quiz, 1)
    start, *empty = grids(black)
    rows, columns = shape_of(empty[0])
    assert len(empty) == 2 and len(start) / rows >= DPI / 4
    assert not any(cells_of(grid, rows, columns) for grid in empty)

    cells = cells_of(start, rows, columns)
    assert Pattern(cells).canonical() == ROW.canonical()
    for key in grids(photocopy(quiz, 3)):
        assert cells_of(key, rows, columns) == cells
        cells = step(cells)

    # A4 is 8.27 inches wide and Letter is 11 high. Printers need up to half an inch of margin.
    assert black.shape == pytest.approx((11 * DPI, 8.27 * DPI), abs=1)
    assert black[DPI // 2 : -DPI // 2, DPI // 2 : -DPI // 2].sum() == black.sum()


def test_a_key_has_the_counts_and_a_torus_is_whole(quiz):
    assert re.search(r"1 +1 +2 +2 +2 +1 +1", words(quiz)[2])  # along the row of five
    assert shape_of(grids(photocopy(quiz, 2))[1]) == (5, 6)


def test_a_large_pattern_is_refused_with_a_size_that_will_do(tmp_path):
    pdf = tmp_path / "quiz.pdf"
    for large in pattern("pulsar"), GLIDER | GLIDER.shift(10**400, 0):
        with pytest.raises(LimitError, match=r"Ben: .*up to 9 × 12 cells"):
            worksheet({"Ana": GLIDER, "Ben": large}, pdf)
    assert not pdf.exists()
    # Under this rule, a pattern grows as fast as any can.
    worksheet([Pattern([(0, 0), (8, 11)], rule="B1/S")], pdf)
    assert "Name: ___" in words(pdf)[0]
    assert shape_of(grids(photocopy(pdf, 1))[1]) == (16, 13)


@pytest.mark.parametrize(
    ("patterns", "name", "generations", "advice"),
    [
        ("glider", "a.pdf", 2, "in a list"),
        ([], "a.pdf", 2, "no patterns"),
        ([GLIDER, GLIDER.crop(Box(9, 9, 1, 1))], "a.pdf", 2, "Sheet 2: .*live cells"),
        ([{(0, 0): "red"}], "a.pdf", 2, "no states"),
        ([GLIDER], "a.png", 2, "PDF"),
        ([GLIDER], "nowhere/a.pdf", 2, "folder"),
        ([GLIDER], "a.pdf", 0, "1 or more"),
        ([GLIDER], "a.pdf", 10**9, "fewer"),
    ],
)
def test_mistakes_get_advice_and_write_nothing(patterns, name, generations, advice, tmp_path):
    with pytest.raises(PatternError, match=advice):
        worksheet(patterns, tmp_path / name, generations=generations)
    assert not list(tmp_path.iterdir())
