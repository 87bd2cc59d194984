"""From a formula's text to its tree (X2 to X5).

It is written by hand rather than with `lark`. The benchmark runs `d20` beside it, and `d20` installs an old
`lark-parser` under the same import name. The meaning of a comma also depends on the rest of its call.
"""

import re
from collections.abc import Callable, Container
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from . import tree
from .mistakes import FormulaError, Mistake
from .tokens import BEFORE_A_DOT, FRENCH, Token, tokens
from .tree import Formula, Node
from .values import exact

MAX_LENGTH = 500
MAX_DEPTH = 30

USAGE = {
    "if": (3, 3, "(a > b; 10; 5)"),
    "min": (1, MAX_LENGTH, "(a; b)"),
    "max": (1, MAX_LENGTH, "(a; b)"),
    "mod": (2, 2, "(a; b)"),
    "highest": (1, 2, "(4d6; 3)"),
    "lowest": (1, 2, "(2d20; 1)"),
    "count": (2, 2, "(5d10; 6)"),
    **dict.fromkeys(("abs", "sqrt", "floor", "ceil", "round"), (1, 1, "(a)")),
}
"""For each function: its fewest and its most arguments, and an example."""

_ONE = tree.Constant(fixed=1)
_QUOTES = re.compile("[\"“”„«»'‘’]")


@lru_cache(maxsize=16_384)
def parse(text: str) -> Formula:
    """Raises FormulaError. Names and types are checked later."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(Mistake("too_long", limit=MAX_LENGTH))
    root = _Parser(text).formula()
    nodes = list(root.walk())
    names = tuple(node for node in nodes if isinstance(node, tree.Name))
    return Formula(text, root, len(nodes), names, any(isinstance(node, tree.Dice) for node in nodes))


def name_of(token: Token) -> tree.Name:
    """A language's word is turned into English, but a field may have any key."""
    first, *rest = token.meaning.split(".")
    owner = BEFORE_A_DOT.get(first, "") if rest else ""
    key, *fields = rest if owner else (first, *rest)
    if owner in ("", "target"):
        key = FRENCH.get(key, key)
    return tree.Name(owner=owner, key=key, field=".".join(fields), span=(token.start, token.end))


class _Parser:
    """One method for each level of X2, from the loosest."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [*tokens(text), Token("end", "", len(text), len(text))]
        self.at = 0
        self.commas_are_decimal = [True]
        """For the formula, then for each bracket that is open."""

    def formula(self) -> Node:
        self.take(("=",))
        if self.next.kind == "end":
            raise FormulaError(Mistake("empty"))
        root = self.either()
        if self.at < len(self.tokens) - 1:
            raise self.out_of_place()
        return root

    # Tokens

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self, signs: Container[str]) -> str:
        """The next sign, if it is one of these."""
        token = self.tokens[self.at]
        if token.kind != "sign" or token.meaning not in signs:
            return ""
        self.at += 1
        return token.meaning

    def since(self, start: int) -> tuple[int, int]:
        return start, self.tokens[self.at - 1].end

    def error(self, code: str, span: tuple[int, int], detail: str = "", *mends: str) -> FormulaError:
        return FormulaError(Mistake(code, self.text[slice(*span)], detail=detail, mends=mends, span=span))

    def out_of_place(self) -> FormulaError:
        """For what follows a whole value."""
        token = self.next
        span, typed = (token.start, token.end), self.text[token.start : token.end]
        if token.kind == "end":
            return self.error("open_bracket", span)
        if token.meaning == "%":
            return self.error("percent", span)
        if token.kind == "name" and re.fullmatch("[xX][0-9]*", typed):
            return self.error("stray", span, "", f"× {typed[1:]}".strip())
        return self.error("no_operator" if token.kind != "sign" or token.meaning in "(d" else "stray", span)

    # Operators

    def either(self) -> Node:
        return self.logic("or", self.both)

    def both(self) -> Node:
        return self.logic("and", self.negation)

    def logic(self, word: str, operand: Callable[[], Node]) -> Node:
        start, parts = self.next.start, [operand()]
        while self.take((word,)):
            parts.append(operand())
        return tree.Logic(word=word, parts=tuple(parts), span=self.since(start)) if parts[1:] else parts[0]

    def negation(self) -> Node:
        start, count = self.next.start, 0
        while self.take(("not",)):
            count += 1
        node = self.comparison()
        for _ in range(count and 2 - count % 2):  # a third undoes the second
            node = tree.Not(parts=(node,), span=self.since(start))
        return node

    def comparison(self) -> Node:
        start, left = self.next.start, self.sum()
        if not (sign := self.take(tree.COMPARISONS)):
            return left
        parts = (left, self.sum())
        if self.take(tree.COMPARISONS):
            raise self.error("chained", self.since(start))
        return tree.Comparison(sign=sign, parts=parts, span=self.since(start))

    def sum(self) -> Node:
        return self.arithmetic(("+", "-"), self.product)

    def product(self) -> Node:
        return self.arithmetic(("*", "/"), self.signed)

    def arithmetic(self, allowed: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        start, signs, parts = self.next.start, [""], [operand()]
        while sign := self.take(allowed):
            signs.append(sign)
            parts.append(operand())
        if len(parts) == 1:
            return parts[0]
        return tree.Arithmetic(signs=tuple(signs), parts=tuple(parts), span=self.since(start))

    def signed(self) -> Node:
        start, signs = self.next.start, ""
        while sign := self.take(("+", "-")):
            signs += sign
        node, negative = self.percent(), signs.count("-") % 2
        if not signs:
            return node
        if isinstance(node, tree.Constant) and not isinstance(node.fixed, str):
            return tree.Constant(fixed=-node.fixed if negative else node.fixed, span=self.since(start))
        if negative:
            return tree.Negative(parts=(node,), span=self.since(start))
        return tree.Arithmetic(
            signs=("",), parts=(node,), span=self.since(start)
        )  # it must still be a number

    def percent(self) -> Node:
        start, node = self.next.start, self.dice()
        last = self.tokens[self.at - 1]
        if last.kind in ("number", "sign") and self.take(("%",)):
            return tree.Percent(parts=(node,), span=self.since(start))
        return node

    def dice(self) -> Node:
        first = self.next
        count = _ONE if first[:2] == ("sign", "d") else self.atom()
        if not (count is _ONE or self.counts(first)) or not self.take(("d",)):
            return count
        if not self.counts(self.next):
            raise self.error("unfinished", self.since(first.start))
        parts = (count, self.atom())
        return tree.Dice(parts=parts, span=self.since(first.start))

    @staticmethod
    def counts(token: Token) -> bool:
        """Whether the count or the size of dice may start with it."""
        return token.kind == "number" or token[:2] == ("sign", "(")

    # Values

    def atom(self) -> Node:
        token = self.next
        span = (token.start, token.end)
        if token.kind == "end":
            last = self.tokens[self.at - 1]
            raise self.error("unfinished", (last.start, last.end))
        self.at += 1
        if token.kind == "number":
            return self.number(token)
        if token.kind == "text":
            return tree.Constant(fixed=token.meaning, span=span)
        if token.kind == "name":
            return self.call(name_of(token)) if self.take(("(",)) else name_of(token)
        if token.meaning == "(":
            return tree.Brackets(parts=self.inside(is_call=False), span=self.since(token.start))
        raise self.error("open_quote" if _QUOTES.match(token.meaning) else "stray", span)

    def number(self, token: Token) -> Node:
        digits = token.meaning
        if re.match(",[0-9]", self.text[token.end : token.end + 2]):
            decimals = self.tokens[self.at + 1]
            span, both = (token.start, decimals.end), f"{digits}.{decimals.meaning}"
            apart = f"{digits}; {decimals.meaning}"
            if both.count(".") > 1:
                raise self.error("comma", span, "", apart)
            if not self.commas_are_decimal[-1]:
                raise self.error("comma", span, "", both, apart)
            digits, self.at = both, self.at + 2
        span = self.since(token.start)
        try:
            return tree.Constant(fixed=exact(Fraction(digits) if "." in digits else int(digits)), span=span)
        except FormulaError as error:
            raise FormulaError(replace(error.mistake, word=digits, span=span)) from None

    def inside(self, *, is_call: bool) -> tuple[Node, ...]:
        """Up to the closing bracket."""
        if len(self.commas_are_decimal) > MAX_DEPTH:
            raise FormulaError(Mistake("too_deep", limit=MAX_DEPTH))
        self.commas_are_decimal.append(not is_call or self.has_own_semicolon())
        parts = [] if is_call and self.next[:2] == ("sign", ")") else [self.either()]
        while is_call and self.take((";", ",")):
            parts.append(self.either())
        if not self.take((")",)):
            raise self.out_of_place()
        self.commas_are_decimal.pop()
        return tuple(parts)

    def has_own_semicolon(self) -> bool:
        depth = 0
        for sign in (token.meaning for token in self.tokens[self.at :] if token.kind == "sign"):
            depth += (sign == "(") - (sign == ")")
            if depth < 0 or (sign == ";" and not depth):
                return depth == 0
        return False

    def call(self, name: tree.Name) -> Node:
        parts, function = self.inside(is_call=True), name.key
        span = self.since(name.span[0])
        if name.owner or name.field or function not in USAGE:
            return tree.Lookup(table=name, parts=parts, span=span)
        fewest, most, example = USAGE[function]
        example = self.text[slice(*name.span)] + example
        if not fewest <= len(parts) <= most:
            raise self.error("arguments", name.span, example)
        if function == "if":
            return tree.If(parts=parts, span=span)
        if function in tree.FUNCTIONS:
            return tree.Call(function=function, parts=parts, span=span)
        dice, number = (*parts, _ONE)[:2]
        while isinstance(dice, tree.Brackets):
            dice = dice.parts[0]
        if not isinstance(dice, tree.Dice) or dice.function:
            raise self.error("needs_dice", name.span, example)
        return tree.Dice(function=function, parts=(*dice.parts, number), span=span)
