import asyncio
from types import SimpleNamespace

from asgiref.sync import sync_to_async

from combats.live import announcements
from tests.servers import PATIENCE


async def test_a_writer_does_not_wait_for_a_layer_that_hangs(monkeypatch):
    thawed, sent = asyncio.Event(), asyncio.Queue()

    async def group_send(group, message):
        await thawed.wait()
        await sent.put(message["combat"])

    monkeypatch.setattr(announcements, "PATIENCE_SECONDS", None)
    monkeypatch.setattr(announcements, "get_channel_layer", lambda: SimpleNamespace(group_send=group_send))
    async with asyncio.timeout(PATIENCE):
        await sync_to_async(announcements.announce)(12)
        thawed.set()
        assert await sent.get() == 12
