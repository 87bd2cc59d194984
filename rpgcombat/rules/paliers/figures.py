"""P12 to P15: the equipment figures as shipped. A site's catalogue starts from them."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from ..dice import TWO_D6, Dice

TIERS = range(1, 11)
MAX_ENCHANTMENT = 7
STARTING_HP = 100
STARTING_MP = 50

Family = Literal["weapon", "armour", "shield", "grimoire", "trophy"]


class Kind(Struct, frozen=True, kw_only=True):
    """What a kind of equipment does at every tier."""

    family: Family
    hands: int
    strikes_again_on: int = 0
    projectile: bool = False
    one_school: bool = False
    """A staff strengthens one school; a school grimoire belongs to one."""
    projectile_dice: Dice | None = None
    projectile_number: int = 0


class Tier(Struct, frozen=True, kw_only=True):
    """One row of a kind's table."""

    dice: Dice | None = None
    """A weapon's damage, or what an armour stops."""
    bonus: int = 0
    """Added to damage by a trophy, and by a staff for its school."""
    to_hit: int = 0
    """For an armour's wearer, or for whoever attacks a shield's."""
    concentration: int = 0
    spells: int = 0


KINDS: dict[str, Kind] = {
    "one_handed": Kind(family="weapon", hands=1, strikes_again_on=7),
    "two_handed": Kind(family="weapon", hands=2),
    "fast_ranged": Kind(family="weapon", hands=2, strikes_again_on=5, projectile=True),
    "slow_ranged": Kind(family="weapon", hands=2, projectile=True),
    "staff": Kind(family="weapon", hands=2, one_school=True),
    "general_grimoire": Kind(family="grimoire", hands=1),
    "school_grimoire": Kind(family="grimoire", hands=1, one_school=True),
    "trophy": Kind(family="trophy", hands=1),
    "buckler": Kind(family="shield", hands=1),
    "pavise": Kind(family="shield", hands=1, projectile_dice=TWO_D6, projectile_number=4),
    "heavy": Kind(family="armour", hands=0),
    "medium": Kind(family="armour", hands=0),
    "light": Kind(family="armour", hands=0),
    "clothes": Kind(family="armour", hands=0),
}

_STAFF_STRIKES = ("1d6", "1d6", "2d6", "2d4", "3d4", "3d4", "4d4", "4d4", "5d4", "5d4")
_TROPHY_BONUSES = (1, 2, 4, 5, 7, 8, 10, 11, 13, 15)

_ROWS: dict[str, Callable[[int], Tier]] = {
    "one_handed": lambda n: Tier(dice=Dice(n, 4)),
    "two_handed": lambda n: Tier(dice=Dice(2 * n, 4)),
    "fast_ranged": lambda n: Tier(dice=Dice(n, 6)),
    "slow_ranged": lambda n: Tier(dice=Dice(10, 10)),
    "staff": lambda n: Tier(dice=Dice.parse(_STAFF_STRIKES[n - 1]), bonus=2 * n - 1),
    "general_grimoire": lambda n: Tier(spells=1 if n <= 3 else 2, concentration=-2 if n <= 7 else 0),
    "school_grimoire": lambda n: Tier(spells=1 if n <= 3 else 2, concentration=0 if n <= 7 else 1),
    "trophy": lambda n: Tier(bonus=_TROPHY_BONUSES[n - 1]),
    "buckler": lambda n: Tier(to_hit=-1),
    "pavise": lambda n: Tier(to_hit=-1),
    "heavy": lambda n: Tier(dice=Dice(n, 3), to_hit=-1, concentration=-2),
    "medium": lambda n: Tier(dice=Dice(n, 2), concentration=-1),
    "light": lambda n: Tier(dice=Dice.fixed(n)),
    "clothes": lambda n: Tier(dice=Dice.fixed(0), to_hit=1 + n // 5),
}

TABLES: dict[str, dict[int, Tier]] = {kind: {n: row(n) for n in TIERS} for kind, row in _ROWS.items()}
