"""A `custom` fighter in the keys of a scenario file. The file holds its ruleset, with the rows in use."""

from collections.abc import Mapping

from .. import scenario_writing
from ..formulas.values import Stored, fold, restored
from ..scenario_writing import given, unused
from . import documents
from .definitions import ASK, NEVER, Row
from .keys import MAXIMUM
from .reading import MAX_NAME
from .state import Fighter, State, tally_key


class Writer(scenario_writing.Writer):
    state: State

    def __init__(self, state: State, stances: Mapping[int, str]) -> None:
        super().__init__(state, stances)
        self.rows: dict[str, Row] = {}

    def file_keys(self) -> dict[str, object]:
        catalogue: dict[str, dict[str, object]] = {}
        for name, row in self.rows.items():
            catalogue.setdefault(row.of, {})[name] = row.formulas | row.texts
        document = documents.read(self.state.ruleset.text) | {"catalogue": catalogue}
        document.pop("examples", None)
        return {"ruleset_text": documents.write(document)}

    def _name(self, row: Row) -> str:
        """Two rows that differ but share a name are numbered."""
        for name, other in self.rows.items():
            if other == row:
                return name
        name = row.name or self.state.ruleset.lists[row.of].label[: MAX_NAME - 6]
        taken = {fold(one) for one in self.rows}
        if fold(name) in taken:
            name = name[: MAX_NAME - 6]
            name += unused(fold(name), {*taken, fold(name)}).removeprefix(fold(name))
        self.rows[name] = row
        return name

    def fighter_keys(self, fighter: Fighter) -> dict[str, object]:
        profile, rules = fighter.profile, self.state.ruleset
        names = {key: self._name(row) for key, row in (profile.spells | profile.items).items()}
        tallies = {
            tally_key(row.of, key): tally_key(row.of, names[key])
            for key, row in (profile.spells | profile.items).items()
        }
        stance = self.stances.get(fighter.id) or profile.stance
        typed = {key: top for key, top in profile.maxima.items() if not rules.gauges[key].maximum}
        return given(
            stats={key: self._stat(value) for key, value in profile.stats.items()},
            gauges=fighter.gauges | {key + MAXIMUM: top for key, top in typed.items()},
            maxima={key: top for key, top in profile.maxima.items() if key not in typed},
            gear={slot: self._name(row) for slot, row in profile.gear.items()},
            spells=[names[key] for key in profile.spells],
            items={names[key]: count for key, count in fighter.items.items()},
            effects=[held.key for held in fighter.effects],
            turns_left=[held.turns or 0 for held in fighter.effects],
            cooldowns={tallies.get(key, key): turns for key, turns in fighter.cooldowns.items()},
            used={tallies.get(key, key): count for key, count in fighter.used.items()},
            defence=next(iter(rules.defences), NEVER) if stance == ASK else stance,
        )

    def _stat(self, stored: Stored) -> int | float | str:
        value = restored(stored)
        if isinstance(value, str):
            return self.state.ruleset.spelt(value)
        return value if isinstance(value, int) else float(value)
