"""One slot of the order, and the GM's rulings that interrupt it (K15, K16)."""

from collections.abc import Sequence

from .. import flight
from ..events import Refused, Waited
from ..refusals import Refusal, RefusedError
from ..state import Answer, Question, Slot
from . import actions, attacks, checks, events, gauges, guards
from .state import EFFECT, PENALTY, Action, Fight, Fighter, Turn

MAX_PENALTY = 100


def begin(fight: Fight, slot: Slot, declared: Sequence[Action]) -> None:
    fighter = fight.state.fighter(slot.fighter)
    if not fighter.stands:
        return
    fighter.in_extra_turn = bool(slot.extra)
    action = declared[slot.nth] if slot.nth < len(declared) else actions.WAIT
    if slot.nth and action.do == "wait":
        fight.tell(events.Declined(fighter.id))
        return
    if fighter.ward:
        fight.tell(events.GuardEnded(fighter.id, fighter.ward))
        fighter.ward = 0
    if fighter.restrained:
        fighter.restrained = False
        fight.tell(events.ActionLost(fighter.id))
    elif action.do == "wait":
        fight.tell(Waited(fighter.id))
    else:
        _play(fight, fighter, action)


def _play(fight: Fight, fighter: Fighter, action: Action) -> None:
    play = _attack if action.do in actions.ATTACKS else _do_something_else
    if refusal := play(fight, fighter, action):
        fight.tell(Refused.of(fighter.id, action, refusal))


def _do_something_else(fight: Fight, fighter: Fighter, action: Action) -> Refusal | None:
    if refusal := actions.why_not(fight.state, fighter, action):
        return refusal
    fighter.count_action()
    if action.do == "rest":
        gauges.rest(fight, fighter)
    elif action.do == "use":
        gauges.use(fight, fighter, action.item, fight.state.fighter(action.target or fighter.id))
    elif action.do == "support":
        gauges.support(fight, fighter, action.spell, fight.state.fighter(action.target or fighter.id))
    elif action.do == flight.FLEE:
        flight.flee(fight, fighter)
    elif action.do == "guard":
        fighter.ward = action.target
        fight.tell(events.GuardBegan(fighter.id, fighter.ward))
    elif action.do == "restrain":
        check = checks.roll(fight, actions.restraining_rate(fighter, action), "check")
        fight.state.fighter(action.target).restrained |= check.passed
        fight.tell(events.Grappled(fighter.id, action.target, check))
    else:
        fight.state.turn = Turn(fighter=fighter.id)
        fight.ask_ruling(fighter, action.text)
    return None


def _attack(fight: Fight, fighter: Fighter, action: Action) -> Refusal | None:
    state = fight.state
    blow = actions.paid_blow(fighter, action, fighter.energy)
    if isinstance(blow, Refusal):
        return blow
    meant = fight.aim(fighter, action.target, retarget=state.options.retarget)
    if isinstance(meant, Refusal):
        return meant
    fighter.last_target = meant.id
    target = guards.receiver(state, fighter, meant)
    if target is not meant:
        fight.tell(events.Intercepted(target.id, meant.id))
    if action.part:
        fight.tell(events.Aimed(fighter.id, target.id, action.part, action.text))
        state.turn = Turn(fighter=fighter.id, aimed=action, target=target.id)
        state.question = Question(kind=PENALTY, fighter=target.id, text=action.part)
    else:
        fighter.count_action()
        attacks.attack(fight, fighter, target, action, blow)
    return None


def settle_aim(fight: Fight, question: Question, answer: Answer) -> None:
    """K15. A penalty of 20 takes 20 off the rate."""
    turn = fight.state.turn
    assert turn
    if question.kind == EFFECT:
        fight.tell(events.AimRuled(turn.fighter, turn.target, question.text, answer.text, answer.styled))
    elif 0 <= answer.number <= MAX_PENALTY:
        turn.penalty = answer.number
    else:
        raise RefusedError("bad_penalty", MAX_PENALTY)


def resume(fight: Fight) -> None:
    """The GM may have changed anything meanwhile, so an aimed blow is checked again before its roll."""
    state = fight.state
    turn, state.turn = state.turn, None
    assert turn
    fighter, action = state.fighter(turn.fighter), turn.aimed
    if not action or turn.rolled or not fighter.stands:
        return
    target, blow = state.fighter(turn.target), actions.paid_blow(fighter, action, fighter.energy)
    if turn.penalty is None or not target.stands or isinstance(blow, Refusal):
        _play(fight, fighter, action)
        return
    fighter.count_action()
    if attacks.attack(fight, fighter, target, action, blow, turn.penalty):
        turn.rolled = True
        state.turn, state.question = turn, Question(kind=EFFECT, fighter=target.id, text=action.part)
