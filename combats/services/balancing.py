"""Applying what Balance proposes, and putting it back. It changes seats and fighters, never a sheet."""

from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

from django.utils.translation import gettext as _

from rpgcombat.rules import commands
from rpgcombat.rules.balance import PERCENTS
from rpgcombat.rules.scaling import Rescale

from ..models import PLAYED, Balancing, Combat, Seat, Step, StepKind
from ..naming import without_mark
from ..opposition import Foe, Opposition
from . import lineups, roster
from .authors import GM
from .locked import DeclinedError, LockedCombat, out_of_bounds
from .locking import lock
from .seats import store

T = TypeVar("T")


def has_begun(combat: Combat) -> bool:
    """Even if the turn was undone: its dice have been seen."""
    return combat.steps.filter(kind__in=PLAYED).exists() or combat.is_continuation


def last_change(combat: Combat) -> Balancing | None:
    """The one that `put_back` would take away."""
    return combat.balancings.filter(puts_back=None, put_back_by=None).last()


def apply(combat: Combat, author: GM, lever: str, value: int) -> None:
    """`value` is one of `Goal.values`. The author has seen the revision that was searched."""
    with lock(combat, author, exact=True) as write:
        foes, head = Opposition(write.history, write.state), write.head
        if problem := foes.problem():
            raise DeclinedError(problem, "cannot_balance")
        if lever == "hp" and value in PERCENTS:
            row = _change(write, dict.fromkeys(foes.seats, value), {})
        elif lever == "number" and 0 < value <= len(foes.more):
            row = _add(write, foes.changed_by(value))
        elif lever == "number" and 0 < -value <= len(foes.fewer):
            row = _change(write, {}, {one.seat: False for one in foes.changed_by(value)})
        else:
            raise out_of_bounds()
        _record(write, row, head)


def put_back(combat: Combat, author: GM) -> None:
    with lock(combat, author) as write:
        if not (last := last_change(write.combat)):
            raise DeclinedError(_("There is nothing to put back."), "no_change")
        head = write.head
        row = _change(write, _by_seat(write, last.percents), _by_seat(write, last.presences))
        row.puts_back = last
        _record(write, row, head)


def after_undo(write: LockedCombat, discarded: list[Step]) -> None:
    """The state is back already. Later changes of the reserve alone go too, since they built on these."""
    rows = write.combat.balancings
    first = rows.filter(step__in=discarded).first()
    for row in rows.filter(pk__gte=first.pk).order_by("-pk") if first else ():
        for pk, percent in row.percents.items():
            Seat.objects.filter(pk=pk).update(hp_percent=percent)
        for seat, present in _by_seat(write, row.presences).items():
            if not write.history.fighter_in(seat, write.state):
                Seat.objects.filter(pk=seat.pk).update(reserve=present)
        row.delete()


def _by_seat(write: LockedCombat, stored: Mapping[str, T]) -> dict[Seat, T]:
    return {seat: stored[str(seat.pk)] for seat in write.combat.seats.filter(pk__in=list(stored))}


def _kind(write: LockedCombat) -> StepKind:
    return StepKind.SEVERAL if has_begun(write.combat) else StepKind.BALANCE


def _record(write: LockedCombat, row: Balancing, head: Step) -> None:
    row.combat, row.step = write.combat, None if write.head == head else write.head
    row.save()


def _change(write: LockedCombat, percents: Mapping[Seat, int], presences: Mapping[Seat, bool]) -> Balancing:
    """In one step, or in none if only the reserve changes: a step would tell players that there is one."""
    row, kind = Balancing(), _kind(write)
    changes: list[commands.Command] = []
    for seat, percent in percents.items():
        row.percents[str(seat.pk)] = seat.hp_percent
        Seat.objects.filter(pk=seat.pk).update(hp_percent=percent)
        fighter = write.history.fighter_in(seat, write.state)
        if fighter and (profile := write.system.scaled(fighter.profile, percent)) != fighter.profile:
            stored = store(seat, profile, write.history.form(fighter))
            changes.append(Rescale(fighter.id, profile, stored.pk, told=kind != StepKind.BALANCE))
    for seat, present in presences.items():
        fighter = write.history.fighter_in(seat, write.state)
        row.presences[str(seat.pk)] = not fighter.removed if fighter else seat.reserve
        if not fighter:
            Seat.objects.filter(pk=seat.pk).update(reserve=present)
        elif fighter.removed == present:
            changes.append(commands.Return(fighter.id) if present else commands.Remove(fighter.id))
    if changes:
        write.run(commands.Several(tuple(changes)), kind=kind)
    return row


def _add(write: LockedCombat, models: list[Foe]) -> Balancing:
    counts = Counter(one.seat for one in models)
    foes = list({one.seat: one for one in models}.values())
    recruits = [
        roster.Recruit(
            without_mark(one.name) if one.fighter else one.name,
            one.side if one.fighter else one.seat.side,
            write.system.restored(one.profile),
            one.seat.character,
            count=counts[one.seat],
            visibility=lineups.visibility(one.fighter) if one.fighter else roster.RESERVE,
            with_phases=False,
            hp_percent=one.seat.hp_percent,
        )
        for one in foes
    ]
    added = roster.add_to(write, recruits, allow_retired=True, kind=_kind(write))
    for one, seats in zip(foes, added, strict=True):
        for phase in write.combat.phases.filter(pk__in=one.callers):
            phase.calls.add(*seats)
    return Balancing(presences={str(seat.pk): False for seats in added for seat in seats})
