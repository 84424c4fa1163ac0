"""progress: a student's own view of the verdicts that her notebooks hold."""

from __future__ import annotations

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

from lifekit.exercises._notebook_files import as_folder, read_notebooks
from lifekit.exercises._saved_verdicts import SavedCheck, saved_checks
from lifekit.exercises._sources import WRONG_ON_PURPOSE, code_cells, headings_in, numbered

if TYPE_CHECKING:
    import pandas as pd


class _Notebook(NamedTuple):
    title: str  # its first heading
    total: int
    to_do: dict[str, str]  # how the table shows each unfinished exercise, by its name


def progress(folder: str | os.PathLike[str] = ".") -> pd.DataFrame:
    """Return how far the saved notebooks under a folder are: `correct`, `total` and `to_do`.

    Nothing is run. An exercise's newest verdict counts, unless its cell was edited since. To mark
    a class, use `mark`.

    >>> progress("life-lessons")  # doctest: +SKIP
    """
    import pandas as pd

    from lifekit.exercises._progress_table import ProgressTable

    found = read_notebooks(as_folder(folder), _read)
    notebooks = {name: notebook for name, notebook in found.items() if notebook.total}
    _warn_of_unequal_copies(notebooks)
    rows = pd.DataFrame(
        [(name, total - len(left), total, [*left]) for name, (_, total, left) in notebooks.items()],
        columns=["notebook", "correct", "total", "to_do"],
    )
    rows = rows.astype({"correct": "int64", "total": "int64"})
    table = ProgressTable(rows.set_index("notebook"))
    table.titles = {name: notebook.to_do for name, notebook in notebooks.items()}
    return table


def _read(content: Any) -> _Notebook:
    by_exercise: dict[Hashable, list[SavedCheck]] = defaultdict(list)
    for cell in code_cells(content):
        for check in saved_checks(cell):
            if check.name not in WRONG_ON_PURPOSE:
                by_exercise[check.exercise].append(check)

    firsts = [checks[0] for checks in by_exercise.values()]
    names = numbered(first.name for first in firsts)
    under_heading = Counter(first.heading for first in firsts)
    to_do = {}
    for name, checks in zip(names, by_exercise.values(), strict=True):
        newest = max(checks, key=lambda check: check.when)
        if newest.verdict != "Correct":
            title = _title(name, checks[0].heading, under_heading[checks[0].heading])
            to_do[name] = title if newest.verdict else f"{title} (not run)"
    headings = [heading for cell in content["cells"] for heading in headings_in(cell)]
    return _Notebook(headings[0] if headings else "", len(names), to_do)


def _title(name: str, heading: str, sharing_heading: int) -> str:
    if not heading.startswith("Exercise"):
        return name
    return heading if sharing_heading == 1 else f"{heading}, {name}"


def _warn_of_unequal_copies(notebooks: dict[str, _Notebook]) -> None:
    """Point to `mark` if notebooks with the same title or file name have different totals."""
    first_called: dict[str, str] = {}
    for name, notebook in notebooks.items():
        for called in filter(None, [notebook.title, os.path.basename(name)]):
            first = first_called.setdefault(called, name)
            if notebooks[first].total != notebook.total:
                warnings.warn(
                    f"{first!r} and {name!r} have different totals, since progress counts the "
                    "checks that each holds. To mark a class against one handout, use mark.",
                    stacklevel=3,
                )
                return
