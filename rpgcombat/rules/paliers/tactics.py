"""What a fighter does when nobody decides for it: heal who is low, cast what it can pay for, attack."""

from ..state import Action
from ..system import Proposal
from ..tactics import is_low, pick_enemy
from . import actions, effects, spells, turns
from .profile import Spell
from .state import Fighter, State


def propose(state: State, fighter: Fighter) -> Proposal[Action]:
    enemies = state.enemies(fighter)
    if not enemies or turns.hindrance(fighter):
        return Proposal((actions.WAIT,), "nothing_to_do")
    castable = {
        key: spell for key, spell in fighter.profile.spells.items() if not spells.why_not(fighter, key)
    }
    if (castable or fighter.items) and (care := _care(state, fighter, castable)):
        return Proposal((care,), "heal")
    target, reason = pick_enemy(fighter, enemies)
    best, action = fighter.profile.weapon.dice.mean, Action(do="attack", target=target.id)
    for key, spell in castable.items():
        if (worth := _worth(fighter, spell, target, enemies)) > best:
            best, action = worth, Action(do="cast", spell=key, target=target.id)
    return Proposal((action,), reason)


def _care(state: State, fighter: Fighter, castable: dict[str, Spell]) -> Action | None:
    low = [
        one for one in (fighter, *state.allies(fighter)) if is_low(one) and not effects.healing_factors(one)
    ]
    if not low:
        return None
    patient = min(low, key=lambda one: one.hp)
    for key, spell in castable.items():
        if spell.heal and not effects.is_hostile(spell):
            return Action(do="cast", spell=key, target=patient.id)
    for key in fighter.items:
        if fighter.profile.items[key].heal:
            return Action(do="use", item=key, target=patient.id)
    return None


def _worth(fighter: Fighter, spell: Spell, target: Fighter, enemies: list[Fighter]) -> float:
    """Mean damage; a harmful effect that the target lacks is worth a little more than a strike."""
    strike = fighter.profile.weapon.dice.mean
    worth = spell.damage.mean if spell.damage else 0
    if spell.weapon:
        worth += strike
    elif spell.area:
        worth *= sum(enemy.side == target.side for enemy in enemies)
    for key in spell.inflicts:
        effect = effects.EFFECTS[key]
        lacked = not any(part in target.effects for part in effect.parts or (key,))
        if not effect.helpful and lacked and key not in target.profile.immune:
            return max(worth, strike + 1)
    return worth
