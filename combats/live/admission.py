"""Which combat a socket may follow, if any. The feed checks again before each push."""

import asyncio

from channels.db import database_sync_to_async

from ..access import session_runs
from ..models import Combat

_looking_up: dict[tuple[str, str], asyncio.Task[int | None]] = {}


async def as_gm(session_key: str, pk: int) -> int | None:
    return pk if await database_sync_to_async(session_runs)(session_key, pk) else None


async def by_link(slug: str, token: str) -> int | None:
    """A crowd that comes back to one log after a restart shares one query."""
    key = slug, token
    if key not in _looking_up:
        _looking_up[key] = asyncio.create_task(database_sync_to_async(_combat_at)(slug, token))
        _looking_up[key].add_done_callback(lambda _: _looking_up.pop(key))
    return await asyncio.shield(_looking_up[key])


def _combat_at(slug: str, token: str) -> int | None:
    if token:
        combats = Combat.objects.filter(seats__token=token, seats__for_player=True)
    else:
        combats = Combat.objects.filter(slug=slug, draft=False)
    return combats.values_list("pk", flat=True).first()
