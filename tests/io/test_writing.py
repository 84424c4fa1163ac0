"""Whatever is saved loads again, and a failed save loses nothing."""

import gzip
import os
import re
import warnings

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifekit import LimitError, Pattern, PatternError, load, parse, pattern, save, soup
from lifekit._io import writing
from lifekit._life.pattern import pattern_of
from tests.tools import cells_of

pytestmark = pytest.mark.filterwarnings("ignore:.*32 bits")

SUFFIXES = [".rle", ".mc", ".cells", ".txt", ".lif", ".csv"]
GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], name="Glider")

near = st.integers(-20, 20)
far = near | st.integers(-(2**70), 2**70) | st.sampled_from([2**62, 2**63 - 1, -(2**63), 10**12])
texts = st.text() | st.lists(
    st.sampled_from(
        [
            *("\n", "\r", "\x1b[2J", "\x85", "\u2028", " ", "!", "#", "> ", "```", "[code]"),
            *("<script>", "<html>", "$x$", "x = 1, y = 1, rule = B2/S", "3o!", "OO.", "1,2", "x,y"),
            *("[M2]", "#Life 1.06", "#R B2/S", "Rule: B2/S", "#P 1 1", "XRLE Pos=1,1", "xs4_33"),
            *("Ｒｕｌｅ：Ｂ２／Ｓ", "Rule: Seeds", "！", "#MCell"),
        ]
    )
).map("".join)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


def again(p, path):
    save(p, path)
    return load(path)


def as_kept(p, suffix):
    """A drawing starts at the corner of its box."""
    drawn = suffix.startswith((".cells", ".txt")) and p
    return p.shift(-p.bbox.x, -p.bbox.y) if drawn else p


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".RLE.GZ", ".csv.gz"])
@settings(max_examples=6)
@given(cells=st.sets(st.tuples(near, near), max_size=200), x=far, y=far)
def test_cells_come_back(folder, suffix, cells, x, y):
    p = Pattern(cells).shift(x, y)
    assert again(p, folder / f"p{suffix}") == as_kept(p, suffix)


@pytest.mark.parametrize("suffix", [".rle", ".mc", ".lif", ".csv"])
@settings(max_examples=6)
@given(cells=st.sets(st.tuples(far, far), max_size=12))
def test_scattered_cells_come_back(folder, suffix, cells):
    assert again(cells, folder / f"p{suffix}").cells == cells


@pytest.mark.slow
@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "p",
    [Pattern(), soup(1100, 1000, seed=1), parse("300000o$o!"), soup(3, 150_000, seed=2)],
    ids=["empty", "soup", "wide", "tall"],
)
def test_patterns_of_no_batches_and_of_many_come_back(folder, suffix, p):
    assert again(p, folder / f"p{suffix}") == as_kept(p, suffix)


@pytest.mark.parametrize("suffix", [".rle", ".mc"])
@pytest.mark.parametrize("rule", ["B36/S23", "B2/S", "B3/S23:T7,9", "B3/S23:P0,40"])
def test_rule_name_and_description_come_back(folder, suffix, rule):
    p = parse("#N Café 😀\n#C One\n#C\n#C   two $!\nbo$2bo$3o!").with_rule(rule)
    back = again(p, folder / f"p{suffix}")
    assert (back, back.name, back.description) == (p, "Café 😀", "One\n\n  two $!")
    assert again(p - p, folder / f"p{suffix}") == Pattern(rule=rule)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=10)
@given(name=texts, description=texts)
def test_a_name_and_a_description_stay_text(folder, suffix, name, description):
    p = pattern_of(GLIDER._store, GLIDER._rule, name, description)
    assert again(p, folder / f"p{suffix}") == GLIDER
    assert not re.search(
        "[\0-\x08\x0b-\x1f\x7f-\x9f]", (folder / f"p{suffix}").read_bytes().decode()
    )


def test_escapes_in_a_file_reach_neither_a_name_nor_a_message():
    p = parse("#N a\x1b[2J\n#C b\x07\no!")
    assert (p.name, p.description) == ("a\ufffd[2J", "b\ufffd")
    for text in ["x = 1, y = 1, rule = \x1b[2J\no!", "\x1b[2J", "x,y\n1,\x1b[2J", ".O\n.\x1b"]:
        with pytest.raises(PatternError, match=r"\\x1b"):
            parse(text)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".rle", "#CXRLE Pos=-1,0\n#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
        (".cells", "!Name: Glider\n.O.\n..O\nOOO\n"),
        (".lif", "#Life 1.06\n0 0\n1 1\n-1 2\n0 2\n1 2\n"),
        (".csv", "x,y\n0,0\n1,1\n-1,2\n0,2\n1,2\n"),
        (".mc", "[M2] (lifekit)\n#R B3/S23\n#N Glider\n.*$**$\n$.......*$\n$$$$$$$*$\n4 0 3 2 1\n"),
    ],
)
def test_what_a_file_looks_like(tmp_path, suffix, text):
    save(GLIDER.shift(-1, 0), tmp_path / f"p{suffix}")
    save(GLIDER.shift(-1, 0), tmp_path / f"p{suffix}.gz")
    written = (tmp_path / f"p{suffix}").read_bytes()
    assert written.decode() == text
    assert gzip.decompress((tmp_path / f"p{suffix}.gz").read_bytes()) == written


def test_rle_has_short_lines_and_whole_runs():
    p = soup(500, 300, seed=3).shift(250, 150)
    lines = p.to_rle().partition("B3/S23\n")[2].splitlines()
    assert max(map(len, lines)) == 70
    assert not re.search(r"([bo$])\d*\1", "".join(lines))
    assert cells_of("".join(lines)) == p.cells
    assert parse("300000o!").to_rle().endswith("\n300000o!\n")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", [".lif", ".csv"])
def test_a_saved_first_cell_is_never_doubted(tmp_path, suffix):
    p = Pattern([(0, 1), (5, 3)])  # Without a header of its own, 0,1 could be pandas's.
    assert again(p, tmp_path / f"p{suffix}") == p


def test_pandas_reads_the_csv(tmp_path):
    save("acorn", tmp_path / "acorn.csv")
    assert Pattern(pd.read_csv(tmp_path / "acorn.csv")) == pattern("acorn")


@pytest.mark.parametrize("suffix", [".cells", ".lif", ".csv"])
def test_a_rule_that_is_lost_gets_a_warning(tmp_path, suffix):
    with pytest.warns(UserWarning, match="B36/S23") as caught:
        save("replicator", tmp_path / f"p{suffix}")
    assert caught[0].filename == __file__
    assert load(tmp_path / f"p{suffix}").cells == pattern("replicator").cells


@pytest.mark.parametrize("suffix", [".rle", ".lif"])
def test_coordinates_that_golly_would_wrap_get_a_warning(tmp_path, suffix):
    for cell in [(2**31, 0), (0, -(2**31) - 1)]:
        with pytest.warns(UserWarning, match=r"Golly.*\.mc"):
            assert again([cell], tmp_path / f"p{suffix}").cells == {cell}
    with warnings.catch_warnings(action="error"):
        save([(2**31 - 1, -(2**31))], tmp_path / f"p{suffix}")
        save([(2**31, 0)], tmp_path / "p.mc")


@pytest.mark.parametrize("failure", [OSError("No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch, failure):
    def fail_halfway(p):
        yield "x = "
        raise failure

    path = tmp_path / "p.rle"
    save(GLIDER, path)
    monkeypatch.setitem(writing._WRITERS, "rle", fail_halfway)
    with pytest.raises(type(failure)):
        save("acorn", path)
    assert load(path) == GLIDER
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="links and modes differ on Windows")
def test_saving_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "p.rle", tmp_path / "link.rle"
    save("acorn", path)
    path.chmod(0o640)
    link.symlink_to(path)
    save(GLIDER, link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, load(path)) == (True, 0o640, GLIDER)


@pytest.mark.parametrize("suffix", [".rle", ".cells", ".lif", ".csv"])
def test_too_many_cells_for_a_flat_format(tmp_path, suffix):
    levels = "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 40))
    p = parse(f"[M2]\n**$**$\n{levels}")
    with pytest.raises(LimitError, match=r"\.mc"):
        save(p, tmp_path / f"p{suffix}")
    assert not list(tmp_path.iterdir())
    assert again(p, tmp_path / "p.mc") == p
    assert p.population == 4**40


def test_too_big_a_box_for_a_drawing(tmp_path):
    with pytest.raises(LimitError, match=r"\.rle or \.mc"):
        save([(0, 0), (10**6, 10**6)], tmp_path / "p.cells")
