"""What load, parse and save take, and what they say about anything else."""

import gzip
import io
import locale
import re
from pathlib import Path

import ipywidgets
import numpy as np
import pytest

from lifekit import Pattern, PatternError, load, parse, pattern, save
from tests.tools import python

GLIDER = pattern("glider")
RLE = "#C é\nbo$2bo$3o!"


@pytest.fixture(autouse=True)
def in_a_folder_with_a_glider(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.rle").write_text(RLE, encoding="latin-1")
    Path("mine.rle.gz").write_bytes(gzip.compress(RLE.encode()))


def test_paths(tmp_path, monkeypatch):
    for variable in ["HOME", "USERPROFILE"]:
        monkeypatch.setenv(variable, str(tmp_path))
    save(GLIDER, "~/home.rle")
    assert load("mine.rle") == load(tmp_path / "home.rle") == load("~/mine.rle.gz") == GLIDER


@pytest.mark.parametrize("name", ["mine.rle", "mine.rle.gz"])
@pytest.mark.parametrize(("mode", "encoding"), [("rb", None), ("r", "utf-8")])
def test_open_files_stay_open(name, mode, encoding):
    with open(name, mode, encoding=encoding) as file:
        assert load(file) == GLIDER
        assert not file.closed


def test_files_in_memory():
    assert load(io.StringIO(RLE)) == load(io.BytesIO(RLE.encode())) == GLIDER


def test_an_empty_upload():
    with pytest.raises(PatternError, match="Nothing has been uploaded"):
        load(ipywidgets.FileUpload())


def test_an_upload_as_ipywidgets_7_holds_it():
    file = {"metadata": {"name": "g.rle"}, "content": RLE.encode()}
    assert load({"g.rle": file}) == load(file) == GLIDER
    with pytest.raises(PatternError, match="2 files"):
        load({"g.rle": file, "h.rle": file})


@pytest.mark.skipif(ipywidgets.__version__.startswith("7."), reason="sends ipywidgets 8's state")
def test_every_part_of_an_upload():
    upload = ipywidgets.FileUpload()
    content = memoryview(RLE.encode())
    file = {"name": "g.rle", "type": "", "size": 16, "last_modified": 0, "content": content}
    upload.set_state({"value": [file]})
    for source in [upload, upload.value, upload.value[0], upload.value[0].content]:
        assert load(source) == GLIDER
    upload.set_state({"value": [file, file]})
    with pytest.raises(PatternError, match="2 files"):
        load(upload)


def closed_file():
    file = io.StringIO()
    file.close()
    return file


@pytest.mark.parametrize(
    ("function", "arguments", "advice"),
    [
        (load, ["mien.rle"], "no file 'mien.rle' in .* Did you mean 'mine.rle'"),
        (load, ["nowhere/other.rle"], "no file 'other.rle' in .*nowhere"),
        (load, ["glider"], 'pattern\\("glider"\\)'),
        (load, ["Gosper gun.rle"], 'pattern\\("gosper-glider-gun"\\)'),
        (load, ["."], "folder"),
        (load, [""], "folder"),
        (load, ["a\0b"], "Can't open"),
        (load, ["C:\new"], "raw string"),
        (load, ["C:\temp\new.rle"], "^Can't open .* raw string"),
        (load, ["my\notes.txt"], "^Can't open .* raw string"),
        (load, ["xq4_153.rle"], "no file 'xq4_153.rle'"),
        (load, ["density=0.5.rle"], "no file"),
        (load, [".O.\n..O\nOOO"], r"parse\(text\)"),
        (load, ["x y\n1 2"], r"parse\(text\)"),
        (load, ["bo$2bo$3o!"], r"parse\(text\)"),
        (load, ["x = 3, y = 3, rule = B3/S23\n" + "bo$" * 5000], r"parse\(text\)"),
        (load, ["https://example.org/glider.rle"], "doesn't download"),
        (load, [GLIDER], "Pattern already"),
        (load, [[(0, 1)]], r"Pattern\(cells\)"),
        (load, [None], "takes a path"),
        (load, [3], "takes a path"),
        (load, [closed_file()], "isn't open"),
        (parse, ["mine.rle"], r"load\(path\)"),
        (parse, ["patterns/xq4_153.rle"], r"load\(path\)"),
        (parse, [Path("mine.rle")], r"load\(path\)"),
        (parse, ["glider"], 'pattern\\("glider"\\)'),
        (parse, ["https://example.org/glider.rle"], "doesn't download"),
        (parse, [io.StringIO()], r"load\(path\)"),
        (parse, [[".O", "O."]], "join"),
        (parse, [np.eye(3)], "from_array"),
        (parse, [GLIDER], "Pattern already"),
        (save, ["new.rle", GLIDER], "comes first"),
        (save, [Path("new.rle"), "glider"], "'glider' has none"),
        (save, ["new.rle", [(0, 1)]], "comes first"),
        (save, ["mine.rle", "new.mc"], r"load\(path\)"),
        (save, [GLIDER, io.StringIO()], "to_rle"),
        (save, [GLIDER, "new"], r"\.rle, \.cells"),
        (save, [GLIDER, "new.gz"], "suffix"),
        (parse, ["logo.png"], r"load\(path\)"),
        (save, [GLIDER, "nowhere/new.rle"], "no folder"),
    ],
)
def test_a_mistake_says_what_to_type(function, arguments, advice):
    with pytest.raises(PatternError, match=advice):
        function(*arguments)
    assert sorted(path.name for path in Path().iterdir()) == ["mine.rle", "mine.rle.gz"]


@pytest.mark.slow  # The page on files runs the same calls every day.
def test_the_calls_that_save_recommends_work():
    import matplotlib.pyplot as plt

    from lifekit import animate, explore, show

    with pytest.raises(PatternError) as refusal:
        save(GLIDER, "p.png")
    calls = re.findall(r"use (\w+\(p.*?\))\.(?: |$)", str(refusal.value))
    for call in calls:
        eval(call, {"p": GLIDER, "show": show, "animate": animate, "explore": explore})
    plt.close("all")
    starts = {path.suffix: path.read_bytes()[:4].lower() for path in Path().glob("p.*")}
    assert starts == {".png": b"\x89png", ".gif": b"gif8", ".html": b"<!do"}


def test_the_calls_for_a_list_work():
    with pytest.raises(PatternError) as refusal:
        parse([])
    calls = re.findall(r"(?:Pattern|parse)[\w.]*\(\S+\)", str(refusal.value))
    names = {"cells": sorted(GLIDER.cells), "grid": GLIDER.to_array(), "rows": [".O", "..O", "OOO"]}
    names |= {"Pattern": Pattern, "parse": parse}
    assert [eval(call, names) for call in calls] == [GLIDER] * 3


def test_other_encodings(monkeypatch):
    Path("gbk.cells").write_bytes("!Name: 滑翔机\n□■□\n□□■\n■■■\n".encode("gbk"))
    named = load("gbk.cells", encoding="gbk")
    monkeypatch.setattr(locale, "getencoding", lambda: "cp936")  # as on a Chinese Windows
    for p in [named, load("gbk.cells")]:
        assert (p, p.name) == (GLIDER, "滑翔机")
    assert load("mine.rle").description == load(io.BytesIO(RLE.encode())).description == "é"
    for wrong in ["utf-8", "klingon", "hex", 8]:
        with pytest.raises(PatternError, match=f"encoding={wrong!r}"):
            load("gbk.cells", encoding=wrong)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark_needs_its_name(encoding):
    Path("wide.rle").write_text(RLE, encoding=encoding)
    with pytest.raises(PatternError, match=f'UTF-16.*encoding=.*"{encoding}"'):
        load("wide.rle")
    assert load("wide.rle", encoding=encoding) == GLIDER


def test_names_pastes_and_latin_letters_import_nothing_heavy():
    code = """if True:
        import sys, lifekit as lk
        lk.parse(lk.pattern("glider").to_rle()), lk.pattern("Pinwheel"), lk.text("Zo\\xeb")
        print(*sys.modules)
    """
    assert not {"bs4", "PIL", "pandas", "numba", "matplotlib"} & set(python(code).split())


@pytest.mark.parametrize(("path", "kind"), [("other.rle", FileNotFoundError), (".", OSError)])
def test_a_file_that_can_not_be_opened_raises_both_kinds_of_error(path, kind):
    with pytest.raises(kind) as caught:
        load(path)
    assert isinstance(caught.value, PatternError)


def test_an_unknown_format():
    with pytest.raises(PatternError, match='Did you mean "coordinates"'):
        load("mine.rle", format="csv")


def test_a_message_names_the_file_and_the_line():
    Path("bad.rle").write_text("x = 1, y = 1\n?!")
    with pytest.raises(PatternError, match=r"'bad\.rle'\. Line 2"):
        load("bad.rle")
