"""The drawing tools. Each takes a job, and returns the pattern that replaces the one on screen."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from lifekit._base.box import intersection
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
_BUTTON_ADVICE = "Paste the pattern's own text, such as its RLE, or choose Upload for a file."


@dataclass
class Selection:
    """The cells that were picked. They stay the same ones, wherever they are dropped."""

    number: int  # which the browser gave it
    whole: Pattern  # that it is a part of
    cells: Pattern
    covered: Pattern  # the other cells that it lies on, which stay when it leaves


@dataclass
class Job:
    """An edit or a question, and what it is about."""

    request: Request
    shown: Pattern
    selection: Selection | None
    notes: list[str] = field(default_factory=list)  # what was done unasked, or out of sight


def _draw(job: Job) -> Pattern:
    shown = job.shown
    cells = _cells(job.request)
    stroke = Pattern([cell for cell in cells if rule_of(shown).holds(*cell)], rule=shown.rule)
    if job.request["alive"] and stroke.population < len(cells):
        job.notes.append("No cell can live outside the grid's orange edge.")
    return shown | stroke if job.request["alive"] else shown - stroke


def _stamp(job: Job) -> Pattern:
    """Place the stamp. A selection that was picked up leaves its old place only now."""
    stamp = Pattern(_cells(job.request), name=job.request.get("name"))
    _check_fit(stamp, rule_of(job.shown), "stamp", "Choose a bigger grid in the Rule field.")
    return _dropped(stamp, job, "The stamp")


def _move(job: Job) -> Pattern:
    return _dropped(_selected(job), job, "The selection")


def _dropped(p: Pattern, job: Job, what: str) -> Pattern:
    """Put cells down at the request's x and y. They take the selection's place, if there is one."""
    placed = _placed(p, job.request, rule_of(job.shown))
    if not job.shown:
        return placed  # with the stamp's name
    rest = _delete(job)
    covered = rest & placed
    if covered:
        job.notes.append(f"{what} fell on {cell_count(covered)} that lived there already.")
    whole = rest | placed
    if selection := job.selection:
        selection.whole, selection.cells, selection.covered = whole, placed, covered
    return whole


def _placed(p: Pattern, request: Request, rule: Rule) -> Pattern:
    """Shift a pattern by the request's x and y, and put it under a rule, wrapped on a torus."""
    shifted = p.with_rule(str(rule.unbounded)).shift(int(request["x"]), int(request["y"]))
    if _lies_on_grid(shifted, rule):
        return shifted.with_rule(str(rule))
    if not rule.torus:
        raise PatternError("Those cells would cross the wall. Place them inside the grid.")
    return Pattern([rule.wrap(x, y) for x, y in shifted], rule=str(rule), name=p.name)


def _delete(job: Job) -> Pattern:
    selection = job.selection
    return (job.shown - selection.cells) | selection.covered if selection else job.shown


def _paste(job: Job) -> Pattern:
    return _in_place_of(job, _pasted(job))


def _pasted(job: Job) -> Pattern:
    text = job.request["text"]
    name = name_in_catalog(text) if len(text) < _LONGEST_NAME else None
    with _in_a_browsers_words(job.notes):
        return pattern(name) if name else parse(text)


def _upload(job: Job) -> Pattern:
    with _in_a_browsers_words(job.notes):
        return _in_place_of(job, load(io.BytesIO(job.request["buffers"][0])))


def _in_place_of(job: Job, new: Pattern) -> Pattern:
    shown = job.shown
    if shown and new != shown:
        job.notes.append(f"A pattern of {cell_count(new)} has replaced {cell_count(shown)}.")
    if new.rule != shown.rule:
        job.notes.append(f"The rule is now {new.rule}, not {shown.rule}.")
    return new


def _change_rule(job: Job) -> Pattern:
    shown = job.shown
    text = job.request["rule"]
    old = rule_of(shown)
    rule = parse_rule(text)
    # Only deleting the grid from the rule's text takes the grid away.
    grid_deleted = rule == old.unbounded and text.strip().lower() == str(rule).lower()
    if old.bounded and ":" not in text and not grid_deleted:
        rule = replace(old, table=rule.table)
        job.notes.append(f"The grid is kept: {rule}. The Rule menu has the infinite grid.")
    _check_fit(shown, rule, "pattern", "Type a bigger grid after the colon.")
    box = shown.bbox
    if box and not _lies_on_grid(shown, rule):
        grid = rule.grid(box)
        dx = grid.x + (grid.width - box.width) // 2 - box.x
        dy = grid.y + (grid.height - box.height) // 2 - box.y
        shown = shown.with_rule(str(rule.unbounded)).shift(dx, dy)
        job.notes.append("The cells have moved to the middle of the grid.")
    return shown.with_rule(str(rule))


EDITS: dict[str, Callable[[Job], Pattern]] = {
    "draw": _draw,
    "stamp": _stamp,
    "move": _move,
    "delete": _delete,
    "paste": _paste,
    "upload": _upload,
    "rule": _change_rule,
    "clear": lambda job: Pattern(rule=job.shown.rule),
}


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
    reworded = [_BUTTON_ADVICE if _PYTHON_ADVICE.search(each) else each for each in advice]
    return " ".join([cause, *dict.fromkeys(reworded)])


def _selected(job: Job) -> Pattern:
    """Return the selected cells, or with no selection all of them."""
    if job.selection and not job.selection.cells:
        raise PatternError("There are no live cells in the selection.")
    return job.selection.cells if job.selection else job.shown


def _cells(request: Request) -> list[Cell]:
    return [(int(x), int(y)) for x, y in request["cells"]]


# Questions, which change nothing


def _read(job: Job) -> Answer:
    """Return as a stamp a text, which may be a name in the catalog, or else the selected cells."""
    p = _pasted(job) if "text" in job.request else _selected(job)
    if not p.bbox:
        raise PatternError("The pasted pattern has no live cells.")
    left, top, width, height = p.bbox
    fits = p.population <= MAX_STAMP_CELLS and max(width, height) <= _WIDEST_STAMP
    cells = [(x - left, y - top) for x, y in p] if fits else None
    rule = str(rule_of(p).unbounded)
    return Answer(cells=cells, name=p.name, rule=rule, what=cell_count(p), note=" ".join(job.notes))


def _copy(job: Job) -> Answer:
    copied = _selected(job)
    if copied.population > MAX_COPIED_CELLS:
        raise LimitError(f"At most {MAX_COPIED_CELLS:,} cells can be copied. Select a part.")
    return {"text": copied.to_rle(), "what": cell_count(copied)}


def _choices(job: Job) -> Answer:
    """Return what the menus offer."""
    stamps: dict[str, list[tuple[str, str]]] = {}
    for entry in entries():
        stamps.setdefault(entry.category, []).append((entry.name, entry.pattern.name or entry.name))
    return {"stamps": stamps, "rules": NAMED_RULES}


QUESTIONS: dict[str, Callable[[Job], Answer]] = {
    "choices": _choices,
    "read": _read,
    "copy": _copy,
}
