"""Writing a combat's outcome and rewards to a sheet."""

from django.utils.translation import gettext as _

from equipment.rulesets import RulesetVersion
from rpgcombat.community.models import Member
from rpgcombat.rules.state import Condition

from ..history import recording
from ..models.change import Cause
from ..models.character import MAX_LEVEL, MAX_XP, Character
from ..models.own_fields import OwnField
from ..models.possessions import MAX_COUNT
from ..own_fields import as_loot_lines, set_value
from ..refusals import Refusal, SheetRefusedError
from ..registry import SYSTEMS
from ..rewards import Reward
from .permissions import check_gm


def settle(
    character: Character,
    before: Condition,
    after: Condition,
    reward: Reward,
    *,
    author: Member | None,
    detail: str,
    version: RulesetVersion | None = None,
) -> list[str]:
    """Apply the combat's difference to the sheet as it is now, then the reward. Monsters take nothing.

    `version` is the combat's, whose keys the conditions have.
    Returns the changes in words. Raises SheetRefusedError, and changes nothing, past a limit.
    """
    check_gm(author)
    if any(not 0 < loot.count <= MAX_COUNT for loot in reward.loot) or any(
        amount <= 0 or field.kind != OwnField.Kind.NUMBER for field, amount in reward.money
    ):
        raise SheetRefusedError(Refusal.LIMIT, _("That value is out of bounds."))
    if character.is_monster:
        return []
    system = SYSTEMS[character.system].under(version)
    # A copy, so that a preview that is rolled back leaves the caller's as it was.
    character = Character.objects.get(pk=character.pk)
    with recording(character, author, Cause.COMBAT, detail) as record:
        if before != after:
            system.write_back(character, before, after)
        character.refresh_from_db()
        _progress(character, reward)
        for loot in reward.loot:
            system.loot_form.give(character.figures, loot)
        _enrich(character, reward)
    return record.changes


def _enrich(character: Character, reward: Reward) -> None:
    for field, amount in reward.money:
        held = character.own_values.filter(field=field).first()
        set_value(character, field, amount + (int(held.text) if held else 0))
    if reward.other_loot:
        character.other_loot = as_loot_lines("\n".join([character.other_loot, *reward.other_loot]))
        character.save(update_fields=["other_loot"])


def _progress(character: Character, reward: Reward) -> None:
    sheet = character.figures
    character.xp += reward.xp
    sheet.level += reward.levels
    for _level in range(min(reward.levels, MAX_LEVEL)):
        sheet.grow()
    highest = max((gauge.maximum for gauge in sheet.gauges()), default=0)
    if character.xp > MAX_XP or sheet.level > MAX_LEVEL or highest > sheet.HIGHEST_GAUGE:
        raise SheetRefusedError(Refusal.LIMIT, _("The sheet cannot go any higher."))
    character.save(update_fields=["xp"])
    sheet.save()
