"""What one blow or one defence can be expected to do."""

from collections.abc import Callable
from fractions import Fraction
from math import inf
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from . import blows, steps
from .chances import Chances, chances
from .definitions import Move, StepKind
from .memos import Reads, remembered
from .ruleset import Rules
from .scopes import Reckoning, Throw
from .state import Blow, Change, Fighter, State, Use

T = TypeVar("T")


class Effort(NamedTuple):
    most_ways: int
    samples: int
    seconds: float = inf
    """Proposals have no such limit, so that they are the same on any machine."""


QUICK, THOROUGH = Effort(400, 200), Effort(12_000, 4000, seconds=1)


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


def remembered_for(state: State, aim: Aim, find: Callable[[Aim, Reads], T], reads: Reads | None = None) -> T:
    """What `find` gives. If that reads nothing of the target, it is found once for all targets."""
    ids, use, seen = (0, aim.actor.id, aim.target.id), aim.use, Reads()
    pair = [replace(aim.actor, id=1), replace(aim.target, id=2)][: len({*ids}) - 1]

    def for_the_pair(state: State, actor: Fighter, reads: Reads) -> T:
        return find(aim._replace(actor=actor, target=pair[-1]), reads)

    key = (find, use.tally, use.input, len(pair))
    found = remembered(replace(state, fighters=pair), pair[0], key, for_the_pair, seen=seen)
    if reads is not None:
        reads.update((ids[place], name) for place, name in seen)
    return found
