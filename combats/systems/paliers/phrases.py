"""How players word Paliers actions in their posts."""

from collections.abc import Sequence
from functools import cache

from rpgcombat.rules.paliers import manoeuvres
from rpgcombat.rules.paliers.state import Fighter, State
from rpgcombat.rules.paliers.system import SYSTEM
from rpgcombat.rules.state import Action

from ...forum.reading.phrasebook import Entry, Kind, Phrasebook, Verb

GUARD = Verb(
    "protège, couvre, défend, s'interpose devant, se place devant, fait rempart devant",
    "guards, protects, covers, defends, steps in front of",
    (manoeuvres.GUARD,),
)
CHANGE_WEAPON = Verb(
    "change d'arme pour, change d'arme, dégaine, s'équipe, prend en main, reprend en main",
    "switches to, switches weapon, switches weapons, changes weapon, changes weapons, changes weapon to, "
    "draws, equips, swaps to",
    (Kind.SWITCH,),
)


class PaliersPhrasebook(Phrasebook[State, Fighter, Action]):
    system = SYSTEM
    kinds = {**Phrasebook.kinds, manoeuvres.SWITCH: Kind.SWITCH}

    def __init__(self, *, guarding: bool = False, changing_weapon: bool = False) -> None:
        """The words of an option that is off stay those of a story."""
        self.verbs = (*Phrasebook.verbs, *[GUARD] * guarding, *[CHANGE_WEAPON] * changing_weapon)

    def entry(self, fighter: Fighter, action: Action) -> Entry:
        if action.do == manoeuvres.SWITCH:
            spare = fighter.profile.spares.get(action.item)
            return Entry(action, (spare or fighter.profile).weapon.name or action.item)
        if spell := fighter.profile.spells.get(action.spell):
            return Entry(action, spell.name, heals=bool(spell.heal), area=spell.area)
        if item := fighter.profile.items.get(action.item):
            return Entry(action, item.name, heals=bool(item.heal))
        return super().entry(fighter, action)

    def wielded(self, state: State, fighter: Fighter, before: Sequence[Action]) -> list[str]:
        held = SYSTEM.after(state, fighter, before).armed
        return [weapon.name for weapon in (held.weapon, held.off_hand) if weapon]


phrasebook_with = cache(PaliersPhrasebook)
