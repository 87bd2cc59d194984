"""Takes our own posts out of a page, and works out from them which round the other posts are for."""

import re
from dataclasses import dataclass, field, replace

from rpgcombat.community.names import fold

from .posts import RE, PastedLine, Post, Zone, is_our_first_line


@dataclass
class Page:
    """`title`, `slug` and the round that it is `now` are the combat's, as far as they are known."""

    title: str
    slug: str
    now: int | None
    earlier: list[Post] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    """Those after our last results."""
    last_results: int | None = None
    """Their round: 0 for the opening post."""
    other_combat: bool = False
    gms: set[str] = field(default_factory=set)
    overshot: bool = False
    """A post of ours had no visible start, so players' lines may have been left out with it."""
    _round: int | None = None

    def add(self, post: Post) -> None:
        lines: list[PastedLine] = []
        for index, line in enumerate(post.lines):
            if not (mark := RE["mark"].fullmatch(line.text)):
                lines.append(line)
                continue
            ended = int(mark["round"] or 0) if mark["round"] or mark["opening"] else None
            starts = [at for at, one in enumerate(lines) if RE["first_line"].match(one.text)]
            self.overshot |= bool(lines) and not (starts or post.headed) and ended is None
            # With no header to go by, a player's own line may start with swords too. So may our header.
            starts = (
                starts if post.headed else [at for at in starts if is_our_first_line(lines[at])] or starts
            )
            start = starts[0 if post.headed else -1] if starts else 0
            lines, ours = lines[:start], lines[start:]
            if line.zone in (Zone.MESSAGE, Zone.MARGIN) and not self._is_pasted_by_a_player(post, ended):
                # Its spoiler holds the dice, and whoever posts for us speaks as the GM.
                post.closed_spoiler, post.fighters = False, frozenset()
                self.gms.add(post.poster)
                self._keep(post, lines)
                self._note(ours, ended, corrects=bool(mark["correction"]))
                lines = []
            else:
                self._note_quoted(ended, post.lines[index + 1 : index + 100])
        self._keep(post, lines)

    def _is_pasted_by_a_player(self, post: Post, ended: int | None) -> bool:
        is_old = ended is not None and self.last_results is not None and ended <= self.last_results
        return is_old and bool(post.fighters) and post.poster not in self.gms

    def _keep(self, post: Post, lines: list[PastedLine]) -> None:
        if lines or post.fighters:
            self.posts.append(replace(post, lines=lines, round=self.now and self._round))

    def _note(self, ours: list[PastedLine], ended: int | None, *, corrects: bool) -> None:
        was_other, self.other_combat = self.other_combat, self._is_of_another_combat(ours)
        if was_other and not self.other_combat:  # one topic, and an earlier combat
            self.earlier, self.posts, self.last_results, self._round = [], [], None, None
        if self.now and ended is not None and ended == self.last_results:
            # Posted twice, or undone and played again: the posts in between may be for either round.
            self.posts, self._round = [replace(post, round=ended) for post in self.posts], ended + 1
        elif ended is not None:
            self.earlier += [replace(post, round=ended) for post in self.posts]
            self.posts, self.last_results, self._round = [], ended, ended + 1
        elif corrects and self.now and (self._round or 0) > self.now:
            self._round = self.now  # the posts above keep the round that they were written for

    def _note_quoted(self, ended: int | None, below: list[PastedLine]) -> None:
        """A quote of our post ends with it, and shows that the posts above may be older."""
        for line in below:
            line.zone = Zone.MESSAGE if line.zone == Zone.MAYBE_QUOTED else line.zone
        for post in self.posts if ended and self.now and ended > (self.last_results or 0) else ():
            post.round = ended

    def _is_of_another_combat(self, ours: list[PastedLine]) -> bool:
        """The log's address settles it, since a combat can be renamed or duplicated. Plain text has none."""
        slugs = {slug for line in ours for link in line.links for slug in RE["log"].findall(link)}
        if slugs and self.slug:
            return self.slug not in slugs
        first = RE["first_line"].match(ours[0].text) if ours else None
        title = (first and first[1]) or ""
        known, shown = (re.sub(r"[\W_]", "", fold(one)) for one in (self.title, title))
        return bool(known and shown) and shown != (known[: len(shown)] if title.endswith("…") else known)
