"""Conway's Game of Life on the infinite grid, for teaching and exploring in Jupyter.

>>> import lifekit
>>> lifekit.pattern("r-pentomino").evolve(1103).population
116
"""

import importlib as _importlib
import typing as _typing

from lifekit._base.box import Box as Box
from lifekit._base.errors import LimitError as LimitError
from lifekit._base.errors import PatternError as PatternError
from lifekit._base.interrupts import uninterrupted as _uninterrupted
from lifekit.core import draw as draw
from lifekit.core import step as step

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

# Editors and type checkers run nothing, so they need each name imported, and `as` makes it public.
if _typing.TYPE_CHECKING:
    from lifekit import classic as classic
    from lifekit import exercises as exercises
    from lifekit import structures as structures
    from lifekit._analysis.census import census as census
    from lifekit._analysis.fate.verdict import Fate as Fate
    from lifekit._analysis.fate.verdict import fate as fate
    from lifekit._analysis.formula import Formula as Formula
    from lifekit._analysis.formula import formula as formula
    from lifekit._analysis.history import history as history
    from lifekit._analysis.identify import identify as identify
    from lifekit._analysis.objects import objects as objects
    from lifekit._analysis.predecessor import predecessor as predecessor
    from lifekit._analysis.run import run as run
    from lifekit._analysis.survey import survey as survey
    from lifekit._display.explorer import Explorer as Explorer
    from lifekit._display.explorer import explore as explore
    from lifekit._display.plots.animation import animate as animate
    from lifekit._display.plots.curves import plot_history as plot_history
    from lifekit._display.plots.panels import filmstrip as filmstrip
    from lifekit._display.plots.panels import gallery as gallery
    from lifekit._display.plots.pictures import show as show
    from lifekit._display.plots.worksheet import worksheet as worksheet
    from lifekit._io.catalog import catalog as catalog
    from lifekit._io.catalog import pattern as pattern
    from lifekit._io.lettering import text as text
    from lifekit._io.reading import load as load
    from lifekit._io.reading import parse as parse
    from lifekit._io.writing import save as save
    from lifekit._life.pattern import Pattern as Pattern
    from lifekit._life.soup import soup as soup
else:
    __all__ = sorted(["Box", "LimitError", "PatternError", "draw", "step", *_LAZY])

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
