"""K2 to K4: who acts in a round, and when."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from ..state import Slot
from . import events
from .potential import WINDED, in_points, scores
from .state import Ambush, Fight, Fighter, State

Place = tuple[Fighter, int, int]
"""A fighter, which of its actions this is, and the PA of that action in hundredths."""


def scores_of(state: State, fighter: Fighter) -> tuple[int, ...]:
    """The PA of each action that the fighter's own PA gives it in this round."""
    opening = state.opening if state.opened else None
    if not fighter.stands or (opening and not (isinstance(opening, Ambush) and opening.side == fighter.side)):
        return ()
    return scores(fighter.potential - WINDED * fighter.winded)


def places(state: State, fighters: Iterable[Fighter]) -> list[Place]:
    return [(one, nth, score) for one in fighters for nth, score in enumerate(scores_of(state, one))]


def announce(fight: Fight, earned: list[Place]) -> None:
    earned.sort(key=_rank)
    fight.state.queue = [_slot(fighter.id, nth, score) for fighter, nth, score in earned]
    winded = tuple([fighter.id for fighter, nth, _ in earned if fighter.winded and not nth])
    fight.tell(events.OrderAnnounced(tuple(fight.state.queue), winded))


def remaining(state: State) -> list[Slot]:
    """The queue, where whoever joined or got up since the announcement takes its place by its PA."""
    queue = list(state.queue)
    if not state.opened or state.ended:
        return queue
    placed = {*state.acted, *[slot.fighter for slot in queue]}
    for place in places(state, [one for one in state.fighters if one.id not in placed]):
        fighter, nth, score = place
        ahead = [_rank(_place(state, slot)) < _rank(place) for slot in queue]
        # After the last slot that outranks it, since the GM may have reordered the others.
        index = max((index + 1 for index, outranks in enumerate(ahead) if outranks), default=0)
        queue.insert(index, _slot(fighter.id, nth, score))
    return queue


def count_slots(state: State, fighter: Fighter) -> int:
    """How many actions the fighter has in this round, played or not."""
    placed = state.acted.count(fighter.id) + len(state.places_of(fighter))
    return placed or len(scores_of(state, fighter))


def close(state: State) -> None:
    """K4."""
    state.opening = None
    for fighter in state.fighters:
        fighter.winded, fighter.actions_taken = fighter.actions_taken > 1, 0


def _rank(place: Place) -> tuple[int, int, int]:
    """K2: by PA, then Agility, then roster order."""
    fighter, _, score = place
    return -score, -fighter.profile.agility, fighter.id


@lru_cache(maxsize=1024)
def _slot(fighter_id: int, nth: int, score: int) -> Slot:
    return Slot(fighter_id, nth, str(in_points(score)))


def _place(state: State, slot: Slot) -> Place:
    return state.fighter(slot.fighter), slot.nth, int(Decimal(slot.score or 0).scaleb(2))
