"""Finds one page of each kind, by following links, dialogs and search boxes from a forum's landmarks."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from django.test import Client
from lxml import html

NOT_PAGES = r"^/(static|link)/|^/admin/.*/history/|\.\w+$|/(export|template|scenario|simulation/.+)/$"
SEARCHED = "or"  # a syllable of one name in two


class Visit(NamedTuple):
    who: str
    address: str
    by_htmx: bool = False

    def __str__(self):
        return f"{self.who:8} {self.address}"


class Readers:
    """Each has a browser."""

    def __init__(self, landmarks):
        self.landmarks = landmarks
        self.browsers = {who: Client() for who in ("stranger", "player", "gm", "staff")}
        for who in ("player", "gm", "staff"):
            self.browsers[who].force_login(getattr(landmarks, who))

    def open(self, visit):
        headers = {"HX-Request": "true"} if visit.by_htmx else {}
        return self.browsers[visit.who].get(visit.address, headers=headers)

    def starts(self, who):
        """The pages below each of these count as kinds of their own."""
        yield "/"
        for corner in self.landmarks.corners.values():
            yield from {
                "stranger": [corner.running.log_url],
                "player": [
                    corner.party[0].get_absolute_url(),
                    corner.party[0].player_link.get_absolute_url(),
                ],
                "gm": [
                    one.get_absolute_url()
                    for one in (
                        corner.running,
                        corner.ended,
                        corner.party[0],
                        corner.monster,
                        corner.encounter,
                    )
                ],
                "staff": [],
            }[who]
        if who == "staff":
            yield f"/members/{self.landmarks.gm.pk}/"

    def walk(self, left_out="^$", *, once=False):
        """Staff leave out what the GM has seen. With `once`, each reader does so for all before."""
        seen = set()
        for who in self.browsers:
            starts = list(self.starts(who))
            seen = seen - {"/"} if once or who == "staff" else set()
            to_visit = [Visit(who, one) for one in starts]
            for visit in to_visit:
                if (kind := _kind(visit.address, starts)) in seen or re.search(left_out, visit.address):
                    continue
                seen.add(kind)
                page = self.open(visit)
                assert page.status_code < 500, visit
                if page.status_code == 302 and page.url.startswith("/"):
                    to_visit.append(visit._replace(address=page.url))
                elif page.status_code == 200 and "html" in page["Content-Type"] and not page.streaming:
                    yield visit
                    to_visit += _leads(visit, page)


def _kind(address, starts):
    """Its address without ids, nor the values of its query unless they choose a system or a list."""
    path, query = urlsplit(address).path, parse_qsl(urlsplit(address).query)
    start = max((one for one in starts if path.startswith(one)), key=len)
    chosen = sorted(f" {key}={value if key in ('system', 'list') else ''}" for key, value in query)
    if path.startswith("/admin/") and query and not re.match("q|list|find-", query[-1][0]):
        return f"{path}, sorted or filtered"
    return start + re.sub(r"[0-9a-f]{32}|\d+", "N", path.removeprefix(start)) + "".join(chosen)


def _leads(visit, response):
    """A page that has a query leads only to other paths, or filters would be combined without end."""
    if not response.content.strip():
        return
    page, here = html.fromstring(response.content.decode()), urlsplit(visit.address)
    found = [(one, False) for one in page.xpath("//a[not(@download or @hx-get)]/@href")]
    found += [(one, True) for one in page.xpath("//@hx-get | //@data-url")]
    found += [(f"?{name}={SEARCHED}", True) for name in page.xpath("//@data-asks")[:1]]  # a picker's
    for form in page.xpath("//form[not(@method='post' or @hx-post)]"):
        if names := form.xpath(".//input[@type='search' or @name='q']/@name"):
            found.append((f"{form.get('action', '')}?{urlencode({names[0]: SEARCHED})}", False))
    for address, by_htmx in found:
        there = urlsplit(urljoin(visit.address, address))
        is_ours = not there.scheme and not re.search(NOT_PAGES, there.path)
        if (
            is_ours
            and not (here.query and there.path == here.path)
            and "_changelist_filters" not in there.query
        ):
            yield Visit(visit.who, there._replace(fragment="").geturl(), by_htmx)
