import pytest
from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode
from msgspec.structs import replace

from characters.models import Character
from characters.paliers.forms import PaliersForm
from characters.refusals import Refusal, SheetRefusedError
from characters.registry import profile_of
from characters.services.sheets import save_sheet
from equipment.paliers.items import PaliersItem
from equipment.paliers.spells import PaliersSchool, PaliersSpell
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.state import Condition
from tests.characters.combat_end import write_back
from tests.equipment.page_forms import submit, values_on

NEW, NEW_MONSTER = reverse("characters:new"), reverse("characters:new_monster")


def edit(character):
    return reverse("characters:edit", args=[character.pk])


def profile(name):
    return profile_of(Character.objects.get(name=name))


def wound(character):
    write_back(character, Condition(gauges={"hp": 21, "mp": 0}), Condition(gauges={"hp": 0, "mp": 0}))


def test_a_new_sheet_needs_only_a_name(browser):
    submit(browser, NEW, name="  Aël ")
    made = profile("Aël")
    assert (made.level, made.max_hp, made.max_mp, made.start.gauges) == (1, 100, 50, {"hp": 100, "mp": 50})
    assert (made.armour.name, made.armour.to_hit, made.weapon.dice) == ("Vêtements", 1, Dice(1, 4))


def test_one_form_makes_a_whole_sheet(browser, player):
    gear = {"weapon": "rapiere", "weapon_tier": 4, "weapon_enchantment": 2, "off_hand": "grimoire-feu"}
    magic = {"school": "feu", "spells": ["soin"], "grimoire_spells": ["brasier"]}
    submit(
        browser,
        NEW,
        name="Aël",
        owner=player.pk,
        hp=40,
        effects=["blind"],
        immune=["doom"],
        count_potion=3,
        **gear,
        **magic,
    )
    made = profile("Aël")
    assert made.start == Condition(gauges={"hp": 40, "mp": 50}, effects=("blind",), items={"potion": 3})
    assert (made.weapon.name, made.weapon.dice) == ("Rapière +2", Dice(4, 4))
    assert (made.known, made.grimoire.spells, made.immune) == (("soin",), ("brasier",), ("doom",))
    assert player.characters.get().name == "Aël"


def test_a_monster_has_free_dice_and_no_armour(browser):
    submit(
        browser, NEW_MONSTER, name="Ours", max_hp=70, max_mp=0, natural_name="Pattes", natural_dice="3D4 + 3"
    )
    bear = profile("Ours")
    assert (bear.weapon.name, bear.weapon.dice, bear.armour) == ("Pattes", Dice(3, 4, 3), None)
    assert bear.start.gauges == {"hp": 70, "mp": 0}


def test_saving_an_untouched_form_changes_no_fighter_even_with_retired_rows(browser, party):
    for model in (PaliersItem, PaliersSpell, PaliersSchool):
        model.objects.update(retired=True)
    for character in Character.objects.filter(system="paliers"):
        before = profile_of(character)
        assert submit(browser, edit(character)).status_code == 302
        after = profile_of(character)
        assert (replace(after, immune=()), set(after.immune)) == (
            replace(before, immune=()),
            set(before.immune),
        )


def test_retired_rows_are_not_offered_to_others(browser):
    PaliersItem.objects.filter(key="katana").update(retired=True)
    assert "Katana" not in browser.get(NEW).text
    assert list(submit(browser, NEW, name="Aël", weapon="katana").context["form"].errors) == ["weapon"]


def test_gear_spells_and_items_can_be_taken_away(browser, nightmare):
    submit(browser, edit(nightmare), off_hand="", spells=[], count_potion=0, count_antidote="")
    after = profile_of(nightmare)
    assert (after.off_hand, after.spells, after.start.items) == (None, {}, {})


@pytest.mark.parametrize(
    ("typed", "field", "message"),
    [
        ({"weapon": "katana"}, "off_hand", "more than two hands"),
        ({"off_hand": "pavois", "off_hand_enchantment": "1"}, "off_hand_enchantment", "cannot be enchanted"),
        ({"off_hand": "grimoire-feu"}, "off_hand", "one school"),
        ({"off_hand": "grimoire-ombre", "grimoire_spells": ["soin"]}, "grimoire_spells", "one school"),
        ({"off_hand": "grimoire-general", "grimoire_spells": ["soin", "gel"]}, "grimoire_spells", "is 1"),
        ({"grimoire_spells": ["soin"]}, "grimoire_spells", "no grimoire"),
        ({"hp": "122"}, "hp", "above the maximum, 121"),
        ({"max_hp": "9" * 30}, "max_hp", "less than or equal to"),
        ({"level": "0"}, "level", "greater than or equal to 1"),
        ({"mp": "beaucoup"}, "mp", "whole number"),
        ({"count_potion": "-1"}, "count_potion", "greater than or equal to 0"),
        ({"name": "eleonore"}, "name", "Another sheet has this name"),
        ({"name": "\x00"}, "name", "required"),
        ({"name": "x" * 61}, "name", "at most 60"),
    ],
)
def test_a_fault_is_shown_beside_its_cause_keeps_the_form_and_changes_nothing(
    browser, nightmare, typed, field, message
):
    before = profile_of(nightmare)
    response = submit(browser, edit(nightmare), **typed)
    assert (response.status_code, list(response.context["form"].errors)) == (422, [field])
    assert message in response.text
    assert sorted(values_on(response)[field]) == sorted(
        (values_on(browser.get(edit(nightmare))) | typed)[field]
    )
    assert profile("Nightmare") == before


@pytest.mark.parametrize("junk", ["9" * 30, "\x00"])
@pytest.mark.parametrize(
    "field",
    [
        "owner",
        "school",
        "weapon",
        "weapon_tier",
        "armour_enchantment",
        "spells",
        "grimoire_spells",
        "effects",
    ],
)
def test_a_choice_that_does_not_exist_is_refused(browser, field, junk):
    assert list(submit(browser, NEW, name="Aël", **{field: junk}).context["form"].errors) == [field]


@pytest.mark.parametrize(
    "typed", [{"weapon": "dague", "natural_dice": "9d9"}, {"natural_dice": ""}, {"natural_dice": "1d0"}]
)
def test_a_monster_s_attack_must_make_sense(browser, wolf, typed):
    assert list(submit(browser, edit(wolf), **typed).context["form"].errors) == ["natural_dice"]


def test_gaining_levels_follows_p2_and_waits_to_be_saved(browser):
    values, maximums = values_on(browser.get(NEW)) | {"hp": 60, "spells": ["soin"], "weapon": "sabre"}, []
    for _level in range(5):
        values = values_on(browser.post(NEW, values | {"assist": "level_up"}))
        maximums.append(int(values["max_hp"]))
    assert maximums == [110, 121, 133, 146, 160]
    assert not Character.objects.filter(is_monster=False).exists()
    browser.post(NEW, values | {"name": "Aël"})
    made = profile("Aël")
    assert (made.level, made.start.gauges["hp"], made.known, made.weapon.name) == (6, 120, ("soin",), "Sabre")


@pytest.mark.parametrize("system", ["paliers", "memtis", "kiukuni"])
@pytest.mark.parametrize("maximum", [5, 150])
def test_a_new_sheet_is_whole_unless_its_hp_are_typed(browser, system, maximum):
    submit(browser, f"{NEW}?system={system}", name="Aël", max_hp=maximum)
    assert profile("Aël").start.gauges["hp"] == maximum


def test_a_level_does_not_lift_ko(browser, nightmare):
    values = values_on(submit(browser, edit(nightmare), hp=0, assist="level_up"))
    assert (values["hp"], values["max_hp"]) == ("0", "133")


@pytest.mark.parametrize("typed", [{"level": 999}, {"level": "x"}])
def test_a_level_that_cannot_be_gained_says_why(browser, wolf, typed):
    assert list(submit(browser, edit(wolf), assist="level_up", **typed).context["form"].errors) == ["level"]


def test_a_change_that_lands_while_the_form_is_checked_wins(browser, gm, nightmare):
    values = QueryDict(urlencode(values_on(browser.get(edit(nightmare))), doseq=True))
    form = PaliersForm(Character.objects.get(pk=nightmare.pk), values)
    assert form.is_valid()
    wound(nightmare)
    with pytest.raises(SheetRefusedError) as refusal:
        save_sheet(form, gm)
    assert refusal.value.code == Refusal.STALE
    assert profile_of(nightmare).start.gauges["hp"] == 100


def test_a_double_click_on_save_is_not_a_conflict(browser, party):
    page = edit(party["Éléonore"])
    values = values_on(browser.get(page)) | {"hp": 7}
    assert [browser.post(page, values).status_code for _click in range(2)] == [302, 302]
