"""Empties the outbox, from the clock. A worker leases a destination, sends it one message, and records that.

No transaction is open while it waits for the other host. If the worker dies, its lease runs out and another
sends the message, perhaps for the second time.
"""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from itertools import chain
from typing import TypeVar

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone, translation

from rpgcombat.community.models import Forum
from rpgcombat.write_failures import cause_of

from ..models import Combat, new_token
from ..models.challenges import Challenge
from ..models.notices import Destination, Failure, Notice
from . import calling, discord, hosts, news, push
from .calling import Call, Outcome
from .outbox import LIFETIME

logger = logging.getLogger(__name__)
T = TypeVar("T")

LEASE = timedelta(seconds=30)
AT_ONCE = 100
FIRST_WAIT_SECONDS = 5
LONGEST_WAIT_SECONDS = 3600
LONGEST_ASKED_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Message:
    destination: Destination
    notices: list[Notice]
    call: Call


class Courier:
    """Each message has its own task, so that a host that hangs delays no other."""

    def __init__(self) -> None:
        self.sending: set[asyncio.Task[None]] = set()
        self._database = asyncio.Lock()
        self._unrecorded: list[tuple[Message, Outcome]] = []

    async def send_due(self) -> None:
        """Returns once the messages are on their way."""
        while self._unrecorded:  # until the database takes these, nothing is sent, so nothing is sent twice
            await self._record(*self._unrecorded.pop())
        for pk in await self._query(partial(due, AT_ONCE - len(self.sending))):
            if message := await self._query(partial(prepare, pk)):
                task = asyncio.create_task(self._send(message))
                self.sending.add(task)
                task.add_done_callback(self.sending.discard)

    def stop(self) -> None:
        for task in self.sending:
            task.cancel()

    async def _send(self, message: Message) -> None:
        try:
            await self._record(message, await send(message))
        except Exception as error:
            if not cause_of(error):  # the lease will run out
                logger.exception("A notice to destination %s failed.", message.destination.pk)

    async def _record(self, message: Message, outcome: Outcome) -> None:
        try:
            await self._query(partial(record, message, outcome))
        except Exception as error:
            if cause_of(error):
                self._unrecorded.append((message, outcome))
            raise

    async def _query(self, work: Callable[[], T]) -> T:
        """One at a time, which leaves the other threads and connections to the pages."""
        async with self._database:
            result: T = await database_sync_to_async(work, thread_sensitive=False)()
            return result


async def send(message: Message) -> Outcome:
    is_webhook = message.destination.service == Destination.Service.DISCORD
    if not (hosts.is_discord if is_webhook else hosts.is_push_service)(message.call.address):
        return Outcome(Failure.NOT_ALLOWED)
    outcome = await calling.post(message.call)
    return Outcome(Failure.GONE, 401) if is_webhook and outcome.status == 401 else outcome  # a wrong token


def due(most: int) -> list[int]:
    waiting = Notice.objects.filter(destination=OuterRef("pk"), done=False)
    free = Destination.objects.filter(Exists(waiting), free_at__lte=timezone.now())
    return list(free.exclude(failure=Failure.GONE).order_by("free_at").values_list("pk", flat=True)[:most])


def prepare(pk: int) -> Message | None:
    """None if another worker has taken the destination, or if there is nothing left to say."""
    now, lease = timezone.now(), new_token()
    Destination.objects.filter(pk=pk, free_at__lte=now).update(free_at=now + LEASE, lease=lease)
    leased = Destination.objects.filter(pk=pk, lease=lease)
    if not (destination := leased.first()):
        return None
    forum = Forum.current()
    with translation.override(destination.language or forum.language), timezone.override(forum.time_zone):
        message = _write(destination, forum)
    if not message:
        leased.update(free_at=now, lease="")
    return message


def _write(destination: Destination, forum: Forum) -> Message | None:
    waiting = {one.key: one for one in destination.notices.filter(done=False).order_by("pk")}
    fresh = [one for one in waiting.values() if one.raised_at > timezone.now() - LIFETIME]
    keys = {one.key for one in fresh}
    concerned = Combat.objects.filter(pk__in={one.combat_id for one in waiting.values()})
    combats = list(concerned.select_related("published", "version__ruleset").order_by("pk"))
    challenges = Challenge.objects.filter(pk__in={one.challenge_id for one in fresh}).order_by("pk")
    found = chain(
        [news.test(forum.name)], *map(news.of_challenge, challenges), *map(news.if_readable, combats)
    )
    true = [one for one in found if one.key in keys]
    told = destination.notices.filter(done=True)
    true = [one for one in true if not one.follows or told.filter(key=one.follows).exists()]
    site = settings.PUBLIC_URL or destination.site
    writer: discord.Channel | push.Browser
    if destination.service == Destination.Service.DISCORD:
        writer = discord.Channel(destination.address, site, true)
    else:
        writer = push.Browser(destination, site, forum.name)
        true = [one for one in true if writer.reader_of(one)]
    _drop([waiting[key] for key in waiting.keys() - {one.key for one in true}], combats)
    if not true:
        return None
    count = 1
    while count < len(true) and writer.fits(true[: count + 1]):
        count += 1
    return Message(destination, [waiting[one.key] for one in true[:count]], writer.call(true[:count]))


def _drop(notices: list[Notice], combats: list[Combat]) -> None:
    """Deleted and not marked as done, since nobody was told: the news may become true again.

    It may just have, so a combat that has changed since it was read keeps its notices for the next time.
    """
    revisions = {one.pk: one.revision for one in combats}
    for combat_id in {one.combat_id for one in notices}:
        with transaction.atomic():
            locked = Combat.objects.filter(pk=combat_id or 0).select_for_update(no_key=True).first()
            if not locked or locked.revision == revisions[locked.pk]:
                Notice.objects.filter(pk__in=[one.pk for one in notices], combat=combat_id).delete()


@transaction.atomic
def record(message: Message, outcome: Outcome) -> None:
    destination, now, failure = message.destination, timezone.now(), outcome.failure
    leased = Destination.objects.filter(pk=destination.pk, lease=destination.lease)
    sent = Notice.objects.filter(pk__in=[one.pk for one in message.notices])
    if not failure:
        leased.update(free_at=now, lease="", failures=0, delivered_at=now)
        sent.update(done=True)
        return
    backoff = min(FIRST_WAIT_SECONDS * 2 ** min(destination.failures, 20), LONGEST_WAIT_SECONDS)
    wait = min(outcome.wait, LONGEST_ASKED_SECONDS) or backoff
    is_ours = leased.update(
        free_at=now + timedelta(seconds=wait),
        lease="",
        failures=destination.failures + 1,
        failure=failure,
        failure_status=outcome.status,
        failed_at=now,
    )
    if not is_ours:  # the address may have been replaced meanwhile
        return
    if not destination.failures:
        logger.warning("A notice to %s failed: %s (status %s).", destination, failure, outcome.status)
    if failure is Failure.GONE and destination.service == Destination.Service.PUSH:
        destination.delete()
    elif failure is Failure.REJECTED:  # it would be again
        sent.update(done=True)
    else:  # whoever pressed the button is waiting for the answer
        sent.filter(key=news.test("").key).update(done=True)
