"""C4 at the time of declaring: what a fighter may queue, once its turn has begun and after other actions."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from msgspec.structs import replace

from ..formulas.mistakes import FormulaError
from ..refusals import Refusal
from . import forecasts, prices, steps, veils
from .definitions import MAX_POINTS, Move, Step
from .forecasts import QUICK, Aim
from .memos import Reads
from .prices import Price
from .ruleset import Rules
from .scopes import Reckoning
from .state import FLEE, WAIT, Action, Change, Fighter, Held, State, Use


def own_actions(rules: Rules, fighter: Fighter) -> list[tuple[Move, Action]]:
    memo = fighter.profile.memo
    if memo.menu is None:
        memo.menu = [(move, one) for move in rules.actions.values() for one in _entries(fighter, move)]
    return memo.menu


def _entries(fighter: Fighter, move: Move) -> list[Action]:
    keys = fighter.profile.entries(move)
    if move.entries == "known":
        return [Action(do=move.key, spell=key) for key in keys]
    return [Action(do=move.key, item=key) for key in keys] if move.entries else [Action(do=move.key)]


def _highest(count: int, sides: int, summed: bool, purpose: str) -> Sequence[int]:
    return [sides] * count


class Ahead:
    """A copy of a fighter, as its turn would find it and its queued actions leave it.

    It takes the hopeful view of what the fighter gains meanwhile, so that nothing possible is refused.
    """

    def __init__(self, state: State, fighter: Fighter, queued: Sequence[Action] = ()) -> None:
        self.state, self.rules, self.fighter = state, state.ruleset, fighter.twin()
        if self.rules.round.each_turn:
            self._tick("")
        for held in fighter.effects:
            self._tick(held.key)
        try:
            self.points = prices.points_of(self.rules, state.round, self.fighter)
        except FormulaError:
            self.points = 1  # the turn itself will stop on it
        for action in queued:
            with suppress(FormulaError):
                self.queue(action)

    def _tick(self, effect: str) -> None:
        if (changes := steps.settled_ticks(self.rules, self.fighter, effect)) is None:
            scope = Reckoning(self.rules, self.state.round, _highest).scope(self.fighter)
            try:
                changes = steps.worked_out(scope, self.rules.each_turn(effect))
            except FormulaError:
                return  # the turn goes on after the GM's ruling
        self._hope_for(changes)

    def _hope_for(self, changes: list[Change]) -> None:
        fighter = self.fighter
        for change in changes:
            if change.fighter != fighter.id:
                continue
            if change.kind == "gain":
                fighter.move_gauge(change.key, change.amount or 0)
            elif change.kind == "remove":
                fighter.effects = [held for held in fighter.effects if held.key != change.key]
            elif change.kind == "add" and not fighter.stacks(change.key):
                fighter.effects = [*fighter.effects, Held(change.key)]

    def price(self, move: Move, action: Action) -> tuple[Price, Use, list[Fighter]] | Refusal:
        """Raises FormulaError."""
        state, fighter = self.state, self.fighter
        aimed = state.fighter(action.target) if action.target else fighter
        if isinstance(targets := prices.targets_of(state, fighter, move, aimed), Refusal):
            return targets
        if isinstance(use := prices.use_of(fighter, move, action), Refusal):
            return use
        price = prices.price_of_use(state, fighter, move, use, targets[0], self.points)
        return price if isinstance(price, Refusal) else (price, use, targets)

    def queue(self, action: Action) -> None:
        if not (move := self.rules.actions.get(action.do)):
            self.points = max(self.points - 1, 0) if action.do == "free" else 0
        elif not isinstance(found := self.price(move, action), Refusal):
            self.pay(move, action, *found)

    def pay(self, move: Move, action: Action, price: Price, use: Use, targets: list[Fighter]) -> None:
        fighter = self.fighter
        prices.pay(fighter, price, action.item if move.entries == "carried" else "")
        self.points -= price.points
        if self.points or self.rules.has_free_actions:
            target = fighter if any(one.id == fighter.id for one in targets) else targets[0]
            scope = Reckoning(self.rules, self.state.round, _highest).scope(fighter, target, move, use)
            self._hope_for(steps.worked_out(scope, max((one.then for one in move.outcomes), key=_gains)))

    def has_room(self) -> bool:
        return self.points > 0 or any(
            self._is_free(move, action)
            for move, action in own_actions(self.rules, self.fighter)
            if move.points
        )

    def _is_free(self, move: Move, action: Action) -> bool:
        for target in self.state.present():
            with suppress(FormulaError):
                if not isinstance(self.price(move, replace(action, target=target.id)), Refusal):
                    return True
        return False


def _gains(listed: Sequence[Step]) -> int:
    return sum([step.kind == "gain" for step in listed])


def has_room(state: State, fighter: Fighter, before: Sequence[Action]) -> bool:
    if before and state.ruleset.has_common_flight and FLEE in before:
        return False
    return not before or (
        len(before) < MAX_POINTS and WAIT not in before and Ahead(state, fighter, before).has_room()
    )


def why_not(state: State, fighter: Fighter, action: Action, before: Sequence[Action]) -> Refusal | None:
    """A fighter that is out may declare: an ally can still raise it before its turn."""
    if not (move := state.ruleset.actions.get(action.do)):
        is_flight = action.do == FLEE.do and state.ruleset.has_common_flight
        return None if is_flight or action.do in ("wait", "free") else Refusal("unknown_action")
    try:
        found = Ahead(state, fighter, before).price(move, action)
    except FormulaError:
        return None  # the round will stop on it, and name the rule to the GM
    if not isinstance(found, Refusal) or veils.covers_refusal(state, fighter, action, found):
        return None
    return found


def aim_of(state: State, fighter: Fighter, action: Action, before: Sequence[Action]) -> Aim | None:
    """The action's first blow, if it is allowed."""
    if not (move := state.ruleset.actions.get(action.do)):
        return None
    ahead = Ahead(state, fighter, before)
    try:
        found = ahead.price(move, action)
    except FormulaError:
        return None
    if isinstance(found, Refusal):
        return None
    price, use, targets = found
    prices.pay(ahead.fighter, price)
    target = ahead.fighter if targets[0].id == fighter.id else targets[0]
    return Aim(state.ruleset, state.round, ahead.fighter, target, use)


def chance_to_land(state: State, aim: Aim) -> Fraction | None:
    """That of the outcomes which do something to the target, if it is exact and some do nothing."""
    return forecasts.remembered_for(state, aim, _chance_to_land)


def _chance_to_land(aim: Aim, reads: Reads) -> Fraction | None:
    on_itself = aim.actor.id == aim.target.id
    lands = [any(on_itself or not step.on_self for step in one.then) for one in aim.action.outcomes]
    if all(lands) or not any(lands):
        return None
    found = forecasts.outcome_chances(aim, QUICK, reads)
    if not found.is_exact or found.failures:
        return None
    return sum((chance for index, chance in found.results.items() if lands[index]), Fraction(0))
