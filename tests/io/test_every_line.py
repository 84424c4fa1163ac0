"""Decorate or damage one line of a good file: no line may be lost in silence."""

import random
import re
import warnings

import pytest

from lifekit import Pattern, PatternError, parse
from tests.io.sweeps import slow

REMARKS = ["  # head", " <- here", "\t(the top row)", " ! Note", "#x", " // a remark", " ←", " 注"]
LABELS = ["top: ", "-> ", "Top ", "(a) "]
PROSE = [
    "My own pattern",
    "First class, Monday",
    "It is generation 100",
    "Made on 2024-01-05",
    "滑翔机",
]
RULES = ["Rule: B36/S23", "It runs in B36/S23.", "rule HighLife", "#Rule: Seeds", "b36s23"]
RULES += ["It runs in B3/S2-i34q.", "B2/S34H", "the rule is W30", "Made for MAPAAD//w"]
SLIPS = {"0": "Oo", "1": "lI", "5": "S", "2": "Z", "8": "B", ",": ".;: ", " ": ",.;", ".": ",:"}


def drawn(live, dead, gap="", *, ragged=False):
    def lines(cells):
        for y in range(max(y for _, y in cells) + 1):
            row = gap.join(live if (x, y) in cells else dead for x in range(6))
            yield (
                row[:3] + row[3:].rstrip(dead) if ragged else row,
                {cell for cell in cells if cell[1] == y},
            )

    return lines


def pairs(template):
    return lambda cells: [(template.format(x=x, y=y), {(x, y)}) for x, y in sorted(cells)]


def encoded(cells):
    *rows, (last, held) = drawn("o", "b", ragged=True)(cells)
    for row, cells in [*((row + "$", cells) for row, cells in rows), (last + "!", held)]:
        yield re.sub(r"([bo])\1+", lambda run: f"{len(run[0])}{run[1]}", row), cells


# The lines above the cells, and what gives each further line with the cells that it holds.
KINDS = {
    "dots": ([], drawn("O", ".")),
    "ragged": (["!Name: A"], drawn("O", ".", ragged=True)),
    "stars": ([], drawn("*", ".")),
    "hashes": ([], drawn("#", ".")),
    "spaced": ([], drawn("X", "-", " ")),
    "bits": ([], drawn("1", "0")),
    "grid": ([], drawn("1", "0", ",")),
    "spaced grid": ([], drawn("1", "0", " ")),
    "booleans": ([], drawn("TRUE", "FALSE", "\t")),
    "pairs": ([], pairs("{x},{y}")),
    "spaced pairs": ([], pairs("{x} {y}")),
    "tuples": ([], pairs("({x}, {y})")),
    "named pairs": (["y,x"], pairs("{y},{x}")),
    "labeled pairs": (["name;x;y"], pairs("cell;{x};{y}")),
    "life106": (["#Life 1.06"], pairs("{x} {y}")),
    "life105": (["#Life 1.05", "#P 0 0"], drawn("*", ".")),
    "rle": (["x = 6, y = 5, rule = B3/S23"], encoded),
    "bare rle": ([], encoded),
}


def good_files(kind, seeds):
    """Yield a seeded generator, and a file's lines with the cells that each holds."""
    above, lines = KINDS[kind]
    for seed in seeds:
        rng = random.Random(seed)
        cells = {(x, y) for y in range(5) for x in rng.sample(range(6), rng.randint(1, 4))}
        yield rng, [(line, set()) for line in above] + list(lines(cells | {(0, 4), (5, 2)}))


def outcome(lines):
    try:
        return parse("\n".join(lines) + "\n")
    except (PatternError, UserWarning):
        return None


def whole(file):
    return Pattern(cell for _, cells in file for cell in cells)


def with_line(file, i, line):
    return [line if i == j else old for j, (old, _) in enumerate(file)]


pytestmark = [
    pytest.mark.filterwarnings("error", "ignore:Passed over"),
    pytest.mark.parametrize(
        "seeds", [[0], pytest.param(range(1, 6), marks=slow)], ids=["one", "more"]
    ),
    pytest.mark.parametrize("kind", KINDS),
]


def test_a_title_and_a_footer_change_nothing_and_are_named(kind, seeds):
    for rng, file in good_files(kind, seeds):
        lines = [line for line, _ in file]
        footer = [] if kind.startswith("life") else [rng.choice(PROSE)]
        assert outcome(lines) == whole(file), lines
        title = rng.choice(PROSE)
        if kind == "tuples":
            continue  # Only a literal at the very top is read by its brackets.
        with warnings.catch_warnings(record=True, action="always") as caught:
            assert outcome([title, *lines, *footer]) == whole(file), lines
        [warning] = caught
        assert f"line 1, {title!r}" in str(warning.message)
        assert warning.filename == __file__
        if footer and kind != "rle":  # After the "!" of an RLE with a header, prose is a comment.
            assert f"line {len(lines) + 2}, " in str(warning.message)
        assert outcome([f"# {title}", *lines, *(f"# {line}" for line in footer)]) == whole(file)


def test_a_remark_or_a_label_loses_no_line(kind, seeds):
    for rng, file in good_files(kind, seeds):
        for i in {0, 1, len(file) // 2, len(file) - 1}:
            for line in [file[i][0] + rng.choice(REMARKS), rng.choice(LABELS) + file[i][0]]:
                assert outcome(text := with_line(file, i, line)) in (whole(file), None), text


def test_an_underline_does_not_come_alive(kind, seeds):
    for rng, file in good_files(kind, seeds):
        title = rng.choice(PROSE[:4])
        text = [title, rng.choice("*#=+~") * len(title), *(line for line, _ in file)]
        assert outcome(text) in (whole(file), None), text


def test_a_rule_is_never_dropped(kind, seeds):
    for rng, file in good_files(kind, seeds):
        text = [line for line, _ in file]
        text.insert(rng.choice([0, 2, len(text)]), rng.choice(RULES))
        p = outcome(text)
        assert kind == "rle" or p is None or (p.rule != "B3/S23" and p.cells == whole(file).cells)


def test_a_slip_changes_only_its_own_line(kind, seeds):
    for rng, file in good_files(kind, seeds):
        for i in {0, 1, len(file) // 2, len(file) - 1}:
            line, held = file[i]
            at = rng.randrange(len(line)) if held else 0  # A header like yqx would be a title.
            one = line[:at] + rng.choice("q?'/%" + SLIPS.get(line[at], "")) + line[at + 1 :]
            every = "".join(rng.choice(SLIPS.get(c, c)) if c.isdigit() else c for c in line)
            for slip in (one, every) if held and "pairs" in kind else (one,):
                if (p := outcome(text := with_line(file, i, slip))) is not None:
                    others = whole(file).cells - held
                    changed, rows = p.cells - others, {y for _, y in held}
                    assert others <= p.cells, text
                    assert len(changed) == len(held) or {y for _, y in changed} == rows, text
