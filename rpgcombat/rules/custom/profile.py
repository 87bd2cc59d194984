"""A fighter's sheet on joining. `sheets.py` makes one."""

from functools import cached_property
from typing import Any

from .. import state
from ..formulas.values import Stored, Value, restored
from .definitions import NEVER, Move, Row


class Profile(state.Profile, frozen=True, kw_only=True, dict=True):
    stats: dict[str, Stored] = {}
    """Every stat but those that are formulas."""
    maxima: dict[str, int]
    """For every gauge, health first."""
    minima: dict[str, int] = {}
    """Those that are not 0."""
    starts: dict[str, int] = {}
    """X9: for the gauges that are not carried from fight to fight."""
    gear: dict[str, Row] = {}
    """By slot."""
    spells: dict[str, Row] = {}
    items: dict[str, Row] = {}
    stance: str = NEVER

    @cached_property
    def figures(self) -> dict[str, Value]:
        return {key: restored(value) for key, value in self.stats.items()}

    @cached_property
    def memo(self) -> dict[object, Any]:
        """What has been worked out from it, and is slow to work out again. It is never stored."""
        return {}

    def entries(self, action: Move) -> dict[str, Row]:
        rows = self.spells if action.entries == "known" else self.items if action.entries else {}
        return {key: row for key, row in rows.items() if row.of == action.key}
