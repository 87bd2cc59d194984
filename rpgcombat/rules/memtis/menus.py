"""M6: the actions to offer a fighter who is queuing its turn."""

from collections.abc import Sequence

from msgspec.structs import replace

from .. import flight
from . import checks
from .state import Action, Fighter, State
from .turns import WAIT

ATTACK, AID, FREE = Action(do="attack"), Action(do="aid"), Action(do="free")
APPROACH, FLEE = Action(do="move"), Action(do=flight.FLEE)


def menu(state: State, fighter: Fighter, before: Sequence[Action]) -> list[Action]:
    """Closing in, finishing off and first aid are shown only when there is somebody to receive them."""
    ahead, profile = checks.after(state, fighter, before), fighter.profile
    fallen = [one for one in state.present() if one.status == "unconscious"]
    beaten = any(one.side != fighter.side for one in fallen)
    apart = any(one.position != ahead.position and not one.dead for one in state.present())
    blows = [
        ATTACK,
        *(Action(do="cast", spell=key) for key, one in profile.spells.items() if not one.defence),
    ]
    items = list(profile.items | fighter.items)
    return [
        *blows,
        *(replace(blow, finish=True) for blow in blows if beaten and aims_at(fighter, blow) == "enemy"),
        *([APPROACH] if apart else []),
        *(Action(do="move", to=ahead.position + step) for step in (-1, 1, 0)),
        *(Action(do="switch", weapon=key) for key in profile.weapons if key != ahead.weapon),
        *(Action(do=do, item=key) for do in ("use", "give") for key in items),
        *([AID] if any(one.dying for one in fallen) else []),
        *([] if before else [WAIT]),
        FREE,
        FLEE,
    ]


def aims_at(fighter: Fighter, action: Action) -> str:
    if action.do == "move" and action.to is None:
        return "enemy"
    if action.do not in checks.AIMED:
        return ""
    if action.do == "cast" and (spell := fighter.profile.spells.get(action.spell)):
        harms = spell.damages or (spell.state and not fighter.profile.states[spell.state].helpful)
        return "enemy" if harms else "friend"
    return "enemy" if action.do == "attack" else "friend"


def has_room(state: State, fighter: Fighter, before: Sequence[Action]) -> bool:
    """Waiting is always open, and ends a queue. Even free spells make no queue longer than a round."""
    if not before:
        return True
    if len(before) >= fighter.profile.actions or any(action.do in ("wait", flight.FLEE) for action in before):
        return False
    return checks.after(state, fighter, before).actions > 0
