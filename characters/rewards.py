"""What a sheet takes home from a combat."""

from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member
from rpgcombat.rules.state import Condition

from .change import Cause
from .character import MAX_XP, Character
from .figures import MAX_GAUGE, MAX_LEVEL
from .history import recording
from .loot import Loot, LootForm
from .registry import SYSTEMS

__all__ = ["Loot", "LootForm", "Reward", "changed_since", "loot_form", "settle"]


@dataclass(frozen=True)
class Reward:
    xp: int = 0
    levels: int = 0
    loot: tuple[Loot, ...] = ()


def loot_form(system_key: str, data: QueryDict | None, prefix: str) -> LootForm:
    return SYSTEMS[system_key].loot_form(data, prefix)


def settle(
    character: Character,
    before: Condition,
    after: Condition,
    reward: Reward,
    *,
    author: Member | None,
    detail: str,
) -> list[str]:
    """Apply the combat's difference to the sheet as it is now, then the reward. Monsters take nothing.

    Returns the changes in words. Raises ValidationError, and changes nothing, past a limit.
    """
    if character.is_monster:
        return []
    system = SYSTEMS[character.system]
    # A copy, so that a preview that is rolled back leaves the caller's as it was.
    character = Character.objects.get(pk=character.pk)
    with recording(character, author, Cause.COMBAT, detail) as record:
        if before != after:
            system.write_back(character, before, after)
        character.refresh_from_db()
        _progress(character, reward)
        for loot in reward.loot:
            system.loot_form.give(character.figures, loot)
    return record.changes


def _progress(character: Character, reward: Reward) -> None:
    sheet = character.figures
    character.xp += reward.xp
    sheet.level += reward.levels
    for _level in range(min(reward.levels, MAX_LEVEL)):
        sheet.grow()
    highest = max(getattr(sheet, maximum) for maximum in sheet.GAUGES.values())
    if character.xp > MAX_XP or sheet.level > MAX_LEVEL or highest > MAX_GAUGE:
        raise ValidationError(_("The sheet cannot go any higher."))
    character.save(update_fields=["xp"])
    sheet.save()


def changed_since(character: Character, moment: datetime) -> bool:
    return character.changes.filter(made_at__gt=moment).exists()
