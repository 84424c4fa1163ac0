"""`animate`: a film as a matplotlib animation, which shows itself in a notebook and saves."""

from __future__ import annotations

import base64
import math
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.animation import FuncAnimation, HTMLWriter, writers
from matplotlib.typing import ColorType

from lifekit._base.arguments import Generations, StepFunction, as_fps, as_generations
from lifekit._base.errors import PatternError, quoted
from lifekit._base.limits import MAX_ANIMATION_FRAMES
from lifekit._base.progress import Progress
from lifekit._display import captions, framing, shading
from lifekit._display.framing import View
from lifekit._display.plots import style
from lifekit._display.plots.film import gif
from lifekit._display.plots.film.figure import FilmFigure
from lifekit._display.plots.film.pages import Pages
from lifekit._display.plots.film.tracks import make_film
from lifekit._display.plots.frames import Frames, check_switch
from lifekit._display.raster import Pixels
from lifekit._io.atomic import replace_file, replacing

_MAX_FPS = 1000


def animate(
    p: Frames | Mapping[Any, Frames],
    generations: Generations | None = None,
    *,
    fps: float = 10,
    view: View = "fit",
    using: StepFunction | None = None,
    color: ColorType | None = None,
    curve: bool = False,
) -> FuncAnimation:
    """Return a matplotlib animation, which plays by itself as the last line of a cell.

    `generations` is a number n, for 0 to n, or an increasing iterable such as
    `range(0, 1000, 10)`. Without it, `p` is a list or a generator of frames, each of them whatever
    `show` takes. `{label: p}` plays several side by side, and `curve=True` adds the population.

    `view` is "fit" to keep every cell in sight, "follow" to travel with a spaceship, or a `Box`.
    `color` is a matplotlib color, or "changes", "age" or "trail", which compare the frames shown.
    Keep the film with `.save("run.gif")` or "run.html", or "run.mp4" where ffmpeg is installed.

    >>> animate("glider", 40, view="follow", color="trail")
    <Animation of Glider, generations 0 to 40>
    """
    most = MAX_ANIMATION_FRAMES
    chosen = None if generations is None else as_generations(generations, most, "frames")
    fps = as_fps(fps, _MAX_FPS, "frames")
    check_switch("curve", curve)
    film = make_film(p, chosen, using, framing.as_view(view), shading.as_color(color), curve)
    return _Animation(FilmFigure(film, curve), fps)


class _Animation(FuncAnimation):
    def __init__(self, source: FilmFigure, fps: float) -> None:
        self._source = source
        self._fps = fps
        self._count = len(source.film.numbering.numbers)
        self._gifs: dict[float, bytes] = {}  # by their frames a second
        super().__init__(
            source.figure, source.show, self._count, interval=1000 / fps, cache_frame_data=False
        )
        # A window plays an animation only while something refers to it.
        vars(source.figure)["_animation"] = self

    def save(
        self,
        filename: str | os.PathLike[str],
        writer: Any = None,
        fps: Any = None,
        dpi: Any = None,
        codec: str | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """Save as a GIF, a web page, or a video through ffmpeg. The options are matplotlib's."""
        suffix = Path(filename).suffix.lower()
        if writer is None or isinstance(writer, str):  # A writer object has its own speed.
            fps = self._fps if fps is None else as_fps(fps, _MAX_FPS, "frames")
            if suffix == ".gif":
                fps = _playable(fps)
        elif suffix == ".gif" and writer.fps > gif.MAX_FPS:
            _warn_of_speed(writer.fps, "browsers will play it slowly")

        if suffix == ".gif" and not any([writer, dpi, codec, args, kwargs]):
            replace_file(filename, [self._gif(fps)])
            return
        writer = writer or _writer_for(Path(filename))
        if writer == "html":  # With its frames inside, the page is one file.
            writer = HTMLWriter(fps, embed_frames=True, embed_limit=math.inf)
            fps = None
        elif writer == "ffmpeg" and suffix == ".webm":
            codec = codec or "vp9"
        with replacing(filename) as temporary:
            super().save(temporary, writer, fps, dpi, codec, *args, **kwargs)

    def _gif(self, fps: float) -> bytes:
        if fps not in self._gifs:
            pages = Pages(self._source)
            with Progress(self._count, "frames") as progress:

                def page(frame: int) -> Pixels:
                    progress.reach(frame)
                    return pages.page(frame)

                self._gifs[fps] = gif.encode(map(page, range(self._count)), pages.palette, fps)
        return self._gifs[fps]

    def _repr_html_(self) -> str:
        if style.setting("animation.html", None):
            return super()._repr_html_()
        picture = base64.b64encode(self._gif(_playable(self._fps))).decode()
        return captions.image_tag("image/gif", picture, self._description())

    def __repr__(self) -> str:
        return f"<{self._description()}>"

    def _description(self) -> str:
        film = self._source.film
        subject = " and ".join(track.title for track in film.tracks) or "a pattern"
        word, numbers = film.numbering
        span = f"{captions.number(numbers[0])} to {captions.number(numbers[-1])}"
        return f"Animation of {subject}, {word.lower()}s {span}"

    def __del__(self) -> None:
        """Don't warn, as matplotlib would, that an animation shown as a GIF was never drawn."""


def _playable(fps: float) -> float:
    """Return the speed for a GIF. Leaving frames out to keep up could freeze a blinker."""
    if fps > gif.MAX_FPS:
        _warn_of_speed(fps, f"this one plays at {gif.MAX_FPS}", stacklevel=4)
    return min(fps, gif.MAX_FPS)


def _warn_of_speed(fps: float, outcome: str, stacklevel: int = 3) -> None:
    warnings.warn(
        f"A GIF can't play at {fps:g} frames a second, so {outcome}. For a faster film, sample "
        "the generations, as with range(0, 1000, 5), or save it as .mp4.",
        stacklevel=stacklevel,
    )


def _writer_for(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix in (".gif", ".webp", ".apng"):
        return "pillow"
    if path.suffix in (".html", ".htm"):  # matplotlib takes no capitals here.
        return "html"
    if suffix not in (".mp4", ".m4v", ".mov", ".mkv", ".avi", ".webm"):
        raise PatternError(f'End the name {quoted(path.name)} with ".gif", ".html" or ".mp4".')
    if not writers.is_available("ffmpeg"):
        raise PatternError(
            f"Saving {suffix} needs the program ffmpeg. Install it, or save as .gif."
        )
    return "ffmpeg"
