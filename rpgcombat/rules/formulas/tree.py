"""A formula once it is parsed, and how each of its parts is worked out (X2 to X4).

`kinds.py` has checked the tree, so a part that is used as a number is one.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, Protocol

from msgspec import Struct

from ..dice import MAX_COUNT, MAX_SIDES
from .mistakes import FormulaError, Mistake
from .values import LIMIT, Number, Value, exact, to_nearest


class Scope(Protocol):
    """What a formula's names and dice stand for."""

    def rounded(self, number: Number) -> int: ...

    def read(self, name: "Name") -> Value: ...

    def look_up(self, table: str, keys: Sequence[Value]) -> Value: ...

    def roll(self, count: int, sides: int, *, summed: bool) -> Sequence[int]:
        """If `summed`, only the total of the faces matters."""


class Node(Struct, frozen=True, kw_only=True):
    parts: tuple["Node", ...] = ()
    span: tuple[int, int] = (0, 0)

    def value(self, scope: Scope) -> Any:
        raise NotImplementedError

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Constant(Node, frozen=True, kw_only=True):
    fixed: Value

    def value(self, scope: Scope) -> Value:
        return self.fixed


class Name(Node, frozen=True, kw_only=True):
    """X6: `owner.key.field`, where `owner` is `target`, `action`, `attack` or nothing."""

    owner: str = ""
    key: str
    field: str = ""

    def value(self, scope: Scope) -> Value:
        return scope.read(self)


class Brackets(Node, frozen=True, kw_only=True):
    def value(self, scope: Scope) -> Any:
        return self.parts[0].value(scope)


class Negative(Node, frozen=True, kw_only=True):
    def value(self, scope: Scope) -> Any:
        return -self.parts[0].value(scope)


class Percent(Node, frozen=True, kw_only=True):
    def value(self, scope: Scope) -> Number:
        return exact(Fraction(self.parts[0].value(scope), 100))


def _divided(number: Number, by: Number) -> Number:
    if not by:
        raise FormulaError(Mistake("by_zero"))
    return Fraction(number, by)


ARITHMETIC: dict[str, Callable[[Any, Any], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divided,
}


class Arithmetic(Node, frozen=True, kw_only=True):
    """A sum or a product. Each sign stands before the part of the same index, and the first is empty."""

    signs: tuple[str, ...]

    def value(self, scope: Scope) -> Number:
        total: Number = 0
        for sign, part in zip(self.signs, self.parts):  # noqa: B905 (a fifth of the cost of a sum)
            total = ARITHMETIC[sign](total, part.value(scope)) if sign else part.value(scope)
            if type(total) is not int or not -LIMIT <= total <= LIMIT:
                total = exact(total)
        return total


COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Comparison(Node, frozen=True, kw_only=True):
    sign: str

    def value(self, scope: Scope) -> int:
        left, right = self.parts
        return 1 if COMPARISONS[self.sign](left.value(scope), right.value(scope)) else 0


class Not(Node, frozen=True, kw_only=True):
    def value(self, scope: Scope) -> int:
        return 0 if self.parts[0].value(scope) else 1


class Logic(Node, frozen=True, kw_only=True):
    word: str
    """`and` or `or`."""

    def value(self, scope: Scope) -> int:
        enough = any if self.word == "or" else all
        return int(enough(part.value(scope) for part in self.parts))


class If(Node, frozen=True, kw_only=True):
    def value(self, scope: Scope) -> Any:
        condition, then, otherwise = self.parts
        return (then if condition.value(scope) else otherwise).value(scope)


def _root(number: Number) -> Number:
    if number < 0:
        raise FormulaError(Mistake("negative_root"))
    return Fraction(math.isqrt(math.floor(number * 10**8)), 10**4)


def _modulo(number: Number, by: Number) -> Number:
    if not by:
        raise FormulaError(Mistake("by_zero"))
    return number % by


FUNCTIONS: dict[str, Callable[..., Number]] = {
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "abs": abs,
    "sqrt": _root,
    "mod": _modulo,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": to_nearest,
}


class Call(Node, frozen=True, kw_only=True):
    function: str

    def value(self, scope: Scope) -> Number:
        return exact(FUNCTIONS[self.function](*[part.value(scope) for part in self.parts]))


class Lookup(Node, frozen=True, kw_only=True):
    table: Name

    def value(self, scope: Scope) -> Value:
        return scope.look_up(self.table.key, [part.value(scope) for part in self.parts])


def check_dice(count: int, sides: int) -> None:
    if count > MAX_COUNT:
        raise FormulaError(Mistake("too_many_dice", limit=MAX_COUNT))
    if not 1 <= sides <= MAX_SIDES:
        raise FormulaError(Mistake("die_size", limit=MAX_SIDES))


class Dice(Node, frozen=True, kw_only=True):
    """Its parts are the count, the size and, with a `function`, that function's second argument."""

    function: str = ""
    """`highest`, `lowest` or `count`."""

    def value(self, scope: Scope) -> int:
        parts, function = self.parts, self.function
        count, sides = parts[0].value(scope), parts[1].value(scope)
        if type(count) is not int or type(sides) is not int:
            count, sides = scope.rounded(count), scope.rounded(sides)
        faces: Sequence[int] = ()
        if count > 0:
            check_dice(count, sides)
            faces = scope.roll(count, sides, summed=not function)
        if not function:
            return sum(faces)
        number = parts[2].value(scope)
        if function == "count":
            return sum([face >= number for face in faces])
        return sum(sorted(faces, reverse=function == "highest")[: max(scope.rounded(number), 0)])


class Formula(Struct, frozen=True):
    text: str
    root: Node
    size: int
    """X20: the operations that it takes, without what it reads."""
    names: tuple[Name, ...]
    """All that it may read."""
    rolls: bool
    """Whether it has dice of its own. A named die is a name."""

    @property
    def fixed(self) -> Value | None:
        """Its value, if it is a plain number or text."""
        return self.root.fixed if isinstance(self.root, Constant) else None

    def typed(self, node: Node) -> str:
        return self.text[slice(*node.span)]
