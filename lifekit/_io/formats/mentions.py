"""Rules that a line of prose mentions. Only the rule module knows how rules are spelled."""

import re

from lifekit._base.errors import PatternError
from lifekit._base.rule import LIFE, Rule, parse_rule

STATED_RULE = re.compile(r"[#!]?rule\s*+[=:]\s*+(?P<rule>.*)", re.IGNORECASE)

_COMMENT_ON_THE_RULE = re.compile(r"#(?: *rule|r )", re.IGNORECASE)
_WORD = re.compile(r"(?P<label>\brul\w++(?: is)?\W++)?(?P<word>\w[\w/+-]*+)", re.IGNORECASE)
_LONGEST_LINE = 2000


def rule_mentioned_in(line: str) -> str | None:
    """Return the words of a line that may be a rule other than Life, if there are any."""
    if stated := STATED_RULE.match(line):
        return None if _rule(stated["rule"]) == LIFE else stated["rule"]
    if line.startswith(("#", "!")) and not _COMMENT_ON_THE_RULE.match(line):
        return None
    for found in _WORD.finditer(line[:_LONGEST_LINE]):
        word = found["word"]
        # The rule is all of "B3/S2-i34q", but a part of "B3/S23-like" or of "xq4_153/b3s23".
        parts = [word, word.partition("-")[0], word.rpartition("/")[2]]
        if not found["label"]:
            parts = [part for part in parts if _needs_no_label(part)]
        rules = [part for part in parts if _rule(part)]
        if rules and _rule(rules[0]) != LIFE:
            return rules[0]
    return None


def _needs_no_label(word: str) -> bool:
    """Whether a rule spelled so could mean nothing else. "3/4", "B2" and "Seeds" could."""
    letters = set(word.lower())
    has_digit = any(map(str.isdigit, word))
    return word.startswith("MAP") or (has_digit and {"b", "s"} <= letters)


def _rule(spelling: str) -> Rule | None:
    try:
        return parse_rule(spelling)
    except PatternError:
        return None
