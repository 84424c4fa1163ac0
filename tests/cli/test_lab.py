import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest

from lifekit._cli import lab, main
from lifekit._cli.jupyter import AUTOSAVE, DOCUMENTS, SUBSHELLS, classroom_defaults, setting


def files(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


@pytest.mark.parametrize(
    ("typed", "folder", "solutions", "passed"),
    [
        ("", "life-lessons", False, ""),
        ("--port 9000", "life-lessons", False, "--port 9000"),
        ("--no-browser class --solutions", "class", True, "--no-browser"),
        (
            "--solutions class --port=9000 --ip 127.0.0.1",
            "class",
            True,
            "--port=9000 --ip 127.0.0.1",
        ),
    ],
)
def test_unknown_options_go_to_jupyter(monkeypatch, typed, folder, solutions, passed):
    calls = []
    monkeypatch.setattr(lab, "lab", lambda path, *rest: calls.append((str(path), *rest)))
    assert main(["lab", *typed.split()]) == 0
    assert calls == [(folder, solutions, True, passed.split())]


@pytest.mark.parametrize(
    ("user", "given", "count"), [(0, [], 1), (0, ["--allow-root"], 1), (9, [], 0)]
)
def test_root_is_allowed_once(tmp_path, monkeypatch, user, given, count):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    assert lab.jupyter_arguments(tmp_path, given).count("--allow-root") == count


@pytest.mark.parametrize(
    ("name", "content", "interval"),
    [
        ("lab/user-settings/@jupyterlab/docmanager-extension/plugin.jupyterlab-settings", {}, 3),
        (
            "lab/user-settings/@jupyterlab/docmanager-extension/plugin.jupyterlab-settings",
            {"autosaveInterval": 120},
            120,
        ),
        ("labconfig/default_setting_overrides.json", {AUTOSAVE[0]: {"autosaveInterval": 60}}, 60),
    ],
)
def test_the_users_own_autosave_is_in_charge(tmp_path, monkeypatch, name, content, interval):
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text(json.dumps(content))
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    monkeypatch.setenv("PYTHONSTARTUP", "")
    with classroom_defaults():
        assert setting(*AUTOSAVE) == interval
        assert setting(DOCUMENTS, "defaultViewers") == {"markdown": "Markdown Preview"}
    assert files(tmp_path) == [name]


def wait_until_listening(port, server):
    """Jupyter prints its address a moment before it answers there."""
    while server.poll() is None:
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.1)


@pytest.mark.slow
def test_jupyterlab_opens_the_start_page_on_loopback_with_a_token(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    private = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("RUNTIME", "CONFIG", "DATA")
    }
    with subprocess.Popen(
        [sys.executable, "-m", "lifekit", "lab", "--no-browser", "--port", str(port)],
        cwd=tmp_path,
        env=os.environ | private,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            link = r"http://localhost:(\d+)/lab/tree/00-start.ipynb\?token=(\w+)"
            port, token = next(filter(None, (re.search(link, s) for s in server.stderr))).groups()
            wait_until_listening(int(port), server)
            address = f"http://127.0.0.1:{port}/api/contents/00-start.ipynb"
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            with fetch(f"{address}?token={token}") as response:
                assert json.load(response)["type"] == "notebook"
            with pytest.raises(urllib.error.HTTPError, match="403"):
                fetch(address)
            for (plugin, key), value in {AUTOSAVE: 3, SUBSHELLS: "disabled"}.items():
                address = f"http://127.0.0.1:{port}/lab/api/settings/{plugin}?token={token}"
                with fetch(address) as response:
                    assert json.load(response)["schema"]["properties"][key]["default"] == value
        finally:
            server.terminate()
    assert (tmp_path / "life-lessons" / "00-start.ipynb").is_file()
