"""Whom a combat is waiting for, and why. The dashboard, the home page and reminders all read it here."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from rpgcombat.rules.state import Fighter, Plan, State

from .history import History
from .models import Declaration, Pace


class Need(Enum):
    """What must happen next for the combat to move on."""

    NOTHING = auto()  # it is over

    # From players
    ANSWER = auto()
    DECLARATIONS = auto()

    # From the GM
    RULING = auto()  # or an answer that no player may give
    FIGHTERS = auto()
    ENDING = auto()
    OPENING = auto()
    REPLAYING = auto()
    RESOLVING = auto()


@dataclass(frozen=True)
class Awaited:
    """Each tuple holds the ids of fighters that have a player."""

    need: Need
    held: bool
    """Whether the GM must first publish results. The rest then says what comes after that."""
    declared: tuple[int, ...]
    undeclared: tuple[int, ...]
    """Those whose turn is still to come, with nothing declared for it, or a declaration left unfinished."""
    to_declare: tuple[int, ...]
    """`undeclared`, if players are asked to declare. They still are while a question stops the round.

    Turn by turn, in a settled order, only the first of them is asked.
    """
    to_answer: tuple[int, ...]
    unfinished: frozenset[int] = frozenset()
    """Those of `undeclared` who have begun to declare."""
    withdrawn: frozenset[int] = frozenset()
    """Those of `undeclared` whose declaration a GM has taken back. They may believe that they have played."""

    @property
    def holding_up(self) -> tuple[int, ...]:
        """Those without whom the round cannot move on. A reminder names them."""
        return self.to_answer if self.need in (Need.ANSWER, Need.RULING) else self.to_declare


def awaited(history: History, state: State[Fighter], declarations: Mapping[int, Declaration]) -> Awaited:
    """`declarations` are this round's, by seat."""
    system, combat = history.system, history.combat
    players = [one.id for one in state.present() if history.seat(one).for_player and not state.ended]
    standing = [one for one in map(state.fighter, players) if one.stands]
    rows = {
        one.id: row for one in standing if (row := declarations.get(history.seat(one).pk)) and row.is_chosen
    }
    unfinished = {
        one
        for one, row in rows.items()
        if row.unfinished and combat.moves_by_itself and _has_a_turn_left(state, state.fighter(one))
    }
    declared = tuple(one for one in rows if one not in unfinished)
    able = {one.id for one in standing if system.has_room(state, one, ())} - {*declared, *state.acted}
    able |= unfinished
    order = dict.fromkeys(slot.fighter for slot in system.order(state, Plan())) if able else {}
    undeclared = tuple(one for one in order if one in able)

    need = _need_of_the_round(history, state, everyone_declared=not undeclared)
    # With every foe still in reserve, players declare as usual.
    asked = need in (Need.DECLARATIONS, Need.FIGHTERS) and state.round > combat.replayed_until
    to_declare = undeclared if asked else ()
    if combat.pace == Pace.TURNS and not is_order_open(history, state):
        to_declare = to_declare[:1]
    to_answer: tuple[int, ...] = ()
    if state.question:
        choices = system.choices(state) if state.round > combat.replayed_until else []
        to_answer = tuple(dict.fromkeys(one.fighter for one in choices if one.fighter in players))
        need = Need.ANSWER if to_answer else Need.RULING
    emptied = {seat for seat, row in declarations.items() if row.source == row.Source.GM and not row.actions}
    withdrawn = frozenset(one for one in undeclared if history.seat(state.fighter(one)).pk in emptied)
    return Awaited(
        need, combat.is_held, declared, undeclared, to_declare, to_answer, frozenset(unfinished), withdrawn
    )


def _has_a_turn_left(state: State[Fighter], fighter: Fighter) -> bool:
    return fighter.id not in state.acted or state.place_left(fighter) is not None


def is_order_open(history: History, state: State[Fighter]) -> bool:
    """Whether the next to play is simply the next to declare (P3)."""
    is_settled = any(state.fighter(slot.fighter).stands for slot in state.queue)
    return not is_settled and not history.system.announces_order_in(state)


def is_decided(state: State[Fighter]) -> bool:
    """Whether there were several sides, and at most one still stands."""
    return len(state.standing_sides()) < 2 <= len({fighter.side for fighter in state.fighters})


def _need_of_the_round(history: History, state: State[Fighter], *, everyone_declared: bool) -> Need:
    if state.ended:
        return Need.NOTHING
    if len(state.standing_sides()) < 2:
        return Need.ENDING if is_decided(state) else Need.FIGHTERS
    if history.system.announces_order_in(state) and not state.opened:
        return Need.OPENING
    if state.round <= history.combat.replayed_until:
        return Need.REPLAYING
    return Need.RESOLVING if everyone_declared else Need.DECLARATIONS
