"""The browsers that have subscribed to Web Push. A cookie tells which one is asking."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from ..models.notices import Contact, Destination, Notice
from . import contacts
from .contacts import Holder

COOKIE = "notices"
MOST_BROWSERS = 10
"""For one link or account. One more takes the place of the oldest."""


def everywhere() -> QuerySet[Destination]:
    return Destination.objects.filter(service=Destination.Service.PUSH)


def _asking(request: HttpRequest) -> QuerySet[Destination]:
    cookie = request.COOKIES.get(COOKIE, "")
    return (
        everywhere().filter(cookie=cookie) if cookie.isascii() and cookie.isalnum() else everywhere().none()
    )


def contacts_of(request: HttpRequest) -> list[Contact]:
    """Those of the browser that is asking."""
    if COOKIE not in request.COOKIES:
        return []
    return contacts.in_force(Contact.objects.filter(browser__in=_asking(request)))


@transaction.atomic
def subscribe(request: HttpRequest, holders: Sequence[Holder], address: str, **details: str) -> Destination:
    """The browser keeps what it follows and its notices, even if it has been given a new address."""
    keys = {name: details[name] for name in ("public_key", "auth_secret")}
    # The address alone, which the push service knows too, gives no right to what a row follows.
    everywhere().filter(address=address).exclude(**keys).delete()
    browser, _created = Destination.objects.update_or_create(
        service=Destination.Service.PUSH, address=address, defaults=details
    )
    former = _asking(request).exclude(pk=browser.pk)
    Contact.objects.filter(browser__in=former).update(browser=browser)
    unknown = Notice.objects.filter(destination__in=former).exclude(key__in=browser.notices.values("key"))
    unknown.update(destination=browser)
    former.delete()
    contacts.of(holders).filter(browser=browser).delete()
    Contact.objects.bulk_create(contacts.new(holder, browser=browser) for holder in holders)
    for holder in holders:
        newest_first = contacts.of([holder]).exclude(browser=None).order_by("-pk")
        for oldest in newest_first[MOST_BROWSERS:]:
            oldest.delete()
            everywhere().filter(pk=oldest.browser_id or 0).exclude(contacts__isnull=False).delete()
    return browser


def unsubscribe(request: HttpRequest | None, **signal: object) -> None:
    """All that the browser follows. Signing out does this too, since the device may be shared."""
    if request and COOKIE in request.COOKIES:
        _asking(request).delete()


def forget_link(request: HttpRequest, token: str) -> None:
    """The browser no longer follows that link, nor the seats that it leads to."""
    held = Q(link__token=token) | Q(seat__token=token) | Q(seat__character__player_link__token=token)
    if token.isascii() and token.isalnum():
        Contact.objects.filter(held, browser__in=_asking(request)).delete()
