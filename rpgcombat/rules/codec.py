"""States, profiles, actions and events to and from JSON values."""

import operator
from collections.abc import Mapping
from functools import cache, reduce
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from .dice import Dice
from .events import COMMON_EVENTS, Event
from .state import Action, Profile, State
from .system import AnySystem

FORMAT = 1
"""Stored beside every value. Raise it, with a migration, when an old value would no longer load."""

T = TypeVar("T")


def _encode(value: Any) -> str:
    if isinstance(value, Dice):
        return str(value)
    raise NotImplementedError(type(value))


def _decode(kind: type, value: Any) -> Dice:
    if kind is not Dice:
        raise NotImplementedError(kind)
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise TypeError('Expected dice such as "2d6+1"')
    return Dice.parse(str(value))


def dump(value: Any) -> Any:
    return msgspec.to_builtins(value, enc_hook=_encode, str_keys=True)


def load(value: Any, kind: type[T]) -> T:
    return msgspec.convert(value, kind, dec_hook=_decode, str_keys=True)


def new_state(system: AnySystem, options: Mapping[str, Any]) -> State[Any]:
    state: State[Any] = load({"options": options}, system.state_type)
    return state


def dump_state(state: State[Any]) -> Any:
    """Without the profiles, which never change and are stored once."""
    return dump(replace(state, fighters=[replace(one, profile=msgspec.UNSET) for one in state.fighters]))


def load_state(system: AnySystem, value: Mapping[str, Any], profiles: Mapping[int, Profile]) -> State[Any]:
    fighters = [{**fighter, "profile": profiles[fighter["profile_id"]]} for fighter in value["fighters"]]
    state: State[Any] = load({**value, "fighters": fighters}, system.state_type)
    return state


def load_actions(system: AnySystem, value: Any) -> tuple[Action, ...]:
    return tuple(load(action, system.action_type) for action in value)


@cache
def _event_list(system: AnySystem) -> Any:
    return list[reduce(operator.or_, COMMON_EVENTS + system.event_types)]  # type: ignore[misc]


def load_events(system: AnySystem, value: Any) -> list[Event]:
    events: list[Event] = load(value, _event_list(system))
    return events
