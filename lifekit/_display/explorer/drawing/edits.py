"""The drawing tools. Each takes the pattern on screen and a request, and returns a new pattern.

What a tool does beyond what was asked, or out of sight, it says in `notes`.
"""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from lifekit._base.box import Box, intersection
from lifekit._base.cells import Cell
from lifekit._base.errors import LimitError, PatternError
from lifekit._base.rule import Rule, parse_rule
from lifekit._base.rule_names import NAMED_RULES
from lifekit._display.captions import cell_count
from lifekit._display.explorer.connection.messages import Answer, Request
from lifekit._io.catalog import entries, name_in_catalog, pattern
from lifekit._io.reading import load, parse
from lifekit._life.pattern import Pattern, rule_of

MAX_STAMP_CELLS = 20_000  # that can be picked up, or pasted as a stamp
MAX_COPIED_CELLS = 2_000_000
_WIDEST_STAMP = 2**50  # A stamp's cells travel as JSON numbers, which are exact only to 2**53.
_LONGEST_NAME = 100  # Longer text isn't looked up in the catalog.

# The readers' messages advise calls of Python, and someone at the board has only buttons.
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
_PYTHON_ADVICE = re.compile(r"\b(?:[Uu]se|with) [\w.]+(?:\(|=\")")
_BUTTON_FOR_CALL = {
    "load(": "Save it as a file, and choose Upload.",
    "parse(": "Copy the pattern's own text, and choose Paste.",
}
_OTHER_ADVICE = "An RLE, or a drawing of O and dots, always works."


def _draw(shown: Pattern, request: Request, notes: list[str]) -> Pattern:
    cells = _cells(request)
    stroke = Pattern([cell for cell in cells if rule_of(shown).holds(*cell)], rule=shown.rule)
    if request["alive"] and stroke.population < len(cells):
        notes.append("No cell can live outside the grid's orange edge.")
    return shown | stroke if request["alive"] else shown - stroke


def _stamp(shown: Pattern, request: Request, notes: list[str]) -> Pattern:
    """Place the stamp. One that was picked up leaves its old place, the `box`, only now."""
    stamp = _oriented(request)
    _check_fit(stamp, rule_of(shown), "stamp", "Choose a bigger grid in the Rule field.")
    placed = _placed(stamp, request, rule_of(shown))
    if not shown:
        return placed  # with the stamp's name
    rest = _delete(shown, request, notes) if request.get("box") else shown
    return _dropped_on(rest, placed, "The stamp", notes)


def _move(shown: Pattern, request: Request, notes: list[str]) -> Pattern:
    selected = _selected(shown, request)
    placed = _placed(selected, request, rule_of(shown))
    return _dropped_on(shown - selected, placed, "The selection", notes)


def _placed(p: Pattern, request: Request, rule: Rule) -> Pattern:
    """Shift a pattern by the request's x and y, and put it under a rule, wrapped on a torus."""
    shifted = p.with_rule(str(rule.unbounded)).shift(int(request["x"]), int(request["y"]))
    if _lies_on_grid(shifted, rule):
        return shifted.with_rule(str(rule))
    if not rule.torus:
        raise PatternError("Those cells would cross the wall. Place them inside the grid.")
    return Pattern([rule.wrap(x, y) for x, y in shifted], rule=str(rule), name=p.name)


def _dropped_on(rest: Pattern, placed: Pattern, what: str, notes: list[str]) -> Pattern:
    covered = rest & placed
    if covered:
        notes.append(f"{what} fell on {cell_count(covered)} that lived there already.")
    return rest | placed


def _delete(shown: Pattern, request: Request, notes: list[str]) -> Pattern:
    return shown - _selected(shown, request)


def _paste(shown: Pattern, request: Request, notes: list[str]) -> Pattern:
    return _in_place_of(shown, _pasted(request, notes), notes)


def _pasted(request: Request, notes: list[str]) -> Pattern:
    text = request["text"]
    name = name_in_catalog(text) if len(text) < _LONGEST_NAME else None
    with _in_a_browsers_words(notes):
        return pattern(name) if name else parse(text)


def _upload(shown: Pattern, request: Request, notes: list[str]) -> Pattern:
    with _in_a_browsers_words(notes):
        return _in_place_of(shown, load(io.BytesIO(request["buffers"][0])), notes)


def _in_place_of(shown: Pattern, new: Pattern, notes: list[str]) -> Pattern:
    if shown and new != shown:
        notes.append(f"A pattern of {cell_count(new)} has replaced {cell_count(shown)}.")
    if new.rule != shown.rule:
        notes.append(f"The rule is now {new.rule}, not {shown.rule}.")
    return new


def _change_rule(shown: Pattern, request: Request, notes: list[str]) -> Pattern:
    text = request["rule"]
    old = rule_of(shown)
    rule = parse_rule(text)
    # Only deleting the grid from the rule's text takes the grid away.
    grid_deleted = rule == old.unbounded and text.strip().lower() == str(rule).lower()
    if old.bounded and ":" not in text and not grid_deleted:
        rule = replace(old, table=rule.table)
        notes.append(f"The grid is kept: {rule}. The Rule menu has the infinite grid.")
    _check_fit(shown, rule, "pattern", "Type a bigger grid after the colon.")
    box = shown.bbox
    if box and not _lies_on_grid(shown, rule):
        grid = rule.grid(box)
        dx = grid.x + (grid.width - box.width) // 2 - box.x
        dy = grid.y + (grid.height - box.height) // 2 - box.y
        shown = shown.with_rule(str(rule.unbounded)).shift(dx, dy)
        notes.append("The cells have moved to the middle of the grid.")
    return shown.with_rule(str(rule))


def _clear(shown: Pattern, request: Request, notes: list[str]) -> Pattern:
    return Pattern(rule=shown.rule)


EDITS: dict[str, Callable[[Pattern, Request, list[str]], Pattern]] = {
    "draw": _draw,
    "stamp": _stamp,
    "move": _move,
    "delete": _delete,
    "paste": _paste,
    "upload": _upload,
    "rule": _change_rule,
    "clear": _clear,
}


def with_grid_of(start: Pattern, p: Pattern, notes: list[str]) -> Pattern:
    """Give a pattern the grid that its run began with, which a student's function ignores."""
    if rule_of(p).bounded or not rule_of(start).bounded:
        return p
    rule = replace(rule_of(start), table=rule_of(p).table)
    if _lies_on_grid(p, rule):
        return p.with_rule(str(rule))
    notes.append(f"Some cells lie outside the grid of {rule}, so the pattern no longer has one.")
    return p


def _lies_on_grid(p: Pattern, rule: Rule) -> bool:
    return not p.bbox or intersection(p.bbox, rule.grid(p.bbox)) == p.bbox


def _check_fit(p: Pattern, rule: Rule, what: str, remedy: str) -> None:
    box = p.bbox
    if not box:
        return
    grid = rule.grid(box)
    if box.width > grid.width or box.height > grid.height:
        raise PatternError(
            f"The {what} is {box.width:,} × {box.height:,} cells, too big for the grid of {rule}. "
            + remedy
        )


@contextmanager
def _in_a_browsers_words(notes: list[str]) -> Iterator[None]:
    """Note the readers' warnings, and have their messages advise buttons and not Python."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            yield
        except PatternError as error:
            raise PatternError(_reworded(error)) from None
    notes.extend(_reworded(each.message) for each in caught if each.category is UserWarning)


def _reworded(message: object) -> str:
    cause, *advice = _SENTENCE_END.split(str(message))
    return " ".join([cause, *map(_as_button_advice, advice)])


def _as_button_advice(sentence: str) -> str:
    if not _PYTHON_ADVICE.search(sentence):
        return sentence
    for call, advice in _BUTTON_FOR_CALL.items():
        if call in sentence:
            return advice
    return _OTHER_ADVICE


def _selected(shown: Pattern, request: Request) -> Pattern:
    box = request.get("box")
    return shown.crop(Box(*map(int, box))) if box else shown


def _oriented(request: Request) -> Pattern:
    """Return a catalog pattern or the cells given, flipped, then turned, then centered."""
    stamp = Pattern(_cells(request)) if "cells" in request else pattern(request["name"])
    if request["flipped"]:
        stamp = stamp.flip("x")
    return _centered(stamp.rotate(request["turns"]))


def _cells(request: Request) -> list[Cell]:
    return [(int(x), int(y)) for x, y in request["cells"]]


def _centered(p: Pattern) -> Pattern:
    assert p.bbox
    x, y, width, height = p.bbox
    return p.shift(-x - width // 2, -y - height // 2)


# Questions, which change nothing


def _preview(shown: Pattern, request: Request) -> Answer:
    """Return the cells that a stamp would add around the pointer, and the rule it is made for."""
    stamp = _oriented(request)
    return Answer(cells=sorted(stamp), rule=stamp.rule if "name" in request else None)


def _pick(shown: Pattern, request: Request) -> Answer:
    """Return the selected cells as a stamp."""
    cells = _as_stamp(_live_selection(shown, request))
    if cells is None:
        raise LimitError(f"A stamp is at most {MAX_STAMP_CELLS:,} cells. Drag these to move them.")
    return Answer(cells=cells)


def _read(shown: Pattern, request: Request) -> Answer:
    """Return pasted text as a stamp."""
    notes: list[str] = []
    pasted = _pasted(request, notes)
    if not pasted:
        raise PatternError("The pasted pattern has no live cells.")
    rule = str(rule_of(pasted).unbounded)
    return Answer(cells=_as_stamp(pasted), rule=rule, what=cell_count(pasted), note=" ".join(notes))


def _as_stamp(p: Pattern) -> list[Cell] | None:
    """Return the cells around (0, 0), or None if they are too many or too far apart."""
    assert p.bbox
    if p.population > MAX_STAMP_CELLS or max(p.bbox.width, p.bbox.height) > _WIDEST_STAMP:
        return None
    return sorted(_centered(p.with_rule(str(rule_of(p).unbounded))))


def _live_selection(shown: Pattern, request: Request) -> Pattern:
    selected = _selected(shown, request)
    if request.get("box") and not selected:
        raise PatternError("There are no live cells in the selection.")
    return selected


def _copy(shown: Pattern, request: Request) -> Answer:
    copied = _live_selection(shown, request)
    if copied.population > MAX_COPIED_CELLS:
        raise LimitError(f"At most {MAX_COPIED_CELLS:,} cells can be copied. Select a part.")
    return {"text": copied.to_rle(), "what": cell_count(copied)}


def _choices(shown: Pattern, request: Request) -> Answer:
    """Return what the menus offer."""
    stamps: dict[str, list[tuple[str, str]]] = {}
    for entry in entries():
        stamps.setdefault(entry.category, []).append((entry.name, entry.pattern.name or entry.name))
    return {"stamps": stamps, "rules": NAMED_RULES}


QUESTIONS: dict[str, Callable[[Pattern, Request], Answer]] = {
    "choices": _choices,
    "preview": _preview,
    "pick": _pick,
    "read": _read,
    "copy": _copy,
}
