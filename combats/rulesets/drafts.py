"""A ruleset's draft while it is being edited, and the spots in it that forms read and write."""

from dataclasses import dataclass
from typing import Any, Self

from django.utils.functional import cached_property

from equipment.custom.mistakes import with_labels
from equipment.rulesets import Ruleset
from rpgcombat.rules.custom import documents, mentions
from rpgcombat.rules.custom.cursor import Findings
from rpgcombat.rules.custom.definitions import Definitions
from rpgcombat.rules.custom.documents import Document
from rpgcombat.rules.custom.ids import IdTable
from rpgcombat.rules.custom.ruleset import survey
from rpgcombat.rules.formulas.mistakes import Mistake, Place
from rpgcombat.rules.formulas.values import fold

BLANK = "blank"
"""The code of the editor's own mistake: a choice, or a table's key, that was added and is still empty."""


class RefusedEditError(Exception):
    """The edit changes nothing. Its message is for the user."""


class Draft:
    """Call `touch` after changing `document` by hand."""

    def __init__(self, ruleset: Ruleset, document: Document, ids: IdTable, notes: Document) -> None:
        self.ruleset, self.document, self.ids = ruleset, document, ids
        self.value_labels: dict[str, str] = dict(notes.get("values", {}))
        """By key. A file spells a value only in the formulas that read it, and none may yet."""
        self.remarks: list[str] = []
        """What an edit did beyond its own field."""

    @classmethod
    def of(cls, ruleset: Ruleset) -> Self:
        return cls(ruleset, documents.read(ruleset.draft), ruleset.draft_ids, ruleset.draft_notes)

    @property
    def notes(self) -> Document:
        return {"values": self.value_labels} if self.value_labels else {}

    def touch(self) -> None:
        for name in ("_survey", "mentions", "mistakes"):
            self.__dict__.pop(name, None)

    @cached_property
    def _survey(self) -> tuple[Definitions, Findings]:
        return survey(self.document)

    @property
    def rules(self) -> Definitions:
        return self._survey[0]

    @property
    def formulas(self) -> dict[Place, str]:
        return self._survey[1].formulas

    @property
    def is_sound(self) -> bool:
        return not self._survey[1].mistakes

    @cached_property
    def mentions(self) -> list[mentions.Mention]:
        return mentions.mentions(self.document)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        found = [with_labels(self.rules, one) for one in self._survey[1].mistakes]
        for place, choices in self.choices().items():
            found += [Mistake(BLANK, place=place)] * ("" in choices and "dice" not in place[:1])
        for key, table in self.rules.tables.items():
            found += [Mistake(BLANK, place=("tables", key))] * any("" in texts for texts in table.rows)
        return found

    def choices(self) -> dict[Place, list[str]]:
        """The folded texts that each stat, field and named die can be."""
        rules = self.rules
        found: dict[Place, list[str]] = {("stats", key): [*one.choices] for key, one in rules.stats.items()}
        for section in ("gear", "actions"):
            for key, listed in getattr(rules, section).items():
                found |= {(section, key, "fields", one.key): [*one.choices] for one in listed.fields.values()}
        for key, die in rules.dice.items():
            found["dice", key] = [face for face in die.faces if isinstance(face, str)]
        return {place: texts for place, texts in found.items() if texts}

    def value_label(self, place: Place) -> str:
        """As the log will show it, once a formula reads it."""
        return self.value_labels.get(str(place[-1])) or self.spelt_label(place)

    def spelt_label(self, place: Place) -> str:
        """As `Rules.value_label` finds it, from the formulas or from a column with its key."""
        key = str(place[-1])
        texts = (text for at, text in self.formulas.items() if at[:2] == place[:2])
        words = (text[slice(*span)] for text in texts for _name, span, _field in mentions.words_of(text))
        spelt = next((word for word in words if word != key and fold(word) == key), key)
        if spelt == key:
            listed = (*self.rules.actions.values(), *self.rules.gear.values())
            near = (
                one.fields[key].label
                for one in listed
                if key in one.fields and one.key in (place[1], *self.rules.gear)
            )
            spelt = next((label for label in near if fold(label).replace(" ", "_") == key), key)
        return spelt[:1].upper() + spelt[1:].replace("_", " ")

    def at(self, *place: str | int) -> "Spot":
        """A spot that is named after its place."""
        spot = Spot(self, (), "", None)
        for key in place:
            spot = spot[key] if isinstance(key, str) else spot.each()[key]
        return spot


@dataclass(frozen=True)
class Spot:
    """A place in a draft, whether or not anything is there yet."""

    draft: Draft
    place: Place
    name: str
    """What the page calls it. It has a member's rank where `place` has its key, and so outlasts renaming."""
    parent: "Spot | None"
    is_member: bool = False

    def __getitem__(self, key: str) -> "Spot":
        return Spot(self.draft, (*self.place, key), f"{self.name}.{key}".lstrip("."), self)

    def __bool__(self) -> bool:
        return self.raw is not None

    @property
    def key(self) -> str:
        return str(self.place[-1])

    @property
    def raw(self) -> Any:
        found: Any = self.draft.document
        for key in self.place:
            if isinstance(found, dict):
                found = found.get(key)
            else:
                found = found[int(key)] if isinstance(found, list) and key in range(len(found)) else None
        return found

    def member(self, key: str | int, name: str | int) -> "Spot":
        return Spot(self.draft, (*self.place, key), f"{self.name}.{name}", self, is_member=True)

    def each(self) -> list["Spot"]:
        """The members of a table, or the items of a list."""
        raw = self.raw or ()
        return [self.member(key if isinstance(raw, dict) else rank, rank) for rank, key in enumerate(raw)]

    def put(self, value: Any) -> None:
        """None takes it out, and with it the tables and the lists that were there only to hold it."""
        assert self.parent is not None
        holder, key = self.parent.raw, self.place[-1]
        if value in (None, [], {}) and not (self.is_member and value is not None):
            if self:
                del holder[key]
                if not holder and self.parent.place:
                    self.parent.put(holder)
        elif holder is None:
            self.parent.put({key: value})
        else:
            holder[key] = value
        self.draft.touch()

    def rekey(self, key: str) -> None:
        """It keeps its rank. Nothing that names it follows."""
        assert self.parent is not None
        self.parent.put({key if one == self.key else one: part for one, part in self.parent.raw.items()})
