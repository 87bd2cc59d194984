"""What a fighter does when nobody decides for it: heal who is low, strike where it tells, recover."""

from collections.abc import Sequence

from ..system import Proposal
from ..tactics import is_low, may_play_for_time, mean_above_zero, pick_enemy
from . import actions, attacks, gauges, guards, order
from .attacks import Blow
from .state import Action, Fighter, State


def propose(state: State, fighter: Fighter) -> Proposal[Action]:
    """One action for each slot; a wait holds the place of one already played or lost to a restraint."""
    slots, enemies = order.count_slots(state, fighter), state.enemies(fighter)
    open_slots = [nth for nth in range(slots) if not state.is_played(fighter, nth)]
    if fighter.restrained:
        del open_slots[:1]
    declared = [actions.WAIT] * slots
    if not (open_slots and enemies and fighter.stands):
        return Proposal(tuple(declared), "nothing_to_do")
    target, why_target = pick_enemy(state, fighter, enemies)
    blows = _best_first(state, fighter, target)
    reason = ""
    for nth in open_slots:
        declared[nth], why = _choose(state, fighter, target, blows, declared[:nth])
        reason = reason or why or why_target
    return Proposal(tuple(declared), reason)


def _choose(
    state: State, fighter: Fighter, target: Fighter, blows: Sequence[Blow], queued: Sequence[Action]
) -> tuple[Action, str]:
    energy = actions.energy_after(fighter, queued, lucky=False)
    cared = any(action.do in ("use", "support") for action in queued)
    if fighter.profile.spells and not cared and (cure := _healing_spell(state, fighter, energy)):
        return cure, "heal"
    if fighter.items and not cared:
        if care := _care(state, fighter):
            return care, "heal"
        if blows and fighter.energy < min(blow.cost for blow in blows) and (tonic := _tonic(fighter)):
            return tonic, "out_of_energy"
    if fighter.profile.spells and not queued and (bonds := _bonds(state, fighter, target, energy)):
        return bonds, ""
    for blow in blows:
        if blow.cost <= energy:
            do = "cast" if blow.spell else "attack"
            return Action(do=do, target=target.id, strike=blow.strike, spell=blow.spell), ""
    return (actions.REST, "out_of_energy") if blows else (actions.WAIT, "nothing_to_do")


def _patient(state: State, fighter: Fighter) -> Fighter | None:
    low = [one for one in (fighter, *state.allies(fighter)) if is_low(one)]
    return min(low, key=lambda one: one.hp, default=None)


def _care(state: State, fighter: Fighter) -> Action | None:
    if patient := _patient(state, fighter):
        for key in fighter.items:
            if fighter.profile.items[key].heal:
                return Action(do="use", item=key, target=patient.id)
    return None


def _healing_spell(state: State, fighter: Fighter, energy: int) -> Action | None:
    """The strongest that it can pay for. It comes before an item, since energy comes back."""
    means = {
        key: one.heal.mean for key, one in fighter.profile.spells.items() if one.heal and one.cost <= energy
    }
    if means and (patient := _patient(state, fighter)):
        return Action(do="support", spell=max(means, key=means.__getitem__), target=patient.id)
    return None


def _bonds(state: State, fighter: Fighter, target: Fighter, energy: int) -> Action | None:
    """A restraint trades an action for an action, which suits the side that has more of them."""
    for key, spell in fighter.profile.spells.items():
        if spell.restrains and spell.cost <= energy and may_play_for_time(state):
            outnumbers = len(state.allies(fighter)) >= len(state.enemies(fighter))
            if outnumbers and not (target.restrained or target.profile.colossal):
                return Action(do="cast", spell=key, target=target.id)
    return None


def _tonic(fighter: Fighter) -> Action | None:
    """An item that restores more energy than a rest, and is not kept for healing."""
    for key in fighter.items:
        item = fighter.profile.items[key]
        if item.energy and not item.heal and item.energy.mean > gauges.recovery(fighter):
            return Action(do="use", item=key, target=fighter.id)
    return None


def _best_first(state: State, fighter: Fighter, target: Fighter) -> list[Blow]:
    """The blows worth their energy: one that the armour stops is left out, unless it stops them all."""
    blows = [
        blow
        for action in actions.ways_to_attack(fighter)
        if isinstance(blow := actions.paid_blow(fighter, action, fighter.profile.max_energy), Blow)
        and blow.dice
    ]
    if len(blows) < 2:
        return blows
    receiver = guards.receiver(state, fighter, target)
    rated = [(_worth(state, fighter, receiver, blow), blow) for blow in blows]
    rated.sort(key=lambda pair: (-pair[0], pair[1].cost))
    return [blow for worth, blow in rated if worth > 0] or [blow for _, blow in rated]


def _worth(state: State, fighter: Fighter, target: Fighter, blow: Blow) -> float:
    """In proportion to the mean damage, criticals aside."""
    assert blow.dice
    dice, armour = blow.dice, target.profile.armour.against(blow.type)
    damage = mean_above_zero(dice.count, dice.sides, dice.bonus - armour)
    if pierce := min(attacks.pierce_value(blow, target), 6):
        damage += (mean_above_zero(dice.count, dice.sides, dice.bonus) - damage) * pierce / 6
    hit, fumble = attacks.hit_rate(fighter, target, blow), attacks.fumble_rate(state.options, target)
    return damage * max(attacks.highest_hit(hit, fumble), 0)
