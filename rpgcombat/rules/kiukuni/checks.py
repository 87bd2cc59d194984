"""K16: a d100 at or under a rate."""

from fractions import Fraction

from ..dice import Dice
from ..events import Check, Modifier
from .events import Rate
from .state import Fight, Fighter

D100 = Dice(1, 100)
BASE_RATE = 50


def rate(base: int, **amounts: int) -> Rate:
    """`base`, moved by each amount and keeping its cause."""
    modifiers = tuple([Modifier(cause, amount) for cause, amount in amounts.items() if amount])
    return Rate(base + sum(amounts.values()), modifiers)


def skill_rate(fighter: Fighter, skill: str, modifier: int = 0) -> Rate:
    return rate(BASE_RATE, skill=fighter.profile.skills.get(skill, 0), gm=modifier)


def roll(fight: Fight, against: Rate, purpose: str, receiver: Fighter | None = None) -> Check:
    rolled = fight.roll(D100, purpose, receiver)
    return Check(rolled, against.value, rolled.total <= against.value, (), against.modifiers)


def chance(highest_face: int) -> Fraction:
    return Fraction(min(max(highest_face, 0), 100), 100)
