"""Checks an export against its secret, and against itself. The page and `rpgcombat verify` both use this."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from rpgcombat.rules.duels import TOSS
from rpgcombat.rules.registry import SYSTEMS
from rpgcombat.rules.rollers import GM, TO_HIT, SealedDie, seal_of, sealed_face
from rpgcombat.rules.rulings import AMOUNT

from .addresses import Address, roll_of
from .digest import digest_of
from .format import Export, Step
from .line_checks import faulty_lines, shown_dice
from .step_checks import faulty_steps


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
    read = Address.read(address)
    if read.actor != GM:
        return step.rollers.get(read.actor, f"#{read.actor}")
    names = {"free": _("the GM"), AMOUNT: _("the GM"), TOSS: _("the site, for the toss")}
    return names.get(read.purpose.partition(".")[0], _("the site"))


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
    faults += [*faulty_steps(export), *_faulty_totals(export, len(dice), digest)]
    undone = sum(len(step.dice) for step in export.steps if step.undone)
    return Verdict(len(dice), undone, digest, faults, wrong)


def _faulty_dice(export: Export) -> Iterator[tuple[Step, str, str]]:
    numbering = _Numbering(export.system)
    for step in export.steps:
        faults = [*numbering.faults(step), *_faulty_faces(step, export.secret or "")]
        # A wrong face would be named again as a roll out of place.
        for address, fault in dict.fromkeys(faults or faulty_lines(step)):
            yield step, address, fault


def _faulty_faces(step: Step, secret: str) -> Iterator[tuple[str, str]]:
    sealed: dict[str, int] = {}
    for die in step.dice:
        sealed[die.address] = face = sealed_face(secret, die.address, die.sides or 1)
        if die.face != face:
            fault = _("it is listed as {face}, but the secret gives {sealed}.")
            yield die.address, fault.format(face=die.face, sealed=face)
    for shown in shown_dice(step):
        if shown.die is None:
            yield "", _("the log shows a {face} that was never rolled.").format(face=shown.face)
        elif shown.die not in sealed:
            yield shown.die, _("it is missing from the list of dice.")
        elif shown.face != sealed[shown.die]:
            fault = _("the log shows {face}, but the secret gives {sealed}.")
            yield shown.die, fault.format(face=shown.face, sealed=sealed[shown.die])


class _Numbering:
    """The dice in force, step after step. They decide the next address, so nobody can pick a better one."""

    def __init__(self, system: str) -> None:
        # Under a forum's own rules, these carry the number of their blow. No roll to hit marks it.
        self._of_a_blow = ("blow", "defence") if system in SYSTEMS and SYSTEMS[system].plays_rulesets else ()
        self._rolled: set[Address] = set()
        self._by_step: dict[int, list[Address]] = {}
        self._blows: dict[tuple[int, int], dict[Address, int]] = {}
        """By round and actor, the number of the blow of each roll, even if it was undone."""

    def faults(self, step: Step) -> Iterator[tuple[str, str]]:
        for number in step.discards:
            self._rolled.difference_update(self._by_step.pop(number, ()))
        addresses = self._by_step[step.number] = [Address.read(die.address) for die in step.dice]
        for address in addresses:
            if address in self._rolled:
                yield str(address), _("it is listed twice.")
            elif not self._is_of_the_latest_blow(address):
                yield str(address), _("it does not go with the latest roll to hit.")
            if (before := _die_before(address)) and before not in self._rolled:
                yield str(before), _("it is missing from the list of dice.")
            self._rolled.add(address)

    def _is_of_the_latest_blow(self, address: Address) -> bool:
        purpose, _dot, blow = address.purpose.partition(".")
        if purpose in self._of_a_blow:
            return self._follows_earlier_blows(address, int(blow or 1)) and blow != "1"
        if purpose == TO_HIT:
            return not blow and address.receiver == GM
        hit = address._replace(purpose=TO_HIT, receiver=GM, nth=int(blow or 1), die=1)
        is_rolled = not blow or (hit.nth > 1 and hit in self._rolled)
        return is_rolled and hit._replace(nth=hit.nth + 1) not in self._rolled

    def _follows_earlier_blows(self, address: Address, number: int) -> bool:
        """A blow may roll nothing, so numbers can be skipped. They never go back."""
        blows = self._blows.setdefault((address.round, address.actor), {})
        blows[address._replace(die=1)] = number
        return address.die > 1 or not any(one > number and at in self._rolled for at, one in blows.items())


def _die_before(address: Address) -> Address | None:
    """Rolls and their dice are numbered from 1, so skipping a bad one leaves a gap."""
    if address.die > 1:
        return address._replace(die=address.die - 1)
    return address._replace(nth=address.nth - 1) if address.nth > 1 else None


def _faulty_totals(export: Export, count: int, digest: str) -> Iterator[str]:
    if count != export.dice_count:
        yield _("Dice announced: {announced}. Dice listed: {listed}.").format(
            announced=export.dice_count, listed=count
        )
    if digest != export.digest:
        yield _("The dice do not give the digest announced, {digest}.").format(digest=export.digest)
