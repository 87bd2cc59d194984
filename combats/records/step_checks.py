"""Checks that an export's steps agree with each other, and with what it says of the whole combat."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from rpgcombat.rules.rollers import GM

from ..models import GM_CHANGES, StepKind
from .addresses import Address
from .format import Export, Step


def faulty_steps(export: Export) -> Iterator[str]:
    if (gap := _gap(export.steps)) is not None:
        yield _("Step {step} is missing or out of place.").format(step=gap)
        return  # the other checks find steps by their numbers
    for step, key in _contradicted_keys(export):
        fault = _("Step {step}: its “{key}” contradicts the rest of the export.")
        yield fault.format(step=step.number, key=key)
    kinds = [step.kind for step in export.steps]
    totals = {
        "undos": (export.undos, kinds.count(StepKind.UNDO)),
        "gm_changes": (export.gm_changes, sum(kind in GM_CHANGES for kind in kinds)),
        "round": (export.round, export.steps[-1].round),
        "ended": (str(export.ended).lower(), "true"),
    }
    for key, (announced, found) in totals.items():
        if announced != found:
            fault = _("The export gives “{key}” as {announced}, but its steps give {found}.")
            yield fault.format(key=key, announced=announced, found=found)
    if not _has_every_fighter(export):
        yield _("A fighter is missing from the list of fighters, or out of place.")


def _gap(steps: list[Step]) -> int | None:
    """The first number that the steps do not have, from the combat's creation to its end."""
    for index, step in enumerate(steps):
        if step.number != index or (step.kind == StepKind.CREATE) != (index == 0):
            return index
        if step.kind == StepKind.END:
            return None if step is steps[-1] else index
    return len(steps)


def _contradicted_keys(export: Export) -> Iterator[tuple[Step, str]]:
    steps = export.steps
    undone = {number for step in steps for number in step.discards}
    in_force: list[Step] = []
    rounds = {steps[0].round}
    for step in steps:
        undoes, discarded = step.kind == StepKind.UNDO, []
        if undoes:  # the newest steps in force, but never the creation
            discarded = [in_force.pop() for _ in step.discards if len(in_force) > 1]
            rounds = {discarded[-1].round} if discarded else rounds
        else:
            in_force.append(step)
        spans = {step.round} if undoes else {step.round, step.round + 1}
        addresses = [Address.read(die.address) for die in step.dice]
        agrees = {
            "kind": step.kind in StepKind.values,
            "discards": step.discards == [one.number for one in discarded] and undoes == bool(discarded),
            "undone": step.undone == (step.number in undone),
            "round": step.round in rounds,
            "dice": all(address.round in spans and not undoes for address in addresses),
            "lines": all(line.round in spans for line in step.lines),
            "rollers": step.rollers.keys() <= {address.actor for address in addresses},
        }
        yield from ((step, key) for key, agreed in agrees.items() if not agreed)
        rounds = spans


def _has_every_fighter(export: Export) -> bool:
    ids = [fighter.id for fighter in export.fighters]
    addresses = [Address.read(die.address) for step in export.steps if not step.undone for die in step.dice]
    named = {one for address in addresses for one in (address.actor, address.receiver)}
    return ids == list(range(1, len(ids) + 1)) and named <= {GM, *ids}
