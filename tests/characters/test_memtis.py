import pytest
from django.urls import reverse

from characters.models import Character, MemtisSheet
from characters.registry import profile_of
from equipment.memtis.items import MemtisItem
from equipment.memtis.states import MemtisState
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.state import Condition
from tests.characters.combat_end import write_back
from tests.equipment.page_forms import submit, values_on

NEW = reverse("characters:new") + "?system=memtis"
NEW_MONSTER = reverse("characters:new_monster") + "?system=memtis"


@pytest.fixture
def warrior(shipped):
    return shipped("memtis-sample-guerrier")


def edit(character):
    return reverse("characters:edit", args=[character.pk])


def scores_of(browser, character):
    page = browser.get(character.get_absolute_url())
    return {score.name: (score.total, score.working) for score in page.context["scores"]}


def condition(hp, *effects, potions=1):
    return Condition(gauges={"hp": hp}, effects=effects, items={"potion-de-soins": potions})


def test_the_sample_has_the_source_s_figures(browser, warrior, shipped):
    assert scores_of(browser, warrior)["physical precision"] == (51, "36 (Strength 9) +15 (mastery)")
    assert scores_of(browser, warrior)["PHYS+"][0] == 2
    assert (profile_of(warrior).actions, profile_of(warrior).weapons["epee"].dice) == (4, Dice(1, 6))
    wolf = scores_of(browser, shipped("memtis-loup"))
    assert (wolf["dodge"][0], wolf["armour"][0]) == (36, 1)


def test_one_form_makes_a_whole_sheet(browser):
    figures = {"strength": 11, "actions": 5, "survival": 30, "search": 20, "stance": "ask"}
    gear = {"weapon": "hache", "armour": "cotte-de-mailles", "spare": ["arc", "armure-de-plates"]}
    scores = {"mastery_haches": 20, "passive_dodge": -5, "override_parry": 0}
    magic = {"spells": ["racines"], "states": ["malediction"], "count_potion-de-soins": 3}
    submit(browser, NEW, name="Aël", hp=12, **figures, **gear, **scores, **magic)
    made = profile_of(Character.objects.get(name="Aël"))
    assert {name: getattr(made, name) for name in figures} == figures
    assert (made.weapon, list(made.weapons), made.armour) == ("hache", ["hache", "arc"], 3)
    assert (made.masteries, made.passives, made.overrides) == ({"haches": 20}, {"dodge": -5}, {"parry": 0})
    assert (list(made.spells), set(made.states)) == (["racines"], {"entrave", "malediction"})
    assert made.start == condition(12, "malediction", potions=3)


def test_weapons_change_places_and_a_mastery_is_erased(browser, warrior):
    submit(browser, edit(warrior), weapon="arc", spare=["epee"], armour="", mastery_epees="")
    made = profile_of(warrior)
    assert (made.weapon, list(made.weapons), made.armour, made.masteries) == ("arc", ["arc", "epee"], 0, {})


def test_the_working_shows_overrides_passives_and_lasting_states(browser, warrior):
    submit(browser, edit(warrior), override_physical_precision=70, passive_dodge=3, states=["malediction"])
    scores = scores_of(browser, warrior)
    assert scores["physical precision"] == (70, "70 (set on the sheet, in place of 51)")
    assert scores["dodge"] == (22, "24 (Agility 6) +3 (passives) −5 (Malédiction)")


def test_the_sheet_reads_in_french(visit, player, warrior):
    page = visit(player, "fr").get(warrior.get_absolute_url()).text
    for text in ("28/28 PV", "Précision physique", "36 (Force 9) +15 (maîtrise)", "Meilleure chance"):
        assert text in page


def test_a_monster_has_free_dice_or_a_weapon(browser):
    typed = {"name": "Ours", "max_hp": 7, "natural_name": "Pattes", "natural_dice": "2D4"}
    assert list(submit(browser, NEW_MONSTER, weapon="epee", **typed).context["form"].errors) == [
        "natural_dice"
    ]
    submit(browser, NEW_MONSTER, **typed)
    bear = profile_of(Character.objects.get(name="Ours"))
    paws = bear.weapons[bear.weapon]
    assert (paws.name, paws.dice, bear.start.gauges) == ("Pattes", Dice(2, 4), {"hp": 7})


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("hp", 29),
        ("hp", -1),
        ("agility", 10**30),
        ("actions", 0),
        ("stance", "flee"),
        ("override_dodge", "beaucoup"),
        ("mastery_epees", -1),
        ("weapon", "cotte-de-mailles"),
        ("weapon", "ep\0ee"),
        ("spare", ["potion-de-soins"]),
        ("states", ["poison"]),
        ("count_potion-de-soins", 1000),
    ],
)
def test_a_bad_value_is_refused_beside_its_cause_and_changes_nothing(browser, warrior, field, value):
    before = profile_of(warrior)
    refused = submit(browser, edit(warrior), **{"search": 77, field: value})
    assert (refused.status_code, list(refused.context["form"].errors)) == (422, [field])
    assert values_on(refused)["search"] == "77"
    assert profile_of(warrior) == before


def test_the_next_profile_reads_the_edited_catalogue(warrior):
    MemtisItem.objects.filter(key="epee").update(dice="9d9")
    assert profile_of(warrior).weapons["epee"].dice == Dice(9, 9)


def test_a_combat_s_difference_is_added_to_changes_made_meanwhile(browser, warrior):
    submit(browser, edit(warrior), hp=20, **{"count_potion-de-soins": 5})
    write_back(warrior, condition(28), condition(22, "malediction", "not-in-the-catalogue", potions=0))
    assert profile_of(warrior).start == condition(14, "malediction", potions=4)
    write_back(warrior, condition(1, "malediction"), condition(28))
    assert profile_of(warrior).start == condition(28, potions=4)


def test_a_survivor_comes_home_with_at_least_one_hp(warrior):
    MemtisSheet.objects.update(hp=3)
    write_back(warrior, condition(28), condition(1))
    assert profile_of(warrior).start.gauges == {"hp": 1}


def test_the_dead_lose_their_states(warrior):
    warrior.memtis.states.add(MemtisState.objects.get(key="malediction"))
    write_back(warrior, condition(28), condition(-5))
    assert profile_of(warrior).start == condition(-5)
