"""X14: why an action or a defence is refused, and what using it takes."""

from msgspec import Struct

from ..formulas.mistakes import FormulaError, Mistake
from ..formulas.values import LIMIT
from ..refusals import Refusal
from .definitions import MAX_POINTS, MAX_REPEATS, Move
from .ruleset import Rules
from .scopes import Reckoning, Scope
from .state import Action, Answered, Fighter, State, Use, tally_key


class Price(Struct, frozen=True, gc=False):
    tally: str
    points: int
    costs: dict[str, int]
    cooldown: int
    repeat: int
    uses: int | None


def points_of(rules: Rules, round_number: int, fighter: Fighter) -> int:
    """X13: those of a whole turn."""
    if not (rule := rules.round.actions):
        return 1
    if (points := fighter.profile.memo.points) is None:
        reckoning = Reckoning(rules, round_number)
        if (points := reckoning.scope(fighter).whole(rule)) > MAX_POINTS:
            raise FormulaError(Mistake("too_many_points", limit=MAX_POINTS, place=rule.place))
        if reckoning.is_settled():
            fighter.profile.memo.points = points
    return points


def targets_of(state: State, fighter: Fighter, move: Move, target: Fighter) -> list[Fighter] | Refusal:
    """`target` is the one declared. The fighter itself is taken to stand."""
    match move.target:
        case "enemy" if target.id == fighter.id:
            return Refusal("self_target")
        case "enemy":
            return Refusal("target_down") if target.out or target.removed else [target]
        case "self":
            return [fighter]
        case "enemies":
            return state.enemies(fighter) or Refusal("no_target")
        case "allies":
            side = (one for one in state.fighters if one.side == fighter.side)
            return [one for one in side if one.stands or one.id == fighter.id]
    if target.id == fighter.id:
        return [fighter] if move.target == "ally" else Refusal("not_fallen")
    if target.side != fighter.side or target.removed:
        return Refusal("not_an_ally")
    if target.out != (move.target == "fallen"):
        return Refusal("target_down" if target.out else "not_fallen")
    return [target]


def use_of(fighter: Fighter, move: Move, action: Action) -> Use | Refusal:
    if move.entries == "carried" and action.item not in fighter.items:
        return Refusal("item_not_held")
    uses = fighter.profile.memo.uses
    use: Use | Refusal = uses.get(action) or uses.setdefault(action, _use_of(fighter, move, action))
    return use


def _use_of(fighter: Fighter, move: Move, action: Action) -> Use | Refusal:
    entry, tally = None, move.key
    if move.entries == "known":
        entry, tally = fighter.profile.spells.get(action.spell), tally_key(tally, action.spell)
        if not entry or entry.of != move.key:
            return Refusal("unknown_spell")
    elif move.entries:
        entry, tally = fighter.profile.items.get(action.item), tally_key(tally, action.item)
        if not entry or entry.of != move.key:
            return Refusal("item_not_held")
    number, asked = 0, move.input
    if asked:
        number = asked.minimum if action.input is None else action.input
        if number < asked.minimum:
            return Refusal("input_too_low", asked.minimum, asked.label)
        if number > (highest := LIMIT if asked.maximum is None else asked.maximum):
            return Refusal("input_too_high", highest, asked.label)
    answer = action.defence if isinstance(action, Answered) else ""
    return Use(action=move.key, tally=tally, entry=entry, input=number, answer=answer)


def settled_price(
    rules: Rules, fighter: Fighter, move: Move, use: Use | None, points_left: int = 1
) -> Price | None:
    """A shortcut for `price_of`, once that has found a price which never changes, and if it can be paid."""
    price: Price | None = fighter.profile.memo.prices.get((use.tally, use.input) if use else move.key)
    if price is None or price.points > points_left or price.tally in fighter.cooldowns:
        return None
    if price.uses is not None and fighter.used.get(price.tally, 0) >= price.uses:
        return None
    for held in fighter.effects:
        if move.key in rules.effects[held.key].blocks:
            return None
    for gauge in price.costs:
        if fighter.gauges[gauge] - price.costs[gauge] < rules.gauges[gauge].minimum:
            return None
    return price


def price_of_use(
    state: State, fighter: Fighter, move: Move, use: Use, target: Fighter, points_left: int
) -> Price | Refusal:
    return settled_price(state.ruleset, fighter, move, use, points_left) or price_of(
        Reckoning(state.ruleset, state.round).scope(fighter, target, move, use), points_left
    )


def price_of(scope: Scope, points_left: int = 1) -> Price | Refusal:
    """For the scope's action or defence. It rolls nothing and changes nothing."""
    fighter, move, use, rules = scope.me, scope.move, scope.use, scope.rules
    assert move
    points = scope.whole(move.points) if move.points else 1
    if points > points_left:
        return Refusal("not_enough_points", points)
    for held in fighter.effects:
        if move.key in rules.effects[held.key].blocks:
            return Refusal("blocked", name=rules.effects[held.key].label)
    tally = use.tally if use else move.key
    if tally in fighter.cooldowns:
        return Refusal("cooling_down", fighter.cooldowns[tally])
    uses = scope.whole(move.uses) if move.uses else None
    if uses is not None and fighter.used.get(tally, 0) >= uses:
        return Refusal("uses_spent", uses)
    if move.requires and not scope.work(move.requires):
        return Refusal("condition_unmet")
    costs = {}
    for gauge, rule in move.cost.items():
        cost = costs[gauge] = scope.whole(rule)
        if fighter.gauges[gauge] - cost < fighter.profile.minima.get(gauge, 0):
            return Refusal("cannot_pay", cost, rules.gauges[gauge].label)
    repeat = scope.whole(move.repeat) if move.repeat else 1
    if move.repeat and repeat > MAX_REPEATS:
        raise FormulaError(Mistake("too_many_times", limit=MAX_REPEATS, place=move.repeat.place))
    cooldown = scope.whole(move.cooldown) if move.cooldown else 0
    price = Price(tally, points, costs, cooldown, repeat, uses)
    if scope.reckoning.is_settled():
        fighter.profile.memo.prices[(tally, use.input) if use else tally] = price
    return price


def pay(fighter: Fighter, price: Price, item: str = "") -> None:
    """All but the points, which are the turn's."""
    for gauge, cost in price.costs.items():
        fighter.move_gauge(gauge, -cost)
    if item:
        fighter.spend_item(item)
    if price.uses is not None:
        fighter.used[price.tally] = fighter.used.get(price.tally, 0) + 1
    if price.cooldown:
        fighter.cooldowns[price.tally] = price.cooldown


def refund(fighter: Fighter, price: Price) -> None:
    """For a defence whose formula fails."""
    for gauge, cost in price.costs.items():
        fighter.move_gauge(gauge, cost)
    if price.uses is not None:
        fighter.used[price.tally] -= 1
    fighter.cooldowns.pop(price.tally, None)
