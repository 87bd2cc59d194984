"""The process that plays a simulation. It needs no Django, so it starts quickly.

It reads a `Job` as one line of JSON, and prints a `Progress` on a line a few times a second.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from rpgcombat import children
from rpgcombat.rules import codec
from rpgcombat.rules.balance import Finding, Goal, Search
from rpgcombat.rules.registry import system_named
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.script import Script
from rpgcombat.rules.simulation import FIGHTS, Simulation, Tally
from rpgcombat.rules.state import Fighter, Plan, State
from rpgcombat.rules.system import AnySystem

REPORT_EVERY = 0.25
TIME_LIMIT = 60


class Job(Struct, frozen=True):
    system: str
    state: Any
    plan: Plan
    leaders: list[int]
    fights: int = FIGHTS
    seconds: float = TIME_LIMIT
    script: Any = ()
    goal: Goal | None = None
    """To search for a balance, rather than to simulate the fight as it is."""


class Progress(Struct, frozen=True):
    tally: Tally | None
    done: bool
    share: float = 0
    """Of a search, which has no `tally` and ends with a `finding`."""
    finding: Finding | None = None


def _fight(job: Job) -> tuple[AnySystem, State[Fighter], QuickRoller, Plan, list[int], Script]:
    system = system_named(job.system)
    declared = {one: codec.load_actions(system, actions) for one, actions in job.plan.actions.items()}
    state = codec.load(job.state, system.state_type)
    extras = {
        one: {extra: codec.load_actions(system, actions) for extra, actions in turns.items()}
        for one, turns in job.plan.extras.items()
    }
    plan, script = Plan(declared, job.plan.stances, extras), codec.load_script(system, job.script)
    return system, state, QuickRoller(), plan, job.leaders, script


def _simulation(job: Job) -> Simulation:
    return Simulation(*_fight(job))


def _simulate(job: Job) -> Iterator[Progress]:
    simulation, began, done = _simulation(job), time.monotonic(), False
    while not done:
        simulation.play()
        done = simulation.tally.fights >= job.fights or time.monotonic() - began >= job.seconds
        yield Progress(simulation.tally, done)


def _search(job: Job, goal: Goal) -> Iterator[Progress]:
    work = Search(*_fight(job), goal).run(job.fights, job.seconds)
    try:
        while True:
            yield Progress(None, False, next(work))
    except StopIteration as end:
        yield Progress(None, True, 1, end.value)


def main() -> None:
    children.give_way()
    job = codec.load(json.loads(sys.stdin.buffer.readline()), Job)
    children.end_with_the_server()
    next_report = time.monotonic() + REPORT_EVERY / 2
    for progress in _search(job, job.goal) if job.goal else _simulate(job):
        if progress.done or time.monotonic() >= next_report:
            print(json.dumps(codec.dump(progress)), flush=True)
            next_report = time.monotonic() + REPORT_EVERY


if __name__ == "__main__":
    try:
        main()
    except (BrokenPipeError, KeyboardInterrupt):  # the server is stopping
        os._exit(1)
