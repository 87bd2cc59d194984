"""A round's plan: what was declared, and what is proposed for the GM's own fighters."""

from dataclasses import dataclass

from rpgcombat.rules.state import Action, Fighter, Plan, State

from .history import History
from .models import Declaration, Seat


@dataclass(frozen=True)
class Intent:
    """What one fighter will do. With no actions, it waits."""

    fighter: Fighter
    seat: Seat
    declaration: Declaration | None
    actions: tuple[Action, ...]
    reason: str = ""
    """Why these actions are proposed, if they were not declared."""

    @property
    def source(self) -> str:
        if self.reason:
            return Declaration.Source.PROPOSED
        return self.declaration.source if self.declaration and self.actions else ""

    @property
    def declared(self) -> tuple[Action, ...]:
        return () if self.source == Declaration.Source.PROPOSED else self.actions


def intents(
    history: History, state: State[Fighter], *, propose: bool = True, declared: bool = True
) -> dict[int, Intent]:
    """By fighter: those who declared, in that order, then the others in roster order (P3)."""
    rows = Declaration.objects.filter(seat__combat=history.combat, round=state.round)
    by_seat = {row.seat_id: row for row in (rows if declared else ())}
    found = []
    for fighter in state.present():
        seat = history.seat(fighter)
        row = by_seat.get(seat.pk)
        actions, reason = history.actions(row) if row else (), ""
        if any(action.target > len(state.fighters) for action in actions):
            actions = ()  # `state` is an earlier one, from before that target came
        if (
            propose
            and not actions
            and not seat.for_player
            and fighter.stands
            and fighter.id not in state.acted
        ):
            proposal = history.system.propose(state, fighter)
            actions, reason = proposal.actions, proposal.reason
        found.append(Intent(fighter, seat, row, actions, reason))
    return {intent.fighter.id: intent for intent in sorted(found, key=_rank)}


def _rank(intent: Intent) -> float:
    rank = intent.declaration.rank if intent.declaration and intent.declared else None
    return float("inf") if rank is None else rank


def plan_of(intents: dict[int, Intent]) -> Plan:
    return Plan(
        {fighter_id: intent.actions for fighter_id, intent in intents.items()},
        {fighter_id: intent.seat.stance for fighter_id, intent in intents.items() if intent.seat.stance},
    )
