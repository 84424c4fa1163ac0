"""`lifekit lab`: one's own copies of the lessons, open in JupyterLab."""

import os
import subprocess
import sys
from pathlib import Path

from lifekit._cli.copies import START_PAGE, copy_lessons
from lifekit._cli.jupyter import EXTENSIONS, classroom_defaults, prefer_this_environment


def lab(folder: Path, solutions: bool, start: bool, options: list[str]) -> None:
    copied = copy_lessons(folder, solutions)
    news = f"Copied {copied} new {'notebook' if copied == 1 else 'notebooks'}. " if copied else ""
    print(f"{news}Your lessons are in {folder.resolve()}, and the reference in its folder docs.")
    if not start:
        return
    print("Press Ctrl-C twice to stop.", flush=True)
    # The engines compile while the class reads the start page.
    subprocess.Popen(
        [sys.executable, "-P", "-c", "from lifekit._life.engines import warm_up; warm_up()"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    prefer_this_environment()
    from jupyterlab.labapp import LabApp

    with classroom_defaults():
        LabApp.launch_instance(jupyter_arguments(folder, options))  # type: ignore[no-untyped-call]


def jupyter_arguments(folder: Path, options: list[str]) -> list[str]:
    """Return the user's options, and lifekit's where they don't set the same thing."""
    defaults = {
        f"--ServerApp.root_dir={folder.resolve()}": ("root_dir", "notebook-dir", "notebook_dir"),
        f"--LabApp.default_url=/lab/tree/{START_PAGE}": ("default_url",),
        f"--LabApp.extra_labextensions_path={EXTENSIONS}": ("extra_labextensions_path",),
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container
        defaults["--allow-root"] = ("allow-root", "allow_root")
    given = [option.partition("=")[0] for option in options if option.startswith("-")]
    ours = [
        default
        for default, spellings in defaults.items()
        if not any(name.endswith(spellings) for name in given)
    ]
    return ours + options
