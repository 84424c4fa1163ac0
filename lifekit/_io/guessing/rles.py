"""Finding an RLE among prose, though its header is missing, broken or joined to its comments.

Three searches are tried in turn: for a header outside the comments, for a header on the line of a
comment (where a paste lost its line ends), and for a body that has no header.
"""

import re

from lifekit._io.formats import rle
from lifekit._io.formats.digits import integer
from lifekit._io.formats.lines import (
    SAMPLE,
    after_comments,
    blanked,
    error_on,
    line_number,
    line_start,
)
from lifekit._io.formats.notes import Notes
from lifekit._life.pattern import Pattern

HEADER = re.compile(
    r"""
    (?P<first_axis> [xy] ) \s*+ = \s*+ (?P<first> -?[0-9]++ ) [\s,;]*+
                    [xy]   \s*+ = \s*+ (?P<second> -?[0-9]++ )
    (?: [\s,;]*+ (?P<rule_label> rule \s*+ [=:] \s*+ )
      | [ \t,;]*+
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A header whose size can't be read may still give the rule.
_BROKEN_HEADER = re.compile(
    r"""
    ^ [ \t]*+ [xy]
    (?: \b .*? \b rule \b \s*+ [=:]?    # The rule follows its word,
      | [ ]*+ = .*? , [ ]*+
        (?: r\w*+ [ ]*+ =               # or a mistyped word,
          | (?= [^,=\n]++ $ )           # or is a last field with no name.
        )
    )
    (?P<rule> .* )
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_OTHER_FIELD = re.compile(r"(?i)\w++ *+=|rule\b")  # _BROKEN_HEADER reads such a header.
_NEXT_WORD = re.compile(r"[ \t]*+(?P<word>[^\s#]++)")
_LONGEST_RULE = 200

_WORD_OF_BODY = re.compile(
    r"""
      [^$!]*+ [$!]                      # It has the end of a row or of the pattern,
    | (?: [0-9]*+ [boBO.A-E] )++ $      # or is nothing but runs.
    """,
    re.VERBOSE,
)
# A line that can only be a body, though perhaps a damaged one.
_BARE_BODY = re.compile(
    r"""
    (?: ^ | (?P<lead_in> :[ ] | =[ ]?["'] | ` ) )    # It may follow 'Try: ', 'rle = "' or '`'.
    [ \t]*+
    (?P<body>
        [0-9bo$]++ ! | [0-9BO$]++ !              # a whole body in one letter case
      | [^\s_/:=`]*?                             # or a word that contains
        (?i: [bo.a-e] [0-9]*+ \\?\$ (?: [0-9bo.a-e$!] | $ )    # the end of a row between runs
           | [0-9]o [0-9]*+ [bo!]                              # or a counted run before another
        )
    )
    """,
    re.MULTILINE | re.VERBOSE,
)
_SHORT_LINE_OF_BODY = re.compile(
    r"""
      [0-9]*+ [bo] [0-9bo]*+    # runs
    | \S* \$ \S*                # a word with the end of a row
    """,
    re.VERBOSE,
)
_DAMAGED_BODY = re.compile(
    r"""
      [0-9bo] [bo] \d*+ \$                          # a run before the end of a row
    | \$ \d*+ [bo] [0-9bo]                          # a run after the end of a row
    | ^ \d*+ [bo$] [0-9bo$]*+ \S [0-9bo$]*+ $       # a line of runs with one stray character
    """,
    re.MULTILINE | re.VERBOSE,
)
_DRAWN_ROW = re.compile(r"^[ \t]*+[oO*]*+\.[.oO*]*+[ \t]*+$", re.MULTILINE)  # such as .O.
_LINE_WITH_RULE = re.compile(r"^[ \t]*+rule\s*+[=:][^$!\n]*+$", re.IGNORECASE | re.MULTILINE)
_SPACE_BEFORE_COMMENT = re.compile(r" (?=#[A-Za-z] |#CXRLE)")


def read(text: str, notes: Notes) -> Pattern:
    if header := find_header(text):
        notes.read(text[: header.start()])
        return _read_after(header, notes)
    if header := find_joined_header(text):
        notes.read(_SPACE_BEFORE_COMMENT.sub("\n", text[: header.start()]))
        return _read_after(header, notes)
    return _read_without_header(text, notes)


def find_header(text: str) -> re.Match[str] | None:
    """Find the header, passing over prose such as "the cell at x = 3, y = 4 dies"."""
    start, sample = after_comments(text)
    for found in HEADER.finditer(sample):
        starts_line = not sample[line_start(sample, found.start()) : found.start()].strip()
        has_other_fields = _OTHER_FIELD.match(sample, found.end())
        if found["rule_label"] or (starts_line and not has_other_fields):
            return HEADER.match(text, start + found.start())
    return None


def find_joined_header(text: str) -> re.Match[str] | None:
    """Find a header on the line of a comment, where a paste lost its line ends."""
    for header in HEADER.finditer(text, 0, SAMPLE):
        before = text[line_start(text, header.start()) : header.start()]
        start = _start_of_body(header) if header["rule_label"] else header.end()
        words = text[start : start + 1000].split(maxsplit=1)
        if before.lstrip().startswith("#") and words and _WORD_OF_BODY.match(words[0]):
            return header
    return None


def _read_after(header: re.Match[str], notes: Notes) -> Pattern:
    text = header.string
    start = _start_of_body(header)
    if start > header.end():
        notes.set_rule(text[header.end() : start], line_number(text, header.start()))
    first, second = integer(header["first"]), integer(header["second"])
    size = (first, second) if header["first_axis"] in "xX" else (second, first)
    return rle.read(text, start, notes, size)


def _start_of_body(header: re.Match[str]) -> int:
    """Return where the body starts, after a rule that may be several words, and lack its label."""
    start = end = header.end()
    while end - start < _LONGEST_RULE and (found := _NEXT_WORD.match(header.string, end)):
        word = found["word"]
        if end > start:
            is_body = _WORD_OF_BODY.match(word) and "/" not in word
        else:  # "B2A" could be runs, but right after the size it is more likely a rule.
            is_body = not header["rule_label"] and bool(re.search(r"[$!]|^[0-9bo]+$", word))
        if is_body:
            break
        end = found.end()
    return end


def find_bare_body(text: str) -> int | None:
    """Return where a body without a header starts, unless a drawing comes before it."""
    start, sample = after_comments(text)
    sample = blanked(_LINE_WITH_RULE, sample)  # Parts of a MAP can look like runs.
    found = _BARE_BODY.search(sample)
    if not found or _DRAWN_ROW.search(sample, 0, found.start()):
        return None
    begin = found.start("body")
    if not found["lead_in"]:  # The lines just above may be too short to show what they are.
        position = found.start()
        for line in reversed(sample[:position].split("\n")[:-1]):
            position -= len(line) + 1
            if _SHORT_LINE_OF_BODY.fullmatch(line.strip()):
                begin = position
            elif line.strip():
                break
    return start + begin


def _read_without_header(text: str, notes: Notes) -> Pattern:
    top, sample = after_comments(text)
    start = find_bare_body(text) or top
    above = blanked(_LINE_WITH_RULE, sample[: max(0, start - top)])
    if damaged := _DAMAGED_BODY.search(above):
        raise error_on(
            line_number(text, top + damaged.start()),
            "this looks like a damaged part of the RLE. Mend it, or start it with '#C '.",
        )
    notes.read(text[:start])
    if broken := _BROKEN_HEADER.search(above):
        line = line_number(text, top + broken.start())
        notes.set_rule(broken["rule"], line)
        notes.account_for(line)
    return rle.read(text, start, notes)
