"""What a fighter does when nobody decides for it: heal who is low, cast what it can pay for, attack."""

from collections.abc import Iterator

from ..dice import TWO_D6, totals
from ..state import Action
from ..system import Proposal
from ..tactics import is_low, may_play_for_time, pick_enemy
from . import actions, effects, elements, spells, strikes, turns
from .profile import Item, Spell
from .state import Fighter, State

_TWO_D6 = totals(TWO_D6)


def propose(state: State, fighter: Fighter) -> Proposal[Action]:
    enemies = state.enemies(fighter)
    if not enemies or turns.hindrance(fighter):
        return Proposal((actions.WAIT,), "nothing_to_do")
    castable = {
        key: spell for key, spell in fighter.profile.spells.items() if not spells.why_not(fighter, key)
    }
    if (castable or fighter.items) and (care := _care(state, fighter, castable)):
        return Proposal((care,), "heal")
    target, reason = pick_enemy(state, fighter, enemies)
    action = Action(do="attack", target=target.id)
    if castable:
        best = strike = _strike_worth(fighter, target)
        for key, spell in castable.items():
            if (worth := _spell_worth(state, fighter, spell, strike, target)) > best:
                best, action = worth, Action(do="cast", spell=key, target=target.id)
    return Proposal((action,), reason)


def _care(state: State, fighter: Fighter, castable: dict[str, Spell]) -> Action | None:
    """For the friend with the fewest HP that a spell or an item can help, the KO first."""
    patients = [
        one
        for one in state.fighters
        if one.side == fighter.side and is_low(one) and not one.removed and "stone" not in one.effects
    ]
    for patient in sorted(patients, key=lambda one: one.hp):
        for remedy, action in _remedies(fighter, castable, patient):
            helps = remedy.heal if patient.hp else remedy.revive and may_play_for_time(state)
            if helps and not effects.healing_factors(patient):
                return action
    return None


def _remedies(
    fighter: Fighter, castable: dict[str, Spell], patient: Fighter
) -> Iterator[tuple[Spell | Item, Action]]:
    for key, spell in castable.items():
        if not effects.is_hostile(spell):
            yield spell, Action(do="cast", spell=key, target=patient.id)
    for key in fighter.items:
        yield fighter.profile.items[key], Action(do="use", item=key, target=patient.id)


def _strike_worth(fighter: Fighter, target: Fighter) -> float:
    """About the mean damage of a hit, with its second strike and before armour."""
    if strikes.evasion(target):
        return 0
    weapon = fighter.armed.weapon
    again = sum([ways for total, ways in _TWO_D6.items() if total >= weapon.strikes_again_on > 0]) / 36
    mean = weapon.dice.mean + weapon.enchantment * max(weapon.dice.count, 1)
    return mean * (1 + again) * elements.expected_share(target, weapon.element)


def _spell_worth(state: State, caster: Fighter, spell: Spell, strike: float, target: Fighter) -> float:
    """Mean damage and drain; a harmful effect that the target lacks is worth a little more than a strike."""
    if strikes.evasion(target) if spell.weapon else any(row.reflects for row in effects.borne_by(target)):
        return 0
    worth = spell.damage.mean if spell.damage else 0
    if spell.area and not spell.weapon:
        side = [enemy for enemy in state.enemies(caster) if enemy.side == target.side]
        worth *= sum([elements.expected_share(enemy, spell.element) for enemy in side])
    elif spell.element:
        worth *= elements.expected_share(target, spell.element)
    if spell.drain:
        drained = worth * spell.drain / 100
        worth += (
            -drained if effects.healing_factors(caster) else min(drained, caster.profile.max_hp - caster.hp)
        )
    if spell.weapon:
        worth += strike
    if may_play_for_time(state) and any(_would_hinder(key, target) for key in spell.inflicts):
        return max(worth, strike + 1)
    return worth


def _would_hinder(key: str, target: Fighter) -> bool:
    effect = effects.EFFECTS[key]
    lacked = not any(part in target.effects for part in effect.parts or (key,))
    # Berserk is harmful, but doubles the blows of whoever it is cast on.
    return not effect.helpful and not effect.must_attack and lacked and key not in target.profile.immune
