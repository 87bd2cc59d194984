"""The choice of a target that every system's proposals share."""

from collections.abc import Sequence

from .state import F


def pick_enemy(fighter: F, enemies: Sequence[F]) -> tuple[F, str]:
    """Keep to the last target; otherwise take the one with the fewest HP. Returns a code for why."""
    for enemy in enemies:
        if enemy.id == fighter.last_target:
            return enemy, "same_target"
    return min(enemies, key=lambda enemy: enemy.hp), "weakest"


def is_low(fighter: F) -> bool:
    return fighter.hp * 3 <= fighter.profile.max_hp
