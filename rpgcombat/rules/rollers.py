"""Where faces come from: a script in tests, a quick generator in simulations, a seal in real combats."""

import hashlib
import hmac
import random
from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from .state import Fighter, State

ADDRESS_FORMAT = 1
TO_HIT = "hit"
GM = 0
"""Stands for the GM where a roll names its actor, and for nobody where it names a receiver."""


class Roller(Protocol):
    def faces(
        self, state: State[Fighter], actor: int, purpose: str, receiver: int, count: int, sides: int
    ) -> tuple[int, ...]: ...


class QuickRoller:
    def __init__(self, seed: int | None = None) -> None:
        self._random = random.Random(seed).random

    def faces(
        self, state: State[Fighter], actor: int, purpose: str, receiver: int, count: int, sides: int
    ) -> tuple[int, ...]:
        draw = self._random
        if count == 1:
            return (int(draw() * sides) + 1,)
        return tuple([int(draw() * sides) + 1 for _ in range(count)])


class ScriptError(ValueError):
    """The scripted faces do not fit the rolls that the rules ask for."""


class ScriptedRoller:
    def __init__(self, script: Mapping[str, Sequence[int]]) -> None:
        self._left = {purpose: deque(faces) for purpose, faces in script.items()}

    def faces(
        self, state: State[Fighter], actor: int, purpose: str, receiver: int, count: int, sides: int
    ) -> tuple[int, ...]:
        purpose = purpose.rpartition(":")[2]
        left = self._left.get(purpose, deque())
        if len(left) < count:
            raise ScriptError(f"round {state.round}: the `{purpose}` dice ran out, rolling {count}d{sides}")
        faces = tuple(left.popleft() for _ in range(count))
        for face in faces:
            if not 1 <= face <= sides:
                raise ScriptError(f"round {state.round}: a d{sides} has no face {face} (`{purpose}` dice)")
        return faces

    def check_used_up(self) -> None:
        if left := [f"`{purpose}` {list(faces)}" for purpose, faces in self._left.items() if faces]:
            raise ScriptError(f"dice left over: {', '.join(left)}")


class SealedDie(NamedTuple):
    address: str
    sides: int
    face: int


def seal_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def sealed_face(secret: str, address: str, sides: int) -> int:
    """The face at an address: see docs/sealed-dice.md."""
    # Numbers past the last whole multiple of `sides` would favour the low faces.
    limit = 2**256 - 2**256 % sides
    digest = hmac.digest(secret.encode(), address.encode(), "sha256")
    while (number := int.from_bytes(digest)) >= limit:
        digest = hmac.digest(secret.encode(), digest, "sha256")
    # Scaled rather than a remainder, so that a low roll stays low if the die is corrected to another size.
    return number // (limit // sides) + 1


class SealedRoller:
    """Derives each die from the secret and its address, and keeps the list of them."""

    def __init__(self, secret: str) -> None:
        self._secret = secret
        self.rolled: list[SealedDie] = []

    def faces(
        self, state: State[Fighter], actor: int, purpose: str, receiver: int, count: int, sides: int
    ) -> tuple[int, ...]:
        purpose = purpose.partition(":")[0]
        # Each blow has its own rolls, or one that is dodged on a replay would pass its damage to the next.
        blow = state.rolls.get(f"{actor}/{TO_HIT}/{GM}", 0)
        if blow > 1 and purpose != TO_HIT:
            purpose = f"{purpose}.{blow}"
        kind = f"{actor}/{purpose}/{receiver}"
        nth = state.rolls[kind] = state.rolls.get(kind, 0) + 1
        addresses = [f"{ADDRESS_FORMAT}/{state.round}/{kind}/{nth}/{die + 1}" for die in range(count)]
        dice = [SealedDie(at, sides, sealed_face(self._secret, at, sides)) for at in addresses]
        self.rolled += dice
        return tuple(die.face for die in dice)
