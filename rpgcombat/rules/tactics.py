"""What every system's proposals share."""

from collections.abc import Sequence
from functools import lru_cache

from .dice import Dice, totals
from .state import F, Fighter, State

_MOST_FACES = 200
"""Past this many faces in all, counting every way to roll some dice would take too long."""


def pick_enemy(fighter: F, enemies: Sequence[F]) -> tuple[F, str]:
    """Keep to the last target; otherwise take the one with the fewest HP. Returns a code for why."""
    for enemy in enemies:
        if enemy.id == fighter.last_target:
            return enemy, "same_target"
    return min(enemies, key=lambda enemy: enemy.hp), "weakest"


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
