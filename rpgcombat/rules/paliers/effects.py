"""P23 and P24: the 25 effects as rows, and how they come and go. The turn never learns their names."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from ..dice import D6, Dice
from ..events import Check, Factor, Gained, scaled
from . import events
from .profile import Spell
from .state import Fight, Fighter, State

WEAPON, SPELL = "weapon", "spell"
Candidates = Callable[[State, Fighter], list[Fighter]]


class Effect(Struct, frozen=True):
    key: str
    turns: int = 0
    persists: bool = False
    helpful: bool = False
    parts: tuple[str, ...] = ()
    """It is never on a fighter itself, but stands for these."""
    countdown_to: str = ""
    """The effect that follows after a number of the bearer's actions."""

    turn_start: Callable[[Fight, Fighter], None] | None = None
    stops_acting: bool = False
    on_six: Literal["", "lose_turn", "act_again"] = ""
    stops_casting: bool = False
    must_attack: bool = False
    draws_target: Candidates | None = None
    number_to_hit: int = 0
    evades_weapons: bool = False
    reflects: bool = False
    shatters: bool = False
    ended_by: str = ""
    """A strike (WEAPON) or a hostile SPELL."""
    damage_dealt: dict[str, tuple[int, int]] = {}
    damage_taken: dict[str, tuple[int, int]] = {}
    """A fraction for each source: WEAPON, SPELL, or an element."""
    after_damage: Callable[[Fight, Fighter, int], None] | None = None
    healing: int = 1


def rolls_six(fight: Fight, bearer: Fighter, key: str) -> bool:
    roll = fight.roll(D6, key)
    six = roll.total == 6
    fight.tell(events.EffectRolled(bearer.id, key, Check(roll, 6, six)))
    return six


def _tick(fight: Fight, bearer: Fighter, key: str, sign: int, factors: tuple[Factor, ...] = ()) -> None:
    roll = fight.roll(Dice(2, 4), key)
    amount = sign * scaled(max(bearer.profile.max_hp * roll.total // 100, 1), factors)
    fight.tell(events.Ticked(bearer.id, key, amount, roll, factors, hp_gained(bearer, amount)))
    move_hp(fight, bearer, amount)


def _poison(fight: Fight, bearer: Fighter) -> None:
    _tick(fight, bearer, "poison", -1)


def _regen(fight: Fight, bearer: Fighter) -> None:
    _tick(fight, bearer, "regen", 1, healing_factors(bearer))


def _heat(fight: Fight, bearer: Fighter) -> None:
    if rolls_six(fight, bearer, "heat"):
        knock_out(fight, bearer, "heat")


def _trouble(fight: Fight, bearer: Fighter, damage: int) -> None:
    if share := damage // 2:
        for ally in fight.state.allies(bearer):
            fight.tell(events.Shared(ally.id, bearer.id, share))
            move_hp(fight, ally, -share)


def others(state: State, fighter: Fighter) -> list[Fighter]:
    return [other for other in state.fighters if other is not fighter and other.stands]


# The order of the rows is the order in which they work (P23).
_ROWS = (
    Effect("poison", turn_start=_poison),
    Effect("regen", turns=3, helpful=True, turn_start=_regen),
    Effect("heat", turns=2, turn_start=_heat),
    Effect("freeze", turns=1, stops_acting=True, shatters=True),
    Effect(
        "sleep", turns=3, stops_acting=True, ended_by=WEAPON, damage_taken={WEAPON: (3, 2), SPELL: (3, 2)}
    ),
    Effect("stop", turns=5, stops_acting=True),
    Effect("drowsy", turns=3, on_six="lose_turn"),
    Effect("haste", turns=3, helpful=True, on_six="act_again"),
    Effect("berserk", turns=3, must_attack=True, draws_target=State.enemies, damage_dealt={WEAPON: (2, 1)}),
    Effect("confusion", turns=3, draws_target=others),
    Effect("doom", countdown_to="ko"),
    Effect("petrifying", countdown_to="stone"),
    Effect("ko", persists=True),
    Effect("stone", persists=True),
    Effect("trouble", persists=True, after_damage=_trouble),
    Effect("silence", persists=True, stops_casting=True),
    Effect("blind", persists=True, number_to_hit=3),
    Effect("zombie", persists=True, healing=-1),
    Effect("mini", turns=3, damage_dealt={WEAPON: (1, 5)}),
    Effect("venom", parts=("poison", "stop")),
    Effect("shell", turns=3, helpful=True, damage_taken={SPELL: (1, 2)}),
    Effect("reflect", turns=3, helpful=True, reflects=True),
    Effect("protect", turns=3, helpful=True, damage_taken={WEAPON: (1, 2)}),
    Effect("vanish", turns=3, helpful=True, evades_weapons=True, ended_by=SPELL),
    Effect("float", turns=3, helpful=True, damage_taken={"element:earth": (0, 1), "element:wind": (3, 2)}),
)
EFFECTS = {effect.key: effect for effect in _ROWS}
TIMELESS = "stone"
"""It cannot be given a duration: its bearer has no turns to count (P23)."""
_RANK = {key: rank for rank, key in enumerate(EFFECTS)}


def borne_by(fighter: Fighter) -> list[Effect]:
    if not fighter.effects:
        return []
    return [EFFECTS[key] for key in sorted(fighter.effects, key=_RANK.__getitem__)]


def is_hostile(spell: Spell) -> bool:
    return spell.weapon or spell.damage is not None or any(not EFFECTS[key].helpful for key in spell.inflicts)


def healing_factors(fighter: Fighter) -> tuple[Factor, ...]:
    return tuple(Factor(effect.key, effect.healing) for effect in borne_by(fighter) if effect.healing != 1)


def full_duration(effect: Effect, level: int) -> int:
    return 3 + level // 5 if effect.countdown_to else effect.turns


def hp_gained(fighter: Fighter, amount: int) -> Gained:
    return min(amount, fighter.profile.max_hp - fighter.hp) if amount >= 0 else None


def move_hp(fight: Fight, fighter: Fighter, amount: int) -> None:
    """P1, for a fighter that stands."""
    fighter.hp = min(fighter.hp + amount, fighter.profile.max_hp)
    if fighter.hp <= 0:
        knock_out(fight, fighter)


def knock_out(fight: Fight, fighter: Fighter, cause: str = "") -> None:
    fighter.hp = fighter.ward = 0
    keep_lasting(fighter)
    fight.tell(events.Fell(fighter.id, cause))


def keep_lasting(fighter: Fighter) -> None:
    fighter.effects = {key: left for key, left in fighter.effects.items() if EFFECTS[key].persists}


def taken_home(fighter: Fighter) -> list[str]:
    """P24: the effects that persist, unless the GM gave them a duration."""
    return [effect.key for effect in borne_by(fighter) if effect.persists and not fighter.effects[effect.key]]


def put_on(fight: Fight, fighter: Fighter, key: str) -> None:
    """P24. `key` has no parts."""
    if key == "ko":
        knock_out(fight, fighter)
        return
    effect, new = EFFECTS[key], key not in fighter.effects
    if new or not effect.countdown_to:
        fighter.effects[key] = full_duration(effect, fighter.profile.level)
    if (turn := fight.state.turn) and turn.fighter == fighter.id:
        turn.renewed.append(key)
        if new:
            turn.begun.append(key)


def inflict(fight: Fight, target: Fighter, key: str, check: Check | None = None) -> None:
    """Put an effect on a fighter that stands, unless it is immune (P20)."""
    if key in target.profile.immune:
        fight.tell(events.Afflicted(target.id, key, "immune", check))
    elif parts := EFFECTS[key].parts:
        for index, part in enumerate(parts):
            inflict(fight, target, part, None if index else check)
    else:
        fight.tell(events.Afflicted(target.id, key, "landed", check))
        put_on(fight, target, key)


def afflict(fight: Fight, target: Fighter, keys: Iterable[str], roll: Callable[[], Check] | None) -> None:
    """P20: one roll decides all the harmful effects, and is reported with the first. With none, all land."""
    check = None
    for key in keys:
        if not target.stands:
            return
        if EFFECTS[key].helpful or not roll:
            inflict(fight, target, key)
            continue
        shown = None if check else roll()
        check = check or shown
        if check and check.passed:
            inflict(fight, target, key, shown)
        else:
            fight.tell(events.Afflicted(target.id, key, "resisted", shown))


def take_off(fight: Fight, fighter: Fighter, key: str, *, cured: bool = False) -> None:
    for part in EFFECTS[key].parts or (key,):
        if fighter.effects.pop(part, None) is not None:
            fight.tell(events.EffectEnded(fighter.id, part, cured))


def end_those_broken_by(fight: Fight, fighter: Fighter, source: str) -> None:
    for effect in borne_by(fighter):
        if effect.ended_by == source:
            take_off(fight, fighter, effect.key)
