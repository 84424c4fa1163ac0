"""The colors of one figure or film, and the legend that explains them."""

import math
import numbers
from collections.abc import Hashable, Iterable, Iterator
from enum import Enum
from typing import Any

from matplotlib.patches import Patch

from lifekit._base.errors import PatternError
from lifekit._display import captions, colors, shading
from lifekit._display.plots import style
from lifekit._display.plots.frames import ALIVE, States, check_state_count, check_switch
from lifekit._life.storage import EMPTY


class ColorScheme:
    """Patterns are colored as `color=` says, and states each in a color of their own.

    It is made from the states of all the frames, so that the colors hold from frame to frame.
    """

    def __init__(
        self, color: str | None, states: Iterable[Hashable], sampled: bool = False
    ) -> None:
        self.color = color
        self.states = _in_order(set(states) or {ALIVE})
        self.has_states = self.states != [ALIVE]
        check_state_count(len(self.states))
        if self.has_states and color is not None:
            raise PatternError(
                "Each state has a color of its own, so leave out color=. To draw one state in a "
                "color, give its cells: {cell for cell in grid if grid[cell] == state}."
            )
        self.kinds = _kinds_of(self.states) if self.has_states else shading.kinds(color)
        has_legend = self.has_states or color in shading.OVER_TIME
        self.labels = [kind.label for kind in self.kinds if has_legend]  # of the legend
        if sampled and color in shading.OVER_TIME:  # Then "just born" means since the frame before.
            self.labels.insert(0, "By frame:")

    def check_switches(self, **switches: bool) -> None:
        """Check options that make no sense for states."""
        for name, value in switches.items():
            check_switch(name, value)
            if value and self.has_states:
                raise PatternError(
                    f"{name}=True is for live cells under a rule, not for states. Give the cells "
                    "of one state: {cell for cell in grid if grid[cell] == state}."
                )

    def colorings(self, frames: Iterable[States]) -> Iterator[shading.AnyColoring]:
        """Yield the coloring of each frame in turn."""
        past = None
        for frame in frames:
            if self.has_states:
                yield shading.StateColoring([frame.get(state, EMPTY) for state in self.states])
            else:
                cells = frame.get(ALIVE, EMPTY)
                past = past.then(cells) if past else shading.Coloring(self.color, cells)
                yield past

    def add_legend(self, owner: Any, points: float, **options: Any) -> None:
        """Give a figure or axes the legend, if there is one."""
        dark = style.theme(owner.get_facecolor()).dark
        swatches = [Patch(color=kind.ink(dark)) for kind in self.kinds]
        if len(self.labels) > len(swatches):
            swatches.insert(0, Patch(alpha=0))
        if self.labels:
            style.legend(owner, dict(zip(swatches, self.labels, strict=True)), points, **options)


def _in_order(states: set[Any]) -> list[Hashable]:
    """Sort the states, so that their colors don't depend on which cell came first in a dict."""

    def key(state: Any) -> tuple[float, str]:
        value = state.value if isinstance(state, Enum) else state
        return (value if isinstance(value, numbers.Real) else math.inf), repr(state)  # type: ignore[return-value]

    return sorted(states, key=key)


def _label(state: Hashable) -> str:
    return captions.one_line(state.name if isinstance(state, Enum) else state, 24)


def _kinds_of(states: list[Hashable]) -> tuple[shading.Kind, ...]:
    """Give each state a color.

    The state 3 gets the third, so that it looks the same in every picture, whichever others are
    there. The state "red" gets red. The rest take the colors that are left, in order.
    """
    free = dict(colors.STATES)
    numbered = {str(number): name for number, name in enumerate(colors.STATES, 1)}
    inks = {}
    for state in states:
        label = _label(state).lower()
        wanted = numbered.get(label, label)
        if wanted in free:
            inks[state] = free.pop(wanted)
    unclaimed = [state for state in states if state not in inks]
    inks.update(zip(unclaimed, free.values(), strict=False))
    return tuple(shading.Kind(_label(state), *inks[state]) for state in states)
