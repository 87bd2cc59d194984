import re

import pytest
from django.contrib import admin
from django.urls import reverse

from equipment.custom.addresses import list_url
from equipment.custom.rows import CustomRow
from equipment.paliers.items import PaliersGear, PaliersItem
from equipment.paliers.spells import PaliersSchool, PaliersSpell
from equipment.paliers.tables import PaliersKind
from tests import rulesets

from .admin_pages import errors, url
from .page_forms import submit, values_on

MODELS = [model for model in admin.site._registry if model._meta.app_label in ("equipment", "characters")]


@pytest.fixture(autouse=True)
def _flat_chart(monkeypatch):
    """The chart under each table plays thousands of attacks. test_damage_chart.py checks its figures."""
    monkeypatch.setattr("equipment.paliers.damage_chart._mean_damage", lambda weapon, armour: 1.0)


def listing_of(model):
    """A ruleset's rows are listed one list at a time."""
    return list_url(rulesets.published(), "arme") if model is CustomRow else url(model, "changelist")


def table(key):
    return url(PaliersKind, "change", PaliersKind.objects.get(key=key).pk)


@pytest.mark.parametrize("model", MODELS)
def test_every_page_opens_for_staff_alone_and_nothing_can_be_deleted(model, browser, visit, gm, player):
    row = browser.get(listing := listing_of(model)).context["cl"].result_list[0]
    for page in (listing, url(model, "change", row.pk), url(model, "history", row.pk)):
        response = browser.get(page)
        assert response.status_code == 200
        assert ' style="' not in response.text
        assert [visit(member).get(page).status_code for member in (gm, player, None)] == [302] * 3
    assert browser.post(url(model, "delete", row.pk), {"post": "yes"}).status_code == 403
    assert browser.get(url(model, "change", 10**30)).status_code == 302


@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("one_handed", {"dice"}),
        ("staff", {"dice", "bonus"}),
        ("heavy", {"dice", "to_hit", "concentration"}),
        ("pavise", {"to_hit"}),
        ("school_grimoire", {"spells", "concentration"}),
        ("trophy", {"bonus"}),
    ],
)
def test_ten_tiers_are_on_one_page_with_the_columns_of_their_kind(browser, kind, columns):
    values = values_on(browser.get(table(kind)))
    assert values["tiers-TOTAL_FORMS"] == "10"
    assert {name.removeprefix("tiers-9-") for name in values if name.startswith("tiers-9-")} == {
        "id",
        "kind",
        *columns,
    }


def test_every_table_saves_as_it_stands(browser):
    assert {submit(browser, table(kind.key)).status_code for kind in PaliersKind.objects.all()} == {302}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("9999999d999999999", "Roll from 1 to 100 dice."),
        ("1d0", "A die has from 2 to 1000 faces."),
        ("1d\x006", "Write dice as"),
        ("", "This field is required."),
    ],
)
def test_impossible_dice_are_refused_with_the_limit(browser, typed, message):
    response = submit(browser, table("one_handed"), **{"tiers-0-dice": typed})
    assert message in response.text
    assert values_on(response)["tiers-0-dice"] == typed
    assert PaliersKind.objects.get(key="one_handed").tiers.get(number=1).dice == "1d4"


def test_dice_are_read_as_people_write_them(browser):
    submit(browser, table("one_handed"), **{"tiers-0-dice": "3D4 + 3"})
    assert PaliersKind.objects.get(key="one_handed").tiers.get(number=1).dice == "3d4+3"


def test_the_doubtful_rows_are_pointed_out_until_staff_change_them(browser):
    assert "10d10 at every tier" in browser.get(table("slow_ranged")).text
    assert "tier 4 staff" in browser.get(table("staff")).text
    assert "as printed" not in browser.get(table("one_handed")).text
    submit(browser, table("staff"), **{"tiers-3-dice": "3d4"})
    assert "tier 4 staff" not in browser.get(table("staff")).text


def test_a_new_row_gets_a_key_that_survives_renaming(browser):
    submit(browser, url(PaliersSpell, "add"), name=" Éclair  noir", cost=5, damage="2D6", inflicts=["blind"])
    spell = PaliersSpell.objects.get(key="own-eclair-noir")
    assert (spell.name, spell.damage, spell.inflicts) == ("Éclair noir", "2d6", ["blind"])
    submit(browser, url(PaliersSpell, "change", spell.pk), name="Foudre")
    submit(browser, url(PaliersSpell, "add"), name="Éclair noir", cost=5, damage="2d6")
    keys = dict(PaliersSpell.objects.filter(key__startswith="own-").values_list("name", "key"))
    assert keys == {"Foudre": "own-eclair-noir", "Éclair noir": "own-eclair-noir-2"}


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"name": "BRASIER"}, "name"),
        ({"damage": ""}, "__all__"),
        ({"damage": "1d0"}, "damage"),
        ({"cost": 10**30}, "cost"),
        ({"revive": 101}, "revive"),
        ({"cures": ["ko"]}, "cures"),
        ({"weapon": "on", "area": "on"}, "area"),
    ],
)
def test_a_bad_spell_is_refused_beside_its_cause(browser, typed, field):
    response = submit(
        browser, url(PaliersSpell, "add"), **{"name": "Foudre", "cost": 5, "damage": "2d6", **typed}
    )
    assert list(errors(response)) == [field]


@pytest.mark.parametrize(
    ("kind", "typed", "field"),
    [
        ("", {}, "kind"),
        ("staff", {}, "school"),
        ("pavise", {"removes_dice": 1}, "removes_dice"),
        ("heavy", {"hands": 1}, "hands"),
    ],
)
def test_gear_only_has_what_its_kind_can_use(browser, kind, typed, field):
    kind = kind and PaliersKind.objects.get(key=kind).pk
    assert list(errors(submit(browser, url(PaliersGear, "add"), name="Chose", kind=kind, **typed))) == [field]


def test_staff_add_gear_consumables_and_schools(browser):
    submit(
        browser,
        url(PaliersGear, "add"),
        name="Lance",
        kind=PaliersKind.objects.get(key="two_handed").pk,
        hands=1,
    )
    submit(browser, reverse("admin:equipment_paliersconsumable_add"), name="Pain", heal="1d4")
    submit(browser, url(PaliersSchool, "add"), name="水")
    assert PaliersItem.objects.get(name="Lance").as_gear(tier=1).kind.hands == 1
    assert PaliersItem.objects.get(name="Pain").summary == "Restores 1d4 HP"
    assert PaliersSchool.objects.get(name="水").key == "own-row"


@pytest.mark.parametrize("words", ["épée longue", "EPEE LONG"])
def test_search_ignores_case_and_accents(browser, words):
    found = browser.get(url(PaliersGear, "changelist"), {"q": words}).context["cl"].result_list
    assert [row.name for row in found] == ["Épée longue"]


def test_rows_are_retired_and_brought_back_from_the_list(browser):
    spell = PaliersSpell.objects.filter(key="brasier")
    for action, retired in (("retire", True), ("restore", False)):
        browser.post(url(PaliersSpell, "changelist"), {"action": action, "_selected_action": spell.get().pk})
        assert spell.get().retired is retired


@pytest.mark.parametrize("model", MODELS)
def test_no_page_puts_back_what_someone_else_has_changed(model, browser):
    row = browser.get(listing_of(model)).context["cl"].result_list[0]
    page = url(model, "change", row.pk)
    opened = values_on(browser.get(page))
    column = "name" if "name" in opened else "rarity"
    assert submit(browser, page, **{column: "Premier"}).status_code == 302
    refused = browser.post(page, opened | {column: "Second"})
    assert "changed to “Premier”" in refused.text
    assert values_on(refused)[column] == "Second"
    assert browser.post(page, opened).status_code == 302
    row.refresh_from_db()
    assert getattr(row, column) == "Premier"
    assert browser.post(page, values_on(refused)).status_code == 302
    row.refresh_from_db()
    assert getattr(row, column) == "Second"


def test_two_people_edit_two_tiers(browser):
    opened = values_on(browser.get(table("staff")))
    submit(browser, table("staff"), **{"tiers-3-dice": "9d9"})
    browser.post(table("staff"), opened | {"tiers-4-dice": "8d8"})
    stored = values_on(browser.get(table("staff")))
    assert (stored["tiers-3-dice"], stored["tiers-4-dice"]) == ("9d9", "8d8")


def test_a_bonus_in_the_name_of_gear_is_refused_unless_it_was_there(browser):
    dagger = PaliersItem.objects.get(key="dague")
    page = url(PaliersGear, "change", dagger.pk)
    assert "would not be rolled" in errors(submit(browser, page, name="Excalibur +5"))["name"][0]
    PaliersItem.objects.filter(pk=dagger.pk).update(name="Excalibur +5")
    assert submit(browser, page, retired="on").status_code == 302


def test_a_form_with_a_mistake_can_be_corrected_and_sent_again(browser):
    refused = submit(browser, table("staff"), name="Bâtons longs", **{"tiers-3-dice": "?"})
    assert browser.post(table("staff"), values_on(refused) | {"tiers-3-dice": "9d9"}).status_code == 302


def test_going_back_restores_no_field_of_a_page_or_of_its_rows(browser):
    page = browser.get(table("staff"))
    for name in ("name", "projectile", "tiers-3-dice"):
        assert re.search(f'<input [^>]*name="{name}"[^>]*autocomplete="off"', page.text), name
    assert "no-store" in page["Cache-Control"]


def test_pages_bear_their_lists_name(browser, settings):
    browser.cookies[settings.LANGUAGE_COOKIE_NAME] = "fr"
    school = PaliersSchool.objects.first()
    for page in (["changelist"], ["add"], ["change", school.pk]):
        assert "<h1>Paliers\u00a0: écoles de magie</h1>" in browser.get(url(PaliersSchool, *page)).text
