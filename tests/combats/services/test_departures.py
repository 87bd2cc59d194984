"""What the end of a combat, and other combats, make of the removed and the beaten."""

import pytest

from characters.services.samples import sample_sheets
from combats.audiences.scene import Scene
from combats.forms.closing import ClosingForm
from combats.services import sequels
from rpgcombat.rules.commands import Remove, SetGauge, Several
from tests.combats.table import Table, text_of
from tests.replaying import replayed


@pytest.fixture
@replayed
def memtis(gm):
    """Two characters of level 8 and their dog, against a wolf of that level and an ogre of level 12."""
    table = Table(gm, "memtis")
    for character in sample_sheets("memtis", None)[0][:2]:
        character.memtis.level = 8
        character.memtis.save()
        table.add(character.name)
    table.improvise("Chien", "Aventuriers")
    table.improvise("Loup", level=8)
    table.improvise("Ogre", level=12)
    return table


def xp(table, **fields):
    form = ClosingForm({"xp": "25", **fields}, table.scene())
    assert form.is_valid()
    return [prize.reward.xp for prize in form.prizes().values()]


def test_a_removed_enemy_weighs_on_xp_only_if_it_had_fallen(memtis):
    memtis.decide(Remove(5))
    assert xp(memtis) == [25, 25]
    memtis.undo()
    memtis.decide(Several((SetGauge(5, "hp", 0), Remove(5))))
    assert xp(memtis) == [30, 30]


def test_a_removed_character_gets_only_the_xp_typed_for_it(memtis, table):
    for one in (memtis, table):
        one.decide(Remove(1))
    assert (xp(table), xp(table, xp_1="7")) == ([0, 25, 25], [7, 25, 25])
    assert (xp(memtis, xp_level_8="9"), xp(memtis, xp_1="7")) == ([0, 9], [7, 30])


def test_a_removed_character_is_not_fighting_elsewhere(table, visit, gm):
    table.decide(Remove(table["Brann"].id))
    page = text_of(visit(gm).get(Table(gm, title="Ailleurs").url("add", "characters")))
    assert "Nightmare (⚠ also fighting" in page
    assert "Brann (⚠" not in page


def test_beaten_foes_neither_search_nor_wake_but_the_party_does(memtis, visit, gm):
    memtis.decide(Several(tuple(SetGauge(one, "hp", 0) for one in (1, 3, 4, 5))))
    form = visit(gm).get(memtis.url("tool", "search")).context["form"]
    assert [key for key, _name in form.fields["fighters"].choices] == [1, 2, 3]
    memtis.end()
    sequel = Scene(sequels.carry_on(memtis.combat, memtis.by_gm), gm=True)
    for state in (memtis.state, sequel.state):
        assert [state.fighter(one).hp for one in (1, 3, 4, 5)] == [1, 1, 0, 0]
    assert not any("Loup" in line and "1 HP" in line for line in memtis.log())
