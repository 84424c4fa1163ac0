"""lifekit installed among older packages: Colab's, and JupyterLab 4.4's."""

import json
from contextlib import closing

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import lab
from tests.browser.screen import Screen
from tests.platforms.environments import environment, versions
from tests.tools import ROOT, run

pytestmark = pytest.mark.slow

# From pip-freeze.txt in github.com/googlecolab/backend-info.
COLAB = """
    anywidget==0.9.21 ipykernel==6.17.1 ipython==7.34.0 ipywidgets==7.7.1 joblib==1.6.0
    jupyter-client==7.4.9 jupyter-core==5.9.1 jupyter-server==2.20.0 matplotlib==3.10.0
    nbclassic==1.3.3 notebook==6.5.7 numba==0.61.2 numpy==2.1.3 pandas==2.2.3 pillow==11.3.0
    pyzmq==27.0.2 scipy==1.16.3 tornado==6.6 tqdm==4.67.3 traitlets==5.7.1
    widgetsnbextension==3.6.10
"""
JUPYTERLAB_4_4 = "jupyterlab==4.4.10 ipykernel==7.1.0"


def installed_beside(name, pins):
    """Install lifekit as a user would, and see that pip replaced nothing."""
    python = environment(name, *pins.split())
    before = versions(python) | dict(pin.split("==") for pin in pins.split())
    run(python, "-m", "pip", "install", "--no-compile", ROOT)
    before.pop("lifekit-notebooks", None)
    assert before.items() <= versions(python).items()
    return python


@pytest.fixture(scope="module")
def colab():
    return installed_beside("colab", COLAB)


@pytest.fixture(scope="module")
def old_lab():
    return installed_beside("jupyterlab-4.4", JUPYTERLAB_4_4)


@pytest.fixture
def folders(tmp_path_factory, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return tmp_path_factory.mktemp("notebooks"), tmp_path_factory.mktemp("home")


def test_a_lesson_runs_and_plays_in_notebook_6_with_colabs_versions(chromium, colab, folders):
    command = [colab, "-m", "notebook", "--allow-root"]
    run(colab, "-m", "lifekit", "lab", ".", "--no-start", cwd=folders[0])
    with (
        closing(ClassicServer(*folders, command)) as server,
        closing(lab.Window(chromium)) as window,
    ):
        page = window.page
        page.goto(f"{server.url}notebooks/01-the-rules.ipynb?token={server.token}")
        page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply?.status === 'ok'")
        page.wait_for_function("!!Jupyter.notebook.kernel.widget_manager")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        page.wait_for_function(
            "Jupyter.notebook.get_cells().every(c => c.input_prompt_number != '*')"
        )
        cells = page.evaluate("Jupyter.notebook.toJSON().cells")
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert not [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]

        first = page.locator(".cell", has=page.locator(".lk-explorer")).first
        screen = Screen(window, first)
        screen.shows(0, 5)
        screen.play_past(4)
        screen.press("Reset")
        screen.shows(0, 5)
        screen.slide("Generation", 1.1)
        screen.passes(4)
        expect(screen.alert).not_to_be_visible()
        assert not window.errors


class ClassicServer(lab.Server):
    """Notebook 6 doesn't say which port it was given."""

    def _address(self, runtime):
        assert self.process.poll() is None, self.log.read_text()
        for each in psutil.Process(self.process.pid).net_connections():
            if each.status == psutil.CONN_LISTEN:
                return f"http://127.0.0.1:{each.laddr.port}/"


def test_the_explorer_tells_colab_to_use_anywidgets_own_manager(colab):
    """Colab draws a widget that isn't one of ipywidgets' only if its display has this metadata."""
    said = run(colab, "-c", IN_COLAB)
    assert json.loads(said.splitlines()[-1])["colab"]["custom_widget_manager"] == {"url": "here"}


IN_COLAB = """
import json, sys
from unittest.mock import Mock
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

sys.modules["google.colab.output"] = Mock(_widgets=Mock(_installed_url="here"))
shell = InteractiveShell.instance()
shell.kernel = Mock()
with capture_output() as captured:
    shell.run_cell("import lifekit; lifekit.explore('glider')").raise_error()
view = "application/vnd.jupyter.widget-view+json"
print(json.dumps(next(each.metadata[view] for each in captured.outputs if view in each.data)))
"""


def test_plots_stay_whole_while_an_explorer_plays_on_jupyterlab_4_4(chromium, old_lab, folders):
    command = [old_lab, "-m", "lifekit", "lab", "."]
    with (
        closing(lab.Server(*folders, command)) as server,
        closing(lab.Notebook(chromium, server, "plots.ipynb")) as notebook,
    ):
        # An explorer that has scrolled out of sight would rest.
        notebook.page.set_viewport_size({"width": 1280, "height": 12000})
        assert notebook.value("__import__('ipykernel').__version__").startswith("7.")
        notebook.run("from lifekit import *; table = history('r-pentomino', 100)")
        notebook.run("plot_history(table);")
        [quiet] = pictures(notebook)
        screen = Screen(notebook, notebook.run("explore(soup(64, seed=1), fps=60)"))
        screen.press("Play")
        screen.passes(5)
        drawn = []
        for _ in range(20):
            notebook.run("plot_history(table);")
            drawn += pictures(notebook)
        assert drawn == [quiet] * 20
        notebook.assert_clean()


def pictures(notebook):
    return [output["data"]["image/png"] for output in notebook.outputs(-1)]


@pytest.mark.parametrize(("choice", "verdict"), [(None, "note"), ("perComm", "PROBLEM")])
def test_doctor_reports_subshells(old_lab, tmp_path, choice, verdict):
    file = tmp_path / "@jupyterlab/apputils-extension/kernels-settings.jupyterlab-settings"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps({"commsOverSubshells": choice} if choice else {}))
    code = "from lifekit._cli import doctor; doctor._report('Plots', doctor._plots)"
    said = run(old_lab, "-c", code, cwd=tmp_path, JUPYTERLAB_SETTINGS_DIR=tmp_path)
    assert said.startswith(verdict) and "commsOverSubshells" in said
