"""What `lifekit lab` puts in a folder, and what it leaves alone there."""

import json
import re

import pytest

from lifekit._cli import copies, main
from tests.cli.test_lab import files
from tests.tools import ROOT

CODE = {"cell_type": "code", "source": "■", "outputs": [{"text": "1"}], "execution_count": 1}
TEXT = {"cell_type": "markdown", "source": "See the [reference](../docs/api.md#fate-and-census)."}
NOTEBOOK = json.dumps({"cells": [CODE, TEXT], "metadata": {"widgets": {}}})
SHIPPED = {
    "notebooks/01.ipynb": NOTEBOOK,
    "notebooks/solutions/01.ipynb": NOTEBOOK,
    "notebooks/.ipynb_checkpoints/01.ipynb": NOTEBOOK,
    "notebooks/stray.rle": "o!",
    "docs/api.md": "## `Fate`, and census\n[Guide](teaching.md), [it](../x.py), f[1](x), g[2]()",
    "docs/old.md": "Version 1",
    "docs/teaching.md": "[Lesson 1](../notebooks/01.ipynb)",
    "docs/recipes/gun.png": "Version 1",
}


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    for name, text in SHIPPED.items():
        copies.write_file(tmp_path / "shipped" / name, text)
    monkeypatch.setattr(copies, "data_folder", lambda name: tmp_path / "shipped" / name)
    return tmp_path / "shipped"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my class" / "week 1"


def copy(folder, *options):
    assert main(["lab", "--no-start", str(folder), *options]) == 0


def test_a_student_gets_no_outputs_solutions_or_guide(shipped, folder):
    copy(folder)
    docs = [".lifekit-copies", "api.md", "old.md", "recipes/gun.png"]
    assert files(folder) == ["01.ipynb", *(f"docs/{name}" for name in docs)]
    assert json.loads((folder / "01.ipynb").read_bytes()) == {
        "cells": [
            CODE | {"outputs": [], "execution_count": None},
            TEXT | {"source": ["See the [reference](docs/api.md#Fate,-and-census)."]},
        ],
        "metadata": {},
    }
    assert (folder / "docs/api.md").read_text().endswith("\nGuide, it, f[1](x), g[2]()")


def test_solutions_add_the_guide_and_replace_no_notebook(shipped, folder, capsys):
    copy(folder)
    (folder / "01.ipynb").write_text("my work")
    copy(folder, "--solutions")
    assert "Copied 1 new notebook." in capsys.readouterr().out.splitlines()[-1]
    assert (folder / "01.ipynb").read_text() == "my work"
    assert (folder / "solutions/01.ipynb").is_file()
    assert (folder / "docs/teaching.md").read_text() == "[Lesson 1](../01.ipynb)"
    assert "[Guide](teaching.md)" in (folder / "docs/api.md").read_text()


@pytest.mark.filterwarnings("always")
def test_the_docs_follow_a_new_version_but_for_what_she_wrote(shipped, folder, capsys):
    copy(folder, "--solutions")
    hers = {"api.md": "my remarks", "notes.md": "mine", "a copy.md": "Version 1"}
    for name, text in hers.items():
        (folder / "docs" / name).write_text(text)
    (shipped / "docs/old.md").unlink()
    newer = ["teaching.md", "recipes/gun.png"]
    for name in ["api.md", *newer]:
        (shipped / "docs" / name).write_text("Version 2")

    for _ in range(2):
        copy(folder)
        [warning] = capsys.readouterr().err.splitlines()
        assert "api.md is kept, but isn't this version's" in warning
        found = {name: (folder / "docs" / name).read_text() for name in files(folder / "docs")[1:]}
        assert found == hers | dict.fromkeys(newer, "Version 2")


def test_a_second_run_writes_nothing(shipped, folder, monkeypatch):
    copy(folder, "--solutions")
    monkeypatch.setattr(copies, "replace_file", lambda path, _: pytest.fail(f"wrote {path}"))
    copy(folder)


@pytest.mark.parametrize("name", ["week 1", "week 1/docs"])
def test_a_file_where_a_folder_should_be(tmp_path, capsys, name):
    copies.write_file(tmp_path / name, "mine")
    assert main(["lab", str(tmp_path / "week 1")]) == 1
    assert "is a file" in capsys.readouterr().err
    assert files(tmp_path) == [name]


def prose_of(path):
    text = path.read_text("utf-8")
    if path.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        text = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    return re.sub(r"```.*?```|`[^`]*`", "", text, flags=re.DOTALL)


@pytest.mark.parametrize("options", [[], ["--solutions"]])
def test_every_link_among_the_real_copies_leads_to_a_copy(tmp_path, options):
    copy(tmp_path, *options)
    assert {path.name for path in ROOT.glob("notebooks/*.ipynb")} < set(files(tmp_path))
    links = [
        (page, address, anchor)
        for page in [*tmp_path.rglob("*.md"), *tmp_path.rglob("*.ipynb")]
        for address, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose_of(page))
    ]
    assert len(links) > 50
    for page, address, anchor in links:
        target = page.parent / address if address else page
        assert target.is_file() and target.resolve().is_relative_to(tmp_path), (page.name, address)
        if anchor and target.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").replace("`", ""), re.M)
            assert anchor in [heading.replace(" ", "-") for heading in headings], page.name
