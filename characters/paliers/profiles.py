"""From a sheet to a fighter's profile, and back when the combat ends (P24)."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec.structs import replace

from equipment.paliers.effect_fields import LASTING
from equipment.paliers.items import PaliersItem, bare_hands
from equipment.rows import by_name
from rpgcombat.community.sorting import Folded
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.paliers.loadout import Gear, Loadout, LoadoutError, natural_weapon
from rpgcombat.rules.paliers.profile import Profile
from rpgcombat.rules.state import Condition

from ..models.character import Character
from ..models.figures import within
from ..models.possessions import take_bag_home
from .models import PaliersPossession, PaliersSheet, Slot

GEAR_PATHS = (
    "possessions__item__kind__tiers",
    "possessions__item__school",
    "possessions__item__spell__school",
    "possessions__spells__school",
)
"""What to prefetch from many sheets, to check their loadouts."""


def worn(sheet: PaliersSheet) -> QuerySet[PaliersPossession]:
    return sheet.possessions.exclude(slot=Slot.BAG).select_related(
        "item__kind", "item__school", "item__spell__school", "enchantment"
    )


def consumables(sheet: PaliersSheet) -> QuerySet[PaliersPossession]:
    return sheet.possessions.filter(item__kind=None).select_related("item").order_by(Folded("item__name"))


def gear_of(piece: PaliersPossession) -> Gear:
    written = by_name(piece.spells.select_related("school"))
    item: PaliersItem = piece.named_item
    return item.as_gear(piece.tier, piece.enchantment_id or 0, written)


def spare_weapons(sheet: PaliersSheet) -> dict[str, Gear]:
    """P29, by a key that outlasts an edit of the sheet. Of two that share a name, the better counts."""
    bag = sheet.possessions.filter(slot=Slot.BAG, item__kind__family="weapon")
    pieces = bag.select_related("item__kind", "item__school", "item__spell__school")
    found = map(gear_of, pieces.order_by(Folded("item__name"), "tier", "pk"))
    return {f"{gear.name} +{gear.enchantment}" if gear.enchantment else gear.name: gear for gear in found}


def loadout_of(sheet: PaliersSheet, gear: Mapping[str, Gear]) -> Loadout:
    """`gear` is by slot. With no weapon, a monster has its free dice and anyone else bare hands (P4)."""
    weapon = gear.get(Slot.WEAPON)
    if not weapon and sheet.natural_dice:
        weapon = natural_weapon(Dice.parse(sheet.natural_dice), sheet.natural_name, sheet.natural_edge)
    return Loadout(
        weapon=weapon or bare_hands(),
        off_hand=gear.get(Slot.OFF_HAND),
        armour=gear.get(Slot.ARMOUR),
        school=sheet.school.key if sheet.school else "",
    )


def explain(error: LoadoutError, loadout: Loadout) -> str:
    gear: Gear = getattr(loadout, error.place)
    messages = {
        "wrong_place": _("{item} cannot be held or worn there."),
        "hands": _("{item} and the weapon would take more than two hands."),
        "not_enchantable": _("{item} cannot be enchanted: only weapons and armours can."),
        "too_many_spells": _("{item} holds too many spells: the limit at this tier is {limit}."),
        "school": _("{item}, its spells and its bearer must share one school."),
    }
    return messages[error.fault].format(item=gear.name, limit=gear.tier.spells)


def profile_of(character: Character) -> Profile:
    sheet = PaliersSheet.objects.select_related("character", "school").get(character=character)
    loadout = loadout_of(sheet, {piece.slot: gear_of(piece) for piece in worn(sheet)})
    bag = list(consumables(sheet))
    counts = {held.item.key: held.count for held in bag}
    try:
        return replace(loadout, spares=spare_weapons(sheet)).profile(
            level=sheet.level,
            max_hp=sheet.max_hp,
            max_mp=sheet.max_mp,
            start=Condition(gauges=sheet.starting_gauges(), effects=tuple(sheet.effects), items=counts),
            known={spell.key: spell.as_rule() for spell in by_name(sheet.spells.select_related("school"))},
            items={held.item.key: held.item.as_consumable() for held in bag},
            immune=tuple(sheet.immune),
            resists=tuple(sheet.resists),
            weak_to=tuple(sheet.weak_to),
        )
    except LoadoutError as error:
        message = _("The sheet of {name} needs correcting. {reason}")
        raise ValidationError(
            message.format(name=character.name, reason=explain(error, loadout)), code=error.fault
        ) from None


def write_back(sheet: PaliersSheet, before: Condition, after: Condition) -> None:
    sheet.hp = within(sheet.hp + after.gauges["hp"] - before.gauges["hp"], sheet.max_hp)
    sheet.mp = within(sheet.mp + after.gauges["mp"] - before.gauges["mp"], sheet.max_mp)
    gained, lost = {*after.effects} - {*before.effects}, {*before.effects} - {*after.effects}
    sheet.effects = [key for key in LASTING if key in ({*sheet.effects} | gained) - lost]
    take_bag_home(sheet, PaliersItem.objects.filter(kind=None), before, after)
