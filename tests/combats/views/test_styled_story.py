"""Each box in which a GM tells the story takes BBCode. What was stored before, and players' words, do not."""

import pytest
from django.urls import reverse

from characters.models.phases import When
from combats.records.checking import check
from combats.services.phase_copies import _fingerprint
from rpgcombat.rules.commands import Narrate
from tests.combats.exports import export
from tests.combats.table import Table
from tests.equipment.page_forms import values_on

TYPED = "[b]Le sol[/b] [color=red]cède[/color]"
SHOWN = '<b>Le sol</b> <span class="tint-red">cède</span>'


@pytest.fixture
def table(gm):
    table = Table(gm)
    table.add("Brann")
    table.add("Loup")
    return table


def log_of(table, client):
    return client.get(table.combat.log_url).text


@pytest.mark.parametrize("system", ["paliers", "kiukuni"])
def test_a_narration_is_styled_on_the_log_and_bare_in_the_export(gm, visit, client, system):
    table = Table(gm, system)
    table.post(visit(gm), "tool", "narrate", text=TYPED)
    table.end()
    whole = export(table.scene(gm=False))

    assert SHOWN in log_of(table, client)
    assert ["Le sol cède"] in [line.sentence for step in whole.steps for line in step.lines]
    assert not check(whole).faults


def test_a_ruling_is_styled_in_the_recap_and_the_feed_but_the_players_words_are_not(table, visit, gm, client):
    table.declare("Brann", "free", text="[i]Je saute[/i]")
    table.resolve()
    table.post(visit(gm), "answer", text=TYPED)
    feed = client.get(reverse("combats:feed", args=[table.combat.slug])).text

    for page in (log_of(table, client), client.get(table.link("Brann")).text):
        assert SHOWN in page
        assert "[i]Je saute[/i]" in page
    assert '&lt;b&gt;Le sol&lt;/b&gt; &lt;span style="color: #ff0000"&gt;cède' in feed
    assert "[i]Je saute[/i]" in feed


def test_a_narration_stored_as_text_stays_text(table, client):
    table.decide(Narrate(f"{TYPED} https://a.fr"))

    assert f"{TYPED} https://a.fr" in log_of(table, client)


def test_a_phase_stored_as_text_stays_so_until_its_text_is_edited(table, visit, gm, client):
    browser = visit(gm)
    old, edited = (table.combat.phases.create(when=When.HAND, text=text) for text in ("[i]Avant[/i]", "x"))
    for phase, changes in ((old, {}), (edited, {"text": TYPED})):
        url = table.url("phase", phase.pk)
        assert browser.post(url, values_on(browser.get(url)) | changes).status_code == 302
    assert "Le sol cède" in browser.get(table.url("dashboard")).text

    for phase in (old, edited):
        table.post(browser, "begin_phase", phase.pk)
    assert "[i]Avant[/i]" in log_of(table, client)
    assert SHOWN in log_of(table, client)


def test_a_plain_phase_keeps_the_fingerprint_that_its_copies_hold(table):
    phase = table.sheet("Loup").phases.create(when="hp", number=50, text="Il hurle.")

    assert _fingerprint(phase) == "dc3be7e0fe1c0b3b"


def test_tags_with_no_words_are_refused(table, visit, gm):
    page = table.post(visit(gm), "tool", "narrate", text="[b] [/b]")

    assert page.status_code == 422
    assert "[b] [/b]</textarea>" in page.text


def test_members_get_a_preview(visit, gm, client):
    url = reverse("community:styled_preview")

    assert SHOWN in visit(gm).post(url, {"text": TYPED}).text
    assert client.post(url, {"text": TYPED}).status_code == 302
