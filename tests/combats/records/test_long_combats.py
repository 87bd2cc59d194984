"""What a stranger can ask of a long combat is done once, in its turn, and does not list every round."""

import gzip
import re

import msgspec
import pytest
from asgiref.sync import async_to_sync

from combats.audiences import log
from combats.audiences.log_pages import log_page
from combats.records import download, export, rolls
from combats.services import playing
from rpgcombat.community import heavy_work
from rpgcombat.rules.commands import Narrate
from tests.combats.records.test_pages import ended_after
from tests.combats.table import text_of

HEAVY = ["export.json", "dice/", "summary/", "feed.atom", "card.png", "card-1.png"]


def test_the_export_is_the_same_whole_gzipped_or_streamed(table, visit, monkeypatch):
    async def read(response):
        return [chunk async for chunk in response]

    table.decide(Narrate('Une ligne\nun "[]" é'))
    table.resolve()
    table.undo()
    url = table.combat.log_url + "export.json"
    scene = table.scene(gm=False)
    whole = msgspec.structs.replace(export.without_steps(scene), steps=list(export.steps(scene)))
    expected = msgspec.json.format(msgspec.json.encode(whole), indent=1)
    zipped = visit().get(url, headers={"Accept-Encoding": "gzip, br"})

    assert visit().get(url).content == gzip.decompress(zipped.content) == expected
    assert (zipped["Content-Encoding"], zipped["Cache-Control"]) == ("gzip", "private, no-cache")
    monkeypatch.setattr(download, "STREAMED_FROM", 1000)
    monkeypatch.setattr(download, "CHUNK_BYTES", 1000)
    chunks = async_to_sync(read)(streamed := visit().get(url))
    assert (b"".join(chunks), max(map(len, chunks))) == (expected, 1000)
    assert streamed["Content-Length"] == str(len(expected))


def test_an_export_is_not_sent_again_until_it_has_changed(table, visit):
    def again(language="en", member=None):
        headers = {"If-None-Match": tags[-1]}
        response = visit(member, language).get(table.combat.log_url + "export.json", headers=headers)
        tags.append(response["ETag"])
        return response.status_code

    tags = ['"none"']
    assert [again(), again(), again("fr"), again()] == [200, 304, 200, 200]
    for change in (table.resolve, table.undo, lambda: table.configure(title="Autre")):
        change()
        assert [again(), again()] == [200, 304]
    table.configure(hold_back=True)
    table.resolve()
    assert [again(member=table.gm), again()] == [304, 304]
    playing.publish(table.combat, table.by_gm)
    assert again() == 200
    table.end()
    assert again() == 200


def test_past_the_bound_heavy_pages_say_so_unless_they_are_kept(gm, visit, monkeypatch):
    def statuses(paths):
        return {visit().get(table.combat.log_url + path).status_code for path in paths}

    table = ended_after(gm, 12)
    table.combat.title = f"Jamais dessiné {table.combat.slug}"
    table.combat.save()
    monkeypatch.setattr(heavy_work, "WAIT_SECONDS", 0)
    monkeypatch.setattr(heavy_work, "MOST_RUNNING", 0)
    busy = visit(language="fr").get(table.combat.log_url + "dice/")

    assert "Le site est occupé. Réessayez dans un instant." in text_of(busy)
    assert (busy["Retry-After"], "no-store" in busy["Cache-Control"]) == ("10", True)
    assert statuses([*HEAVY, "?round=1-50", "now/?from=1"]) == {503}
    assert statuses(["", "?round=3", "stage/?round=3", "now/?from=12", "image/"]) == {200}
    assert visit(gm).get(table.url("dashboard_now") + "?from=1").status_code == 200
    monkeypatch.setattr(heavy_work, "MOST_RUNNING", 1)
    assert statuses([*HEAVY, "?round=1-50"]) == {200}
    monkeypatch.setattr(heavy_work, "MOST_RUNNING", 0)
    assert statuses([*HEAVY, "dice/?page=2"]) == {200}


def test_long_lists_of_rounds_and_of_pages_are_cut_short(gm, visit, monkeypatch):
    monkeypatch.setattr(log, "ROUNDS_A_PAGE", 3)
    monkeypatch.setattr(rolls, "ROLLS_A_PAGE", 1)
    url = ended_after(gm, 7).combat.log_url
    image, dice = (visit().get(url + path).text for path in ("image/?round=2", "dice/?page=6"))

    assert 'type="number" min="1" max="7" value="2"' in image
    assert "card-2.png" in image
    assert dice.count("data-roll=") == 1
    *near, last = map(int, re.findall(r'href="\?page=(\d+)', dice))
    assert (near, last >= 14) == ([*range(1, 10)], True)


@pytest.mark.parametrize(
    ("latest", "asked", "numbers", "chapters"),
    [
        (3, 0, range(1, 4), [1]),
        (50, 7, range(1, 51), [1, 51]),
        (500, 0, range(451, 501), [1, 401, 451, 501]),
        (500, 3, range(1, 51), [1, 51, 501]),
        (500, 230, range(205, 255), [1, 151, 201, 251, 501]),
    ],
)
def test_the_menu_lists_the_rounds_near_the_one_shown(latest, asked, numbers, chapters):
    page = log_page(latest, asked, 0)

    assert (page.numbers, [first for first, _last in page.chapters]) == (numbers, chapters)


def test_a_die_that_no_export_could_hold_fails_the_check(table, visit):
    table.resolve()
    step = table.combat.head
    table.end()
    step.dice[0][1] = 0
    step.save()

    assert "This export is damaged" in text_of(visit().get(table.combat.log_url + "dice/"))
