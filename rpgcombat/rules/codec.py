"""States, profiles, actions and events to and from JSON values."""

import operator
from collections.abc import Iterable, Mapping
from functools import cache, reduce
from typing import Any, Protocol, Self, TypeVar, runtime_checkable

import msgspec
from msgspec.structs import replace

from .dice import Dice
from .events import COMMON_EVENTS, Event
from .script import Phase, Script
from .state import Action, Fighter, Profile, State

FORMAT = 1
"""Stored beside every value. Raise it, with a migration, when an old value would no longer load."""

T = TypeVar("T")


class StoredTypes(Protocol):
    """What loading needs of a `System`."""

    @property
    def state_type(self) -> type[State[Fighter]]: ...

    @property
    def profile_type(self) -> type[Profile]: ...

    @property
    def action_type(self) -> type[Action]: ...

    @property
    def event_types(self) -> tuple[type[Event], ...]: ...


@runtime_checkable
class Written(Protocol):
    """What is stored as its text, such as dice or a ruleset."""

    @classmethod
    def parse(cls, text: str) -> Self: ...


def _encode(value: object) -> str:
    if isinstance(value, Dice | Written):  # the first is much quicker to test
        return str(value)
    raise NotImplementedError(type(value))


def _decode(kind: type[Written], value: object) -> Written:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise TypeError('Expected dice such as "2d6+1"' if kind is Dice else "Expected a text")
    return kind.parse(str(value))


def dump(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=_encode, str_keys=True)


def load(value: object, kind: type[T]) -> T:
    return msgspec.convert(value, kind, dec_hook=_decode, str_keys=True)


def new_state(system: StoredTypes, options: Mapping[str, object], ruleset: str = "") -> State[Fighter]:
    return load_state(system, {"options": options, "fighters": []}, {}, ruleset)


def dump_state(state: State[Fighter]) -> Any:
    """Without the profiles and the ruleset, which never change and are stored once."""
    fighters = [replace(one, profile=msgspec.UNSET) for one in state.fighters]
    return dump(replace(state, fighters=fighters, ruleset=msgspec.UNSET))


def load_state(
    system: StoredTypes, value: Mapping[str, Any], profiles: Mapping[int, Profile], ruleset: str = ""
) -> State[Fighter]:
    """`ruleset` is its text, for a system that plays one."""
    fighters = [{**fighter, "profile": profiles[fighter["profile_id"]]} for fighter in value["fighters"]]
    return load(
        {**value, "fighters": fighters, **({"ruleset": ruleset} if ruleset else {})}, system.state_type
    )


def load_actions(system: StoredTypes, value: Iterable[object]) -> tuple[Action, ...]:
    return tuple(load(action, system.action_type) for action in value)


def load_script(system: StoredTypes, value: Iterable[object]) -> Script:
    kind = Phase[system.profile_type]  # type: ignore[name-defined]
    return tuple(load(phase, kind) for phase in value)


@cache
def _event_list(own: tuple[type[Event], ...]) -> Any:
    return list[reduce(operator.or_, COMMON_EVENTS + own)]  # type: ignore[misc]


def load_events(system: StoredTypes, value: object) -> list[Event]:
    events: list[Event] = load(value, _event_list(system.event_types))
    return events
