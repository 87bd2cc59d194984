"""Tells every process that a combat changed. A lost message only delays pages until the next check."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress

from asgiref.sync import async_to_sync
from channels.layers import BaseChannelLayer, get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

GROUP = "combats"
GRACE_SECONDS = 0.1  # the most that a writer waits for the push, and for Redis
PATIENCE_SECONDS = 5.0
PROBE_SECONDS = 3.0
RETRY_SECONDS = 1.0

Wake = Callable[[], asyncio.Future[None]]
"""Its future is done once the viewers have been brought up to date."""

_this_process = secrets.token_hex(8)
_followers: dict[int, Wake] = {}
_listener: asyncio.Task[None] | None = None
_sending: set[asyncio.Task[None]] = set()


def announce(combat_id: int) -> None:
    async_to_sync(_announce)(combat_id)


def announce_on_commit(combat_id: int) -> None:
    # Not a `partial`: if it fails, Django logs its `__qualname__`, and would raise for want of one.
    transaction.on_commit(lambda: announce(combat_id), robust=True)


def follow(combat_id: int, wake: Wake) -> None:
    """Calls `wake` whenever the combat may have changed."""
    global _listener
    _followers[combat_id] = wake
    _listener = _listener or asyncio.create_task(_listen())


def unfollow(combat_id: int) -> None:
    global _listener
    del _followers[combat_id]
    if _listener and not _followers:
        _listener.cancel()
        _listener = None


async def _announce(combat_id: int) -> None:
    """The writer's answer waits, so as not to compete with the push, which is what shows them the result."""
    pushes = _wake(combat_id)  # this process's own viewers never depend on Redis
    task = asyncio.create_task(_send(combat_id))
    _sending.add(task)
    task.add_done_callback(_sending.discard)
    await asyncio.wait([task, *pushes], timeout=GRACE_SECONDS)


async def _send(combat_id: int) -> None:
    message = {"type": "changed", "combat": combat_id, "from": _this_process}
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await get_channel_layer().group_send(GROUP, message)
    except Exception as error:
        logger.warning("Combat %s: could not tell the other workers (%r).", combat_id, error)


def _wake(combat_id: int) -> list[asyncio.Future[None]]:
    return [wake()] if (wake := _followers.get(combat_id)) else []


async def _listen() -> None:
    """One subscription serves all of this process's combats. It is made anew whenever it goes quiet."""
    layer, failing = get_channel_layer(), False
    while True:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await layer.flush()
                channel = await layer.new_channel()
            await _probe(layer, channel, 0)
            if failing:
                logger.warning("Redis answers again.")
            failing = False
            for wake in _followers.values():  # for what was announced meanwhile
                wake()
            while True:
                await _probe(layer, channel, PROBE_SECONDS)
        except Exception as error:
            if not failing:
                cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
                logger.warning("Redis does not answer (%r): other workers' changes will show late.", cause)
            failing = True
            with suppress(Exception):  # or the layer logs a traceback every second
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await layer.flush()
            await asyncio.sleep(RETRY_SECONDS)


async def _probe(layer: BaseChannelLayer, channel: str, delay: float) -> None:
    """Passes announcements on until a message to ourselves comes back: a dead subscription raises nothing."""

    async def ask() -> None:
        await asyncio.sleep(delay)
        await layer.group_add(GROUP, channel)  # again, since a layer lets its groups expire
        await layer.send(channel, {"type": "probe"})

    async with asyncio.timeout(delay + PATIENCE_SECONDS), asyncio.TaskGroup() as tasks:
        tasks.create_task(ask())
        while (message := await layer.receive(channel))["type"] != "probe":
            if message["from"] != _this_process:
                _wake(message["combat"])
