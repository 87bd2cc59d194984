"""What every system's proposals share."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from .dice import Dice, totals
from .state import F, Fighter, Grudges, State

_MOST_FACES = 200
"""Past this many faces in all, counting every way to roll some dice would take too long."""


def pick_enemy(state: State[F], fighter: F, enemies: Sequence[F], nearest: Sequence[F] = ()) -> tuple[F, str]:
    """Whom the fighter's tactics choose, and a code for why. Some care only for the `nearest`."""
    tactics = fighter.profile.tactics
    if tactics == "weakest":
        return _weakest(enemies), "weakest"
    if tactics == "random":
        return Random(f"{state.seed} {state.round} {fighter.id} {fighter.extra_turns}").choice(
            enemies
        ), "random"
    if tactics == "revenge" and (grudges := state.grudges.get(fighter.id)):
        worst = max(enemies, key=lambda enemy: grudges.lost_to.get(enemy.id, 0))
        if worst.id in grudges.lost_to:
            return worst, "revenge"
    near = nearest or enemies
    return _spread(state, fighter, near) if tactics == "spread" else _same_or_weakest(fighter, near)


def _weakest(enemies: Sequence[F]) -> F:
    return min(enemies, key=lambda enemy: enemy.hp)


def _same_or_weakest(fighter: F, enemies: Sequence[F]) -> tuple[F, str]:
    for enemy in enemies:
        if enemy.id == fighter.last_target:
            return enemy, "same_target"
    return _weakest(enemies), "weakest"


def _spread(state: State[F], fighter: F, enemies: Sequence[F]) -> tuple[F, str]:
    """The first of the pack chooses. Each of the pack's other turns takes the next enemy along."""
    ahead = [
        one
        for one in state.fighters[: fighter.id - 1]
        if one.profile.tactics == "spread" and one.side == fighter.side and one.stands
    ]
    first, why = _same_or_weakest(ahead[0] if ahead else fighter, enemies)
    along = sum([one.profile.turns for one in ahead]) + fighter.extra_turns
    if not along:
        return first, why
    return enemies[([one.id for one in enemies].index(first.id) + along) % len(enemies)], "spread"


def watch_health(state: State[Fighter]) -> None:
    """As a turn begins, so that what the GM or the round took is held against nobody."""
    for fighter in state.fighters:
        if fighter.profile.tactics == "revenge":
            state.grudges.setdefault(fighter.id, Grudges(0)).hp = fighter.hp


def blame(state: State[Fighter], actor: int) -> None:
    """As the `actor`'s turn ends."""
    for fighter_id, grudges in state.grudges.items():
        fighter = state.fighter(fighter_id)
        if fighter.profile.tactics == "revenge" and fighter.hp < grudges.hp and actor != fighter_id:
            grudges.lost_to[actor] = grudges.lost_to.get(actor, 0) + grudges.hp - fighter.hp
        grudges.hp = fighter.hp


def is_low(fighter: F) -> bool:
    return fighter.hp * 3 <= fighter.profile.max_hp


def may_play_for_time(state: State[Fighter]) -> bool:
    """Reviving, and spells that do no damage, are for odd rounds: they could otherwise go on for ever."""
    return state.round % 2 == 1


@lru_cache(maxsize=1024)
def mean_above_zero(count: int, sides: int, bonus: int) -> float:
    """The mean damage of these dice, an armour being a negative bonus."""
    dice = Dice(count, sides, bonus)
    if count * sides > _MOST_FACES:
        return max(dice.mean, 0)
    ways = totals(dice)
    return sum(total * n for total, n in ways.items() if total > 0) / sum(ways.values())
