"""Other Pythons for lifekit to run in. Each is made once, in .cache/, from the package indexes."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from email import message_from_bytes
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lifekit._cli.site import _with_dependencies
from tests.tools import ROOT, missing, program, run

CACHE = (ROOT / ".cache").resolve()  # Several clones may share one, by a link.
# pytest's arguments for the everyday tests that need no browser and no other environment.
LIBRARY_TESTS = ["tests", *(f"--ignore=tests/{name}" for name in ("browser", "platforms", "cli"))]
UV = [sys.executable, "-m", "uv"]


def cached(name, recipe, make):
    """Return a folder that `make` has filled, and that is made anew when `recipe` changes."""
    folder = CACHE / name
    stamp, state = folder / "recipe.txt", hashlib.sha256(repr(recipe).encode()).hexdigest()
    if not stamp.exists() or stamp.read_text() != state:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        make(folder)
        stamp.write_text(state)
    return folder


def environment(name, *requirements, interpreter=sys.executable):
    """Return the Python of a virtual environment with pip and what these words install."""
    python = Path("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def make(folder):
        run(*UV, "venv", "--seed", "--python", interpreter, folder)
        run(*UV, "pip", "install", "--python", folder / python, *requirements, cwd=ROOT)

    return cached(name, (run(interpreter, "-VV"), requirements), make) / python


def conda_python(version):
    interpreter = CACHE / "conda" / f"python-{version}" / "bin" / "python"
    if not interpreter.exists():
        missing(f"Python {version} isn't installed. .ci/release does that.")
    return interpreter


def versions(python):
    listed = json.loads(run(python, "-m", "pip", "list", "--format=json"))
    return {canonicalize_name(package["name"]): package["version"] for package in listed}


def pyodide():
    """Return a stand-in for Pyodide's distribution: its runtime from npm, with wheels from PyPI.

    PyPI has no pandas, matplotlib, Pillow or SciPy for Pyodide, so they are left out.
    An empty package takes SciPy's name, to show when the site fetches it.
    """
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION

    names = ["micropip", "ipython", "jedi", "joblib", "tqdm", "typing-extensions", "beautifulsoup4"]

    def make(folder):
        archive = run(program("npm"), "pack", "--silent", f"pyodide@{PYODIDE_VERSION}", cwd=folder)
        run(program("tar"), "xzf", archive.strip(), "--strip-components=1", cwd=folder)
        original = shutil.copy(folder / "pyodide-lock.json", folder / "original-lock.json")
        lock = json.loads(original.read_text())
        pins = [f"{name}=={lock['packages'][name]['version']}" for name in names]
        platform = f"--platform=pyemscripten_{lock['info']['abi_version']}_wasm32"
        options = ["--only-binary=:all:", f"--python-version={PYODIDE_PYTHON_VERSION}", platform]
        python = environment("pip", "pip")
        run(python, "-m", "pip", "download", *options, "numpy", "python-sat", *pins, cwd=folder)
        _write_empty_wheel(folder, "scipy")
        lock["packages"] = dict(map(_lock_entry, folder.glob("*.whl")))
        for entry in lock["packages"].values():
            entry["depends"] = [name for name in entry["depends"] if name in lock["packages"]]
        (folder / "pyodide-lock.json").write_text(json.dumps(lock))

    return cached("pyodide", (PYODIDE_VERSION, names, "python-sat"), make)


def python_with_pyodides_packages(names):
    """Return a CPython with only these packages and theirs, in the versions that Pyodide has."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION

    listed = json.loads((pyodide() / "original-lock.json").read_text())["packages"]
    packages = _with_dependencies(names, listed)
    # Where the index lacks that very version, the next one stands in.
    bounds = sorted(f"{name}>={package['version']}" for name, package in packages.items())
    options = ["--no-deps", "--resolution=lowest"]
    interpreter = conda_python(PYODIDE_PYTHON_VERSION)
    return environment("like-pyodide", *options, *bounds, interpreter=interpreter)


def _write_empty_wheel(folder, name):
    with zipfile.ZipFile(folder / f"{name}-0-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}/__init__.py", "")
        wheel.writestr(f"{name}-0.dist-info/METADATA", f"Name: {name}\nVersion: 0\n")


def _lock_entry(wheel):
    with zipfile.ZipFile(wheel) as archive:
        paths = [path for path in archive.namelist() if path.endswith(".dist-info/METADATA")]
        about = message_from_bytes(archive.read(min(paths, key=len)))
    needs = [Requirement(text) for text in about.get_all("Requires-Dist", [])]
    there = {"extra": "", "sys_platform": "emscripten", "python_version": "3.14"}
    name = canonicalize_name(about["Name"])
    return name, {
        "name": name,
        "version": about["Version"],
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "depends": [
            canonicalize_name(need.name)
            for need in needs
            if not need.marker or need.marker.evaluate(there)
        ],
        "imports": ["pysat" if name == "python-sat" else name],
        "install_dir": "site",
        "package_type": "package",
    }


def node(script, *arguments):
    """Run a script of this folder under Node, and return all that it prints."""
    command = [program("node"), Path(__file__).with_name(script), *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout + done.stderr
