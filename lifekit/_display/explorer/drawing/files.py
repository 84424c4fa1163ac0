"""Saving a board's generation 0 after each edit: in the file that `file=` names, and in drafts."""

import os
import warnings
from pathlib import Path

from lifekit._base.errors import PatternError, quoted
from lifekit._display.explorer.connection.messages import Offer, Saving
from lifekit._display.explorer.drawing.drafts import Drafts, cells_in_words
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
        self.file = file
        self._saved = bool(file and file.path.exists())
        self.problem: str | None = None  # in saving the last edit
        self._offer: Offer | None = None
        self._offered: list[Pattern] = []
        # What the file held at first becomes a draft when the first edit is about to replace it.
        self._first_in_file = starts if self._saved else None
        # A file that holds a drawing has the last word, since it may be newer than every draft.
        if not (self._saved and any(starts)):
            self._offer_newest("Your last drawing here had")
        self._drop_offer_of(starts)

    def save(self, starts: list[Pattern]) -> None:
        self.problem = None
        if self._first_in_file:
            self._keep_apart(self._first_in_file)
            self._first_in_file = None
        if self.file:
            self._write(self.file, starts[0])
        self._keep(starts)
        self._drop_offer_of(starts)

    def state(self) -> Saving:
        unsaved = "Not saved in" if self.problem else "Edits will be saved in"
        words = "Saved in" if self._saved else unsaved
        status = f"{words} {self.file.path.name}" if self.file else ""
        return Saving(status=status, problem=self.problem, offer=self._offer)

    def _write(self, file: BoardFile, start: Pattern) -> None:
        try:
            other = file.read_if_changed()
            if other and other != start:
                self._keep_apart([other])
                self._offer_newest("Something else had changed the file. Your edit replaced its")
            file.write(start)
            self._saved = True
            if file.suffix not in (".rle", ".mc") and load(file.path) != start:
                self.problem = (
                    f"A {file.suffix} file keeps the cells, but not their rule, or not their "
                    "place on the grid. An .rle file keeps everything."
                )
        except (PatternError, OSError) as error:
            self._saved = False
            self.problem = f"{error} Until then, keep your drawing with Copy RLE."

    def _keep(self, starts: list[Pattern]) -> None:
        try:
            self.drafts.keep(starts)
        except (PatternError, OSError) as error:
            self.problem = self.problem or (
                f"Drafts will last only until this cell is run again. {error}"
            )

    def _keep_apart(self, starts: list[Pattern]) -> None:
        """Keep what a file held, which no edit has made, and so none may replace."""
        self.drafts.close()
        self._keep(starts)
        self.drafts.close()

    def _offer_newest(self, words: str) -> None:
        if newest := self.drafts.newest():
            draft, self._offered = newest
            self._offer = Offer(draft=draft.name, words=words, what=cells_in_words(self._offered))

    def _drop_offer_of(self, starts: list[Pattern]) -> None:
        if starts == self._offered:
            self._offer = None
