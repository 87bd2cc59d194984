"""K16: who takes a blow, now or when a declared action's place comes."""

from collections.abc import Collection

from ..state import Slot
from . import order
from .state import Fighter, State


def _guards_of(state: State, attacker: Fighter, target: Fighter) -> list[Fighter]:
    """The attacker's own guard ends as it acts."""
    return [
        one
        for one in state.fighters
        if one.ward == target.id and one.side == target.side and one.stands and one is not attacker
    ]


def receiver(state: State, attacker: Fighter, target: Fighter, ended: Collection[int] = ()) -> Fighter:
    """The target's first guard, or else the target."""
    return next((one for one in _guards_of(state, attacker, target) if one.id not in ended), target)


def playing_first(state: State, attacker: Fighter, target: Fighter, nth: int) -> list[Slot]:
    """The places of the target's guards that come before the attacker's `nth` action."""
    guards = {one.id for one in _guards_of(state, attacker, target)}
    queue = order.remaining(state) if guards else []
    own = (index for index, slot in enumerate(queue) if (slot.fighter, slot.nth) == (attacker.id, nth))
    return [slot for slot in queue[: next(own, 0)] if slot.fighter in guards]


def ends_guard(slot: Slot) -> bool:
    """Whatever was declared. A second action may be declined, which keeps the guard."""
    return not slot.nth


def expected_receiver(state: State, attacker: Fighter, target: Fighter, nth: int) -> Fighter:
    """Who will take the attacker's `nth` action, if those who play first do nothing."""
    ended = [slot.fighter for slot in playing_first(state, attacker, target, nth) if ends_guard(slot)]
    return receiver(state, attacker, target, ended)
