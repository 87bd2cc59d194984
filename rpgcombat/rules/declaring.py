"""C4 at the time of declaring: what a fighter may queue, at whom, and why not the rest."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from .refusals import Refusal
from .state import Action, Fighter, State
from .system import AnySystem


class Aim(Struct, frozen=True):
    target: int
    usual: bool
    """False for an attack on a friend or a cure for an enemy: allowed, but seldom meant."""
    refusal: Refusal | None
    chance: Fraction | None


class Offer(Struct, frozen=True):
    action: Action
    refusal: Refusal | None
    aims: tuple[Aim, ...] = ()


def check(
    system: AnySystem,
    state: State[Fighter],
    fighter: Fighter,
    actions: Sequence[Action],
    declared: Sequence[Action] = (),
) -> Refusal | None:
    """Why this list of actions cannot be declared in place of `declared`.

    What is kept of `declared`, up to the first new action, is not checked again. Otherwise, of two actions
    that have become impossible, neither could be withdrawn.
    """
    kept = iter(declared)  # `in` uses it up, so each counts once and in its order
    for index, action in enumerate(actions):
        if action not in kept and (refusal := why_not(system, state, fighter, action, actions[:index])):
            return refusal
    return None


def why_not(
    system: AnySystem, state: State[Fighter], fighter: Fighter, action: Action, before: Sequence[Action]
) -> Refusal | None:
    """Why the action cannot follow those `before`. One that was played is past refusing."""
    if not system.has_room(state, fighter, before):
        return Refusal("no_room")
    if state.is_played(fighter, len(before)):
        return None
    if action.target and not state.find(action.target):
        return Refusal("no_such_fighter")
    return system.check(state, fighter, action, before)


def repeated(
    system: AnySystem, state: State[Fighter], fighter: Fighter, former: Sequence[Action]
) -> tuple[Action, ...]:
    """What can be done again of an earlier declaration, without a GM. A fallen enemy gives way to another."""
    again: list[Action] = []
    for action in (system.without_favour(one) for one in former if not system.is_flight(state, one)):
        target = state.find(action.target)
        is_gone = not target or not target.stands
        others = (
            state.enemies(fighter) if is_gone and system.aims_at(state, fighter, action) == "enemy" else []
        )
        for one in (action, *(replace(action, target=other.id) for other in others)):
            if not system.needs_ruling(one) and not why_not(system, state, fighter, one, again):
                again.append(one)
                break
    return tuple(again)


def offers(
    system: AnySystem, state: State[Fighter], fighter: Fighter, before: Sequence[Action] = ()
) -> list[Offer]:
    return [_offer(system, state, fighter, action, before) for action in system.menu(state, fighter, before)]


def _offer(
    system: AnySystem, state: State[Fighter], fighter: Fighter, action: Action, before: Sequence[Action]
) -> Offer:
    meant_for = system.aims_at(state, fighter, action)
    if not meant_for:
        return Offer(action, system.check(state, fighter, action, before))
    aims = []
    for target in state.present():
        aimed = replace(action, target=target.id)
        refusal = system.check(state, fighter, aimed, before)
        usual = (target.side == fighter.side) == (meant_for == "friend")
        aims.append(
            Aim(target.id, usual, refusal, None if refusal else system.chance(state, fighter, aimed, before))
        )
    if any(aim.refusal is None for aim in aims):
        return Offer(action, None, tuple(aims))
    reasons = {aim.refusal for aim in aims if aim.usual} or {aim.refusal for aim in aims}
    return Offer(action, reasons.pop() if len(reasons) == 1 else Refusal("no_target"))
