"""The words and numbers that go with a picture."""

import html
import unicodedata
from decimal import Decimal

from lifekit._base.box import Box
from lifekit._base.rule import LIFE
from lifekit._life.pattern import Pattern, rule_of
from lifekit._life.storage import Store

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def one_line(text: object, most: int = 48) -> str:
    """Return a user's text as one short line, without control characters."""
    line = " ".join(str(text).split())
    line = "".join(c for c in line if not unicodedata.category(c).startswith("C"))
    return line if len(line) <= most else line[: most - 1] + "…"


def text_width(line: str) -> int:
    """Return the width of a line in ordinary letters. Chinese ones, say, are twice as wide."""
    return sum(2 if unicodedata.east_asian_width(c) in ("W", "F") else 1 for c in line)


def image_tag(kind: str, base64: str, words: str, width: int | None = None) -> str:
    """Return the HTML of a picture of some MIME type, with the words that a screen reader says."""
    size = f' width="{width}"' if width else ""
    return f'<img alt="{html.escape(words)}" src="data:{kind};base64,{base64}"{size}>'


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_RAISED)


def scientific(n: int, digits: int) -> str:
    """Return n as in 1.5×10¹². It starts with ≈ if it had to be rounded to so many digits."""
    # Python refuses to format a very long int, but it formats a Decimal of any length.
    text = f"{Decimal(abs(n)):.{digits - 1}e}"
    mantissa, exponent = text.split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    about = "" if Decimal(text) == abs(n) else "≈"
    sign = "−" if n < 0 else ""
    factor = "" if mantissa == "1" else f"{mantissa}×"
    return about + sign + factor + power_of_ten(int(exponent))


def number(n: int, most: int = 13) -> str:
    """Return n in full if it has at most so many digits, and else as a power of ten."""
    return f"{n:,}".replace("-", "−") if abs(n) < 10**most else scientific(n, 3)


def cell_count(p: Pattern | Store, most: int = 13) -> str:
    """Return the population in words, in full if it has at most so many digits."""
    if p.population == 0:
        return "no live cells"
    if p.population == 1:
        return "1 cell"
    return f"{number(p.population, most)} cells"


def _size(p: Pattern) -> str:
    """Return, say, "5 cells in 3 × 3"."""
    if p.bbox is None:
        return cell_count(p)
    # A longer side is written as 1.5×10⁷, and another × beside that would confuse.
    by = "×" if max(p.bbox.width, p.bbox.height) < 10**7 else "by"
    width, height = number(p.bbox.width, 7), number(p.bbox.height, 7)
    return f"{cell_count(p)} in {width} {by} {height}"


def zoomed_out(view: Box, closest: Box) -> str:
    """Say how much wider a view is than the closest of those beside it."""
    tenths = -(-10 * view.width // closest.width)  # Rounded up, so that it is never "1×".
    if tenths >= 10**5:  # A longer number wouldn't fit under a small picture.
        return "zoomed far out"
    times = f"{tenths / 10:g}" if tenths < 100 else number(tenths // 10)
    return f"zoomed out {times}×"


def caption(p: Pattern) -> str:
    """Return the size, and the rule unless it is Life on the infinite grid."""
    return _size(p) if rule_of(p) == LIFE else f"{_size(p)}, rule {p.rule}"
