"""Figures that explain an idea in a lesson's text, where their code would only distract."""

from itertools import product

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from lifekit import pattern, step
from lifekit._base.cells import Cell
from lifekit._display.colors import LIGHT
from lifekit.core import neighbors

PAPER, LIVE, EDGE, MUTED = LIGHT.paper, LIGHT.live, LIGHT.edge, LIGHT.muted
GREEN = LIGHT.series[2]
SHADE = "#cfe3f3"  # the cells that a diagram points out
FAINT = "#9aa5b1"  # a count of zero
GLIDER = pattern("glider").cells


def _panels(count: int, width: float, height: float) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, [figure.add_subplot(1, count, i + 1) for i in range(count)]


def _square(ax: Axes, x: int, y: int, color: str) -> None:
    ax.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=color, edgecolor=LIGHT.tens, lw=0.6))


def _board(ax: Axes, title: str, width: int, height: int, colors: dict[Cell, str]) -> None:
    """Draw a grid of cells, each in its color, or blank if it has none."""
    for x, y in product(range(width), range(height)):
        _square(ax, x, y, colors.get((x, y), PAPER))
    ax.set(xlim=(-0.6, width - 0.4), ylim=(height - 0.4, -0.6), aspect=1)
    ax.set_title(title, fontsize=12, color=LIVE)
    ax.set_axis_off()


def _write(ax: Axes, x: float, y: float, text: object, color: str = LIVE, size: int = 13) -> Text:
    return ax.text(x, y, str(text), color=color, fontsize=size, ha="center", va="center")


def neighborhood() -> Figure:
    figure, (ax,) = _panels(1, 2.6, 2.3)
    center = (2, 2)
    colors = dict.fromkeys(neighbors(center), SHADE) | {center: LIVE}
    _board(ax, "A cell's eight neighbors", 5, 5, colors)
    return figure


def worked_example() -> Figure:
    now = {(1, 2), (2, 2), (3, 2)}
    after = step(now)
    figure, (first, counts, marks, last) = _panels(4, 9.6, 2.6)
    _board(first, "Generation 0", 5, 5, dict.fromkeys(now, LIVE))
    _board(counts, "Count live neighbors", 5, 5, dict.fromkeys(now, LIVE))
    for cell in product(range(5), repeat=2):
        count = len(now.intersection(neighbors(cell)))
        if cell in now:
            ink = PAPER
        elif count > 0:
            ink = LIVE
        else:
            ink = FAINT
        _write(counts, *cell, count, ink)
    fates = {
        "dies": (now - after, EDGE),
        "born": (after - now, GREEN),
        "lives": (now & after, LIVE),
    }
    colors = {cell: color for cells, color in fates.values() for cell in cells}
    _board(marks, "Decide, but change nothing", 5, 5, colors)
    for word, (cells, _) in fates.items():
        for cell in cells:
            _write(marks, *cell, word, PAPER, 10)
    _board(last, "Change all: generation 1", 5, 5, dict.fromkeys(after, LIVE))
    return figure


def edges() -> Figure:
    width, height = 7, 5
    corner = (0, 0)
    grid = set(product(range(width), range(height)))
    inside = grid.intersection(neighbors(corner))
    wrapped = {(x % width, y % height) for x, y in neighbors(corner)}
    figure, (walls, torus) = _panels(2, 7.6, 2.7)
    for ax, title, cells, line in [
        (walls, "Walls: a corner cell has three neighbors", inside, "solid"),
        (torus, "Torus: it has all eight", wrapped, "dashed"),
    ]:
        _board(ax, title, width, height, dict.fromkeys(cells, SHADE) | {corner: LIVE})
        ax.add_patch(Rectangle((-0.5, -0.5), width, height, fill=False, ec=EDGE, lw=2, ls=line))
    return figure


def _entry(ax: Axes, x: float, y: float, text: str) -> None:
    """Draw one entry of a list, as text in a box."""
    box = {"boxstyle": "round", "facecolor": SHADE, "edgecolor": LIVE}
    ax.text(x, y, text, color=LIVE, fontsize=11, ha="center", va="center", bbox=box)


def _linked_list(ax: Axes, label: str, head: Cell, entries: dict[Cell, Cell]) -> None:
    """Draw a label at `head`, and arrows from it through the `entries`, each {place: cell}."""
    _write(ax, *head, label, MUTED, 11)
    previous = head
    for place, (x, y) in entries.items():
        _entry(ax, *place, f"{x}, {y}")
        is_level = place[1] == previous[1]
        gap = 19 if is_level else 10  # points, to clear a box that is wider than it is high
        arrow = {"arrowstyle": "->", "color": MUTED, "shrinkA": gap, "shrinkB": gap}
        ax.annotate("", place, previous, arrowprops=arrow)
        previous = place


def three_lists() -> Figure:
    cells = sorted(GLIDER, key=lambda cell: cell[::-1])  # row by row
    figure, (triples, cross, table) = _panels(3, 10, 2.9)
    for i, (x, y) in enumerate(cells):
        _entry(triples, 0.9, 0.75 * i - 1, f"{y}, {x}, 1")
    for n in range(3):
        row = {(x, y): (x, y) for x, y in cells if y == n}
        column = {(x, y): (x, y) for x, y in cells if x == n}
        _linked_list(cross, f"y = {n}", (-1, n), row)
        _linked_list(cross, f"x = {n}", (n, -1), column)
    for n in range(4):
        bucket = [(x, y) for x, y in cells if (x + 2 * y) % 4 == n]
        chain = {(i, n - 1): cell for i, cell in enumerate(bucket)}
        _linked_list(table, f"[{n}]", (-1, n - 1), chain)
    titles = ["Triples: row, column, value", "Cross list", "Hash table: (x + 2y) % 4"]
    for ax, title in zip((triples, cross, table), titles, strict=True):
        ax.set(xlim=(-1.5, 2.5), ylim=(2.4, -1.4))
        ax.set_title(title, fontsize=12, color=LIVE)
        ax.set_axis_off()
    return figure


def shared_quarters() -> Figure:
    both = GLIDER | {(x + 4, y + 4) for x, y in GLIDER}
    figure, (whole, named, stored) = _panels(3, 8.4, 2.8)
    _board(whole, "A square", 8, 8, dict.fromkeys(both, LIVE))
    _board(named, "is four quarters,", 2, 2, {(0, 0): SHADE, (1, 1): SHADE})
    for x, y in product(range(2), repeat=2):
        _write(named, x, y, "A" if x == y else "B", size=20)
    _board(stored, "each stored only once", 9, 4, dict.fromkeys(GLIDER, LIVE))
    stored.add_patch(Rectangle((3.55, -0.6), 0.9, 4.2, color=PAPER))  # a gap between the two
    _write(stored, 1.5, 4.4, "A", size=20)
    _write(stored, 6.5, 4.4, "B", size=20)
    stored.set_ylim(6.6, -2.6)
    return figure


def shrinking_square() -> Figure:
    figure, panels = _panels(3, 7.8, 2.8)
    for generation, ax in enumerate(panels):
        known = range(generation, 8 - generation)
        title = f"Generation {generation}: {len(known)} × {len(known)} known"
        _board(ax, title, 8, 8, dict.fromkeys(product(known, repeat=2), SHADE))
        for x, y in product(range(8), repeat=2):
            if x not in known or y not in known:
                _write(ax, x, y, "?", MUTED, 11)
    return figure


def workbench() -> Figure:
    gun = pattern("gosper-glider-gun")
    top, bottom = 11, 96  # the rows between which the lanes are drawn
    figure, (ax,) = _panels(1, 8.4, 4.4)
    inputs = {1: ("A", LIGHT.series[0]), 2: ("B", LIGHT.series[2])}
    for slot in range(5):
        left = 40 * slot
        # A lane is a diagonal. These are its columns at the top and at the bottom.
        lane_right = [left + 13 + top, left + 13 + bottom]
        lane_left = [left + 24 - top, left + 24 - bottom]
        if slot in inputs:
            name, color = inputs[slot]
            label = f"slot {slot}: input {name}"
            xs, ys = zip(*gun.shift(left, 0), strict=True)
            ax.scatter(xs, ys, s=7, marker="s", color=color, lw=0)
            ax.plot(lane_right, [top, bottom], color=color, lw=2.5)
        else:
            color = LIGHT.tens
            label = f"slot {slot}"
            for lane in (lane_right, lane_left):
                ax.plot(lane, [top, bottom], color=color, lw=1.2, ls="dashed")
        ax.add_patch(Rectangle((left - 1.5, -1.5), 38, 12, fill=False, edgecolor=color))
        _write(ax, left + 17.5, -6, label, size=11)
    ax.set(xlim=(-4, 200), ylim=(bottom, -10), aspect=1, xticks=[], ylabel="row")
    ax.set_yticks([0, 25, 45, 65, 85])
    ax.spines[["top", "right", "bottom"]].set_visible(False)
    return figure


def two_neighbors() -> Figure:
    northwest, north, northeast = (0, 0), (1, 0), (2, 0)
    west, center, east = (0, 1), (1, 1), (2, 1)
    south, southeast = (1, 2), (2, 2)
    pairs = {
        "a": [northwest, north],
        "c": [northwest, northeast],
        "e": [north, west],
        "i": [north, south],
        "k": [northwest, east],
        "n": [northwest, southeast],
    }
    figure, panels = _panels(6, 8.4, 1.6)
    for ax, (letter, pair) in zip(panels, pairs.items(), strict=True):
        _board(ax, letter, 3, 3, dict.fromkeys(pair, LIVE) | {center: SHADE})
        ax.title.set_fontsize(16)  # The letter is the point of each board.
    return figure


def rule_30() -> Figure:
    figure, panels = _panels(8, 9.6, 1.3)
    for ax, above in zip(panels, reversed(range(8)), strict=True):
        for x, digit in enumerate(f"{above:03b}"):
            _square(ax, x, 0, LIVE if digit == "1" else PAPER)
        worth = 2**above
        is_alive = bool(30 & worth)
        _square(ax, 1, 1, LIVE if is_alive else PAPER)
        if is_alive:
            _write(ax, 1, 2.2, worth).set_fontweight("bold")
        else:
            _write(ax, 1, 2.2, worth, MUTED)
        ax.set(xlim=(-0.8, 2.8), ylim=(2.7, -0.6), aspect=1)
        ax.set_axis_off()
    return figure


def lone_cell() -> Figure:
    figure, (empty, future, lone) = _panels(3, 7.6, 2.3)
    figure.suptitle("Two squares, one future", fontsize=13, color=LIVE, weight="bold")
    _board(empty, "Nothing", 5, 5, {})
    _board(future, "A generation later", 5, 5, {})
    _board(lone, "A lone cell", 5, 5, {(2, 2): LIVE})
    arrow = {"arrowstyle": "-|>", "color": MUTED, "lw": 2, "mutation_scale": 20}
    for tail, head in [(-2.6, -0.8), (6.6, 4.8)]:
        future.annotate("", (head, 2), (tail, 2), arrowprops=arrow, annotation_clip=False)
    return figure
