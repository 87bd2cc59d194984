from django.urls import reverse

from characters.history import told
from characters.registry import profile_of
from tests.equipment.page_forms import submit, values_on


def page(character):
    return reverse("admin:characters_character_change", args=[character.pk])


def test_staff_edit_a_sheet_s_figures(visit, staff, nightmare, wolf):
    submit(visit(staff), page(nightmare), **{"paliers-0-hp": 5, "paliers-0-effects": ["blind"]})
    submit(visit(staff), page(wolf), **{"paliers-0-max_hp": 20})
    start = profile_of(nightmare).start
    assert (start.gauges["hp"], start.effects, profile_of(wolf).max_hp) == (5, ("blind",), 20)


def test_a_gauge_above_its_maximum_is_refused(visit, staff, nightmare):
    assert "above the maximum, 121" in submit(visit(staff), page(nightmare), **{"paliers-0-hp": 122}).text


def test_the_admin_and_the_site_do_not_overwrite_each_other(visit, staff, nightmare):
    browser, on_site = visit(staff), reverse("characters:edit", args=[nightmare.pk])
    admin_values, site_values = values_on(browser.get(page(nightmare))), values_on(browser.get(on_site))
    submit(browser, page(nightmare), **{"paliers-0-hp": 5})
    assert browser.post(on_site, site_values | {"mp": 3}).status_code == 302
    assert browser.post(page(nightmare), admin_values | {"paliers-0-level": 9}).status_code == 302
    assert (profile_of(nightmare).start.gauges, profile_of(nightmare).level) == ({"hp": 5, "mp": 3}, 9)
    assert "changed to “5”" in browser.post(page(nightmare), admin_values | {"paliers-0-hp": 6}).text


def test_the_admin_s_edits_are_in_the_history(visit, staff, nightmare):
    browser = visit(staff)
    submit(browser, page(nightmare), xp=9, **{"paliers-0-hp": 87, "paliers-0-effects": ["blind"]})
    action = {"action": "retire", "_selected_action": nightmare.pk}
    browser.post(reverse("admin:characters_character_changelist"), action)
    assert [(one.author, one.cause, told(nightmare, one)) for one in nightmare.changes.all()] == [
        (staff, "admin", ["Retired: no → yes"]),
        (staff, "admin", ["XP: 0 → 9", "HP: 121 → 87", "Lasting effects: + Blind"]),
    ]


def test_changing_a_held_weapon_into_an_armour_names_its_holders(visit, staff, nightmare):
    browser, weapon = visit(staff), nightmare.paliers.possessions.get(slot="weapon").item
    gear = reverse("admin:equipment_paliersgear_change", args=[weapon.pk])
    assert "cannot join" not in browser.get(submit(browser, gear, name="Lame").url).text
    armour = nightmare.paliers.possessions.get(slot="armour").item.kind_id
    warned = browser.get(submit(browser, gear, kind=armour, hands="").url).text
    assert "“Nightmare” cannot join a combat" in warned
    assert "Lame cannot be held or worn there." in warned
