"""Finds posts in plain text: a date is a header, and its author is named in it or near it."""

import re
from collections import Counter
from itertools import pairwise

from .posts import RE, Authors, Line, Post, Tells, Zone, date_in, poster_in, visible


def posts_in(lines: list[Line], authors: Authors, tells: Tells) -> list[Post]:
    texts = [visible(line.text) for line in lines]
    headers = _headers(lines, texts, authors, tells)
    spans = [range(start + 1, end) for start, end in pairwise([-1, *headers, len(lines)])]
    spans[0], outside = spans[0][-20:], spans[0]
    frame = _frame(texts, spans, authors, tells)
    names = [next((at for at in span if _heads_a_profile(texts, at, authors)), None) for span in spans]
    # A page starts with a profile if profiles come before their dates, and ends with one if they come after.
    profile = {_key(texts[at]) for name in filter(None, names) for at in range(name, name + 6) if at in frame}
    first, last = (
        len(profile & {_key(texts[at]) for at in spans[end]}) + (names[end] is not None) for end in (0, -1)
    )
    above = first >= last
    dated_below = (
        above and any(tells(texts[at]) for at in spans[0]) and not any(tells(texts[at]) for at in spans[-1])
    )
    posts = [Post([lines[at] for at in outside if at not in spans[0] or not dated_below], headed=False)]
    for number, poster in enumerate(headers.values(), 1):
        span, name = spans[number - above], names[number - above]
        if (
            name is not None
            and not authors(poster)
            and (not poster or abs(name + 1 - spans[number].start) < 2)
        ):
            poster = RE["around_a_name"].sub("", texts[name])
        if name is not None and authors(RE["around_a_name"].sub("", texts[name])) == authors(poster):
            closes = not dated_below and (
                above or any(tells(texts[at]) or texts[at][-1:] == "." for at in range(span.start, name))
            )
            fields = [
                at for at in range(name, min(name + 5, span.stop)) if RE["profile_field"].match(texts[at])
            ]
            for at in range(name, span.stop if closes else max([name, *fields]) + 1):
                lines[at].zone = Zone.MARGIN
        posts.append(Post(_message(lines, spans[number - dated_below], frame), poster, authors(poster)))
    return posts


def _message(lines: list[Line], span: range, frame: set[int]) -> list[Line]:
    """Without the frame, but for what ends a message, since a signature may follow."""
    begun = next((at for at in span if at not in frame and lines[at].zone != Zone.MARGIN), span.stop)
    return [
        lines[at]
        for at in span
        if at not in frame
        or (
            at > begun + 1
            and RE["end_of_message"].match(lines[at].text)
            and not RE["profile_field"].match(lines[at].text)
        )
        or (at > begun and not lines[at].text.strip("_-"))
    ]


def _key(text: str) -> str:
    """The same for a field whatever its value."""
    return re.sub(
        r"(?i)re ?: |:.*|[\W\d]",
        "",
        RE["date"].sub("", text[:100]) if len(text) > 5 and date_in(text) else text[:100],
    )


def _headers(lines: list[Line], texts: list[str], authors: Authors, tells: Tells) -> dict[int, str]:
    """By line, the name in it. Unknown words may stand with a date if they recur, or beside a name."""
    listed = -1
    cells = {}
    for at, text in enumerate(texts):
        dated = date_in(text) and not RE["stamp"].match(text)
        if RE["topic_list"].match(text) or (dated and at <= listed):
            listed = at + 2  # the latest topics, with a date and a name every line or two
        if at <= listed:
            lines[at].zone = Zone.MARGIN
        elif dated:
            cells[at] = [visible(cell) for cell in lines[at].text[:1000].split("\t")]
    keys = {at: _key(" ".join(cell for cell in row if not authors(cell))) for at, row in cells.items()}
    recurring, headers = Counter(keys.values()), {}
    for at, row in cells.items():
        poster, named = poster_in(texts[at], authors), next(filter(authors, row), "")
        likely = named or recurring[keys[at]] > 1 or any(map(authors, texts[max(at - 2, 0) : at + 2]))
        is_text = (
            RE["any_field"].match(RE["date"].sub("", texts[at])) or tells(texts[at]) or texts[at][-1] in ".!?"
        )
        # A date alone may be that of a quote, or of a profile's field.
        is_a_value = at and (
            RE["quote_opener"].fullmatch(texts[at - 1]) or RE["profile_field"].fullmatch(texts[at - 1])
        )
        if poster or (not is_a_value and (poster == "" or (likely and not is_text))):
            headers[at] = poster or named
    return headers


def _frame(texts: list[str], spans: list[range], authors: Authors, tells: Tells) -> set[int]:
    """The lines that nearly every post has, and the fields and names that follow them."""
    counts = Counter(key for span in spans for key in {_key(texts[at]) for at in span})
    frame: set[int] = set()
    for at in (at for span in spans for at in span):
        text = texts[at]
        recurs = counts[_key(text)] >= max(2, 0.7 * (len(spans) - 1)) and text[-1:] not in ".!»"
        follows = at - 1 in frame and RE["any_field"].match(text) and not RE["quote_opener"].match(text)
        is_a_value = authors(text) and frame.intersection((at - 1, at - 2))
        is_said = tells(text) or RE["label"].match(text) or RE["quote_opener"].match(text)
        if RE["profile_field"].match(text) or ((recurs or follows or is_a_value) and not is_said):
            frame.add(at)
    return frame


def _heads_a_profile(texts: list[str], at: int, authors: Authors) -> bool:
    """After a label or a figure, a name is a partner's or a second account's."""
    above = ["", "", *texts[max(at - 2, 0) : at]]
    is_a_value = above[-1].endswith((":", " by", " par")) or (above[-2].isdigit() and above[-1].isalpha())
    is_alone = len(texts[at]) < 60 and not re.search(r"[.!]$|[,*]", texts[at])
    return is_alone and not is_a_value and bool(authors(RE["around_a_name"].sub("", texts[at])))
