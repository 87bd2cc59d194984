"""Sheets on a forum whose lists are too long to draw."""

import re
from copy import copy

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.holdings import rows_of
from characters.models import Change, Character
from characters.paliers.models import PaliersSheet
from characters.registry import SYSTEMS
from characters.services.samples import sample_sheets
from combats.services import creating, roster
from combats.services.authors import GM
from combats.templatetags.past_combats import A_PAGE
from equipment.kiukuni.skills import KiukuniSkill
from equipment.memtis.states import MemtisState
from equipment.paliers.spells import PaliersSpell
from equipment.rows import CatalogueRow
from rpgcombat.community.searching import FEW, WHOLE
from tests.characters.inventing import address, invent
from tests.equipment.page_forms import submit, values_on
from tests.versions import rulebook_for

REST = reverse("characters:rest")


def multiply(row, count, start=0, **columns):
    """Copies named “Zé 7 of KEY”, whose keys are “KEY-7”."""
    twins = [copy(row) for _ in range(count)]
    for number, twin in enumerate(twins, start):
        vars(twin).update(columns, id=None, key=f"{row.key}-{number}", name=f"Zé {number} of {row.key}")
    type(row).objects.bulk_create(twins)


def edit(sheet):
    return reverse("characters:edit", args=[sheet.pk])


def rows_read(action):
    made = []

    def note(instance, **signal):
        made.append(isinstance(instance, CatalogueRow))

    post_init.connect(note)
    try:
        return action(), sum(made)
    finally:
        post_init.disconnect(note)


@pytest.mark.parametrize("key", SYSTEMS)
def test_a_form_reads_no_more_of_a_longer_catalogue_and_each_of_its_searches_is_answered(browser, gm, key):
    sheet = max(sample_sheets(rulebook_for(key).key, gm)[0], key=lambda one: len(rows_of(one.figures)))
    held, costs = rows_of(sheet.figures), []
    for start in (0, 100):
        for row in held:
            multiply(row, WHOLE + 1, start)
        page, read = rows_read(lambda: browser.get(edit(sheet)))
        costs.append(read)
    assert costs[0] == costs[1]
    searches = re.findall(r'data-asks="([^"]+)"', page.text)
    assert len(searches) >= 3
    for name in searches:
        assert "Zé 177 of" in browser.get(edit(sheet), {name: "177 ZE"}).text, name
    assert submit(browser, edit(sheet)).status_code == 302
    assert not sheet.changes.exists()


def test_figures_and_boxes_that_were_found_are_saved_and_outlast_an_error(browser, nightmare):
    potion = nightmare.paliers.possessions.get(item__key="potion").item
    multiply(potion, WHOLE)
    multiply(spell := nightmare.paliers.spells.first(), WHOLE)
    typed = {"count_potion-77": "3", "spells": [f"{spell.key}-77"]}
    refused = submit(browser, edit(nightmare), level="x", **typed)
    assert 'name="count_potion-77" value="3"' in refused.text
    assert re.search(rf'value="{spell.key}-77"[^>]* checked', refused.text)
    submit(browser, edit(nightmare), **typed)
    assert nightmare.paliers.possessions.get(item__key="potion-77").count == 3
    assert nightmare.paliers.possessions.get(item=potion).count == 1
    assert [one.key for one in nightmare.paliers.spells.all()] == typed["spells"]


def test_a_skill_of_a_long_list_takes_both_its_figures(browser, gm):
    sheet = sample_sheets("kiukuni", gm)[0][0]
    multiply(skill := KiukuniSkill.objects.first(), WHOLE)
    names = [f"{prefix}_{skill.key}-77" for prefix in ("skill", "critical")]
    assert (
        re.findall(r'type="text" name="([^"]+)"', browser.get(edit(sheet), {"find-long_skills": "77"}).text)
        == names
    )
    submit(browser, edit(sheet), **dict.fromkeys(names, "2"))
    assert sheet.kiukuni.ratings.filter(skill__key=f"{skill.key}-77", value=2, critical_bonus=2).exists()


def test_a_search_tells_nobody_more_than_the_page_would(visit, browser, player, wolf, nightmare):
    multiply(PaliersSpell.objects.first(), WHOLE, secret=True)
    asked, new = {"find-spells": "ze 77"}, reverse("characters:new")
    assert "Zé 77" in browser.get(edit(wolf), asked).text
    assert "Found: 0" in visit(player).get(new, asked | {"system": "paliers"}).text
    assert visit(player).get(new, {"find-owner": "a"}).status_code == 404
    assert [visit(player).get(edit(one), asked).status_code for one in (wolf, nightmare)] == [404, 403]


def test_other_monsters_inventions_come_a_page_at_a_time(browser, wolf, nightmare):
    multiply(PaliersSpell.objects.first(), 15, secret=True)
    multiply(nightmare.paliers.possessions.get(item__key="potion").item, 15, secret=True)
    pages = [browser.get(wolf.get_absolute_url(), {"inventions": number}) for number in (1, 2)]
    first, second = ({one.row.key for one in page.context["other_inventions"]} for page in pages)
    assert (len(first), len(first | second)) == (20, 30)


def test_a_phase_searches_a_long_list_of_states_and_keeps_those_that_it_does_not_draw(browser, gm):
    monster = sample_sheets("memtis", gm)[1][0][0]
    multiply(MemtisState.objects.create(name="Gale"), WHOLE)
    phase = monster.phases.create(when="hand", put_on=["own-gale-78"])
    page = reverse("characters:phase", args=[monster.pk, phase.pk])
    assert browser.get(page).text.count('type="checkbox" name="put_on"') == FEW + 1
    assert 'value="own-gale-77"' in browser.get(page, {"find-take_off": "ze 77"}).text
    typed = values_on(browser.get(page)) | {"take_off": ["own-gale-77"]}
    monster.phases.update(put_on=["own-gale-78", "own-gale-79"])
    assert browser.post(page, typed).status_code == 302
    phase.refresh_from_db()
    assert (phase.put_on, phase.take_off) == (["own-gale-78", "own-gale-79"], ["own-gale-77"])
    shown, read = rows_read(lambda: browser.get(monster.get_absolute_url()))
    assert ("Loses: Zé 77 of own-gale" in shown.text, read < WHOLE) == (True, True)
    assert "cannot be both" in submit(browser, page, take_off=["own-gale-78"]).text


@pytest.fixture
def crowd(db):
    sheets = Character.objects.bulk_create(
        Character(name=f"{'Élise' if number % 2 else 'Zoé'} {number:02}", system="paliers")
        for number in range(WHOLE + 10)
    )
    PaliersSheet.objects.bulk_create(PaliersSheet(character=one, hp=1) for one in sheets)
    return sheets


def test_every_sheet_is_on_one_page_of_the_list_and_the_search_is_kept(browser, crowd):
    first = browser.get(reverse("characters:list"), {"q": "e"})
    assert 'href="?q=e&amp;active=2#active"' in first.text
    pages = [browser.get(reverse("characters:list"), {"q": "e", "active": number}) for number in (1, 2, 3)]
    assert [one for page in pages for one in page.context["active"]] == crowd[1::2] + crowd[::2]


def test_without_javascript_a_search_of_the_rest_page_grants_nothing(browser, crowd):
    page = browser.get(REST).text.partition("<main")[2]
    assert 'name="search"' in re.search(r'<button(?! type="button")[^>]*>', page)[0]
    found = browser.post(REST, {"search": "1", "q": "zoe 88", "sheets": crowd[1].pk, "health": "on"})
    assert (found.status_code, found.context["form"].rows()) == (200, [(crowd[1], True), (crowd[88], False)])
    assert browser.post(REST, {"search": "1", "q": "zoe"}).status_code == 200
    assert not Change.objects.exists()
    Character.objects.filter(name__startswith="Élise").update(retired=True)  # the list is then short
    assert f"Found: 45. The first {FEW}" in browser.post(REST, {"search": "1", "q": "zoe"}).text


def test_a_character_to_add_is_found_by_its_player(browser, gm, player, crowd):
    Character.objects.filter(pk=crowd[88].pk).update(owner=player)
    combat = creating.create(gm, "Essai", "paliers")
    found = browser.get(f"{combat.get_absolute_url()}add/characters/", {"find-characters": player.username})
    assert re.findall(r"<span>([^<]+) <small>([^<]+)", found.text) == [("Zoé 88", player.username)]


def test_everyone_found_rests_with_those_that_are_ticked(browser, crowd):
    PaliersSheet.objects.filter(character=crowd[2]).update(effects=["poison"])
    found = browser.get(REST, {"q": "zoe POIS"}, headers={"HX-Request": "true"}).text
    assert re.findall(r"<b>([^<]+)", found) == ["Zoé 02"]
    refused = browser.post(REST, {"q": "elise", "sheets": crowd[0].pk, "everyone": "on"})
    assert (refused.status_code, len(refused.context["form"].rows())) == (422, FEW + 1)
    browser.post(REST, {"q": "elise", "sheets": crowd[0].pk, "everyone": "on", "health": "on"})
    assert {one.character for one in Change.objects.all()} == {crowd[0], *crowd[1::2]}
    assert browser.post(REST, {"q": "nobody", "everyone": "on", "health": "on"}).status_code == 422
    assert "changed: 44." in browser.get(submit(browser, REST + "?sheet=all").url).text
    assert not PaliersSheet.objects.filter(character__in=crowd, hp=1).exists()
    with CaptureQueriesContext(connection) as queries:
        browser.post(REST, {"everyone": "on", "health": "on"})
    assert len(queries) < 30


def test_a_sheet_lists_its_combats_a_page_at_a_time_and_none_where_it_is_in_reserve(browser, gm, wolf):
    for number in range(A_PAGE + 3):
        combat = creating.create(gm, f"Chasse {number}", "paliers")
        visibility = roster.RESERVE if number == A_PAGE else roster.OPEN
        roster.add(combat, GM(gm), [roster.recruit(wolf, "Bêtes", visibility=visibility)])
    first = browser.get(wolf.get_absolute_url()).text
    second = browser.get(wolf.get_absolute_url() + re.search(r'href="(\?before=\d+)', first)[1]).text
    listed = [[int(one) for one in re.findall(r"<b>Chasse (\d+)", page)] for page in (first, second)]
    assert listed == [[12, 11, *range(9, 1, -1)], [1, 0]]
    assert "Older combats" not in second


def test_an_invention_names_only_the_first_sheets_that_have_it(browser, wolf, crowd):
    row = invent(browser, wolf, "paliersspell", "Peste")
    row.palierssheet_set.add(*(one.pk for one in crowd))
    for route in ("invention", "delete_invention"):
        page = browser.get(address(wolf, "paliersspell", row, route)).text
        assert "Élise 37, Élise 39, and 70 more." in page
