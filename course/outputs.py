"""Run a notebook, and turn its outputs into ones that can be read without a kernel."""

import base64
import copy
import html
import io
import re
import tempfile
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbformat import NotebookNode, v4
from PIL import Image

from lifekit._cli.copies import copy_lessons

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
# These tell of one run on one machine, and mean nothing to a later reader.
PROGRESS_BAR = re.compile(r"\r[^\n]*\r")
ENGINE_NOTICE = re.compile(r"lifekit is (compiling|using).*\n")
LONE_IMAGE = re.compile(r"<img [^>]*>")


def run(notebook: NotebookNode) -> NotebookNode:
    """Run a notebook in a fresh kernel and a new student's folder, and make its outputs static."""
    metadata = copy.deepcopy(notebook.metadata)
    # The cells' tags let a student's run go on after an error, but here any error is our own.
    client = NotebookClient(notebook, timeout=600, record_timing=False, force_raise_errors=True)
    client.extra_arguments = ["--IPKernelApp.log_level=ERROR"]
    # nbclient's imitation of the Output widget now and then hangs it. Without that, what a slider's
    # function shows becomes an ordinary output of its cell, which is what we want anyway.
    client.comm_open_handlers.clear()
    with tempfile.TemporaryDirectory() as folder:
        copy_lessons(Path(folder), solutions=False)
        client.execute(cwd=folder)

    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    notebook.metadata = metadata  # without the widgets and the versions that the run added
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = _static(cell.outputs, widgets)
    return notebook


def small_png(png: bytes) -> str:
    """Return a picture in base64, with a palette, which makes it about a third of the size."""
    file = io.BytesIO()
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def _static(outputs: list[NotebookNode], widgets: dict[str, Any]) -> list[NotebookNode]:
    """Return a cell's outputs without its widgets.

    A caption stands for a set of sliders. An explorer needs none, since it shows a still picture.
    """
    captions = []
    others = []
    for output in outputs:
        data = output.get("data", {})
        if WIDGET_VIEW in data:
            state = widgets[data[WIDGET_VIEW]["model_id"]]["state"]
            if "widget-interact" in state.get("_dom_classes", ()):
                captions.append(_caption(state, widgets))
        elif "lk-stopped" not in data.get("text/html", ""):  # the note for a lost widget
            others.append(output)
    return captions + _tidied(others)


def _caption(interact: dict[str, Any], widgets: dict[str, Any]) -> NotebookNode:
    """Return a line that says how the controls of an `interact` were set."""
    settings = []
    for child in interact["children"][:-1]:  # The last child holds the function's output.
        control = widgets[child.removeprefix("IPY_MODEL_")]["state"]
        settings.append(f"{control['description']} = {_value(control)}")
    note = f"Shown for {', '.join(settings)}. To change that, run the cells down to this one."
    data = {"text/plain": note, "text/html": f"<i>{html.escape(note)}</i>"}
    return v4.new_output("display_data", data)


def _value(control: dict[str, Any]) -> Any:
    if "value" in control:
        return control["value"]
    return control["_options_labels"][control["index"]]  # of a drop-down list


def _tidied(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Drop progress bars, notices and the times of verdicts, and shrink the pictures."""
    tidied = []
    for output in _with_text_joined(outputs):
        if output.output_type == "stream":
            output.text = PROGRESS_BAR.sub("", output.text)
            output.text = ENGINE_NOTICE.sub("", output.text)
            if not output.text:
                continue
        elif "image/png" in output.get("data", {}):
            _shrink_picture(output.data)
        for record in output.get("metadata", {}).get("lifekit", {}).get("verdicts", ()):
            record["time"] = 0
        tidied.append(output)
    return tidied


def _shrink_picture(data: dict[str, str]) -> None:
    """Shrink an output's PNG, and drop HTML that only repeats it for the sake of its alt text."""
    png = data["image/png"]
    page = data.get("text/html", "")
    if LONE_IMAGE.fullmatch(page) and png.strip() in page:
        del data["text/html"]  # The output's metadata has the alt text too.
    data["image/png"] = small_png(base64.b64decode(png))


def _with_text_joined(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Join printed text, which arrives in pieces that differ from run to run."""
    joined: list[NotebookNode] = []
    for output in outputs:
        if joined and output.output_type == "stream" and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined
