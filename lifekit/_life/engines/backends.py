"""The two backends of engines, portable and compiled, and when to change from one to the other.

The portable backend, in NumPy and plain Python, is ready at once, so a process starts with it. The
compiled one is many times as fast, but loading numba takes about a second. That makes it a
shortcut in the sense of choice.py: it is loaded once the portable one has cost that second, or is
about to.

The invariant is that the backend changes at most once in a process. If numba is missing, disabled
or broken, the portable backend is the final one, and the user is told so once.

The first load after an installation also compiles the kernels, which takes ten seconds or more.
Most callers just wait for that. One that must keep responding works inside `without_waiting`.
"""

import logging  # noqa: F401 (The comment on forking, below, says why.)
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from lifekit._base.interrupts import shielded
from lifekit._base.progress import notice_stream
from lifekit._base.rule import LIFE
from lifekit._life.engines.choice import COMPILING_PERCENT, LOADING, Shortcut
from lifekit._life.engines.hashlife_base import HashLifeEngine
from lifekit._life.engines.interfaces import TileEngine
from lifekit._life.engines.portable import hashlife, tiles
from lifekit._life.storage import CellSet


class Backend(NamedTuple):
    tiles: type[TileEngine]
    hashlife: type[HashLifeEngine]
    set_work: int  # cells that the set step gets through while tiles would be loaded and read


PORTABLE = Backend(tiles.Tiles, hashlife.HashLife, set_work=500)

# Work below a millisecond isn't added up. It is never felt, so however many small steps a lesson
# takes, they are no reason to make it wait for numba.
_NEGLIGIBLE = 1_000_000

_final: Backend | None = None  # once numba is loaded, or known to be of no use
_problem: str | None = None  # why numba is of no use
_shortcut = Shortcut(COMPILING_PERCENT)
_loading = threading.RLock()  # held while numba loads
_background: threading.Thread | None = None  # that loads it while nobody waits
_awaited = False  # whether any caller has waited for it
_compiling_notice: str | None = None  # once numba has begun to compile
_has_explained = False  # whether that notice has been shown
_this_thread = threading.local()

# A process that was forked during the load would have half of numba, and locks that no thread will
# release. So a fork waits for the load. The hooks that were registered last run first, and that of
# `logging` takes a lock which the load needs. That is why `logging` is imported before this.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release
    )


def current() -> Backend:
    """Return the backend in use, without loading anything."""
    return _final or PORTABLE


def choose(forecast: int) -> Backend:
    """Return the backend for work that would cost the portable one so much."""
    if _final is not None:
        return _final
    if not _shortcut.pays(LOADING, forecast):
        return PORTABLE
    if getattr(_this_thread, "must_not_wait", False):
        return _load_in_background()
    return load()


def load() -> Backend:
    """Wait for the final backend, and return it."""
    global _awaited
    if _final is None:
        _awaited = True
        _explain_the_wait()  # It may be compiling already, in the background.
        shielded(_settle)
    return current()


@contextmanager
def without_waiting() -> Iterator[None]:
    """Keep this thread's runs on the portable backend while the compiled one loads."""
    before = getattr(_this_thread, "must_not_wait", False)
    _this_thread.must_not_wait = True
    try:
        yield
    finally:
        _this_thread.must_not_wait = before


def _load_in_background() -> Backend:
    """Have a thread load the final backend, and return the one to use meanwhile."""
    global _background
    if _background is None or not _background.is_alive():  # A fork leaves threads behind.
        _background = threading.Thread(target=_settle, name="lifekit")
        try:
            _background.start()
        except RuntimeError:  # There are no threads here.
            return load()
    return current()


def add_cost(cost: int) -> None:
    """Note what a stretch of work cost."""
    if cost > _NEGLIGIBLE:
        _shortcut.plain_cost += cost


def problem() -> str | None:
    """Load the compiled backend, and return why that failed, such as "numba isn't installed"."""
    load()
    return _problem


def warm_up() -> str | None:
    """Compile or load every kernel. Return the folder that caches them, if there is one."""
    if problem():
        return None
    from lifekit._life.engines.compiled.jit import CACHE_FOLDER

    return CACHE_FOLDER


def _settle() -> None:
    """Settle on the final backend."""
    global _final, _problem
    with _loading:
        if _final:
            return
        try:
            _final = _compiled()
        except Exception as error:
            reason = f"{type(error).__name__}: {error}".strip().splitlines()[0][:200]
            is_missing = isinstance(error, ModuleNotFoundError) and error.name == "numba"
            _problem = "numba isn't installed" if is_missing else f"numba won't run ({reason})"
            _final = PORTABLE
            _tell(f"lifekit is using its portable engine, exact but slower: {_problem}.")


def _compiled() -> Backend:
    """Import the compiled engines, and see every kernel step a blinker."""
    from lifekit._life.engines.compiled import jit
    from lifekit._life.engines.compiled.hashlife import HashLife
    from lifekit._life.engines.compiled.tiles import Tiles

    def on_compiling() -> None:
        global _compiling_notice
        once = ", only this once" if jit.CACHE_FOLDER else ""
        _compiling_notice = f"lifekit is compiling its engines: a few seconds{once}."
        _explain_the_wait()

    blinker = CellSet(frozenset({(0, 1), (1, 1), (2, 1)}))
    with jit.first_calls(on_compiling):
        stepper = Tiles(blinker, LIFE)
        stepper.advance_toward(3)
        table = HashLife(LIFE)
        table.load(blinker)
        table.start_leap(3)
        while not table.advance(LOADING):
            pass
        table.totals()
    if not set(stepper.snapshot()) == set(table.snapshot()) == {(1, 0), (1, 1), (1, 2)}:
        raise RuntimeError("it computed a blinker wrongly")
    return Backend(Tiles, HashLife, set_work=200)


def _explain_the_wait() -> None:
    """Say once that numba is compiling, if it is, and if anyone is waiting for it."""
    global _has_explained
    if _awaited and _compiling_notice and not _has_explained:
        _has_explained = True
        _tell(_compiling_notice)


def _tell(notice: str) -> None:
    print(notice, file=notice_stream(), flush=True)
