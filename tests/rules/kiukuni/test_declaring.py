import pytest

from rpgcombat.rules import declaring
from rpgcombat.rules.events import Refused
from rpgcombat.rules.kiukuni.commands import Begin, SetEffect
from rpgcombat.rules.kiukuni.state import Action
from rpgcombat.rules.kiukuni.system import SYSTEM
from tests.rules.kiukuni.table import QUICK, SWORD, Table, attack, foe, hero

REST, BALM, TONIC = Action(do="rest"), Action(do="use", item="balm"), Action(do="use", item="tonic")
BOLT = Action(do="cast", spell="bolt", target=2)


@pytest.fixture
def table():
    kit = {"weapon": SWORD, "spells": ["bolt"], "items": {"balm": 1, "tonic": 1}}
    others = foe(), hero("Bran"), foe("Titan", colossal=True), hero("Cléo", hp=0, max_hp=20)
    table = Table(hero(energy=3, max_energy=8, **QUICK, **kit), *others)
    table.run(Begin())
    return table


def test_the_menu_has_one_attack_for_each_way_to_strike(table):
    offers = declaring.offers(SYSTEM, table.state, table[1])
    named = [one.action.strike or one.action.spell or one.action.item or one.action.do for one in offers]
    assert named == [
        "cut",
        "pommel",
        "bolt",
        "balm",
        "tonic",
        "rest",
        "guard",
        "restrain",
        "wait",
        "free",
        "flee",
    ]
    assert [(one.refusal.code, one.refusal.number) for one in offers if one.refusal] == [
        ("not_enough_energy", 4)
    ]


@pytest.mark.parametrize(
    ("queued", "code"),
    [
        ([attack(2), REST], None),
        ([attack(2), attack(2)], "not_enough_energy"),
        ([REST, BOLT], None),
        ([TONIC, BOLT], None),
        ([Action(do="use", item="tonic", target=3), BOLT], "not_enough_energy"),
        ([BALM, BALM], "item_not_held"),
        ([REST, REST, REST], "no_room"),
        ([attack(1)], "self_target"),
        ([attack(5)], "target_down"),
        ([attack(2, strike="bite")], "unknown_strike"),
        ([Action(do="cast", spell="storm", target=2)], "unknown_spell"),
        ([Action(do="use", item="balm", target=5)], "target_down"),
        ([Action(do="guard")], "self_target"),
        ([Action(do="guard", target=2)], "not_an_ally"),
        ([Action(do="restrain", target=3)], "not_an_enemy"),
        ([Action(do="restrain", target=4)], "colossal_target"),
        ([Action(do="rest", part="la tête")], "cannot_aim"),
        ([Action(do="dance")], "unknown_action"),
    ],
)
def test_a_declaration_is_checked_with_what_is_queued_before(table, queued, code):
    assert table.refusal(1, *queued) == code


def test_a_slow_fighter_has_no_second_action(table):
    assert table.refusal(2, REST, REST) == "no_room"


def test_an_action_lost_to_a_restraint_costs_nothing(table):
    table.run(SetEffect(1, "restrained"))
    assert table.refusal(1, attack(2), attack(2)) is None


def test_an_action_already_played_is_not_paid_for_twice():
    table = Table(hero(energy=2, **QUICK), foe())
    table.play({1: [attack(2)]}, whole_round=False, hit=[90])
    assert table.refusal(1, attack(2), attack(2)) is None


def test_slots_are_foreseen_before_the_round_opens():
    table = Table(hero(**QUICK), foe())
    assert (table.refusal(1, REST, REST), table.refusal(2, REST, REST)) == (None, "no_room")


def test_an_action_on_a_fighter_no_longer_in_the_roster_is_refused_when_played(table):
    table.play({1: [Action(do="guard", target=9)]})
    assert [event.refusal.code for event in table.told(Refused)] == ["no_such_fighter"]
