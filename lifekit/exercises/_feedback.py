"""What a checker says, as plain text and as HTML for a light or a dark notebook."""

import base64
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from html import escape
from itertools import zip_longest
from typing import Literal

from lifekit._base.box import Box, bounding_box, padded
from lifekit._base.cells import Cell
from lifekit._base.errors import quoted
from lifekit._base.rule import Rule

Verdict = Literal["Correct", "Not yet", "Not attempted", "Check failed"]

# How each verdict's text begins. In older notebooks that is all that `progress` has, so it stays.
HEADINGS: dict[Verdict, str] = {
    "Correct": "✓ Correct.",
    "Not yet": "✗ Not yet.",
    "Not attempted": "○ Not attempted.",
    "Check failed": "⚠ The check itself failed.",
}
# Text keeps the notebook's own color, and tints are see-through, so both themes work.
_TINTS: dict[Verdict, str] = {
    "Correct": "0,158,115",
    "Not yet": "213,94,0",
    "Not attempted": "128,128,128",
    "Check failed": "230,159,0",
}
_FILLS = {"■": "rgb(30,130,200)", ".": "rgba(128,128,128,0.2)"}
_WIDEST_PICTURE = 40  # cells
_CLOSE_UP = 5  # cells on each side of the focus, in the picture of a wider pattern
_CELL_PIXELS = 20  # at most
_PICTURE_PIXELS = 210  # at most
_MOST_LISTED = 8  # cells under a picture


class Verbatim(str):
    """A line that quotes the student. It is shown exactly as it is, backticks and all."""


class Table(str):
    """A line that is a table, whose first row holds the headings."""

    rows: list[list[str]]

    def __new__(cls, rows: Iterable[Iterable[object]]) -> "Table":
        texts = [[str(entry) for entry in row] for row in rows]
        table = super().__new__(cls, _aligned(texts))
        table.rows = texts
        return table

    def html(self) -> str:
        def row_of(tag: str, entries: list[str]) -> str:
            style = "text-align:left;padding:0.1em 1.5em 0.1em 0"
            cells = "".join(f'<{tag} style="{style}">{escape(text)}</{tag}>' for text in entries)
            return f'<tr style="background:none">{cells}</tr>'

        headings, *rest = self.rows
        body = row_of("th", headings) + "".join(row_of("td", row) for row in rest)
        return f'<table style="margin:0;font-size:inherit">{body}</table>'


class Wrong(Exception):
    """Raised by a judge. Its arguments are the lines of the hint."""


@dataclass(frozen=True)
class Pictures:
    """Patterns side by side in one frame, each under its title."""

    patterns: Mapping[str, Set[Cell]]
    rule: Rule  # whose grid they lie on
    focus: Cell  # what to show of a pattern that is too wide to show whole

    def text(self) -> str:
        columns = [[title, *self._rows(cells)] for title, cells in self.patterns.items()]
        drawings = _aligned(list(zip_longest(*columns, fillvalue="")))
        lists = [f"{title}: {_listed(cells)}" for title, cells in self.patterns.items()]
        return "\n".join(["", drawings, "", *lists])

    def html(self) -> str:
        figures = "".join(self._figure(title, cells) for title, cells in self.patterns.items())
        return f'<div style="display:flex;flex-wrap:wrap;gap:1.5em">{figures}</div>'

    def _frame(self) -> Box:
        """Return one box for all the patterns. Cells too far from the first are only listed."""
        frame = padded(Box(*self.focus, 1, 1), _CLOSE_UP)
        shown: set[Cell] = set()
        for cells in self.patterns.values():
            shown |= cells
            box = bounding_box(shown) or Box(0, 0, 1, 1)
            if max(box.width, box.height) > _WIDEST_PICTURE:
                break
            frame = padded(box, 1)
        return frame

    def _rows(self, cells: Set[Cell]) -> list[str]:
        def mark(x: int, y: int) -> str:
            if (x, y) in cells:
                return "■"
            return "." if self.rule.holds(x, y) else " "

        left, top, width, height = self._frame()
        columns = range(left, left + width)
        return ["".join(mark(x, y) for x in columns) for y in range(top, top + height)]

    def _figure(self, title: str, cells: Set[Cell]) -> str:
        frame = self._frame()
        side = min(_CELL_PIXELS, _PICTURE_PIXELS // max(frame.width, frame.height))
        squares = "".join(
            f'<rect x="{i * side}" y="{j * side}" width="{0.9 * side:g}" height="{0.9 * side:g}" '
            f'fill="{_FILLS[mark]}"/>'
            for j, row in enumerate(self._rows(cells))
            for i, mark in enumerate(row)
            if mark != " "
        )
        width = frame.width * side
        size = f'width="{width}" height="{frame.height * side}"'
        # It is an image, since JupyterLab strips inline SVG from a notebook that others saved.
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{squares}</svg>'
        source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
        caption = _listed(cells, comma=",&nbsp;")
        outside = [cell for cell in cells if cell not in frame]  # type: ignore[comparison-overlap]
        if outside:
            caption += f"<br><strong>{len(outside):,} outside this picture</strong>"
        return (
            f'<div style="width:{max(width, 150)}px"><div><strong>{title}</strong></div>'
            f'<img src="{source}" {size} alt=""><div><small>{caption}</small></div></div>'
        )


@dataclass(frozen=True, repr=False)
class Feedback:
    """True if the answer is right. In its lines, `backticks` mark code."""

    verdict: Verdict
    lines: tuple[str, ...]
    pictures: Pictures | None = None

    def __bool__(self) -> bool:
        return self.verdict == "Correct"

    def __repr__(self) -> str:
        parts = [printable(line) for line in self.lines]
        if self.pictures:
            parts.append(self.pictures.text())
        return f"{HEADINGS[self.verdict]} " + "\n".join(parts)

    def _repr_html_(self) -> str:
        first, *rest = (_html(line) for line in self.lines)
        parts = [f"<strong>{HEADINGS[self.verdict]}</strong> {first}", *rest]
        if self.pictures:
            parts.append(self.pictures.html())
        body = "".join(f'<div style="margin:0.35em 0">{part}</div>' for part in parts)
        tint = _TINTS[self.verdict]
        # The classes keep MathJax from reading a student's $...$ as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="padding:0.3em 0.9em;'
            f"max-width:52em;border-left:4px solid rgb({tint});"
            f'background-color:rgba({tint},0.1)">{body}</div>'
        )


def correct(*lines: str) -> Feedback:
    return Feedback("Correct", lines)


def not_yet(*lines: str) -> Feedback:
    return Feedback("Not yet", lines)


def not_attempted(*lines: str) -> Feedback:
    return Feedback("Not attempted", lines)


def check_failed(*lines: str) -> Feedback:
    return Feedback("Check failed", lines)


def causes(found: Iterable[str]) -> list[str]:
    """Return the lines that name what explains every test: one cause, both of two, or none."""
    named = list(dict.fromkeys(found))
    if len(named) == 2:
        return ["Either of two mistakes would give these results.", *named]
    return named if len(named) == 1 else []


def printable(text: str) -> str:
    """Spell out the control characters, except line breaks, so that no terminal obeys them."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def _html(line: str) -> str:
    if isinstance(line, Table):
        return line.html()
    text = escape(printable(line))
    if isinstance(line, Verbatim):
        return f'<pre style="margin:0;white-space:pre-wrap;background:none">{text}</pre>'
    return re.sub("`([^`]+)`", r"<code>\1</code>", text)


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    """Return rows of texts as lines, with each column as wide as its longest text."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _listed(cells: Set[Cell], comma: str = ", ") -> str:
    if not cells:
        return "no cells"
    first = ", ".join(f"({quoted(x)}{comma}{quoted(y)})" for x, y in sorted(cells)[:_MOST_LISTED])
    more = len(cells) - _MOST_LISTED
    return f"{first} and {more:,} more" if more > 0 else first
