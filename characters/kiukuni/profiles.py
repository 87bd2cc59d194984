"""From a sheet to a fighter's profile, and back when the combat ends."""

from typing import cast

from equipment.kinds import Kind
from equipment.kiukuni.items import KiukuniItem
from equipment.rows import by_name
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.kiukuni.profile import (
    BARE_HANDS,
    BRAWLING,
    DEAD,
    NO_ARMOUR,
    DamageType,
    Profile,
    Strike,
    Weapon,
)
from rpgcombat.rules.state import Condition

from ..models.character import Character
from ..models.figures import within
from ..models.possessions import Inventory, take_bag_home
from .models import KiukuniSheet

FIGURES = ("strength", "agility", "composure", "initiative_bonus")


def inventory_of(sheet: KiukuniSheet) -> Inventory[KiukuniItem]:
    return Inventory(sheet.possessions.select_related("item__skill").prefetch_related("item__strikes"))


def profile_of(character: Character) -> Profile:
    sheet = KiukuniSheet.objects.select_related("character").get(character=character)
    inventory, ratings = inventory_of(sheet), sheet.ratings.select_related("skill")
    weapon, armour, shield = map(inventory.one_in, (Kind.WEAPON, Kind.ARMOUR, Kind.SHIELD))
    return Profile(
        level=sheet.level,
        max_hp=sheet.max_hp,
        max_energy=sheet.max_energy,
        start=Condition(
            gauges=sheet.starting_gauges(),
            effects=(DEAD,) if sheet.dead else (),
            items={item.key: count for item, count in inventory.consumables.items()},
        ),
        **{name: getattr(sheet, name) for name in FIGURES},
        colossal=sheet.colossal,
        skills={one.skill.key: one.value for one in ratings},
        critical_bonuses={one.skill.key: one.critical_bonus for one in ratings if one.critical_bonus},
        weapon=weapon.as_weapon() if weapon else _unarmed(sheet),
        armour=armour.as_armour() if armour else NO_ARMOUR,
        shield=shield.as_gear() if shield else None,
        extras=tuple(item.as_gear() for item in inventory.all_in(Kind.EXTRA)),
        spells={spell.key: spell.as_rule() for spell in by_name(sheet.spells.select_related("skill"))},
        items={item.key: item.as_item() for item in inventory.consumables},
    )


def _unarmed(sheet: KiukuniSheet) -> Weapon:
    if not sheet.natural_dice:
        return BARE_HANDS
    strike = Strike(type=cast(DamageType, sheet.natural_type), dice=Dice.parse(sheet.natural_dice))
    return Weapon(name=sheet.natural_name, skill=BRAWLING, strikes=(strike,))


def write_back(sheet: KiukuniSheet, before: Condition, after: Condition) -> None:
    sheet.take_home(_hp_if_alive(before), _hp_if_alive(after))
    sheet.energy = within(sheet.energy + after.gauges["energy"] - before.gauges["energy"], sheet.max_energy)
    take_bag_home(sheet, KiukuniItem.objects.filter(kind=Kind.CONSUMABLE), before, after)


def _hp_if_alive(condition: Condition) -> int | None:
    return None if DEAD in condition.effects else condition.gauges["hp"]
