"""`Formula`, and how it is written in words and in type."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from lifekit._base.errors import PatternError, digits
from lifekit._base.numbers import whole

Polynomial = tuple[Fraction, Fraction, Fraction]  # the coefficients of 1, t and t²

_LETTERS = "cba"  # for the coefficients of 1, t and t², where they depend on the residue
_MOST_CASES = 6  # A law with a longer period is typeset with those letters, and not case by case.


@dataclass(frozen=True, repr=False)
class Formula:
    """The law of one column of `history`: a polynomial for each residue of a period.

    Call it with a generation from `start` on, for the column's exact value. It displays as a
    sentence, which says whether it is proved, or only checked at far generations.

    period: the generations t and t + period have the same polynomial.
    start: the generation from which the law holds.
    degree: the highest power of t, which is 0, 1 or 2.
    rate: the coefficient of that power, averaged over the residues.
    """

    start: int
    _column: str
    _polynomials: tuple[Polynomial, ...]  # by residue
    _proved: bool = field(default=False, compare=False)

    @property
    def period(self) -> int:
        return len(self._polynomials)

    @cached_property
    def degree(self) -> int:
        return max((power for power in (1, 2) if any(self._coefficients(power))), default=0)

    @cached_property
    def rate(self) -> Fraction:
        return Fraction(sum(self._coefficients(self.degree)), self.period)

    def __call__(self, generation: int) -> int:
        t = whole(generation, "A generation")
        if t < self.start:
            raise PatternError(
                f"This law holds from generation {digits(self.start)} on, and says nothing about "
                f"{digits(t)}. Use history for the generations before."
            )
        constant, linear, square = self._polynomials[t % self.period]
        return int(constant + linear * t + square * t**2)

    def _coefficients(self, power: int) -> list[Fraction]:
        return [polynomial[power] for polynomial in self._polynomials]

    # Display

    def __repr__(self) -> str:
        law = f"From generation {digits(self.start)} on, {self._column} {self._in_words()}"
        if self._proved:
            return f"{law}. Proved, since the pattern settles"
        return f"{law}. Checked at far generations, but not proved"

    def _in_words(self) -> str:
        if self.degree == 0:
            lowest = digits(int(min(self._coefficients(0))))
            highest = digits(int(max(self._coefficients(0))))
            if self.period == 1:
                return f"is {lowest}"
            return f"repeats with period {self.period}, between {lowest} and {highest}"
        terms = self._shared_terms()
        words = f"at generation t is {_sum(terms, _plain_term)}"
        letters = [term for term in reversed(terms) if isinstance(term, str)]
        if not letters:
            return words
        verb = "repeats" if len(letters) == 1 else "repeat"
        return f"{words}, where {' and '.join(letters)} {verb} with period {self.period}"

    def _repr_markdown_(self) -> str:
        if 1 < self.period <= _MOST_CASES:
            cases = [
                rf"{_sum(list(terms), _typeset_term)} & t \equiv {residue} \pmod{{{self.period}}}"
                for residue, terms in enumerate(self._polynomials)
            ]
            law = r"\begin{cases} " + r" \\[1ex] ".join(cases) + r" \end{cases}"
        else:
            index = rf"_{{t \bmod {self.period}}}"
            terms = [t + index if isinstance(t, str) else t for t in self._shared_terms()]
            law = _sum(terms, _typeset_term)
        name = self._column.replace("_", r"\_")
        return f"{self!r}.\n\n$$\\mathrm{{{name}}}(t) = {law}$$"

    def _shared_terms(self) -> list[Fraction | str]:
        """Return the coefficient of each power, or a letter where the residues disagree."""
        terms: list[Fraction | str] = []
        for power, letter in enumerate(_LETTERS):
            distinct = set(self._coefficients(power))
            terms.append(distinct.pop() if len(distinct) == 1 else letter)
        return terms


Formula.__module__ = "lifekit"  # the name that pickles record


def _sum(coefficients: list[Fraction | str], write: Callable[[Fraction | str, int], str]) -> str:
    """Write a polynomial with its highest power first. `write` writes one term."""
    terms = [write(each, power) for power, each in enumerate(coefficients) if each != 0]
    return " + ".join(reversed(terms)).replace("+ -", "- ") or "0"


def _plain_term(coefficient: Fraction | str, power: int) -> str:
    """Write a term as in "-3t²/4"."""
    variable = ["", "t", "t²"][power]
    if isinstance(coefficient, str):
        return f"{coefficient}·{variable}" if variable else coefficient
    sign, numerator, denominator = _parts(coefficient, variable)
    return sign + numerator if denominator == "1" else f"{sign}{numerator}/{denominator}"


def _typeset_term(coefficient: Fraction | str, power: int) -> str:
    """Write a term in LaTeX."""
    variable = ["", "t", "t^2"][power]
    if isinstance(coefficient, str):
        return rf"{coefficient} \, {variable}" if variable else coefficient
    sign, numerator, denominator = _parts(coefficient, variable)
    return (
        sign + numerator if denominator == "1" else rf"{sign}\frac{{{numerator}}}{{{denominator}}}"
    )


def _parts(coefficient: Fraction, variable: str) -> tuple[str, str, str]:
    """Return a term's sign, its numerator with the variable, and its denominator."""
    sign = "-" if coefficient < 0 else ""
    size = abs(coefficient.numerator)
    numerator = variable if size == 1 and variable else digits(size, "") + variable
    return sign, numerator, digits(coefficient.denominator, "")
