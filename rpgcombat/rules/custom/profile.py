"""A fighter's sheet on joining. `sheets.py` makes one."""

from collections import defaultdict
from functools import cached_property
from hashlib import sha256
from typing import Any

import msgspec

from .. import state
from ..formulas.values import Stored, Value, restored
from .definitions import NEVER, Move, Row


class Memo:
    """What has been worked out from a profile, and is slow to work out again. It is never stored."""

    def __init__(self) -> None:
        self.menu: list[Any] | None = None  # menus.own_actions
        self.points: int | None = None  # prices.points_of
        self.uses: dict[Any, Any] = {}  # prices.use_of
        self.prices: dict[Any, Any] = {}  # prices.settled_price
        self.ticks: dict[Any, Any] = {}  # steps.settled_ticks
        self.results: dict[Any, Any] | None = None  # memos.remembered
        self.known: tuple[dict[str, Value], dict[str, Value]] | None = None  # shortcuts._known
        self.shortened: dict[str, dict[Any, Any]] = defaultdict(dict)  # shortcuts.QuickScope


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
    def health(self) -> str:
        return next(iter(self.maxima))

    @cached_property
    def fingerprint(self) -> bytes:
        """The same for equal profiles."""
        return sha256(msgspec.json.encode(self)).digest()

    @cached_property
    def memo(self) -> Memo:
        return Memo()

    def entries(self, action: Move) -> dict[str, Row]:
        rows = self.spells if action.entries == "known" else self.items if action.entries else {}
        return {key: row for key, row in rows.items() if row.of == action.key}
