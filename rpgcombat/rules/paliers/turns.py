"""P23: one fighter's turn."""

from collections.abc import Sequence

from ..state import Action
from . import actions, effects, events, manoeuvres
from .state import Fight, Fighter, Turn


def hindrance(fighter: Fighter) -> str:
    """The effect that keeps the fighter from acting, if any."""
    for effect in effects.borne_by(fighter):
        if effect.stops_acting:
            return effect.key
    return ""


def begin(fight: Fight, fighter: Fighter, declared: Sequence[Action]) -> None:
    if not fighter.stands:
        return
    fighter.ward = 0
    first = declared[0] if declared else actions.WAIT
    again = actions.WAIT if first.do in manoeuvres.KINDS else first
    queued = [first, declared[1] if len(declared) > 1 else again]
    count = _actions_granted(fight, fighter) if fighter.effects else 1
    fight.state.turn = Turn(fighter=fighter.id, actions=queued[:count])
    resume(fight)


def _actions_granted(fight: Fight, fighter: Fighter) -> int:
    """Steps 1 and 2."""
    borne = effects.borne_by(fighter)
    for effect in borne:
        if effect.turn_start:
            effect.turn_start(fight, fighter)
            if not fighter.stands:
                return 0
    if key := hindrance(fighter):
        fight.tell(events.TurnLost(fighter.id, key))
        return 0
    for effect in borne:
        if effect.on_six and effects.rolls_six(fight, fighter, effect.key):
            return 2 if effect.on_six == "act_again" else 0
    return 1


def resume(fight: Fight) -> None:
    """Steps 3 and 4, which a free-form action interrupts."""
    turn = fight.state.turn
    assert turn
    fighter = fight.state.fighter(turn.fighter)
    while True:
        if turn.acting:
            _count_action(fight, fighter, turn)
        if not turn.actions or not fighter.stands or hindrance(fighter):
            break
        turn.acting, turn.begun = True, []
        actions.play(fight, fighter, turn.actions.pop(0))
        if fight.state.question:
            return
    if fighter.stands:
        for effect in effects.borne_by(fighter):
            timed = fighter.effects[effect.key] and not effect.countdown_to
            if timed and effect.key not in turn.renewed:
                _count_down(fight, fighter, effect.key)
    fight.state.turn = None


def _count_action(fight: Fight, fighter: Fighter, turn: Turn) -> None:
    turn.acting = False
    for effect in effects.borne_by(fighter):
        counts = effect.countdown_to and fighter.stands and effect.key not in turn.begun
        if counts and _count_down(fight, fighter, effect.key):
            fight.tell(events.Afflicted(fighter.id, effect.countdown_to))
            effects.put_on(fight, fighter, effect.countdown_to)


def _count_down(fight: Fight, fighter: Fighter, key: str) -> bool:
    """True if that ends the effect."""
    fighter.effects[key] -= 1
    if fighter.effects[key] > 0:
        return False
    effects.take_off(fight, fighter, key)
    return True
