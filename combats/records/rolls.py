"""The list of a combat's rolls, for the page that checks them."""

import gzip
from dataclasses import dataclass
from itertools import groupby

import msgspec
from django.utils.translation import gettext as _

from .addresses import Address, roll_of
from .checking import Verdict, check, roller
from .format import Export

ROLLS_A_PAGE = 200


@dataclass(frozen=True)
class CheckedRoll:
    round: int
    roller: str
    address: str
    sides: int | None
    faces: list[int]
    undone: bool
    wrong: bool


@dataclass(frozen=True)
class CheckedDice:
    verdict: Verdict
    pages: list[bytes]
    """Each is encoded apart, so that showing one does not build the rolls of the others."""

    def rolls_on(self, page: int) -> list[CheckedRoll]:
        return msgspec.msgpack.decode(self.pages[page - 1], type=list[CheckedRoll]) if self.pages else []


def check_file(gzipped: bytes) -> CheckedDice:
    """The very file that a visitor can download."""
    try:
        export = msgspec.json.decode(gzip.decompress(gzipped), type=Export)
    except msgspec.ValidationError as error:  # the database was tampered with
        fault = _("This export is damaged: {problem}").format(problem=error)
        return CheckedDice(Verdict(0, 0, "", [fault], set()), [])
    rolls = _checked_rolls(export, verdict := check(export))
    starts = range(0, len(rolls), ROLLS_A_PAGE)
    return CheckedDice(verdict, [msgspec.msgpack.encode(rolls[at : at + ROLLS_A_PAGE]) for at in starts])


def _checked_rolls(export: Export, verdict: Verdict) -> list[CheckedRoll]:
    rolls = []
    for step in export.steps:
        for address, group in groupby(step.dice, lambda die: roll_of(die.address)):
            dice = list(group)
            first, wrong = dice[0], (step.number, address) in verdict.wrong
            number, name = Address.read(first.address).round, roller(step, first.address)
            faces = [die.face for die in dice]
            rolls.append(CheckedRoll(number, name, address, first.sides, faces, step.undone, wrong))
    return rolls
