"""`lifekit site`: the course as static files, which run Python in the browser with JupyterLite."""

import json
import subprocess
import sys
import tempfile
from importlib import metadata, resources
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lifekit._base.errors import PatternError
from lifekit._base.resources import data_folder
from lifekit._cli.copies import START_PAGE, copy_lessons, write_file
from lifekit._cli.jupyter import AUTOSAVE, EXTENSIONS, STARTUP

# Pyodide fetches only what a cell itself imports, so each kernel starts with what lifekit needs.
_FOR_THE_KERNEL = ("micropip", "ipython", "jedi")
_ESSENTIAL = (*_FOR_THE_KERNEL, "numpy", "joblib", "tqdm", "typing-extensions", "beautifulsoup4")
_FOR_TABLES_AND_PLOTS = ("pandas", "matplotlib", "pillow")
_WHEN_NEEDED = ("scipy", "python-sat")  # browser_kernel.py fetches these.
# These are taken from this environment, so the widgets' Python matches their JavaScript.
_PACKED = ("anywidget", "comm", "ipywidgets", "psygnal", "lifekit-notebooks")
_KERNEL_EXTENSION = "@jupyterlite/pyodide-kernel-extension"
_WIDGETS_EXTENSION = "@jupyter-widgets/jupyterlab-manager"
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_STARTUP_FILE = "lifekit/_data/startup.py"
# This follows STARTUP, and like that it leaves no name behind.
_BROWSER_STARTUP = """\
__import__("lifekit._cli.browser_kernel")._cli.browser_kernel.fetch_packages_when_needed()
"""
_AUTOSAVE_SECONDS = 10  # A browser that is starting Python can take a few seconds over a save.
_LOCK = "pyodide-lock.json"
# From the kernel's script, in extensions/@jupyterlite/pyodide-kernel-extension/static/.
_TO_ROOT = "../../../.."


def site(folder: Path, pyodide: Path | None) -> None:
    if not find_spec("jupyterlite_pyodide_kernel") or not find_spec("hatchling"):
        raise PatternError(
            "This needs more packages. In lifekit's folder, run `python start.py site DIR`, or "
            'add them to your own environment with `pip install ".[site]"`.'
        )
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.glob("[!.]*")))
    is_earlier_site = any(folder.glob("pypi/lifekit_notebooks-*.whl"))
    if not is_free and not is_earlier_site:
        raise PatternError(f"{folder} holds something else. Name a new folder for the site.")
    with tempfile.TemporaryDirectory(prefix="lifekit-") as temporary:
        source = Path(temporary)
        _prepare(source, pyodide)
        built = _build(source)
        # This writes over an earlier site, and leaves what the teacher added to it.
        for file in filter(Path.is_file, built.rglob("*")):
            write_file(folder / file.relative_to(built), file.read_bytes())
    print(f"The site is in {folder.resolve()}. Put it on any https web server, or try it with:")
    print("python -m http.server --bind 127.0.0.1   (in that folder)")


def _prepare(source: Path, pyodide: Path | None) -> None:
    """Lay out what JupyterLite builds a site from."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION

    packages = [*_ESSENTIAL, *_FOR_TABLES_AND_PLOTS]
    if pyodide:
        packages = _take_pyodide(pyodide, source / "static" / "pyodide")
    write_file(source / "startup.py", STARTUP + _BROWSER_STARTUP)
    packages += [f"{_TO_ROOT}/pypi/{_pack(name, source)}" for name in _PACKED]
    copy_lessons(source / "files", solutions=False)
    startup = f"/lib/python{PYODIDE_PYTHON_VERSION}/site-packages/{_STARTUP_FILE}"
    options = {"packages": packages, "env": {"PYTHONSTARTUP": startup}}
    kernel = {"disablePyPIFallback": bool(pyodide), "loadPyodideOptions": options}
    config = {"appName": "lifekit", "litePluginSettings": {f"{_KERNEL_EXTENSION}:kernel": kernel}}
    # A first visit opens the start page, and later ones what she left open.
    tab = f"notebook:{START_PAGE}"
    dock = {"type": "tab-area", "currentIndex": 0, "widgets": [tab]}
    layout = {
        "layout-restorer:data": {"main": {"dock": dock, "current": tab}},
        tab: {"data": {"path": START_PAGE, "factory": "Notebook"}},
    }
    files = {
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": config},
        "overrides.json": {AUTOSAVE[0]: {AUTOSAVE[1]: _AUTOSAVE_SECONDS}},
        "workspaces/default.jupyterlab-workspace": {"data": layout, "metadata": {"id": "default"}},
    }
    for name, content in files.items():
        write_file(source / name, json.dumps(content))


def _pack(name: str, source: Path) -> str:
    """Make a pure-Python wheel of an installed distribution, and return the file's name."""
    from hatchling.builders.wheel import WheelBuilder

    found = metadata.distribution(name)
    package = name.partition("-")[0]
    notices = [file for file in found.files or [] if "LICENSE" in file.name]
    build = {
        "ignore-vcs": True,
        "only-include": [package],
        "exclude": ["_data", "labextension", "nbextension", "*.so", "*.pyd"],
        "extra-metadata": {str(file.locate()): file.name for file in notices},
    }
    if package == "lifekit":
        patterns = str(data_folder("patterns"))
        startup = str(source / "startup.py")
        build["force-include"] = {patterns: "lifekit/_data/patterns", startup: _STARTUP_FILE}
    config = {
        "project": {"name": name, "version": found.version},
        "tool": {"hatch": {"build": {"targets": {"wheel": build}}}},
    }
    builder = WheelBuilder(str(Path(str(resources.files(package))).parent), config=config)
    [wheel] = builder.build(directory=str(source / "pypi"), versions=["standard"])
    return Path(wheel).name


def _take_pyodide(pyodide: Path, target: Path) -> list[str]:
    """Copy the part of Pyodide that the course needs, and name the packages to start with."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION

    remedy = f"Unpack pyodide-{PYODIDE_VERSION}.tar.bz2, from Pyodide's releases, and name that."
    if (pyodide / "pyodide").is_dir():  # as the archive unpacks
        pyodide /= "pyodide"
    try:
        lock = json.loads((pyodide / _LOCK).read_bytes())
        python, listed = lock["info"]["python"], lock["packages"]
    except (OSError, ValueError, LookupError, TypeError):
        raise PatternError(f"{pyodide} isn't a folder with Pyodide in it. {remedy}") from None
    if not python.startswith(f"{PYODIDE_PYTHON_VERSION}."):
        raise PatternError(f"The Pyodide in {pyodide} is the wrong version. {remedy}")
    optional = [*_FOR_TABLES_AND_PLOTS, *_WHEN_NEEDED]
    wanted = [*_ESSENTIAL, *(name for name in optional if name in listed)]
    lock["packages"] = _with_dependencies(wanted, listed)
    files = [*_RUNTIME, *(package["file_name"] for package in lock["packages"].values())]
    lacking = [name for name in wanted if name not in listed]
    lacking += [file for file in files if not (pyodide / file).is_file()]
    if lacking:
        raise PatternError(f"The Pyodide in {pyodide} lacks {lacking[0]}. {remedy}")
    if absent := ", ".join(name for name in optional if name not in listed):
        print(f"This Pyodide lacks {absent}, so some lessons will fail.", file=sys.stderr)
    for file in files:
        write_file(target / file, (pyodide / file).read_bytes())
    write_file(target / _LOCK, json.dumps(lock))
    return [name for name in wanted if name not in _WHEN_NEEDED]


def _with_dependencies(names: list[str], listed: dict[str, Any]) -> dict[str, Any]:
    found = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop().lower().replace("_", "-").replace(".", "-")
        if name in listed and name not in found:
            found[name] = listed[name]
            waiting += listed[name]["depends"]
    return found


def _build(source: Path) -> Path:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_federated_extensions

    # Only these, since others in this environment may need a server.
    installed = get_federated_extensions([*jupyter_path("labextensions"), str(EXTENSIONS)])
    extensions = []
    for name in (_KERNEL_EXTENSION, _WIDGETS_EXTENSION, "anywidget", "lifekit-autosave"):
        if name not in installed:
            raise PatternError(f"The extension {name} is missing. Run `lifekit doctor`.")
        extensions.append(f"--LiteBuildConfig.federated_extensions={installed[name]['ext_path']}")
    options = ["--apps=lab", "--no-sourcemaps", "--ignore-sys-prefix", "--output-dir=built"]
    command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"]
    done = subprocess.run([*command, *options, *extensions], cwd=source, capture_output=True)
    if done.returncode:
        sys.stderr.write((done.stdout + done.stderr).decode(errors="replace"))
        raise PatternError("JupyterLite couldn't build the site. The lines above say why.")
    return source / "built"
