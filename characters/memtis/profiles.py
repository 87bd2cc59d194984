"""From a sheet to a fighter's profile, and back when the combat ends (M4, M14)."""

from equipment.kinds import Kind
from equipment.memtis.items import MemtisItem
from equipment.memtis.labels import CHARACTERISTICS
from equipment.memtis.states import MemtisState
from equipment.rows import by_name
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.memtis.profile import SCORES, Profile, Score, Weapon
from rpgcombat.rules.memtis.state import DEATH
from rpgcombat.rules.state import Condition

from ..models.character import Character
from ..models.possessions import Inventory, Possession, take_bag_home
from .models import MemtisSheet

NATURAL = "natural"
"""The key of a monster's own attack among its weapons."""


def inventory_of(sheet: MemtisSheet) -> Inventory[MemtisItem]:
    return Inventory(sheet.possessions.select_related("item__family"))


def profile_of(character: Character) -> Profile:
    sheet = MemtisSheet.objects.select_related("character").get(character=character)
    inventory = inventory_of(sheet)
    spells, borne = by_name(sheet.spells.select_related("state")), by_name(sheet.states.all())
    in_hand, armour = _in_hand(sheet, inventory), inventory.one_in(Kind.ARMOUR)
    return Profile(
        level=sheet.level,
        max_hp=sheet.max_hp,
        start=Condition(
            gauges={"hp": DEATH} if sheet.dead else sheet.starting_gauges(),
            effects=tuple(state.key for state in borne),
            items={item.key: count for item, count in inventory.consumables.items()},
        ),
        **{
            name: getattr(sheet, name)
            for name in (*CHARACTERISTICS, "actions", "survival", "search", "stance")
        },
        armour=armour.armour if armour else 0,
        masteries=dict(sheet.masteries.values_list("family__key", "bonus")),
        passives=_by_score(sheet, "passive"),
        overrides=_by_score(sheet, "override"),
        weapon=next(iter(in_hand), ""),
        weapons=in_hand | _weapons(inventory.bag),
        spells={spell.key: spell.as_rule() for spell in spells},
        items={item.key: item.as_item() for item in inventory.consumables},
        states={state.key: state.as_rule() for state in (*borne, *(one.state for one in spells)) if state},
    )


def _weapons(pieces: list[Possession]) -> dict[str, Weapon]:
    return {held.likeness: held.named_item.as_weapon() for held in pieces if held.item.kind == Kind.WEAPON}


def _in_hand(sheet: MemtisSheet, inventory: Inventory[MemtisItem]) -> dict[str, Weapon]:
    if held := inventory.pieces_in(Kind.WEAPON):
        return _weapons(held)
    if sheet.natural_dice:
        return {NATURAL: Weapon(name=sheet.natural_name, dice=Dice.parse(sheet.natural_dice))}
    return {}


def _by_score(sheet: MemtisSheet, prefix: str) -> dict[Score, int]:
    return {score: value for score in SCORES if (value := getattr(sheet, f"{prefix}_{score}")) is not None}


def write_back(sheet: MemtisSheet, before: Condition, after: Condition) -> None:
    # M14: whoever survives a combat has at least 1 HP, whatever the sheet lost meanwhile.
    sheet.take_home(_hp_if_alive(before), _hp_if_alive(after), minimum=1)
    lost, gained = {*before.effects} - {*after.effects}, {*after.effects} - {*before.effects}
    kept = [state for state in sheet.related("states") if state.key not in lost | gained]
    sheet.relist("states", [] if sheet.dead else [*kept, *MemtisState.objects.filter(key__in=gained)])  # M4
    take_bag_home(sheet, MemtisItem.objects.filter(kind=Kind.CONSUMABLE), before, after)


def _hp_if_alive(condition: Condition) -> int | None:
    return hp if (hp := condition.gauges["hp"]) > DEATH else None
