"""X5: cuts a formula into its words and signs, however people type them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .values import fold

FRENCH = {
    "ou": "or",
    "et": "and",
    "non": "not",
    "si": "if",
    "racine": "sqrt",
    "inf": "floor",
    "sup": "ceil",
    "arrondi": "round",
    "meilleur": "highest",
    "pire": "lowest",
    "succes": "count",
    "cible": "target",
    "niveau": "level",
    "tour": "round",
    "recu": "incoming",
}
WORDS = frozenset({*FRENCH, *FRENCH.values(), "min", "max", "abs", "mod", "action", "x"})
"""X6: no key may be one of these."""
BEFORE_A_DOT = {
    "attack": "attack",
    "attaque": "attack",
    "action": "action",
    "target": "target",
    "cible": "target",
}
LIKE_DICE = re.compile(r"d[0-9]*")

_SIGNS = {"×": "*", "÷": "/", "−": "-", "–": "-", "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "==": "="}
_NAME = r"[^\W\d][\w\u0300-\u036f]*"
_TOKEN = re.compile(
    rf"""
    (?P<number> [0-9]+(?:\.[0-9]+)? | \.[0-9]+ )
    | (?P<dice> [dD](?=[0-9]*(?![\w\u0300-\u036f])) )
    | (?P<times> (?<=\s)[xX](?=\s) )
    | (?P<name> {_NAME}(?:\.{_NAME})* )
    | (?P<text> ["“”„][^"“”„]*["“”] | «[^»]*» | ['‘][^'’]*['’] )
    | (?P<sign> <= | >= | != | <> | == | [^\s\u200b\ufeff] )
    """,
    re.VERBOSE,
)

Kind = Literal["number", "name", "text", "sign", "end"]


class Token(NamedTuple):
    kind: Kind
    meaning: str
    """A name or a text, folded, or a sign in its plain spelling. `d`, `and`, `or` and `not` are signs."""
    start: int
    end: int


def tokens(formula: str) -> Iterator[Token]:
    """Any character that is nothing else is a sign, so this never fails."""
    for match in _TOKEN.finditer(formula):
        typed, span = match.group(), match.span()
        match match.lastgroup:
            case "number":
                yield Token("number", typed, *span)
            case "name":
                name = fold(typed)
                word = FRENCH.get(name, name)
                yield (
                    Token("sign", word, *span) if word in ("and", "or", "not") else Token("name", name, *span)
                )
            case "text":
                yield Token("text", fold(typed[1:-1]), *span)
            case "dice":
                yield Token("sign", "d", *span)
            case "times":
                yield Token("sign", "*", *span)
            case _:
                yield Token("sign", _SIGNS.get(typed, typed), *span)
