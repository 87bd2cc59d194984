import pytest
from channels.testing import WebsocketCommunicator
from django.test import Client

from rpgcombat import rate_limit
from tests.services import PATIENCE

ADDRESS = "203.0.113.9"


@pytest.fixture(autouse=True)
def clock(settings, monkeypatch):
    settings.RATE_LIMIT, settings.PROXIES = 3, 1
    now = [1000.0]
    monkeypatch.setattr(rate_limit, "monotonic", lambda: now[0])
    return now


def visitor(address=ADDRESS, language="en"):
    return Client(headers={"x-forwarded-for": address, "accept-language": language})


def statuses(client, count, path="/sign-in/"):
    return [client.get(path).status_code for _ in range(count)]


def test_too_many_requests_are_refused_until_the_minute_ends(db, clock, django_assert_num_queries, caplog):
    assert statuses(visitor(), 3) == [200] * 3
    clock[0] += 18
    with django_assert_num_queries(0):
        page = visitor(f"198.51.100.1, {ADDRESS}").get("/sign-in/")
    assert (page.status_code, page["Retry-After"]) == (429, "42")
    assert "<p data-reason>Too many requests have come from your address" in page.text
    assert "default-src 'self'" in page["Content-Security-Policy"]
    assert "Réessayez dans 42 secondes." in visitor(language="fr").get("/").text
    assert caplog.messages == [f"{ADDRESS} reached the limit of 3 requests a minute"]
    clock[0] += 42
    assert statuses(visitor(), 4) == [200, 200, 200, 429]


def test_other_visitors_static_files_and_health_are_spared(db, static_files):
    assert statuses(visitor(), 4)[-1] == 429
    assert statuses(visitor("203.0.113.10"), 1) == [200]
    assert statuses(visitor(), 1, "/static/css/site.css") == statuses(visitor(), 1, "/health/") == [200]


def test_the_machine_itself_is_not_limited(db):
    assert statuses(Client(), 5) == [200] * 5


def test_the_limit_can_be_lifted(db, settings):
    settings.RATE_LIMIT = 0
    assert statuses(visitor(), 5) == [200] * 5


def test_trying_passwords_for_many_pseudonyms_uses_the_allowance_up(db, settings):
    settings.RATE_LIMIT = 60
    tries = [visitor().post("/sign-in/", {"username": f"Nom {n}", "password": "x"}) for n in range(4)]
    assert [page.status_code for page in tries] == [200, 200, 200, 429]


async def test_opening_a_socket_counts():
    async def accept(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})

    async def opens(address):
        headers = [(b"x-forwarded-for", address.encode())]
        socket = WebsocketCommunicator(rate_limit.limit_sockets(accept), "/", headers)
        socket.scope["client"] = ["127.0.0.1", 50000]
        return (await socket.connect(PATIENCE))[0]

    assert [await opens(ADDRESS) for _ in range(4)] == [True, True, True, False]
    assert await opens("203.0.113.10")
