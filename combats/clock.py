"""Plays on the combats whose deadline has passed. Each `rpgcombat serve` runs it.

It keeps nothing: the database says what is due, and the combat's lock lets one worker play it.
"""

import asyncio
import logging
from collections.abc import Callable

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from .models import Combat
from .services import timing
from .services.locked import DeclinedError

logger = logging.getLogger(__name__)

_failing: set[int] = set()
"""Combats whose fault has been logged."""


async def run() -> None:
    await asyncio.gather(repeat(play_overdue))


async def repeat(job: Callable[[], object]) -> None:
    """Each job has its own thread, so that none waits for another, and no page for any."""
    while True:
        try:
            await database_sync_to_async(job, thread_sensitive=False)()
        except (OperationalError, InterfaceError) as error:
            logger.warning("The clock cannot use the database (%s). It will try again.", error)
        except Exception:
            logger.exception("The clock failed. It will try again.")
        await asyncio.sleep(settings.CLOCK_SECONDS)


def play_overdue() -> None:
    due = Combat.objects.filter(ended_at=None, on_the_clock=True, deadline__lte=timezone.now())
    for combat in due.order_by("deadline"):
        try:
            timing.pass_deadline(combat)
        except (OperationalError, InterfaceError):
            raise
        except Exception as error:  # one combat must not stop the others
            was_played = isinstance(error, DeclinedError) and error.code in ("not_due", "ended")
            if not was_played and combat.pk not in _failing:
                _failing.add(combat.pk)
                logger.exception("Combat %s could not be played on at its deadline.", combat.pk)
