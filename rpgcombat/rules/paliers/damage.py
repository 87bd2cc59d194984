"""P11: from a damage roll to lost HP."""

from ..dice import Dice, Roll
from ..events import Factor, Modifier, scaled
from . import effects, elements
from .events import Damage
from .state import Fight, Fighter


def roll_against(fight: Fight, dice: Dice, target: Fighter) -> tuple[Roll, int]:
    """Step 1: the roll, and how many dice the target's armour took from it. One is always left."""
    armour = target.profile.armour
    removed = max(min(armour.removes_dice, dice.count - 1), 0) if armour else 0
    if removed:
        dice = Dice(dice.count - removed, dice.sides, dice.bonus)
    return fight.roll(dice, "damage"), removed


def trophy_bonus(attacker: Fighter) -> tuple[Modifier, ...]:
    trophy = attacker.armed.trophy
    return (Modifier("trophy", trophy.bonus),) if trophy and trophy.bonus else ()


def dealt_factors(attacker: Fighter, source: str) -> tuple[Factor, ...]:
    return tuple(
        Factor(effect.key, *effect.damage_dealt[source])
        for effect in effects.borne_by(attacker)
        if source in effect.damage_dealt
    )


def effect_factors(target: Fighter, source: str, element: str) -> tuple[Factor, ...]:
    return tuple(
        Factor(effect.key, *effect.damage_taken[key])
        for effect in effects.borne_by(target)
        for key in (source, f"element:{element}")
        if key in effect.damage_taken
    )


def taken_factors(target: Fighter, source: str, element: str) -> tuple[Factor, ...]:
    """Step 4, for a blow that lands now."""
    factors = effect_factors(target, source, element) if target.effects else ()
    return factors + elements.meet(target, element) if element else factors


def roll_armour(fight: Fight, target: Fighter) -> Roll | None:
    """Step 3. P14: an enchantment counts for each die, or once if there is none."""
    armour = target.profile.armour
    if not armour:
        return None
    dice = armour.stops
    if armour.enchantment:
        times = fight.state.options.enchantment_times(dice.count, weapon=False)
        dice = Dice(dice.count, dice.sides, dice.bonus + armour.enchantment * times)
    return fight.roll(dice, "armour", target) if dice.count or dice.bonus else None


def work_out(
    roll: Roll,
    modifiers: tuple[Modifier, ...],
    dealt: tuple[Factor, ...],
    armour: Roll | None,
    taken: tuple[Factor, ...],
    dice_removed: int,
) -> Damage:
    total = roll.total
    for modifier in modifiers:
        total += modifier.amount
    total = scaled(total, dealt)
    if armour:
        total -= max(armour.total, 0)
    return Damage(scaled(max(total, 0), taken), roll, modifiers, dealt, armour, taken, dice_removed)


def suffer(fight: Fight, target: Fighter, damage: Damage) -> None:
    borne = effects.borne_by(target)
    effects.move_hp(fight, target, -damage.total)
    for effect in borne:
        if effect.after_damage:
            effect.after_damage(fight, target, damage.total)
