"""What an explorer shows: one or more runs on one clock, and the edits that led to them."""

import weakref
from collections import deque
from collections.abc import Hashable, Sequence
from itertools import chain
from typing import NamedTuple

from lifekit._base.arguments import StepFunction
from lifekit._base.limits import MAX_UNDO_STEPS
from lifekit._base.progress import Progress
from lifekit._display.captions import one_line
from lifekit._display.explorer.connection.messages import LARGEST_FLOAT
from lifekit._display.explorer.playing.steps import SliderSteps, round_up
from lifekit._display.explorer.playing.timeline import FunctionTimeline, Timeline, timeline_of
from lifekit._life.pattern import Pattern

_WHOLE_CURVE_POINTS = 2001  # A range of up to so many steps has a point for each.
_SAMPLED_CURVE_POINTS = 501  # of a longer range
_CHART_SECONDS = 4.0  # spent in all on the curve of generations that nobody has asked for yet
_SESSIONS_WITH_CHECKPOINTS = 4
_LONGEST_LABEL = 80
_SHOWN_LINES = 40  # of what a student's function has printed

# A widget lives as long as its kernel, even after its cell has run again. So only the sessions
# that were used last, which are listed here, keep their checkpoints.
_recently_used: "deque[weakref.ref[Session]]" = deque()


class _UndoEntry(NamedTuple):
    steps: SliderSteps
    timelines: list[Timeline]
    generation: int


class Session:
    def __init__(
        self,
        starts: Sequence[Pattern],
        labels: Sequence[Hashable] | None,
        chosen: Sequence[int],
        using: StepFunction | None,
    ) -> None:
        self.labels = labels
        self.using = using
        self.using_name = getattr(using, "__name__", type(using).__name__) if using else None
        self.reached = 0  # by the last approach, even if that ended in an error
        self.moved_by_code = False  # whether Python code has ever set it past generation 0
        self.revision = 0  # counts the changes that a browser can't foresee
        self.undoable: deque[_UndoEntry] = deque(maxlen=MAX_UNDO_STEPS)
        self.redoable: deque[_UndoEntry] = deque()
        timelines = [timeline_of(start, using) for start in starts]
        self._begin(SliderSteps(chosen), timelines, chosen[0])

    def _begin(self, steps: SliderSteps, timelines: list[Timeline], generation: int) -> None:
        self.steps = steps
        self.timelines = timelines
        self.played = False  # whether these runs have been shown past generation 0
        self.revision += 1
        self.reset_range()
        self.show(generation)

    @property
    def starts(self) -> list[Pattern]:
        return [timeline.start for timeline in self.timelines]

    def label(self, panel: int) -> str:
        name = self.timelines[panel].start.name or ""
        return one_line(self.labels[panel] if self.labels else name, _LONGEST_LABEL)

    # The slider

    @property
    def asked_last_step(self) -> int:
        """The slider's last step as it was asked for, or the step on screen if that is later."""
        return max(self.steps.last, self.steps.step_at(self.generation))

    def position(self, generation: int) -> float:
        """Return where a generation is on the slider."""
        return float(min(max(self.steps.step_at(generation), 0), LARGEST_FLOAT))

    def reset_range(self) -> None:
        self._set_range(self.steps.last)

    def _set_range(self, last_step: int) -> None:
        self.last_step = last_step
        # A student's function runs only when someone asks for a generation.
        self._chart_seconds_left = 0.0 if self.using else _CHART_SECONDS
        most = _WHOLE_CURVE_POINTS if last_step < _WHOLE_CURVE_POINTS else _SAMPLED_CURVE_POINTS
        samples = self.steps.sample(last_step, most)
        self.sample_count = len(samples)
        for timeline in self.timelines:
            timeline.set_samples(samples)

    # Time

    def show(self, generation: int) -> None:
        """Note which generation is on screen, and stretch the slider's range to hold it."""
        self.generation = generation
        self.played = self.played or generation > 0
        for timeline in self.timelines:
            timeline.focus = generation
        if generation > self.steps[self.last_step]:
            self._set_range(round_up(self.steps.step_at(generation - 1) + 1))
        self._note_use()

    def patterns(self, generation: int | None = None) -> list[Pattern]:
        """Return what is on screen, or would be at another generation."""
        generation = self.generation if generation is None else generation
        return [timeline.at(generation) for timeline in self.timelines]

    def approach(self, goal: int, seconds: float) -> int:
        """Work toward a generation for about that long, and return one that every run reached."""
        for timeline in self.timelines:
            try:
                timeline.approach(goal, seconds / len(self.timelines))
            finally:
                # The other runs go no farther than this one got.
                goal = self.reached = timeline.reached
        return goal

    def jump(self, goal: int) -> None:
        """Go to a generation that Python code has set, however long that takes."""
        with Progress(goal) as progress:
            while (reached := self.approach(goal, seconds=0.2)) < goal:
                progress.reach(reached)
        self.show(goal)
        self.moved_by_code |= goal > 0
        self.revision += 1

    def _note_use(self) -> None:
        reference = weakref.ref(self)
        if reference in _recently_used:
            _recently_used.remove(reference)
        _recently_used.append(reference)
        if len(_recently_used) > _SESSIONS_WITH_CHECKPOINTS:
            oldest = _recently_used.popleft()()
            for timeline in oldest.timelines if oldest else []:
                timeline.free_memory()

    def printed(self, generation: int) -> list[list[str]]:
        """Return the last lines that a student's function printed, each after its generation."""
        runs = [each for each in self.timelines if isinstance(each, FunctionTimeline)]
        lines = sorted(chain(*(run.printed(generation) for run in runs)), key=lambda line: line[0])
        return [[str(made), text.rstrip()] for made, text in lines[-_SHOWN_LINES:]]

    # The curve

    @property
    def curve_complete(self) -> bool:
        return all(timeline.curve_complete for timeline in self.timelines)

    @property
    def curve_pending(self) -> bool:
        """Whether `chart` has more to do."""
        return self._chart_seconds_left > 0 and not self.curve_complete

    def chart(self, seconds: float) -> None:
        """Run ahead for about that long, to fill in the curves."""
        self._chart_seconds_left -= seconds
        try:
            for timeline in self.timelines:
                timeline.chart(seconds / len(self.timelines))
        except BaseException:
            self._chart_seconds_left = 0
            raise

    # Edits

    def edit(self, starts: list[Pattern]) -> None:
        """Start new runs from these patterns."""
        steps = self.steps
        if steps[0] > 0:  # The new runs begin at generation 0, so the slider has to.
            steps = SliderSteps(range(steps[steps.last] + 1))
        timelines = [timeline_of(start, self.using) for start in starts]
        self.undoable.append(self._set_aside())
        self.redoable.clear()
        self._begin(steps, timelines, 0)

    def undo(self) -> None:
        """Go back to the runs and the generation before the last edit."""
        if self.undoable:
            self.redoable.append(self._set_aside())
            self._begin(*self.undoable.pop())

    def redo(self) -> None:
        if self.redoable:
            self.undoable.append(self._set_aside())
            self._begin(*self.redoable.pop())

    def _set_aside(self) -> _UndoEntry:
        for timeline in self.timelines:
            timeline.free_memory()
            timeline.set_samples([0])
        return _UndoEntry(self.steps, self.timelines, self.generation)
