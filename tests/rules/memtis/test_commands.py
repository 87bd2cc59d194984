import pytest

from rpgcombat.rules.commands import End, Play, Refresh, SetGauge
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.memtis import events
from rpgcombat.rules.memtis.commands import Place, Search, SetState
from rpgcombat.rules.memtis.experience import experience
from rpgcombat.rules.memtis.profile import Effect, Item, Weapon
from rpgcombat.rules.memtis.state import Action
from rpgcombat.rules.memtis.system import SYSTEM
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.state import Condition, Plan

BURN = Effect(name="Brûlure", rounds=3, damage=Dice(1, 4))
POTION = {"potion": Item(name="Potion", heal=Dice.fixed(5))}


def test_states_that_no_profile_holds_work_in_the_order_they_were_set(arena):
    hero, _ = arena.join("party"), arena.join("foes")
    arena.run(SetState(hero, "z-burn", effect=BURN, rounds=1))
    arena.run(SetState(hero, "a-balm", effect=Effect(rounds=2, heal=Dice(1, 4))))
    arena.open(state=[4, 3])
    assert arena[hero].hp == 19
    arena.run(Play(Plan()), initiative=[2, 1], state=[1])
    assert arena.told(events.StateEnded) == [events.StateEnded(hero, "z-burn", "Brûlure")]


def test_the_gm_renews_and_removes_a_state_by_its_key(arena):
    hero = arena.join("party")
    arena.run(SetState(hero, "burn", effect=BURN, rounds=1))
    arena.run(SetState(hero, "burn"))
    assert [borne.rounds for borne in arena[hero].states] == [3]
    arena.run(SetState(hero, "burn", on=False))
    assert (arena[hero].states, arena.events) == ([], [events.StateSet(hero, "burn", "Brûlure", on=False)])


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (SetState(1, "burn"), "unknown_effect"),
        (SetState(1, "burn", on=False), "no_change"),
        (SetState(1, "burn", effect=BURN, rounds=-1), "out_of_bounds"),
        (SetState(2, "burn", effect=BURN), "target_dead"),
        (SetState(3, "burn", effect=BURN), "no_such_fighter"),
        (Place(1, 0), "no_change"),
        (Place(1, 10**30), "out_of_bounds"),
        (Search(()), "no_such_fighter"),
        (Search((2,)), "target_dead"),
        (SetGauge(2, "actions", 1), "out_of_bounds"),
    ],
)
def test_a_senseless_command_is_refused(arena, command, code):
    arena.join("party")
    arena.join("foes", hp=-5)
    with pytest.raises(RefusedError, match=code):
        arena.run(command)


def test_the_gm_places_a_fighter(arena):
    hero = arena.join("party")
    arena.run(Place(hero, -3))
    assert (arena[hero].position, arena.events) == (-3, [events.Placed(hero, 0, -3)])


def test_a_fighter_killed_by_hand_loses_its_states_and_actions(arena):
    hero = arena.join("party", states={"burn": BURN}, effects=("burn",))
    arena.run(SetGauge(hero, "hp", -5))
    assert (arena[hero].status, arena[hero].states, arena[hero].actions) == ("dead", [], 0)
    assert arena.told(events.Died) == [events.Died(hero)]


def test_each_searcher_rolls_once_under_its_search(arena):
    lucky, unlucky = arena.join("party", search=30), arena.join("party", search=30, hp=0)
    arena.run(Search((lucky, unlucky, lucky)), search=[30, 31])
    assert [(event.actor, event.check.passed) for event in arena.events] == [(lucky, True), (unlucky, False)]


def test_the_unconscious_wake_with_one_hp_and_the_dead_do_not(arena):
    for hp in (7, 0, -4, -5):
        arena.join("party", hp=hp)
    foreseen = [SYSTEM.condition(fighter).gauges["hp"] for fighter in arena.state.fighters]
    arena.run(End())
    assert [fighter.hp for fighter in arena.state.fighters] == foreseen == [7, 1, 1, -5]
    assert arena.told(events.Woke) == [events.Woke(2), events.Woke(3)]


def test_only_lasting_states_go_home(arena):
    states = {"burn": BURN, "curse": Effect(rounds=5, lasting=True)}
    hero = arena.join("party", states=states, effects=("burn", "curse"), items=POTION, stock={"potion": 2})
    home = Condition(gauges={"hp": 20}, effects=("curse",), items={"potion": 2})
    assert SYSTEM.condition(arena[hero]) == home
    arena.run(End())
    assert [borne.key for borne in arena[hero].states] == ["curse"]


@pytest.mark.parametrize("known", [{}, POTION])
def test_a_gift_can_be_used_after_both_sheets_have_lost_it(arena, known):
    giver = arena.join("party", items=POTION, stock={"potion": 1})
    friend, _ = arena.join("party", hp=10, items=known), arena.join("foes")
    arena.open()
    arena.turn({giver: [Action(do="give", item="potion", target=friend)]})
    arena.run(Refresh(giver, arena.profile()))
    arena.run(Refresh(friend, arena.profile()))
    drink = Action(do="use", item="potion")
    assert drink in SYSTEM.menu(arena.state, arena[friend])
    arena.turn({friend: [drink]})
    assert (arena[friend].hp, arena[friend].items, arena[giver].items) == (15, {}, {})


def test_a_refresh_keeps_spent_actions_and_the_weapon_switched_to_while_it_exists(arena):
    weapons = {"claws": Weapon(dice=Dice(1, 4)), "axe": Weapon(dice=Dice(1, 8))}
    hero, _ = arena.join("party", weapons=weapons), arena.join("foes")
    arena.open()
    arena.turn({hero: [Action(do="switch", weapon="axe")]})
    arena.run(Refresh(hero, arena.sheet(hero, actions=5)))
    assert (arena[hero].weapon, arena[hero].actions) == ("axe", 4)
    arena.run(Refresh(hero, arena.profile()))
    assert (arena[hero].weapon, arena[hero].actions) == ("claws", 2)


@pytest.mark.parametrize(
    ("level", "enemies", "xp"),
    [
        (8, [8, 8], 25),
        (2, [8, 8], 40),
        (15, [8, 8], 10),
        (1, [30], 40),
        (7, [8, 9], 27),
        (9, [8], 22),
        (3, [], 25),
    ],
)
def test_xp_is_weighted_by_level(level, enemies, xp):
    assert experience(25, level, enemies) == xp
