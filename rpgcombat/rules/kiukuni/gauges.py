"""K7, K8, K16 and K17: losing HP, and getting HP and energy back."""

from ..dice import Dice
from . import events
from .state import Fight, Fighter


def wound(fight: Fight, target: Fighter, amount: int) -> None:
    if amount >= target.hp:
        fall(fight, target)
    else:
        target.hp -= amount


def fall(fight: Fight, fighter: Fighter, *, dead: bool = False) -> None:
    fighter.hp, fighter.dead = 0, dead
    fighter.restrained, fighter.ward = False, 0
    fight.tell(events.Fell(fighter.id, dead))


def set_hp(fight: Fight, fighter: Fighter, value: int) -> None:
    """C7: any HP bring a fighter back, even from death."""
    if fighter.hp and not value:
        fall(fight, fighter)
    elif value and not fighter.hp:
        fighter.dead = False
        fight.tell(events.Revived(fighter.id))
    fighter.hp = value


def recovery(fighter: Fighter) -> int:
    """K7: what a rest restores."""
    return max(fighter.profile.max_energy // 4, 1)


def rest(fight: Fight, fighter: Fighter) -> None:
    amount = recovery(fighter)
    gained = min(amount, fighter.profile.max_energy - fighter.energy)
    fighter.energy += gained
    fight.tell(events.Rested(fighter.id, amount, gained))


def use(fight: Fight, user: Fighter, key: str, target: Fighter) -> None:
    """C8: HP are rolled first."""
    item = user.profile.items[key]
    user.spend_item(key)
    fight.tell(events.Used(user.id, target.id, key))
    if item.heal:
        target.hp += _restored(fight, target, "hp", item.heal, target.profile.max_hp - target.hp)
    if item.energy:
        missing = target.profile.max_energy - target.energy
        target.energy += _restored(fight, target, "energy", item.energy, missing)


def support(fight: Fight, caster: Fighter, key: str, target: Fighter) -> None:
    spell = caster.profile.spells[key]
    caster.energy -= spell.cost
    fight.tell(events.Supported(caster.id, target.id, key, spell.cost))
    if spell.heal:
        target.hp += _restored(fight, target, "hp", spell.heal, target.profile.max_hp - target.hp)


def _restored(fight: Fight, target: Fighter, gauge: str, dice: Dice, missing: int) -> int:
    roll = fight.roll(dice, "healing")
    amount = max(roll.total, 0)
    gained = min(amount, missing)
    fight.tell(events.Healed(target.id, gauge, amount, roll, gained))
    return gained
