"""Applies patterns.toml, which gives each term the roles that depend on its neighbours."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from .terms import Role, Term

_COUNTS = {"?": range(2), "*": range(9)}


class _Item(NamedTuple):
    wanted: list[frozenset[str]]
    """A term must have a role or a word of each."""
    refused: frozenset[str]
    counts: range

    def fits(self, tags: set[str]) -> bool:
        return not tags & self.refused and not any(map(tags.isdisjoint, self.wanted))


class Rule:
    def __init__(self, pattern: str, effect: str) -> None:
        before, target, after = pattern.replace("]", "[").split("[")
        self.before = [_item(one) for one in reversed(before.split())]
        self.target, self.after = _item(target), [_item(one) for one in after.split()]
        self.added = {Role[one[1:]] for one in effect.split() if one[0] == "+"}
        self.removed = {Role[one[1:]] for one in effect.split() if one[0] == "-"}
        items = (one for one in (*self.before, self.target, *self.after) if one.counts.start)
        self.needs = [some for item in items for some in item.wanted]

    def matches(self, tags: list[set[str]]) -> list[int]:
        targets = (at for at, some in enumerate(tags) if self.target.fits(some))
        return [at for at in targets if _match(self.before, tags, at, -1) and _match(self.after, tags, at, 1)]


def _item(source: str) -> _Item:
    tests = [test for test in source.rstrip("?*").split("&") if test != "."]
    wanted = [_tags(test) for test in tests if test[0] != "!"]
    refused = frozenset(tag for test in tests if test[0] == "!" for tag in _tags(test[1:]))
    return _Item(wanted, refused, _COUNTS.get(source[-1], range(1, 2)))


def _tags(test: str) -> frozenset[str]:
    return frozenset(Role[one] if one.isupper() else f"={one}" for one in test.split("|"))


def _match(items: list[_Item], tags: list[set[str]], at: int, step: int) -> bool:
    if not items:
        return True
    for count in range(items[0].counts.stop):
        index = at + count * step
        if count and not (0 <= index < len(tags) and items[0].fits(tags[index])):
            return False
        if count in items[0].counts and _match(items[1:], tags, index, step):
            return True
    return False


_SOURCE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_RULES = [Rule(*rule) for rule in _SOURCE["rules"]]


def apply(line: list[Term]) -> None:
    terms = [Term({Role.EDGE}), *line, Term({Role.EDGE})]
    tags = [{*term.roles, "=" + term.text.lower().replace("’", "'")} for term in terms]
    present = set[str]().union(*tags)
    for rule in _RULES:
        if not any(map(present.isdisjoint, rule.needs)):
            for index in rule.matches(tags):
                tags[index] = (tags[index] | rule.added) - rule.removed
                terms[index].roles = (terms[index].roles | rule.added) - rule.removed
                present |= rule.added
