"""`worksheet`: pages on which to work out generations by hand, and their keys."""

from __future__ import annotations

import math
import os
from pathlib import Path

import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from lifekit._analysis.run import run
from lifekit._base.box import Box, around_all, intersection, padded, union
from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._base.numbers import at_least
from lifekit._base.rule import Rule
from lifekit._display import captions, colors, framing
from lifekit._display.plots import frames, style
from lifekit._display.plots.board import Board, Cells, inches_for
from lifekit._display.plots.counts import write_counts
from lifekit._display.plots.frames import ManyPatterns
from lifekit._display.plots.scheme import ColorScheme
from lifekit._io.atomic import replacing
from lifekit._life.pattern import Pattern, rule_of

_MOST_GENERATIONS = 11  # With more, the grids of a page are too small for a glider.

# These lengths are in inches.
_WIDTH, _HEIGHT = 8.27, 11  # A4's width and Letter's height, so that a page fits both
_MARGIN = 0.6  # that any printer can leave
_HEADING = 1.5  # from the top of the page to the first grid's title
_TITLE = 0.45  # above each grid
_GAP = 0.3  # between the grids of a row
_SMALLEST_CELL = 0.25  # that a pencil can write in
_LARGEST_CELL = 0.5

# A photocopier keeps what is darker than middle gray. Live cells are no darker than they must be,
# so that the lines between them can be seen.
_INK = "#686868"
_THEME = colors.LIGHT._replace(live="#000000", grid="#000000", tens="#606060", edge="#000000")


def worksheet(
    patterns: ManyPatterns, path: str | os.PathLike[str], *, generations: int = 2
) -> None:
    """Write a PDF with a page to work by hand for each pattern, and then the key to each page.

    `patterns` is a list, or `{label: pattern}` to head each page with a student's name. A page has
    the pattern, and an empty grid for each of the next `generations`. A key has every generation,
    with each cell's number of live neighbors. The pages fit both A4 and Letter paper.

    >>> worksheet({"Ana": "glider", "Ben": "toad"}, "quiz.pdf")
    """
    generations = at_least(1, generations, "generations")
    if generations > _MOST_GENERATIONS:
        raise LimitError(f"A page has room for {_MOST_GENERATIONS} generations. Ask for fewer.")
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() != ".pdf":
        raise PatternError(f'A worksheet is a PDF. Name it as in "quiz.pdf", not {quoted(path)}.')
    sheets = []
    for number, (label, (p, states)) in enumerate(frames.as_collection(patterns, "worksheet"), 1):
        heading = label or f"Sheet {number}"
        with frames.blaming(heading):
            if states.keys() != {frames.ALIVE}:
                raise PatternError("A worksheet needs a pattern with live cells, and no states.")
            sheets.append((heading, not label, *_solved(p, generations)))

    # A style for the screen, such as a dark one, would spoil the paper.
    with replacing(path) as file, PdfPages(file) as pdf, matplotlib.style.context("default"):
        for heading, asks_name, solution, view in sheets:
            name = "Name: " + "_" * 36 if asks_name else ""
            pdf.savefig(_page(f"{heading}      {name}", solution, view, is_key=False))
        for heading, _, solution, view in sheets:
            pdf.savefig(_page(f"Key: {heading}", solution, view, is_key=True))


def _solved(p: Pattern, generations: int) -> tuple[list[Pattern], Box]:
    """Return each generation, and a view with all that is born and all that must be counted."""
    assert p.bbox
    view, rule = p.bbox, rule_of(p)
    _layout(p, view, generations)  # A pattern that is too large isn't worth running.
    solution = list(run(p, generations))
    counted = (padded(each.bbox, 1) for each in solution[:-1] if each.bbox)
    needed = around_all([solution[-1].bbox, *counted])
    assert needed
    # The margin is the same on every side, so that it doesn't tell where cells will be born.
    while union(view, needed) != view:
        view = padded(view, 1)
    grid = rule.grid(view)
    wraps = rule.torus and union(grid, needed) != grid
    view = grid if wraps else intersection(view, grid) or view
    _layout(p, view, generations)
    return solution, view


def _layout(p: Pattern, view: Box, generations: int) -> tuple[float, int]:
    """Return the inches of the largest cell that a page allows, and the columns that give it."""
    slots = {}  # the inches for each grid, across and down, by the number of columns
    for columns in (3, 2, 1):
        rows = math.ceil((generations + 1) / columns)
        across = (_WIDTH - 2 * _MARGIN + _GAP) / columns - _GAP
        slots[columns] = across, (_HEIGHT - _HEADING - _MARGIN) / rows - _TITLE
    if framing.side(view) < _HEIGHT / _SMALLEST_CELL:  # Else it may be too large for a float.
        cells = {n: inches_for(view, *slots[n], _LARGEST_CELL)[0] / view.width for n in slots}
        columns = max(cells, key=cells.__getitem__)
        if cells[columns] >= _SMALLEST_CELL:
            return cells[columns], columns

    width, height = (int(inches / _SMALLEST_CELL) for inches in max(slots.values(), key=min))
    growth = 2 * generations  # In each, a pattern grows by at most a cell on each side.
    sure = f"a pattern of up to {width - growth} × {height - growth} cells"
    raise LimitError(
        f"This pattern of {captions.caption(p)} is too large to work by hand. With "
        f"generations={generations}, a page has grids of {width} × {height} cells, to hold "
        f"{sure if min(width, height) > growth + 2 else 'the pattern and all that is born'}. "
        "Give a smaller pattern, or fewer generations."
    )


def _rule_in_words(rule: Rule) -> str:
    words = f"The rule is {captions.one_line(rule)}."
    if rule.bounded:
        words += " Dashed edges wrap around." if rule.torus else " Thick edges are walls."
    if rule.counts:
        birth, survival = (" or ".join(map(str, sorted(each))) for each in rule.counts)
        born = f"A dead cell with {birth} live neighbors is born. " if birth else ""
        words += f"\n{born}A live cell dies" + (f" unless it has {survival}." if survival else ".")
    return words


def _page(heading: str, solution: list[Pattern], view: Box, is_key: bool) -> Figure:
    figure = Figure(figsize=(_WIDTH, _HEIGHT))
    task = "Each number counts a cell's live neighbors." if is_key else "Draw each generation."
    words = f"{task} {_rule_in_words(rule_of(solution[0]))}"
    left = _MARGIN / _WIDTH
    style.write(figure.text(left, 1 - 0.85 / _HEIGHT, ""), heading, 16, color="black")
    style.write(figure.text(left, 1 - 1.05 / _HEIGHT, "", va="top"), words, 11, color="black")

    cell, columns = _layout(solution[0], view, len(solution) - 1)
    width, height = cell * view.width, cell * view.height
    scheme = ColorScheme(_INK, [])
    for generation, p in enumerate(solution):
        row, column = divmod(generation, columns)
        left = _MARGIN + column * (width + _GAP)
        bottom = _HEIGHT - _HEADING - (row + 1) * (_TITLE + height)
        place = (left / _WIDTH, bottom / _HEIGHT, width / _WIDTH, height / _HEIGHT)
        ax = figure.add_axes(place, xticks=[], yticks=[])
        style.title(ax, f"Generation {generation}", 12, color="black")
        board = Board(ax, view, rule_of(p), width, _THEME)
        for edge in ax.patches[-1:]:  # A bounded grid's edge is half hidden by the frame.
            edge.set_linewidth(5)
        if is_key or generation == 0:
            (coloring,) = scheme.colorings([frames.as_frame(p).states])
            cells = Cells(board, scheme, coloring, view, p)
            if is_key:
                write_counts(cells)
    return figure
