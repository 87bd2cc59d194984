"""Finds posts in HTML by what repeats: siblings that each hold a date at the same place.

No class name is needed. The usual ones only tip the balance.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import accumulate, pairwise

from .html import Element, HtmlLine
from .posts import RE, Authors, PastedLine, Post, Tells, Zone, date_in, poster_in

Roots = list[Element]
"""The elements of one post, which are siblings."""
Path = tuple[str, ...]
"""Where something stands in its post. It is the same in each post of a page."""
Placed = list[tuple[HtmlLine, Path]]


def posts_in(lines: list[HtmlLine], authors: Authors, tells: Tells) -> list[Post]:
    """Nothing if it finds no structure."""
    dates = {line: at for line in lines if (at := _date_in(line))}
    weights = {line: _weight(line, tells) / (5 if line in dates else 1) for line in lines}
    found = _repeated(list(dates.values())[-1000:], list(accumulate(weights.values(), initial=0)))
    found = found or _alone(lines, dates, weights, authors)
    placed = [_placed(roots, lines) for roots in found]
    message = _message_path(placed, weights)
    frames = [[line for line, path in post if path[: len(message)] != message] for post in placed]
    names = [_names(frame, len(roots[0].path), authors) for frame, roots in zip(frames, found, strict=True)]
    posters = _posters(names)
    if not (message and any(posters)):
        return []
    # A selection may start in the middle of a post.
    posts = [Post(_margin(lines[: found[0][0].start]), headed=False)]
    for post, frame, poster in zip(placed, frames, posters, strict=True):
        own: list[PastedLine] = [line for line, path in post if path[: len(message)] == message]
        posts.append(Post(own + _margin(frame), poster, authors(poster)))
    return posts


def _margin(lines: list[HtmlLine]) -> list[PastedLine]:
    return [replace(one, zone=Zone.MARGIN) for one in lines if any(at.link is None for _, at in one.pieces)]


def _date_in(line: HtmlLine) -> Element | None:
    own = line.zone == Zone.MESSAGE and not RE["not_a_header"].match(line.text[:200])
    return next((at for text, at in line.pieces[:20] if own and len(text) < 150 and date_in(text)), None)


def _weight(line: HtmlLine, tells: Tells) -> float:
    """How much it looks like part of a message. A list of the latest topics is nearly all links."""
    prose = sum(len(text) for text, at in line.pieces if at.link is None and line.zone != Zone.BOX)
    weight = min(prose, 200) / (5 if RE["any_field"].match(line.text) else 1)
    return weight + 200 * bool(tells(line.text)) if prose > 5 else 0


def _repeated(dates: list[Element], sums: list[float]) -> list[Roots]:
    repeats: dict[tuple[Element, str, Path], dict[Element, None]] = defaultdict(dict)
    for date in dates:
        for element, parent in pairwise(date.lineage()):
            repeats[parent, element.tag, tuple(filter(None, date.path[len(element.path) :]))][element] = None
    candidates = dict.fromkeys(tuple(anchors) for anchors in repeats.values() if len(anchors) > 1)
    groups = [_with_neighbours(anchors) for anchors in sorted(candidates, key=len)[-20:]]
    weights = [sums[group[-1][-1].stop] - sums[group[0][0].start] for group in groups]
    least = max(weights, default=0) * 0.6
    worded = (one for one, weight in zip(groups, weights, strict=True) if weight > max(least, 20 * len(one)))
    return max(worded, key=lambda group: (len(group), len(group[0][0].path)), default=[])


def _with_neighbours(anchors: tuple[Element, ...]) -> list[Roots]:
    """Some themes spread a post over several siblings, only one of which has the date."""
    siblings, wanted = (anchors[0].parent or anchors[0]).children, set(anchors)
    places = [index for index, one in enumerate(siblings) if one in wanted]
    # A row with no class is told by its first cell.
    shapes = [(one.tag, one.path[-1] or tuple(it.path[-1] for it in one.children[:1])) for one in siblings]
    (first, second), lead, end = places[:2], 0, places[-1] + 1
    for back in range(1, min(first + 1, second - first)):
        if not shapes[first] != shapes[first - back] == shapes[second - back]:
            break
        lead = back
    usual = set(shapes[first : places[-1]])
    while end < len(shapes) and shapes[end] in usual:
        end += 1
    starts = [first - lead, *(max(place - lead, before + 1) for before, place in pairwise(places))]
    return [siblings[start:stop] for start, stop in pairwise([*starts, end])]


def _alone(
    lines: list[HtmlLine], dates: dict[HtmlLine, Element], weights: dict[HtmlLine, float], authors: Authors
) -> list[Roots]:
    """With one post on the page, nothing repeats: it is what holds the best line, a date and a name."""
    best = max(lines, key=weights.__getitem__, default=None)
    for element in list(best.pieces[0][1].lineage())[1:-1] if best else ():
        inside = lines[element.start : element.stop][:300]
        dated = [line for line in inside if line in dates]
        if dated and any(authors(text) for line in inside for text, _at in line.pieces[:5]):
            if sum(bool(poster_in(line.text, authors)) for line in dated) > 1:
                return []  # several posts, with no element around each
            # Some themes set the first post apart from the next, which is built like it.
            own = dates[dated[0]].path[len(element.path) :]
            alike = (one for one in dates.values() if one.path[len(one.path) - len(own) :] == own)
            twins = dict.fromkeys(list(one.lineage())[len(own)] for one in alike)
            return [one.children for one in twins if one.kind == element.kind and one.children]
    return []


def _placed(roots: Roots, lines: list[HtmlLine]) -> Placed:
    """Each line with the rank of its root, then the path of the block that holds it."""
    placed = []
    for rank, root in enumerate(one for one in roots if one.stop > one.start):
        for line in lines[root.start : root.stop]:
            blocks = (one for one in line.pieces[0][1].lineage() if RE["block"].match(one.kind))
            block = next((one for one in blocks if one.zone == root.zone), root)
            head = "0" if root.tag == "li" else str(rank)  # a list's items are all alike, as on Discord
            placed.append((line, (head, *filter(None, block.path[len(root.path) :]))))
    return placed


def _message_path(posts: list[Placed], weights: dict[HtmlLine, float]) -> Path:
    """Of the places that nearly every post has, the one that holds the most of what is written only once."""
    places = ({path[:end] for _line, path in post for end in range(len(path) + 1)} for post in posts)
    seen = Counter(place for some in places for place in some)
    texts = Counter(line.text for post in posts for line, _path in post)
    scores: dict[Path, float] = defaultdict(float)
    for line, path in (pair for post in posts for pair in post if pair[0].zone != Zone.MARGIN):
        while path and seen[path] < len(posts) - len(posts) // 6:
            path = path[:-1]
        hint = 2 if RE["message_hint"].search("".join(path[-1:])) else 1
        scores[path] += hint * weights[line] / texts[line.text] ** 2
    # A signature comes after its message, and may speak of the fight too.
    most = max(scores.values(), default=0)
    return next((path for path, score in scores.items() if score > most * 0.45), ())


def _posters(found: list[dict[Path, tuple[int, str]]]) -> list[str]:
    """A profile may also name a partner or a second account, so each place is judged over the whole page."""
    by_path: dict[Path, list[tuple[int, str]]] = defaultdict(list)
    for path, named in (pair for names in found for pair in names.items()):
        by_path[path].append(named)
    # A rank is the same under every name.
    scores = {
        path: (len(named) == len(found), sum(score for score, _name in named))
        for path, named in by_path.items()
        if 2 * len(named) >= len(found) and max(named)[0] > (2 if len(named) > 1 == len(set(named)) else 0)
    }
    best = (max(filter(scores.__contains__, names), key=scores.__getitem__, default=()) for names in found)
    return [names.get(path, (0, ""))[1] for names, path in zip(found, best, strict=True)]


def _names(frame: list[HtmlLine], depth: int, authors: Authors) -> dict[Path, tuple[int, str]]:
    """At each place outside the message, how likely its text is to be the author's name, and that text."""
    names: dict[Path, tuple[int, str]] = {}
    labelled = False
    for line in (line for line in frame[:80] + frame[80:][-40:] if line.zone == Zone.MESSAGE):
        if poster := poster_in(" ".join(text for text, _at in line.pieces), authors):
            names.setdefault(("header",), (2 + 3 * bool(authors(poster)), poster))
        for text, at in line.pieces[:20]:
            name, path = text.strip("@,»·•—- "), ("", *filter(None, at.path[depth:]))
            hints = RE["author_hint"].search(" ".join(at.path[-3:])), RE["profile_link"].search(at.link or "")
            score = 3 * bool(authors(name)) + sum(map(bool, hints))
            if name[:1].isalnum() and len(name) <= 60 and not (labelled or ":" in name or date_in(name)):
                names[path] = (score, name) if score > names.get(path, (-1,))[0] else names[path]
            # What follows a label is its value, such as a partner's name.
            is_a_word = len(text) > 2 and text[-1].isalpha() and not date_in(text)
            leads = text is not line.pieces[-1][0] and not RE["before_a_name"].search(text)
            labelled = text.endswith(":") or at.tag == "dt" or (is_a_word and leads)
    return names
