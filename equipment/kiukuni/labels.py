"""Damage types (K8) and skills in words."""

from typing import TYPE_CHECKING

from django.utils.translation import pgettext_lazy

from .skills import RULES_SKILLS, KiukuniSkill

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

DAMAGE_TYPES: "dict[str, StrOrPromise]" = {
    "slashing": pgettext_lazy("damage type", "slashing"),
    "piercing": pgettext_lazy("damage type", "piercing"),
    "blunt": pgettext_lazy("damage type", "blunt"),
    "magic": pgettext_lazy("damage type", "magic"),
}


def skill_name(key: str) -> str:
    """One query, unless the rules name the skill. A key that the catalogue lacks stands for itself."""
    return str(RULES_SKILLS.get(key) or KiukuniSkill.objects.filter(key=key).first() or key)
