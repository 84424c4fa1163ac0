"""A rule's table as text, in each notation that Golly has for the 3×3 neighborhood.

    B3/S23       counts of the eight neighbors, for birth and for survival
    B3/S2-i34q   counts, with letters that pick arrangements of that many neighbors
    B2/S34H      counts of the six hexagonal neighbors, or with V of the four at the sides
    W30          one of Wolfram's rules for a row of cells, which grows down the grid
    MAP…         the whole table, in base 64

neighborhoods.py says what a table is. `read_table` takes any of these, and `spell` picks one.
"""

import base64
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from lifekit._base.errors import PatternError
from lifekit._base.neighborhoods import (
    BITS,
    CENTER,
    HEXAGONAL,
    MOORE,
    SYMMETRIES,
    VON_NEUMANN,
    Neighbors,
    as_survivals,
    births_with,
    counts_of,
    neighbors_of,
    next_state,
    table_where,
)

_STATES = re.compile(r"/\s*+[cg]?[0-9]++[hv]?$", re.IGNORECASE)  # the "/4" of a Generations rule


class Misspelling(PatternError):
    """The text is in one of the notations, but wrongly. The message goes on from "The rule X"."""


def read_table(text: str) -> int | None:
    """Return the table that a text spells, or None if it is in none of the notations."""
    for read in (_read_map, _read_wolfram, _read_conditions):
        table = read(text)
        if table is not None:
            return table
    return None


def is_generations(text: str) -> bool:
    """Whether a text is a whole rule in any notation, with a number of states after it."""
    rule = _STATES.sub("", text)
    has_only_births = re.fullmatch(r"b[^/s]*", rule.lower())  # as in "B3/23", which is Life
    try:
        return rule != text and not has_only_births and read_table(rule) is not None
    except Misspelling:
        return False


@lru_cache(maxsize=1024)
def spell(table: int) -> str:
    """Return the shortest usual spelling. Plain counts come before all others, and a MAP last."""
    spellings = [
        _spell_counts(table, "H"),
        _spell_counts(table, "V"),
        _spell_wolfram(table),
        _spell_letters(table),
    ]
    shortest = min(filter(None, spellings), key=len, default=None)
    return _spell_counts(table, "") or shortest or _spell_map(table)


# Counts, with or without letters

_NEIGHBORS_BY_SUFFIX = {"": MOORE, "H": HEXAGONAL, "V": VON_NEUMANN}

# Alan Hensel's letters. Each stands for one arrangement of neighbors, in all its turns and flips.
# The three rows of an arrangement are written from the top. With 5, 6 and 7 neighbors, a letter
# stands for the dead cells of its arrangement for 3, 2 and 1.
_ARRANGEMENTS = {
    1: {"c": "o../.../...", "e": ".o./.../..."},
    2: {
        "a": "oo./.../...", "c": "o.o/.../...", "e": ".o./o../...",
        "i": ".o./.../.o.", "k": "o../..o/...", "n": "o../.../..o",
    },
    3: {
        "a": "oo./o../...", "c": "o.o/.../o..", "e": ".o./o.o/...", "i": "ooo/.../...",
        "j": "oo./..o/...", "k": "o../..o/.o.", "n": "oo./.../o..", "q": "oo./.../..o",
        "r": "oo./.../.o.", "y": "o.o/.../.o.",
    },
    4: {
        "a": "ooo/o../...", "c": "o.o/.../o.o", "e": ".o./o.o/.o.", "i": "oo./.../oo.",
        "j": "oo./..o/.o.", "k": "oo./..o/o..", "n": "ooo/.../o..", "q": "oo./o../..o",
        "r": "oo./o.o/...", "t": "ooo/.../.o.", "w": "oo./..o/..o", "y": "oo./.../o.o",
        "z": "oo./.../.oo",
    },
}  # fmt: skip

# Any letter but b and s is matched, so that the error for a wrong one can name the right ones.
_CONDITION = r"([0-9])(-?)([ac-rt-z]*)"
_CONDITIONS = r"(?:[0-9][0-9ac-rt-z-]*)?"
_BIRTH = f"(?P<birth>{_CONDITIONS})"
_SURVIVAL = f"(?P<survival>{_CONDITIONS})"
_SEPARATOR = r"[/_\\]?"
_ORDERS = [
    f"b{_BIRTH}{_SEPARATOR}s{_SURVIVAL}",  # B3/S23
    f"s{_SURVIVAL}{_SEPARATOR}b{_BIRTH}",  # S23/B3
    f"b{_BIRTH}/(?=[0-9]){_SURVIVAL}",  # B3/23
    f"(?=.*[0-9]){_SURVIVAL}/{_BIRTH}",  # 23/3
    f"b(?=[0-9]){_BIRTH}",  # B2
    f"s(?=[0-9]){_SURVIVAL}",  # S23
]
_STRAY_MINUS = re.compile(r"(?<![0-9])-")  # with no count before it
# Spaces are ignored, except before a Hensel letter. Otherwise "B3/S23 nice" would be a rule.
_IGNORED_SPACE = re.compile(r"\s+(?![aceijknqrtwyz])")


def _read_conditions(text: str) -> int | None:
    text = _IGNORED_SPACE.sub("", text.lower())
    suffix = text[-1] if text.endswith(("h", "v")) else ""
    neighbors = _NEIGHBORS_BY_SUFFIX[suffix.upper()]
    for order in _ORDERS:
        match = re.fullmatch(order, text.removesuffix(suffix))
        if match:
            births = _births(match.groupdict().get("birth", ""), neighbors)
            survivals = _births(match.groupdict().get("survival", ""), neighbors)
            return births | as_survivals(survivals)
    return None


def _births(conditions: str, neighbors: Neighbors) -> int:
    """Return the table in which a dead cell is born under conditions such as "2-i34q"."""
    if _STRAY_MINUS.search(conditions):
        raise Misspelling('has a stray "-". It goes between a count and its letters, as in "2-a".')
    table = 0
    given: dict[int, str] = {}  # what follows each count
    for digit, minus, letters in re.findall(_CONDITION, conditions):
        count = int(digit)
        _check_condition(count, letters, neighbors)
        # Golly prints "2-c2a" as one rule and runs it as another, so it has no right reading.
        if given.setdefault(count, minus + letters) != minus + letters:
            raise Misspelling(
                f'has the count {count} twice. Give it once, with all its letters, as in "2-ac".'
            )
        with_count = births_with(count, neighbors)
        with_letters = sum(_births_by_letter(count)[letter] for letter in set(letters))
        if letters and not minus:
            table |= with_letters
        else:
            table |= with_count & ~with_letters
    return table


def _check_condition(count: int, letters: str, neighbors: Neighbors) -> None:
    most = len(neighbors)
    if count > most:
        raise Misspelling(
            f"has the count {count}, but its cells have {most} neighbors. Use 0 to {most}."
        )
    if letters and neighbors != MOORE:
        raise Misspelling(
            "has letters together with H or V, and letters are for the eight neighbors only. "
            "Leave the letters out, or write the rule as a MAP."
        )
    known = _births_by_letter(count)
    for letter in letters:
        if letter not in known:
            has = f"only the letters {', '.join(known)}" if known else "no letters"
            raise Misspelling(f"has the letter {letter} after {count}, but {count} has {has}.")


@cache
def _births_by_letter(count: int) -> dict[str, int]:
    """Return, for each letter of a count, the table in which a dead cell is born by it."""
    tables = {}
    for letter, drawing in _ARRANGEMENTS.get(min(count, 8 - count), {}).items():
        drawn = "o" if count <= 4 else "."
        marks = dict(zip(BITS, drawing.replace("/", ""), strict=True))
        neighborhood = sum(BITS[offset] for offset in MOORE if marks[offset] == drawn)
        turned = {symmetry.apply_to_neighborhood(neighborhood) for symmetry in SYMMETRIES}
        tables[letter] = table_where(turned.__contains__)
    return tables


def _spell_counts(table: int, suffix: str) -> str | None:
    counts = counts_of(table, _NEIGHBORS_BY_SUFFIX[suffix])
    if counts is None:
        return None
    birth = "".join(map(str, sorted(counts.birth)))
    survival = "".join(map(str, sorted(counts.survival)))
    return f"B{birth}/S{survival}{suffix}"


def _spell_letters(table: int) -> str | None:
    birth = "".join(_conditions(table))
    survival = "".join(_conditions(table >> CENTER))  # This undoes as_survivals.
    spelling = f"B{birth}/S{survival}"
    return spelling if _read_conditions(spelling) == table else None


def _conditions(table: int) -> Iterator[str]:
    """Yield the conditions under which a dead cell is born, each in its shorter form."""
    for count in range(9):
        if not table & births_with(count, MOORE):
            continue
        by_letter = _births_by_letter(count)
        present = "".join(letter for letter, births in by_letter.items() if table & births)
        absent = "".join(letter for letter in by_letter if letter not in present)
        letters = min(present, f"-{absent}", key=len) if absent else ""
        yield f"{count}{letters}"


# Wolfram's rules. A live cell stays alive, and a dead one follows the three cells above it.


def _read_wolfram(text: str) -> int | None:
    match = re.fullmatch(r"w\s*([0-9]{1,9})", text.lower())
    if not match:
        return None
    number = int(match[1])
    if number > 255:
        raise Misspelling('is past the last of Wolfram\'s rules. Use an even one to "W254".')
    return _wolfram_table(number)


_TOP_ROW_SHIFT = 6  # The top row is the highest three of a neighborhood's nine bits.


def _wolfram_table(number: int) -> int:
    def lives(neighborhood: int) -> bool:
        top_row = neighborhood >> _TOP_ROW_SHIFT
        is_born = (number >> top_row) & 1
        return bool(neighborhood & CENTER or is_born)

    return table_where(lives)


def _spell_wolfram(table: int) -> str | None:
    number = sum(1 << row for row in range(8) if next_state(table, row << _TOP_ROW_SHIFT))
    return f"W{number}" if _wolfram_table(number) == table else None


# MAP rules. A MAP lists the outcomes in the order of counting in binary, with a digit for each cell
# that it looks at. These are the cells' bits, from the highest digit to the lowest, for each length
# of MAP. The hexagonal order, from the bottom row up, is the one that Golly 3.3 runs.

_MAP_CELLS_BY_LENGTH = {
    6: (128, 32, 16, 8, 2),  # von Neumann
    22: (2, 1, 32, 16, 8, 256, 128),  # hexagonal
    86: (256, 128, 64, 32, 16, 8, 4, 2, 1),
}


def _read_map(text: str) -> int | None:
    match = re.fullmatch(r"(?i:map)([A-Za-z0-9+/]*)=*", text)
    if not match:
        return None
    code = match[1]
    if len(code) not in _MAP_CELLS_BY_LENGTH:
        if len(_STATES.sub("", code)) in _MAP_CELLS_BY_LENGTH:
            return None  # What looks like more base 64 is the end of a Generations rule.
        raise Misspelling(
            f"has {len(code)} characters after MAP, where 86 are needed (or 22 for hexagonal "
            "neighbors, or 6 for von Neumann's). Copy all of it again."
        )
    cells = _MAP_CELLS_BY_LENGTH[len(code)]
    outcomes = "".join(f"{byte:08b}" for byte in base64.b64decode(code + "=="))
    listed = zip(_in_map_order(cells), outcomes, strict=True)
    living = {neighborhood for neighborhood, outcome in listed if outcome == "1"}
    looked_at = sum(cells)
    return table_where(lambda n: (n & looked_at) in living)


def _spell_map(table: int) -> str:
    needed = {BITS[offset] for offset in neighbors_of(table)}
    fewest = next(cells for cells in _MAP_CELLS_BY_LENGTH.values() if needed <= set(cells))
    outcomes = "".join("1" if next_state(table, n) else "0" for n in _in_map_order(fewest))
    code = base64.b64encode(int(outcomes, 2).to_bytes(len(outcomes) // 8))
    return "MAP" + code.decode().rstrip("=")


def _in_map_order(cells: tuple[int, ...]) -> list[int]:
    """Return every neighborhood that these cells can make."""
    dead_or_alive = [(0, bit) for bit in cells]
    return [sum(choice) for choice in product(*dead_or_alive)]
