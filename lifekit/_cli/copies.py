"""A folder of one's own copies: the lessons, and beside them the reference in docs/.

A notebook is never replaced. A file of the docs follows lifekit's version, until it is edited.
"""

import hashlib
import json
import os
import re
import warnings
from pathlib import Path

from lifekit._base.errors import PatternError
from lifekit._base.resources import data_folder
from lifekit._io.atomic import replace_file

START_PAGE = "00-start.ipynb"
_GUIDE = "teaching.md"  # Only a teacher's folder gets it.
_FOR_DEVELOPERS = {"architecture.md", "explorer-messages.md", "remake.py"}
_RECORD = ".lifekit-copies"  # It has the fingerprint of each file that lifekit put in docs/.
# A link to a page, to a heading of this page, or to anything outside this folder. Its parentheses
# can't be empty, so that code such as `f[0]()` is no link.
_LINK = re.compile(r"\[([^][]*)\]\((?!\))([\w-]+\.md|\.\./[\w./-]*|)(?:#([\w-]+))?\)")


def copy_lessons(folder: Path, solutions: bool) -> int:
    """Copy what `folder` lacks, and return how many notebooks that was."""
    for path in (folder, folder / "docs"):
        if path.is_file():
            raise PatternError(f"{path} is a file. Name a folder for the lessons: lifekit lab DIR.")
    lessons, docs = data_folder("notebooks"), data_folder("docs")
    notebooks = [
        *lessons.glob("*.ipynb"),
        *(lessons.glob("solutions/*.ipynb") if solutions else ()),
    ]
    wants_guide = solutions or (folder / "docs" / _GUIDE).exists()
    left_out = _FOR_DEVELOPERS if wants_guide else {*_FOR_DEVELOPERS, _GUIDE}
    shipped = [*docs.glob("[!.]*.*"), *docs.glob("recipes/[!.]*.*")]
    pages = [path for path in shipped if path.name not in left_out]
    places = {path: folder / path.relative_to(lessons) for path in notebooks}
    places |= {path: folder / path.relative_to(docs.parent) for path in pages}

    lacking = [path for path in notebooks if not os.path.lexists(places[path])]
    for path in lacking:
        write_file(places[path], _content(path, places))
    _update_docs(folder / "docs", {places[path]: _content(path, places) for path in pages})
    return len(lacking)


def _update_docs(folder: Path, wanted: dict[Path, bytes]) -> None:
    record = folder / _RECORD
    recorded = set(record.read_bytes().split()) if record.is_file() else set()
    current = {_fingerprint(path, content) for path, content in wanted.items()}
    for path in filter(Path.is_file, {*wanted, *folder.glob("*.md")}):
        found = _fingerprint(path, path.read_bytes())
        if found in recorded - current:
            path.unlink()
        elif path in wanted and found not in current:
            remedy = "To get lifekit's, rename yours and run this again."
            warnings.warn(f"{path} is kept, but isn't this version's. {remedy}", stacklevel=1)
    for path, content in wanted.items():
        if not os.path.lexists(path):
            write_file(path, content)
    if recorded != current:
        write_file(record, b"\n".join(sorted(current)))


def _fingerprint(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(path.name) + content).hexdigest().encode()


def write_file(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, [content])


def _content(source: Path, places: dict[Path, Path]) -> bytes:
    """Return what a file's copy holds: no outputs, and links that lead to the other copies."""
    if source.suffix == ".md":
        return _relinked(source.read_text("utf-8"), source, places).encode()
    if source.suffix != ".ipynb":
        return source.read_bytes()
    notebook = json.loads(source.read_bytes())
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
        else:
            cell["source"] = _relinked("".join(cell["source"]), source, places).splitlines(True)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _relinked(text: str, source: Path, places: dict[Path, Path]) -> str:
    def relink(link: re.Match[str]) -> str:
        words, address, anchor = link.groups()
        target = Path(os.path.normpath(source.parent / address)) if address else source
        if target not in places:
            return words
        if address:
            address = Path(os.path.relpath(places[target], places[source].parent)).as_posix()
        return f"[{words}]({address}{_jupyter_anchor(target, anchor) if anchor else ''})"

    return _LINK.sub(relink, text)


def _jupyter_anchor(page: Path, anchor: str) -> str:
    """Respell GitHub's anchor for JupyterLab, which keeps a heading's capitals and punctuation."""
    for heading in re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE):
        spelled = heading.replace("`", "").replace(" ", "-")
        if re.sub(r"[^\w-]", "", spelled.lower()) == anchor:
            return f"#{spelled}"
    return f"#{anchor}"
