"""What summaries and posts need to know of a system, which it says in `systems/KEY/tally.py`."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from rpgcombat.rules.events import Event

NOBODY = 0


class Blow(NamedTuple):
    """Damage as the log tells it: even past the HP that were left, which a veil may cover."""

    actor: int
    target: int
    amount: int
    critical: bool = False
    share_of_maximum: bool = False


class Tally(Protocol):
    HAS_CRITICALS: bool

    def blows(self, happened: Iterable[Event]) -> Iterator[Blow]:
        """The blows among one step's events."""

    def whereabouts(self, state: Any) -> dict[int, str]:
        """By fighter, in a few words, what the page shows on its board and a post cannot draw."""


def tally_for(system: str) -> Tally:
    tally: Tally = import_module(f"combats.systems.{system}.tally")
    return tally
