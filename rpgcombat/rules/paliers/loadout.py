"""P4 and P12: checks what a fighter holds and wears, and turns it into a profile."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from ..dice import Dice
from ..state import Condition
from .figures import KINDS, TABLES, Kind, Tier
from .profile import Armour, Edge, Grimoire, Item, Profile, Shield, Spare, Spell, Trophy, Weapon

Place = Literal["weapon", "off_hand", "armour"]
PLAIN = Edge()

_FAULTS = {
    "wrong_place": "this kind of equipment does not go there (P4)",
    "hands": "it would take more than two hands (P4)",
    "not_enchantable": "only weapons and armours are enchanted (P14)",
    "too_many_spells": "it holds more spells than its kind and tier allow (P12)",
    "school": "a school grimoire, its spells and its bearer must share one school (P12)",
}
_FAMILIES: dict[Place, tuple[str, ...]] = {
    "weapon": ("weapon",),
    "off_hand": ("weapon", "shield", "grimoire", "trophy"),
    "armour": ("armour",),
}


class LoadoutError(ValueError):
    def __init__(self, fault: str, place: Place) -> None:
        super().__init__(f"`{place}`: {_FAULTS[fault]}")
        self.fault = fault
        self.place = place


class Gear(Struct, frozen=True, kw_only=True):
    """One piece of equipment, with the figures of its kind and tier. `kind.hands` is the piece's own."""

    name: str = ""
    kind: Kind
    tier: Tier
    enchantment: int = 0
    school: str = ""
    spells: Mapping[str, Spell] = {}
    """A grimoire's spells, or a trophy's one."""
    removes_dice: int = 0
    edge: Edge = PLAIN


BARE_HANDS = Gear(kind=KINDS["one_handed"], tier=TABLES["one_handed"][1])


def natural_weapon(dice: Dice, name: str = "", edge: Edge = PLAIN) -> Gear:
    """P4: a monster's free dice, for one strike."""
    return Gear(name=name, kind=Kind(family="weapon", hands=1), tier=Tier(dice=dice), edge=edge)


class Loadout(Struct, frozen=True, kw_only=True):
    weapon: Gear = BARE_HANDS
    off_hand: Gear | None = None
    armour: Gear | None = None
    school: str = ""
    """The bearer's."""
    spares: Mapping[str, Gear] = {}
    """The weapons in the bag."""

    def check(self) -> None:
        for place, families in _FAMILIES.items():
            if gear := getattr(self, place):
                self._check_piece(gear, place, families)
        if self.off_hand and self.weapon.kind.hands + self.off_hand.kind.hands > 2:
            raise LoadoutError("hands", "off_hand")

    def _check_piece(self, gear: Gear, place: Place, families: tuple[str, ...]) -> None:
        family = gear.kind.family
        if family not in families:
            raise LoadoutError("wrong_place", place)
        if gear.enchantment and family not in ("weapon", "armour"):
            raise LoadoutError("not_enchantable", place)
        if len(gear.spells) > (1 if family == "trophy" else gear.tier.spells):
            raise LoadoutError("too_many_spells", place)
        if family == "grimoire" and gear.kind.one_school:
            schools = {gear.school, self.school, *(spell.school for spell in gear.spells.values())}
            if len(schools) > 1 or not gear.school:
                raise LoadoutError("school", place)

    def _spare(self, gear: Gear) -> Spare:
        self._check_piece(gear, "weapon", _FAMILIES["weapon"])
        hands = gear.kind.hands + (self.off_hand.kind.hands if self.off_hand else 0)
        return Spare(weapon=_weapon(gear), frees_off_hand=hands > 2)

    def profile(
        self,
        *,
        level: int,
        max_hp: int,
        max_mp: int,
        start: Condition,
        known: Mapping[str, Spell],
        items: Mapping[str, Item],
        immune: tuple[str, ...] = (),
        resists: tuple[str, ...] = (),
        weak_to: tuple[str, ...] = (),
    ) -> Profile:
        self.check()
        off = self.off_hand
        family = off.kind.family if off else None
        return Profile(
            level=level,
            max_hp=max_hp,
            max_mp=max_mp,
            start=start,
            weapon=_weapon(self.weapon),
            off_hand=_weapon(off) if off and family == "weapon" else None,
            shield=_shield(off) if off and family == "shield" else None,
            grimoire=_grimoire(off) if off and family == "grimoire" else None,
            trophy=_trophy(off) if off and family == "trophy" else None,
            armour=_armour(self.armour) if self.armour else None,
            immune=immune,
            resists=resists,
            weak_to=weak_to,
            known=tuple(known),
            spells={**known, **(off.spells if off else {})},
            items=dict(items),
            spares={key: self._spare(gear) for key, gear in self.spares.items()},
        )


def _name(gear: Gear) -> str:
    """P14: "Name +X"."""
    return f"{gear.name} +{gear.enchantment}" if gear.name and gear.enchantment else gear.name


def _weapon(gear: Gear) -> Weapon:
    return Weapon(
        name=_name(gear),
        dice=gear.tier.dice or Dice.fixed(0),
        enchantment=gear.enchantment,
        strikes_again_on=gear.kind.strikes_again_on,
        projectile=gear.kind.projectile,
        school=gear.school if gear.kind.one_school else "",
        school_bonus=gear.tier.bonus,
        **asdict(gear.edge),
    )


def _armour(gear: Gear) -> Armour:
    return Armour(
        name=_name(gear),
        stops=gear.tier.dice or Dice.fixed(0),
        enchantment=gear.enchantment,
        to_hit=gear.tier.to_hit,
        concentration=gear.tier.concentration,
        removes_dice=gear.removes_dice,
    )


def _shield(gear: Gear) -> Shield:
    return Shield(
        name=gear.name,
        to_hit=gear.tier.to_hit,
        projectile_dice=gear.kind.projectile_dice,
        projectile_number=gear.kind.projectile_number,
    )


def _grimoire(gear: Gear) -> Grimoire:
    return Grimoire(name=gear.name, spells=tuple(gear.spells), concentration=gear.tier.concentration)


def _trophy(gear: Gear) -> Trophy:
    return Trophy(name=gear.name, bonus=gear.tier.bonus, spell=next(iter(gear.spells), ""))
