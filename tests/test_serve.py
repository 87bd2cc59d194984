import re
import signal
import socket
import sqlite3
import sys
from contextlib import closing
from http.client import HTTPConnection
from io import StringIO
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
import pytest
from django.core.management import CommandError, call_command
from websockets import ConnectionClosed

from rpgcombat.management.commands import serve
from tests.hosting.visitors import CSRF, Viewer
from tests.servers import PATIENCE, ROOT, ColdServer, Server

MB = 1024 * 1024
HANDSHAKE = (
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
POST = (
    "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n"
    "Cookie: csrftoken={token}\r\nX-CSRFToken: {token}\r\n\r\n"
)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with ColdServer(tmp_path_factory.mktemp("serve") / "site") as server:
        yield server


def ask(server, path, method="GET", body=None, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as connection:
        connection.request(method, path, body, {name.replace("_", "-"): v for name, v in headers.items()})
        response = connection.getresponse()
        return response.status, response.read().decode()


def connect(server, first_bytes):
    connection = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
    connection.sendall(first_bytes)
    return connection


def test_a_new_site_migrates_and_offers_the_first_account_until_there_is_staff(tmp_path):
    with ColdServer(tmp_path / "new", migrated=False) as server:
        assert f"running at {server.url}/" in server.output
        assert ask(server, urlsplit(server.first_account_url).path)[0] == 200
        assert ask(server, "/static/css/site.css")[0] == 200
        server.run("createsuperuser", "--no-input", "--username", "Zoé")
        assert server.stop() == 0
        server.start()
        assert "/link/" not in server.output
        assert ask(server, "/sign-in/")[0] == 200


def test_private_links_stay_out_of_the_output(running):
    before = running.output
    ask(running, urlsplit(running.first_account_url).path)
    ask(running, "/link/private/")
    ask(running, "/private/")
    assert running.output == before


def test_a_busy_port_gets_a_clear_message_and_no_link(running):
    done = running.run("serve", "--port", str(running.port), check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"Port {running.port} is already in use" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_it_stops_cleanly(tmp_path, how):
    # Started in the background of a script, the tests ignore Ctrl-C, and so would the server.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with (
        ColdServer(tmp_path / "site") as server,
        connect(server, b"GET /sign-in/ HTTP/1.1\r\nHost: localhost\r\n\r\n"),
    ):
        before = server.output
        assert server.stop(how) == 0
        assert server.output == before


@pytest.mark.parametrize("visitor_leaves", [False, True])
def test_it_stops_cleanly_with_a_socket_open_and_a_request_under_way(tmp_path, visitor_leaves):
    with (
        Server(tmp_path / "site", postgresql="", demo=True) as server,
        Viewer(server, server.demo["combats"][0]["log"]) as viewer,
        closing(sqlite3.connect(server.data / "rpgcombat.sqlite3")) as writer,
    ):
        before = server.output
        writer.execute("BEGIN IMMEDIATE")
        sign_in = POST.format(path=server.demo["sign_in"], token=CSRF).encode()
        with connect(server, sign_in) as visitor:  # its view waits for the writer
            assert ask(server, "/sign-in/")[0] == 200  # a later request has had time to end
            if visitor_leaves:
                visitor.close()
            server.process.send_signal(signal.SIGTERM)
            with pytest.raises(ConnectionClosed):
                viewer.sees("what is never sent")
            writer.rollback()
            assert server.process.wait(PATIENCE) == 0
        assert server.output == before


def test_a_connection_with_no_application_does_not_upset_the_shutdown(tmp_path):
    server = ColdServer(tmp_path / "site", migrated=False).start([sys.executable, "-m", "tests.idle_site"])
    try:
        with connect(server, b"GET / HTTP/1.1\r\n"), connect(server, HANDSHAKE) as websocket:
            assert b" 101 " in websocket.recv(1000)
            assert server.stop() == 0
    finally:
        server.stop()
    assert server.output.splitlines()[1:] == ["The application was told to stop."]


def test_a_large_body_is_refused_before_it_is_sent(running):
    head = b"POST / HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
    with connect(running, head % (200 * MB)) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize("chunked", [False, True])
def test_the_body_limit_is_exactly_12_mb(running, chunked):
    def post(size, **headers):
        body = b"x" * size
        return ask(running, "/nowhere/", "POST", iter([body]) if chunked else body, **headers)

    assert post(12 * MB)[0] == 404
    status, page = post(12 * MB + 1, Accept_Language="en")
    assert (status, "the limit is 12 MB" in page) == (413, True)
    assert "12 Mo" in post(30 * MB, Accept_Language="en", Cookie="django_language=fr")[1]


def test_the_public_address_is_printed_and_allowed(tmp_path):
    with ColdServer(tmp_path / "site", {"RPGCOMBAT_URL": "https://Combats.example.org:443/"}) as server:
        assert server.first_account_url.startswith("https://combats.example.org/link/")
        assert ask(server, "/sign-in/", Host="combats.example.org")[0] == 200
        assert ask(server, "/sign-in/", Host="other.example.org")[0] == 400


@pytest.mark.parametrize(
    "url", ["combats.example.org", "https://example.org/combats", "http://[", "http://a:b"]
)
def test_a_bad_public_address_is_explained(tmp_path, url):
    done = ColdServer(tmp_path / "site", {"RPGCOMBAT_URL": url}, migrated=False).run("serve", check=False)
    assert (done.returncode, done.stderr.split(",")[0]) == (
        1,
        "RPGCOMBAT_URL must look like https://combats.example.org",
    )


def test_a_damaged_database_is_explained(tmp_path):
    server = ColdServer(tmp_path / "site", postgresql="")
    (server.data / "rpgcombat.sqlite3").write_text("not a database, " * 100)
    done = server.run("serve", "--port", "0", check=False)
    assert done.stderr.startswith("CommandError: Cannot use the database in")


@pytest.mark.parametrize("option", [("--port", "70000"), ("--port", "eighty"), ("--host", "")])
def test_a_bad_option_is_explained(option):
    with pytest.raises(CommandError, match="is not a"):
        call_command("serve", *option, stdout=StringIO())


@pytest.mark.parametrize(("host", "status"), [("0.0.0.0", 200), ("192.168.1.12", 200), ("127.0.0.1", 400)])
def test_a_phone_gets_in_when_the_site_is_open_to_the_network(visit, db, settings, host, status):
    settings.ALLOWED_HOSTS = serve.allowed_hosts(ip_address(host))
    assert visit().get("/sign-in/", headers={"host": "192.168.1.12:8000"}).status_code == status


def test_the_address_for_a_phone_is_printed_first(db, monkeypatch):
    addresses = ["127.0.0.1", "169.254.0.9", ("fd00::1", 0, 0), "192.168.1.12"]
    adapter = ifaddr.Adapter("eth0", "eth0", [ifaddr.IP(each, 24, "eth0") for each in addresses])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    lines = serve.greeting(ip_address("0.0.0.0"), 8000).splitlines()
    assert lines[:2] == [
        "rpgcombat is running at http://192.168.1.12:8000/",
        "  and at http://127.0.0.1:8000/",
    ]
    assert lines[-1].startswith("http://192.168.1.12:8000/link/")


def test_it_stops_even_if_a_thread_never_ends_and_says_so(tmp_path):
    stuck = "import threading as t; t.Thread(target=t.Event().wait).start()"
    impatient = "from rpgcombat.server import running; running.SHUTDOWN_SECONDS = 0.1"
    code = f"{stuck}; {impatient}; from rpgcombat.cli import main; main()"
    server = ColdServer(tmp_path / "site").start([sys.executable, "-c", code, "serve"])
    assert server.stop() == 1
    assert server.output.endswith("the server was stopped by force.\n")


PUSH_TO_A_CLOSING_SOCKET = """
import asyncio
from rpgcombat.server.running import SiteServer
from rpgcombat.server.sockets import CrowdSocket

server, socket = SiteServer(None, endpoints=["unused"]), CrowdSocket()
server.connections = {socket: {}}
for socket.state in (socket.STATE_CLOSING, socket.STATE_CLOSED):
    asyncio.run(server.handle_reply(socket, {"type": "websocket.send", "text": "news"}))
print("passed over")
"""


def test_a_push_passes_over_a_viewer_who_is_just_leaving(tmp_path):
    site = ColdServer(tmp_path / "site", migrated=False)
    assert "passed over" in site.run("shell", "--command", PUSH_TO_A_CLOSING_SOCKET).stdout


def test_compose_passes_on_every_setting_that_a_host_may_choose():
    documented = re.findall(r"^\| `([A-Z_]+)` \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    passed = re.findall(r"([A-Z_]+): \$\{\1:-", (ROOT / "compose.yaml").read_text())
    assert set(documented) - set(passed) == {"RPGCOMBAT_DATA", "RPGCOMBAT_DEBUG"}
