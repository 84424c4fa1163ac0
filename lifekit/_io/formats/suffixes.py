"""What a file's name says about it, and whether a value is a name or something else."""

import os
import re

from lifekit._base.errors import PatternError, quoted
from lifekit._life.pattern import Pattern

FORMAT_OF_SUFFIX = {
    ".rle": "rle",
    ".cells": "plaintext",
    ".txt": "plaintext",
    ".lif": "life106",
    ".life": "life106",
    ".mc": "macrocell",
    ".csv": "coordinates",
}
_ALSO_READ = [".gz", ".tsv", ".json", ".jsonl", ".png", ".gif", ".bmp", ".jpg", ".jpeg"]
_SUFFIXES = (*FORMAT_OF_SUFFIX, *_ALSO_READ)
_LONGEST_PATH = 1000
NO_DOWNLOADS = "lifekit doesn't download. Save the file from your browser, and use load(path)."
RAW_STRING = (
    "Python reads \\t or \\n as one special character, so type a Windows path as a raw string: "
    'r"C:\\temp\\new.rle".'
)

_PATH = re.compile(
    rf"""
      .* \w (?:{"|".join(map(re.escape, _SUFFIXES))})
    | [.~]* / \w .*     # /home/ada, ../glider or ~/glider
    | [a-z]:\\ \w .*    # a Windows drive
    """,
    re.IGNORECASE | re.VERBOSE,
)
ADDRESS = re.compile(r"\s*+(?:https?://|www\.)\S++\s*+")
_SIGN_OF_A_PATTERN = re.compile(r"[\n$!=]|^x[spq]\d+_")  # rows, an RLE's marks, or an apgcode
_CONTROL_CHARACTER = re.compile("[\0-\r\x80-\x9f]")


def looks_like_a_path(text: str) -> bool:
    if len(text) >= _LONGEST_PATH or "$" in text or "!" in text:
        return False
    return bool(_PATH.fullmatch(text.strip()))


def advice_on_place(value: object) -> str | None:
    """Say how to open a value that only tells where a pattern is."""
    if isinstance(value, str) and ADDRESS.fullmatch(value):
        return NO_DOWNLOADS
    is_path = isinstance(value, str) and looks_like_a_path(value)
    if is_path or isinstance(value, os.PathLike) or hasattr(value, "read"):
        return f"{quoted(value)} is a file. Open it with load(path)."
    return None


def advice_on_text(text: str) -> str | None:
    """Say how to read a string that holds a pattern, and doesn't name one."""
    is_a_name = text.lower().endswith(_SUFFIXES)
    if not is_a_name and _SIGN_OF_A_PATTERN.search(text.strip()[:_LONGEST_PATH]):
        return f"{quoted(text)} may be a pattern's text, and not its name. Use parse(text)."
    return None


def wrong_type(value: object, wanted: str) -> PatternError:
    """Return the error for a value that isn't text. `wanted` is like "parse takes text"."""
    if isinstance(value, Pattern):
        return PatternError(f"{wanted}, and that is a Pattern already. Use it as it is.")
    return PatternError(
        advice_on_place(value)
        or f"{wanted}, not {quoted(value)}. Use Pattern(cells) for (x, y) cells, "
        'Pattern.from_array(grid) for a grid, or parse("\\n".join(rows)) for rows of text.'
    )


def check_backslashes(name: str) -> None:
    """Refuse a Windows path in which Python took a backslash and a letter for an escape."""
    new_part = os.path.basename(name) if os.path.isdir(os.path.dirname(name)) else name
    if _CONTROL_CHARACTER.search(new_part.rstrip()) and not os.path.exists(name):
        raise PatternError(f"Can't open {quoted(name)}. {RAW_STRING}")
