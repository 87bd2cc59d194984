"""Finds posts in plain text: a date is a header, and its author is named in it or near it."""

import re
from collections import Counter
from itertools import pairwise

from .posts import RE, Authors, PastedLine, Post, Tells, Zone, date_in, poster_in, visible


class PlainPage:
    """Lines are given by their index. A span is the lines between two headers."""

    def __init__(self, lines: list[PastedLine], authors: Authors, tells: Tells) -> None:
        self.lines, self.authors, self.tells = lines, authors, tells
        self.texts = [visible(line.text) for line in lines]
        self.headers = self._headers()
        self.spans = [range(start + 1, end) for start, end in pairwise([-1, *self.headers, len(lines)])]
        self.spans[0] = self.spans[0][-20:]  # the rest is the site's own header
        self.frame = self._frame()
        self.names = [next(filter(self._heads_a_profile, span), None) for span in self.spans]

    def posts(self) -> list[Post]:
        profile_first = self._profile_lines(0) >= self._profile_lines(-1)
        date_last = profile_first and self._starts_with_a_whole_post()
        posts = [Post(self.lines[: self.spans[0].start if date_last else self.spans[0].stop], headed=False)]
        for below, poster in enumerate(self.headers.values(), 1):
            profile = below - 1 if profile_first else below
            name = self.names[profile]
            # "Chevalier — 21:04", under a name, gives only a rank.
            if name is not None and not self.authors(poster):
                is_adjacent = abs(name + 1 - self.spans[below].start) < 2
                poster = self._name_at(name) if is_adjacent or not poster else poster
            if name is not None and self.authors(self._name_at(name)) == self.authors(poster):
                self._set_aside(name, self.spans[profile], ends_span=profile_first and not date_last)
            message = self._message(self.spans[below - 1 if date_last else below])
            posts.append(Post(message, poster, self.authors(poster)))
        return posts

    def _dated(self) -> list[int]:
        """Without the list of the latest topics, which has a date and a name every line or two."""
        dated, listed_until = [], -1
        for at, text in enumerate(self.texts):
            has_date = date_in(text) and not RE["stamp"].match(text)
            if RE["topic_list"].match(text) or (has_date and at <= listed_until):
                listed_until = at + 2
            if at <= listed_until:
                self.lines[at].zone = Zone.MARGIN
            elif has_date:
                dated.append(at)
        return dated

    def _headers(self) -> dict[int, str]:
        """Each with the name in it. Unknown words may stand with a date if they recur, or beside a name."""
        cells = {at: list(map(visible, self.lines[at].text[:1000].split("\t"))) for at in self._dated()}
        keys = {at: _key(" ".join(one for one in row if not self.authors(one))) for at, row in cells.items()}
        recurring, headers = Counter(keys.values()), {}
        for at, row in cells.items():
            text, above = self.texts[at], self.texts[at - 1] if at else ""
            poster, named = poster_in(text, self.authors), next(filter(self.authors, row), "")
            by_a_name = named or any(map(self.authors, self.texts[max(at - 2, 0) : at + 2]))
            is_prose = (
                self.tells(text) or text[-1] in ".!?" or RE["any_field"].match(RE["date"].sub("", text))
            )
            is_a_value = RE["quote_opener"].fullmatch(above) or RE["profile_field"].fullmatch(above)
            is_likely = poster == "" or ((by_a_name or recurring[keys[at]] > 1) and not is_prose)
            if poster or (is_likely and not is_a_value):
                headers[at] = poster or named
        return headers

    def _frame(self) -> set[int]:
        """The lines that nearly every post has, and the fields and names that follow them."""
        counts = Counter(key for span in self.spans for key in {_key(self.texts[at]) for at in span})
        frame: set[int] = set()
        for at, text in ((at, self.texts[at]) for span in self.spans for at in span):
            recurs = counts[_key(text)] >= max(2, 0.7 * len(self.headers)) and text[-1:] not in ".!»"
            is_a_field = at - 1 in frame and RE["any_field"].match(text)
            is_a_value = self.authors(text) and frame.intersection((at - 1, at - 2))
            is_said = self.tells(text) or RE["label"].match(text) or RE["quote_opener"].match(text)
            if RE["profile_field"].match(text) or ((recurs or is_a_field or is_a_value) and not is_said):
                frame.add(at)
        return frame

    def _name_at(self, at: int) -> str:
        return RE["around_a_name"].sub("", self.texts[at])

    def _heads_a_profile(self, at: int) -> bool:
        """After a label or a figure, a name is a partner's. Before a colon, it opens a quote."""
        *_, earlier, above = ["", "", *self.texts[max(at - 2, 0) : at]]
        is_a_value = above.endswith((":", " by", " par")) or (earlier.isdigit() and above.isalpha())
        is_alone = len(self.texts[at]) < 60 and not re.search(r"[.!:]$|[,*]", self.texts[at])
        return is_alone and not is_a_value and bool(self.authors(self._name_at(at)))

    def _profile_lines(self, span: int) -> int:
        """A page starts with a profile if profiles come before their dates, and ends with one otherwise."""
        under_names = (at for name in filter(None, self.names) for at in range(name, name + 6))
        usual = {_key(self.texts[at]) for at in under_names if at in self.frame}
        return len(usual & {_key(self.texts[at]) for at in self.spans[span]}) + (self.names[span] is not None)

    def _starts_with_a_whole_post(self) -> bool:
        """Whether a profile and then a message come before the first date, and no message after the last."""
        first, last = ([at for at in self.spans[end] if self.tells(self.texts[at])] for end in (0, -1))
        profile = self.frame.intersection(self.spans[0])
        is_unsigned = not any(self.headers.values())
        return bool(first and profile) and min(profile) < first[0] and not last and is_unsigned

    def _set_aside(self, name: int, span: range, *, ends_span: bool) -> None:
        """A profile runs from its name to its known fields or, under a message, to the next header."""
        above = self.texts[span.start : name]
        ends_span |= any(self.tells(text) or text.endswith(".") for text in above)
        fields = [at for at in range(name, span.stop)[:5] if RE["profile_field"].match(self.texts[at])]
        for line in self.lines[name : span.stop if ends_span else max([name, *fields]) + 1]:
            line.zone = Zone.MARGIN

    def _message(self, span: range) -> list[PastedLine]:
        """Without the frame, except what ends a message, since a signature may follow."""
        own = {at for at in span if at not in self.frame}
        begun = min((at for at in own if self.lines[at].zone != Zone.MARGIN), default=span.stop)
        ends = (at for at in range(begun + 1, span.stop) if RE["end_of_message"].match(self.texts[at]))
        own.update(ends)
        return [self.lines[at] for at in sorted(own) if not RE["profile_field"].match(self.texts[at])]


def _key(text: str) -> str:
    """The same for a field whatever its value."""
    undated = RE["date"].sub("", text) if len(text) > 5 and date_in(text) else text[:100]
    return re.sub(r"(?i)re ?: |:.*|[\W\d]", "", undated)
