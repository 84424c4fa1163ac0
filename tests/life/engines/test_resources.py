"""Memory, compiling, progress, interrupts and threads."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import lifekit
from lifekit import LimitError, PatternError, soup
from lifekit._analysis.run import run_of
from lifekit._life.engines import backends, warm_up
from lifekit._life.engines.state import RunState
from tests.life.engines.each import by_tiles
from tests.tools import python


def tiles_of(p):
    return backends.current().tiles(p._store, p._rule)


def test_a_flying_glider_uses_constant_memory(compiled):
    glider = lifekit.pattern("glider")
    tiles = tiles_of(glider)
    before = tiles._cells.nbytes
    while not tiles.advance_toward(10**7):
        assert tiles._cells.nbytes == before
    assert set(tiles.snapshot()) == glider.shift(2_500_000, 2_500_000).cells


@pytest.mark.parametrize("rule", ["B2/S", "B2/S:T100000,100000"])
def test_a_job_that_cannot_fit_is_refused_and_the_next_one_runs(rule, monkeypatch, compiled):
    monkeypatch.setenv("LIFEKIT_MEMORY_MB", "1")
    with pytest.raises(LimitError, match=r"1 MB.*LIFEKIT_MEMORY_MB"):
        soup(30, seed=1, rule=rule).evolve(10**9)
    assert lifekit.pattern("acorn").evolve(10**9).population == 633


def test_a_bad_memory_setting_is_named(monkeypatch):
    monkeypatch.setenv("LIFEKIT_MEMORY_MB", "2GB")
    with pytest.raises(PatternError, match=r"LIFEKIT_MEMORY_MB.*'2GB'"):
        lifekit.pattern("glider").evolve(10**9)


def test_small_jobs_never_import_numba():
    assert "False" in python(
        "import sys, lifekit; lifekit.history('r-pentomino', 1200); "
        "lifekit.pattern('gosper-glider-gun').evolve(300); lifekit.fate('block'); "
        "[p.population for p in lifekit.run('r-pentomino', 5000)]; print('numba' in sys.modules)"
    )


@pytest.mark.slow
def test_warm_kernels_load_in_silence(compiled):
    assert os.path.isdir(warm_up())
    code = "import lifekit._life.engines as e; e.warm_up(); import lifekit; "
    assert python(code + "print(lifekit.pattern('acorn').evolve(10**9).population)") == "633"


@pytest.mark.slow
def test_warming_up_leaves_nothing_to_compile(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")  # Otherwise the installation's would be used.
    assert python("from lifekit._life.engines import warm_up; warm_up()").count("compiling") == 1
    assert not python(
        "import pickle, lifekit; from lifekit._base.progress import no_progress\n"
        "p = pickle.loads(pickle.dumps(lifekit.soup(200, seed=1))).rotate()\n"
        "with no_progress():\n"
        "    p.evolve(10**9); p.with_rule('B36/S23:T300,300').evolve(99); lifekit.fate('acorn')\n"
        "    lifekit.history(p, [0, 1, 5, 10**9]); lifekit.history(p, range(0, 99, 3))"
    )


@pytest.mark.slow
def test_without_a_cache_folder_it_compiles_and_says_so():
    output = python(
        "import numba.core.caching as caching; caching.CacheImpl._locator_classes = []\n"
        "import lifekit; print(lifekit.pattern('acorn').evolve(10**9).population)\n"
        "print(lifekit._life.engines.warm_up())"
    )
    assert output.count("compiling its engines: a few seconds.") == 1
    assert {"633", "None"} <= set(output.split("\n"))


@pytest.mark.parametrize("grid", ["", ":T256,256"])
def test_an_interrupt_corrupts_nothing(grid, backend, monkeypatch):
    def interrupt(self):
        stepped(self)
        raise KeyboardInterrupt

    start = soup(256, seed=2, rule=f"B3/S23{grid}")
    cells, run, stepped = start.cells, run_of(start), RunState.catch_up
    run.advance(7)
    run.snapshot()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RunState, "catch_up", interrupt)
        run.advance(9000)
    assert start.cells == cells and run.generation == 7
    run.advance(2000)
    assert set(run.snapshot()) == by_tiles(start, 2000).cells


def test_the_portable_engines_keep_to_the_memory_limit(monkeypatch):
    monkeypatch.setattr(backends, "_final", backends.PORTABLE)
    monkeypatch.setenv("LIFEKIT_MEMORY_MB", "1")
    with pytest.raises(LimitError, match=r"1 MB.*LIFEKIT_MEMORY_MB"):
        soup(30, seed=1, rule="B2/S").evolve(10**9)


def test_an_interrupt_during_the_first_import_spoils_nothing():
    output = python(
        "import signal, sys, lifekit\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # A background job has none.
        "def interrupt(event, details):\n"
        "    if event == 'import' and details[0] in ('numpy.linalg', 'pandas.core.api'):\n"
        "        signal.raise_signal(signal.SIGINT)\n"
        "sys.addaudithook(interrupt)\n"
        "for attempt in range(3):\n"
        "    try: print(len(lifekit.history('glider', 4)))\n"
        "    except KeyboardInterrupt: print('stopped')"
    )
    assert output.split() == ["stopped", "5", "5"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="uses a timer signal")
def test_a_signal_stops_an_endless_job():
    assert "stopped" in python(
        "import signal, lifekit\n"
        "import lifekit._life.engines; lifekit._life.engines.warm_up()\n"
        "start = lifekit.soup(500, seed=1, rule='B34/S34:T500,500')\n"
        "signal.signal(signal.SIGALRM, signal.default_int_handler); signal.alarm(1)\n"
        "try: start.evolve(10**15)\n"
        "except KeyboardInterrupt: print('stopped')"
    )


@pytest.mark.slow
def test_numba_loads_outside_the_thread_that_an_interrupt_reaches():
    output = python(
        "import sys, threading, lifekit\n"
        "seen = set()\n"
        "def note(event, details):\n"
        "    what = str(details[0]) if event in ('import', 'open') else ''\n"
        "    if what == 'numba' or what.endswith(('.nbi', '.nbc')):\n"
        "        seen.add(threading.current_thread() is threading.main_thread())\n"
        "sys.addaudithook(note)\n"
        "lifekit.fate('glider'); lifekit.soup(999, seed=1).evolve(2000); print(seen)"
    )
    assert output.endswith("{False}")


def test_a_run_that_must_not_wait_goes_on_while_numba_loads(compiled):
    output = python(
        "import threading, lifekit\n"
        "from lifekit._analysis.run import run_of\n"
        "from lifekit._life.engines import backends\n"
        "release, build = threading.Event(), backends._compiled\n"
        "backends._compiled = lambda: release.wait(60) and build()\n"
        "backends.LOADING = 1\n"
        "going = run_of(lifekit.pattern('acorn'))\n"
        "with backends.without_waiting():\n"
        "    going.advance(1000)\n"
        "    print(backends._final)\n"
        "    release.set()\n"
        "    backends._background.join()\n"
        "    going.advance(5206)\n"
        "engine = going._state._tiles or going._state._hashlife\n"
        "print('portable' in type(engine).__module__, going.snapshot().population)"
    )
    assert output.split() == ["None", "False", "633"]


@pytest.mark.parametrize("waits", [False, True])
def test_compiling_is_announced_only_to_a_caller_who_waits(waits, compiled, monkeypatch, capsys):
    import numba

    def totals(table):
        return numba.njit(lambda: 0)()

    monkeypatch.setattr("lifekit._life.engines.compiled.hashlife.HashLife.totals", totals)
    monkeypatch.setattr(backends, "notice_stream", lambda: sys.stdout)
    for name in ("_final", "_background", "_awaited", "_compiling_notice", "_has_explained"):
        monkeypatch.setattr(backends, name, None)
    if waits:
        backends.choose(backends.LOADING)
    else:
        with backends.without_waiting():
            backends.choose(backends.LOADING)
        backends._background.join()
    assert backends._final is not backends.PORTABLE
    assert capsys.readouterr().out.count("compiling its engines") == waits


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
def test_a_process_that_is_forked_during_the_load_has_engines():
    assert "116" in python(
        "import multiprocessing, threading, lifekit\n"
        "from lifekit._life.engines import backends\n"
        "import logging, os\n"
        "started, forking = threading.Event(), threading.Event()\n"
        "os.register_at_fork(before=forking.set)\n"
        "def load_slowly():\n"
        "    started.set(), forking.wait(), threading.Event().wait(0.1), logging.getLogger('a')\n"
        "    return backends.PORTABLE\n"
        "backends._compiled = load_slowly\n"
        "def work():\n"
        "    backends.load()\n"
        "    return lifekit.pattern('r-pentomino').evolve(1103).population\n"
        "with backends.without_waiting(): backends.choose(backends.LOADING)\n"
        "started.wait()\n"
        "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
        "    print(pool.apply_async(work).get(60))"
    )


@pytest.mark.slow
def test_threads_evolve_at_once(compiled):
    jobs = [(soup(64, seed=seed), generations) for seed in range(4) for generations in (999, 10**9)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda job: job[0].evolve(job[1]), jobs))
    assert together == [start.evolve(generations) for start, generations in jobs]
