"""The spells and items that a GM makes from a monster's sheet."""

import pytest
from django.http import QueryDict
from django.urls import reverse

from characters.history import told
from characters.holdings import rows_of
from characters.models import Character
from characters.refusals import SheetDeniedError, SheetRefusedError
from characters.registry import profile_of
from characters.services import inventions
from characters.services.copies import duplicate
from equipment.paliers.spells import PaliersSpell
from equipment.paliers.tables import PaliersKind
from tests.combats.table import text_of
from tests.equipment.page_forms import submit, values_on

from .inventing import SYSTEMS, address, attempt, cast, errors, invent, invent_one_of_each, kinds_of

SPELL = "paliersspell"


def fresh(character):
    return Character.objects.get(pk=character.pk)


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_kind_of_row_is_made_secret_given_at_once_edited_and_deleted(browser, system):
    _hero, monster = cast(system)
    rows = invent_one_of_each(browser, monster)
    given = {row for key, row in rows.items() if key != "memtisstate"}
    assert len(given) > 1
    assert given <= rows_of(fresh(monster).figures)
    in_bag = (held for held in fresh(monster).figures.belongings() if held.slot == "bag")
    assert not [held for held in in_bag if held.is_gear and held.item in given]
    assert "Zzyx" in str(profile_of(monster))
    page = browser.get(monster.get_absolute_url()).text
    assert page.count("Zzlégende.") == len(given)
    for key, row in rows.items():
        assert row.secret
        assert address(monster, key, row) in page
        assert submit(browser, address(monster, key, row), description="Autre").status_code == 302
        row.refresh_from_db()
        assert (row.description, row.secret) == ("Autre", True)
        assert browser.post(address(monster, key, row, "delete_invention")).status_code == 302
        assert not kinds_of(monster)[key].inventions().exists()
    assert "Zzyx" not in str(profile_of(monster))


def test_the_form_has_every_field_of_the_admin_but_retirement(browser, visit, staff, wolf):
    theirs = visit(staff).get(reverse("admin:equipment_paliersspell_add")).context["adminform"].form
    page = browser.get(reverse("characters:invent", args=[wolf.pk, SPELL]))
    assert [name for name in theirs.fields if f'name="{name}"' not in page.text] == ["retired"]


def test_the_history_tells_of_the_gift_and_of_its_deletion(browser, wolf):
    row = invent(browser, wolf, SPELL, "Peste")
    browser.post(address(wolf, SPELL, row, "delete_invention"))
    changes = [told(wolf, change) for change in wolf.changes.all()[:2]]
    assert changes == [["Spells known: − Peste"], ["Spells known: + Peste"]]


def test_new_gear_takes_its_slot_unless_the_loadout_forbids_it(browser, wolf):
    kinds = dict(PaliersKind.objects.values_list("key", "pk"))
    shield = PaliersKind.objects.filter(family="shield").exclude(hands=0).first().pk
    gift = {"gift-tier": 4, "gift-enchantment": 2}
    invent(browser, wolf, "paliersgear", "Faux", kind=kinds["two_handed"], **gift)
    refused = attempt(browser, wolf, "paliersgear", "Écu noir", kind=shield, **gift)
    assert "cannot be enchanted" in refused.context["form"].gift.errors["enchantment"][0]
    invent(browser, wolf, "paliersgear", "Écu noir", kind=shield, **{"gift-tier": 1})
    held = wolf.paliers.possessions.filter(item__invented=True).order_by("pk")
    assert [(one.slot, one.label) for one in held] == [
        ("weapon", "Faux +2 (tier 4)"),
        ("bag", "Écu noir (tier 1)"),
    ]
    assert "It is in the bag of Loup" in browser.get(wolf.get_absolute_url()).text


def test_a_mistake_is_told_beside_its_cause_and_nothing_is_made(browser, wolf):
    taken = PaliersSpell.objects.first().name
    answer = attempt(browser, wolf, SPELL, taken.upper(), damage="7d", description="<b>Long récit</b>")
    assert (answer.status_code, errors(answer).keys()) == (422, {"name", "damage"})
    assert values_on(answer)["description"] == "<b>Long récit</b>"
    assert not PaliersSpell.objects.filter(invented=True).exists()


def test_a_kiukuni_weapon_needs_a_way_to_strike_and_can_gain_one(browser):
    _hero, monster = cast("kiukuni")
    blank = dict.fromkeys(("strikes-0-name", "strikes-0-type", "strikes-0-dice"), "")
    assert "at least one way to strike" in attempt(browser, monster, "kiukuniweapon", "Dard", **blank).text
    row = invent(browser, monster, "kiukuniweapon", "Dard")
    more = {"strikes-1-name": "Pique", "strikes-1-type": "piercing", "strikes-1-dice": "1d4"}
    submit(browser, address(monster, "kiukuniweapon", row), **more)
    assert [one.name for one in profile_of(monster).weapon.strikes] == ["Zzcoup", "Pique"]


def test_a_public_spell_never_names_a_secret_state(browser):
    _hero, monster = cast("memtis")
    state = invent(browser, monster, "memtisstate", "Gangrène")
    spell = invent(browser, monster, "memtisspell", "Miasme", state=state.key)
    of_state, of_spell = address(monster, "memtisstate", state), address(monster, "memtisspell", spell)
    assert state.key in profile_of(monster).states
    assert "Publish that first" in errors(submit(browser, of_spell, secret=False))["secret"]
    assert "used by: Miasme" in browser.post(of_state + "delete/").text
    for page in (of_state, of_spell):
        assert submit(browser, page, secret=False).status_code == 302
    assert "“Miasme” is public" in errors(submit(browser, of_state, secret=True))["secret"]


def test_a_row_that_another_sheet_has_is_not_deleted(browser, gm, wolf):
    row = invent(browser, wolf, SPELL, "Peste")
    duplicate(fresh(wolf), gm)
    assert "A change also counts for: Loup (2)." in text_of(browser.get(address(wolf, SPELL, row)))
    answer = browser.post(address(wolf, SPELL, row, "delete_invention"))
    assert (answer.status_code, "used by: Loup (2)" in answer.text) == (409, True)
    assert wolf.paliers.spells.get() == row


def test_a_state_that_a_phase_puts_on_is_not_deleted(browser, gm):
    _hero, monster = cast("memtis")
    state = invent(browser, monster, "memtisstate", "Gangrène")
    phase = monster.phases.create(when="hand", put_on=[state.key])
    page = address(monster, "memtisstate", state, "delete_invention")
    assert f"a phase of {monster.name}" in text_of(browser.post(page))
    phase.delete()
    assert browser.post(page).status_code == 302


def test_a_gm_cannot_touch_a_public_row_of_the_staff_nor_delete_a_shipped_one(browser, wolf):
    row = PaliersSpell.objects.first()
    for route in ("invention", "delete_invention"):
        for send in (browser.get, browser.post):
            assert send(address(wolf, SPELL, row, route)).status_code == 403
    PaliersSpell.objects.filter(pk=row.pk).update(secret=True)
    assert "comes with the site" in browser.post(address(wolf, SPELL, row, "delete_invention")).text


def test_only_a_gm_invents_and_only_for_a_monster(browser, visit, gm, player, wolf, mine):
    row, kind = invent(browser, wolf, SPELL, "Peste"), kinds_of(wolf)[SPELL]
    typed = QueryDict("name=Autre&cost=1&damage=1d6&secret=True")
    for sheet in (wolf, mine):
        assert visit(player).get(address(sheet, SPELL, row)).status_code == 403
        with pytest.raises(SheetDeniedError):
            inventions.invent(sheet, kind, typed, player)
        with pytest.raises(SheetDeniedError):
            inventions.edit_invention(sheet, kind, row.pk, typed, player)
        with pytest.raises(SheetDeniedError):
            inventions.delete_invention(sheet, kind, row.pk, player)
    with pytest.raises(SheetRefusedError):
        inventions.invent(mine, kind, typed, gm)


def test_an_older_form_keeps_newer_work_and_does_not_unpublish(browser, wolf):
    row = invent(browser, wolf, SPELL, "Peste")
    page = address(wolf, SPELL, row)
    older = values_on(browser.get(page))
    submit(browser, page, cost=9, secret=False)
    assert browser.post(page, older | {"cost": 5}).status_code == 409
    browser.post(page, older | {"damage": "1d4"})
    row.refresh_from_db()
    assert (row.cost, row.damage, row.secret) == (9, "1d4", False)


def test_what_was_typed_for_a_deleted_row_can_make_it_anew(browser):
    _hero, monster = cast("kiukuni")
    page = address(monster, "kiukuniweapon", invent(browser, monster, "kiukuniweapon", "Dard"))
    older = values_on(browser.get(page))
    browser.post(page + "delete/")
    answer = browser.post(page, older | {"pierce": 3})
    assert (answer.status_code, "was deleted since" in answer.text) == (409, True)
    browser.post(reverse("characters:invent", args=[monster.pk, "kiukuniweapon"]), values_on(answer))
    weapon = profile_of(monster).weapon
    assert (weapon.name, weapon.pierce, len(weapon.strikes)) == ("Dard", 3, 1)


def test_a_new_weapon_starts_as_strong_as_the_attack_that_it_replaces_and_says_so(browser, wolf):
    type(wolf.paliers).objects.filter(character=wolf).update(natural_dice="2d6", natural_name="<Crocs>")
    page = browser.get(reverse("characters:invent", args=[wolf.pk, "paliersgear"]))
    assert "present attack: &lt;Crocs&gt; · 2d6 damage" in page.text
    assert (
        "---------" in page.text,
        "---------" in browser.get(reverse("characters:edit", args=[wolf.pk])).text,
    ) == (False, False)
    invent(browser, wolf, "paliersgear", "Faux")
    assert str(profile_of(wolf).weapon.dice) == "2d4"  # and a second strike
    assert "in place of “&lt;Crocs&gt; · 2d6 damage”" in browser.get(wolf.get_absolute_url()).text
    invent(browser, wolf, "paliersgear", "Canif", **{"gift-tier": 1})
    sheet = text_of(browser.get(wolf.get_absolute_url()))
    assert "Loup now strikes with “Canif · 1d4 damage · second strike on 7+”, in place of “Faux · " in sheet


@pytest.mark.parametrize("system", ["memtis", "kiukuni"])
def test_a_new_weapon_names_the_one_that_it_replaces(browser, system):
    _hero, monster = cast(system)
    for name in ("Dard", "Pique"):
        invent(browser, monster, f"{system}weapon", name)
    assert "now has it, in place of “Dard”" in text_of(browser.get(monster.get_absolute_url()))


def test_a_monsters_copy_is_not_called_a_profile(browser):
    pages = [browser.get(one.get_absolute_url()).text for one in cast("paliers")]
    assert ["For your forum profile" in page for page in pages] == [True, False]
    assert "This sheet for the forum" in pages[1]
