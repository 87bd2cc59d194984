"""New combats made from an old one: its continuation, or the same encounter afresh.

Both start on the newest version of a ruleset, as any new combat does.
"""

from dataclasses import replace as changed
from functools import partial

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _
from msgspec.structs import replace

from rpgcombat.community.models import Forum, Member
from rpgcombat.rules.state import Fighter, State

from ..history import History
from ..live.announcements import announce_on_commit
from ..models import Combat
from ..scripts import phases_ahead
from . import creating, lineups, roster, webhooks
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
    survivors = {
        history.seat(one): changed(_survivor(history, one), absence=history.seat(one).absence)
        for one in state.present_or_fled()
    }
    lineup = lineups.like(history, state, survivors | lineups.reserves(history, state, characters=True))
    lineup.settings["topic_url"] = combat.topic_url
    ahead = changed(lineup, phases=phases_ahead(history, state), rounds_played=state.round - 1)
    sequel = lineups.start(gm, title, ahead, prepare=partial(webhooks.pass_on, combat))
    sequel.co_gms.set({combat.gm or gm, *combat.co_gms.all()} - {gm})
    creating.configure(sequel, GM(gm), hold_back=combat.hold_back)
    return sequel


@transaction.atomic
def duplicate(combat: Combat, author: GM, title: str, *, characters: bool) -> Combat:
    """Everyone starts whole, from their sheet as it is now. Without `characters`, only the GM's fighters."""
    combat = lock_quietly(combat, author)
    return lineups.start(author.member, title, lineups.afresh(*_read(combat), characters=characters))


def _survivor(history: History, fighter: Fighter) -> roster.Recruit:
    seat, sheet, name = history.seat(fighter), history.sheet(fighter), lineups.next_name(history, fighter)
    # A flashback has written nothing to the sheets.
    if seat.character and seat.for_player and not history.combat.flashback:
        return lineups.whole(history, seat, name, fighter.side, lineups.visibility(fighter))
    profile = replace(history.system.carried_on(fighter), sheet_name=sheet.name if sheet else "")
    return roster.Recruit(
        name,
        fighter.side,
        profile,
        seat.character,
        seat.for_player,
        1,
        lineups.visibility(fighter),
        form=history.form(fighter),
    )
