"""M8, M10 and M12: an attack or a spell, from the roll to hit to what it does."""

from typing import Literal

from ..dice import Dice
from . import defences, effects, events, health, scores
from .profile import Score, Spell
from .state import Blow, Defence, Fight, Fighter

Kind = Literal["physical", "magic"]
_BONUS_AND_PROTECTION: dict[Kind, tuple[Score, Score]] = {
    "physical": ("physical_bonus", "armour"),
    "magic": ("magic_bonus", "resistance"),
}


def is_hostile(spell: Spell, caster: Fighter, target: Fighter) -> bool:
    """M8."""
    return spell.damages or (bool(spell.state) and target.side != caster.side)


def attack(fight: Fight, attacker: Fighter, target: Fighter) -> Blow | None:
    """Roll to hit. Returns the blow that the target must now meet, if any."""
    weapon = attacker.in_hand
    attacker.last_target = target.id
    check = scores.roll_under(fight, "hit", *scores.precisions(attacker, weapon))
    fight.tell(events.Attacked(attacker.id, target.id, attacker.weapon, weapon.name, check, target.hp <= 0))
    if not check.passed:
        return None
    return Blow(actor=attacker.id, target=target.id, name=weapon.name, physical=weapon.dice)


def cast(fight: Fight, caster: Fighter, key: str, target: Fighter) -> Blow | None:
    """A hostile spell goes as an `attack` does. Any other works at once."""
    spell = caster.profile.spells[key]
    blow = Blow(
        actor=caster.id,
        target=target.id,
        name=spell.name,
        spell=key,
        physical=spell.physical,
        magic=spell.magic,
        heal=spell.heal,
        state=spell.state,
        effect=caster.profile.states[spell.state] if spell.state else None,
    )
    if not is_hostile(spell, caster, target):
        fight.tell(events.Cast(caster.id, target.id, key, spell.name, spell.actions))
        _land(fight, blow, target)
        return None
    caster.last_target = target.id
    precisions = scores.precisions(caster, spell)
    check = scores.roll_under(fight, "hit", *precisions)
    mean_of = precisions if len(precisions) > 1 else ()
    fight.tell(
        events.Cast(caster.id, target.id, key, spell.name, spell.actions, check, mean_of, target.hp <= 0)
    )
    return blow if check.passed else None


def meet(fight: Fight, blow: Blow, defence: Defence) -> None:
    """M9: the defence, then whatever gets through, to whoever takes it."""
    state = fight.state
    success = None if defence.kind == "none" else defences.attempt(fight, blow, defence)
    if success is None:
        _land(fight, blow, state.fighter(blow.target))
    elif success.how == "parry":
        _land(fight, blow, state.fighter(success.actor), state.options.parry_percent)


def _land(fight: Fight, blow: Blow, target: Fighter, parried: int = 0) -> None:
    """M8: damage, then healing, then the state."""
    actor, told = fight.state.fighter(blow.actor), len(fight.events)
    if blow.damages:
        parts: tuple[events.Part, ...] = ()
        if blow.physical:
            parts += (_part(fight, "physical", blow.physical, actor, target),)
        if blow.magic:
            parts += (_part(fight, "magic", blow.magic, actor, target),)
        total = sum([part.total for part in parts]) * (100 - parried) // 100
        fight.tell(events.Wounded(actor.id, target.id, total, parts, parried))
        health.lose(fight, target, total)
    if blow.heal:
        health.heal(fight, target, blow.heal, actor)
    if blow.effect:
        effects.afflict(fight, target, blow.state, blow.effect)
    if len(fight.events) == told:
        fight.tell(events.NoEffect(target.id))


def _part(fight: Fight, kind: Kind, dice: Dice, actor: Fighter, target: Fighter) -> events.Part:
    """M12."""
    adds, stops = _BONUS_AND_PROTECTION[kind]
    roll, bonus, protection = fight.roll(dice, "damage"), scores.of(actor, adds), scores.of(target, stops)
    total = max(roll.total + scores.total(bonus) - scores.total(protection), 0)
    return events.Part(kind, total, roll, bonus, protection)
