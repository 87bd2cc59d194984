"""What a fighter does when nobody decides for it: tend a friend, close in, strike, keep one action."""

from collections.abc import Iterator

from ..dice import Dice
from ..system import Proposal
from ..tactics import is_low, may_play_for_time, mean_above_zero, pick_enemy
from . import checks, scores
from .profile import Score, Spell, Weapon
from .state import DEATH, Action, Fighter, State
from .turns import WAIT

SAFE_SURVIVAL = 30
"""With less, first aid waits until the patient has nothing to lose."""


def propose(state: State, fighter: Fighter) -> Proposal[Action]:
    enemies = state.enemies(fighter)
    queue = _care(state, checks.after(state, fighter, ())) if fighter.stands else []
    ahead = checks.after(state, fighter, queue)
    reason = "heal"
    if enemies and fighter.stands:
        target, why = pick_enemy(state, fighter, enemies, _nearest(ahead, enemies))
        reason = reason if queue else why
        queue += _assault(state, ahead, target, keep=int(fighter.profile.stance != "never"), idle=not queue)
    return Proposal(tuple(queue), reason) if queue else Proposal((WAIT,), "nothing_to_do")


def _approach(target: Fighter, steps: int) -> list[Action]:
    return [Action(do="move", target=target.id)] * steps


def _care(state: State, ahead: Fighter) -> list[Action]:
    """One remedy, for the friend with the fewest HP who can be reached in this turn."""
    patients = [
        one
        for one in state.fighters
        if one.side == ahead.side and not one.removed and (is_low(one) if one.hp > 0 else one.dying)
    ]
    for patient in sorted(patients, key=lambda one: one.hp):
        for remedy in _remedies(ahead, patient):
            steps = checks.steps_to(ahead, patient, checks.reach(ahead, remedy))
            if steps + checks.cost(ahead, remedy) <= ahead.actions:
                return [*_approach(patient, steps), remedy]
    return []


def _remedies(ahead: Fighter, patient: Fighter) -> Iterator[Action]:
    profile = ahead.profile
    for key, spell in profile.spells.items():
        harmless = not spell.damages and (not spell.state or profile.states[spell.state].helpful)
        if spell.heal and harmless and not spell.defence:
            yield Action(do="cast", spell=key, target=patient.id)
    for key in ahead.items:
        if ahead.item(key).heal:
            yield Action(do="use", item=key, target=patient.id)
    if patient.dying and profile.survival >= (1 if patient.hp == DEATH + 1 else SAFE_SURVIVAL):
        yield Action(do="aid", target=patient.id)


def _nearest(ahead: Fighter, enemies: list[Fighter]) -> list[Fighter]:
    within = ahead.in_hand.reach
    steps = [checks.steps_to(ahead, enemy, within) for enemy in enemies]
    fewest = min(steps)
    return [enemy for enemy, count in zip(enemies, steps, strict=True) if count == fewest]


def _assault(state: State, ahead: Fighter, target: Fighter, *, keep: int, idle: bool) -> list[Action]:
    """The weapon or spell that should do most harm in this turn, as many times as can be paid for.

    A fighter who has done nothing yet spends the action it would `keep` rather than not strike at all.
    If none can be used in this turn, it gets the best one ready.
    """
    spare = max(ahead.actions - keep, 0)
    rated = [(_harm(ahead, way[0], target, 1), way) for way in _means(state, ahead, target)]
    rated = [(harm, way) for harm, way in rated if harm > 0] or rated[:1]
    best: list[Action] = []
    most = -1.0
    for _, (means, ready, blow) in rated:
        steps, price = checks.steps_to(ahead, target, means.reach), max(checks.cost(ahead, blow), 1)
        before = len(ready) + steps
        times = max((spare - before) // price, int(idle and before + price <= ahead.actions))
        if times and isinstance(means, Spell) and not means.damages:
            times = 1
        if times and (harm := _harm(ahead, means, target, times)) > most:
            most, best = harm, [*ready, *_approach(target, steps), *[blow] * times]
    if best:
        return best
    _, (means, ready, _) = max(rated, key=lambda pair: pair[0])
    budget = max(spare, int(idle and ahead.actions > 0))
    steps = min(checks.steps_to(ahead, target, means.reach), budget)
    return [*ready, *_approach(target, steps)][:budget]


def _means(
    state: State, ahead: Fighter, target: Fighter
) -> Iterator[tuple[Weapon | Spell, list[Action], Action]]:
    """Each weapon and harmful spell, what must be done to ready it, and the action that uses it."""
    profile, attack = ahead.profile, Action(do="attack", target=target.id)
    yield ahead.in_hand, [], attack
    for key, weapon in profile.weapons.items():
        if key != ahead.weapon:
            yield weapon, [Action(do="switch", weapon=key)], attack
    for key, spell in profile.spells.items():
        wounds = spell.damages or (spell.state and profile.states[spell.state].damage)
        if not spell.defence and spell.actions <= profile.actions and (wounds or may_play_for_time(state)):
            yield spell, [], Action(do="cast", spell=key, target=target.id)


def _harm(ahead: Fighter, means: Weapon | Spell, target: Fighter, times: int) -> float:
    """About how many HP so many blows would take, defences aside."""

    def through(dice: Dice, bonus: Score, protection: Score) -> float:
        added = scores.total(scores.of(ahead, bonus)) - scores.total(scores.of(target, protection))
        return mean_above_zero(dice.count, dice.sides, dice.bonus + added)

    if isinstance(means, Weapon):
        harm = times * through(means.dice, "physical_bonus", "armour")
    else:
        each = through(means.physical, "physical_bonus", "armour") if means.physical else 0
        each += through(means.magic, "magic_bonus", "resistance") if means.magic else 0
        each -= means.heal.mean if means.heal else 0
        harm = times * max(each, 0) + _state_harm(ahead, means, target)
    return harm * scores.percent(scores.mean(scores.precisions(ahead, means)))


def _state_harm(ahead: Fighter, spell: Spell, target: Fighter) -> float:
    """A harmful state that the target lacks is worth its damage, or else 1 HP a round."""
    if not spell.state or target.borne(spell.state) or (effect := ahead.profile.states[spell.state]).helpful:
        return 0
    return effect.rounds * (effect.damage.mean if effect.damage else 1)
