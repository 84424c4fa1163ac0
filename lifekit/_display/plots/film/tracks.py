"""The frames of a film, drawn as pixels. A film has one *track* for each run that it shows.

A film is made in two passes. The views and the colors depend on all the frames, so the first pass
only reads them. A step function may be random and a generator runs once, so they can't be made
again, and 2,000 large frames would fill the memory. So their cells wait in a temporary file, from
which the second pass draws them. The pixels are kept compressed.
"""

import itertools
import math
import pickle
import tempfile
import zlib
from collections.abc import Hashable, Sequence
from typing import IO, Any, NamedTuple

import numpy as np

from lifekit._base.arguments import StepFunction
from lifekit._base.box import Box
from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._base.limits import MAX_ANIMATION_FRAMES
from lifekit._base.progress import Progress
from lifekit._base.rule import Rule
from lifekit._display import captions, framing, raster
from lifekit._display.plots import frames
from lifekit._display.plots.frames import Frame, Numbering, States
from lifekit._display.plots.scheme import ColorScheme
from lifekit._life.pattern import rule_of

MAX_TRACKS = 6

Populations = dict[Hashable, int]  # of each state in one frame


class Track(NamedTuple):
    """One run of a film. Each list has an entry for every frame."""

    title: str
    compressed: list[bytes]
    captions: list[str]
    populations: list[Populations]


class Film(NamedTuple):
    tracks: list[Track]
    side_by_side: bool  # whether the titles are labels that the user gave
    numbering: Numbering
    scheme: ColorScheme
    columns: int  # of tracks
    width: int  # of each track's picture, in pixels
    height: int

    def pixels(self, track: Track, frame: int) -> raster.Pixels:
        data = zlib.decompress(track.compressed[frame])
        return np.frombuffer(data, np.uint8).reshape(self.height, self.width)


def make_film(
    given: Any,
    generations: Sequence[int] | None,
    using: StepFunction | None,
    view: framing.View,
    color: str | None,
    with_curve: bool,
) -> Film:
    """Run or read what `animate` was given, and draw it, leaving room for a curve if need be."""
    side_by_side = frames.is_labeled(given)
    sources = list(given.values()) if side_by_side else [given]
    culprits = list(map(quoted, given)) if side_by_side else [""]  # what an error calls each
    if len(sources) > MAX_TRACKS:
        raise LimitError(
            f"That is more than the limit of {MAX_TRACKS} runs side by side. "
            "Make several films, or use gallery for still pictures."
        )
    steps = None if generations is None else 2 * len(sources) * len(generations)
    with tempfile.TemporaryFile() as file, Progress(steps, "steps") as progress:
        spool = _Spool(file, progress)
        runs = []
        for culprit, source in zip(culprits, sources, strict=True):
            with frames.blaming(culprit):
                each = frames.each_frame(source, generations, using, MAX_ANIMATION_FRAMES)
                runs.append([spool.write(frame, view) for frame in each])
            if len(runs[-1]) != len(runs[0]):
                raise PatternError(
                    "To play in step, the runs need the same number of frames, but "
                    f"{culprits[0]} has {len(runs[0]):,} and {culprit} has {len(runs[-1]):,}."
                )

        numbering = Numbering.of(generations, len(runs[0]))
        states = (state for run in runs for frame in run for state in frame.populations)
        scheme = ColorScheme(color, states, numbering.is_sampled)
        subjects = [[frame.subject for frame in run] for run in runs]
        if view == "fit":
            subjects = [framing.with_past(each, color) for each in subjects]
        views = framing.side_by_side(subjects, view)
        columns, room = _arrangement(len(runs), with_curve)
        size = raster.canvas_size(views[0][-1], *room, cell=24)
        closest = [min(boxes, key=framing.side) for boxes in zip(*views, strict=True)]

        if side_by_side:
            titles = [captions.one_line(label, 28) for label in given]
        else:
            titles = [frames.common_name((frame.name for frame in runs[0]), 36)]
        tracks = []
        for title, run, boxes in zip(titles, runs, views, strict=True):
            compressed = _draw(spool, run, boxes, scheme, size)
            words = list(map(_caption, run, boxes, closest))
            tracks.append(Track(title, compressed, words, [frame.populations for frame in run]))
    # The pictures have a border, which adds a pixel each way.
    return Film(tracks, side_by_side, numbering, scheme, columns, size[0] + 1, size[1] + 1)


class _Summary(NamedTuple):
    """What stays in memory of a frame whose cells are in the spool."""

    offset: int
    subject: Box | None
    rule: Rule
    name: str | None
    cell_count: str
    populations: Populations


class _Spool:
    """The temporary file in which the cells wait. Each use of it is a step of the progress bar."""

    def __init__(self, file: IO[bytes], progress: Progress) -> None:
        self._file = file
        self._progress = progress
        self._steps = itertools.count(1)

    def write(self, frame: Frame, view: framing.View) -> _Summary:
        offset = self._file.tell()
        # The states themselves stay in memory, since pickle can't take every object of a user's.
        pickle.dump(list(frame.states.values()), self._file)
        self._progress.reach(next(self._steps))
        p = frame.pattern
        return _Summary(
            offset=offset,
            subject=framing.subject(p, view),
            rule=rule_of(p),
            name=p.name,
            cell_count=captions.cell_count(p, 9),
            populations={state: cells.population for state, cells in frame.states.items()},
        )

    def read(self, frame: _Summary) -> States:
        self._file.seek(frame.offset)
        self._progress.reach(next(self._steps))
        return dict(zip(frame.populations, pickle.load(self._file), strict=True))


def _arrangement(tracks: int, with_curve: bool) -> tuple[int, tuple[int, int]]:
    """Return how many tracks go in a row, and the most pixels that each has, across and down.

    The whole film is at most some 1,000 pixels wide, which a notebook shows without shrinking it.
    """
    if tracks == 1:
        return 1, (560 if with_curve else 720, 400)
    columns = 2 if with_curve or tracks in (2, 4) else 3
    across = (580 if with_curve else 920) // columns
    rows = math.ceil(tracks / columns)
    return columns, (across, min(400, 480 // rows))


def _draw(
    spool: _Spool,
    run: Sequence[_Summary],
    views: Sequence[Box],
    scheme: ColorScheme,
    size: tuple[int, int],
) -> list[bytes]:
    # The last frame decides whether all are drawn as dots, or a borderline pattern would flicker.
    (last,) = scheme.colorings([spool.read(run[-1])])
    squares, _ = raster.shades(last, views[-1], size[0], dots=False)
    dots = raster.is_sparse(squares)

    compressed = []
    colorings = scheme.colorings(map(spool.read, run))
    for frame, coloring, view in zip(run, colorings, views, strict=True):
        pixels = raster.render(coloring, frame.rule, view, *size, dots)
        compressed.append(zlib.compress(pixels.tobytes(), 1))
    return compressed


def _caption(frame: _Summary, view: Box, closest: Box) -> str:
    if view.width <= closest.width:
        return frame.cell_count
    return f"{frame.cell_count}, {captions.zoomed_out(view, closest)}"
