"""The table of contents and the search of the rules, read from their own text so that none can differ."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from html import unescape

from .sections import plain, words_of

_HEADING = re.compile(r'<h([23]) id="([\w-]+)">(.+?)</h\1>')
_END_OF_PARAGRAPH = re.compile(r"</(?:p|li|div|tr)>")
_BETWEEN_CELLS = re.compile(r"</(?:dt|th|td)>\s*(?=<(?:dd|th|td)\b)")


@dataclass
class Heading:
    anchor: str
    title: str
    markup: str
    """What lies between it and the next heading."""
    rules: list["Heading"] = field(default_factory=list)


@dataclass(frozen=True)
class FoundRule:
    anchor: str
    title: str
    excerpt: str


def contents(prose: str) -> list[Heading]:
    chapters: list[Heading] = []
    pieces = _HEADING.split(prose)
    for level, anchor, title, markup in zip(*(pieces[start::4] for start in range(1, 5)), strict=True):
        siblings = chapters if level == "2" else chapters[-1].rules
        siblings.append(Heading(anchor, _text(title), markup))
    return chapters


def search_rules(chapters: Iterable[Heading], query: str, numbers: Collection[str] = ()) -> list[FoundRule]:
    """The rules with these `numbers` and those that have every word, the best titles first.

    A query that gives a rule's number, as "règle P14" does, finds that rule alone.
    """
    headings = [heading for chapter in chapters for heading in (chapter, *chapter.rules)]
    words = words_of(query)
    typed = {word.upper() for word in re.findall(r"\b[a-ce-z]\d+\b", plain(query))}  # d20 is a die
    if named := [heading for heading in headings if heading.anchor in typed]:
        return [_found(heading, ()) for heading in named]
    found = [
        heading
        for heading in headings
        if heading.anchor in numbers
        or (not typed and _count(words, " ".join([heading.title, *_paragraphs(heading)])) == len(words))
    ]
    found.sort(key=lambda heading: -_count(words, heading.title))
    return [_found(heading, () if heading.anchor in numbers else words) for heading in found]


def _found(heading: Heading, words: Collection[str]) -> FoundRule:
    """Its excerpt is the first paragraph, unless another has more of the words that the title lacks."""
    lacking = [word for word in words if not _count([word], heading.title)]
    excerpt = max(_paragraphs(heading), key=lambda paragraph: _count(lacking, paragraph), default="")
    return FoundRule(heading.anchor, heading.title, excerpt)


def _count(words: Collection[str], text: str) -> int:
    """How many of them start a word of the text: "arc" is not in "parce que"."""
    searched = plain(text) if words else ""
    return sum(word in searched and bool(re.search(rf"(?<!\w){re.escape(word)}", searched)) for word in words)


def _paragraphs(heading: Heading) -> list[str]:
    """A row of a table counts as one."""
    pieces = _END_OF_PARAGRAPH.split(_BETWEEN_CELLS.sub(" · ", heading.markup))
    return list(filter(None, map(_text, pieces)))


def _text(markup: str) -> str:
    """The markup is our own, and whatever staff typed is escaped in it."""
    words = re.sub(r"<[^>]*>", "", markup.replace("<br>", " "))
    return re.sub(r"[ \n]+", " ", unescape(words)).strip()
