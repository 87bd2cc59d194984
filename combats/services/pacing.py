"""What a combat does by itself. The lock runs `keep_pace` after every write: see docs/paces.md."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

from django.utils import timezone

from rpgcombat.rules import commands
from rpgcombat.rules.autoplay import best_choice
from rpgcombat.rules.state import Answer, Fighter, State

from .. import deadlines, planning
from ..awaiting import Awaited, Need, is_decided, is_order_open
from ..models import Absence, Declaration, Kind, Pace, Pause
from . import turns
from .authors import Site
from .locked import LockedCombat

SILENT_ROUNDS = 2
MOST_ROUNDS_AT_ONCE = 5
"""A round in which no player can act is played at once. Rules could make that go on for ever."""


@dataclass(frozen=True)
class Overdue:
    """What a deadline found undone. It counts only in that round."""

    round: int
    declarations: frozenset[int] = frozenset()
    answers: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Before:
    """The combat as a write found it."""

    state: State[Fighter]
    pace: str
    on_the_clock: tuple[int, ...]
    """Those for whom the deadline was running."""

    @classmethod
    def of(cls, write: LockedCombat) -> Self:
        combat = write.combat
        return cls(write.state, combat.pace, write.awaited().holding_up if combat.on_the_clock else ())


def keep_pace(write: LockedCombat, before: Before) -> None:
    """Play all that waits for nobody, then set the clock."""
    combat = write.combat
    if combat.pause == Pause.SILENCE and is_decided(write.state):
        combat.pause = ""  # there is nothing left to declare
    if _may_move(write):
        _play_on(write)
        if write.state.question and not (combat.has_gm or combat.gm_called_at or _has_a_default(write)):
            combat.gm_called_at = timezone.now()  # a rule has failed
    was_on_the_clock = combat.on_the_clock
    combat.on_the_clock = _may_move(write) and combat.kind != Kind.TRAINING and _can_time_out(write)
    if combat.on_the_clock and (not was_on_the_clock or _asks_anew(write, before)):
        deadlines.restart(combat)
        write.tell_players()


def play_overdue(write: LockedCombat) -> None:
    """The deadline has passed: play for those who were holding the combat up."""
    combat, now, number = write.combat, write.awaited(), write.state.round
    late = frozenset(now.holding_up)
    declarations = late if now.need is Need.DECLARATIONS else frozenset()
    # Whoever began a declaration is not absent, and is still asked to defend.
    begun = {row.seat_id for row in write.declarations().values() if row.is_chosen}
    present = {one for one in declarations if write.history.seat(write.state.fighter(one)).pk in begun}
    _play_on(write, Overdue(number, declarations, late - present))
    deadlines.restart(combat)
    write.tell_players()
    if write.state.round > number and not write.state.ended:
        rows = Declaration.objects.filter(seat__combat=combat, seat__for_player=True, round=number)
        combat.silent_rounds = 0 if any(row.is_chosen for row in rows) else combat.silent_rounds + 1
        if combat.silent_rounds >= SILENT_ROUNDS:
            combat.pause = Pause.SILENCE


def note_a_player(write: LockedCombat) -> None:
    """Someone has played for a player's fighter, so the combat is not abandoned."""
    write.combat.silent_rounds = 0
    if write.combat.pause == Pause.SILENCE:
        write.combat.pause = ""


def hold_still(write: LockedCombat) -> None:
    """After an undo. If the site played on at once, the GM could never go further back."""
    if _may_move(write) and _next_move(write):
        write.combat.pause = Pause.BY_GM


def end(write: LockedCombat) -> None:
    """A duel or a training. It writes to no sheet: real stakes wait for a GM."""
    write.run(commands.End((), write.history.beaten(write.state)))
    write.publish()
    combat = write.combat
    combat.ended_at, combat.awaits_approval, combat.gm_called_at = timezone.now(), not combat.flashback, None


def _may_move(write: LockedCombat) -> bool:
    combat = write.combat
    return combat.moves_by_itself and not (combat.pause or combat.is_held or combat.ended_at or combat.draft)


def _is_replayed(write: LockedCombat) -> bool:
    """A round that was undone is the GM's to play."""
    return write.state.round <= write.combat.replayed_until


def _can_time_out(write: LockedCombat) -> bool:
    if _is_replayed(write):
        return False
    need = write.awaited().need
    return need in (Need.DECLARATIONS, Need.RESOLVING, Need.OPENING) or _has_a_default(write)


def _has_a_default(write: LockedCombat) -> bool:
    """Whether the round waits for a choice that the site could make."""
    return bool(write.state.question and best_choice(write.system, write.state))


def _asks_anew(write: LockedCombat, before: Before) -> bool:
    """Whether a turn, a question or a fighter has come, or someone else is waited for."""
    now, then = write.state, before.state
    if now is then and write.combat.pace == before.pace:
        return False  # or a player could gain time by withdrawing a declaration
    if (now.opened and not then.opened and not now.acted) or now.question != then.question:
        return True
    if now.acted != then.acted and not is_order_open(write.history, now):  # if it is, all share one deadline
        return True
    newcomers = set(write.awaited().holding_up).difference(before.on_the_clock)
    return bool(newcomers) or len(now.present()) > len(then.present())


def _play_on(write: LockedCombat, overdue: Overdue | None = None) -> None:
    author, write.author = write.author, Site()
    last = write.state.round + MOST_ROUNDS_AT_ONCE
    while move := _next_move(write, overdue, may_play=write.state.round < last):
        move()
    write.author = author


def _next_move(
    write: LockedCombat, overdue: Overdue | None = None, *, may_play: bool = True
) -> Callable[[], None] | None:
    """The step that waits for nobody, if there is one."""
    combat, state, now = write.combat, write.state, write.awaited()
    overdue = overdue if overdue and overdue.round == state.round else None
    if now.need is Need.ENDING and combat.kind != Kind.RUN and not combat.is_held:
        return partial(end, write)
    if _is_replayed(write) or not may_play:
        return None
    if _has_a_default(write) and _nobody_will_answer(write, now, overdue):
        best = Answer(choice=best_choice(write.system, state))
        return partial(turns.play, write, answer=best, by_default=True)
    # The first opening is left to the GM, who may still be adding fighters.
    if now.need is Need.OPENING and (state.round > 1 or combat.kind != Kind.RUN or overdue):
        return partial(write.run, commands.Open())
    if now.need in (Need.DECLARATIONS, Need.RESOLVING) and _is_ready(write, now, overdue):
        return partial(turns.play, write, whole_round=combat.pace == Pace.DECLARED)
    return None


def _nobody_will_answer(write: LockedCombat, now: Awaited, overdue: Overdue | None) -> bool:
    """A player who has missed their turn in this round is not waited for again."""
    if not now.to_answer:
        return bool(overdue) or not write.combat.has_gm
    absent = {seat for seat, row in write.declarations().items() if row.source in Absence.values}
    present = {one for one in now.to_answer if write.history.seat(write.state.fighter(one)).pk not in absent}
    return present <= (overdue.answers if overdue else frozenset())


def _is_ready(write: LockedCombat, now: Awaited, overdue: Overdue | None) -> bool:
    """Whether the round, or turn by turn its next place, can be played."""
    state = write.state
    if not (overdue or state.acted or any(write.history.seat(one).for_player for one in state.standing())):
        return False  # with no player left, a round takes until its deadline
    missing = set(now.undeclared) - (overdue.declarations if overdue else frozenset())
    if not missing or write.combat.pace != Pace.TURNS:
        return not missing
    intents = planning.intents(write.history, state, propose=False)
    order = write.system.order(state, planning.plan_of(intents))
    slot = next(slot for slot in order if state.fighter(slot.fighter).stands)
    intent = intents[slot.fighter]
    if is_order_open(write.history, state):
        row = intent.declaration
        return bool(row and row.is_chosen and row.rank and not row.unfinished)
    if slot.fighter not in missing:
        return True
    # An unfinished declaration will do, if no further action could go in this place.
    played, more = intent.declared, (*intent.declared, write.system.action_type(do="wait"))
    return bool(played) and write.system.played_in(slot, played) == write.system.played_in(slot, more) != ()
