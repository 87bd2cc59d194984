"""What a sheet takes home from a combat."""

from dataclasses import dataclass
from datetime import datetime

from django.http import QueryDict

from equipment.rulebooks import Rulebook

from .forms.loot import Loot, LootForm
from .models.change import REASON_ALONE
from .models.character import Character
from .models.own_fields import OwnField
from .registry import SYSTEMS

__all__ = ["Loot", "LootForm", "Reward", "changed_since", "loot_form"]


@dataclass(frozen=True)
class Reward:
    xp: int = 0
    levels: int = 0
    loot: tuple[Loot, ...] = ()
    other_loot: tuple[str, ...] = ()
    """Lines of free text."""
    money: tuple[tuple[OwnField, int], ...] = ()
    """Amounts to add to the forum's number fields."""


def loot_form(rulebook: Rulebook, data: QueryDict | None, prefix: str) -> LootForm:
    return SYSTEMS[rulebook.system].loot_form(rulebook, data, prefix)


def changed_since(character: Character, moment: datetime) -> bool:
    return character.changes.filter(~REASON_ALONE, made_at__gt=moment).exists()
