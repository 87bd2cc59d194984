from decimal import Decimal

import pytest
from django.core.management import call_command
from django.utils import translation

from equipment.kiukuni.items import KiukuniArmour, KiukuniExtra, KiukuniItem, KiukuniWeapon
from equipment.kiukuni.labels import skill_name
from equipment.kiukuni.skills import KiukuniSkill
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.kiukuni.profile import Armour, Strike, Weapon

from .admin_pages import errors, url
from .page_forms import submit, values_on

pytestmark = pytest.mark.django_db


def add_weapon(browser, *strikes, **typed):
    rows = {"strikes-TOTAL_FORMS": len(strikes) + 1}
    for place, strike in enumerate(strikes):
        rows |= {
            f"strikes-{place}-{name}": value
            for name, value in zip(("name", "type", "dice"), strike, strict=True)
        }
    skill = KiukuniSkill.objects.get(key="haches").pk
    return submit(browser, url(KiukuniWeapon, "add"), **{"name": "Pioche", "skill": skill, **rows, **typed})


def change(key):
    return url(KiukuniWeapon, "change", KiukuniItem.objects.get(key=key).pk)


def test_staff_add_a_weapon_with_its_ways_to_strike(browser):
    add_weapon(browser, ("Pic", "piercing", "2D6"), ("Manche", "blunt", "1d4"), weight="2,5", pierce=2)
    pick = KiukuniItem.objects.get(name="Pioche")
    strikes = (
        Strike(name="Pic", type="piercing", dice=Dice(2, 6)),
        Strike(name="Manche", type="blunt", dice=Dice(1, 4)),
    )
    assert pick.as_weapon() == Weapon(
        name="Pioche", weight=Decimal("2.5"), skill="haches", strikes=strikes, pierce=2
    )
    assert (
        pick.summary == "Pic (2d6 piercing) · Manche (1d4 blunt) · armour piercing 2 · 2.5\xa0kg · 3 energy"
    )


@pytest.mark.parametrize(
    ("strikes", "message"),
    [
        ([], "at least one way to strike"),
        ([("Pic", "piercing", "1d6"), ("PIC", "blunt", "1d6")], "already has a way to strike"),
        ([("Pic", "piercing", "six")], "Write dice as"),
        ([("Pic", "", "1d6")], "This field is required"),
    ],
)
def test_a_weapon_needs_distinct_and_whole_ways_to_strike(browser, strikes, message):
    assert message in add_weapon(browser, *strikes).text
    assert not KiukuniItem.objects.filter(name="Pioche").exists()


def test_a_weapon_needs_a_skill(browser):
    assert list(errors(add_weapon(browser, ("Pic", "piercing", "1d6"), skill=""))) == ["skill"]


def test_any_way_to_strike_but_the_last_can_be_deleted_and_no_upgrade_restores_it(browser):
    assert "at least one way to strike" in submit(browser, change("masse"), **{"strikes-0-DELETE": "on"}).text
    submit(browser, change("dague"), **{"strikes-0-DELETE": "on"})
    call_command("migrate", verbosity=0)
    assert [strike.name for strike in KiukuniItem.objects.get(key="dague").as_weapon().strikes] == [
        "Entaille"
    ]


def test_staff_add_an_armour(browser):
    values = {"slashing": 6, "piercing": 5, "blunt": 4, "magic": 3, "pierce_guard": 2}
    submit(browser, url(KiukuniArmour, "add"), name="Broigne", weight=10, **values)
    armour = KiukuniItem.objects.get(name="Broigne")
    assert armour.as_armour() == Armour(name="Broigne", weight=Decimal(10), **values)
    assert armour.summary.endswith("magic 3 · lowers armour piercing by 2 · 10\xa0kg")


@pytest.mark.parametrize(("language", "shown"), [("fr", "1,25"), ("en", "1.25")])
@pytest.mark.parametrize("typed", ["1,25", " 1.25 "])
def test_a_weight_takes_a_comma_or_a_point_in_either_language(visit, staff, language, shown, typed):
    browser = visit(staff, language)
    submit(browser, url(KiukuniExtra, "add"), name="Cor", weight=typed)
    horn = KiukuniItem.objects.get(name="Cor")
    assert horn.weight == Decimal("1.25")
    assert values_on(browser.get(url(KiukuniExtra, "change", horn.pk)))["weight"] == shown


@pytest.mark.parametrize("typed", ["", "-1", "1000", "1,500", "1,2,3", "NaN", "1e400", "lourd", "\0"])
def test_a_bad_weight_is_refused(browser, typed):
    assert list(errors(submit(browser, url(KiukuniExtra, "add"), name="Cor", weight=typed))) == ["weight"]


def test_the_rules_skills_are_translated_and_the_forum_s_are_as_named(browser):
    submit(browser, url(KiukuniSkill, "add"), name="Équitation")
    keys = ("brawling", "own-equitation", "unknown")
    assert [skill_name(key) for key in keys] == ["Brawling", "Équitation", "unknown"]
    with translation.override("fr"):
        assert [skill_name(key) for key in keys] == ["Pugilat", "Équitation", "unknown"]


def test_the_rules_skills_cannot_be_retired(browser):
    dodge = KiukuniSkill.objects.filter(key="dodge")
    browser.post(url(KiukuniSkill, "changelist"), {"action": "retire", "_selected_action": dodge.get().pk})
    submit(browser, url(KiukuniSkill, "change", dodge.get().pk), retired="on")
    assert not dodge.get().retired


def test_mail_is_the_source_s():
    mail = KiukuniItem.objects.get(key="cotte-de-mailles").as_armour()
    assert mail.slashing == 11
    assert mail.piercing > mail.blunt
    assert mail.pierce_guard


def test_an_old_form_copes_with_ways_to_strike_added_and_deleted_since(browser):
    add_weapon(browser, ("Pic", "piercing", "2d6"), ("Manche", "blunt", "1d4"), ("Plat", "blunt", "1d2"))
    page, strikes = change("own-pioche"), KiukuniItem.objects.get(name="Pioche").strikes
    opened = values_on(browser.get(page)) | {"strikes-1-dice": "1d8", "strikes-2-dice": "1d3"}
    strikes.exclude(name="Plat").delete()
    strikes.create(name="Fer", type="blunt", dice="3d6")
    refused = browser.post(page, opened)
    assert refused.text.count("This row was deleted") == 1
    assert browser.post(page, values_on(refused)).status_code == 302
    assert list(strikes.values_list("name", "dice")) == [("Plat", "1d3"), ("Fer", "3d6"), ("Manche", "1d8")]
