"""Answering the browser, which keeps the clock and asks for what it needs.

Every request says which generation is on screen and what each panel's viewport is. None is worked
on for much longer than a slice of time: the browser asks again for what is missing, so it can
always change its mind, and other cells get their turn.

A browser that hears nothing sends the same request again, so any request may come twice, or after
a later one. Each view numbers its requests (`id`), and its edits among them (`edit`). By those
numbers, every edit is carried out exactly once, and in order.

An explorer can be displayed several times, and all its views show one generation. The view that
last moved time is the leader. Only the leader is believed about what is on screen, and the others
follow it.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, field

from lifekit._base.box import Box
from lifekit._base.cells import Cell
from lifekit._base.progress import no_progress
from lifekit._base.tracebacks import report
from lifekit._display import captions
from lifekit._display.explorer.connection.messages import (
    Answer,
    Outcome,
    Reply,
    Request,
    SharedState,
)
from lifekit._display.explorer.connection.shared_state import shared_state, shared_version
from lifekit._display.explorer.drawing.edits import EDITS, QUESTIONS, Job, Selection
from lifekit._display.explorer.drawing.files import Saver
from lifekit._display.explorer.playing.session import Session
from lifekit._display.explorer.viewing.frames import shades
from lifekit._display.explorer.viewing.view import View
from lifekit._display.shading import Coloring
from lifekit._life.engines import backends
from lifekit._life.pattern import Pattern, store_of

_SLICE_SECONDS = 0.15  # of a seek or a batch of frames: short enough for Pause to feel instant
_CHART_SLICE_SECONDS = 0.04  # Nobody asked for the curve, so it mustn't delay a click.


@dataclass
class _Client:
    """What one view in a browser has asked."""

    newest_id: int = 0
    newest_reply: Reply | None = None  # kept in case the request comes again, as it may be costly
    outcomes: list[Outcome] = field(default_factory=list)  # of its edits, in order
    selection: Selection | None = None  # its newest

    def should_ignore(self, request: Request) -> bool:
        if request.get("edit", 0) > len(self.outcomes) + 1:
            return True  # It will come again, after the edit that is missing.
        # Nobody waits any longer for frames that were asked for before the newest request.
        return request["id"] < self.newest_id and request["kind"] in ("seek", "play", "chart")


class Responder:
    def __init__(self, session: Session, view: View, saver: Saver) -> None:
        self.session = session
        self.view = view
        self._saver = saver
        self._clients: defaultdict[str, _Client] = defaultdict(_Client)
        self._leader: str | None = None

    def answer(self, request: Request) -> Reply | None:
        """Return the reply to a request, if it gets one. What goes wrong is in its "error"."""
        session = self.session
        client = self._clients[request["view"]]
        if client.newest_reply and client.newest_reply["id"] == request["id"]:
            return client.newest_reply
        if client.should_ignore(request):
            return None
        reply = Reply(view=request["view"], id=request["id"], revision=0, generation="", frames=[])
        # No cell is running, so what a student's function prints is shown only under the grid.
        silence = redirect_stdout(None) if session.using else nullcontext()
        with self._reporting_errors_in(reply), _working_for_the_board(), silence:
            self._carry_out(request, client, reply)
            self._mark_selection(request, reply)
        if session.using:
            for frame in reply["frames"]:
                frame["printed"] = session.printed(int(frame["generation"]))
        if request["sharedVersion"] != shared_version(session) or "edit" in request:
            reply["shared"] = self._shared_state()
        reply["revision"] = session.revision
        reply["generation"] = str(session.generation)
        reply["leads"] = self._leader == request["view"]
        if request["id"] == client.newest_id:
            client.newest_reply = reply
        return reply

    def snapshot(self) -> Reply:
        """Return a reply that nobody asked for, with the generation on screen."""
        session = self.session
        with _working_for_the_board():
            frame = self.view.frame(session, session.generation, look_ahead=False)
        return Reply(
            revision=session.revision,
            generation=frame["generation"],
            frames=[frame],
            shared=self._shared_state(),
        )

    def keep(self, answer: Pattern | frozenset[Cell]) -> str:
        """If the answer is the pattern on screen, see that the file opens as that. Say how."""
        session = self.session
        shown = session.patterns()[0]
        # Only as many cells as the answer has are worth gathering.
        same_count = isinstance(answer, frozenset) and len(answer) == shown.population
        if not (answer is shown or (same_count and answer is shown.cells)):
            return ""
        self._saver.drafts.close()
        file = self._saver.file
        # Code that has moved the board will find the answer again, from the file as it is.
        if file is None or session.moved_by_code or shown == session.starts[0]:
            return ""
        now = captions.number(session.generation)
        session.edit([shown])
        self._saver.save(session.starts)
        saved = f"It is saved in {file.path.name}, and the earlier drawing is under Drafts."
        return f"Generation {now} is now the drawing on your board. {self._saver.problem or saved}"

    def _shared_state(self) -> SharedState:
        state = shared_state(self.session, self.session.last_step)
        state["saving"] = self._saver.state()
        return state

    @contextmanager
    def _reporting_errors_in(self, outcome: Outcome) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            outcome["error"] = "The kernel was interrupted."
            outcome["interrupted"] = True
        except (Exception, SystemExit) as error:
            outcome["error"] = report(error, self.session.using_name)

    def _carry_out(self, request: Request, client: _Client, reply: Reply) -> None:
        session = self.session
        kind = request["kind"]
        if kind in QUESTIONS or kind == "drafts":
            reply["answer"] = self._answer_question(request)
            return
        if request["id"] >= client.newest_id:
            client.newest_id = request["id"]
            self.view.update(request)
            self._take_time_from(request)
        if "edit" in request:
            self._edit_once(request, client, reply)
        elif not self._is_up_to_date(request):
            self._show(session.generation, reply)
        elif kind == "seek":
            self._seek(request, reply)
        elif kind == "play":
            self._play(request, reply)
        elif kind == "chart":
            session.chart(_CHART_SLICE_SECONDS)

    def _is_up_to_date(self, request: Request) -> bool:
        """Whether the view has heard of every edit, and of every move that it didn't make."""
        return request["revision"] == self.session.revision

    def _answer_question(self, request: Request) -> Answer:
        if request["kind"] == "drafts":
            return Answer(drafts=self._saver.drafts.cards())
        generation = int(request["shown"]) if self._is_up_to_date(request) else None
        return QUESTIONS[request["kind"]](self._job(request, request["panel"], generation))

    def _job(self, request: Request, panel: int, generation: int | None = None) -> Job:
        """Return a request with that panel's pattern, and the selection if it is on that panel."""
        shown = self.session.patterns(generation)[panel]
        state = request.get("selection")
        if not state or state["panel"] != panel:
            return Job(request, shown, None)
        client = self._clients[request["view"]]
        held = client.selection
        if not held or (held.number, held.whole) != (state["number"], shown):
            cells = shown.crop(Box(*map(int, state["box"])))
            client.selection = Selection(state["number"], shown, cells, Pattern(rule=shown.rule))
        return Job(request, shown, client.selection)

    def _mark_selection(self, request: Request, reply: Reply) -> None:
        state = request.get("selection")
        if not state or not reply["frames"]:
            return
        frame = reply["frames"][0]
        selection = self._job(request, state["panel"], int(frame["generation"])).selection
        assert selection
        panel = frame["panels"][state["panel"]]
        coloring = Coloring(None, store_of(selection.cells))
        covered = Box(*map(int, panel["covered"]))
        panel["selected"] = shades(coloring, covered, panel["camera"]["scale"])

    # Time

    def _take_time_from(self, request: Request) -> None:
        """Go to the generation that a view shows, if it leads, or takes the lead now."""
        if not self._is_up_to_date(request):
            return
        view = request["view"]
        if self._leader in (None, view) or "edit" in request:
            self._leader = view
            self.session.show(int(request["shown"]))
        elif _moves_time(request):
            # A new revision voids what the old leader has under way. It voids this request too,
            # and the new leader sends that again once it has caught up.
            self._leader = view
            self.session.revision += 1

    def _seek(self, request: Request, reply: Reply) -> None:
        session = self.session
        if request.get("reset"):
            session.reset_range()
        if "sliderStep" in request:
            origin = session.steps[int(request["sliderStep"])]
        else:
            origin = int(request.get("generation", session.generation))
        goal = session.steps.moved(origin, request.get("steps", 0))
        try:
            reached = session.approach(goal, _SLICE_SECONDS)
        except BaseException:
            # Show the last generation that could be computed: the error is about that one.
            session.show(session.reached)
            reply["frames"] = [self.view.frame(session, session.reached, look_ahead=False)]
            raise
        if reached < goal:
            reply["goal"] = str(goal)
        # Asking again, as for the name under the pointer, mustn't move the grid from under a pen.
        same_picture = request.get("framed", False) and reached == int(request["shown"])
        self._show(reached, reply, hold_cameras=same_picture)

    def _show(self, generation: int, reply: Reply, hold_cameras: bool = False) -> None:
        session = self.session
        session.show(generation)
        try:
            reply["frames"] = [self.view.frame(session, generation, hold_cameras=hold_cameras)]
        except BaseException:
            # A student's function may fail on the next generation, and this one is still good.
            reply["frames"] = [
                self.view.frame(session, generation, hold_cameras=hold_cameras, look_ahead=False)
            ]
            raise

    def _play(self, request: Request, reply: Reply) -> None:
        session = self.session
        deadline = time.monotonic() + _SLICE_SECONDS
        view = self.view.copy()
        for number in range(request["first"], request["first"] + request["count"]):
            goal = session.steps.moved(int(request["start"]), number * request["stride"])
            left = deadline - time.monotonic()
            if left <= 0 or session.approach(goal, left) < goal:
                break
            reply["frames"].append(view.frame(session, goal))

    # Edits

    def _edit_once(self, request: Request, client: _Client, reply: Reply) -> None:
        """Carry out an edit, unless it has come before. Either way, tell how it went."""
        if request["edit"] > len(client.outcomes):
            client.outcomes.append(Outcome())
            self._edit(request, client.outcomes[-1])
        Outcome.update(reply, client.outcomes[request["edit"] - 1])
        self._show(self.session.generation, reply, hold_cameras=request["kind"] in EDITS)

    def _edit(self, request: Request, outcome: Outcome) -> None:
        session = self.session
        revision_before = session.revision
        played = session.played
        with self._reporting_errors_in(outcome):
            match request["kind"]:
                case "undo":
                    session.undo()
                case "redo":
                    session.redo()
                case "restore":
                    session.edit(self._saver.drafts.read(request["draft"]))
                case _:
                    self._use_tool(request, outcome)
            if played or request["kind"] not in EDITS:
                self._saver.drafts.close()
            if session.revision != revision_before or self._saver.problem:
                self._saver.save(session.starts)

    def _use_tool(self, request: Request, outcome: Outcome) -> None:
        session = self.session
        kind = request["kind"]
        panel = request["panel"]
        job = self._job(request, panel)
        edited = EDITS[kind](job)
        outcome["changed"] = edited != job.shown
        if outcome["changed"]:
            if session.generation and kind not in ("paste", "upload", "clear"):
                now = captions.number(session.generation)
                job.notes.append(f"Generation {now} is now the start of a new run.")
            starts = session.patterns()
            starts[panel] = edited
            session.edit(starts)
        if job.notes:
            outcome["note"] = " ".join(job.notes)


@contextmanager
def _working_for_the_board() -> Iterator[None]:
    """Work for the board, which shows no progress bar and mustn't freeze while numba compiles."""
    with no_progress(), backends.without_waiting():
        yield


def _moves_time(request: Request) -> bool:
    has_target = any(name in request for name in ("generation", "sliderStep", "steps"))
    return request["kind"] == "play" or has_target
