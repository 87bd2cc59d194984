"""Checks an export against its own secret. The page and `rpgcombat verify` both use this."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from rpgcombat.rules.rollers import GM, SealedDie, seal_of, sealed_face

from .addresses import Address, roll_of
from .digest import digest_of
from .format import Export, ShownDie, Step


@dataclass(frozen=True)
class Verdict:
    count: int
    undone: int
    """How many of the dice were rolled in steps that were undone."""
    digest: str
    faults: list[str]
    wrong: set[tuple[int, str]]
    """The rolls at fault, by step."""


def roller(step: Step, address: str) -> str:
    actor = Address.read(address).actor
    if actor == GM:
        return _("the GM")
    return step.rollers.get(actor, f"#{actor}")


def check(export: Export) -> Verdict:
    """`export` is of a combat that has ended: it has its secret, and the size of every die."""
    dice = [SealedDie(die.address, die.sides or 0, die.face) for step in export.steps for die in step.dice]
    digest, faults, wrong = digest_of(dice), [], set()
    if seal_of(export.secret or "") != export.seal:
        faults.append(_("The secret does not match the seal: it is not the one that the combat began with."))
    else:
        for step, address, fault in _faulty_dice(export):
            wrong.add((step.number, roll_of(address)))
            where = _("Round {round}, step {step}, rolled by {name}, die {address}: {fault}")
            name = roller(step, address) if address else "?"
            number = Address.read(address).round if address else step.round
            faults.append(
                where.format(round=number, step=step.number, name=name, address=address or "?", fault=fault)
            )
    faults += _faulty_totals(export, len(dice), digest)
    undone = sum(len(step.dice) for step in export.steps if step.undone)
    return Verdict(len(dice), undone, digest, faults, wrong)


def _faulty_dice(export: Export) -> Iterator[tuple[Step, str, str]]:
    rolled: set[str] = set()
    for step in export.steps:
        sealed: dict[str, int] = {}
        missing: list[str] = []
        for die in step.dice:
            if die.address in sealed:
                yield step, die.address, _("it is listed twice.")
            if (before := _die_before(die.address)) and before not in rolled:
                missing.append(before)
            rolled.add(die.address)
            sealed[die.address] = face = sealed_face(export.secret or "", die.address, die.sides or 1)
            if die.face != face:
                fault = _("it is listed as {face}, but the secret gives {sealed}.")
                yield step, die.address, fault.format(face=die.face, sealed=face)
        for shown in _shown_dice(step):
            if shown.die is None:
                yield step, "", _("the log shows a {face} that was never rolled.").format(face=shown.face)
            elif shown.die not in sealed:
                missing.append(shown.die)
            elif shown.face != sealed[shown.die]:
                fault = _("the log shows {face}, but the secret gives {sealed}.")
                yield step, shown.die, fault.format(face=shown.face, sealed=sealed[shown.die])
        for address in dict.fromkeys(missing):
            yield step, address, _("it is missing from the list of dice.")


def _die_before(text: str) -> str:
    """Rolls and their dice are numbered from 1, so skipping a bad one leaves a gap."""
    address = Address.read(text)
    if address.die > 1:
        return str(address._replace(die=address.die - 1))
    return str(address._replace(nth=address.nth - 1)) if address.nth > 1 else ""


def _shown_dice(step: Step) -> Iterator[ShownDie]:
    for line in step.lines:
        for words in (line.sentence, *line.working):
            yield from (word for word in words if isinstance(word, ShownDie))


def _faulty_totals(export: Export, count: int, digest: str) -> Iterator[str]:
    gap = next((index for index, step in enumerate(export.steps) if step.number != index), None)
    if gap is not None or not export.steps or export.steps[-1].kind != "end":
        yield _("Step {step} is missing or out of place.").format(
            step=len(export.steps) if gap is None else gap
        )
    if count != export.dice_count:
        yield _("Dice announced: {announced}. Dice listed: {listed}.").format(
            announced=export.dice_count, listed=count
        )
    if digest != export.digest:
        yield _("The dice do not give the digest announced, {digest}.").format(digest=export.digest)
