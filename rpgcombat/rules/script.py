"""The phases of a combat. Like a plan, they are given with each command: a state holds only which began."""

from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from .state import Profile

P = TypeVar("P", bound=Profile, covariant=True)

When = Literal["hp", "fall", "round", "hand"]


class Role(Struct, Generic[P], frozen=True):
    """A fighter that a phase brings in, or what it turns one into."""

    name: str
    side: str
    profile: P
    profile_id: int


class EffectChange(Struct, frozen=True):
    key: str
    on: bool = True
    definition: Any = None
    """As JSON, in a system whose effects are rows of the catalogue."""


class Phase(Struct, Generic[P], frozen=True, kw_only=True):
    id: int
    when: When
    number: int = 0
    """A percentage of health, or a round."""
    subject: tuple[int, ...] = ()
    """The ids of every profile that its fighter may have. A phase of the whole combat has none."""
    after: int = 0
    """The phase that must have begun first."""
    text: str = ""
    styled: bool = False
    becomes: Role[P] | None = None
    refill: bool = False
    effects: tuple[EffectChange, ...] = ()
    calls: tuple[Role[P], ...] = ()


Script = tuple[Phase[Profile], ...]
