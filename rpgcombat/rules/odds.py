"""What a fighter's turn would do if it were played now, found by playing it many times."""

from collections.abc import Mapping, Sequence
from math import inf
from time import thread_time

from msgspec import Struct
from msgspec.structs import astuple

from .autoplay import answer_question, copier
from .dice import D6
from .fight import Fight
from .rollers import QuickRoller
from .state import DEAD, A, F, Fighter, Plan, S, Slot, State
from .system import AnySystem, System

SAMPLES = 2000
_WORK = 40_000
"""A crowded combat or a long turn gets fewer samples. Copying a fighter counts 1, and an action 4."""
_SECONDS = 3
"""Of the processor's time. Only a ruleset's heaviest formulas reach it, and so get fewer samples."""
_STAND_IN_HP = 100


class Outcome(Struct):
    """What the turn does to one fighter, over all the samples."""

    damage: float = 0
    """The mean of the HP that it loses, down to 0 or, for the fallen, to death. Negative for healing."""
    touched: float = 0
    """How often its HP change."""
    felled: float = 0
    killed: float = 0
    saved: float = 0
    """How often it stops dying, and lives."""
    revived: float = 0


class Estimate(Struct, frozen=True):
    samples: int
    outcomes: dict[int, Outcome]
    """By fighter."""


def estimate(
    system: System[S, F, A],
    state: S,
    fighter_id: int,
    actions: Sequence[A],
    stances: Mapping[int, str],
    samples: int | None = None,
) -> Estimate:
    """The seed is fixed, so that asking twice gives the same figures."""
    deadline = inf if samples else thread_time() + _SECONDS
    samples = samples or min(SAMPLES, _WORK // (len(state.fighters) + 4 * len(actions)))
    plan = Plan({fighter_id: tuple(actions)}, dict(stances))
    slots = [slot for slot in system.order(state, plan) if not slot.extra]
    while slots and slots[-1].fighter != fighter_id:
        slots = slots[:-1]
    floors = [0 if one.hp > 0 else system.gauges(one)[0].minimum for one in state.fighters]
    fresh, roller = copier(state), QuickRoller(0)
    outcomes = {fighter.id: Outcome() for fighter in state.fighters}
    played = 0
    while not played or (played < samples and thread_time() < deadline):
        played += 1
        fight = Fight(fresh(), roller, explains=False)
        _play_alone(system, fight, slots, plan)
        for before, after, floor in zip(state.fighters, fight.state.fighters, floors, strict=True):
            if after.hp != before.hp or after.status != before.status:
                _count(outcomes[before.id], before, after, floor)
    means = {key: Outcome(*(total / played for total in astuple(sums))) for key, sums in outcomes.items()}
    return Estimate(played, means)


def _count(sums: Outcome, before: Fighter, after: Fighter, floor: int) -> None:
    sums.damage += before.hp - max(after.hp, floor)
    sums.touched += after.hp != before.hp
    sums.felled += before.stands and not after.stands
    sums.killed += before.status != after.status == DEAD
    sums.saved += before.dying and not after.dying and after.status != DEAD
    sums.revived += after.stands and not before.stands


def _play_alone(system: System[S, F, A], fight: Fight[S], slots: list[Slot], plan: Plan) -> None:
    """Someone else's turn may be waiting for an answer: it is set aside."""
    state = fight.state
    state.turn = state.question = None
    for slot in slots:
        if slot.fighter not in plan.actions:
            system.pass_over(state, slot)
            continue
        fight.actor = slot.fighter
        system.play_turn(fight, slot, plan)
        while state.turn:
            if state.question:
                answer_question(system, fight)
            else:
                system.resume_turn(fight, plan)


def without_secrets(system: AnySystem, state: State[Fighter], viewer: int) -> State[Fighter]:
    """A copy in which every other veiled fighter has the same plain sheet and full gauges.

    A blow can reach an open fighter through a veiled one, as under Trouble. Whatever the path, figures
    sampled from this copy cannot depend on what a veil covers.
    """
    public, plain = state.copy(), system.improvise(state, 1, _STAND_IN_HP, D6)
    for fighter in public.fighters:
        if fighter.veiled and fighter.id != viewer:
            system.refit(fighter, plain)
            for gauge in system.gauges(fighter) if fighter.stands else ():
                system.store_gauge(fighter, gauge.key, gauge.maximum)
    return public
