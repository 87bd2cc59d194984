"""Keeps a slow result for as long as all that it was seen to read stays the same.

So a result never depends on what was asked before, and a proposal is the same in every process.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar, cast

from .ruleset import Rules
from .scopes import ROUND, SHEET
from .state import Fighter, State

T = TypeVar("T")
Reads = set[tuple[int, str]]
"""As `Reckoning.reads`."""

PARITY, SIDES = "odd round", "who stands"
"""Beside the keys that formulas read."""

_MOST_PROFILES, _MOST_KEYS, _MOST_RESULTS = 300, 10_000, 300
_MISSING = object()

_Results = dict[tuple[Hashable, ...], Any]
_Memos = dict[Hashable, tuple[tuple[tuple[int, str], ...], _Results]]
"""For each key: what it was seen to read, and its results by the values of that. Threads share them."""


@lru_cache(maxsize=_MOST_PROFILES)
def _memos_for(rules: Rules, fingerprint: bytes) -> _Memos:
    """Each request loads its profiles afresh, and a monster's copies each have their own."""
    return {}


def remembered(
    state: State,
    fighter: Fighter,
    key: Hashable,
    find: Callable[..., T],
    *arguments: Any,
    roughly: bool = False,
    seen: Reads | None = None,
) -> T:
    """What `find(state, fighter, reads, *arguments)` gives. `key` must stand for `find` and its arguments.

    If `roughly`, `find` must look only at `quartered` gauges. What it read is added to `seen`.
    """
    if (memos := fighter.profile.memo.results) is None:
        memos = fighter.profile.memo.results = _memos_for(state.ruleset, fighter.profile.fingerprint)
    known, results = memos.get(key) or ((), {})
    found: T | object = results.get(_values(state, known, roughly), _MISSING)
    if found is _MISSING:
        reads, names = Reads(), state.ruleset.own_names
        found = find(state, fighter, reads, *arguments)
        reads = {(who, SHEET if names.get(name, ())[2:] == ("max",) else name) for who, name in reads}
        reads.discard((fighter.id, SHEET))  # the memo is that sheet's own
        if not reads.issubset(known) or len(results) >= _MOST_RESULTS:
            known, results = tuple(sorted(reads.union(known))), {}
        results[_values(state, known, roughly)] = found
        if len(memos) >= _MOST_KEYS:  # each number that a player may declare makes one
            memos.clear()
        memos[key] = known, results
    if seen is not None:
        seen.update(known)
    return cast("T", found)


def _values(state: State, reads: tuple[tuple[int, str], ...], roughly: bool) -> tuple[Hashable, ...]:
    values: list[Hashable] = []
    for who, name in reads:
        if not who:
            values.append(
                state.round if name == ROUND else state.round % 2 if name == PARITY else _sides(state)
            )
        elif who > len(state.fighters):
            values.append(None)
        elif not name:
            values.append(state.fighters[who - 1].profile.fingerprint)
        elif name in (fighter := state.fighters[who - 1]).gauges:
            values.append(_quarter(fighter, name) if roughly else fighter.gauges[name])
        else:
            values.append(fighter.stacks(name) if fighter.effects else 0)
    return tuple(values)


def _sides(state: State) -> Hashable:
    return tuple([(one.side, one.out, one.removed) for one in state.fighters])


def _quarter(fighter: Fighter, gauge: str) -> int:
    """Rounded up, so that only an empty gauge reads as empty."""
    value, top = fighter.gauges[gauge], fighter.profile.maxima[gauge]
    return value if top <= 8 or value <= 0 else -(-4 * value // top) * top // 4


def quartered(fighter: Fighter) -> Fighter:
    twin = fighter.twin()
    for gauge in fighter.gauges:
        twin.store(gauge, _quarter(fighter, gauge))
    return twin
