"""P16 to P21: casting."""

from functools import partial

from ..dice import TWO_D6, Roll
from ..events import Check, Factor, Modifier
from ..refusals import Refusal
from . import damage, effects, events, remedies, strikes
from .effects import SPELL
from .profile import Spell
from .state import Fight, Fighter

_SWAY: dict[events.Grade, int] = {"bonus": 1, "penalty": -1, "plain": 0, "wild": 0}


def by_trophy(caster: Fighter, key: str) -> bool:
    """P12: a trophy's free cast is used first."""
    trophy = caster.armed.trophy
    return trophy is not None and trophy.spell == key and not caster.trophy_spent


def cost(caster: Fighter, key: str) -> int:
    return 0 if by_trophy(caster, key) else caster.profile.spells[key].cost


def why_not(caster: Fighter, key: str) -> Refusal | None:
    profile = caster.armed
    if key not in profile.spells:
        return Refusal("unknown_spell")
    learnt = key in profile.known or (profile.grimoire is not None and key in profile.grimoire.spells)
    if not learnt and not by_trophy(caster, key):
        return Refusal("trophy_spent" if profile.trophy else "put_away")
    if any(effect.stops_casting for effect in effects.borne_by(caster)):
        return Refusal("silenced")
    if cost(caster, key) > caster.mp:
        return Refusal("not_enough_mp", cost(caster, key))
    return None


def cast(fight: Fight, caster: Fighter, key: str, target: Fighter, *, alone: bool = False) -> None:
    """`alone`: Confusion drew the target, so a spell on a whole side reaches only that one."""
    spell, free, price = caster.profile.spells[key], by_trophy(caster, key), cost(caster, key)
    caster.mp -= price
    caster.trophy_spent |= free
    concentration = _concentrate(fight, caster, key, by_trophy=free)
    whole_side = spell.area and not alone and not spell.weapon
    fight.tell(events.Cast(caster.id, target.id, key, price, concentration, whole_side, free))
    casting = _Casting(fight, caster, spell, _SWAY[concentration.grade])
    if concentration.grade == "wild":
        if victim := _divert(fight, caster, "wild", effects.others(fight.state, caster)):
            casting.reach(victim)
    elif spell.weapon:
        strikes.attack(fight, caster, target, lambda: casting.land(target, armoured=False))
    elif whole_side:
        casting.sweep(target.side)
    else:
        casting.reach(target)


def _concentrate(fight: Fight, caster: Fighter, key: str, *, by_trophy: bool) -> events.Concentration:
    """P17 and P18."""
    roll = fight.roll(TWO_D6, "concentration")
    if roll.faces[0] == roll.faces[1]:
        return events.Concentration(roll, "wild" if roll.total == strikes.DOUBLE_SIX else "plain")
    armour, grimoire = caster.profile.armour, caster.armed.grimoire
    modifiers = []
    if armour and armour.concentration:
        modifiers.append(Modifier("armour", armour.concentration))
    if grimoire and grimoire.concentration and key not in caster.profile.known and not by_trophy:
        modifiers.append(Modifier("grimoire", grimoire.concentration))
    total = roll.total + sum(modifier.amount for modifier in modifiers)
    return events.Concentration(roll, "bonus" if total >= 7 else "penalty", tuple(modifiers))


def _divert(fight: Fight, bearer: Fighter, cause: str, candidates: list[Fighter]) -> Fighter | None:
    target, roll = fight.draw(candidates) if candidates else (None, None)
    fight.tell(events.Diverted(bearer.id, cause, target.id if target else 0, roll))
    return target


class _Casting:
    """One spell on its way to its targets."""

    def __init__(self, fight: Fight, caster: Fighter, spell: Spell, sway: int) -> None:
        self.fight, self.caster, self.spell, self.sway = fight, caster, spell, sway
        self.hostile = effects.is_hostile(spell)
        percent = 100 + sway * fight.state.options.concentration_percent
        self.strength = (Factor("concentration", percent, 100),) if percent != 100 else ()
        self.shared_damage: Roll | None = None
        self.shared_healing: Roll | None = None

    def sweep(self, side: str) -> None:
        """P19: one roll for the whole side."""
        if self.spell.damage:
            self.shared_damage = self.fight.roll(self.spell.damage, "damage")
        if self.spell.heal:
            self.shared_healing = self.fight.roll(self.spell.heal, "healing")
        for target in self.fight.state.present():
            if target.side == side and (target.stands or not self.hostile):
                self.reach(target)

    def reach(self, target: Fighter) -> None:
        mirror = (
            next((row for row in effects.borne_by(target) if row.reflects), None) if self.hostile else None
        )
        final = (
            _divert(self.fight, target, mirror.key, self.fight.state.enemies(target)) if mirror else target
        )
        if final:
            self.land(final, armoured=self.fight.state.options.armour_stops_spells)

    def land(self, target: Fighter, *, armoured: bool) -> None:
        """P16: revive, cure, damage, heal, inflict, then drain."""
        fight, spell = self.fight, self.spell
        told = len(fight.events)
        if self.hostile:
            effects.end_those_broken_by(fight, target, SPELL)
        remedies.revive_and_cure(fight, target, spell)
        dealt = self._damage(target, armoured=armoured) if spell.damage and target.stands else 0
        if spell.heal and target.stands:
            remedies.heal(
                fight, target, self.shared_healing or fight.roll(spell.heal, "healing"), self.strength
            )
        if spell.inflicts:
            roll = None if spell.sure else partial(self._roll_affliction, target)
            effects.afflict(fight, target, spell.inflicts, roll)
        if spell.drain and dealt and self.caster.stands and target is not self.caster:
            remedies.drain(fight, self.caster, target, dealt, spell.drain)
        if len(fight.events) == told:
            fight.tell(events.NoEffect(target.id))

    def _damage(self, target: Fighter, *, armoured: bool) -> int:
        fight, spell, staff = self.fight, self.spell, self.caster.armed.weapon
        assert spell.damage
        if armoured and not self.shared_damage:
            roll, removed = damage.roll_against(fight, spell.damage, target)
        else:
            roll, removed = self.shared_damage or fight.roll(spell.damage, "damage"), 0
        modifiers = damage.trophy_bonus(self.caster)
        if staff.school and staff.school == spell.school:
            modifiers += (Modifier("staff", staff.school_bonus),)
        armour = damage.roll_armour(fight, target) if armoured else None
        taken = damage.taken_factors(target, SPELL, spell.element)
        blast = damage.work_out(roll, modifiers, self.strength, armour, taken, removed)
        fight.tell(events.Blasted(target.id, blast))
        damage.suffer(fight, target, blast)
        return blast.total

    def _roll_affliction(self, target: Fighter) -> Check:
        number = strikes.number_to_reach(self.caster, target)
        return strikes.roll_affliction(self.fight, target, number, self.sway)
