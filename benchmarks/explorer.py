"""Measure the explorer in real JupyterLab, beside `Play` with a new matplotlib figure per frame.

    python benchmarks/explorer.py [first] [rate] [play] [memory] [silence]

Needs Chromium and the `test` extra, and takes under four minutes. Prints
Markdown. Frames are counted in the page, as they reach it. The browser is headless, and draws
without a GPU.
"""

import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import sync_playwright

from lifekit._life.engines import warm_up

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.browser import lab
from tests.browser.screen import Screen

IMPORTS = "from lifekit import explore, pattern, soup"
PATTERNS = {"R-pentomino": 'pattern("r-pentomino")', "512² soup": "soup(512, seed=1)"}
RATED = {**PATTERNS, "A million cells": "soup(1414, seed=1)"}
SECONDS = 5
MOVES = [0.52, 0.11, 0.93, 0.37, 0.74, 0.05, 0.61, 0.28, 0.85, 0.46]  # shares of the slider
LONG_RUN = 50_000  # generations
LONG_RUN_SPEED = 3000
FIRST_PLAY = "explore(soup(1414, seed=9), fps=30)"
COMPILING_SECONDS = 20  # that the first Play is watched on an empty cache

BASELINE = """
import ipywidgets, matplotlib.pyplot as plt
run, drawn = [{pattern}], []
for _ in range({frames}):
    run.append(run[-1].evolve())

def draw(generation):
    drawn.append(generation)
    plt.imshow(run[generation].to_array(), cmap="binary", interpolation="nearest")
    plt.title(f"Generation {{generation}}")
    plt.show()

play = ipywidgets.Play(max={frames}, interval=1000 // 30)
ipywidgets.VBox([play, ipywidgets.interactive_output(draw, {{"generation": play}})])
"""
WATCH_PICTURES = """(cell) => {
    cell.times = [];
    cell.addEventListener("load", () => cell.times.push(performance.now()), { capture: true });
}"""
NOTE_NEXT = """(root, type) => {
    const note = (event) => { root.noted = event.timeStamp; };
    root.addEventListener(type, note, { capture: true, once: true });
}"""


def per_second(times: list[float]) -> float:
    return 1000 * (len(times) - 1) / (times[-1] - times[0])


def kernel_process(notebook: lab.Notebook) -> psutil.Process:
    return psutil.Process(notebook.value("__import__('os').getpid()"))


def cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def baseline(notebook: lab.Notebook, pattern: str) -> tuple[float, float]:
    """Return the frames a second, and the share of generations that were never shown."""
    notebook.clear()
    cell = notebook.run(BASELINE.format(pattern=pattern, frames=30 * SECONDS))
    cell.locator("img").wait_for()
    cell.evaluate(WATCH_PICTURES)
    cell.locator(".widget-play button").first.click()
    notebook.page.wait_for_timeout(1000 * SECONDS)
    notebook.wait_until(lambda: notebook.value("drawn[-1]") == 30 * SECONDS, "Play ends")
    shown = notebook.value("len(set(drawn)) / len(run)")
    return per_second(cell.evaluate("(cell) => cell.times")), 1 - shown


def opened(notebook: lab.Notebook, code: str) -> Screen:
    notebook.clear()
    return Screen(notebook, notebook.run(code))


def playing(screen: Screen) -> tuple[float, int, int]:
    """Return the frames a second, the generations skipped, and the frames shown after Pause."""
    screen.record()
    screen.press("Play")
    screen.page.wait_for_timeout(1000 * SECONDS)
    screen.root.evaluate(NOTE_NEXT, "click")
    screen.press("Pause")
    screen.settle()
    paused = screen.root.evaluate("(root) => root.noted")
    generations, times = screen.recorded(), screen.recorded("time")
    skipped = generations[-1] - generations[0] + 1 - len(generations)
    return per_second(times), skipped, sum(time > paused for time in times)


def seeking(notebook: lab.Notebook, pattern: str) -> list[float]:
    """Return the ms from each press on the slider's track until that generation is drawn."""
    screen = opened(notebook, f"explore({pattern})")
    track = screen.slider("Generation").bounding_box()
    screen.record()
    delays = []
    for share in MOVES:
        screen.root.evaluate(NOTE_NEXT, "pointerdown")
        x = track["x"] + share * track["width"]
        notebook.page.mouse.click(x, track["y"] + track["height"] / 2)
        screen.settle()
        delays.append(screen.recorded("time")[-1] - screen.root.evaluate("(root) => root.noted"))
    assert min(delays) > 0, "a click didn't move the slider"
    return delays


def first(notebook: lab.Notebook) -> Iterator[str]:
    """Press Play as soon as a million cells appear, in a kernel that hasn't loaded numba."""
    yield (
        "| First Play, 30 asked | Frames in each of the first seconds | Longest wait for a frame "
        "| Kernel's CPU a frame |"
    )
    yield "|---" * 4 + "|"
    with tempfile.TemporaryDirectory() as empty_cache:
        cases = [
            ("Nothing compiled yet", {"NUMBA_CACHE_DIR": empty_cache}, COMPILING_SECONDS),
            ("Compiled before", {}, SECONDS),
        ]
        for name, environment, seconds in cases:
            notebook.clear()
            notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
            notebook.run(f"import os; os.environ.update({environment!r})\n{IMPORTS}")
            kernel = kernel_process(notebook)
            screen = Screen(notebook, notebook.run(FIRST_PLAY), settle=False)
            screen.record()
            screen.root.evaluate(NOTE_NEXT, "click")
            screen.press("Play")
            before = cpu_seconds(kernel)
            screen.page.wait_for_timeout(1000 * seconds)
            spent = cpu_seconds(kernel) - before
            now = screen.page.evaluate("performance.now()")
            start = screen.root.evaluate("(root) => root.noted")
            # It is still playing, so the second list may have a frame more.
            frames = zip(screen.recorded(), screen.recorded("time"), strict=False)
            times = [time for generation, time in frames if generation > 0]
            by_second = Counter((time - start) // 1000 for time in times)
            counts = ", ".join(str(by_second[second]) for second in range(SECONDS))
            longest = max(later - earlier for earlier, later in pairwise([start, *times, now]))
            each = 1000 * spent / max(len(times), 1)
            yield f"| {name} | {counts} | {longest:.0f} ms | {each:.1f} ms |"


def rate(notebook: lab.Notebook) -> Iterator[str]:
    kernel = kernel_process(notebook)
    devtools = notebook.context.new_cdp_session(notebook.page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def work() -> tuple[float, float]:
        """Return the CPU seconds so far of the kernel, and of the page's main thread."""
        metrics = {
            m["name"]: m["value"] for m in devtools.send("Performance.getMetrics")["metrics"]
        }
        return cpu_seconds(kernel), metrics["TaskDuration"]

    yield "| Pattern | 60 asked | Skipped | Frames after Pause | CPU a frame, kernel and page |"
    yield "|---" * 5 + "|"
    for name, pattern in RATED.items():
        screen = opened(notebook, f"explore({pattern}, fps=60)")
        before = work()
        frames, skipped, late = playing(screen)
        each = [
            1000 * (b - a) / len(screen.recorded()) for a, b in zip(before, work(), strict=True)
        ]
        yield (
            f"| {name} | {frames:.1f} frames/s | {skipped} | {late} "
            f"| {each[0]:.1f} and {each[1]:.1f} ms |"
        )


def play(notebook: lab.Notebook) -> Iterator[str]:
    yield (
        "| Pattern | `Play` and matplotlib, 30 asked | Explorer, 30 asked | Ratio | Skipped "
        "| Slider, median and worst |"
    )
    yield "|---" * 6 + "|"
    for name, pattern in PATTERNS.items():
        theirs, missed = baseline(notebook, pattern)
        ours, skipped, _ = playing(opened(notebook, f"explore({pattern}, fps=30)"))
        delays = seeking(notebook, pattern)
        yield (
            f"| {name} | {theirs:.1f} frames/s, {missed:.0%} skipped | {ours:.1f} frames/s "
            f"| {ours / theirs:.1f}× | {skipped} | {median(delays):.0f} and {max(delays):.0f} ms |"
        )


def memory(notebook: lab.Notebook) -> Iterator[str]:
    kernel = kernel_process(notebook)
    devtools = notebook.context.new_cdp_session(notebook.page)
    marks = range(LONG_RUN // 5, LONG_RUN + 1, LONG_RUN // 5)
    yield "| MB at generation | " + " | ".join(f"{mark:,}" for mark in marks) + " |"
    yield "|---" * (len(marks) + 1) + "|"
    for name, pattern in PATTERNS.items():
        screen = opened(notebook, f"explore({pattern}, fps={LONG_RUN_SPEED})")
        screen.press("Play")
        sizes = []
        for mark in marks:
            while screen.generation < mark:
                notebook.page.wait_for_timeout(250)
            devtools.send("HeapProfiler.collectGarbage")
            heap = devtools.send("Runtime.getHeapUsage")
            page = heap["usedSize"] + heap["embedderHeapUsedSize"] + heap["backingStorageSize"]
            sizes.append((kernel.memory_info().rss, page))
        for side, row in zip(("kernel", "page"), zip(*sizes, strict=True), strict=True):
            yield f"| {name}, {side} | " + " | ".join(f"{size / 1e6:.0f}" for size in row) + " |"


def silence(notebook: lab.Notebook) -> Iterator[str]:
    def count(screen: Screen) -> int:
        before = notebook.messages
        screen.page.wait_for_timeout(5000)
        return notebook.messages - before

    screen = opened(notebook, 'explore("r-pentomino", fps=30)')
    screen.press("Play")
    counts = [count(screen)]
    screen.press("Pause")
    screen.settle()
    counts.append(count(screen))
    screen.press("Play")
    counts.append(count(Screen(notebook, notebook.run_again(-1))))
    yield "| | Playing | Paused | Cell run again while playing |"
    yield "|---" * 4 + "|"
    yield "| Messages in 5 s | " + " | ".join(map(str, counts)) + " |"


def main() -> None:
    parts = {part.__name__: part for part in (first, rate, play, memory, silence)}
    chromium = next(filter(None, map(shutil.which, lab.CHROMIUM_NAMES)), None)
    if chromium is None or not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    warm_up()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(lab.Server(Path(folder), Path(folder, ".home"))) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium, args=lab.CHROMIUM_FLAGS)
        notebook = lab.Notebook(browser, server, "benchmark.ipynb")
        notebook.run(IMPORTS)
        for name in sys.argv[1:] or parts:
            for line in parts[name](notebook):
                print(line, flush=True)
            print()


if __name__ == "__main__":
    main()
