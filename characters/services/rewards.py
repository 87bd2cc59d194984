"""Writing a combat's outcome and rewards to a sheet."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from equipment.rulesets import RulesetVersion
from rpgcombat.community.models import Member
from rpgcombat.rules.state import Condition

from ..batches import read_batch
from ..models.change import Cause
from ..models.character import MAX_LEVEL, MAX_XP, Character
from ..models.own_fields import OwnField
from ..models.possessions import MAX_COUNT, Possession
from ..own_fields import as_loot_lines
from ..refusals import Refusal, SheetRefusedError
from ..registry import SYSTEMS
from ..rewards import Reward
from .permissions import check_gm


class Settlement:
    """The end of one combat, for its sheets.

    A `preview` works the same changes out, but locks and writes nothing. The real one needs a transaction,
    which a refusal must roll back. `version` is the combat's, whose keys the conditions have.
    """

    def __init__(
        self,
        characters: Collection[Character],
        *,
        author: Member | None,
        detail: str,
        version: RulesetVersion | None = None,
        preview: bool = False,
    ) -> None:
        self._author, self._detail, self._version, self._preview = author, detail, version, preview
        pks = [one.pk for one in characters if not one.is_monster]
        self._edits = read_batch(pks, lock=not preview)
        if characters:
            check_gm(author)

    def settle(self, character: Character, before: Condition, after: Condition, reward: Reward) -> list[str]:
        """Apply the combat's difference to the sheet as it is now, then the reward. Monsters take nothing.

        Returns the changes in words. Raises ValidationError past a limit.
        """
        if any(not 0 < loot.count <= MAX_COUNT for loot in reward.loot) or any(
            amount <= 0 or field.kind != OwnField.Kind.NUMBER for field, amount in reward.money
        ):
            raise SheetRefusedError(Refusal.LIMIT, _("That value is out of bounds."))
        if character.is_monster:
            return []
        system, edit = SYSTEMS[character.system].under(self._version), self._edits[character.pk]
        character = edit.character
        if before != after:
            system.write_back(edit.sheet, before, after)
        _progress(character, reward)
        for loot in reward.loot:
            system.loot_form.give(edit.sheet, loot)
        for field, amount in reward.money:
            edit.add_money(field, amount)
        if reward.other_loot:
            character.other_loot = as_loot_lines("\n".join([character.other_loot, *reward.other_loot]))
        changes = edit.conclude()
        if not self._preview:
            edit.store(self._author, Cause.COMBAT, self._detail)
        elif reward.loot and character.approved:
            system.foresee_limits(edit.sheet.unsaved.piles, self._piles_of_others(character))
        return changes

    def _piles_of_others(self, character: Character) -> list[Possession]:
        others = (
            one for one in self._edits.values() if one.character != character and one.character.approved
        )
        return [pile for one in others for pile in one.sheet.unsaved.piles]


def _progress(character: Character, reward: Reward) -> None:
    sheet = character.figures
    character.xp += reward.xp
    sheet.level += reward.levels
    for _level in range(min(reward.levels, MAX_LEVEL)):
        sheet.grow()
    highest = max((gauge.maximum for gauge in sheet.gauges()), default=0)
    if character.xp > MAX_XP or sheet.level > MAX_LEVEL or highest > sheet.HIGHEST_GAUGE:
        raise SheetRefusedError(Refusal.LIMIT, _("The sheet cannot go any higher."))
