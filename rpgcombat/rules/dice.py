"""Dice as people write them ("2d6+1", "3D4 + 3", "30"), and the record of a roll."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import Literal

from msgspec import Struct

MAX_COUNT = 100
MAX_SIDES = 1000
MAX_BONUS = 99_999

_NOTATION = re.compile(r"([0-9]*) ?d ?([0-9]+)(?: ?([+-]) ?([0-9]+))?|\+?([0-9]+)")

Fault = Literal["notation", "count", "sides", "bonus"]
_FAULTS: dict[Fault, str] = {
    "notation": "write dice as 2d6, 2d6+1 or 30",
    "count": f"roll from 1 to {MAX_COUNT} dice",
    "sides": f"a die has from 2 to {MAX_SIDES} faces",
    "bonus": f"a fixed amount is at most {MAX_BONUS}",
}


class DiceError(ValueError):
    def __init__(self, fault: Fault, text: str) -> None:
        super().__init__(f"{text[:40]!r}: {_FAULTS[fault]}")
        self.fault = fault


class Dice:
    """`count` dice of `sides` faces, plus `bonus`. A fixed amount has no dice. Stored as its notation."""

    __slots__ = ("bonus", "count", "sides")

    def __init__(self, count: int, sides: int, bonus: int = 0) -> None:
        self.count = count
        self.sides = sides
        self.bonus = bonus

    @classmethod
    def fixed(cls, amount: int) -> "Dice":
        return cls(0, 0, amount)

    @classmethod
    def parse(cls, text: str) -> "Dice":
        plain = " ".join(unicodedata.normalize("NFKC", text).lower().split())
        match = _NOTATION.fullmatch(plain.replace("−", "-").replace("–", "-"))
        if not match:
            raise DiceError("notation", text)
        count, sides, sign, bonus, fixed = match.groups()

        def within(digits: str, low: int, high: int, fault: Fault) -> int:
            if len(digits) > 20 or not low <= int(digits) <= high:
                raise DiceError(fault, text)
            return int(digits)

        if fixed:
            return cls.fixed(within(fixed, 0, MAX_BONUS, "bonus"))
        return cls(
            within(count or "1", 1, MAX_COUNT, "count"),
            within(sides, 2, MAX_SIDES, "sides"),
            within(bonus or "0", 0, MAX_BONUS, "bonus") * (-1 if sign == "-" else 1),
        )

    @property
    def mean(self) -> float:
        return self.count * (self.sides + 1) / 2 + self.bonus

    def __str__(self) -> str:
        if not self.count:
            return str(self.bonus)
        return f"{self.count}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")

    def __repr__(self) -> str:
        return f"Dice({self})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dice) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


D6 = Dice(1, 6)
TWO_D6 = Dice(2, 6)


class Roll(Struct, frozen=True, omit_defaults=True, gc=False):
    """What some dice showed."""

    sides: int
    faces: tuple[int, ...]
    bonus: int = 0

    @property
    def total(self) -> int:
        return sum(self.faces) + self.bonus


@lru_cache(maxsize=64)
def totals(dice: Dice) -> dict[int, int]:
    """For each total, the number of ways to roll it."""
    ways = Counter({dice.bonus: 1})
    for _ in range(dice.count):
        before, ways = ways, Counter()
        for total, count in before.items():
            for face in range(1, dice.sides + 1):
                ways[total + face] += count
    return dict(ways)
