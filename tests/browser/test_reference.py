"""The docs that `lifekit lab` puts beside the lessons, as JupyterLab shows them."""

import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser import lab

pytestmark = pytest.mark.slow


def follow_links_to_a_picture(page):
    """Go from the start page to the reference, and from there to the recipes."""
    page.locator(".jp-MarkdownCell a", has_text="reference").first.click()
    shown = page.locator(".jp-MarkdownViewer:visible")
    expect(shown.locator("h1")).to_contain_text("API")
    shown.get_by_role("link", name="recipes").first.click()
    expect(shown.locator("h1")).to_contain_text("Recipes")
    picture = shown.locator("img").first
    lab.wait_until(lambda: picture.evaluate("image => image.naturalWidth"), "a picture has loaded")


def test_pages_open_rendered_and_links_lead_to_their_headings(browser, tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("home")
    command = [sys.executable, "-m", "lifekit", "lab", "."]
    with (
        closing(lab.Server(folder, home, command)) as server,
        closing(lab.Notebook(browser, server, "00-start.ipynb")) as notebook,
    ):
        page = notebook.page
        page.set_viewport_size({"width": 1280, "height": 4000})
        follow_links_to_a_picture(page)

        page.set_viewport_size({"width": 1280, "height": 500})
        notebook.command("docmanager:open", path="docs/commands.md")  # as a double click does
        shown = page.locator(".jp-MarkdownViewer:visible")
        shown.get_by_role("link", name="commsOverSubshells").click()
        expect(shown.get_by_role("heading", name="An existing Jupyter")).to_be_in_viewport()
