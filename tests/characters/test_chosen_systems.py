"""A forum that plays only some of the systems."""

import pytest
from django.urls import reverse

from characters.models import Character
from characters.refusals import Refusal
from characters.services import sheets
from characters.services.copies import duplicate
from characters.spreadsheets.kinds import KINDS
from equipment.rulebooks import Rulebook
from rpgcombat.community.models import Forum
from tests.characters.test_services import filled, refusal
from tests.equipment.page_forms import submit
from tests.spreadsheets.files import errors, load

ADMIN = reverse("admin:characters_character_changelist")


def play(*systems):
    Forum(systems=list(systems)).save()


@pytest.fixture(autouse=True)
def _memtis_only(db):
    play("memtis")


@pytest.mark.parametrize("route", ["new", "new_monster"])
def test_a_new_sheet_asks_only_among_the_forum_s_systems(browser, route):
    url = reverse(f"characters:{route}")
    page = browser.get(url)
    assert (page.context["character"].system, 'href="?system=' in page.text) == ("memtis", False)
    assert 'action="?system=memtis"' in page.text  # whatever staff tick before it is sent
    assert "does not use that rule system" in browser.get(url, {"system": "paliers"}).text
    assert browser.get(url, {"system": "chess"}).status_code == 404
    play("memtis", "kiukuni")
    text = browser.get(url).text
    assert ("?system=kiukuni" in text, "?system=paliers" in text) == (True, False)


def test_filters_offer_only_the_forum_s_systems(visit, staff):
    browser, url = visit(staff), reverse("characters:list")
    assert 'name="system"' not in browser.get(url).text
    assert "system__exact" not in browser.get(ADMIN).text
    play("memtis", "kiukuni")
    text = browser.get(url).text
    assert ('value="kiukuni"' in text, 'value="paliers"' in text) == (True, False)
    page = browser.get(ADMIN, {"system__exact": "kiukuni"})
    assert "system__exact=paliers" not in page.text
    assert {one.system for one in page.context["cl"].result_list} == {"kiukuni"}


def test_shipped_monsters_of_other_systems_leave_the_lists_but_open(visit, staff, wolf):
    load("Nom\nHydre maison", "paliers-monsters")
    browser = visit(staff)
    bestiary = browser.get(reverse("characters:bestiary")).context["active"]
    for shown in (bestiary, browser.get(ADMIN).context["cl"].result_list):
        assert [one.name for one in shown if one.system != "memtis"] == ["Hydre maison"]
        assert len(shown) > 1
    assert "Duplicate" not in browser.get(wolf.get_absolute_url()).text
    assert browser.get(reverse("admin:characters_character_change", args=[wolf.pk])).status_code == 200


def test_a_player_still_finds_and_edits_a_sheet_of_another_system(visit, player, draft):
    browser = visit(player)
    assert draft in browser.get(reverse("characters:list")).context["waiting"]
    submit(browser, reverse("characters:edit", args=[draft.pk]), hp=7)
    assert Character.objects.get(pk=draft.pk).figures.hp == 7


def test_no_service_makes_a_sheet_of_another_system(gm, wolf):
    form = filled(sheets.blank_sheet(Rulebook("paliers"), gm))
    assert refusal(sheets.save_sheet, form, gm) == refusal(duplicate, wolf, gm) == Refusal.SYSTEM_NOT_OFFERED
    assert "does not play this rule system" in errors("Nom\nZoé", author=gm)


def test_a_new_sheet_sent_after_its_system_was_unticked_keeps_what_was_typed(browser):
    figures = ["level", "hp", "max_hp", "mp", "max_mp", "weapon_tier", "off_hand_tier", "armour_tier"]
    typed = {**dict.fromkeys(figures, 1), "name": "Zoé"}
    page = browser.post(reverse("characters:new") + "?system=paliers", typed)
    assert "does not play this rule system" in page.text
    assert 'value="Zoé"' in page.text


def test_the_spreadsheets_page_offers_only_the_forum_s_systems(visit, staff):
    browser = visit(staff)
    offered = browser.get(reverse("spreadsheets:index")).context["kinds"]
    assert [kind.key for kind in offered] == [key for key in KINDS if key.startswith("memtis-")]
    assert browser.get(reverse("spreadsheets:upload", args=["paliers-characters"])).status_code == 403
