"""Taking off what mail, forums, Markdown and Python put around a pattern.

Lines keep their numbers, so that a message points to the line that the user sees.
"""

import html
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lifekit._base.errors import PatternError
from lifekit._io.formats.lines import after_comments, substitute
from lifekit._io.guessing import rles

_MAIL_QUOTE = re.compile(r"^(?: *+> ?)++", re.MULTILINE)
_WEB_PAGE = re.compile(r"<(?:!doctype|\?xml|html|head|body)\b", re.IGNORECASE)
_TAG = re.compile(r"<[a-z!][^<>]*+>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>\n?", re.IGNORECASE)
_OPENER = re.compile(
    r"""
      \[ (?:code|pre) \b [^][\n]*+ \]                       # a forum's tag
    | (?: < (?:code|pre|textarea) \b [^<>]*+ > )+           # HTML
    | (?: `{3,}+ | ~{3,}+ ) (?: [ ]? [a-z]++ [ ]*+ $ )?     # Markdown's fence and language
    | "{3} | '{3}                                           # a Python string
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# What ends a block, by the first character of what opens it.
_CLOSERS = {
    "[": r"(?i)\[/(?:code|pre)\]",
    "<": r"(?i)(?:</(?:code|pre|textarea)>)+",
    "`": "`{3,}",
    "~": "~{3,}",
    '"': '"{3}',
    "'": "'{3}",
}
_STRING = re.compile(r"""\s*+(?P<string>"[^"]*+"|'[^']*+'|“[^”]*+”)\s*+""")
_MOST_BLOCKS = 20


class Part(NamedTuple):
    """A text split in two, in both of which the lines keep their numbers."""

    inside: str  # what may be the pattern
    outside: str = ""


def candidates(text: str) -> Iterator[Part]:
    """Yield the parts of a text that may be the pattern: each block of code, then the whole."""
    text = _without_quoting(text)
    start, sample = after_comments(text)
    header = rles.HEADER.search(sample)
    before_rle = sample[: header.start()] if header else sample
    is_web_page = _WEB_PAGE.search(before_rle)
    if not is_web_page:
        yield from islice(_blocks(text, start, before_rle), _MOST_BLOCKS)
    if is_web_page or (_TAG.match(before_rle) and not header):
        raise PatternError(
            "This is a web page (HTML), not a pattern. Download the raw file, "
            "or copy the pattern's text from the page and use parse(text)."
        )
    yield Part(text)


def _without_quoting(text: str) -> str:
    """Undo what a mail program or Python's repr did to the whole text."""
    _, sample = after_comments(text)
    if _MAIL_QUOTE.search(sample):
        text = substitute(_MAIL_QUOTE, "", text)
    if string := _STRING.fullmatch(text):
        text = string["string"][1:-1].replace("\\r", "").replace("\\n", "\n")
    return text


def _blocks(text: str, start: int, sample: str) -> Iterator[Part]:
    """Yield the blocks of code that open in `sample`, which is the text from `start` on."""
    end = start
    while opener := _OPENER.search(sample, end - start):
        begin = start + opener.end()
        closer = re.compile(_CLOSERS[opener[0][0]]).search(text, begin)
        block = text[begin : closer.start()] if closer else text[begin:]
        end = closer.end() if closer else len(text)
        outside = text[: start + opener.start()] + " " + "\n" * block.count("\n") + text[end:]
        if opener[0].startswith("<"):
            block = html.unescape(_LINE_BREAK.sub("\n", block)).replace("\xa0", " ")
        yield Part("\n" * text.count("\n", 0, begin) + block, outside)
