"""The small files in tests/data/format-cases, as people save and paste them."""

import io
import json
import warnings

import pytest

from lifekit import PatternError, load
from tests.tools import DATA

CASES = DATA / "format-cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
# A case that gives no origin lies at (0, 0), but for these, as their own text shows.
ORIGINS = {"rle_life_history.rle": [1, 1], "csv_size_line_first.txt": [2, 3]}
ORIGINS |= dict.fromkeys(
    ["plain_size_ten_above.txt", "plain_size_and_steps_above.txt", "plain_size_above_digits.txt"],
    (1, 1),
)
ORIGINS |= {"grid_size_above.txt": [1, 1], "plain_two_characters_a_cell.txt": [2, 1]}
ORIGINS |= {"csv_default_header.csv": [0, 1], "picture_odd_exif.jpg": [1, 1]}
ORIGINS |= {"picture_scaled_up.png": [8, 8]}
# These have a title or other lines without cells. No other file may give a warning of its own.
PASSED_OVER = {
    "rle_forum_tags.txt": "line 1, 'Look at this one!'; line 4",
    "rle_text_after_end.rle": "line 5, 'x = 3, y = 1",
    "csv_semicolon_yx.csv": "line 1, 'Starting cells;'",
    "plain_x_with_title.txt": "line 1, 'Our Own Oscillator'",
    "plain_title_underlined.txt": "line 1, 'Glider'; line 2, '------'",
    "plain_size_and_steps_above.txt": "line 2, '1'",
    "plain_size_ten_above.txt": "line 1, 'Generation 4:'",
}


@pytest.mark.parametrize("name", [name for name in EXPECTED if "error" not in EXPECTED[name]])
def test_an_ordinary_file_gives_its_pattern(name):
    expected = EXPECTED[name]
    left, top = expected.get("origin") or ORIGINS.get(name, [0, 0])
    for source in [CASES / name, io.BytesIO((CASES / name).read_bytes())]:
        warning = expected.get("warning") or PASSED_OVER.get(name)
        quietly = warnings.catch_warnings(action="error")
        try:
            with pytest.warns(UserWarning, match=warning) if warning else quietly:
                pattern = load(source)
        except PatternError as refusal:
            assert "or_error" in expected and expected["or_error"] in str(refusal).lower()
        else:
            assert pattern.rule == expected["rule"]
            assert pattern.cells == {(x + left, y + top) for x, y in expected["cells"]}


@pytest.mark.parametrize("name", [name for name in EXPECTED if "error" in EXPECTED[name]])
def test_a_bad_file_gets_its_cause(name):
    with pytest.raises(PatternError) as refusal:
        load(io.BytesIO((CASES / name).read_bytes()))
    assert EXPECTED[name]["error"].lower() in str(refusal.value).lower()
