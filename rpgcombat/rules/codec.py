"""States, profiles, actions and events to and from JSON values."""

import operator
from collections.abc import Iterable, Mapping
from functools import cache, reduce
from typing import Any, Protocol, TypeVar

import msgspec
from msgspec.structs import replace

from .dice import Dice
from .events import COMMON_EVENTS, Event
from .state import Action, Fighter, Profile, State

FORMAT = 1
"""Stored beside every value. Raise it, with a migration, when an old value would no longer load."""

T = TypeVar("T")


class StoredTypes(Protocol):
    """What loading needs of a `System`."""

    @property
    def state_type(self) -> type[State[Fighter]]: ...

    @property
    def action_type(self) -> type[Action]: ...

    @property
    def event_types(self) -> tuple[type[Event], ...]: ...


def _encode(value: object) -> str:
    if isinstance(value, Dice):
        return str(value)
    raise NotImplementedError(type(value))


def _decode(kind: type, value: object) -> Dice:
    if kind is not Dice:
        raise NotImplementedError(kind)
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise TypeError('Expected dice such as "2d6+1"')
    return Dice.parse(str(value))


def dump(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=_encode, str_keys=True)


def load(value: object, kind: type[T]) -> T:
    return msgspec.convert(value, kind, dec_hook=_decode, str_keys=True)


def new_state(system: StoredTypes, options: Mapping[str, object]) -> State[Fighter]:
    return load({"options": options}, system.state_type)


def dump_state(state: State[Fighter]) -> Any:
    """Without the profiles, which never change and are stored once."""
    return dump(replace(state, fighters=[replace(one, profile=msgspec.UNSET) for one in state.fighters]))


def load_state(
    system: StoredTypes, value: Mapping[str, Any], profiles: Mapping[int, Profile]
) -> State[Fighter]:
    fighters = [{**fighter, "profile": profiles[fighter["profile_id"]]} for fighter in value["fighters"]]
    return load({**value, "fighters": fighters}, system.state_type)


def load_actions(system: StoredTypes, value: Iterable[object]) -> tuple[Action, ...]:
    return tuple(load(action, system.action_type) for action in value)


@cache
def _event_list(own: tuple[type[Event], ...]) -> Any:
    return list[reduce(operator.or_, COMMON_EVENTS + own)]  # type: ignore[misc]


def load_events(system: StoredTypes, value: object) -> list[Event]:
    events: list[Event] = load(value, _event_list(system.event_types))
    return events
