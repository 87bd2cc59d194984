"""Resolving a round, answering what it asks, and the GM's last word."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from rpgcombat.rules import codec, commands
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.state import Answer

from .. import planning
from ..models import Combat, Declaration
from .declaring import why_closed_to_players
from .locking import Author, DeclinedError, LockedCombat, lock
from .undoing import PLAYED


def decide(combat: Combat, author: Author, command: commands.Command) -> None:
    """C7: any command that needs no plan."""
    with lock(combat, author) as write:
        write.run(command)


def resolve(combat: Combat, author: Author, *, whole_round: bool = True) -> None:
    with lock(combat, author, exact=True) as write:
        if write.system.announces_order and not write.state.opened:
            raise DeclinedError(_("Open the round first."))
        _play(write, whole_round=whole_round)


def answer(combat: Combat, author: Author, given: Answer) -> None:
    """The GM may answer for anyone."""
    with lock(combat, author) as write:
        _play(write, answer=given)


def choose(combat: Combat, author: Author, fighter_id: int, step_number: int, choice: str) -> None:
    """A player's answer to the question that step `step_number` asked."""
    with lock(combat, author) as write:
        if closed := why_closed_to_players(write.combat, write.state):
            raise DeclinedError(closed)
        if write.head.number != step_number:
            raise DeclinedError(_("That question is no longer open."))
        if not any(
            one.key == choice and one.fighter == fighter_id for one in write.system.choices(write.state)
        ):
            raise RefusedError("no_such_choice")
        _play(write, answer=Answer(choice=choice))


def publish(combat: Combat, author: Author) -> None:
    with lock(combat, author) as write:
        if not write.combat.is_held:
            raise DeclinedError(_("Everything is already published."))
        write.publish()


def reorder(combat: Combat, author: Author, order: Sequence[int]) -> None:
    """`order` indexes the places still to be played. Those left out, of the fallen, go last."""
    with lock(combat, author, exact=True) as write:
        plan = planning.plan_of(planning.intents(write.history, write.state))
        if list(order) == sorted(order) and len(set(order)) == len(order):
            raise RefusedError("no_change")
        rest = (index for index in range(len(write.system.order(write.state, plan))) if index not in order)
        write.run(commands.Reorder(plan, (*order, *rest)))


def _play(write: LockedCombat, *, whole_round: bool = True, answer: Answer | None = None) -> None:
    state = write.state
    intents = planning.intents(write.history, state)
    _keep_proposals(write, [intent for intent in intents.values() if intent.reason])
    plan = planning.plan_of(intents)
    stored = codec.dump(plan)
    if answer and answer.choice and state.question:
        stored["choice"] = [state.question.fighter, answer.choice]
    amended = {key for key, one in intents.items() if one.declaration and one.declaration.amended}
    answer_amended = False
    if state.round <= write.combat.replayed_until:
        played = write.combat.steps.filter(kind__in=PLAYED, round=state.round)
        earlier = list(played.values_list("plan", flat=True))
        stances = earlier[0]["stances"] if earlier else {}
        amended |= {key for key in intents if stances.get(str(key)) != plan.stances.get(key)}
        answer_amended = "choice" in stored and all(one.get("choice") != stored["choice"] for one in earlier)
    kind = "round" if whole_round and answer is None and not state.acted else "play"
    write.run(
        commands.Play(plan, whole_round, answer, tuple(amended), answer_amended), kind=kind, plan=stored
    )


def _keep_proposals(write: LockedCombat, proposed: list[planning.Intent]) -> None:
    """Stored, so that playing step by step, or again after an undo, changes none of them."""
    Declaration.objects.bulk_create(
        [
            Declaration(
                seat=intent.seat,
                round=write.state.round,
                source=Declaration.Source.PROPOSED,
                actions=codec.dump(list(intent.actions)),
                revision=write.combat.revision,
            )
            for intent in proposed
        ],
        update_conflicts=True,
        unique_fields=["seat", "round"],
        update_fields=["source", "actions", "revision"],
    )
