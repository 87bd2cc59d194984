"""Writes notices, in the transaction that makes their news public. Nothing here calls another host."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from ..models import PLAYED, Combat, Kind, Step, StepKind
from ..models.challenges import Challenge
from ..models.notices import Contact, Destination, Notice
from ..services.authors import GM, Author, Player
from . import contacts, news, webhooks
from .news import News, Topic

REMINDER = timedelta(hours=30)
"""Before a deadline. Those fall at midnight, so this is the evening before the last day."""
RESPITE = timedelta(hours=20)
"""Between being asked to play and being reminded."""
LIFETIME = timedelta(days=3)
"""Of a notice that could not be delivered."""


@dataclass(frozen=True)
class Before:
    """What the public had of a combat when a write began."""

    revision: int
    step: int | None
    round: int
    ended: bool
    paused: bool
    deadline: datetime
    gm_called: bool
    awaits_approval: bool

    @classmethod
    def of(cls, combat: Combat) -> Self:
        shown = combat.published.round_after if combat.published else 1
        return cls(
            revision=combat.public_revision,
            step=combat.published_id,
            round=shown,
            ended=bool(combat.ended_at),
            paused=bool(combat.pause),
            deadline=combat.deadline,
            gm_called=bool(combat.gm_called_at),
            awaits_approval=combat.awaits_approval,
        )


def after_write(combat: Combat, author: Author, before: Before) -> None:
    """A write that the public cannot see raises nothing, so that no notice's timing betrays it."""
    is_public = combat.public_revision != before.revision
    if not is_public or combat.kind == Kind.TRAINING or combat.draft or not Destination.objects.exists():
        return
    now = Before.of(combat)
    # A player who withdraws a declaration knows that it is their turn.
    own_seat = author.seat.pk if isinstance(author, Player) and now.step == before.step else None

    def is_new(one: News) -> bool:
        if before.ended:
            return one.topic is Topic.STAKES and before.awaits_approval
        if one.topic is Topic.ANSWERED:
            return before.gm_called and not isinstance(author, Player)
        if one.topic is Topic.TURN:
            return one.readers[0].seat != own_seat
        return now.round > before.round if one.topic is Topic.RESULTS else one.topic is not Topic.DAY_LEFT

    found = [one for one in news.of_combat(combat) if is_new(one)]
    repeated = {Topic.ANSWERED}  # players may call more than once
    is_moved = isinstance(author, GM) and now.step == before.step and now.deadline != before.deadline
    if not now.paused and (before.paused or is_moved):  # those who are awaited have a new deadline
        repeated |= {Topic.TURN, Topic.DEFENCE}
    keys = [one.key for one in found if one.topic in repeated]
    Notice.objects.filter(combat=combat, key__in=keys, done=True).delete()
    _raise(found, combat=combat, gm_knows=isinstance(author, GM))


def after_challenge(challenge: Challenge) -> None:
    """Call it when one is made or answered."""
    if Destination.objects.exists():
        _raise(list(news.of_challenge(challenge)), challenge=challenge)


def remind(reminded: set[tuple[int, int]]) -> None:
    """A job of the clock. `reminded` spares it from reading a combat again until that has changed."""
    now = timezone.now()
    # Where the GM sets the pace, a question or a new fighter does not start a new wait.
    asking = Step.objects.filter(
        combat=OuterRef("pk"), kind__in=(*PLAYED, StepKind.JOIN, StepKind.OPEN), created_at__gt=now - RESPITE
    )
    closing = Combat.objects.filter(
        Exists(Destination.objects.all()),
        Q(on_the_clock=True) | ~Exists(asking),
        ended_at=None,
        draft=False,
        deadline__range=(now, now + REMINDER),
        waiting_since__lte=now - RESPITE,
        published=F("head"),
    )
    due = set(closing.values_list("pk", "public_revision"))
    reminded &= due
    for pk, revision in due - reminded:
        if combat := closing.filter(pk=pk).first():
            _raise([one for one in news.if_readable(combat) if one.topic is Topic.DAY_LEFT], combat=combat)
        reminded.add((pk, revision))


def _raise(
    found: Sequence[News],
    *,
    combat: Combat | None = None,
    challenge: Challenge | None = None,
    gm_knows: bool = False,
) -> None:
    """With `gm_knows`, news for the combat's own GMs is stored as done, so that no later write sends it."""
    if not found:
        return
    everyone = (reader for one in found for reader in one.readers)
    subscribed = contacts.in_force(contacts.reaching(everyone).exclude(browser=None))
    webhook = webhooks.serving(combat)
    rows = []
    for one in found:
        destinations = {
            contact.browser_id
            for contact in subscribed
            if any(contacts.reaches(contact, reader) for reader in one.readers)
        }
        if webhook and one.readers:
            destinations.add(webhook.pk)
        done = gm_knows and one.topic is Topic.GM
        rows += [
            Notice(destination_id=pk, key=one.key, combat=combat, challenge=challenge, done=done)
            for pk in destinations
            if pk
        ]
    Notice.objects.bulk_create(rows, ignore_conflicts=True)


def clear_away() -> None:
    """A job of the clock. A notice is kept as long as its news could be raised again."""
    long_ago = timezone.now() - LIFETIME
    old = Notice.objects.filter(raised_at__lt=long_ago)
    still_on = Q(combat__isnull=False, combat__ended_at=None, raised_at__gte=F("combat__round_began_at"))
    # The news that closes a challenge goes where that challenge was told.
    followed = Q(challenge__status=Challenge.Status.OPEN) | Q(challenge__closed_at__gte=long_ago)
    old.exclude(still_on | followed, done=True).delete()
    Contact.objects.filter(~Q(proof=F("seat__token")), seat__isnull=False).delete()
    Contact.objects.filter(~Q(proof=F("link__token")), link__isnull=False).delete()
    settled = Combat.objects.filter(ended_at__lt=long_ago, awaits_approval=False)
    Contact.objects.filter(seat__combat__in=settled.exclude(stakes_decision__made_at__gte=long_ago)).delete()
    Destination.objects.filter(service=Destination.Service.PUSH, contacts=None).delete()
