"""Cuts a page into posts, and finds who wrote each and which lines may not be their own words."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from . import headers, markup

Authors = Callable[[str], frozenset[int]]
"""The fighters that go by a name."""

BODY, MARGIN, QUOTED, MAYBE_QUOTED = "body", "margin", "quoted", "maybe_quoted"
_PROFILE_LINES = 60


@dataclass(slots=True)
class Line:
    text: str
    zone: str = BODY
    """`MARGIN` is a signature, a profile or the page around. Plain text shows where a quote starts (`QUOTED`)
    but not where it ends (`MAYBE_QUOTED`)."""
    quoted: frozenset[int] = frozenset()
    """The fighters of whoever is quoted."""


@dataclass(slots=True)
class Post:
    headed: bool = False
    poster: str = ""
    fighters: frozenset[int] = frozenset()
    lines: list[Line] = field(default_factory=list)
    spoiler: bool = False


def posts_in(lines: list[str], authors: Authors) -> list[Post]:
    posts = []
    post, body = Post(), list[str]()
    for index, line in enumerate(lines):
        if stamp := headers.STAMP.match(line):
            body.append(line[stamp.end() :])
            continue
        header = headers.header_in(line)
        if not header or (header.only_if_known and not authors(header.name)) or _is_a_value(line, body):
            body.append(line)
            continue
        name = header.name or _take_author(body, authors)
        if not name and headers.is_date(line):
            name = next((below for below in lines[index + 1 : index + 2] if authors(below)), "")
        posts.append(_filled(post, body, authors))
        post, body = Post(True, name, authors(name)), []
    return [*posts, _filled(post, body, authors)]


def _is_a_value(line: str, above: list[str]) -> bool:
    """The date of a quote, or of a profile's field."""
    if not above or not (headers.QUOTE_OPENER.fullmatch(above[-1]) or headers.PROFILE.fullmatch(above[-1])):
        return False
    return headers.is_date(line)


def _take_author(above: list[str], authors: Authors) -> str:
    """The name in the profile that ends these lines, if it is a fighter's. The profile is taken off them."""
    start = max(len(above) - _PROFILE_LINES, 0)
    start = max((n + 1 for n in range(start, len(above)) if headers.FOOTER.match(above[n])), default=start)
    fields = [n for n in range(start, len(above)) if headers.PROFILE.match(above[n])]
    end = fields[0] if fields else len(above)
    # The name heads the profile: further down, it is a partner's or a second account's.
    places = [
        n
        for n in range(max(start, end - 6), end)
        if authors(above[n]) and not (n and above[n - 1].endswith(":")) and _is_profile(above[n + 1 : end])
    ]
    counts = Counter(authors(above[n]) for n in places).most_common(2)
    if not counts or (len(counts) > 1 and counts[0][1] == counts[1][1]):
        return ""
    first = next(n for n in places if authors(above[n]) == counts[0][0])
    name = above[first]
    del above[first:]
    return name


def _is_profile(lines: list[str]) -> bool:
    return not any(len(line) > 100 or "→" in line or "->" in line for line in lines)


def _filled(post: Post, body: list[str], authors: Authors) -> Post:
    zone, quoted, settled = BODY, frozenset[int](), 0
    for text in body:
        if opener := headers.QUOTE_OPENER.match(text):
            zone = zone if zone == MARGIN else QUOTED
            quoted, text = authors(opener[1] or ""), text[opener.end() :]
        if text == markup.QUOTE_UNOPENED:
            for line in post.lines[settled:]:
                line.zone = MAYBE_QUOTED if line.zone == BODY else line.zone
            settled = len(post.lines)
        elif text == markup.QUOTE_UNCLOSED:
            zone, quoted = zone if zone == MARGIN else QUOTED, frozenset()
        elif text == markup.QUOTE_CUT:
            zone = BODY if zone == QUOTED else zone
        elif text == markup.SPOILER or headers.SPOILER_TITLE.match(text):
            post.spoiler |= zone != MARGIN
            post.lines += [Line(text, zone, quoted)] if text != markup.SPOILER and text[-1] != ":" else []
        elif _ends_the_words(text):
            zone = MARGIN
        elif text and not _is_the_engines(text):
            post.lines.append(Line(text, zone, quoted))
            zone = MAYBE_QUOTED if zone == QUOTED else zone
    return post


def _ends_the_words(text: str) -> bool:
    patterns = (headers.SIGNATURE_RULE, headers.FOOTER, headers.PROFILE)
    return text == markup.SIGNATURE or any(pattern.match(text) for pattern in patterns)


def _is_the_engines(text: str) -> bool:
    return bool(headers.EDIT_NOTE.match(text) or headers.TOPIC_TITLE.match(text) or headers.is_date(text))
