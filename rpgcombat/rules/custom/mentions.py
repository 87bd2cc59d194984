"""Where a ruleset uses each thing that it defines, so that one can be renamed, or not deleted by mistake.

It goes by words, not by trees, so a formula that has a mistake is still followed.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from ..formulas.mistakes import Place
from ..formulas.parser import name_of
from ..formulas.tokens import tokens
from ..formulas.tree import Name
from . import examples, keys, reading
from .cursor import Findings
from .definitions import Definitions
from .documents import Document

Span = tuple[int, int]


class Mention(NamedTuple):
    subject: Place
    """Where the thing is defined, such as `("gear", "arme", "fields", "degats")`."""
    place: Place
    span: Span | None = None
    """Of its key, in a formula."""
    is_key: bool = False
    """Whether it is the last key of `place`, as a gauge is in a cost."""


def words_of(text: str) -> Iterator[tuple[Name, Span, Span]]:
    """Each name in a formula, with where its key and its field stand."""
    for token in (one for one in tokens(text) if one.kind == "name"):
        name, start, spans = name_of(token), token.start, []
        for part in text[token.start : token.end].split("."):
            spans.append((start, start + len(part)))
            start += len(part) + 1
        key, *rest = spans[bool(name.owner) :]
        yield name, key, rest[0] if rest else key


def rewritten(text: str, changes: dict[Span, str]) -> str:
    for (start, end), word in sorted(changes.items(), reverse=True):
        text = text[:start] + word + text[end:]
    return text


def quoted(text: str) -> str:
    """As a formula writes it."""
    return f"« {text} »" if any(mark in text for mark in '"“”„') else f'"{text}"'


def _move_at(place: Place) -> Place:
    """The action or the defence whose names a formula at this place has."""
    return ("actions", place[1]) if place[0] == "catalogue" else place[:2] if place[0] in keys.MOVES else ()


def _subjects(rules: Definitions, text: str, within: Place) -> Iterator[tuple[Place, Span]]:
    move = getattr(rules, str(within[0])).get(within[1]) if within else None
    for name, span, field_span in words_of(text):
        key = name.key
        if name.owner == "action":
            yield (*within, "fields", key), span
        elif name.owner == "attack":
            for action in rules.actions.values():
                if move and any(move.key in outcome.defences for outcome in action.outcomes):
                    yield ("actions", action.key, "values", key), span
        elif section := next((one for one in keys.NAMES if key in getattr(rules, one)), None):
            yield (section, key), span
            if name.field:
                yield (section, key, "fields", name.field), field_span
        elif key.removesuffix(keys.MAXIMUM) in rules.gauges:
            yield ("gauges", key.removesuffix(keys.MAXIMUM)), (span[0], span[1] - len(keys.MAXIMUM))
        elif move and not name.owner:
            is_input = move.input and key == move.input.key
            yield (*within, "input") if is_input else (*within, "values", key), span


def mentions(document: Document) -> list[Mention]:
    found = Findings()
    rules = reading.read(document, found)
    every = list(_noted(rules, found, _move_at))
    for example in examples.read(document, rules, found):
        entry = ("actions", example.action)
        every += _noted(rules, example.found, lambda place: entry if place[2] == "entry" else ())  # noqa: B023
    return every


def _noted(rules: Definitions, found: Findings, move_at: Callable[[Place], Place]) -> Iterator[Mention]:
    yield from (Mention(one.subject, one.place, is_key=one.is_key) for one in found.references)
    for place, text in found.formulas.items():
        yield from (Mention(subject, place, span) for subject, span in _subjects(rules, text, move_at(place)))


def uses_of(document: Document, subject: Place) -> list[Place]:
    """The places, outside its own definition, that would be at fault without it."""
    found = (one.place for one in mentions(document) if one.subject == subject)
    return [place for place in dict.fromkeys(found) if place[: len(subject)] != subject]


def renamed(document: Document, subject: Place, key: str, spelling: str = "") -> Document:
    """A copy in which `subject` has this key, everywhere. Formulas get its `spelling`, such as "Dégâts".

    A value that a defence reads is renamed in each action that lists that defence.
    """
    every, document = mentions(document), deepcopy(document)
    subjects = sharing(every, subject)
    own = [one for one in every if one.subject in subjects]
    for place in dict.fromkeys(one.place for one in own if one.span):
        changes = {one.span: spelling or key for one in own if one.span and one.place == place}
        _change(document, place, lambda text: rewritten(text, changes))  # noqa: B023 (it is called at once)
    for one in (one for one in own if not one.span and not one.is_key):
        _change(document, one.place, lambda _: f"action.{key}" if "fields" in subject[2:3] else key)
    if subject[2:] == ("input",):
        _change(document, (*subject, "key"), lambda _: key)
        return document
    for place in (*(one.place for one in own if one.is_key), *subjects):
        if place[-1] in part_at(document, place[:-1]):
            old = place[-1]
            _change(document, place[:-1], lambda table: {key if k == old else k: v for k, v in table.items()})  # noqa: B023
    return document


def sharing(every: list[Mention], subject: Place) -> set[Place]:
    """`subject`, and the values of other actions that a defence reads by the same name."""
    subjects = {subject}
    while True:
        words = {(one.place, one.span) for one in every if one.span and one.subject in subjects}
        if (more := {one.subject for one in every if (one.place, one.span) in words}) <= subjects:
            return subjects
        subjects |= more


def part_at(document: Document, place: Place) -> Any:
    """An empty table, if there is nothing there."""
    found: Any = document
    for key in place:
        found = found.get(key, {}) if isinstance(found, dict) else found[key]
    return found


def _change(document: Document, place: Place, change: Callable[[Any], Any]) -> None:
    parent = part_at(document, place[:-1])
    parent[place[-1]] = change(parent[place[-1]])
