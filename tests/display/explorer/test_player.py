"""player.js and the real Responder, with messages that are late, lost, doubled or out of order."""

import json
import random
import subprocess
from pathlib import Path

import pytest

from lifekit import Pattern, explore
from lifekit._display.explorer import assets
from lifekit._display.explorer.connection.messages import without_bytes
from tests.tools import program

LOST, SOON, TWICE, LATE = [], [5], [5, 900], [7000]  # the ms that each copy of a message takes
SETTLE = ("wait", 200_000)


@pytest.fixture
def play(tmp_path):
    """Runs a script of the player's commands, and returns what the player saw."""
    rig = tmp_path / "rig.cjs"
    driver = Path(__file__).with_name("player_rig.js").read_text("utf-8")
    rig.write_text(assets.script("player") + driver, "utf-8")

    def play(explorer, *script):
        responder, pipes = explorer._responder, subprocess.PIPE
        with subprocess.Popen([program("node"), rig], stdin=pipes, stdout=pipes) as node:
            for message in map(json.loads, node.stdout):
                if "request" in message:
                    reply = responder.answer(message["request"])
                elif "generation" in message:
                    explorer.generation = message["generation"]
                    reply = responder.snapshot()
                else:
                    reply = {"opening": responder.snapshot(), "script": list(script)}
                node.stdin.write(without_bytes(reply)[0].encode() + b"\n")
                node.stdin.flush()
                if "result" in message:
                    node.kill()
                    return message["result"]
        raise AssertionError("Node ended early")

    return play


def glider():
    return explore("glider", 1)


def draw(x):
    return "edit", {"kind": "draw", "panel": 0, "cells": [[str(x), "0"]], "alive": True}


UNDO = ("edit", {"kind": "undo"})
FAULTS = [
    {"out": [LOST]},
    {"back": [LOST]},
    {"out": [LATE]},
    {"back": [LATE]},
    {"out": [TWICE], "back": [TWICE]},
    {"out": [LOST, SOON, LOST], "back": [LOST, LATE]},
]


@pytest.mark.parametrize("fault", FAULTS)
def test_playing_goes_on_and_skips_nothing(play, fault):
    explorer = glider()
    script = ("play",), ("wait", 500), ("network", fault), ("wait", 3000), ("setSpeed", 1)
    result = play(explorer, *script, ("wait", 40_000), ("pause",), SETTLE)
    assert result["seen"] == list(range(explorer.generation + 1))
    assert explorer.generation > 15


@pytest.mark.parametrize("fault", FAULTS)
def test_steps_and_edits_count_once_and_in_order(play, fault):
    explorer = explore([], 1)
    edits = draw(0), draw(1), draw(2), draw(9), UNDO
    trouble = ("network", fault)
    result = play(explorer, trouble, *edits, SETTLE, trouble, ("step", 1), SETTLE)
    assert (explorer.generation, explorer.pattern.cells) == (1, {(1, -1), (1, 0), (1, 1)})
    assert (result["seen"], result["population"], result["busy"]) == ([0, 1], 3, False)


def test_frames_that_come_after_a_pause_or_an_edit_are_dropped(play):
    explorer, late = glider(), ("network", {"back": [LATE]})
    script = late, ("play",), ("wait", 50), ("pause",), SETTLE, late, ("step", 1), ("wait", 50)
    result = play(explorer, *script, draw(20), SETTLE)
    assert (result["seen"], result["population"]) == ([0], 6)
    assert explorer.pattern == glider().pattern | Pattern([(20, 0)])


def test_a_move_from_python_that_isnt_heard_is_learned_and_the_step_is_kept(play):
    explorer = glider()
    result = play(explorer, ("network", {"back": [LOST]}), ("python", 50), ("step", 1), SETTLE)
    assert (result["seen"], explorer.generation) == ([0, 50, 51], 51)


def test_a_request_that_is_sent_again_doesnt_run_a_failing_function_again(play):
    calls = []

    def failing(cells):
        calls.append(cells)
        return 1 / 0

    result = play(
        explore("glider", using=failing), ("network", {"back": [LOST] * 2}), ("play",), SETTLE
    )
    assert (len(calls), len(result["problems"]), result["playing"]) == (1, 1, False)


def test_a_late_copy_of_an_edit_doesnt_keep_a_later_request_from_its_reply(play):
    explorer, fault = glider(), {"out": [TWICE], "back": [SOON, LOST]}
    result = play(explorer, ("network", fault), UNDO, ("wait", 50), ("step", 1), SETTLE)
    assert (result["seen"], explorer.generation, result["busy"]) == ([0, 1], 1, False)


def test_out_of_sight_it_rests_and_then_goes_on_where_it_was(play):
    explorer, away = explore("glider"), (("setVisible", False), SETTLE)
    result = play(explorer, ("play",), ("wait", 500), *away)
    assert (result["playing"], result["busy"]) == (True, False)
    assert 0 < explorer.generation == result["seen"][-1] < 10

    explorer = glider()
    back = ("setVisible", True), ("wait", 1000), ("pause",), SETTLE
    result = play(explorer, ("play",), ("wait", 500), *away, *back)
    assert result["seen"] == list(range(explorer.generation + 1))
    assert 10 < explorer.generation < 20


def test_a_closed_player_stops_asking(play):
    explorer = glider()
    play(explorer, ("network", {"out": [LOST]}), ("step", 1), ("close",), SETTLE)
    assert explorer.generation == 0


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 60))]
)
def test_after_any_trouble_the_screen_and_the_kernel_agree(play, seed):
    rng, script, cells = random.Random(seed), [], 0
    fates = [SOON] * 4 + [LOST, TWICE, LATE, [300]]
    script.append(("network", {way: rng.choices(fates, k=40) for way in ("out", "back")}))
    for _ in range(30):
        script.append(
            rng.choice(
                [
                    ("play",),
                    ("pause",),
                    ("refresh",),
                    ("step", rng.choice([-1, 1])),
                    ("seek", {"generation": str(rng.randrange(30))}),
                    ("python", rng.randrange(30)),
                    draw(cells),
                ]
            )
        )
        cells += script[-1][0] == "edit"
        script.append(("wait", rng.choice([0, 10, 300, 2500])))
    explorer = explore([], 1, using=lambda cells: cells)  # nothing ever changes
    result = play(explorer, *script, ("pause",), SETTLE, SETTLE, ("refresh",), SETTLE)
    assert explorer.pattern.cells == {(x, 0) for x in range(cells)}
    assert len(explorer._session.undoable) == cells
    assert (result["seen"][-1], result["population"]) == (explorer.generation, cells)
    assert not (result["busy"] or result["playing"] or result["problems"])
