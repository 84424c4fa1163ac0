"""What a file says beside its cells: a name, a description, a rule and a position.

The formats mark these in different ways, and every reader takes all the marks:

    #N Glider          !Name: Glider                       the name
    #C, #D or #O ...   !...                                a line of the description
    #R B3/S23          Rule: B3/S23, after # or ! or not   the rule
    #P 3 4, #R 3 4     #CXRLE Pos=3,4                      the position

Readers account for every line. One that is neither cells nor a comment, nor anything else that the
reader understands, is passed over: the user gets a warning that names it. If it mentions a rule
and the file states none, the file is refused, since it would otherwise run as Life.
"""

import re
from collections.abc import Callable, Iterator

from lifekit._base.errors import PatternError, quoted
from lifekit._base.limits import MAX_COMMENT_LINES
from lifekit._base.rule import LIFE, rule_in_file
from lifekit._io.formats.digits import integer
from lifekit._io.formats.lines import batches, error_on
from lifekit._io.formats.mentions import STATED_RULE, rule_mentioned_in
from lifekit._life.pattern import Pattern, pattern_of
from lifekit._life.storage import Store

NO_STATE_6 = (
    "state 6 (F) is a boundary that kills its neighbors, so this pattern wouldn't run the same "
    "with two states. Erase those cells first."
)

# Control characters, marks that reorder text, and halves of characters.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_LINE = 2000  # Golly takes the rest of a much longer comment for cells.
_POSITION = re.compile(r"(?P<x>[-+]?[0-9]++)[\s,]++(?P<y>[-+]?[0-9]++)(?!\S)")
_XRLE_POSITION = re.compile(r"pos\s*+=\s*+", re.IGNORECASE)
_REST_OF_A_WORD = re.compile(r"[-.]?[^\W\d]")
_WORD_BEFORE_NUMBERS = re.compile(r"\D*?[^\W\d]{3}")
_SIGN_OF_CELLS = re.compile(r"[#*$]|[0-9]\s+-?[0-9]+(?!\S)")
_BLANK = " \t,;|"  # A spreadsheet's empty row has only separators.
_MOST_LINES_KEPT = 1000  # of those passed over
_MOST_LINES_QUOTED = 3


class Notes:
    """Collects what the lines without cells say, and at the end makes the Pattern."""

    def __init__(self) -> None:
        self.name: str | None = None
        self.comments: list[str] = []
        self.rule = LIFE
        self.states = 2  # The cells of a History or Super rule are written in more.
        self.position: tuple[int, int] | None = None
        self.passed_over: dict[int, str] = {}  # by line number
        self._rule_is_stated = False
        self._mentioned_rule: tuple[int, str] | None = None  # its line and its spelling
        self._warnings: list[str] = []

    def describe(self, comment: str) -> None:
        if len(self.comments) < MAX_COMMENT_LINES:
            self.comments.append(comment.removeprefix(" ").rstrip())

    def set_rule(self, spelling: str, line: int) -> None:
        try:
            self.rule, self.states = rule_in_file(spelling.strip(" \t,;\"'"))
        except PatternError as error:
            raise type(error)(f"Line {line}: {error}") from None
        self._rule_is_stated = True

    def read(self, text: str, first_line: int = 1) -> None:
        """Take in the comments of lines that hold no cells, and pass over the other lines."""
        for number, line in _numbered_lines(text, first_line):
            self._read_line(line, number)

    def pass_over(
        self, text: str, first_line: int = 1, *, report: Callable[[str], object] = bool
    ) -> None:
        """Leave out some lines. The user hears of those that `report` picks, but for comments."""
        for number, line in _numbered_lines(text, first_line):
            self._look_for_rule(line, number)
            is_text = line.strip(_BLANK) and not line.startswith(("#", "!"))
            if is_text and report(line) and len(self.passed_over) < _MOST_LINES_KEPT:
                self.passed_over.setdefault(number, line)

    def after_header(self, header: re.Match[str] | None) -> int:
        """Return where the line that names a format ends, or 0 if there is none."""
        if not header:
            return 0
        if _SIGN_OF_CELLS.search(header["rest"]):
            raise PatternError(
                f"The header runs on with {quoted(header['rest'].strip())}, so the line ends seem "
                "to have been lost. Download the file in place of copying it."
            )
        self.pass_over(header.string[: header.start()])
        return header.end()

    def account_for(self, line: int) -> None:
        """Take back a line that was passed over, since it turned out to have a meaning."""
        self.passed_over.pop(line, None)

    def warn(self, warning: str) -> None:
        self._warnings.append(warning)

    def warnings(self) -> list[str]:
        """Return all that the user should be told about a text that was read."""
        if not self.passed_over:
            return self._warnings
        lines = sorted(self.passed_over.items())
        named = [f"line {number}, {quoted(line)}" for number, line in lines[:_MOST_LINES_QUOTED]]
        if len(lines) > _MOST_LINES_QUOTED:
            named.append("and more")
        return [
            *self._warnings,
            f"Passed over {'; '.join(named)}. No cells were read there. To mark a line as a "
            "remark, start it with '# '.",
        ]

    def _look_for_rule(self, line: str, number: int) -> None:
        if not self._mentioned_rule and (spelling := rule_mentioned_in(line)):
            self._mentioned_rule = number, spelling

    def _read_line(self, line: str, number: int) -> None:
        if stated := STATED_RULE.match(line):
            self._read_stated_rule(line, stated["rule"], number)
        elif line.startswith("!"):
            self._read_exclamation_line(line[1:])
        elif line[:6].upper() == "#CXRLE":
            if keyword := _XRLE_POSITION.search(line):
                self.position = _position_in(line[keyword.end() :], number)
        elif not line.startswith("#"):
            self.pass_over(line, number)
        elif line[:7].lower() != "#life 1":
            self._read_hash_line(line, number)

    def _read_stated_rule(self, line: str, spelling: str, number: int) -> None:
        try:
            self.set_rule(spelling, number)
        except PatternError:
            # "#Rule: the usual one" is a remark, as long as another line states the rule.
            is_remark = line.startswith(("#", "!")) and not re.search(r"\d", spelling)
            if not is_remark:
                raise
            self._look_for_rule(line, number)
            self.describe(line[1:])

    def _read_exclamation_line(self, comment: str) -> None:
        label, colon, name = comment.partition(":")
        if colon and label.strip().lower() == "name" and self.name is None:
            self.name = name.strip()
        else:
            self.describe(comment)

    def _read_hash_line(self, line: str, number: int) -> None:
        mark = _mark_of(line)
        rest = line[2:]
        if mark == "N":
            self.name = self.name or rest.strip()
        elif mark == "P" or (mark == "R" and _POSITION.fullmatch(rest.strip())):
            self.position = _position_in(rest, number)
        elif mark == "R":
            self.set_rule(rest, number)
        elif mark in ("C", "D", "O"):
            self.describe(rest)
        elif mark != "G":  # A generation count is ignored.
            self._look_for_rule(line, number)
            self.describe(line[1:])

    def on_grid(self, store: Store, width: int, height: int) -> Store:
        """Place a drawing of this size, whose corner is at (0, 0), on its rule's grid.

        A bounded grid has (0, 0) in its middle. A drawing that fills the grid, or that would
        stick out of it, is centered as an RLE is.
        """
        rule, box = self.rule, store.bbox
        if not rule.bounded or box is None:
            return store
        fills = rule.width in (0, width) and rule.height in (0, height)
        sticks_out = not rule.holds(box.x + box.width - 1, box.y + box.height - 1)
        return store.shift(*self.corner(width, height)) if fills or sticks_out else store

    def corner(self, width: int, height: int) -> tuple[int, int]:
        """Return where Golly puts an RLE of this size that gives no position."""
        rule = self.rule
        fits_across = 0 < width <= (rule.width or width)
        fits_down = 0 < height <= (rule.height or height)
        if rule.bounded and fits_across and fits_down:
            return -(width // 2), -(height // 2)
        return rule.left, rule.top

    def pattern(self, store: Store) -> Pattern:
        if self._mentioned_rule and not self._rule_is_stated:
            line, spelling = self._mentioned_rule
            raise error_on(
                line,
                f"{quoted(spelling)} may be the rule. State it on a line above the cells, "
                "like 'Rule: B36/S23', or remove it.",
            )
        name = _printable(self.name or "")
        description = _printable("\n".join(self.comments)).strip("\n")
        return pattern_of(store, self.rule, name or None, description or None)


def _numbered_lines(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    """Yield the lines that aren't blank, stripped."""
    for first_in_batch, batch in batches(text):
        if batch.strip():
            for number, line in enumerate(batch.split("\n"), first_line + first_in_batch - 1):
                if line.strip():
                    yield number, line.strip()


def _mark_of(line: str) -> str | None:
    """Return the letter after the "#", unless it starts a word: "#Nice", "#P.S.", "#R-pent"."""
    letter = line[1:2].upper()
    rest = line[2:]
    if letter == "C" or (letter == "R" and "/" in rest):
        return letter
    if _REST_OF_A_WORD.match(rest) or (letter == "P" and _WORD_BEFORE_NUMBERS.match(rest)):
        return None
    return letter


def _position_in(text: str, line: int) -> tuple[int, int]:
    """Read the two numbers that a text starts with. No text at all is the origin."""
    words = text.strip() or "0 0"
    position = _POSITION.match(words)
    if not position:
        raise error_on(
            line, f"a position is two whole numbers, such as -7 12, not {quoted(words)}."
        )
    return integer(position["x"]), integer(position["y"])


def comment_lines(pattern: Pattern, name_mark: str, comment_mark: str) -> Iterator[str]:
    """Yield the name and description as lines that no reader or terminal takes for more."""
    name = _printable(" ".join((pattern.name or "").splitlines())).strip()
    if name:
        yield f"{name_mark}{name[:_LONGEST_LINE]}\n"
    for line in (pattern.description or "").splitlines():
        for start in range(0, max(len(line), 1), _LONGEST_LINE):
            part = _printable(line[start : start + _LONGEST_LINE])
            # A space after the mark keeps a description such as "Rule: Seeds" from being obeyed.
            gap = " " if STATED_RULE.match(comment_mark + part) else ""
            yield f"{comment_mark}{gap}{part}".rstrip() + "\n"


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)
