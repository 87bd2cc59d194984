"""A Kiùkuni fighter in the keys of a scenario file."""

from .. import codec, scenario_writing
from ..scenario_writing import given, hp_keys
from .profile import NO_ARMOUR, Gear
from .state import Ambush, Fighter, State, Surprise


class Writer(scenario_writing.Writer):
    state: State

    def file_keys(self) -> dict[str, object]:
        """A file starts a new round, so it keeps an opening only if nobody has made use of it yet."""
        opening = None if self.state.acted else self.state.opening
        ambush = (
            opening.side
            if isinstance(opening, Ambush) and opening.side in self.state.standing_sides()
            else ""
        )
        return given(ambush=ambush, surprise=isinstance(opening, Surprise)) | super().file_keys()

    def fighter_keys(self, fighter: Fighter) -> dict[str, object]:
        profile, ward = fighter.profile, self.state.find(fighter.ward)
        return {
            **hp_keys(fighter),
            "energy": fighter.energy,
            "max_energy": profile.max_energy,
            "strength": profile.strength,
            "agility": profile.agility,
        } | given(
            composure=profile.composure,
            initiative_bonus=profile.initiative_bonus,
            colossal=profile.colossal,
            extra_weight=float(sum(extra.weight for extra in profile.extras)),
            dead=fighter.dead,
            winded=fighter.winded,
            restrained=fighter.restrained,
            guards=ward and ward.name,
            spells=[self.spells.name_for(key, spell) for key, spell in profile.spells.items()],
            skills=profile.skills,
            critical_bonuses=profile.critical_bonuses,
            items=self.stock(fighter, profile.items),
            weapon=_gear(profile.weapon),
            armour=profile.armour != NO_ARMOUR and _gear(profile.armour),
            shield=profile.shield and _gear(profile.shield),
        )


def _gear(gear: Gear) -> dict[str, object]:
    return {**codec.dump(gear), "weight": float(gear.weight)}
