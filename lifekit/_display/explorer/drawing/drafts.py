"""Drafts: the earlier versions of what was drawn on each board, kept in a folder.

Every edit is written at once. To keep the versions few, an edit replaces the newest draft if that
loses nothing worth going back to: the draft was never played, and the edit only adds cells to it,
or goes on erasing. Any other edit begins a new draft.

A draft is one macrocell file for each panel, named BOARD_TIME-PANEL.mc. The names tell all that is
needed to sort and prune the drafts, because in the browser site every look at a file is slow.
Nobody asks for drafts, so a failure to write or read one is never reported. What can't be written
is kept in memory.
"""

import hashlib
import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lifekit._base.errors import PatternError
from lifekit._base.rule import LIFE
from lifekit._display.captions import cell_count
from lifekit._display.explorer.connection.messages import DraftCard
from lifekit._display.shading import Coloring, aligned
from lifekit._io.reading import load
from lifekit._io.writing import save
from lifekit._life.pattern import Pattern, rule_of, store_of

MAX_DRAFTS = 500
MAX_BOARD_DRAFTS = 50
MAX_OTHERS_LISTED = 30  # drafts of other boards
_PICTURE_SIDE = 48  # squares, or one more

# The drafts of earlier releases have no time in their names.
_FILE_NAME = re.compile(r"(?P<board>[0-9a-f]+)(?:_(?P<time>[0-9]+))?-[0-9]\.mc")


class Draft(NamedTuple):
    time: int  # at which it was begun, in milliseconds since 1970, or 0 if that isn't known
    board: str

    @property
    def name(self) -> str:
        return f"{self.board}_{self.time}" if self.time else self.board


class Drafts:
    def __init__(self, folder: Path | None, board: str, panels: int) -> None:
        """`board` is any text that is the same each time this board is made."""
        self._folder = folder
        self._panels = panels
        identity = f"{board} {panels}".encode(errors="replace")
        self.board = hashlib.sha256(identity).hexdigest()[:24]
        self._unwritten: dict[Draft, list[Pattern]] = {}
        # The draft that the next edit may replace, with its patterns.
        self._open: tuple[Draft, list[Pattern]] | None = None
        self._erasing = False  # whether that draft has only lost cells since the one before it

    def keep(self, starts: list[Pattern]) -> Draft | None:
        """Keep the board as an edit has left it, unless that is empty."""
        if not any(starts):
            self.close()
            return None
        draft, before = self._open or (None, None)
        added = before is not None and _contains(starts, before)
        erased = before is not None and not added and _contains(before, starts)
        replaces = added or (erased and self._erasing)
        if draft is None or not replaces:
            draft = self._begin()
        self._write(draft, starts)
        self._open = draft, starts
        self._erasing = erased
        return draft

    def close(self) -> None:
        """Let no later edit replace the newest draft."""
        self._open = None

    def newest(self) -> tuple[Draft, list[Pattern]] | None:
        """Return this board's newest draft, with its patterns."""
        return next(self._readable(each for each in self._all() if each.board == self.board), None)

    def listed(self) -> list[tuple[Draft, list[Pattern]]]:
        """Return this board's drafts and then some of other boards, newest first, each once."""
        drafts = self._all()
        own = [draft for draft in drafts if draft.board == self.board]
        others = _most_worth_keeping([draft for draft in drafts if draft.board != self.board])
        candidates = [
            *self._readable(own),
            *sorted(islice(self._readable(others), MAX_OTHERS_LISTED), reverse=True),
        ]
        distinct: list[tuple[Draft, list[Pattern]]] = []
        for draft, starts in candidates:
            if all(starts != seen for _, seen in distinct):
                distinct.append((draft, starts))
        return distinct

    def cards(self) -> list[DraftCard]:
        """Describe the listed drafts, for choosing among them by their pictures."""
        return [
            DraftCard(
                draft=draft.name,
                time=draft.time,
                thisBoard=draft.board == self.board,
                what=cells_in_words(starts),
                rules=list(dict.fromkeys(p.rule for p in starts if rule_of(p) != LIFE)),
                pictures=[_picture(p) for p in starts],
            )
            for draft, starts in self.listed()
        ]

    def read(self, name: str) -> list[Pattern]:
        for _, starts in self._readable(draft for draft in self._all() if draft.name == name):
            return starts
        raise PatternError("That draft is no longer kept. Choose another under Drafts.")

    # The folder

    def _files(self) -> dict[Draft, list[Path]]:
        """Return the files of each draft in the folder, in the order of their panels."""
        files: dict[Draft, list[Path]] = {}
        if self._folder:
            with suppress(OSError):
                for name in sorted(os.listdir(self._folder)):
                    if match := _FILE_NAME.fullmatch(name):
                        draft = Draft(int(match["time"] or 0), match["board"])
                        files.setdefault(draft, []).append(self._folder / name)
        return files

    def _all(self) -> list[Draft]:
        """Return the drafts that have as many panels as this board, newest first."""
        written = {draft for draft, files in self._files().items() if len(files) == self._panels}
        return sorted(written | set(self._unwritten), reverse=True)

    def _paths(self, draft: Draft) -> list[Path]:
        if self._folder is None:
            raise FileNotFoundError("There is no folder for drafts outside a notebook.")
        return [self._folder / f"{draft.name}-{panel}.mc" for panel in range(self._panels)]

    def _readable(self, drafts: Iterable[Draft]) -> Iterator[tuple[Draft, list[Pattern]]]:
        for draft in drafts:
            try:
                starts = self._unwritten.get(draft) or [load(path) for path in self._paths(draft)]
            except (PatternError, OSError):
                continue
            yield draft, starts

    def _write(self, draft: Draft, starts: list[Pattern]) -> None:
        self._unwritten[draft] = starts
        with suppress(PatternError, OSError):
            for path, start in zip(self._paths(draft), starts, strict=True):
                save(start, path)
            del self._unwritten[draft]

    def _begin(self) -> Draft:
        """Return a new draft, and delete those that it makes too many."""
        if self._folder:
            with suppress(OSError):
                self._folder.mkdir(exist_ok=True)
        files = self._files()
        drafts = sorted({*files, *self._unwritten}, reverse=True)
        own = [draft for draft in drafts if draft.board == self.board]
        now = time.time_ns() // 1_000_000
        # A new draft has to sort after the others, even if the clock has been set back.
        new = Draft(max(now, drafts[0].time + 1) if drafts else now, self.board)
        surplus = {*own[MAX_BOARD_DRAFTS - 1 :], *_most_worth_keeping([new, *drafts])[MAX_DRAFTS:]}
        for draft in surplus:
            self._unwritten.pop(draft, None)
            for path in files.get(draft, []):
                with suppress(OSError):
                    path.unlink()
        return new


def cells_in_words(starts: list[Pattern]) -> str:
    """Return, say, "5 cells", or side by side "5 cells and 1 cell"."""
    return " and ".join(cell_count(p) for p in starts)


def _picture(p: Pattern) -> list[tuple[int, int]]:
    """Return a small likeness of a pattern: the squares that have any live cell."""
    if not p.bbox:
        return []
    zoom = ((max(p.bbox.width, p.bbox.height) - 1) // _PICTURE_SIDE).bit_length()
    squares = Coloring(None, store_of(p)).squares(aligned(p.bbox, zoom), zoom)
    return [(x, y) for y, x in np.argwhere(squares).tolist()]


def _most_worth_keeping(drafts: list[Draft]) -> list[Draft]:
    """Reorder drafts that are newest first: every board's newest, then every board's next, ..."""
    seen: Counter[str] = Counter()
    rank = {}
    for draft in drafts:
        rank[draft] = seen[draft.board]
        seen[draft.board] += 1
    return sorted(drafts, key=lambda draft: rank[draft])


def _contains(bigger: list[Pattern], smaller: list[Pattern]) -> bool:
    """Whether each panel has the same rule as its counterpart, and all of its cells."""
    pairs = zip(bigger, smaller, strict=True)
    return all(big.rule == small.rule and not small - big for big, small in pairs)
