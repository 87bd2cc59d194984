"""M2 and M8: each score as its working, a list of terms, and the d100 that is rolled against one.

A term's cause is a characteristic (`strength`, `agility`, `constitution`, `magic`, `mental`), `armour`,
`override`, `passive`, `weapon`, `mastery`, `spell`, `survival`, `search`, or `state:` and a state's name.
"""

from fractions import Fraction

from ..dice import Dice
from ..events import Check, Modifier
from .profile import Profile, Score, Spell, Weapon
from .state import Fight, Fighter

D100 = Dice(1, 100)
STATE_CAUSE = "state:"

Working = tuple[Modifier, ...]

_FORMULAS: dict[Score, tuple[str, int, int]] = {
    # What the score comes from, multiplied by, divided by.
    "physical_precision": ("strength", 4, 1),
    "magic_precision": ("magic", 4, 1),
    "dodge": ("agility", 4, 1),
    "parry": ("constitution", 4, 1),
    "physical_bonus": ("strength", 1, 4),
    "magic_bonus": ("magic", 1, 4),
    "armour": ("armour", 1, 1),
    "resistance": ("mental", 1, 4),
}


def total(working: Working) -> int:
    number = 0
    for term in working:
        number += term.amount
    return number


def on_sheet(profile: Profile, score: Score, weapon: Weapon | None = None) -> Working:
    """The score before any state. Give a `weapon` only for physical precision."""
    if score in profile.overrides:
        return (Modifier("override", profile.overrides[score]),)
    source, times, over = _FORMULAS[score]
    amount = getattr(profile, source) * times // over
    working: Working = (Modifier(source, amount),) if amount else ()
    if weapon:
        if weapon.precision:
            working += (Modifier("weapon", weapon.precision),)
        if mastery := profile.masteries.get(weapon.family):
            working += (Modifier("mastery", mastery),)
    if passive := profile.passives.get(score):
        working += (Modifier("passive", passive),)
    return working


def of(fighter: Fighter, score: Score, weapon: Weapon | None = None) -> Working:
    """The score as it stands, states included (M4)."""
    working = on_sheet(fighter.profile, score, weapon)
    for borne in fighter.states:
        if amount := borne.effect.modifiers.get(score):
            working += (Modifier(STATE_CAUSE + borne.effect.name, amount),)
    return working


def precisions(fighter: Fighter, means: Weapon | Spell) -> tuple[Working, ...]:
    """M8: the precision that a weapon or a spell uses, or the two of a spell with both parts."""
    if isinstance(means, Weapon):
        return (of(fighter, "physical_precision", means),)
    if means.physical is None:
        return (of(fighter, "magic_precision"),)
    physical = of(fighter, "physical_precision")
    return (physical,) if means.magic is None else (physical, of(fighter, "magic_precision"))


def mean(workings: tuple[Working, ...]) -> int:
    return sum(map(total, workings)) // len(workings)


def percent(number: int) -> int:
    """How many faces of the d100 are at or under this number."""
    return min(max(number, 0), D100.sides)


def chance_to_hit(fighter: Fighter, means: Weapon | Spell) -> Fraction:
    return Fraction(percent(mean(precisions(fighter, means))), D100.sides)


def roll_under(fight: Fight, purpose: str, *workings: Working, receiver: Fighter | None = None) -> Check:
    """A d100 against one score, or against the mean of several."""
    number = mean(workings)
    roll = fight.roll(D100, purpose, receiver)
    return Check(roll, number, roll.faces[0] <= number, (), workings[0] if len(workings) == 1 else ())
