"""How figures look: in lifekit's way, except where the matplotlib style in force says otherwise."""

import math
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex, to_rgb, to_rgba
from matplotlib.ft2font import FT2Font
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from lifekit._display import captions, colors
from lifekit._io import outlines

NARROWEST = 4.4  # inches across a figure that isn't small
LETTER = 0.6  # the width of an average one, as a share of the font's size

_SETTINGS: Any = mpl.rcParams
_DEFAULTS: Any = mpl.rcParamsDefault
_DASHES = ["-", "--", "-.", ":"]
_SMALL_POINTS = 8
_LEGEND_SPACING = {"handlelength": 1.4, "handletextpad": 0.4, "columnspacing": 1}  # in font sizes
_SAFE_IN_TEX = re.compile(r"[A-Za-z0-9 ,.:()-]*")


def setting(name: str, ours: Any) -> Any:
    """Return one of `rcParams` if it was changed, and else our own choice."""
    return ours if _SETTINGS[name] == _DEFAULTS[name] else _SETTINGS[name]


def theme(face: Any = None) -> colors.Theme:
    """Return the colors for axes whose face has that color, which by default is the style's."""
    faces = [face or _SETTINGS["axes.facecolor"], _SETTINGS["figure.facecolor"], colors.LIGHT.paper]
    # Through clear axes, the figure's color is seen.
    paper = next(to_hex(color) for color in faces if to_rgba(color)[3])
    base = colors.DARK if is_dark(paper) else colors.LIGHT
    cycle = setting("axes.prop_cycle", cycler(color=base.series)).by_key()
    return base._replace(paper=paper, series=cycle.get("color", base.series))


def is_dark(color: Any) -> bool:
    """Whether light letters are easier to read on a color than dark ones."""
    red, green, blue = to_rgb(color)
    return 0.3 * red + 0.6 * green + 0.1 * blue < 0.5


def is_small(artist: Any) -> bool:
    """Whether something is in a figure for a column of print, which gets small letters."""
    return bool(artist.figure.bbox.width < NARROWEST * artist.figure.dpi)


def size(points: float, name: str = "font.size", on: Artist | None = None) -> float:
    """Return the size of some text, which grows with the style's font unless `name` sets it."""
    scaled = points * _SETTINGS["font.size"] / _DEFAULTS["font.size"]
    if on and is_small(on):
        scaled = min(scaled, setting("font.size", _SMALL_POINTS))
    chosen = scaled if name == "font.size" else setting(name, scaled)
    return font_manager.FontProperties(size=chosen).get_size()  # It may be a word, as "large" is.


def literal(words: str) -> str:
    """Return words whose dollar signs matplotlib won't take for a formula."""
    return words.replace("$", r"\$") if _SETTINGS["text.parse_math"] else words


def write(text: Text, words: str, points: float, name: str = "font.size", **look: Any) -> Text:
    """Give a text these very words, at the size that `size` gives.

    They are escaped, because `parse_math=False` would also hold for words that the user sets later.
    """
    ours = {
        "fontsize": size(points, name, text),
        "fontfamily": _families(words),
        "color": setting("text.color", theme(_SETTINGS["figure.facecolor"]).live),
        "usetex": _SETTINGS["text.usetex"] and bool(_SAFE_IN_TEX.fullmatch(words)),
    }
    text.set(text=literal(words), **(ours | look))
    return text


def title(ax: Axes, words: str, points: float, **look: Any) -> None:
    """Write above some axes."""
    text = write(ax.set_title(""), words, points, "axes.titlesize", **look)
    text.set_color(setting("axes.titlecolor", text.get_color()))


def label(axis: Axis, words: str, points: float, **look: Any) -> Text:
    """Write along an axis."""
    color = setting("axes.labelcolor", theme(_SETTINGS["figure.facecolor"]).muted)
    return write(axis.set_label_text(""), words, points, "axes.labelsize", color=color, **look)


def legend(owner: Any, entries: dict[Any, str], points: float, **options: Any) -> None:
    """Give axes a legend of `{artist: words}`, or a figure one that runs along its bottom."""
    look = {"fontsize": size(points, "legend.fontsize", owner), "frameon": False} | options
    if not isinstance(owner, Axes):
        _, columns = legend_shape(entries.values(), look["fontsize"], owner.get_figwidth())
        look = {"loc": "outside lower center", "ncols": columns} | look
    key = owner.legend(list(entries), ["?"] * len(entries), **_LEGEND_SPACING, **look)
    # The words are set afterward, since matplotlib drops those that start with an underscore.
    for each, words in zip(key.get_texts(), entries.values(), strict=True):
        write(each, words, points, fontsize=look["fontsize"])


def entry_inches(words: str, points: float) -> float:
    """Return about how wide an entry of a legend is."""
    return (sum(_LEGEND_SPACING.values()) + LETTER * captions.text_width(words)) * points / 72


def legend_shape(labels: Iterable[str], points: float, inches: float) -> tuple[int, int]:
    """Return the rows and columns of a legend that is at most so wide."""
    widths = [entry_inches(words, points) for words in labels]
    if sum(widths) <= inches:
        return min(1, len(widths)), len(widths)
    rows = math.ceil(len(widths) / max(1, inches // max(widths)))
    return rows, math.ceil(len(widths) / rows)


def chart(ax: Axes) -> None:
    """Give the axes of a curve a spine wherever they have ticks, and keep any grid faint."""
    look = theme(ax.get_facecolor())
    ax.tick_params(which="both", grid_color=setting("grid.color", look.grid))
    ax.set_axisbelow(True)
    ax.spines["top"].set_visible(_SETTINGS["xtick.top"])
    ax.spines["right"].set_visible(_SETTINGS["ytick.right"])
    ax.spines[:].set_color(setting("axes.edgecolor", look.tens))


def dashes(index: int) -> str:
    """Return a curve's line style, so that color is never all that tells it from the next."""
    return _DASHES[index % len(_DASHES)]


def _families(words: str) -> list[str]:
    """Return the style's fonts, and then installed ones that have the letters that they lack."""
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    return [*_SETTINGS["font.family"], *_fallbacks(_lacking(font, words))]


def _lacking(font: FT2Font, letters: str) -> str:
    return "".join(c for c in letters if not c.isascii() and not font.get_char_index(ord(c)))


@cache
def _fallbacks(letters: str) -> list[str]:
    """Return installed families that have these letters between them."""
    families = []
    fonts = outlines.fonts()
    while letters and (font := next(fonts, None)):
        rest = _lacking(font, letters)
        if rest != letters:
            # matplotlib remembers its list, and so misses fonts installed after its first use.
            font_manager.fontManager.addfont(str(font.fname))
            families.append(font.family_name)
            letters = rest
    return families
