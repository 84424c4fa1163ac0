"""The table that `progress` returns. It is apart so that the checkers don't import pandas."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from lifekit.exercises._feedback import one_line

_LINE_BREAK = "\N{LINE SEPARATOR}"  # pandas leaves it as it is, and `one_line` lets none through.


class ProgressTable(pd.DataFrame):
    """A DataFrame that shows `to_do` uncut, and in a notebook with the lessons' own titles.

    Only its display differs. Any table that is made from it is a plain DataFrame.
    """

    _metadata = ["titles"]  # noqa: RUF012  # This tells pandas that it is no column.
    titles: Mapping[str, Mapping[str, str]] = {}  # by notebook, and then by exercise

    def __repr__(self) -> str:
        text = self.to_string()
        return "\n".join(one_line(line) for line in text.split("\n"))

    def _repr_html_(self) -> str:
        shown = pd.DataFrame(self, copy=True)
        if "to_do" in shown:
            shown["to_do"] = [self._titled(*entry) for entry in self["to_do"].items()]
        # The classes keep MathJax from reading a name's $...$ as a formula.
        html = shown.to_html(classes=["tex2jax_ignore", "mathjax_ignore"], border=0)
        html = re.sub("<(td|th)>", r'<\1 style="text-align:left">', html)
        return html.replace(_LINE_BREAK, "<br>")

    def _titled(self, notebook: object, to_do: object) -> Any:
        if not isinstance(to_do, list):  # A teacher has put something else in the column.
            return to_do
        titles = self.titles.get(str(notebook), {})
        return _LINE_BREAK.join(one_line(titles.get(name, str(name))) for name in to_do)
