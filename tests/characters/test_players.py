import pytest
from django.urls import reverse

from characters.history import told
from characters.models import Character
from characters.registry import SYSTEMS, profile_of
from characters.rewards import Loot
from characters.services.samples import sample_sheets
from tests.equipment.page_forms import submit, values_on
from tests.versions import rulebook_for


def url(name, character):
    return reverse(f"characters:{name}", args=[character.pk])


def give(character, *loot):
    for one in loot:
        SYSTEMS[character.system].loot_form.give(character.figures, one)
    character.figures.save()


def owned(character):
    return sorted(row.label for row in character.figures.possessions.all() for _copy in range(row.count))


@pytest.mark.parametrize("key", SYSTEMS)
def test_a_player_s_sheet_is_theirs_to_edit_until_it_is_approved(key, visit, player, gm, browser):
    own = visit(player)
    submit(
        own,
        f"{reverse('characters:new')}?system={rulebook_for(key).key}",
        name="Zoé",
        owner=gm.pk,
        approved="on",
    )
    zoe = Character.objects.get(name="Zoé")
    assert (zoe.owner, zoe.approved) == (player, False)
    assert browser.get(reverse("characters:list")).context["waiting"] == [zoe]
    submit(own, url("edit", zoe), level=2)
    still_open = values_on(own.get(url("edit", zoe)))
    browser.post(url("approve", zoe), values_on(browser.get(zoe.get_absolute_url())))
    assert own.post(url("edit", zoe), still_open | {"level": 99}).status_code == 403
    assert [(one.author, told(zoe, one)[:1]) for one in zoe.changes.all()] == [
        (gm, ["Approved: no → yes"]),
        (player, ["Level: 1 → 2"]),
        (player, ["Sheet created"]),
    ]


def test_a_gm_approves_only_what_they_have_read(visit, player, browser, draft):
    read = values_on(browser.get(draft.get_absolute_url()))
    submit(visit(player), url("edit", draft), level=99)
    assert "has changed since you read it" in browser.post(url("approve", draft), read, follow=True).text
    assert not Character.objects.get(pk=draft.pk).approved


def test_a_player_swaps_weapons_and_keeps_everything(visit, player, mine):
    give(mine, Loot("arc-court", 2, tier=4, enchantment=2))
    before = owned(mine)
    submit(visit(player), url("loadout", mine), weapon="arc-court:4:2", off_hand="")
    assert (profile_of(mine).weapon.name, profile_of(mine).off_hand) == ("Arc court +2", None)
    assert owned(mine) == before
    assert "Weapon: + Arc court +2 (tier 4)" in told(mine, mine.changes.get())


@pytest.mark.parametrize(
    ("choice", "error"),
    [
        ({"weapon": "arc-court:1:0"}, "more than two hands"),
        ({"off_hand": "grimoire-feu:1:0"}, "must share one school"),
        ({"weapon": "dague:2:0"}, "has only one"),
        ({"weapon": "epee-longue:10:7"}, "does not have this piece"),
        ({"armour": "arc-court:1:0"}, "does not have this piece"),
        ({"weapon": "potion:1:0"}, "does not have this piece"),
    ],
)
def test_an_impossible_loadout_is_refused(visit, player, mine, choice, error):
    give(mine, Loot("arc-court"), Loot("grimoire-feu"))
    response = submit(visit(player), url("loadout", mine), **choice)
    assert (response.status_code, mine.changes.count()) == (422, 0)
    assert error in response.text


@pytest.mark.parametrize("key", SYSTEMS)
def test_all_gear_can_go_to_the_bag_and_back(key, browser, gm):
    for character in sample_sheets(rulebook_for(key).key, gm)[0]:
        profile, worn = profile_of(character), values_on(browser.get(url("loadout", character)))
        browser.post(url("loadout", character))
        assert not character.figures.possessions.exclude(slot="bag").exists()
        typed = {name: value for name, value in worn.items() if not name.startswith("initial-")}
        submit(browser, url("loadout", character), **typed)
        assert profile_of(character) == profile


def test_a_gm_adds_and_removes_spare_gear(browser, nightmare):
    found = {"found-item": "dague", "found-tier": 5, "found-enchantment": 2, "found-count": 2}
    submit(browser, url("edit", nightmare), **found)
    assert "Dague +2 (tier 5)" in browser.get(nightmare.get_absolute_url()).text
    pile = nightmare.paliers.possessions.get(tier=5)
    submit(browser, url("edit", nightmare), **{f"spare_{pile.likeness}": 0})
    assert told(nightmare, nightmare.changes.first()) == ["Bag · Dague +2 (tier 5): 2 → 0"]


def test_a_spare_grimoire_cannot_be_enchanted(browser, nightmare):
    response = submit(
        browser, url("edit", nightmare), **{"found-item": "grimoire-feu", "found-enchantment": 1}
    )
    assert list(response.context["form"].errors) == ["found-enchantment"]
