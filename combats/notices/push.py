"""News as one notification in one browser. Only it can decrypt that, so it may hold a private link."""

import json
import time
from collections.abc import Sequence
from urllib.parse import urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from django.utils.http import urlsafe_base64_decode
from py_vapid import Vapid02

from ..models.notices import Destination
from . import contacts, hosts, vapid
from .calling import Call
from .news import News, Reader
from .outbox import LIFETIME

LONGEST = 3993
TOKEN_SECONDS = 12 * 3600


class Browser:
    def __init__(self, row: Destination, site: str, forum_name: str) -> None:
        self.row, self.site, self.forum_name = row, site, forum_name
        # The account first: a GM's browser may also hold the links of other people's characters.
        self.contacts = sorted(contacts.in_force(row.contacts.all()), key=lambda one: not one.member_id)

    def reader_of(self, news: News) -> Reader | None:
        """None if the link or the account that subscribed no longer gives a right to this news."""
        reached = (one for own in self.contacts for one in news.readers if contacts.reaches(own, one))
        return next(reached, None)

    def fits(self, news: Sequence[News]) -> bool:
        return len(self._payload(news)) <= LONGEST

    def call(self, news: Sequence[News]) -> Call:
        row = self.row
        body = http_ece.encrypt(
            self._payload(news),
            private_key=ec.generate_private_key(ec.SECP256R1()),
            dh=urlsafe_base64_decode(row.public_key),
            auth_secret=urlsafe_base64_decode(row.auth_secret),
        )
        claims = {
            "aud": hosts.origin_of(row.address),
            "exp": int(time.time()) + TOKEN_SECONDS,
            "sub": f"https://{urlsplit(self.site).netloc}",
        }
        # Its strict check of `sub` refuses a port.
        headers = Vapid02(vapid.private_key(), conf={"no-strict": True}).sign(claims) | {
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(int(LIFETIME.total_seconds())),
            "Urgency": "high",  # or a phone at rest may hold it back for hours
        }
        return Call(row.address, headers, body)

    def _payload(self, news: Sequence[News]) -> bytes:
        """For `service-worker.js`. A phone shows only the first lines, so what asks to act comes first."""
        news = sorted(news, key=lambda one: not one.name)
        is_one_subject = len({one.public_page for one in news}) == 1
        lines = (
            " — ".join(filter(None, ["" if is_one_subject else one.title, one.name, one.sentence]))
            for one in news
        )
        reader = self.reader_of(news[0])
        assert reader
        notification = {
            "title": news[0].title if is_one_subject else self.forum_name,
            "body": "\n".join(lines),
            "page": reader.page,
            # A notification replaces the one before it that has the same tag.
            "tag": reader.page if is_one_subject else "",
        }
        return json.dumps(notification, ensure_ascii=False).encode()
