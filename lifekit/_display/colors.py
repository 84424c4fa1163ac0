"""The colors of every picture, on light paper and on dark.

Cells are told from the paper by lightness alone, which survives a washed-out projector. The
accents are from Okabe and Ito's palette for color-blind viewers.
"""

from typing import NamedTuple


class Theme(NamedTuple):
    """The colors for one kind of paper."""

    dark: bool
    paper: str  # dead cells
    live: str  # live cells, and headings
    grid: str  # the lines between cells
    tens: str  # every tenth line, by which the eye sees the grid slide
    outside: str  # beyond a bounded grid
    edge: str  # of a bounded grid: solid for walls, dashed for a torus
    muted: str  # ticks and captions
    series: tuple[str, ...]  # for curves


LIGHT = Theme(
    dark=False,
    paper="#ffffff",
    live="#12355b",
    grid="#d0d8e1",
    tens="#a3b0bf",
    outside="#e9ecf0",
    edge="#d55e00",
    muted="#55616f",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"),
)
DARK = Theme(
    dark=True,
    paper="#10151c",
    live="#dcebfa",
    grid="#2b3541",
    tens="#4b5a6b",
    outside="#232a33",
    edge="#f08a3c",
    muted="#a9b5c2",
    series=("#56b4e9", "#f08a3c", "#2fcf9f", "#e19bc3", "#f0e442", "#b3a6ff", "#ffffff"),
)


# The color of each state, on light paper and on dark. They stay apart, from each other and from the
# paper, under each of the three kinds of color blindness. A test holds that.
STATES = {
    "navy": (LIGHT.live, DARK.live),
    "orange": ("#e69f00", "#f0a91e"),
    "blue": ("#56b4e9", "#3f9be0"),
    "red": ("#c8401a", "#d94a1f"),
    "green": ("#009b6d", "#30d0a0"),
    "pink": ("#e7aed2", "#ae5f93"),
    "yellow": ("#f7e035", "#fbf580"),
    "purple": ("#7546c9", "#6238c8"),
    "gray": ("#8b949b", "#858077"),
    "brown": ("#62370e", "#75461d"),
    "lime": ("#a0dc5f", "#83b94d"),
    "magenta": ("#c6229a", "#e340c6"),
}


def channels(color: str) -> list[int]:
    """Return the red, green, blue and opacity of "#rrggbb" or "#rrggbbaa", each from 0 to 255."""
    return list(bytes.fromhex(color[1:].ljust(8, "f")))
