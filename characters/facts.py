"""A sheet as a flat set of facts, so that any two moments of it can be compared."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from django.db import models
from msgspec import Struct

from .models.character import Character, Figures
from .models.own_fields import OwnValue

Value = bool | int | float | str | None
CHARACTER_COLUMNS = (
    "name",
    "owner",
    "approved",
    "refused",
    "retired",
    "open_for_training",
    "xp",
    "portrait",
    "turns",
    "tactics",
)
OTHER_LOOT = "other_loot"


class Subject(Struct, frozen=True, omit_defaults=True):
    """What a fact is about. Stored in histories, with the catalogue's names as they were then."""

    kind: Literal["created", "figure", "listed", "held", "rating"]
    place: str = ""
    """A column, or for "held" a slot."""
    key: str = ""
    name: str = ""
    """Of a catalogue row, or of a figure that is not a column."""
    tier: int = 0
    enchantment: int = 0
    label: str = ""
    """Of a place that a forum's own rules name."""
    own_name: str = ""


class Difference(Struct, frozen=True, omit_defaults=True):
    subject: Subject
    before: Value = None
    after: Value = None


Facts = dict[Subject, Value]


def common_facts(character: Character, own_values: Iterable[OwnValue] | None = None) -> Facts:
    """Everything but possessions and ratings, which each system lists."""
    sheet = character.figures
    facts: Facts = {}
    for name in CHARACTER_COLUMNS:
        facts.update(_in_column(character, name))
    for column in sheet.recorded_columns():
        facts.update(_in_column(sheet, column))
    for one in OwnValue.shown_on(character) if own_values is None else own_values:
        facts[Subject("figure", "own_field", str(one.field_id), one.field.name)] = one.value
    for line, count in Counter(character.other_loot.splitlines()).items():
        facts[Subject("held", OTHER_LOOT, name=line)] = count
    return facts


def _in_column(row: models.Model, column: str) -> Iterator[tuple[Subject, Value]]:
    value = getattr(row, column)
    if isinstance(row, Figures) and isinstance(value, models.Manager):
        yield from ((Subject("listed", column, one.key, one.name), True) for one in row.related(column))
    elif isinstance(value, list):
        yield from ((Subject("listed", column, key), True) for key in value)
    else:
        yield Subject("figure", column), str(value) if isinstance(value, models.Model) else value


def possession_facts(sheet: Figures) -> Facts:
    return {
        Subject("held", held.slot, held.item.key, held.item.name, own_name=held.own_name): held.count
        for held in sheet.held()
    }


def compare(before: Facts, after: Facts) -> list[Difference]:
    return [
        Difference(subject, before.get(subject), after.get(subject))
        for subject in before | after
        if before.get(subject) != after.get(subject)
    ]
