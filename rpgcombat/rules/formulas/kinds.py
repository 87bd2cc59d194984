"""Checks that a formula uses numbers as numbers and texts as texts, and that its plain dice exist."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from . import tree
from .mistakes import FormulaError, Mistake, nearest
from .tree import Formula, Node
from .values import fold


class Kind(NamedTuple):
    is_text: bool | None
    """None if it cannot be known, as after another mistake."""
    choices: tuple[str, ...] = ()
    """For a choice or a named die, all that it can be."""


NUMBER, TEXT, UNKNOWN = Kind(is_text=False), Kind(is_text=True), Kind(is_text=None)


class Signature(NamedTuple):
    """A table's."""

    keys: Sequence[Kind]
    gives: Kind


def either(one: Kind, other: Kind) -> Kind:
    """Of a value that may come from one or the other."""
    if one.is_text is None:
        return Kind(other.is_text)
    both = tuple(dict.fromkeys(one.choices + other.choices))
    return Kind(one.is_text, both if one.choices and other.choices else ())


class KindChecker:
    """Each method raises FormulaError at the first mistake."""

    def __init__(
        self, formula: Formula, kind_of: Callable[[tree.Name], Kind], tables: Mapping[str, Signature]
    ) -> None:
        self.formula, self.kind_of, self.tables = formula, kind_of, tables

    def expect(self, node: Node, wanted: Kind) -> Kind:
        found = self.kind(node)
        if {found.is_text, wanted.is_text} == {True, False}:
            raise self._error("text_as_number" if found.is_text else "number_as_text", node)
        return found

    def kind(self, node: Node) -> Kind:
        match node:
            case tree.Constant():
                return TEXT if isinstance(node.fixed, str) else NUMBER
            case tree.Name():
                return self.kind_of(node)
            case tree.Brackets():
                return self.kind(node.parts[0])
            case tree.If(parts=(condition, then, otherwise)):
                self.expect(condition, NUMBER)
                first = self.kind(then)
                return either(first, self.expect(otherwise, first))
            case tree.Comparison(sign="=" | "!=", parts=(left, right)):
                first = self.kind(left)
                self._can_be(left, self.expect(right, first))
                self._can_be(right, first)
                return NUMBER
            case tree.Lookup():
                return self._looked_up(node)
            case tree.Dice():
                self._dice(node)
        for part in node.parts:
            self.expect(part, NUMBER)
        return NUMBER

    def _error(self, code: str, node: Node, detail: str = "", mends: tuple[str, ...] = ()) -> FormulaError:
        return FormulaError(Mistake(code, self.formula.typed(node), 0, detail, mends, node.span))

    def _can_be(self, node: Node, other: Kind) -> None:
        spellings = {fold(choice): choice for choice in other.choices}
        if isinstance(node, tree.Constant) and spellings and node.fixed not in spellings:
            within_quotes = replace(node, span=(node.span[0] + 1, node.span[1] - 1))
            mends = tuple(spellings[one] for one in nearest(str(node.fixed), spellings))
            raise self._error("never", within_quotes, ", ".join(list(spellings.values())[:30]), mends)

    def _looked_up(self, node: tree.Lookup) -> Kind:
        name = node.table
        if name.owner or name.field or name.key not in self.tables:
            mends = nearest(name.key, [*self.tables, *tree.FUNCTIONS])
            raise self._error("unknown_name", name, mends=mends)
        keys, gives = self.tables[name.key]
        if gives.is_text is not None and len(node.parts) != len(keys):
            example = "; ".join("ab"[: len(keys)])
            raise self._error("arguments", name, f"{self.formula.typed(name)}({example})")
        for part, key in zip(node.parts, keys, strict=False):
            self.expect(part, key)
        return gives

    def _dice(self, node: tree.Dice) -> None:
        """X20: a plain number past a limit is refused before anything is rolled."""
        count, sides = (_whole(part) for part in node.parts[:2])
        if count is None or count > 0:
            try:
                tree.check_dice(count or 1, 1 if sides is None else sides)
            except FormulaError as error:
                typed = self.formula.typed(node)
                raise FormulaError(replace(error.mistake, word=typed, span=node.span)) from None


def _whole(node: Node) -> int | None:
    while isinstance(node, tree.Brackets):
        node = node.parts[0]
    return node.fixed if isinstance(node, tree.Constant) and isinstance(node.fixed, int) else None
