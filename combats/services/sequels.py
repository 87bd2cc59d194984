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
from ..systems.registry import presenter_for
from . import creating, roster, webhooks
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
    survivors = [
        changed(_survivor(history, one), absence=history.seat(one).absence) for one in state.present_or_fled()
    ]
    _fill(sequel, combat, gm, survivors + _reserves(history, state, characters=True))
    sequel.co_gms.set({combat.gm or gm, *combat.co_gms.all()} - {gm})
    creating.configure(sequel, GM(gm), hold_back=combat.hold_back)
    return sequel


@transaction.atomic
def duplicate(combat: Combat, author: GM, title: str, *, characters: bool) -> Combat:
    """Everyone starts whole, from their sheet as it is now. Without `characters`, only the GM's fighters."""
    combat = lock_quietly(combat, author)
    history, state = _read(combat)
    seats = ((fighter, history.seat(fighter)) for fighter in state.present_or_fled())
    recruits = [
        _afresh(history, seat, _next_name(one, seat), one.side, _visibility(one))
        for one, seat in seats
        if characters or not seat.for_player
    ]
    copy = _like(combat, state, author.member, title)
    _fill(copy, combat, author.member, recruits + _reserves(history, state, characters=characters))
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


def _fill(combat: Combat, former: Combat, gm: Member, recruits: list[roster.Recruit]) -> None:
    """Without the characters whose sheets have been retired since."""
    kept = [
        one for one in recruits if not one.for_player or not one.character or roster.may_join(one.character)
    ]
    if combat.version and former.version and combat.version != former.version:
        presenter, versions = presenter_for(combat.system), (former.version, combat.version)
        kept = [
            changed(one, profile=one.profile and presenter.upgraded(one.profile, *versions)) for one in kept
        ]
    roster.add(combat, GM(gm), kept, allow_retired=True)


def _visibility(fighter: Fighter) -> str:
    return roster.VEILED if fighter.veiled else roster.OPEN


def _next_name(fighter: Fighter, seat: Seat) -> str:
    return seat.character.name if seat.character and seat.for_player else name_from_sheet(fighter, seat)


def _afresh(history: History, seat: Seat, name: str, side: str, visibility: str) -> roster.Recruit:
    profile = None
    if not seat.character:  # it may have come wounded from an earlier combat
        profile = history.system.restored(history.read_profile(seat.profiles.earliest("pk")))
    return roster.Recruit(name, side, profile, seat.character, seat.for_player, 1, visibility)


def _reserves(history: History, state: State[Fighter], *, characters: bool) -> list[roster.Recruit]:
    seats = (seat for seat in history.reserves(state) if characters or not seat.for_player)
    return [_afresh(history, seat, seat.reserve_name, seat.side, roster.RESERVE) for seat in seats]


def _survivor(history: History, fighter: Fighter) -> roster.Recruit:
    seat = history.seat(fighter)
    name = _next_name(fighter, seat)
    # A flashback has written nothing to the sheets.
    if seat.character and seat.for_player and not history.combat.flashback:
        return _afresh(history, seat, name, fighter.side, _visibility(fighter))
    profile = replace(
        history.system.carried_on(fighter), sheet_name=seat.character.name if seat.character else ""
    )
    return roster.Recruit(
        name, fighter.side, profile, seat.character, seat.for_player, 1, _visibility(fighter)
    )
