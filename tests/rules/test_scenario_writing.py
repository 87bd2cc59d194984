from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Struct
from msgspec.structs import asdict, replace

from rpgcombat.rules import codec, scenario_runs
from rpgcombat.rules.commands import Join, Remove, execute
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.registry import KEYS, system_named
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.scenario import ScenarioError
from rpgcombat.rules.scenario_runs import write

SCENARIOS = Path(__file__).parent.parent / "scenarios"


def read_back(key, state, stances=None):
    text = write(system_named(key), state, "Le col", stances or {})
    return scenario_runs.run(scenario_runs.parse(text)).state


def plain(value):
    if isinstance(value, Struct):
        value = asdict(value)
    return {key: plain(item) for key, item in value.items()} if isinstance(value, dict) else value


def essentials(fighter):
    """Less what a file leaves out: the past, the round under way, and definitions that nothing uses."""
    figures = plain(fighter)
    profile = figures["profile"]
    del figures["last_target"], profile["start"]
    figures.pop("fumbled_in", None)
    figures.pop("revealed", None)
    if "score" in figures:  # custom
        figures["effects"] = [(held.key, held.turns) for held in fighter.effects]
        del figures["score"]
    if "items" in profile:
        definitions = figures.pop("gifts", {}) | profile.pop("items")
        figures["items"] = {key: (count, definitions[key]) for key, count in fighter.items.items()}
    if "states" in profile:  # Memtis
        states = profile.pop("states")
        figures["inflicts"] = [states.get(spell["state"]) for spell in profile["spells"].values()]
        del figures["actions"], profile["weapon"]
    return figures


def improvised(key, *names):
    system = system_named(key)
    state = codec.new_state(system, {})
    for name in names:
        joining = Join(name, name, system.improvise(state, 3, 40, Dice(2, 6, 1)))
        state, _ = execute(system, state, joining, QuickRoller())
    return state


@pytest.mark.parametrize("key", KEYS)
def test_fighters_come_back_as_every_scenario_left_them(key):
    files = sorted((SCENARIOS / key).glob("*.toml"))
    assert files
    for file in files:
        state = scenario_runs.run(scenario_runs.read(file), seed=1).state
        again = read_back(key, state)
        assert again.options == state.options
        left = [replace(one, id=number) for number, one in enumerate(state.present(), 1)]
        assert list(map(essentials, again.fighters)) == list(map(essentials, left)), file.name


@pytest.mark.parametrize("key", KEYS)
def test_a_fighter_made_on_the_spot_keeps_its_figures(key):
    state = improvised(key, "Golem")
    again = essentials(read_back(key, state).fighter(1))
    if "weapons" in again["profile"]:  # its key is not in the file
        again["weapon"], again["profile"]["weapons"] = (
            "natural",
            {"natural": again["profile"]["weapons"]["weapon"]},
        )
    assert again == essentials(state.fighter(1))


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs", "Cc"], max_codepoint=0x2FF), min_size=1))
def test_any_name_stays_text(name):
    state = improvised("paliers", name)
    spell = codec.load(
        {"spells": {name: {"cost": 3}}, "system": "", "fighters": []}, system_named("paliers").scenario_type
    ).spells[name]
    state.fighter(1).profile = replace(state.fighter(1).profile, known=("key",), spells={"key": spell})
    again = read_back("paliers", state).fighter(1)
    assert (again.name, again.side, again.profile.spells) == (name, name, {name: spell})


def test_two_versions_of_one_spell_both_survive():
    text = """system = "paliers"
    fighters = [{name = "A", side = "a", spells = ["Feu"]}, {name = "B", side = "b", spells = ["Feu"]}]
    spells.Feu.damage = "1d6"
    """
    state = scenario_runs.starting_state(scenario_runs.parse(text))
    old = state.fighter(2).profile
    state.fighter(2).profile = replace(old, spells={"Feu": replace(old.spells["Feu"], damage=Dice(9, 6))})
    spells = [one.profile.spells for one in read_back("paliers", state).fighters]
    assert [{name: str(spell.damage) for name, spell in own.items()} for own in spells] == [
        {"Feu": "1d6"},
        {"Feu (2)": "9d6"},
    ]


def test_a_removed_fighter_is_left_out_and_guards_follow():
    system = system_named("kiukuni")
    state = improvised("kiukuni", "A", "B", "C", "D")
    state.fighter(2).ward, state.fighter(4).ward = 3, 1
    state, _ = execute(system, state, Remove(1), QuickRoller())
    assert [(one.name, one.ward) for one in read_back("kiukuni", state).fighters] == [
        ("B", 2),
        ("C", 0),
        ("D", 0),
    ]


def test_weights_keep_their_decimals():
    state = improvised("kiukuni", "A")
    profile = state.fighter(1).profile
    state.fighter(1).profile = replace(profile, weapon=replace(profile.weapon, weight=Decimal("2.35")))
    assert read_back("kiukuni", state).fighter(1).profile.weapon.weight == Decimal("2.35")


def test_standing_orders_are_written_and_asking_becomes_the_best():
    again = read_back("memtis", improvised("memtis", "A", "B"), {1: "parry", 2: "ask"})
    assert [one.profile.stance for one in again.fighters] == ["parry", "best"]


@pytest.mark.parametrize(
    ("key", "keys", "cause"),
    [
        ("paliers", 'weapon.dice = "1", equipment.weapon.dice = "2"', "`equipment` replaces"),
        ("paliers", 'equipment.weapon = {dice = "2", sharp = 1}', "unknown field `sharp`"),
        ("paliers", 'equipment.weapon = {dice = "2", enchantment = 8}', "from 0 to 7"),
        ("paliers", 'equipment = {weapon.dice = "2", shield.to_hit = -1, trophy.bonus = 1}', "one of"),
        ("paliers", 'equipment = {weapon.dice = "2", grimoire.spells = ["Feu"]}', "undefined spell 'Feu'"),
        ("paliers", 'effects = ["stone"], turns_left.stone = 2', "`turns_left` of A 'stone'"),
        ("memtis", "rounds_left.Poison = 2", "`rounds_left` of A 'Poison'"),
        ("memtis", "overrides.luck = 2", "luck"),
        ("kiukuni", "dead = true", "`hp = 0`"),
        ("kiukuni", 'guards = "B"', "undefined fighter 'B'"),
        ("kiukuni", 'guards = "A"', "another fighter"),
    ],
)
def test_a_slip_in_the_keys_of_a_written_file_names_its_cause(key, keys, cause):
    text = f'system = "{key}"\nfighters = [{{name = "A", side = "a", {keys}}}]'
    with pytest.raises(ScenarioError, match=cause):
        scenario_runs.run(scenario_runs.parse(text))
