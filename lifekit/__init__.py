"""Conway's Game of Life on the infinite grid, for teaching and exploring in Jupyter.

>>> import lifekit
>>> lifekit.pattern("r-pentomino").evolve(1103).population
116
"""

import importlib as _importlib
import typing as _typing

from lifekit._base.box import Box
from lifekit._base.errors import LimitError, PatternError
from lifekit._base.interrupts import uninterrupted as _uninterrupted
from lifekit.core import draw, step

__version__ = "3.0.0"

# These load on first use, so that `import lifekit` and `step` need only the standard library.
_LAZY = {
    "Pattern": "_life.pattern",
    "soup": "_life.soup",
    "pattern": "_io.catalog",
    "catalog": "_io.catalog",
    "parse": "_io.reading",
    "load": "_io.reading",
    "save": "_io.writing",
    "run": "_analysis.run",
    "history": "_analysis.history",
    "Fate": "_analysis.fate.verdict",
    "fate": "_analysis.fate.verdict",
    "census": "_analysis.census",
    "objects": "_analysis.objects",
    "survey": "_analysis.survey",
    "identify": "_analysis.identify",
    "Formula": "_analysis.formula",
    "formula": "_analysis.formula",
    "predecessor": "_analysis.predecessor",
    "text": "_io.lettering",
    "gallery": "_display.plots.panels",
    "show": "_display.plots.pictures",
    "filmstrip": "_display.plots.panels",
    "animate": "_display.plots.animation",
    "plot_history": "_display.plots.curves",
    "worksheet": "_display.plots.worksheet",
    "Explorer": "_display.explorer",
    "explore": "_display.explorer",
}
_SUBMODULES = ("classic", "exercises", "structures")

__all__ = [
    "Box",
    "Explorer",
    "Fate",
    "Formula",
    "LimitError",
    "Pattern",
    "PatternError",
    "animate",
    "catalog",
    "census",
    "draw",
    "explore",
    "fate",
    "filmstrip",
    "formula",
    "gallery",
    "history",
    "identify",
    "load",
    "objects",
    "parse",
    "pattern",
    "plot_history",
    "predecessor",
    "run",
    "save",
    "show",
    "soup",
    "step",
    "survey",
    "text",
    "worksheet",
]

if _typing.TYPE_CHECKING:
    from lifekit import classic as classic
    from lifekit import exercises as exercises
    from lifekit import structures as structures
    from lifekit._analysis.census import census
    from lifekit._analysis.fate.verdict import Fate, fate
    from lifekit._analysis.formula import Formula, formula
    from lifekit._analysis.history import history
    from lifekit._analysis.identify import identify
    from lifekit._analysis.objects import objects
    from lifekit._analysis.predecessor import predecessor
    from lifekit._analysis.run import run
    from lifekit._analysis.survey import survey
    from lifekit._display.explorer import Explorer, explore
    from lifekit._display.plots.animation import animate
    from lifekit._display.plots.curves import plot_history
    from lifekit._display.plots.panels import filmstrip, gallery
    from lifekit._display.plots.pictures import show
    from lifekit._display.plots.worksheet import worksheet
    from lifekit._io.catalog import catalog, pattern
    from lifekit._io.lettering import text
    from lifekit._io.reading import load, parse
    from lifekit._io.writing import save
    from lifekit._life.pattern import Pattern
    from lifekit._life.soup import soup
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY and name not in _SUBMODULES:
            raise AttributeError(f"module 'lifekit' has no attribute {name!r}")
        with _uninterrupted():
            module = _importlib.import_module(f"lifekit.{_LAZY.get(name, name)}")
        value = getattr(module, name) if name in _LAZY else module
        globals()[name] = value
        return value

    def __dir__() -> list[str]:
        return sorted([*__all__, *_SUBMODULES, "core"])
