"""Files at and past the limits, loaded by a process that has only so much memory."""

import gzip
import sys
import tracemalloc

import pytest

from lifekit import LimitError, Pattern, load, parse, save, soup
from lifekit._io import reading
from lifekit._io.formats import canvas, decoding, macrocell
from tests.tools import python

LOAD_UNDER_A_CAP = """
import resource, lifekit, psutil
load = lifekit.load
cap = psutil.Process().memory_info().vms + {megabytes} * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    print(load({path!r}).population)
except lifekit.PatternError as error:
    print(type(error).__name__, error)
"""
MILLION = 1_000_000
slow = pytest.mark.slow


def outcome(path, megabytes):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on memory")
    return python(LOAD_UNDER_A_CAP.format(path=str(path), megabytes=megabytes))


def repeated(folder, head, unit, millions, tail=""):
    """Write a gzip file of a head, a unit some millions of times, and a tail."""
    member = gzip.compress(unit.encode() * MILLION, 1) if millions else b""
    path = folder / "big.gz"
    path.write_bytes(
        gzip.compress(head.encode()) + member * millions + gzip.compress(tail.encode())
    )
    return path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("head", "unit", "millions", "megabytes", "limit"),
    [
        ("x = 1, y = 1\n", "b", 4000, 300, "256 MB"),
        ("x = 1, y = 1\n100000001o!", "", 0, 20, "100,000,000 cells"),
        ("x = 1, y = 1\n" + "60000000o$" * 2 + "!", "", 0, 20, "100,000,000 cells"),
        ("x = 1, y = 1\n" + "9" * 2001 + "bo!", "", 0, 20, "2,000 digits"),
        ("x = 1, y = 1\no" + "9" * 2000 + "b", "ob", 1, 700, "so far apart"),
        ("[M2]\n999999999 0 0 0 0", "", 0, 20, "2,000 digits"),
        ("x,y\n1e999999999,0", "", 0, 20, "2,000 digits"),
        ("[M2]\n", "*\n", 11, 100, "10,000,000"),
        pytest.param("", "O", 101, 700, "100,000,000 cells", marks=slow),
    ],
    ids=lambda value: str(value)[-18:],
)
def test_past_a_limit(tmp_path, head, unit, millions, megabytes, limit):
    message = outcome(repeated(tmp_path, head, unit, millions), megabytes)
    assert message.startswith("LimitError") and limit in message


def test_a_long_file_is_refused_unread(tmp_path, monkeypatch):
    with open(tmp_path / "long.rle", "wb") as file:
        file.truncate(256 * MILLION + 1)
    monkeypatch.setattr(reading, "read_all", lambda file: pytest.fail("It was read."))
    with pytest.raises(LimitError, match="256 MB"):
        load(tmp_path / "long.rle")


def test_empty_space_and_repeated_nodes_cost_nothing():
    nodes = "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 101))
    tracemalloc.start()
    try:
        assert parse(f"x = 0, y = 0\no{10**18}bo{10**18}$2000o!").population == 2002
        assert parse(f"[M2]\n*$\n{nodes}").population == 4**100
        assert tracemalloc.get_traced_memory()[1] < 20 * MILLION
    finally:
        tracemalloc.stop()


@slow
@pytest.mark.parametrize(
    ("head", "unit", "millions", "tail", "megabytes", "population"),
    [
        ("x = 1, y = 1\n100000000o!", "", 0, "", 2048, 100 * MILLION),
        ("x = 1, y = 1\n", "b", 255, "o!", 1536, 1),
        ("O", "\n", 255, "O", 1536, 2),
        ("x,y\n", "12,34\n", 40, "", 1024, 1),
        ("[M2]\n", "*$\n", 9, "4 1 0 0 9000000", 1024, 2),
    ],
)
def test_within_the_limits(tmp_path, head, unit, millions, tail, megabytes, population):
    assert outcome(repeated(tmp_path, head, unit, millions, tail), megabytes) == str(population)


@slow
def test_twelve_million_cells_load_in_a_gibibyte(tmp_path):
    p = soup(4200, 11_500, density=0.25, seed=1)
    save(p, tmp_path / "big.rle")
    assert p.population > 12 * MILLION
    assert outcome(tmp_path / "big.rle", 900) == str(p.population)


@pytest.mark.parametrize(
    ("module", "limit", "value", "suffix"),
    [
        (canvas, "MAX_FLAT_CELLS", 3, ".rle"),
        (decoding, "MAX_FILE_BYTES", len("x,y\n0,0\n8,0\n9,0\n"), ".csv"),
        (macrocell, "MAX_FILE_NODES", 5, ".mc"),
    ],
)
def test_saving_stops_where_loading_does(tmp_path, monkeypatch, module, limit, value, suffix):
    fits, path = Pattern([(0, 0), (8, 0), (9, 0)]), tmp_path / f"p{suffix}"
    monkeypatch.setattr(module, limit, value)
    save(fits, path)
    with pytest.raises(LimitError):
        save(fits | Pattern([(-9, 9)]), path)
    assert load(path) == fits


@pytest.mark.filterwarnings("ignore:.*32 bits")
@pytest.mark.parametrize("suffix", [".rle", ".csv", pytest.param(".mc", marks=slow)])
def test_the_farthest_cells_that_a_file_holds(tmp_path, suffix):
    p = parse(f"o{10**1999}bo!")
    save(p, tmp_path / f"p{suffix}")
    assert load(tmp_path / f"p{suffix}").bbox == p.bbox
    with pytest.raises(LimitError, match="pickle"):
        save(p.shift(10**2000, 0), tmp_path / f"p{suffix}")
