"""save: from a file's suffix to the writer of one format."""

from __future__ import annotations

import os
import warnings
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from lifekit._base.errors import PatternError, quoted
from lifekit._base.rule import LIFE
from lifekit._io.atomic import replace_file
from lifekit._io.catalog import PatternLike, as_pattern
from lifekit._io.formats import coordinates, macrocell, plaintext, rle
from lifekit._io.formats.decoding import USE_MACROCELL, within_limit
from lifekit._io.formats.suffixes import FORMAT_OF_SUFFIX
from lifekit._life.pattern import Pattern, rule_of

_WRITERS: dict[str, Callable[[Pattern], Iterator[str]]] = {
    "rle": rle.write,
    "plaintext": plaintext.write,
    "life106": partial(coordinates.write, header="#Life 1.06", separator=" "),
    "macrocell": macrocell.write,
    "coordinates": coordinates.write,
}
_FORMATS_WITH_A_RULE = ("rle", "macrocell")


def save(p: PatternLike, path: str | os.PathLike[str]) -> None:
    """Write a pattern to a file. If that fails, a file that was there stays as it was.

    The suffix picks the format: .rle, .mc (macrocell), .cells or .txt (a drawing), .lif (Life
    1.06) or .csv. Add .gz to compress. Only .rle and .mc keep the position, the rule, the name
    and the description all together.

    >>> save("glider", "glider.cells")
    >>> print(Path("glider.cells").read_text().splitlines()[-1])
    OOO
    """
    if not isinstance(path, str | os.PathLike):
        raise PatternError(
            f'The pattern comes first, as in save(p, "glider.rle"), and {quoted(path)} is no path. '
            "For text to write yourself, use p.to_rle()."
        )
    name = os.fsdecode(path)
    zipped = name.lower().endswith(".gz")
    format = FORMAT_OF_SUFFIX.get(Path(name[:-3] if zipped else name).suffix.lower())
    if format is None:
        raise PatternError(
            f"The suffix picks the format, and {quoted(name)} has none that save writes. End the "
            f"name in one of {', '.join(FORMAT_OF_SUFFIX)}, with or without .gz after it. "
            'For a picture, use show(p).figure.savefig("p.png"). '
            'For a film, use animate(p, 100).save("p.gif"). '
            'For a web page, use explore(p).save("p.html").'
        )
    pattern = as_pattern(p)
    for warning in _losses(pattern, format):
        warnings.warn(f"{quoted(name)} {warning}", stacklevel=2)
    remedy = macrocell.TOO_BIG if format == "macrocell" else USE_MACROCELL
    pieces = within_limit(_WRITERS[format](pattern), remedy)
    replace_file(name, _zipped(pieces) if zipped else pieces)


def _losses(pattern: Pattern, format: str) -> Iterator[str]:
    """Say what would be lost, here or in Golly, by saving a pattern in this format."""
    if rule_of(pattern) != LIFE and format not in _FORMATS_WITH_A_RULE:
        yield (
            f"can't hold the rule {pattern.rule}, and will load as {LIFE}. "
            "Save as .rle or .mc to keep the rule."
        )
    x, y, width, height = pattern.bbox or (0, 0, 0, 0)
    if format in ("rle", "life106") and max(-x, -y, x + width, y + height) > 2**31:
        yield (
            "has coordinates past 32 bits, which Golly will wrap around. "
            "lifekit reads them exactly. For Golly, save as .mc."
        )


def _zipped(pieces: Iterator[str]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=31)  # This value asks for gzip's header.
    for piece in pieces:
        yield packer.compress(piece.encode())
    yield packer.flush()
