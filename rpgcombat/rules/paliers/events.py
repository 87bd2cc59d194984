"""What happens in Paliers. Spells, items and effects are named by their keys."""

from typing import Literal

from msgspec import Struct

from ..dice import Roll
from ..events import Check, Event, Factor, Gained, Modifier

Hand = Literal["main", "again", "off"]
Grade = Literal["plain", "bonus", "penalty", "wild"]


class PaliersEvent(Event, frozen=True):
    pass


class Damage(Struct, frozen=True, omit_defaults=True, gc=False):
    """P11, step by step. `total` is what the blow does, even past the HP that were left."""

    total: int
    roll: Roll
    modifiers: tuple[Modifier, ...] = ()
    dealt: tuple[Factor, ...] = ()
    armour: Roll | None = None
    taken: tuple[Factor, ...] = ()
    dice_removed: int = 0


class Concentration(Struct, frozen=True, omit_defaults=True, gc=False):
    roll: Roll
    grade: Grade
    modifiers: tuple[Modifier, ...] = ()


class Missed(PaliersEvent, frozen=True, tag="missed"):
    actor: int
    target: int
    check: Check
    shield: Check | None = None


class Struck(PaliersEvent, frozen=True, tag="struck"):
    """`check` is the roll to hit, or the one for an extra strike. No `damage`: the target shattered."""

    actor: int
    target: int
    hand: Hand
    check: Check
    damage: Damage | None
    critical: bool = False
    shield: Check | None = None
    weapon: str = ""
    """Its name, where the attacker may have changed it since (P29)."""


class NoExtraStrike(PaliersEvent, frozen=True, tag="no_extra_strike"):
    actor: int
    hand: Hand
    check: Check


class Untouched(PaliersEvent, frozen=True, tag="untouched"):
    """A weapon attack that an effect on the target makes pointless."""

    actor: int
    target: int
    effect: str


class Diverted(PaliersEvent, frozen=True, tag="diverted"):
    """An effect of `bearer`, or a `wild` spell, drew the target; 0 if there was nobody to draw."""

    bearer: int
    cause: str
    target: int
    roll: Roll | None = None


class Cast(PaliersEvent, frozen=True, tag="cast"):
    actor: int
    target: int
    spell: str
    cost: int
    concentration: Concentration
    whole_side: bool = False
    by_trophy: bool = False


class Used(PaliersEvent, frozen=True, tag="used"):
    actor: int
    target: int
    item: str


class Blasted(PaliersEvent, frozen=True, tag="blasted"):
    target: int
    damage: Damage


class Healed(PaliersEvent, frozen=True, tag="healed"):
    """`amount` is as rolled, even past the maximum. It is negative if an effect turned it into harm."""

    target: int
    gauge: str
    amount: int
    roll: Roll
    factors: tuple[Factor, ...] = ()
    gained: Gained = None


class Drained(PaliersEvent, frozen=True, tag="drained"):
    """P26: `amount` is `percent` of the damage `dealt` to `victim`, and otherwise as in `Healed`."""

    actor: int
    victim: int
    amount: int
    dealt: int
    percent: int
    factors: tuple[Factor, ...] = ()
    gained: Gained = None


class Ticked(PaliersEvent, frozen=True, tag="ticked"):
    """Poison or Regen. `amount` is `roll` percent of the maximum HP, even if less was missing."""

    target: int
    effect: str
    amount: int
    roll: Roll
    factors: tuple[Factor, ...] = ()
    gained: Gained = None


class Shared(PaliersEvent, frozen=True, tag="shared"):
    target: int
    bearer: int
    amount: int


class Revived(PaliersEvent, frozen=True, tag="revived"):
    target: int
    hp: int
    percent: int


class Fell(PaliersEvent, frozen=True, tag="fell"):
    target: int
    cause: str = ""


class Afflicted(PaliersEvent, frozen=True, tag="afflicted"):
    target: int
    effect: str
    outcome: Literal["landed", "resisted", "immune"] = "landed"
    check: Check | None = None


class EffectEnded(PaliersEvent, frozen=True, tag="effect_ended"):
    target: int
    effect: str
    cured: bool = False


class EffectRolled(PaliersEvent, frozen=True, tag="effect_rolled"):
    """The d6 of Heat, Drowsy or Haste."""

    target: int
    effect: str
    check: Check


class GuardBegan(PaliersEvent, frozen=True, tag="guard_began"):
    guard: int
    ward: int


class Intercepted(PaliersEvent, frozen=True, tag="intercepted"):
    guard: int
    ward: int


class Switched(PaliersEvent, frozen=True, tag="switched"):
    actor: int
    weapon: str


class TurnLost(PaliersEvent, frozen=True, tag="turn_lost"):
    actor: int
    effect: str


class NoEffect(PaliersEvent, frozen=True, tag="no_effect"):
    target: int


EVENTS: tuple[type[Event], ...] = tuple(PaliersEvent.__subclasses__())
