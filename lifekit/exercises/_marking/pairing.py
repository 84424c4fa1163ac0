"""The exercises of a handout, and the check in a student's notebook that belongs to each."""

import ast
from collections.abc import Hashable

from lifekit.exercises._identity import argument
from lifekit.exercises._sources import WRONG_ON_PURPOSE, Call, CodeCell, exercise_key


def exercises_in(handout: list[CodeCell]) -> list[Call]:
    """Return the first check of each exercise."""
    firsts: dict[Hashable, Call] = {}
    for _, call in _checks(handout):
        if call.identity.name not in WRONG_ON_PURPOSE:
            firsts.setdefault(exercise_key(call.identity, call.question), call)
    return list(firsts.values())


def pair(handout: list[CodeCell], notebook: list[CodeCell]) -> dict[Call, Call]:
    """Return the student's copy of each check in the handout. Her other checks are only tries.

    The copy has the same name. Of several, it is the one in the same cell, or else under the same
    heading, or else written alike, or else with its judge written alike, or else the first. The
    cell alone isn't enough, since a pasted cell gets a new id, and the lessons' ids differ between
    releases.
    """
    candidates = []
    for their_cell, theirs in _checks(handout):
        for her_cell, hers in _checks(notebook):
            if (hers.identity.name, hers.is_in_loop) != (theirs.identity.name, theirs.is_in_loop):
                continue
            likeness = (
                "id" in her_cell.saved and her_cell.saved["id"] == their_cell.saved.get("id"),
                her_cell.heading == their_cell.heading,
                hers.identity.call == theirs.identity.call,
            )
            if any(likeness) or theirs.identity.name_is_enough:
                candidates.append(((*likeness, _judge(hers) == _judge(theirs)), theirs, hers))

    pairs: dict[Call, Call] = {}
    candidates.sort(key=lambda candidate: candidate[0], reverse=True)  # Ties keep their order.
    for _, theirs, hers in candidates:
        if theirs not in pairs and hers not in pairs.values():
            pairs[theirs] = hers
    return pairs


def _judge(call: Call) -> str:
    return ast.unparse(argument(call.node, 0, "exercise") or call.node)


def _checks(cells: list[CodeCell]) -> list[tuple[CodeCell, Call]]:
    return [(cell, call) for cell in cells for call in cell.calls]
