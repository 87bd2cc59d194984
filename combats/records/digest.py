"""The digest of a combat's dice: see docs/sealed-dice.md."""

import hashlib
from collections.abc import Iterable

from rpgcombat.rules.rollers import SealedDie

from ..audiences.scene import Scene


def dice_of(scene: Scene) -> list[SealedDie]:
    """In the order in which they were rolled, undone ones included."""
    return [SealedDie(*die) for dice in scene.steps.values_list("dice", flat=True) for die in dice]


def digest_of(dice: Iterable[SealedDie]) -> str:
    lines = "".join(f"{die.address} {die.sides} {die.face}\n" for die in dice)
    return hashlib.sha256(lines.encode()).hexdigest()
