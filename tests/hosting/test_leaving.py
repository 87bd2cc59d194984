"""Whatever becomes of a request, PostgreSQL's pool gets its connection back."""

import socket
from contextlib import ExitStack, contextmanager

import psycopg
from websockets.sync.client import connect

from tests import rigged
from tests.servers import PATIENCE

from .visitors import GM, query, socket_of, wait_until

POOL = 10
BLOCKED = "FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


@contextmanager
def slow_steps(site):
    """Whatever reads a step waits, and holds its connection meanwhile."""
    with psycopg.connect(site.env["DATABASE_URL"]) as holder:
        holder.execute("LOCK TABLE combats_step")
        yield


def wait_for_blocked(site, count):
    wait_until(lambda: query(site, f"SELECT count(*) {BLOCKED}") == [(count,)])


def begin(gm, path, body=None):
    """Sends a request, and reads nothing."""
    cookies = "; ".join(f"{name}={value}" for name, value in gm.cookies.items())
    head = (
        f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: localhost\r\nCookie: {cookies}\r\n"
        f"X-CSRFToken: {gm.cookies['csrftoken']}\r\nPress-Id: 1\r\nContent-Length: {len(body or '')}\r\n"
        "Content-Type: application/x-www-form-urlencoded\r\n\r\n"
    )
    visitor = socket.create_connection(("127.0.0.1", gm.site.port), PATIENCE)
    visitor.sendall((head + (body or "")).encode())
    return visitor


def assert_the_pool_is_whole(gm):
    with ExitStack() as stack:
        with slow_steps(gm.site):
            visitors = [stack.enter_context(begin(gm, gm.pages["log"])) for _ in range(POOL)]
            wait_for_blocked(gm.site, POOL)
        assert {visitor.recv(12) for visitor in visitors} == {b"HTTP/1.1 200"}


def test_no_visitor_and_no_error_keeps_a_connection(new_site):
    site = new_site("postgresql", demo=True)
    site.env["PGOPTIONS"] = "-c lock_timeout=1h"  # or a request would give up on `slow_steps` after 20 s
    gm = GM(site)
    site.start(rig=rigged.impatient_daphne)
    gm.sign_in()
    log, revision = gm.pages["log"], gm.revision

    with slow_steps(site):
        leavers = [begin(gm, path) for path in (log + "dice/", log + "export.json", rigged.STREAM)]
        leavers.append(begin(gm, gm.pages["gm"] + "resolve/", f"revision={revision}"))
        with connect(**socket_of(site, log)):
            wait_for_blocked(site, len(leavers) + 1)
        for visitor in leavers:
            visitor.close()
        sweeps = site.output.count(rigged.SWEPT)
        wait_until(lambda: site.output.count(rigged.SWEPT) > sweeps + 10)
    assert_the_pool_is_whole(gm)
    gm.look()
    assert gm.revision == revision  # the round of a GM who left was rolled back
    assert "HTTP/1.1> took too long" not in site.output
    assert "Traceback" not in site.output

    assert [gm.ask(path).status for path in ("/nowhere/", "/log/0/", "/combats/999/")] == [404, 404, 403]
    assert_the_pool_is_whole(gm)

    with slow_steps(site), begin(gm, rigged.STREAM):
        wait_for_blocked(site, 1)
        query(site, f"SELECT pg_cancel_backend(pid) {BLOCKED}")
        wait_until(lambda: "canceling statement" in site.output)
    assert_the_pool_is_whole(gm)


def test_those_who_wait_for_an_export_or_read_slowly_hold_nothing(new_site):
    site = new_site("postgresql", demo=True)
    gm = GM(site)
    site.start(rig=rigged.slow_exports_and_a_flood)
    with begin(gm, rigged.FLOOD):
        wait_until(lambda: "finished" in site.output)
    assert 0 < site.output.count("megabyte") < 50  # the system's own buffers take a few

    gm.sign_in()
    (paused := site.data / rigged.PAUSED).touch()
    with ExitStack() as stack:
        export = gm.pages["log"] + "export.json"
        visitors = [stack.enter_context(begin(gm, export)) for _ in range(2 * POOL)]
        wait_until(lambda: "19 waiting." in site.output)
        gm.look()
        with begin(gm, export):
            wait_until(lambda: "20 waiting." in site.output)
        wait_until(lambda: site.output.endswith("19 waiting.\n"))
        paused.unlink()
        assert {visitor.recv(12) for visitor in visitors} == {b"HTTP/1.1 200"}
    assert site.output.count("exporting") == 1
    assert "Traceback" not in site.output
