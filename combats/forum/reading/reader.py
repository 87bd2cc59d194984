"""Reads a paste: see docs/reading-posts.md. A question is fine; a wrong action read in silence is not."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from .ahead import written_ahead
from .findings.rows import MAX_STRAYS, findings_in
from .page import posts_in
from .page.posts import shorten
from .page.rounds import Page
from .results import Doubt, Finding
from .roster import Roster

MAX_MEGABYTES = 2
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
MAX_CHARACTERS = 80_000
"""Of the present round's posts: several times what a long round takes."""


@dataclass(frozen=True)
class Reading:
    findings: list[Finding]
    """In the order of the posts."""
    warnings: list[str]


def too_large() -> str:
    message = _("This paste is too large: the limit is {limit} MB. Copy only the last posts.")
    return message.format(limit=MAX_MEGABYTES)


def read(paste: str, roster: Roster, *, is_html: bool = False) -> Reading:
    every, cut = posts_in(paste, roster.authors, roster.telling.search, is_html=is_html)
    page = Page(roster.title, roster.slug, roster.round)
    for post in every:
        page.add(post)
    posts = [*written_ahead(page, roster), *page.posts]
    cut |= shorten([line for post in posts for line in post.lines], MAX_CHARACTERS)
    findings = findings_in(posts, roster, page.gms)
    if page.other_combat:
        findings = [replace(one, doubt=Doubt.OTHER_COMBAT, refusal=None) for one in findings]
    warnings = list(_about_rounds(page, roster))
    if page.overshot:
        warnings.append(_("Where one of our own posts starts is unclear, so all above its end was left out."))
    if cut:
        warnings.append(_("This paste is very long, so only its end was read."))
    if sum(not finding.fighter for finding in findings) >= MAX_STRAYS:
        warnings.append(_("Many actions have no known author. Only the last ones are shown."))
    return Reading(findings, warnings)


def _about_rounds(page: Page, roster: Roster) -> Iterator[str]:
    last, now = page.last_results, roster.round
    if page.other_combat:
        text = _("This page is about another combat: our last post on it is not for “{title}”.")
        yield text.format(title=roster.title)
    elif now and last is not None and last != now - 1 and not now <= last <= roster.undone_until:
        if last:
            text = _("The last results on this page are those of round {old}, and we are in round {new}.")
        else:
            text = _("This page has the opening post but no results, and we are in round {new}.")
        yield text.format(old=last, new=now) + " " + _("Copy the topic's last page, or confirm each action.")
    elif last is None and (now or 0) > 1 and sum(post.headed for post in page.posts) > 1:
        yield _("The last results are not on this page. Check that these posts are for this round.")
