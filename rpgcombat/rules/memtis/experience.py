"""M16: XP, weighted by level and by nothing else."""

from collections.abc import Sequence

PERCENT_A_LEVEL = 10
MOST_PERCENT = 60


def mean_level(levels: Sequence[int]) -> int:
    return sum(levels) // len(levels)


def experience(base: int, level: int, enemy_levels: Sequence[int]) -> int:
    """What a character of that level earns from a combat worth `base` XP. With no enemy, `base` itself."""
    gap = mean_level(enemy_levels) - level if enemy_levels else 0
    return base * (100 + max(-MOST_PERCENT, min(gap * PERCENT_A_LEVEL, MOST_PERCENT))) // 100
