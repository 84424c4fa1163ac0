"""Text as it really arrives: every spelling of a pattern gives that pattern, or says why not."""

import gzip
import json
import pprint
import warnings

import numpy as np
import pandas as pd
import pytest

from lifekit import Pattern, PatternError, draw, parse, pattern
from lifekit._io.formats.apgcode import encode
from tests.io.sweeps import crossed

# test_every_line.py checks the first of these warnings. The hook's first pair earns the second.
pytestmark = pytest.mark.filterwarnings("ignore:Passed over", "ignore:.*header that pandas")

HOOK = {(1, 0), (2, 0), (0, 1), (1, 1), (1, 2), (4, 2)}
PAIRS = sorted(HOOK)
ROWS = [".OO..", "OO...", ".O..O"]
GRID = [[int(cell == "O") for cell in row] for row in ROWS]
HEADER, BODY = "x = 5, y = 3, rule = B3/S23", "b2o$2o$bo2bo!"


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def drawn(live, dead, separator=""):
    return lines([[live if cell else dead for cell in row] for row in GRID], separator)


CLEAN = {
    "rle": f"#N Hook\n#C A comment.\n{HEADER}\nb2o$2o$\nbo2bo!\n",
    "bare rle": f"{BODY}\n",
    "plaintext": "!Name: Hook\n" + drawn("O", "."),
    "bare drawing": drawn("O", "."),
    "hash drawing": drawn("#", "."),
    "life105": "#Life 1.05\n#D Hook\n#N\n#P 0 0\n" + drawn("*", "."),
    "life106": "#Life 1.06\n" + lines(PAIRS, " "),
    "macrocell": "[M2] (x)\n#R B3/S23\n$$$$$$$.**$\n**$.*..*$\n4 0 1 0 2\n",
    "apgcode": "xp2_27104\n",
    "coordinates": "x,y\n" + lines(PAIRS),
    "bare pairs": lines(PAIRS[1:] + PAIRS[:1]),
    "grid": lines(GRID),
}


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


ARRIVALS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "crcrlf": lambda text: text.replace("\n", "\r\r\n"),
    "line separator": lambda text: text.replace("\n", "\u2028"),
    "no last newline": str.rstrip,
    "blank lines around": lambda text: f"\n\n{text}\n \n",
    "dos end mark": lambda text: text + "\x1a",
    "mark in a string": lambda text: "\ufeff" + text,
    "utf-8 mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "latin-1 title": lambda text: f"Tourné de 90°\n{text}".encode("latin-1"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip twice": lambda text: gzip.compress(gzip.compress(text.encode("utf-16"))),
    "indented": each_line("    {}".format),
    "tab": each_line("\t{}".format),
    "first line flush": lambda text: each_line("    {}".format)(text).lstrip(),
    "trailing spaces": each_line("{}  ".format),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "upper case": str.upper,
    "lower case": str.lower,
    "title": lambda text: f"Look at my new pattern!\n\n{text}",
    "forum": lambda text: f"I found this:\n[code]{text.rstrip()}[/code]\nAny use?\n",
    "forum button": lambda text: f"Code: Select all\n\n{text}",
    "markdown": lambda text: f"# Notes\n\nRun `parse` on:\n\n```text\n{text}```\n\nThat's 1, 2.\n",
    "second block": lambda text: f"```python\nimport lifekit\n```\nThen:\n~~~\n{text}~~~\n",
    "html": lambda text: f"<pre><code>{text}</code></pre>",
    "mail": lambda text: "On Monday, you wrote:\n" + each_line("> > {}".format)(text),
    "python": lambda text: f'text = """\n{text}"""\n',
    "repr": repr,
}


@pytest.mark.parametrize(("kind", "arrival"), crossed(CLEAN, ARRIVALS))
def test_every_format_survives_every_way_of_arriving(kind, arrival):
    assert parse(ARRIVALS[arrival](CLEAN[kind])) == Pattern(HOOK)


SPELLINGS = [
    # RLE
    f"#N Hook #O Class 7 #C Joined. {HEADER} b2o$2o$ bo2bo!",
    "#N Hook #C Joined and wrapped. x = 5, y = 3,\nrule = B3/S23 b2o$2o$\nbo2bo!",
    f"#C A comment that mail\nwrapped in two.\n{HEADER}\n{BODY}",
    f"The cell at x = 4, y = 2\nis the odd one.\n{HEADER}\n{BODY}",
    f"Code: Select all{HEADER}\n{BODY}",
    f"x =\n5, y = 3, rule =\nB3/S23\n{BODY}",
    f"y = 3, x = 5\n{BODY}",
    f"x = 5 y = 3 rule = Conway's Life {BODY}",
    f"x = 500, y = 300\n{BODY}",
    f"x = ?, y = ?, rule = Life\n{BODY}",
    f"x = 5, y = 3, rule B3/S23\n{BODY}",
    f"{HEADER}\nb2\no$2o$bo2\nbo!",
    f"{HEADER}\nb 2o $ 2o $ b o 2b o !",
    f"{HEADER}\nb2o$2o$ # the top\nbo2bo!",
    f"{HEADER}\n.2A$2A$.A2.A!",
    f"{HEADER}\nb2o\\$2o\\$bo2bo!",
    f"{HEADER}\n{BODY}\n```\n3o!\n```",
    f"Try this: {BODY}",
    f"Try `{BODY}` next.",
    f"<code>{HEADER}<br>{BODY}</code>",
    "b2o$2o$bo2bo",
    "b\n2o$2o$bo2bo!",
    "boo\n$\noo\n$bobbo!",
    "b2o\\$2o\\$bo2bo!",
    f"Use `x` or `O`:\n{HEADER}\n{BODY}",
    f'rle = "{BODY}"',
    f"#R-pentomino, changed\n#P is no position here\n{BODY}",
    "boo$oo$bobbo!",
    "b2o0o$2o0$$bo2bo!",
    f"#P.S. 1 2\n#N.B. no name\n#R.I.P.\n{BODY}",
    "x = 5, y = 3, rule = LifeSuper\nHMpA$GWX$.O2.A!",
    f"x = 5, y = 3, h = 0, v = 0\n{BODY}",
    f"It also runs in B36/S23.\n{HEADER}\n{BODY}",
    "ｂ２ｏ＄２ｏ＄ｂｏ２ｂｏ！",
    # Drawings
    *(drawn(*pair) for pair in ["Ｏ．", "＃．", "＊。", "１０"]),
    "Life is B3/S23\n## A hook\n" + drawn("#", "."),
    *(drawn(*pair) for pair in ["*.", "o.", "X-", "x_", "#-", "@.", "10", "1.", "0.", "■□", "█░"]),
    *(drawn(*pair) for pair in ["●○", "⬛⬜", "■·", "O ", "* ", "# ", "█ ", "+-"]),
    *(drawn(live, dead, " ") for live, dead in ["O.", "#.", "10", "■□", "X_", "1.", "*-"]),
    ".OO\nOO\n.O..O",
    "Draw with `#`:\n" + drawn("#", "."),
    "[" + ",\n ".join(map(repr, ROWS)) + "]",
    *(str(ROWS), json.dumps(ROWS), '[\n  ".OO",\n  "OO",\n  ".O..O",\n]'),
    json.dumps(ROWS, indent=1),
    ".OO..\n**...\n.o..0",
    ".OO..\nOO…\n.O..O",
    ".OO..\n!A comment\nOO...\n.O..O\nFound on Monday",
    "# Hook\n#\n# by us\n" + drawn("O", "."),
    "# Hook\n" + drawn("#", "."),
    "# ---- the hook ----\n" + drawn("#", "."),
    ".OO..\n# ---- below\nOO...\n.O..O",
    "Loop\n" + drawn("o", "."),
    "xp2_27104\n" + drawn("O", "."),
    "Generation: 0\n" + draw(HOOK),
    # Life 1.05 and 1.06
    "#P 0 0\n.**\n\n**\n#P 1 2\n*..*\n",
    *(f"{mark}0 0\n.**\n**\n{mark}1,2\n*..*\n" for mark in ["#P", "#p "]),
    "#P 0 0\n.OO\nOO\n#P 1 2\nO..O\n",
    "#P 0 0\n#D The top\n011\n11\n#P 1 2\n1001\n",
    "#Life 1.05\n#P\n.**\n#D Between\n**\n.*..*\n",
    "#Life 1.06\n" + drawn("*", "."),
    "#Life 1.05\n" + lines(PAIRS, " "),
    "#Life 1.06\n#D Hook\n" + lines(PAIRS, "\t"),
    "#Life 1.06\n" + lines(PAIRS, ", "),
    # Macrocell and apgcode
    "https://catagolue.hatsya.com/object/xp2_27104/b3s23",
    # Coordinates
    *(lines([("x", "y"), *PAIRS], separator) for separator in [";", "\t", "|", " ", ", ", "   "]),
    *(lines(PAIRS, separator) for separator in [";", "\t", "|", " "]),
    *(lines([names, *PAIRS]) for names in [("X", "Y"), ("col", "row"), ("cell_x", "cellY")]),
    *(lines([names, *(p[::-1] for p in PAIRS)]) for names in [("y", "x"), ("Row", "Column")]),
    lines([("x", "y"), *((f"{x}.0", f"+{y}") for x, y in PAIRS)]),
    lines([("x", "y"), *((f"{x},00", f"{y},0") for x, y in PAIRS)], ";"),
    lines([("x", "y"), *((f'"{x}"', f'="{y}"') for x, y in PAIRS)]),
    lines([("note", "y", "id", "x"), *(('"a, b"', y, 7, x) for x, y in PAIRS)]),
    lines([("", "x", "y", ""), *(("", x, y, "") for x, y in PAIRS)]),
    lines([("", x, y) for x, y in PAIRS]),
    lines([("x", "y", "alive"), *((x, y, "TRUE") for x, y in PAIRS), (9, 9, "FALSE")]),
    lines([("x", "y", "is_dead"), *((x, y, 0) for x, y in PAIRS), (9, 9, 1)]),
    lines([("x", "y"), *PAIRS[:3], (), ("x", "y"), *PAIRS[3:], (), ("Exported on Monday",)]),
    lines([("# x", "y"), *PAIRS], " "),
    lines([("# y", "x"), *(p[::-1] for p in PAIRS)], " "),
    lines([("# y", "x"), *(p[::-1] for p in PAIRS)]),
    lines([(f"{x:.18e}", f"{y:.18e}") for x, y in PAIRS], " "),
    "sep=;\n" + lines([("x", "y"), *PAIRS], ";"),
    "Class 7,2024\n" + lines([("y", "x"), *(p[::-1] for p in PAIRS)]),
    "| x | y |\n|---|--:|\n" + "".join(f"| {x} | {y} |\n" for x, y in PAIRS),
    pd.DataFrame(PAIRS, columns=["x", "y"]).to_csv(),
    pd.DataFrame(PAIRS, columns=["x", "y"]).to_string(),
    pd.DataFrame(PAIRS).to_csv(),
    pd.DataFrame(PAIRS).to_csv(header=False),
    str(HOOK),
    json.dumps(PAIRS, indent=1),
    lines([("ｙ", "ｘ"), *(p[::-1] for p in PAIRS)], "，"),
    lines([("名称", "x", "y"), *(("甲，乙", *p) for p in PAIRS)]),
    *(lines([names, *PAIRS]) for names in [("V1", "V2"), ("A", "B")]),
    "2024\n" + lines([("x", "y"), *PAIRS]),
    lines([(len(PAIRS),), *PAIRS], " "),
    f"cells = {PAIRS}",
    "\n".join(map(str, PAIRS)),
    # Grids
    *(drawn(*pair, ",") for pair in [("TRUE", "FALSE"), ("yes", "no"), ("T", "F"), ("1.0", "0.0")]),
    *(drawn(*pair, ";") for pair in [("WAHR", "FALSCH"), ("x", ""), ("1,0", "0,0"), ("O", ".")]),
    *(drawn(*pair, "\t") for pair in [("1", "0"), ("X", ""), ("■", "□"), ("alive", "dead")]),
    drawn("True", "False", " "),
    drawn("#", "", ","),
    drawn('"1"', '"0"', ","),
    "0,1,1\n1,1\n0,1,0,0,1\n",
    "A,B,C,D,E\n" + lines(GRID),
    "My grid,,,,\n,,,,\n" + lines(GRID) + ",,,,\nMade in class,,,,\n",
    lines(GRID).replace("\n", "\n\n"),
    lines(GRID).replace("\n", ",\n"),
    '"","V1","V2","V3","V4","V5"\n' + lines([f'"{i}"', *row] for i, row in enumerate(GRID, 1)),
    pd.DataFrame(GRID).to_csv(),
    pd.DataFrame(GRID).rename_axis("y").to_csv(),
    pd.DataFrame(GRID).to_csv(index=False),
    pd.DataFrame(GRID).to_csv(header=False),
    pd.DataFrame(GRID).to_string(),
    pd.DataFrame(GRID).astype(bool).to_csv(),
    pd.DataFrame(GRID).replace(0, np.nan).to_csv(),
    str(GRID),
    f"grid = [\n  {GRID[0]},  # the top\n  {GRID[1]},\n  {GRID[2]},\n]",
    str(np.where(GRID, "O", " ")),
    "5 3\n" + lines(GRID),
    str(np.array(GRID)),
    repr(np.array(GRID, np.uint8)),
    repr(np.array(GRID, bool)),
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_other_spellings(text):
    assert parse(text) == Pattern(HOOK)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("3o!", {(0, 0), (1, 0), (2, 0)}),
        ("o!", {(0, 0)}),
        ("2$o!", {(0, 2)}),
        ("2o0$3o!", {(0, 0), (1, 0), (2, 0)}),
        ("099b100b1000b01o!", {(1199, 0)}),
        ("Blinker\nOOO", {(0, 0), (1, 0), (2, 0)}),
        ("#\n#\n#", {(0, 0), (0, 1), (0, 2)}),
        ("!Comment\n\n.O", {(1, 1)}),
        ("O O\n O", {(0, 0), (2, 0), (1, 1)}),
        ("1,0,1\n\n1,0,0\n", {(0, 0), (2, 0), (0, 1)}),
        ("1,0,1\n\n1\n", {(0, 0), (2, 0), (0, 2)}),
        ("－３,４", {(-3, 4)}),
        ("1,,1\n1,,1", {(0, 0), (2, 0), (0, 1), (2, 1)}),
        ("#Life 1.05\n#P -5 1\n" + "." * 2000 + "*\n#P 0 0\n*", {(1995, 1), (0, 0)}),
        ("X\n\tX\nX", {(0, 0), (1, 1), (0, 2)}),
        (",0,1,2\n0,0,1,1", {(1, 0), (2, 0)}),
        ("3,4", {(3, 4)}),
        ("−3;4", {(-3, 4)}),
        ("1,1,1", {(0, 0), (1, 0), (2, 0)}),
        (",,\n,,1\n", {(2, 1)}),
        ("x,\nx,x\n", {(0, 0), (0, 1), (1, 1)}),
        ("x,y\n0,1\n1,1", {(0, 1), (1, 1)}),
        ('x,y\n"1,200","-1,000,000"', {(1200, -1000000)}),
        ("x;y\n1 200;1'200", {(1200, 1200)}),
        ("x,y\n2.000,1e3", {(2, 1000)}),
        (f"x,y\n{2**63},{-(10**30) - 1}", {(2**63, -(10**30) - 1)}),
        (
            f"#CXRLE Pos={10**30},-1\nx=0,y=0\no{10**25}bo!",
            {(10**30, -1), (10**30 + 10**25 + 1, -1)},
        ),
        ("[M2]\n.*$", {(-3, -3)}),
        ("[M2]\n#R LifeHistory\n1 1 2 3 4\n2 0 0 0 1", {(0, 1), (0, 2)}),
        *(
            (text, set())
            for text in ["x = 0, y = 0\n!", "...", "x,y", "#Life 1.06", "[M2]", "0,0,0"]
        ),
        (draw(set()), set()),
    ],
)
def test_small_and_odd_patterns(text, cells):
    assert parse(text).cells == cells


@pytest.mark.parametrize(
    ("text", "format", "cells"),
    [
        ("0,1\n1,1\n", "coordinates", {(0, 1), (1, 1)}),
        ("0,1\n1,1\n", "grid", {(1, 0), (0, 1), (1, 1)}),
        ("0 1\n1 1\n", "life106", {(0, 1), (1, 1)}),
        ("0 1\n1 1\n", "plaintext", {(1, 0), (0, 1), (1, 1)}),
        ("O O O", "plaintext", {(0, 0), (2, 0), (4, 0)}),
        ("O O O", "grid", {(0, 0), (1, 0), (2, 0)}),
        ("纵坐标 横坐标\n2 3\n4 1\n", "coordinates", {(2, 3), (4, 1)}),
        ("Nr der Zeile;Spalte\n2;3\n4;5\n", "coordinates", {(2, 3), (4, 5)}),
        ("y x\n2,3\n4,5\n", "coordinates", {(2, 3), (4, 5)}),
        ("Zeile;Spalte\n2;3\n4;5\n", "coordinates", {(2, 3), (4, 5)}),
    ],
)
def test_two_meanings_need_a_format(text, format, cells):
    with pytest.raises(PatternError, match="format="):
        parse(text)
    assert parse(text, format=format).cells == cells


@pytest.mark.parametrize(
    "format",
    ["rle", "plaintext", "life105", "life106", "macrocell", "apgcode", "coordinates", "grid"],
)
def test_a_named_format_reads_its_own_and_refuses_prose(format):
    assert parse(CLEAN[format], format=format.upper()) == Pattern(HOOK)
    for text in ["Dear class,\nplease read page nine", "Nothing", "#C Only a comment"]:
        with pytest.raises(PatternError):
            parse(text, format=format)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("Hello!", "line 1 is 'Hello!'"),
        ("404: Not Found", "isn't in a format"),
        ("Loading\n...\n", "isn't in a format"),
        ("Chapter one\n***\nChapter two\n", "isn't in a format"),
        ("It costs $20. Wow!", "isn't in a format"),
        ("#N Glider\n#C The rest is lost", "only comments"),
        ("<div>Not found</div>", "HTML"),
        (f"<html><body><pre>{HEADER}\n{BODY}</pre></body></html>", "HTML"),
        (b"PK\x03\x04\x14\0rest", "zip"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "^(?!.*UTF).*HEIC"),
        (b"{\\rtf1 bo$2bo$3o!}", "RTF"),
        (bytes(range(256)), "isn't plain text"),
        (gzip.compress(BODY.encode(), mtime=0)[:-6], "cut off"),
        (f"{HEADER}\n", "Line 1: the RLE is cut off"),
        (f"{HEADER}\nb2o$2o$", "Line 2: the RLE is cut off"),
        (f"{HEADER}\nb2o$2o$bo", "cut off"),
        (f"{HEADER}\nb2o$\n#C Fine\n2q$bo2bo!", "Line 4: 'q'"),
        (f"{HEADER}\nb2o$2o$bo2bo\nThanks!", "Line 3: 'T'"),
        (f"{HEADER}\n.2A$2B!", "LifeHistory"),
        (f"{HEADER}\nb2o$2o#bo2bo!", "Line 2: '#'"),
        (f"Hi\n```\n{HEADER}\nb2o$?!\n```", "Line 4: '\\?'"),
        ("b2q$2o$\nbo2bo!", "Line 1: 'q'"),
        (f"#CXRLE Pos=1.5,2\n{HEADER}\n{BODY}", "Line 1: a position"),
        (f"#r 23/3/4\n{BODY}", "Line 1: The rule '23/3/4'"),
        (f"x = ?, y = ?, rule = WireWorld\n{BODY}", "WireWorld"),
        (f"x = 5, y = 3, rule = B3/S23L {BODY}", "B3/S23L"),
        (f"x = 5, y = 3, rule = B3/S23{BODY}", "B3/S23b2o"),
        (".O.\n..Q\nOOO", "Line 2: 'Q'"),
        (".Q.\n..O\nOOO", "Line 1: 'Q'"),
        (".O.\n..O\nOOQ", "Line 3: 'Q'"),
        (".O.\n..O\nand then\nOOO", "Line 3"),
        (".o.\n..o\nooo!", "Line 3: '!'"),
        ("XOX\nOOX", "both O and X"),
        ("O. O\n.OO.", "Line 1: a space"),
        (".O\n  O\nOOO", "indented unevenly"),
        ("#Life 1.05\n#P 0 0\n.*\n\n*?", "Line 5: '\\?'"),
        ("#Life 1.05\n#P 0 0\n.*\n#P 3 3\n", "cut off"),
        ("#Life 1.06\n1 2\n3\n", "Line 3"),
        ("#Life 1.06\n1 2\n3 4 5 6\n", "Line 3"),
        ("#Life 1.06 1 2 3 4", "line ends"),
        ("[M2] (x) #R B3/S23 .*$ 4 1 0 0 0", "line ends"),
        ("[M2]\n.*$\n4 1 0 0", "Line 3: a node"),
        ("[M2]\n.*$\n5 1 0 0 0", "Line 3: .* one level below"),
        ("[M2]\n.*$\n4 2 0 0 0", "Line 3: .* defined"),
        ("[M2]\n.*$\n4 1 0 0 0\n*$", "cut off"),
        ("[M2]\n.........*$", "Line 2: a leaf"),
        ("[M2]\n1 0 2 0 0", "no state 2"),
        ("[M2]\n#R LifeHistory\n1 0 6 0 0", "Line 3: .*state 6"),
        ("[M2]\n#FRAMES 2 0 2^0\n.*$\n4 1 0 0 0\n#FRAME 0 2\n", "Line 2: .*timeline"),
        ("x = 2, y = 1, rule = LifeSuper\nAF!", "state 6"),
        ("x = 2, y = 1, rule = LifeHistory\nAG!", "'G'"),
        ("x = 1, y = 1, WireWorld\no!", "WireWorld"),
        ("!Rule: WireWorld\nO", "Line 1: 'WireWorld'"),
        (".O\nOO\nRule: B36/S23", "Line 3: 'B36/S23'"),
        ("In B36/S23:\n```\n.O\nOO\n```", "Line 1: 'B36/S23'"),
        (f"{HEADER}\nb2o$2o!\nbo2bo!", "Line 2: '!' ends"),
        ("#Life 1.05\n#P O 4\n*", "Line 2: a position"),
        ("#Life 1.05\n#P 0 0\n*\n#Q 4 4\n*", "Line 4: a block"),
        ("Hook\n****\n.**..\n**...", "Line 2: .*underline"),
        (".OO\nOO.\n*****\nby Ann", "Line 3: .*underline"),
        ("10 5\n11,5\n12,5", "Line 1: '10 5'"),
        ("1,2\nx,y\n3,4", "Line 1: '1,2'"),
        ("[[0, 1, 1],\n [1, 0", "Line 1: .*never closed"),
        ("[[[0, 1, 1]],\n [[1, 0, 1]]]", "Line 2: .*follows the last row"),
        (repr(np.eye(40, dtype=int)), r"'\.\.\.'"),
        ("[[0 1 1]\n [1 0 1]][", "Line 2: .*follows the last row"),
        (".O\n\x1c\nOO", "Line 2"),
        ("xs6_69", "cut off"),
        ("xq4_15y", "cut off"),
        ("xs4_33\nxq4_153", "more than one"),
        ("xp2_7/g3b2s12", "g3b2s12"),
        ("ov_p46", "doesn't hold its cells"),
        ("x,y\n1,2\n3,\n4,5", "Line 3: .*an empty field"),
        ("x,y\n1,2\n3,four", "Line 3: .*'four'"),
        ("x,y\n1,2\nsome,words\n4,5", "Line 3"),
        ("x,y\n1,2\n2,5,7\n", "Line 3"),
        ("x;y\n1.000;2", "thousands or decimals"),
        *((f"x\n{column}", "columns,? x and y") for column in ["1\n25\n0", "5\n7\n-12"]),
        ("#P 0 0\n.#.\n###\n", "Line 3: a block"),
        ("#P 0 0\n1,1,0\n#P 9 0\n1,1,1\n", "Line 2"),
        ("x = 1, y = 1 in WireWorld\no!", "The rule 'in WireWorld'"),
        ("x,y\n1.23457E+11,2", "rounded"),
        ("x,y\n#DIV/0!,2\n3,4", "Line 2: .*#DIV/0!"),
        ("#N/A,2\n3,4\n5,6", "Line 1: .*#N/A"),
        ("#REF!,1,0\n0,0,1\n1,1,1", "Line 1: '#REF!'"),
        ("x,y,alive\n1,2,\n3,4,", "'alive'"),
        ("0,5,1\n1,5,1\n2,5,0", "name two columns x and y"),
        ("Rows are y,columns are x,\n0,1,0\n0,0,1", "Line 2: .*too many numbers"),
        ("x,y\nnan,2", "nan"),
        ("x,y,generation\n1,2,0\n1,3,1", "Line 3: a second generation"),
        ("x,y,lebt\n1,2,1\n1,3,0\n1,4,1", "'lebt'"),
        ("x,y,alive\n1,2,maybe", "'maybe'"),
        ("0,1,0\n0,2,1\n1,1,1", "Line 2: '2'"),
        ("0,q,0\n0,0,1\n1,1,1", "Line 1: 'q'"),
        ("0,1,0\n0,0,1\n1,1,q", "Line 3: 'q'"),
        ("0,1,0\nNext one\n1,1,1", "Line 2"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(PatternError, match=cause):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        *(f"x = 1, y = 1, rule = {rule}\no!" for rule in ["HighLife", "S23/B36", "B36 / S23"]),
        'x = 1, y = 1, rule = "b63s32",\no!',
        "x = 1, y = 1, rule = High Life o!",
        "x = 1, y = 1\nrule = B36/S23\no!",
        "x = one, y = one, rule = 23/36\no!",
        "rule = B36/S23\no!",
        *(f"x = 1, y = 1{rule}\no!" for rule in [" 23/36", ", HighLife", ", rul = b36s23"]),
        "＃Ｒ　Ｂ３６／Ｓ２３\no!",
        "#R B36/S23\no!",
        "#N Dot #r 23/36 x = 1, y = 1 o!",
        "!Rule: HighLife\nO",
        "#Life 1.05\n#R 23/36\n*",
        "#Life 1.06\n#R 23/36\n0 0",
        "Rule: B36/S23\nx,y\n0,0",
        "xs1_1/b36s23",
    ],
)
def test_a_stated_rule_is_kept(text):
    assert parse(text) == Pattern([(0, 0)], rule="B36/S23")


@pytest.mark.parametrize(
    "text",
    [
        f"#N A hook\n#O Class 7\n#C\n#c   Costs $2o!\n{HEADER}\n{BODY}",
        f"!Name: A hook\n!Class 7\n!\n!   Costs $2o!\n{drawn('O', '.')}",
        "#Life 1.06\n#N A hook\n#D Class 7\n#D\n#D   Costs $2o!\n0 0",
        "[M2]\n#G 7\n#N A hook\n#C Class 7\n#C\n#C   Costs $2o!\n*$",
    ],
)
def test_name_and_description(text):
    pattern = parse(text)
    assert (pattern.name, pattern.description) == ("A hook", "Class 7\n\n  Costs $2o!")


def test_full_width_stays_in_a_name_and_a_description():
    for text in ["#N Ａ（１）\n#C 好，Ｂ！\nｏ！", "！Name：Ａ（１）\n！好，Ｂ！\nＯ"]:
        p = parse(text)
        assert (p.cells, p.name, p.description) == ({(0, 0)}, "Ａ（１）", "好，Ｂ！")


@pytest.mark.parametrize("dtype", [np.uint8, bool, float])
def test_brackets_make_the_rows(dtype):
    gun = pattern("gosper gun")
    array = gun.to_array().astype(dtype)
    rows = array.tolist()
    for text in [repr(array), str(array), pprint.pformat(rows), json.dumps(rows, indent=2)]:
        assert parse(text) == gun


@pytest.mark.parametrize(("first", "meaning"), [((9, 9), "size"), ((0, 1), "header")])
def test_a_first_pair_that_may_be_no_cell_gets_a_warning(first, meaning):
    pairs = [first, (4, 3), (2, 5)]
    with pytest.warns(UserWarning, match=f"Line 1 .*{meaning}") as caught:
        assert parse(lines(pairs)).cells == set(pairs)
    assert caught[0].filename == __file__
    sure = ["x,y\n" + lines(pairs), "#Life 1.06\n" + lines(pairs, " "), str(pairs)]
    with warnings.catch_warnings(action="error"):
        assert parse(lines(pairs), format="coordinates").cells == set(pairs)
        for text in [*sure, json.dumps({"cells": pairs}), lines(pairs[::-1])]:
            assert parse(text).cells == set(pairs)
        assert parse("9 5\n4 5").population == 2


def test_blocks_are_not_stacked_in_a_named_format():
    with pytest.raises(PatternError, match=r"Line 3.*life105"):
        parse("#P 0 0\nOO\n#P 9 0\nOO", format="plaintext")


@pytest.mark.parametrize(
    "code", ["xq4_153", "xs14_33y1253zw256", "xs2_1yzy11", "xs2_1zzx1", "xs0_0"]
)
def test_encoding_an_apgcode_undoes_reading_it(code):
    assert encode(parse(code).shift(-7, 3).cells) == code.partition("_")[2]
