from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from tests.browser.accessibility import faults_of
from tests.browser.signing_in import sign_in_as_gm

PROMOTE = """
Member.objects.filter(is_gm=True).update(is_staff=True, is_superuser=True, username="Wilhelmine " * 5)
Forum(name="Les Très Riches Heures des Mondes Oubliés " + "W" * 38).save()
"""
ADMIN_PAGES = ["", "characters/character/", "equipment/palierskind/1/change/", "equipment/kiukuniweapon/add/"]


def picture():
    Image.new("RGB", (400, 100), "white").save(file := BytesIO(), "PNG")
    return {"name": "a.png", "mimeType": "image/png", "buffer": file.getvalue()}


def test_staff_preview_a_look_which_the_admin_takes_too(server, demo, open_page):
    page = open_page("fr")
    sign_in_as_gm(page, demo)
    server.run("shell", "--command", PROMOTE)
    page.goto("/settings/look/")
    page.get_by_label("Couleur du forum").fill("#ffff00")
    expect(page.locator("#adjustments")).to_contain_text("assombrie")
    dark = page.locator("#preview [data-scheme=dark]")
    expect(dark.locator(".primary")).to_have_css("background-color", "rgb(255, 255, 0)")
    for name in ("Logo", "Bannière"):
        page.get_by_label(name).set_input_files(picture())
    expect(dark.locator("img")).to_have_js_property("naturalWidth", 400)
    assert "blob:" in dark.locator(".banner").evaluate("one => getComputedStyle(one).backgroundImage")
    page.get_by_label("Thème par défaut").select_option("dark")
    page.get_by_role("button", name="Enregistrer").click()
    expect(page.locator("#notices")).to_contain_text("enregistrée")
    assert page.locator("nav.site").bounding_box()["height"] < 50
    found = faults_of(page)

    for scheme, colour, width in [("Sombre", "rgb(18, 16, 22)", 390), ("Clair", "rgb(246, 240, 230)", 1280)]:
        page.set_viewport_size({"width": width, "height": 800})
        if scheme == "Clair":
            page.locator("nav.site .scheme summary").click()
            page.get_by_role("button", name=scheme).click()
            expect(page.locator("body")).to_have_css("background-color", colour)
        for path in ADMIN_PAGES:
            assert page.goto(f"/admin/{path}").ok
            expect(page.locator("body")).to_have_css("background-color", colour)
            expect(page.locator(".plot")).to_have_count(int("palierskind" in path))
            found += faults_of(page, preload=False)  # axe would copy Django's @import into an inline style
    assert not found, "\n".join(found)
