"""The list of a combat's rolls, for the page that checks them."""

from dataclasses import dataclass
from itertools import groupby

from .addresses import Address, roll_of
from .checking import Verdict, roller
from .format import Export


@dataclass(frozen=True)
class CheckedRoll:
    round: int
    roller: str
    address: str
    sides: int | None
    faces: list[int]
    undone: bool
    wrong: bool


def checked_rolls(export: Export, verdict: Verdict) -> list[CheckedRoll]:
    rolls = []
    for step in export.steps:
        for address, group in groupby(step.dice, lambda die: roll_of(die.address)):
            dice = list(group)
            first, wrong = dice[0], (step.number, address) in verdict.wrong
            number, name = Address.read(first.address).round, roller(step, first.address)
            faces = [die.face for die in dice]
            rolls.append(CheckedRoll(number, name, address, first.sides, faces, step.undone, wrong))
    return rolls
