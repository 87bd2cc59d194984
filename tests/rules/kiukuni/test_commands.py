import pytest

from rpgcombat.rules.commands import End, SetGauge
from rpgcombat.rules.dice import Roll
from rpgcombat.rules.events import Check, Modifier, Ruled
from rpgcombat.rules.kiukuni import events
from rpgcombat.rules.kiukuni.commands import RollCheck, SetEffect, SetGuard
from rpgcombat.rules.kiukuni.state import Action
from rpgcombat.rules.kiukuni.system import SYSTEM
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.rollers import SealedRoller
from rpgcombat.rules.state import Condition
from tests.rules.kiukuni.table import Table, attack, foe, hero


@pytest.fixture
def table():
    aude = hero(skills={"climbing": 15}, items={"balm": 1})
    return Table(foe(), aude, hero("Bran"), hero("Cléo", hp=0, max_hp=20))


@pytest.mark.parametrize(("face", "passed"), [(55, True), (56, False)])
def test_the_gm_rolls_a_check_while_a_free_action_waits(table, face, passed):
    table.play({2: [Action(do="free", text="grimpe au lustre")]})
    table.run(RollCheck(2, "climbing", -10, "le lustre"), check=[face])
    check = Check(Roll(100, (face,)), 55, passed, difficulty=(Modifier("skill", 15), Modifier("gm", -10)))
    assert table.events == [events.Checked(2, check, "climbing", "le lustre")]
    table.answer(text="Le lustre tient.")
    assert (table.told(Ruled), table.state.round) == ([Ruled(2, "Le lustre tient.")], 2)


def test_a_check_does_not_move_the_sealed_die_of_a_restraint(table):
    roller = SealedRoller("secret")
    table.run(RollCheck(2), roller)
    table.play({2: [Action(do="restrain", target=1)]}, roller=roller)
    assert [die.address for die in roller.rolled] == ["1/1/2/check/2/1/1", "1/1/2/check/0/1/1"]


def test_a_restraint_set_by_hand_takes_the_next_action(table):
    table.run(SetEffect(1, "restrained"))
    table.play({1: [attack(2)]})
    assert (table.told(events.ActionLost), table[1].restrained) == ([events.ActionLost(1)], False)


def test_a_lifted_restraint_takes_nothing(table):
    table.run(SetEffect(1, "restrained"))
    table.run(SetEffect(1, "restrained", on=False))
    table.play({1: [attack(2)]}, hit=[50], damage=[2])
    assert table[2].hp == 18


@pytest.mark.parametrize(("wards", "hp"), [([2], (20, 18)), ([2, 0], (18, 20))])
def test_a_guard_is_set_and_lifted_by_hand(table, wards, hp):
    for ward in wards:
        table.run(SetGuard(3, ward))
    table.play({1: [attack(2)]}, hit=[50], damage=[2])
    assert (table[2].hp, table[3].hp) == hp


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (RollCheck(9), "no_such_fighter"),
        (SetEffect(1, "poison"), "unknown_effect"),
        (SetEffect(1, "restrained", on=False), "no_change"),
        (SetEffect(4, "restrained"), "target_down"),
        (SetGuard(2), "no_change"),
        (SetGuard(2, 1), "not_an_ally"),
        (SetGuard(2, 2), "not_an_ally"),
        (SetGuard(2, 4), "target_down"),
        (SetGuard(4, 2), "target_down"),
        (SetGuard(2, 9), "no_such_fighter"),
    ],
)
def test_a_command_that_makes_no_sense_is_refused(table, command, code):
    with pytest.raises(RefusedError, match=code):
        table.run(command)


def test_falling_by_hand_ends_guard_and_restraint(table):
    table.run(SetGuard(3, 2))
    table.run(SetEffect(3, "restrained"))
    table.run(SetGauge(3, "hp", 0))
    assert (table[3].status, table[3].ward, table[3].restrained) == ("down", 0, False)


def test_hp_bring_back_even_the_dead(table):
    table.play({1: [attack(2)]}, hit=[1])
    assert table[2].status == "dead"
    table.run(SetGauge(2, "hp", 4))
    assert table.told(events.Revived) == [events.Revived(2)]
    table.run(SetGauge(2, "hp", 0))
    assert table[2].status == "down"


def test_the_gm_can_kill_and_soften_a_death(table):
    table.run(SetEffect(2, "dead"))
    assert (table[2].hp, table[2].status) == (0, "dead")
    table.run(SetEffect(2, "dead", on=False))
    assert table[2].status == "down"


def test_death_goes_home_and_comes_to_the_next_combat(table):
    table.play({1: [attack(2)]}, hit=[1])
    table.run(End())
    home = SYSTEM.condition(table[2])
    assert home == Condition(gauges={"hp": 0, "energy": 10}, effects=("dead",), items={"balm": 1})
    assert SYSTEM.condition(table[4]).effects == ()
    profile = type(table[2].profile)(max_hp=20, max_energy=10, start=home)
    assert SYSTEM.enlist(1, "Aude", "party", profile).status == "dead"
