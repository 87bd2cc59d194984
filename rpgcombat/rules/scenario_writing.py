"""Writes a combat's fighters, as they are now, in a scenario file with no rounds."""

from collections.abc import Container, Iterator, Mapping
from itertools import count
from typing import Any

import tomli_w

from . import codec
from .state import Fighter, State


class Definitions:
    """One of a file's tables of named things. Two that differ but share a name are numbered."""

    def __init__(self) -> None:
        self.table: dict[str, object] = {}

    def name_for(self, key: str, definition: object, **changes: object) -> str:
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


def given(**keys: object) -> dict[str, object]:
    """Without the keys that are zero, false or empty: use it for those that default to that."""
    return {key: value for key, value in keys.items() if value}


class Writer:
    """A system's subclass adds its own keys."""

    def __init__(self, state: State[Fighter], stances: Mapping[int, str]) -> None:
        self.state, self.stances = state, stances
        self.spells, self.items = Definitions(), Definitions()

    def file_keys(self) -> dict[str, object]:
        """Called once every fighter is written."""
        return given(spells=self.spells.table, items=self.items.table)

    def fighter_keys(self, fighter: Any) -> dict[str, object]:
        """All but its name, side and level."""
        raise NotImplementedError

    def stock(self, fighter: Fighter, definitions: Mapping[str, object]) -> dict[str, int]:
        counts: dict[str, int] = {}
        for key, held in fighter.items.items():
            name = self.items.name_for(key, definitions[key])
            counts[name] = counts.get(name, 0) + held
        return counts

    def _fighter(self, fighter: Fighter) -> dict[str, object]:
        profile, own = fighter.profile, self.fighter_keys(fighter)
        known: Any = own.get("spells", ())
        favoured = (
            spell.name for key, spell in getattr(profile, "spells", {}).items() if key in profile.favours
        )
        conduct = given(
            turns=profile.turns > 1 and profile.turns,
            tactics=profile.tactics,
            favours=[name for name in favoured if name in known],
        )
        return {"name": fighter.name, "side": fighter.side, "level": profile.level, **own, **conduct}

    def write(self, system: str, title: str) -> str:
        fighters = [self._fighter(one) for one in self.state.present()]
        options = codec.dump(self.state.options)
        return tomli_w.dumps(
            {"system": system, "title": title, "options": options, "fighters": fighters, **self.file_keys()}
        )


def hp_keys(fighter: Fighter) -> dict[str, object]:
    return {"hp": fighter.hp, "max_hp": fighter.profile.max_hp}
