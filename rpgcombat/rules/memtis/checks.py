"""C4, M6 and M7: what an action costs, how far it reaches, and why it may be refused."""

from collections.abc import Sequence

from msgspec.structs import replace

from .. import flight
from ..refusals import Refusal
from . import blows
from .state import Action, Fighter, State

AIMED = ("attack", "cast", "use", "give", "aid")


def cost(fighter: Fighter, action: Action) -> int:
    """M6."""
    if action.do == "cast" and (spell := fighter.profile.spells.get(action.spell)):
        return spell.actions
    return 0 if action.do == "wait" else 1


def reach(fighter: Fighter, action: Action) -> int | None:
    """M7. None is any distance."""
    if action.do == "cast" and (spell := fighter.profile.spells.get(action.spell)):
        return spell.reach
    return fighter.in_hand.reach if action.do == "attack" else 0


def steps_to(fighter: Fighter, target: Fighter, within: int | None) -> int:
    """How many moves would bring the target within that reach."""
    return 0 if within is None else max(abs(target.position - fighter.position) - within, 0)


def step_towards(position: int, goal: int) -> int:
    return position + (goal > position) - (goal < position)


def is_hostile(fighter: Fighter, action: Action, target: Fighter) -> bool:
    if action.do == "cast":
        spell = fighter.profile.spells.get(action.spell)
        return spell is not None and blows.is_hostile(spell, fighter, target)
    return action.do == "attack"


def why_not(state: State, fighter: Fighter, action: Action) -> Refusal | None:
    """`fighter` is the one in the state, or the same as it will be `after` other actions."""
    if action.do == "wait":
        return None
    if not fighter.stands:
        return Refusal("cannot_act")
    if refusal := _lack(fighter, action):
        return refusal
    if (price := cost(fighter, action)) > fighter.actions:
        return Refusal("not_enough_actions", price)
    if action.do not in AIMED:
        return None
    target = fighter if action.target in (0, fighter.id) else state.find(action.target)
    if target is None:
        return Refusal("no_such_fighter")
    if refusal := _wrong_target(fighter, action, target):
        return refusal
    within = reach(fighter, action)
    return Refusal("out_of_reach", within or 0) if steps_to(fighter, target, within) else None


def _lack(fighter: Fighter, action: Action) -> Refusal | None:
    """What stands in the way of the action, whatever its target."""
    match action.do:
        case "attack" | "aid" | "free" | flight.FLEE:
            return None
        case "cast":
            if not (spell := fighter.profile.spells.get(action.spell)):
                return Refusal("spell_not_known")
            return Refusal("defence_spell") if spell.defence else None
        case "use" | "give":
            return None if action.item in fighter.items else Refusal("item_not_held")
        case "move":
            if action.to is None:
                return Refusal("self_target") if action.target in (0, fighter.id) else None
            return Refusal("too_far") if abs(action.to - fighter.position) > 1 else None
        case "switch":
            in_bag = action.weapon in fighter.profile.weapons and action.weapon != fighter.weapon
            return None if in_bag else Refusal("weapon_not_in_bag")
    return Refusal("unknown_action")


def _wrong_target(fighter: Fighter, action: Action, target: Fighter) -> Refusal | None:
    if target.dead:
        return Refusal("target_dead")
    if is_hostile(fighter, action, target):
        if target is fighter:
            return Refusal("self_target")
        if target.hp <= 0 and not action.finish:
            return Refusal("target_unconscious")
    elif action.do == "give" and (target is fighter or target.side != fighter.side):
        return Refusal("not_an_ally")
    elif action.do == "aid" and not target.dying:
        return Refusal("not_dying")
    return None


def after(state: State, fighter: Fighter, queued: Sequence[Action]) -> Fighter:
    """A copy of the fighter as its queue would leave it: where, holding what, and with how many actions."""
    ahead = replace(fighter, items=dict(fighter.items))
    if not state.opened and fighter.stands:
        ahead.actions = fighter.profile.actions  # M5: they refill before any turn
    for action in queued:
        _foresee(state, ahead, action)
    return ahead


def _foresee(state: State, ahead: Fighter, action: Action) -> None:
    """Take one more action into account, on a copy made by `after`."""
    ahead.actions = max(ahead.actions - cost(ahead, action), 0)
    if action.do == "move" and (target := state.find(action.target)):
        ahead.position = step_towards(ahead.position, target.position)
    elif action.do == "move" and action.to is not None:
        ahead.position = action.to
    elif action.do == "switch":
        ahead.weapon = action.weapon
    elif action.do in ("use", "give") and action.item in ahead.items:
        ahead.spend_item(action.item)
