"""`show`: one frame on matplotlib axes."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.typing import ColorType

from lifekit._analysis.objects import objects_in
from lifekit._base.box import Box, padded, union
from lifekit._base.errors import PatternError, quoted
from lifekit._display import captions, framing, shading
from lifekit._display.plots import figures, style
from lifekit._display.plots.board import PART_OF_BOARD, Board, Cells, inches_for
from lifekit._display.plots.counts import check_legible, write_counts
from lifekit._display.plots.frames import FrameLike, as_frame
from lifekit._display.plots.labels import FEW_OBJECTS, Labels
from lifekit._display.plots.scheme import ColorScheme
from lifekit._life.pattern import Pattern, rule_of

# The most inches that the cells take, across and down. Digits and many names need more room.
_USUAL_ROOM = (8.0, 4.6)
_LARGE_ROOM = (9.0, 6.4)
_LARGEST_CELL = 0.45  # inches
_LARGEST_CELL_WITH_DIGIT = 0.6
_SHARE_FOR_CELLS = 0.8  # of each side of a figure whose size the style sets
_NARROW = 3  # inches. Axes that are no wider are one of many, and get fewer words.
_LEGEND_POINTS = 12


def show(
    p: FrameLike,
    *,
    box: Box | None = None,
    ax: Axes | None = None,
    color: ColorType | None = None,
    labels: bool = False,
    counts: bool = False,
) -> Axes:
    """Draw a pattern, or the part of it in `box`, and return the matplotlib axes.

    The cell (x, y) is centered on that point of the axes, with y running down. Where cells are
    too small to see, the shading shows their density. `ax` draws into axes of your own. `color`
    is any matplotlib color, and patterns shown in colors on the same axes overlay. `labels=True`
    names the objects, and `counts=True` writes on each cell how many live neighbors it has.

    `{(x, y): state}` is drawn in a color for each state, with a legend. Cells whose state is 0,
    False or None are left empty.

    >>> ax = show("glider", counts=True)
    >>> ax.figure.savefig("glider.png")
    """
    pattern, states = as_frame(p)
    scheme = ColorScheme(shading.as_color(color), states)
    scheme.check_switches(labels=labels, counts=counts)
    _check_options(scheme, ax)

    below = [image for image in ax.images if isinstance(image, Cells)] if ax else []
    colored = any(each.color for each in [scheme, *(image.scheme for image in below)])
    overlaid = below if colored else []
    if box is None:
        box = _box_around(pattern, labels)
        view = union(box, overlaid[-1].board.box) if overlaid else box
    else:
        view = box = framing.through(framing.as_window(box))
    objects = objects_in(pattern, box) if labels else []

    if ax is not None:
        room = figures.inches(ax)
    elif size := style.setting("figure.figsize", None):
        room = (_SHARE_FOR_CELLS * size[0], _SHARE_FOR_CELLS * size[1])
    else:
        room = _LARGE_ROOM if counts or len(objects) > FEW_OBJECTS else _USUAL_ROOM
    if counts:
        check_legible(pattern, view, *room, "box")
    cell = _LARGEST_CELL_WITH_DIGIT if counts else _LARGEST_CELL
    width, height = inches_for(view, *room, cell) if ax is None else inches_for(view, *room)
    ax = ax or _new_axes(pattern, scheme, width, height)

    board = _new_board(ax, view, pattern, width)
    (coloring,) = scheme.colorings([states])
    cells = Cells(board, scheme, coloring, box, pattern)
    if objects:
        Labels(board, objects)
    if counts:
        write_counts(cells)
    scheme.add_legend(ax, _LEGEND_POINTS, loc="upper left", bbox_to_anchor=(1, 1), borderpad=0)
    _mark_axes(board, width, height)
    _add_title(ax, pattern, overlaid)
    figures.shown_once(ax.figure.figure)
    return ax


def _check_options(scheme: ColorScheme, ax: Axes | None) -> None:
    if scheme.color in shading.OVER_TIME:
        raise PatternError(
            f'color="{scheme.color}" compares generations, and show draws only one. Use '
            f'filmstrip(p, 4, color="{scheme.color}"), animate or explore, or a color such as '
            '"crimson".'
        )
    if ax is not None and not isinstance(ax, Axes):
        raise PatternError(
            f"ax must be one matplotlib Axes, not {quoted(ax)}. "
            "After fig, axes = plt.subplots(1, 2), use ax=axes[0]."
        )


def _box_around(p: Pattern, labels: bool) -> Box:
    box = framing.around(framing.subject(p))
    return padded(box, 1 + framing.side(box) // 12) if labels else box


def _name(p: Pattern) -> str:
    return captions.one_line(p.name or "")


def _title_lines(p: Pattern) -> list[str]:
    return [_name(p), captions.caption(p)] if _name(p) else [captions.caption(p)]


def _new_axes(p: Pattern, scheme: ColorScheme, width: float, height: float) -> Axes:
    """Return axes with so many inches for the cells, and room for the words around them."""
    points = style.size(13, "axes.titlesize")
    title = 1 + style.LETTER * max(map(captions.text_width, _title_lines(p))) * points / 72
    points = style.size(_LEGEND_POINTS, "legend.fontsize")
    legend_width = max((style.entry_inches(words, points) for words in scheme.labels), default=0)
    legend_height = len(scheme.labels) * 1.6 * points / 72
    ours = (
        max(max(width + style.size(1.1), title) + legend_width, style.NARROWEST),
        max(height, legend_height) + style.size(1.2),
    )
    return figures.new_axes(*style.setting("figure.figsize", ours))


def _new_board(ax: Axes, view: Box, p: Pattern, inches: float) -> Board:
    """Lay a board on the axes, and move onto it whatever an earlier `show` drew there."""
    earlier = ax.get_children()
    board = Board(ax, view, rule_of(p), inches)
    for artist in earlier:
        if artist.get_label() == PART_OF_BOARD:
            artist.remove()
        elif isinstance(artist, Cells | Labels):
            artist.board = board
    return board


def _mark_axes(board: Board, width: float, height: float) -> None:
    ax = board.ax
    is_bare = _is_narrow(ax) and board.across.plain and board.down.plain
    board.across.mark(ax.xaxis, "" if is_bare else "x", width)
    board.down.mark(ax.yaxis, "" if is_bare else "y", height)
    if _is_narrow(ax):
        ax.tick_params(labelsize=style.size(9, "xtick.labelsize", ax))


def _add_title(ax: Axes, p: Pattern, overlaid: list[Cells]) -> None:
    if overlaid:
        # Only the names are given, since one pattern's size would pass for that of them all.
        names = dict.fromkeys([*(_name(image.pattern) for image in overlaid), _name(p)])
        title = captions.one_line(" and ".join(names)) if all(names) else ""
    elif _is_narrow(ax):
        title = _name(p) or captions.cell_count(p)
    else:
        title = "\n".join(_title_lines(p))
    style.title(ax, title, 11 if _is_narrow(ax) else 13)


def _is_narrow(ax: Axes) -> bool:
    pixels = ax.get_position(original=True).width * ax.figure.bbox.width
    return bool(pixels <= _NARROW * ax.figure.dpi)
