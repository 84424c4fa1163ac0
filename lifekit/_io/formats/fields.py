"""What one field of a table means: a number, true or false, or the name of a column."""

import re
from decimal import Decimal
from functools import lru_cache

from lifekit._base.errors import quoted
from lifekit._base.limits import MAX_FILE_DIGITS
from lifekit._io.formats.digits import too_long
from lifekit._io.formats.lines import error_on
from lifekit._io.formats.plaintext import DEAD, LIVE

# Spreadsheets write TRUE and FALSE in the user's language.
_TRUE = "true t yes y on alive live ✓ ✔ ☑ wahr vrai verdadero vero verdadeiro waar ja oui sí si"
_FALSE = "false f no n off dead ☐ falsch faux falso onwaar nein nee non nan na n/a <na> none null"
_TRUTH = dict.fromkeys([*_TRUE.split(), *LIVE.lower()], True)
_TRUTH |= dict.fromkeys([*_FALSE.split(), *DEAD, ""], False)

_ZERO_OR_ONE = re.compile(r"\+?0*(?P<digit>[01])(?:[.,]0*+)?(?:e[-+]?0++)?")  # such as 1.00e+00
_NUMBER = re.compile(
    r"""
    [-+]?
    (?: [0-9]++ [.,]? [0-9]*+ | [.,] [0-9]++ )    # with a decimal point or a decimal comma
    (?: e [-+]? [0-9]{1,9} )?
    """,
    re.VERBOSE,
)
_NUMBER_WITH_THOUSANDS = re.compile(
    r"""
    [-+]? [1-9][0-9]{0,2}
    (?P<mark> [.,'’_ ] ) [0-9]{3}
    (?: (?P=mark) [0-9]{3} ){,99}
    (?: (?!(?P=mark)) [.,] 0++ )?    # decimals, after the other mark
    """,
    re.VERBOSE,
)
_FORMULA_ERROR = re.compile(r"#[A-Z¡¿/0]{3,12}[!?]|#N/?[ADV]|#{2,}+")  # #DIV/0!, #N/A or ####
_SPREADSHEET_DIGITS = 11  # A spreadsheet rounds a longer number, and shows it like 1.23457E+11.

_ITEM = re.compile(r"[^\s,;|()\[\]#<]++")
_WORD_OR_DATE = re.compile(
    r"""
      [^\W\d_]{3}       # three letters in a row
    | [^\W\0-\x7f]      # one letter outside ASCII, which may be a whole word
    | \d (?P<mark>[-./:]) \d++ (?P=mark) \d
    """,
    re.VERBOSE,
)
_MEASURE = re.compile(r"(?:\d++ ?[x×]|\w ?=) ?\d++\W*+")  # "10 x 10" or "n = 5"
_TWO_FIELDS_OR_A_NUMBER = re.compile(r"\w\W*[\s,;|]\W*\w|^\W*\d")
_ENOUGH = 1000  # The characters of a line, or the columns of a header, that are looked at.

_AXIS_NAMES = [
    ({"x", "xs"}, {"y", "ys"}),
    ({"col", "cols", "column", "columns"}, {"row", "rows"}),
]


def _normalize(field: str) -> str:
    """Drop what spreadsheets add to keep a number as text, and use a plain minus sign."""
    bare = field.strip().lstrip("'=").strip("\"'")
    return bare.lower().replace("−", "-").replace("–", "-")


@lru_cache(maxsize=256)
def truth(field: str) -> bool | None:
    """Return whether a field says that a cell is alive, or None if it says neither."""
    plain = _normalize(field)
    number = _ZERO_OR_ONE.fullmatch(plain)
    return number["digit"] == "1" if number else _TRUTH.get(plain)


def alive(field: str, line: int) -> bool:
    answer = truth(field)
    if answer is None:
        raise error_on(
            line,
            f"{quoted(field)} isn't alive or dead. Write 1 and 0, or TRUE and FALSE. "
            "For coordinates, name two columns x and y.",
        )
    return answer


def is_number(field: str) -> bool:
    plain = _normalize(field)
    return bool(_NUMBER.fullmatch(plain) or _NUMBER_WITH_THOUSANDS.fullmatch(plain))


@lru_cache(maxsize=256)
def is_value(field: str) -> bool:
    return is_number(field) or truth(field) is not None


def could_be_cells(line: str) -> bool:
    """Whether a line may be a row with a remark after it, or with typos that make no word."""
    if starts_comment(line) or _MEASURE.fullmatch(line):
        return False
    items = _ITEM.findall(line[:_ENOUGH])
    if items and all(map(is_value, items[:2])):
        return True
    if any(_WORD_OR_DATE.search(item) and not is_value(item) for item in items):
        return False
    return bool(_TWO_FIELDS_OR_A_NUMBER.search(line[:_ENOUGH]))


def starts_comment(field: str) -> bool:
    """Whether a field starts with # or !, and is neither a live cell nor a formula's error."""
    if not field.startswith(("#", "!")):
        return False
    return truth(field) is None and not _FORMULA_ERROR.fullmatch(field)


def coordinate(field: str, separator: str | None, line: int) -> int:
    """Read a whole number, however a spreadsheet wrote it."""
    plain = _without_thousands_marks(field, separator, line)
    if len(plain) > MAX_FILE_DIGITS + 1:
        raise too_long()
    number = Decimal(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None
    if number is not None and abs(number.adjusted()) >= MAX_FILE_DIGITS:
        raise too_long()
    if number is None or number != int(number):
        what = quoted(field) if field else "an empty field"
        raise error_on(line, f"a coordinate is a whole number, such as 10, not {what}.")
    digits_given = len(number.as_tuple().digits)
    if "e" in plain and number.adjusted() >= max(_SPREADSHEET_DIGITS, digits_given):
        raise error_on(
            line, f"{quoted(field)} may have been rounded. Export the column with all its digits."
        )
    return int(number)


def _without_thousands_marks(field: str, separator: str | None, line: int) -> str:
    plain = _normalize(field)
    grouped = _NUMBER_WITH_THOUSANDS.fullmatch(plain)
    if not grouped:
        return plain
    mark = grouped["mark"]
    points_and_commas = plain.count(".") + plain.count(",")
    could_be_decimal = mark in ".," and points_and_commas == 1 and mark != separator
    if not could_be_decimal:
        return plain.replace(mark, "")
    # Where commas separate the fields, a point is a decimal point. Elsewhere 1.000 is 1 or 1000.
    if plain.endswith("000") and separator != ",":
        raise error_on(
            line, f"{quoted(field)} could have thousands or decimals. Write plain digits."
        )
    return plain


def words(name: str) -> list[str]:
    """Split the name of a column, such as "cell_x", "posX" or "X (cells)"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:100])
    return re.findall(r"[a-z]+", spaced.lower())


def coordinate_columns(names: list[str]) -> tuple[int, int] | None:
    """Return which of these columns are x and y, if their names say so."""
    split_names = [words(name) for name in names[:_ENOUGH]]
    for x_names, y_names in _AXIS_NAMES:
        for most_words in (1, 3):  # A plain "x" wins over "speed in x".
            xs = _columns_named(x_names, split_names, most_words)
            ys = _columns_named(y_names, split_names, most_words)
            if len(xs) == len(ys) == 1 and xs != ys:
                return xs[0], ys[0]
    return None


def _columns_named(wanted: set[str], split_names: list[list[str]], most_words: int) -> list[int]:
    return [
        column
        for column, name in enumerate(split_names)
        if len(name) <= most_words and wanted.intersection(name)
    ]
