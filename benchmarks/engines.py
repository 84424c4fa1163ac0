"""Time `evolve` and `history` beside bgolly, lifelib and the plain set step.

    python benchmarks/engines.py [PART ...]

The parts are chaotic, regular, chaotic_rules, regular_rules, first_use, history, scaling and
portable. It needs Debian's golly. lifelib, from the `bench` extra, is timed if it is installed.
It prints the tables of docs/performance.md. To compile for AVX2 alone on a newer processor, set
NUMBA_CPU_NAME=haswell and an empty NUMBA_CPU_FEATURES.

Every time is the best of a few runs, in CPU seconds on one thread, from a loaded pattern with warm
kernels and cold tables. bgolly's time to start and to load the file is subtracted. The rivals in a
row take turns, since the speed of a shared host drifts.
"""

import base64
import math
import random
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple
from unittest import mock

import lifekit
from lifekit import Pattern
from lifekit._base.progress import no_progress
from lifekit._life.engines import backends, warm_up
from lifekit._life.engines.compiled import diagrams, jit
from lifekit._life.engines.diagram import decisions_of
from lifekit._life.pattern import rule_of, store_of

GOLLY = Path("/usr/share/golly/Patterns")
MOST_TURNS = 7
SECONDS_FOR_A_ROW = 2  # after which no new turn begins

Work = Callable[[], Any]


class Job(NamedTuple):
    label: str
    path: Path
    generations: int


# Timing


def best_times(**rivals: Work) -> tuple[dict[str, float], dict[str, Any]]:
    """Let the rivals take turns. Return the least CPU time of each, and its result."""
    seconds: dict[str, float] = defaultdict(lambda: math.inf)
    results = {}
    deadline = cpu_time() + SECONDS_FOR_A_ROW
    for _ in range(MOST_TURNS):
        for name, work in rivals.items():
            start = cpu_time()
            results[name] = work()
            seconds[name] = min(seconds[name], cpu_time() - start)
        if cpu_time() > deadline:
            break
    return seconds, results


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def agree(*populations: int) -> None:
    if len(set(populations)) != 1:
        sys.exit(f"The populations differ: {populations}")


# The rivals. Each returns a population.


def by_evolve(p: Pattern, generations: int) -> int:
    return p.evolve(generations).population


def by_history(p: Pattern, generations: int | list[int]) -> int:
    return int(lifekit.history(p, generations)["population"].iloc[-1])


def by_bgolly(path: Path, algorithm: str, generations: int, step: int) -> int:
    command = ["bgolly", "-a", algorithm, "-M", "1024", "-m", str(generations), "-i", str(step)]
    output = subprocess.run([*command, path], capture_output=True, text=True, check=True)
    return int(output.stdout.split()[-1].replace(",", ""))


def by_tiles(p: Pattern, generations: int) -> int:
    tiles = backends.current().tiles(store_of(p), rule_of(p))
    while not tiles.advance_toward(generations):
        pass
    return tiles.snapshot().population


def by_hashlife(p: Pattern, generations: int) -> int:
    table = backends.current().hashlife(rule_of(p))
    table.load(store_of(p))
    table.start_leap(generations)
    while not table.advance(10**9):
        pass
    return table.snapshot().population


def by_sets(p: Pattern, generations: int) -> int:
    cells = set(p)
    for _ in range(generations):
        cells = lifekit.step(cells)
    return len(cells)


def without_numba(work: Work) -> Any:
    with mock.patch.object(backends, "_final", backends.PORTABLE):
        return work()


def time_lifelib(p: Pattern, generations: int, folder: Path) -> tuple[float, int]:
    """Return its best time and its population. Each run needs a new table, loaded anew."""
    with redirect_stdout(sys.stderr):
        import lifelib

        session = lifelib.load_rules("b3s23")
    path = folder / "for-lifelib.mc"
    lifekit.save(p, path)
    times = []
    for _ in range(2):
        loaded = session.lifetree(n_layers=1, memory=1024).load(str(path))
        start = time.process_time()
        population = loaded[generations].population
        times.append(time.process_time() - start)
    return min(times), population


# Printing


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f}" if seconds >= 0.1 else f"{seconds * 1000:.1f}"


def spelled(generations: int) -> str:
    power = generations.bit_length() - 1
    return f"2^{power}" if generations == 2**power else f"{generations:,}"


@contextmanager
def table() -> Iterator[Callable[[dict[str, str]], None]]:
    """Give a function that prints a row, which maps headings to cells. The first has them all."""
    headings: list[str] = []

    def print_row(row: dict[str, str]) -> None:
        if not headings:
            headings.extend(row)
            print("\n|", " | ".join(headings), "|")
            print("|---" * len(headings) + "|")
        print("|", " | ".join(row.get(heading, "") for heading in headings), "|", flush=True)

    yield print_row


def beside_peers(jobs: list[Job], algorithm: str, alone: dict[str, Any], folder: Path) -> None:
    """Print a table of `evolve` beside one of Golly's algorithms, and beside engines run alone."""
    ratios = defaultdict(list)
    with table() as print_row:
        for label, path, generations in jobs:
            p = lifekit.load(path)
            seconds, populations = best_times(
                ours=partial(by_evolve, p, generations),
                golly=partial(by_bgolly, path, algorithm, generations, generations),
                golly_start=partial(by_bgolly, path, algorithm, 0, generations),
                **{name: partial(engine, p, generations) for name, engine in alone.items()},
            )
            del populations["golly_start"]
            peers = {algorithm: seconds["golly"] - seconds["golly_start"]}
            if p.rule == "B3/S23" and find_spec("lifelib"):
                peers["lifelib"], populations["lifelib"] = time_lifelib(p, generations, folder)
            agree(*populations.values())

            ours = seconds["ours"]
            row = {"Pattern": label, "Generations": spelled(generations), "lifekit, ms": ms(ours)}
            for peer, theirs in peers.items():
                ratios[f"Speed vs {peer}"].append(theirs / ours)
                row[f"Speed vs {peer}"] = f"{theirs / ours:.1f}×"
            for name in alone:
                row[f"{name} alone, ms"] = ms(seconds[name])
            row["Choice ÷ better"] = f"{ours / min(seconds[name] for name in alone):.2f}"
            print_row(row)
        means = {heading: f"**{geometric_mean(each):.1f}×**" for heading, each in ratios.items()}
        print_row({"Pattern": "Geometric mean", **means})


# The jobs


def soup_job(label: str, generations: int, folder: Path, *sides: int, **options: Any) -> Job:
    path = folder / f"soup-{len(list(folder.iterdir()))}.rle"
    lifekit.save(lifekit.soup(*sides, seed=1, **options), path)
    return Job(label, path, generations)


def random_map(seed: int) -> str:
    outcomes = bytearray(random.Random(seed).randbytes(64))
    outcomes[0] &= 0x7F  # An empty neighborhood stays dead.
    return "MAP" + base64.b64encode(outcomes).decode().rstrip("=")


LIDKA = Job("Lidka", GOLLY / "Life/Methuselahs/lidka-predecessor.rle", 29_055)


def chaotic(folder: Path) -> None:
    jobs = [
        soup_job("Soup 256²", 10_000, folder, 256),
        soup_job("Soup 1024²", 2_000, folder, 1024),
        soup_job("Soup 2048²", 1_000, folder, 2048),
        soup_job("Soup 400² of density 0.37", 8_000, folder, 400, density=0.37),
        LIDKA,
        Job("Iwona", GOLLY / "Life/Methuselahs/iwona.rle", 28_786),
    ]
    beside_peers(jobs, "QuickLife", {"Tiles": by_tiles, "HashLife": by_hashlife}, folder)
    acorn = lifekit.pattern("acorn")
    seconds, populations = best_times(
        ours=partial(by_evolve, acorn, 5_206), plain=partial(by_sets, acorn, 5_206)
    )
    agree(*populations.values())
    speed = seconds["plain"] / seconds["ours"]
    print(f"\nThe acorn's 5,206 generations: {ms(seconds['ours'])} ms, {speed:,.0f}× the set step.")


def regular(folder: Path) -> None:
    jobs = [
        Job("Gun (p416, 2c/5 ships)", GOLLY / "Life/Guns/2c5-spaceship-gun-p416.rle", 2**60),
        Job("Breeder", GOLLY / "Life/Breeders/breeder.lif", 2**40),
        Job("Metapixel galaxy", GOLLY / "HashLife/metapixel-galaxy.mc.gz", 2**20),
        Job("Twin primes", GOLLY / "Life/Miscellaneous/twinprimes.rle", 2**18),
        Job("Ark", GOLLY / "Life/Methuselahs/ark1.rle", 2**24),
    ]
    beside_peers(jobs, "HashLife", {"HashLife": by_hashlife}, folder)


def chaotic_rules(folder: Path) -> None:
    many_letters = "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8"
    jobs = [
        soup_job("tlife, 1024²", 1_000, folder, 1024, rule="B3/S2-i34q"),
        soup_job("Just Friends, 1024²", 1_000, folder, 1024, rule="B2-a/S12"),
        soup_job("B37/S2-i34q, 1024²", 1_000, folder, 1024, rule="B37/S2-i34q"),
        soup_job("B3/S23-a4ei6, 512²", 2_000, folder, 512, rule="B3/S23-a4ei6"),
        soup_job("B2ein3cijn4cnrwy…, 1024²", 1_000, folder, 1024, rule=many_letters),
        soup_job("B2/S34H, 1024²", 1_000, folder, 1024, rule="B2/S34H"),
        soup_job("B24/S35H, 512²", 1_000, folder, 512, rule="B24/S35H"),
        soup_job("B13/S012V, 256²", 700, folder, 256, rule="B13/S012V"),
        soup_job("A random MAP, 256²", 700, folder, 256, rule=random_map(1)),
        soup_job("W30, a row of 4,096", 3_000, folder, 4096, 1, rule="W30"),
    ]
    beside_peers(jobs, "QuickLife", {"Tiles": by_tiles}, folder)


def regular_rules(folder: Path) -> None:
    names = {
        "Sierpinski builder": "Non-Totalistic/Sierpinski-builder.rle",
        "Horiship guns": "Non-Totalistic/horiship-guns.rle",
        "Binary ruler": "Non-Totalistic/infinite-binary-ruler-generator.rle",
        "Limited spacefiller": "Non-Totalistic/limited-spacefiller.rle",
        "RR14 gun": "Non-Totalistic/rr14gun.rle",
        "Just Friends rake": "Non-Totalistic/JustFriends/p8256c4dirtyrake.rle",
        "Spaceships and rakes": "Other-Rules/b2ein-spaceships-and-rakes.rle",
    }
    jobs = [Job(label, GOLLY / name, 2**40) for label, name in names.items()]
    beside_peers(jobs, "HashLife", {"HashLife": by_hashlife}, folder)


def first_use(folder: Path) -> None:
    """What the tables above leave out: the work that a process does once for each new rule."""
    with table() as print_row:
        rules = {"B2/S34H": "B2/S34H", "tlife": "B3/S2-i34q", "A random MAP": random_map(2)}
        for label, rule in rules.items():
            decisions = decisions_of(rule_of(Pattern([], rule=rule)))
            seconds, _ = best_times(compiling=partial(diagrams.compile_diagram, decisions))
            compiling = ms(seconds["compiling"])
            print_row({"Rule": label, "Decisions": str(len(decisions)), "Compiling, ms": compiling})

    with mock.patch.object(diagrams, "compile_diagram", wraps=diagrams.compile_diagram) as spy:
        start = cpu_time()
        for seed in range(100, 200):
            by_evolve(lifekit.soup(16, seed=1, rule=random_map(seed)), 100)
        sweep = cpu_time() - start
    print(
        f"\nA 16² soup for 100 generations under each of 100 random MAP rules: {ms(sweep)} ms "
        f"in all, with {spy.call_count} compilations."
    )


def history(folder: Path) -> None:
    with table() as print_row:
        for label, path, generations in [LIDKA, soup_job("Soup 256²", 10_000, folder, 256)]:
            seconds, populations = best_times(
                ours=partial(by_history, lifekit.load(path), generations),
                golly=partial(by_bgolly, path, "QuickLife", generations, 1),
                golly_start=partial(by_bgolly, path, "QuickLife", 0, 1),
            )
            agree(populations["ours"], populations["golly"])
            golly = seconds["golly"] - seconds["golly_start"]
            row = {
                "Pattern": label,
                "Rows": f"{generations + 1:,}",
                "`history`, ms": ms(seconds["ours"]),
                "`bgolly -i 1`, ms": ms(golly),
                "Speed": f"{golly / seconds['ours']:.1f}×",
            }
            print_row(row)


def peak_memory(work: Work) -> int:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def scaling(folder: Path) -> None:
    soups = [partial(by_evolve, lifekit.soup(side, seed=1), 1000) for side in (1000, 3162)]
    jobs = {"Soup 1000² to 3162², 1,000 generations": soups}
    for name in ("acorn", "gosper-glider-gun", "puffer-train", "space-rake", "max"):
        histories = [partial(lifekit.history, name, rows) for rows in (10**5, 10**6)]
        jobs[f"`history` of {name}, 10^5 to 10^6 rows"] = histories
    with table() as print_row:
        for place, (label, (small, large)) in enumerate(jobs.items()):
            seconds, _ = best_times(small=small, large=large)
            row = {
                "Ten times the work": label,
                "Before, ms": ms(seconds["small"]),
                "After, ms": ms(seconds["large"]),
                "Time": f"{seconds['large'] / seconds['small']:.1f}×",
            }
            if place < 2:  # Tracing the memory of the others would take minutes.
                row["Peak memory"] = f"{peak_memory(large) / peak_memory(small):.1f}×"
            print_row(row)


def portable(folder: Path) -> None:
    tlife = lifekit.soup(256, seed=1, rule="B3/S2-i34q")
    late = [round(10 ** (4 + 2 * row / 19)) for row in range(20)]
    jobs = {
        "R-pentomino, 1,103": partial(by_evolve, lifekit.pattern("r-pentomino"), 1103),
        "Acorn, 5,206": partial(by_evolve, lifekit.pattern("acorn"), 5206),
        "Soup 256², 1,000": partial(by_evolve, lifekit.soup(256, seed=1), 1000),
        "Soup 256² under tlife, 1,000": partial(by_evolve, tlife, 1000),
        "Gun, 10^30": partial(by_evolve, lifekit.pattern("gosper-glider-gun"), 10**30),
        "Puffer train, 20 rows to 10^6": partial(by_history, lifekit.pattern("puffer-train"), late),
    }
    with table() as print_row:
        for label, job in jobs.items():
            seconds, populations = best_times(portable=partial(without_numba, job), compiled=job)
            agree(*populations.values())
            row = {
                "Job": label,
                "Portable, ms": ms(seconds["portable"]),
                "Compiled, ms": ms(seconds["compiled"]),
                "Ratio of times": f"{seconds['portable'] / seconds['compiled']:.0f}×",
            }
            print_row(row)


PARTS = [chaotic, regular, chaotic_rules, regular_rules, first_use, history, scaling, portable]


def main() -> None:
    parts = {part.__name__: part for part in PARTS}
    names = sys.argv[1:] or list(parts)
    if not set(names) <= set(parts):
        sys.exit(__doc__)
    warm_up()
    lifekit.history("glider", 1)  # This imports pandas.
    print(f"The kernels are compiled for the processor {jit.CPU_NAME}.")
    with tempfile.TemporaryDirectory() as folder, no_progress():
        for name in names:
            start = cpu_time()
            parts[name](Path(folder))
            print(f"\n{name} took {cpu_time() - start:.0f} s.", file=sys.stderr)


if __name__ == "__main__":
    main()
