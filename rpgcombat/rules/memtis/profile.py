"""A Memtis sheet with every figure looked up."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from .. import state
from ..dice import Dice

MAX_FIGURE = 9999
MAX_ACTIONS = 100

Figure = Annotated[int, Meta(ge=0, le=MAX_FIGURE)]
Bonus = Annotated[int, Meta(ge=-MAX_FIGURE, le=MAX_FIGURE)]
Actions = Annotated[int, Meta(ge=0, le=MAX_ACTIONS)]

Score = Literal[
    "physical_precision",
    "magic_precision",
    "dodge",
    "parry",
    "physical_bonus",
    "magic_bonus",
    "armour",
    "resistance",
]
SCORES: tuple[Score, ...] = get_args(Score)

Stance = Literal["dodge", "parry", "best", "never", "ask"]
STANCES: tuple[Stance, ...] = get_args(Stance)


class Weapon(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""
    dice: Dice
    precision: Bonus = 0
    family: str = ""
    reach: Figure = 0


BARE_HANDS = Weapon(dice=Dice(1, 3))


class Effect(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """M4: a state, as staff define it. A `lasting` one goes back to the sheet when the combat ends."""

    name: str = ""
    rounds: Figure = 0
    damage: Dice | None = None
    heal: Dice | None = None
    modifiers: dict[Score, Bonus] = {}
    lasting: bool = False

    @property
    def helpful(self) -> bool:
        """Whether one would wish it on a friend. Only suggestions depend on it, never a rule."""
        return not self.damage and sum(self.modifiers.values()) >= 0


class Spell(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """`state` is a key of the profile's `states`. With no `reach`, the spell reaches anywhere."""

    name: str = ""
    actions: Actions = 1
    physical: Dice | None = None
    magic: Dice | None = None
    heal: Dice | None = None
    state: str = ""
    reach: Figure | None = None
    defence: Literal["parry", "dodge"] | None = None
    bonus: Bonus = 0
    state_on: Literal["caster", "attacker"] = "caster"

    @property
    def damages(self) -> bool:
        return self.physical is not None or self.magic is not None


class Item(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""
    heal: Dice | None = None


class Profile(state.Profile, frozen=True, kw_only=True):
    """M1. `start.gauges` holds `hp`; `start.effects` are keys of `states`."""

    strength: int = 0
    agility: int = 0
    constitution: int = 0
    magic: int = 0
    mental: int = 0
    actions: int = 3
    armour: int = 0
    survival: int = 0
    search: int = 0
    masteries: dict[str, int] = {}
    """By weapon family."""
    passives: dict[Score, int] = {}
    overrides: dict[Score, int] = {}
    """M2: each replaces a whole score. Only states still move it."""
    stance: Stance = "best"
    """The stance, until a plan gives another."""
    weapon: str = ""
    """The key of the weapon in hand on joining, or nothing for bare hands."""
    weapons: dict[str, Weapon] = {}
    """By key: the one in hand and those in the bag."""
    spells: dict[str, Spell] = {}
    items: dict[str, Item] = {}
    states: dict[str, Effect] = {}
    """By key: those that its spells put on, and those that it starts with."""
