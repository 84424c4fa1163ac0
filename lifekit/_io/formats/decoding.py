"""From the bytes of a file to text with plain spaces and one kind of line end."""

import gzip
import io
import locale
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any

from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._base.limits import MAX_FILE_BYTES
from lifekit._base.rule import full_width_to_ascii
from lifekit._io.formats.lines import substitute

USE_MACROCELL = "Use a macrocell (.mc) file, which stores each repeated part once."

_GZIP = b"\x1f\x8b"
_PLAIN_CHARACTERS = {
    **dict.fromkeys("\r\v\u2028\u2029", "\n"),
    **dict.fromkeys("\f\xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
    **dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufeff", ""),
}
_LINE = re.compile(".+")
_FULL_WIDTH = re.compile("[！-～。]")
_REMARK_MARK = re.compile(
    r"""
    \s*+
    (?! [#!]rule | \#[PR]\b | \#life | \#cxrle )    # A rule or a position is no remark.
    (?: ! (?:name:)?
      | \#[A-Z]? (?= .* [^\W_] )    # Without a letter or a digit, it is a row drawn with "#".
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A description is saved with any text after its "!", even a rule in full-width letters.
_DESCRIPTION_MARK = re.compile(r"!(?!rule\s*+[=:]|name)", re.IGNORECASE)


def check_size(size: int, remedy: str = USE_MACROCELL) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(
            f"The text is past the limit of {MAX_FILE_BYTES // 10**6} MB, uncompressed. {remedy}"
        )


def within_limit(pieces: Iterable[str], remedy: str = USE_MACROCELL) -> Iterator[str]:
    """Pass on the pieces of a text, unless it grows too long to be read again."""
    size = 0
    for piece in pieces:
        size += len(piece.encode())
        check_size(size, remedy)
        yield piece


def read_all(file: IO[Any] | gzip.GzipFile) -> Any:
    """Return the rest of a text or binary file, giving up as soon as it is past the limit."""
    pieces: list[Any] = []
    size = 0
    while piece := file.read(1 << 20):
        size += len(piece)
        check_size(size)
        pieces.append(piece)
    return b"".join(pieces) if isinstance(piece, bytes) else "".join(pieces)


def as_text(content: str | bytes, encoding: str | None = None) -> str:
    """Return what a file or a paste holds, as text whose lines end in a newline alone."""
    check_size(len(content))
    if isinstance(content, bytes):
        content = _decoded(unzipped(content), encoding)
    text = content.rstrip("\0\x1a")  # These are padding, and DOS's mark for the end of a file.
    if "\0" in text:
        if set(text[0:100:2]) == {"\0"} or set(text[1:100:2]) == {"\0"}:
            raise PatternError(
                "This may be UTF-16 without a byte-order mark, since every other byte is zero. "
                'Load it with encoding="utf-16-le" or "utf-16-be".'
            )
        raise PatternError(
            "This file isn't plain text. Save a workbook or a document as CSV or as plain text, "
            "and unpack a zip or another archive. lifekit reads pictures in PNG, GIF, BMP or JPEG, "
            "so convert any other kind, such as a phone's HEIC."
        )
    return _normalize(text)


def _normalize(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    for odd, plain in _PLAIN_CHARACTERS.items():
        if odd in text:
            text = text.replace(odd, plain)
    # U+0085 ends lines on mainframes. Beside ordinary line ends, it is a misread "…".
    is_one_line = text.find("\n", 0, -1) < 0
    if is_one_line:
        text = text.replace("\x85", "\n")
    if not text.isascii() and _FULL_WIDTH.search(text):
        text = substitute(_LINE, _fold_full_width, text)
    return text


def _fold_full_width(found: re.Match[str]) -> str:
    """Turn a line's full-width characters into ASCII, but not in a remark or a field of words."""
    line = found[0]
    narrow = full_width_to_ascii(line)
    mark = _DESCRIPTION_MARK.match(line) or _REMARK_MARK.match(narrow)
    if mark:
        return mark[0] + line[mark.end() :]
    has_fields_of_words = "," in line and not narrow.isascii()
    return line if has_fields_of_words else narrow


def unzipped(content: bytes) -> bytes:
    """Undo gzip, if it was applied."""
    if not content.startswith(_GZIP):
        return content
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            return bytes(read_all(file))
    except (OSError, EOFError, zlib.error):
        raise PatternError("This gzip file is damaged or cut off. Download it again.") from None


def _decoded(content: bytes, encoding: str | None) -> str:
    if encoding is not None:
        try:
            return content.decode(encoding)
        except (LookupError, TypeError, ValueError):
            raise PatternError(
                f"The text can't be read with encoding={quoted(encoding)}. Name the one it was "
                'saved in, such as "gbk", "shift_jis" or "cp1251", or leave encoding out.'
            ) from None
    if not content:  # beautifulsoup4 4.13.0 would give the text "b''".
        return ""
    from bs4 import UnicodeDammit  # It takes a while to import, and only files need it.

    usual_encodings = ["utf-8", locale.getencoding(), "cp1252"]
    return UnicodeDammit(content, user_encodings=usual_encodings).unicode_markup or ""
