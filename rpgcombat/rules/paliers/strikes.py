"""P5 to P10, P13 and P27: weapon attacks."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from ..dice import TWO_D6, totals
from ..events import Check, Factor, Modifier
from . import damage, effects, events
from .effects import WEAPON
from .profile import Weapon
from .state import Fight, Fighter

OFF_HAND_NUMBER = 10
DOUBLE_SIX = 12
_CRITICAL = (Factor("critical", 2),)


def number_to_reach(attacker: Fighter, target: Fighter) -> int:
    """P5: 4, plus 1 for every two levels that the target has over the attacker, at most 10."""
    return min(4 + max(target.profile.level - attacker.profile.level, 0) // 2, 10)


def _number_to_hit(attacker: Fighter, target: Fighter) -> tuple[int, tuple[Modifier, ...]]:
    number = number_to_reach(attacker, target)
    if not attacker.effects:
        return number, ()
    raised = tuple(
        Modifier(row.key, row.number_to_hit) for row in effects.borne_by(attacker) if row.number_to_hit
    )
    return number + sum(modifier.amount for modifier in raised), raised


def _modifiers(attacker: Fighter, target: Fighter, *, shielded: bool) -> tuple[Modifier, ...]:
    """P6."""
    armour, shield = attacker.profile.armour, target.armed.shield
    modifiers = (Modifier("armour", armour.to_hit),) if armour and armour.to_hit else ()
    return (*modifiers, Modifier("shield", shield.to_hit)) if shield and shielded else modifiers


def _hits(natural: int, modifiers: tuple[Modifier, ...], number: int) -> bool:
    """P7: a double 6 always does."""
    return natural == DOUBLE_SIX or natural + sum([modifier.amount for modifier in modifiers]) >= number


def evasion(target: Fighter) -> str:
    """The effect that puts the target beyond weapons, if any."""
    for effect in effects.borne_by(target):
        if effect.evades_weapons:
            return effect.key
    return ""


def chance_to_hit(attacker: Fighter, target: Fighter) -> Fraction:
    if evasion(target):
        return Fraction(0)
    shield, shielded = target.armed.shield, Fraction(not attacker.armed.weapon.projectile)
    if shield and shield.projectile_dice and not shielded:
        ways = totals(shield.projectile_dice)
        raised = sum(count for total, count in ways.items() if total >= shield.projectile_number)
        shielded = Fraction(raised, sum(ways.values()))
    number, _ = _number_to_hit(attacker, target)

    def chance(modifiers: tuple[Modifier, ...]) -> Fraction:
        return Fraction(sum(n for total, n in totals(TWO_D6).items() if _hits(total, modifiers, number)), 36)

    behind_shield = chance(_modifiers(attacker, target, shielded=True))
    return shielded * behind_shield + (1 - shielded) * chance(_modifiers(attacker, target, shielded=False))


def attack(
    fight: Fight, attacker: Fighter, target: Fighter, follow_up: Callable[[], None] | None = None
) -> None:
    """A whole attack. `follow_up` is a weapon spell, which comes between the first strike and the others."""
    if effect := evasion(target):
        fight.tell(events.Untouched(attacker.id, target.id, effect))
        return
    weapon = attacker.armed.weapon
    hit, shield = _roll_to_hit(fight, attacker, target)
    if not hit.passed:
        fight.tell(events.Missed(attacker.id, target.id, hit, shield))
        return
    _strike(fight, attacker, target, weapon, "main", hit, shield)
    if follow_up and attacker.stands and target.stands:
        follow_up()
    if weapon.strikes_again_on:
        _extra_strike(fight, attacker, target, weapon, "again", weapon.strikes_again_on, "extra_strike")
    off_hand = attacker.armed.off_hand
    if off_hand and not _extra_strike(fight, attacker, target, off_hand, "off", OFF_HAND_NUMBER, "off_hand"):
        off_hand = None
    # Effects come last, or the next strike would wake whom they put to sleep, and shatter whom they froze.
    if weapon.inflicts:
        _afflict(fight, attacker, target, weapon)
    if off_hand and off_hand.inflicts:
        _afflict(fight, attacker, target, off_hand)


def _afflict(fight: Fight, attacker: Fighter, target: Fighter, weapon: Weapon) -> None:
    number = weapon.inflicts_on or number_to_reach(attacker, target)
    effects.afflict(fight, target, weapon.inflicts, partial(roll_affliction, fight, target, number))


def roll_affliction(fight: Fight, target: Fighter, number: int, sway: int = 0) -> Check:
    """P20. `sway` is a caster's concentration."""
    roll = fight.roll(TWO_D6, "affliction", target)
    modifiers = (Modifier("concentration", sway),) if sway else ()
    return Check(roll, number, roll.total + sway >= number, modifiers)


def _roll_to_hit(fight: Fight, attacker: Fighter, target: Fighter) -> tuple[Check, Check | None]:
    shield, raised = target.armed.shield, None
    shielded = not attacker.armed.weapon.projectile
    if shield and shield.projectile_dice and not shielded:
        roll = fight.roll(shield.projectile_dice, "shield", target)
        shielded = roll.total >= shield.projectile_number
        raised = Check(roll, shield.projectile_number, shielded)
    number, difficulty = _number_to_hit(attacker, target)
    modifiers = _modifiers(attacker, target, shielded=shielded)
    roll = fight.roll(TWO_D6, "hit")
    return Check(roll, number, _hits(roll.total, modifiers, number), modifiers, difficulty), raised


def _extra_strike(
    fight: Fight,
    attacker: Fighter,
    target: Fighter,
    weapon: Weapon,
    hand: events.Hand,
    number: int,
    purpose: str,
) -> bool:
    """P10. True if it lands."""
    if not (attacker.stands and target.stands):
        return False
    roll = fight.roll(TWO_D6, purpose)
    check = Check(roll, number, roll.total >= number)
    if check.passed:
        _strike(fight, attacker, target, weapon, hand, check)
    else:
        fight.tell(events.NoExtraStrike(attacker.id, hand, check))
    return check.passed


def _strike(
    fight: Fight,
    attacker: Fighter,
    target: Fighter,
    weapon: Weapon,
    hand: events.Hand,
    check: Check,
    shield: Check | None = None,
) -> None:
    critical = hand == "main" and check.roll.total == DOUBLE_SIX
    for effect in effects.borne_by(target):
        if effect.shatters:
            fight.tell(events.Struck(attacker.id, target.id, hand, check, None, critical, shield))
            effects.knock_out(fight, target, effect.key)
            return
    blow = _weapon_damage(fight, attacker, target, weapon, critical=critical)
    name = weapon.name if fight.state.options.changing_weapon else ""
    fight.tell(events.Struck(attacker.id, target.id, hand, check, blow, critical, shield, weapon=name))
    damage.suffer(fight, target, blow)
    effects.end_those_broken_by(fight, target, WEAPON)


def _weapon_damage(
    fight: Fight, attacker: Fighter, target: Fighter, weapon: Weapon, *, critical: bool
) -> events.Damage:
    options = fight.state.options
    roll, removed = damage.roll_against(fight, weapon.dice, target)
    modifiers = damage.trophy_bonus(attacker)
    if weapon.enchantment:
        times = options.enchantment_times(len(roll.faces), weapon=True)
        modifiers = (Modifier("enchantment", weapon.enchantment * times), *modifiers)
    dealt = damage.dealt_factors(attacker, WEAPON) if attacker.effects else ()
    taken = damage.taken_factors(target, WEAPON, weapon.element) if target.effects or weapon.element else ()
    if critical and options.critical_after_armour:
        taken = _CRITICAL + taken
    elif critical:
        dealt = _CRITICAL + dealt
    return damage.work_out(roll, modifiers, dealt, damage.roll_armour(fight, target), taken, removed)
