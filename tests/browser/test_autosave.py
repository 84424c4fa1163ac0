"""`lifekit lab` saves every few seconds, and asks about a conflict only where there is one."""

import json
import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser import lab

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "lifekit", "lab", "."]
CONTEXT = "jupyterapp.shell.currentWidget.context"
AN_HOUR_PASSES = """() => {
    const getTime = Date.prototype.getTime;
    Date.prototype.getTime = function () { return getTime.call(this) + 3600 * 1000; };
}"""


@pytest.fixture(scope="module")
def saving_server(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.delitem(lab.SETTINGS, "docmanager-extension/plugin")  # which turns autosave off
        with closing(lab.Server(folder, home, COMMAND)) as server:
            yield server


def wait_until_saved(notebook, text):
    notebook.wait_until(lambda: text in notebook.file.read_text(), f"{text!r} is saved")


@pytest.mark.ci
def test_a_save_during_another_is_no_conflict(browser, saving_server):
    with closing(lab.Notebook(browser, saving_server, "slow.ipynb")) as notebook:
        held = []

        def hold_the_first_reply(route):
            if route.request.method == "PUT" and not held:
                held.append((route, route.fetch()))
            else:
                route.continue_()

        notebook.page.route("**/api/contents/slow.ipynb*", hold_the_first_reply)
        notebook.run("first = 1")
        notebook.wait_until(lambda: held, "a save has reached the disk")
        notebook.run("second = 2")
        notebook.page.evaluate(f"() => {{ {CONTEXT}.save(); }}")
        notebook.let_frames_pass(60)
        [(route, reply)] = held
        route.fulfill(response=reply)
        expect(notebook.page.get_by_text("File Changed")).to_have_count(0, timeout=1)
        wait_until_saved(notebook, "second = 2")


def test_autosave_goes_on_after_a_real_conflict(browser, saving_server):
    with closing(lab.Notebook(browser, saving_server, "changed.ipynb")) as notebook:
        notebook.run("first = 1")
        wait_until_saved(notebook, "first = 1")
        notebook.page.wait_for_function(f"!{CONTEXT}.model.dirty")
        notebook.file.write_text(json.dumps(json.loads(notebook.file.read_text()), indent=3))
        notebook.page.evaluate(f"{CONTEXT}.model.dirty = true")
        overwrite = notebook.page.get_by_role("button", name="Overwrite")
        expect(overwrite).to_be_visible()
        notebook.page.evaluate(AN_HOUR_PASSES)
        overwrite.click()
        notebook.page.wait_for_function(f"!{CONTEXT}.model.dirty")
        notebook.run("second = 2")
        wait_until_saved(notebook, "second = 2")
