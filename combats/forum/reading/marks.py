"""Finds our own posts by their last line, and keeps what counts for the present round."""

import re
from dataclasses import dataclass

from .posts import BODY, MARGIN, MAYBE_QUOTED, QUOTED, Line, Post

_SWORDS = r"(?:⚔|:crossed\\?_swords:)"
_START = re.compile(rf"[#*_ ]{{0,9}}{_SWORDS}")
_MARK = re.compile(
    rf"(?:{_SWORDS}|[\W_])*+rpgcombat ?[·•] ?(?:(?:fin du tour|end of round) (?P<round>\d{{1,6}})"
    r"|(?P<opening>ouverture|opening)|tour \d+ en cours|round \d+ under way|rappel|reminder|correction"
    rf"|fin du combat|end of the combat)(?:{_SWORDS}|[\W_])*+",
    re.IGNORECASE,
)


@dataclass
class Page:
    posts: list[Post]
    after_round: int | None = None
    """The round whose results these posts follow: 0 for the opening post, None if the page has neither."""
    unsure_before: int = 0
    """So many posts precede results that may only be quoted, and so may be of an earlier round."""
    overshot: bool = False
    """A post of ours had no visible start, so players' lines may have been left out with it."""


def present_part(posts: list[Post]) -> Page:
    page = Page([])
    for post in posts:
        lines, post.lines, start, quote_ended = post.lines, [], 0, False
        page.posts.append(post)
        for line in lines:
            if mark := _MARK.fullmatch(line.text):
                _leave_out(page, post, start, mark, line)
                start, quote_ended = len(post.lines), True
            else:
                # A quote of our post ends with it.
                quote_ended &= line.zone != QUOTED
                line.zone = BODY if quote_ended and line.zone == MAYBE_QUOTED else line.zone
                post.lines.append(line)
    return page


def _leave_out(page: Page, post: Post, start: int, mark: re.Match[str], line: Line) -> None:
    starts = [n for n in range(start, len(post.lines)) if _START.match(post.lines[n].text)]
    played = 0 if mark["opening"] else int(mark["round"]) if mark["round"] else None
    if played is not None and line.zone in (BODY, MARGIN):
        page.posts, page.after_round, page.unsure_before, page.overshot = [post], played, 0, False
        post.lines.clear()
    else:
        # With no header to go by, a player's own line may start with swords too.
        page.overshot |= not starts and not post.headed and len(post.lines) > start
        del post.lines[starts[0 if post.headed else -1] if starts else start :]
        if played is not None and (page.after_round is None or played > page.after_round):
            page.after_round, page.unsure_before = played, len(page.posts) - 1
    if line.zone not in (QUOTED, MAYBE_QUOTED):
        # Its spoiler holds the dice, and whoever posts results speaks as the GM.
        post.spoiler, post.fighters = False, frozenset()
