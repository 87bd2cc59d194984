"""Declarations and standing orders. Players never conflict with each other."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Max
from django.utils.translation import gettext as _

from rpgcombat.rules import codec, declaring
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.registry import system_named
from rpgcombat.rules.state import Action, Fighter, State

from ..models import Combat, Declaration, Seat
from .locking import Author, DeclinedError, LockedCombat, lock


def why_closed_to_players(combat: Combat, state: State[Any]) -> str:
    """Why no player may declare, give a standing order or answer now; nothing if they may."""
    if combat.is_held:
        return _("The GM is writing up the results. Declarations reopen once they are published.")
    if state.round <= combat.replayed_until:
        return _(
            "This round was undone after its dice had been seen, so only the GM may change its declarations."
        )
    return ""


def why_closed(combat: Combat, state: State[Any], fighter: Fighter, *, gm: bool) -> str:
    """Why this fighter's declaration cannot be changed now; nothing if it can."""
    if state.ended:
        return _("This combat is over: nothing can change any more.")
    if not gm and (closed := why_closed_to_players(combat, state)):
        return closed
    if fighter.removed:
        return _("That fighter is not in the combat.")
    if system_named(combat.system).announces_order and not state.opened:
        return _("Declarations open when the GM opens the round.")
    if fighter.id in state.acted:
        return _("{name} has already acted in this round.").format(name=fighter.name)
    return ""


def _admit(write: LockedCombat) -> None:
    """Before anything else: while results are held back, any other refusal would tell of them."""
    if write.author.seen is None and (closed := why_closed_to_players(write.combat, write.state)):
        raise DeclinedError(closed)


def declare(
    combat: Combat,
    author: Author,
    fighter_id: int,
    round_number: int,
    actions: Sequence[Action],
    line: str = "",
) -> None:
    """No actions withdraws the declaration. The author is a GM if it has `seen` a revision.

    `line` is that of a post whose question this answers.
    """
    with lock(combat, author) as write:
        _admit(write)
        by_gm = author.seen is not None
        source = Declaration.Source.GM if by_gm else Declaration.Source.PLAYER
        record(write, fighter_id, round_number, actions, source, line)


def record(
    write: LockedCombat, fighter_id: int, round_number: int, actions: Sequence[Action], source: str, line: str
) -> None:
    combat, state, seen = write.combat, write.state, write.author.seen
    fighter = write.fighter(fighter_id)
    if round_number != state.round:
        stale = _(
            "This was for round {old}, and we are now in round {new}. Nothing was declared: choose again."
        )
        raise DeclinedError(stale.format(old=round_number, new=state.round))
    if closed := why_closed(combat, state, fighter, gm=seen is not None):
        raise DeclinedError(closed)
    if refusal := declaring.check(write.system, state, fighter, actions):
        raise RefusedError(refusal.code, refusal.number)

    seat = write.history.seat(fighter)
    rows = Declaration.objects.filter(seat__combat=combat, round=state.round)
    row = rows.filter(seat=seat).first() or Declaration(seat=seat, round=state.round, revision=0)
    if seen is not None and row.revision > seen:
        raise DeclinedError(_("A declaration has just changed, so nothing was done. Check, then retry."))
    if row.rank is None and row.source != Declaration.Source.PROPOSED:
        row.rank = (rows.aggregate(last=Max("rank"))["last"] or 0) + 1
    row.amended |= state.round <= combat.replayed_until and tuple(actions) != codec.load_actions(
        write.system, row.actions
    )
    row.actions, row.source, row.revision = codec.dump(list(actions)), source, combat.revision
    row.line = line or row.line
    row.save()
    if seat.for_player and not combat.is_held:
        write.tell_players()


def set_stance(combat: Combat, author: Author, fighter_id: int, stance: str) -> None:
    with lock(combat, author) as write:
        _admit(write)
        record_stance(write, fighter_id, stance)


def record_stance(write: LockedCombat, fighter_id: int, stance: str) -> None:
    if stance not in write.system.stances:
        raise RefusedError("no_such_choice")
    seat = write.history.seat(write.fighter(fighter_id))
    Seat.objects.filter(pk=seat.pk).update(stance=stance)
    if seat.for_player:
        write.tell_players()
