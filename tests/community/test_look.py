import random
import re
from io import BytesIO
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from characters.drawing.scenery import Scenery
from combats.services import deleting, sequels
from combats.services.authors import GM
from rpgcombat.community.look import files, palette
from rpgcombat.community.models import Forum
from tests.combats.table import Table, text_of
from tests.equipment.page_forms import values_on

PAGE = "/settings/look/"
FRAME = Path("static/css/frame.css").read_text()


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: {file.stem for file in tmp_path.rglob("*.webp")}


def picture(size=(40, 20), colour=(200, 0, 0, 255)):
    Image.new("RGBA", size, colour).save(file := BytesIO(), "PNG")
    return SimpleUploadedFile("a.png", file.getvalue())


def save(browser, **changes):
    return browser.post(PAGE, values_on(browser.get(PAGE)) | changes)


def styles_of(browser, url):
    link = BeautifulSoup(browser.get(url).content, "lxml").select_one("link[href^='/look/style.css']")
    return browser.get(link["href"]).text if link else ""


@pytest.mark.parametrize("shade", ["light", "dark"])
def test_any_accent_is_readable_on_every_surface(shade):
    chance = random.Random(16)
    corners = ["", "#000000", "#ffffff", "#ffff00", "#0000ff", "#00ff00", "#ff0000", "#777777"]
    for accent in corners + [f"#{chance.randrange(2**24):06x}" for _ in range(150)]:
        colours = palette.colours(accent, shade)
        texts = ("accent", "ink", "soft", "good", "warn", "bad", "mana")
        pairs = [(text, surface) for text in texts for surface in palette.SURFACES]
        for text, surface in [
            *pairs,
            ("on-accent", "accent"),
            *(("ink", art) for art in ("glow", "haze", "sky")),
        ]:
            assert palette.contrast(colours[text], colours[surface]) >= 4.5, (accent, text, surface)


def test_contrast_is_that_of_wcag():
    assert palette.contrast("#000000", "#ffffff") == pytest.approx(21)
    assert palette.contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize(("shade", "worst"), [("light", 0), ("dark", 255)])
def test_the_scrim_keeps_a_title_readable_on_the_worst_picture(shade, worst):
    share = int(re.search(r"--scrim:.*var\(--page\) (\d+)%", FRAME)[1]) / 100
    colours = palette.colours("", shade)
    seen = bytes(round(level * share + worst * (1 - share)) for level in bytes.fromhex(colours["page"][1:]))
    assert palette.contrast(colours["ink"], "#" + seen.hex()) >= 4.5


def test_the_stylesheet_has_the_colours_of_the_palette():
    light, dark = palette.colours("", "light"), palette.colours("", "dark")
    for name in light:
        assert f"--{name}: light-dark({light[name]}, {dark[name]});" in FRAME


def test_only_staff_change_the_look(visit, gm):
    assert visit(gm).post(PAGE, {"accent": "#123456", "scheme": "dark"}).status_code == 403
    assert visit().get(PAGE).status_code == 302
    assert Forum.current().accent == ""


def test_an_accent_reaches_every_page_and_staff_are_told_of_its_adjustment(visit, staff):
    browser = visit(staff)
    assert styles_of(browser, "/") == ""
    save(browser, accent="FF0")
    darkened = palette.colours("#ffff00", "light")["accent"]
    for url in ("/", "/admin/"):
        assert f"--accent: light-dark({darkened}, #ffff00)" in styles_of(browser, url)
    page = text_of(browser.get(PAGE))
    assert f"darkened to {darkened}" in page
    assert "lightened" not in page
    assert (
        "color" not in browser.get("/look/style.css", {"accent": "#ffff00;color:red", "banner": "color"}).text
    )


def test_pictures_are_shrunk_cached_and_deleted(visit, staff, uploads, django_capture_on_commit_callbacks):
    browser = visit(staff)
    with django_capture_on_commit_callbacks(execute=True):
        save(browser, logo=picture((512, 512), (0, 0, 0, 0)), banner=picture())
        first = Forum.current()
        save(browser, banner=picture())
    forum = Forum.current()
    assert uploads() == {first.logo, forum.banner} != {first.logo, first.banner}
    served = visit().get(files.url_of(forum.logo))
    logo = Image.open(BytesIO(served.content))
    assert (logo.size, logo.getpixel((0, 0))[3]) == ((128, 128), 0)
    assert "immutable" in served["Cache-Control"]
    assert files.url_of(forum.banner) in styles_of(visit(), "/")
    assert Scenery.of(forum).logo == files.path_of(forum.logo)
    with django_capture_on_commit_callbacks(execute=True):
        save(browser, remove_logo="on", remove_banner="on")
    assert not uploads()
    assert visit().get(files.url_of(forum.logo)).status_code == 404


def test_a_refused_form_saves_nothing_and_asks_for_its_picture_again(visit, staff, uploads):
    refused = save(visit(staff), accent="blue", logo=picture(), banner=SimpleUploadedFile("a.png", b"text"))
    for words in ("Write a colour as", "Choose this picture again", "This is not a JPEG"):
        assert words in text_of(refused)
    assert (refused.status_code, values_on(refused)["accent"], uploads()) == (422, "blue", set())


def test_an_old_tab_keeps_newer_work(visit, staff):
    browser = visit(staff)
    old = values_on(browser.get(PAGE))
    save(browser, accent="#3a7bd5", logo=picture())
    browser.post(PAGE, old | {"scheme": "dark"})
    forum = Forum.current()
    assert (forum.accent, forum.scheme, bool(forum.logo)) == ("#3a7bd5", "dark", True)


def test_a_visitor_overrides_the_default_scheme(visit, db):
    Forum(scheme="dark").save()
    browser = visit()
    assert 'data-scheme="dark"' in browser.get("/").text
    for sent, back, shown in [
        ("light", "/rules/", "light"),
        ("pink", "//example.org", "light"),
        ("device", "x", "device"),
    ]:
        answer = browser.post(reverse("community:scheme"), {"scheme": sent, "next": back})
        assert answer.url == (back if back == "/rules/" else "/")
        assert f'data-scheme="{shown}"' in browser.get("/").text


def test_a_combat_has_its_own_banner_and_a_copy_keeps_it(
    visit, gm, other_gm, staff, uploads, django_capture_on_commit_callbacks
):
    save(visit(staff), banner=picture())
    table, browser, usual = Table(gm), visit(gm), Forum.current().banner
    table.add("Brann")
    assert table.url("banner") in browser.get(table.url("dashboard")).text
    assert visit(other_gm).post(table.url("banner"), {"banner": picture()}).status_code == 403
    browser.post(table.url("banner"), {"banner": picture()})
    [own] = uploads() - {usual}
    for url in (table.url("dashboard"), table.combat.log_url, table.link("Brann")):
        assert own in styles_of(browser, url)
    table.combat.refresh_from_db()
    copy = sequels.duplicate(table.combat, GM(gm), title="Encore", characters=False)
    with django_capture_on_commit_callbacks(execute=True):
        browser.post(table.url("banner"), {"remove": ""})
    assert usual in styles_of(visit(), table.combat.log_url)
    assert uploads() == {usual, copy.banner}
    with django_capture_on_commit_callbacks(execute=True):
        deleting.delete(copy, GM(gm))
    assert uploads() == {usual}
