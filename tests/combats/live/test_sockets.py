import asyncio
from contextlib import asynccontextmanager

import pytest
from channels.db import database_sync_to_async as sync
from channels.testing import WebsocketCommunicator
from django.contrib.sessions.models import Session
from django.utils import timezone

from combats.live import feed
from combats.services import roster
from rpgcombat.asgi import application
from rpgcombat.rules import commands
from tests.services import PATIENCE

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _no_heartbeat(monkeypatch):
    """In a slow test, one would be taken for the next push."""
    monkeypatch.setattr(feed, "HEARTBEAT_SECONDS", 3600)


def cookie_of(browser):
    return "sessionid=" + browser.cookies["sessionid"].value


@pytest.fixture
def cookies(visit, gm, other_gm, player):
    members = {"gm": gm, "other_gm": other_gm, "player": player}
    return {"stranger": ""} | {who: cookie_of(visit(one)) for who, one in members.items()}


@pytest.fixture
def pages(table):
    return {"dashboard": table.url("dashboard"), "player": table.link("Brann"), "log": table.combat.log_url}


@asynccontextmanager
async def socket(page, cookie="", origin="http://localhost:8000", language="en"):
    headers = [(b"host", b"localhost:8000"), (b"origin", origin.encode()), (b"cookie", cookie.encode())]
    connection = WebsocketCommunicator(application, f"{page}socket/?language={language}", headers)
    accepted, _ = await connection.connect(PATIENCE)
    try:
        yield connection if accepted else None
    finally:
        await connection.disconnect(timeout=PATIENCE)


async def push(connection):
    return await connection.receive_json_from(PATIENCE)


@pytest.mark.parametrize("who", ["gm", "other_gm", "player", "stranger"])
async def test_only_its_gm_gets_the_dashboards_socket_and_anyone_the_public_view(pages, cookies, who):
    async with socket(pages["dashboard"], cookies[who]) as connection:
        assert bool(connection) == (who == "gm")
        assert not connection or "45/45" in (await push(connection))["parts"]["roster"]
    for page in (pages["player"], pages["log"]):
        async with socket(page, cookies[who]) as connection:
            roster_html = (await push(connection))["parts"]["roster"]
            assert "Loup A" in roster_html
            assert "45/45" not in roster_html


@pytest.mark.parametrize(
    "origin", ["http://example.org", "http://localhost:8001", "https://localhost:8000", "null", ""]
)
async def test_a_page_of_another_origin_is_refused(pages, cookies, origin):
    async with socket(pages["dashboard"], cookies["gm"], origin) as connection:
        assert connection is None


@pytest.mark.parametrize(
    "page", ["/log/unknown/", "/play/unknown/", "/combats/99999999999999999999/", "/elsewhere/"]
)
async def test_an_unknown_address_is_refused(table, cookies, page):
    async with socket(page, cookies["gm"]) as connection:
        assert connection is None


async def test_a_push_holds_only_what_changed_in_each_viewers_language(table, pages):
    async with socket(pages["log"]) as english, socket(pages["log"], language="fr") as french:
        before = [await push(english), await push(french)]
        await sync(table.declare)("Brann", "wait")
        after = [await push(english), await push(french)]
    assert [list(one["parts"]) for one in after] == [["agenda"], ["agenda"]]
    assert ("has declared" in after[0]["parts"]["agenda"], "a déclaré" in after[1]["parts"]["agenda"]) == (
        True,
        True,
    )
    assert (after[0]["base"], after[0]["revision"]) == (before[0]["revision"], before[0]["revision"] + 1)
    assert [key for key in after[0]["panels"] if after[0]["panels"][key] != before[0]["panels"][key]] == ["3"]
    assert feed._feeds == {}


async def test_a_reserve_pushes_nothing_to_players_and_leaves_no_gap(table, pages, cookies):
    async with socket(pages["log"]) as reader, socket(pages["dashboard"], cookies["gm"]) as gm:
        first, _ = await push(reader), await push(gm)
        await sync(table.improvise)("Assassin", visibility="reserve")
        assert "Assassin" in (await push(gm))["parts"]["roster"]
        await sync(table.decide)(commands.Narrate("Rien ne bouge."))
        second = await push(reader)
    assert (second["revision"], list(second["parts"])) == (first["revision"] + 1, ["round-1"])


async def test_a_failed_announcement_is_caught_by_the_database_check(table, pages, monkeypatch):
    def fail(combat_id):
        raise RuntimeError("No thread can be started")

    monkeypatch.setattr(feed, "CHECK_SECONDS", 0.05)
    monkeypatch.setattr("combats.live.announcements.announce", fail)
    async with socket(pages["log"]) as connection:
        await push(connection)
        await sync(table.resolve)()
        assert (await push(connection))["round"] == 2


async def test_a_failed_rendering_is_tried_again(table, pages, monkeypatch):
    failures = [RuntimeError("The database is away")]

    def flaky(*args):
        if failures:
            raise failures.pop()
        return read(*args)

    read = feed.read
    monkeypatch.setattr(feed, "CHECK_SECONDS", 0.05)
    monkeypatch.setattr(feed, "read", flaky)
    async with socket(pages["log"]) as connection:
        assert (await push(connection))["round"] == 1
    assert not failures


async def test_a_push_too_large_only_tells_the_page_to_fetch(table, pages, monkeypatch):
    monkeypatch.setattr(feed, "MAX_PUSH_BYTES", 100)
    async with socket(pages["log"]) as connection:
        assert list(await push(connection)) == ["revision"]


async def test_a_replaced_link_and_a_removed_co_gm_lose_their_sockets(table, pages, cookies, other_gm):
    await sync(table.configure)(co_gms=[other_gm])
    async with socket(pages["player"]) as player, socket(pages["dashboard"], cookies["other_gm"]) as co_gm:
        await asyncio.gather(push(player), push(co_gm))
        await sync(table.configure)(co_gms=[])
        assert await co_gm.receive_output(PATIENCE) == {"type": "websocket.close", "code": feed.WITHDRAWN}
        await push(player)
        await sync(lambda: roster.replace_link(table.combat, table.by_gm, 3))()
        assert await player.receive_output(PATIENCE) == {"type": "websocket.close", "code": feed.WITHDRAWN}


def sign_out(browser, elsewhere):
    browser.post("/sign-out/")


def change_password(browser, elsewhere):
    elsewhere.post("/account/", dict.fromkeys(["new_password1", "new_password2"], "un très bon secret"))


def expire(browser, elsewhere):
    Session.objects.filter(pk=browser.cookies["sessionid"].value).update(expire_date=timezone.now())


@pytest.mark.parametrize("end", [sign_out, change_password, expire])
async def test_a_dashboard_gets_nothing_more_once_its_session_has_ended(table, pages, visit, gm, end):
    browser, elsewhere = await sync(visit)(gm), await sync(visit)(gm)
    async with socket(pages["dashboard"], cookie_of(browser)) as ended:
        await push(ended)
        await sync(end)(browser, elsewhere)
        async with socket(pages["dashboard"], cookie_of(elsewhere)) as kept:
            await sync(table.improvise)("Assassin", visibility="reserve")
            assert await ended.receive_output(PATIENCE) == {"type": "websocket.close", "code": feed.WITHDRAWN}
            assert "roster" in (await push(kept))["parts"]


async def test_the_public_gets_its_push_then_the_dashboard_then_the_writer_its_answer(
    table, pages, cookies, monkeypatch
):
    async def noted(viewer, message):
        order.append("dashboard" if viewer.audience.gm else "public")

    order = []
    # Only the writer may wake the feed. A refresh that the commit came in the middle of has no order.
    monkeypatch.setattr(feed, "CHECK_SECONDS", 3600)
    monkeypatch.setattr("combats.live.announcements._listen", asyncio.Event().wait)
    async with socket(pages["dashboard"], cookies["gm"]) as gm, socket(pages["log"]) as reader:
        await asyncio.gather(push(gm), push(reader))
        (only,) = feed._feeds.values()
        await only.wake()  # it is idle after this
        monkeypatch.setattr("combats.live.announcements.GRACE_SECONDS", PATIENCE)
        monkeypatch.setattr("combats.live.consumer.Socket.push", noted)
        await sync(table.resolve, thread_sensitive=False)()
        assert order == ["public", "dashboard"]
