"""Paliers possessions in a sheet's history."""

from collections import Counter

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext_lazy as _

from equipment.paliers.labels import EFFECT_NAMES, ELEMENT_NAMES

from ..facts import Facts, Subject
from ..models.character import Character
from .models import Slot

LABELS = {Slot.OFF_HAND.value: Slot.OFF_HAND.label, "written": _("spells in the grimoire")}


def facts(character: Character) -> Facts:
    sheet = character.paliers
    counts: Counter[Subject] = Counter()
    possessions = sheet.held()
    prefetch_related_objects([held for held in possessions if held.pk], "spells")
    for held in possessions:
        item = held.item
        tier = held.tier if item.kind_id else 0
        about = (held.slot, item.key, item.name, tier, held.enchantment_id or 0)
        counts[Subject("held", *about, own_name=held.own_name)] += held.count
        counts.update(Subject("listed", "written", spell.key, spell.name) for spell in held.written)
    return dict(counts.items())


def name_of(subject: Subject) -> str:
    return subject.name or str((EFFECT_NAMES | ELEMENT_NAMES).get(subject.key, subject.key))
