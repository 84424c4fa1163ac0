"""The saved notebooks make decks that a teacher can project."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert import SlidesExporter
from nbformat import v4

from course import refresh, slides

each_lesson = pytest.mark.parametrize(
    "path", sorted(refresh.NOTEBOOKS.glob("[0-9]*.ipynb")), ids=lambda path: path.stem
)


def slide_types(notebook):
    return [cell.metadata.slideshow.slide_type for cell in notebook.cells]


def test_a_heading_or_a_full_slide_starts_a_new_one():
    ten_lines = "x = 1\n" * 10  # Two such cells fit under a heading, and three don't.
    notebook = v4.new_notebook()
    notebook.cells = [
        v4.new_markdown_cell("## One"),
        *(v4.new_code_cell(ten_lines) for _ in range(3)),
        v4.new_code_cell("# A comment is no heading."),
        v4.new_markdown_cell("### Two"),
        v4.new_markdown_cell("<small>Sources</small>"),
    ]
    slides.mark(notebook)
    expected = ["slide", "fragment", "fragment", "slide", "fragment", "slide", "notes"]
    assert slide_types(notebook) == expected


@each_lesson
def test_the_saved_marks_are_up_to_date(path):
    notebook = nbformat.read(path, 4)
    saved = slide_types(notebook)
    slides.mark(notebook)
    assert saved == slide_types(notebook)


@each_lesson
def test_no_passage_of_text_is_taller_than_a_slide(path):
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "markdown":
            too_tall = slides.height(cell) > slides.SLIDE_HEIGHT
            assert not too_tall, f"Split this with a heading:\n{cell.source[:80]}"


def test_in_a_deck_a_prediction_shows_before_its_answer():
    html, _ = SlidesExporter().from_filename(refresh.NOTEBOOKS / "01-the-rules.ipynb")
    deck = BeautifulSoup(html, "html.parser")
    assert any("--jp-code-font-size" in style.string for style in deck.main.find_all("style"))
    predictions = [h for h in deck.find_all("h3") if "Predict, then run" in h.text]
    assert len(predictions) == 2
    for heading in predictions:
        slide = heading.find_parent("section")
        assert not heading.find_parent(class_="fragment")
        answers = slide.select(".jp-CodeCell, details")
        assert answers
        assert all(answer.find_parent(class_="fragment") for answer in answers)
