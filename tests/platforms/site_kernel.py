"""python site_kernel.py CELLS OUTPUTS: run a notebook's cells in the site's kernel, on CPython.

This does what the kernel's JavaScript does, and takes away what a browser lacks.
Both files are JSON: a list of sources, and for each a list of outputs.
"""

import json
import subprocess
import sys
import threading
import types
import uuid
from pathlib import Path

FETCHED_LATER = ["scipy", "pysat"]
outputs = []


async def load_packages_from_imports(code):
    for module in FETCHED_LATER:
        is_imported = f"import {module}" in code or f"from {module}" in code
        if is_imported and sys.modules.get(module, "") is None:
            del sys.modules[module]


def refuse(error):
    def refused(*arguments, **options):
        raise error

    return refused


def become_a_browser():
    sys.modules.update(dict.fromkeys(FETCHED_LATER))
    sys.modules["pyodide_js"] = types.SimpleNamespace(
        loadPackagesFromImports=load_packages_from_imports
    )
    threading.Thread.start = refuse(RuntimeError("can't start new thread"))
    subprocess.Popen.__init__ = refuse(OSError(138, "emscripten does not support processes."))


def add(kind, **fields):
    outputs[-1].append({"output_type": kind, **fields})


def add_result(count, data, metadata):
    if data:  # The kernel also sends an empty one after a value that has displayed itself.
        add("execute_result", data=data)


def start_kernel():
    import pyodide_kernel

    shell = pyodide_kernel.ipython_shell
    shell.send_comm = lambda *message: None
    shell.display_pub.display_data_callback = lambda data, *_: add("display_data", data=data)
    shell.displayhook.publish_execution_result = add_result
    for stream in (pyodide_kernel.stdout_stream, pyodide_kernel.stderr_stream):
        stream.publish_stream_callback = lambda name, text: add("stream", name=name, text=text)
    return shell.kernel


def run_cell(kernel, code):
    outputs.append([])
    kernel._parent_header = {"header": {"msg_id": uuid.uuid4().hex}, "metadata": {}}
    try:
        kernel.run(code).send(None)  # Nothing waits here, so the coroutine needs no event loop.
    except StopIteration as end:
        if end.value["status"] == "error":
            add("error", **end.value)


if __name__ == "__main__":
    cells, results = map(Path, sys.argv[1:])
    del sys.argv[1:]  # IPython would take them for its own.
    become_a_browser()
    kernel = start_kernel()
    for code in json.loads(cells.read_bytes()):
        run_cell(kernel, code)
    results.write_text(json.dumps(outputs, default=repr))
