"""The usual name of an object.

What repeats is known by its apgcode, which is the same in every phase, place and orientation. The
code is looked up in the catalog, and then in object-names.csv, which has LifeWiki's names for Life.

What doesn't repeat, such as a gun or a methuselah, has no apgcode. It is known by its shape, and
only under the rule that the catalog has it in, since under another it would be something else.
"""

from __future__ import annotations

import math
import sys
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from lifekit._analysis.clusters import Cluster, unwrap
from lifekit._analysis.cycles import LONGEST_PERIOD, find_cycle
from lifekit._analysis.naming import REPEATING_CATEGORIES, Species, catalog_entries, species_of
from lifekit._base.box import bounding_box
from lifekit._base.cells import Cell
from lifekit._base.rule import LIFE, Rule
from lifekit._io.catalog import PatternLike, as_pattern, entries, named_objects
from lifekit._io.formats import apgcode
from lifekit._io.reading import parse
from lifekit._life.canonical import canonical_cells
from lifekit._life.pattern import Pattern, rule_of

# Nothing that repeats and has a name is nearly this large, so a larger pattern isn't run at all.
_MAX_CELLS = 1_000
_MAX_SIDE = 1_000

_CODES_WITHOUT_CELLS = ("ov_", "yl", "zz_")  # for oversize objects, and for kinds of growth


def identify(p: PatternLike | float | None) -> str | None:
    """Return the usual name of a pattern or an apgcode, or None if it has none.

    The phase, the place and the orientation don't count. A missing value gives None, so
    `table["apgcode"].map(identify)` names the rows of a `census` or of `objects`.

    >>> identify([(0, 0), (1, 0), (1, 1), (2, 1), (1, 2)])
    'r-pentomino'
    >>> identify("xs7_3lo")
    'Long snake'
    """
    if _is_missing(p):
        return None
    if isinstance(p, str) and apgcode.recognizes(p):
        return _name_of_code(p.strip())
    pattern = as_pattern(p)  # type: ignore[arg-type]  # It explains what is wrong with a number.
    rule = rule_of(pattern)
    species = _species(pattern)
    return name_of_species(species, rule) if species else name_of_shape(pattern, rule)


def _is_missing(value: object) -> bool:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return True
    pandas = sys.modules.get("pandas")  # Its NA can't be here unless it has been imported.
    return pandas is not None and value is pandas.NA


def _name_of_code(code: str) -> str | None:
    if code.lower().startswith(_CODES_WITHOUT_CELLS):
        return None
    pattern = parse(code, format="apgcode")
    species = _species(pattern)
    if species is None:
        return None
    # A code from another rule's census may hold cells that have another period in Life.
    prefix, _, _ = species.apgcode.partition("_")
    return name_of_species(species, rule_of(pattern)) if f"{prefix}_" in code.lower() else None


# What repeats


def _species(p: Pattern) -> Species | None:
    """Return what a whole pattern is, if it repeats and is small enough to have a name."""
    if not 0 < p.population <= _MAX_CELLS:
        return None
    rule = rule_of(p)
    box = bounding_box(unwrap(p.cells, rule))
    assert box
    if max(box.width, box.height) > _MAX_SIDE:
        return None
    placed = find_cycle(Cluster.of(p.cells), rule, LONGEST_PERIOD)
    return species_of(placed.cycle) if placed else None


def name_of_species(species: Species, rule: Rule) -> str | None:
    entry = catalog_entries(species.period).get(species.apgcode)
    if entry:
        return entry.name
    return _lifewiki_names().get(species.apgcode) if rule.unbounded == LIFE else None


@cache
def _lifewiki_names() -> dict[str, str]:
    return {row["apgcode"]: name for name, row in named_objects().items()}


# What doesn't


def name_of_shape(cells: Pattern | Collection[Cell], rule: Rule) -> str | None:
    """Return the name of the catalog's pattern that these cells are, in some orientation."""
    population = cells.population if isinstance(cells, Pattern) else len(cells)
    candidates = _catalog_shapes().get((rule.unbounded, population))
    if not candidates:
        return None
    shape = canonical_cells(unwrap(list(cells), rule), rule.unbounded)
    for name, candidate in candidates:
        if _canonical(candidate, rule.unbounded) == shape:
            return name
    return None


@cache
def _catalog_shapes() -> dict[tuple[Rule, int], list[tuple[str, frozenset[Cell]]]]:
    """Return the names and cells of the patterns that don't repeat, by rule and population."""
    shapes = defaultdict(list)
    for entry in entries():
        if entry.category in REPEATING_CATEGORIES:
            continue
        rule = rule_of(entry.pattern)
        phases = [entry.pattern.cells]
        if entry.category == "gun" and entry.period:  # It is known all through its first period.
            for _ in range(entry.period - 1):
                phases.append(frozenset(rule.step(phases[-1])))
        for cells in phases:
            shapes[rule, len(cells)].append((entry.name, cells))
    return shapes


_canonical = cache(canonical_cells)
