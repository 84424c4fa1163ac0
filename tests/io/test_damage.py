"""Damaged text gives a pattern or a PatternError, and nothing else."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifekit import PatternError, parse
from lifekit._io.guessing.detection import READERS
from tests.io.test_cases import CASES, EXPECTED
from tests.io.test_reading import CLEAN, SPELLINGS

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SAMPLES = [text.encode() for text in [*CLEAN.values(), *SPELLINGS]]
SAMPLES += [(CASES / name).read_bytes() for name in EXPECTED]
SCRAPS = [
    *(bytes([code]) for code in b"\n\r\t\0 !#$*,-.019;=>[]|\"'`(bOoxyz\xff"),
    *(b"9" * 13, b"9" * 19, b"9" * 40, b"-9223372036854775808", b"1e999", b"#P ", b"#R ", b"x,y"),
    *(character.encode() for character in "²٣İ■−"),
]
edits = st.tuples(st.integers(0, 150), st.integers(0, 6), st.sampled_from([b"", *SCRAPS]))


def assert_reads_or_refuses(content, format):
    try:
        pattern = parse(content, format=format)
    except PatternError as error:
        assert str(error).isprintable()
    else:
        assert parse(pattern.to_rle()) == pattern


@pytest.mark.slow
@settings(max_examples=500)
@given(
    st.sampled_from(SAMPLES), st.lists(edits, max_size=4), st.none() | st.sampled_from([*READERS])
)
def test_edited_files(content, edits, format):
    for place, length, scrap in edits:
        place %= len(content) + 1
        content = content[:place] + scrap + content[place + length :]
    assert_reads_or_refuses(content, format)


@settings(max_examples=15)
@given(st.text() | st.binary())
def test_anything(content):
    assert_reads_or_refuses(content, None)


@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", CLEAN)
def test_files_cut_off_anywhere(kind, stride):
    for end in range(0, len(CLEAN[kind]), stride):
        assert_reads_or_refuses(CLEAN[kind][:end], None)
