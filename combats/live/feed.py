"""One combat's viewers in this process, and the task that keeps them up to date."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import cache
from typing import Protocol

import msgspec
from channels.db import database_sync_to_async
from django.db import InterfaceError, OperationalError
from msgspec.structs import replace

from ..audiences.fragments import Snapshot
from . import announcements
from .readings import Audience, read

logger = logging.getLogger(__name__)

CHECK_SECONDS = 3.0
HEARTBEAT_SECONDS = 15.0
MAX_PUSH_BYTES = 512 * 1024  # the server drops a socket that is 1 MiB behind
WITHDRAWN = 4403


class Viewer(Protocol):
    audience: Audience
    admitted_by: str
    """A GM's session key, a fighter's token or the log's slug."""

    async def push(self, message: str) -> None: ...

    async def close(self, code: int) -> None: ...


_feeds: dict[int, "Feed"] = {}


def watch(combat_id: int, viewer: Viewer) -> None:
    if combat_id not in _feeds:
        _feeds[combat_id] = Feed(combat_id)
    _feeds[combat_id].newcomers.add(viewer)
    _feeds[combat_id].wake()


def leave(combat_id: int, viewer: Viewer) -> None:
    if feed := _feeds.get(combat_id):
        feed.newcomers.discard(viewer)
        feed.viewers.discard(viewer)
        if not feed.viewers and not feed.newcomers:
            _feeds.pop(combat_id).stop()


def _message(snapshot: Snapshot) -> str:
    encoded = msgspec.json.encode(snapshot)
    if len(encoded) > MAX_PUSH_BYTES:
        encoded = msgspec.json.encode({"revision": snapshot.revision})  # the page then fetches the rest
    return encoded.decode()


class Feed:
    def __init__(self, combat_id: int) -> None:
        self.combat_id = combat_id
        self.viewers: set[Viewer] = set()
        self.newcomers: set[Viewer] = set()
        self._woken = asyncio.Event()
        self._refreshed = asyncio.Future[None]()
        self._shown: dict[Audience, Snapshot] = {}
        self._last_heartbeat = time.monotonic()
        self._task = asyncio.create_task(self._run())
        announcements.follow(combat_id, self.wake)

    def wake(self) -> asyncio.Future[None]:
        self._woken.set()
        return self._refreshed

    def stop(self) -> None:
        announcements.unfollow(self.combat_id)
        self._task.cancel()

    async def _run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(CHECK_SECONDS):
                    await self._woken.wait()
            self._woken.clear()
            refreshed, self._refreshed = self._refreshed, asyncio.Future()
            try:
                await self._refresh()
            except (OperationalError, InterfaceError) as error:
                logger.warning("Combat %s: the database does not answer (%s).", self.combat_id, error)
            except Exception:
                logger.exception("Combat %s: could not update its viewers; will try again", self.combat_id)
            refreshed.set_result(None)

    async def _refresh(self) -> None:
        """The public first: it never waits while the dashboard is drawn."""
        beat = time.monotonic() - self._last_heartbeat > HEARTBEAT_SECONDS
        everyone = self.viewers | self.newcomers
        audiences = {viewer.audience for viewer in everyone}
        self._shown = {audience: shown for audience, shown in self._shown.items() if audience in audiences}
        for gm in (False, True):
            if watching := [viewer for viewer in everyone if viewer.audience.gm == gm]:
                await self._update(watching, beat=beat)
        if beat:
            self._last_heartbeat = time.monotonic()

    async def _update(self, watching: list[Viewer], *, beat: bool) -> None:
        before = {audience: self._shown.get(audience) for audience in {one.audience for one in watching}}
        revisions = {audience: shown.revision if shown else None for audience, shown in before.items()}
        passes = {viewer.admitted_by for viewer in watching}
        reading = await database_sync_to_async(read)(self.combat_id, revisions, passes)
        self._shown |= reading.snapshots
        change = cache(lambda audience: self._change(before[audience], self._shown[audience], beat=beat))
        whole = cache(lambda audience: _message(self._shown[audience]))
        for viewer in watching:
            if viewer.admitted_by not in reading.passes:
                self.viewers.discard(viewer)
                self.newcomers.discard(viewer)
                await viewer.close(WITHDRAWN)
            elif viewer in self.newcomers:
                self.newcomers.remove(viewer)
                self.viewers.add(viewer)
                await viewer.push(whole(viewer.audience))
            elif viewer in self.viewers and (message := change(viewer.audience)):
                await viewer.push(message)

    @staticmethod
    def _change(before: Snapshot | None, now: Snapshot, *, beat: bool) -> str:
        """The parts that differ; or, now and then, a sign of life."""
        if before is now or before is None:
            return f'{{"revision": {now.revision}}}' if beat else ""
        return _message(
            replace(
                now,
                base=before.revision,
                parts={key: html for key, html in now.parts.items() if before.parts.get(key) != html},
            )
        )
