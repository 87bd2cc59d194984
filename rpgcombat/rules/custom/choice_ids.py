"""The ids of choices and of named faces. No two have the same, so a text in a formula needs no other clue.

A choice is stored as its id, then its text as it was typed: `#3fa09c41d2#Feu`.
"""

import re
from collections.abc import Container, Iterator, Mapping
from hashlib import sha256
from itertools import count

from ..formulas.tokens import Token, tokens
from ..formulas.values import fold
from .mentions import Span, quoted, rewritten, words_of
from .ruleset import Rules

_OF = ".="
"""In a table of ids, it stands between the path of a stat, a field or a die, and a folded text."""
_STORED = re.compile(r"#([0-9a-f]{10})#(.*)", re.DOTALL)


def path_of(owner: str, text: str) -> str:
    return owner + _OF + fold(text)


def is_choice(path: str) -> bool:
    return _OF in path


def listed(table: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    """Each choice's owner, its folded text and its id."""
    for path, lasting_id in table.items():
        owner, found, text = path.partition(_OF)
        if found:
            yield owner, text, lasting_id


def new_id(owner_id: str, text: str, taken: Container[str]) -> str:
    ids = (sha256(ascii((owner_id, text, number)).encode()).hexdigest()[:10] for number in count())
    return next(one for one in ids if one not in taken)


class ChoiceIds:
    """Translates one version's choices. An owner is a path, such as `stats.element`."""

    def __init__(self, rules: Rules, table: Mapping[str, str]) -> None:
        self._rules = rules
        self._texts: dict[str, str] = {}
        self._owners: dict[str, dict[str, str]] = {}
        """By text, the id that it has in each of its owners."""
        for owner, text, lasting_id in listed(table):
            self._texts[lasting_id] = text
            self._owners.setdefault(text, {})[owner] = lasting_id

    def to_store(self, owner: str, text: str) -> str:
        lasting_id = self._owners.get(fold(text), {}).get(owner)
        return f"#{lasting_id}#{text}" if lasting_id else text

    def from_store(self, owner: str, stored: str) -> str:
        """One that this version lacks is marked if it would be taken for another, and so fits nothing."""
        if not (found := _STORED.fullmatch(stored)):
            return stored
        lasting_id, typed = found.groups()
        if lasting_id in self._texts:
            return self._new_name(lasting_id, typed) or typed
        return f"_{typed}" if owner in self._owners.get(fold(typed), ()) else typed

    def _new_name(self, lasting_id: str, typed: str) -> str:
        """Nothing, unless it has been renamed since it was typed."""
        text = self._texts.get(lasting_id)
        return self._rules.spelt(text) if text and text != fold(typed) else ""

    def formula_to_store(self, formula: str) -> str:
        """A text that several lists have is taken as the choice of the one that it is compared with."""
        changes: dict[Span, str] = {}
        for token in _texts_in(formula):
            if owners := self._owners.get(token.meaning):
                owner = next(one for one in (*self._near(formula, token), *owners) if one in owners)
                changes[token.start + 1, token.start + 1] = f"#{owners[owner]}#"
        return rewritten(formula, changes)

    def _near(self, formula: str, text: Token) -> Iterator[str]:
        """What the formula names, the likeliest owner first."""
        before = [name for name, _key, _field in words_of(formula[: text.start])][::-1]
        after = [name for name, _key, _field in words_of(formula[text.end :])]
        is_on_the_left = any(one.meaning in ("=", "!=") for one in [*tokens(formula[text.end :])][:1])
        for name in after + before if is_on_the_left else before + after:
            section = "dice" if name.key in self._rules.dice else "stats"
            yield f"gear.{name.key}.fields.{name.field}" if name.field else f"{section}.{name.key}"

    def formula_from_store(self, stored: str) -> str:
        """A choice that this version lacks keeps its text, which may still be a table's key."""
        changes: dict[Span, str] = {}
        for token in _texts_in(stored) if "#" in stored else ():
            if found := _STORED.fullmatch(stored, token.start + 1, token.end - 1):
                if name := self._new_name(*found.groups()):
                    changes[token.start, token.end] = quoted(name)
                else:
                    changes[found.span()] = found[2]
        return rewritten(stored, changes)


def _texts_in(formula: str) -> Iterator[Token]:
    return (one for one in tokens(formula) if one.kind == "text")
