"""mark: run each student's notebook afresh, and judge her answers as the handout does.

`pairing` finds the handout's exercises, and the check in her notebook that belongs to each.
`statements` turns both notebooks into statements, `running` gives those to a new `kernel`, and
`in_kernel` is what they call there.
"""

from __future__ import annotations

import os
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from lifekit._base.errors import PatternError, quoted
from lifekit._base.numbers import as_seconds
from lifekit._base.progress import Progress
from lifekit.exercises._marking.pairing import exercises_in, pair
from lifekit.exercises._notebook_files import as_folder, read_notebook, read_notebooks
from lifekit.exercises._sources import CodeCell, code_cells, numbered

if TYPE_CHECKING:
    import pandas as pd

_FIRST_COLUMNS = ["notebook", "correct", "total"]


def mark(
    handout: str | os.PathLike[str],
    folder: str | os.PathLike[str] = ".",
    *,
    max_seconds: float = 60,
) -> pd.DataFrame:
    """Run each notebook under a folder afresh, and mark it against the teacher's `handout`.

    The table has `correct`, `total`, and a column for each of the handout's exercises, which holds
    "correct", "not yet", "not attempted", "error" or "missing". `max_seconds` is for each cell.
    Each run is in a temporary copy, but it is the student's code that runs, in no sandbox.

    >>> mark("homework.ipynb", "class")  # doctest: +SKIP
    """
    if sys.platform == "emscripten":
        raise PatternError("A browser tab can't start kernels. Mark on a computer with Python.")
    import pandas as pd

    from lifekit.exercises._marking.running import Marker, temporary_copy

    seconds = as_seconds(max_seconds)
    root = as_folder(folder)
    path, cells = _read_handout(handout)
    exercises = exercises_in(cells)
    notebooks = read_notebooks(root, code_cells)
    names = [name for name in notebooks if not (root / name).samefile(path)]
    pairs = {name: pair(cells, notebooks[name]) for name in names}
    copies = [name for name in names if any(call in pairs[name] for call in exercises)]
    if others := [repr(name) for name in names if name not in copies]:
        reason = f"These hold none of the exercises of {path.name!r}, and are left out of the marks"
        warnings.warn(f"{reason}: {', '.join(others)}.", stacklevel=2)

    rows = []
    with temporary_copy(path, cells) as handouts_folder, Progress(len(copies), "notebooks") as bar:
        marker = Marker(handouts_folder, cells, seconds)
        for done, name in enumerate(copies, 1):
            checks = [pairs[name].get(call) for call in exercises]
            states = marker.mark(root / name, notebooks[name], checks)
            rows.append([name, states.count("correct"), len(states), *states])
            bar.reach(done)
    columns = numbered([*_FIRST_COLUMNS, *(call.identity.name for call in exercises)])
    table = pd.DataFrame(rows, columns=columns).astype({"correct": "int64", "total": "int64"})
    return table.set_index("notebook")


def _read_handout(handout: object) -> tuple[Path, list[CodeCell]]:
    remedy = "Give your own copy of the homework first, and then the class's folder."
    if not isinstance(handout, str | os.PathLike):
        raise PatternError(f"The handout is a notebook's file, not {quoted(handout)}. {remedy}")
    path = Path(handout).expanduser()
    try:
        cells = read_notebook(path, code_cells)
    except OSError as error:
        raise PatternError(
            f"The handout {str(path)!r} can't be read: {error.strerror}. {remedy}"
        ) from None
    if not exercises_in(cells):
        raise PatternError(
            f"The handout {path.name!r} has no exercises. Each needs a call of check or "
            "check_step, outside any function."
        )
    return path, cells
