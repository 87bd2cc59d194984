"""Copying phases into a combat: from a monster's sheet, or from another combat or an encounter."""

from collections.abc import Collection, Iterable, Mapping
from hashlib import sha256
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from characters.models import Character, Phase
from characters.models.phases import When

from ..models import Combat, CombatPhase, Encounter, EncounterPhase, Seat
from ..models.phases import MAX_PHASES
from .locked import DeclinedError, LockedCombat
from .seats import check_room, profile_now, store

AnyPhase = CombatPhase | EncounterPhase


def check_phase_room(combat: Combat) -> None:
    if combat.phases.count() >= MAX_PHASES:
        raise DeclinedError(
            _("A combat holds at most {number} phases.").format(number=MAX_PHASES), "too_many_phases"
        )


def from_sheet(
    write: LockedCombat,
    seat: Seat,
    sheet: Character,
    after: CombatPhase | None = None,
    ancestors: Collection[int] = (),
) -> None:
    """With those of all that they turn it into or bring in.

    A phase is never copied under itself, one of its `ancestors`. So two monsters may turn into each other,
    and one may call its own kind, and the copying still ends.
    """
    for phase in sheet.phases.exclude(pk__in=ancestors).select_related("becomes"):
        check_phase_room(write.combat)
        row = write.combat.phases.create(
            seat=seat, after=after, origin=phase, copied_as=_fingerprint(phase), **phase.common_fields()
        )
        _reserve_the_called(write, row, phase, (*ancestors, phase.pk))
        if phase.becomes:
            profile_now(phase.becomes, write.combat.version)  # refused now rather than in mid-fight
            from_sheet(write, seat, phase.becomes, row, (*ancestors, phase.pk))


def _reserve_the_called(
    write: LockedCombat, row: CombatPhase, phase: Phase, ancestors: tuple[int, ...]
) -> None:
    assert row.seat
    for summons in phase.summons.select_related("monster"):
        monster = summons.monster
        profile = profile_now(monster, write.combat.version)
        check_room(write, summons.count)
        seats = [
            write.combat.seats.create(
                character=monster,
                for_player=False,
                reserve=True,
                name=monster.name,
                side=row.seat.side,
                hp_percent=row.seat.hp_percent,
            )
            for _copy in range(summons.count)
        ]
        row.calls.add(*seats)
        for seat in seats:
            store(seat, profile)
            from_sheet(write, seat, monster, None, ancestors)


def follow_sheet(write: LockedCombat, seat: Seat, sheet: Character) -> bool:
    """Take again the sheet's phases that have not begun. True if that changes any."""
    fired = seat.phases.filter(pk__in=write.state.fired)
    begun = {one.origin_id for one in fired if one.origin_id}
    wanted = list(sheet.phases.exclude(pk__in=begun))
    lost_by_its_sheet = Q(origin=None) & ~Q(copied_as="")
    copies = list(
        seat.phases.filter(Q(origin__monster=sheet) | lost_by_its_sheet).exclude(pk__in=write.state.fired)
    )
    copies = [one for one in copies if not one.after_id or one.after_id in write.state.fired]
    if [(one.pk, _fingerprint(one)) for one in wanted] == [(one.origin_id, one.copied_as) for one in copies]:
        return False
    for row in copies:
        delete(write, row)
    from_sheet(write, seat, sheet, fired.filter(becomes=sheet).last(), begun)
    return True


def _fingerprint(phase: Phase) -> str:
    """A copy cannot be compared itself: Balance changes whom it calls, and a continuation its round."""
    fields = phase.common_fields() | {"becomes": phase.becomes_id}
    if not phase.styled:
        del fields["styled"]  # as in the fingerprints of earlier releases
    called = phase.summons.order_by("pk").values_list("monster", "count")
    return sha256(repr((fields, list(called))).encode()).hexdigest()[:16]


def delete(write: LockedCombat, row: CombatPhase) -> None:
    """With the phases that follow it. Those that a sheet had put in reserve for it leave too."""
    for following in row.following.all():
        delete(write, following)
    waiting = set(write.history.reserves(write.state)) if row.origin_id or row.copied_as else set()
    for seat in row.calls.all():
        if seat in waiting and seat.called_by.count() == 1:
            dismiss(write, seat)
    row.delete()


def dismiss(write: LockedCombat, seat: Seat) -> None:
    """Out of the reserve. The seat stays, unused: an undone step may refer to its profile."""
    Seat.objects.filter(pk=seat.pk).update(reserve=False)
    for row in seat.phases.filter(after=None):
        delete(write, row)


def copy(
    rows: Iterable[AnyPhase],
    into: Combat | Encounter,
    seats: Mapping[int, Any],
    rounds_played: int = 0,
) -> None:
    """`seats` gives those of `into`, by the ids of the former. The phases of any other seat are left out."""
    copies: dict[int | None, Any] = {}
    for row in rows:
        if row.seat_id and row.seat_id not in seats:
            continue
        fields = row.common_fields()
        if row.when == When.ROUND:
            fields["number"] = max(row.number - rounds_played, 1)
        copies[row.pk] = into.phases.create(
            seat=seats.get(row.seat_id or 0),
            after=copies.get(row.after_id),
            origin_id=row.origin_id,
            copied_as=row.copied_as,
            **fields,
        )
        copies[row.pk].calls.set(seats[seat.pk] for seat in row.calls.all() if seat.pk in seats)
