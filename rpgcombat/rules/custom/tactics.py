"""Proposals: the actions with the greatest expected effect for their points, counted in health."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from ..formulas.mistakes import FormulaError
from ..refusals import Refusal
from ..system import Proposal
from ..tactics import is_low, may_play_for_time, pick_enemy
from . import forecasts, sheets, steps
from .chances import chances
from .definitions import MAX_POINTS, Effect, Move
from .forecasts import QUICK, Aim, Expected, Reads
from .menus import WAIT, Ahead, own_actions
from .prices import Price
from .ruleset import Rules
from .scopes import Reckoning, Throw
from .state import Action, Fighter, State, Use

_MOST_INPUTS = 20
_LONGEST_EFFECT = 3
"""No more turns are counted on: the fight may be over by then."""
_MARK = 0.3
"""What an effect that changes no health is worth, as a share of the fighter's best blow."""
_RESERVE = 0.05
"""What a whole gauge other than health is worth, as a share of its owner's health."""


class _Option(NamedTuple):
    move: Move
    action: Action
    price: Price
    use: Use
    targets: list[Fighter]
    health: float
    """What it does to health and other gauges, for the fighter's side."""
    marks: float
    """What it does with effects, in blows."""


def propose(state: State, fighter: Fighter) -> Proposal[Action]:
    if not (enemies := state.enemies(fighter)):
        return Proposal((WAIT,), "nothing_to_do")
    enemy, why = pick_enemy(fighter, enemies)
    ahead, chosen, reason = Ahead(state, fighter), list[Action](), "nothing_to_do"
    while len(chosen) < MAX_POINTS and (ahead.points or state.ruleset.has_free_actions):
        if not (best := _best(list(_options(ahead, enemy, chosen)), must_act=not chosen)):
            break
        if not chosen:
            reason = why if best.move.target == "enemy" else "expected_effect"
        chosen.append(best.action)
        with suppress(FormulaError):
            ahead.pay(best.move, best.action, best.price, best.use, best.targets)
    return Proposal(tuple(chosen) or (WAIT,), reason)


def _best(options: list[_Option], *, must_act: bool) -> _Option | None:
    """If nothing seems worth it, the first attack: the ruleset may be won in a way that is not foreseen."""
    blow = max([one.health for one in options if one.move.target == "enemy"], default=0) or 1
    best, most = None, 0.0
    for one in options:
        if (worth := (one.health + one.marks * abs(blow)) / (one.price.points or 0.5)) > most:
            best, most = one, worth
    if best or not must_act:
        return best
    return next((one for one in options if one.move.target == "enemy" and one.health >= 0), None)


def _options(ahead: Ahead, enemy: Fighter, chosen: Sequence[Action]) -> Iterator[_Option]:
    state, fighter = ahead.state, ahead.fighter
    for move, entry in own_actions(ahead.rules, fighter):
        target = enemy.id if move.target == "enemy" else _friend(state, fighter, move)
        for action, (price, use, targets) in _affordable(ahead, move, replace(entry, target=target)):
            if action in chosen and (not price.points or move.target not in ("enemy", "enemies")):
                continue
            health = marks = 0.0
            for one in targets:
                aim = Aim(ahead.rules, state.round, fighter, fighter if one.id == fighter.id else one, use)
                for expected in forecasts.remembered(aim, _expected, roughly=True):
                    gauges, effects = _worth(state, aim, expected, price.repeat)
                    health, marks = health + gauges, marks + effects
            health -= price.costs.get(ahead.rules.health, 0) * (3 if is_low(fighter) else 0.5)
            yield _Option(move, action, price, use, targets, health, marks)


def _friend(state: State, fighter: Fighter, move: Move) -> int:
    """The ally most in need, for an action that is aimed at one."""
    if move.target not in ("ally", "fallen"):
        return 0
    side = [one for one in state.fighters if one.side == fighter.side and not one.removed]
    fitting = [one for one in side if one.out == (move.target == "fallen")]
    return min(fitting, key=lambda one: one.hp / (one.profile.max_hp or 1), default=fighter).id


def _affordable(
    ahead: Ahead, move: Move, action: Action
) -> list[tuple[Action, tuple[Price, Use, list[Fighter]]]]:
    """With an input, at the least and at the most that can be paid for."""
    tries = [action]
    if asked := move.input:
        highest = asked.minimum + _MOST_INPUTS - 1
        highest = highest if asked.maximum is None else min(highest, asked.maximum)
        tries = [replace(action, input=number) for number in range(asked.minimum, highest + 1)]
    found = []
    for one in tries:
        try:
            priced = ahead.price(move, one)
        except FormulaError:
            break
        if isinstance(priced, Refusal):
            break
        found.append((one, priced))
    return found if len(found) < 3 else [found[0], found[-1]]


def _expected(aim: Aim, reads: Reads) -> list[Expected]:
    return list(forecasts.expected_changes(aim, QUICK, reads).results)


def _worth(state: State, aim: Aim, expected: Expected, repeat: int) -> tuple[float, float]:
    """For the actor's side: in health, and in blows."""
    on_self, kind, key, size = expected
    bearer = aim.actor if on_self else aim.target
    is_friend = bearer.side == aim.actor.side
    if kind in ("add", "remove"):
        effect, stacks = aim.rules.effects[key], bearer.stacks(key)
        piles_up = effect.again == "extend" or (effect.again == "stack" and stacks < effect.max_stacks)
        share = size * (-stacks if kind == "remove" else piles_up / (stacks + 1) if stacks else 1)
        health, marks = _effect_worth(aim.rules, effect, bearer)
        share *= 1 if is_friend else -1
        return share * health, share * marks * may_play_for_time(state)
    value, top = bearer.gauges[key], bearer.profile.maxima[key]
    room = top - value if kind == "gain" else value - bearer.profile.minima.get(key, 0)
    moved = min(size * repeat, room)
    if key != aim.rules.health:
        share = moved / (top or 1) * bearer.profile.max_hp
        if not is_friend:  # a gauge that an attack moves is one that counts, whichever way it goes
            return share * (1 if aim.rules.round.out else _RESERVE), 0
        return share * _RESERVE * (1 if kind == "gain" else -0.1), 0
    if kind == "lose":
        return -moved if is_friend else moved, 0
    if not is_friend:
        return -moved, 0
    if bearer.out:
        return 0, 2 * may_play_for_time(state)
    return moved * (
        1.5 if is_low(bearer) and may_play_for_time(state) else 0.25 * (moved == size * repeat)
    ), 0


def _effect_worth(rules: Rules, effect: Effect, bearer: Fighter) -> tuple[float, float]:
    """For its bearer, taken as on joining: in health, and in blows."""
    memo, key = bearer.profile.memo, ("effect", effect.key)
    if key in memo:
        worth: tuple[float, float] = memo[key]
        return worth
    fresh = sheets.fighter_of(bearer.profile)

    def work(throw: Throw) -> tuple[int, int]:
        reckoning = Reckoning(rules, 1, throw)
        scope, turns = reckoning.scope(fresh), steps.duration(reckoning, fresh, effect)
        turns = _LONGEST_EFFECT if turns is None else min(turns, _LONGEST_EFFECT)
        changes = [one for one in steps.worked_out(scope, effect.each_turn) if one.key == rules.health]
        health = sum((one.amount or 0) * (1 if one.kind == "gain" else -1) for one in changes)
        return health * turns, turns if effect.skips and scope.work(effect.skips) else 0

    results = chances(work, *QUICK).results.items()
    health = sum(float(chance) * moved for (moved, _), chance in results)
    skipped = sum(float(chance) * turns for (_, turns), chance in results)
    memo[key] = worth = health * (0.25 if health > 0 else 1), (_MARK if effect.helpful else -_MARK) - skipped
    return worth
