"""P15 counts approved sheets only."""

import pytest
from django.urls import reverse

from characters.models import Character
from tests.equipment.page_forms import submit, values_on


def url(name, character):
    return reverse(f"characters:{name}", args=[character.pk])


@pytest.fixture
def greedy(visit, player):
    submit(visit(player), reverse("characters:new"), name="Zoé", weapon="katana", weapon_enchantment=7)
    return Character.objects.get(name="Zoé", approved=False)


def approve(browser, character):
    read = values_on(browser.get(character.get_absolute_url()))
    return browser.post(url("approve", character), read, follow=True)


def test_a_draft_blocks_no_rare_item_and_is_checked_on_approval(greedy, browser, nightmare):
    assert submit(browser, url("edit", nightmare), weapon_enchantment=7).status_code == 302
    page = approve(browser, greedy).text
    assert "cannot be approved as it is. Too many items at +7" in page
    assert "Nightmare (Épée longue +7)" in page
    assert not Character.objects.get(pk=greedy.pk).approved


def test_once_approved_its_items_count(greedy, browser, nightmare):
    approve(browser, greedy)
    assert "Too many items at +7" in submit(browser, url("edit", nightmare), weapon_enchantment=7).text


def test_approving_in_the_admin_is_checked_too(greedy, browser, nightmare, visit, staff):
    submit(browser, url("edit", nightmare), weapon_enchantment=7)
    page = reverse("admin:characters_character_change", args=[greedy.pk])
    refused = submit(visit(staff), page, approved="on", xp=77)
    assert "Too many items at +7" in refused.text
    assert values_on(refused)["xp"] == "77"
    assert Character.objects.values_list("approved", "xp").get(pk=greedy.pk) == (False, 0)
