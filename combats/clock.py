"""Plays on the combats whose deadline has passed, and sends notices. Each `rpgcombat serve` runs it.

It keeps nothing: the database says what is due, and the combat's lock lets one worker play it.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from rpgcombat.write_failures import LASTING, cause_of

from .models import Combat
from .notices import outbox
from .notices.delivery import Courier
from .services import timing
from .services.locked import DeclinedError, DeletedError

logger = logging.getLogger(__name__)
Job = Callable[[], Awaitable[object]]

_failing: set[int] = set()
"""Combats whose fault has been logged."""


async def run() -> None:
    courier = Courier()
    try:
        await asyncio.gather(
            repeat(in_a_thread(play_overdue)),
            repeat(in_a_thread(partial(outbox.remind, set()))),
            repeat(in_a_thread(outbox.clear_away), seconds=3600),
            repeat(courier.send_due),
        )
    finally:
        courier.stop()


def in_a_thread(job: Callable[[], object]) -> Job:
    """So that no job waits for another, and no page for any."""
    threaded: Job = database_sync_to_async(job, thread_sensitive=False)
    return threaded


async def repeat(job: Job, seconds: int = 0) -> None:
    while True:
        try:
            await job()
        except Exception as error:
            if why := _outage(error):
                logger.warning(
                    "The clock cannot use the database (%s). It will try again.", why, extra=LASTING
                )
            else:
                logger.exception("The clock failed. It will try again.")
        await asyncio.sleep(seconds or settings.CLOCK_SECONDS)


def _outage(error: Exception) -> str:
    """What is wrong with the database, or nothing if the fault is ours."""
    return cause_of(error) or (str(error) if isinstance(error, OperationalError | InterfaceError) else "")


def play_overdue() -> None:
    due = Combat.objects.filter(ended_at=None, on_the_clock=True, deadline__lte=timezone.now())
    for combat in due.order_by("deadline"):
        try:
            timing.pass_deadline(combat)
            _failing.discard(combat.pk)
        except DeletedError:
            continue
        except Exception as error:  # one combat must not stop the others
            if _outage(error):
                raise
            was_played = isinstance(error, DeclinedError) and error.code in ("not_due", "ended")
            if not was_played and combat.pk not in _failing:
                _failing.add(combat.pk)
                logger.exception("Combat %s could not be played on at its deadline.", combat.pk)
