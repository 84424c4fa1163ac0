"""Install lifekit into .venv, where needed, and run it.

python start.py [DIR] [options]    open the lessons in JupyterLab
python start.py test [options]     run the tests
python start.py doctor             or any other lifekit command
"""

import hashlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COMMANDS = ("lab", "play", "history", "progress", "mark", "site", "doctor")
OPTIONS = ("-h", "--help", "--version")  # Any other is one of lab's.
EXTRAS = {"site": ["site"], "test": ["site", "test"]}
# A release with a wheel comes before a newer one without, and numba is never built from source.
PIP = ["-m", "pip", "install", "--quiet", "--prefer-binary", "--only-binary", "numba,llvmlite"]
SIDE_BY_SIDE = ["-n", "logical", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]

NO_NUMBA = r"(No matching distribution found for|depends on) (numba|llvmlite)"
# What Python or pip says, and what that means. The first that fits is the cause: pip mentions
# connections that it then mends, and without one it finds "no matching distribution".
CAUSES = {
    r"long-paths|Long Path|WinError 206": (
        "This folder's path is too long for Windows. Move it to a short one, such as C:\\lifekit."
    ),
    r"Errno (28|122)\]|WinError 112": "The disk is full. lifekit needs about 1 GB.",
    r"Errno (13|30)\]|WinError (5|32)\]": (
        "A file is in use or can't be written. Close JupyterLab, or move this folder to your own."
    ),
    r"ensurepip is not|No module named ensurepip": (
        "This Python can't make environments. On Debian or Ubuntu: sudo apt install python3-venv"
    ),
    r"CERTIFICATE_VERIFY_FAILED": (
        "pip doesn't trust this network's certificate. Ask whoever runs the network for its "
        "certificate file, and set the environment variable PIP_CERT to that file's path."
    ),
    r"Retry\(total=0|Max retries exceeded|ReadTimeoutError|IncompleteRead|HTTP error|ProxyError": (
        "pip couldn't download the packages. Check the network and its proxy."
    ),
    r"No matching distribution|ResolutionImpossible|Failed (to build|building)|generation-failed": (
        "A package named above has no ready-made release for this Python on this computer. "
        "Install a 64-bit Python 3.13 from https://www.python.org, and delete .venv."
    ),
}


def failure(python: "str | Path", *arguments: "str | Path") -> str:
    """Run a Python, and return what it printed if it failed, or else nothing."""
    settings = {"PYTHONIOENCODING": "utf-8", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    try:
        done = subprocess.run(
            [python, *arguments], cwd=ROOT, env={**os.environ, **settings}, capture_output=True
        )
    except OSError as error:
        return str(error)
    output = (done.stdout + done.stderr).decode(errors="replace").strip()
    return (output or f"{python} stopped with code {done.returncode}.") if done.returncode else ""


def stop_at(output: str) -> None:
    if output:
        causes = (cause for sign, cause in CAUSES.items() if re.search(sign, output))
        cause = next(causes, "The lines above say why.")
        sys.exit(f"{output}\n\nstart.py: The installation failed. {cause} Then run this again.")


def install(extras: "list[str]") -> None:
    """Install lifekit, unless it is there with these extras, from this folder as it is now."""
    # This fails too if the Python that made .venv is gone, or has become another version.
    if failure(PYTHON, "-c", "import os, sysconfig; os.listdir(sysconfig.get_path('purelib'))"):
        stop_at(failure(sys.executable, "-m", "venv", "--clear", VENV))
    stamp = VENV / "lifekit-installed.txt"
    state = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and {state, *extras} <= set(stamp.read_text().split()):
        return
    print("Installing lifekit into .venv. This takes a few minutes, once.", file=sys.stderr)
    if failure(PYTHON, "-c", "import pip"):  # uv makes environments without it
        stop_at(failure(PYTHON, "-m", "ensurepip"))
    output = failure(PYTHON, *PIP, "-e", f".[{','.join(extras)}]" if extras else ".")
    if re.search(NO_NUMBA, output):
        print("numba has no release for this computer, so big runs are slower.", file=sys.stderr)
        output = failure(PYTHON, *PIP, *all_but_numba(extras))
        output = output or failure(PYTHON, *PIP, "--no-deps", "-e", ".")
    stop_at(output)
    # Python 3.11 on Windows reads this file in its code page, and can't start if the path has an Ł.
    for link in VENV.glob("[Ll]ib/**/site-packages/*lifekit*.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent))
    stamp.write_text(" ".join([state, *extras]))


def all_but_numba(extras: "list[str]") -> "list[str]":
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lists = [project["dependencies"], *(project["optional-dependencies"][e] for e in extras)]
    return [name for names in lists for name in names if not name.startswith(("numba", "lifekit"))]


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("start.py: lifekit needs Python 3.11 or later, from https://www.python.org")
    first = arguments[0] if arguments else ""
    try:
        install(EXTRAS.get(first, []))
    except KeyboardInterrupt:
        sys.exit("start.py: Stopped. Run this again to finish the installation.")
    if first == "test":
        os.chdir(ROOT)
        module = ["pytest", *SIDE_BY_SIDE, *arguments[1:]]
    else:
        module = ["lifekit", *([] if first in COMMANDS + OPTIONS else ["lab"]), *arguments]
    command = [str(PYTHON), "-m", *module]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the program that runs.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
