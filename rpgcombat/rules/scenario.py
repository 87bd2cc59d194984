"""What every system's scenario files have in common: see docs/scenarios.md."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, TypeVar

from msgspec import Meta, Struct

from .events import Event
from .scenario_writing import Writer
from .state import Action, Plan, Profile, State

Name = Annotated[str, Meta(min_length=1)]
Amount = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
T = TypeVar("T")


class ScenarioError(ValueError):
    pass


class Table(Struct, kw_only=True, forbid_unknown_fields=True):
    """A TOML table in which an unknown key is an error."""


class FighterEntry(Table, kw_only=True):
    name: Name
    side: Name
    level: Positive = 1
    hp: int
    max_hp: Positive | None = None
    spells: tuple[str, ...] = ()
    items: dict[str, Amount] = {}

    def maximum(self, gauge: str, lowest: int | None = 0) -> int:
        """The gauge's `max_` key, which defaults to its value."""
        value: int = getattr(self, gauge)
        maximum: int | None = getattr(self, f"max_{gauge}")
        if maximum is None and gauge == "hp" and value < 1:
            raise ScenarioError(f"{self.name}: to start with {value} `hp`, give `max_hp`")
        if maximum is not None and value > maximum:
            raise ScenarioError(f"{self.name}: `{gauge}` {value} is above `max_{gauge}` {maximum}")
        if lowest is not None and value < lowest:
            raise ScenarioError(f"{self.name}: `{gauge}` cannot be below {lowest}")
        return value if maximum is None else maximum

    def stock(self) -> dict[str, int]:
        return {name: count for name, count in self.items.items() if count}


class ActionEntry(Table, kw_only=True):
    by: str
    do: str
    target: str = ""
    spell: str = ""
    item: str = ""


class Scenario(Table, kw_only=True):
    """A system's subclass narrows `fighters` and `rounds`, and adds its `options`, `spells` and `items`."""

    writer: ClassVar[type[Writer]]

    system: str
    title: str = ""
    options: Any = None
    fighters: Sequence[FighterEntry]
    rounds: Sequence[Any] = ()
    """Each has `actions`, a list of `ActionEntry`."""
    dice: dict[str, list[int]] | None = None
    expect: dict[str, Any] = {}

    def profile(self, entry: Any) -> Profile:
        raise NotImplementedError

    def action(self, entry: Any) -> Action:
        raise NotImplementedError

    def result(self, fighter: Any) -> dict[str, Any]:
        """A fighter's part of the JSON line."""
        raise NotImplementedError

    def prepare(self, state: Any) -> None:
        """Set what a profile does not hold, once every fighter has joined."""

    def stances(self) -> dict[int, str]:
        return {}

    def summary(self, state: State[Any], events: Sequence[Event]) -> dict[str, Any]:
        """The system's own keys of the JSON line."""
        return {}

    def id_of(self, name: str) -> int:
        ids = {entry.name: number for number, entry in enumerate(self.fighters, 1)}
        return defined("fighter", name, ids)

    def target_of(self, entry: ActionEntry) -> int:
        return self.id_of(entry.target) if entry.target else 0

    def plans(self) -> list[Plan]:
        plans = []
        for number, played in enumerate(self.rounds, 1):
            actions: dict[int, tuple[Action, ...]] = {}
            try:
                for entry in played.actions:
                    by = self.id_of(entry.by)
                    actions[by] = (*actions.get(by, ()), self.action(entry))
            except ScenarioError as error:
                raise ScenarioError(f"round {number}: {error}") from None
            plans.append(Plan(actions, self.stances()))
        return plans


def defined(what: str, name: str, known: Mapping[str, T]) -> T:
    all_defined(what, [name], known)
    return known[name]


def all_defined(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            missing = f"undefined {what} {name!r}" if name else f"no {what} is named"
            raise ScenarioError(f"{missing} (known: {', '.join(known) or 'none'})")
