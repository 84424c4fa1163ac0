"""How lifekit wants Jupyter set up, where its user hasn't said otherwise."""

import json
import os
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lifekit._cli.copies import write_file

DOCUMENTS = "@jupyterlab/docmanager-extension:plugin"
AUTOSAVE = (DOCUMENTS, "autosaveInterval")
SUBSHELLS = ("@jupyterlab/apputils-extension:kernels-settings", "commsOverSubshells")
_DEFAULTS = {
    AUTOSAVE: 3,  # seconds, so that the save is done within five
    # Otherwise a double click opens a page of the docs in the editor.
    (DOCUMENTS, "defaultViewers"): {"markdown": "Markdown Preview"},
    # Otherwise a playing explorer runs on a second thread, and corrupts other cells' plots.
    SUBSHELLS: "disabled",
}
# It holds lifekit-autosave, without which saving this often gives false "File Changed" boxes.
EXTENSIONS = Path(__file__).parent / "extensions"
# Each kernel runs this before its first cell, and so does a Python started in Jupyter's terminal.
# It uses __import__, since an import statement would leave a name among the student's variables.
STARTUP = """\
with __import__("contextlib").suppress(ImportError):
    __import__("lifekit._display.reopening")._display.reopening.explain_reopening()
"""


def prefer_this_environment() -> None:
    """Make Jupyter's kernel, and commands typed in Jupyter, those installed beside lifekit."""
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


@contextmanager
def classroom_defaults() -> Iterator[None]:
    """Give a JupyterLab that starts meanwhile lifekit's defaults, in a folder of their own."""
    overrides: dict[str, dict[str, object]] = {}
    for (plugin, key), value in _DEFAULTS.items():
        if not chosen(plugin, key):
            overrides.setdefault(plugin, {})[key] = value
    with tempfile.TemporaryDirectory(prefix="lifekit-") as folder:
        write_file(Path(folder, "labconfig/default_setting_overrides.json"), json.dumps(overrides))
        searched = filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), folder])
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(searched)
        _start_kernels_with(Path(folder, "startup.py"))
        yield


def _start_kernels_with(startup: Path) -> None:
    """Write a start-up file that runs lifekit's code, and then the user's own file, if any."""
    code = STARTUP
    own = os.environ.get("PYTHONSTARTUP", "")
    if os.path.isfile(own):
        code += f"exec(open({own!a}, 'rb').read())\n"
    write_file(startup, code)
    os.environ["PYTHONSTARTUP"] = str(startup)


def setting(plugin: str, key: str) -> object:
    """Return the value that a setting has in plain `jupyter lab`."""
    found = _settings(plugin)
    return found["settings"].get(key, _default(found, key))


def chosen(plugin: str, key: str) -> bool:
    """Whether the user has set a setting, or an administrator has changed its default."""
    found = _settings(plugin)
    untouched = _settings(plugin, overrides={})
    return key in found["settings"] or _default(found, key) != _default(untouched, key)


def _default(settings: dict[str, Any], key: str) -> object:
    return settings["schema"]["properties"].get(key, {}).get("default")


def _settings(plugin: str, overrides: dict[str, Any] | None = None) -> dict[str, Any]:
    from jupyterlab.commands import get_app_dir, get_user_settings_dir
    from jupyterlab_server.settings_utils import get_settings
    from tornado.web import HTTPError

    defaults = os.path.join(get_app_dir(), "settings")
    schemas = os.path.join(get_app_dir(), "schemas")
    try:
        return get_settings(defaults, schemas, get_user_settings_dir(), plugin, overrides)[0]
    except HTTPError:  # A damaged file, which JupyterLab itself reports when it opens.
        return {"settings": {}, "schema": {"properties": {}}}
