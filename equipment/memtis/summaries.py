"""What a weapon, a spell, an item or a state does, in a line."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rpgcombat.rules.memtis.profile import Effect, Item, Spell, Weapon

from ..rows import line, signed
from .labels import SCORE_NAMES


def describe_weapon(weapon: Weapon) -> str:
    parts = [_("{dice} damage").format(dice=weapon.dice)]
    if weapon.precision:
        parts.append(_("{modifier} to precision").format(modifier=signed(weapon.precision)))
    return line([*parts, _reach(weapon.reach)])


def describe_item(item: Item) -> str:
    return line([_("restores {dice} HP").format(dice=item.heal) if item.heal else _("no effect of its own")])


def describe_state(effect: Effect) -> str:
    parts = [_("{dice} damage a round").format(dice=effect.damage)] if effect.damage else []
    if effect.heal:
        parts.append(_("restores {dice} HP a round").format(dice=effect.heal))
    parts += [f"{SCORE_NAMES[score]} {signed(amount)}" for score, amount in effect.modifiers.items()]
    rounds = effect.rounds
    parts.append(ngettext("for {count} round", "for {count} rounds", rounds).format(count=rounds))
    if effect.lasting:
        parts.append(_("outlasts the combat"))
    return line(parts)


def describe_spell(spell: Spell, state: str) -> str:
    """`state` is the name of the one that it puts on."""
    return line(_defence(spell, state) if spell.defence else _cast(spell, state))


def _defence(spell: Spell, state: str) -> Iterator[str]:
    text = _("parries at {modifier}") if spell.defence == "parry" else _("dodges at {modifier}")
    yield text.format(modifier=signed(spell.bonus))
    if state:
        on_caster = spell.state_on == "caster"
        text = _("puts {state} on the caster") if on_caster else _("puts {state} on the attacker")
        yield text.format(state=state)


def _cast(spell: Spell, state: str) -> Iterator[str]:
    if spell.physical:
        yield _("{dice} physical damage").format(dice=spell.physical)
    if spell.magic:
        yield _("{dice} magic damage").format(dice=spell.magic)
    if spell.heal:
        yield _("restores {dice} HP").format(dice=spell.heal)
    if state:
        yield _("puts on {effects}").format(effects=state)
    if spell.reach is not None:
        yield _reach(spell.reach)


def _reach(distances: int) -> str:
    return _("reach {distances}").format(distances=distances) if distances else _("at close quarters")
