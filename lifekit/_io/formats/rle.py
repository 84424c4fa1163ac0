"""Run-length encoding: comments, a header, and a body that tokens.py turns into cells.

#N Glider
x = 3, y = 3, rule = B3/S23
bo$2bo$3o!
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lifekit._base.errors import PatternError, quoted
from lifekit._io.formats import tokens
from lifekit._io.formats.canvas import Canvas, check_writable
from lifekit._io.formats.decoding import within_limit
from lifekit._io.formats.lines import error_on, line_end, line_number
from lifekit._io.formats.notes import NO_STATE_6, Notes, comment_lines
from lifekit._life.pattern import Pattern, rule_of, store_of


class _Letters(NamedTuple):
    dead: bytes
    live: bytes


_TWO_STATES = _Letters(dead=b"bB.", live=b"oOxXyYzZ")
_NUMBERED_STATES = _Letters(dead=b"b.", live=b"oA")  # A is state 1, so B would be state 2.
# History rules have 7 states and Super rules 26. The odd ones are alive.
_LETTERS_BY_STATES = {
    7: _Letters(dead=b"bB.dD", live=b"oOaAcCeE"),
    26: _Letters(dead=b"bB.DHJLNPRTVX", live=b"oACEGIKMOQSUW"),
}
_DIGITS = b"0123456789"
_IGNORED = b" \t\n\\"  # Markdown puts a backslash before $.

_MORE_CELLS = re.compile(
    r"""
    (?: .*+ \n )?? \s*+    # on the line of the "!", or on the next that isn't blank
    [0-9]*+ [bo$] [0-9bo$]*+
    [ \t]*+ (?: ! | $ )
    """,
    re.MULTILINE | re.VERBOSE,
)
_COULD_BE_CELLS = re.compile(
    r"""
      ^ x \s*+ = \s*+ [0-9]++ \s*+ ,                       # another header
    | ^ [0-9bo$.A-E]*+ ! | [bo][0-9]*+\$[0-9bo]            # another body
    | ^ (?= .* [Oo*X1-9] ) (?! \*++ $ ) [-.,;Oo*X0-9\s]++ $  # a row, but no line of stars
    """,
    re.VERBOSE,
)
_OUTPUT_LINE = re.compile(r".{0,69}\D|\d++\D")  # whole tokens, in up to 70 characters if they fit


def read(text: str, start: int, notes: Notes, size: tuple[int, int] | None = None) -> Pattern:
    """Read the body at `start`. `size` is what the header says, if there is one."""
    body, end = _body(text, start, notes)
    normalized = _normalize(body, notes, line_number(text, start))
    whole_tokens = normalized.rstrip(_DIGITS)
    canvas = Canvas()
    width, height = tokens.decode(whole_tokens, canvas)

    header_width, header_height = size or (0, 0)
    fills_box = width >= header_width and height >= header_height
    seems_complete = fills_box and whole_tokens and whole_tokens == normalized
    if end == len(text) and not seems_complete:
        raise error_on(
            line_number(text, len(text.rstrip())),
            f"the RLE is cut off in row {max(height, 1):,}, before its closing '!'. "
            "Copy or download all of it.",
        )
    end_line = line_number(text, end)
    if _MORE_CELLS.match(text, end + 1):
        raise error_on(end_line, "'!' ends the RLE here, but cells follow. Remove it or them.")
    # In a proper RLE, whatever follows the "!" is a comment, unless it looks like more cells.
    report = _COULD_BE_CELLS.search if size else bool
    notes.pass_over(text[end + 1 :], end_line, report=report)
    left, top = notes.position or notes.corner(header_width, header_height)
    return notes.pattern(canvas.store().shift(left, top))


def _body(text: str, start: int, notes: Notes) -> tuple[str, int]:
    """Return the body without the comments in it, and where its "!" or the text ends."""
    pieces: list[str] = []
    line = line_number(text, start)
    end = _end_mark(text, start)
    while True:
        comment = text.find("#", start, end)
        if comment < 0 or not text[comment - 1].isspace():
            return "".join([*pieces, text[start:end]]), end
        pieces.append(text[start:comment])
        line += pieces[-1].count("\n")
        start = line_end(text, comment)
        notes.read(text[comment:start], line)
        if end < start:  # That "!" was part of the comment.
            end = _end_mark(text, start)


def _end_mark(text: str, start: int) -> int:
    end = text.find("!", start)
    return len(text) if end < 0 else end


def _normalize(body: str, notes: Notes, first_line: int) -> bytes:
    """Return the body with nothing but digits and the tags "b", "o" and "$"."""
    two_states = _NUMBERED_STATES if "A" in body else _TWO_STATES
    dead, live = _LETTERS_BY_STATES.get(notes.states, two_states)
    if notes.states > 24:
        body = body.replace("pA", "A")  # State 25 has two letters, and is alive like state 1.
    tag_of = {code: code for code in _DIGITS + b"$"}
    tag_of |= dict.fromkeys(dead, tokens.DEAD) | dict.fromkeys(live, tokens.LIVE)
    table = bytes(tag_of.get(code, ord("?")) for code in range(256))
    codes = body.encode("ascii", "replace")
    normalized = codes.translate(table, _IGNORED)
    if b"?" in normalized:
        position = codes.index(codes.translate(None, bytes(tag_of) + _IGNORED)[0])
        line = first_line + body.count("\n", 0, position)
        raise _unknown_letter(body[position], notes, line)
    return normalized


def _unknown_letter(letter: str, notes: Notes, line: int) -> PatternError:
    if notes.states > 2 and letter in "fF":
        return error_on(line, NO_STATE_6)
    remedy = "Check the line against the original, and that the pattern ends with '!'."
    if notes.states == 2 and letter in "BCDEF":
        remedy = "If this is a LifeHistory pattern, put rule = LifeHistory in its header."
    return error_on(
        line, f"{quoted(letter)} has no meaning in an RLE of the rule {notes.rule}. {remedy}"
    )


def write(pattern: Pattern) -> Iterator[str]:
    check_writable(pattern)
    left, top, width, height = pattern.bbox or (0, 0, 0, 0)
    if pattern and (left or top or rule_of(pattern).bounded):
        yield f"#CXRLE Pos={left},{top}\n"  # Golly sees it only on the first line.
    yield from comment_lines(pattern, "#N ", "#C ")
    yield f"x = {width}, y = {height}, rule = {pattern.rule}\n"
    unfinished = ""  # The last line of a piece may have room for the start of the next.
    for piece in tokens.encode(store_of(pattern), left, top):
        *lines, unfinished = _OUTPUT_LINE.findall(unfinished + piece) or [""]
        yield "\n".join([*lines, ""])
    yield "\n".join([*_OUTPUT_LINE.findall(unfinished + "!"), ""])


def to_rle(pattern: Pattern) -> str:
    return "".join(within_limit(write(pattern)))
