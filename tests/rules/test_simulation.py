from pathlib import Path

import pytest

from combats.odds.reports import report
from rpgcombat.rules import codec, scenario_runs
from rpgcombat.rules.commands import Open, Play, execute
from rpgcombat.rules.registry import KEYS, system_named
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.simulation import ROUND_LIMIT, Simulation, Tally
from rpgcombat.rules.state import Plan
from tests.rules.custom import duel

SCENARIOS = Path(__file__).parent.parent / "scenarios"
SURE = {"physical_precision": 100}


def setup(key, party, foes, **tables):
    fighters = [{"side": "party", **one} for one in party] + [{"side": "foes", **one} for one in foes]
    file = {"system": key, "fighters": [{"name": str(n), **one} for n, one in enumerate(fighters, 1)]}
    system = system_named(key)
    if system.plays_rulesets:
        file["ruleset_text"] = duel.ruleset_text(duel.hitting_for("1d6"))
        file["fighters"] = [{"gauges": {"hp": one.pop("hp")}, **one} for one in file["fighters"]]
    return system, scenario_runs.starting_state(codec.load(file | tables, system.scenario_type))


def simulate(system, state, fights=50, seed=1, **how):
    simulation = Simulation(system, state, QuickRoller(seed), **how)
    for _ in range(fights):
        simulation.play()
    return simulation.tally


def hitting_for(damage, **keys):
    return {"weapon": {"dice": str(damage)}, **keys}


def test_the_chance_to_win_is_that_of_the_rules():
    """Each fells the other with one hit, of chance 33/36: whoever is first wins 12 times in 13."""
    pair = setup("paliers", [hitting_for(100)], [hitting_for(100)])
    first, second = simulate(*pair, 2000), simulate(*pair, 2000, leaders=[2])
    assert abs(first.wins["party"] / 2000 - 12 / 13) < first.margin(first.wins["party"])
    assert abs(second.wins["foes"] / 2000 - 12 / 13) < second.margin(second.wins["foes"])
    assert first.falls == {1: first.wins["foes"], 2: first.wins["party"]}
    assert (first.draws, sum(first.lengths.values()), first.deaths) == (0, 2000, {1: 0, 2: 0})


@pytest.mark.parametrize("key", KEYS)
def test_a_seed_repeats_a_run_and_the_state_is_left_alone(key):
    system, state = setup(key, *[[{"hp": 10} | ({"strength": 15} if key == "memtis" else {})]] * 2)
    before = codec.dump(state)
    assert simulate(system, state) == simulate(system, state) != simulate(system, state, seed=2)
    assert codec.dump(state) == before


def test_a_fight_that_cannot_end_is_a_draw_at_the_round_limit():
    tally = simulate(*setup("paliers", [hitting_for(0)], [hitting_for(0)]), 3)
    assert (tally.wins, tally.draws, tally.unfinished) == ({"party": 0, "foes": 0}, 3, 3)
    assert tally.lengths == {ROUND_LIMIT: 3}


def test_a_fight_that_leaves_nobody_standing_is_a_draw():
    dying = hitting_for(0, hp=1, effects=["poison"])
    tally = simulate(*setup("paliers", [dying], [dying]), 3)
    assert (tally.draws, tally.unfinished, tally.lengths) == (3, 0, {1: 3})


def test_deaths_are_told_from_falls():
    tally = simulate(*setup("memtis", [hitting_for(12, overrides=SURE, actions=2)], [{"hp": 12}, {"hp": 7}]))
    assert (tally.falls, tally.deaths) == ({1: 0, 2: 50, 3: 50}, {1: 0, 2: 0, 3: 50})


def test_whoever_is_already_dying_may_bleed_to_death():
    system, state = setup("memtis", [hitting_for(12, overrides=SURE), {}, {}, {}], [{"hp": 12}])
    state.fighter(2).hp, state.fighter(3).hp, state.fighter(4).hp = -4, 0, -5
    found = report(simulate(system, state), state, characters=[1, 2, 3, 4])
    assert [(risk.name, risk.down, risk.dies) for risk in found.risks] == [
        ("1", False, 0),
        ("2", True, 100),
        ("5", False, 0),
    ]
    assert found.verdict[-1].startswith("2 dies in 100")


def test_whoever_is_revived_has_still_fallen():
    healer = hitting_for(100, items={"feather": 1})
    party, items = [hitting_for(0, hp=1), healer], {"feather": {"revive": 100}}
    foe = hitting_for(1, hp=1, effects=["doom"])
    tally = simulate(*setup("paliers", party, [foe], items=items), leaders=[3])
    assert tally.wins["party"] == 50
    assert tally.falls[1] > 40


def test_targets_are_chosen_turn_by_turn_where_blows_do_not_retarget():
    party = [hitting_for(5, overrides=SURE)] * 3
    assert simulate(*setup("memtis", party, [{"hp": 5}] * 3)).lengths == {1: 50}


def test_this_round_s_declarations_are_played_once():
    system, state = setup("memtis", [hitting_for(5, overrides=SURE)], [{"hp": 5}])
    assert simulate(system, state, plan=Plan({1: (system.action_type(do="wait"),)})).lengths == {2: 50}


def test_it_plays_on_from_a_pending_defence_with_the_better_chance():
    defender = hitting_for(99, hp=5, overrides=SURE | {"dodge": 100, "parry": 10})
    system, state = setup("memtis", [hitting_for(50, overrides=SURE)], [defender])
    state, _ = execute(system, state, Open(), QuickRoller(1))
    state.queue.sort(key=lambda slot: slot.fighter)
    plan = Plan({1: (system.action_type(do="attack", target=2),)}, {2: "ask"})
    state, _ = execute(system, state, Play(plan), QuickRoller(1))
    assert state.question
    tally = simulate(system, state, plan=Plan({}, plan.stances))
    assert (tally.wins["foes"], tally.lengths) == (50, {1: 50})


@pytest.mark.parametrize(
    ("key", "action"),
    [*((key, {"do": "free"}) for key in KEYS), ("kiukuni", {"do": "attack", "target": 2, "part": "arm"})],
)
def test_it_plays_on_from_a_question_for_the_gm(key, action):
    system, state = setup(key, *[[{"hp": 5} | ({"strength": 15} if key == "memtis" else {})]] * 2)
    plan = Plan({1: (system.action_type(**action),)})
    state, _ = execute(system, state, Play(plan), QuickRoller(1))
    assert state.question
    tally = simulate(system, state, plan=plan)
    assert tally.draws == 0
    assert min(tally.wins.values()) > 0


STALLS = {
    "a free Freeze every round": (
        "paliers",
        [hitting_for(10, spells=["ice"])],
        [hitting_for(0)],
        {"spells": {"ice": {"inflicts": ["freeze"], "sure": True}}},
    ),
    "a free revival every round": (
        "paliers",
        [hitting_for(50)],
        [hitting_for(0, hp=1), hitting_for(0, spells=["life"])],
        {"spells": {"life": {"revive": 100}}},
    ),
    "a spell that the target resists, from afar": (
        "memtis",
        [hitting_for(9, strength=20, magic=4, spells=["spark"])],
        [{"position": 30, "actions": 0, "mental": 40}],
        {"spells": {"spark": {"magic": "1d4"}}},
    ),
    "a useless bow in hand, and one action a round": (
        "memtis",
        [
            {
                "strength": 20,
                "actions": 1,
                "weapon": {"dice": "1", "reach": 9},
                "bag": [{"name": "axe", "dice": "20"}],
            }
        ],
        [{"position": 4, "actions": 0, "armour": 10}],
        {},
    ),
    "no energy left": ("kiukuni", [{"energy": 0, "max_energy": 4}], [{"energy": 0}], {}),
}


@pytest.mark.parametrize(("key", "party", "foes", "tables"), STALLS.values(), ids=STALLS)
def test_tactics_do_not_stall_a_fight_that_can_be_won(key, party, foes, tables):
    assert simulate(*setup(key, party, foes, **tables), 10).wins["party"] == 10


@pytest.mark.parametrize(
    ("hero", "foe", "choice"),
    [
        ({}, {}, "fire"),
        ({"mp": 4}, {}, "attack"),
        ({}, {"effects": ["reflect"]}, "attack"),
        ({"weapon": {"kind": "one_handed", "tier": 1, "enchantment": 7}}, {}, "attack"),
        (hitting_for(50), {"effects": ["vanish"]}, "fire"),
        ({"hp": 33, "max_hp": 100}, {}, "cure"),
        ({"hp": 33, "max_hp": 100, "effects": ["zombie"]}, {}, "fire"),
    ],
)
def test_paliers_tactics_pick_what_would_tell(hero, foe, choice):
    spells = {"fire": {"cost": 5, "damage": "3d6"}, "cure": {"cost": 5, "heal": "3d6"}}
    system, state = setup("paliers", [{"spells": list(spells), **hero}], [foe], spells=spells)
    (action,) = system.propose(state, state.fighter(1)).actions
    assert (action.spell or action.do) == choice


@pytest.mark.parametrize("key", KEYS)
def test_the_fighters_of_every_scenario_can_be_simulated(key):
    files = sorted((SCENARIOS / key).glob("*.toml"))
    assert files
    for file in files:
        tally = simulate(system_named(key), scenario_runs.starting_state(scenario_runs.read(file)), 1)
        assert sum(tally.wins.values()) + tally.draws == sum(tally.lengths.values()) == 1


@pytest.mark.parametrize(("count", "margin"), [(500, 0.0309), (900, 0.0202), (0, 0.0038), (1000, 0.0038)])
def test_the_margin_is_wilson_s(count, margin):
    assert round(Tally({}, {}, {}, fights=1000).margin(count), 4) == margin
