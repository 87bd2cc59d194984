"""P25 to P27 and K17, from the catalogue, the sheet's form and spreadsheets to a fighter's profile."""

import pytest
from django.urls import reverse

from characters.history import told
from characters.models import Character
from characters.registry import profile_of
from equipment.kiukuni.spells import KiukuniSpell
from equipment.paliers.items import PaliersGear
from equipment.paliers.spells import PaliersSpell
from equipment.spreadsheets import exporting
from tests.combats.table import text_of
from tests.equipment.page_forms import submit
from tests.spreadsheets.files import errors, kind_named, load

pytestmark = pytest.mark.django_db
STING = {"natural_element": "ice", "natural_inflicts": ["poison"], "natural_inflicts_on": "9"}


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def edit(browser, monster, **typed):
    return submit(browser, reverse("characters:edit", args=[monster.pk]), **typed)


def profile(name):
    return profile_of(Character.objects.get(name=name, system="paliers"))


def exported(kind, name):
    table = exporting.table_of(kind_named(kind))
    return ";".join(map(str, next(row for row in table if row[0] == name)))


def test_a_monster_gets_its_elements_and_its_sting_from_its_form(browser, wolf):
    edit(browser, wolf, resists=["ice", "water"], weak_to=["fire"], **STING)
    made = profile("Loup")
    assert (made.resists, made.weak_to) == (("ice", "water"), ("fire",))
    assert (made.weapon.element, made.weapon.inflicts, made.weapon.inflicts_on) == ("ice", ("poison",), 9)
    page = text_of(browser.get(wolf.get_absolute_url()))
    assert "resistances Ice, Water" in page
    assert "damage (Ice) · puts on Poison on 9+" in page
    assert "Weaknesses: + Fire" in told(wolf, wolf.changes.first())


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"resists": ["fire"], "weak_to": ["fire"]}, "weak_to"),
        ({"resists": ["cheese"]}, "resists"),
        ({"natural_inflicts": ["haste"]}, "natural_inflicts"),
        ({"natural_inflicts_on": "9"}, "natural_inflicts_on"),
        (STING | {"natural_inflicts_on": "13"}, "natural_inflicts_on"),
        (STING | {"natural_dice": "", "natural_name": ""}, "natural_dice"),
    ],
)
def test_what_cannot_count_is_refused_beside_its_cause(browser, wolf, typed, field):
    assert list(edit(browser, wolf, **typed).context["form"].errors) == [field]


def test_a_spreadsheet_brings_them_in_and_takes_them_out():
    load("Nom;Catégorie;Élément;Effets;Jet des effets\nDard;one_handed;foudre;Poison;8", "paliers-gear")
    load("Nom;Coût;Dégâts;Élément;Drain\nSangsue;5;2d6;Ombre;50\nPique;5;2d6;;", "paliers-spells")
    load(
        "Nom;Arme;Sorts;Résistances;Faiblesses;Dés;Effets de l'attaque\n"
        "Goule;Dard;Sangsue;ombre, Ice;Lumière;;\nGuêpe;;;;;1d6;Morphée",
        "paliers-monsters",
    )
    ghoul = profile("Goule")
    assert (ghoul.resists, ghoul.weak_to) == (("shadow", "ice"), ("light",))
    assert (ghoul.weapon.element, ghoul.weapon.inflicts_on) == ("lightning", 8)
    assert ghoul.spells["own-sangsue"].drain == 50
    assert profile("Guêpe").weapon.inflicts == ("sleep",)
    assert "Shadow, Ice;Light" in exported("paliers-monsters", "Goule")
    assert "Lightning;Poison;8" in exported("paliers-gear", "Dard")
    assert "not both" in errors("Nom;Résistances\nGoule;Lumière", "paliers-monsters")


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("paliers-spells", "Nom;Coût;Soins;Drain\nX;1;2d6;50", "needs damage"),
        ("paliers-spells", "Nom;Coût;Dégâts;Drain\nX;1;2d6;101", "100"),
        ("paliers-gear", "Nom;Catégorie;Effets\nX;heavy;Poison", "Only weapons"),
        ("paliers-gear", "Nom;Catégorie;Élément\nX;buckler;Feu", "Only weapons"),
        ("kiukuni-spells", "Nom;Coût;Dégâts\nX;1;", "say whom it is cast on"),
        ("kiukuni-spells", "Nom;Coût;Dégâts;Soins\nX;1;1d6;1d6", "neither do damage"),
        ("kiukuni-spells", "Nom;Coût;Soins;Cible\nX;1;1d6;enemy", "cast on a friend"),
        ("kiukuni-spells", "Nom;Coût;Entrave;Cible\nX;1;oui;friend", "cast on an enemy"),
    ],
)
def test_a_row_that_makes_no_sense_is_refused(kind, text, message):
    assert message in errors(text, kind)


def test_the_public_catalogue_says_what_each_does(visit):
    PaliersSpell.objects.create(name="Sangsue", cost=1, damage="2d6", element="shadow", drain=50)
    PaliersGear.objects.filter(key="rapiere").update(element="fire", inflicts=["poison"], inflicts_on=8)
    page = text_of(visit().get("/catalogue/paliers/"))
    assert "2d6 damage (Shadow) · the caster gains 50 percent of it as HP" in page
    assert "Element: Fire · puts on Poison on 8+" in page
    load("Nom;Coût;Soins;Entrave;Cible\nSoin;1;2d6;;\nLiens;1;;oui;\nLueur;1;;;son camp", "kiukuni-spells")
    summaries = [KiukuniSpell.objects.get(name=name).summary for name in ("Soin", "Liens", "Lueur")]
    assert summaries == ["Restores 2d6 HP", "Restrains", "On a friend, with no damage"]
