"""What moves in a Paliers combat."""

from typing import Literal

from msgspec.structs import replace

from .. import fight, state
from .profile import Percent, Profile


class Options(state.Options, frozen=True, kw_only=True):
    retarget: bool = True
    critical_after_armour: bool = False
    armour_stops_spells: bool = True
    weapon_enchantment: Literal["per_die", "per_die_plus_one"] = "per_die"
    concentration_percent: Percent = 25
    guarding: bool = False
    changing_weapon: bool = False

    def enchantment_times(self, dice: int, *, weapon: bool) -> int:
        """P14: how many times an enchantment counts, on gear that rolls this many dice."""
        return max(dice, 1) + (weapon and self.weapon_enchantment == "per_die_plus_one")


class Fighter(state.Fighter, kw_only=True):
    profile: Profile
    mp: int
    effects: dict[str, int] = {}
    """The turns or actions left of each effect, or 0 if it has no end. KO is not here: it is 0 HP."""
    trophy_spent: bool = False
    ward: int = 0
    """P28: the ally that it guards."""
    spare: str = ""
    """P29: the spare weapon that it has changed to."""
    revealed: tuple[str, ...] = ()
    """P25: the resistances and weaknesses that have come into play, as their factors' causes."""

    @property
    def spare_in_hand(self) -> str:
        """A new profile may have lost it."""
        return self.spare if self.spare in self.profile.spares else ""

    @property
    def armed(self) -> Profile:
        """Its profile, with what it holds now."""
        if not self.spare or not (spare := self.profile.spares.get(self.spare)):
            return self.profile
        held = replace(self.profile, weapon=spare.weapon)
        return (
            replace(held, off_hand=None, shield=None, grimoire=None, trophy=None)
            if spare.frees_off_hand
            else held
        )

    @property
    def status(self) -> str:
        return "ko" if self.hp <= 0 else "stone" if "stone" in self.effects else "standing"

    @property
    def stands(self) -> bool:
        return self.hp > 0 and not self.removed and "stone" not in self.effects


class Turn(state.Turn, kw_only=True):
    actions: list[state.Action] = []
    """Those still to be played."""
    acting: bool = False
    """An action has been played, and Doom and Petrifying have yet to count it."""
    renewed: list[str] = []
    """Effects put on the fighter during this turn, which do not lose a turn (P23)."""
    begun: list[str] = []
    """Those of them that the action under way began, which do not count that action."""


class State(state.State[Fighter], kw_only=True):
    options: Options = Options()
    turn: Turn | None = None


Fight = fight.Fight[State]
