import pytest

from rpgcombat.rules.commands import Remove, SetGauge
from rpgcombat.rules.events import Modifier, Refused
from rpgcombat.rules.kiukuni import events
from rpgcombat.rules.kiukuni.commands import SetGuard
from rpgcombat.rules.kiukuni.state import EFFECT, PENALTY
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.state import Question
from tests.rules.kiukuni.table import QUICK, Table, attack, foe, hero

AT_THE_LEG = attack(2, part="la patte", text="pour le ralentir")


@pytest.fixture
def table():
    table = Table(hero(), foe(), foe("Lynx"))
    table.play({1: [AT_THE_LEG]})
    return table


def test_the_round_stops_for_the_penalty_before_anything_is_rolled_or_paid(table):
    assert table.state.question == Question(kind=PENALTY, fighter=2, text="la patte")
    assert table.told(events.Aimed) == [events.Aimed(1, 2, "la patte", "pour le ralentir")]
    assert table[1].energy == 10


def test_a_hit_stops_it_again_for_the_effect(table):
    table.answer(number=20, hit=[50], damage=[3])
    made = table.told(events.Struck)[0].attack
    assert (made.check.number, made.check.difficulty, made.part) == (50, (Modifier("aim", -20),), "la patte")
    assert table.state.question == Question(kind=EFFECT, fighter=2, text="la patte")
    table.answer(text="Il boite.")
    assert table.told(events.AimRuled) == [events.AimRuled(1, 2, "la patte", "Il boite.")]
    assert (table.state.round, table.state.turn, table[1].energy, table[2].hp) == (2, None, 9, 17)


def test_a_miss_asks_for_no_effect(table):
    table.answer(number=20, hit=[51])
    assert (table.state.round, table.state.question, table[1].energy) == (2, None, 9)


@pytest.mark.parametrize("number", [-1, 101])
def test_a_penalty_is_from_0_to_100(table, number):
    with pytest.raises(RefusedError, match="bad_penalty"):
        table.answer(number=number)


def test_the_question_moves_to_the_next_enemy_if_its_target_leaves(table):
    table.run(Remove(2))
    table.play()
    assert table.state.question == Question(kind=PENALTY, fighter=3, text="la patte")


def test_a_penalty_is_not_carried_over_to_another_target(table):
    table.run(SetGauge(2, "hp", 0))
    table.answer(number=20)
    assert table.state.question == Question(kind=PENALTY, fighter=3, text="la patte")


def test_the_round_goes_on_if_the_target_leaves_before_the_effect(table):
    table.answer(hit=[50], damage=[3])
    table.run(Remove(2))
    table.play()
    assert (table.state.round, table[1].energy, table[3].hp) == (2, 9, 20)


def test_an_attacker_that_fell_meanwhile_does_not_strike(table):
    table.run(SetGauge(1, "hp", 0))
    table.answer(number=20)
    assert (table.state.round, table[1].energy) == (2, 10)


def test_an_attacker_drained_meanwhile_is_refused(table):
    table.run(SetGauge(1, "energy", 0))
    table.answer(number=20)
    assert [event.refusal.code for event in table.told(Refused)] == ["not_enough_energy"]


def test_the_gm_is_asked_about_the_guard_that_takes_the_blow():
    table = Table(hero(), foe(), foe("Lynx"))
    table.run(SetGuard(3, 2))
    table.play({1: [AT_THE_LEG]})
    assert table.state.question.fighter == 3
    table.answer(hit=[50], damage=[3])
    assert (table[2].hp, table[3].hp) == (20, 17)


@pytest.mark.parametrize(("second", "winded"), [([], False), ([attack(2)], True)])
def test_an_aimed_blow_is_one_action(second, winded):
    table = Table(hero(**QUICK), foe())
    table.play({1: [AT_THE_LEG, *second]})
    table.answer(hit=[90] * (1 + len(second)))
    assert table[1].winded == winded
