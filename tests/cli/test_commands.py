"""history, play and doctor."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

import lifekit
from lifekit import Box, Pattern, pattern
from lifekit._cli import doctor, main
from lifekit._cli.play import text_picture
from lifekit._life.engines import backends
from tests.tools import ROOT, python

LIFEKIT = [sys.executable, "-m", "lifekit"]


def test_history_writes_csv(capsys):
    assert main(["history", "R-pentomino", "-n", "1200"]) == 0
    rows = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert len(rows) == 1201
    assert (rows[821]["generation"], rows[821]["population"]) == ("821", "319")
    assert (rows[-1]["width"], rows[-1]["height"]) == ("549", "573")


def test_a_file_comes_before_the_catalog_but_a_folder_does_not(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glider").write_text("x = 3, y = 1\n3o!")
    (tmp_path / "block").mkdir()
    for name, population in [("glider", 3), ("block", 4)]:
        assert main(["history", name, "-n", "0"]) == 0
        assert capsys.readouterr().out.splitlines()[1].startswith(f"0,{population},")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("history glidr -n 5", "Did you mean"),
        ("history missing.rle -n 5", "missing.rle"),
        ("history glider", "-n"),
        ("history glider -n -1", "0 or more"),
        ("history glider -n 2.5", "whole number"),
        ("history glider -n 2,5", "whole number"),
        ("history glider -n 1e12", "smaller -n"),
        ("play glider --fps 0", "such as 10"),
        ("play \x1b[31mred", "no pattern named"),
        ("lesson", "--help"),
        ("lab --no-start --solution", "--solution is no option"),
    ],
)
def test_an_error_is_one_line(capsys, arguments, advice):
    with pytest.raises(SystemExit) as stop:
        sys.exit(main(arguments.split()))
    out, err = capsys.readouterr()
    assert stop.value.code and not out
    assert advice in err and err.endswith("\n") and err[:-1].isprintable()


@pytest.mark.slow
def test_a_closed_pipe_is_quiet():
    command = [*LIFEKIT, "history", "block", "-n", "5000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"generation,population,")
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_the_text_picture_is_the_right_way_round():
    glider = pattern("glider")
    assert text_picture(glider, Box(0, 0, 3, 4), 3, 4) == [" ▀▄", "▀▀▀"]
    assert text_picture(glider, Box(0, 0, 3, 3), 6, 6) == ["  ██", "    ██", "██████"]
    far = Pattern([(0, 0), (2**100 - 1, 2**100 - 1)])
    assert text_picture(far, far.bbox, 4, 4) == ["▀", "   ▄"]
    assert text_picture(Pattern(rule="B3/S23:P2,0"), Box(-2, 0, 4, 2), 4, 2) == ["░  ░"]


def test_play_fits_the_window(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("LINES", "10")
    assert main(["play", "acorn", "-n", "200"]) == 0
    _, *showings = capsys.readouterr().out.split("Generation ")
    assert len(showings) == 201
    assert all(text.count("\n") < 10 for text in showings)
    assert all(
        len(line) < 40 and "\x1b" not in line for text in showings for line in text.split("\n")
    )


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 0), (signal.SIGTERM, 143)])
def test_play_restores_the_terminal(tmp_path, stop, code):
    ours, theirs = pytest.importorskip("pty").openpty()
    (tmp_path / "p.rle").write_text("#N \x1b]0;title\x07\nx = 3, y = 1\n3o!")
    process = subprocess.Popen(
        [*LIFEKIT, "play", tmp_path / "p.rle"],
        stdout=theirs,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    screen = b""
    try:
        while b"Generation 2" not in screen:
            screen += os.read(ours, 4096)
        process.send_signal(stop)
        while b"\x1b[?25h\x1b[?1049l" not in screen:
            screen += os.read(ours, 4096)
        assert process.wait(60) == code
    finally:
        process.kill()
        os.close(ours)
    assert screen.startswith(b"\x1b[?1049h")
    assert b"\x1b]" not in screen and b"\x1b[2J" not in screen


@pytest.mark.slow
def test_doctor_passes_here():
    result = subprocess.run([*LIFEKIT, "doctor"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert [line[:2] for line in result.stdout.splitlines()[:5]] == ["ok"] * 5


def test_doctor_names_the_engine_and_passes_without_numba():
    said = python(
        "import sys; sys.modules['numba'] = None; from lifekit._cli import doctor\n"
        "assert doctor._report('Engines', doctor._engines)"
    )
    assert said.startswith("note     Engines: the portable one") and "isn't installed" in said


@pytest.mark.parametrize(
    ("words", "windows", "line"),
    [
        (["/a b/python", "x>=1"], False, "Run: '/a b/python' 'x>=1'"),
        ([r"C:\life\python.exe", "-m", "x>=1"], True, r'Run: C:\life\python.exe -m "x>=1"'),
        ([r"C:\A $B\python.exe", "-m"], True, r'Run in PowerShell: & "C:\A `$B\python.exe" -m'),
    ],
)
def test_doctors_commands_are_spelled_for_the_shell(words, windows, line):
    assert doctor.command_line(words, windows) == line


@pytest.mark.slow
def test_a_name_that_the_code_page_lacks(tmp_path):
    shutil.copy(ROOT / "notebooks" / "00-start.ipynb", tmp_path / "Łukasz.ipynb")
    western = {"cwd": tmp_path, "env": os.environ | {"PYTHONIOENCODING": "cp1252"}}
    marks = subprocess.check_output([*LIFEKIT, "progress"], **western)
    assert "\nŁukasz.ipynb,".encode() in marks
    news = subprocess.check_output([*LIFEKIT, "lab", "Łukasz", "--version"], **western)
    assert b"?ukasz" in news and (tmp_path / "Łukasz" / "00-start.ipynb").is_file()


def test_doctor_says_how_to_mend_each_problem(capsys, monkeypatch, tmp_path):
    version = doctor.metadata.version
    monkeypatch.setattr(
        doctor.metadata, "version", lambda n: "4.0" if n == "jupyterlab" else version(n)
    )
    monkeypatch.setattr(backends, "warm_up", lambda: None)
    files = {
        "kernels/python3/kernel.json": {"argv": [str(tmp_path / "gone")], "language": "python"},
        "labconfig/page_config.json": {"disabledExtensions": {"anywidget": True}},
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(json.dumps(content))
    monkeypatch.setattr(
        os,
        "environ",
        os.environ | dict.fromkeys(["JUPYTER_PATH", "JUPYTER_CONFIG_PATH"], str(tmp_path)),
    )
    assert main(["doctor"]) == 1
    report = capsys.readouterr().out
    assert report.count("PROBLEM") == 4
    for remedy in [
        "jupyterlab>=",
        "enable anywidget",
        "ipykernel install",
        "NUMBA_CACHE_DIR",
    ]:
        assert remedy in report


def test_the_version_is_the_changelogs_latest(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    latest = re.search(r"^## (\d\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)[1]
    assert capsys.readouterr().out == f"lifekit {latest}\n"
    assert lifekit.__version__ == latest
