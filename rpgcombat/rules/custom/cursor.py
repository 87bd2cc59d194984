"""Walks a document, taking each part as what it should be, and noting a mistake where it is not.

A part at fault reads as if it were absent, so that one pass finds every mistake.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from ..formulas.mistakes import FormulaError, Mistake, Place, nearest
from ..formulas.parser import MAX_LENGTH, parse
from ..formulas.tree import Formula, Name
from ..formulas.values import LIMIT, Number, Value, exact, fold
from .definitions import Rule
from .mistakes import MOST_MISTAKES

MAX_KEY = 60
MAX_LABEL = 200
MAX_HELP = 2000
MAX_FORMULAS = 500_000
"""The characters of all the different formulas, so that any file is checked within seconds."""
KEY = re.compile(rf"[a-z][a-z0-9_]{{0,{MAX_KEY - 1}}}")

BROKEN = Formula("", Name(key=""), 1, (), rolls=False)
"""Stands for a formula that could not be parsed."""

T = TypeVar("T", bound=str)


class Reference(NamedTuple):
    """A key that is given outside any formula, such as the gauge of a step."""

    subject: Place
    """Where it is defined."""
    place: Place
    is_key: bool
    """Whether it is the last key of `place`, rather than the value there."""


@dataclass
class Findings:
    mistakes: list[Mistake] = field(default_factory=list)
    formulas: dict[Place, str] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)
    texts: set[str] = field(default_factory=set)
    characters: int = 0

    @property
    def is_full(self) -> bool:
        return len(self.mistakes) >= MOST_MISTAKES

    def add(self, mistake: Mistake) -> None:
        if not self.is_full and mistake not in self.mistakes:
            self.mistakes.append(mistake)

    def nearest(self, word: str, known: Collection[str]) -> tuple[str, ...]:
        """Looking is slow, so it stops once no more mistakes are kept."""
        return () if self.is_full else nearest(word, known)


class Cursor:
    __slots__ = ("found", "place", "raw")

    def __init__(self, raw: Any, place: Place, found: Findings) -> None:
        self.raw, self.place, self.found = raw, place, found

    def __bool__(self) -> bool:
        return self.raw is not None

    def __getitem__(self, key: str) -> "Cursor":
        raw = self.raw.get(key) if isinstance(self.raw, dict) else None
        return Cursor(raw, (*self.place, key), self.found)

    @property
    def key(self) -> str:
        return str(self.place[-1])

    def fault(self, code: str, word: object = "", **more: Any) -> None:
        self.found.add(Mistake(code, str(word)[:80], place=self.place, **more))

    def _as(self, kind: Any, code: str) -> Any:
        if self.raw is None:
            return None
        if isinstance(self.raw, kind) and isinstance(self.raw, bool) == (kind is bool):
            return self.raw
        self.fault(code)
        return None

    # Tables and lists

    def members(self, limit: int = LIMIT) -> Iterator["Cursor"]:
        table = self._as(dict, "wants_table") or {}
        if len(table) > limit:
            self.fault("too_many", limit=limit)
        return (self[key] for key in list(table)[:limit])

    def items(self, limit: int = LIMIT) -> list["Cursor"]:
        items = self._as(list, "wants_list") or []
        if len(items) > limit:
            self.fault("too_many", limit=limit)
        return [Cursor(raw, (*self.place, index), self.found) for index, raw in enumerate(items[:limit])]

    def allow(self, *keys: str) -> None:
        for member in self.members():
            if member.key not in keys:
                member.fault("unknown_key", member.key, mends=self.found.nearest(member.key, keys))

    def forbid(self, keys: Collection[str], beside: str) -> None:
        for key in keys:
            if self[key]:
                self[key].fault("exclusive", key, detail=beside)

    def required(self) -> "Cursor":
        if not self:
            self.fault("missing", self.key)
        return self

    # Plain values

    def text(self, limit: int = MAX_LABEL) -> str:
        text: str = (self._as(str, "wants_text") or "").strip()
        if len(text) > limit:
            self.fault("text_too_long", limit=limit)
        return text[:limit]

    def flag(self) -> bool:
        return bool(self._as(bool, "wants_yes_or_no"))

    def number(self) -> Number | None:
        raw = self._as(int | Decimal, "wants_number")
        if raw is None:
            return None
        try:
            if isinstance(raw, Decimal) and raw and (not raw.is_finite() or abs(raw.adjusted()) > 13):
                raise FormulaError(Mistake("too_fine" if raw.adjusted() < 0 else "too_large", limit=LIMIT))
            if isinstance(raw, Decimal) and len(raw.as_tuple().digits) > MAX_LABEL:
                raise FormulaError(Mistake("too_fine", limit=LIMIT))
            return exact(Fraction(raw or 0))
        except FormulaError as error:
            self.found.add(replace(error.mistake, place=self.place))
            return None

    def whole(self, default: int, at_least: int = -LIMIT) -> int:
        number = self.number()
        if isinstance(number, Fraction):
            self.fault("wants_whole")
        elif number is not None and number < at_least:
            self.fault("at_least", limit=at_least)
        elif number is not None:
            return number
        return default

    def value(self) -> Value | None:
        return self.spelt(self.text()) if isinstance(self.raw, str) else self.number()

    def spelt(self, text: str) -> str:
        """Folds a text that formulas can meet, and keeps its spelling for the log."""
        self.found.spellings.setdefault(folded := fold(text), text)
        return folded

    def among(self, choices: Mapping[T, str] | Collection[T], default: T) -> T:
        """`choices` are folded. A mapping gives their spellings."""
        if not isinstance(self.raw, str):
            self.text()
            return default
        folded = fold(self.text())
        if found := [choice for choice in choices if choice == folded]:
            return found[0]
        spellings = choices if isinstance(choices, Mapping) else {choice: choice for choice in choices}
        by_text = {str(choice): spelling for choice, spelling in spellings.items()}
        mends = tuple(by_text[one] for one in self.found.nearest(folded, by_text))
        self.fault("not_among", self.raw, detail=", ".join(list(by_text.values())[:30]), mends=mends)
        return default

    # Formulas and references

    def rule(self) -> Rule | None:
        if not self:
            return None
        if isinstance(self.raw, str):
            text = self.raw
        else:
            text = "0" if self.number() is None else format(Decimal(self.raw or 0), "f")
        found = self.found
        found.formulas[self.place] = text
        found.characters += min(len(text), MAX_LENGTH) * (text not in found.texts)
        found.texts.add(text)
        if found.characters > MAX_FORMULAS:
            found.add(Mistake("too_many_formulas", limit=MAX_FORMULAS))
            return Rule(BROKEN, self.place)
        try:
            return Rule(parse(text), self.place)
        except FormulaError as error:
            self.found.add(replace(error.mistake, place=self.place))
            return Rule(BROKEN, self.place)

    def refer(self, known: Mapping[str, Place], code: str, *, is_key: bool = False) -> str:
        """The key that it names, or nothing. `known` says where each is defined."""
        typed = self.key if is_key else self.text()
        if (key := fold(typed)) in known:
            self.found.references.append(Reference(known[key], self.place, is_key))
            return key
        if is_key or isinstance(self.raw, str):
            self.fault(code, typed, mends=self.found.nearest(key, known))
        return ""
