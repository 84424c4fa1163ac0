"""What all of a session's frames have in common: the rules, the slider's range and the curves."""

import numpy as np

from lifekit._base.rule import parse_rule
from lifekit._base.rule_names import NAMED_RULES
from lifekit._display.details import details_table
from lifekit._display.explorer.connection.messages import LARGEST_FLOAT, Grid, RunInfo, SharedState
from lifekit._display.explorer.playing.session import Session
from lifekit._life.pattern import rule_of

_RULE_NAMES = {parse_rule(text): name for name, text in NAMED_RULES.items()}


def shared_version(session: Session) -> str:
    """Return a text that changes whenever the shared state does."""
    points = [timeline.point_count for timeline in session.timelines]
    return f"{session.revision} {session.last_step} {session.curve_pending} {points}"


def shared_state(session: Session, last_step: int) -> SharedState:
    """Describe a session whose slider ends at that step."""
    first = session.steps[0]
    last = session.steps[last_step]
    return SharedState(
        version=shared_version(session),
        panels=[_run_info(session, panel, last) for panel in range(len(session.timelines))],
        using=session.using_name,
        lastStep=str(last_step),
        lastPosition=float(min(last_step, LARGEST_FLOAT)),
        first=str(first),
        last=str(last),
        stepWord="generation" if last - first == last_step else "step",
        sampled=last - first >= session.sample_count,
        curveComplete=session.curve_complete,
        curvePending=session.curve_pending,
        undoable=bool(session.undoable),
        redoable=bool(session.redoable),
    )


def _run_info(session: Session, panel: int, last: int) -> RunInfo:
    timeline = session.timelines[panel]
    rule = rule_of(timeline.start)
    points = [
        (session.steps.step_at(point.generation), point.population, point.side)
        for point in timeline.curve()
        if point.generation <= last
    ]
    grid = Grid(width=rule.width, height=rule.height, torus=rule.torus)
    return RunInfo(
        label=session.label(panel),
        rule=str(rule),
        ruleName=_RULE_NAMES.get(rule.unbounded),
        neighbors=list(rule.neighbors),
        details=details_table(rule).tobytes(),
        grid=grid if rule.bounded else None,
        curve=np.array(points, object).clip(0, LARGEST_FLOAT).astype("<f8").tobytes(),
    )
