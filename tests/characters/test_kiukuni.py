from decimal import Decimal

import pytest
from django.urls import reverse

from characters.models import Character
from characters.registry import profile_of
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.kiukuni.profile import BARE_HANDS, NO_ARMOUR, Strike, Weapon
from rpgcombat.rules.state import Condition
from tests.characters.combat_end import write_back
from tests.equipment.page_forms import submit, values_on

NEW = reverse("characters:new") + "?system=kiukuni"
NEW_MONSTER = reverse("characters:new_monster") + "?system=kiukuni"


@pytest.fixture
def harald(shipped):
    return shipped("kiukuni-sample-harald")


def edit(character):
    return reverse("characters:edit", args=[character.pk])


def potential(browser, character):
    return browser.get(character.get_absolute_url()).context["potential"].value


def condition(hp, energy, **items):
    return Condition(gauges={"hp": hp, "energy": energy}, items=items)


def test_the_sheet_shows_the_source_s_action_potential_and_what_weighs_on_it(visit, player, harald):
    page = visit(player, "fr").get(harald.get_absolute_url()).text
    for text in (">1,41<", "√(Force 6 × Agilité 3)", ">4,24<", "charge de 8\xa0kg", "−2,83", ">1,5\xa0kg<"):
        assert text in page


def test_a_quick_fighter_s_sheet_shows_its_second_action(browser, shipped):
    assert (
        "second action comes at 1.31" in browser.get(shipped("kiukuni-sample-naia").get_absolute_url()).text
    )


def test_what_is_worn_weighs_and_the_bag_does_not(browser, harald):
    submit(browser, edit(harald), spare=["hallebarde", "lanterne"])
    assert potential(browser, harald) == Decimal("1.41")
    submit(browser, edit(harald), spare=[], extras=["lanterne"])
    assert potential(browser, harald) == Decimal("1.24")


def test_one_form_makes_a_whole_sheet(browser):
    figures = {"strength": 7, "agility": 5, "composure": 2, "initiative_bonus": -1, "max_energy": 14}
    gear = {"weapon": "hallebarde", "armour": "gambison", "shield": "ecu", "extras": ["cape", "lanterne"]}
    skills = {"skill_dodge": -5, "skill_magie": 20, "critical_magie": 2}
    submit(browser, NEW, name="Aël", hp=9, spells=["foudre"], count_tonique=2, **figures, **gear, **skills)
    made = profile_of(Character.objects.get(name="Aël"))
    assert {name: getattr(made, name) for name in figures} == figures
    assert [strike.name for strike in made.weapon.strikes] == ["Taille", "Pic", "Hampe"]
    assert [one.name for one in (made.armour, made.shield, *made.extras)] == [
        "Gambison",
        "Écu",
        "Cape",
        "Lanterne",
    ]
    assert (made.skills, made.critical_bonuses) == ({"dodge": -5, "magie": 20}, {"magie": 2})
    assert (made.spells["foudre"].skill, made.items["tonique"].energy) == ("magie", Dice(2, 4, 2))
    assert made.start == condition(9, 14, tonique=2)


def test_gear_and_skills_can_be_taken_away(browser, harald):
    submit(browser, edit(harald), weapon="", armour="", shield="", skill_epees="", critical_epees="")
    made = profile_of(harald)
    assert (made.weapon, made.armour, made.shield) == (BARE_HANDS, NO_ARMOUR, None)
    assert set(made.skills) == {"parry", "brawling"}


def test_a_monster_has_its_own_typed_attack_and_joins_whole(browser):
    attack = {"natural_name": "Serres", "natural_dice": "3d6", "natural_type": "slashing"}
    submit(browser, NEW_MONSTER, name="Roc", max_hp=90, max_energy=4, colossal="on", **attack)
    roc = profile_of(Character.objects.get(name="Roc"))
    assert roc.weapon == Weapon(
        name="Serres", skill="brawling", strikes=(Strike(type="slashing", dice=Dice(3, 6)),)
    )
    assert (roc.colossal, roc.start) == (True, condition(90, 4))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("energy", 17),
        ("max_energy", 0),
        ("strength", -1),
        ("agility", 10**30),
        ("skill_parry", "1,5"),
        ("critical_parry", -1),
        ("shield", "cape"),
        ("extras", ["ecu"]),
        ("spells", ["gone"]),
    ],
)
def test_a_bad_value_is_refused_beside_its_cause_and_changes_nothing(browser, harald, field, value):
    before = profile_of(harald)
    refused = submit(browser, edit(harald), **{"composure": 77, field: value})
    assert (refused.status_code, list(refused.context["form"].errors)) == (422, [field])
    assert values_on(refused)["composure"] == "77"
    assert profile_of(harald) == before


def test_a_combat_s_difference_is_added_to_changes_made_meanwhile_within_bounds(browser, harald):
    submit(browser, edit(harald), hp=20, energy=10, **{"count_potion-de-soins": 0})
    write_back(harald, condition(30, 16), condition(25, 12, tonique=1))
    assert profile_of(harald).start == condition(15, 6, tonique=1)
    write_back(harald, condition(30, 0, tonique=3), condition(0, 16))
    assert profile_of(harald).start == condition(0, 16)
