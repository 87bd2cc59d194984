"""Whole topic pages, through the browser's real clipboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.signing_in import sign_in_as_gm
from tests.browser.test_paste import sample
from tests.browser.themes import THEMES, copy_all, topic
from tests.combats.forum.reading.pastes import outcome, roster

RESULTS = "⚔ <b>Les loups · Tour 1</b><br>Nightmare attaque Loup A et rate.<br>⚔ rpgcombat · fin du tour 1 ⚔"
# Nothing in these themes' markup sets a signature apart, so an action in one would be asked about.
UNMARKED_SIGNATURES = ("custom_partner_first", "custom_classless")
READ_PASTE = """<textarea></textarea><script>
addEventListener("paste", (event) => (window.pasted = event.clipboardData.getData("text/html")));
</script>"""


def four_styles(signature="Brann attaque le Loup A, toujours.", care="prodigue un Soin"):
    return [
        {
            "author": "Nightmare",
            "body": "La brume s'épaissit depuis que Brann a manqué le Loup B. Il contourne le chêne.",
            "spoiler": {"title": "Résumé", "body": "Nightmare s'en prend à la Louve alpha.", "open": True},
            "partner": "Brann",
        },
        {
            "author": "Éléonore",
            "quote": {"author": "Nightmare", "body": "Il contourne le chêne.<br>J'attaque la Louve alpha"},
            "body": "Élé a trop peur mais elle veut pas le montrer.<br><br>du coup brasier sur le loup A 🔥",
            "edited": True,
            "spells": "Brasier, Soin",
        },
        {
            "author": "Brann",
            "body": "Il grogne.<br><b>Action :</b> Attaque<br><b>Cible :</b> Loup B<br>PV : 54/60",
            "signature": signature,
        },
        {
            "author": "Ysée",
            "body": f"Elle ôta ses gants et pria.<br><br>Pour le MJ : Ysée {care} à Night'. Bonne soirée.",
            "partner": "Éléonore",
        },
    ]


@pytest.fixture(scope="module")
def tabs(browser):
    context = browser.new_context()
    forum, target = context.new_page(), context.new_page()
    yield forum, target
    context.close()


@pytest.mark.parametrize("theme", THEMES)
def test_each_post_is_found_with_its_author(tabs, theme):
    forum, target = tabs
    posts = four_styles("Par ma barbe !") if theme in UNMARKED_SIGNATURES else four_styles()
    before = [{"author": "Brann", "body": "J'attaque le Monstre A"}, {"author": "Maëlle", "body": RESULTS}]
    copy_all(forum, topic(theme, "Les loups", before + posts))
    target.goto("about:blank")
    target.set_content(READ_PASTE)
    target.locator("textarea").press("Control+V")
    pasted = target.wait_for_function("window.pasted").json_value()
    known = roster(round=2, title="Les loups", gms=["Maëlle"], run_by_gm=range(5, 10))
    assert outcome(pasted, known, is_html=True) == [
        "Nightmare: attack Louve alpha",
        "Éléonore: cast Brasier Loup A",
        "Brann: attack Loup B",
        "Ysée de Valombre: cast Soin Nightmare",
    ]


def test_paste_accept_resolve_and_copy_in_six_themes(server, open_page):
    gm = open_page("fr")
    forum, findings = gm.context.new_page(), gm.locator("#paste-findings")
    themes = [theme for theme in THEMES if theme.startswith("custom_") and theme not in UNMARKED_SIGNATURES]
    for theme in themes[:6]:
        demo = server.add_demo()
        sign_in_as_gm(gm, demo)
        gm.goto(sample(demo, "paliers")["gm"])
        expect(gm.locator("#connection")).to_have_attribute("data-state", "live")
        copy_all(forum, topic(theme, "Les loups", four_styles(care="offre sa potion")))

        gm.locator("#paste-text").press("Control+V")
        expect(findings.locator("li")).to_have_count(4)
        expect(findings.locator(".asks")).to_have_count(0)
        gm.locator("#paste-accept").click()
        expect(gm.locator("#agenda")).to_contain_text("Potion → Nightmare")
        gm.locator("#resolve").click()
        expect(gm.locator("#agenda h2")).to_have_text("Tour 2")
        gm.get_by_role("button", name="Copier pour le forum").click()
        expect(gm.locator("#post-status")).to_contain_text("presse-papiers")

        post = re.sub(r"\[.*?\]", "", gm.evaluate("navigator.clipboard.readText()"))
        assert post.endswith("fin du tour 1 ⚔")
        for played in ("Nightmare .*Louve alpha", "Éléonore .*Brasier", "Brann .*Loup B", "Ysée .*Potion"):
            assert re.search(f"^{played}", post, re.MULTILINE), (theme, played, post)
