"""Fleeing (C10)."""

import pytest

from characters.models import Character
from combats.audiences.overview import engaged_in
from combats.audiences.roster import roster
from combats.services import sequels
from combats.services.locked import DeclinedError
from rpgcombat.rules import commands, declaring
from tests.combats.bosses.lair import lair
from tests.combats.exports import export
from tests.combats.fights import table_of
from tests.combats.table import Table, text_of


@pytest.fixture(params=["paliers", "kiukuni", "memtis", "custom"])
def fled(request, gm):
    """A sample character has fled from an ogre, with a wound."""
    table = Table(gm, request.param)
    table.hero = table.cast()[0][0].name
    table.add(table.hero)
    table.improvise("Ogre")
    health = table.scene().system.gauges(table[table.hero])[0]
    table.decide(commands.SetGauge(1, health.key, health.value - 3))
    if not table.state.opened:
        table.decide(commands.Open())
    table.declare("Ogre", "wait")
    table.declare(table.hero, "flee")
    table.resolve()
    return table


def test_whoever_flees_is_shown_as_such_and_its_side_has_lost(fled, visit):
    assert f"{fled.hero} flees the fight." in fled.log(gm=False)
    assert fled.state.standing_sides() == {"Meute"}
    [card] = roster(fled.scene(gm=False)).sides[0].cards
    assert (card.name, card.stands, card.health.text) == (fled.hero, False, "Fled")
    assert "You have fled" in text_of(visit().get(fled.link(fled.hero)))
    with pytest.raises(DeclinedError):
        fled.declare("Ogre", "attack", fled.hero)


def test_it_takes_its_wounds_home_and_into_the_sequel(fled, gm, visit):
    hp = fled[fled.hero].hp
    assert fled.hero in text_of(visit(gm).get(fled.url("end")))
    fled.end()
    record = export(fled.scene(gm=False)).fighters[0]
    assert (record.fled, record.removed) == (True, False)
    assert table_of(sequels.carry_on(fled.combat, fled.by_gm))[fled.hero].hp == hp


def test_the_gm_brings_it_back_and_it_never_flees_again_unasked(fled, gm, visit):
    assert fled.post(visit(gm), "change", 1, "return").status_code == 204
    scene, hero = fled.scene(), fled[fled.hero]
    assert (hero.stands, hero.fled) == (True, False)
    assert declaring.repeated(scene.system, scene.state, hero, [fled.action("flee")]) == ()
    assert not scene.system.has_room(scene.state, hero, [fled.action("flee")])


def test_blows_meant_for_a_runaway_go_to_the_next(table):
    table.declare("Nightmare", "flee")
    table.declare("Loup A", "attack", "Nightmare")
    hp = table["Nightmare"].hp
    table.resolve()
    assert table["Nightmare"].hp == hp
    assert "Nightmare has fled: Loup A turns to Éléonore." in table.log()


def test_whoever_has_fled_is_still_said_to_be_in_that_combat(fled):
    assert list(engaged_in(Character.objects.all()).values()) == [[fled.combat.title]]


def test_a_combat_that_moves_by_itself_waits_no_more_for_whoever_has_fled(gm):
    table = lair(gm, heroes=("Aude", "Brann"))
    table.improvise("Ogre")
    table.configure(pace="declared")
    table.declare("Aude", "flee")
    table.declare("Brann", "wait")
    table.declare("Brann", "flee")
    assert (table.state.standing_sides(), table.state.ended) == ({"Meute"}, False)
    assert (table.state.round, table.combat.on_the_clock) == (3, False)
