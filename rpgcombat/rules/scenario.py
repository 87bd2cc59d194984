"""What every system's scenario files have in common: see docs/scenarios.md."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from .events import Event
from .scenario_writing import Writer
from .state import MAX_TURNS, Action, Options, Plan, Profile, Tactics

Name = Annotated[str, Meta(min_length=1)]
Amount = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
T = TypeVar("T")
D = TypeVar("D", bound=Struct)


class ScenarioError(ValueError):
    pass


class StrictTable(Struct, kw_only=True, forbid_unknown_fields=True):
    """A TOML table in which an unknown key is an error."""


class FighterEntry(StrictTable, kw_only=True):
    name: Name
    side: Name
    level: Positive = 1
    spells: tuple[str, ...] = ()
    items: dict[str, Amount] = {}
    turns: Annotated[int, Meta(ge=1, le=MAX_TURNS)] = 1
    tactics: Tactics = ""
    favours: tuple[str, ...] = ()

    def stock(self) -> dict[str, int]:
        return {name: count for name, count in self.items.items() if count}


class ActionEntry(StrictTable, kw_only=True):
    by: str
    do: str
    target: str = ""
    spell: str = ""
    item: str = ""


class RoundEntry(StrictTable):
    actions: Sequence[ActionEntry] = ()


class Scenario(StrictTable, kw_only=True):
    """A system's subclass narrows `options`, `fighters` and `rounds`, and adds its own keys."""

    writer: ClassVar[type[Writer]]

    system: str
    title: str = ""
    options: Options = Options()
    fighters: Sequence[FighterEntry]
    rounds: Sequence[RoundEntry] = ()
    dice: dict[str, list[int]] | None = None
    expect: dict[str, Any] = {}

    def open_files(self, folder: Path) -> None:
        """Read the files that it names, from its own folder."""

    def written_rules(self) -> str:
        """The text of its ruleset, for a system that plays one."""
        return ""

    def profile(self, entry: Any) -> Profile:
        raise NotImplementedError

    def action(self, entry: Any) -> Action:
        raise NotImplementedError

    def result(self, fighter: Any) -> dict[str, object]:
        """A fighter's part of the JSON line."""
        raise NotImplementedError

    def prepare(self, state: Any) -> None:
        """Set what a profile does not hold, once every fighter has joined."""

    def why_stopped(self, state: Any) -> str:
        return f"round {state.round} waits for an answer that a file cannot give"

    def stances(self) -> dict[int, str]:
        return {}

    def summary(self, state: Any, events: Sequence[Event]) -> dict[str, object]:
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


class InlineFighterEntry(FighterEntry, kw_only=True):
    """A fighter of an `InlineScenario`. Each gauge is a key, and its maximum is another."""

    hp: int
    max_hp: Positive | None = None

    def maximum(self, gauge: str, value: int, maximum: int | None, lowest: int | None = 0) -> int:
        """Checks the keys `gauge` and `max_gauge`. The maximum defaults to the value."""
        if maximum is None and gauge == "hp" and value < 1:
            raise ScenarioError(f"{self.name}: to start with {value} `hp`, give `max_hp`")
        if maximum is not None and value > maximum:
            raise ScenarioError(f"{self.name}: `{gauge}` {value} is above `max_{gauge}` {maximum}")
        if lowest is not None and value < lowest:
            raise ScenarioError(f"{self.name}: `{gauge}` cannot be below {lowest}")
        return value if maximum is None else maximum


class InlineScenario(Scenario, kw_only=True):
    """A file that defines its own spells and items. A subclass narrows them to structs with a `name`."""

    item_actions: ClassVar[tuple[str, ...]] = ("use",)

    spells: Mapping[str, Struct] = {}
    items: Mapping[str, Struct] = {}

    def __post_init__(self) -> None:
        self.spells, self.items = named(self.spells), named(self.items)

    def check_names(self, entry: ActionEntry) -> None:
        if entry.do == "cast" or entry.spell:
            defined("spell", entry.spell, self.spells)
        if entry.do in self.item_actions or entry.item:
            defined("item", entry.item, self.items)


def named(definitions: Mapping[str, D]) -> dict[str, D]:
    """Each with its key as its `name`."""
    return {name: replace(definition, name=name) for name, definition in definitions.items()}


def picked(what: str, names: Iterable[str], known: Mapping[str, T]) -> dict[str, T]:
    return {name: defined(what, name, known) for name in names}


def defined(what: str, name: str, known: Mapping[str, T]) -> T:
    all_defined(what, [name], known)
    return known[name]


def all_defined(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            missing = f"undefined {what} {name!r}" if name else f"no {what} is named"
            raise ScenarioError(f"{missing} (known: {', '.join(known) or 'none'})")
