"""How players word Paliers actions in their posts."""

from collections.abc import Sequence

from rpgcombat.rules.paliers.state import Fighter
from rpgcombat.rules.paliers.system import SYSTEM
from rpgcombat.rules.state import Action, State

from ...forum.reading.phrasebook import COMMON_VERBS, Phrasebook, Verb


class PaliersPhrasebook(Phrasebook):
    system = SYSTEM
    # Items do not change hands: to give a potion is to use it on someone.
    verbs = (*COMMON_VERBS, Verb("donne, donner", "gives, give", ("use",)))

    def wielded(self, state: State[Fighter], fighter: Fighter, before: Sequence[Action]) -> list[str]:
        return [weapon.name for weapon in (fighter.profile.weapon, fighter.profile.off_hand) if weapon]


PHRASEBOOK = PaliersPhrasebook()
