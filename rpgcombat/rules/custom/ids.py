"""Ids outlast renaming. Sheets and catalogue rows are stored by id, so they fit every version of a ruleset.

An id is the key that the thing first had, with a number if that was taken. For choices, see `choice_ids`.
"""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ..formulas.mistakes import Place
from ..formulas.values import fold
from . import choice_ids, keys
from .documents import Document
from .mentions import Span, part_at, rewritten, words_of
from .ruleset import Rules

IdTable = dict[str, str]
"""By path, such as `stats.force` or `gear.arme.fields.degats`. Each version and each draft has one."""

_INPUT = "_input"
"""Stands for an action's input in a stored formula. No key can be this."""

_Words = dict[str, str]


def _path(place: Place) -> str:
    return ".".join(map(str, place))


def _members(table: Any, key: str) -> dict[str, Any]:
    found = table.get(key) if isinstance(table, dict) else None
    return found if isinstance(found, dict) else {}


def _tops(table: IdTable) -> _Words:
    """Without the fields."""
    return {path: one for path, one in table.items() if path.count(".") == 1}


def _fields(table: IdTable, owner_id: str) -> _Words:
    """The ids of the fields of a slot or an action, by key, whatever this table calls their owner."""
    start = next((f"{path}.fields." for path, one in _tops(table).items() if one == owner_id), None)
    own = (path for path in table if start and path.startswith(start) and not choice_ids.is_choice(path))
    return {path.rpartition(".")[2]: table[path] for path in own}


def full_id(table: Mapping[str, str], place: Place) -> str:
    """A field's id is its own only within its list, so this has both."""
    return ".".join(table.get(_path(place[:length]), "") for length in range(2, len(place) + 1, 2))


def places(table: IdTable) -> dict[str, Place]:
    """By `full_id`, without the choices."""
    found = (tuple(path.split(".")) for path in table if not choice_ids.is_choice(path))
    return {full_id(table, place): place for place in found}


def choice_id(table: IdTable, owner: Place, text: str) -> str:
    """Nothing if it has none."""
    return table.get(choice_ids.path_of(_path(owner), text), "")


def completed(table: IdTable, document: Document, former: Sequence[IdTable] = ()) -> IdTable:
    """With an id for all that `document` defines, and no other.

    `former` are the tables of past versions, newest first. What comes back under an old name gets its old id,
    and so its old values. Nothing else ever gets that id.
    """
    defined = {
        f"{section}.{key}": definition
        for section in (*keys.NAMES, *keys.MOVES)
        for key, definition in _members(document, section).items()
    }
    ids = _given(list(defined), _tops(table), [_tops(one) for one in former])
    for path, definition in defined.items():
        if fields := [f"fields.{key}" for key in _members(definition, "fields")]:
            kept = {one: table[f"{path}.{one}"] for one in fields if f"{path}.{one}" in table}
            past = former if len(kept) < len(fields) else ()
            had = [{f"fields.{key}": one for key, one in _fields(old, ids[path]).items()} for old in past]
            ids |= {f"{path}.{field}": one for field, one in _given(fields, kept, had).items()}
    return ids | _given_to_choices(ids, document, table, former)


def _choices(document: Document, owner: Place) -> list[str]:
    definition = part_at(document, owner)
    texts = definition.get("choices", definition.get("faces")) if isinstance(definition, dict) else None
    folded = (fold(one) for one in texts if isinstance(one, str)) if isinstance(texts, list) else ()
    return [one for one in dict.fromkeys(folded) if one]


def _given_to_choices(
    ids: IdTable, document: Document, present: IdTable, former: Sequence[IdTable]
) -> IdTable:
    wanted = {
        choice_ids.path_of(_path(place), text): (owner_id, text)
        for owner_id, place in places(ids).items()
        for text in _choices(document, place)
    }
    given = {path: present[path] for path in wanted if path in present}
    past: dict[tuple[str, str], list[str]] = {}
    for old in former if len(given) < len(wanted) else ():
        for owner, text, one in choice_ids.listed(old):
            past.setdefault((full_id(old, tuple(owner.split("."))), text), []).append(one)
    live = set(given.values())
    taken = live.union(*past.values())
    for path in (one for one in wanted if one not in given):
        back = (one for one in past.get(wanted[path], ()) if one not in live)
        given[path] = next(back, "") or choice_ids.new_id(*wanted[path], taken)
        live.add(given[path])
    return {path: given[path] for path in wanted}


def _given(paths: list[str], present: _Words, past: list[_Words]) -> _Words:
    """Distinct ids for `paths`, each of which is a section and a key."""
    ids = {path: present[path] for path in paths if path in present}
    for path in (one for one in paths if one not in ids):
        live, (section, _dot, key) = set(ids.values()), path.partition(".")
        taken = live.union(*(old.values() for old in past))
        if section != "fields":  # a stored formula must tell a gauge's maximum from anything else
            taken |= {one + keys.MAXIMUM for one in taken} | {one.removesuffix(keys.MAXIMUM) for one in taken}
        back = (old[path] for old in past if path in old and old[path] not in live)
        ids[path] = next(back, "") or keys.key_for(key, section, taken)
    return ids


def moved(table: IdTable, subject: Place, key: str) -> IdTable:
    """After `mentions.renamed`."""
    old, new = f"{_path(subject)}.", f"{_path((*subject[:-1], key))}."
    return {
        (new + f"{path}.".removeprefix(old))[:-1] if f"{path}.".startswith(old) else path: one
        for path, one in table.items()
    }


def choice_moved(table: IdTable, owner: Place, old: str, new: str) -> IdTable:
    """After a choice of a stat or a field, or a die's face, is renamed."""
    before, after = (choice_ids.path_of(_path(owner), text) for text in (old, new))
    kept = {path: one for path, one in table.items() if path != before}
    return kept | {after: table[before]} if before in table else kept


def for_file(document: Document, published: IdTable, drafted: IdTable) -> IdTable:
    """A name means what it does in the newest version, or else what it does in the draft that is replaced."""

    def meaning(table: Mapping[str, str], path: str) -> str:
        return table[path] if choice_ids.is_choice(path) else full_id(table, tuple(path.split(".")))

    table = {path: published[path] for path in completed({}, document) if path in published}
    live = {meaning(table, path) for path in table}
    for path in sorted(drafted.keys() - table.keys()):  # a list comes before its fields
        meant = meaning(drafted, path)
        if meant not in live and meant == meaning(ChainMap(table, {path: drafted[path]}), path):
            table[path] = drafted[path]
    return table


class _Pairs:
    """Words of one kind, from keys to ids or the other way."""

    def __init__(self, pairs: _Words) -> None:
        self.pairs, self._others = pairs, set(pairs.values())

    def reversed(self) -> "_Pairs":
        return _Pairs({other: word for word, other in self.pairs.items()})

    def __getitem__(self, word: str) -> str:
        """An unknown word that would be taken for something else is marked, so that it reads as a mistake."""
        return self.pairs.get(word) or (f"_{word}" if word in self._others else word)


class Ids:
    """One version's rules, with the way between its keys and the ids."""

    def __init__(self, rules: Rules, table: IdTable) -> None:
        self.rules, self.table = rules, table
        self._choices = choice_ids.ChoiceIds(rules, table)
        self._places = {one: path.split(".") for path, one in _tops(table).items()}
        names = {key: one for one, (section, key) in self._places.items() if section in keys.NAMES}
        names |= {key + keys.MAXIMUM: names[key] + keys.MAXIMUM for key in rules.gauges}
        inputs = {key: {one.input.key: _INPUT} for key, one in rules.actions.items() if one.input}
        self._name_ids = {of: _Pairs(names | inputs.get(of, {})) for of in rules.lists}
        self._field_ids = {of: _Pairs(_fields(table, self.list_id(of))) for of in rules.lists}
        self._name_keys = {of: pairs.reversed() for of, pairs in self._name_ids.items()}
        self._field_keys = {of: pairs.reversed() for of, pairs in self._field_ids.items()}

    def id_of(self, *place: str) -> str:
        return self.table[_path(place)]

    def key_of(self, section: str, lasting_id: str) -> str:
        """Nothing if this version has no such thing."""
        place = self._places.get(lasting_id)
        return place[1] if place and place[0] == section else ""

    def by_key(self, section: str, by_id: Mapping[str, Any]) -> dict[str, Any]:
        """Without what this version lacks."""
        return {key: value for one, value in by_id.items() if (key := self.key_of(section, one))}

    def by_id(self, section: str, by_key: Mapping[str, Any]) -> dict[str, Any]:
        return {self.id_of(section, key): value for key, value in by_key.items()}

    def stats_to_store(self, by_key: Mapping[str, Any]) -> dict[str, Any]:
        return {
            self.id_of("stats", key): self._choices.to_store(f"stats.{key}", one)
            if isinstance(one, str)
            else one
            for key, one in by_key.items()
        }

    def stats_from_store(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """By key, without the stats that this version lacks. Texts are folded."""
        return {
            key: fold(self._choices.from_store(f"stats.{key}", one)) if isinstance(one, str) else one
            for key, one in self.by_key("stats", stored).items()
        }

    # Catalogue rows

    def list_id(self, key: str) -> str:
        """Of a gear slot, or of an action with entries."""
        return self.id_of("gear" if key in self.rules.gear else "actions", key)

    def list_key(self, lasting_id: str) -> str:
        """Nothing if this version has no such list."""
        action = self.key_of("actions", lasting_id)
        return action if action and self.rules.actions[action].entries else self.key_of("gear", lasting_id)

    def field_id(self, of: str, key: str) -> str:
        return self._field_ids[of][key]

    def row_to_store(self, of: str, fields: Mapping[str, Any]) -> dict[str, Any]:
        """`fields` are a checked row of the list `of`, by key."""
        return {
            self.field_id(of, key): self._cell_to_store(of, key, cell) if isinstance(cell, str) else cell
            for key, cell in fields.items()
        }

    def row_from_store(self, of: str, stored: Mapping[str, Any]) -> dict[str, Any]:
        """By key, without the fields that this version lacks. Whatever else it lacks reads as a mistake."""
        return {
            key: self._cell_from_store(of, key, cell) if isinstance(cell, str) else cell
            for one, cell in stored.items()
            if (key := self._field_keys[of].pairs.get(one))
        }

    def _field_path(self, of: str, key: str) -> str:
        return _path(("gear" if of in self.rules.gear else "actions", of, "fields", key))

    def _cell_to_store(self, of: str, key: str, cell: str) -> str:
        kind, names = self.rules.lists[of].fields[key].kind, self._name_ids[of]
        if kind == "choice":
            return self._choices.to_store(self._field_path(of, key), cell)
        if kind == "effect":
            return names[cell]
        cell = self._choices.formula_to_store(cell)
        return rewritten(cell, dict(_changes(cell, names, self._field_ids.get)))

    def _cell_from_store(self, of: str, key: str, cell: str) -> str:
        kind, names = self.rules.lists[of].fields[key].kind, self._name_keys[of]
        cell = self._choices.from_store(self._field_path(of, key), cell)  # it may once have had choices
        if kind != "formula":
            return names[cell] if kind == "effect" else cell
        changes = _changes(cell, names, lambda slot: self._field_keys.get(names[slot]))
        return self._choices.formula_from_store(rewritten(cell, dict(changes)))


_FieldsOf = Callable[[str], _Pairs | None]


def _changes(formula: str, names: _Pairs, fields_of: _FieldsOf) -> Iterator[tuple[Span, str]]:
    """Only what has been renamed is rewritten, so the rest keeps its spelling."""
    for name, span, field_span in words_of(formula):
        if names[name.key] != name.key:
            yield span, names[name.key]
        if name.field and (fields := fields_of(name.key)) and fields[name.field] != name.field:
            yield field_span, fields[name.field]
