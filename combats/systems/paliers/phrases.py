"""How players word Paliers actions in their posts."""

from collections.abc import Sequence

from rpgcombat.rules.paliers.state import Fighter
from rpgcombat.rules.paliers.system import SYSTEM
from rpgcombat.rules.state import Action, State

from ...forum.reading.phrasebook import COMMON_VERBS, GIVE_TO_USE, Phrasebook


class PaliersPhrasebook(Phrasebook):
    system = SYSTEM
    verbs = (*COMMON_VERBS, GIVE_TO_USE)

    def wielded(self, state: State[Fighter], fighter: Fighter, before: Sequence[Action]) -> list[str]:
        return [weapon.name for weapon in (fighter.profile.weapon, fighter.profile.off_hand) if weapon]


PHRASEBOOK = PaliersPhrasebook()
