"""Updating a fighter whose sheet's gauges have moved."""

import pytest

from combats.services import roster
from combats.services.locked import DeclinedError
from rpgcombat.rules.commands import SetGauge
from rpgcombat.rules.registry import KEYS
from tests.combats.table import Table


def edit(character, **figures):
    type(character.figures).objects.filter(character=character).update(**figures)


def refresh(table, name):
    roster.refresh(table.combat, table.by_gm, table[name].id)


@pytest.mark.parametrize("system", KEYS)
def test_a_wound_on_the_sheet_reaches_the_combat_and_counts_once(gm, system):
    table = Table(gm, system)
    hero = table.cast()[0][0]
    table.add(hero.name)
    whole, health = table[hero.name].hp, table.scene().system.gauges(table[hero.name])[0].key
    table.decide(SetGauge(1, health, whole - 2))
    hero.figures.set_gauge(hero.figures.gauges()[0].key, whole - 3)
    hero.figures.save()
    refresh(table, hero.name)
    unit = table.scene().presenter.health_unit(table.state)
    assert table.log()[-1] == f"{hero.name} goes from {whole - 2} to {whole - 5} {unit}."
    with pytest.raises(DeclinedError, match="Neither the sheet"):
        refresh(table, hero.name)
    table.end()
    assert table.sheet(hero.name).figures.gauges()[0].value == whole - 5


def test_a_forgotten_rest_raises_whoever_came_in_ko(empty_table):
    table = empty_table
    edit(table.sheet("Brann"), hp=0, mp=0)
    table.add("Brann")
    edit(table.sheet("Brann"), hp=40, mp=7)
    refresh(table, "Brann")
    assert (table["Brann"].hp, table["Brann"].mp) == (40, 7)


def test_a_new_level_does_not_raise_whoever_fell_here(table):
    table.decide(SetGauge(table["Brann"].id, "hp", 0))
    edit(table.sheet("Brann"), hp=500, max_hp=500)
    refresh(table, "Brann")
    assert table["Brann"].hp == 0


@pytest.mark.parametrize(
    ("figures", "reason"),
    [({"hp": 1}, "gauges do not follow its sheet"), ({"effects": ["blind"]}, "lasting effects differ")],
)
def test_what_is_not_brought_in_is_named(table, figures, reason):
    table.configure(flashback=True)
    edit(table.sheet("Brann"), **figures)
    with pytest.raises(DeclinedError, match=reason):
        refresh(table, "Brann")


def test_whoever_fell_here_still_follows_the_sheets_other_gauges(table):
    brann = table["Brann"]
    table.decide(SetGauge(brann.id, "mp", brann.mp - 4))
    table.decide(SetGauge(brann.id, "hp", 0))
    edit(table.sheet("Brann"), mp=brann.mp - 6)
    refresh(table, "Brann")
    table.end()
    assert table.sheet("Brann").figures.mp == brann.mp - 10
