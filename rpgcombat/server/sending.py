"""Sends a long answer only as fast as it is read."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from channels.db import aclose_old_connections

STALL_SECONDS = 60
UNSENT_LIMIT = 256 * 1024


def unsent(transport: Any) -> int:
    """The bytes that Twisted holds until the other end has read more."""
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)


async def at_the_readers_pace(request: Any, sending: Awaitable[None]) -> None:
    """Daphne takes an answer as fast as it comes, and keeps in memory all that has not been read."""

    def is_behind() -> bool:
        return request.channel is not None and unsent(request.transport) > UNSENT_LIMIT

    await sending
    if not is_behind():
        return
    await aclose_old_connections()
    try:
        async with asyncio.timeout(STALL_SECONDS):
            while is_behind():
                await asyncio.sleep(0.02)
    except TimeoutError:
        request.transport.abortConnection()
        await asyncio.Future()  # until Django hears of it
