"""The Discord webhook of the forum, or of one combat. Each function takes None for the forum."""

import re
from urllib.parse import parse_qs

from django.db.models import F, Q, QuerySet

from ..models import Combat
from ..models.notices import Destination
from . import hosts, news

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


def is_being_tested(webhook: Destination) -> bool:
    return webhook.notices.filter(key=news.test("").key, done=False).exists()
