"""What a spell, a consumable or a piece of gear does, in a line."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rpgcombat.community.models import Forum
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.paliers.loadout import Gear
from rpgcombat.rules.paliers.profile import Edge, Item, Spell
from rpgcombat.rules.paliers.state import Options

from ..rows import line, signed
from .labels import EFFECT_NAMES, element_name


def describe_spell(spell: Spell) -> str:
    parts = [_damage(spell.damage, spell.element)] if spell.damage else []
    if spell.drain:
        parts.append(_("the caster gains {share} percent of it as HP").format(share=spell.drain))
    parts += _remedies(spell)
    if spell.inflicts:
        parts.append(_("puts on {effects}").format(effects=_names(spell.inflicts)))
    marks = (
        (spell.sure, _("needs no roll")),
        (spell.area, _("whole side")),
        (spell.weapon, _("weapon spell")),
    )
    return line([*parts, *(text for applies, text in marks if applies)])


def describe_consumable(item: Item) -> str:
    parts = list(_remedies(item))
    if item.mp:
        parts.append(_("restores {dice} MP").format(dice=item.mp))
    return line(parts)


def describe_gear(gear: Gear) -> str:
    return line([*_dice(gear), *_modifiers(gear), *describe_effects(gear.edge)])


def describe_effects(edge: Edge) -> Iterator[str]:
    """P27."""
    if edge.inflicts:
        text = _("puts on {effects} on {number}+") if edge.inflicts_on else _("puts on {effects}")
        yield text.format(effects=_names(edge.inflicts), number=edge.inflicts_on)


def enchantment_times(gear: Gear) -> int:
    """P14, under the forum's default options."""
    options, dice = Forum.current().default_options("paliers"), gear.tier.dice
    assert isinstance(options, Options)
    return options.enchantment_times(dice.count if dice else 0, weapon=gear.kind.family == "weapon")


def _damage(dice: Dice, element: str) -> str:
    text = _("{dice} damage").format(dice=dice)
    return f"{text} ({element_name(element)})" if element else text


def _remedies(remedy: Spell | Item) -> Iterator[str]:
    if remedy.revive:
        yield _("revives with {share} percent of HP").format(share=remedy.revive)
    if remedy.cures:
        yield _("lifts {effects}").format(effects=_names(remedy.cures))
    if remedy.heal:
        yield _("restores {dice} HP").format(dice=remedy.heal)


def _dice(gear: Gear) -> Iterator[str]:
    dice = gear.tier.dice or Dice.fixed(0)
    if gear.kind.family == "weapon":
        yield _damage(dice, gear.edge.element)
    elif dice != Dice.fixed(0):
        yield _("stops {dice}").format(dice=dice)
    if gear.enchantment:
        yield _enchantment(gear, dice)
    if count := gear.removes_dice:
        yield ngettext("removes {count} die", "removes {count} dice", count).format(count=count)


def _enchantment(gear: Gear, dice: Dice) -> str:
    times = enchantment_times(gear)
    if not dice.count:
        return _("+{bonus} by enchantment").format(bonus=gear.enchantment * times)
    text = _("+{bonus} per die and +{bonus} once more") if times > dice.count else _("+{bonus} per die")
    return text.format(bonus=gear.enchantment)


def _modifiers(gear: Gear) -> Iterator[str]:
    kind, tier = gear.kind, gear.tier
    if kind.strikes_again_on:
        yield _("second strike on {number}+").format(number=kind.strikes_again_on)
    if tier.bonus:
        text = _("+{bonus} to its school's spells") if kind.one_school else _("+{bonus} to damage")
        yield text.format(bonus=tier.bonus)
    if tier.to_hit:
        text = _("{modifier} to be hit") if kind.family == "shield" else _("{modifier} to hit")
        yield text.format(modifier=signed(tier.to_hit))
    if kind.family == "shield":
        text = (
            _("against projectiles, on {number}+ with {dice}")
            if kind.projectile_dice
            else _("not against projectiles")
        )
        yield text.format(number=kind.projectile_number, dice=kind.projectile_dice)
    if tier.concentration:
        yield _("{modifier} to concentration").format(modifier=signed(tier.concentration))
    if tier.spells:
        yield ngettext("holds {count} spell", "holds {count} spells", tier.spells).format(count=tier.spells)


def _names(effects: Iterable[str]) -> str:
    return ", ".join(str(EFFECT_NAMES[key]) for key in effects)
