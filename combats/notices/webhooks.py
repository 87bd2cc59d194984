"""The Discord webhook of the forum, or of one combat. Each function takes None for the forum."""

import re
from urllib.parse import parse_qs

from django.db.models import F, Q, QuerySet

from rpgcombat.community.models import Member

from ..models import Combat
from ..models.notices import Destination, Failure
from . import hosts, news

MANY_FAILURES = 8
"""In a row, which takes ten minutes. Fewer may be a passing trouble."""

_PASTED = re.compile(
    r"(?P<origin>.+?)/api(?:/v[0-9]+)?/webhooks/(?P<id>[0-9]{1,20})/(?P<token>[\w-]{1,200})"
    r"(?:/github|/slack)?/?(?:\?(?P<query>.*))?",
    re.ASCII,
)
_DISCORD = re.compile(
    r"(?:https?://)?(?:(?:ptb|canary|www)\.)?discord(?:app)?\.com", re.IGNORECASE | re.ASCII
)


def read_address(pasted: str) -> str:
    """The address to call. Nothing, if it is not a webhook's on a host that we may call."""
    found = _PASTED.fullmatch(re.sub(r"[\s\u200b]", "", pasted).strip("<>\"'`"))
    if not found:
        return ""
    origin = hosts.DISCORD if _DISCORD.fullmatch(found["origin"]) else found["origin"]
    address = f"{origin}/api/webhooks/{found['id']}/{found['token']}"
    if thread := parse_qs(found["query"] or "").get("thread_id"):
        if not re.fullmatch(r"[0-9]{1,20}", thread[0]):
            return ""
        address += f"?thread_id={thread[0]}"
    return address if hosts.is_discord(address) and hosts.origin_of(address) == origin else ""


def number_of(webhook: Destination) -> str:
    """The part of its address that is no secret."""
    return webhook.address.split("/")[5]


def everywhere() -> QuerySet[Destination]:
    return Destination.objects.filter(service=Destination.Service.DISCORD)


def own(combat: Combat | None) -> Destination | None:
    return everywhere().filter(combat=combat).first()


def serving(combat: Combat | None) -> Destination | None:
    """The forum's never takes over from one that is gone, whose channel may have been private."""
    both = everywhere().filter(Q(combat=combat) | Q(combat=None))
    webhook = both.order_by(F("combat").asc(nulls_last=True)).first()
    return None if webhook and webhook.is_gone else webhook


def broken_for(member: Member) -> QuerySet[Destination]:
    """Those that do not deliver, and that this member can replace."""
    theirs = Q(combat__in=Combat.objects.run_by(member).filter(ended_at=None))
    if member.is_staff:
        theirs |= Q(combat=None)
    lasting = Q(failure__in=(Failure.GONE, Failure.NOT_ALLOWED, Failure.REJECTED), failures__gt=0)
    return everywhere().filter(theirs, lasting | Q(failures__gte=MANY_FAILURES))


def is_being_tested(webhook: Destination) -> bool:
    return not webhook.is_gone and webhook.notices.filter(key=news.test("").key, done=False).exists()
