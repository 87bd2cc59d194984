"""P28 and P29, the actions that an option adds: guarding an ally, and changing weapon."""

from ..refusals import Refusal
from ..state import Action
from . import effects, events
from .state import Fight, Fighter, State

GUARD, SWITCH = "guard", "switch"
KINDS = (GUARD, SWITCH)


def menu(state: State, fighter: Fighter) -> list[Action]:
    """The `item` of a switch is a spare's key, or nothing for the weapon that the fighter came with."""
    options = state.options
    weapons = ["", *fighter.profile.spares] if options.changing_weapon else []
    switches = [Action(do=SWITCH, item=key) for key in weapons if key != fighter.spare_in_hand]
    return [Action(do=GUARD), *switches] if options.guarding else switches


def why_not(state: State, fighter: Fighter, action: Action) -> Refusal | None:
    if not (state.options.guarding if action.do == GUARD else state.options.changing_weapon):
        return Refusal("unknown_action")
    if action.do == SWITCH:
        if action.item == fighter.spare_in_hand:
            return Refusal("already_in_hand")
        return Refusal("no_such_spare") if action.item and action.item not in fighter.profile.spares else None
    ward = state.find(action.target or fighter.id)
    if ward and (ward is fighter or ward.side != fighter.side):
        return Refusal("not_an_ally")
    return None if ward and ward.stands else Refusal("target_down")


def play(fight: Fight, fighter: Fighter, action: Action) -> Refusal | None:
    if refusal := why_not(fight.state, fighter, action):
        return refusal
    if action.do == GUARD:
        fighter.ward = action.target
        fight.tell(events.GuardBegan(fighter.id, fighter.ward))
    else:
        fighter.spare = action.item
        fight.tell(events.Switched(fighter.id, fighter.armed.weapon.name))
    return None


def receiver(state: State, attacker: Fighter, target: Fighter) -> Fighter:
    """Who takes a blow meant for this target alone: its first guard that can act, or else itself."""
    if state.options.guarding and attacker.side != target.side:
        for guard in state.allies(target):
            if guard.ward == target.id and not any(one.stops_acting for one in effects.borne_by(guard)):
                return guard
    return target
