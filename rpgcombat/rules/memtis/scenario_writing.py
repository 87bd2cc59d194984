"""A Memtis fighter in the keys of a scenario file."""

from collections.abc import Mapping

from .. import codec, scenario_writing
from ..scenario_writing import Definitions, given, hp_keys, unused
from .profile import Profile
from .state import Fighter, State

UNNAMED_WEAPON = "weapon"
_FIGURES = ("strength", "agility", "constitution", "magic", "mental", "armour", "survival")


class Writer(scenario_writing.Writer):
    def __init__(self, state: State, stances: Mapping[int, str]) -> None:
        super().__init__(state, stances)
        self.states = Definitions()

    def file_keys(self) -> dict[str, object]:
        return super().file_keys() | given(states=self.states.table)

    def fighter_keys(self, fighter: Fighter) -> dict[str, object]:
        profile = fighter.profile
        stance = self.stances.get(fighter.id) or profile.stance
        left = {self.states.name_for(borne.key, borne.effect): borne.rounds for borne in fighter.states}
        weapons = _weapons(fighter)
        return {
            **hp_keys(fighter),
            "actions": profile.actions,
            "defence": "best" if stance == "ask" else stance,
        } | given(
            **{name: getattr(profile, name) for name in _FIGURES},
            position=fighter.position,
            spells=[self._spell(profile, key) for key in profile.spells],
            states=list(left),
            rounds_left=left,
            masteries=profile.masteries,
            passives=profile.passives,
            overrides=profile.overrides,
            items=self.stock(fighter, fighter.gifts | profile.items),
            weapon=weapons.pop(fighter.weapon, None),
            bag=list(weapons.values()),
        )

    def _spell(self, profile: Profile, key: str) -> str:
        spell = profile.spells[key]
        state = spell.state and self.states.name_for(spell.state, profile.states[spell.state])
        return self.spells.name_for(key, spell, **given(state=state))


def _weapons(fighter: Fighter) -> dict[str, object]:
    """By key. A file tells a fighter's weapons apart by their names."""
    weapons: dict[str, object] = {}
    taken: set[str] = set()
    for key, weapon in fighter.profile.weapons.items():
        taken.add(name := unused(weapon.name or UNNAMED_WEAPON, taken))
        nameless = key == fighter.weapon and name == UNNAMED_WEAPON and not weapon.name
        weapons[key] = codec.dump(weapon) | ({} if nameless else {"name": name})
    return weapons
