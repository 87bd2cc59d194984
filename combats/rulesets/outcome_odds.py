"""The chances of an action's or a defence's outcomes, in a bounded time, and those that can never come."""

import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from rpgcombat.rules.custom import blows, sheets, steps
from rpgcombat.rules.custom.chances import Chances, chances
from rpgcombat.rules.custom.definitions import Move, Rule
from rpgcombat.rules.custom.example_runs import state_of
from rpgcombat.rules.custom.forecasts import THOROUGH, Aim
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.scopes import Reckoning, Scope, Throw
from rpgcombat.rules.custom.state import Blow
from rpgcombat.rules.formulas.mistakes import Mistake
from rpgcombat.rules.formulas.tree import Name

T = TypeVar("T", bound=Hashable)

SECONDS = 1.0
"""Of the processor's time, for one set of chances."""


def _bounded(work: Callable[[Throw], T]) -> Chances[T]:
    """Heavy formulas get fewer tries."""
    began = time.thread_time()
    chances(work, 0, 5)
    tries = int(SECONDS * 5 / max(time.thread_time() - began, 1e-6))
    return chances(work, min(THOROUGH.most_ways, tries), max(min(THOROUGH.samples, tries), 20))


def _reads(move: Move, rules: Iterable[Rule | None]) -> list[Name]:
    """All the names that they reach, through the move's values too, without those values."""
    names = [name for rule in rules if rule for name in rule.formula.names]
    followed = set()
    for name in names:  # it grows
        if not name.owner and name.key in move.values and name.key not in followed:
            followed.add(name.key)
            names += move.values[name.key].formula.names
    return [name for name in names if name.owner or name.key not in followed]


def impossible(rules: Rules, move: Move, seconds: float) -> set[int]:
    """The outcomes that no fighters can get. It goes by the conditions that read nothing but dice."""
    ways = [
        (index, one.when)
        for index, one in enumerate(move.outcomes)
        if all(not name.owner and name.key in rules.dice for name in _reads(move, [one.when]))
    ]
    anyone = sheets.fighter_of(sheets.profile_of(rules, sheets.Sheet(), forgiving=True))

    def work(throw: Throw) -> int:
        scope = Reckoning(rules, 1, throw).scope(anyone, anyone, move)
        return next(index for index, when in ways if not when or scope.work(when))

    found = chances(work, THOROUGH.most_ways, 0, seconds)  # a sample could prove nothing
    if not found.is_exact or found.failures:
        return set()
    return {index for index, _when in ways if index not in found.results} | set(
        range(max(found.results) + 1, len(move.outcomes))
    )


@dataclass(frozen=True)
class OutcomeOdds:
    outcomes: dict[int, Fraction]
    is_exact: bool
    failures: dict[Mistake, Fraction]
    means: dict[str, float]
    """What the target's gauges move by, on average, before any defence."""
    means_are_exact: bool = True


def _scope(aim: Aim, throw: Throw) -> Scope:
    return Reckoning(aim.rules, aim.round, throw).scope(aim.actor, aim.target, aim.action, aim.use)


def of_action(aim: Aim) -> OutcomeOdds:
    def moves(throw: Throw) -> tuple[tuple[str, int], ...]:
        scope = _scope(aim, throw)
        changes = steps.worked_out(scope, aim.action.outcomes[blows.outcome_of(scope)].then)
        signs = {"lose": -1, "gain": 1}
        own = (one for one in changes if one.fighter == aim.target.id and one.kind in signs)
        return tuple((one.key, signs[one.kind] * (one.amount or 0)) for one in own)

    outcomes, whole = _bounded(lambda throw: blows.outcome_of(_scope(aim, throw))), _bounded(moves)
    means: dict[str, float] = {}
    for moved, chance in whole.results.items():
        for gauge, amount in moved:
            means[gauge] = means.get(gauge, 0) + float(chance * amount)
    return OutcomeOdds(
        outcomes.results, outcomes.is_exact, whole.failures | outcomes.failures, means, whole.is_exact
    )


def of_defence(aim: Aim, defence: Move) -> OutcomeOdds:
    """Among the blows that allow it, whether or not the target can pay for it."""
    state, outcomes = state_of(aim), aim.action.outcomes
    deciding = [one.when for one in defence.outcomes]
    reads_the_blow = any(one.owner == "attack" or one.key == "incoming" for one in _reads(defence, deciding))

    def work(throw: Throw, *, whole: bool) -> int | None:
        blow = Blow(actor=aim.actor.id, target=aim.target.id, use=aim.use, outcome=0, changes=(), values={})
        if reads_the_blow or whole:
            index = blows.outcome_of(attack := _scope(aim, throw))
            if defence.key not in outcomes[index].defences:
                return None
            blow = blows.blow_of(attack, index, steps.worked_out(attack, outcomes[index].then))
        scope = blows.defence_scope(Reckoning(aim.rules, aim.round, throw), state, blow, defence)
        index = blows.outcome_of(scope)
        if whole:
            blows.lessened(scope, blow, defence.outcomes[index])
            steps.worked_out(scope, defence.outcomes[index].then)
        return index

    found = _bounded(lambda throw: work(throw, whole=False))
    failures = chances(lambda throw: work(throw, whole=True), 100, 100).failures | found.failures
    allowed = 1 - found.results.get(None, 0)
    shares = {index: chance / allowed for index, chance in found.results.items() if index is not None}
    return OutcomeOdds(shares, found.is_exact, failures, {})
