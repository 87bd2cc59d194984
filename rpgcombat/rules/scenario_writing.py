"""Writes a combat's fighters, as they are now, in a scenario file with no rounds."""

from collections.abc import Container, Iterator, Mapping
from itertools import count
from typing import Any

import tomli_w

from . import codec
from .state import Fighter, State
from .system import AnySystem


class Definitions:
    """One of a file's tables of named things. Two that differ but share a name are numbered."""

    def __init__(self) -> None:
        self.table: dict[str, Any] = {}

    def name_for(self, key: str, definition: Any, **changes: Any) -> str:
        """Adds `definition`, a spell for instance, which a profile holds under `key`."""
        figures = codec.dump(definition) | changes
        name = figures.pop("name", "") or key
        name = next(one for one in _numbered(name) if self.table.get(one, figures) == figures)
        self.table[name] = figures
        return name


def unused(name: str, taken: Container[str]) -> str:
    return next(one for one in _numbered(name) if one not in taken)


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))


def given(**keys: Any) -> dict[str, Any]:
    """Without the keys that are zero, false or empty: use it for those that default to that."""
    return {key: value for key, value in keys.items() if value}


class Writer:
    """A system's subclass adds its own keys."""

    def __init__(self, state: State[Any], stances: Mapping[int, str]) -> None:
        self.state, self.stances = state, stances
        self.spells, self.items = Definitions(), Definitions()

    def file_keys(self) -> dict[str, Any]:
        """Called once every fighter is written."""
        return given(spells=self.spells.table, items=self.items.table)

    def fighter_keys(self, fighter: Any) -> dict[str, Any]:
        raise NotImplementedError

    def stock(self, fighter: Fighter, definitions: Mapping[str, Any]) -> dict[str, int]:
        counts: dict[str, int] = {}
        for key, held in fighter.items.items():
            name = self.items.name_for(key, definitions[key])
            counts[name] = counts.get(name, 0) + held
        return counts


def write(system: AnySystem, state: State[Any], title: str, stances: Mapping[int, str]) -> str:
    writer = system.scenario_type.writer(state, stances)
    fighters = [
        {
            "name": fighter.name,
            "side": fighter.side,
            "level": fighter.profile.level,
            "hp": fighter.hp,
            "max_hp": fighter.profile.max_hp,
            **writer.fighter_keys(fighter),
        }
        for fighter in state.present()
    ]
    options = codec.dump_state(state)["options"]
    return tomli_w.dumps(
        {"system": system.key, "title": title, "options": options, "fighters": fighters, **writer.file_keys()}
    )
