"""The process that plays a simulation. It needs no Django, so it starts quickly.

It reads a `Job` as one line of JSON, and prints a `Progress` on a line a few times a second.
"""

import json
import os
import sys
import threading
import time
from typing import Any

from msgspec import Struct

from rpgcombat.rules import codec
from rpgcombat.rules.registry import system_named
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.simulation import FIGHTS, Simulation, Tally
from rpgcombat.rules.state import Plan

NICENESS = 10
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


class Progress(Struct, frozen=True):
    tally: Tally
    done: bool


def _simulation(job: Job) -> Simulation:
    system = system_named(job.system)
    declared = {one: codec.load_actions(system, actions) for one, actions in job.plan.actions.items()}
    state = codec.load(job.state, system.state_type)
    extras = {
        one: {extra: codec.load_actions(system, actions) for extra, actions in turns.items()}
        for one, turns in job.plan.extras.items()
    }
    plan, script = Plan(declared, job.plan.stances, extras), codec.load_script(system, job.script)
    return Simulation(system, state, QuickRoller(), plan, job.leaders, script)


def _leave_with_the_server() -> None:
    """The server keeps our input open, so its end shows here even if it was killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    job = codec.load(json.loads(sys.stdin.buffer.readline()), Job)
    threading.Thread(target=_leave_with_the_server, daemon=True).start()
    simulation = _simulation(job)
    began = time.monotonic()
    next_report, done = began + REPORT_EVERY / 2, False
    while not done:
        simulation.play()
        now = time.monotonic()
        done = simulation.tally.fights >= job.fights or now - began >= job.seconds
        if done or now >= next_report:
            print(json.dumps(codec.dump(Progress(simulation.tally, done))), flush=True)
            next_report = now + REPORT_EVERY


if __name__ == "__main__":
    try:
        main()
    except (BrokenPipeError, KeyboardInterrupt):  # the server is stopping
        os._exit(1)
