from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from combats.services import playing
from rpgcombat.community.models import Forum
from rpgcombat.rules import commands
from tests.combats.parties import party

ATOM = {"": "http://www.w3.org/2005/Atom"}


@pytest.fixture
def fetch(visit):
    forum = Forum.current()
    forum.language = "en"
    forum.save()
    return lambda table, **headers: visit(language="fr").get(
        f"{table.combat.log_url}feed.atom", headers=headers
    )


@pytest.fixture
def ogres(gm):
    return party(gm, pace="gm")


def entries(response):
    assert response["Content-Type"] == "application/atom+xml; charset=utf-8"
    found = ElementTree.fromstring(response.content).findall("entry", ATOM)
    return [
        {name: one.findtext(name, "", ATOM) for name in ("id", "title", "updated", "summary")}
        for one in found
    ]


def test_the_log_links_to_a_feed_with_an_entry_for_each_round_played(ogres, fetch, visit):
    assert visit().get(ogres.combat.log_url).text.count(f'href="{ogres.combat.log_url}feed.atom"') == 2
    assert entries(fetch(ogres)) == []
    ogres.resolve()
    ogres.resolve()
    ogres.end()
    response = fetch(ogres)
    end, second, first = entries(response)
    assert [one["title"] for one in (end, second, first)] == ["The end", "Round 2", "Round 1"]
    assert len({one["id"] for one in (end, second, first)}) == 3
    assert "<p>Ogre hits" in first["summary"]
    assert f'href="http://testserver{ogres.combat.log_url}?round=2#round-2"' in response.text


def test_an_opening_alone_makes_no_entry(gm, fetch):
    table = party(gm, "memtis", "gm")
    table.resolve()
    assert table.state.opened
    assert [one["title"] for one in entries(fetch(table))] == ["Round 1"]


def test_nothing_held_back_veiled_or_in_reserve_is_in_it(ogres, fetch):
    ogres.improvise("Dragon", visibility="reserve")
    ogres.improvise("Spectre", hp=4321, visibility="veiled")
    ogres.decide(commands.SetGauge(ogres["Spectre"].id, "hp", 3917))
    ogres.resolve()
    ogres.configure(hold_back=True)
    before = fetch(ogres).text
    assert "3917" in " ".join(ogres.log())
    assert "Spectre" in before
    summary = entries(fetch(ogres))[0]["summary"]
    assert not any(secret in summary for secret in ("Dragon", "4321", "3917"))
    ogres.decide(commands.Narrate("Le pont cède."))
    ogres.resolve()
    assert fetch(ogres).text == before
    playing.publish(ogres.combat, ogres.by_gm)
    assert "Le pont cède." in fetch(ogres).text


def test_an_undo_puts_the_same_entries_right(ogres, fetch):
    ogres.resolve()
    ogres.resolve()
    before = entries(fetch(ogres))
    ogres.undo()
    ogres.undo()
    after = entries(fetch(ogres))
    assert [one["id"] for one in after] == [one["id"] for one in before]
    assert all(new["updated"] > old["updated"] for new, old in zip(after, before, strict=True))
    assert after[0]["summary"] == "<p>The results of round 2 no longer count.</p>"
    assert "Undone: round 1." in after[1]["summary"]
    assert "hits" not in after[1]["summary"]
    ogres.resolve()
    assert entries(fetch(ogres))[1]["summary"].count("Ogre hits") == 1


def test_what_users_typed_stays_text_in_valid_xml(ogres, fetch):
    ogres.configure(title="R&D <b>\x0b\ufffe]]>")
    ogres.decide(commands.Narrate("<script>\x1b\x08\uffff&amp;\nsuite 🐺"))
    ogres.resolve()
    response = fetch(ogres)
    assert ElementTree.fromstring(response.content).findtext("title", "", ATOM) == "R&D <b>]]>"
    assert "<p>&lt;script&gt;&amp;amp;</p><p>suite 🐺</p>" in entries(response)[0]["summary"]


def test_a_long_combat_costs_no_more_and_a_reader_that_is_up_to_date_gets_nothing(ogres, fetch):
    def cost():
        with CaptureQueriesContext(connection) as queries:
            response = fetch(ogres)
        return len(queries), response

    ogres.resolve()
    short, response = cost()
    assert fetch(ogres, if_none_match=response["ETag"]).status_code == 304
    for _ in range(11):
        ogres.resolve()
    assert fetch(ogres, if_none_match=response["ETag"]).status_code == 200
    long, response = cost()
    assert long <= short
    assert [one["title"] for one in entries(response)] == [f"Round {number}" for number in range(12, 2, -1)]


def test_an_unknown_log_has_no_feed(db, client):
    assert client.get("/log/nowhere/feed.atom").status_code == 404
