"""A Paliers sheet with every figure looked up."""

from typing import Annotated

from msgspec import Meta, Struct

from .. import state
from ..dice import Dice

Percent = Annotated[int, Meta(ge=0, le=100)]


class Edge(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """P27: what a weapon brings besides its dice. With no `inflicts_on`, the number to reach is P20's."""

    element: str = ""
    inflicts: tuple[str, ...] = ()
    inflicts_on: Annotated[int, Meta(ge=0, le=12)] = 0


class Weapon(Edge, frozen=True, kw_only=True):
    name: str = ""
    dice: Dice
    enchantment: int = 0
    strikes_again_on: int = 0
    projectile: bool = False
    school: str = ""
    school_bonus: int = 0


class Spare(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """P29: a weapon in the bag."""

    weapon: Weapon
    frees_off_hand: bool = False
    """Whether it leaves no hand for what the off hand holds."""


class Armour(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""
    stops: Dice
    enchantment: int = 0
    to_hit: int = 0
    concentration: int = 0
    removes_dice: int = 0


class Shield(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """P13: `to_hit` counts against a projectile only if `projectile_dice` reach `projectile_number`."""

    name: str = ""
    to_hit: int
    projectile_dice: Dice | None = None
    projectile_number: int = 0


class Grimoire(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""
    spells: tuple[str, ...] = ()
    concentration: int = 0


class Trophy(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""
    bonus: int
    spell: str = ""


class Spell(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""
    cost: Annotated[int, Meta(ge=0)] = 0
    damage: Dice | None = None
    heal: Dice | None = None
    revive: Percent = 0
    cures: tuple[str, ...] = ()
    inflicts: tuple[str, ...] = ()
    sure: bool = False
    school: str = ""
    element: str = ""
    area: bool = False
    weapon: bool = False
    drain: Percent = 0


class Item(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""
    heal: Dice | None = None
    mp: Dice | None = None
    revive: Percent = 0
    cures: tuple[str, ...] = ()


class Profile(state.Profile, frozen=True, kw_only=True):
    """`start.gauges` holds `hp` and `mp`."""

    max_mp: int
    weapon: Weapon
    off_hand: Weapon | None = None
    shield: Shield | None = None
    grimoire: Grimoire | None = None
    trophy: Trophy | None = None
    armour: Armour | None = None
    immune: tuple[str, ...] = ()
    resists: tuple[str, ...] = ()
    weak_to: tuple[str, ...] = ()
    known: tuple[str, ...] = ()
    """The keys of the bearer's own spells."""
    spells: dict[str, Spell] = {}
    """By key: those known, the grimoire's and the trophy's."""
    items: dict[str, Item] = {}
    spares: dict[str, Spare] = {}


def level_up(value: int, maximum: int, *, ko: bool) -> tuple[int, int]:
    """P2: a gauge and its maximum one level later."""
    gain = max(maximum // 10, 1) if maximum else 0
    return value if ko else value + gain, maximum + gain
