"""Reading the verdicts in a saved cell.

A verdict's own record, which _showing.py saves in its output, says which exercise it is for, when
it was given, and what its cell held then. The records of release 2.1 say only which exercise.

Earlier releases saved no records. In a cell without any, the verdicts are found by their text, and
go to the calls that would have shown them.
"""

import ast
import re
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from lifekit.exercises._feedback import HEADINGS, Verdict
from lifekit.exercises._identity import Identity
from lifekit.exercises._showing import METADATA_KEY, digest
from lifekit.exercises._sources import Call, CodeCell, exercise_key
from lifekit.exercises._student_code import has_gap

_VERDICTS = {heading: verdict for verdict, heading in HEADINGS.items()}
_VERDICT_IN_TEXT = re.compile("|".join(map(re.escape, _VERDICTS)))


class SavedCheck(NamedTuple):
    exercise: Hashable  # is equal for the checks of one exercise
    name: str
    heading: str  # the last one above its cell
    verdict: Verdict | None  # None if its cell wasn't run, or was edited since
    when: tuple[float, ...]  # is larger for a newer verdict, and empty if there never was one


def saved_checks(cell: CodeCell) -> Iterator[SavedCheck]:
    # Where a cell still has a gap, running it would say that it is not attempted.
    not_run: Verdict | None = "Not attempted" if has_gap(cell.tree) else None
    count = int(cell.saved.get("execution_count") or 0)
    records = _records(cell)
    unmatched = list(cell.calls)
    for order, record in enumerate(records):
        identity = Identity(str(record["name"]), record["call"], record["name_is_enough"])
        call = _call_of(identity, unmatched) or _call_of(identity, cell.calls)
        if call in unmatched:
            unmatched.remove(call)
        # A check that has no call here was made in one of her functions.
        exercise = exercise_key(identity, call.question if call else cell)
        verdict = not_run if _was_edited(cell, record, call) else record["verdict"]
        when = (float(record.get("time", 0)), count, order)
        yield SavedCheck(exercise, identity.name, cell.heading, verdict, when)

    in_text = {} if records else _verdicts_without_records(cell)
    for order, call in enumerate(unmatched):
        exercise = exercise_key(call.identity, call.question)
        when_run = (0, count, order) if call in in_text else ()
        verdict = in_text.get(call, not_run)
        yield SavedCheck(exercise, call.identity.name, cell.heading, verdict, when_run)


def _call_of(identity: Identity, calls: list[Call]) -> Call | None:
    """Return the call that gave a verdict. One that has been edited is known by its name."""
    matches = [call for call in calls if call.identity.call == identity.call]
    matches += [call for call in calls if call.identity.name == identity.name]
    return matches[0] if matches else None


def _was_edited(cell: CodeCell, record: dict[str, Any], call: Call | None) -> bool:
    if "cell" in record:
        return bool(record["cell"] != digest("".join(cell.saved["source"])))
    return call is not None and record["call"] not in ("", call.identity.call)


def _records(cell: CodeCell) -> list[dict[str, Any]]:
    records = []
    for output in cell.saved.get("outputs", []):
        records += output.get("metadata", {}).get(METADATA_KEY, {}).get("verdicts", [])
    if any(record["verdict"] not in HEADINGS for record in records):
        raise ValueError("A record holds no verdict.")
    return sorted(records, key=lambda record: record["order"])


def _verdicts_without_records(cell: CodeCell) -> dict[Call, Verdict]:
    """Give each verdict in a cell's text to the call that an earlier release showed it for."""
    outputs = cell.saved.get("outputs", [])
    printed: list[Verdict] = []
    as_value: list[Verdict] = []
    for output in outputs:
        text = "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
        found = as_value if output["output_type"] == "execute_result" else printed
        found += [_VERDICTS[heading] for heading in _VERDICT_IN_TEXT.findall(text)]

    by_node: dict[ast.AST, Call] = {call.node: call for call in cell.calls}
    by_variable: dict[str, Call] = {}

    def calls_behind(*nodes: ast.expr) -> list[Call]:
        held = [by_variable.get(n.id) if isinstance(n, ast.Name) else by_node.get(n) for n in nodes]
        return [call for call in held if call]

    # The site's kernel spells the name as "<class 'AssertionError'>".
    errors = " ".join(each["ename"] for each in outputs if each["output_type"] == "error")
    verdicts: dict[Call, Verdict] = {}
    printed_calls: list[Call] = []
    for statement in cell.tree.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if value in by_node:
                by_variable[name] = by_node[value]
            case ast.Expr(ast.Call(func=ast.Name(id="print" | "display"), args=arguments)):
                printed_calls += calls_behind(*arguments)
            case ast.Expr(value) if statement is cell.tree.body[-1]:
                verdicts.update(zip(calls_behind(value), as_value, strict=False))
            case ast.Assert(test) if "AssertionError" in errors:
                verdicts.update(dict.fromkeys(calls_behind(test), "Not yet"))
            case ast.Assert(test) if cell.saved.get("execution_count") and not errors:
                verdicts.update(dict.fromkeys(calls_behind(test), "Correct"))
    verdicts.update(zip(printed_calls, printed, strict=False))
    return verdicts
