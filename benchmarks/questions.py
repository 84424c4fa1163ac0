"""Time `formula` and `predecessor` against their goals, with warm kernels.

python benchmarks/questions.py

Prints Markdown. Every time is the least CPU time of a few runs.
"""

import time
from collections.abc import Callable
from functools import partial

import lifekit
from lifekit._base.progress import no_progress
from lifekit._life.engines import warm_up

RUNS = 3
GROWING = ["gosper-glider-gun", "puffer-1", "puffer-train", "max"]
WORDS = ["Conway", "GLIDER", "random", "Turing", "WOMBAT"]


def seconds(work: Callable[[], object]) -> float:
    """Return the least CPU time of a few runs. The work must give an answer, and not None."""
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        answer = work()
        times.append(time.process_time() - start)
        assert answer is not None
    return min(times)


def formulas() -> None:
    print("\n| `formula` of | Seconds | Goal |\n|---|---|---|")
    for name in GROWING:
        print(f"| {name} | {seconds(partial(lifekit.formula, name)):.2f} | 2 |", flush=True)


def predecessors() -> None:
    print("\n| `predecessor` of | 1 back, s | 2 back (goal 3) | 3 back (goal 20) |")
    print("|---|---|---|---|")
    for word in WORDS:
        searches = [partial(lifekit.predecessor, lifekit.text(word), back) for back in (1, 2, 3)]
        times = " | ".join(f"{seconds(search):.1f}" for search in searches)
        print(f"| {word} | {times} |", flush=True)
    proof = seconds(lambda: lifekit.predecessor("garden-of-eden") is None)
    print(f"\nProving that the catalog's Garden of Eden has no parent takes {proof:.1f} s.")


if __name__ == "__main__":
    warm_up()
    with no_progress():
        formulas()
        predecessors()
