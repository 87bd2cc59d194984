import pytest

from rpgcombat.rules.events import Modifier
from rpgcombat.rules.kiukuni import events
from rpgcombat.rules.kiukuni.commands import Begin
from rpgcombat.rules.kiukuni.state import Ambush, Surprise
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.rollers import SealedRoller
from tests.rules.kiukuni.table import QUICK, Table, attack, foe, hero


@pytest.fixture
def table():
    return Table(hero(composure=2), hero("Bran", skills={"observation": 10}), foe(**QUICK))


ORDINARY = [("Loup", "8.00"), ("Loup", "2.00"), ("Aude", "1.00"), ("Bran", "1.00")]


def test_an_ordinary_opening_announces_the_order(table):
    table.run(Begin())
    assert table.order() == ORDINARY
    (announced,) = table.told(events.OrderAnnounced)
    assert [(slot.fighter, slot.nth) for slot in announced.slots] == [(3, 0), (3, 1), (1, 0), (2, 0)]


def test_the_victims_of_an_ambush_have_nothing_to_declare_until_the_next_round(table):
    table.run(Begin(Ambush("foes")), observation=[51, 61])
    assert [event.check.number for event in table.told(events.Observed)] == [50, 60]
    assert table.told(events.Ambushed) == [events.Ambushed("foes", unseen=True)]
    assert table.refusal(1, attack(3)) == "no_room"
    table.play()
    assert table.order() == ORDINARY
    assert table.refusal(1, attack(3)) is None


@pytest.mark.parametrize(("outcome", "order"), [("unseen", ORDINARY[:2]), ("spoiled", ORDINARY)])
def test_the_gm_can_settle_an_ambush_without_rolls(table, outcome, order):
    table.run(Begin(Ambush("foes", outcome)))
    assert table.order() == order
    assert table.told(events.Ambushed) == [events.Ambushed("foes", outcome == "unseen", by_gm=True)]


def test_a_mutual_surprise_announces_its_mean(table):
    table.run(Begin(Surprise()), initiative=[9, 2, 19])
    (announced,) = table.told(events.MeanAnnounced)
    assert (announced.total, announced.count, str(announced.mean)) == (32, 3, "10.67")
    assert table.told(events.InitiativeRolled)[0].modifiers == (Modifier("composure", 2),)
    assert table.order() == [("Loup", "8.33"), ("Aude", "0.33")]
    assert table.refusal(3, attack(1), attack(1)) == "no_room"


def test_a_surprise_round_passes_empty_if_nobody_is_above_the_mean(table):
    table.run(Begin(Surprise()), initiative=[8, 10, 10])
    assert table.order() == []
    table.play()
    assert (table.state.round, table.order()) == (2, ORDINARY)


@pytest.mark.parametrize(
    ("opening", "kinds"),
    [
        (Surprise(), ["1/initiative", "2/initiative", "3/initiative"]),
        (Ambush("foes"), ["1/observation", "2/observation"]),
    ],
)
def test_each_opening_die_is_sealed_under_whoever_rolls_it(table, opening, kinds):
    roller = SealedRoller("secret")
    table.run(Begin(opening), roller)
    assert [die.address for die in roller.rolled] == [f"1/1/{kind}/0/1/1" for kind in kinds]


def test_an_opening_is_only_for_the_start(table):
    table.play()
    with pytest.raises(RefusedError, match="already_begun"):
        table.run(Begin(Surprise()))


def test_an_ambush_needs_ambushers_and_victims(table):
    with pytest.raises(RefusedError, match="no_such_side"):
        table.run(Begin(Ambush("wild")))
    with pytest.raises(RefusedError, match="needs_two_sides"):
        Table(hero()).run(Begin(Ambush("party")))
