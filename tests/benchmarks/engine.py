"""Times whole fights beside `d20` merely rolling their dice: see docs/benchmarks.md."""

import gc
import os
import platform
import statistics
import sys
import time
import tracemalloc
from pathlib import Path

import d20

from rpgcombat.rules import scenario_runs
from rpgcombat.rules.registry import system_named
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.simulation import Simulation

PALIERS = scenario_runs.read(Path(__file__).with_name("four_against_three.toml"))
CUSTOM = scenario_runs.read(Path(__file__).with_name("ninjas.toml"))
FIGHTS, PASSES, SEED = 300, 9, 1
MOST_TIMES_D20 = {"paliers": 2, "custom": 1.5}
MOST_GROWTH = 16_384  # bytes: room for a few more lengths in the histogram


class NotingRoller(QuickRoller):
    def __init__(self, seed):
        super().__init__(seed)
        self.rolls = []

    def faces(self, state, actor, purpose, receiver, count, sides):
        self.rolls.append(f"{count}d{sides}")
        return super().faces(state, actor, purpose, receiver, count, sides)


def simulate(scenario, roller, fights=FIGHTS):
    simulation = Simulation(system_named(scenario.system), scenario_runs.starting_state(scenario), roller)
    for _ in range(fights):
        simulation.play()
    return simulation.tally


def roll_with_d20(rolls):
    for notation in rolls:
        d20.roll(notation).total  # noqa: B018


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def measure_speed(scenario):
    """The two take turns, so that a busy moment of the machine slows both."""
    noting = NotingRoller(SEED)
    tally = simulate(scenario, noting)
    roll_with_d20(noting.rolls)  # fills its cache of parsed notations
    passes = [
        (
            cpu_seconds(lambda: simulate(scenario, QuickRoller(SEED))),
            cpu_seconds(lambda: roll_with_d20(noting.rolls)),
        )
        for _ in range(PASSES)
    ]
    rounds = sum(length * count for length, count in tally.lengths.items()) / FIGHTS
    ours, theirs = (1000 * statistics.median(times) / FIGHTS for times in zip(*passes, strict=True))
    ratios = [engine / dice for engine, dice in passes]
    ratio = statistics.median(ratios)
    print(f"A {scenario.system} fight: {rounds:.1f} rounds, {len(noting.rolls) / FIGHTS:.0f} rolls")
    print(f"  the engine          {ours:.2f} ms")
    print(f"  d20, its dice only  {theirs:.2f} ms")
    print(f"  ratio               {ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f} in {PASSES} passes)")
    return ratio


def measure_memory():
    peaks = []
    for fights in (500, 5000):
        gc.collect()
        tracemalloc.start()
        simulate(PALIERS, QuickRoller(SEED), fights)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        print(f"Peak memory in {fights:,} fights: {peaks[-1] / 1024:.0f} KiB")
    return peaks[1] - peaks[0]


def main():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"Python {platform.python_version()} on {platform.machine()}, in CPU time")
    ratios = {scenario.system: measure_speed(scenario) for scenario in (PALIERS, CUSTOM)}
    growth = measure_memory()
    for system, most in MOST_TIMES_D20.items():
        if ratios[system] > most:
            sys.exit(f"A {system} fight must cost at most {most} times its dice.")
    if growth > MOST_GROWTH:
        sys.exit("Memory grows with the number of fights.")


if __name__ == "__main__":
    main()
