"""A viewer that never reads, and a thousand that come back at once."""

import asyncio
import re
import signal
import socket
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from websockets.asyncio.client import connect

from rpgcombat.management.commands.serve import allow_many_sockets
from tests import rigged
from tests.servers import PATIENCE

from .visitors import GM, Viewer, socket_of

MB = 1024 * 1024
CROWD = 1000

pytestmark = pytest.mark.skipif(not Path("/proc").exists(), reason="THESE TESTS NEED LINUX")


def peak_memory(server):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) * 1024


def deaf_viewer(server, page):
    deaf = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
    deaf.sendall(
        f"GET {page}socket/ HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\nOrigin: {server.url}\r\n"
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
    )
    assert deaf.recv(12) == b"HTTP/1.1 101"
    return deaf


def bytes_until_dropped(deaf):
    total = 0
    with suppress(ConnectionResetError):
        while chunk := deaf.recv(MB):
            total += len(chunk)
    return total


def test_viewers_that_never_read_delay_nobody_and_are_dropped(new_site):
    site = new_site(demo=True)
    gm = GM(site)
    site.start()
    page = gm.sign_in().pages["log"]
    for _ in range(8):
        gm.narrate("&" * 10_000)  # each push holds the whole round: 400 KB, once escaped
    with Viewer(site, page) as reader, ExitStack() as stack:
        deaf = [stack.enter_context(deaf_viewer(site, page)) for _ in range(10)]
        before = peak_memory(site)
        for number in range(50):
            gm.narrate(words := f"Scene {number}.")
            assert reader.sees(words)
        assert peak_memory(site) - before < 150 * MB  # keeping all for them takes 300
        assert all(bytes_until_dropped(one) < 10 * MB for one in deaf)
    assert "Traceback" not in site.output


async def come_at_once(server, page):
    """The server is paused until they have all knocked, and nobody tries twice."""
    server.process.send_signal(signal.SIGSTOP)
    sockets = [socket.create_connection(("127.0.0.1", server.port), PATIENCE) for _ in range(CROWD)]
    server.process.send_signal(signal.SIGCONT)
    return await asyncio.gather(*(connect(**socket_of(server, page), sock=one) for one in sockets))


async def all_see(viewers, words):
    async def sees(viewer):
        while words not in await viewer.recv():
            pass

    async with asyncio.timeout(PATIENCE):
        await asyncio.gather(*map(sees, viewers))


async def test_a_thousand_viewers_reconnect_at_once_after_a_restart(new_site, database):
    allow_many_sockets()
    site = new_site(database, demo=True)
    gm = GM(site)
    site.start(rig=rigged.few_open_files)
    gm.sign_in().narrate("Avant.")
    viewers = await come_at_once(site, gm.pages["log"])
    await all_see(viewers, "Avant.")
    assert await asyncio.to_thread(site.stop) == 0
    assert "Traceback" not in site.output
    await asyncio.gather(*(viewer.wait_closed() for viewer in viewers))

    site.start(rig=rigged.few_open_files)
    gm.narrate("Pendant.")
    viewers = await come_at_once(site, gm.pages["log"])
    await all_see(viewers, "Pendant.")
    gm.narrate("Après.")
    await all_see(viewers, "Après.")
    await asyncio.gather(*(viewer.close() for viewer in viewers))
    assert "Traceback" not in site.output
