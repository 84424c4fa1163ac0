"""uv installs lifekit on each other Python that it claims, with numba, and lifekit works there."""

import re
import shutil
import sysconfig

import pytest

from tests.platforms import essentials
from tests.platforms.environments import UV, conda_python
from tests.tools import ROOT, copy_project, run

pytestmark = pytest.mark.elsewhere

CLAIMED = re.findall(r"Python :: (3\.\d+)", (ROOT / "pyproject.toml").read_text("utf-8"))
OTHERS = [version for version in CLAIMED if version != sysconfig.get_python_version()]


@pytest.mark.parametrize("version", OTHERS)
def test_uv_sync(version, tmp_path):
    copy_project(tmp_path)
    options = ["--no-build-package=numba", "--no-compile-bytecode"]  # Each would take minutes.
    run(*UV, "sync", "--python", conda_python(version), *options, cwd=tmp_path)
    python = tmp_path / ".venv" / "bin" / "python"
    assert "compiled by numba" in run(python, "-m", "lifekit", "doctor", cwd=tmp_path)
    names = [check.__name__ for check in essentials.WITH_PANDAS]
    code = f"from tests.platforms import essentials; essentials.main({names})"
    assert run(python, "-c", code, cwd=tmp_path).count("passed") == len(names)
    shutil.rmtree(tmp_path)  # An environment takes most of a gigabyte.
