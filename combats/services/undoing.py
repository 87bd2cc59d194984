"""Undo appends a step that goes back along the parents. Nothing is erased."""

from itertools import islice

from django.utils.translation import gettext as _

from rpgcombat.rules import codec

from ..history import lineage
from ..models import Combat, Declaration, Step
from .writing import Author, DeclinedError, Writing, writing

PLAYED = ("round", "play")
MAX_STEPS = 250


def reach(head: Step) -> list[Step]:
    """The steps that one undo may discard, newest first: back to the first turn of the last round played."""
    steps: list[Step] = []
    first_turn = 0
    for step in islice(lineage(head), MAX_STEPS):
        if first_turn and step.round < steps[first_turn - 1].round:
            break
        steps.append(step)
        if step.kind in PLAYED:
            first_turn = len(steps)
    return steps[: first_turn or 1]


def undo(combat: Combat, author: Author, count: int = 1) -> None:
    with writing(combat, author) as write:
        discarded = reach(write.head)[:count]
        if len(discarded) != count or count < 1:
            raise DeclinedError(_("There is nothing to undo."))
        back_to = discarded[-1].parent
        assert back_to
        state = write.history.state(back_to)
        seen = [step.round for step in discarded if step.kind in PLAYED]
        write.combat.replayed_until = max([write.combat.replayed_until, *seen])
        fewer_fighters = len(state.fighters) < len(write.state.fighters)
        numbers = [step.number for step in discarded]
        write.append(Step(parent=back_to, kind=Step.UNDO, round=state.round, discards=numbers), state)
        if fewer_fighters:
            _withdraw_orphans(write)


def _withdraw_orphans(write: Writing) -> None:
    """An arrival was undone, so its id is free again: no declaration may go on aiming at it."""
    for row in Declaration.objects.filter(seat__combat=write.combat, round__gte=write.state.round):
        actions = codec.load_actions(write.system, row.actions)
        if any(action.target > len(write.state.fighters) for action in actions):
            row.actions, row.revision = [], write.combat.revision
            row.save()
