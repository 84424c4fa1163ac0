"""numba missing, disabled or broken, and its cache stale, damaged or an administrator's."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lifekit
from tests.tools import python

# The values are in known-values.csv.
JOBS = (
    "import lifekit; from lifekit._base.progress import no_progress\n"
    "with no_progress():\n"
    "    lifekit._life.engines.warm_up() if lifekit.fate('block') else None\n"
    "    print(lifekit.pattern('acorn').evolve(5206).population)\n"
    "    print(lifekit.pattern('gosper-glider-gun').evolve(10**30).population)"
)
ANSWERS = ["633", "166666666666666666666666666713"]
COMPILING = "lifekit is compiling its engines: a few seconds, only this once.\n"
MISSING = "import sys; sys.modules['numba'] = None"
DISABLED = "import os; os.environ['NUMBA_DISABLE_JIT'] = '1'"
NO_THREADS = (
    "import threading\n"
    "def refuse(self): raise RuntimeError('no threads')\n"
    "threading.Thread.start = refuse\n"
)


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        pytest.param(NO_THREADS + MISSING, "isn't installed", marks=pytest.mark.slow),
        pytest.param(DISABLED, "NUMBA_DISABLE_JIT", marks=pytest.mark.slow),
        ("import sys; sys.modules['llvmlite.binding'] = None", "numba won't run ("),
    ],
    ids=["missing", "disabled", "broken"],
)
def test_the_portable_engine_takes_over_and_says_so_once(setup, reason, compiled):
    notice, *answers = python(f"{setup}\n{JOBS}").splitlines()
    assert "portable engine" in notice and reason in notice
    assert answers == ANSWERS


@pytest.fixture
def installed(tmp_path, monkeypatch, compiled):
    """A copy of lifekit that has compiled: its folder of kernels, and a function for notices."""

    def notices():
        done = subprocess.run(
            [sys.executable, "-c", JOBS], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.stdout.splitlines() == ANSWERS, done.stderr
        return done.stderr

    package = Path(lifekit.__file__).parent
    shutil.copytree(package, tmp_path / "lifekit", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(package.parent / "patterns", tmp_path / "patterns")
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    assert notices() == COMPILING
    assert not notices()
    return tmp_path / "lifekit/_life/engines/compiled", notices


@pytest.mark.slow
def test_the_cache_follows_every_source_and_is_made_anew_after_damage(installed):
    folder, notices = installed
    # A stale kernel would read this other layout of a rule as one under which all cells die.
    adders = (folder / "adders.py").read_text("utf-8")
    assert "_SURVIVAL = 16" in adders
    (folder / "adders.py").write_text(adders.replace("_SURVIVAL = 16", "_SURVIVAL = 20"), "utf-8")
    assert notices() == COMPILING

    for file in folder.glob("*/hashlife_kernel*.nbc"):
        file.write_bytes(file.read_bytes()[:100])
    assert "portable engine" in notices()
    assert notices() == COMPILING


@pytest.mark.slow
def test_a_student_uses_what_was_compiled_for_her_processor(installed, tmp_path, monkeypatch):
    _, notices = installed
    # numba turns to a folder of the user's in the same way if the installation is read-only.
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "student"))
    assert not notices()
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    assert notices() == COMPILING
