"""A sheet's form and its loadout form, sent after someone else has changed the sheet."""

import pytest
from django.urls import reverse

from characters.models import Character
from characters.registry import profile_of
from equipment.kiukuni.skills import KiukuniSkill
from equipment.memtis.items import MemtisFamily
from equipment.paliers.items import PaliersItem
from tests.equipment.page_forms import submit, values_on


def pages(character):
    return (reverse(f"characters:{route}", args=[character.pk]) for route in ("edit", "loadout"))


def possessions(character):
    return sorted(character.figures.possessions.values_list("slot", "item__key", "count"))


@pytest.mark.parametrize("key", ["paliers-sample-nightmare", "memtis-sample-mage", "kiukuni-sample-naia"])
def test_xp_is_saved_after_a_change_of_loadout(browser, shipped, key):
    character = shipped(key)
    edit, loadout = pages(character)
    opened, before = values_on(browser.get(edit)), possessions(character)
    submit(browser, loadout, weapon="")
    changed = possessions(character)
    assert browser.post(edit, opened | {"xp": 77}).status_code == 302
    assert (Character.objects.get(key=key).xp, possessions(character)) == (77, changed)
    assert changed != before


def test_a_conflict_shows_both_values_and_can_be_saved(browser, nightmare):
    edit, _loadout = pages(nightmare)
    opened = values_on(browser.get(edit))
    submit(browser, edit, hp=100, mp=1)
    refused = browser.post(edit, opened | {"hp": "90", "assist": "level_up"})
    assert (refused.status_code, values_on(refused)["hp"]) == (409, "90")
    assert "changed to “100”" in refused.text
    browser.post(edit, values_on(refused))
    assert profile_of(nightmare).start.gauges == {"hp": 90, "mp": 1}


def test_a_level_that_waits_to_be_saved_is_an_edit(browser, nightmare):
    edit, _loadout = pages(nightmare)
    browser.post(edit, values_on(submit(browser, edit, assist="level_up")))
    assert profile_of(nightmare).max_hp == 133


def test_boxes_are_merged_one_by_one(browser, nightmare):
    edit, _loadout = pages(nightmare)
    submit(browser, edit, spells=["soin", "gel"])
    opened = values_on(browser.get(edit))
    submit(browser, edit, spells=["soin", "brasier"])
    browser.post(edit, opened | {"spells": ["gel"]})
    assert profile_of(nightmare).known == ("brasier",)


def test_a_tier_is_not_given_to_another_weapon_and_a_count_is_not_dropped_in_silence(browser, nightmare):
    edit, loadout = pages(nightmare)
    submit(browser, edit, **{"found-item": "sabre"})
    opened = values_on(browser.get(edit))
    submit(browser, loadout, weapon="sabre:1:0")
    assert "changed to “Sabre”" in browser.post(edit, opened | {"weapon_tier": 9}).text
    refused = browser.post(edit, opened | {"spare_sabre:1:0": 0})
    assert "has left the bag" in refused.text
    assert browser.post(edit, values_on(refused)).status_code == 302


@pytest.mark.parametrize("key", ["memtis-sample-mage", "kiukuni-sample-naia"])
def test_unticking_a_spare_that_has_since_been_equipped_says_so(browser, shipped, key):
    character = shipped(key)
    edit, loadout = pages(character)
    weapon = values_on(browser.get(loadout))["weapon"]
    submit(browser, loadout, weapon="")
    opened = values_on(browser.get(edit))
    submit(browser, loadout, weapon=weapon)
    refused = browser.post(edit, opened | {"spare": [], "xp": 77})
    assert "has moved since you opened the page" in refused.text
    assert browser.post(edit, values_on(refused)).status_code == 302
    assert Character.objects.get(key=key).xp == 77


@pytest.mark.parametrize(
    ("key", "model", "field"),
    [
        ("paliers-sample-nightmare", PaliersItem, "count_miel"),
        ("memtis-sample-mage", MemtisFamily, "mastery_haches"),
        ("kiukuni-sample-naia", KiukuniSkill, "critical_haches"),
    ],
)
def test_a_figure_for_something_since_retired_is_not_dropped_in_silence(browser, shipped, key, model, field):
    edit, _loadout = pages(shipped(key))
    opened, row = values_on(browser.get(edit)), model.objects.filter(key=field.split("_")[1])
    row.update(retired=True)
    assert browser.post(edit, opened | {"level": 9}).status_code == 302
    refused = browser.post(edit, opened | {field: 3, "xp": 77})
    assert f"“{row.get()}” has been retired" in refused.text
    assert browser.post(edit, values_on(refused)).status_code == 302
    assert Character.objects.get(key=key).xp == 77


def test_an_old_loadout_form_changes_only_its_own_slots(browser, nightmare):
    edit, loadout = pages(nightmare)
    opened = values_on(browser.get(loadout))
    submit(browser, edit, weapon="sabre")
    assert browser.post(loadout, opened | {"weapon": ""}).status_code == 409
    browser.post(loadout, opened | {"armour": ""})
    assert (profile_of(nightmare).weapon.name[:5], profile_of(nightmare).armour) == ("Sabre", None)


def test_going_back_fetches_the_form_again(browser, nightmare):
    assert all("no-store" in browser.get(page)["Cache-Control"] for page in pages(nightmare))


def test_an_empty_field_adds_nothing_to_the_page(browser, wolf):
    edit, _loadout = pages(wolf)
    values = values_on(browser.get(edit))
    assert ("count_potion" in values, "initial-count_potion" in values) == (True, False)
