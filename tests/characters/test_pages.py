import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Character
from equipment.models import PaliersItem, PaliersSpell


def url(name, *args):
    return reverse(f"characters:{name}", args=args)


@pytest.mark.parametrize(
    ("method", "route", "sheet", "for_gm", "for_player"),
    [
        ("get", "list", None, 200, 200),
        ("get", "bestiary", None, 200, 403),
        ("get", "sheet", "nightmare", 200, 200),
        ("get", "sheet", "wolf", 200, 404),
        ("get", "new", None, 200, 403),
        ("post", "new", None, 422, 403),
        ("get", "new_monster", None, 200, 403),
        ("post", "new_monster", None, 422, 403),
        ("get", "edit", "nightmare", 200, 403),
        ("get", "edit", "wolf", 200, 403),
        ("post", "edit", "nightmare", 409, 403),
        ("get", "retire", "nightmare", 200, 403),
        ("post", "retire", "nightmare", 302, 403),
        ("get", "restore", "nightmare", 405, 403),
        ("post", "restore", "nightmare", 302, 403),
    ],
)
def test_who_may_use_each_route(
    request, visit, staff, other_gm, player, method, route, sheet, for_gm, for_player
):
    path = url(route, request.getfixturevalue(sheet).pk) if sheet else url(route)
    stranger, *members = (getattr(visit(one), method)(path) for one in (None, player, other_gm, staff))
    assert stranger.url == f"{reverse('community:sign_in')}?next={path}"
    assert [response.status_code for response in members] == [for_player, for_gm, for_gm]


@pytest.mark.parametrize("route", ["sheet", "edit", "retire"])
def test_an_unknown_sheet_is_not_found(visit, gm, route):
    assert visit(gm).get(url(route, 10**30)).status_code == 404


def test_an_unknown_system_is_not_found(visit, gm):
    assert visit(gm).get(url("new"), {"system": "virus"}).status_code == 404


def test_players_see_characters_and_no_monster(visit, player, party):
    page = visit(player).get(url("list")).text
    assert page.index("Brann") < page.index("Éléonore") < page.index("Nightmare")
    assert "Louve alpha" not in page
    assert url("new") not in page


def test_an_empty_list_says_what_to_do(visit, gm, player):
    Character.objects.update(retired=True)
    assert "Create a sheet" in visit(gm).get(url("list")).text
    assert "Create a monster" in visit(gm).get(url("bestiary")).text
    assert "Ask a game master" in visit(player).get(url("list")).text


def test_a_list_makes_as_many_queries_for_four_sheets_as_for_none(
    request, visit, gm, django_assert_num_queries
):
    browser = visit(gm)
    with CaptureQueriesContext(connection) as empty:
        browser.get(url("list"))
    expected = len(empty)
    request.getfixturevalue("party")
    with django_assert_num_queries(expected):
        browser.get(url("list"))


def test_a_sheet_shows_what_its_gear_and_spells_do(visit, player, nightmare):
    page = visit(player, "fr").get(nightmare.get_absolute_url()).text
    for text in ("121/121 PV", "Épée longue +1", "assez commune", "3d4 de dégâts · +1 par dé", "Rend 30 PV"):
        assert text in page


def test_a_sheet_that_a_catalogue_edit_broke_says_so(visit, gm, nightmare):
    PaliersItem.objects.filter(key="epee-longue").update(hands=2)
    assert "more than two hands" in visit(gm).get(nightmare.get_absolute_url()).text


@pytest.mark.parametrize("route", ["sheet", "edit"])
def test_names_stay_text(visit, gm, nightmare, route):
    for model in (Character, PaliersItem, PaliersSpell):
        model.objects.update(name="<i>x")
    page = visit(gm).get(url(route, nightmare.pk)).text
    assert "&lt;i&gt;x" in page
    assert "<i>x" not in page


def test_retiring_asks_first_and_can_be_undone(visit, gm, wolf):
    browser = visit(gm)
    assert "Retire the sheet of Loup?" in browser.get(url("retire", wolf.pk)).text
    assert wolf in browser.get(url("bestiary")).context["active"]
    browser.post(url("retire", wolf.pk))
    assert browser.get(url("bestiary")).context["retired"] == [wolf]
    browser.post(url("restore", wolf.pk))
    assert wolf in browser.get(url("bestiary")).context["active"]
