"""A fighter's actions by their expected effect for each point, counted in health.

A ranking sees gauges only by the quarter. It is kept for as long as all that it looked at stays the same.
"""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ..formulas.mistakes import FormulaError
from ..refusals import Refusal
from . import forecasts, prices, sheets, steps
from .chances import chances
from .definitions import MAX_POINTS, Effect, Move
from .forecasts import Aim, Effort, Expected
from .memos import PARITY, SIDES, Reads, quartered, remembered
from .menus import own_actions
from .ruleset import Rules
from .scopes import SHEET, Reckoning, Throw
from .state import Action, Fighter, State, Use

_ROUGH = Effort(most_ways=100, samples=40)
_LONGEST_EFFECT = 3
"""No more turns are counted on: the fight may be over by then."""
_MARK = 0.3
"""What an effect that changes no health is worth, as a share of the fighter's best blow."""
_RESERVE = 0.05
"""What a whole gauge other than health is worth, as a share of its owner's health."""
_INPUTS = (0, 1, 4, 9)
"""How far above its minimum an input is tried."""


class Option(Struct, frozen=True):
    move: Move
    action: Action
    use: Use
    is_last_resort: bool = False
    """For an attack that seems to do nothing: the ruleset may be won in a way that is not foreseen."""


class _Worth(NamedTuple):
    """For the actor's side."""

    health: float = 0
    blows: float = 0
    """What is not counted in health, as a share of the fighter's best blow."""


def ranking(state: State, fighter: Fighter, enemy: Fighter) -> list[Option]:
    """The best first. They may not be affordable."""
    friends = _patients(state, fighter) if state.ruleset.has_allied_actions else ()
    key = ("ranking", fighter.id, enemy.id, friends)
    return remembered(state, fighter, key, _rank, enemy.id, *friends, roughly=True)


def _patients(state: State, fighter: Fighter) -> tuple[int, int]:
    """The standing ally most in need, who may be the fighter itself, and the first that is out."""
    side = [one for one in state.fighters if one.side == fighter.side and not one.removed]
    standing = [(one.hp / (one.profile.max_hp or 1), one.id) for one in side if not one.out]
    return min(standing, default=(0, fighter.id))[1], next((one.id for one in side if one.out), 0)


def _rank(
    state: State, actor: Fighter, reads: Reads, enemy: int, ally: int = 0, fallen: int = 0
) -> list[Option]:
    state = replace(state, fighters=[quartered(one) for one in state.fighters])
    ranker = _Ranker(state, state.fighter(actor.id), reads)
    found = list(ranker.options({"enemy": enemy, "ally": ally, "fallen": fallen}))
    blow = max((worth.health for one, worth in found if one.move.target == "enemy"), default=0)
    scored = [(worth.health + worth.blows * max(blow, 1), one) for one, worth in found]
    best = [one for score, one in sorted(scored, key=lambda pair: -pair[0]) if score > 0]
    harmless = (one for score, one in scored if score == 0 and one.move.target == "enemy")
    return [*best, *(replace(one, is_last_resort=True) for one in harmless)]


class _Ranker:
    """It notes in `reads` all that it looks at."""

    def __init__(self, state: State, actor: Fighter, reads: Reads) -> None:
        self.state, self.rules, self.actor, self.reads = state, state.ruleset, actor, reads

    def options(self, aimed: dict[str, int]) -> Iterator[tuple[Option, _Worth]]:
        stocked = replace(self.actor, items=dict.fromkeys(self.actor.profile.items, 1))
        for move, entry in own_actions(self.rules, self.actor):
            target = aimed.get(move.target, 0)
            if move.target not in aimed and move.target != "self":
                self.reads.add((0, SIDES))
            targets = prices.targets_of(
                self.state, self.actor, move, self.state.fighter(target or self.actor.id)
            )
            inputs = [move.input.minimum + more for more in _INPUTS] if move.input else [None]
            if move.input and move.input.maximum is not None:
                inputs = list(dict.fromkeys(min(one or 0, move.input.maximum) for one in inputs))
            for action in (replace(entry, target=target, input=one) for one in inputs):
                use = prices.use_of(stocked, move, action)
                if not isinstance(use, Refusal) and not isinstance(targets, Refusal):
                    try:
                        yield Option(move, action, use), self._of_use(move, use, targets)
                    except FormulaError:
                        continue

    def _of_use(self, move: Move, use: Use, targets: list[Fighter]) -> _Worth:
        actor, reckoning = self.actor, Reckoning(self.rules, self.state.round)
        reckoning.reads = self.reads
        scope = reckoning.scope(actor, targets[0], move, use)
        points, repeat = (
            min(scope.whole(rule), MAX_POINTS) if rule else 1 for rule in (move.points, move.repeat)
        )
        health = blows = 0.0
        for target in targets:
            self.reads.add((target.id, SHEET))
            aim = Aim(self.rules, self.state.round, actor, target, use)
            for expected in forecasts.remembered_for(self.state, aim, _expected, self.reads):
                worth = self._of_change(actor if expected.on_self else target, expected, repeat)
                health, blows = health + worth.health, blows + worth.blows
        if cost := move.cost.get(self.rules.health):
            health -= scope.whole(cost) * (3 if self._is_low(actor) else 0.5)
        return _Worth(health / (points or 0.5), blows / (points or 0.5))

    def _gauge(self, fighter: Fighter, key: str) -> int:
        self.reads.add((fighter.id, key))
        return fighter.gauges[key]

    def _is_low(self, fighter: Fighter) -> bool:
        return self._gauge(fighter, self.rules.health) * 3 <= fighter.profile.max_hp

    def _may_play_for_time(self) -> bool:
        """What does no harm is for odd rounds: it could otherwise go on for ever."""
        self.reads.add((0, PARITY))
        return self.state.round % 2 == 1

    def _of_change(self, bearer: Fighter, expected: Expected, repeat: int) -> _Worth:
        _, kind, key, size = expected
        is_friend, top = bearer.side == self.actor.side, bearer.profile.maxima.get(key, 0)
        self.reads.add((0, SIDES) if bearer is not self.actor and is_friend else (bearer.id, SHEET))
        if kind in ("add", "remove"):
            return self._of_effect(bearer, self.rules.effects[key], size * (1 if is_friend else -1), kind)
        size *= repeat
        if is_friend and kind == "gain":
            return self._of_gain(bearer, key, size)
        if key == self.rules.health:
            return _Worth(size if kind == "lose" and not is_friend else -size)
        share = min(size / (top or 1), 1) * bearer.profile.max_hp
        if is_friend:
            return _Worth(-0.1 * _RESERVE * share)
        return _Worth(share * (1 if self.rules.round.out else _RESERVE))  # it may be what puts a fighter out

    def _of_gain(self, friend: Fighter, key: str, size: float) -> _Worth:
        top = friend.profile.maxima[key]
        moved = min(size, top - self._gauge(friend, key))
        if key != self.rules.health:
            return _Worth(moved / (top or 1) * friend.profile.max_hp * _RESERVE)
        if friend.out and friend is not self.actor:
            return _Worth(blows=2 * self._may_play_for_time())
        return _Worth(moved * (1.5 if self._is_low(friend) and self._may_play_for_time() else 0.25))

    def _of_effect(self, bearer: Fighter, effect: Effect, chance: float, kind: str) -> _Worth:
        self.reads.add((bearer.id, effect.key))
        stacks = bearer.stacks(effect.key)
        piles_up = effect.again == "extend" or (effect.again == "stack" and stacks < effect.max_stacks)
        share = chance * (-stacks if kind == "remove" else piles_up / (stacks + 1) if stacks else 1)
        health, blows = _effect_worth(self.rules, effect, bearer)
        return _Worth(
            share * health, share * blows * (1 if abs(blows) < 1 or self._may_play_for_time() else 0.1)
        )


def _expected(aim: Aim, reads: Reads) -> list[Expected]:
    return list(forecasts.expected_changes(aim, _ROUGH, reads).results)


def _effect_worth(rules: Rules, effect: Effect, bearer: Fighter) -> _Worth:
    """For its bearer, taken as on joining."""
    fresh = sheets.fighter_of(bearer.profile)

    def work(throw: Throw) -> tuple[int, int]:
        reckoning = Reckoning(rules, 1, throw)
        scope, turns = reckoning.scope(fresh), steps.duration(reckoning, fresh, effect)
        turns = _LONGEST_EFFECT if turns is None else min(turns, _LONGEST_EFFECT)
        changes = [one for one in steps.worked_out(scope, effect.each_turn) if one.key == rules.health]
        health = sum((one.amount or 0) * (1 if one.kind == "gain" else -1) for one in changes)
        return health * turns, turns if effect.skips and scope.work(effect.skips) else 0

    results = chances(work, *_ROUGH).results.items()
    health = sum(float(chance) * moved for (moved, _), chance in results)
    skipped = sum(float(chance) * turns for (_, turns), chance in results)
    return _Worth(health * (0.25 if health > 0 else 1), (_MARK if effect.helpful else -_MARK) - skipped)
