"""What a piece of gear, a spell or an item does, in a line."""

from decimal import Decimal

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from rpgcombat.rules.kiukuni.profile import Armour, Item, Spell, Strike, Weapon

from ..rows import line
from .labels import DAMAGE_TYPES


def kilograms(weight: Decimal) -> str:
    return f"{number_format(weight.normalize())}\N{NO-BREAK SPACE}kg"


def energy(cost: int) -> str:
    return _("{cost} energy").format(cost=cost)


def describe_weapon(weapon: Weapon) -> str:
    parts = [_strike(strike) for strike in weapon.strikes]
    if weapon.pierce:
        parts.append(_("armour piercing {value}").format(value=weapon.pierce))
    if weapon.weight:
        parts.append(kilograms(weapon.weight))
    return line([*parts, energy(weapon.cost)])


def describe_armour(armour: Armour) -> str:
    parts = [f"{name} {getattr(armour, key)}" for key, name in DAMAGE_TYPES.items()]
    if armour.pierce_guard:
        parts.append(_("lowers armour piercing by {value}").format(value=armour.pierce_guard))
    return line([*parts, kilograms(armour.weight)])


def describe_spell(spell: Spell) -> str:
    parts = [_("{dice} magic damage").format(dice=spell.damage)] if spell.hurts else []
    if spell.heal:
        parts.append(_("restores {dice} HP").format(dice=spell.heal))
    if spell.restrains:
        parts.append(_("restrains"))
    told = _("on a friend, with no damage") if spell.friendly else _("on an enemy, with no damage")
    return line(parts or [told])


def describe_item(item: Item) -> str:
    parts = [_("restores {dice} HP").format(dice=item.heal)] if item.heal else []
    if item.energy:
        parts.append(_("restores {dice} energy").format(dice=item.energy))
    return line(parts or [_("no effect of its own")])


def _strike(strike: Strike) -> str:
    blow = f"{strike.dice} {DAMAGE_TYPES[strike.type]}"
    return f"{strike.name} ({blow})" if strike.name else blow
