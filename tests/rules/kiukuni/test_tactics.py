import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpgcombat.rules.commands import Join
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.kiukuni.commands import Begin, SetEffect
from rpgcombat.rules.kiukuni.state import Action, Ambush, Surprise
from rpgcombat.rules.kiukuni.system import SYSTEM
from rpgcombat.rules.rollers import QuickRoller
from tests.rules.kiukuni.table import MAIL, QUICK, SWORD, Table, attack, foe, hero

REST, WAIT, CUT = Action(do="rest"), Action(do="wait"), attack(2, strike="cut")


def proposed(table, fighter_id=1):
    return list(SYSTEM.propose(table.state, table[fighter_id]).actions)


@pytest.mark.parametrize(
    ("aude", "armour", "actions"),
    [
        ({}, {}, [CUT]),
        ({}, MAIL, [attack(2, strike="pommel")]),
        ({"weapon": SWORD | {"pierce": 5}}, MAIL, [CUT]),
        ({"spells": ["bolt"]}, MAIL, [Action(do="cast", spell="bolt", target=2)]),
        ({"spells": ["bolt"]}, {"magic": 6}, [CUT]),
        ({"spells": ["bolt"], "energy": 3, "max_energy": 9}, {}, [CUT]),
        ({"spells": ["bolt"], "energy": 3, "max_energy": 9}, MAIL | {"blunt": 4}, [REST]),
        ({"energy": 2, "max_energy": 9}, {}, [REST]),
        ({"energy": 2}, {}, [WAIT]),
        (QUICK, {}, [CUT, CUT]),
        (QUICK | {"energy": 4}, {}, [CUT, REST]),
        (QUICK | {"energy": 1, "max_energy": 8}, {}, [REST, CUT]),
        (
            QUICK | {"energy": 0, "max_energy": 8, "items": {"tonic": 1}},
            {},
            [Action(do="use", item="tonic", target=1), CUT],
        ),
        (
            QUICK | {"hp": 5, "max_hp": 20, "items": {"balm": 2}},
            {},
            [Action(do="use", item="balm", target=1), CUT],
        ),
    ],
)
def test_a_proposal_suits_the_armour_and_the_energy_left(aude, armour, actions):
    assert proposed(Table(hero(weapon=SWORD) | aude, foe(armour=armour))) == actions


def test_a_restrained_fighter_keeps_its_blow_for_its_second_action():
    table = Table(hero(weapon=SWORD, energy=3, **QUICK), foe())
    table.run(SetEffect(1, "restrained"))
    assert proposed(table) == [WAIT, CUT]


def test_an_action_already_played_leaves_the_energy_to_the_second():
    table = Table(hero(weapon=SWORD, energy=3, **QUICK), foe())
    table.play(whole_round=False)
    assert proposed(table) == [WAIT, CUT]


def test_nothing_is_proposed_to_the_ambushed():
    table = Table(hero(), foe())
    table.run(Begin(Ambush("foes", "unseen")))
    assert proposed(table) == []


@settings(max_examples=20)
@given(st.integers(0, 10_000), st.sampled_from([None, Ambush("foes"), Surprise()]))
def test_proposals_are_always_allowed_and_finish_a_fight(seed, opening):
    kit = {"weapon": SWORD, "spells": ["bolt"], "items": {"balm": 1, "tonic": 1}}
    table, roller = Table(hero(**QUICK, **kit), hero("Bran"), foe(armour=MAIL, **kit)), QuickRoller(seed)
    table.run(Join("Rat", "foes", SYSTEM.improvise(table.state, 1, 12, Dice(1, 6))))
    table.run(Begin(opening), roller)
    while len(table.state.standing_sides()) > 1:
        plan = {one.id: proposed(table, one.id) for one in table.state.standing()}
        assert not any(table.refusal(by, *actions) for by, actions in plan.items())
        table.play(plan, roller=roller)
        assert all(0 <= one.energy <= 10 and 0 <= one.hp <= 20 for one in table.state.fighters)
        assert table.state.round < 200
