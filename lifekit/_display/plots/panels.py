"""`filmstrip` and `gallery`: small pictures in a grid, each with a title and a caption."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, cast

from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from lifekit._analysis.identify import identify
from lifekit._base.arguments import Generations, StepFunction, as_generations
from lifekit._base.box import Box
from lifekit._base.errors import PatternError
from lifekit._base.limits import MAX_FILMSTRIP_FRAMES
from lifekit._base.numbers import at_least
from lifekit._display import captions, framing, shading
from lifekit._display.framing import View
from lifekit._display.plots import figures, frames, style
from lifekit._display.plots.board import Board, Cells, inches_for
from lifekit._display.plots.counts import check_legible, write_counts
from lifekit._display.plots.frames import Frame, Frames, ManyPatterns, Numbering
from lifekit._display.plots.scheme import ColorScheme
from lifekit._io import catalog
from lifekit._life.pattern import Pattern, rule_of

# These lengths are in inches. A slot is the width that one panel has, with the gap beside it.
_NOTEBOOK = (10, 6.4)  # its width, and the height of a picture that is seen without scrolling
_GAP = 0.15
_NARROWEST_SLOT = 1
_WIDEST_SLOT = 3.4
_WIDEST_SLOT_OF_FEW_CELLS = 2.4
_TALLEST_PANEL = 3  # unless its cells would be too small for a digit
_LEGIBLE_CELL = 0.03  # about three pixels
_CELL_TO_COPY = 0.12
_CELL_WITH_DIGIT = 0.22
_LEGEND_POINTS = 11

_GALLERY_SIDE = 13  # cells across, up to which the pictures of a gallery share one scale


class _Panel(NamedTuple):
    frame: Frame
    view: Box
    title: str
    caption: str


def filmstrip(
    p: Frames,
    generations: Generations | None = None,
    *,
    using: StepFunction | None = None,
    color: ColorType | None = None,
    view: View = "fit",
    counts: bool = False,
) -> Figure:
    """Draw generations side by side, and return the matplotlib figure.

    `generations` is a number n, for 0 to n, or an increasing iterable such as `[0, 10, 100]`.
    Without it, `p` is a list or a generator of frames, each of them whatever `show` takes.

    The frames show the same cells, so that movement is plain, unless that would make some too
    small to read. Then a frame's caption says that its view has moved or is zoomed out. `view` may
    instead be "follow", to travel with a spaceship, or a `Box`, whose cells are drawn large enough
    to copy if the page allows. `counts=True` writes on each cell how many live neighbors it has.
    `color` is a matplotlib color, or "changes", "age" or "trail", which compare the frames shown.

    >>> figure = filmstrip("glider", 4, color="changes", counts=True)
    """
    if frames.is_labeled(p):
        raise PatternError(
            "filmstrip shows one run. For {label: pattern}, call it for each, or use "
            "animate(patterns, 100) to play them side by side, or gallery(patterns)."
        )
    most = MAX_FILMSTRIP_FRAMES
    chosen = None if generations is None else as_generations(generations, most, "frames")
    color = shading.as_color(color)
    view = framing.as_view(view)
    strip = list(frames.each_frame(p, chosen, using, most))
    numbering = Numbering.of(chosen, len(strip))
    scheme = ColorScheme(color, _states_in(strip), numbering.is_sampled)
    scheme.check_switches(counts=counts)

    subjects = [framing.subject(frame.pattern, view) for frame in strip]
    if view == "fit":
        widest_panel = min(_page() / _columns(len(strip), 6), _WIDEST_SLOT) - _GAP
        legible_side = round(widest_panel / _LEGIBLE_CELL)
        views = framing.strip_views(framing.with_past(subjects, color), legible_side)
    else:
        views = framing.views(subjects, view)
    widest = max(views, key=framing.side)
    room = (_page() - _GAP, _NOTEBOOK[1])
    needed = 0.0  # the width of a slot whose cells are large enough
    if counts:
        check_legible(strip[0].pattern, widest, *room, "view")
        needed = inches_for(widest, *room, _CELL_WITH_DIGIT)[0] + _GAP
    elif isinstance(view, Box) and framing.side(view) <= room[0] / _CELL_TO_COPY:
        needed = inches_for(widest, *room, _CELL_TO_COPY)[0] + _GAP
    if widest.width > 2 * widest.height:
        columns = _columns(len(strip), 3, needed)
    else:
        columns = _columns(len(strip), 6 if len(strip) <= 36 else 10, needed)
    slot = max(_slot(columns, views), needed)

    word = numbering.word
    if numbering.numbers[-1] >= 10**4 and slot <= 2.4:
        word = "Gen."
    titles = [f"{word} {captions.number(n, 7)}" for n in numbering.numbers]
    panels = list(map(_Panel, strip, views, titles, _strip_captions(strip, views)))
    name = frames.common_name(frame.pattern.name for frame in strip)
    figure = _draw(panels, scheme, columns, slot, name)
    if counts:
        for ax in figure.axes:
            write_counts(cast(Cells, ax.images[0]))
    return figure


def _strip_captions(strip: Sequence[Frame], views: Sequence[Box]) -> list[str]:
    """Give each frame's population, and say so where its view is not that of the others."""
    closest = min(views, key=framing.side)
    before = closest
    result = []
    for (p, _), view in zip(strip, views, strict=True):
        lines = [captions.cell_count(p, 9)]
        if view.width > closest.width:
            if p.bbox:
                lines.append(f"{captions.number(p.bbox.width, 7)} wide")
            lines.append(captions.zoomed_out(view, closest))
        else:
            if view != before:
                lines.append("view moved")
            before = view
        result.append("\n".join(lines))
    return result


def gallery(patterns: ManyPatterns | None = None, *, columns: int | None = None) -> Figure:
    """Draw patterns in a grid, each with its title and its size, and return the matplotlib figure.

    `patterns` is a list, titled by the patterns' own names or those from `identify`, or it is
    `{label: pattern}`. Without it, the gallery is the whole catalog. Small patterns share one
    scale, and each larger one fills its picture. `columns` is how many pictures share the width of
    the page, so with fewer they are larger.

    >>> figure = gallery(["gosper-glider-gun", "eater-1"], columns=1)
    """
    if patterns is None:
        patterns = [entry.pattern for entry in catalog.entries()]
    labels, pictures = zip(*frames.as_collection(patterns, "gallery"), strict=True)
    scheme = ColorScheme(None, _states_in(pictures))
    subjects = [framing.subject(each.pattern) for each in pictures]
    views = framing.one_scale(subjects, _GALLERY_SIDE)
    if columns is None:
        columns = _columns(len(pictures), 6 if len(pictures) <= 36 else 8)
        slot = _slot(columns, views)
    else:
        columns = min(at_least(1, columns, "columns"), len(pictures))
        slot = max(_page() / columns, _NARROWEST_SLOT)
        # In so much room, a square around a large, wide pattern would be mostly empty.
        views = [
            framing.around(subject) if view.width > _GALLERY_SIDE else view
            for view, subject in zip(views, subjects, strict=True)
        ]

    letters = int(slot * 72 / (style.LETTER * _font(slot)))  # that fit across a slot
    panels = []
    for index, (label, frame, view) in enumerate(zip(labels, pictures, views, strict=True)):
        title = label if label is not None else (_name_of(frame) or f"Item {index}")
        caption = _gallery_caption(frame.pattern, title, letters)
        panels.append(_Panel(frame, view, _wrapped(title, letters), caption))
    return _draw(panels, scheme, columns, slot, "")


def _name_of(frame: Frame) -> str:
    if frame.states.keys() - {frames.ALIVE}:  # Cells with states aren't an object of Life.
        return ""
    return captions.one_line(frame.pattern.name or identify(frame.pattern) or "")


def _gallery_caption(p: Pattern, title: str, letters: int) -> str:
    """Give the size, and the rule unless it is Life or the title has it."""
    letters += 4  # A caption has a smaller font.
    size, _, rule = captions.caption(p).partition(", rule ")
    if len(size) > letters:
        size = size.replace(" in ", "\nin ")
    if not rule or rule in title.split():
        return size
    return f"{size}\n{_wrapped(rule, letters)}"


def _wrapped(words: str, letters: int) -> str:
    """Break words into lines as wide as so many ordinary letters."""
    if not words:
        return ""
    characters = letters * len(words) // captions.text_width(words)
    return textwrap.fill(words, characters, max_lines=3, placeholder="…")


def _states_in(pictures: Iterable[Frame]) -> list[Any]:
    return [state for frame in pictures for state in frame.states]


def _page() -> float:
    """Return the inches that a row of panels may take."""
    width: float = style.setting("figure.figsize", _NOTEBOOK)[0]
    return width


def _columns(count: int, most: int, slot: float = 0) -> int:
    """Return how many panels go in a row, with at least `slot` each. A few rows are made equal."""
    most = max(1, min(most, int(_page() / max(slot, _NARROWEST_SLOT))))
    rows = math.ceil(count / most)
    return most if rows > 3 else math.ceil(count / rows)


def _slot(columns: int, views: Sequence[Box]) -> float:
    few_cells = max(map(framing.side, views)) <= framing.SMALL_SIDE
    return min(_page() / columns, _WIDEST_SLOT_OF_FEW_CELLS if few_cells else _WIDEST_SLOT)


def _font(slot: float) -> int:
    """Return the points of a title. The panels have no room to grow with the style's font."""
    if slot > 1.5:
        return 12
    return 9 if slot > 1.2 else 8


def _words_height(row: Sequence[_Panel], font: int) -> float:
    """Return the inches that the titles and captions of a row take, with the gaps around them."""
    title_lines = max(len(panel.title.splitlines()) for panel in row)
    caption_lines = max(len(panel.caption.splitlines()) for panel in row)
    return 0.35 + (title_lines + caption_lines) * 1.2 * font / 72


def _inches(view: Box, slot: float) -> tuple[float, float]:
    """Return the width and the height of a panel."""
    _, with_digits = inches_for(view, *_NOTEBOOK, _CELL_WITH_DIGIT)
    return inches_for(view, slot - _GAP, max(_TALLEST_PANEL, with_digits))


def _draw(
    panels: Sequence[_Panel], scheme: ColorScheme, columns: int, slot: float, heading: str
) -> Figure:
    rows = [panels[start : start + columns] for start in range(0, len(panels), columns)]
    font = _font(slot)
    heights = [max(_inches(panel.view, slot)[1] for panel in row) for row in rows]
    widest = max(_inches(panel.view, slot)[0] for panel in panels)
    ours = max(columns * max(widest + _GAP, min(slot, 1.6)), 5 if scheme.labels else 0)
    figure_width = min(ours, style.setting("figure.figsize", (ours, None))[0])

    points = style.size(_LEGEND_POINTS, "legend.fontsize")
    legend_rows, _ = style.legend_shape(scheme.labels, points, figure_width)
    words = 0.35 * (legend_rows + bool(heading)) + sum(_words_height(row, font) for row in rows)
    figure = figures.new_figure(figure_width, sum(heights) + words)
    if heading:
        style.write(figure.suptitle(""), heading, 14, weight="bold")
    scheme.add_legend(figure, _LEGEND_POINTS)
    grid = figure.add_gridspec(len(rows), columns, height_ratios=heights)
    colorings = scheme.colorings(panel.frame.states for panel in panels)
    for index, (panel, coloring) in enumerate(zip(panels, colorings, strict=True)):
        ax = figure.add_subplot(grid[index], xticks=[], yticks=[])
        board = Board(ax, panel.view, rule_of(panel.frame.pattern), _inches(panel.view, slot)[0])
        Cells(board, scheme, coloring, panel.view, panel.frame.pattern)
        style.title(ax, panel.title, font, fontsize=font)
        style.label(ax.xaxis, panel.caption, font, fontsize=max(font - 2, 7))
    return figure
