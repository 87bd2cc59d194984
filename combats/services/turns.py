"""Plays turns of a locked combat, for its GM, for a player who answers, or for its pace."""

from rpgcombat.rules import codec, commands
from rpgcombat.rules.state import Answer

from .. import planning
from ..models import PLAYED, Absence, Declaration, Pace, StepKind, StoredPlan
from .locked import LockedCombat


def play(
    write: LockedCombat, *, whole_round: bool = True, answer: Answer | None = None, by_default: bool = False
) -> None:
    """`by_default`: nobody gave the `answer`."""
    combat, state = write.combat, write.state
    intents = planning.intents(write.history, state)
    # Where the GM sets the pace, a fighter that simply waits needs no remark.
    absent = {
        key: one.absence
        for key, one in intents.items()
        if one.absence and (one.absence != Absence.WAIT or combat.moves_by_itself)
    }
    plan = planning.plan_of(intents)
    choice = (state.question.fighter, answer.choice) if answer and answer.choice and state.question else None
    every_turn = planning.every_turn(intents)
    amended = {one.fighter.id for one in every_turn if one.declaration and one.declaration.amended}
    answer_amended = False
    if state.round <= write.combat.replayed_until:
        played = write.combat.steps.filter(kind__in=PLAYED, round=state.round)
        earlier = [write.history.plan(step) for step in played.only("combat", "format", "plan")]
        stances = earlier[0].stances if earlier else {}
        amended |= {key for key in intents if stances.get(key) != plan.stances.get(key)}
        answer_amended = choice is not None and all(one.choice != choice for one in earlier)
    write.run(
        commands.Play(
            plan,
            whole_round,
            answer,
            tuple(amended),
            answer_amended,
            absent,
            answer_is_default=by_default,
            order_stays_open=combat.pace == Pace.TURNS and not write.system.announces_order_in(state),
        ),
        kind=StepKind.ROUND if whole_round and answer is None and not state.acted else StepKind.PLAY,
        plan=StoredPlan(plan.actions, plan.stances, choice, plan.extras),
    )
    # An absent player may still declare until their turn comes.
    gone_by = [key for key in absent if write.state.round > state.round or key in write.state.acted]
    proposed = [one for one in every_turn if one.reason and one.fighter.id not in state.recast]
    _keep(write, state.round, proposed + [intents[key] for key in gone_by])


def _keep(write: LockedCombat, round_number: int, undeclared: list[planning.Intent]) -> None:
    """Stored, so that playing step by step, or again after an undo, changes none of them."""
    Declaration.objects.bulk_create(
        [
            Declaration(
                seat=intent.seat,
                round=round_number,
                extra=intent.extra,
                source=intent.source,
                actions=codec.dump(list(intent.actions)),
                revision=write.combat.revision,
            )
            for intent in undeclared
        ],
        update_conflicts=True,
        unique_fields=["seat", "round", "extra"],
        update_fields=["source", "format", "actions", "revision"],
    )
