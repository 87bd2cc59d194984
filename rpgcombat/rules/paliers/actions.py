"""P3 and C4: one action, checked and played."""

from .. import flight
from ..events import Refused, Waited
from ..refusals import Refusal
from ..state import Action
from . import effects, events, manoeuvres, remedies, spells, strikes
from .state import Fight, Fighter, State

ATTACK, WAIT, FREE = Action(do="attack"), Action(do="wait"), Action(do="free")
FLEE = Action(do=flight.FLEE)


def why_not(fighter: Fighter, action: Action) -> Refusal | None:
    """What stands in the way of the action, whatever its target."""
    if action.do == "cast":
        return spells.why_not(fighter, action.spell)
    if action.do == "use":
        return None if action.item in fighter.items else Refusal("item_not_held")
    return (
        None
        if action.do in ("attack", "wait", "free", flight.FLEE, *manoeuvres.KINDS)
        else Refusal("unknown_action")
    )


def is_hostile(fighter: Fighter, action: Action) -> bool:
    if action.do == "cast":
        spell = fighter.profile.spells.get(action.spell)
        return spell is not None and effects.is_hostile(spell)
    return action.do == "attack"


def receiver(state: State, fighter: Fighter, action: Action, target: Fighter) -> Fighter:
    """P28: nobody steps in front of a spell on a whole side."""
    spell = fighter.profile.spells.get(action.spell)
    return (
        target if spell and spell.area and not spell.weapon else manoeuvres.receiver(state, fighter, target)
    )


def play(fight: Fight, fighter: Fighter, action: Action) -> None:
    if fighter.effects and any(effect.must_attack for effect in effects.borne_by(fighter)):
        action = ATTACK
    if refusal := why_not(fighter, action) or _play(fight, fighter, action):
        fight.tell(Refused.of(fighter.id, action, refusal))


def _play(fight: Fight, fighter: Fighter, action: Action) -> Refusal | None:
    if action.do == "wait":
        fight.tell(Waited(fighter.id))
    elif action.do == "free":
        fight.ask_ruling(fighter, action.text)
    elif action.do == flight.FLEE:
        flight.flee(fight, fighter)
    elif action.do in manoeuvres.KINDS:
        return manoeuvres.play(fight, fighter, action)
    elif is_hostile(fighter, action):
        return _play_hostile(fight, fighter, action)
    elif not (target := fight.state.find(action.target or fighter.id)):
        return Refusal("no_such_fighter")
    elif action.do == "cast":
        spells.cast(fight, fighter, action.spell, target)
    else:
        remedies.use(fight, fighter, action.item, target)
    return None


def _play_hostile(fight: Fight, fighter: Fighter, action: Action) -> Refusal | None:
    drawn = _drawn_target(fight, fighter)
    target = drawn or fight.aim(fighter, action.target, retarget=fight.state.options.retarget)
    if isinstance(target, Refusal):
        return target
    fighter.last_target = target.id
    if not drawn and (guard := receiver(fight.state, fighter, action, target)) is not target:
        fight.tell(events.Intercepted(guard.id, target.id))
        target = guard
    if action.do == "attack":
        strikes.attack(fight, fighter, target)
    else:
        spells.cast(fight, fighter, action.spell, target, alone=drawn is not None)
    return None


def _drawn_target(fight: Fight, fighter: Fighter) -> Fighter | Refusal | None:
    for effect in effects.borne_by(fighter):
        if effect.draws_target:
            if not (candidates := effect.draws_target(fight.state, fighter)):
                return Refusal("no_target")
            target, roll = fight.draw(candidates)
            fight.tell(events.Diverted(fighter.id, effect.key, target.id, roll))
            return target
    return None
