"""Patterns by name: the classics, and the objects that the Life community has named.

Each classic is an RLE file in patterns/, with its name (#N), a sentence (#C), and its discoverer
and year (#O). A row of patterns/index.csv says how it behaves and what else it is called.
object-names.csv has the other objects, as apgcodes. Where both have a name, it means the classic.
"""

from __future__ import annotations

import csv
import difflib
import numbers
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lifekit._base.cells import Cell
from lifekit._base.errors import PatternError, quoted
from lifekit._base.resources import data_folder
from lifekit._io.formats import apgcode
from lifekit._io.formats.notes import Notes
from lifekit._io.formats.suffixes import advice_on_place, advice_on_text, wrong_type
from lifekit._io.guessing import rles
from lifekit._life.pattern import Pattern

if TYPE_CHECKING:
    import pandas as pd

PatternLike = Pattern | str | Iterable[Cell]

_CREDIT = re.compile(r"^#O (?P<discoverer>.*?)(?:, )?(?P<year>\d{4})?$", re.MULTILINE)


class Entry(NamedTuple):
    name: str
    category: str
    period: int | None
    pattern: Pattern


def pattern(name: str) -> Pattern:
    """Return a pattern by its name, in which case, spaces and hyphens don't count.

    `catalog()` lists the classics. Every name that `identify` gives works too.

    >>> pattern("Gosper glider gun").population
    36
    >>> pattern("long snake").population
    7
    """
    if not isinstance(name, str):
        raise wrong_type(name, 'pattern takes a name, such as "glider"')
    found = name_in_catalog(name)
    if found is None:
        raise PatternError(advice_on_place(name) or advice_on_text(name) or _not_a_name(name))
    return _read(found)


def catalog() -> pd.DataFrame:
    """Return a table of the classic patterns, indexed by the names that `pattern` takes.

    For a pattern that grows, `period` is how often its growth repeats. In `speed`, c is one
    cell a generation. `lifespan` is the generation at which a methuselah or a
    predecessor settles.

    >>> int(catalog().loc["pulsar", "period"])
    3
    """
    import pandas as pd

    table = pd.DataFrame([_facts(name) for name in _index()]).set_index("name")
    return table.astype(dict.fromkeys(["period", "lifespan", "year"], "Int64"))


def as_pattern(p: PatternLike) -> Pattern:
    """Return a Pattern, a catalog name or (x, y) cells as a Pattern."""
    if isinstance(p, Pattern):
        return p
    if p is None or isinstance(p, numbers.Number | range):
        raise PatternError(
            f"The first argument is the pattern, not {quoted(p)}. Give a catalog name, a Pattern "
            'or (x, y) cells there, as in history("glider", 100).'
        )
    return pattern(p) if isinstance(p, str) else Pattern(p)


def name_in_catalog(spelling: str) -> str | None:
    return _names().get(_key(spelling))


def entries() -> list[Entry]:
    """Return the catalog without pandas."""
    return [
        Entry(name, row["category"], _number(row["period"]), _read(name))
        for name, row in _index().items()
    ]


@cache
def _index() -> dict[str, dict[str, str]]:
    with (data_folder("patterns") / "index.csv").open(encoding="utf-8", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


@cache
def named_objects() -> dict[str, dict[str, str]]:
    """Return the rows of object-names.csv by name. Each has an `apgcode`, and `also` more names."""
    lines = Path(__file__).with_name("object-names.csv").read_text("utf-8").splitlines()
    rows = csv.DictReader(line for line in lines if not line.startswith("#"))
    return {row["name"]: row for row in rows}


@cache
def _names() -> dict[str, str]:
    """Map the key of each name and alias to the name. The classics come first."""
    aliases = {name: row["aliases"] for name, row in _index().items()}
    aliases |= {name: row["also"] for name, row in named_objects().items() if name not in aliases}
    names: dict[str, str] = {}
    for name, others in aliases.items():
        for spelling in filter(None, [name, *others.split(";")]):
            names.setdefault(_key(spelling), name)
    return names


def _key(name: str) -> str:
    """Return a name without case, spaces, apostrophes or any kind of hyphen."""
    key = re.sub("[_‐-—]", "-", name.lower().strip())
    # What stands between digits counts, or the pasted pairs "1 2" and "3 4" would name 1-2-3-4.
    return re.sub(r"(?<!\d)[\s'’-]|[\s'’-](?!\d)", "", key)


def _text(name: str) -> str:
    return (data_folder("patterns") / f"{name}.rle").read_text(encoding="utf-8")


@cache
def _read(name: str) -> Pattern:
    if name in _index():
        return rles.read(_text(name), Notes())
    return apgcode.read(f"#N {name}\n{named_objects()[name]['apgcode']}", Notes())


def _number(text: str | None) -> int | None:
    return int(text) if text else None


def _facts(name: str) -> dict[str, object]:
    row = _index()[name]
    p = _read(name)
    credit = _CREDIT.search(_text(name))
    discoverer, year = credit.groups() if credit else (None, None)
    assert p.bbox and p.description
    return {
        "name": name,
        "category": row["category"],
        "population": p.population,
        "width": p.bbox.width,
        "height": p.bbox.height,
        "period": _number(row["period"]),
        "speed": row["speed"] or None,
        "lifespan": _number(row["lifespan"]),
        "rule": p.rule,
        "discoverer": discoverer or None,
        "year": _number(year),
        "description": p.description.partition("\n")[0],
    }


def _not_a_name(name: str) -> str:
    guesses = [f'"{guess}"' for guess in _similar_names(name)[:3]]
    hint = f" Did you mean {' or '.join(guesses)}?" if guesses else ""
    return f"The catalog has no pattern named {quoted(name)}.{hint} catalog() lists the classics."


def _similar_names(spelling: str) -> list[str]:
    """Return the names that are spelled alike, that contain the spelling, or that it contains."""
    key = _key(spelling)[:100]
    close = difflib.get_close_matches(key, _names(), cutoff=0.7)
    close += [other for other in _names() if len(key) > 2 and key in other]
    close += [other for other in _names() if len(other) > 3 and other in key]
    return list(dict.fromkeys(_names()[other] for other in close))
