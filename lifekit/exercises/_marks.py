"""progress: the marks of the saved notebooks under a folder, as a table or as CSV."""

import csv
import json
import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from lifekit._base.errors import PatternError, quoted
from lifekit.exercises._feedback import one_line
from lifekit.exercises._saved_cells import SavedCheck, saved_checks

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ["notebook", "correct", "total", "to_do"]
_WRONG_ON_PURPOSE = {"hasty_step"}  # Lesson 2 checks it to show a trap.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Exercise:
    name: str  # is unique in its notebook
    title: str  # as the lesson calls it
    is_correct: bool
    was_run: bool
    error: str | None  # that stands above its first check


@dataclass(frozen=True)
class Notebook:
    name: str
    exercises: list[Exercise]
    was_run: bool  # at all

    @property
    def to_do(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if not exercise.is_correct]

    @property
    def row(self) -> tuple[str, int, int, list[str]]:
        total = len(self.exercises)
        return self.name, total - len(self.to_do), total, [each.name for each in self.to_do]


def progress(folder: str | os.PathLike[str] = ".") -> "pd.DataFrame":
    """Return the marks of the notebooks under a folder: `correct`, `total` and `to_do`.

    They are read from the verdicts that were last saved, and nothing is run. A warning names the
    checks that have an answer but were not run, and any notebook that is left out as damaged.
    """
    import pandas as pd

    from lifekit.exercises._marks_table import MarksTable

    notebooks = _read_folder(folder)
    rows = pd.DataFrame([notebook.row for notebook in notebooks], columns=_COLUMNS)
    table = MarksTable(rows.astype({"correct": "int64", "total": "int64"}).set_index("notebook"))
    table.titles = {
        (notebook.name, each.name): each.title if each.was_run else f"{each.title} (not run)"
        for notebook in notebooks
        for each in notebook.to_do
    }
    return table


def write_csv(folder: str | os.PathLike[str], file: TextIO) -> None:
    """Write the table of `progress`, in which no name can act as a formula or move the cursor."""

    def as_text(name: str) -> str:
        name = one_line(name)
        return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name

    rows = [notebook.row for notebook in _read_folder(folder)]
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for name, correct, total, to_do in rows:
        writer.writerow([as_text(name), correct, total, as_text(", ".join(to_do))])


def _read_folder(folder: str | os.PathLike[str]) -> list[Notebook]:
    """Return the notebooks that have exercises, and warn of whatever may make their marks wrong."""
    if not isinstance(folder, str | os.PathLike) or not os.path.isdir(os.path.expanduser(folder)):
        given = os.fspath(folder) if isinstance(folder, os.PathLike) else folder
        raise PatternError(
            f"There is no folder {quoted(given)}. Give the one that holds the notebooks."
        )
    root = Path(folder).expanduser()
    notebooks = []
    unreadable: list[OSError] = []
    left_out = {}
    for path in sorted(_notebook_files(root, unreadable), key=lambda path: path.parts):
        name = path.relative_to(root).as_posix()
        try:
            notebooks.append(_read_notebook(name, json.loads(path.read_bytes())))
        except OSError as error:
            left_out[name] = error.strerror
        except _DAMAGE:
            left_out[name] = "it is damaged, or isn't a notebook"
    left_out |= {error.filename: error.strerror for error in unreadable}

    remarks = [f"{name!r} is left out of the marks: {why}." for name, why in left_out.items()]
    for remark in [*remarks, *_remarks_on_checks_not_run(notebooks)]:
        warnings.warn(one_line(remark), stacklevel=3)
    return [notebook for notebook in notebooks if notebook.exercises]


def _notebook_files(root: Path, unreadable: list[OSError]) -> Iterator[Path]:
    """Yield the notebooks, but not the hidden ones, among which are Jupyter's checkpoints."""
    for folder, inner, files in os.walk(root, onerror=unreadable.append):
        inner[:] = [name for name in inner if not name.startswith(".")]
        for name in files:
            if name.lower().endswith(".ipynb") and not name.startswith("."):
                yield Path(folder, name)


def _read_notebook(name: str, content: Any) -> Notebook:
    by_exercise: dict[Hashable, list[SavedCheck]] = defaultdict(list)
    for check in saved_checks(content):
        if check.name not in _WRONG_ON_PURPOSE:
            by_exercise[check.exercise].append(check)

    under_heading = Counter(checks[0].heading for checks in by_exercise.values())
    uses_of_name: Counter[str] = Counter()
    exercises = []
    for checks in by_exercise.values():
        first = checks[0]
        uses_of_name[first.name] += 1
        use = uses_of_name[first.name]
        unique_name = first.name if use == 1 else f"{first.name} ({use})"
        # An exercise that is checked twice needs to pass once.
        is_correct = any(check.verdict == "Correct" for check in checks)
        was_run = any(check.verdict for check in checks)
        title = _title(unique_name, first.heading, under_heading[first.heading])
        exercises.append(Exercise(unique_name, title, is_correct, was_run, first.error))
    return Notebook(name, exercises, any(cell.get("execution_count") for cell in content["cells"]))


def _title(name: str, heading: str, sharing_heading: int) -> str:
    if not heading.startswith("Exercise"):
        return name
    return heading if sharing_heading == 1 else f"{heading}, {name}"


def _remarks_on_checks_not_run(notebooks: list[Notebook]) -> Iterator[str]:
    never_run = []
    for notebook in notebooks:
        not_run = [exercise for exercise in notebook.exercises if not exercise.was_run]
        if not not_run:
            continue
        if not notebook.was_run:
            never_run.append(repr(notebook.name))
            continue
        titles = "; ".join(exercise.title for exercise in not_run)
        remark = f"In {notebook.name!r}, these checks were not run, and count as to do: {titles}."
        if not_run[0].error:
            remark += f" A cell stopped with {not_run[0].error}, and an error ends Run All."
        yield f"{remark} Run those checks, and save."
    if never_run:  # They share a remark, since a folder of fresh solutions holds a dozen.
        yield (
            "These notebooks have answers, but their checks were not run, and count as to do: "
            f"{', '.join(never_run)}. Run them, and save."
        )
