"""The GM prepares a combat's phases, and begins one by hand. Preparing makes no step."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from characters.models.phases import MAX_TEXT, When
from characters.services.deleting import keep_from_deletion
from rpgcombat.rules.commands import BeginPhase

from ..models import Combat, CombatPhase, Seat
from . import phase_copies
from .authors import GM
from .locked import DeclinedError, LockedCombat, out_of_bounds
from .locking import lock
from .seats import profile_now


def save(
    combat: Combat,
    author: GM,
    fields: Mapping[str, Any],
    seat: Seat | None = None,
    calls: Sequence[Seat] = (),
    phase_id: int | None = None,
) -> CombatPhase:
    """`fields` are those of `PhaseFields`. With no `seat`, it is a phase of the whole combat."""
    with lock(combat, author) as write:
        return save_in(write, fields, seat, calls, phase_id)


def save_in(
    write: LockedCombat,
    fields: Mapping[str, Any],
    seat: Seat | None = None,
    calls: Sequence[Seat] = (),
    phase_id: int | None = None,
) -> CombatPhase:
    if not phase_id:
        phase_copies.check_phase_room(write.combat)
    row = _still_ahead(write, phase_id) if phase_id else CombatPhase(combat=write.combat)
    was = (row.seat_id, row.becomes_id)
    for name, value in {**fields, "seat": seat, "copied_as": ""}.items():
        setattr(row, name, value)
    if was[0] != row.seat_id:
        row.after = row.origin = None
    _check(write, row, calls)
    row.save()
    row.calls.set(calls)
    if was != (row.seat_id, row.becomes_id):
        for following in row.following.all():
            phase_copies.delete(write, following)
        if row.seat and row.becomes:
            phase_copies.from_sheet(write, row.seat, row.becomes, row)
    return row


def _check(write: LockedCombat, row: CombatPhase, calls: Sequence[Seat]) -> None:
    needs_a_fighter = (
        row.when in (When.HP, When.FALL) or row.becomes or row.refill or row.put_on or row.take_off
    )
    is_foreign = row.seat and row.seat.combat_id != write.combat.pk
    if (
        row.when not in When.values
        or len(row.text) > MAX_TEXT
        or is_foreign
        or (needs_a_fighter and not row.seat)
    ):
        raise out_of_bounds()
    waiting = write.history.reserves(write.state)
    if any(one.for_player or one not in waiting for one in calls):
        raise DeclinedError(_("That fighter is no longer in reserve."), "not_in_reserve")
    if row.becomes:
        keep_from_deletion([row.becomes.pk])
        is_fit = row.becomes.is_monster and row.becomes.rulebook == write.combat.rulebook
        if not is_fit or (row.seat and row.seat.for_player):
            raise out_of_bounds()
        profile_now(row.becomes, write.combat.version)


def _still_ahead(write: LockedCombat, phase_id: int) -> CombatPhase:
    if not (row := write.combat.phases.filter(pk=phase_id).first()):
        raise DeclinedError(_("That phase has been deleted."), "no_such_phase")
    if row.pk in write.state.fired:
        raise DeclinedError(_("That phase has already begun."), "phase_begun")
    return row


def delete(combat: Combat, author: GM, phase_id: int) -> None:
    with lock(combat, author) as write:
        phase_copies.delete(write, _still_ahead(write, phase_id))


def begin(combat: Combat, author: GM, phase_id: int) -> None:
    with lock(combat, author) as write:
        if becomes := _still_ahead(write, phase_id).becomes:
            profile_now(becomes, write.combat.version)
        write.run(BeginPhase(phase_id))
