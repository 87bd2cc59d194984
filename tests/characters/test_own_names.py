"""Gear that has its own name on one sheet: in the forms, on the page, in the log and in spreadsheets."""

import pytest
from django.urls import reverse

from characters.history import told
from characters.models import Character
from characters.registry import profile_of
from combats.services import roster
from equipment.spreadsheets import exporting
from tests.combats.table import Table
from tests.equipment.page_forms import submit, values_on
from tests.spreadsheets.files import errors, kind_named, load

from .inventing import SYSTEMS, cast

NAME = "Crève-Cœur"


def url(name, character):
    return reverse(f"characters:{name}", args=[character.pk])


def gear(character):
    held = Character.objects.get(pk=character.pk).figures.belongings()
    return sorted((one.slot, str(one), one.count) for one in held if one.is_gear)


def weapon_of(character):
    sheet = Character.objects.get(pk=character.pk).figures
    return sheet.possessions.get(slot=sheet.gear_slots()[0].key)


def name_weapon(browser, character, name=NAME):
    form = values_on(browser.get(url("edit", character)))
    field = next(key for key in form if key.endswith("_own_name"))
    return browser.post(url("edit", character), form | {field: name})


@pytest.fixture(params=SYSTEMS)
def hero(request, db):
    return cast(request.param)[0]


def test_it_shows_on_the_page_in_the_bbcode_the_history_and_the_profile(browser, hero):
    item = weapon_of(hero).item_name
    assert name_weapon(browser, hero).status_code == 302
    page = browser.get(hero.get_absolute_url())
    assert f"<b>{NAME} ({item})</b>" in page.text
    assert f"{NAME} ({item})" in page.context["forum_copy"]
    assert f"+ {NAME} ({item})" in told(hero, hero.changes.first())[-1]
    assert NAME in str(profile_of(hero))
    assert weapon_of(hero).item.name != NAME


def test_a_player_names_one_piece_of_a_pile_and_it_keeps_its_name_in_the_bag(visit, player, hero):
    Character.objects.filter(pk=hero.pk).update(owner=player)
    held, theirs, page = weapon_of(hero), visit(player), url("loadout", hero)
    held.maker()("bag", 2)
    before, plain_name = gear(hero), str(held)
    submit(theirs, page, **{f"name_{held.likeness}": NAME})
    assert weapon_of(hero).own_name == NAME
    named = weapon_of(hero).likeness
    submit(theirs, page, **{held.slot: held.likeness})
    assert {("bag", f"{NAME} ({plain_name})", 1), ("bag", plain_name, 1)} <= {*gear(hero)}
    submit(theirs, page, **{f"name_{named}": ""})
    assert gear(hero) == before


def test_the_sheet_form_keeps_a_named_piece_in_the_bag_and_takes_it_out_with_its_name(browser, hero):
    name_weapon(browser, hero)
    held, armed = weapon_of(hero), gear(hero)
    submit(browser, url("loadout", hero), **{held.slot: ""})
    stowed = gear(hero)
    submit(browser, url("edit", hero), level=9)
    assert gear(hero) == stowed != armed
    submit(browser, url("edit", hero), **{held.slot.replace("worn-", "gear_"): held.item.key})
    assert gear(hero) == armed


@pytest.mark.parametrize("name", [NAME, "Dard, tueur; d’araignées", "3 lunes", "=Rien", "Aucun", "Fin -"])
def test_a_spreadsheet_gives_it_back(hero, name):
    held, key = weapon_of(hero), f"{hero.rulebook.key}-characters"
    held.maker()("bag", 1)
    held.own_name = name
    held.save()
    held.maker()("bag", 2)
    before, content = gear(hero), exporting.file_of(kind_named(key), "csv")
    hero.figures.possessions.all().delete()
    load(content, key)
    assert gear(hero) == before


def test_the_log_uses_it(browser, gm, nightmare):
    name_weapon(browser, nightmare)
    table = Table(gm)
    roster.add(table.combat, table.by_gm, [roster.recruit(nightmare, "Héros")])
    table.improvise("Mannequin", hp=9999, dice="1")
    for _round in range(4):
        table.declare("Nightmare", target="Mannequin")
        table.resolve()
    assert NAME in browser.get(reverse("combats:log", args=[table.combat.slug])).text


def test_a_memtis_fighter_can_switch_between_two_of_a_kind(browser):
    hero, _monster = cast("memtis")
    held = weapon_of(hero)
    name_weapon(browser, hero)
    held.maker()("bag", 1)
    profile = profile_of(hero)
    assert profile.weapons[profile.weapon].name == NAME
    assert profile.weapons[held.item.key].name == held.item.name


@pytest.mark.parametrize(
    ("name", "message"), [("Excalibur +5", "bonus"), ("[b]Gras", "brackets"), ("a" * 61, "at most 60")]
)
def test_a_name_that_would_mislead_is_refused(browser, nightmare, name, message):
    assert message in name_weapon(browser, nightmare, name).context["form"].errors["weapon_own_name"][0]


def test_an_older_loadout_form_keeps_a_newer_name_and_tells_of_one_that_it_cannot_give(browser, nightmare):
    page, field = url("loadout", nightmare), f"name_{weapon_of(nightmare).likeness}"
    older = values_on(browser.get(page))
    name_weapon(browser, nightmare)
    answer = browser.post(page, older | {field: "Dard"})
    assert (answer.status_code, "you named “Dard”" in answer.text) == (409, True)
    assert browser.post(page, older).status_code == 302
    assert weapon_of(nightmare).own_name == NAME


@pytest.mark.django_db
def test_it_is_read_as_people_type_it():
    cells = [
        "Crève-Cœur (Épée longue +2) (palier 3)",
        "Crève-Cœur (épée longue +2, palier 3)",
        "Crève-Cœur (Épée longue +2 (palier 3))",
        "Crève-Cœur(epee longue) +2 P3",
        "Crève-Cœur [Épée longue+2 T3]",
        "Crève-Cœur, épée longue +2 P3",
        "Crève-Cœur : Épée longue +2 P3",
        "Crève-Cœur – Épée longue +2 P3",
        "« Crève-Cœur », épée longue +2 P3",
        "Épée longue +2 “Crève-Cœur” (palier 3)",
        "Épée longue nommée « Crève-Cœur » +2 P3",
        "Épée longue +2 (Crève-Cœur) P3",
        "Épée longue +2 P3 - Crève-Cœur",
    ]
    load("Nom;Arme\n" + "".join(f"Héros {rank};{cell}\n" for rank, cell in enumerate(cells)))
    read = [weapon_of(one).label for one in Character.objects.filter(name__startswith="Héros ")]
    assert read == ["Crève-Cœur (Épée longue +2) (tier 3)"] * len(cells)


@pytest.mark.django_db
def test_in_a_bag_it_takes_neither_its_neighbour_nor_its_count():
    load("Nom;Sac\nAude;Potion, Croc (Dague) x2, Dague (3), 4 Dard (Dague)")
    assert [one[1:] for one in gear(Character.objects.get(name="Aude")) if one[0] == "bag"] == [
        ("Croc (Dague)", 2),
        ("Dague", 3),
        ("Dard (Dague)", 4),
    ]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("Crève-Cœur (Épée longe);", "Did you mean “Épée longue”?"),
        ("Crève-Cœur (Épée longue +9);", "Enchantments go from"),
        ("Excalibur +5 (Épée longue);", "bonus in an own name"),
        ("Dague, Épée longue;", "is not known"),
        ("Dague +1, Épée longue;", "bonus in an own name"),
        ("Dague (cassée);", "is not known"),
        (";Remontant (Potion)", "is not gear"),
    ],
)
def test_a_doubtful_cell_is_refused(cells, message):
    assert message in errors(f"Nom;Arme;Sac\nAude;{cells}")
