"""A formula that a GM rolls by hand, in any system. It has dice and numbers, and no names."""

import math
from collections.abc import Callable, Sequence
from typing import NoReturn

from msgspec import Struct

from ..dice import MAX_COUNT, Dice, Roll
from . import tree
from .kinds import UNKNOWN, KindChecker
from .mistakes import FormulaError, Mistake, nearest
from .parser import USAGE, parse
from .tokens import FRENCH
from .tree import Formula, Name
from .values import Number, Value, stored
from .working import Notes, Working

_FUNCTIONS = (*USAGE, *(french for french, word in FRENCH.items() if word in USAGE))


class Result(Struct, frozen=True, omit_defaults=True):
    """Its working, or else why it failed and what it had rolled by then."""

    working: Working | None = None
    mistake: Mistake | None = None
    rolls: tuple[Roll, ...] = ()


def checked(text: str) -> Formula:
    """Raises FormulaError, also for one that fails whether its dice are all low or all high."""
    formula = parse(text)
    for node in formula.root.walk():
        if isinstance(node, Name):
            raise FormulaError(Mistake("unknown_name", formula.typed(node)))
        if isinstance(node, tree.Lookup):
            mends = nearest(node.table.key, _FUNCTIONS)
            raise FormulaError(Mistake("unknown_name", formula.typed(node.table), mends=mends))
    KindChecker(formula, lambda name: UNKNOWN, {}).kind(formula.root)
    low, high = _extremes(text)
    if low.mistake and high.mistake:
        raise FormulaError(high.mistake)
    return formula


def is_a_verdict(text: str) -> bool:
    """Whether a `checked` formula gives a yes or a no, or a word, rather than a total."""
    workings = (result.working for result in _extremes(text))
    return any(one and (one.is_test or isinstance(one.result, str)) for one in workings)


def _extremes(text: str) -> tuple[Result, Result]:
    low = rolled(text, lambda dice: Roll(dice.sides, (1,) * dice.count))
    high = rolled(text, lambda dice: Roll(dice.sides, (dice.sides,) * dice.count))
    return low, high


def rolled(text: str, throw: Callable[[Dice], Roll]) -> Result:
    scope = _Scope(throw)
    try:
        value = scope.notes.watching(parse(text)).root.value(scope)
    except FormulaError as error:
        return Result(mistake=error.mistake, rolls=tuple(scope.rolls))
    piece = scope.notes.take()
    # A text is the last one shown, as it was typed.
    shown = [term.content for term in piece.terms if term.kind == "value"]
    return Result(piece.working("free", "", shown[-1] if isinstance(value, str) else stored(value)))


class _Scope:
    def __init__(self, throw: Callable[[Dice], Roll]) -> None:
        self.throw, self.notes, self.rolls = throw, Notes(), list[Roll]()

    def rounded(self, number: Number) -> int:
        return math.floor(number)

    def read(self, name: Name) -> NoReturn:
        raise FormulaError(Mistake("unknown_name", name.key))

    def look_up(self, table: str, keys: Sequence[Value]) -> NoReturn:
        raise FormulaError(Mistake("unknown_name", table))

    def roll(self, count: int, sides: int, *, summed: bool) -> Sequence[int]:
        if count + sum(len(roll.faces) for roll in self.rolls) > MAX_COUNT:
            raise FormulaError(Mistake("too_many_dice", limit=MAX_COUNT))
        self.rolls.append(roll := self.throw(Dice(count, sides)))
        self.notes.add_roll(sides, roll.faces)
        return roll.faces
