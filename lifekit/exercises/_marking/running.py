"""Running a student's statements in a new kernel, in a temporary copy of her folder."""

import json
import re
import shutil
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from lifekit._base.errors import PatternError
from lifekit.exercises._marking import statements
from lifekit.exercises._marking.in_kernel import HAS_JUDGE, JUDGES_DIFFER, NAME, STATES, Marking
from lifekit.exercises._marking.kernel import Kernel, KernelLost, new_kernel
from lifekit.exercises._marking.pairing import exercises_in
from lifekit.exercises._marking.statements import Statement
from lifekit.exercises._sources import Call, CodeCell


class Marker:
    """Marks notebooks against one handout, which runs in `folder`."""

    def __init__(self, folder: Path, cells: list[CodeCell], max_seconds: float) -> None:
        self._folder = folder
        self._exercises = exercises_in(cells)
        self._statements = statements.of_handout(cells, self._exercises)
        self._students_variables = sorted(statements.students_variables(cells))
        self._max_seconds = max_seconds
        self._fatal: set[Statement] = set()  # those that have lost a kernel

    def mark(self, path: Path, cells: list[CodeCell], checks: list[Call | None]) -> list[str]:
        """Return the state of each exercise, given her check for it."""
        hers = statements.of_student(cells, self._exercises, checks)
        results = None
        while results is None:
            # Each loss adds a fatal statement, which the next run takes as an error.
            with suppress(KernelLost), temporary_copy(path, cells) as folder:
                results = self._results(folder, hers)

        states = []
        for number, check in enumerate(checks):
            states.append(_state(results[number], check.is_in_loop) if check else "missing")
            if JUDGES_DIFFER in results[number]:
                warnings.warn(
                    f"In {str(path)!r}, {self._exercises[number].identity.name!r} passes its own "
                    "copy of the judge, but not the handout's, which decides. The judge was "
                    "changed there, or a variable that it reads.",
                    stacklevel=3,
                )
        return states

    def _results(self, folder: Path, hers: list[Statement]) -> dict[int, list[str]]:
        file = folder.with_name("results")
        file.touch()
        with new_kernel(self._folder, folder.with_name("ipython")) as kernel:
            arguments = f"{str(file)!r}, {self._students_variables}"
            start = f"from {Marking.__module__} import Marking; Marking({arguments})"
            if error := kernel.run(start):
                raise PatternError(f"A new kernel can't load lifekit: {error}. Install it again.")
            errors = self._run_each(kernel, self._statements)
            self._require_judges(_read(file), errors)
            kernel.run(f"{NAME}.turn_to_student({str(self._folder)!r}, {str(folder)!r})")
            self._run_each(kernel, hers)
        return _read(file)

    def _run_each(self, kernel: Kernel, to_run: list[Statement]) -> list[str]:
        """Run statements, and return their errors. Those of one cell share its time."""
        errors = []
        deadlines: dict[CodeCell, float] = {}
        for statement in to_run:
            deadline = deadlines.setdefault(statement.cell, time.monotonic() + self._max_seconds)
            try:
                error: str | None = "A cell took too long, or ended the kernel"
                if statement not in self._fatal:
                    error = kernel.run(statement.code, deadline - time.monotonic())
                if error:
                    errors.append(error)
                    kernel.run(statement.after_failure)
            except KernelLost:
                if statement in self._fatal:  # An earlier statement has left something running.
                    break
                self._fatal.add(statement)
                raise
        return errors

    def _require_judges(self, results: dict[int, list[str]], errors: list[str]) -> None:
        for number, call in enumerate(self._exercises):
            if not call.identity.name_is_enough and HAS_JUDGE not in results[number]:
                cause = f" Its first error is {errors[0]!r}." if errors else ""
                raise PatternError(
                    f"Running the handout gives no judge for {call.identity.name!r}.{cause} "
                    "It must run as far as each check, with the files that are beside it."
                )


def _state(results: list[str], is_in_loop: bool) -> str:
    """Return the state of an exercise. A loop must pass each time, as often as the handout's."""
    states = [result for result in results if result in STATES.values()] or ["not attempted"]
    if not is_in_loop:
        return states[0]  # Its statement may have failed after the verdict was in.
    if failures := [state for state in states if state != "correct"]:
        return failures[0]
    return "correct" if len(states) >= results.count(HAS_JUDGE) else "missing"


def _read(file: Path) -> dict[int, list[str]]:
    results = defaultdict(list)
    for number, result in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        results[number].append(result)
    return results


@contextmanager
def temporary_copy(notebook: Path, cells: list[CodeCell]) -> Iterator[Path]:
    """Copy the files beside a notebook, and the folders that its code names.

    Any other folder may hold the rest of the class, or all that the teacher owns.
    """
    source = "".join("".join(cell.saved["source"]) for cell in cells)
    with TemporaryDirectory(prefix="lifekit-mark-", ignore_cleanup_errors=True) as temporary:
        copy = Path(temporary, "files").resolve()
        copy.mkdir()
        for path in notebook.parent.iterdir():
            with suppress(OSError):  # What needs an unreadable file then fails, as it should.
                if path.is_file() and path.suffix != ".ipynb":
                    shutil.copyfile(path, copy / path.name)
                elif path.is_dir() and re.search(rf"\b{re.escape(path.name)}\b", source):
                    shutil.copytree(path, copy / path.name)
        yield copy
