"""Reads and writes scenario files, plays one, and compares the outcome with what it expects."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from . import codec, rounds
from .commands import Join
from .events import Event, Refused
from .fight import Fight
from .refusals import RefusedError
from .registry import KEYS, system_named
from .rollers import QuickRoller, ScriptedRoller, ScriptError
from .scenario import Scenario, ScenarioError, all_defined
from .state import Fighter, State
from .system import AnySystem
from .text_files import decode, toml_tables

MAX_BYTES = 2_000_000
_COMPARED_WHOLE = "items"


class Run(msgspec.Struct):
    scenario: Scenario
    state: State[Fighter]
    events: list[Event]

    def outcome(self) -> dict[str, object]:
        return {
            "fighters": {
                fighter.name: self.scenario.result(fighter) | ({"status": "fled"} if fighter.fled else {})
                for fighter in self.state.fighters
            },
            "refused": sum(isinstance(event, Refused) for event in self.events),
            **self.scenario.summary(self.state, self.events),
        }

    def misses(self) -> list[str]:
        return list(_differences(self.scenario.expect, self.outcome(), ()))


def read(path: Path) -> Scenario:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ScenarioError(f"cannot read the file: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise ScenarioError(f"a scenario is at most {MAX_BYTES:,} bytes")
    return parse(decode(content), path.parent)


def parse(text: str, folder: Path = Path()) -> Scenario:
    try:
        table = toml_tables(text)
    except ValueError as error:
        raise ScenarioError(f"not valid TOML: {error}") from None
    if table.get("system") not in KEYS:
        raise ScenarioError(f"`system` must be one of {', '.join(KEYS)}, not {table.get('system')!r}")
    try:
        scenario = codec.load(table, system_named(table["system"]).scenario_type)
    except msgspec.ValidationError as error:
        raise ScenarioError(str(error)) from None
    for name, count in Counter(entry.name for entry in scenario.fighters).items():
        if count > 1:
            raise ScenarioError(f"{count} fighters are named {name!r}")
    scenario.open_files(folder)
    return scenario


def write(system: AnySystem, state: State[Fighter], title: str, stances: Mapping[int, str]) -> str:
    """A combat's fighters, as they are now, in a file with no rounds."""
    return system.scenario_type.writer(state, stances).write(system.key, title)


def starting_state(scenario: Scenario) -> State[Fighter]:
    system = system_named(scenario.system)
    state = codec.new_state(system, codec.dump(scenario.options), scenario.written_rules())
    fight = Fight(state, QuickRoller())
    try:
        for entry in scenario.fighters:
            profile = scenario.profile(entry)
            all_defined("spell", entry.favours, getattr(profile, "spells", {}))
            profile = replace(profile, turns=entry.turns, tactics=entry.tactics, favours=entry.favours)
            Join(entry.name, entry.side, profile).run(system, fight)
    except RefusedError as error:
        raise ScenarioError(f"a combat holds at most {error.refusal.number} fighters") from None
    scenario.prepare(fight.state)
    return fight.state


def run(scenario: Scenario, seed: int | None = None) -> Run:
    system = system_named(scenario.system)
    script = None if scenario.dice is None else ScriptedRoller(scenario.dice)
    fight = Fight(starting_state(scenario), script or QuickRoller(seed))
    try:
        for plan in scenario.plans():
            fight.state.whole_round = True
            if not rounds.play(system, fight, plan):
                raise ScenarioError(scenario.why_stopped(fight.state))
        if script:
            script.check_used_up()
    except ScriptError as error:
        raise ScenarioError(str(error)) from None
    return Run(scenario, fight.state, fight.events)


def _differences(expected: object, found: object, path: tuple[str, ...]) -> Iterator[str]:
    whole = len(path) == 3 and path[-1] == _COMPARED_WHOLE
    if isinstance(expected, dict) and isinstance(found, dict) and not whole:
        for key, value in expected.items():
            if key in found:
                yield from _differences(value, found[key], (*path, key))
            else:
                yield f"expect.{'.'.join((*path, key))}: no such key (known: {', '.join(found)})"
    elif expected != found:
        yield f"{'.'.join(path)}: expected {expected!r}, got {found!r}"
