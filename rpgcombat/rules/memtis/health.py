"""M13 and M14: losing HP, dying, and being brought back."""

from ..dice import Dice
from ..events import Modifier
from . import events, scores
from .state import DEATH, Fight, Fighter


def lose(fight: Fight, fighter: Fighter, amount: int) -> None:
    before = fighter.hp
    fighter.hp -= amount
    if fighter.hp > 0 or not amount:
        return
    fighter.actions = 0
    if fighter.dead:
        fighter.states = []
        if before > DEATH:
            fight.tell(events.Died(fighter.id))
    elif before >= 0:
        fight.tell(events.Fell(fighter.id, fighter.dying))


def gain(fighter: Fighter, amount: int) -> int:
    """Returns the part of `amount` that fitted under the maximum."""
    gained = min(amount, fighter.profile.max_hp - fighter.hp)
    fighter.hp += gained
    return gained


def bleed(fight: Fight, fighter: Fighter) -> None:
    fight.tell(events.Bled(fighter.id))
    lose(fight, fighter, 1)


def heal(fight: Fight, target: Fighter, dice: Dice, caster: Fighter | None = None) -> None:
    """A potion or a spell. Nothing is rolled for the unconscious."""
    if target.hp > 0:
        roll, bonus = fight.roll(dice, "healing"), scores.of(caster, "magic_bonus") if caster else ()
        amount = max(roll.total + scores.total(bonus), 0)
        gained = gain(target, amount)
        fight.tell(events.Healed(target.id, amount, roll, bonus, caster.id if caster else 0, gained))
    elif target.dying:
        _stabilise(fight, target)


def give_first_aid(fight: Fight, rescuer: Fighter, patient: Fighter) -> None:
    check = scores.roll_under(fight, "survival", (Modifier("survival", rescuer.profile.survival),))
    fight.tell(events.Aided(rescuer.id, patient.id, check))
    if check.passed:
        _stabilise(fight, patient)
    else:
        lose(fight, patient, 1)


def _stabilise(fight: Fight, fighter: Fighter) -> None:
    fighter.hp = 0
    fight.tell(events.Stabilised(fighter.id))


def hp_afterwards(fighter: Fighter) -> int:
    """M14: the unconscious wake with 1 HP when the combat ends."""
    return fighter.hp if fighter.dead else max(fighter.hp, 1)
