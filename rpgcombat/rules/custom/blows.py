"""X15 and X17: a blow, and the defence that may answer it."""

from msgspec.structs import replace

from ..formulas.mistakes import FormulaError
from ..formulas.values import exact, restored, stored
from ..refusals import Refusal
from ..state import Plan
from . import events, prices, steps
from .definitions import ASK, Move, Outcome
from .explaining import ExplainingScope, reckoning_in, rolls_of, workings_of
from .scopes import Reckoning, Scope
from .state import Blow, Change, Fight, Fighter, Question, State, Use


def outcome_of(scope: Scope) -> int:
    """The index of the first whose condition is true."""
    assert scope.move
    outcomes = scope.move.outcomes
    for index, outcome in enumerate(outcomes):
        if not outcome.when or scope.work(outcome.when, "when", outcome.label):
            return index
    raise AssertionError("the last outcome has no condition")


def strike(fight: Fight, actor: Fighter, use: Use, target: Fighter, plan: Plan) -> None:
    action = fight.state.ruleset.actions[use.action]
    scope = reckoning_in(fight, "blow").scope(actor, target, action, use)
    try:
        index = outcome_of(scope)
        changes = steps.worked_out(scope, action.outcomes[index].then)
    except FormulaError as error:
        steps.fail(fight, actor, error, rolls_of(scope.reckoning))
        return
    if fight.explains:
        entry = use.entry.name if use.entry else ""
        workings = workings_of(scope.reckoning, action.outcomes)
        fight.tell(events.Struck(actor.id, target.id, action.key, index, entry, workings))
    listed = action.outcomes[index].defences
    if listed and target is not actor and not target.out:
        stance = use.answer or plan.stances.get(target.id) or target.profile.stance
        if stance == ASK or stance in listed:
            _offer(fight, blow_of(scope, index, changes), stance)
            return
    if changes:
        steps.apply(fight, changes, actor.id)
    steps.check_out(fight, actor, target)


def blow_of(scope: Scope, outcome: int, changes: list[Change]) -> Blow:
    assert scope.use
    return Blow(
        actor=scope.me.id,
        target=scope.target.id,
        use=scope.use,
        outcome=outcome,
        changes=tuple(changes),
        values={key: stored(value) for key, value in scope.kept.items()},
        veils=scope.veils if isinstance(scope, ExplainingScope) else {},
    )


def _offer(fight: Fight, blow: Blow, stance: str) -> None:
    """Nobody is asked a question that has only one answer."""
    state = fight.state
    try:
        asks = stance == ASK and any(price_of_defence(state, blow, key) for key in listed_for(state, blow))
    except FormulaError as error:
        steps.fail(fight, state.fighter(blow.target), error)
        return
    if asks:
        state.question = Question(kind="defence", fighter=blow.target, blow=blow)
    else:
        meet(fight, blow, stance)


def listed_for(state: State, blow: Blow) -> tuple[str, ...]:
    return state.ruleset.actions[blow.use.action].outcomes[blow.outcome].defences


def incoming(state: State, blow: Blow) -> int:
    total, health = 0, state.ruleset.health
    for change in blow.changes:
        if change.kind == "lose" and change.key == health and change.fighter == blow.target:
            total += change.amount or 0
    return total


def defence_scope(reckoning: Reckoning, state: State, blow: Blow, defence: Move) -> Scope:
    actor, defender = state.fighters[blow.actor - 1], state.fighters[blow.target - 1]
    attack = reckoning.scope(actor, defender, state.ruleset.actions[blow.use.action], blow.use)
    attack.kept = {key: restored(value) for key, value in blow.values.items()}
    scope = reckoning.scope(defender, actor, defence)
    scope.attack, scope.incoming = attack, incoming(state, blow)
    if isinstance(attack, ExplainingScope) and isinstance(scope, ExplainingScope):
        told = tuple(sorted({one for change in blow.changes for one in change.tells_gauges}))
        attack.veils, scope.veils = dict(blow.veils), {"incoming": (told, told)}
    return scope


def price_of_defence(state: State, blow: Blow, key: str) -> prices.Price | None:
    """None if the target cannot use it against this blow."""
    defender = state.fighters[blow.target - 1]
    if key not in listed_for(state, blow) or not defender.stands:
        return None
    rules = state.ruleset
    if settled := prices.settled_price(rules, defender, rules.defences[key], None):
        return settled
    price = prices.price_of(defence_scope(Reckoning(rules, state.round), state, blow, rules.defences[key]))
    return None if isinstance(price, Refusal) else price


def lessened(scope: Scope, blow: Blow, outcome: Outcome) -> list[Change]:
    """The blow's changes, once `through` has had its say."""
    if not outcome.through:
        return list(blow.changes)
    through, changes = scope.work(outcome.through, "through"), []
    for change in blow.changes:
        if change.fighter != blow.target:
            changes.append(change)
        elif through > 0 and change.kind == "lose":
            try:
                changes.append(replace(change, amount=scope.rounded(exact((change.amount or 0) * through))))
            except FormulaError as error:
                raise FormulaError(replace(error.mistake, place=outcome.through.place)) from None
        elif through > 0:
            changes.append(change)
    return changes


def meet(fight: Fight, blow: Blow, key: str) -> None:
    """`key` is the target's answer. One that it cannot use is no defence."""
    state = fight.state
    defender = state.fighters[blow.target - 1]
    reckoning = reckoning_in(fight, "defence", receiver=defender)
    price = None
    try:
        changes, own = list(blow.changes), []
        if price := price_of_defence(state, blow, key):
            prices.pay(defender, price)
            defence = state.ruleset.defences[key]
            scope = defence_scope(reckoning, state, blow, defence)
            index = outcome_of(scope)
            changes = lessened(scope, blow, defence.outcomes[index])
            own = steps.worked_out(scope, defence.outcomes[index].then)
            if fight.explains:
                workings = workings_of(reckoning, defence.outcomes)
                fight.tell(events.Defended(defender.id, blow.actor, key, index, dict(price.costs), workings))
    except FormulaError as error:
        if price:
            prices.refund(defender, price)
        steps.fail(fight, defender, error, rolls_of(reckoning))
        return
    steps.apply(fight, changes, blow.actor)
    if own:
        steps.apply(fight, own, defender.id)
    steps.check_out(fight, state.fighters[blow.actor - 1], defender)
