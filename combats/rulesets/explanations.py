"""The explanations for players that a draft may have made false."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from equipment.custom.mistakes import place_name
from rpgcombat.rules.custom.ids import IdTable
from rpgcombat.rules.formulas.mistakes import Place
from rpgcombat.rules.formulas.values import fold

from .changes import align, draft_of
from .drafts import Draft
from .forms.nodes import Box
from .parts import every_part

_NOT_RULES = ("examples", "catalogue")
_WORDING = ("label", "help", "verbs")


@dataclass(frozen=True)
class Explanation:
    title: str
    text: str
    url: str


def _labels(raw: object) -> Iterator[str]:
    if isinstance(raw, dict) and isinstance(label := raw.get("label"), str):
        yield fold(label)
    for inner in raw.values() if isinstance(raw, dict) else raw if isinstance(raw, list) else ():
        yield from _labels(inner)


def _names(draft: Draft) -> set[str]:
    return set(_labels([part for key, part in draft.document.items() if key not in _NOT_RULES])) - {""}


def _without_wording(raw: object) -> object:
    if isinstance(raw, dict):
        return {key: _without_wording(part) for key, part in raw.items() if key not in _WORDING}
    return [_without_wording(one) for one in raw] if isinstance(raw, list) else raw


def _uses(draft: Draft, subject: Place) -> set[tuple[Place, str]]:
    """What each part says where it names the subject."""
    places = (one.place for one in draft.mentions if one.subject == subject)
    return {(one[:2], str(draft.at(*one).raw)) for one in places if one[0] not in _NOT_RULES}


def to_reread(draft: Draft, table: IdTable) -> list[Explanation]:
    """Those left as they were, though their subject or a use of it has changed, or a name in them is gone.

    The draft has no mistake, and `table` has the ids that it would get.
    """
    old = draft_of(draft.ruleset, draft.ruleset.version)
    new = Draft(draft.ruleset, draft.document, table, {})
    gone = _names(old) - _names(new)
    align(old, new)

    def is_in_doubt(subject: Place, text: str) -> bool:
        before, after = old.at(*subject), new.at(*subject)
        return before["help"].raw == text and (
            _without_wording(before.raw) != _without_wording(after.raw)
            or not _uses(old, subject) <= _uses(new, subject)
            or any(re.search(rf"(?<!\w){re.escape(name)}s?(?!\w)", fold(text)) for name in gone)
        )

    return [
        Explanation(place_name(draft.rules, box.place[:-1]), box.value, f"{part.url(draft)}#box-{box.name}")
        for part in every_part(draft)
        for box in part.form(draft).walk()
        if isinstance(box, Box) and box.kind == "long" and box.place and box.place[-1] == "help"
        if box.value and is_in_doubt(box.place[:-1], box.value)
    ]
