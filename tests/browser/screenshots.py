"""Retakes the pictures in docs/images, from the Paliers samples: `make screenshots`."""

import os
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser.conftest import QUIET, chromium_path
from tests.browser.test_paste import POST, paste
from tests.servers import ROOT, Server

RESULT = POST.format("MJ", "⚔ Tour 1<br>⚔ rpgcombat · fin du tour 1 ⚔")
POSTS = {
    "fr": [
        ("Éléonore", "Soin → Ysée"),
        ("Nightmare", "J'attaque la Louve alpha"),
        ("Brann", "Attaque → Loup"),
    ],
    "en": [("Éléonore", "Soin → Ysée"), ("Nightmare", "I attack Louve alpha"), ("Brann", "Attack → Loup")],
}


def take(browser, site, language):
    def page(width, scheme):
        context = browser.new_context(
            base_url=site.url,
            locale=language,
            viewport={"width": width, "height": 860},
            color_scheme=scheme,
            permissions=["clipboard-write"],
        )
        return context.new_page()

    def save(shown, name):
        picture = Image.open(BytesIO(shown.screenshot()))
        picture.save(ROOT / "docs" / "images" / f"{name}-{language}.webp", quality=90)

    site.run("shell", "--command", f"Forum(name='Les Terres d’Aube', language='{language}').save()")
    demo = site.add_demo()
    gm, phone = page(1440, "dark"), page(390, "light")
    gm.goto(demo["sign_in"])
    gm.locator("main button").click()
    gm.goto(demo["combats"][0]["gm"])
    gm.once("dialog", lambda nobody_has_declared: nobody_has_declared.accept())
    gm.locator("#resolve").click()
    expect(gm.locator("#agenda h2")).to_contain_text("2")
    phone.goto(demo["combats"][0]["player"])
    phone.get_by_role("radio", name="Louve alpha").check()
    expect(phone.locator("#own-line-text")).to_be_visible()
    phone.evaluate("scrollTo(0, 0)")
    save(phone, "player")

    paste(gm, "", RESULT + "".join(POST.format(*post) for post in POSTS[language]))
    expect(gm.locator("#paste-accept")).to_be_enabled()
    save(gm.locator("#paste"), "paste")
    gm.locator("#paste").get_by_role("radio").first.check()
    gm.locator("#paste-accept").click()
    expect(gm.locator(".plan")).to_contain_text("Soin")
    gm.reload()
    expect(gm.locator("#connection")).to_have_attribute("data-state", "live")
    gm.evaluate("scrollTo(0, 0)")
    save(gm, "dashboard")
    gm.locator("#copy-post").click()
    expect(gm.locator(".post-preview")).to_be_visible()
    save(gm.locator("dialog"), "post")
    gm.goto(demo["boss"]["gm"])
    gm.locator("#resolve").click()
    expect(gm.locator("#agenda h2")).to_contain_text("2")
    reader = page(1366, "dark")
    reader.goto(demo["boss"]["log"])
    expect(reader.locator("#connection")).to_have_attribute("data-state", "live")
    save(reader, "log")
    if language == "en":  # the last one, so no other picture shows the staff's menu
        save(gm, "boss")
        site.run("shell", "--command", "Member.objects.update(is_staff=True)")
        gm.goto("/settings/look/", wait_until="networkidle")
        save(gm, "look")


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "site") as server,
        sync_playwright() as tool,
    ):
        chromium = tool.chromium.launch(executable_path=chromium_path(tool), args=QUIET)
        for code in POSTS:
            take(chromium, server, code)
