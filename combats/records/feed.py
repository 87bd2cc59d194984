"""The log as an Atom feed: what players see of its last rounds, in the forum's language."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from django.contrib.syndication.views import Feed
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation
from django.utils.cache import get_conditional_response, patch_cache_control
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html_join
from django.utils.http import quote_etag
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from rpgcombat.community.access import absolute_url
from rpgcombat.community.heavy_work import kept
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.styled.html import in_a_feed

from ..access import combat_logged_at
from ..audiences import log
from ..audiences.scene import Scene
from ..models import PLAYED, StepKind
from ..narration.lines import Line, plain, text_of

MOST_ENTRIES = 10
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    link: str
    html: str
    updated: datetime


@dataclass(frozen=True)
class Channel:
    id: str
    title: str
    author: str
    link: str
    url: str
    entries: list[Entry]


class _LogFeed(Feed):  # type: ignore[type-arg]
    feed_type = Atom1Feed

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Channel:
        scene: Scene = kwargs["scene"]
        combat = scene.combat
        link = absolute_url(request, combat.log_url)
        url = absolute_url(request, reverse("combats:feed", args=[combat.slug]))
        title, author = _legal(combat.title), _legal(forum_of(request).name) or "rpgcombat"
        entries = kept(request, ("feed", scene.identity, link), lambda: _entries(scene, link))
        return Channel(_id(combat.slug), title, author, link, url, entries)

    def feed_guid(self, channel: Channel) -> str:
        return channel.id

    def title(self, channel: Channel) -> str:
        return channel.title

    def author_name(self, channel: Channel) -> str:
        return channel.author

    def link(self, channel: Channel) -> str:
        return channel.link

    def feed_url(self, channel: Channel) -> str:
        return channel.url

    def items(self, channel: Channel) -> list[Entry]:
        return channel.entries

    def item_guid(self, entry: Entry) -> str:
        return entry.id

    def item_title(self, entry: Entry) -> str:
        return entry.title

    def item_link(self, entry: Entry) -> str:
        return entry.link

    def item_description(self, entry: Entry) -> str:
        return entry.html

    def item_updateddate(self, entry: Entry) -> datetime:
        return entry.updated


@require_safe
def atom(request: HttpRequest, slug: str) -> HttpResponse:
    """Readers ask again and again, so one that is up to date gets a 304 before anything is narrated."""
    combat, language = combat_logged_at(slug), forum_of(request).language
    etag = quote_etag(f"{combat.public_revision}-{language}")
    if not (response := get_conditional_response(request, etag)):
        with translation.override(language):
            response = _LogFeed()(request, scene=Scene(combat, gm=False))
    response.headers["ETag"] = etag
    patch_cache_control(response, no_cache=True)
    return response


def _entries(scene: Scene, link: str) -> list[Entry]:
    """Newest first. A round that was undone keeps its entry, so that readers' copies are put right."""
    first = max(scene.state.round - MOST_ENTRIES, 1)
    steps = scene.steps.filter(round_after__gte=first, round__gte=first)
    outline = list(steps.order_by("number").values_list("round", "kind", "created_at"))
    updated = {number: at for number, _kind, at in outline}
    # An opening alone makes no entry: a reader would announce it, and then not the results.
    told = {number for number, kind, _at in outline if kind in (*PLAYED, StepKind.END)}
    numbers = sorted(told, reverse=True)[:MOST_ENTRIES]
    lines = {
        one.number: [line for entry in one.entries if not entry.undone for line in entry.lines]
        for one in (log.rounds(scene, numbers[-1], numbers[0]) if numbers else ())
    }
    return [
        Entry(
            _id(f"{scene.combat.slug}/{number}"),
            _title(scene, number),
            f"{link}?round={number}#round-{number}",
            _html(number, lines.get(number, []) if number <= scene.state.round else []),
            updated[number],
        )
        for number in numbers
    ]


def _title(scene: Scene, number: int) -> str:
    is_last = scene.state.ended and number == scene.state.round
    return _("The end") if is_last else _("Round {round}").format(round=number)


def _html(number: int, lines: list[Line]) -> str:
    void = _("The results of round {round} no longer count.").format(round=number)
    return _legal("".join(map(_paragraphs, lines or [Line(number, text_of(void))])))


def _paragraphs(line: Line) -> str:
    """A GM's styled words come last in their sentence."""
    lead = _("GM's decision") + " · " if line.tone == "decision" else ""
    words = lead + plain([span for span in line.sentence if not span.styled])
    bare = format_html_join("", "<p>{}</p>", ([text] for text in words.splitlines() if text))
    return bare + "".join(in_a_feed(span.styled) for span in line.sentence)


def _id(name: str) -> str:
    """It stays the same if the site moves."""
    return uuid5(NAMESPACE_URL, f"rpgcombat/{name}").urn


def _legal(text: str) -> str:
    """Without the characters that XML forbids, even escaped."""
    return _NOT_XML.sub("", text)
