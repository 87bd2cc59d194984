"""Memtis possessions and masteries in a sheet's history."""

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from equipment.memtis.labels import SCORE_NAMES

from ..facts import Facts, Subject, possession_facts
from ..models.character import Character

LABELS = {
    "mastery": _("Weapon masteries"),
    **{f"passive_{key}": format_lazy("{} · {}", _("Passives"), name) for key, name in SCORE_NAMES.items()},
    **{f"override_{key}": format_lazy("{} · {}", _("Set value"), name) for key, name in SCORE_NAMES.items()},
}


def facts(character: Character) -> Facts:
    sheet = character.memtis
    return possession_facts(sheet) | {
        Subject("rating", "mastery", mastery.family.key, mastery.family.name): mastery.bonus
        for mastery in sheet.related("masteries", "family")
    }
