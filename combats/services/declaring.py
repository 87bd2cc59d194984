"""Declarations and stances. Players never conflict with each other."""

from collections.abc import Sequence
from itertools import zip_longest

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils.translation import gettext as _

from rpgcombat.rules import codec, declaring, extra_turns
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.registry import system_named
from rpgcombat.rules.state import Action, Fighter, State

from ..models import Combat, Declaration, Pace, Pause
from ..systems.registry import presenter_for
from . import pacing
from .authors import GM, Player
from .locked import DeclinedError, LockedCombat, declaration_changed, not_allowed, out_of_bounds
from .locking import lock


def why_closed_to_players(combat: Combat, state: State[Fighter]) -> str:
    """Why no player may declare, set a stance or answer now; nothing if they may."""
    return str(_closed_to_players(combat, state) or "")


def why_paused(combat: Combat) -> str:
    """Why no player may answer now, although they may declare; nothing if they may."""
    paused = _("The GM has paused the combat. You can answer once it resumes.")
    return paused if combat.pause == Pause.BY_GM else ""


def why_closed(combat: Combat, state: State[Fighter], fighter: Fighter, *, gm: bool) -> str:
    """Why nothing in this fighter's declaration can be changed now; nothing if it can."""
    return str(_closed(combat, state, fighter, gm=gm) or "")


def why_closed_to_posts(combat: Combat, state: State[Fighter], fighter: Fighter, *, gm: bool) -> str:
    """A post gives a whole declaration, so it comes too late once any of it is played."""
    begun = _already_acted(fighter) if fighter.id in state.acted else ""
    return str(_closed(combat, state, fighter, gm=gm) or begun)


def _closed_to_players(combat: Combat, state: State[Fighter]) -> DeclinedError | None:
    if combat.is_held:
        held = _("The GM is writing up the results. Declarations reopen once they are published.")
        return DeclinedError(held, "held")
    if state.round <= combat.replayed_until:
        replayed = _(
            "This round was undone after its dice had been seen, so only the GM may change its declarations."
        )
        return DeclinedError(replayed, "replayed")
    return None


def _closed(combat: Combat, state: State[Fighter], fighter: Fighter, *, gm: bool) -> DeclinedError | None:
    if state.ended:
        return DeclinedError(_("This combat is over: nothing can change any more."), "ended")
    if not gm and (closed := _closed_to_players(combat, state)):
        return closed
    if fighter.removed:
        return DeclinedError(_("That fighter is not in the combat."), "no_such_fighter")
    if system_named(combat.system).announces_order_in(state) and not state.opened:
        return DeclinedError(_("Declarations open when the GM opens the round."), "not_open")
    if fighter.id in state.acted and state.place_left(fighter) is None:
        return _already_acted(fighter)
    if not gm and _is_committed(combat, state, fighter):
        return DeclinedError(_("The round has begun, so its declarations can no longer change."), "begun")
    return None


def _is_committed(combat: Combat, state: State[Fighter], fighter: Fighter) -> bool:
    """In a duel, nobody reacts to what the round has shown, unless the round is waiting for them."""
    if not (combat.hides_declarations and combat.pace != Pace.TURNS and state.acted):
        return False
    row = Declaration.objects.filter(seat__profiles=fighter.profile_id, round=state.round).first()
    return bool(state.question or (row and row.is_chosen and not row.unfinished))


def _already_acted(fighter: Fighter) -> DeclinedError:
    acted = _("{name} has already acted in this round.").format(name=fighter.name)
    return DeclinedError(acted, "already_acted")


def no_such_turn(fighter: Fighter) -> str:
    return _("{name} has no such turn left in this round.").format(name=fighter.name)


def check_open(write: LockedCombat) -> None:
    """Call it first: while results are held back, any other refusal would tell a player of them."""
    if isinstance(write.author, Player) and (closed := _closed_to_players(write.combat, write.state)):
        raise closed


def declare(
    combat: Combat,
    author: GM | Player,
    fighter_id: int,
    round_number: int,
    actions: Sequence[Action],
    line: str = "",
    *,
    unfinished: bool = False,
    extra: int = 0,
) -> None:
    """No actions withdraws the declaration.

    `line` is that of a post whose question this answers.
    `unfinished`: if there is room for another action, a combat that moves by itself must wait for it.
    `extra`: which of its extra turns they are for, if any.
    """
    with lock(combat, author, by=(GM, Player)) as write:
        check_open(write)
        source = Declaration.Source.GM if isinstance(author, GM) else Declaration.Source.PLAYER
        record(write, fighter_id, round_number, actions, source, line, unfinished=unfinished, extra=extra)


def record(
    write: LockedCombat,
    fighter_id: int,
    round_number: int,
    actions: Sequence[Action],
    source: str,
    line: str,
    *,
    unfinished: bool = False,
    extra: int = 0,
) -> None:
    combat, state, author = write.combat, write.state, write.author
    fighter = write.fighter(fighter_id)
    if round_number != state.round:
        stale = _(
            "This was for round {old}, and we are now in round {new}. Nothing was declared: choose again."
        )
        raise DeclinedError(stale.format(old=round_number, new=state.round), "wrong_round")
    if extra and extra not in extra_turns.left_to(fighter):
        raise DeclinedError(no_such_turn(fighter), "already_acted")
    state = extra_turns.foreseen(write.system, state, fighter_id, extra)
    fighter = state.fighter(fighter_id)
    if closed := _closed(combat, state, fighter, gm=isinstance(author, GM)):
        raise closed

    seat = write.history.seat(fighter)
    rows = Declaration.objects.filter(seat__combat=combat, round=state.round)
    row = rows.filter(seat=seat, extra=extra).first()
    row = row or Declaration(seat=seat, round=state.round, extra=extra, revision=0)
    before = write.history.actions(row)
    _check_change(write, state, fighter, actions, before)
    if isinstance(author, GM) and author.seen is not None and row.revision > author.seen:
        raise declaration_changed()
    has_room = bool(actions) and write.system.has_room(state, fighter, actions)
    row.unfinished = unfinished and has_room and combat.moves_by_itself
    if row.rank is None and not row.unfinished and (not row.source or row.source in Declaration.CHOSEN):
        row.rank = (rows.aggregate(last=Max("rank"))["last"] or 0) + 1
    row.amended |= state.round <= combat.replayed_until and tuple(actions) != before
    row.actions, row.source, row.revision = codec.dump(list(actions)), source, combat.revision
    row.line, row.format = line or row.line, codec.FORMAT
    row.save()
    if seat.for_player and actions:
        pacing.note_a_player(write)
    if seat.for_player and not combat.is_held:
        write.tell_players()


def _check_change(
    write: LockedCombat,
    state: State[Fighter],
    fighter: Fighter,
    actions: Sequence[Action],
    before: Sequence[Action],
) -> None:
    pairs = zip_longest(actions, before, fillvalue=write.system.action_type(do="wait"))
    if any(new != old and state.is_played(fighter, nth) for nth, (new, old) in enumerate(pairs)):
        raise _already_acted(fighter)
    if refusal := declaring.check(write.system, state, fighter, actions, before):
        raise RefusedError(refusal.code, refusal.number)
    if not write.combat.has_gm and any(map(write.system.needs_ruling, actions)):
        raise DeclinedError(_("That needs a ruling, and this fight has no GM."), "needs_a_gm")
    _check_details(write, fighter, [action for action in actions if action not in before])


def _check_details(write: LockedCombat, fighter: Fighter, actions: Sequence[Action]) -> None:
    """Each must fit its field. Some fields are for the GM only, such as a modifier to the roll."""
    details = presenter_for(write.combat.system).details
    offered = details(write.state, fighter, gm=isinstance(write.author, GM))
    for name, detail in details(write.state, fighter, gm=True).items():
        for value in filter(None, (getattr(action, detail.sets or name) for action in actions)):
            if name not in offered:
                raise not_allowed()
            try:
                detail.field.run_validators(value)
            except ValidationError:
                raise out_of_bounds() from None


def set_stance(combat: Combat, author: GM | Player, fighter_id: int, stance: str) -> None:
    with lock(combat, author, by=(GM, Player)) as write:
        check_open(write)
        record_stance(write, fighter_id, stance)


def record_stance(write: LockedCombat, fighter_id: int, stance: str) -> None:
    if stance not in write.system.stances_in(write.state):
        raise RefusedError("no_such_choice")
    seat = write.history.seat(write.fighter(fighter_id))
    seat.stance, seat.stance_revision = stance, write.combat.revision  # this write may yet play the round
    seat.save(update_fields=["stance", "stance_revision"])
    if seat.for_player:
        write.tell_players()
