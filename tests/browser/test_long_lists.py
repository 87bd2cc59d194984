from playwright.sync_api import expect

from characters.models import Character
from characters.paliers.models import PaliersSheet
from equipment.paliers.items import PaliersItem
from equipment.paliers.spells import PaliersSpell
from tests.browser.signing_in import sign_in_as_gm
from tests.browser.waiting import answered, wait_until
from tests.hosting.visitors import query

from .accessibility import assert_accessible


def multiply(server, model, where, first_id, **values):
    """A hundred copies of a row. Each value is SQL, in which `n` is the copy's number."""
    values[model._meta.pk.column] = f"{first_id} + n"
    columns = {
        f'"{one.column}"': values.get(one.column, f'"{one.column}"') for one in model._meta.concrete_fields
    }
    numbers = "WITH RECURSIVE numbers(n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM numbers WHERE n < 199)"
    table = model._meta.db_table
    source = f"(SELECT * FROM {table} WHERE {where} LIMIT 1) AS source, numbers"
    insert = f"INSERT INTO {table} ({', '.join(columns)}) SELECT {', '.join(columns.values())}"
    query(server, f"{numbers} {insert} FROM {source}")


def named(word):
    return {"name": f"'Zé {word} ' || n", "folded_name": f"'ze {word} ' || n", "key": f"'{word}-' || n"}


def test_long_lists_are_searched_as_one_types(demo, server, open_page):
    multiply(server, PaliersItem, "key = 'dague'", 1000, **named("dague"))
    multiply(server, PaliersItem, "key = 'potion'", 2000, **named("potion"))
    multiply(server, PaliersSpell, "school_id IS NULL", 1000, **named("sort"))
    multiply(server, Character, "name = 'Brann' AND system = 'paliers'", 1000, **named("ami"))
    multiply(server, PaliersSheet, "max_hp > 1", 1000, hp="1")
    page = open_page(width=360)
    sign_in_as_gm(page, demo)
    page.goto("/sheets/1100/edit/")

    weapon, menu = page.locator("[data-asks=find-weapon]"), page.locator("#id_weapon")
    note = page.locator("[data-asks=find-weapon] + small")
    weapon.fill("ZE dague")
    expect(note).to_contain_text("Found: 100. The first 20")
    page.route("**/*find-weapon*", lambda route: route.abort(), times=1)
    weapon.fill("dague 177")
    expect(note).to_contain_text("no answer")
    page.get_by_role("button", name="Save").first.click()
    expect(note).to_contain_text("Nothing was sent")
    page.keyboard.press("Enter")
    expect(menu).to_have_value("dague-177")
    held = []
    page.route("**/*find-weapon=dague+150", held.append)
    weapon.fill("dague 150")
    wait_until(page, lambda: held)
    weapon.fill("dague 188")
    expect(menu).to_have_value("dague-188")
    held[0].continue_()

    page.get_by_text("Spells known").click()
    spells = page.locator("[data-asks=find-spells]")
    for number in (177, 188):
        spells.fill(f"sort {number}")
        page.keyboard.press("Enter")
        expect(page.get_by_label(f"Zé sort {number}")).to_be_checked()
    spells.fill("")
    expect(page.get_by_label("Zé sort 177")).to_be_visible()
    bag = page.locator("[data-asks=find-long_bag]")
    bag.fill("potion 177")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Zé potion 177")).to_be_focused()
    page.keyboard.type("3")
    bag.fill("potion 18")
    expect(page.get_by_label("Zé potion 177")).to_be_hidden()
    assert_accessible(page)
    page.get_by_role("button", name="Save").first.click()
    for change in ("+ Zé dague 188", "+ Zé sort 177", "+ Zé sort 188", "Zé potion 177: 0 → 3"):
        expect(page.locator(".changes")).to_contain_text(change)

    page.goto("/characters/rest/")
    page.get_by_label("Search by name").fill("ami 199")
    page.get_by_label("Zé ami 199").check()
    page.get_by_label("Everyone that the search finds").check()
    page.goto("/account/")
    page.go_back()
    expect(page.locator("#resting label:has(:checked)")).to_have_text(["Zé ami 199"])
    expect(page.get_by_label("Everyone that the search finds")).not_to_be_checked()
    page.get_by_label("Zé ami 199").uncheck()
    page.get_by_label("Search by name").fill("ami 1")
    page.get_by_label("Everyone that the search finds").check()
    page.get_by_label("Search by name").clear()
    expect(page.get_by_label("Everyone that the search finds")).not_to_be_checked()
    page.get_by_label("Search by name").fill("ami 15")
    expect(page.locator(".search-box")).to_have_text("Found: 11")
    page.get_by_label("Everyone that the search finds").check()
    assert_accessible(page)
    page.get_by_role("button", name="Grant the rest").click()
    expect(page.locator("#notices")).to_contain_text("Rest granted: Zé ami 115, Zé ami 150")
    assert_accessible(page)

    page.goto(demo["combats"][0]["gm"])
    page.get_by_role("button", name="End…").click()
    page.get_by_text("levels and loot").first.click()
    answered(page)
    page.locator("[data-asks]").first.fill("dague 199")
    expect(page.locator("#id_loot_1_0-item")).to_have_value("dague-199")
    page.keyboard.press("Escape")  # the first one only erases the search
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="End…").click()
    expect(page.locator("dialog .changes").first).to_contain_text("Zé dague 199 (tier 1): 0 → 1")
    expect(page.get_by_role("button", name="Start again")).to_be_visible()

    page.locator("[data-asks=find-loot_1_1-item]").fill("dague 188")
    expect(page.locator("#id_loot_1_1-item")).to_have_value("dague-188")
    page.reload()
    page.route("**/end/", lambda route: route.abort() if route.request.method == "POST" else route.fallback())
    page.get_by_role("button", name="End…").click()
    expect(page.locator("dialog")).to_contain_text("No answer came")
    page.unroute("**/end/")
    page.get_by_role("button", name="Preview the sheets").click()
    expect(page.locator("#id_loot_1_1-item")).to_have_value("dague-188")
    expect(page.locator("#id_loot_1_1-count")).to_have_value("1")
    clearance = "one => parseFloat(getComputedStyle(one).scrollPaddingBottom)"
    buttons = page.locator("dialog .submit").bounding_box()
    assert page.locator("dialog").evaluate(clearance) >= buttons["height"]  # or they could hide the focus

    multiply(server, Character, "name = 'Loup' AND system = 'paliers'", 3000, **named("loup"))
    page.goto("/sheets/1100/")
    page.goto(page.locator("#player-link").input_value())
    page.goto("/training/")
    page.get_by_label("Search by name").fill("loup 177")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Zé loup 177")).to_be_focused()
