"""X1: a value is an exact number or a text."""

import math
import unicodedata
from collections.abc import Callable
from fractions import Fraction

from .mistakes import FormulaError, Mistake

Number = int | Fraction
"""A whole number is always an `int`, which is much quicker."""
Value = Number | str
"""A text is always folded."""
Stored = int | tuple[int, int] | str
"""A value in JSON. A fraction is its numerator and its denominator."""

LIMIT = 10**12
"""X20: for a result, and for a denominator."""

_HALF = Fraction(1, 2)
_LETTERS = str.maketrans({"œ": "oe", "æ": "ae", "’": "'"})


def fold(text: str) -> str:
    """X5: the same for texts that differ only by case, accents or spacing."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    return " ".join("".join(char for char in letters if not unicodedata.combining(char)).split())


def exact(number: Number) -> Number:
    """The result of an operation, within X20."""
    if type(number) is not int:
        if number.denominator == 1:
            number = number.numerator
        elif number.denominator > LIMIT:
            raise FormulaError(Mistake("too_fine", limit=LIMIT))
        elif abs(number.numerator) <= LIMIT:
            return number
    if -LIMIT <= number <= LIMIT:
        return number
    raise FormulaError(Mistake("too_large", limit=LIMIT))


def to_nearest(number: Number) -> int:
    """Halves go up."""
    return number if type(number) is int else math.floor(number + _HALF)


ROUNDINGS: dict[str, Callable[[Number], int]] = {"down": math.floor, "up": math.ceil, "nearest": to_nearest}


def stored(value: Value) -> Stored:
    return value if isinstance(value, int | str) else (value.numerator, value.denominator)


def restored(value: Stored) -> Value:
    return Fraction(*value) if isinstance(value, tuple) else value
