from fractions import Fraction

import pytest

from rpgcombat.rules.commands import Play, execute
from rpgcombat.rules.dice import Roll
from rpgcombat.rules.events import Check, Factor, Modifier
from rpgcombat.rules.kiukuni import events
from rpgcombat.rules.kiukuni.commands import SetGuard
from rpgcombat.rules.kiukuni.state import Action
from rpgcombat.rules.kiukuni.system import SYSTEM
from rpgcombat.rules.rollers import ScriptedRoller
from rpgcombat.rules.state import Plan
from tests.rules.kiukuni.table import MAIL, SWORD, Table, attack, foe, hero

KNIGHT = foe(shield={}, armour=MAIL, skills={"parry": 15, "dodge": 40}, critical_bonuses={"parry": 3})


@pytest.mark.parametrize(("face", "fumble"), [(71, False), (95, False), (96, True)])
def test_a_fumble_is_flagged_for_the_gm(face, fumble):
    table = Table(hero(), foe())
    table.play({1: [attack(2)]}, hit=[face])
    assert [event.fumble for event in table.told(events.Missed)] == [fumble]


def test_a_blow_tells_its_whole_working():
    aude = hero(weapon=SWORD | {"pierce": 3}, skills={"sword": 20}, critical_bonuses={"sword": 4})
    table = Table(aude, KNIGHT | {"colossal": True, "armour": MAIL | {"pierce_guard": 1}})
    table.play({1: [attack(2, modifier=-5)]}, hit=[5], pierce=[3], damage=[9])
    (struck,) = table.told(events.Struck)
    moved = (Modifier("skill", 20), Modifier("parry", -15), Modifier("gm", -5))
    assert struck.attack == events.Attack(
        check=Check(Roll(100, (5,)), 70, True, difficulty=moved),
        critical_rate=events.Rate(5, (Modifier("skill", 4), Modifier("parry", -1), Modifier("armour", -3))),
        fumble_rate=events.Rate(7, (Modifier("parry", 2),)),
        skill="sword",
        type="slashing",
        cost=3,
        strike="cut",
    )
    assert (struck.critical, struck.attack.fumble_rate.base) == (True, 5)
    pierce = Check(Roll(6, (3,)), 2, False, difficulty=(Modifier("pierce_guard", -1),))
    assert struck.damage == events.Damage(7, Roll(10, (9,)), (Factor("critical", 2),), 11, pierce)


def passes(table, action, face):
    dice = {"hit": [face], "check": [face], "damage": [1, 1]}
    _, told = execute(SYSTEM, table.state, Play(Plan({1: (action,)})), ScriptedRoller(dice))
    grappled = any(isinstance(event, events.Grappled) and event.check.passed for event in told)
    return grappled or any(isinstance(event, events.Struck) for event in told)


@pytest.mark.parametrize(
    ("action", "percent"),
    [
        (attack(2), 55),
        (attack(2, modifier=60), 93),
        (attack(2, modifier=-80), 0),
        (attack(3), 55),
        (Action(do="cast", spell="bolt", target=2), 65),
        (Action(do="restrain", target=3, modifier=5), 55),
    ],
)
def test_the_chance_is_the_share_of_faces_that_succeed(action, percent):
    table = Table(hero(strength=4, spells=["bolt"], skills={"sorcery": 10}), KNIGHT, foe("Rat"))
    table.run(SetGuard(2, 3))
    assert SYSTEM.chance(table.state, table[1], action) == Fraction(percent, 100)
    assert sum(passes(table, action, face) for face in range(1, 101)) == percent


def test_what_rolls_no_d100_has_no_chance():
    table = Table(hero(), foe())
    assert SYSTEM.chance(table.state, table[1], Action(do="rest")) is None
    assert SYSTEM.chance(table.state, table[1], attack(2, strike="cut")) is None
