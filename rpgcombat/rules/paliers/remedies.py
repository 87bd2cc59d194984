"""P19, P22 and P26: reviving, curing and healing, by a spell or an item."""

from ..dice import Roll
from ..events import Factor, scaled
from . import effects, events
from .profile import Item, Spell
from .state import Fight, Fighter


def revive_and_cure(fight: Fight, target: Fighter, remedy: Spell | Item) -> None:
    if remedy.revive and target.hp <= 0:
        target.hp = max(target.profile.max_hp * remedy.revive // 100, 1)
        fight.tell(events.Revived(target.id, target.hp, remedy.revive))
    for key in remedy.cures:
        effects.take_off(fight, target, key, cured=True)


def heal(fight: Fight, target: Fighter, roll: Roll, factors: tuple[Factor, ...] = ()) -> None:
    turned = effects.healing_factors(target)
    amount = scaled(scaled(max(roll.total, 0), factors), turned)
    fight.tell(
        events.Healed(target.id, "hp", amount, roll, factors + turned, effects.hp_gained(target, amount))
    )
    effects.move_hp(fight, target, amount)


def drain(fight: Fight, caster: Fighter, victim: Fighter, dealt: int, percent: int) -> None:
    """P26. It counts damage past the HP that were left, or it would tell those of a veiled victim."""
    turned = effects.healing_factors(caster)
    amount = scaled(dealt * percent // 100, turned)
    gained = effects.hp_gained(caster, amount)
    fight.tell(events.Drained(caster.id, victim.id, amount, dealt, percent, turned, gained))
    effects.move_hp(fight, caster, amount)


def use(fight: Fight, user: Fighter, key: str, target: Fighter) -> None:
    item = user.profile.items[key]
    user.spend_item(key)
    fight.tell(events.Used(user.id, target.id, key))
    told = len(fight.events)
    revive_and_cure(fight, target, item)
    if item.heal and target.stands:
        heal(fight, target, fight.roll(item.heal, "healing"))
    if item.mp and target.stands:
        roll = fight.roll(item.mp, "healing")
        amount = max(roll.total, 0)
        gained = min(amount, target.profile.max_mp - target.mp)
        target.mp += gained
        fight.tell(events.Healed(target.id, "mp", amount, roll, gained=gained))
    if len(fight.events) == told:
        fight.tell(events.NoEffect(target.id))
