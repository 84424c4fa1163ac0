"""How an engine is chosen. Every engine is exact, so a choice changes only the speed.

The job decides the *plain way* to do it, in `Run._toward`:

    A student's function, or a tiny job    The set step: one generation on a Python set of cells.
    Anything else                          Tiles: every generation of the places that are changing.
                                           On a bounded grid they skip whole cycles (repeats.py).

What the plain way costs can be forecast: the tiles that are awake, times the generations that are
left. A *shortcut* may be far quicker, but it has a price, and may turn out to be of no use.
HashLife is a billion times quicker than tiles on a gun, and eight times slower on a random soup,
and the only way to find out is to try it. So one rule decides on every shortcut:

    A shortcut may lose a fixed share of what the plain way costs, so far and as forecast.

A small job therefore pays no price, and a shortcut that fails slows a large one by that share at
most. There are four:

    The shortcut        In place of            Share        Price                Taken in
    HashLife            tiles, if unbounded    4% to 400%   loading the cells    leaps.py
    HashLife's curves   tiles that count rows  33%          0.2 s, then double   rows.py
    compiled engines    portable engines       100%         1 s to load numba    backends.py
    a rule's own code   interpreting the rule  100%         0.02 s to compile    diagrams.py

HashLife's share is 10%. It is 400% while HashLife meets only cells that it has seen before, as in
a gun. Once it has met mostly new ones, as in a soup, it is 4% for as long as that chaos lasts.

A *cost* is counted work, weighted in rough nanoseconds. No clock is read, so the same jobs always
get the same choices.
"""

from dataclasses import dataclass

# HashLife's shares. While it is getting to know a pattern, nothing tells a machine from a
# methuselah, on which it is slower than tiles. On a regular pattern it is likely to win by far, and
# the forecast is too low if the pattern grows. In chaos it gets just enough to notice the end.
UNSURE_PERCENT = 10
REGULAR_PERCENT = 400
CHAOS_PERCENT = 4

CURVES_PERCENT = 33
CURVES_PRICE = 200_000_000  # about what they need to get to know a gun

# Compiled code is sure to be quicker, so it may cost as much as doing without it.
COMPILING_PERCENT = 100
LOADING = 1_000_000_000  # the price of importing numba, and reading the kernels from its cache
DECISION_PRICE = 400_000  # of turning one decision of a rule's diagram into machine code


@dataclass
class Shortcut:
    """What is known so far about whether one shortcut pays."""

    percent: int  # its share
    plain_cost: int = 0  # what the work that is done has cost the plain way, or would have
    loss: int = 0  # what the shortcut has cost, beyond what it has saved

    def limit(self, forecast: int = 0) -> int:
        """Return the most that it may cost now, if the plain way has `forecast` still to do."""
        return (self.plain_cost + forecast) * self.percent // 100 - self.loss

    def pays(self, price: int, forecast: int = 0) -> bool:
        return price <= self.limit(forecast)
