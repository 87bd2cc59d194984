"""Reads BBCode into flat runs, each of which knows all its styles, so that no output can leave a tag open.

A tag is markup only if it is on the list, makes sense and is closed. Anything else stays as it was typed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ..markup.document import Quote, Run, merged
from . import options

_TAG = re.compile(
    r"""\[ (?: /(?P<closed>b|i|colou?r|url|quote)
             | (?P<opened>b|i|(?:colou?r|url|quote)
                   (?P<option>[ =](?:"[^"\n]{0,2000}"(?=[] ])|\[\]|[^][\n]){0,2000}+)?)
           ) \]""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


class Passage(NamedTuple):
    """A quotation, or what lies between two. Its runs may hold line breaks."""

    runs: tuple[Run, ...]
    quote: Quote | None = None


Styled = tuple[Passage, ...]


@dataclass(eq=False)
class _Pair:
    name: str
    value: str
    """A colour, an address or an author."""
    start: int
    opens_with: str
    """So that an author or an address shows even with no words of its own."""


def read(text: str) -> Styled:
    """A quotation within another interrupts it."""
    passages: list[Passage] = []
    begun = set()
    for quote, group in groupby(_runs(text), itemgetter(0)):
        runs = _trimmed(merged(run for _quote, run in group))
        if runs or (quote and quote.author and quote not in begun):
            passages.append(Passage(runs, quote))
        begun.add(quote)
    return tuple(passages)


def words(styled: Styled) -> str:
    """With no style. A quotation has its own lines, after its author's name."""
    lines = []
    for runs, quote in styled:
        lines += [quote.author if quote else "", "".join(run.text for run in runs)]
    return "\n".join(filter(None, lines))


def _runs(text: str) -> Iterator[tuple[Quote | None, Run]]:
    in_force: list[_Pair] = []
    at = 0
    for tag, pair in sorted(_paired(text), key=lambda one: one[0].start()):
        yield from _styled(text[at : tag.start()], in_force)
        if tag["opened"]:
            in_force.append(pair)
            yield from _styled(pair.opens_with, in_force)
        else:
            in_force.remove(pair)
        at = tag.end()
    yield from _styled(text[at:], in_force)


def _paired(text: str) -> Iterator[tuple[re.Match[str], _Pair]]:
    """Each name is paired apart from the others, so tags may cross."""
    waiting: dict[str, list[re.Match[str]]] = {}
    for tag in _TAG.finditer(text):
        spelt = tag["closed"] or tag["opened"].removesuffix(tag["option"] or "")
        name = spelt.lower().replace("colour", "color")
        if tag["opened"]:
            waiting.setdefault(name, []).append(tag)
        elif waiting.get(name):
            opening = waiting[name].pop()
            inside = _TAG.sub("", text[opening.end() : tag.start()]).strip()
            if (value := _value(name, opening["option"] or "", inside)) is not None:
                opens_with = {"quote": " ", "url": "" if inside else value}.get(name, "")
                pair = _Pair(name, value, opening.start(), opens_with)
                yield from ((opening, pair), (tag, pair))


def _value(name: str, option: str, inside: str) -> str | None:
    """None if the tag makes no sense."""
    match name:
        case "color":
            return options.colour_in(option)
        case "url":
            return options.web_address(options.value_of(option) or inside)
        case "quote":
            author = options.author_in(option)
            return author if (author or inside) and ("=" in option or not option.strip()) else None
    return ""


def _styled(text: str, in_force: list[_Pair]) -> Iterator[tuple[Quote | None, Run]]:
    innermost = {pair.name: pair for pair in in_force}
    url, colour = (innermost[name].value if name in innermost else "" for name in ("url", "color"))
    quote = Quote(pair.start, pair.value) if (pair := innermost.get("quote")) else None
    run = Run(text, url=url, bold="b" in innermost, italic="i" in innermost, colour=colour)
    yield from ((quote, one) for one in ([run] if url else _linked(run)) if one.text)


def _linked(run: Run) -> Iterator[Run]:
    at = 0
    for found in options.BARE_ADDRESS.finditer(run.text):
        typed = options.without_punctuation(found[0])
        if address := options.web_address(typed):
            yield run._replace(text=run.text[at : found.start()])
            yield run._replace(text=typed, url=address)
            at = found.start() + len(typed)
    yield run._replace(text=run.text[at:])


def _trimmed(runs: list[Run]) -> tuple[Run, ...]:
    """A quotation is set apart already, so the blank lines around it go."""
    worded = [at for at, run in enumerate(runs) if run.text.strip()]
    if not worded:
        return ()
    runs = runs[worded[0] : worded[-1] + 1]
    runs[0] = runs[0]._replace(text=runs[0].text.lstrip())
    runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
    return tuple(runs)
