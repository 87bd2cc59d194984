from decimal import Decimal

import pytest

from equipment.kiukuni.items import KiukuniItem
from equipment.memtis.states import MemtisState
from equipment.paliers.spells import PaliersSpell
from equipment.paliers.tables import PaliersTier

from .files import errors, load

pytestmark = pytest.mark.django_db


def test_a_tier_is_found_by_its_kind_and_number():
    report = load("Type;Palier;Dégâts\nbatons magiques;4;3D4 + 3", "paliers-tiers")
    assert PaliersTier.objects.get(kind__key="staff", number=4).dice == "3d4+3"
    assert [(one.old, one.new) for one in report.changed[0].differences] == [("2d4", "3d4+3")]


@pytest.mark.parametrize(
    ("word", "area"), [("oui", True), ("VRAI", True), ("x", True), ("Non", False), ("", False)]
)
def test_a_spell(word, area):
    load(
        f"Nom;Coût;Dégâts;Effets;Zone;Élément\nSimoun;12;3D4 + 3;poison, Sleep;{word};VENT", "paliers-spells"
    )
    spell = PaliersSpell.objects.get(key="own-simoun")
    assert (spell.cost, spell.damage, spell.inflicts) == (12, "3d4+3", ["poison", "sleep"])
    assert (spell.area, spell.element) == (area, "wind")


def test_a_state():
    load("Nom;Durée;Esquive\nEnglué;2;−10", "memtis-states")
    assert MemtisState.objects.values_list("rounds", "dodge").get(name="Englué") == (2, -10)


def test_a_weapon_with_its_ways_to_strike():
    text = "Nom;Compétence;Poids;Attaques\nFauchon;Épées;1,25 kg;Taille 2D6 + 2 tranchant, Plat : 1d4 (blunt)"
    load(text, "kiukuni-weapons")
    weapon = KiukuniItem.objects.get(name="Fauchon")
    assert (weapon.kind, weapon.weight) == ("weapon", Decimal("1.25"))
    strikes = list(weapon.strikes.values_list("name", "dice", "type"))
    assert strikes == [("Taille", "2d6+2", "slashing"), ("Plat", "1d4", "blunt")]


@pytest.mark.parametrize(
    "first",
    ["Taille\xa02d6\xa0+\xa02\xa0tranchant", "Taille 2d6+2  tranchant", "Taille (2d6+2 tranchant)"],
)
def test_two_ways_to_strike_are_not_read_as_one(first):
    load(f"Nom;Compétence;Attaques\nFauchon;Épées;{first}, Plat 1d4 blunt", "kiukuni-weapons")
    strikes = KiukuniItem.objects.get(name="Fauchon").strikes.values_list("name", "dice")
    assert list(strikes) == [("Taille", "2d6+2"), ("Plat", "1d4")]


@pytest.mark.parametrize(
    ("kind", "text", "said"),
    [
        ("paliers-tiers", "Type;Palier;Dés\nPavois;11;", "column B (Palier). Tiers go from 1 to 10."),
        ("paliers-tiers", "Type;Palier;Dés\nPavois;1;2d6", "column C (Dés). This figure does not count"),
        ("paliers-tiers", "Type;Palier;Dés\nArmures lourdes;1;", "column C (Dés). This field is required."),
        (
            "paliers-gear",
            "Nom\nFlamberge",
            "Kind of gear (no such column in the file): This field is required.",
        ),
        ("paliers-gear", "Nom;Type\nCanne;Bâtons magiques", "belongs to a school"),
        ("paliers-spells", "Nom;Coût\nRien du tout;1", "This would do nothing."),
        ("paliers-spells", "Nom;Coût;Dégâts\nA;1;2d1", "column C (Dégâts). A die has from 2"),
        ("paliers-spells", "Nom;Coût;Zone\nA;1;parfois", "Write yes or no, not “parfois”."),
        ("memtis-weapons", "Nom;Dégâts\nFronde;", "column B (Dégâts). This field is required."),
        ("kiukuni-weapons", "Nom;Compétence\nFronde;Arcs", "at least one way to strike"),
        ("kiukuni-weapons", "Nom;Attaques\nArc;Tir 1d6 blunt, tir 1d4 blunt", "already has a way to strike"),
        ("kiukuni-weapons", "Nom;Attaques\nArc;Coup 1d4 blunt, Tir", "“Tir” cannot be read."),
        ("kiukuni-weapons", "Nom;Attaques\nArc;Coup 1d4, Tir 1d6 blunt", "“Coup 1d4” cannot be read."),
        ("kiukuni-weapons", "Nom;Attaques\nArc;Coup 1d4 blunt ou Tir 1d6 blunt", "cannot be read."),
        ("kiukuni-weapons", "Nom;Attaques\nArc;Coup 1d4 + 1d6 blunt", "cannot be read."),
        ("kiukuni-shields", "Nom;Poids\nÉcu;1000", "less than or equal to 999"),
    ],
)
def test_the_catalogue_is_checked_as_in_the_admin(kind, text, said):
    assert said in errors(text, kind)
