"""X13 and X14: one fighter's turn, which a question may interrupt."""

from .. import flight
from ..events import Attempted, Refused, Waited
from ..formulas.mistakes import FormulaError
from ..refusals import Refusal
from ..state import Plan
from . import blows, events, prices, steps
from .definitions import AREAS, Move
from .explaining import reckoning_in, rolls_of, workings_of
from .state import WAIT, Action, Fight, Fighter, Question, Turn


def begin(fight: Fight, fighter: Fighter, plan: Plan) -> None:
    if fighter.out or fighter.removed:
        return
    rules = fight.state.ruleset
    turn = fight.state.turn = Turn(fighter=fighter.id, actions=list(plan.actions.get(fighter.id) or [WAIT]))
    if rules.round.each_turn:
        turn.lists.append("")
    if fighter.effects:
        for held in fighter.effects:
            held.fresh = False
        for key in rules.ticking:
            turn.lists += [key] * fighter.stacks(key)
    resume(fight, plan)


def resume(fight: Fight, plan: Plan) -> None:
    state = fight.state
    turn = state.turn
    assert turn
    fighter = state.fighters[turn.fighter - 1]
    while turn.lists and not (state.question or fighter.out):
        _play_list(fight, fighter, turn.lists.pop(0))
    while turn.points is None and not (state.question or fighter.out or turn.over):
        _get_ready(fight, turn, fighter)
    while not (state.question or fighter.out):
        if turn.targets:
            _strike_next(fight, turn, fighter, plan)
        elif turn.actions:
            _play(fight, turn, fighter, turn.actions.pop(0))
        else:
            if not turn.over:
                turn.over = True
                _wear_off(fight, turn, fighter)
            break
    if not state.question:
        state.turn = None


def _play_list(fight: Fight, fighter: Fighter, effect: str) -> None:
    rules = fight.state.ruleset
    if fight.explains or (changes := steps.settled_ticks(rules, fighter, effect)) is None:
        reckoning = reckoning_in(fight, "step")
        try:
            changes = steps.worked_out(reckoning.scope(fighter), rules.each_turn(effect))
        except FormulaError as error:
            steps.fail(fight, fighter, error, rolls_of(reckoning))
            return
        if fight.explains:
            fight.tell(events.Ticked(fighter.id, effect, workings_of(reckoning)))
    steps.apply(fight, changes)
    if fighter.hp <= 0 or rules.round.out:
        steps.check_out(fight, fighter)


def _get_ready(fight: Fight, turn: Turn, fighter: Fighter) -> None:
    """One effect tries its `skips`. Once none is left, the fighter gets its points."""
    state = fight.state
    if turn.skips is None and state.ruleset.skipping:
        turn.skips = [key for key in state.ruleset.skipping if fighter.stacks(key)]
    if not turn.skips:
        try:
            turn.points = prices.points_of(state.ruleset, state.round, fighter)
        except FormulaError as error:
            turn.points, turn.actions = 0, []
            steps.fail(fight, fighter, error)
        return
    effect, reckoning = state.ruleset.effects[turn.skips.pop(0)], reckoning_in(fight, "skips", "skips")
    assert effect.skips
    try:
        skipped = bool(reckoning.scope(fighter).work(effect.skips, "if", effect.label))
    except FormulaError as error:
        steps.fail(fight, fighter, error, rolls_of(reckoning))
        return
    fight.tell(events.SkipTried(fighter.id, effect.key, skipped, workings_of(reckoning)))
    if skipped:
        turn.points, turn.actions = 0, []


def _play(fight: Fight, turn: Turn, fighter: Fighter, action: Action) -> None:
    move = fight.state.ruleset.actions.get(action.do)
    if move:
        try:
            if refusal := _use(fight, turn, fighter, move, action):
                fight.tell(Refused.of(fighter.id, action, refusal))
        except FormulaError as error:
            steps.fail(fight, fighter, error)
    elif action.do == "free":
        turn.points = max((turn.points or 0) - 1, 0)
        fight.tell(Attempted(fighter.id, action.text))
        fight.state.question = Question(kind="ruling", fighter=fighter.id, text=action.text)
    elif action.do == flight.FLEE and fight.state.ruleset.has_common_flight:
        turn.actions, turn.over = [], True
        flight.flee(fight, fighter)
    elif action.do == "wait":
        fight.tell(Waited(fighter.id))
    else:
        fight.tell(Refused.of(fighter.id, action, Refusal("unknown_action")))


def _use(fight: Fight, turn: Turn, fighter: Fighter, move: Move, action: Action) -> Refusal | None:
    """X14: pays for the action, and lines up its blows."""
    state = fight.state
    aimed: Fighter | Refusal = fighter
    if move.target == "enemy":
        aimed = fight.aim(fighter, action.target, retarget=state.options.retarget)
    elif move.target in ("ally", "fallen") and action.target:
        aimed = state.find(action.target) or Refusal("no_such_fighter")
    if isinstance(aimed, Refusal):
        return aimed
    if isinstance(targets := prices.targets_of(state, fighter, move, aimed), Refusal):
        return targets
    if isinstance(use := prices.use_of(fighter, move, action), Refusal):
        return use
    price = prices.price_of_use(state, fighter, move, use, targets[0], turn.points or 0)
    if isinstance(price, Refusal):
        return price
    prices.pay(fighter, price, action.item if move.entries == "carried" else "")
    if price.cooldown:
        turn.cooling.append(price.tally)
    if move.target == "enemy":
        fighter.last_target = aimed.id
    turn.points = (turn.points or 0) - price.points
    turn.use = use
    for one in targets:
        turn.targets += [one.id] * price.repeat
    if fight.explains:
        target, entry = 0 if move.target in AREAS else aimed.id, use.entry.name if use.entry else ""
        number = use.input if move.input else None
        fight.tell(events.Paid(fighter.id, move.key, target, entry, number, dict(price.costs), price.repeat))
    return None


def _strike_next(fight: Fight, turn: Turn, fighter: Fighter, plan: Plan) -> None:
    assert turn.use
    target = fight.state.fighters[turn.targets.pop(0) - 1]
    if not target.removed and (
        not target.out or fight.state.ruleset.actions[turn.use.action].target == "fallen"
    ):
        turn.blows += 1
        blows.strike(fight, fighter, turn.use, target, plan)


def _wear_off(fight: Fight, turn: Turn, fighter: Fighter) -> None:
    """X13, step 4."""
    if fighter.effects:
        for held in fighter.effects:
            if held.turns is not None and not held.fresh:
                held.turns -= 1
        if ended := [held.key for held in fighter.effects if held.turns == 0]:
            fighter.effects = [held for held in fighter.effects if held.turns != 0]
            for key in dict.fromkeys(ended) if fight.explains else ():
                fight.events += [] if fighter.stacks(key) else [events.EffectEnded(fighter.id, key, "time")]
    if fighter.cooldowns:
        for key in [*fighter.cooldowns]:
            fighter.cooldowns[key] -= key not in turn.cooling
            if not fighter.cooldowns[key]:
                del fighter.cooldowns[key]
    if fighter.hp <= 0 or fight.state.ruleset.round.out:
        steps.check_out(fight, fighter)
