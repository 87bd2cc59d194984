"""A Kiùkuni sheet with every figure looked up. Weights are in kilograms."""

from decimal import Decimal
from typing import Annotated, Literal

from msgspec import Meta, Struct

from .. import state
from ..dice import Dice

DamageType = Literal["slashing", "piercing", "blunt", "magic"]
CastOn = Literal["", "friend", "enemy"]

BRAWLING, DODGE, PARRY, OBSERVATION = "brawling", "dodge", "parry", "observation"
"""The skills that the rules name. Any other key is a skill that a weapon, a spell or the GM names."""

STARTING_HP = 20
STARTING_ENERGY = 10
DEAD = "dead"
"""The one effect that a fighter takes home: without it, 0 HP is only being down."""
NO_DAMAGE = Dice.fixed(0)


class Strike(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """K8: a way to strike. Actions refer to it by `name`, which is unique within its weapon."""

    name: str = ""
    type: DamageType
    dice: Dice


class Gear(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str = ""
    weight: Decimal = Decimal(0)


class Weapon(Gear, frozen=True, kw_only=True):
    skill: str
    strikes: Annotated[tuple[Strike, ...], Meta(min_length=1)]
    pierce: int = 0

    @property
    def cost(self) -> int:
        """K7: the energy of one attack."""
        return int(self.weight) + 1


class Armour(Gear, frozen=True, kw_only=True):
    slashing: int = 0
    piercing: int = 0
    blunt: int = 0
    magic: int = 0
    pierce_guard: int = 0

    def against(self, damage_type: DamageType) -> int:
        value: int = getattr(self, damage_type)
        return value


class Spell(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""
    cost: Annotated[int, Meta(ge=0)] = 0
    skill: str = ""
    damage: Dice = NO_DAMAGE
    heal: Dice | None = None
    restrains: bool = False
    cast_on: CastOn = ""
    """K17: whom it is for, if nothing above says so."""

    @property
    def friendly(self) -> bool:
        return self.heal is not None or self.cast_on == "friend"

    @property
    def hurts(self) -> bool:
        """A spell that has nothing but 0 damage is still a blow, whose critical can kill."""
        return self.damage != NO_DAMAGE or not (self.heal or self.restrains or self.cast_on)


class Item(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""
    heal: Dice | None = None
    energy: Dice | None = None


def natural_weapon(dice: Dice) -> Weapon:
    return Weapon(skill=BRAWLING, strikes=(Strike(type="blunt", dice=dice),))


BARE_HANDS = natural_weapon(Dice(1, 3))
NO_ARMOUR = Armour()


class Profile(state.Profile, frozen=True, kw_only=True):
    """`start.gauges` holds `hp` and `energy`; `start.effects` may hold `DEAD`."""

    max_energy: int
    strength: int = 1
    agility: int = 1
    composure: int = 0
    initiative_bonus: int = 0
    colossal: bool = False
    skills: dict[str, int] = {}
    critical_bonuses: dict[str, int] = {}
    """By skill."""
    weapon: Weapon = BARE_HANDS
    armour: Armour = NO_ARMOUR
    shield: Gear | None = None
    extras: tuple[Gear, ...] = ()
    """Whatever else is worn. The bag is not here, since it does not count (K1)."""
    spells: dict[str, Spell] = {}
    items: dict[str, Item] = {}
