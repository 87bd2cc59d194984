"""M3: the order of a round."""

from ..dice import Dice, Roll
from ..state import Slot
from . import events
from .state import Fight, Fighter, State

BASE_FACES = 20


def roll(fight: Fight) -> None:
    order = _rank(fight, [(fighter, ()) for fighter in fight.state.standing()])
    fight.state.queue = [Slot(rank.fighter, 0, str(rank.rolls[0].total)) for rank in order]
    fight.tell(events.InitiativeRolled(tuple(order)))


def _rank(fight: Fight, contenders: list[tuple[Fighter, tuple[Roll, ...]]]) -> list[events.Rank]:
    """Each contender rolls once more; then each tie is wholly settled, the highest first."""
    by_face: dict[int, list[tuple[Fighter, tuple[Roll, ...]]]] = {}
    for fighter, rolls in contenders:
        fight.actor = fighter.id
        rolled = fight.roll(Dice(1, BASE_FACES + fighter.profile.agility), "initiative")
        by_face.setdefault(rolled.faces[0], []).append((fighter, (*rolls, rolled)))
    order: list[events.Rank] = []
    for face in sorted(by_face, reverse=True):
        tied = by_face[face]
        if len(tied) > 1:
            order += _rank(fight, tied)
        else:
            fighter, rolls = tied[0]
            order.append(events.Rank(fighter.id, rolls))
    return order


def still_to_play(state: State) -> list[Slot]:
    """The announced order, then whoever entered or got up since the roll, in roster order."""
    if not state.opened:
        return []
    placed = {*state.acted, *[slot.fighter for slot in state.queue]}
    return state.queue + [Slot(one.id) for one in state.fighters if one.id not in placed and one.stands]
