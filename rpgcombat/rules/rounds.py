"""The course of a round, the same in every system: open, play each place, close."""

from collections.abc import Callable
from itertools import zip_longest

from . import declaring, extra_turns, phases, tactics
from .events import Amended, RoundOpened
from .fight import AnyFight
from .proposals import propose
from .rollers import GM
from .state import Action, Fighter, Plan, Slot, State
from .system import AnySystem


def open_round(system: AnySystem, fight: AnyFight) -> None:
    fight.state.opened = True
    fight.tell(RoundOpened(fight.state.round))
    if fight.script:
        phases.begin_those_due(system, fight, opening=True)  # first, so that its arrivals get a place
    system.open_round(fight)
    fight.actor = GM
    if fight.state.terms and not system.announces_order_in(fight.state):
        fight.state.queue = _alternating(fight.state, fight.state.terms.sides)
    if fight.script:
        phases.begin_those_due(system, fight)  # an opening can wound


def _alternating(state: State[Fighter], sides: tuple[str, ...]) -> list[Slot]:
    """The sides take turns, and so take turns to begin a round."""
    leading = sides if state.round % 2 else sides[::-1]
    teams = ([one for one in state.present() if one.side == side] for side in leading)
    return [Slot(one.id) for rank in zip_longest(*teams) for one in rank if one]


def order(system: AnySystem, state: State[Fighter], plan: Plan) -> list[Slot]:
    """The places still to be played in this round."""
    return extra_turns.added_to(system.order(state, plan), state)


def play(
    system: AnySystem,
    fight: AnyFight,
    plan: Plan,
    amended: tuple[int, ...] = (),
    before_turn: Callable[[Fighter], None] | None = None,
) -> bool:
    """Play the whole round or one turn of it, until a question stops it. True if the round is over.

    `before_turn` is called for each fighter that stands when its usual place comes, and may add to `plan`.
    """
    state = fight.state
    if not state.opened:
        open_round(system, fight)
    has_bosses = _has_bosses(fight)
    state.queue = order(system, state, plan) if has_bosses else system.order(state, plan)
    played = False
    if state.turn and not state.question:
        actor = fight.actor = state.turn.fighter
        system.resume_turn(fight, plan)
        played = True
        if has_bosses:
            _after_turn(system, fight, plan, actor)
    while state.queue and not state.question:
        if played and ((not state.whole_round and _anyone_left(state)) or (state.terms and _is_won(state))):
            return False
        slot = state.queue[0]
        fighter = state.fighters[slot.fighter - 1]
        stands = fighter.stands
        if before_turn and stands and not slot.extra:
            before_turn(fighter)
        played = played or stands
        if fighter.id in amended and fighter.id not in state.amended:
            state.amended.append(fighter.id)
            fight.tell(Amended(fighter.id))
        fight.actor = fighter.id
        if has_bosses:
            _play_with_bosses(system, fight, fighter, plan)
        else:  # the same, for the simulator's commonest case
            state.acted.append(fighter.id)
            system.play_turn(fight, state.queue.pop(0), plan)
    if state.question or _is_won(state):
        return False
    close_round(system, fight)
    return True


def _has_bosses(fight: AnyFight) -> bool:
    for fighter in fight.state.fighters:
        if fighter.profile.turns > 1 or fighter.profile.tactics == "revenge":
            return True
    return bool(fight.script or fight.state.recast)


def _play_with_bosses(system: AnySystem, fight: AnyFight, fighter: Fighter, plan: Plan) -> None:
    state, slot, own = fight.state, fight.state.queue[0], plan
    if (slot.extra or fighter.id in state.recast) and fighter.stands:
        own = Plan({fighter.id: _actions_now(system, state, slot, plan)}, plan.stances)
    del state.queue[0]
    if slot.extra:
        fighter.extra_turns = slot.extra
        system.renew(fighter)
    else:
        state.acted.append(fighter.id)
    tactics.watch_health(state)
    system.play_turn(fight, slot, own)
    _after_turn(system, fight, plan, fighter.id)


def _actions_now(system: AnySystem, state: State[Fighter], slot: Slot, plan: Plan) -> tuple[Action, ...]:
    """A plan is made before the round. An extra turn, or a fighter that has changed since, may outlive it."""
    ahead = extra_turns.foreseen(system, state, slot.fighter, slot.extra)
    fighter, planned = ahead.fighter(slot.fighter), plan.for_turn(slot.fighter, slot.extra)
    is_proposed, is_recast = (slot.fighter, slot.extra) in plan.proposed, slot.fighter in state.recast
    if is_proposed and is_recast:
        planned = ()
    if not planned or ((is_proposed or is_recast) and declaring.check(system, ahead, fighter, planned)):
        return propose(system, ahead, fighter).actions
    return planned


def _after_turn(system: AnySystem, fight: AnyFight, plan: Plan, actor: int) -> None:
    state = fight.state
    if not state.turn:
        tactics.blame(state, actor)
        if phases.begin_those_due(system, fight):
            state.queue = order(system, state, plan)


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
    state.recast = ()
    for fighter in state.fighters:
        fighter.extra_turns = 0


def open_next_round(system: AnySystem, fight: AnyFight) -> None:
    """An opening can make the dying bleed, so it waits for the GM once the fight is decided (C6)."""
    if len(fight.state.standing_sides()) > 1 or phases.awaits_a_wave(fight.state, fight.script):
        open_round(system, fight)
