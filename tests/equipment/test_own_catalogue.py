"""A ruleset's catalogue in the admin."""

import pytest
from django.urls import reverse

from characters.registry import profile_of
from equipment.custom import editing, services
from equipment.custom.addresses import import_url, list_url
from equipment.custom.rows import CustomRow
from tests import rulesets
from tests.equipment.admin_pages import errors, url
from tests.equipment.page_forms import submit, values_on
from tests.versions import republish


@pytest.fixture
def ruleset(db):
    return rulesets.published("everything")


@pytest.fixture
def browser(visit, staff):
    return visit(staff)


def adding(list_id, slug="everything"):
    return f"{url(CustomRow, 'add')}?_changelist_filters=list%3D{slug}.{list_id}"


def changing(name):
    return url(CustomRow, "change", CustomRow.objects.get(name=name).pk)


def test_the_index_has_a_menu_for_each_ruleset_published_or_not(browser, ruleset):
    ninjas = services.start(rulesets.document(), None)
    page = browser.get(reverse("admin:index"))
    menus = {app["name"]: [one["name"] for one in app["models"]] for app in page.context["app_list"]}
    assert (menus["Everything"], menus["Ninjas"]) == (
        ["Blade", "mail", "spell", "potion"],
        ["Arme", "Technique"],
    )
    assert list_url(ninjas, "arme") in page.text
    assert list_url(ninjas, "attaque") == import_url(ninjas, "attaque") == ""


def test_a_list_has_its_own_rows_and_columns(browser, ruleset):
    rulesets.published()
    page = browser.get(list_url(ruleset, "blade"))
    assert [row.name for row in page.context["cl"].result_list] == ["Moon sickle", "Sabre"]
    for text in ("Everything: Blade", ">Damage<", "2d4 + wits / 2", ">silver<", import_url(ruleset, "blade")):
        assert text in page.text
    assert 'href="?"' not in page.text  # it would leave the list
    assert browser.get(import_url(ruleset, "blade")).status_code == 200
    assert len(browser.get(list_url(ruleset, "blade") + "&q=SABRÉ").context["cl"].result_list) == 1


@pytest.mark.parametrize("query", ["", "?list=everything.strike", "?list=none.blade", "?list=%00"])
def test_a_list_that_does_not_exist_leads_to_the_index(browser, ruleset, query):
    assert browser.get(url(CustomRow, "changelist") + query).url == reverse("admin:index")


def test_only_staff_open_the_catalogue(visit, gm, ruleset):
    for page in (list_url(ruleset, "blade"), adding("blade"), changing("Sabre")):
        assert "/admin/login/" in visit(gm).post(page, {"name": "Dague"}).url


def test_a_new_row_stores_only_what_differs_from_the_defaults(browser, ruleset):
    saved = submit(browser, adding("spell"), name="Éclair", cell_damage="= 2D6 + Wits", cell_curse="chill")
    assert saved.url == list_url(ruleset, "spell")
    assert CustomRow.objects.get(name="Éclair").cells == {"damage": "2D6 + Wits", "curse": "chill"}


def test_an_edit_counts_for_the_next_fighter_with_no_new_version(browser, ruleset):
    ael = rulesets.sheet(ruleset, "Aël", gear={"blade": "Sabre"}, items={"Tonic": 1})
    assert submit(browser, changing("Sabre"), cell_damage="3d6", cell_weight="").url == list_url(
        ruleset, "blade"
    )
    submit(browser, changing("Tonic"), cell_gives="")
    profile = profile_of(ael)
    assert profile.gear["blade"].formulas == {"damage": "3d6", "weight": "0"}
    assert [row.texts["gives"] for row in profile.items.values()] == [""]
    assert ruleset.versions.count() == 2


@pytest.mark.parametrize(
    ("row", "field", "typed", "error"),
    [
        ("Sabre", "cell_damage", "1d8 + migt", "“migt” does not exist. Did you mean “Might”?"),
        ("Sabre", "cell_damage", "1d8 +", "Something is missing"),
        ("Sabre", "cell_damage", "9" * 14, "A number stays between"),
        ("Sabre", "cell_damage", "target.hp", "there is none here"),
        (
            "Blaze",
            "cell_price",
            "1d6",
            "another formula would be wrong. spell › cost: “action.price” rolls dice",
        ),
        ("Leather", "cell_rating", "guard", "in a circle"),
        ("Sabre", "name", "BLAZÉ", "“Blaze” is already in the catalogue (spell)"),
        ("Sabre", "name", "", "required"),
    ],
)
def test_a_mistake_is_shown_in_place(browser, ruleset, row, field, typed, error):
    found = errors(submit(browser, changing(row), **{field: typed}))
    assert list(found) == [field]
    assert error in found[field][0]


def test_two_rows_cannot_make_a_circle(browser, ruleset):
    assert submit(browser, changing("Leather"), cell_rating="blade.weight").status_code == 302
    assert (
        "in a circle"
        in errors(submit(browser, changing("Sabre"), cell_weight="mail.rating"))["cell_weight"][0]
    )


def test_two_rulesets_may_have_the_same_name_for_a_row(browser, ruleset):
    rulesets.published()
    submit(browser, adding("arme", "ninjas"), name="Sabre")
    assert CustomRow.objects.filter(name="Sabre").count() == 2


def test_a_row_of_a_removed_list_gives_up_its_name(browser, ruleset):
    page = changing("Tonic")
    republish(ruleset, lambda document: document["actions"].pop("potion"))
    assert browser.get(page).url == reverse("admin:index")
    submit(browser, adding("blade"), name="Tonic")
    assert dict(ruleset.rows.filter(name__startswith="Tonic").values_list("name", "of")) == {
        "Tonic": "blade",
        "Tonic (2)": "potion",
    }


def test_a_full_catalogue_takes_no_new_row_but_can_be_edited(browser, ruleset, monkeypatch):
    monkeypatch.setattr(editing, "MAX_ROWS", ruleset.rows.count())
    assert "at most 5,000 rows" in errors(submit(browser, adding("blade"), name="Dague"))["name"][0]
    assert submit(browser, changing("Sabre"), cell_weight="2").status_code == 302


def test_an_older_form_keeps_newer_work_across_a_renaming(browser, ruleset):
    opened = values_on(browser.get(changing("Moon sickle")))
    submit(browser, changing("Moon sickle"), cell_metal="iron")
    republish(ruleset, stats__wits="ruse", gear__blade__fields__weight="mass")
    assert browser.post(changing("Moon sickle"), opened | {"cell_weight": "ruse"}).status_code == 302
    cells = CustomRow.objects.get(name="Moon sickle").cells
    assert cells.pop("metal").endswith("#iron")
    assert cells == {"damage": "2d4 + wits / 2", "weight": "wits"}
    assert "was changed to “ruse”" in str(
        errors(browser.post(changing("Moon sickle"), opened | {"cell_weight": "7"}))
    )


def test_rows_are_retired_from_their_list(browser, ruleset):
    sabre = CustomRow.objects.get(name="Sabre")
    done = browser.post(list_url(ruleset, "blade"), {"action": "retire", "_selected_action": sabre.pk})
    assert (done.url, list(ruleset.rows.filter(retired=True))) == (list_url(ruleset, "blade"), [sabre])
