from io import BytesIO

import pytest
from filelock import FileLock
from PIL import Image
from playwright.sync_api import expect

from rpgcombat.rules.registry import KEYS
from tests.browser.signing_in import sign_in_as_gm
from tests.browser.waiting import copy_with
from tests.hosting.visitors import query

from .accessibility import assert_accessible


@pytest.fixture
def sign_in(demo, open_page):
    def as_gm(**options):
        page = open_page(**options)
        sign_in_as_gm(page, demo)
        page.goto("/characters/")
        return page

    return as_gm


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def save(page):
    page.get_by_role("button", name="Save").first.click()
    expect(page.get_by_text("is saved")).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_a_sheet_is_kept_from_its_page(sign_in, width, scheme):
    page = sign_in(width=width, scheme=scheme)
    page.get_by_label("Search by name").fill("ELEONORE")
    page.keyboard.press("Enter")
    expect(page.locator(".sheets > li")).to_have_count(1)
    assert_accessible(page)
    follow(page, "Éléonore")

    follow(page, "Portrait")
    Image.radial_gradient("L").resize((800, 1200)).save(picture := BytesIO(), "PNG")
    upload = {"name": "moi.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    page.get_by_label("Picture").set_input_files(upload)
    assert_accessible(page)
    save(page)
    expect(page.get_by_alt_text("Portrait of Éléonore")).to_have_js_property("naturalWidth", 400)

    follow(page, "Edit the sheet")
    page.get_by_label("HP", exact=True).fill("87")
    spare = page.get_by_role("group", name="Add spare gear")
    spare.get_by_label("Add spare gear").select_option("dague")
    spare.get_by_label("Enchantment").select_option("5")
    assert_accessible(page)
    save(page)

    follow(page, "Change the loadout")
    page.get_by_label("Weapon", exact=True).select_option(label="Dague +5 (tier 1)")
    assert_accessible(page)
    save(page)

    follow(page, "Rest and cures")
    assert_accessible(page)
    page.get_by_role("button", name="Grant the rest").click()
    expect(page.locator(".changes")).to_contain_text("HP: 87 → 121")
    assert_accessible(page)
    assert "[b]Weapon[/b]: Dague +5 (tier 1)" in copy_with(page.get_by_role("button", name="Copy the sheet"))

    page.get_by_role("button", name="Turn the image on").click()
    expect(page.locator("#signature img").first).to_have_js_property("naturalWidth", 500)
    assert copy_with(page.locator("[data-copy=wide-code]")).endswith("/wide.png[/img]")
    assert_accessible(page)


@pytest.mark.parametrize("system", KEYS)
def test_a_monster_is_duplicated_on_a_phone(sign_in, system):
    page = sign_in(width=360)
    page.goto("/bestiary/")
    key = page.locator(f"#system option[value^={system}]").get_attribute("value")
    page.goto(f"/bestiary/?system={key}")
    assert_accessible(page)
    page.locator(".sheets a").first.click()
    name = page.get_by_role("heading", level=1).inner_text()
    page.get_by_role("button", name="Duplicate").click()
    expect(page.get_by_label("Name", exact=True)).to_have_value(f"{name} (2)")
    assert_accessible(page)
    save(page)
    assert_accessible(page)
    follow(page, "Change the loadout")
    assert_accessible(page)


def test_staff_import_techniques_and_teach_them_by_name(sign_in, server):
    query(server, "UPDATE community_member SET is_staff = true")
    page = sign_in(width=360)
    page.goto("/admin/")
    page.get_by_role("link", name="Technique", exact=True).click()
    page.get_by_role("link", name="Import or export").click()
    rows = "".join(f"Jutsu {number};{number};=2D6+force;Brûlure\n" for number in range(260))
    file = f"Technique;Coût;Puissance;Effet\n{rows}".encode("cp1252")
    page.get_by_label("CSV or XLSX file").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": file}
    )
    with FileLock(server.data / "importing.lock"):  # as if another long file were under way
        page.get_by_role("button", name="Preview the import").click()
        expect(page.get_by_role("progressbar", name="Waiting to start")).to_be_visible()
    page.get_by_role("link", name="Next page").click()
    expect(page.locator("#new")).to_contain_text("26 to 50 of 260")
    assert_accessible(page)
    page.get_by_role("button", name="Confirm the import").dblclick()
    expect(page.get_by_role("link", name="See the list")).to_be_visible()

    page.goto("/characters/new/?system=custom-ninjas")
    page.get_by_label("Name", exact=True).fill("Mei")
    page.get_by_label("Add by name").first.fill("Jutsu 7")
    page.keyboard.press("Enter")
    page.keyboard.type("jutsu 42")
    assert_accessible(page)
    save(page)
    expect(page.locator("b.mana")).to_have_text(["Jutsu 42", "Jutsu 7"])
    expect(page.get_by_text("Puissance: 2d6 + Force").first).to_be_visible()


def test_a_search_keeps_what_was_ticked_or_chosen(sign_in, demo):
    page = sign_in()
    page.goto("/characters/rest/")
    page.get_by_label("Brann").check()
    page.get_by_label("Search by name").fill("YSEE")
    expect(page.get_by_label("Brann")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator(".search-box")).to_have_text("Found: 1 · Ticked: 2")

    page.goto(demo["combats"][0]["gm"])
    page.get_by_role("button", name="Add fighters").click()
    page.get_by_label("Monster").select_option(label="Loup")
    page.get_by_label("Search by name").fill("geant RAT")
    expect(page.locator("#id_monster option")).to_have_text(["—", "Loup", "Rat géant"])
    expect(page.locator("#id_monster option:checked")).to_have_text("Rat géant")
    page.keyboard.type("z")
    expect(page.locator("#id_monster option:checked")).to_have_text("Loup")
    page.get_by_role("button", name="Add to the combat").click()
    expect(page.locator(".search-box")).to_contain_text("Nothing was sent")
    page.keyboard.press("Backspace")
    page.get_by_role("button", name="Add to the combat").click()
    expect(page.locator("#roster")).to_contain_text("Rat géant")


def test_a_gm_invents_a_weapon_and_names_it(sign_in):
    page = sign_in(width=390)
    page.goto("/bestiary/?system=kiukuni")
    page.locator(".sheets a").first.click()
    follow(page, "Invent Weapon")
    page.get_by_label("Name", exact=True).first.fill("Faux noire")
    page.get_by_label("Skill").select_option("epees")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("A weapon needs at least one way to strike.")).to_be_visible()
    assert_accessible(page)
    strike = page.get_by_role("group", name="1", exact=True)
    strike.get_by_label("Name").fill("Fauchage")
    strike.get_by_label("Damage type").select_option("slashing")
    strike.get_by_label("Damage", exact=True).fill("3d6")
    save(page)
    expect(page.locator("#inventions .rows")).to_contain_text("secret")
    assert_accessible(page)

    follow(page, "Change the loadout")
    piece = page.get_by_role("listitem").filter(has_text="Faux noire")
    piece.get_by_text("Give it a name").click()
    piece.get_by_role("textbox").fill("Crève-Cœur")
    save(page)
    expect(page.get_by_text("Crève-Cœur (Faux noire)", exact=True)).to_be_visible()
