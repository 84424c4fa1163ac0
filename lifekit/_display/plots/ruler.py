"""An axis for exact integers of any size, although matplotlib computes in floats."""

from decimal import Decimal

from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from lifekit._display import captions
from lifekit._display.plots import style

_MAX_TICKS = 8
_FEW_NUMBERS = 12  # On an axis that spans no more, each number may have a tick.
_FAR = 10**9  # From here on, ticks that are close together are too long to tell apart.
_WIDE = 10**7  # On an axis that spans this much, ticks are written as powers of ten.
LARGEST_EXPONENT = 100  # matplotlib multiplies coordinates, and floats end at 10**308.


class Ruler:
    """Places the numbers from `low` to `high` on an axis.

    Ordinary numbers are their own coordinates, so users can draw on the plot. Those that are far
    away are counted from a round origin, which the label gives, as in "x − 10³⁰". A span
    that is too long for floats is measured in a unit that is a power of ten.
    """

    def __init__(self, low: int, high: int) -> None:
        self._span = high - low
        digits = Decimal(self._span).adjusted() + 1
        far = abs(low) >= max(_FAR, 100 * self._span)
        self._origin = round(low, -digits - 1) if far else 0
        self._unit: int = 10 ** (digits - 3) if digits > LARGEST_EXPONENT else 1
        self.plain = not self._origin and self._unit == 1  # whether numbers are coordinates
        self._longest = max(len(self._text(round(self.place(n)))) for n in (low, high))

    def place(self, n: int, plus: float = 0) -> float:
        """Return the coordinate of `n`, or of a fraction past it."""
        return (n - self._origin) / self._unit + (plus if self._unit == 1 else 0)

    def number(self, coordinate: float) -> int:
        """Return the number that is nearest to a coordinate."""
        return round(coordinate) * self._unit + self._origin

    def mark(self, axis: Axis, name: str, inches: float) -> None:
        """Give an axis of that length its ticks and its label."""
        # Along the bottom, a tick needs the inches of its digits, and at the side those of a line.
        room = 0.1 + 0.11 * min(self._longest, 11) if isinstance(axis, XAxis) else 0.28
        most = _FEW_NUMBERS if self._span <= _FEW_NUMBERS else _MAX_TICKS
        ticks = min(most, max(2, int(inches / (room * style.size(10, on=axis) / 10))))
        axis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axis.set_major_formatter(FuncFormatter(lambda value, _: self._text(round(value))))
        if self._origin:
            name += f" {'−' if self._origin > 0 else '+'} {_exactly(abs(self._origin))}"
        name_axis(axis, name)

    def _text(self, coordinate: int) -> str:
        if self._span < _WIDE or not coordinate:
            return captions.number(coordinate)
        # A tick is a round number, of which a float is only the nearest.
        return captions.scientific(int(Decimal(f"{coordinate:.5e}")) * self._unit, 6)


def name_axis(axis: Axis, name: str) -> None:
    """Label an axis, and give its ticks the same look."""
    label = style.label(axis, name, 12 if len(name) < 30 else 9)
    ticks = "xtick" if isinstance(axis, XAxis) else "ytick"
    color = style.setting(f"{ticks}.color", label.get_color())
    axis.set_tick_params(
        which="both",
        color=color,
        labelcolor=style.setting(f"{ticks}.labelcolor", color),
        labelsize=style.size(11, f"{ticks}.labelsize", axis),
    )


def _exactly(n: int) -> str:
    """Write a long number without rounding it. Only one too long for any label has a gap."""
    short = captions.scientific(n, 12)
    full = f"{Decimal(n):,}"
    if not short.startswith("≈"):
        return min(full, short, key=len)
    if len(full) <= 50:
        return full
    return f"{full[:15]}…{full[-15:]} ({Decimal(n).adjusted() + 1} digits)"
