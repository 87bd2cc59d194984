"""Building a Memtis queue, and what becomes of it."""

import pytest

from combats import samples
from combats.audiences.scene import Scene
from combats.services import declaring
from rpgcombat.rules.commands import Open, Reorder, SetGauge
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.memtis.commands import Place
from rpgcombat.rules.memtis.profile import Spell
from rpgcombat.rules.state import Plan
from tests.combats.systems.test_memtis import HTMX, join, panel, queue
from tests.combats.table import Table, text_of
from tests.replaying import replayed

AUDE, BRANN, LOUP = 1, 2, 3
CAUTION = "can also use up the AP of these actions"


def reorder(table, *order):
    present = [slot.fighter for slot in table.state.queue]
    table.decide(Reorder(Plan(), tuple(map(present.index, order))))


@pytest.fixture
@replayed
def table(gm):
    """The wolf plays first, and Aude's dodges never fail."""
    table = Table(gm, "memtis")
    spells = {"feu": Spell(name="Boule de feu", actions=2, magic=Dice.fixed(1))}
    join(table, "Aude", "Héros", stance="dodge", spells=spells, overrides={"dodge": 100})
    join(table, "Brann", "Héros")
    join(table, "Loup", "Meute", "veiled", stance="parry", spells=spells)
    table.decide(Open())
    reorder(table, LOUP, AUDE, BRANN)
    return table


def declared(table, fighter):
    return [(action.do, action.target) for action in table.scene().intents[fighter].declared]


def test_the_page_warns_that_defences_can_eat_a_declared_spell_as_they_then_do(table, visit):
    assert CAUTION not in panel(visit(), table, "Aude")
    assert CAUTION in text_of(queue(visit(), table, "Aude", "cast:feu", "Loup"))
    declaring.declare(table.combat, table.by_gm, LOUP, 1, [table.action("attack", "Aude")] * 2)
    table.resolve()
    assert table.log(gm=False).count("Loup attacks Aude. Aude dodges.") == 2
    assert "Aude cannot do what was declared: Boule de feu → Loup." in table.log(gm=False)


@pytest.mark.parametrize(
    ("order", "stance"), [((BRANN, AUDE, LOUP), "dodge"), ((LOUP, AUDE, BRANN), "never")]
)
def test_there_is_no_warning_when_no_defence_can_come_first(table, visit, order, stance):
    reorder(table, *order)
    declaring.set_stance(table.combat, table.by_gm, AUDE, stance)
    page = text_of(queue(visit(), table, "Aude", "cast:feu", "Loup"))
    assert "Kept for defence" in page
    assert CAUTION not in page


def test_the_gm_sees_the_proposal_and_only_has_to_pick_another_target(table, visit, gm):
    response = visit(gm).get(table.url("declare", LOUP), headers=HTMX)
    assert "Attack → Aude × 2" in text_of(response)
    assert 'name="times" value="2"' in response.text
    table.post(
        visit(gm), "declare", LOUP, round=1, queued=0, action="attack", times=2, **{"target:attack": BRANN}
    )
    assert declared(table, LOUP) == [("attack", BRANN)] * 2


def test_the_gm_starts_from_the_proposal_once_and_a_player_has_none(table, visit, gm):
    fields = {"round": 1, "queued": 0, "adopt": "on", "times": "oops"}
    assert [table.post(visit(gm), "declare", LOUP, **fields).status_code for _ in range(2)] == [200, 422]
    assert declared(table, LOUP) == [("attack", AUDE)] * 2
    assert visit().post(table.link("Aude"), fields, headers=HTMX).status_code == 422


def test_starting_from_a_full_proposal_leaves_its_last_action_to_choose(table, visit, gm):
    table.decide(Place(LOUP, 2))
    assert "Keep all but the last action" in text_of(visit(gm).get(table.url("declare", LOUP), headers=HTMX))
    assert "Next action" in text_of(table.post(visit(gm), "declare", LOUP, round=1, queued=0, adopt="on"))
    assert declared(table, LOUP) == [("move", AUDE)] * 2


@pytest.mark.parametrize(
    ("action", "times", "error"),
    [
        ("attack", "4", "can be added only 3 times"),
        ("cast:feu", "2", "can be added only once"),
        ("attack", "0", "greater than or equal to 1"),
        ("attack", "9" * 30, "less than or equal to 99"),
        ("attack", "deux", "Enter a whole number"),
    ],
)
def test_too_many_repeats_are_refused_whole(table, visit, action, times, error):
    response = queue(visit(), table, "Aude", action, "Loup", times=times)
    assert error in text_of(response)
    assert f'name="times" value="{times}"' in response.text
    assert declared(table, AUDE) == []


def test_the_count_is_ignored_where_it_is_not_shown(table, visit):
    queue(visit(), table, "Aude", "wait", times="3")
    assert declared(table, AUDE) == [("wait", 0)]


def test_repeated_refusals_make_one_line(table):
    declaring.declare(table.combat, table.by_gm, LOUP, 1, [table.action("attack", "Aude")] * 2)
    table.decide(Place(AUDE, 5))
    table.resolve()
    refused = [line for line in table.log(gm=False) if "cannot" in line]
    assert refused == ["Loup cannot do what was declared: Attack → Aude × 2."]


def test_a_veil_covers_the_name_of_a_refused_spell(table):
    table.declare("Loup", "cast", "Aude", spell="feu")
    table.decide(SetGauge(LOUP, "actions", 1))
    table.resolve()
    assert "Loup cannot do what was declared: Boule de feu → Aude." in table.log()
    assert "Loup cannot do what was declared: Spell → Aude." in table.log(gm=False)


def test_steps_are_named_by_their_direction(table, visit):
    table.decide(Place(LOUP, 3))
    assert (
        "One step left To position −1 One step right To position 1 · towards Loup "
        "Go round an obstacle Stay at position 0"
    ) in panel(visit(), table, "Aude")
    assert "Move to position 1" in text_of(queue(visit(), table, "Aude", "move:1"))


def test_the_samples_wolves_start_a_little_way_off(gm):
    combat = next(one for one in samples.make_samples(gm) if one.system == "memtis")
    fighters = Scene(combat, gm=True).state.fighters
    assert {(one.veiled, one.position) for one in fighters} == {(False, 0), (True, 2)}
