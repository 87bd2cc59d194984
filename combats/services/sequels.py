"""New combats made from an old one: its continuation, or the same encounter afresh.

Both start on the newest version of a ruleset, as any new combat does.
"""

from dataclasses import replace as changed

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _
from msgspec.structs import replace

from rpgcombat.community.models import Forum, Member
from rpgcombat.rules import codec
from rpgcombat.rules.state import Fighter, State

from ..history import History
from ..live.announcements import announce_on_commit
from ..models import Combat, Seat
from ..naming import name_from_sheet
from ..scripts import phases_ahead
from ..systems.registry import presenter_for
from . import creating, phase_copies, roster, webhooks
from .authors import GM
from .locked import DeclinedError
from .locking import lock_quietly


@transaction.atomic
def carry_on(combat: Combat, author: GM) -> Combat:
    """Characters come from their sheets as they are now; the others, as the combat left them. Made once."""
    combat = lock_quietly(combat, author)
    if not combat.ended_at:
        raise DeclinedError(_("End this combat first."), "not_ended")
    if combat.awaits_approval:  # its characters would start from sheets that lack this duel
        raise DeclinedError(_("Approve or refuse this duel's stakes first."), "stakes_undecided")
    if not combat.sequel:
        combat.sequel = _sequel(*_read(combat), author.member)
        combat.public_revision += 1  # players' open pages lead to it
        combat.save(update_fields=["sequel", "public_revision"])
        announce_on_commit(combat.pk)
    return combat.sequel


def _read(combat: Combat) -> tuple[History, State[Fighter]]:
    assert combat.head
    history = History(combat)
    return history, history.state(combat.head)


def _sequel(history: History, state: State[Fighter], gm: Member) -> Combat:
    combat = history.combat
    with translation.override(Forum.current().language):
        title = _("{title} (continued)").format(title=combat.title[:100])
    sequel = _like(combat, state, gm, title, topic_url=combat.topic_url)
    webhooks.pass_on(combat, sequel)
    survivors = {
        history.seat(one): changed(_survivor(history, one), absence=history.seat(one).absence)
        for one in state.present_or_fled()
    }
    seats = _fill(sequel, combat, gm, survivors | _reserves(history, state, characters=True))
    phase_copies.from_combat(sequel, phases_ahead(history, state), seats, state.round - 1)
    sequel.co_gms.set({combat.gm or gm, *combat.co_gms.all()} - {gm})
    creating.configure(sequel, GM(gm), hold_back=combat.hold_back)
    return sequel


@transaction.atomic
def duplicate(combat: Combat, author: GM, title: str, *, characters: bool) -> Combat:
    """Everyone starts whole, from their sheet as it is now. Without `characters`, only the GM's fighters."""
    combat = lock_quietly(combat, author)
    history, state = _read(combat)
    called = set(combat.seats.filter(called_by__in=state.fired))
    seated = ((one, history.seat(one)) for one in state.fighters)
    recruits = {
        seat: _afresh(history, seat, seat.reserve_name, seat.side, roster.RESERVE)
        if seat in called
        else _afresh(history, seat, _first_name(history, one), one.side, _visibility(one))
        for one, seat in seated
        if seat in called or ((one.fled or not one.removed) and (characters or not seat.for_player))
    }
    copy = _like(combat, state, author.member, title)
    seats = _fill(copy, combat, author.member, recruits | _reserves(history, state, characters=characters))
    phase_copies.from_combat(copy, combat.phases.prefetch_related("calls"), seats)
    return copy


def _like(combat: Combat, state: State[Fighter], gm: Member, title: str, topic_url: str = "") -> Combat:
    return creating.create_in_any_system(
        gm,
        title,
        combat.rulebook,
        codec.dump_state(state)["options"],
        topic_url=topic_url,
        pace=combat.pace,
        absence=combat.absence,
        days_a_round=combat.days_a_round,
        flashback=combat.flashback,
    )


def _fill(
    combat: Combat, former: Combat, gm: Member, recruits: dict[Seat, roster.Recruit]
) -> dict[int, Seat]:
    """Without the characters retired since. Returns the new seats, by the ids of the former."""
    kept = {
        seat.pk: changed(one, with_phases=False)
        for seat, one in recruits.items()
        if not one.for_player or not one.character or roster.may_join(one.character)
    }
    if combat.version and former.version and combat.version != former.version:
        presenter, versions = presenter_for(combat.system), (former.version, combat.version)
        for pk, one in kept.items():
            if was := one.profile:
                upgraded = presenter.upgraded(was, *versions)
                profile = replace(upgraded, turns=was.turns, tactics=was.tactics, favours=was.favours)
                kept[pk] = changed(one, profile=profile)
    seats = roster.add(combat, GM(gm), list(kept.values()), allow_retired=True)
    return {pk: seat for pk, [seat] in zip(kept, seats, strict=True)}


def _visibility(fighter: Fighter) -> str:
    return roster.VEILED if fighter.veiled else roster.OPEN


def _next_name(history: History, fighter: Fighter) -> str:
    seat, sheet = history.seat(fighter), history.sheet(fighter)
    return sheet.name if sheet and seat.for_player else name_from_sheet(fighter, seat, sheet)


def _first_name(history: History, fighter: Fighter) -> str:
    """From before any phase turned it into something else."""
    return history.seat(fighter).reserve_name if history.form(fighter) else _next_name(history, fighter)


def _afresh(history: History, seat: Seat, name: str, side: str, visibility: str) -> roster.Recruit:
    profile = None
    if not seat.character:  # it may have come wounded from an earlier combat
        profile = history.system.restored(history.read_profile(seat.profiles.earliest("pk")))
    return roster.Recruit(name, side, profile, seat.character, seat.for_player, 1, visibility)


def _reserves(history: History, state: State[Fighter], *, characters: bool) -> dict[Seat, roster.Recruit]:
    seats = (seat for seat in history.reserves(state) if characters or not seat.for_player)
    return {seat: _afresh(history, seat, seat.reserve_name, seat.side, roster.RESERVE) for seat in seats}


def _survivor(history: History, fighter: Fighter) -> roster.Recruit:
    seat, sheet, name = history.seat(fighter), history.sheet(fighter), _next_name(history, fighter)
    # A flashback has written nothing to the sheets.
    if seat.character and seat.for_player and not history.combat.flashback:
        return _afresh(history, seat, name, fighter.side, _visibility(fighter))
    profile = replace(history.system.carried_on(fighter), sheet_name=sheet.name if sheet else "")
    return roster.Recruit(
        name,
        fighter.side,
        profile,
        seat.character,
        seat.for_player,
        1,
        _visibility(fighter),
        form=history.form(fighter),
    )
