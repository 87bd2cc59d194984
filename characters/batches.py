"""Many sheets at once: they are read in a few queries and changed in memory, then perhaps stored.

It is for a write that reads its sheets under the lock, and stores each with `save`. An import is worked out
before the lock and calls no `save`, so it uses `equipment.staging` instead.
"""

from collections.abc import Collection
from copy import deepcopy

from django.db.models import F, Prefetch, prefetch_related_objects
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member

from .change_words import in_words
from .facts import Difference, Facts, common_facts, compare
from .history import note_change
from .models import Character, OwnField, OwnValue
from .own_fields import as_stored, set_value
from .refusals import Refusal, SheetDeniedError
from .registry import SYSTEMS


class Edit:
    """One sheet of a batch. Change its `sheet`, its XP and its other loot, then call `conclude`."""

    def __init__(self, character: Character, values: list[OwnValue]) -> None:
        self.character, self.sheet = character, character.figures
        self._system = SYSTEMS[character.system]
        self._values = {one.field_id: one for one in values}
        self._enriched: list[OwnValue] = []
        self._stored_columns = self._columns()
        self._before = self._after = self._facts()
        self._differences: list[Difference] = []

    def _columns(self) -> list[object]:
        return deepcopy([getattr(self.sheet, one.attname) for one in self.sheet._meta.concrete_fields])

    def _facts(self) -> Facts:
        values = [self._values[pk] for pk in sorted(self._values)]
        return common_facts(self.character, values) | self._system.facts(self.character)

    def add_money(self, field: OwnField, amount: int) -> None:
        value = self._values.setdefault(field.pk, OwnValue(field=field, text="0"))
        value.text = as_stored(field, int(value.text) + amount)
        self._enriched.append(value)

    def conclude(self) -> list[str]:
        """What has changed since the sheet was read, or since the last call, in words."""
        self._before, self._after = self._after, self._facts()
        self._differences = compare(self._before, self._after)
        return in_words(self._system, self._differences)

    def store(self, author: Member | None, cause: str, detail: str) -> None:
        """Write what was concluded, and note it in the history. The batch must have been locked."""
        if self.sheet.unsaved or self._columns() != self._stored_columns:
            self.sheet.save()
            self._stored_columns = self._columns()
        while self._enriched:
            value = self._enriched.pop()
            set_value(self.character, value.field, value.text)
        if self.character.approved:
            self._system.check_limits(self._before, self._after)
        if self._differences:
            self.character.revision += 1
            self.character.save(update_fields=["xp", "other_loot", "revision"])
            note_change(self.character, self._differences, author, cause, detail)


def read_batch(pks: Collection[int], *, lock: bool) -> dict[int, Edit]:
    """By id, in that order. `lock` needs a transaction, and takes the sheets in that order too."""
    rows = Character.objects.filter(pk__in=pks).order_by("pk")
    if lock:
        list(rows.select_for_update(no_key=True).values_list("pk"))
        # As in `recording`. A rest that changes nothing is then a write too, and is not done again.
        rows.update(revision=F("revision"))
    shown = OwnValue.objects.filter(field__removed=False).select_related("field")
    values = Prefetch("own_values", shown)
    characters = list(rows.select_related("owner").prefetch_related("ruleset__newest", values))
    if len(characters) < len(set(pks)):
        raise SheetDeniedError(Refusal.GONE, _("That sheet no longer exists."))
    for key, system in SYSTEMS.items():
        model = system.model
        paths = ("possessions__item", *(one.name for one in model._meta.many_to_many), *model.RECORDED_WITH)
        own = [one for one in characters if one.system == key]
        prefetch_related_objects(own, *(f"{model.relation()}__{path}" for path in paths))
    return {one.pk: Edit(one, list(one.own_values.all())) for one in characters}
