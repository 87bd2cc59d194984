"""The course of a round, the same in every system: open, play each place, close."""

from collections.abc import Callable
from itertools import zip_longest

from .events import Amended, RoundOpened
from .fight import AnyFight
from .rollers import GM
from .state import Fighter, Plan, Slot, State
from .system import AnySystem


def open_round(system: AnySystem, fight: AnyFight) -> None:
    fight.state.opened = True
    fight.tell(RoundOpened(fight.state.round))
    system.open_round(fight)
    fight.actor = GM
    if fight.state.terms and not system.announces_order_in(fight.state):
        fight.state.queue = _alternating(fight.state, fight.state.terms.sides)


def _alternating(state: State[Fighter], sides: tuple[str, ...]) -> list[Slot]:
    """The sides take turns, and so take turns to begin a round."""
    leading = sides if state.round % 2 else sides[::-1]
    teams = ([one for one in state.present() if one.side == side] for side in leading)
    return [Slot(one.id) for rank in zip_longest(*teams) for one in rank if one]


def play(
    system: AnySystem,
    fight: AnyFight,
    plan: Plan,
    amended: tuple[int, ...] = (),
    before_turn: Callable[[Fighter], None] | None = None,
) -> bool:
    """Play the whole round or one turn of it, until a question stops it. True if the round is over.

    `before_turn` is called for each fighter that stands when its place comes, and may add to `plan`.
    """
    state = fight.state
    if not state.opened:
        open_round(system, fight)
    state.queue = system.order(state, plan)
    played = False
    if state.turn and not state.question:
        fight.actor = state.turn.fighter
        system.resume_turn(fight, plan)
        played = True
    while state.queue and not state.question:
        if played and ((not state.whole_round and _anyone_left(state)) or _is_won(state)):
            return False
        fighter = state.fighters[state.queue[0].fighter - 1]
        stands = fighter.stands
        if before_turn and stands:
            before_turn(fighter)
        slot = state.queue.pop(0)
        played = played or stands
        if fighter.id in amended and fighter.id not in state.amended:
            state.amended.append(fighter.id)
            fight.tell(Amended(fighter.id))
        state.acted.append(fighter.id)
        fight.actor = fighter.id
        system.play_turn(fight, slot, plan)
    if state.question or _is_won(state):
        return False
    close_round(system, fight)
    return True


def _is_won(state: State[Fighter]) -> bool:
    return state.terms is not None and len(state.standing_sides()) < 2


def _anyone_left(state: State[Fighter]) -> bool:
    return any(state.fighter(slot.fighter).stands for slot in state.queue)


def close_round(system: AnySystem, fight: AnyFight) -> None:
    fight.actor = GM
    system.close_round(fight)
    state = fight.state
    state.round += 1
    state.opened = state.whole_round = False
    state.queue, state.acted, state.amended, state.rolls = [], [], [], {}


def open_next_round(system: AnySystem, fight: AnyFight) -> None:
    """An opening can make the dying bleed, so it waits for the GM once the fight is decided (C6)."""
    if len(fight.state.standing_sides()) > 1:
        open_round(system, fight)
