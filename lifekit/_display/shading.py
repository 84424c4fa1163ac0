"""How every picture shades its cells, and what `color=` means. It needs only NumPy.

A picture is an array of *squares*. Each is 2**zoom cells wide, so at zoom 0 it is a single cell.
A square is one byte, which a palette turns into a color:

    16 × its kind, which is its place in the legend  +  its strength, from 0 (empty) to FULL

The strength grows with the share of the square that is alive. A square that holds several kinds
shows the first, and one that holds several states shows the commonest. Kinds are worked out on the
cells, not on the pixels, so they are exact in any view, however it moves.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifekit._base.box import Box
from lifekit._base.errors import PatternError, quoted
from lifekit._display import colors
from lifekit._life.storage import EMPTY, Store, combine

Squares = NDArray[np.uint8]

FULL = 15
BYTES_PER_KIND = FULL + 1
_FAINTEST = 6  # the strength of a square with any live cell, so that a lone glider is never lost
_SAMPLE = 2000  # live squares, from which the density of a full one is judged
_HEX = re.compile("#[0-9a-f]{6}")


class Kind(NamedTuple):
    """One entry of a legend, with its color on light paper and on dark."""

    label: str
    light: str
    dark: str

    def ink(self, dark: bool) -> str:
        return self.dark if dark else self.light


# Within each, the colors differ in lightness too, for color-blind viewers and for gray print.
OVER_TIME = {
    "changes": (
        Kind("just born", "#009e73", "#14b184"),
        Kind("just died", "#f7b98b", "#94480f"),
        Kind("survived", colors.LIGHT.live, colors.DARK.live),
    ),
    "age": (
        Kind("age 1", "#f2bd1d", "#4f58dc"),
        Kind("2–3", "#ec7d2c", "#c9639a"),
        Kind("4–7", "#cb4172", "#f59a45"),
        Kind("8–15", "#5f36a6", "#f7d84e"),
        Kind("16+", "#0d2440", "#f8fbff"),
    ),
    "trail": (
        Kind("alive", colors.LIGHT.live, colors.DARK.live),
        Kind("has been alive", "#9cc7ea", "#35618c"),
    ),
}

_DOUBLINGS = len(OVER_TIME["age"]) - 1  # from the youngest kind of age to the oldest

# How many frames, counting itself, decide a frame's colors. A trail needs them all.
MEMORY = {"changes": 2, "age": 2**_DOUBLINGS}


def as_color(color: Any) -> str | None:
    """Check a `color=` argument. Return None, a key of OVER_TIME, or "#rrggbb" or "#rrggbbaa"."""
    if color is None:
        return None
    if isinstance(color, str) and (color in OVER_TIME or _HEX.fullmatch(color)):
        return color  # These are known without matplotlib, which is slow to import.
    from matplotlib.colors import to_hex

    try:
        text = to_hex(color, keep_alpha=True)
    except (TypeError, ValueError):
        raise PatternError(
            'color is "changes", "age", "trail", or a matplotlib color such as "crimson" or '
            f'"#0072b2", not {quoted(color)}.'
        ) from None
    return text[:7] if text.endswith("ff") else text


def kinds(color: str | None) -> tuple[Kind, ...]:
    """Return the kinds of square in a picture. Two or more need a legend."""
    if color is None:
        return (Kind("alive", colors.LIGHT.live, colors.DARK.live),)
    if color in OVER_TIME:
        return OVER_TIME[color]
    return (Kind("alive", color, color),)


@dataclass(frozen=True, eq=False)
class Coloring:
    """A frame's cells, and what its color has to know about the frames before it.

    Begin with `Coloring(color, cells)`, and call `then` with each later frame that is shown.
    """

    color: str | None
    cells: Store
    # The cells of the frame before, or for a trail those of every frame before.
    _before: Store | None = None
    # For ages: entry i has, for each of the last 2**i frames, its cells of age 2**i or more.
    _recent_ages: tuple[tuple[Store, ...], ...] = ((),) * _DOUBLINGS

    def then(self, cells: Store) -> "Coloring":
        """Return the coloring of the next frame. This one stays valid."""
        if self.color == "trail":
            return Coloring(self.color, cells, self.drawn[-1])
        if self.color != "age":
            return Coloring(self.color, cells, self.cells)
        recent_ages = []
        for i, earlier in enumerate(self._recent_ages):
            frames = (*earlier, self._ages[i])
            recent_ages.append(frames[-(2**i) :])
        return Coloring(self.color, cells, None, tuple(recent_ages))

    @cached_property
    def drawn(self) -> list[Store]:
        """The cells that a picture marks: the live ones, and then those of the past, if any."""
        before = self.cells if self._before is None else self._before
        if self.color == "trail":
            return [self.cells, combine(before, "|", self.cells)]
        if self.color == "changes":
            return [self.cells, before]
        return [self.cells]

    @cached_property
    def _survivors(self) -> Store:
        now, before = self.drawn
        return combine(now, "&", before)

    @cached_property
    def _ages(self) -> list[Store]:
        """Entry i has the cells of age 2**i or more."""
        ages = [self.cells]
        for i, earlier in enumerate(self._recent_ages):
            # A cell's age is 2n or more if it is n or more now, and was so n frames ago.
            enough_frames = len(earlier) == 2**i
            ages.append(combine(ages[-1], "&", earlier[0]) if enough_frames else EMPTY)
        return ages

    def squares(self, box: Box, zoom: int) -> Squares:
        """Return the picture of a box, indexed [y, x]. Its last squares may reach past the box."""
        densities = self._density_of_each_kind(box, zoom)
        layers = [_shades(density, kind, zoom) for kind, density in enumerate(densities)]
        picture = layers.pop()
        for layer in reversed(layers):
            picture *= layer == 0  # A mask is several times quicker here than np.where.
            picture += layer
        return picture

    def _density_of_each_kind(self, box: Box, zoom: int) -> list[NDArray[Any]]:
        """Subtracting densities is quicker than subtracting the sets of cells."""
        if self.color == "changes":
            now, before = (_density(cells, box, zoom) for cells in self.drawn)
            survived = _density(self._survivors, box, zoom)
            return [now - survived, before - survived, survived]
        if self.color == "age":
            at_least = [_density(cells, box, zoom) for cells in self._ages]
            return [younger - older for younger, older in pairwise(at_least)] + at_least[-1:]
        return [_density(cells, box, zoom) for cells in self.drawn]


class StateColoring(NamedTuple):
    """A frame whose cells have states. It has the cells of each, in the order of the legend."""

    layers: Sequence[Store]

    def squares(self, box: Box, zoom: int) -> Squares:
        """Return the picture of a box, as `Coloring.squares` does."""
        densities = np.array([_density(cells, box, zoom) for cells in self.layers])
        shades = _shades(densities.sum(axis=0), 0, zoom)
        commonest = densities.argmax(axis=0).astype(np.uint8)
        picture: Squares = shades + BYTES_PER_KIND * commonest
        return picture


AnyColoring = Coloring | StateColoring


def _density(cells: Store, box: Box, zoom: int) -> NDArray[Any]:
    """Return the share of each square that is alive."""
    return cells.density(box, zoom) if zoom else cells.array(box)


def _shades(density: NDArray[Any], kind: int, zoom: int) -> Squares:
    """Return the bytes of squares of one kind."""
    live = density > 0
    first_byte = BYTES_PER_KIND * kind
    shades: Squares = live.astype(np.uint8) * np.uint8(first_byte + FULL)
    if zoom and live.any():
        places = np.flatnonzero(live)
        densities = density.take(places)
        # The densest tenth is full, because against a solid square every real pattern is pale.
        sample = np.sort(densities[:: 1 + len(densities) // _SAMPLE])
        full = sample[len(sample) * 9 // 10]
        share = np.minimum(densities, full) / full
        strength = _FAINTEST + (FULL - _FAINTEST) * share
        # Left to `put`, the floats would be converted one at a time, which is slow.
        shades.put(places, (first_byte + strength + 0.5).astype(np.uint8))
    return shades


def aligned(box: Box, zoom: int) -> Box:
    """Widen a box to whole squares that keep their places as it moves, so nothing shimmers."""
    side = 2**zoom
    left = box.x - box.x % side
    top = box.y - box.y % side
    right = box.x + box.width
    bottom = box.y + box.height
    right += -right % side
    bottom += -bottom % side
    return Box(left, top, right - left, bottom - top)


def palette(kinds: Sequence[Kind], dark: bool) -> NDArray[np.uint8]:
    """Return the red, green, blue and opacity of each byte of a picture."""
    inks = [list(colors.channels(kind.ink(dark))) for kind in kinds]
    table = np.repeat(np.array(inks, np.uint8), BYTES_PER_KIND, axis=0)
    strengths = np.arange(len(table)) % BYTES_PER_KIND
    table[:, 3] = table[:, 3] * strengths // FULL
    return table
