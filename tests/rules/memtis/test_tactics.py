import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpgcombat.rules import codec, declaring
from rpgcombat.rules.commands import Join, Play, execute
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.events import Refused
from rpgcombat.rules.memtis.commands import Place
from rpgcombat.rules.memtis.profile import STANCES, Effect, Item, Profile, Spell, Weapon
from rpgcombat.rules.memtis.system import SYSTEM
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.state import Answer, Condition, Plan

SPELLS = {
    "fire": Spell(actions=3, magic=Dice(9, 6)),
    "cure": Spell(heal=Dice(1, 6)),
    "venom": Spell(state="poison", reach=1),
    "thorns": Spell(defence="parry", state="poison", state_on="attacker"),
}
STATES = {"poison": Effect(rounds=3, damage=Dice(2, 6))}
POTION = {"potion": Item(heal=Dice(1, 6))}
WEAPONS = {"axe": Weapon(dice=Dice(1, 8)), "bow": Weapon(dice=Dice(1, 6), reach=3)}


def proposed(arena, fighter_id):
    return [action.spell or action.do for action in SYSTEM.propose(arena.state, arena[fighter_id]).actions]


@pytest.mark.parametrize(
    ("sheet", "distance", "queue"),
    [
        ({}, 1, ["move", "attack", "attack"]),
        ({"stance": "best"}, 1, ["move", "attack"]),
        ({"stance": "best"}, 5, ["move", "move"]),
        ({"stance": "best", "actions": 1}, 0, ["attack"]),
        ({"weapon": "axe", "weapons": WEAPONS}, 3, ["switch", "attack", "attack"]),
        ({"stance": "best", "magic": 10, "spells": SPELLS, "states": STATES}, 5, ["fire"]),
        ({"hp": 5, "items": POTION, "stock": {"potion": 1}}, 0, ["use", "attack", "attack"]),
        ({"hp": 0}, 0, ["wait"]),
    ],
)
def test_a_fighter_closes_in_strikes_and_keeps_an_action_if_it_defends(arena, sheet, distance, queue):
    hero, wolf = arena.join("party", **sheet), arena.join("foes")
    arena[wolf].position = distance
    assert proposed(arena, hero) == queue


@pytest.mark.parametrize(
    ("sheet", "hp", "queue"),
    [
        ({"spells": {"cure": SPELLS["cure"]}}, -2, ["cure"]),
        ({"items": POTION, "stock": {"potion": 1}}, -2, ["move", "use"]),
        ({"survival": 50}, -2, ["move", "aid"]),
        ({"survival": 10}, -2, ["wait"]),
        ({"survival": 10}, -4, ["move", "aid"]),
        ({"spells": {"cure": SPELLS["cure"]}}, 0, ["wait"]),
    ],
)
def test_the_dying_are_tended_by_the_safest_means(arena, sheet, hp, queue):
    hero, friend = arena.join("party", **sheet), arena.join("party", hp=hp)
    arena.run(Place(friend, 1))
    assert proposed(arena, hero) == queue


def test_two_fighters_who_charge_each_other_meet_instead_of_crossing(arena):
    hero, wolf = arena.join("party"), arena.join("foes")
    arena.run(Place(wolf, 1))
    arena.open()
    plan = {one: SYSTEM.propose(arena.state, arena[one]).actions for one in (hero, wolf)}
    arena.turn(plan, hit=[99, 99])
    arena.turn(plan, hit=[99, 99], initiative=[2, 1])
    assert (arena[hero].position, arena[wolf].position, arena.told(Refused)) == (1, 1, [])


profiles = st.builds(
    Profile,
    max_hp=st.just(12),
    start=st.builds(
        Condition,
        gauges=st.fixed_dictionaries({"hp": st.integers(1, 12)}),
        items=st.sampled_from([{}, {"potion": 2}]),
    ),
    strength=st.integers(5, 20),
    magic=st.integers(0, 20),
    agility=st.integers(0, 10),
    survival=st.integers(0, 60),
    actions=st.integers(1, 5),
    stance=st.sampled_from(STANCES),
    weapon=st.sampled_from(["", *WEAPONS]),
    weapons=st.just(WEAPONS),
    spells=st.lists(st.sampled_from(list(SPELLS.items())), max_size=3).map(dict),
    items=st.just(POTION),
    states=st.just(STATES),
)


@settings(max_examples=40)
@given(st.lists(st.tuples(profiles, st.integers(-3, 3)), min_size=2, max_size=5), st.integers(0, 10**6))
def test_proposals_can_be_declared_and_bring_the_fight_to_an_end(roster, seed):
    state, roller = codec.new_state(SYSTEM, {}), QuickRoller(seed)
    for number, (profile, position) in enumerate(roster):
        state, _ = execute(SYSTEM, state, Join(str(number), str(number % 2), profile), roller)
        state.fighters[-1].position = position
    while len(state.standing_sides()) > 1:
        assert state.round < 200
        plan = Plan({fighter.id: SYSTEM.propose(state, fighter).actions for fighter in state.fighters})
        for fighter in state.fighters:
            assert declaring.check(SYSTEM, state, fighter, plan.actions[fighter.id]) is None
            assert 0 <= fighter.actions <= fighter.profile.actions
        state, _ = execute(SYSTEM, state, Play(plan), roller)
        while choices := SYSTEM.choices(state):
            answer = Answer(choice=choices[seed % len(choices)].key)
            state, _ = execute(SYSTEM, state, Play(plan, answer=answer), roller)
