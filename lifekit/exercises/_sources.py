"""Finding the checks in a notebook's source, for `progress` and `mark`. Nothing is run."""

import ast
import keyword
import re
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from lifekit.exercises._identity import Identity, identity_in_source, name_in
from lifekit.exercises._student_code import has_gap

WRONG_ON_PURPOSE = {"hasty_step", "step_that_counts"}  # Lesson 2 checks them to show the hints.

_MARKDOWN_HEADING = re.compile(r"^#+ +(.*\S)", re.MULTILINE)
_START_OF_CHECK = re.compile(r"""\bcheck(_step)?\( *("[\w-]+"|'[\w-]+'|[A-Za-z_]\w*)""", re.ASCII)
_START_OF_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*) *=|def +([A-Za-z_]\w*)", re.ASCII)
# These magics only watch the code after them, which IPython would turn into a string.
_WATCHING_MAGIC = re.compile(r"^%%(time|capture)\b.*|%time +", re.MULTILINE)
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_LOOPS = ast.For | ast.While | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass(eq=False)
class Call:
    """A check in a cell's source."""

    node: ast.Call
    identity: Identity
    question: Hashable  # is equal for calls that are written alike, whose names kept their values
    is_in_loop: bool


@dataclass(eq=False)
class CodeCell:
    saved: dict[str, Any]  # its JSON
    heading: str  # the last one above it
    tree: ast.Module  # has only the gist of any line that Python refuses
    has_syntax_error: bool
    calls: list[Call]


def code_cells(notebook: Any) -> list[CodeCell]:
    """Return the code cells of a notebook, which is given as its JSON."""
    cells = []
    heading = ""
    assignments: Counter[str] = Counter()
    for cell in notebook["cells"]:
        heading = [heading, *headings_in(cell)][-1]
        if cell["cell_type"] == "code":
            tree, has_syntax_error = _parse("".join(cell["source"]))
            calls = list(_calls_in(tree, assignments, is_in_loop=False))
            cells.append(CodeCell(cell, heading, tree, has_syntax_error, calls))
    return cells


def headings_in(cell: Any) -> list[str]:
    is_text = cell["cell_type"] == "markdown"
    return _MARKDOWN_HEADING.findall("".join(cell["source"])) if is_text else []


def exercise_key(identity: Identity, question: Hashable) -> Hashable:
    """Return a value that is equal for all the checks of one exercise."""
    return identity.name if identity.name_is_enough else (identity.name, question)


def numbered(names: Iterable[str]) -> list[str]:
    """Make names unique, as in "even", "even (2)"."""
    uses: Counter[str] = Counter()
    unique = []
    for name in names:
        uses[name] += 1
        unique.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return unique


def assigned_names(node: ast.AST) -> Iterator[str]:
    """Yield the variables and functions that some code assigns, outside its own functions."""
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from assigned_names(child)


def _calls_in(node: ast.AST, assignments: Counter[str], is_in_loop: bool) -> Iterator[Call]:
    """Yield the checks that run when the cell does, and count its assignments on the way."""
    if isinstance(node, _DEFINITIONS | ast.Name):
        assignments.update(assigned_names(node))
    elif isinstance(node, ast.Call) and name_in(node.func) in ("check", "check_step"):
        identity = identity_in_source(node)
        names = [inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)]
        question = (identity.call, *(assignments[name] for name in names))
        # Two calls with a `...` may look alike, but each is to get an answer of its own.
        yield Call(node, identity, node if has_gap(node) else question, is_in_loop)
    elif not isinstance(node, ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _calls_in(child, assignments, is_in_loop or isinstance(node, _LOOPS))


def _parse(source: str) -> tuple[ast.Module, bool]:
    """Parse as much of a cell as is Python, and say whether it has a syntax error.

    Of each line that Python refuses, only the gist is kept.
    """
    from IPython.core.inputtransformer2 import TransformerManager

    source = _WATCHING_MAGIC.sub("", source.replace("\0", ""))
    lines = re.split(r"\r\n?|\n", TransformerManager().transform_cell(source))
    has_syntax_error = False
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):  # such as for her "\d"
                return ast.parse("\n".join(lines)), has_syntax_error
        except SyntaxError as error:
            has_syntax_error = True
            reported = error.lineno or len(lines)
        # The fault is on the line that Python reports, or on one before it.
        suspects = [*reversed(range(min(reported, len(lines)))), *range(len(lines))]
        faulty = next((i for i in suspects if lines[i] != _gist(lines[i])), None)
        if faulty is None:
            return ast.parse(""), has_syntax_error
        lines[faulty] = _gist(lines[faulty])


def _gist(line: str) -> str:
    """Return valid Python that checks the same exercise, or assigns the same name, as a line."""
    if start := _START_OF_CHECK.search(line):
        return f"{start[0]})"
    start = _START_OF_ASSIGNMENT.match(line)
    name = start and (start[1] or start[2])
    return f"{name} = None" if name and not keyword.iskeyword(name) else ""
