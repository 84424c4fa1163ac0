"""Exporting the slider's range as one web page that needs neither Python nor a network.

The page holds exact cells wherever they fit. What doesn't fit is first thinned out in time. Where
that would leave too few frames, the biggest generations are kept as pictures. A note on the page
says what was left out. exported.js reads what is written here.
"""

import base64
import html
import json
import math
import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from lifekit._base.box import Box, around_all
from lifekit._base.progress import Progress
from lifekit._display import framing
from lifekit._display.captions import number
from lifekit._display.explorer import assets
from lifekit._display.explorer.connection.messages import (
    BoxText,
    Frame,
    Panel,
    as_text,
    box_text,
    without_bytes,
)
from lifekit._display.explorer.connection.shared_state import shared_state
from lifekit._display.explorer.page.cell_events import CellEvents
from lifekit._display.explorer.playing.session import Session
from lifekit._display.explorer.viewing.action import Action, ActionFinder
from lifekit._display.explorer.viewing.camera import Viewport
from lifekit._display.explorer.viewing.view import View
from lifekit._life.pattern import Pattern, rule_of, store_of
from lifekit._life.storage import EMPTY

MAX_PAGE_BYTES = 20_000_000
MAX_PAGE_EVENTS = 20_000_000  # births and deaths, from frame to frame
MAX_PAGE_FRAMES = 10_000
_SAMPLED_FRAMES = 2_000  # of a longer range
_FEWEST_FRAMES = 60  # that thinning leaves, before it turns to pictures
_FEWEST_FULL_FRAMES = 5  # A generation is too big to be exact if so many of its size wouldn't fit.
_SPARE_PERCENT = 25  # by which a second try is thinned more than seems needed
_SPARE_BYTES = 5_000  # for the page's markup, title, options and note
_PICTURE_SIZE = (1200, 560)  # pixels

_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
{styles}</style>
<body class="lk-page">
<p class="lk-asleep">This page plays the Game of Life, and needs JavaScript. In JupyterLab, click
<b>Trust HTML</b> above it. Elsewhere, open the file in a web browser.</p>
<script type="application/json" id="exported">{exported}</script>
<script type="module">
{script}$page.play(document.getElementById("exported"));
</script>
</body>
</html>
"""


class _TooBig(Exception):
    """Only about this share of the frames will fit."""

    def __init__(self, share: float) -> None:
        self.share = share


def page(session: Session, view: View) -> str:
    """Return the slider's range as HTML, with the view as it is now."""
    exported = {
        "options": {**view.options(), "keepCameras": False},
        **_export_what_fits(session, view),
    }
    labels = [session.label(panel) for panel in range(len(session.timelines))]
    return _PAGE.format(
        title=html.escape(", ".join(filter(None, labels)) or "Game of Life"),
        styles=assets.styles(),
        # With no "<" in it, no name can end the script element.
        exported=json.dumps(exported, separators=(",", ":")).replace("<", "\\u003c"),
        script=assets.script("page"),
    )


def _export_what_fits(session: Session, view: View) -> dict[str, Any]:
    last_step = session.asked_last_step
    first_stride = 1
    if last_step >= MAX_PAGE_FRAMES:
        first_stride = _stride_for(last_step, _SAMPLED_FRAMES - 1)
    stride = first_stride
    pictures = False
    while True:
        try:
            return _export(session, view, stride, pictures)
        except _TooBig as error:
            percent = math.ceil((100 + _SPARE_PERCENT) / error.share)
            stride = _uneven(stride * percent // 100 + 1)
            if not pictures and last_step // stride < _FEWEST_FRAMES:
                pictures = True
                stride = max(first_stride, _stride_for(last_step, _SAMPLED_FRAMES))


def _stride_for(steps: int, most_frames: int) -> int:
    return _uneven((steps + most_frames - 1) // most_frames)


def _uneven(stride: int) -> int:
    """Return the next stride under which oscillators of the common periods still move."""
    return next(n for n in count(stride) if math.gcd(n, 2 * 3 * 5) == 1)


class _Track:
    """What is exported of one panel, besides its part of each frame."""

    def __init__(self, start: Pattern, by_rule: bool) -> None:
        self.events = CellEvents()
        # For each mode of the camera, what it has to show in each frame.
        self.subjects: dict[str, list[Box | None]] = {"fit": [], "action": [], "follow": []}
        self._origin = start.bbox
        self._finder = ActionFinder(start) if by_rule and not rule_of(start).bounded else None

    def add(self, generation: int, p: Pattern, picture: Panel | None) -> Panel:
        """Add a generation, as its cells or else as a picture, and return its part of the frame."""
        action = Action(framing.subject(p), [])
        if self._finder and not picture:
            action = self._finder.at(generation, p)
        self.events.add(EMPTY if picture else store_of(p))
        self.subjects["fit"].append(framing.subject(p))
        self.subjects["action"].append(action.box)
        self.subjects["follow"].append(p.bbox)
        panel = picture or Panel(population=str(p.population), box=box_text(p.bbox))
        panel["fleets"] = action.fleets
        return panel

    def packed(self, viewport: Viewport) -> dict[str, Any]:
        return {
            "events": self.events.packed(),
            "views": _views([self]),
            "origin": box_text(self._origin),
            "chosen": box_text(_chosen_box(viewport)),
        }


def _export(session: Session, view: View, stride: int, pictures: bool) -> dict[str, Any]:
    """Export every so many steps, with bytes as text, or raise _TooBig."""
    last_step = session.asked_last_step
    # One stride throughout keeps the motion even.
    generations = [session.steps[step] for step in [*range(0, last_step, stride), last_step]]
    most_cells = _most_cells(len(generations) if pictures else _FEWEST_FULL_FRAMES)
    tracks = [_Track(start, by_rule=not session.using) for start in session.starts]
    picture_view = _picture_view(view) if pictures else None
    all_frames = _frames(session, generations, tracks, most_cells, picture_view)

    shared = shared_state(session, last_step)
    shared["curvePending"] = False
    shared["curveComplete"] = True
    shared["sampled"] = stride > 1
    pictured = any("image" in frame["panels"][0] for frame in all_frames)
    note = _note(generations, stride, shared["stepWord"], most_cells if pictured else None)
    if stride > 1:
        shared["stepWord"] = "step"
    content = {
        "frames": all_frames,
        "shared": shared,
        "linkedViews": _views(tracks) if len(tracks) > 1 else None,
        "tracks": [track.packed(view.viewports[i]) for i, track in enumerate(tracks)],
    }
    text, buffers = without_bytes(content)
    buffers.append(zlib.compress(text.encode()))
    encoded = [base64.b64encode(buffer).decode() for buffer in buffers]
    code = assets.script("page") + assets.styles()
    size = sum(map(len, encoded)) + len(code.encode()) + _SPARE_BYTES
    if size > MAX_PAGE_BYTES and len(generations) > 2:
        raise _TooBig(MAX_PAGE_BYTES / size)
    return {"buffers": encoded, "note": note, "pictured": pictured}


def _most_cells(frame_count: int) -> int:
    """Return, as a round number, how many cells each of so many frames has room for."""
    room = MAX_PAGE_EVENTS // (2 * frame_count)  # Each cell may be born and die.
    power: int = 10 ** (len(str(room)) - 1)
    return room // power * power


def _frames(
    session: Session,
    generations: list[int],
    tracks: list[_Track],
    most_cells: int,
    picture_view: View | None,
) -> list[Frame]:
    """Add the generations to the tracks. Without a `picture_view`, all have to fit as cells."""
    done: list[Frame] = []
    with Progress(len(generations), "frames") as progress:
        for generation in generations:
            patterns = session.patterns(generation)
            pictures: Sequence[Panel | None] = [None] * len(patterns)
            if sum(p.population for p in patterns) > most_cells:
                if not picture_view:
                    raise _TooBig(1 / len(generations))
                pictures = picture_view.frame(session, generation)["panels"]
            panels = [
                track.add(generation, p, picture)
                for track, p, picture in zip(tracks, patterns, pictures, strict=True)
            ]
            position = session.position(generation)
            done.append(Frame(generation=str(generation), position=position, panels=panels))
            progress.reach(len(done))
            if not picture_view and sum(track.events.cost for track in tracks) > MAX_PAGE_EVENTS:
                raise _TooBig(len(done) / len(generations))
    return done


def _views(tracks: list[_Track]) -> dict[str, list[BoxText]]:
    """Return, for each mode, the box in each frame that shows all these tracks."""
    views = {}
    for mode in tracks[0].subjects:
        by_frame = zip(*(track.subjects[mode] for track in tracks), strict=True)
        subjects = [around_all(boxes) for boxes in by_frame]
        boxes = framing.views(subjects, "follow" if mode == "follow" else "fit")
        views[mode] = [as_text(box) for box in boxes]
    return views


def _chosen_box(viewport: Viewport) -> Box | None:
    """Return the box that a panel was given, or was moved to by hand."""
    if viewport.mode == "manual" and viewport.camera:
        return viewport.cells_touching(viewport.camera)
    return viewport.box if viewport.mode == "box" else None


def _picture_view(view: View) -> View:
    """Return the view in which pictures are taken. They have no colors over time, and no names."""
    viewports = [
        Viewport(viewport.mode, *_PICTURE_SIZE)
        if viewport.mode in ("fit", "action")
        else replace(viewport, near=None, pointer=None)
        for viewport in view.viewports
    ]
    return replace(view, viewports=viewports, color=None, names=False)


def _note(generations: Sequence[int], stride: int, step_word: str, most_cells: int | None) -> str:
    parts = []
    if stride > 1:
        frame_count = number(len(generations))
        parts.append(f"one {step_word} in {number(stride)}, {frame_count} frames in all")
    if most_cells is not None:
        parts.append(
            f"only pictures of the generations with more than {number(most_cells)} cells, "
            "which limits the zoom and the colors"
        )
    return f"To stay small, this page holds {', and '.join(parts)}." if parts else ""
