"""M5, M6 and M11: one fighter's turn, which a question may interrupt."""

from msgspec.structs import replace

from .. import flight
from ..events import Attempted, Refused, Waited
from ..state import Plan
from . import blows, checks, defences, events, health
from .state import Action, Answered, Blow, Fight, Fighter, Question, State, Turn

WAIT = Action(do="wait")


def begin(fight: Fight, fighter: Fighter, plan: Plan) -> None:
    if fighter.stands:
        fight.state.turn = Turn(fighter=fighter.id, actions=list(plan.actions.get(fighter.id) or [WAIT]))
        told = len(fight.events)
        resume(fight, plan)
        if len(fight.events) == told:
            fight.tell(events.Stayed(fighter.id))


def resume(fight: Fight, plan: Plan) -> None:
    state = fight.state
    assert state.turn
    fighter, queued = state.fighter(state.turn.fighter), state.turn.actions
    while queued and fighter.stands:
        action = queued.pop(0)
        if action.do != "move" or not action.target:
            _play(fight, fighter, action, plan)
        elif step := _approach(state, fighter, action, queued):
            _play(fight, fighter, step, plan)
        if state.question:
            return
    state.turn = None


def answer(fight: Fight, blow: Blow, choice: str) -> None:
    """M11: `choice` is the key of one of `defences.choices`."""
    chosen = next((one for one in defences.open_to(fight.state, blow) if one.key == choice), None)
    if chosen is None:
        fight.tell(events.Undefended(blow.target))
    blows.meet(fight, blow, chosen or defences.NONE)


def _approach(state: State, fighter: Fighter, move: Action, queued: list[Action]) -> Action | None:
    """The step towards a fighter who may have moved since; none if what comes next reaches it already."""
    purpose = next((action for action in queued if action.do != "move"), move)
    target = state.find(move.target)
    if not target or not checks.steps_to(fighter, target, checks.reach(fighter, purpose)):
        return None
    return replace(move, to=checks.step_towards(fighter.position, target.position))


def _play(fight: Fight, fighter: Fighter, action: Action, plan: Plan) -> None:
    if refusal := checks.why_not(fight.state, fighter, action):
        fight.tell(Refused.of(fighter.id, action, refusal))
        return
    fighter.actions -= checks.cost(fighter, action)
    if action.do in checks.AIMED:
        if blow := _play_on(fight, fighter, action, fight.state.fighter(action.target or fighter.id)):
            _await_defence(fight, blow, action, plan)
    elif action.do == "move" and action.to is not None:
        fight.tell(events.Moved(fighter.id, fighter.position, action.to))
        fighter.position = action.to
    elif action.do == "switch":
        fighter.weapon = action.weapon
        fight.tell(events.Switched(fighter.id, action.weapon, fighter.in_hand.name))
    elif action.do == flight.FLEE:
        flight.flee(fight, fighter)
    elif action.do == "free":
        fight.tell(Attempted(fighter.id, action.text))
        fight.state.question = Question(kind="ruling", fighter=fighter.id, text=action.text)
    else:
        fight.tell(Waited(fighter.id))


def _play_on(fight: Fight, fighter: Fighter, action: Action, target: Fighter) -> Blow | None:
    """Returns the blow that hit, if the action leads to one."""
    if action.do == "attack":
        return blows.attack(fight, fighter, target)
    if action.do == "cast":
        return blows.cast(fight, fighter, action.spell, target)
    if action.do == "aid":
        health.give_first_aid(fight, fighter, target)
    elif action.do == "give":
        _give(fight, fighter, action.item, target)
    else:
        _use(fight, fighter, action.item, target)
    return None


def _give(fight: Fight, giver: Fighter, key: str, ally: Fighter) -> None:
    item = ally.gifts[key] = giver.item(key)
    giver.spend_item(key)
    ally.items[key] = ally.items.get(key, 0) + 1
    fight.tell(events.Gave(giver.id, ally.id, key, item.name))


def _use(fight: Fight, user: Fighter, key: str, target: Fighter) -> None:
    item = user.item(key)
    user.spend_item(key)
    fight.tell(events.Used(user.id, target.id, key, item.name))
    if item.heal and target.hp:
        health.heal(fight, target, item.heal)
    else:
        fight.tell(events.NoEffect(target.id))


def _await_defence(fight: Fight, blow: Blow, action: Action, plan: Plan) -> None:
    """M11. Nobody is asked a question that has only one answer."""
    state = fight.state
    target = state.fighter(blow.target)
    stance = plan.stances.get(target.id) or target.profile.stance
    if isinstance(action, Answered):
        blows.meet(fight, blow, action.defence)
    elif stance != "ask":
        blows.meet(fight, blow, defences.by_stance(target, blow, stance))
    elif defences.open_to(state, blow):
        state.question = Question(kind="defence", fighter=target.id, blow=blow)
    else:
        fight.tell(events.Undefended(target.id, defences.why_not(state, blow, defences.DODGE)))
        blows.meet(fight, blow, defences.NONE)
