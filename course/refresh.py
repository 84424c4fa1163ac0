"""Make the notebooks from the Markdown files in this folder, run them, and keep their outputs.

    python -m course.refresh            all of them
    python -m course.refresh 03 play    those whose names start like this

Each file becomes notebooks/NAME.ipynb, and notebooks/solutions/NAME.ipynb if it has answers.
The sample homework is for teachers, so it goes only to notebooks/solutions/, and unsolved.

- A block fenced as `python` is a code cell. Text is split into cells before each heading, before
  "If you have time" and `<small>` print, and around each folded `<details>`.
- «Guillemets» mark an answer. In the lesson it becomes `...` in code, and nothing in text.
- A block fenced as `python solution` is a code cell that only the solutions have.
- A block fenced as `python test` is in neither notebook. It asserts what the text near it claims,
  and the tests run it at that place in the solved lesson.
- `![text](diagram:NAME)` embeds the figure that `diagrams.NAME()` draws. It goes into the text
  itself, since Colab doesn't show a cell's attachments.
- A line for the student who comes back is added under each lesson's opening question.
- Links are written as they lead from notebooks/, such as `../docs/api.md`.

outputs.py runs a notebook, and slides.py marks its cells for `jupyter nbconvert --to slides`.
"""

import io
import re
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from course import diagrams, outputs, slides

SOURCES = sorted(Path(__file__).parent.glob("*.md"))
NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
SOLUTIONS = NOTEBOOKS / "solutions"

ANSWER = re.compile("«(.*?)»", re.DOTALL)
CODE = re.compile(r"^```python\n(.*?)\n```$", re.DOTALL | re.MULTILINE)
SPECIAL_CODE = re.compile(
    r"^```python (?P<kind>solution|test)\n(?P<code>.*?)\n```\n\n?", re.DOTALL | re.MULTILINE
)
CELL_BREAK = re.compile(
    r"^(?=#{2,} |\*\*If you have time|<small>|<details>)|(?<=</details>)|(?<=</small>)",
    re.MULTILINE,
)
TITLE_AND_QUESTION = re.compile(r"\A# \d+\. .*\n\n.*\n")
LINK_OUT_OF_SOLUTIONS = re.compile(r"(?<=\]\()(?=playground|\.\./)")
DIAGRAM = re.compile(r"\(diagram:(\w+)\)")
# An explorer's still picture has a random id, which would change the file at every run.
PICTURE_ID = re.compile("(?<=lk-still-)[0-9a-f]{32}")

COMING_BACK = (
    "\n<small>Coming back to this lesson? Click the cell where you stopped, and choose "
    "**Kernel ▸ Restart Kernel and Run up to Selected Cell** "
    "(in Colab, **Runtime ▸ Run before**).</small>\n"
)
# When JupyterLab runs many cells, it goes on after an error in one that has this tag. So an
# unfinished exercise doesn't cost the student the marks below it.
GO_ON_AFTER_ERROR = "raises-exception"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def versions(source: Path) -> dict[Path, NotebookNode]:
    """Return the notebooks that a source makes, without outputs, by path. The first is unsolved."""
    text = source.read_text(encoding="utf-8")
    name = f"{source.stem}.ipynb"
    text = TITLE_AND_QUESTION.sub(lambda opening: opening[0] + COMING_BACK, text)
    deeper = LINK_OUT_OF_SOLUTIONS.sub("../", text)
    if source.stem == "homework":
        return {SOLUTIONS / name: _notebook(_keep_special_code(deeper, []), solved=False)}
    made = {NOTEBOOKS / name: _notebook(_keep_special_code(text, []), solved=False)}
    if ANSWER.search(text):
        deeper = deeper.replace("\n", " (solutions)\n", 1)  # at the end of the title
        made[SOLUTIONS / name] = _notebook(_keep_special_code(deeper, ["solution"]), solved=True)
    return made


def with_tests(source: Path) -> NotebookNode:
    """Return the solved lesson, with each of its `python test` blocks as one more code cell."""
    text = source.read_text(encoding="utf-8")
    return _notebook(_keep_special_code(text, ["solution", "test"]), solved=True)


def _keep_special_code(text: str, kinds: list[str]) -> str:
    """Make ordinary code of the special blocks of these kinds, and drop the others."""

    def keep_or_drop(block: re.Match[str]) -> str:
        return f"```python\n{block['code']}\n```\n\n" if block["kind"] in kinds else ""

    return SPECIAL_CODE.sub(keep_or_drop, text)


def _notebook(text: str, solved: bool) -> NotebookNode:
    cells = []
    for position, part in enumerate(CODE.split(text)):
        is_code = position % 2 == 1  # Splitting gives text, code, text, code and so on.
        if is_code:
            code = ANSWER.sub(r"\1" if solved else "...", part)
            cells.append(v4.new_code_cell(code, metadata={"tags": [GO_ON_AFTER_ERROR]}))
        else:
            cells += _text_cells(ANSWER.sub(r"\1" if solved else "", part))
    text_cells = [cell for cell in cells if cell.cell_type == "markdown"]
    text_cells[-1].source += f"\n\n{slides.STYLE}"
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return v4.new_notebook(cells=cells, metadata=nbformat.from_dict(METADATA))


def _text_cells(text: str) -> list[NotebookNode]:
    text = re.sub(r"\n{3,}", "\n\n", text)  # An answer that was left out leaves blank lines.
    pieces = [piece.strip() for piece in CELL_BREAK.split(text)]
    return [v4.new_markdown_cell(piece) for piece in pieces if piece]


def _embedded_diagram(link: re.Match[str]) -> str:
    figure = getattr(diagrams, link[1])()
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=100, bbox_inches="tight")
    return f"(data:image/png;base64,{outputs.small_png(file.getvalue())})"


def _write(notebook: NotebookNode, path: Path) -> None:
    for cell in notebook.cells:
        cell.source = DIAGRAM.sub(_embedded_diagram, cell.source)
    slides.mark(notebook)
    nbformat.validate(notebook)
    text = PICTURE_ID.sub("saved", nbformat.writes(notebook))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + "\n", encoding="utf-8", newline="\n")


def main(prefixes: tuple[str, ...]) -> None:
    chosen = SOURCES
    if prefixes:
        chosen = [source for source in SOURCES if source.name.startswith(prefixes)]
    if not chosen:
        names = ", ".join(source.stem for source in SOURCES)
        sys.exit(f"No lesson starts like that. There are: {names}.")
    for source in chosen:
        for path, notebook in versions(source).items():
            _write(outputs.run(notebook), path)
            print(f"{path.relative_to(NOTEBOOKS.parent)}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main(tuple(sys.argv[1:]))
