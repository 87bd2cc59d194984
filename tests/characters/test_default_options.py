"""A sheet shows what a new combat on this forum will roll."""

import pytest
from django.urls import reverse

from characters.models import Character
from characters.paliers.details import details
from combats.samples import make_samples
from rpgcombat.community.models import Forum
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.paliers.events import Struck
from tests.combats.table import Table, text_of


def choose(**options):
    Forum(rule_options=options).save()


def page(browser, route, character):
    return text_of(browser.get(reverse(f"characters:{route}", args=[character.pk])))


@pytest.mark.parametrize(("option", "more"), [("per_die", 0), ("per_die_plus_one", 1)])
def test_the_damage_shown_is_the_damage_rolled(gm, browser, nightmare, option, more):
    choose(paliers={"weapon_enchantment": option})
    nightmare.paliers.possessions.filter(slot="weapon").update(tier=5, enchantment=3)
    table = Table(gm)
    table.add("Nightmare")
    table.improvise("Mannequin", hp=9999)
    table.declare("Nightmare", target="Mannequin")
    table.resolve()
    scene = table.scene()
    damage = next(one for one in scene.history.events(scene.step) if isinstance(one, Struck)).damage
    bonus = damage.roll.bonus + sum(one.amount for one in damage.modifiers)
    assert bonus == 3 * (5 + more)
    rolled = Dice(len(damage.roll.faces), damage.roll.sides, bonus)
    assert page(browser, "sheet", nightmare).count(str(rolled)) == 2  # with the BBCode
    for route in ("sheet", "loadout"):
        assert ("+3 per die and +3 once more" in page(browser, route, nightmare)) == bool(more)


def test_the_option_for_weapons_leaves_armour_alone(nightmare):
    nightmare.paliers.possessions.filter(slot="armour").update(enchantment=2)
    before = details(nightmare).scores[-2]
    choose(paliers={"weapon_enchantment": "per_die_plus_one"})
    assert "+2 ×" in before.working
    assert details(nightmare).scores[-2] == before


@pytest.mark.parametrize("lethal", [True, False])
def test_a_colossus_is_spared_only_where_criticals_kill(browser, lethal):
    choose(kiukuni={"lethal_criticals": lethal})
    monster = Character.objects.filter(kiukuni__colossal=True).first()
    text = page(browser, "sheet", monster)
    assert "cannot be restrained" in text
    assert ("instead of killing" in text) == lethal


def test_a_sample_combat_has_the_forums_options(gm):
    Forum(systems=["memtis"], rule_options={"memtis": {"parry_percent": 50}}).save()
    [sample] = make_samples(gm)
    assert sample.head.state["options"] == {"parry_percent": 50}
