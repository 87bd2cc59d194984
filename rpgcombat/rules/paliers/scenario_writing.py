"""A Paliers fighter in the keys of a scenario file."""

from .. import codec, scenario_writing
from ..scenario_writing import given, hp_keys
from .state import Fighter

_PIECES = ("weapon", "off_hand", "shield", "grimoire", "trophy", "armour", "spares")


class Writer(scenario_writing.Writer):
    def fighter_keys(self, fighter: Fighter) -> dict[str, object]:
        """Equipment goes by its figures: a kind and a tier would mean the shipped ones, not the forum's."""
        profile, ward = fighter.profile, self.state.find(fighter.ward)
        names = {key: self.spells.name_for(key, spell) for key, spell in profile.spells.items()}
        equipment = {place: codec.dump(piece) for place in _PIECES if (piece := getattr(profile, place))}
        if profile.grimoire:
            equipment["grimoire"]["spells"] = [names[key] for key in profile.grimoire.spells]
        if profile.trophy and profile.trophy.spell:
            equipment["trophy"]["spell"] = names[profile.trophy.spell]
        return {**hp_keys(fighter), "mp": fighter.mp, "max_mp": profile.max_mp} | given(
            spells=[names[key] for key in profile.known],
            immune=profile.immune,
            resists=profile.resists,
            weak_to=profile.weak_to,
            effects=list(fighter.effects),
            in_hand=fighter.spare_in_hand,
            guards=ward and ward.name,
            trophy_spent=fighter.trophy_spent,
            turns_left=given(**fighter.effects),
            items=self.stock(fighter, profile.items),
            equipment=equipment,
        )
