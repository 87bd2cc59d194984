from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.urls import reverse

from characters.history import recording, told
from characters.models import Change, Character, MemtisSheet, PaliersPossession, PaliersSheet
from characters.registry import SYSTEMS, profile_of
from characters.services.samples import sample_sheets
from equipment.memtis.states import MemtisState
from tests.equipment.page_forms import submit, values_on
from tests.versions import rulebook_for

REST = "/characters/rest/"


def edit(character):
    return reverse("characters:edit", args=[character.pk])


def test_a_whole_party_rests_at_once_in_any_system(browser, gm):
    party = [sample_sheets(rulebook_for(key).key, gm)[0][0] for key in SYSTEMS]
    whole = [profile_of(one).start for one in party]
    for one in party:
        for gauge in one.figures.gauges():
            one.figures.set_gauge(gauge.key, 0)
        one.figures.save()
    PaliersSheet.objects.update(effects=["poison"])
    party[1].memtis.states.add(MemtisState.objects.get(key="malediction"))
    submit(browser, REST + "?sheet=all", cure="on", note="Auberge")
    assert [profile_of(one).start for one in party] == whole
    assert {(one.changes.get().author, one.changes.get().detail) for one in party} == {(gm, "Auberge")}


def test_a_rest_does_only_what_is_ticked_for_whom_is_ticked(browser, nightmare, party):
    PaliersSheet.objects.update(hp=1, mp=0, effects=["poison"])
    browser.post(REST, {"sheets": nightmare.pk, "health": "on"})
    assert told(nightmare, nightmare.changes.get()) == ["HP: 1 → 121"]
    assert profile_of(party["Brann"]).start.gauges["hp"] == 1


def test_a_rest_locks_sheets_in_the_order_of_their_numbers_as_combats_do(browser):
    for pk in (1000, 999):
        character = Character.objects.create(pk=pk, name=f"N{pk}", system="paliers")
        PaliersSheet.objects.create(character=character, hp=1)
    browser.post(REST, {"sheets": [1000, 999], "health": "on"})
    assert [change.character_id for change in Change.objects.order_by("pk")] == [999, 1000]


def test_a_rest_does_not_raise_the_dead(browser, gm):
    dead = sample_sheets("memtis", gm)[0][0]
    MemtisSheet.objects.filter(character=dead).update(dead=True, hp=0)
    assert "changed nothing" in browser.post(REST, {"sheets": dead.pk, "health": "on"}, follow=True).text


@pytest.mark.parametrize("sheet", ["", "x", "\0", 10**30])
def test_a_rest_needs_sheets_in_play(browser, party, sheet):
    assert browser.post(REST, {"sheets": sheet, "health": "on"}).status_code == 422


def test_every_shipped_monster_can_be_duplicated(browser):
    for monster in list(Character.objects.filter(is_monster=True)):
        profile = profile_of(monster)
        browser.post(reverse("characters:duplicate", args=[monster.pk]))
        twin = Character.objects.get(system=monster.system, name=f"{monster.name} (2)")
        assert profile_of(twin) == profile_of(monster) == profile


def test_the_history_is_told_in_the_reader_s_language(browser, visit, player, nightmare):
    submit(browser, edit(nightmare), hp=87)
    page = visit(player, "fr").get(nightmare.get_absolute_url()).text
    assert "PV : 121 → 87" in " ".join(page.split())
    assert "Maëlle ·" in page


def test_a_combat_s_title_in_the_history_is_for_gms_and_the_owner(visit, gm, player, mine, party):
    for character in (mine, party["Brann"]):
        with recording(character, gm, "combat", "Le complot"):
            character.xp = 1
            character.save()
    own = visit(player)
    assert "Le complot" in own.get(mine.get_absolute_url()).text
    assert "Le complot" not in own.get(party["Brann"].get_absolute_url()).text


def test_a_sheet_past_a_cap_is_refused_and_can_be_corrected(browser, nightmare):
    submit(browser, edit(nightmare), weapon_enchantment=7)
    new = reverse("characters:new")
    response = submit(browser, new, name="Zoé", weapon="dague", weapon_enchantment=7)
    assert (response.status_code, Character.objects.filter(name="Zoé").count()) == (422, 0)
    assert "Nightmare (Épée longue +7)" in response.text
    assert browser.post(new, values_on(response) | {"weapon_enchantment": 6}).status_code == 302


def test_monsters_do_not_count_towards_a_cap(browser, wolf, nightmare):
    for character in (wolf, nightmare):
        submit(browser, edit(character), armour="armure-legere", armour_enchantment=7)
    assert PaliersPossession.objects.filter(enchantment=7).count() == 2


def test_staff_see_the_holders_and_raise_a_cap(visit, staff, browser, party, nightmare):
    submit(browser, edit(nightmare), weapon_enchantment=7)
    admin = visit(staff)
    assert (
        "Nightmare</a> · Épée longue +7"
        in admin.get(reverse("admin:equipment_paliersenchantment_changelist")).text
    )
    submit(admin, reverse("admin:equipment_paliersenchantment_change", args=[7]), cap=2)
    assert submit(browser, edit(party["Brann"]), weapon_enchantment=7).status_code == 302


@pytest.mark.django_db(transaction=True)
def test_of_four_writers_at_once_one_gets_the_last_rare_item(party):
    start = Barrier(len(party))

    def enchant(character):
        start.wait()
        try:
            with recording(character, None, "edit"):
                PaliersPossession.objects.filter(sheet=character.pk, slot="weapon").update(enchantment=7)
        except ValidationError:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(len(party)) as pool:
        assert sum(pool.map(enchant, party.values())) == 1


def test_each_system_s_own_figures_are_told_in_words(browser, gm):
    warrior, harald = (sample_sheets(key, gm)[0][0] for key in ("memtis", "kiukuni"))
    submit(browser, edit(warrior), passive_dodge=5, stance="dodge", states=["malediction"], weapon="")
    submit(browser, edit(harald), critical_dodge=3, colossal="on")
    assert told(warrior, warrior.changes.get()) == [
        "Default standing order: Better chance → Dodge",
        "Passives · dodge: — → 5",
        "Weapon: − Épée",
        "Lasting states: + Malédiction",
    ]
    assert told(harald, harald.changes.get()) == ["Colossal: no → yes", "Critical bonus · Dodge: 0 → 3"]


def test_the_rest_page_opens_on_the_sheet_that_led_there(browser, party):
    last = max(party.values(), key=lambda one: one.name)
    page = browser.get(f"{REST}?sheet={last.pk}")
    assert page.context["form"].rows()[0] == (last, True)
    assert page.text.count(f'href="{last.get_absolute_url()}"') == 2


def test_the_rest_page_shows_who_is_ko(browser, nightmare):
    badge, page = '<b class="chip">KO</b>', reverse("characters:rest")
    assert badge not in browser.get(page).text
    type(nightmare.paliers).objects.filter(character=nightmare).update(hp=0)
    assert badge in browser.get(page).text


def test_the_rest_page_shows_lasting_effects(browser, shipped, nightmare, gm):
    assert "Poison" not in browser.get(REST).text
    PaliersSheet.objects.filter(character=nightmare).update(effects=["poison"])
    curse = MemtisState.objects.get(key="malediction")
    sample_sheets("memtis", gm)[0][0].memtis.states.add(curse)
    page = browser.get(REST).text
    assert [page.count(f'<b class="chip">{name}</b>') for name in ("Poison", curse.name)] == [1, 1]


def test_a_rest_that_is_refused_keeps_what_was_typed(browser, nightmare):
    typed = {"sheets": [str(nightmare.pk)], "note": "Auberge", "q": "night"}
    page = browser.post(REST, typed)
    assert page.status_code == 422
    assert typed.items() <= values_on(page).items()
