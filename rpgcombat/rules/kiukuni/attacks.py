"""K7 to K14 and K17: an attack, with a weapon or a spell."""

from msgspec import Struct

from ..dice import D6, Dice
from ..events import Check, Factor, Modifier, scaled
from ..refusals import Refusal
from . import checks, events, gauges
from .events import Rate
from .profile import DODGE, PARRY, DamageType
from .state import Action, Fight, Fighter, Options

HIT_RATE = 70
_CRITICAL = (Factor("critical", 2),)


class Blow(Struct, frozen=True, gc=False):
    """K8: a way to strike or a spell, since both follow the same rules."""

    skill: str
    type: DamageType
    dice: Dice | None
    """None for a spell that does no damage."""
    cost: int
    pierce: int = 0
    strike: str = ""
    spell: str = ""
    restrains: bool = False


def blow_of(attacker: Fighter, action: Action) -> Blow | Refusal:
    if action.do == "cast":
        if (spell := attacker.profile.spells.get(action.spell)) and not spell.friendly:
            dice = spell.damage if spell.hurts else None
            return Blow(spell.skill, "magic", dice, spell.cost, spell=action.spell, restrains=spell.restrains)
        return Refusal("unknown_spell")
    weapon = attacker.profile.weapon
    for strike in weapon.strikes:
        if action.strike in ("", strike.name):
            return Blow(weapon.skill, strike.type, strike.dice, weapon.cost, weapon.pierce, strike.name)
    return Refusal("unknown_strike")


def hit_rate(attacker: Fighter, target: Fighter, blow: Blow, modifier: int = 0, penalty: int = 0) -> Rate:
    """K9."""
    skill, defences = attacker.profile.skills.get(blow.skill, 0), target.profile.skills
    if target.profile.shield:
        return checks.rate(HIT_RATE, skill=skill, parry=-defences.get(PARRY, 0), gm=modifier, aim=-penalty)
    return checks.rate(HIT_RATE, skill=skill, dodge=-defences.get(DODGE, 0), gm=modifier, aim=-penalty)


def critical_rate(options: Options, attacker: Fighter, target: Fighter, blow: Blow) -> Rate:
    """K10 to K12."""
    return checks.rate(
        options.critical_rate,
        skill=attacker.profile.critical_bonuses.get(blow.skill, 0),
        parry=-(_parry_bonus(target) // 2),
        armour=-(target.profile.armour.against(blow.type) // 3),
    )


def fumble_rate(options: Options, target: Fighter) -> Rate:
    """K10 and K11."""
    bonus = _parry_bonus(target)
    return checks.rate(options.fumble_rate, parry=bonus - bonus // 2)


def _parry_bonus(target: Fighter) -> int:
    return target.profile.critical_bonuses.get(PARRY, 0) if target.profile.shield else 0


def highest_hit(hit: Rate, fumble: Rate) -> int:
    """K10: the highest face that hits, since a fumble misses whatever the rate."""
    return min(hit.value, 100 - fumble.value)


def pierce_value(blow: Blow, target: Fighter) -> int:
    """K14: the highest face of the d6 that ignores the armour, or 0 if there is no roll."""
    armour = target.profile.armour
    return max(blow.pierce - armour.pierce_guard, 0) if armour.against(blow.type) > 0 else 0


def attack(
    fight: Fight, attacker: Fighter, target: Fighter, action: Action, blow: Blow, penalty: int = 0
) -> bool:
    """True on a hit."""
    options = fight.state.options
    attacker.energy -= blow.cost
    hit = hit_rate(attacker, target, blow, action.modifier, penalty)
    critical, fumble = critical_rate(options, attacker, target, blow), fumble_rate(options, target)
    roll = fight.roll(checks.D100, "hit")
    face = roll.total
    check = Check(roll, hit.value, face <= highest_hit(hit, fumble), (), hit.modifiers)
    made = events.Attack(
        check, critical, fumble, blow.skill, blow.type, blow.cost, blow.strike, blow.spell, action.part
    )
    is_critical = face <= critical.value
    if not check.passed:
        if fumbled := face > 100 - fumble.value:
            attacker.fumbled_in = fight.state.round
        fight.tell(events.Missed(attacker.id, target.id, made, fumbled))
    elif not blow.dice:
        fight.tell(events.Bewitched(attacker.id, target.id, made))
    elif is_critical and options.lethal_criticals and not target.profile.colossal:
        fight.tell(events.Struck(attacker.id, target.id, made, None, critical=True))
        gauges.fall(fight, target, dead=True)
    else:
        damage = _damage(fight, target, blow, _CRITICAL if is_critical else ())
        fight.tell(events.Struck(attacker.id, target.id, made, damage, is_critical))
        gauges.wound(fight, target, damage.total)
    if blow.restrains and check.passed and target.stands:
        target.restrained |= not target.profile.colossal
        fight.tell(events.Bound(target.id, held=not target.profile.colossal))
    return check.passed


def _damage(fight: Fight, target: Fighter, blow: Blow, factors: tuple[Factor, ...]) -> events.Damage:
    """K8, K13 and K14."""
    assert blow.dice
    armour, pierce = target.profile.armour.against(blow.type), _pierce(fight, target, blow)
    roll = fight.roll(blow.dice, "damage")
    total = scaled(roll.total, factors) - (0 if pierce and pierce.passed else armour)
    return events.Damage(max(total, 0), roll, factors, armour, pierce)


def _pierce(fight: Fight, target: Fighter, blow: Blow) -> Check | None:
    if not (value := pierce_value(blow, target)):
        return None
    roll = fight.roll(D6, "pierce")
    lowered = (Modifier("pierce_guard", value - blow.pierce),) if value != blow.pierce else ()
    return Check(roll, value, roll.total <= value, (), lowered)
