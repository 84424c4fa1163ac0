"""No edit drops anything in silence, and a drawing is kept."""

import base64
import os
import random

import pytest

from lifekit import Pattern, PatternError, explore, load, parse, pattern, save, soup, step
from tests.display.explorer.test_requests import Browser

TORUS = pattern("glider").with_rule("B3/S23:T12,12")
DOT = {"cells": [["5", "5"]], "alive": True}
RANDOM_MAP = "MAP" + base64.b64encode(b"\0" + random.Random(1).randbytes(63)).decode().rstrip("=")


def selection(*box, number=1):
    return {"number": number, "panel": 0, "box": [str(n) for n in box]}


@pytest.mark.parametrize(
    ("typed", "rule", "said"),
    [
        ("HighLife", "B36/S23:T12,12", True),
        ("b2/s", "B2/S:T12,12", True),
        ("Life", "B3/S23:T12,12", True),
        ("B3/S23", "B3/S23", False),
        ("HighLife:P9,9", "B36/S23:P9,9", False),
    ],
)
def test_a_rule_keeps_the_grid_unless_that_is_deleted_or_replaced(typed, rule, said):
    browser = Browser(explore(TORUS))
    assert ("grid is kept" in browser.ask("rule", rule=typed).get("note", "")) == said
    assert browser.explorer.pattern == TORUS.with_rule(rule)


def test_a_stamp_that_would_wrap_onto_itself_is_refused():
    browser = Browser(explore(TORUS))
    reply = browser.ask("stamp", cells=list(pattern("gosper-glider-gun")), x="0", y="0")
    assert "36 × 9 cells, too big" in reply["error"]
    assert browser.explorer.pattern == TORUS


@pytest.mark.parametrize(
    ("kind", "request_", "words"),
    [
        ("paste", {"text": "o!"}, "1 cell has replaced 5 cells. The rule is now B3/S23, not"),
        ("paste", {"text": "Acorn"}, "7 cells has replaced 5 cells"),
        ("draw", {"cells": [["6", "0"]], "alive": True}, "outside the grid"),
        ("stamp", {"cells": list(pattern("block")), "x": "0", "y": "2"}, "fell on 2 cells"),
        ("rule", {"rule": "B3/S23:T3,3"}, "moved to the middle"),
    ],
)
def test_what_an_edit_drops_or_moves_is_said(kind, request_, words):
    assert words in Browser(explore(TORUS)).ask(kind, **request_)["note"]


@pytest.mark.parametrize(
    "content",
    [
        b"<!DOCTYPE html><html></html>",
        b"https://example.org/glider.rle",
        b"glider.rle",
        b" ",
        b"0 1\n1 0\n1 1",
        b"%PDF-1.4\n",
        b"\x89PNG\r\n\x1a\n\0",
        b"\x93NUMPY\1\0",
    ],
)
def test_the_readers_errors_advise_buttons_and_not_python(content):
    browser = Browser(explore("glider"))
    for request in {"buffers": [content]}, {"text": content.decode("latin-1")}:
        error = browser.ask("paste" if "text" in request else "upload", **request)["error"]
        assert not any(call in error for call in ("load(", "parse(", "Pattern", "format=")), error
    assert browser.explorer.pattern == pattern("glider")


def test_redo_lasts_until_the_next_edit():
    browser = Browser(explore("blinker"))
    browser.ask("seek", steps=3)
    browser.ask("draw", **DOT)
    edited = browser.explorer.pattern
    assert browser.ask("undo")["shared"]["redoable"]
    assert browser.shown == "3"
    browser.ask("redo")
    assert (browser.shown, browser.explorer.pattern) == ("0", edited)
    browser.ask("undo")
    assert not browser.ask("clear")["shared"]["redoable"]


def test_a_selection_far_away_is_copied_and_moves_whole_or_not_at_all():
    far = pattern("glider").shift(10**30, 0)
    held = selection(10**30, 0, 3, 3)
    browser = Browser(explore(far | Pattern([(0, 0)])))
    assert parse(browser.ask("copy", selection=held)["answer"]["text"]) == far
    picked = browser.ask("read", selection=held)["answer"]
    browser.ask("stamp", **picked, selection=held, x="10", y="0")
    assert browser.explorer.pattern == pattern("glider").shift(10, 0) | Pattern([(0, 0)])
    assert "no live cells" in browser.ask("read", selection=held | {"number": 2})["error"]

    walled = Browser(explore(TORUS.with_rule("B3/S23:P12,12")))
    reply = walled.ask("stamp", **picked, selection=selection(0, 0, 3, 3), x="5", y="0")
    assert "wall" in reply["error"]
    assert walled.explorer.pattern.cells == TORUS.cells


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.rle.gz"])
def test_the_file_is_generation_0_after_every_edit_and_opens_in_place_of_p(name, tmp_path):
    file = tmp_path / name
    browser = Browser(explore(TORUS, file=file))
    browser.ask("seek", steps=4)
    assert not file.exists()
    browser.ask("draw", **DOT)
    browser.ask("seek", steps=4)
    assert explore("block", file=file).pattern.cells == TORUS.shift(1, 1).cells | {(5, 5)}
    browser.ask("undo")
    assert load(file) == TORUS
    browser.ask("clear")
    assert explore("block", file=file).pattern == Pattern(rule=TORUS.rule)


def test_the_file_stays_where_it_was_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    browser = Browser(explore(file="a.rle"))
    os.chdir(tmp_path.parent)
    browser.ask("draw", **DOT)
    assert load(tmp_path / "a.rle").cells == {(5, 5)}


def test_a_file_that_cant_be_read_is_never_overwritten(tmp_path):
    file = tmp_path / "a.rle"
    browser = Browser(explore(file=file))
    file.write_text("My notes")
    with pytest.raises(PatternError, match=r"(?s)a\.rle.*left as it is"):
        explore(file=file)
    saving = browser.ask("draw", **DOT)["shared"]["saving"]
    assert saving["status"] == "Not saved in a.rle"
    assert "left as it is" in saving["problem"]
    assert (file.read_text(), browser.explorer.pattern.population) == ("My notes", 1)
    file.unlink()
    assert browser.ask("draw", **DOT)["shared"]["saving"]["status"] == "Saved in a.rle"
    assert load(file).cells == {(5, 5)}


def test_what_something_else_put_in_the_file_is_offered_back(tmp_path):
    browser = Browser(explore(file=tmp_path / "a.rle"))
    save("acorn", tmp_path / "a.rle")
    offer = browser.ask("draw", **DOT)["shared"]["saving"]["offer"]
    assert offer["what"] == "7 cells"
    assert "Something else had changed the file" in offer["words"]
    assert browser.ask("restore", draft=offer["draft"])["shared"]["saving"]["offer"] is None
    assert load(tmp_path / "a.rle") == pattern("acorn")


@pytest.mark.parametrize(("start", "words"), [(TORUS, "rule"), (Pattern(), "place")])
def test_a_format_that_keeps_less_says_so(start, words, tmp_path):
    browser = Browser(explore(start, file=tmp_path / "a.cells"))
    assert words in browser.ask("draw", **DOT)["shared"]["saving"]["problem"]


@pytest.mark.parametrize(
    ("p", "file", "words"),
    [
        ({"a": "block"}, "a.rle", "one pattern"),
        (None, "a.html", "drawing.rle"),
        (None, True, "drawing.rle"),
        (None, "no/such/folder/a.rle", "no folder"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_drawn(p, file, words):
    with pytest.raises(PatternError, match=words):
        explore(p, file=file)


@pytest.mark.parametrize("steps", [0, 4])
def test_under_a_students_function_the_file_keeps_its_torus(steps, tmp_path):
    save(TORUS, tmp_path / "a.rle")
    browser = Browser(explore(using=step, file=tmp_path / "a.rle"))
    browser.ask("seek", steps=steps)
    browser.ask("draw", **DOT)
    assert load(tmp_path / "a.rle") == TORUS.evolve(steps) | Pattern([(5, 5)], rule=TORUS.rule)
    browser.ask("clear")
    assert load(tmp_path / "a.rle").rule == TORUS.rule


@pytest.mark.parametrize("rule", ["B3/S2-i34q", "B2/S34H", "B13/S012V", "W30", RANDOM_MAP])
def test_the_rule_field_takes_every_family_and_keeps_or_drops_the_grid(rule):
    browser = Browser(explore(TORUS))
    [run] = browser.ask("rule", rule=rule)["shared"]["panels"]
    assert browser.explorer.pattern == TORUS.with_rule(f"{rule}:T12,12")
    browser.ask("rule", rule=run["rule"].partition(":")[0])
    assert browser.explorer.pattern == TORUS.with_rule(rule)


def test_a_selection_of_any_size_is_dragged():
    big, dot = soup(250, seed=1), Pattern([(-500, 0)])
    browser = Browser(explore(big | dot))
    browser.ask("move", selection=selection(*big.bbox), x=str(10**20), y="-1")
    assert browser.explorer.pattern == big.shift(10**20, -1) | dot


def test_a_dragged_selection_wraps_on_a_torus_and_stops_at_a_wall():
    drag = {"selection": selection(0, 0, 3, 3), "x": "5", "y": "0"}
    torus, walled = Browser(explore(TORUS)), Browser(explore(TORUS.with_rule("B3/S23:P12,12")))
    torus.ask("move", **drag)
    assert torus.explorer.pattern.cells == {(-6, 0), (-5, 1), (5, 2), (-6, 2), (-5, 2)}
    torus.ask("move", selection=selection(5, 0, 3, 3), x="-5", y="0")
    assert torus.explorer.pattern == TORUS
    assert "wall" in walled.ask("move", **drag)["error"]
    assert walled.explorer.pattern.cells == TORUS.cells


@pytest.mark.parametrize("dx", [6, 9], ids=["beside", "on top"])
def test_a_selection_takes_no_other_cells_along(dx):
    glider, other = pattern("glider"), pattern("glider").shift(10, 0)
    browser = Browser(explore(glider | other))
    browser.ask("move", selection=selection(-2, -2, 8, 8), x=str(dx), y="0")
    held = selection(dx - 2, -2, 8, 8)
    assert parse(browser.ask("copy", selection=held)["answer"]["text"]) == glider.shift(dx, 0)
    browser.ask("move", selection=held, x="0", y="9")
    assert browser.explorer.pattern == glider.shift(dx, 9) | other


def test_a_copy_is_pasted_as_a_stamp_and_changes_nothing_until_it_lands():
    browser = Browser(explore(TORUS))
    text = browser.ask("copy", selection=selection(0, 0, 3, 3))["answer"]["text"]
    pasted = browser.ask("read", text=text)["answer"]
    assert (pasted["rule"], browser.explorer.pattern) == ("B3/S23", TORUS)
    browser.ask("stamp", cells=pasted["cells"], x="-4", y="0")
    assert browser.explorer.pattern == TORUS | TORUS.shift(-4, 0)
    assert browser.ask("read", text=soup(250, seed=1).to_rle())["answer"]["cells"] is None
    assert (
        "no live cells" in browser.ask("copy", selection=selection(3, 3, 2, 2, number=2))["error"]
    )
