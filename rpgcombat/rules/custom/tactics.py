"""Proposals: each time, the best action that can be paid for. `rankings.py` says which is best."""

from ..formulas.mistakes import FormulaError
from ..refusals import Refusal
from ..system import Proposal
from ..tactics import pick_enemy
from . import prices
from .definitions import MAX_POINTS
from .menus import Ahead
from .rankings import Option, ranking
from .state import WAIT, Action, Fighter, State

_IDLE = Proposal((WAIT,), "nothing_to_do")


def propose(state: State, fighter: Fighter) -> Proposal[Action]:
    enemy, why = state.fighters[fighter.last_target - 1], "same_target"
    keeps_to_it = fighter.last_target and enemy.side != fighter.side and not fighter.profile.tactics
    if not keeps_to_it or enemy.out or enemy.removed:
        if not (enemies := state.enemies(fighter)):
            return _IDLE
        enemy, why = pick_enemy(state, fighter, enemies)
    options = ranking(state, fighter, enemy)
    actions: tuple[Action, ...]
    if only := _only_action(state, fighter, options):
        first, actions = only, (only.action,)
    elif chosen := _whole_turn(state, fighter, options):
        first, actions = chosen[0], tuple([one.action for one in chosen])
    else:
        return _IDLE
    return Proposal(actions, why if first.move.target == "enemy" else "expected_effect")


def _only_action(state: State, fighter: Fighter, options: list[Option]) -> Option | None:
    """A shortcut for a turn of one point, when the choice cannot depend on what its start brings."""
    rules = state.ruleset
    if rules.round.actions or rules.has_free_actions or rules.ticks_add_effects:
        return None
    for option in options:
        if option.use.tally not in fighter.cooldowns:
            is_held = not option.action.item or option.action.item in fighter.items
            return (
                option if is_held and prices.settled_price(rules, fighter, option.move, option.use) else None
            )
    return None


def _whole_turn(state: State, fighter: Fighter, options: list[Option]) -> list[Option]:
    """Only a blow that takes a point is repeated."""
    ahead, chosen = Ahead(state, fighter), list[Option]()
    for option in options:
        while len(chosen) < MAX_POINTS and (ahead.points or state.ruleset.has_free_actions):
            if option.is_last_resort and chosen:
                return chosen
            try:
                if isinstance(found := ahead.price(option.move, option.action), Refusal):
                    break
                chosen.append(option)
                ahead.pay(option.move, option.action, *found)
            except FormulaError:
                break
            if not found[0].points or option.move.target not in ("enemy", "enemies"):
                break
    return chosen
