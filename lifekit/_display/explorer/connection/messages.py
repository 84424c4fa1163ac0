"""The types of all that the kernel and the browser send to each other.

docs/explorer-messages.md says when each is sent. Messages travel as JSON, with their bytes taken
out into binary buffers. JavaScript rounds integers past 2**53, so any that can be that large (a
generation, a population, a coordinate) travels as decimal text.
"""

import json
from collections.abc import Iterable
from typing import Any, NotRequired, TypedDict

from lifekit._base.box import Box

LARGEST_FLOAT = 10**300  # Numbers that only place something on screen are floats, capped at this.

Digits = str  # an integer of any size
CellText = list[Digits]  # x, y
BoxText = list[Digits]  # x, y, width, height


class Point(TypedDict):
    x: Digits
    y: Digits


class CameraState(Point):
    """A panel's center, in units of 1/1024 of a cell."""

    scale: float  # pixels to a cell


# From the browser


class ViewportState(TypedDict):
    """One panel, as the browser has it."""

    mode: str  # "fit", "action", "follow", "manual" or "box"
    width: float  # in pixels
    height: float
    camera: CameraState | None  # None asks for a new fit
    near: NotRequired[Point | None]  # asks for the live cell that is nearest to this place
    pointer: NotRequired[Point | None]  # asks for the names of the objects around this place


class SelectionState(TypedDict):
    number: int  # counts one view's selections. The kernel knows by it which cells were picked.
    panel: int
    box: BoxText


class ViewState(TypedDict):
    """How the browser looks at the runs."""

    viewports: list[ViewportState]
    color: NotRequired[str | None]  # "changes", "age" or "trail"
    why: NotRequired[bool]
    names: NotRequired[bool]
    linked: NotRequired[bool]  # whether the panels share a camera
    framed: NotRequired[bool]  # whether the frame on screen was made for these viewports
    selection: NotRequired[SelectionState | None]
    # These are only remembered, for a page that is reloaded.
    speed: NotRequired[float]
    drawing: NotRequired[bool]  # whether the tools are shown


class SeekFields(TypedDict, total=False):
    """Where to go. With none of these, the generation on screen is drawn again."""

    generation: Digits
    sliderStep: Digits
    steps: int  # to move from there, or from the generation on screen
    reset: bool  # whether the slider gets its first range back


class PlayFields(TypedDict, total=False):
    """Asks for `count` frames. They lie `first`, `first` + 1, ... strides after `start`."""

    start: Digits
    first: int
    count: int
    stride: int  # slider steps from frame to frame


class ToolFields(TypedDict, total=False):
    """The arguments of edits, and of the questions that the drawing tools ask."""

    edit: int  # numbers one view's edits, from 1
    panel: int
    cells: list[CellText]  # of a pencil stroke, or of a stamp around (0, 0)
    alive: bool  # whether the pencil draws or erases
    name: str | None  # of a stamp
    x: Digits  # where a stamp lands, or how far a selection moves
    y: Digits
    rule: str
    draft: str  # the name of the one to restore
    text: str  # that was pasted
    buffers: list[memoryview]  # an uploaded file


class Request(ViewState, SeekFields, PlayFields, ToolFields):
    kind: str
    view: str  # identifies one view of the widget
    id: int  # numbers that view's requests. A request that is sent again keeps its id.
    shown: Digits  # the generation on screen
    revision: int  # the session's revision, as this view last heard it
    sharedVersion: str  # the version of the SharedState that this view has


# From the kernel


class Image(Point):
    """Squares of 2**zoom cells, from the corner (x, y). frames.py says what their bytes mean."""

    zoom: int
    columns: int
    rows: int
    data: bytes


class Fleet(TypedDict):
    """The escaping spaceships of one kind and one heading."""

    name: str
    heading: list[int]  # dx, dy
    count: int
    counted: bool  # False if there are more ships, too far out to be counted
    boxes: list[BoxText]  # of the innermost ships


class NamedObject(TypedDict):
    box: BoxText
    name: str
    nature: str  # such as "still life" or "period 2"


class Names(TypedDict):
    box: BoxText  # where objects were looked for
    objects: list[NamedObject]
    whole: bool  # whether that is the whole viewport


class Nearest(TypedDict):
    to: CellText
    cell: CellText


class Panel(TypedDict, total=False):
    """One pattern in one generation. In a saved page, it may have only its counts and fleets."""

    population: Digits
    box: BoxText | None
    origin: BoxText | None  # the box at generation 0
    mode: str
    size: list[float]  # of the viewport that this was made for
    camera: CameraState
    fresh: bool  # whether the camera was fitted from scratch
    covered: BoxText  # the cells that the images account for
    detailed: bool  # whether `image` holds each cell's details, or shades
    knowsNext: bool  # whether those details tell which cells live in the next generation
    image: Image | None
    color: str | None
    colors: Image | None  # the shades of `color`, beside a detailed image
    since: Digits | None  # the generation from which a trail counts, if not from the first
    selected: Image | None  # the shades of the selected cells
    fleets: list[Fleet]
    named: Names
    nearest: Nearest


class Frame(TypedDict):
    generation: Digits
    position: float  # on the slider, in steps
    panels: list[Panel]
    printed: NotRequired[list[list[str]]]  # by a student's function, as [generation, line]


class Grid(TypedDict):
    width: int  # 0 if unbounded
    height: int
    torus: bool


class RunInfo(TypedDict):
    """What all of one panel's frames have in common."""

    label: str
    rule: str
    ruleName: str | None
    neighbors: list[tuple[int, int]]  # the offsets of those that the rule looks at
    details: bytes  # the table of details.py
    grid: Grid | None
    curve: bytes  # 64-bit floats: slider step, population and longer side, for each point


class Offer(TypedDict):
    """A draft that is offered without being asked for."""

    draft: str
    words: str  # that lead up to `what`
    what: str  # such as "5 cells"


class Saving(TypedDict):
    """What has become of the edits."""

    status: str  # such as "Saved in mine.rle"
    problem: str | None
    offer: Offer | None


class SharedState(TypedDict):
    """What all frames have in common. It is sent only when its version changes."""

    version: str
    panels: list[RunInfo]
    using: str | None  # the name of a student's function
    lastStep: Digits  # of the slider
    lastPosition: float  # the same, as a float
    first: Digits  # the generations at the slider's two ends
    last: Digits
    stepWord: str  # "generation", or "step" where the slider skips generations
    sampled: bool  # whether the curve skips generations
    curveComplete: bool
    curvePending: bool  # whether a "chart" request would add to the curve
    undoable: bool
    redoable: bool
    saving: NotRequired[Saving]


class DraftCard(TypedDict):
    draft: str
    time: int  # in milliseconds since 1970, or 0 if it isn't known
    thisBoard: bool
    what: str
    rules: list[str]  # unless they are Life on the infinite grid
    pictures: list[list[tuple[int, int]]]  # for each panel, the squares to fill


class Answer(TypedDict, total=False):
    """What a drawing tool asked for."""

    cells: list[tuple[int, int]] | None  # of a stamp. None if there are too many.
    name: str | None
    rule: str  # that the stamp is made for
    text: str  # copied cells, as RLE
    what: str  # such as "5 cells"
    note: str  # what a reader warned of
    drafts: list[DraftCard]
    stamps: dict[str, list[tuple[str, str]]]  # for each category, names and titles
    rules: dict[str, str]


class Outcome(TypedDict, total=False):
    """How a request went."""

    error: str
    interrupted: bool
    note: str  # what an edit did beyond what was asked
    changed: bool  # whether that edit can be undone


class Reply(Outcome):
    revision: int
    frames: list[Frame]
    generation: Digits  # the session's, which Python sees
    leads: NotRequired[bool]  # whether the view that asked is the one that moves time
    view: NotRequired[str]  # `view` and `id` are the request's. A snapshot has neither.
    id: NotRequired[int]
    shared: NotRequired[SharedState]
    goal: NotRequired[Digits]  # of a seek that isn't there yet
    answer: NotRequired[Answer]
    options: NotRequired[dict[str, Any]]  # for a new view: its speed, its colors and so on


def as_text(numbers: Iterable[int]) -> list[Digits]:
    return [str(number) for number in numbers]


def box_text(box: Box | None) -> BoxText | None:
    return as_text(box) if box else None


def without_bytes(message: object) -> tuple[str, list[bytes]]:
    """Return a message as JSON, and a list of its bytes. The JSON has their indexes in the list."""
    buffers: list[bytes] = []

    def set_aside(buffer: Any) -> int:
        buffers.append(bytes(memoryview(buffer)))
        return len(buffers) - 1

    return json.dumps(message, default=set_aside, separators=(",", ":")), buffers
