"""Starts the daily backup when it is due, and knows how it went. Each `rpgcombat serve` runs this."""

import asyncio
import logging
import subprocess
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from combats import clock

from .. import children
from . import automatic, daily, drafts, worker

logger = logging.getLogger(__name__)

CHECK_SECONDS = 60
RETRY = timedelta(hours=1)
OLD = timedelta(hours=30)


@dataclass(frozen=True)
class Failure:
    at: datetime
    reason: str


_failure: Failure | None = None
"""In memory, since a disk that took no backup may take no note either. Each worker tries, so each knows."""


@dataclass(frozen=True)
class Status:
    last: daily.Kept | None
    failure: Failure | None
    is_old: bool


def status() -> Status:
    last = next(iter(daily.kept()), None)
    if not settings.DAILY_BACKUPS:
        return Status(last, None, is_old=False)
    is_mended = last and _failure and _failure.at < last.made_at <= timezone.now()  # by another worker
    return Status(last, None if is_mended else _failure, bool(last and timezone.now() - last.made_at > OLD))


async def run() -> None:
    await asyncio.sleep(CHECK_SECONDS)  # after a restart, pages that reconnect come first
    await clock.repeat(check, seconds=CHECK_SECONDS)


async def check() -> None:
    global _failure
    await asyncio.to_thread(drafts.clear_away, automatic.folder())
    if not settings.DAILY_BACKUPS or (_failure and _failure.at <= timezone.now() < _failure.at + RETRY):
        return
    if await clock.in_a_thread(daily.is_due)():
        reason = await _back_up()
        _failure = Failure(timezone.now(), reason) if reason else None
        if reason:
            logger.error("The daily backup failed, and will be tried again in an hour: %s", reason)


async def _back_up() -> str:
    """Why it failed, if it did."""
    try:
        process = children.start(worker.__name__, stderr=subprocess.PIPE)
    except OSError as error:
        return str(error)
    reason: Future[str] = Future()
    reason.set_running_or_notify_cancel()
    # Not asyncio's thread, which a stop would wait for: on a busy machine, the process is slow even to end.
    threading.Thread(target=lambda: reason.set_result(_reason_at_the_end(process)), daemon=True).start()
    try:
        return await asyncio.wrap_future(reason)
    finally:
        process.terminate()  # if the server is stopping


def _reason_at_the_end(process: subprocess.Popen[bytes]) -> str:
    """Its standard input stays open until it has ended, since closing that stops it."""
    assert process.stderr
    with process:
        said = process.stderr.read().decode(errors="replace")
        status = process.wait()
    if status < 0:
        return f"Its process was killed by signal {-status}, perhaps for lack of memory."
    return (said.strip().rpartition("\n")[2] or f"status {status}") if status else ""
