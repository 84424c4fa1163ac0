"""Turning a handout and a student's notebook into the statements that mark her.

Each statement runs by itself, so that an error loses only what depends on it. The handout's run
first, with each check replaced by a call that keeps its judge. In the student's, each exercise's
check is replaced by a call that gives her answer to that judge.
"""

import ast
import copy
from collections.abc import Collection, Mapping
from typing import NamedTuple

from lifekit.exercises._identity import argument, name_in
from lifekit.exercises._marking.in_kernel import NAME
from lifekit.exercises._sources import Call, CodeCell, assigned_names
from lifekit.exercises._student_code import has_gap

# IPython's spelling of `%pip` and `!pip`. Marking must not change the teacher's installation.
_INSTALLS = ("get_ipython().run_line_magic('pip'", "get_ipython().system('pip ")


class Statement(NamedTuple):
    cell: CodeCell
    code: str
    after_failure: str  # is run if `code` raises an error, ends the kernel or takes too long


def of_handout(cells: list[CodeCell], exercises: list[Call]) -> list[Statement]:
    """Return the statements that define the teacher's own judges. A lesson needs none."""
    keeping = {
        call: f"{NAME}.keep({number}, {_judge(call)})"
        for number, call in enumerate(exercises)
        if not call.identity.name_is_enough
    }
    replacements = {call: keeping.get(call, "True") for cell in cells for call in cell.calls}
    statements = []
    for cell, node in _nodes_up_to(cells, keeping):
        code = f"{NAME}.run_handout({_rewritten(node, replacements)!r})"
        statements.append(Statement(cell, code, _forgetting(node)))
    return statements


def of_student(
    cells: list[CodeCell], exercises: list[Call], checks: list[Call | None]
) -> list[Statement]:
    """Return her statements, given her check for each exercise, or None where it is missing."""
    numbers = {call: number for number, call in enumerate(checks) if call}
    replacements = {}
    for call, number in numbers.items():
        answer = ast.unparse(_answer(call))
        if exercises[number].identity.name_is_enough:
            replacements[call] = f"{NAME}.judge({number}, {_judge(exercises[number])}, {answer})"
        else:
            hers = f"lambda: {_judge(call)}"
            replacements[call] = f"{NAME}.judge_as_handout({number}, {hers}, {answer})"

    statements = []
    for cell, node in _nodes_up_to(cells, numbers):
        # Python runs no part of a cell that has a syntax error.
        code = "raise SyntaxError" if cell.has_syntax_error else _rewritten(node, replacements)
        state = "not attempted" if has_gap(cell.tree) else "error"
        notes = [f"{NAME}.note({numbers[call]}, {state!r})" for call in _inside(node, numbers)]
        statements.append(Statement(cell, code, "\n".join([_forgetting(node), *notes])))
    return statements


def students_variables(handout: list[CodeCell]) -> set[str]:
    """Return the variables that the handout leaves as `...`, or hands in as answers."""
    names: set[str] = set()
    for cell in handout:
        for node in filter(has_gap, cell.tree.body):
            names.update(assigned_names(node))
        for answer in map(_answer, cell.calls):
            parts = answer.elts if isinstance(answer, ast.Tuple | ast.List) else [answer]
            names.update(part.id for part in parts if isinstance(part, ast.Name))
    return names


def _judge(call: Call) -> str:
    """Return code for a function from an answer to this check's feedback."""
    if name_in(call.node.func) == "check":
        exercise = argument(call.node, 0, "exercise") or ast.Constant(None)
        return f"{NAME}.check({ast.unparse(exercise)})"
    rule = argument(call.node, 1, "rule") or ast.Constant("B3/S23")
    return f"{NAME}.check_step({ast.unparse(rule)})"


def _answer(call: Call) -> ast.expr:
    if name_in(call.node.func) == "check":
        return argument(call.node, 1, "answer") or ast.Constant(...)
    return argument(call.node, 0, "function") or ast.Constant(...)


def _nodes_up_to(cells: list[CodeCell], calls: Collection[Call]) -> list[tuple[CodeCell, ast.stmt]]:
    """Return the statements as far as the last of these calls. No later one can change a mark."""
    nodes = [(cell, node) for cell in cells for node in cell.tree.body]
    nodes = [(cell, node) for cell, node in nodes if not ast.unparse(node).startswith(_INSTALLS)]
    while nodes and not _inside(nodes[-1][1], calls):
        nodes.pop()
    return nodes


def _inside(node: ast.stmt, calls: Collection[Call]) -> list[Call]:
    inner = set(ast.walk(node))
    return [call for call in calls if call.node in inner]


def _forgetting(node: ast.stmt) -> str:
    return f"{NAME}.forget({list(assigned_names(node))})"


def _rewritten(node: ast.stmt, replacements: Mapping[Call, str]) -> str:
    # Where `deepcopy` is told that an object has a copy already, it puts that in its place.
    copies = {id(call.node): ast.Name(code) for call, code in replacements.items()}
    return ast.unparse(copy.deepcopy(node, copies))  # A name is written out as it is.
