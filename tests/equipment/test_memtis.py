import pytest
from django.utils import translation

from combats.systems.memtis.forms import AdjustForm
from equipment.memtis.items import MemtisArmour, MemtisConsumable, MemtisFamily, MemtisItem, MemtisWeapon
from equipment.memtis.spells import MemtisSpell
from equipment.memtis.states import MemtisState
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.memtis.profile import Effect, Item, Spell, Weapon
from tests.combats.bosses.lair import phase_effects
from tests.combats.table import Table

from .admin_pages import errors, url
from .page_forms import submit

pytestmark = pytest.mark.django_db


def test_staff_add_a_family_a_weapon_an_armour_and_an_item(browser):
    submit(browser, url(MemtisFamily, "add"), name="Fouets")
    family = MemtisFamily.objects.get(name="Fouets").pk
    submit(
        browser, url(MemtisWeapon, "add"), name="Fouet", dice="1D4 + 1", precision=-5, family=family, reach=2
    )
    submit(browser, url(MemtisArmour, "add"), name="Harnois", armour=5)
    submit(browser, url(MemtisConsumable, "add"), name="Pain", heal="2")
    whip, harness, bread = (MemtisItem.objects.get(name=name) for name in ("Fouet", "Harnois", "Pain"))
    assert whip.as_weapon() == Weapon(
        name="Fouet", dice=Dice(1, 4, 1), precision=-5, family="own-fouets", reach=2
    )
    assert (harness.kind, harness.summary) == ("armour", "Armour 5")
    assert bread.as_item() == Item(name="Pain", heal=Dice.fixed(2))


def test_a_page_holds_only_its_own_kind(browser):
    listed = browser.get(url(MemtisArmour, "changelist")).context["cl"].result_list
    assert {row.kind for row in listed} == {"armour"}
    assert browser.get(url(MemtisArmour, "change", MemtisItem.objects.get(key="epee").pk)).status_code == 302


def test_staff_define_a_state_and_a_defence_spell_that_puts_it_on(browser):
    submit(browser, url(MemtisState, "add"), name="Gel", rounds=2, damage="1d4", dodge=-10, lasting="on")
    assert MemtisState.objects.get(key="own-gel").as_rule() == Effect(
        name="Gel", rounds=2, damage=Dice(1, 4), modifiers={"dodge": -10}, lasting=True
    )
    defence = {"defence": "parry", "bonus": 10, "state_on": "attacker"}
    submit(
        browser, url(MemtisSpell, "add"), name="Mur", state=MemtisState.objects.get(name="Gel").pk, **defence
    )
    assert MemtisSpell.objects.get(name="Mur").as_rule() == Spell(name="Mur", state="own-gel", **defence)


def test_retired_states_are_not_offered_to_the_gm(gm):
    MemtisState.objects.exclude(key="poison").update(retired=True)
    table = Table(gm, "memtis")
    table.improvise("Loup")
    adjust = AdjustForm(None, table.scene().presenter, table.state, fighter=table["Loup"])
    assert [str(key) for key, _name in adjust.fields["put_on"].choices] == ["", "poison"]
    assert phase_effects(table.combat) == ["poison"]


@pytest.mark.parametrize(
    ("model", "typed", "field"),
    [
        (MemtisWeapon, {}, "dice"),
        (MemtisWeapon, {"dice": "1d6", "reach": -1}, "reach"),
        (MemtisWeapon, {"dice": "1d6", "name": "ARMURE DE CUIR"}, "name"),
        (MemtisArmour, {"armour": 10**30}, "armour"),
        (MemtisState, {"rounds": 0}, "rounds"),
        (MemtisState, {"parry": -10_000}, "parry"),
        (MemtisSpell, {}, "__all__"),
        (MemtisSpell, {"magic": "1d0"}, "magic"),
        (MemtisSpell, {"magic": "1d6", "actions": 0}, "actions"),
        (MemtisSpell, {"magic": "1d6", "bonus": 5}, "bonus"),
        (MemtisSpell, {"magic": "1d6", "state_on": "attacker"}, "state_on"),
        (MemtisSpell, {"defence": "dodge", "magic": "1d6"}, "magic"),
        (MemtisSpell, {"defence": "dodge", "reach": 0}, "reach"),
        (MemtisSpell, {"defence": "dodge", "actions": 2}, "actions"),
    ],
)
def test_a_bad_row_is_refused_beside_its_cause(browser, model, typed, field):
    assert list(errors(submit(browser, url(model, "add"), **{"name": "Chose", **typed}))) == [field]


@pytest.mark.parametrize(
    ("model", "key", "summary"),
    [
        (MemtisItem, "arc", "1d6 damage · −5 to precision · reach 5"),
        (MemtisSpell, "lame-ardente", "1d6 physical damage · 1d6 magic damage · at close quarters"),
        (MemtisSpell, "eclat-aveuglant", "Dodges at +5 · puts Cécité on the attacker"),
        (MemtisState, "regeneration", "Restores 1d4 HP a round · for 3 rounds"),
        (MemtisState, "malediction", "Dodge −5 · resistance −2 · for 10 rounds · outlasts the combat"),
    ],
)
def test_a_row_says_what_it_does_in_both_languages(model, key, summary):
    row = model.objects.get(key=key)
    assert row.summary == summary
    with translation.override("fr"):
        assert row.summary != summary
