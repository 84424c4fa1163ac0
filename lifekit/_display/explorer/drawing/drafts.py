"""Drafts: the earlier versions of what was drawn on each board, kept in a folder.

One rule decides what is kept: every drawing, once, unless cells were only added to it before it
was played or checked. So no cell that was ever drawn is lost.

A draft is one macrocell file for each panel, named BOARD_TIME-PANEL.mc. The names tell all that is
needed to sort and prune the drafts, because in the browser site every look at a file is slow.
"""

import hashlib
import os
import re
import time
from collections import Counter
from collections.abc import Iterator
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
MAX_OTHERS_LISTED = 30  # drafts of other boards
_PICTURE_SIDE = 48  # squares, or one more

# The drafts of release 2.0 have no time in their names.
_FILE_NAME = re.compile(r"(?P<board>[0-9a-f]+)(?:_(?P<time>[0-9]+))?-[0-9]\.mc")


class Draft(NamedTuple):
    time: int  # at which it was drawn, in milliseconds since 1970, or 0 if that isn't known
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
        self._known: dict[Draft, list[Pattern]] = {}  # those that have been read or drawn here
        self._growing: Draft | None = None  # which the next edit replaces, if it only adds cells

    def keep(self, starts: list[Pattern]) -> None:
        """Make a drawing the newest draft. If that can't be written, it is still listed here."""
        growing, self._growing = self._growing, None
        if not any(starts):
            return
        files = self._files()
        drafts = sorted({*files, *self._known}, reverse=True)
        now = time.time_ns() // 1_000_000
        # A new draft has to sort after the others, even if the clock has been set back.
        new = Draft(max(now, drafts[0].time + 1) if drafts else now, self.board)
        replaced = {
            draft
            for draft, kept in self._known.items()
            if draft.board == self.board and kept == starts
        }
        if not replaced:  # A drawing that has earned its place before keeps it.
            self._growing = new
        if growing and _contains(starts, self._known[growing]):
            replaced.add(growing)
        others = [draft for draft in drafts if draft not in replaced]
        surplus = {*replaced, *_most_worth_keeping([new, *others])[MAX_DRAFTS:]}
        self._known = {draft: kept for draft, kept in self._known.items() if draft not in surplus}
        self._known[new] = starts
        if self._folder:
            self._folder.mkdir(exist_ok=True)
            for panel, start in enumerate(starts):
                save(start, self._folder / f"{new.name}-{panel}.mc")
        for draft in surplus:
            for path in files.get(draft, []):
                path.unlink(missing_ok=True)

    def close(self) -> None:
        """Let the newest draft stay, whatever is added to it."""
        self._growing = None

    def newest(self) -> tuple[Draft, list[Pattern]] | None:
        """Return this board's newest draft, with its patterns."""
        return next(self._readable(own=True), None)

    def listed(self) -> list[tuple[Draft, list[Pattern]]]:
        """Return this board's drafts and then some of other boards, newest first, each once."""
        others = sorted(islice(self._readable(own=False), MAX_OTHERS_LISTED), reverse=True)
        distinct: dict[tuple[Pattern, ...], tuple[Draft, list[Pattern]]] = {}
        for draft, starts in [*self._readable(own=True), *others]:
            distinct.setdefault(tuple(starts), (draft, starts))
        return list(distinct.values())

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
        """Return the patterns of a draft that has been listed or offered."""
        for draft, starts in self._known.items():
            if draft.name == name:
                return starts
        raise PatternError("That draft is no longer kept. Choose another under Drafts.")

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

    def _readable(self, own: bool) -> Iterator[tuple[Draft, list[Pattern]]]:
        """Yield the drafts of this board, or of the others that have as many panels."""
        files = {draft: each for draft, each in self._files().items() if len(each) == self._panels}
        for draft in _most_worth_keeping(sorted({*files, *self._known}, reverse=True)):
            if (draft.board == self.board) != own:
                continue
            if draft not in self._known:
                try:
                    self._known[draft] = [load(path) for path in files[draft]]
                except (PatternError, OSError):
                    continue
            yield draft, self._known[draft]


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
