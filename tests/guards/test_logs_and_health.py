import logging
import sqlite3
from contextlib import closing

import pytest

from combats.models import new_token
from tests.guards.visitor import Visitor
from tests.servers import Server


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "site", postgresql="") as running:
        yield running


def break_database(server):
    with closing(sqlite3.connect(server.data / "rpgcombat.sqlite3")) as database:
        database.execute("ALTER TABLE community_forum RENAME TO gone")


def test_failures_are_logged_without_their_private_links(server):
    demo = server.add_demo()
    paths = [demo["sign_in"], demo["combats"][0]["player"], demo["combats"][0]["log"]]
    visitor = Visitor(server.port)
    assert visitor.post(paths[0]).status == 403
    assert visitor.get(paths[1], {"Host": "other.example"}).status == 400
    assert "Forbidden (CSRF cookie not set.): /link/[private]/" in server.output
    assert "Invalid HTTP_HOST header: 'other.example'" in server.output
    assert "Traceback" not in server.output

    break_database(server)
    assert [visitor.get(path).status for path in paths] == [500] * 3
    assert "Internal Server Error: /play/[private]/\nTraceback" in server.output
    assert not [path for path in paths if path.split("/")[2] in server.output]


def test_other_libraries_messages_and_tracebacks_are_covered():
    token = new_token()
    error = ValueError(f"no route for play/{token[:-3]}")
    message = "Application instance for connection %s took too long"
    details = (f"<WebSocketProtocol path=b'/log/{token}/socket/'>",), (ValueError, error, None)
    record = logging.LogRecord("daphne.server", logging.WARNING, "", 0, message, *details)
    (stderr,) = (handler for handler in logging.getLogger().handlers if handler.name == "stderr")
    assert stderr.format(record).endswith(
        "path=b'/log/[private]/socket/'> took too long\nValueError: no route for play/[private]"
    )


@pytest.mark.parametrize("address", ["/sign-in/", "/link/0123/", "/nowhere/", "/static/css/site.css"])
def test_no_path_is_sent_as_a_referrer(client, db, address):
    assert client.get(address)["Referrer-Policy"] == "strict-origin"


def test_health_follows_the_database_under_any_host_name(server):
    monitor = Visitor(server.port, "http://10.0.0.7")
    answer = monitor.get("/health/")
    assert (answer.status, answer.text, answer.headers["Cache-Control"]) == (200, "ok\n", "no-store")
    break_database(server)
    answer = monitor.get("/health/")
    assert (answer.status, answer.text) == (503, "database unavailable\n")
    assert "The database does not answer: no such table" in server.output
