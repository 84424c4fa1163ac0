"""start.py when things go wrong. The outputs are pip's and venv's words, shortened."""

import re
import subprocess
import sys

import pytest

import start
from lifekit._cli import main

NO_NUMBA = "ERROR: No matching distribution found for numba>=0.61"
OFFLINE = (
    "WARNING: Retrying (Retry(total=0, connect=None, read=None, redirect=None, status=None)) after "
    "connection broken by '{}'\nERROR: No matching distribution found for hatchling>=1.27"
)


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (OFFLINE.format("NewConnectionError"), "Check the network"),
        (OFFLINE.format("[SSL: CERTIFICATE_VERIFY_FAILED]"), "PIP_CERT"),
        (
            "OSError: [Errno 2] No such file or directory\nHINT: This error might have occurred "
            "since this system does not have Windows Long Path support enabled.",
            "too long for Windows",
        ),
        ("OSError: [WinError 206] The filename or extension is too long", "too long for Windows"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("OSError: [WinError 5] Access is denied", "Close JupyterLab"),
        ("was not created successfully because ensurepip is not\navailable", "python3-venv"),
        ("ERROR: No matching distribution found for scipy>=1.14", "no ready-made release"),
        ("Something new", "lines above"),
    ],
)
def test_a_failure_is_shown_with_its_cause(output, cause):
    with pytest.raises(SystemExit) as stop:
        start.stop_at(output)
    assert stop.value.code.startswith(output) and cause in stop.value.code


def test_it_knows_every_command_from_a_folders_name(capsys):
    main([])
    assert set(re.search("{(.*?)}", capsys.readouterr().out)[1].split(",")) == set(start.COMMANDS)


@pytest.fixture
def pip(tmp_path, monkeypatch):
    """Real environments without pip, and in its place a list of what it was asked to install."""
    calls, really = [], start.failure

    def failure(python, *arguments):
        if arguments[:2] == ("-m", "venv"):
            return really(python, *arguments, "--without-pip")
        if arguments[:2] == ("-m", "pip"):
            calls.append(arguments[len(start.PIP) :])
            return NO_NUMBA if calls[-1][0] == "-e" else ""
        return "" if arguments == ("-c", "import pip") else really(python, *arguments)

    monkeypatch.setattr(start, "PYTHON", tmp_path / start.PYTHON.relative_to(start.VENV))
    monkeypatch.setattr(start, "VENV", tmp_path)
    monkeypatch.setattr(start, "failure", failure)
    return calls


def test_without_a_wheel_of_numba_the_rest_is_installed_once(pip):
    for extras in (["site"], [], ["site"]):
        start.install(extras)
    whole, needs, itself = pip
    assert (whole, itself) == (("-e", ".[site]"), ("--no-deps", "-e", "."))
    assert "numba" not in str(needs) and "numpy" in str(needs) and "jupyterlite" in str(needs)


@pytest.mark.parametrize("damage", ["its Python is gone", "its Python is another version"])
def test_a_broken_environment_is_made_again(pip, damage):
    start.install([])
    if damage == "its Python is gone":
        start.PYTHON.unlink()
        start.PYTHON.write_text("")
    else:
        next(start.VENV.rglob("site-packages")).rmdir()
    pip.clear()
    start.install([])
    assert (
        pip and subprocess.check_output([start.PYTHON, "-V"], text=True).split()[1] in sys.version
    )
