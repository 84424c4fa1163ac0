"""The library's tests, with the oldest version of each package that pyproject.toml allows."""

import tomllib
from importlib import metadata

import pytest

from tests.platforms.environments import LIBRARY_TESTS, environment
from tests.tools import ROOT, run

pytestmark = pytest.mark.slow


def oldest_python():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    tools = [f"{name}=={metadata.version(name)}" for name in ("hypothesis", "psutil", "pytest")]
    return environment("oldest", "--resolution=lowest-direct", *project["dependencies"], *tools)


def test_the_library():
    python = oldest_python()
    compiled = python.parents[1] / "compiled"  # Another numba's code must stay out of the checkout.
    command = [python, "-m", "pytest", "-q", "--tb=short", *LIBRARY_TESTS]
    quiet = {"PYDEVD_DISABLE_FILE_VALIDATION": 1}  # Importing that ipykernel prints a warning.
    run(*command, cwd=ROOT, NUMBA_CACHE_DIR=compiled, PYTHONPATH=ROOT, **quiet)
