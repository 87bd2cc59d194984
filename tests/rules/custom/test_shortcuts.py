"""A simulation takes shortcuts and remembers its rankings. Neither may change what happens."""

import random
from pathlib import Path

import pytest

from rpgcombat.rules import codec, rounds, scenario_runs
from rpgcombat.rules.autoplay import answer_question
from rpgcombat.rules.custom import memos, sheets
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.fight import Fight
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.simulation import Simulation
from rpgcombat.rules.state import Plan
from tests.rules.custom.duel import Duel, hitting_for
from tests.rules.test_invariants import any_plan
from tests.rulesets import FILES

RULESETS = sorted(FILES.rglob("*.toml"))


def any_roster(rng, path):
    rules = Rules.parse(path.read_text(encoding="utf-8"))
    state = codec.new_state(SYSTEM, {}, rules.text)
    for number, side in enumerate("abab", 1):
        rows = {row.name: row for row in rules.rows.values() if rng.random() < 0.6}
        choices = {key: rng.choice(list(one.choices)) for key, one in rules.stats.items() if one.choices}
        sheet = sheets.Sheet(
            level=rng.randint(1, 9),
            stats={
                key: one.default + rng.randint(0, 2) for key, one in rules.stats.items() if not one.choices
            }
            | choices,
            gear={row.of: row for row in rows.values() if row.of in rules.gear},
            spells=rows,
            items=rows,
            counts=dict.fromkeys(rows, 2),
            stance=rng.choice([*rules.defences, "never"]),
        )
        state.fighters.append(SYSTEM.enlist(number, side, side, sheets.profile_of(rules, sheet)))
    return state


def play_round(fight, plan):
    fight.state.whole_round = True
    while not rounds.play(SYSTEM, fight, plan):
        answer_question(SYSTEM, fight)


def check_shortcuts(path, seed, length):
    rng = random.Random(seed)
    quick = Fight(any_roster(rng, path), QuickRoller(seed), explains=False)
    told = Fight(codec.load(codec.dump(quick.state), SYSTEM.state_type), QuickRoller(seed))
    for number in range(length):
        plan = any_plan(rng, SYSTEM, told.state)
        if number % 2:
            plan = Plan({one.id: SYSTEM.propose(quick.state, one).actions for one in quick.state.standing()})
            forgetful = codec.load(codec.dump(quick.state), SYSTEM.state_type)
            memos._memos_for.cache_clear()
            for one in forgetful.standing()[:1]:
                assert SYSTEM.propose(forgetful, one).actions == plan.actions[one.id]
        play_round(quick, plan)
        play_round(told, plan)
        assert quick.state == told.state


@pytest.mark.parametrize("path", RULESETS, ids=lambda path: path.stem)
def test_a_fight_is_the_same_with_and_without_its_working(path):
    check_shortcuts(path, 1, 6)


def test_a_simulation_counts_the_formulas_that_fail():
    simulation = Simulation(SYSTEM, Duel(hitting_for("10 / (1d2 - 1)")).state, QuickRoller(1))
    simulation.play()
    assert simulation.tally.failures > 0
    assert simulation.tally.draws == 0


def test_a_fight_under_every_rule_at_once_comes_to_an_end():
    state = scenario_runs.starting_state(scenario_runs.read(Path(__file__).with_name("crowd.toml")))
    simulation = Simulation(SYSTEM, state, QuickRoller(1))
    for _ in range(3):
        simulation.play()
    assert (simulation.tally.unfinished, simulation.tally.failures) == (0, 0)
