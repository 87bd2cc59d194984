"""Changing a declaration once the combat has moved on: a target has fallen, or the turn has begun."""

import pytest

from combats.audiences.agenda import agenda
from combats.services import declaring
from combats.services.locked import DeclinedError
from rpgcombat.rules.commands import Open, Remove, Reorder, SetGauge
from rpgcombat.rules.state import Plan
from tests.combats.systems import test_kiukuni, test_memtis
from tests.combats.systems.test_kiukuni import HTMX, queue
from tests.combats.table import Table, text_of
from tests.replaying import replayed

AUDE, BRANN, LOUP = 1, 2, 3


def declared(table):
    return [(action.do, action.target) for action in table.scene().intents[AUDE].actions]


def drop(client, table, index):
    fields = {"round": 1, "queued": len(declared(table)), "drop": index}
    return client.post(table.link("Aude"), fields, headers=HTMX)


def declare(table, *actions):
    declaring.declare(table.combat, table.by_gm, AUDE, 1, actions)


@pytest.fixture
@replayed
def memtis(gm):
    table = Table(gm, "memtis")
    for name, side in (("Aude", "Héros"), ("Brann", "Héros"), ("Loup", "Meute")):
        test_memtis.join(table, name, side)
    table.decide(Open())
    return table


@pytest.fixture
@replayed
def kiukuni(gm):
    """Only Aude has two actions, and she plays first."""
    return test_kiukuni.begun(test_kiukuni.seated(gm))


@pytest.mark.parametrize("system", ["memtis", "kiukuni"])
@pytest.mark.parametrize("mishap", [SetGauge(LOUP, "hp", 0), Remove(LOUP)])
def test_actions_that_became_impossible_are_pointed_out_and_can_be_changed(request, visit, system, mishap):
    table = request.getfixturevalue(system)
    attack = table.action("attack", "Loup")
    declare(table, attack, attack)
    table.decide(mishap)
    page = visit().get(table.link("Aude"), headers=HTMX)
    assert [bool(one.problem) for one in page.context["panel"].declared] == [True, True]
    assert drop(visit(), table, 0).status_code == 200
    with pytest.raises(DeclinedError):
        declare(table, attack, attack)
    assert queue(visit(), table, "Aude", "free", text="Fuir").status_code == 200
    assert drop(visit(), table, 0).status_code == 200
    assert declared(table) == [("free", 0)]


def test_a_second_action_changes_until_it_is_played_and_the_first_does_not(kiukuni, visit):
    table, rest, wait = kiukuni, kiukuni.action("rest"), kiukuni.action("wait")
    declare(table, rest, rest)
    table.resolve(whole_round=False)
    assert text_of(visit().get(table.link("Aude"), headers=HTMX)).count("Withdraw") == 1
    assert "changed meanwhile" in text_of(drop(visit(), table, 0))
    for actions in ((), (wait, rest)):
        with pytest.raises(DeclinedError, match="already acted"):
            declare(table, *actions)
    assert drop(visit(), table, 1).status_code == 200
    queue(visit(), table, "Aude", "wait")
    queue(visit(), table, "Aude", "guard", "Brann")
    assert declared(table) == [("rest", 0), ("guard", BRANN)]
    table.resolve()
    assert table["Aude"].ward == BRANN


def test_a_second_action_changes_while_the_first_waits_for_the_gm(kiukuni, visit, gm):
    table = kiukuni
    queue(visit(), table, "Aude", "attack:pommeau", "Loup", part="la patte", why="Pour le ralentir.")
    queue(visit(), table, "Aude", "rest")
    table.resolve()
    assert table.state.question
    queue(visit(), table, "Aude", "guard", "Brann")
    table.post(visit(gm), "answer", number="0")
    table.post(visit(gm), "answer", text="Il boite.")
    assert (table.state.round, table["Loup"].hp, table["Aude"].ward) == (2, 26, BRANN)


def test_whoever_let_a_first_action_pass_may_declare_the_second(kiukuni, visit):
    kiukuni.resolve(whole_round=False)
    queue(visit(), kiukuni, "Aude", "guard", "Brann")
    assert declared(kiukuni) == [("wait", 0), ("guard", BRANN)]


def test_a_second_action_that_the_gm_put_first_is_the_one_that_stays(kiukuni, visit):
    table = kiukuni
    declare(table, table.action("rest"), table.action("guard", "Brann"))
    slots = table.state.queue
    table.decide(Reorder(Plan(), tuple(sorted(range(len(slots)), key=lambda index: -slots[index].nth))))
    table.resolve(whole_round=False)
    assert drop(visit(), table, 0).status_code == 200
    assert declared(table) == [("wait", 0), ("guard", BRANN)]
    queue(visit(), table, "Aude", "rest")
    assert declared(table) == [("rest", 0), ("guard", BRANN)]


def test_the_gm_changes_the_second_action_that_was_proposed(gm, visit):
    table = Table(gm, "kiukuni", critical_rate=0)
    test_kiukuni.join(table, "Ogre", "Meute", strength=6, agility=6)
    test_kiukuni.join(table, "Brann", "Héros", strength=1, agility=1)
    table.decide(Open())
    table.resolve(whole_round=False)
    assert 'id="edit-1-2"' in visit(gm).get(table.url("dashboard")).text
    assert table.post(visit(gm), "declare", 1, round=1, queued=2, action="rest").status_code == 204
    assert declared(table) == [("attack", BRANN), ("rest", 0)]


def test_the_gm_is_told_of_a_second_action_that_became_impossible(kiukuni):
    declare(kiukuni, kiukuni.action("rest"), kiukuni.action("guard", "Brann"))
    kiukuni.resolve(whole_round=False)
    kiukuni.decide(SetGauge(BRANN, "hp", 0))
    problems = [row.problem for row in agenda(kiukuni.scene()).rows if row.again]
    assert problems == ["The target is out of the fight."]


@pytest.mark.parametrize("after_the_first", [False, True])
def test_a_second_action_changed_in_a_replayed_round_is_marked_once(kiukuni, after_the_first):
    table, rest = kiukuni, kiukuni.action("rest")
    declare(table, rest, rest)
    table.resolve()
    table.undo()
    if after_the_first:
        table.resolve(whole_round=False)
    declare(table, rest, table.action("guard", "Brann"))
    table.resolve()
    assert sum("action changed after" in line for line in table.log()) == 1
