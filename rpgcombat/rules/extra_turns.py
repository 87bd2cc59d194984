"""A fighter with several turns a round. A system is shown each as if it were the fighter's only one."""

from .state import Fighter, Slot, State
from .system import AnySystem


def added_to(slots: list[Slot], state: State[Fighter]) -> list[Slot]:
    """After all that is already placed. Whoever has no usual turn in this round has no other."""
    bosses = [one for one in state.fighters if one.profile.turns > 1 and not one.removed]
    if not bosses:
        return slots
    playing = {*state.acted, *(slot.fighter for slot in slots)}
    due = (Slot(one.id, extra=extra) for one in bosses if one.id in playing for extra in left_to(one))
    return slots + sorted((slot for slot in due if slot not in slots), key=lambda slot: slot.extra)


def drop_surplus(state: State[Fighter]) -> None:
    """After a fighter has been given a new profile, which may have fewer turns."""
    state.queue = [slot for slot in state.queue if slot.extra < state.fighter(slot.fighter).profile.turns]


def left_to(fighter: Fighter) -> range:
    """The numbers of its extra turns that have not begun in this round."""
    return range(fighter.extra_turns + 1, fighter.profile.turns)


def in_sequence(slots: list[Slot]) -> list[Slot]:
    """The same places, in which each fighter's turns come in their own order."""
    own: dict[int, list[Slot]] = {}
    for slot in sorted(slots, key=lambda slot: slot.extra):
        own.setdefault(slot.fighter, []).append(slot)
    return [own[slot.fighter].pop(0) for slot in slots]


def foreseen(system: AnySystem, state: State[Fighter], fighter_id: int, extra: int) -> State[Fighter]:
    """A state in which that turn is the fighter's only one, and is still to come. Declare against it."""
    if not extra:
        return state
    ahead = state.copy()
    ahead.acted = [one for one in state.acted if one != fighter_id]
    ahead.queue = [*(slot for slot in state.queue if slot.fighter != fighter_id), Slot(fighter_id)]
    fighter = ahead.fighter(fighter_id)
    fighter.extra_turns = extra
    system.renew(fighter)
    return ahead
