"""What a sheet takes home from a combat."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max
from django.http import QueryDict

from equipment.rulebooks import Rulebook

from .forms.loot import Loot, LootForm
from .models.change import REASON_ALONE, Change
from .models.character import Character
from .models.own_fields import OwnField
from .registry import SYSTEMS

__all__ = ["Loot", "LootForm", "Reward", "last_changes", "loot_form"]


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


def last_changes(characters: Iterable[Character], since: datetime) -> dict[int, datetime]:
    """By id, when each was last changed. Without those that have not changed `since`."""
    changes = Change.objects.filter(~REASON_ALONE, character__in=characters, made_at__gt=since).order_by()
    return dict(changes.values_list("character").annotate(Max("made_at")))
