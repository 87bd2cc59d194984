"""Undo appends a step that goes back along the parents. Nothing is erased."""

from itertools import islice, takewhile

from django.utils.translation import gettext as _

from rpgcombat.rules.state import Fighter, State

from ..history import History, lineage
from ..models import PLAYED, Combat, Declaration, Seat, Step, StepKind
from . import balancing, pacing, phase_copies
from .authors import GM
from .locked import DeclinedError
from .locking import lock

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


def last_deed(steps: list[Step]) -> list[Step]:
    """What a plain undo discards of its `reach`: one step, or a ruling with the rolls made for it."""
    if not steps or steps[0].kind not in PLAYED:
        return steps[:1]
    rolls = takewhile(lambda step: step.kind == StepKind.ROLL and step.state.get("question"), steps[1:])
    return [steps[0], *rolls]


def undo(combat: Combat, author: GM, count: int = 1) -> None:
    with lock(combat, author) as write:
        discarded = reach(write.head)[:count]
        if len(discarded) != count or count < 1:
            raise DeclinedError(_("There is nothing to undo."), "nothing_to_undo")
        back_to = discarded[-1].parent
        assert back_to
        state = write.history.state(back_to)
        played = [step for step in discarded if step.kind in PLAYED]
        combat, published = write.combat, write.combat.published
        assert published
        combat.replayed_until = max([combat.replayed_until, *(step.round for step in played)])
        for row in orphans(write.history, state):
            row.actions = [one for one in row.actions if one.get("target", 0) <= len(state.fighters)]
            row.revision = combat.revision
            row.save()
        stances = write.history.plan(played[-1]).stances if played else {}
        for fighter in state.fighters if played else ():
            stance = stances.get(fighter.id, "")
            if (seat := write.history.seat(fighter)).stance != stance and not fighter.removed:
                Seat.objects.filter(pk=seat.pk).update(stance=stance)
        step = Step(parent=back_to, kind=StepKind.UNDO, round=state.round)
        step.discards = [one.number for one in discarded]
        step.withheld = _withheld(write.history, [one for one in discarded if one.number > published.number])
        never_came = [write.history.seat(one) for one in write.state.fighters[len(state.fighters) :]]
        write.append(step, state)
        balancing.after_undo(write, discarded)
        for seat in never_came:
            if not seat.reserve:  # or its adds would wait in reserve for ever
                phase_copies.dismiss(write, seat)
        pacing.hold_still(write)


def _withheld(history: History, unpublished: list[Step]) -> list[int]:
    """See `Step.withheld`. The steps that followed a disclosure may have gone in an earlier undo."""
    numbers = {step.number for step in unpublished if not step.dice}
    if disclosures := [step.number for step in unpublished if _discloses(history, step)]:
        since = history.combat.steps.filter(number__gte=min(disclosures)).exclude(kind=StepKind.UNDO)
        numbers.update(since.values_list("number", flat=True))
    return sorted(numbers)


def _discloses(history: History, step: Step) -> bool:
    """Whether it brings a fighter in or back, lifts a veil, gives a new name or side, or begins a phase."""
    assert step.parent
    earlier, later = history.state(step.parent), history.state(step)
    before, after = earlier.fighters, later.fighters
    if len(after) != len(before) or later.fired != earlier.fired:
        return True
    return any(
        (was.removed and not now.removed)
        or (was.veiled and not now.veiled)
        or (was.name, was.side) != (now.name, now.side)
        for was, now in zip(before, after, strict=True)
    )


def orphans(history: History, state: State[Fighter]) -> list[Declaration]:
    """The declarations that aim at a fighter whom `state` lacks. Its id will go to the next to join."""
    rows = Declaration.objects.filter(seat__combat=history.combat, round__gte=state.round).select_related(
        "seat"
    )
    return [row for row in rows if any(one.target > len(state.fighters) for one in history.actions(row))]
