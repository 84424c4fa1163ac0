"""Time `mark` on thirty copies of the model homework, beside nbclient merely running them.

python benchmarks/marking.py

Run it from the root of a clone. It prints Markdown, with wall times.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbclient
import nbformat

from lifekit.exercises import mark

ROOT = Path(__file__).parent.parent
COPIES = 30
PEER_COPIES = 5


def main() -> None:
    sys.path.insert(0, str(ROOT))
    from course.refresh import with_tests

    solved = with_tests(ROOT / "course/homework.md")
    with TemporaryDirectory() as folder:
        for number in range(COPIES):
            nbformat.write(solved, Path(folder, f"{number}.ipynb"))
        start = time.perf_counter()
        table = mark(ROOT / "notebooks/solutions/homework.ipynb", folder)
        ours = time.perf_counter() - start
        assert table["correct"].tolist() == [3] * COPIES

        start = time.perf_counter()
        for _ in range(PEER_COPIES):
            nbclient.execute(solved, cwd=folder)
        peer = (time.perf_counter() - start) * COPIES / PEER_COPIES
    print("| Notebooks | `mark`, s | nbclient alone, s | Ratio |\n|---|---|---|---|")
    print(f"| {COPIES} | {ours:.0f} | {peer:.0f} | {ours / peer:.2f} |")


if __name__ == "__main__":
    main()
