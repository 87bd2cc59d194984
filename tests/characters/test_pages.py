import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Character
from characters.registry import SYSTEMS
from characters.views.reading import SHEETS_A_PAGE
from equipment.paliers.items import PaliersItem
from equipment.paliers.spells import PaliersSpell
from rpgcombat.community.models import Member
from rpgcombat.community.searching import FEW
from tests.versions import rulebook_for


def url(name, *args):
    return reverse(f"characters:{name}", args=args)


@pytest.mark.parametrize(
    ("method", "route", "sheet", "for_gm", "for_owner", "for_player"),
    [
        ("get", "list", None, 200, 200, 200),
        ("get", "bestiary", None, 200, 403, 403),
        ("get", "sheet", "mine", 200, 200, 200),
        ("get", "sheet", "wolf", 200, 404, 404),
        ("get", "history", "mine", 200, 200, 200),
        ("get", "history", "wolf", 200, 404, 404),
        ("get", "new", None, 200, 200, 200),
        ("post", "new", None, 422, 422, 422),
        ("get", "new_monster", None, 200, 403, 403),
        ("post", "new_monster", None, 422, 403, 403),
        ("get", "edit", "mine", 200, 403, 403),
        ("get", "edit", "draft", 200, 200, 403),
        ("get", "edit", "wolf", 200, 404, 404),
        ("post", "edit", "mine", 422, 403, 403),
        ("post", "edit", "draft", 422, 422, 403),
        ("get", "loadout", "mine", 200, 200, 403),
        ("post", "loadout", "mine", 302, 302, 403),
        ("post", "loadout", "wolf", 302, 404, 404),
        ("get", "portrait", "mine", 200, 200, 403),
        ("post", "portrait", "mine", 422, 422, 403),
        ("post", "portrait", "wolf", 422, 404, 404),
        ("get", "approve", "draft", 405, 403, 403),
        ("post", "approve", "draft", 302, 403, 403),
        ("post", "duplicate", "wolf", 302, 403, 403),
        ("post", "duplicate", "mine", 404, 403, 403),
        ("get", "rest", None, 200, 403, 403),
        ("post", "rest", None, 422, 403, 403),
        ("get", "retire", "mine", 200, 403, 403),
        ("post", "retire", "mine", 302, 403, 403),
        ("get", "restore", "mine", 405, 403, 403),
        ("post", "restore", "mine", 302, 403, 403),
    ],
)
def test_who_may_use_each_route(
    request, visit, staff, other_gm, player, method, route, sheet, for_gm, for_owner, for_player
):
    path = url(route, request.getfixturevalue(sheet).pk) if sheet else url(route)
    visitors = (None, Member.objects.create_user("Voisin"), player, other_gm, staff)
    stranger, *members = (getattr(visit(one), method)(path) for one in visitors)
    assert stranger.url == f"{reverse('community:sign_in')}?next={path}"
    assert [response.status_code for response in members] == [for_player, for_owner, for_gm, for_gm]


@pytest.mark.parametrize("route", ["sheet", "edit", "retire", "history", "loadout", "portrait"])
def test_an_unknown_sheet_is_not_found(visit, gm, route):
    assert visit(gm).get(url(route, 10**30)).status_code == 404


def test_an_unknown_system_is_not_found(visit, gm):
    assert visit(gm).get(url("new"), {"system": "virus"}).status_code == 404


def test_players_see_characters_and_no_monster(visit, player, party):
    page = visit(player).get(url("list")).text
    assert page.index("Brann") < page.index("Éléonore") < page.index("Nightmare")
    assert "Louve alpha" not in page
    assert url("rest") not in page


def test_an_empty_list_says_what_to_do(visit, gm, player):
    Character.objects.update(retired=True)
    assert "Create a sheet" in visit(gm).get(url("list")).text
    assert "Create a monster" in visit(gm).get(url("bestiary")).text
    assert "Create your sheet" in visit(player).get(url("list")).text


@pytest.mark.parametrize("route", ["list", "bestiary", "rest"])
def test_a_list_has_a_page_of_its_300_sheets_for_no_more_queries_than_4(browser, gm, route):
    books = [rulebook_for(key) for key in SYSTEMS]

    def queries_with(more):
        for number in range(more):
            book = books[number % len(books)]
            columns = {"system": book.system, "ruleset": book.ruleset, "is_monster": route == "bestiary"}
            character = Character.objects.create(name="Abel", portrait="a" * 32, owner=gm, **columns)
            SYSTEMS[book.system].model.objects.create(character=character)
        with CaptureQueriesContext(connection) as queries:
            shown = browser.get(url(route)).text.count(">Abel<")
        return shown, len(queries)

    few, queries = queries_with(4)
    many, more_queries = queries_with(296)
    assert (few, many) == (4, FEW if route == "rest" else SHEETS_A_PAGE)
    assert more_queries <= queries


def test_a_search_ignores_case_and_accents(browser, party):
    def found(route, **query):
        return [one.name for one in browser.get(url(route), query).context["active"]]

    assert found("list", q=" ELEO ") == ["Éléonore"]
    assert found("list", q="maelle ysée") == ["Ysée"]
    assert found("bestiary", q="alpha", system="paliers") == ["Louve alpha"]
    assert found("list", system="memtis") == []
    assert "No sheet matches" in browser.get(url("list"), {"q": "zz\0", "system": "\0"}).text


def test_paliers_scores_show_their_working(browser, nightmare, party):
    def scores(character):
        return {name: rest for name, *rest in browser.get(character.get_absolute_url()).context["scores"]}

    assert scores(nightmare)["Weapon damage"] == ["3d4+3", "3d4 (Épée longue) +3 (enchantment +1 × 3)"]
    assert scores(party["Brann"])["Roll to hit"] == ["2d6−1", "2d6 −1 (Armure lourde)"]


def test_the_spell_book_explains_effects(browser, party):
    assert "Loses 2d4 percent of its maximum HP" in browser.get(party["Ysée"].get_absolute_url()).text


def test_bbcode_keeps_names_as_text(browser, nightmare):
    Character.objects.filter(pk=nightmare.pk).update(name="[b]@all :D")
    bbcode = browser.get(nightmare.get_absolute_url()).context["forum_copy"]
    assert "][\u200bb]@\u200ball :\u200bD[/b]" in bbcode
    assert "[b]HP[/b]: 121/121" in bbcode
    assert "[b]Weapon[/b]: Épée longue +1 (tier 3)" in bbcode


def test_a_sheet_shows_what_its_gear_and_spells_do(visit, player, nightmare):
    page = visit(player, "fr").get(nightmare.get_absolute_url()).text
    for text in ("121/121 PV", "Épée longue +1", "assez commune", "3d4 de dégâts · +1 par dé", "Rend 30 PV"):
        assert text in page


def test_a_sheet_that_a_catalogue_edit_broke_says_so(visit, gm, nightmare):
    PaliersItem.objects.filter(key="epee-longue").update(hands=2)
    assert "more than two hands" in visit(gm).get(nightmare.get_absolute_url()).text


@pytest.mark.parametrize("route", ["sheet", "edit", "loadout"])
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
