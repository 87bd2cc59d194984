"""Setting notices up through their pages, and delivering them with no server."""

import asyncio

from django.urls import reverse
from django.utils import timezone

from combats.models.notices import Destination
from combats.notices import delivery

FORUM = reverse("combats:discord")


def deliver():
    """One turn of the clock's job, in this thread."""
    for pk in delivery.due(delivery.AT_ONCE):
        if message := delivery.prepare(pk):
            delivery.record(message, asyncio.run(delivery.send(message)))


def end_the_wait():
    Destination.objects.update(free_at=timezone.now())


def told(inbox):
    """All the text that it has been sent since this was last asked."""
    deliver()
    texts = [one.get("content") or one["body"] for one in inbox.messages]
    inbox.messages.clear()
    return "\n".join(texts)


def connect(browser, service, page=FORUM):
    channel = service.channel()
    assert browser.post(page, {"address": channel.address}).status_code == 302
    return channel


def subscribe(browser, service, token=None):
    phone = service.phone()
    url = reverse("combats:subscribe", args=[token] if token else [])
    assert browser.post(url, phone.fields).status_code == 204
    return phone


def give_id(browser, discord_id, token=None):
    url = reverse("combats:notices", args=[token] if token else [])
    return browser.post(url, {"for": browser.get(url).context["names"], "discord_id": discord_id})
