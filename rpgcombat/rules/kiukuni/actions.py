"""C4 and K16: which actions are allowed, and their chances."""

from collections.abc import Sequence
from fractions import Fraction

from .. import flight
from ..refusals import Refusal
from . import attacks, checks, gauges, guards
from .attacks import Blow
from .events import Rate
from .profile import BRAWLING
from .state import Action, Fighter, State

REST, GUARD, RESTRAIN = Action(do="rest"), Action(do="guard"), Action(do="restrain")
WAIT, FREE, FLEE = Action(do="wait"), Action(do="free"), Action(do=flight.FLEE)
ATTACKS = ("attack", "cast")
MEANT_FOR = {
    "attack": "enemy",
    "cast": "enemy",
    "restrain": "enemy",
    "support": "friend",
    "use": "friend",
    "guard": "friend",
    "rest": "",
    "wait": "",
    "free": "",
    flight.FLEE: "",
}


def ways_to_attack(fighter: Fighter) -> list[Action]:
    strikes = [Action(do="attack", strike=strike.name) for strike in fighter.profile.weapon.strikes]
    spells = fighter.profile.spells.items()
    return strikes + [Action(do="cast", spell=key) for key, spell in spells if not spell.friendly]


def ways_to_support(fighter: Fighter) -> list[Action]:
    return [
        Action(do="support", spell=key) for key, spell in fighter.profile.spells.items() if spell.friendly
    ]


def _why_no_support(fighter: Fighter, key: str, energy: int) -> Refusal | None:
    """K17."""
    spell = fighter.profile.spells.get(key)
    if not (spell and spell.friendly):
        return Refusal("unknown_spell")
    return Refusal("not_enough_energy", spell.cost) if spell.cost > energy else None


def paid_blow(fighter: Fighter, action: Action, energy: int) -> Blow | Refusal:
    """K7."""
    blow = attacks.blow_of(fighter, action)
    if isinstance(blow, Blow) and blow.cost > energy:
        return Refusal("not_enough_energy", blow.cost)
    return blow


def why_not(state: State, fighter: Fighter, action: Action, before: Sequence[Action] = ()) -> Refusal | None:
    """Why the action is refused once those `before` are played, however well their dice fall."""
    if action.do not in MEANT_FOR:
        return Refusal("unknown_action")
    if action.do in ATTACKS:
        blow = paid_blow(fighter, action, energy_after(fighter, before, lucky=True))
        if isinstance(blow, Refusal):
            return blow
    elif action.part:
        return Refusal("cannot_aim")
    elif action.do == "support":
        if refusal := _why_no_support(fighter, action.spell, energy_after(fighter, before, lucky=True)):
            return refusal
    elif action.do == "use" and not items_after(fighter, action.item, before):
        return Refusal("item_not_held")
    if not MEANT_FOR[action.do]:
        return None
    target = state.find(action.target or fighter.id)
    return _wrong_target(fighter, action.do, target) if target else Refusal("no_such_fighter")


def _wrong_target(fighter: Fighter, do: str, target: Fighter) -> Refusal | None:
    if target is fighter and do not in ("use", "support"):
        return Refusal("self_target")
    if not target.stands:
        return Refusal("target_down")
    if do == "guard" and target.side != fighter.side:
        return Refusal("not_an_ally")
    if do == "restrain" and target.side == fighter.side:
        return Refusal("not_an_enemy")
    if do == "restrain" and target.profile.colossal:
        return Refusal("colossal_target")
    return None


def check(state: State, fighter: Fighter, action: Action, before: Sequence[Action]) -> Refusal | None:
    """`why_not`, for a declaration. An action already played is neither checked nor paid for again."""
    if state.is_played(fighter, len(before)):
        return None
    ahead = [queued for nth, queued in enumerate(before) if not state.is_played(fighter, nth)]
    return why_not(state, fighter, action, ahead[1:] if fighter.restrained else ahead)


def energy_after(fighter: Fighter, queued: Sequence[Action], *, lucky: bool) -> int:
    """An item is taken to roll its highest if `lucky`, and otherwise its lowest."""
    energy, profile = fighter.energy, fighter.profile
    for action in queued:
        if action.do in ATTACKS:
            blow = paid_blow(fighter, action, energy)
            energy -= blow.cost if isinstance(blow, Blow) else 0
        elif action.do == "support" and not _why_no_support(fighter, action.spell, energy):
            energy -= profile.spells[action.spell].cost
        elif action.do == "rest":
            energy += gauges.recovery(fighter)
        elif action.do == "use" and action.target in (0, fighter.id) and action.item in fighter.items:
            dice = profile.items[action.item].energy
            energy += max(dice.count * (dice.sides if lucky else 1) + dice.bonus, 0) if dice else 0
        energy = min(energy, profile.max_energy)
    return energy


def items_after(fighter: Fighter, key: str, queued: Sequence[Action]) -> int:
    used = sum([action.do == "use" and action.item == key for action in queued])
    return max(fighter.items.get(key, 0) - used, 0)


def restraining_rate(fighter: Fighter, action: Action) -> Rate:
    return checks.skill_rate(fighter, BRAWLING, action.modifier)


def chance(state: State, fighter: Fighter, action: Action, nth: int) -> Fraction | None:
    """Of the fighter's `nth` action, against whoever will take it."""
    if action.do == "restrain":
        return checks.chance(restraining_rate(fighter, action).value)
    if action.do not in ATTACKS:
        return None
    target = guards.expected_receiver(state, fighter, state.fighter(action.target or fighter.id), nth)
    return chance_to_hit(state, fighter, action, target)


def chance_to_hit(state: State, fighter: Fighter, action: Action, target: Fighter) -> Fraction | None:
    """Before any penalty for aiming."""
    if isinstance(blow := attacks.blow_of(fighter, action), Refusal):
        return None
    hit = attacks.hit_rate(fighter, target, blow, action.modifier)
    return checks.chance(attacks.highest_hit(hit, attacks.fumble_rate(state.options, target)))
