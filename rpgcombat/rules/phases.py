"""When a phase begins, and what it does. Each begins once, so none can loop."""

import re
from contextlib import suppress
from itertools import count

from . import events, extra_turns
from .fight import AnyFight
from .refusals import RefusedError
from .rollers import GM
from .script import Phase, Role, Script
from .state import MAX_FIGHTERS, Fighter, Profile, State
from .system import AnySystem


def begin_those_due(system: AnySystem, fight: AnyFight, *, opening: bool = False) -> bool:
    """True if any began. None interrupts a turn, and those of a round wait for its `opening`."""
    state, began = fight.state, len(fight.state.fired)
    while not (state.turn or state.ended):
        phase = next((one for one in fight.script if _is_due(state, one, opening=opening)), None)
        if not phase:
            break
        begin(system, fight, phase)
    return len(state.fired) > began


def subject_of(state: State[Fighter], phase: Phase[Profile]) -> Fighter | None:
    return next((one for one in state.fighters if one.profile_id in phase.subject and not one.removed), None)


def is_ready(state: State[Fighter], phase: Phase[Profile]) -> bool:
    """Whether nothing but its own condition keeps it from beginning."""
    if phase.id in state.fired or (phase.after and phase.after not in state.fired):
        return False
    return not phase.subject or subject_of(state, phase) is not None


def _is_due(state: State[Fighter], phase: Phase[Profile], *, opening: bool) -> bool:
    if phase.when == "hand" or not is_ready(state, phase):
        return False
    subject = subject_of(state, phase)
    if phase.when == "round":
        return opening and state.round >= phase.number and (not subject or subject.stands)
    if not subject:
        return False
    if phase.when == "fall":
        return subject.has_fallen
    # A blow that fells it from above the mark skips the phase, unless that would put it back on its feet.
    is_there = subject.stands or (subject.has_fallen and phase.refill)
    return is_there and 100 * subject.hp <= phase.number * subject.profile.max_hp


def awaits_a_wave(state: State[Fighter], script: Script) -> bool:
    """Whether a later round will bring in an enemy of those who stand, with nothing else needed."""
    sides = state.standing_sides()
    waves = (one for one in script if one.when == "round" and not one.subject and is_ready(state, one))
    return bool(sides) and any(role.side not in sides for wave in waves for role in wave.calls)


def begin(system: AnySystem, fight: AnyFight, phase: Phase[Profile]) -> None:
    state, actor, first = fight.state, fight.actor, len(fight.events)
    state.fired, fight.actor = (*state.fired, phase.id), GM
    if subject := subject_of(state, phase):
        _change(system, fight, subject, phase)
    for role in phase.calls:
        _bring_in(system, fight, role)
    fight.events.insert(first, events.PhaseBegan(phase.text, len(fight.events) - first, phase.styled))
    fight.actor = actor


def _change(system: AnySystem, fight: AnyFight, fighter: Fighter, phase: Phase[Profile]) -> None:
    if phase.becomes:
        _transform(system, fight, fighter, phase.becomes)
    health = system.gauges(fighter)[0]
    if phase.refill:
        fight.tell(events.Refilled(fighter.id))
        system.set_gauge(fight, fighter, health.key, health.maximum)
    for change in phase.effects:
        with suppress(RefusedError):  # it is so already, or the fighter cannot bear it
            system.set_effect(fight, fighter, change)


def _transform(system: AnySystem, fight: AnyFight, fighter: Fighter, role: Role[Profile]) -> None:
    """It keeps its health and its effects. Its other gauges and its items are those of what it becomes."""
    name = _new_name(fight.state, fighter, role.name)
    fight.tell(events.Transformed(fighter.id, fighter.name, fighter.profile_id))
    fighter.former_names = tuple(one for one in fighter.names if one != name)
    fighter.name, fighter.profile_id = name, role.profile_id
    fighter.items = dict(role.profile.start.items)
    system.transform(fighter, role.profile)
    for gauge in system.gauges(fighter)[1:]:
        if gauge.key in role.profile.start.gauges:
            system.store_gauge(fighter, gauge.key, role.profile.start.gauges[gauge.key])
    _recast(fight, fighter)


def _recast(fight: AnyFight, fighter: Fighter) -> None:
    """What was planned, or worked out in advance, was for another cast."""
    fight.state.recast += (fighter.id,)
    fight.kept = None
    extra_turns.drop_surplus(fight.state)


def _new_name(state: State[Fighter], fighter: Fighter, base: str) -> str:
    """ "Loup B" becomes "Loup-garou B"."""
    mark = re.fullmatch(rf"{re.escape(fighter.profile.sheet_name)}( [A-Z]{{1,2}})", fighter.name)
    name = base + (mark[1] if mark else "")
    taken = {one.name.casefold() for one in state.fighters if one is not fighter}
    numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(one for one in numbered if one.casefold() not in taken)


def _bring_in(system: AnySystem, fight: AnyFight, role: Role[Profile]) -> None:
    """Two phases may call the same fighter: it enters once."""
    roster = fight.state.fighters
    if len(roster) < MAX_FIGHTERS and not any(one.profile_id == role.profile_id for one in roster):
        fighter = system.enlist(len(roster) + 1, role.name, role.side, role.profile)
        fighter.profile_id, fighter.veiled = role.profile_id, True
        roster.append(fighter)
        _recast(fight, fighter)
        fight.tell(events.Joined(fighter.id))
        system.arrive(fight, fighter)
