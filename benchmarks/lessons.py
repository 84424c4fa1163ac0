"""Find each lesson's slowest cell, with numba and without it, as in a browser tab.

    python -m benchmarks.lessons           all of them, which takes some minutes
    python -m benchmarks.lessons 04 08     those whose names start like this

Each lesson runs solved, in a fresh kernel, with the solutions of its "If you have time" tasks, and
then with each call that those tasks spell out. Prints Markdown. Every time is the kernel's CPU time
in one run, with numba's cache already filled.
"""

import json
import re
import sys
from pathlib import Path

from nbformat import NotebookNode, v4

from course import outputs, refresh
from lifekit._life.engines import warm_up

GOAL = 10  # seconds, for any cell without numba

HIDE_NUMBA = 'import sys; sys.modules["numba"] = sys.modules["llvmlite"] = None'
# The kernel reads its clock after each cell, so a cell's time is the gap between two readings.
START_CLOCK = """
import time as _time
_readings = []
get_ipython().events.register("post_run_cell", lambda _: _readings.append(_time.process_time()))
"""
READ_CLOCK = "print(_readings)"
# One task's search runs out of time, and another's call leaves a name for the student to define.
TRY = "try: display({})\nexcept (lk.LimitError, NameError): pass"
CALL = re.compile(r"`(lk\.\w+\([^`]*\))`")


def cells_of(source: Path) -> list[NotebookNode]:
    """Return the code cells of a solved lesson, and one for each call in its tasks."""
    *_, notebook = refresh.versions(source).values()
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in notebook.cells:
        if cell.source.startswith("**If you have time"):
            cells += [v4.new_code_cell(TRY.format(call)) for call in CALL.findall(cell.source)]
    return cells


def slowest_cell(source: Path, set_up: str) -> tuple[float, str]:
    """Return the seconds that a lesson's slowest cell takes, and that cell's first line."""
    cells = cells_of(source)
    start, end = v4.new_code_cell(set_up + START_CLOCK), v4.new_code_cell(READ_CLOCK)
    notebook = outputs.run(v4.new_notebook(cells=[start, *cells, end]))
    readings = json.loads(notebook.cells[-1].outputs[0].text)
    return max(
        (after - before, cell.source.splitlines()[0])
        for cell, before, after in zip(cells, readings[:-1], readings[1:], strict=True)
    )


def main(prefixes: tuple[str, ...]) -> None:
    warm_up()
    print(f"| Lesson | With numba, s | Its cell | Without, s (goal {GOAL}) | Its cell |")
    print("|---|---|---|---|---|")
    for source in refresh.SOURCES:
        if source.name.startswith(prefixes or ""):
            row = [source.stem]
            for set_up in ["", HIDE_NUMBA]:
                seconds, line = slowest_cell(source, set_up)
                row += [f"{seconds:.1f}", "`" + line[:50].replace("|", r"\|") + "`"]
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(tuple(sys.argv[1:]))
