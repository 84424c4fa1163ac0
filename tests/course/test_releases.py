"""The lessons and examples of earlier releases, which people hold, run unchanged on today's code.

releases/VERSION/ keeps what that release shipped. notebooks.json has the code cells of its
solutions and its playground, and the scripts of its docs. Each text file has the examples of one
page, with their results. A new release adds a folder. Never edit one that is there.
"""

import doctest
import json
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from nbformat import v4

from course import outputs
from lifekit._life.engines import warm_up
from tests.course.notebooks import CORRECT, assert_clean_run

pytestmark = pytest.mark.slow

RELEASES = Path(__file__).parent / "releases"

# What an example printed, and what it prints since a change that the changelog lists.
CHANGED = {
    "([1.0, 1.0], [0.04, 0.04])\n": "([0.04, 0.04], [0.04, 0.04])\n",  # density on a torus
    "✗ Not yet. Your answer doesn't pass `is_three`.\n": (
        "✗ Not yet. Your answer doesn't pass `is_three`.\n"
        'It returned `None`. To mean "right", it must return `True`.\n'
    ),
    "From generation 1,103 on, population is 116. Checked at far generations, but not proved\n": (
        "From generation 1,103 on, population is 116. Proved, since the pattern settles\n"
    ),
}
# A recipe loads a portrait that is mostly dark, which now gets a warning that the changelog lists.
ALLOW_NEW_WARNING = "import warnings; warnings.filterwarnings('ignore', '.*portrait.* be dark')"


def released_notebooks():
    seen = []
    for file in sorted(RELEASES.glob("*/notebooks.json")):
        for name, cells in json.loads(file.read_text(encoding="utf-8")).items():
            if cells not in seen:
                seen.append(cells)
                yield pytest.param(cells, id=f"{file.parent.name}/{name}")


@pytest.mark.usefixtures("jupyter_backend")
@pytest.mark.parametrize("cells", list(released_notebooks()))
def test_a_released_notebook_runs_and_its_answers_are_correct(cells):
    notebook = v4.new_notebook(cells=list(map(v4.new_code_cell, [ALLOW_NEW_WARNING, *cells])))
    assert_clean_run(outputs.run(notebook), CORRECT)


@pytest.mark.parametrize(
    "page", sorted(RELEASES.glob("*/*.txt")), ids=lambda page: f"{page.parent.name}/{page.stem}"
)
def test_the_released_examples_give_the_same_results(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    warm_up()  # Otherwise the notice about compiling may land in an example's output.
    text = page.read_text("utf-8")
    test = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, page.name, None, 0)
    for example in test.examples:
        example.want = CHANGED.get(example.want, example.want)
    failed, tried = doctest.DocTestRunner().run(test)
    plt.close("all")
    assert tried and not failed
