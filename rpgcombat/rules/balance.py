"""Searches for the foes' health, or their number, that gives a party some chance to win."""

import time
from collections.abc import Callable, Generator, Sequence
from itertools import count
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from .commands import Command, Join, Remove, Several, execute
from .rollers import Roller
from .scaling import Rescale
from .script import Role, Script
from .simulation import Simulation, Tally
from .state import Fighter, Plan, Profile, State
from .system import AnySystem

Lever = Literal["hp", "number"]
PERCENTS = (*range(20, 100), *range(100, 200, 2), *range(200, 501, 5))
TOLERANCE = 5
"""In points: a chance that is so near the target is on it."""
_FIRST_LOOK = 30


class Goal(Struct, frozen=True, kw_only=True):
    """Foes are named by the ids of their profiles, which those still to enter have too."""

    side: str
    target: int
    lever: Lever
    foes: tuple[int, ...] = ()
    fewer: tuple[int, ...] = ()
    """Those to take out, in order."""
    more: tuple[int, ...] = ()
    """Those to copy, in order. One may come several times."""

    @property
    def values(self) -> Sequence[int]:
        """From the easiest to the hardest: percentages of health, or numbers of foes to add."""
        return PERCENTS if self.lever == "hp" else range(-len(self.fewer), len(self.more) + 1)


class Finding(Struct, frozen=True):
    before: Tally
    value: int | None = None
    """None if the fight is already on target, or if no change brings it nearer."""
    after: Tally | None = None
    """From fights that played no part in choosing `value`."""
    at_limit: bool = False
    """Whether the search ended at one of its bounds."""


def miss(tally: Tally, goal: Goal) -> int:
    """In points. Above 0, the fight is too easy."""
    return round(100 * tally.wins.get(goal.side, 0) / tally.fights) - goal.target


class Search:
    def __init__(
        self,
        system: AnySystem,
        state: State[Fighter],
        roller: Roller,
        plan: Plan,
        leaders: Sequence[int],
        script: Script,
        goal: Goal,
    ) -> None:
        self._system, self._state, self._roller, self._script, self._goal = (
            system,
            state,
            roller,
            script,
            goal,
        )
        self._plan, self._leaders = plan, leaders

    def run(
        self, fights: int, seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> Generator[float, None, Finding]:
        """Yields the share of the work that is done, after each fight."""
        goal, values = self._goal, self._goal.values
        # The two measures that are shown take twice as long as each try.
        work = _Work(fights, seconds, len(values).bit_length() + 4, clock)
        before = yield from work.measure(self._simulation(self._state, self._script))
        if abs(miss(before, goal)) <= TOLERANCE:
            return Finding(before)
        low, high, misses = 0, len(values) - 1, {}
        while low <= high:
            middle = (low + high) // 2
            misses[middle] = miss((yield from work.attempt(self.changed(values[middle]), goal)), goal)
            low, high = (middle + 1, high) if misses[middle] > 0 else (low, middle - 1)
        best = min((at for at in (high, low) if at in misses), key=lambda at: abs(misses[at]))
        at_limit = high < 0 or low == len(values)
        if self._changes_nothing(values[best]):
            return Finding(before, at_limit=at_limit)
        after = yield from work.measure(self.changed(values[best]))
        if abs(miss(after, goal)) > max(abs(miss(before, goal)) - TOLERANCE, TOLERANCE):
            return Finding(before, at_limit=at_limit)
        return Finding(before, values[best], after, at_limit)

    def changed(self, value: int) -> Simulation:
        commands, script = self._change(value)
        state = self._state
        if commands:
            state, _events = execute(self._system, state, Several(tuple(commands)), self._roller)
        return self._simulation(state, script)

    def _simulation(self, state: State[Fighter], script: Script) -> Simulation:
        return Simulation(self._system, state, self._roller, self._plan, self._leaders, script)

    def _changes_nothing(self, value: int) -> bool:
        return self._change(value) == ([], self._script)

    def _change(self, value: int) -> tuple[list[Command], Script]:
        return self._with_health(value) if self._goal.lever == "hp" else self._with_number(value)

    def _with_health(self, percent: int) -> tuple[list[Command], Script]:
        def scaled(one: Fighter | Role[Profile]) -> Profile:
            return (
                self._system.scaled(one.profile, percent)
                if one.profile_id in self._goal.foes
                else one.profile
            )

        def recast(role: Role[Profile]) -> Role[Profile]:
            return replace(role, profile=scaled(role))

        fighters = (one for one in self._state.fighters if scaled(one) != one.profile)
        return [Rescale(one.id, scaled(one), one.profile_id) for one in fighters], tuple(
            replace(
                phase, becomes=phase.becomes and recast(phase.becomes), calls=tuple(map(recast, phase.calls))
            )
            for phase in self._script
        )

    def _with_number(self, added: int) -> tuple[list[Command], Script]:
        gone = self._goal.fewer[: max(-added, 0)]
        unused = count(min([0, *self._goal.foes]) - 1000, -1)
        copies = list(zip(self._goal.more[: max(added, 0)], unused, strict=False))
        fighters = {one.profile_id: one for one in self._state.fighters}
        commands: list[Command] = [Remove(fighters[one].id) for one in gone if one in fighters]
        commands += [
            Join(one.name, one.side, self._system.restored(one.profile), new)
            for model, new in copies
            if (one := fighters.get(model))
        ]

        def called(roles: tuple[Role[Profile], ...]) -> tuple[Role[Profile], ...]:
            kept = {one.profile_id: one for one in roles if one.profile_id not in gone}
            more = (replace(kept[model], profile_id=new) for model, new in copies if model in kept)
            return (*kept.values(), *more)

        return commands, tuple(replace(phase, calls=called(phase.calls)) for phase in self._script)


class _Work:
    """Shares the time out in equal parts."""

    def __init__(self, fights: int, seconds: float, parts: int, clock: Callable[[], float]) -> None:
        self.fights, self.seconds, self.parts, self.clock, self.done = (
            fights,
            seconds / parts,
            parts,
            clock,
            0,
        )

    def measure(self, simulation: Simulation) -> Generator[float, None, Tally]:
        return self._play(simulation, 2, lambda tally: False)

    def attempt(self, simulation: Simulation, goal: Goal) -> Generator[float, None, Tally]:
        """It stops once it is plain on which side of the target it falls."""

        def is_plain(tally: Tally) -> bool:
            margin = 100 * tally.margin(tally.wins.get(goal.side, 0))
            return tally.fights >= _FIRST_LOOK and abs(miss(tally, goal)) > 1.5 * margin

        return self._play(simulation, 1, is_plain)

    def _play(
        self, simulation: Simulation, parts: int, is_enough: Callable[[Tally], bool]
    ) -> Generator[float, None, Tally]:
        began, tally, share = self.clock(), simulation.tally, 0.0
        while share < 1 and not (tally.fights and is_enough(tally)):
            simulation.play()
            share = max(2 * tally.fights / self.fights, (self.clock() - began) / self.seconds) / parts
            yield (self.done + parts * min(share, 1)) / self.parts
        self.done += parts
        return tally
