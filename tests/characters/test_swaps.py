"""Picking gear from the bag, in a sheet's form."""

import pytest
from django.urls import reverse

from characters.models import Character
from characters.registry import profile_of
from tests.equipment.page_forms import submit


def edit(character):
    return reverse("characters:edit", args=[character.pk])


def made(browser, system, **typed):
    submit(browser, f"{reverse('characters:new')}?system={system}", name="Aël", armour="", **typed)
    return Character.objects.get(name="Aël")


def gear(character):
    return {row.slot: (row.likeness, row.count) for row in character.figures.possessions.all()}


@pytest.mark.parametrize("by_hand", [{}, {"spare": ["hache"]}, {"spare": []}, {"spare": ["hache", "arc"]}])
def test_a_weapon_from_the_bag_changes_places_with_the_one_held(browser, by_hand):
    character = made(browser, "memtis", weapon="hache", spare=["arc"])
    submit(browser, edit(character), weapon="arc", **by_hand)
    assert gear(character) == {"weapon": ("arc", 1), "bag": ("hache", 1)}
    assert character.figures.possessions.count() == 2


def test_each_paliers_piece_keeps_its_tier_and_enchantment(browser):
    found = {"found-item": "dague", "found-tier": 2, "found-enchantment": 1}
    character = made(browser, "paliers", weapon="sabre", weapon_tier=4, **found)
    submit(browser, edit(character), weapon="dague")
    assert gear(character) == {"weapon": ("dague:2:1", 1), "bag": ("sabre:4:0", 1)}


@pytest.mark.parametrize(
    ("typed", "held", "left"),
    [
        ({"weapon_tier": 2}, "dague:2:1", "dague:5:0"),
        ({"weapon_enchantment": 1}, "dague:2:1", "dague:5:0"),
        ({"weapon_tier": 6, "weapon_enchantment": 1}, "dague:6:1", "dague:5:0"),
    ],
)
def test_the_piece_most_like_what_was_typed_leaves_the_bag(browser, typed, held, left):
    found = {"found-item": "dague", "found-tier": 2, "found-enchantment": 1}
    character = made(browser, "paliers", weapon="sabre", weapon_tier=4, weapon_enchantment=2, **found)
    submit(browser, edit(character), **{"found-item": "dague", "found-tier": 5})
    submit(browser, edit(character), weapon="dague", **typed)
    pieces = {(row.slot, row.likeness) for row in character.figures.possessions.all()}
    assert pieces == {("weapon", held), ("bag", left), ("bag", "sabre:4:2")}


def test_a_piece_from_the_catalogue_replaces_the_one_held(browser):
    character = made(browser, "memtis", weapon="hache")
    submit(browser, edit(character), weapon="arc")
    assert gear(character) == {"weapon": ("arc", 1)}


def test_a_monster_that_takes_a_weapon_keeps_its_free_dice_and_can_be_edited(browser, wolf):
    fangs = profile_of(wolf).weapon
    submit(browser, edit(wolf), **{"found-item": "dague"})
    submit(browser, reverse("characters:loadout", args=[wolf.pk]), weapon="dague:1:0")
    submit(browser, edit(wolf), max_hp=77)
    assert (profile_of(wolf).max_hp, profile_of(wolf).weapon.name) == (77, "Dague")
    submit(browser, edit(wolf), weapon="")
    assert profile_of(wolf).weapon == fangs


def test_a_paliers_profile_has_the_weapons_of_the_bag(browser):
    found = {"found-item": "dague", "found-tier": 2, "found-enchantment": 1}
    [spare] = profile_of(made(browser, "paliers", weapon="sabre", **found)).spares.values()
    assert (spare.weapon.name, spare.weapon.enchantment, spare.frees_off_hand) == ("Dague +1", 1, False)
