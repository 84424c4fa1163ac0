"""What an object is: its kind, its apgcode, and its name in a census.

An apgcode is a prefix, such as xp2 for an oscillator of period 2, and the text of one phase in one
orientation. The canonical one is the shortest, and then the first in the alphabet, among all the
phases and all the orientations that the rule treats alike.
"""

from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from lifekit._analysis.clusters import Cluster, unwrappings
from lifekit._analysis.cycles import Cycle, find_cycle
from lifekit._base.limits import MAX_OBJECT_CELLS
from lifekit._base.neighborhoods import Symmetry
from lifekit._base.rule import LIFE
from lifekit._io.catalog import Entry, entries
from lifekit._io.formats.apgcode import encode
from lifekit._life.canonical import canonical_cells
from lifekit._life.pattern import rule_of

REPEATING_CATEGORIES = ("still life", "oscillator", "spaceship", "constellation", "tagalong")

# An object that fills a torus evenly can be cut open in very many ways. These bound the tries.
_MAX_CELLS_TO_UNWRAP = 20_000  # in all the ways that are tried for one phase
_MAX_SHAPES_TO_FREE = 32  # that are tried on the infinite grid


class Species(NamedTuple):
    """What an object is, wherever it lies and in whatever phase."""

    name: str
    apgcode: str
    kind: str
    period: int


@lru_cache(maxsize=20_000)
def species_of(cycle: Cycle) -> Species:
    """The name is the apgcode, unless the catalog lists the object under its very kind."""
    kind = kind_of(cycle.period, cycle.moves)
    code = _apgcode(cycle)
    entry = catalog_entries(cycle.period).get(code)
    name = entry.name if entry and entry.category == kind else code
    return Species(name, code, kind, cycle.period)


def kind_of(period: int, moves: bool) -> str:
    if moves:
        return "spaceship"
    return "still life" if period == 1 else "oscillator"


def speed_in_words(period: int, dx: int, dy: int) -> str:
    """Return a spaceship's speed, such as "c/4 diagonal"."""
    short, long = sorted([abs(dx), abs(dy)])
    if 0 < short < long:
        return f"({long},{short})c/{period} oblique"
    cells, generations = Fraction(long, period).as_integer_ratio()
    numerator = "c" if cells == 1 else f"{cells}c"
    denominator = "" if generations == 1 else f"/{generations}"
    direction = "diagonal" if short else "orthogonal"
    return f"{numerator}{denominator} {direction}"


def is_oversize(cycle: Cycle) -> bool:
    """Whether a cycle has too many cells, over all its phases, to be split or spelled out."""
    return sum(cycle.populations) > MAX_OBJECT_CELLS


def _apgcode(cycle: Cycle) -> str:
    if is_oversize(cycle):
        return f"ov_{_prefix(cycle)}"
    shapes = _shapes_of(cycle)
    if cycle.rule.torus:
        # It may be an ordinary object that all but fills the torus, and so was found on it.
        for shape in shapes[:_MAX_SHAPES_TO_FREE]:
            free = find_cycle(Cluster(shape), cycle.rule.unbounded, cycle.period)
            if free and sorted(free.cycle.populations) == sorted(cycle.populations):
                return _apgcode(free.cycle)
    texts = [_best_text(shape, cycle.rule.symmetries) for shape in shapes]
    return f"x{_prefix(cycle)}_{min(texts, key=_shortest_then_first)}"


def _shapes_of(cycle: Cycle) -> list[bytes]:
    """Return each phase, cut open if it is on a torus, in the same order from any start."""
    rule = cycle.rule
    shapes = set()
    for phase in cycle.phases():
        # There may be too many cuts to try, so they are taken from a standard place.
        cuts = unwrappings(canonical_cells(phase, rule) if rule.torus else phase, rule)
        for cells in islice(cuts, 1 + _MAX_CELLS_TO_UNWRAP // len(phase)):
            shapes.add(Cluster.of(cells).shape)
    return sorted(shapes)


def _prefix(cycle: Cycle) -> str:
    if cycle.moves:
        return f"q{cycle.period}"
    return f"s{cycle.start.population}" if cycle.period == 1 else f"p{cycle.period}"


@lru_cache(maxsize=2_000)
def _best_text(shape: bytes, symmetries: tuple[Symmetry, ...]) -> str:
    cells = Cluster(shape).cells()
    texts = [encode([symmetry.apply(x, y) for x, y in cells]) for symmetry in symmetries]
    return min(texts, key=_shortest_then_first)


def _shortest_then_first(text: str) -> tuple[int, str]:
    return len(text), text


@cache
def catalog_entries(period: int) -> dict[str, Entry]:
    """Return the catalog's patterns that repeat under Life with this period, by apgcode."""
    by_code = {}
    for entry in entries():
        repeats = entry.category in REPEATING_CATEGORIES and entry.period == period
        if repeats and rule_of(entry.pattern) == LIFE:
            placed = find_cycle(Cluster.of(entry.pattern.cells), LIFE, period)
            assert placed
            by_code[_apgcode(placed.cycle)] = entry
    return by_code
