"""explore and Explorer."""

from __future__ import annotations

import numbers
import os
import weakref
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from lifekit._base.arguments import Generations, StepFunction, as_fps, as_generations, check_using
from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._base.kernel import kernel_shell
from lifekit._base.limits import MAX_EXPLORER_PANELS, MAX_EXPLORER_ROWS, MAX_HISTORY_ROWS
from lifekit._base.numbers import generation_count
from lifekit._display import jupyter
from lifekit._display.explorer.connection import notebook
from lifekit._display.explorer.connection.requests import Responder
from lifekit._display.explorer.connection.still import summary
from lifekit._display.explorer.drawing.files import BoardFile, Saver
from lifekit._display.explorer.page.export import page
from lifekit._display.explorer.playing.session import Session
from lifekit._display.explorer.viewing.view import first_view
from lifekit._display.framing import View
from lifekit._display.reopening import give_boxes_stand_ins
from lifekit._io.atomic import replace_file
from lifekit._io.catalog import PatternLike, as_pattern, name_in_catalog
from lifekit._life.pattern import Pattern

if TYPE_CHECKING:
    from lifekit._display.explorer.connection.widget import ExplorerWidget

_LAST_GENERATION = 10**1000  # A slider's range costs nothing, but its numbers must be printable.
_MOST_STEPS_A_SECOND = 1_000_000

Patterns = PatternLike | Mapping[Any, PatternLike]
FilePath = str | os.PathLike[str]

_explorers: weakref.WeakSet[Explorer] = weakref.WeakSet()


def explore(
    p: Patterns | None = None,
    generations: Generations = 1000,
    *,
    fps: float = 10,
    view: View = "fit",
    using: StepFunction | None = None,
    color: Any = None,
    file: FilePath | None = None,
) -> Explorer:
    """Open a player in the notebook. With no pattern it opens blank, ready for drawing.

    `{label: pattern}` plays several side by side. `generations` is the slider's range, and
    playing goes on past it. `view` is "fit", "follow" or a Box. `using` is a step function that
    replaces the pattern's rule. `color` is a matplotlib color, "changes", "age" or "trail".
    `file` keeps a drawing: every edit rewrites it, and if it exists, it opens in place of `p`.

    >>> explorer = explore("glider")
    >>> explorer.generation = 4
    >>> explorer.pattern.bbox
    Box(x=1, y=1, width=3, height=3)
    """
    labels, starts = _panels(p)
    if file is not None and labels is not None:
        raise PatternError("A file keeps one pattern. Leave out file, or give one pattern.")
    board_file = None if file is None else BoardFile(file)
    from_file = board_file.read_if_changed() if board_file else None
    if from_file is not None:
        starts = [from_file]
    listed = isinstance(generations, Iterable) and not isinstance(generations, range)
    most = MAX_HISTORY_ROWS if listed else _LAST_GENERATION
    chosen = as_generations(generations, most, "generations")
    fps = as_fps(fps, _MOST_STEPS_A_SECOND, "generations")
    viewed = first_view(view, color, len(starts), fps, drawing=p is None)
    check_using(using)

    drafts = notebook.drafts(len(starts), board_file.path if board_file else None)
    saver = Saver(board_file, drafts, starts)
    responder = Responder(Session(starts, labels, chosen, using), viewed, saver)
    explorer = Explorer(responder)
    explorer.generation = chosen[0]
    _explorers.add(explorer)
    if kernel_shell():
        notebook.explain_widget_errors()
        explorer._show_later()
    return explorer


def keep_answer(answer: object) -> str:
    """Have the board that shows a correct answer keep it in its file. Return what to say of that.

    The file holds generation 0, so an answer that was reached by playing would be gone tomorrow.
    """
    if not isinstance(answer, Pattern | frozenset):
        return ""
    for explorer in _explorers:
        if note := explorer._responder.keep(answer):
            if explorer._widget:
                explorer._widget._push()
            return note
    return ""


def _panels(p: Any) -> tuple[list[Hashable] | None, list[Pattern]]:
    if isinstance(p, list | tuple) and p and all(map(_is_one_pattern, p)):
        raise PatternError('To play patterns side by side, label them: explore({"a": a, "b": b}).')
    # A dict from cells to states isn't one of labels, and as_pattern says what to do with it.
    if not isinstance(p, Mapping) or any(isinstance(v, numbers.Number) for v in p.values()):
        return None, [Pattern() if p is None else as_pattern(p)]
    if not p:
        raise PatternError(
            'That dict has no patterns. Use explore() for a blank grid, or explore({"a": a}).'
        )
    if len(p) > MAX_EXPLORER_PANELS:
        raise LimitError(
            f"{len(p):,} patterns are past the limit of {MAX_EXPLORER_PANELS} side by side. "
            "Use several explorers, or compare them with survey()."
        )
    return list(p), [as_pattern(item) for item in p.values()]


def _is_one_pattern(item: object) -> bool:
    return isinstance(item, Pattern) or (isinstance(item, str) and bool(name_in_catalog(item)))


class Explorer:
    """The player that `explore` opens. Its attributes tell what is on screen right now.

    >>> explorer = explore("r-pentomino")
    >>> explorer.generation = 69
    >>> explorer.pattern.population
    52
    """

    __module__ = "lifekit"
    __slots__ = ("__weakref__", "_responder", "_session", "_widget")

    def __init__(self, *args: object, **kwargs: object) -> None:
        if not args or not isinstance(args[0], Responder):
            raise PatternError('An Explorer is made by explore, as in explore("glider").')
        self._responder = args[0]
        self._session = self._responder.session
        self._widget: ExplorerWidget | None = None

    @property
    def pattern(self) -> Any:
        """The Pattern on screen. Side by side, a dict of them by label."""
        return self._by_label(self._session.patterns())

    @property
    def generation(self) -> int:
        """The generation on screen, counted from the last edit. Set it to jump."""
        return self._session.generation

    @generation.setter
    def generation(self, value: int) -> None:
        self._session.jump(generation_count(value, "generation"))
        if self._widget:
            self._widget._push()

    @property
    def history(self) -> Any:
        """The table of `history`, up to the generation on screen. Side by side, a dict of them.

        A run of more than 10,000 generations is sampled evenly.
        """
        from lifekit._analysis.history import as_table  # with pandas, which is slow to load

        session = self._session
        last = session.steps.step_at(self.generation)
        if last >= 0 and session.steps[last] == self.generation:
            rows = session.steps.sample(last, MAX_EXPLORER_ROWS)
        else:  # The generation on screen lies between the slider's steps.
            rows = [*session.steps.sample(last, MAX_EXPLORER_ROWS - 1), self.generation]
        tables = [as_table(rows, each.counts(rows), each.start.grid) for each in session.timelines]
        return self._by_label(tables)

    @property
    def widget(self) -> ExplorerWidget:
        """The explorer as an ipywidgets widget. Its `generation` trait can be observed and set."""
        if kernel_shell():
            give_boxes_stand_ins()
        return self._open_widget()

    def _open_widget(self) -> ExplorerWidget:
        from lifekit._display.explorer.connection.widget import ExplorerWidget

        if self._widget is None or self._widget.comm is None:
            self._widget = ExplorerWidget(self._responder)
        return self._widget

    def save(self, path: FilePath) -> None:
        """Write a web page that plays the slider's range, with no Python and no network."""
        is_path = isinstance(path, str | os.PathLike)
        if not is_path or not str(path).lower().endswith((".html", ".htm")):
            p = "explorer.pattern" if self._session.labels is None else "explorer.pattern[label]"
            raise PatternError(
                f'An explorer is saved as a web page, such as "demo.html", not {quoted(path)}. '
                f'For the cells, use save({p}, "p.rle"). '
                f'For a picture, use show({p}).figure.savefig("p.png"). '
                f'For a film, use animate({p}, 100).save("p.gif").'
            )
        text = page(self._session, self._responder.view)
        replace_file(os.fspath(path), [text])

    def _by_label(self, values: list[Any]) -> Any:
        labels = self._session.labels
        return values[0] if labels is None else dict(zip(labels, values, strict=True))

    def __repr__(self) -> str:
        return summary(self._session)

    def _ipython_display_(self) -> None:
        if kernel_shell():
            self._open_widget()._ipython_display_()
        else:
            print(self)

    def _show_later(self) -> None:
        """Like a figure, one that wasn't displayed appears when its cell or callback ends."""
        if output := jupyter.capturing_output():
            notebook.after_capture(output, self._show_once, self._release)
        else:
            # An explorer that the cell hasn't kept, as in explore(p).history, isn't shown.
            show_once = weakref.WeakMethod(self._show_once)

            def show_if_kept() -> None:
                if method := show_once():
                    method()

            notebook.after_cell(show_if_kept)

    def _show_once(self) -> None:
        if not self._open_widget()._is_placed():
            self._ipython_display_()

    def _release(self) -> None:
        if self._widget:
            self._widget.close()
