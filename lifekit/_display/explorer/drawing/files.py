"""Saving a board's generation 0 after each edit: in the file that `file=` names, and in drafts."""

import os
import warnings
from pathlib import Path

from lifekit._base.errors import PatternError, quoted
from lifekit._display.explorer.connection.messages import Offer, Saving
from lifekit._display.explorer.drawing.drafts import Draft, Drafts, cells_in_words
from lifekit._io.formats.suffixes import FORMAT_OF_SUFFIX, check_backslashes
from lifekit._io.reading import load
from lifekit._io.writing import save
from lifekit._life.pattern import Pattern


class BoardFile:
    """A file that is replaced only after it has been read."""

    def __init__(self, path: object) -> None:
        name = os.fsdecode(path) if isinstance(path, str | os.PathLike) else ""
        check_backslashes(name)
        self.suffix = Path(name.lower().removesuffix(".gz")).suffix
        if self.suffix not in FORMAT_OF_SUFFIX:
            raise PatternError(
                f'file names a pattern file, such as "drawing.rle", not {quoted(name or path)}.'
            )
        # The notebook may change its folder while the board is open.
        self.path = Path(os.path.abspath(os.path.expanduser(name)))
        if not self.path.parent.is_dir():
            raise PatternError(f"There is no folder {str(self.path.parent)!r}. Create it first.")
        self._seen: bytes | None = None

    def read_if_changed(self) -> Pattern | None:
        """Return the file's pattern, unless it is missing or is as this board last saw it."""
        if not os.path.exists(self.path):
            return None
        if self._seen is not None and self.path.read_bytes() == self._seen:
            return None
        try:
            found = load(self.path)
        except PatternError as error:
            raise type(error)(
                f"{error}\nThe file is left as it is. Mend it, rename it or delete it."
            ) from None
        self._seen = self.path.read_bytes()
        return found

    def write(self, pattern: Pattern) -> None:
        with warnings.catch_warnings(action="ignore"):  # Saver says what a format drops.
            save(pattern, self.path)
        self._seen = self.path.read_bytes()


class Saver:
    """Writes each edit to the board's drafts, and to its own file if it has one."""

    def __init__(self, file: BoardFile | None, drafts: Drafts, starts: list[Pattern]) -> None:
        self.drafts = drafts
        self._file = file
        self._saved = bool(file and file.path.exists())
        self._problem: str | None = None
        self._offer: Offer | None = None
        # What the file held at first becomes a draft when the first edit is about to replace it.
        self._first_in_file = starts if self._saved else None
        newest = drafts.newest()
        if newest and newest[1] == starts:
            self._first_in_file = None
        elif newest:
            self._make_offer(*newest, from_file=False)

    def save(self, starts: list[Pattern]) -> None:
        if self._first_in_file:
            self._keep_apart(self._first_in_file)
            self._first_in_file = None
        if self._file:
            self._write(self._file, starts[0])
        self.drafts.keep(starts)

    def take_draft(self, name: str) -> list[Pattern]:
        """Return the patterns of a draft that is to be put on the board."""
        starts = self.drafts.read(name)
        self.drafts.close()
        self._offer = None
        return starts

    @property
    def failed(self) -> bool:
        """Whether the last edit isn't in the file."""
        return not self._saved and self._problem is not None

    def state(self) -> Saving:
        name = self._file.path.name if self._file else None
        return Saving(file=name, saved=self._saved, problem=self._problem, offer=self._offer)

    def _write(self, file: BoardFile, start: Pattern) -> None:
        try:
            other = file.read_if_changed()
            if other and other != start:
                self._make_offer(self._keep_apart([other]), [other], from_file=True)
            file.write(start)
            self._saved = True
            self._problem = None
            if file.suffix not in (".rle", ".mc") and load(file.path) != start:
                self._problem = (
                    f"A {file.suffix} file keeps the cells, but not their rule, or not their "
                    "place on the grid. An .rle file keeps everything."
                )
        except (PatternError, OSError) as error:
            self._saved = False
            self._problem = getattr(error, "strerror", None) or str(error)

    def _keep_apart(self, starts: list[Pattern]) -> Draft | None:
        """Keep patterns as a draft that neither replaces another nor will be replaced."""
        self.drafts.close()
        draft = self.drafts.keep(starts)
        self.drafts.close()
        return draft

    def _make_offer(self, draft: Draft | None, starts: list[Pattern], from_file: bool) -> None:
        if draft:
            what = cells_in_words(starts)
            self._offer = Offer(draft=draft.name, what=what, fromFile=from_file)
