"""Ids outlast renaming. Sheets and catalogue rows are stored by id, so they fit every version of a ruleset.

An id is the key that the thing first had, with a number if that was taken.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from ..formulas.mistakes import Place
from . import keys
from .documents import Document
from .mentions import Span, rewritten, words_of
from .ruleset import Rules

IdTable = dict[str, str]
"""By path, such as `stats.force` or `gear.arme.fields.degats`. Each version and each draft has one."""

_INPUT = "_input"
"""Stands for an action's input in a stored formula. No key can be this."""


def _path(place: Place) -> str:
    return ".".join(map(str, place))


def _members(table: Any, key: str) -> dict[str, Any]:
    found = table.get(key) if isinstance(table, dict) else None
    return found if isinstance(found, dict) else {}


def _places(document: Document) -> Iterator[Place]:
    for section in (*keys.NAMES, *keys.MOVES):
        for key, definition in _members(document, section).items():
            yield section, key
            yield from ((section, key, "fields", field) for field in _members(definition, "fields"))


def completed(table: IdTable, document: Document, former: Sequence[IdTable] = ()) -> IdTable:
    """With an id for all that `document` defines, and no other.

    `former` are the tables of past versions, newest first. What comes back under an old name gets its old id,
    and so its old values. Nothing else ever gets that id.
    """
    places = list(_places(document))
    ids = {path: table[path] for path in map(_path, places) if path in table}
    for place in (one for one in places if _path(one) not in ids):
        path, key = _path(place), str(place[-1])
        live = _peers(ids, ids, place)
        past = (one[path] for one in former if path in one)
        taken = live.union(*(_peers(one, ids, place) for one in former))
        fresh = (f"{key}_{number}" if number > 1 else key for number in count(1))
        ids[path] = next((one for one in past if one not in live), "") or next(
            one for one in fresh if one not in taken
        )
    return ids


def _peers(table: IdTable, present: IdTable, place: Place) -> set[str]:
    """The ids in `table` from which that of `place` must differ."""
    if len(place) == 2:
        ids = {one for path, one in table.items() if path.count(".") == 1}
        return ids | {one + keys.MAXIMUM for one in ids} | {one.removesuffix(keys.MAXIMUM) for one in ids}
    owners = [
        path for path, one in table.items() if path.count(".") == 1 and one == present[_path(place[:2])]
    ]
    return {one for path, one in table.items() if any(path.startswith(f"{owner}.") for owner in owners)}


def moved(table: IdTable, subject: Place, key: str) -> IdTable:
    """After `mentions.renamed`."""
    old, new = f"{_path(subject)}.", f"{_path((*subject[:-1], key))}."
    return {
        (new + f"{path}.".removeprefix(old))[:-1] if f"{path}.".startswith(old) else path: one
        for path, one in table.items()
    }


class Ids:
    """One version's rules, with the way between its keys and the ids."""

    def __init__(self, rules: Rules, table: IdTable) -> None:
        self.rules, self.table = rules, table
        places = {tuple(path.split(".")): one for path, one in table.items()}
        self._tops = {one: place for place, one in places.items() if len(place) == 2}
        self._fields = {(place[:2], one): place[3] for place, one in places.items() if len(place) == 4}

    def id_of(self, *place: str) -> str:
        return self.table[_path(place)]

    def key_of(self, section: str, lasting_id: str) -> str:
        """Nothing if this version has no such thing."""
        place = self._tops.get(lasting_id)
        return place[1] if place and place[0] == section else ""

    def by_key(self, section: str, by_id: Mapping[str, Any]) -> dict[str, Any]:
        """Without what this version lacks."""
        return {key: value for one, value in by_id.items() if (key := self.key_of(section, one))}

    def by_id(self, section: str, by_key: Mapping[str, Any]) -> dict[str, Any]:
        return {self.id_of(section, key): value for key, value in by_key.items()}

    # Catalogue rows

    def list_id(self, key: str) -> str:
        """Of a gear slot, or of an action with entries."""
        return self.id_of(*self._list_place(key))

    def list_key(self, lasting_id: str) -> str:
        """Nothing if this version has no such list."""
        key = self.key_of("gear", lasting_id) or self.key_of("actions", lasting_id)
        return key if key in self.rules.lists else ""

    def _list_place(self, key: str) -> tuple[str, str]:
        return ("gear" if key in self.rules.gear else "actions", key)

    def row_to_store(self, of: str, fields: Mapping[str, Any]) -> dict[str, Any]:
        """`fields` are a checked row of the list `of`, by key."""
        place, defined = self._list_place(of), self.rules.lists[of].fields
        stored = {}
        for key, value in fields.items():
            if defined[key].kind == "effect" and value:
                value = self.id_of("effects", value)
            elif defined[key].kind == "formula" and isinstance(value, str):
                value = rewritten(value, dict(self._to_ids(value, of)))
            stored[self.id_of(*place, "fields", key)] = value
        return stored

    def row_from_store(self, of: str, stored: Mapping[str, Any]) -> dict[str, Any]:
        """By key, without the fields that this version lacks. Whatever else it lacks reads as a mistake."""
        place, defined = self._list_place(of), self.rules.lists[of].fields
        fields = {}
        for lasting_id, value in stored.items():
            if not (key := self._fields.get((place, lasting_id))):
                continue
            if defined[key].kind == "effect" and value and isinstance(value, str):
                value = self.key_of("effects", value) or self._gone(value)
            elif defined[key].kind == "formula" and isinstance(value, str):
                value = rewritten(value, dict(self._to_keys(value, of)))
            fields[key] = value
        return fields

    def _to_ids(self, text: str, of: str) -> Iterator[tuple[Span, str]]:
        """Only what has been renamed is rewritten, so the rest keeps its spelling."""
        action = self.rules.actions.get(of)
        for name, span, field_span in words_of(text):
            key = name.key
            stem = key if self._section_of(key) else key.removesuffix(keys.MAXIMUM)
            if action and action.input and key == action.input.key:
                yield span, _INPUT
            elif section := self._section_of(stem):
                if (lasting := self.id_of(section, stem)) != stem:
                    yield span, lasting + key.removeprefix(stem)
                if name.field and (field := self.id_of(section, key, "fields", name.field)) != name.field:
                    yield field_span, field

    def _to_keys(self, text: str, of: str) -> Iterator[tuple[Span, str]]:
        action = self.rules.actions.get(of)
        for name, span, field_span in words_of(text):
            stem = name.key if name.key in self._tops else name.key.removesuffix(keys.MAXIMUM)
            if name.key == _INPUT:
                yield span, action.input.key if action and action.input else "input_"
            elif not (place := self._tops.get(stem)) or place[0] in keys.MOVES:
                yield (
                    span,
                    self._gone(stem) + name.key.removeprefix(stem)
                    if self._section_of(stem)
                    else text[slice(*span)],
                )
            else:
                if place[1] != stem:
                    yield span, place[1] + name.key.removeprefix(stem)
                if name.field and (field := self._fields.get((place, name.field))) != name.field:
                    yield field_span, field or f"{name.field}_"

    def _section_of(self, key: str) -> str:
        return next((section for section in keys.NAMES if key in getattr(self.rules, section)), "")

    def _gone(self, lasting_id: str) -> str:
        """It must not be read as another thing that now has this key."""
        return f"{lasting_id}_" if self._section_of(lasting_id) else lasting_id
