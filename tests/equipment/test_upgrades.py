"""A release may ship a name that the forum already uses."""

import pytest

from characters.models import Character
from characters.paliers.starter import Starter
from characters.registry import SYSTEMS
from characters.services.samples import install_bestiary, sample_sheets
from equipment.memtis import starter
from equipment.memtis.items import MemtisItem
from tests.spreadsheets.files import load

pytestmark = pytest.mark.django_db


def test_a_shipped_row_gives_way_to_the_forum_s(monkeypatch):
    for name in ("fleau", "Fléau (rpgcombat)"):
        MemtisItem.objects.create(name=name, kind="weapon", dice="3d6")
    monkeypatch.setitem(starter.WEAPONS, "fleau", {"name": "Fléau", "dice": "1d6", "family": "masses"})
    install_bestiary()
    install_bestiary()
    assert MemtisItem.objects.values_list("name", "retired").get(key="fleau") == ("Fléau (rpgcombat 2)", True)
    load("Nom;Arme\nAude;Fléau", "memtis-characters")
    assert Character.objects.get(name="Aude").figures.possessions.get().item.key == "own-fleau"


def test_a_shipped_monster_gives_way_too(monkeypatch):
    load("Nom;Niveau\nTroll des ponts;5", "paliers-monsters")
    monkeypatch.setitem(SYSTEMS["paliers"].bestiary, "pont", Starter(name="Troll des Ponts", level=2, hp=10))
    install_bestiary()
    shipped = Character.objects.get(key="paliers-pont")
    assert (shipped.name, shipped.retired) == ("Troll des Ponts (rpgcombat)", True)
    assert len(load("Nom;Niveau\nTroll des ponts;6", "paliers-monsters").changed) == 1


def test_a_sample_character_takes_the_suffix_but_can_fight():
    load("Nom;Niveau\nBrann;5")
    party = {one.name: one.retired for one in sample_sheets("paliers", None)[0]}
    assert (party["Brann (rpgcombat)"], party["Nightmare"]) == (False, False)
