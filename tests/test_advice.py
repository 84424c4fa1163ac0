"""The calls that the docs' sentences and the error messages recommend really run."""

import ast
import contextlib
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

import lifekit
from tests.tools import ROOT

_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_FUNCTIONS = "|".join([*lifekit.__all__, "on_array", "on_lists", "check_step", "compare"])
# A call of ours that has arguments, and whatever is asked of its result.
CALL = re.compile(
    rf"(?<![\w.])(?:lk\.)?(?:{_FUNCTIONS})(?:\.\w+)?(?!\(\)){_ARGUMENTS}(?:\.\w+(?:{_ARGUMENTS})?)*"
)


# These speak of a method, of a dict of patterns, and of variables with our functions' names.
OF_SOMETHING_ELSE = {"load(cells)", "gallery(explorer.pattern)", "parse(text)"}


def messages(node):
    """Yield the strings in some code, but for docstrings, with `UNKNOWN` for what is filled in."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(p.value if isinstance(p, ast.Constant) else "UNKNOWN" for p in node.values)
    elif isinstance(node, ast.Constant):
        yield re.sub(r"\{name\}", "UNKNOWN", str(node.value))
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from messages(child)


def recommended():
    texts = []
    for file in (ROOT / "lifekit").rglob("*.py"):
        texts += messages(ast.parse(file.read_text("utf-8")))
    for page in [ROOT / "README.md", ROOT / "course/playground.md", *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
        texts += re.findall(r"`([^`]*)`", prose)
    calls = {call for text in texts for call in CALL.findall(text)} - OF_SOMETHING_ELSE
    return sorted(call.replace('"UNKNOWN"', "UNKNOWN") for call in calls)


def users_names():
    """Return lifekit's names, and values for the variables that the advice speaks of."""
    p = lifekit.pattern("glider")
    modules = (lifekit, lifekit.classic, lifekit.exercises, lifekit.structures)
    names = {name: getattr(module, name) for module in modules for name in module.__all__}
    board = lifekit.explore(p)
    return names | {
        **dict.fromkeys(["p", "a", "b", "first", "second", "third"], p),
        **dict.fromkeys(["board", "explorer"], board),
        "lk": lifekit,
        "cells": set(p),
        "box": p.bbox,
        "grid": np.eye(3),
        "frames": [p, p],
        "patterns": {"one": p},
        "table": lifekit.history(p, 4),
    }


@pytest.mark.slow
def test_every_recommended_call_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, failures, ran = users_names(), {}, 0
    for call in recommended():
        try:
            # A signature isn't a call, and a call may need the reader's own variable or file.
            with contextlib.suppress(SyntaxError, NameError, FileNotFoundError):
                eval(call, names)
                ran += 1
        except Exception as error:
            failures[call] = repr(error)
        plt.close("all")
    assert not failures, "\n".join(map(str, failures.items()))
    assert ran > 50
