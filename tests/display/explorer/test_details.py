"""What a close-up says of each cell, and how the browser words it."""

import json
import subprocess
from itertools import product

import numpy as np
import pytest

from lifekit import Box, Pattern, explore, soup
from lifekit._display.details import ALIVE, ALIVE_NEXT, details
from lifekit._display.explorer import assets
from tests.tools import program

MOORE = [offset for offset in product((-1, 0, 1), repeat=2) if any(offset)]
AROUND = {
    "B3/S23": MOORE,
    "B2/S0": MOORE,
    "B3/S2-i34q": MOORE,
    "B2/S34H": [offset for offset in MOORE if offset not in [(1, -1), (-1, 1)]],
    "B13/S012V": [offset for offset in MOORE if 0 in offset],
}


@pytest.mark.parametrize("grid", ["", ":T7,5", ":P7,5", ":T7,0", ":T1,2"])
@pytest.mark.parametrize("rule", AROUND)
def test_counts_are_those_counted_one_by_one_and_foretell_the_next_generation(rule, grid):
    p = soup(*((1, 2) if grid == ":T1,2" else (7, 5)), seed=3, rule=rule + grid)
    box = p._rule.grid(Box(-5, -5, 11, 11))
    wrap = p._rule.wrap if "T" in grid else lambda x, y: (x, y)
    expected = [
        [
            sum(wrap(x + dx, y + dy) in p for dx, dy in AROUND[rule])
            for x in range(box.x, box.x + box.width)
        ]
        for y in range(box.y, box.y + box.height)
    ]
    found = details(p, box)
    assert p and np.array_equal(found & ALIVE > 0, p.to_array(box))
    assert (found % 16).tolist() == expected
    assert np.array_equal(found & ALIVE_NEXT > 0, p.evolve().to_array(box))


def in_node(module, expression):
    """Return the value of a JavaScript expression that uses a module's exports."""
    script = f"{assets.script(module)} with (${module}) console.log(JSON.stringify({expression}));"
    done = subprocess.run([program("node")], input=script.encode(), capture_output=True, check=True)
    return json.loads(done.stdout)


def reason(rule, picture):
    """Return a call that explains the middle cell of a 3×3 picture."""
    cells = [(i % 3 - 1, i // 3 - 1) for i, c in enumerate(picture.replace(" ", "")) if c == "O"]
    explorer = explore(Pattern(cells, rule=rule))
    [run] = explorer._responder.snapshot()["shared"]["panels"]
    run = {"neighbors": run["neighbors"], "details": list(run["details"])}
    [[byte]] = details(explorer.pattern, Box(0, 0, 1, 1))
    image = f"{{ x: 0n, y: 0n, zoom: 0, columns: 1, rows: 1, data: [{byte}] }}"
    panel = f"{{ image: {image}, covered: [0n, 0n, 1n, 1n], detailed: true, knowsNext: true }}"
    return f"explain({{ x: 0n, y: 0n }}, {panel}, {json.dumps(run)})"


def test_a_count_is_given_as_the_reason_only_where_it_decides():
    tlife = "B3/S2-i34q"  # A cell between two others in a line dies, and a corner cell survives.
    cases = {
        ("B3/S23", "... OOO ..."): "is alive with 2 live neighbors, so it survives",
        (tlife, "... OOO ..."): (
            "is alive with 2 live neighbors, and it dies because of where they lie"
        ),
        (tlife, ".O. OO. ..."): (
            "is alive with 2 live neighbors, and it survives because of where they lie"
        ),
        (tlife, "OOO ... ..."): "is dead with 3 live neighbors, so it is born",
        (tlife, "OOO OOO ..."): (
            "is alive with 5 live neighbors, so it dies of overcrowding (it needs 2, 3 or 4)"
        ),
        ("B2/S34H", "OOO ... ..."): "is dead with 2 of its 6 neighbors alive, so it is born",
        ("B13/S012V", "OOO O.. ..."): (
            "is dead with 2 of its 4 neighbors alive, so it stays dead (a birth needs 1 or 3)"
        ),
        ("W30", "OO. ... OOO"): (
            "is dead with 2 of its 3 neighbors alive, and it stays dead because of where they lie"
        ),
    }
    calls = ", ".join(reason(*case) for case in cases)
    assert in_node("reasons", f"[{calls}]") == [f"(0, 0) {words}" for words in cases.values()]


def test_a_huge_generation_is_never_shown_as_another_number():
    shown = {
        10**12: "1,000,000,000,000",
        10**30: "10³⁰",
        10**30 - 1: "10³⁰ − 1",
        25 * 10**29 + 1234: "2.5×10³⁰ + 1,234",
        10**30 - 10**7 - 1: "≈10³⁰ …999",
        10**30 // 6: "≈1.67×10²⁹ …666",
    }
    texts = json.dumps([str(number) for number in shown])
    assert in_node("numbers", f"{texts}.map((n) => briefCounter(n))") == list(shown.values())


def test_a_typed_generation_may_be_a_sum():
    typed = ["10^30 - 1", "1e+3+5", "1.5E6", "1 - 2", "1-1-1", "-1", "2.5", ""]
    read = in_node("numbers", f"{json.dumps(typed)}.map((t) => parseCount(t)?.toString() ?? null)")
    assert read == [str(10**30 - 1), "1005", "1500000", *[None] * 5]
