"""Takes BBCode, Markdown and the engine's own lines off a post, and notes what they said of each line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from .posts import RE, Authors, PastedLine, Post, Zone, is_our_first_line, visible

_SPACED = re.compile(r"(?<!\S)(?:[^\W\d] ){3,}[^\W\d](?!\S)")


def clean(post: Post, earlier: set[str], authors: Authors) -> None:
    """`earlier` holds the lines of the posts before, which this one may quote."""
    openers = (RE["quote_opener"].match(one.text) or RE["quote_tag"].search(one.text) for one in post.lines)
    post.quoted = frozenset(one for opener in openers if opener for one in authors(opener[1] or ""))
    unmarked = [one for one in map(_without_styles, _without_blocks(post.lines)) if one.text]
    lines = list(_without_quotes(unmarked))
    quoted = [authors(opener[1] or "") for line in lines if (opener := RE["quote_opener"].match(line.text))]
    post.quotes_a_player = bool(quoted) and all(one and one != post.fighters for one in quoted)
    post.lines = list(_own_words(lines, earlier))
    below = [*post.lines[1:], PastedLine("", Zone.MARGIN)]
    post.closed_spoiler = any(map(_is_a_closed_spoiler, post.lines, below))


def _is_a_closed_spoiler(line: PastedLine, below: PastedLine) -> bool:
    titled = RE["spoiler_title"].match(line.text) or (line.zone == Zone.SPOILER and line.text.endswith(":"))
    return bool(titled) and line.zone != Zone.MARGIN and below.zone not in (line.zone, Zone.BOX, Zone.SPOILER)


def _without_blocks(lines: list[PastedLine]) -> list[PastedLine]:
    """Cuts lines at BBCode's block tags, and leaves out what is quoted from someone."""
    found: list[PastedLine] = []
    quotes: list[tuple[int, bool]] = []  # where each open quote starts, and whether it names an author
    in_spoiler, doubted = False, 0
    for line in lines:
        text, *rest = RE["block_tag"].split(RE["unsaid"].sub(" ", line.text), 2000)
        links = line.links + RE["address"].findall(line.text)
        for closing, tag, value, piece in [("", "", "", text), *zip(*[iter(rest)] * 4, strict=True)]:
            is_quote = tag.lower() in ("quote", "citation")
            if tag.lower() in ("spoiler", "sblock", "hide", "ooc", "hrp"):
                in_spoiler = not closing
                found += [PastedLine(value.strip(' "') + ":", Zone.SPOILER)] if value else []
            elif is_quote and not closing:
                quotes.append((len(found), bool(value) and not RE["label"].match(value)))
            elif is_quote and quotes:
                start, named = quotes.pop()
                found[start:] = [] if named or quotes else _moved(found[start:], Zone.BOX)
            elif is_quote:
                found[doubted:], doubted = _moved(found[doubted:], Zone.MAYBE_QUOTED), len(found)
            zone = Zone.SPOILER if in_spoiler and line.zone == Zone.MESSAGE else line.zone
            if piece.strip():
                found.append(PastedLine(f"• {piece}" if tag == "*" else piece, zone, line.bold, links))
    start = quotes[0][0] if quotes else len(found)
    return found[:start] + _moved(found[start:], Zone.MAYBE_QUOTED)


def _moved(lines: list[PastedLine], zone: Zone) -> list[PastedLine]:
    return [line if line.zone == Zone.MARGIN else replace(line, zone=zone) for line in lines]


def _without_styles(line: PastedLine) -> PastedLine:
    bold = [*line.bold, *(tag or stars for tag, stars in RE["bold"].findall(line.text))]
    # In this order: a zero-width space is what keeps a name such as "[b]" from being a tag.
    text = visible(_SPACED.sub(lambda word: word[0].replace(" ", ""), RE["inline_tag"].sub("", line.text)))
    text = text[stamp.end() :] if (stamp := RE["stamp"].match(text)) else text
    if text.startswith("> ") and line.zone == Zone.MESSAGE:
        line, text = replace(line, zone=Zone.BOX), text[2:]
    return replace(line, text=text, bold=[visible(RE["inline_tag"].sub("", one[:500])) for one in bold[:20]])


def _without_quotes(lines: list[PastedLine]) -> Iterator[PastedLine]:
    """A box is a quote if "NAME wrote:" or "NAME:" opens it, or the first stands just above it."""
    runs = [list(run) for _boxed, run in groupby(lines, lambda line: line.zone == Zone.BOX)]
    for run, box in pairwise(runs):
        if box[0].zone == Zone.BOX and RE["quote_opener"].fullmatch(run[-1].text):
            box.insert(0, replace(run.pop(), zone=Zone.BOX))
    for first, *rest in filter(None, runs):
        is_no_name = RE["label"].match(first.text) or RE["not_a_message"].match(first.text)
        names_someone = (first.text.endswith(":") and not is_no_name) or RE["quote_opener"].match(first.text)
        if first.zone != Zone.BOX or not names_someone:
            yield from (first, *rest)


def _own_words(lines: list[PastedLine], earlier: set[str]) -> Iterator[PastedLine]:
    zone, recognised, ours = None, False, _within_our_posts(lines)
    for line in lines:
        if line in ours and zone is None:  # its narration may quote someone, and the quote ends with it
            yield line
            continue
        if zone == Zone.MAYBE_QUOTED and line.text in earlier:
            recognised = True
            continue
        zone, recognised = None if recognised else zone, False
        if edit := RE["edit"].match(line.text):  # people add one below their own signature
            zone, line.text = None if zone == Zone.MARGIN else zone, f"EDIT : {line.text[edit.end() :]}"
        elif opener := RE["quote_opener"].match(line.text):
            zone, line.text = zone or Zone.MAYBE_QUOTED, line.text[opener.end() :]
        elif line.zone == Zone.MESSAGE and RE["end_of_message"].match(line.text):
            zone = Zone.MARGIN
        if line.text and not RE["not_a_message"].match(line.text):
            yield from _moved([line], zone or line.zone)


def _within_our_posts(lines: list[PastedLine]) -> set[PastedLine]:
    """Those between a first line of ours and the last line that goes with it."""
    found, start = set[PastedLine](), None
    for at, line in enumerate(lines):
        if RE["mark"].fullmatch(line.text):
            found.update(lines[start:at] if start else ())
            start = None
        elif is_our_first_line(line):
            start = at + 1
    return found
