"""Reading the notebooks under a folder, and writing a table of them as CSV."""

import json
import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

from lifekit._base.errors import PatternError, quoted
from lifekit.exercises._feedback import one_line

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, MemoryError)


def as_folder(folder: str | os.PathLike[str]) -> Path:
    if not isinstance(folder, str | os.PathLike) or not os.path.isdir(os.path.expanduser(folder)):
        given = os.fspath(folder) if isinstance(folder, os.PathLike) else folder
        raise PatternError(
            f"There is no folder {quoted(given)}. Give the one that holds the notebooks."
        )
    return Path(folder).expanduser()


def read_notebook(path: Path, read: Callable[[Any], T]) -> T:
    """Return what `read` makes of a notebook's JSON. An OSError's `strerror` says what is wrong."""
    try:
        return read(json.loads(path.read_bytes()))
    except _DAMAGE as error:
        raise OSError(None, "it is damaged, or isn't a notebook") from error


def read_notebooks(root: Path, read: Callable[[Any], T]) -> dict[str, T]:
    """Read each notebook under a folder, by its name there. Warn of those that can't be read."""
    notebooks = {}
    unreadable: list[OSError] = []
    left_out = {}
    for path in sorted(_notebook_files(root, unreadable), key=lambda path: path.parts):
        name = path.relative_to(root).as_posix()
        try:
            notebooks[name] = read_notebook(path, read)
        except OSError as error:
            left_out[name] = error.strerror
    left_out |= {error.filename: error.strerror for error in unreadable}
    for name, why in left_out.items():
        warnings.warn(f"{name!r} is left out of the marks: {why}.", stacklevel=3)
    return notebooks


def _notebook_files(root: Path, unreadable: list[OSError]) -> Iterator[Path]:
    """Yield the notebooks, but not the hidden ones, among which are Jupyter's checkpoints."""
    for folder, inner, files in os.walk(root, onerror=unreadable.append):
        inner[:] = [name for name in inner if not name.startswith(".")]
        for name in files:
            if name.lower().endswith(".ipynb") and not name.startswith("."):
                yield Path(folder, name)


def write_csv(table: "pd.DataFrame", file: TextIO) -> None:
    """Write a table of marks, in which no name can act as a formula or move the cursor."""
    texts = table.map(_as_text).rename(index=_as_text, columns=_as_text)
    texts.to_csv(file, lineterminator="\n")


def _as_text(entry: object) -> str:
    text = one_line(", ".join(entry) if isinstance(entry, list) else str(entry))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
