"""What stands around the cells: sizes, underlines, titles, JSON, and a bounded grid."""

import json
import warnings

import pandas as pd
import pytest

from lifekit import Pattern, PatternError, load, parse, save
from tests.io.sweeps import crossed, slow
from tests.io.test_reading import BODY, CLEAN, GRID, HEADER, HOOK, PAIRS, ROWS, drawn, lines

pytestmark = pytest.mark.filterwarnings("error")

BODIES = [drawn("*", "."), drawn("1", "0"), drawn("#", "-", " "), lines(GRID), lines(GRID, " ")]
FRAME = pd.DataFrame(PAIRS, columns=["x", "y"])
RECORDS = [{"y": y, "x": x} for x, y in PAIRS]


def warning_of(text, cells=HOOK, **options):
    with pytest.warns(UserWarning) as caught:
        assert parse(text, **options).cells == cells
    return " ".join(str(warning.message) for warning in caught)


SIZES = ["3 5", "5 3", "3,5", "5 x 3", "3\n5", "3 5 100", "3", "3 5\n"]


@pytest.mark.parametrize(("size", "body"), crossed(SIZES, BODIES))
def test_a_size_above_the_cells_is_understood(size, body):
    assert parse(f"{size}\n{body}") == parse(f"!Name: Hook\n{size}\n{body}") == Pattern(HOOK)


@pytest.mark.parametrize("body", BODIES)
def test_other_numbers_above_the_cells_are_named(body):
    assert "line 2, '1'" in warning_of(f"3 5\n1\n{body}")


@pytest.mark.parametrize(
    ("side", "gap"), [(10, ""), (10, " "), (11, ","), pytest.param(1000, "", marks=slow)]
)
def test_a_size_of_ones_and_zeros_is_no_row(side, gap):
    rows = [gap.join("0" * (side - 1) + "1")] * side
    for size in [f"{side}", f"{side} {side}"]:
        assert parse("\n".join([size, *rows])).cells == {(side - 1, y) for y in range(side)}


def test_the_number_of_cells_above_pairs_is_understood():
    assert parse("6\n" + CLEAN["bare pairs"]) == Pattern(HOOK)
    for size in ["7", "9 9"]:
        assert f"line 1, '{size}'" in warning_of(f"{size}\n" + CLEAN["bare pairs"])


def test_a_row_that_could_be_a_size():
    assert parse("10\n" + "01\n" * 10).population == 11
    assert parse("10\n" + "011\n" * 4).population == 9
    with pytest.raises(PatternError, match="Line 1: '10' could be a size or a row"):
        parse("10\n" + "0000000001\n" * 9)


def test_a_size_that_does_not_fit_is_never_taken_in_silence():
    assert "line 1, '4 5'" in warning_of("4 5\n" + drawn("O", "."))
    with pytest.raises(PatternError, match="Line 1"):
        parse("4 5\n" + lines(GRID, " "))


@pytest.mark.parametrize("underline", ["----", "-----", "____", "=====", "-" * 30])
def test_an_underline_is_no_row(underline):
    assert "line 1, 'Hook'" in warning_of(f"Hook\n{underline}\n" + drawn("O", "."))


def test_a_dead_row_under_a_title_is_one():
    warning_of("Hook\n-----\n" + drawn("*", "-"), {(x, y + 1) for x, y in HOOK})
    assert parse("-----\n" + drawn("O", ".")) == Pattern(HOOK).shift(0, 1)


@pytest.mark.parametrize("title", ["boo!", "bob!", "2o$2o"])
@pytest.mark.parametrize(("body", "format"), [(BODIES[0], "plaintext"), (lines(GRID), "grid")])
def test_a_title_that_could_be_an_rle_needs_a_format(title, body, format):
    with pytest.raises(PatternError, match=f'format="{format}".*format="rle"|no meaning'):
        parse(f"{title}\n{body}")
    if title.endswith("!"):
        assert title in warning_of(f"{title}\n{body}", format=format)


def test_a_line_between_two_drawings_is_refused():
    with pytest.raises(PatternError, match=r"Line 4: .*a line between two"):
        parse(drawn("O", ".") + "-----\n" + drawn("O", "."))


@pytest.mark.parametrize("pair", [("██", "  "), ("##", ".."), ("▓▓", "░░"), ("11", "00")])
def test_two_characters_a_cell(pair):
    doubled = {(2 * x + half, y) for x, y in HOOK for half in (0, 1)}
    assert "two characters wide" in warning_of(drawn(*pair), doubled)
    p = parse(drawn(*pair), format="plaintext")
    assert Pattern.from_array(p.to_array()[:, ::2]) == Pattern(HOOK)


def test_cells_that_only_pair_up_by_chance(tmp_path):
    assert parse("##..##\n##..##").population == 8
    save(parse(drawn("OO", "..")), tmp_path / "wide.cells")
    assert load(tmp_path / "wide.cells").population == 12


CORNERS = {"T5,3": (-2, -1), "P5,0": (-2, -1), "T6,6": (-2, -1), "T20,20": (0, 0)}


@pytest.mark.parametrize(("body", "grid"), crossed(BODIES, CORNERS))
def test_a_drawing_on_a_bounded_grid(body, grid):
    """Golly centers an RLE of this size in the same way."""
    expected = Pattern(HOOK).shift(*CORNERS[grid]).with_rule(f"B3/S23:{grid}")
    assert parse(f"!Rule: B3/S23:{grid}\n{body}") == expected


@pytest.mark.parametrize(
    "text",
    [
        *(FRAME.to_json(orient=way) for way in ["records", "columns", "index", "table", "values"]),
        FRAME.to_json(orient="split", index=False),
        FRAME.to_json(orient="records", lines=True),
        FRAME.astype(float).to_json(orient="records", indent=2),
        json.dumps(FRAME.to_dict("list")),
        json.dumps([*({**each, "alive": True} for each in RECORDS), {"x": 9, "y": 9, "alive": 0}]),
        *(json.dumps({"board": {"cells": cells}}) for cells in [RECORDS, PAIRS, GRID, ROWS]),
        json.dumps([{"life": [[cell == 1 for cell in row] for row in GRID]}]),
        f"```json\n{json.dumps(RECORDS)}\n```",
    ],
)
def test_json(text):
    assert parse(text) == Pattern(HOOK)


def test_the_other_fields_of_a_json_object():
    p = parse(json.dumps({"name": "Hook", "rule": "B36/S23", "cells": PAIRS}))
    assert (p, p.name) == (Pattern(HOOK, rule="HighLife"), "Hook")
    assert "'size', 'x', 'y'" in warning_of(json.dumps({"size": [5, 3], "x": 1, "y": 2, "a": GRID}))
    assert parse(json.dumps({"x": 10**30, "y": -1})).cells == {(10**30, -1)}
    assert parse('{"a": [[0, 1], [1, 1]]}', format="grid").population == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps({"before": GRID, "after": GRID}), "either 'before' or 'after'"),
        (json.dumps({"title": "Nothing"}), "no cells"),
        (json.dumps([{"a": 1, "b": 2}]), "no cells"),
        (json.dumps({"a": [[0, 1], [1, 1]]}), "format="),
        (json.dumps({"rule": "B0/S8", "a": GRID}), "B0"),
        (json.dumps({"rule": {"born": [3, 6]}, "a": GRID}), "rule"),
        (json.dumps([*RECORDS, {"x": 1.5, "y": 0}]), "Row 7 of the JSON: .*'1.5'"),
        (json.dumps([*RECORDS, {"x": 1}]), "Row 7 of the JSON: .*empty"),
        (json.dumps([*RECORDS, {"X": 1, "Y": 2}]), "Row . of the JSON"),
        (json.dumps([*RECORDS, 5]), "isn't a row"),
        (json.dumps({"x": [1, 2, 3], "y": [1, 2]}), "Row 3 of the JSON"),
        ('{"x": 1, "y": 2}\n{"x": 3, "y"', "Line 2: .*cut off"),
        ('{"a":' * 100_000, "too deeply"),
        ("{'x': 1, 'y': 2}\n{'x': 3, 'y': 4}", "Line 1"),
    ],
    ids=lambda value: value[:30],
)
def test_json_that_is_refused(text, cause):
    with pytest.raises(PatternError, match=cause):
        parse(text)


@pytest.mark.parametrize("kind", CLEAN)
def test_a_clean_text_gives_no_warning_but_prose_around_a_block_does(kind):
    assert parse(CLEAN[kind]) == parse(f"```\n{CLEAN[kind]}```") == Pattern(HOOK)
    last = CLEAN[kind].count("\n") + 4
    message = warning_of(f"Look:\n```\n{CLEAN[kind]}```\nAny use?")
    assert f"line 1, 'Look:'; line {last}, 'Any use?'" in message


@pytest.mark.parametrize("kind", ["macrocell", "life105", "life106", "rle"])
def test_rows_above_a_header_are_named(kind):
    assert "line 1, '.O.O'" in warning_of(f".O.O\n{CLEAN[kind]}")


def test_after_an_rle_only_what_could_be_cells_is_named():
    assert parse(f"{HEADER}\n{BODY} Found in 1970.\n*****\nThanks!") == Pattern(HOOK)
    assert "line 3, 'x = 5" in warning_of(f"{HEADER}\n{BODY}\n{HEADER}\n{BODY}")
    assert "line 3, '.OO..'" in warning_of(f"{HEADER}\n{BODY}\n" + drawn("O", "."))


def test_a_long_footer_gives_a_short_warning_with_the_name_of_the_file(tmp_path):
    (tmp_path / "p.txt").write_text(drawn("O", ".") + "The end\n" * 1500)
    with warnings.catch_warnings(record=True, action="always") as caught:
        load(tmp_path / "p.txt")
    [message] = [str(warning.message) for warning in caught]
    assert message.startswith("'p.txt': Passed over line 4") and "and more" in message
    assert len(message) < 300
