"""What one blow or one defence can be expected to do."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from . import blows, steps
from .chances import Chances, chances
from .definitions import Move, StepKind
from .ruleset import Rules
from .scopes import ROUND, SHEET, Reckoning, Throw
from .state import Blow, Change, Fighter, State, Use

T = TypeVar("T")
Reads = set[tuple[int, str]]


class Effort(NamedTuple):
    most_ways: int
    samples: int


QUICK, THOROUGH = Effort(400, 150), Effort(12_000, 4000)


class Aim(NamedTuple):
    """One blow that might be struck."""

    rules: Rules
    round: int
    actor: Fighter
    target: Fighter
    use: Use

    @property
    def action(self) -> Move:
        return self.rules.actions[self.use.action]


class Expected(NamedTuple):
    on_self: bool
    kind: StepKind
    key: str
    size: float
    """For a gauge, the mean amount, a miss counting as 0. For an effect, its chance."""


def _explore(
    aim: Aim, reads: Reads, effort: Effort, *, with_steps: bool
) -> Chances[tuple[int, tuple[Change, ...]]]:
    action = aim.action

    def work(throw: Throw) -> tuple[int, tuple[Change, ...]]:
        reckoning = Reckoning(aim.rules, aim.round, throw)
        reckoning.reads = reads
        scope = reckoning.scope(aim.actor, aim.target, action, aim.use)
        index = blows.outcome_of(scope)
        return index, tuple(steps.worked_out(scope, action.outcomes[index].then)) if with_steps else ()

    return chances(work, *effort)


def outcome_chances(aim: Aim, effort: Effort, reads: Reads | None = None) -> Chances[int]:
    """By the outcome's index, before any defence."""
    found = _explore(aim, set() if reads is None else reads, effort, with_steps=False)
    return Chances(
        {index: chance for (index, _), chance in found.results.items()}, found.failures, found.is_exact
    )


def expected_changes(aim: Aim, effort: Effort, reads: Reads | None = None) -> Chances[Expected]:
    """Before any defence. Each result comes once, and its size says all: its chance is 1."""
    found = _explore(aim, set() if reads is None else reads, effort, with_steps=True)
    sizes: dict[tuple[bool, StepKind, str], float] = {}
    for (_, changes), chance in found.results.items():
        for change in changes:
            size = change.amount or 0 if change.kind in ("lose", "gain") else change.amount != 0
            what = (change.fighter == aim.actor.id, change.kind, change.key)
            sizes[what] = sizes.get(what, 0) + float(chance) * size
    results = {Expected(*what, size): Fraction(1) for what, size in sizes.items()}
    return Chances(results, found.failures, found.is_exact)


def defence_chances(state: State, blow: Blow, defence: Move, effort: Effort) -> Chances[tuple[int, bool]]:
    """By the outcome's index, and whether it lessens the blow."""

    def work(throw: Throw) -> tuple[int, bool]:
        scope = blows.defence_scope(Reckoning(state.ruleset, state.round, throw), state, blow, defence)
        index = blows.outcome_of(scope)
        through = defence.outcomes[index].through
        return index, through is not None and scope.work(through) < 1

    return chances(work, *effort)


@dataclass
class _Memo:
    """The results for one entry of a fighter's menu, by the values of all that they were seen to read."""

    reads: list[tuple[bool, str]] = field(default_factory=list)
    """Each is of the target or not, and a key of `Reckoning.reads`."""
    results: dict[tuple[Hashable, ...], Any] = field(default_factory=dict)
    profiles: list[object] = field(default_factory=list)
    """Kept alive, since their ids are in the keys."""


def remembered(aim: Aim, find: Callable[[Aim, Reads], T], *, roughly: bool = False) -> T:
    """What `find` gives. If `roughly`, it is given gauges by the quarter, and so is asked less often."""
    actor, target, use = aim.actor, aim.target, aim.use
    key = (find, use.action, id(use.entry), use.input, actor.id == target.id)
    memo = actor.profile.memo.get(key) or actor.profile.memo.setdefault(key, _Memo())
    values = tuple([_now(aim, *read, roughly=roughly) for read in memo.reads]) if memo.reads else ()
    if values not in memo.results:
        reads: Reads = set()
        result = find(_rough(aim) if roughly else aim, reads)
        seen = {(fighter != actor.id, name) for fighter, name in reads}
        if any(of_target for of_target, name in seen if name != ROUND) or _reads_bearer(aim):
            seen.add((True, SHEET))
        if not seen <= set(memo.reads):
            memo.reads, memo.results = sorted(seen | set(memo.reads)), {}
        memo.profiles.append(target.profile)
        values = tuple(_now(aim, *read, roughly=roughly) for read in memo.reads)
        memo.results[values] = result
    found: T = memo.results[values]
    return found


def _reads_bearer(aim: Aim) -> bool:
    """An effect's duration reads its bearer without going through `target.`."""
    return any(one.turns and one.turns.formula.names for one in aim.rules.effects.values())


def _now(aim: Aim, of_target: bool, name: str, *, roughly: bool) -> Hashable:
    fighter = aim.target if of_target else aim.actor
    if name in fighter.gauges:
        return _quarter(fighter, name) if roughly else fighter.gauges[name]
    if name in aim.rules.effects:
        return fighter.stacks(name)
    return aim.round if name == ROUND else id(fighter.profile)


def _quarter(fighter: Fighter, gauge: str) -> int:
    """Rounded up, so that only an empty gauge reads as empty."""
    value, top = fighter.gauges[gauge], fighter.profile.maxima[gauge]
    return value if top <= 8 or value <= 0 else -(-4 * value // top) * top // 4


def _rough(aim: Aim) -> Aim:
    actor, target = aim.actor.twin(), aim.target.twin()
    for fighter in (actor, target):
        for gauge in fighter.gauges:
            fighter.store(gauge, _quarter(fighter, gauge))
    return aim._replace(actor=actor, target=target)
