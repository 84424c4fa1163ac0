"""The names of rules, and what to say of the families of rules that lifekit doesn't run."""

import difflib
import re

from lifekit._base.rulestrings import is_generations

NAMED_RULES = {
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Seeds": "B2/S",
    "Day & Night": "B3678/S34678",
    "Life without Death": "B3/S012345678",
    "Replicator": "B1357/S1357",
    "Fredkin": "B1357/S02468",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Diamoeba": "B35678/S5678",
    "Morley": "B368/S245",
    "Vote": "B5678/S45678",
    "Anneal": "B4678/S35678",
    "Coral": "B3/S45678",
    "DryLife": "B37/S23",
    "Pedestrian Life": "B38/S23",
    "Gnarl": "B1/S1",
    "Serviettes": "B234/S",
    "LongLife": "B345/S5",
    "tlife": "B3/S2-i34q",
    "Just Friends": "B2-a/S12",
    "Rule 30": "W30",
    "Rule 90": "W90",
    "Rule 110": "W110",
}
_SYNONYMS = {
    "Conway": "Life",
    "Conway's Life": "Life",
    "Conway's Game of Life": "Life",
    "Game of Life": "Life",
    "Day and Night": "Day & Night",
    "Move": "Morley",
    "Majority": "Vote",  # A cell takes the state of most of the nine.
    "Persian Rug": "Serviettes",
}


def _key(name: str) -> str:
    """Return a name without case or what joins its words. "Conway--" is not "Conway"."""
    return re.sub(r"[\s'’&_]|\b-\b", "", name.lower())


_NAMES_BY_KEY = {_key(name): name for name in NAMED_RULES}
_NAMES_BY_KEY |= {_key(synonym): name for synonym, name in _SYNONYMS.items()}


def rule_named(name: str) -> str | None:
    """Return the spelling of the rule with this name, if there is one."""
    known = _NAMES_BY_KEY.get(_key(name))
    return NAMED_RULES[known] if known else None


def why_ambiguous(name: str) -> str | None:
    """Say what else a name may mean in a file, which another program may have written."""
    if _key(name) != "majority":
        return None
    return (
        'is "B45678/S5678" in LifeViewer, and "B5678/S45678" (Vote) in lifekit. '
        "Write the one that is meant in place of the name."
    )


_AS_FRAMES = (
    "lifekit's cells have two states. Step a dict of {(x, y): state} with a function of your own, "
    "and give the list of its generations to animate()."
)
_GENERATIONS = r"g[0-9]+/?b.* | briansbrain | starwars"  # such as Catagolue's g3b2s
_LARGER_THAN_LIFE = r"""
    r[0-9]+,?[bcms][0-9].*  # R5,C0,M1,S34..58,B34..45,NM or r5b34t45s34t58
  | [0-9]+(,[0-9]+){4}      # 5,34,45,34,58
  | bugs | bosco(srule)?
"""
_RULE_TABLES = r"""
    wireworld | langtons.* | codd2? | devore | jvn29 | nobili32 | hutton32 | evoloop.*
  | .*turmite.* | .*emulated
"""
_OTHER_FAMILIES = {
    _GENERATIONS: f"is of the Generations family, whose cells die in stages. {_AS_FRAMES}",
    _LARGER_THAN_LIFE: (
        "is of the Larger than Life family, whose cells look farther than their eight neighbors. "
        "Write its step as a function from a set of cells to the next, and give that as using=."
    ),
    _RULE_TABLES: f"is one of Golly's rule tables. {_AS_FRAMES}",
}


def why_unknown(text: str) -> str:
    """Say what a text is that is neither a spelling nor a name. It goes on from "The rule X"."""
    if is_generations(text):
        return _OTHER_FAMILIES[_GENERATIONS]
    key = _key(text)
    for family, explanation in _OTHER_FAMILIES.items():
        if re.fullmatch(family, key, re.VERBOSE):
            return explanation
    numbered = re.fullmatch(r"rule([0-9]{1,3})", key)
    if numbered:
        number = int(numbered[1])
        if number % 2 or number > 254:
            return 'isn\'t one that lifekit runs. Use an even Wolfram rule, from "W0" to "W254".'
        return f"isn't a name that lifekit knows. For Wolfram's rule, write \"W{number}\"."
    close = difflib.get_close_matches(key, _NAMES_BY_KEY, n=1, cutoff=0.8)
    is_typo = close and key.isalnum()  # "Conway++" is no typo, but the name of another rule.
    guess = f'Did you mean "{_NAMES_BY_KEY[close[0]]}"? ' if is_typo else ""
    return (
        f"isn't a spelling or a name that lifekit knows. {guess}"
        'Write one like "B36/S23", "B3/S2-i34q", "B2/S34H", "W30" or "HighLife". '
        "lifekit doesn't read Golly's rule tables, but a step function of your own runs as using=."
    )
