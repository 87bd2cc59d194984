"""M4: states, from being put on to running out."""

from collections.abc import Sequence

from msgspec.structs import replace

from . import events, health
from .profile import Effect
from .state import Action, Borne, Fight, Fighter


def put_on(fighter: Fighter, key: str, effect: Effect, rounds: int) -> bool:
    """True if that renews the state, which then keeps its place."""
    if borne := fighter.borne(key):
        borne.effect, borne.rounds = effect, rounds
        return True
    fighter.states.append(Borne(key, effect, rounds))
    return False


def after_casting(fighter: Fighter, queued: Sequence[Action]) -> Fighter:
    """A copy that bears the states which these actions cast on the fighter itself. M8: they need no roll."""
    ahead = replace(fighter, states=[replace(borne) for borne in fighter.states])
    for action in queued:
        spell = fighter.profile.spells.get(action.spell)
        if spell and spell.state and action.target in (0, fighter.id):
            effect = fighter.profile.states[spell.state]
            put_on(ahead, spell.state, effect, effect.rounds)
    return ahead


def afflict(fight: Fight, target: Fighter, key: str, effect: Effect) -> None:
    if not target.dead:
        renewed = put_on(target, key, effect, effect.rounds)
        fight.tell(events.Afflicted(target.id, key, effect.name, effect.rounds, renewed))


def play_phase(fight: Fight, fighter: Fighter) -> None:
    """Phase 2 for one fighter."""
    for borne in fighter.states:
        if not borne.rounds:
            fight.tell(events.StateEnded(fighter.id, borne.key, borne.effect.name))
    fighter.states = [borne for borne in fighter.states if borne.rounds]
    if fighter.dying:
        health.bleed(fight, fighter)
    for borne in fighter.states:
        if not fighter.dead:
            _work(fight, fighter, borne)


def _work(fight: Fight, fighter: Fighter, borne: Borne) -> None:
    effect = borne.effect
    borne.rounds -= 1
    if effect.damage:
        roll = fight.roll(effect.damage, "state")
        amount = max(roll.total, 0)
        fight.tell(events.Ticked(fighter.id, borne.key, effect.name, amount, roll))
        health.lose(fight, fighter, amount)
    if effect.heal and fighter.hp > 0:  # M14
        roll = fight.roll(effect.heal, "state")
        amount = max(roll.total, 0)
        gained = health.gain(fighter, amount)
        fight.tell(events.Ticked(fighter.id, borne.key, effect.name, amount, roll, heals=True, gained=gained))


def lasting(fighter: Fighter) -> list[Borne]:
    """The states that would outlast the combat."""
    return [borne for borne in fighter.states if borne.effect.lasting and borne.rounds]
