"""All that a new combat takes from an earlier one or from an encounter, and the one way to start it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from typing import Any

from django.db import transaction
from msgspec.structs import replace

from equipment.rulebooks import Rulebook
from equipment.rulesets import RulesetVersion
from rpgcombat.community.look import files
from rpgcombat.community.models import Member
from rpgcombat.rules import codec
from rpgcombat.rules.state import Fighter, State

from ..history import History
from ..models import Combat, Seat
from ..naming import name_from_sheet
from ..systems.registry import presenter_for
from . import creating, phase_copies, roster
from .authors import GM


@dataclass(frozen=True)
class Lineup:
    rulebook: Rulebook
    version: RulesetVersion | None
    """The one that the recruits' profiles are written for."""
    options: dict[str, Any]
    settings: creating.Settings
    notes: str
    recruits: dict[int, roster.Recruit]
    """By the ids of the seats that `phases` refer to."""
    phases: Sequence[phase_copies.AnyPhase]
    rounds_played: int = 0
    banner: str = ""


@transaction.atomic
def start(
    gm: Member,
    title: str,
    lineup: Lineup,
    *,
    draft: bool = False,
    prepare: Callable[[Combat], None] | None = None,
) -> Combat:
    """Without the characters retired since. `prepare` gets the combat before anyone is in it."""
    combat = creating.create_in_any_system(gm, title, lineup.rulebook, lineup.options, **lineup.settings)
    combat.notes, combat.draft = lineup.notes, draft
    combat.save(update_fields=["notes", "draft"])
    if prepare:
        prepare(combat)
    kept = {
        pk: changed(_upgraded(one, lineup.version, combat), with_phases=False)
        for pk, one in lineup.recruits.items()
        if not one.for_player or not one.character or roster.may_join(one.character)
    }
    added = roster.add(combat, GM(gm), list(kept.values()), allow_retired=True)
    seats = {pk: seat for pk, [seat] in zip(kept, added, strict=True)}
    phase_copies.copy(lineup.phases, combat, seats, lineup.rounds_played)
    if picture := files.read(lineup.banner):  # last, since a refusal would leave its file behind
        files.replace(combat, "banner", picture)
        combat.save(update_fields=["banner"])
    return combat


def _upgraded(one: roster.Recruit, former: RulesetVersion | None, combat: Combat) -> roster.Recruit:
    was = one.profile
    if not was or not former or not combat.version or combat.version == former:
        return one
    profile = presenter_for(combat.system).upgraded(was, former, combat.version)
    kept = {name: getattr(was, name) for name in ("turns", "tactics", "favours", "unscaled_hp")}
    return changed(one, profile=replace(profile, **kept))


def like(history: History, state: State[Fighter], recruits: dict[Seat, roster.Recruit]) -> Lineup:
    """These recruits, with the combat's rules, settings, notes, banner and phases."""
    combat = history.combat
    return Lineup(
        combat.rulebook,
        combat.version,
        codec.dump_state(state)["options"],
        creating.Settings(
            pace=combat.pace,
            absence=combat.absence,
            days_a_round=combat.days_a_round,
            flashback=combat.flashback,
        ),
        combat.notes,
        {seat.pk: changed(one, hp_percent=seat.hp_percent) for seat, one in recruits.items()},
        list(combat.phases.prefetch_related("calls")),
        banner=combat.banner,
    )


def afresh(history: History, state: State[Fighter], *, characters: bool) -> Lineup:
    """Everyone is whole, and no phase has begun. Without `characters`, only the GM's fighters."""
    called = set(history.combat.seats.filter(called_by__in=state.fired))
    sides = history.sides_of_adds(state)
    recruits = {}
    for one in state.fighters:
        seat = history.seat(one)
        if seat in called and seat.reserve:
            side = sides.get(seat.pk, seat.side)
            recruits[seat] = whole(history, seat, seat.reserve_name, side, roster.RESERVE)
        elif (one.fled or not one.removed) and (characters or not seat.for_player):
            recruits[seat] = _as_it_came(history, one)
    lineup = like(history, state, recruits | reserves(history, state, characters=characters))
    return _without_strays(lineup)


def _without_strays(lineup: Lineup) -> Lineup:
    """Without the reserve that came with a boss who is left out."""
    callers: dict[int, list[phase_copies.AnyPhase]] = {}
    for row in lineup.phases:
        for seat in row.calls.all():
            callers.setdefault(seat.pk, []).append(row)
    kept = dict(lineup.recruits)
    for pk in sorted(callers.keys() & kept.keys()):  # a caller is seated before those that it calls
        is_stray = all(row.origin_id and row.seat_id not in kept for row in callers[pk])
        if is_stray and kept[pk].visibility == roster.RESERVE:
            del kept[pk]
    return changed(lineup, recruits=kept)


def visibility(fighter: Fighter) -> str:
    return roster.VEILED if fighter.veiled else roster.OPEN


def next_name(history: History, fighter: Fighter) -> str:
    seat, sheet = history.seat(fighter), history.sheet(fighter)
    return sheet.name if sheet and seat.for_player else name_from_sheet(fighter, seat, sheet)


def _as_it_came(history: History, fighter: Fighter) -> roster.Recruit:
    """From before this combat's phases. It may have come from an earlier one already transformed."""
    seat, form = history.seat(fighter), history.form(fighter)
    recruit = whole(history, seat, next_name(history, fighter), fighter.side, visibility(fighter))
    if not form:
        return recruit
    if first := seat.profiles.earliest("pk").form:
        return changed(
            recruit, character=first, profile=None, name=recruit.name if first == form else first.name
        )
    return changed(recruit, name=seat.reserve_name)


def whole(history: History, seat: Seat, name: str, side: str, visibility: str) -> roster.Recruit:
    profile = None
    if not seat.character:  # it may have come wounded from an earlier combat
        profile = history.system.restored(history.read_profile(seat.profiles.earliest("pk")))
    return roster.Recruit(name, side, profile, seat.character, seat.for_player, 1, visibility)


def reserves(history: History, state: State[Fighter], *, characters: bool) -> dict[Seat, roster.Recruit]:
    seats = (seat for seat in history.reserves(state) if characters or not seat.for_player)
    return {seat: whole(history, seat, seat.reserve_name, seat.side, roster.RESERVE) for seat in seats}
