"""Choosing the box of cells that a picture shows.

The *subject* of a frame is the box that must be in sight: its live cells, or their bounded grid.
It is None for an empty universe. A *view* is the box that is drawn. Unless the user chose the
view, it holds the subject, and it changes as seldom as it can, because motion is seen only against
a steady background.

Boxes may be 10**30 cells wide or far away, so all the arithmetic here is on integers. The
constants were chosen by eye, on a notebook's picture of some 400 to 700 pixels.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any, Literal

from lifekit._base.box import Box, around_all, as_box, intersection, padded, union
from lifekit._base.errors import PatternError, quoted
from lifekit._life.pattern import Pattern, rule_of

View = Literal["fit", "follow"] | Box

_EMPTY_STILL_VIEW = Box(-4, -3, 9, 7)
_EMPTY_MOVING_SIDE = 17  # cells across a moving view of an empty universe
_MIN_MOVING_SIDE = 13  # cells across any other moving view
SMALL_SIDE = 30  # cells across a view that is easy to read even in a small frame of a filmstrip
_LEGIBLE_SIDE = 100  # cells across a picture in which each one is still easy to see
_COMPARABLE_SIDE = 300  # cells across a picture in which each one still has a pixel
_MAX_SHRINK = 3  # A subject is a speck in a view that is more than this many times its size.
_THINNEST_WINDOW = 30  # the ratio of its sides, past which a box of the user's would be a line

# A moving view has a margin of the subject's size divided by one of these.
_SNUG = 12
_ROOMY = 6


def as_view(view: Any) -> View:
    """Check a `view=` argument."""
    if view is not None and not isinstance(view, str):
        return as_window(view)
    if view not in ("fit", "follow"):
        raise PatternError(
            f'view is "fit", "follow" or a Box(x, y, width, height), not {quoted(view)}.'
        )
    return "fit" if view == "fit" else "follow"


def as_window(value: Any) -> Box:
    """Check a box that is to be shown."""
    box = as_box(value)
    if not box.width or not box.height:
        raise PatternError(
            "A box to show needs a width and a height of 1 or more. It is "
            f"Box(x, y, width, height), such as Box(0, 0, 40, 30), not {quoted(tuple(box))}."
        )
    return box


# Shapes of boxes


def side(box: Box) -> int:
    """Return the length of the longer side."""
    return max(box.width, box.height)


def resized(box: Box, width: int, height: int) -> Box:
    """Return a box of that size with the same center."""
    return Box(box.x + (box.width - width) // 2, box.y + (box.height - height) // 2, width, height)


def no_thinner(box: Box, ratio: int) -> Box:
    """Widen the box until its long side is at most `ratio` times its short one."""
    return resized(box, max(box.width, box.height // ratio), max(box.height, box.width // ratio))


def shaped(box: Box, width: int, height: int) -> Box:
    """Widen the box to the proportions of a screen of `width` by `height`."""
    return resized(
        box,
        max(box.width, box.height * width // height),
        max(box.height, box.width * height // width),
    )


# Subjects


def subject(p: Pattern, view: View = "fit") -> Box | None:
    """Return what a picture must hold: the cells, and their grid unless it would dwarf them."""
    if view == "follow" or not rule_of(p).bounded:
        return p.bbox
    grid = rule_of(p).grid(p.bbox or _EMPTY_STILL_VIEW)
    if p.bbox is None or side(grid) <= max(2 * _LEGIBLE_SIDE, 4 * side(p.bbox)):
        return grid
    return p.bbox


def with_past(subjects: list[Box | None], color: str | None) -> list[Box | None]:
    """Widen each frame's subject to the dead cells that its color marks."""
    if color == "trail":
        return list(accumulate(subjects, lambda past, now: around_all([past, now])))
    if color == "changes":
        return [around_all(pair) for pair in pairwise([None, *subjects])]
    return subjects


# Views that stand still


def around(*subjects: Box | None) -> Box:
    """Return a still view of the subjects: with a margin, and no thinner than 1 to 4."""
    box = around_all(subjects)
    if box is None:
        return _EMPTY_STILL_VIEW
    return no_thinner(padded(box, 1 + side(box) // 30), 4)


def through(window: Box) -> Box:
    """Return the view of a box that the user chose."""
    return no_thinner(window, _THINNEST_WINDOW)


def one_view(subjects: Sequence[Box | None], legible_side: int = _LEGIBLE_SIDE) -> Box | None:
    """Return one still view of all the subjects, or None if some would be a speck in it."""
    whole = around(*subjects)
    return whole if side(whole) <= _widest_legible(subjects, legible_side) else None


def one_scale(subjects: Sequence[Box | None], legible_side: int) -> list[Box]:
    """Return a square view of each subject. All have one size, but for those that need more."""
    squares = [shaped(around(box), 1, 1) for box in subjects]
    widest = _widest_legible(subjects, legible_side)
    shared = max((side(box) for box in squares if side(box) <= widest), default=0)
    return [resized(box, shared, shared) if side(box) < shared else box for box in squares]


def strip_views(subjects: Sequence[Box | None], legible_side: int) -> list[Box]:
    """Return the view of each frame of a filmstrip. All have the same proportions.

    That is one view for all, if it can be. Otherwise the small frames share a view, or failing
    that a scale, and each large one is seen from as far as it needs.
    """
    if whole := one_view(subjects, legible_side):
        # Square frames keep a strip from changing its shape as a slider changes the pattern.
        nearly_square = side(whole) <= min(legible_side, 2 * whole.width, 2 * whole.height)
        if side(whole) <= SMALL_SIDE or nearly_square:
            whole = shaped(whole, 1, 1)
        return [whole] * len(subjects)
    live = [box for box in subjects if box]
    own = dict(zip(live, one_scale(live, legible_side), strict=True))
    closest = min(own.values(), key=side)
    small = [box for box in live if side(own[box]) == side(closest)]
    if together := one_view(small, legible_side):
        closest = shaped(together, 1, 1)
        own.update(dict.fromkeys(small, closest))
    # An empty frame has no cells to go by, so it keeps the last of the close views.
    boxes = []
    for box in subjects:
        if box in small:
            closest = own[box]
        boxes.append(own[box] if box else closest)
    return boxes


def _widest_legible(subjects: Sequence[Box | None], legible_side: int) -> int:
    """Return the side of the widest view in which none of the subjects is a speck."""
    smallest = min((side(box) for box in subjects if box), default=0)
    return max(legible_side, _MAX_SHRINK * smallest)


# Views that move


def fit(
    view: Box | None, cells: Box | None, width: int, height: int, ahead: Iterable[Box | None] = ()
) -> Box:
    """Return the view after `view` that holds `cells`, on a screen of `width` by `height`.

    The first is snug. It stays as it is until the cells leave it or dwindle to a speck. Then it
    leaves them room to grow, so it moves seldom, and not at all for an oscillator once it has seen
    every phase. A new view also allows for the boxes `ahead`, while the cells stay easy to see.
    """

    def snug(box: Box) -> Box:
        return shaped(_with_margin(box, _SNUG), width, height)

    if cells is None:
        empty = resized(Box(0, 0, 1, 1), _EMPTY_MOVING_SIDE, _EMPTY_MOVING_SIDE)
        return view or shaped(empty, width, height)
    if view is None:
        present = snug(cells)
    elif intersection(view, cells) == cells and side(view) <= _MAX_SHRINK * side(snug(cells)):
        return view
    else:
        present = shaped(_with_margin(cells, _ROOMY), width, height)

    # Take in the boxes ahead for as long as the present cells keep 70% of their size on screen.
    wide = present
    for later in ahead:
        both = union(cells, later or cells)
        if 7 * side(snug(both)) > 10 * side(present):
            break
        cells = both
        wide = max(present, snug(both), key=side)

    # Of the views that hold them all, take the one that is nearest to centered on the present.
    centered = resized(present, wide.width, wide.height)
    held = _with_margin(cells, _SNUG)
    return wide._replace(
        x=_clamp(centered.x, held.x + held.width - wide.width, held.x),
        y=_clamp(centered.y, held.y + held.height - wide.height, held.y),
    )


def follow(view: Box, cells: Box | None) -> Box:
    """Return the next view of the same size, with the cells in its middle.

    It allows them a cell of slack, so that a spaceship's phases don't shake it back and forth.
    """
    if cells is None:
        return view
    x, y, _, _ = resized(cells, view.width, view.height)
    return view._replace(x=_clamp(view.x, x - 1, x + 1), y=_clamp(view.y, y - 1, y + 1))


def views(subjects: Sequence[Box | None], view: View) -> list[Box]:
    """Return the view of each frame of a film. All have the same proportions."""
    if isinstance(view, Box):
        return [through(view)] * len(subjects)
    if view == "fit" and (still := one_view(subjects)):
        return [still] * len(subjects)

    live = [box for box in subjects if box] or [_EMPTY_STILL_VIEW]
    biggest = resized(live[0], max(box.width for box in live), max(box.height for box in live))
    screen = no_thinner(padded(biggest, max(6, side(biggest) // _ROOMY)), 2)
    current = screen if view == "follow" else fit(None, live[0], screen.width, screen.height)
    boxes = []
    for cells in subjects:
        if view == "follow":
            current = follow(current, cells)
        else:
            current = fit(current, cells, screen.width, screen.height)
        boxes.append(current)
    return boxes


def side_by_side(runs: Sequence[Sequence[Box | None]], view: View) -> list[list[Box]]:
    """Return the views of several films that play in step, given the subjects of each.

    Runs in about the same place share their views. Others share a scale, so that their sizes can
    be compared, unless one would ever be a speck at that scale.
    """
    own = [views(subjects, view) for subjects in runs]
    if len(own) == 1 or isinstance(view, Box):
        return own
    width = max(boxes[-1].width for boxes in own)
    height = max(boxes[-1].height for boxes in own)
    moments = list(zip(*own, strict=True))  # For each frame, this has the view of every run.
    if any(max(map(side, now)) > _widest_legible(now, _COMPARABLE_SIDE) for now in moments):
        return [[shaped(box, width, height) for box in boxes] for boxes in own]

    if view == "fit":
        shared = views([around_all(now) for now in zip(*runs, strict=True)], view)
        widest = max(side(box) for boxes in own for box in boxes)
        # Sharing may make the views half again as wide, at most.
        if 2 * max(map(side, shared)) <= 3 * widest:
            return [shared] * len(runs)
    largest = [max((shaped(box, width, height) for box in now), key=side) for now in moments]
    return [
        [resized(box, size.width, size.height) for box, size in zip(boxes, largest, strict=True)]
        for boxes in own
    ]


def _with_margin(box: Box, divisor: int) -> Box:
    """Return the box with a margin of its size over `divisor`, and of one cell at least."""

    def lengthened(length: int) -> int:
        margin = 1 + length // divisor
        return max(_MIN_MOVING_SIDE, length + 2 * margin)

    return resized(box, lengthened(box.width), lengthened(box.height))


def _clamp(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)
