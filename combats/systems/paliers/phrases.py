"""How players word Paliers actions in their posts."""

from collections.abc import Sequence

from rpgcombat.rules.paliers.state import Fighter, State
from rpgcombat.rules.paliers.system import SYSTEM
from rpgcombat.rules.state import Action

from ...forum.reading.phrasebook import Entry, Phrasebook


class PaliersPhrasebook(Phrasebook[State, Fighter, Action]):
    system = SYSTEM

    def entry(self, fighter: Fighter, action: Action) -> Entry:
        if spell := fighter.profile.spells.get(action.spell):
            return Entry(action, spell.name, heals=bool(spell.heal), area=spell.area)
        if item := fighter.profile.items.get(action.item):
            return Entry(action, item.name, heals=bool(item.heal))
        return super().entry(fighter, action)

    def wielded(self, state: State, fighter: Fighter, before: Sequence[Action]) -> list[str]:
        return [weapon.name for weapon in (fighter.profile.weapon, fighter.profile.off_hand) if weapon]
