"""Cuts a post into sentences, and judges from its layout where the action is stated."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise

from ..page.posts import RE, PastedLine, Post, Zone
from .clauses import Clause, clauses_in
from .terms import Role, Span, Term

_SHORT_LINE = 24
_BULLET = re.compile(r"(?:[-•◦▪+]|\* |\d[.)/°]|\d ?[-–]|PA \d.{0,5}:|\d PA ?:) ?(?=\D)")
_SPEAKER = r"(?:[A-ZÀ-Ý' ]{3,30}(?:,[^.:→]{1,80})?\. )?"  # as in a play: BRANN, à part. —
_SPOKEN = re.compile(_SPEAKER + r"[—–](?!.*[—–:→>]\W*$)[^→>]*$|-.*(?:[!?]|(?:dit|cria|hurla|lança)\b.*)$")
_BRACKETED = re.compile(r"[^\w(\[{]*[(\[{].*[)\]}]\W*|(?://|[!/#|]).*")
_TRAILS_OFF = re.compile(
    r"(?i).{0,200},|(?:si|if|s.il)\b.{0,200}(?::|\.\.\.|…)|.{0,200}(?:exemple|example) ?:"
)
_TITLES = frozenset({Role.LABEL, Role.TARGET, Role.CHANGE, Role.SECOND, Role.ROUND})
_HEADINGS = (*_TITLES, Role.CHAT, Role.STOCK, Role.OTHER_TIME, Role.ELSE)
_STATEMENTS = (Role.HEAD, Role.NAME, Role.ME, Role.OTHER, Role.CANCEL, Role.LEFT)


class Place(IntEnum):
    """Where a sentence stands. The higher, the more surely it is meant for the GM."""

    STORY = 0
    SHORT_LINE = 1
    NOTE = 3
    """Set apart from the story: out of character, in brackets, in bold or in a list."""
    SUMMARY = 5
    """Under a title such as "Action", in a spoiler, or with an arrow."""


@dataclass(eq=False)
class Sentence(Span):
    post: Post
    line: PastedLine
    terms: list[Term]
    clauses: list[Clause]
    place: Place
    listed: bool
    round: int | None

    @property
    def text(self) -> str:
        """Without its label."""
        first, titles = self.clauses[0], {Role.LABEL, Role.CHAT, Role.ROUND}
        is_titled = first.label & titles and first.has(*titles)
        terms = self.terms[len(first.terms) + 1 :] if is_titled else self.terms
        if is_titled and first.has(Role.OPEN) and self.terms[-1].text in (")", "]", "}"):
            terms = terms[:-1]
        return self.line.text[terms[0].start : terms[-1].start + len(terms[-1].text)] if terms else ""

    @property
    def unknown(self) -> int:
        """How many of the words that it asserts we do not know."""
        return sum(clause.count(Role.UNKNOWN) for clause in self.clauses if not clause.is_set_aside)

    @property
    def is_small_talk(self) -> bool:
        """Thanks, gauges, speech or a signature."""
        return self.count(Role.UNKNOWN) <= 1 or self.has(Role.COURTESY, Role.UNIT, Role.STOCK, Role.KEEP)


def sentences_in(post: Post, terms_in: Callable[[str], list[Term]]) -> Iterator[Sentence]:
    heading, number = frozenset[Role](), None
    lines = list(_told(post.lines))
    if post.headed and all(line.zone == Zone.MARGIN for line in lines):  # only dialogue: worth a question
        lines[:0] = [replace(one, zone=Zone.MAYBE_QUOTED) for one in post.lines if one.zone == Zone.MESSAGE]
    for line in lines:
        bullet = _BULLET.match(line.text)
        text = " " * bullet.end() + line.text[bullet.end() :] if bullet else line.text
        terms = terms_in(RE["next_round"].sub(lambda it: " " * len(it[0]), text) if post.is_a_plan else text)
        number = int(numbered[1]) if (numbered := RE["round"].match(line.text)) else number
        if _is_a_heading(terms):
            heading = frozenset(role for term in terms for role in term.roles)
            continue
        for part in _split(terms, lambda _term, following: following.has(Role.BREAK)):
            place = _place(line, part, heading, len(terms))
            for words in _split(part, _ends_a_sentence):
                stressed = max(place, _stress(line, words))
                yield Sentence(post, line, words, clauses_in(words, heading), stressed, bool(bullet), number)
        heading = heading if bullet or len(terms) == 1 else frozenset()  # a table comes as one line a cell


def _told(lines: list[PastedLine]) -> Iterator[PastedLine]:
    """Leaves dialogue out, and joins a line that trails off to the next."""
    speaking, begun = False, ""
    last_close = max((index for index, line in enumerate(lines) if "»" in line.text), default=0)
    for index, line in enumerate(lines):
        spoken = speaking or _SPOKEN.match(line.text)
        opens = line.text.count("«") > line.text.count("»") and index < last_close
        speaking = opens or (speaking and "»" not in line.text)
        if spoken and not RE["label"].match(line.text) and "→" not in line.text:
            continue
        line, begun = replace(line, text=begun + line.text), ""
        if _TRAILS_OFF.fullmatch(line.text):
            begun = line.text.rstrip(".…:,") + ", "
        else:
            yield line
    yield from [PastedLine(begun)] if begun else []


def _is_a_heading(terms: list[Term]) -> bool:
    whole, colon = Clause(terms=terms), bool(terms) and terms[-1].has(Role.COLON)
    if whole.has(*_STATEMENTS) or whole.count(Role.COLON) > colon:
        return False
    is_short = len(terms) <= 6 and whole.count(Role.UNKNOWN) <= 3 * colon
    return (is_short and whole.has(*_HEADINGS)) or (colon and whole.has(Role.OTHER_TIME))


def _split(terms: list[Term], between: Callable[[Term, Term], bool]) -> list[list[Term]]:
    cuts = [index for index, pair in enumerate(pairwise(terms), 1) if between(*pair)]
    return [terms[start:end] for start, end in pairwise([0, *cuts, len(terms)]) if terms]


def _ends_a_sentence(term: Term, following: Term) -> bool:
    spoke = term.speech.endswith((".", "!", "?")) and following.text[0].isupper()
    return spoke or (term.has(Role.STOP, Role.QUERY) and not following.has(Role.STOP, Role.QUERY))


def _place(line: PastedLine, terms: list[Term], heading: frozenset[Role], length: int) -> Place:
    colon = next((index for index, term in enumerate(terms[:8]) if term.has(Role.COLON)), 0)
    title = {role for term in terms[:colon] for role in term.roles} | heading
    if any(term.has(Role.LABEL) and following.has(Role.COMMA) for term, following in pairwise(terms[:3])):
        return Place.SUMMARY  # "En bref, …"
    is_titled = title & _TITLES or (colon and RE["round"].match(line.text))
    if is_titled or (line.zone == Zone.SPOILER and length < 60):
        return Place.SUMMARY
    short = length <= _SHORT_LINE
    set_apart = _BRACKETED.fullmatch(line.text) or (short and (colon or _BULLET.match(line.text)))
    if set_apart or Role.CHAT in title | terms[0].roles or line.zone == Zone.BOX:
        return Place.NOTE
    return Place.SHORT_LINE if short else Place.STORY


def _stress(line: PastedLine, terms: list[Term]) -> Place:
    bold = Clause(terms=[term for term in terms if any(term.text in text for text in line.bold)])
    is_stressed = len(bold.terms) > 1 and bold.has(Role.HEAD) and terms[-1].text != "!"
    return Place.SUMMARY if any(term.has(Role.ARROW) for term in terms) else Place(Place.NOTE * is_stressed)
