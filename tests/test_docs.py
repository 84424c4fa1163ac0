"""The examples in the docs and in the docstrings run, and the docs' links lead somewhere."""

import ast
import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import lifekit

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    plt.close("all")
    assert tried and not failed


def test_docstrings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Some examples write a file.
    # doctest's own finder would miss the classes that call themselves lifekit.Pattern and so on.
    runner, parser = doctest.DocTestRunner(), doctest.DocTestParser()
    for found in pkgutil.walk_packages(lifekit.__path__, "lifekit."):
        module = importlib.import_module(found.name)
        for node in ast.walk(ast.parse(Path(module.__file__).read_text("utf-8"))):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                text = ast.get_docstring(node) or ""
                runner.run(parser.get_doctest(text, dict(vars(module)), found.name, None, 0))
    plt.close("all")
    assert runner.tries > 10 and not runner.failures


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [anchor_of(heading) for heading in headings]
