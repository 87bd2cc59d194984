"""Characteristics (M1), scores (M2) and stances (M11) in words."""

from typing import TYPE_CHECKING

from django.utils.translation import pgettext_lazy

from rpgcombat.rules.memtis.profile import Score, Stance

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

CHARACTERISTICS: "dict[str, StrOrPromise]" = {
    "strength": pgettext_lazy("characteristic", "Strength"),
    "agility": pgettext_lazy("characteristic", "Agility"),
    "constitution": pgettext_lazy("characteristic", "Constitution"),
    "magic": pgettext_lazy("characteristic", "Magic"),
    "mental": pgettext_lazy("characteristic", "Mental"),
}

SCORE_NAMES: "dict[Score, StrOrPromise]" = {
    "physical_precision": pgettext_lazy("Memtis score", "physical precision"),
    "magic_precision": pgettext_lazy("Memtis score", "magic precision"),
    "dodge": pgettext_lazy("Memtis score", "dodge"),
    "parry": pgettext_lazy("Memtis score", "parry"),
    "physical_bonus": "PHYS+",
    "magic_bonus": "MAG+",
    "armour": pgettext_lazy("Memtis score", "armour"),
    "resistance": pgettext_lazy("Memtis score", "resistance"),
}

STANCE_NAMES: "dict[Stance, StrOrPromise]" = {
    "dodge": pgettext_lazy("order on a sheet", "Dodge"),
    "parry": pgettext_lazy("order on a sheet", "Parry"),
    "best": pgettext_lazy("order on a sheet", "Better chance"),
    "never": pgettext_lazy("order on a sheet", "Never defend"),
    "ask": pgettext_lazy("order on a sheet", "Ask me"),
}
