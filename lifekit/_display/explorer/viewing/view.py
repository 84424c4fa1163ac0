"""How the runs are looked at: each panel's viewport, and what is marked on the cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

from lifekit._analysis.run import run
from lifekit._base.box import Box, around_all, padded
from lifekit._display import framing, shading
from lifekit._display.explorer.connection.messages import (
    Frame,
    Names,
    Nearest,
    Panel,
    ViewState,
    as_text,
    box_text,
)
from lifekit._display.explorer.playing.session import Session
from lifekit._display.explorer.playing.timeline import Timeline
from lifekit._display.explorer.viewing import finding, frames
from lifekit._display.explorer.viewing.action import Action, ActionFinder
from lifekit._display.explorer.viewing.camera import Camera, Viewport
from lifekit._display.explorer.viewing.colorings import Colored, Colorings
from lifekit._life.pattern import Pattern, rule_of, store_of

# A fit runs a small pattern ahead, so that an oscillator's phases don't move the camera.
_GENERATIONS_AHEAD = 48
_SMALL_POPULATION = 60
_POINTER_REACH = 16  # cells around the pointer in which objects are named


@dataclass
class View:
    viewports: list[Viewport]
    plain_color: str | None
    color: str | None  # one of the colors over time, which replaces the plain one
    speed: float
    drawing: bool
    why: bool = False
    names: bool = False
    linked: bool = True  # whether the panels share a camera
    described: bool = False  # whether a browser has said what it shows
    # What is remembered of each run from frame to frame
    _actions: "WeakKeyDictionary[Timeline, ActionFinder]" = field(default_factory=WeakKeyDictionary)
    _colorings: "WeakKeyDictionary[Timeline, Colorings]" = field(default_factory=WeakKeyDictionary)

    def options(self) -> dict[str, Any]:
        """Return what the browser begins with."""
        return {
            "mode": self.viewports[0].mode,
            "kinds": {"plain": shading.kinds(self.plain_color), **shading.OVER_TIME},
            "color": self.color,
            "speed": self.speed,
            "drawing": self.drawing,
            "why": self.why,
            "names": self.names,
            "linked": self.linked,
            "keepCameras": self.described,
        }

    def update(self, state: ViewState) -> None:
        """Become the view that a browser describes."""
        self.described = True
        self.color = state.get("color", self.color)
        self.speed = state.get("speed", self.speed)
        self.drawing = state.get("drawing", self.drawing)
        self.why = state.get("why", self.why)
        self.names = state.get("names", self.names)
        self.linked = state.get("linked", self.linked)
        pairs = zip(self.viewports, state["viewports"], strict=True)
        self.viewports = [viewport.updated(described) for viewport, described in pairs]

    def copy(self) -> "View":
        """Return a view whose cameras can go ahead of these."""
        return replace(self, viewports=[replace(viewport) for viewport in self.viewports])

    def frame(
        self,
        session: Session,
        generation: int,
        *,
        hold_cameras: bool = False,
        look_ahead: bool = True,
    ) -> Frame:
        """Return one generation of every panel.

        Without `look_ahead` it needs no later generation, so a student's function can't fail in it.
        """
        patterns = session.patterns(generation)
        # A rule tells what comes next. A student's function has to be run to find out.
        following: Sequence[Pattern | None] = [None] * len(patterns)
        if session.using and self.why and look_ahead:
            following = session.patterns(generation + 1)
        actions = [self._action(session, i, generation, p) for i, p in enumerate(patterns)]
        fresh = [viewport.camera is None for viewport in self.viewports]
        subjects = [action.box for action in actions]
        cameras = self._aim(subjects, [] if session.using else patterns, hold_cameras)

        panels = []
        for i, p in enumerate(patterns):
            viewport = self.viewports[i]
            colored = self._colored(session, i, generation, p)
            panel = frames.panel(p, following[i], colored.coloring, viewport, cameras[i])
            panel["fresh"] = fresh[i]
            panel["origin"] = box_text(session.timelines[i].start.bbox)
            panel["fleets"] = actions[i].fleets
            panel["knowsNext"] = not session.using or following[i] is not None
            panel["since"] = None if colored.since is None else str(colored.since)
            _add_nearest(panel, p, viewport)
            if not session.using and (self.names or viewport.pointer):
                panel["named"] = self._named(p, viewport, cameras[i])
            panels.append(panel)
        position = session.position(generation)
        return Frame(generation=str(generation), position=position, panels=panels)

    def _action(self, session: Session, panel: int, generation: int, p: Pattern) -> Action:
        """Return the box that a panel's camera should show, and the ships that it leaves out."""
        mode = self.viewports[panel].mode
        if mode == "action" and not session.using and not rule_of(p).bounded:
            timeline = session.timelines[panel]
            finder = self._actions.setdefault(timeline, ActionFinder(timeline.start))
            return finder.at(generation, p)
        return Action(framing.subject(p, "follow" if mode == "follow" else "fit"), [])

    def _aim(self, subjects: list[Box | None], patterns: list[Pattern], hold: bool) -> list[Camera]:
        """Move each camera to its subject. A fit may run the `patterns` ahead."""
        mode = self.viewports[0].mode
        one_camera = self.linked and mode in ("fit", "action")
        cameras: list[Camera] = []
        for i, viewport in enumerate(self.viewports):
            if hold and viewport.camera:
                cameras.append(viewport.camera)
            elif not one_camera:
                cameras.append(viewport.aimed(subjects[i], _boxes_ahead(patterns[i : i + 1])))
            elif i == 0:
                cameras.append(viewport.aimed(around_all(subjects), _boxes_ahead(patterns)))
            else:
                cameras.append(cameras[0])
        if self.linked and mode == "follow":
            scale = min(camera.scale for camera in cameras)
            cameras = [camera._replace(scale=scale) for camera in cameras]
        for viewport, camera in zip(self.viewports, cameras, strict=True):
            viewport.camera = camera
        return cameras

    def _colored(self, session: Session, panel: int, generation: int, p: Pattern) -> Colored:
        timeline = session.timelines[panel]
        if self.color is None:
            self._colorings.pop(timeline, None)
            return Colored(generation, shading.Coloring(None, store_of(p)))
        if timeline not in self._colorings or self._colorings[timeline].color != self.color:
            self._colorings[timeline] = Colorings(self.color)
        return self._colorings[timeline].at(session, panel, generation, p)

    def _named(self, p: Pattern, viewport: Viewport, camera: Camera) -> Names:
        """Name the objects in view if the switch is on, or failing that, those at the pointer."""
        names = None
        if self.names:
            names = finding.names_in(p, viewport.cells_touching(camera), whole=True)
        if names is None and viewport.pointer:
            near_pointer = padded(Box(*viewport.pointer, 1, 1), _POINTER_REACH)
            names = finding.names_in(p, near_pointer, whole=False)
        return names or Names(box=as_text(Box(0, 0, 0, 0)), objects=[], whole=False)


def first_view(view: Any, color: Any, panels: int, speed: float, drawing: bool) -> View:
    """Check the arguments `view=` and `color=`, and return the view that they ask for."""
    view = framing.as_view(view)
    color = shading.as_color(color)
    viewport = Viewport("box", box=view) if isinstance(view, Box) else Viewport(view)
    viewports = [replace(viewport) for _ in range(panels)]
    plain, over_time = (None, color) if color in shading.OVER_TIME else (color, None)
    return View(viewports, plain, over_time, speed, drawing)


def _add_nearest(panel: Panel, p: Pattern, viewport: Viewport) -> None:
    if viewport.near and p:
        cell = finding.nearest(p, viewport.near)
        assert cell
        panel["nearest"] = Nearest(to=as_text(viewport.near), cell=as_text(cell))


def _boxes_ahead(patterns: Sequence[Pattern]) -> Iterator[Box | None]:
    """Yield the boxes that small patterns are about to need, for as long as they stay small."""
    if sum(p.population for p in patterns) > _SMALL_POPULATION:
        return
    runs = [run(p, range(1, _GENERATIONS_AHEAD + 1)) for p in patterns]
    for later in zip(*runs, strict=True):
        if sum(p.population for p in later) > 2 * _SMALL_POPULATION:
            return
        yield around_all(p.bbox for p in later)
