"""A round's plan: what was declared, what is proposed for the GM's own fighters, and what the absent do."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from django.db.models import OuterRef, Subquery

from rpgcombat.rules import declaring, extra_turns, proposals
from rpgcombat.rules.state import Action, Fighter, Plan, State

from .history import History
from .models import Absence, Combat, Declaration, Seat


@dataclass(frozen=True)
class Intent:
    """What one fighter will do. With no actions, it waits."""

    fighter: Fighter
    seat: Seat
    declaration: Declaration | None
    actions: tuple[Action, ...]
    reason: str = ""
    """Why these actions are proposed, if they were not declared."""
    absence: str = ""
    """The `Absence` that they come from, if the fighter's player has declared nothing."""
    extra: int = 0
    """Which of the fighter's extra turns it is for, if any."""
    extras: tuple["Intent", ...] = ()
    """Beside that for the usual turn: those for the extra turns still to come."""

    @property
    def source(self) -> str:
        if self.reason:
            return Declaration.Source.PROPOSED
        if self.absence:
            return self.absence
        return self.declaration.source if self.declaration and self.actions else ""

    @property
    def declared(self) -> tuple[Action, ...]:
        return self.actions if self.source in Declaration.CHOSEN else ()


def intents(
    history: History, state: State[Fighter], *, propose: bool = True, declared: bool = True
) -> dict[int, Intent]:
    """By fighter: those who declared, in that order, then the others in roster order (P3)."""
    rows = Declaration.objects.filter(seat__combat=history.combat, round=state.round)
    by_turn = {(row.seat_id, row.extra): row for row in (rows if declared else ())}
    found, last_chosen = [], cache(partial(_last_chosen, history.combat, state.round))
    for fighter in state.present():
        seat = history.seat(fighter)
        intent = _intent(history, state, fighter, by_turn.get((seat.pk, 0)), 0, propose=propose)
        is_absent = propose and seat.for_player and _is_open(state, intent)
        if is_absent and history.system.has_room(state, fighter, ()):
            actions, absence = _while_absent(history, state, fighter, last_chosen)
            intent = replace(intent, actions=actions, absence=absence)
        if extras := extra_turns.left_to(fighter):
            later = (
                _intent(history, state, fighter, by_turn.get((seat.pk, n)), n, propose=propose)
                for n in extras
            )
            intent = replace(intent, extras=tuple(later))
        found.append(intent)
    return {intent.fighter.id: intent for intent in sorted(found, key=_rank)}


def _intent(
    history: History,
    state: State[Fighter],
    fighter: Fighter,
    row: Declaration | None,
    extra: int,
    *,
    propose: bool,
) -> Intent:
    actions = history.actions(row) if row else ()
    if any(action.target > len(state.fighters) for action in actions):
        actions = ()  # `state` is an earlier one, from before that target came
    if row and row.source == Declaration.Source.PROPOSED and fighter.id in state.recast:
        actions = ()  # it was for what the fighter was before
    absence = row.source if row and row.source in Absence.values else ""
    intent = Intent(fighter, history.seat(fighter), row, actions, absence=absence, extra=extra)
    if not propose or intent.seat.for_player or not _is_open(state, intent):
        return intent
    ahead = extra_turns.foreseen(history.system, state, fighter.id, extra)
    proposal = proposals.propose(history.system, ahead, ahead.fighter(fighter.id))
    return replace(intent, actions=proposal.actions, reason=proposal.reason)


def _is_open(state: State[Fighter], intent: Intent) -> bool:
    """Whether its turn is still to come, with nothing settled for it."""
    fighter = intent.fighter
    is_recast_midway = fighter.id in state.recast and state.place_left(fighter) is not None
    is_to_come = bool(intent.extra) or fighter.id not in state.acted or is_recast_midway
    return is_to_come and fighter.stands and not (intent.actions or intent.absence)


def _while_absent(
    history: History,
    state: State[Fighter],
    fighter: Fighter,
    last_chosen: Callable[[], dict[int, Declaration]],
) -> tuple[tuple[Action, ...], str]:
    """With nothing that it can repeat, a fighter waits."""
    seat = history.seat(fighter)
    actions: tuple[Action, ...] = ()
    absence = seat.absence or history.combat.absence
    if absence == Absence.TACTICS:
        actions = history.system.propose(state, fighter).actions
    elif absence == Absence.REPEAT and (last := last_chosen().get(seat.pk)):
        actions = declaring.repeated(history.system, state, fighter, history.actions(last))
    return actions, absence if actions else Absence.WAIT


def _last_chosen(combat: Combat, before_round: int) -> dict[int, Declaration]:
    """By seat, in one query."""
    own = Declaration.objects.filter(
        seat=OuterRef("pk"), round__lt=before_round, source__in=Declaration.CHOSEN
    )
    newest = Subquery(own.exclude(actions=[]).order_by("-round").values("pk")[:1])
    found = combat.seats.filter(for_player=True).annotate(newest=newest).values("newest")
    return {row.seat_id: row for row in Declaration.objects.filter(pk__in=found)}


def _rank(intent: Intent) -> float:
    rank = intent.declaration.rank if intent.declaration and intent.declared else None
    return float("inf") if rank is None else rank


def plan_of(intents: dict[int, Intent]) -> Plan:
    return Plan(
        {fighter_id: intent.actions for fighter_id, intent in intents.items()},
        {fighter_id: intent.seat.stance for fighter_id, intent in intents.items() if intent.seat.stance},
        {
            key: {one.extra: one.actions for one in intent.extras}
            for key, intent in intents.items()
            if intent.extras
        },
        tuple(
            (one.fighter.id, one.extra)
            for one in every_turn(intents)
            if one.source == Declaration.Source.PROPOSED
        ),
    )


def every_turn(intents: dict[int, Intent]) -> list[Intent]:
    return [one for intent in intents.values() for one in (intent, *intent.extras)]
