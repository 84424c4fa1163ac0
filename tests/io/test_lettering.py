"""Words as cells."""

import string
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from lifekit import LimitError, PatternError, parse, text
from lifekit._io import outlines

DEJAVU = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
needs_shaping = pytest.mark.skipif(
    matplotlib.__version_info__ < (3, 11), reason="this matplotlib doesn't join letters"
)


def test_a_name():
    drawing = """
        .OOO.....O.....
        O...O....O.....
        O...O..OOO..OO.
        OOOOO.O..O....O
        O...O.O..O..OOO
        O...O.O..O.O..O
        O...O..OOO..OOO
    """
    assert text("Ada") == parse(drawing)
    assert text("Ada\nLovelace").name == "Ada Lovelace"


def test_every_ascii_character_is_small_and_distinct():
    characters = string.ascii_letters + string.digits + string.punctuation
    drawn = {text(f"H{character}") for character in characters}
    assert len(drawn) == len(characters)
    assert {p.bbox.height for p in drawn} == {7, 8, 9}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_lines_and_spaces(newline):
    assert text(f"A{newline}{newline}B{newline}") == text("A") | text("B").shift(0, 22)
    assert text("A B") == text("A") | text("B").shift(10, 0)


def test_tall_lines_do_not_touch():
    lines = text("gy\nÅẪ")
    assert lines.population == text("gy").population + text("ÅẪ").population
    assert not lines.to_array()[text("gy").bbox.height].any()


def test_accents():
    assert text("é") == text("e\u0301") == parse("..O\n.O.\n\n.OO\nO..O\nOOOO\nO\n.OOO")
    assert text("ï") == parse("O.O\n\n.O\n.O\n.O\n.O\n.O")
    assert text("ç") == text("c") | parse("bo$2o!").shift(1, 5)
    assert text("\u0301 \u0301").population == 4


@pytest.mark.parametrize("letter", "ЖЯбωΩ★Þ")
def test_an_outline_agrees_with_freetype(letter):
    """FreeType draws the letter large, and that picture is shrunk to the size of ours."""
    picture = Image.new("L", (400, 400))
    ImageDraw.Draw(picture).text((50, 50), letter, 255, ImageFont.truetype(DEJAVU, 240))
    ours = text(letter).to_array()
    shrunk = picture.crop(picture.getbbox()).resize(ours.shape[::-1], Image.Resampling.BOX)
    assert np.corrcoef(ours.ravel(), np.ravel(shrunk))[0, 1] > 0.7


def test_matplotlibs_font_gives_the_same_cells_everywhere():
    """matplotlib 3.9 with FreeType 2.6, and 3.11 with FreeType 2.14, both gave these."""
    assert text("Жω") == parse(
        "2o4b2o4b2o$b2o3b2o4bo$2b2o2b2o3b2o$3b2ob2o2b2o6bo6b2o$4b4ob2o6b2o7bo$"
        "3b9o5b2o7bo$2b2o2b3o2bo5b2o3bo3b2o$2bo3b2o3b2o4b2o3bo3b2o$b2o3b2o4b2o"
        "3b2o2b2o3bo$2o4b2o5bo3b2o2b3ob2o$o5b2o5b2o3b4ob3o!"
    )


@needs_shaping
def test_hebrew_runs_from_right_to_left_and_numbers_do_not():
    assert outlines.glyphs("אב 12 גד!") == [
        glyph for piece in ["!", "גד", " ", "1", "2", " ", "אב"] for glyph in outlines.glyphs(piece)
    ]
    assert outlines.glyphs("a אב גד b") == [
        glyph for piece in ["a ", "גד", " ", "אב", " b"] for glyph in outlines.glyphs(piece)
    ]
    # The tall lamed is written first, and so stands on the right.
    word = text("לם").to_array()
    assert word[0].argmax() > word.shape[1] // 2


@needs_shaping
def test_arabic_letters_join():
    assert text("ببب").to_array().any(axis=0).all()
    assert not text("ب\u200cب\u200cب").to_array().any(axis=0).all()


def test_an_installed_font_serves_what_matplotlibs_lack(monkeypatch):
    expected = text("Ж")
    monkeypatch.setattr(outlines, "_SHIPPED_FONTS", ["cmr10.ttf"])
    monkeypatch.setattr(outlines, "_installed_fonts", lambda: [str(DEJAVU)])
    outlines._glyph.cache_clear()
    assert text("Ж") == expected


def test_what_only_chooses_a_style_is_not_drawn():
    assert text("★\ufe0f\u200b") == text("★")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("A\U0010fffdB", r"'\\U0010fffd' \(U\+10FFFD\)"),
        ("A\x07", r"U\+0007"),
        ("A\ud800", r"U\+D800"),
        ("", "nothing to draw"),
        (" \n", "nothing to draw"),
        (2024, r"str\(2024\)"),
    ],
    ids=ascii,
)
def test_a_refusal_names_the_cause(words, cause):
    with pytest.raises(PatternError, match=cause):
        text(words)


def test_too_long_a_text():
    with pytest.raises(LimitError, match="20,000"):
        text("a" * 20_001)


@pytest.mark.parametrize(
    "words", ["a" + "\u0301" * 2000, "Ж" + "\u0301\u200b" * 2000], ids=["own", "outline"]
)
def test_too_many_accents_on_one_letter(words):
    with pytest.raises(LimitError, match="30 accents"):
        text(words)
    assert text("a" + "\u0301" * 30).population == text("a").population + 30 * 2


@pytest.mark.parametrize("words", ["ببب", "\U0010fffd"], ids=["joined", "no font"])
def test_a_browser_is_told_to_install_nothing(words, monkeypatch):
    monkeypatch.setattr(matplotlib, "__version_info__", (3, 10, 0))
    outlines._glyph.cache_clear()
    with pytest.raises(PatternError, match=r", or .*install"):
        text(words)
    monkeypatch.setattr(sys, "platform", "emscripten")
    with pytest.raises(PatternError, match=r"Leave it out, or draw it .* use load\(path\)\.$"):
        text(words)
