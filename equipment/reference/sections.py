"""A system's catalogue as the public reads it: sections, groups, entries; and searching them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from django.core.paginator import Page, Paginator
from django.utils.functional import cached_property
from django.utils.safestring import SafeString

from rpgcombat.community.names import fold

from ..spreadsheets.vocabulary import singular
from .terms import Term, explained

WHOLE = 200
"""Up to so many entries are all shown on one page."""
A_GLIMPSE = 10
"""With more, each section shows so many, and leads to pages of its own."""
A_PAGE = 25


@dataclass(frozen=True)
class Entry:
    name: str
    summary: str = ""
    marks: Sequence[str] = ()
    """Its cost, family or skill. Empty ones are not shown."""
    terms: Sequence[Term] = ()
    """Those that the summary names."""
    starter: bool = False
    description: str = ""

    @property
    def explained_summary(self) -> SafeString:
        return explained(self.summary, self.terms)

    @cached_property
    def words(self) -> str:
        return plain(" ".join([self.name, self.summary, self.description, *self.marks]))


@dataclass(frozen=True)
class Group:
    entries: Sequence[Entry]
    heading: str = ""
    lines: Sequence[str] = ()
    """What holds for all its entries."""
    table: str = ""
    """The anchor of its table in the rules."""


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    rule: str
    groups: Sequence[Group]
    note: str = ""
    page: "Page[int] | None" = None
    """Which of its entries it has kept, once it is `paged`."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for group in self.groups for entry in group.entries]

    @property
    def count(self) -> int:
        """Of all its pages."""
        return self.page.paginator.count if self.page else sum(len(group.entries) for group in self.groups)


def search(sections: Iterable[Section], query: str, name: str = "") -> list[Section]:
    """The entries that have every word, in their own text or above it, or every word of `name` in theirs.

    Nothing empty is returned.
    """
    words, in_name = words_of(query), words_of(name)

    def is_named(entry: Entry) -> bool:
        return all(word in plain(entry.name) for word in in_name)

    def narrowed(group: Group, title: str) -> Group:
        above = plain(" ".join([title, group.heading, *group.lines]))
        entries = group.entries
        for word in (one for one in words if one not in above):
            entries = [entry for entry in entries if word in entry.words]
        if in_name:
            kept = set(map(id, entries))
            entries = [entry for entry in group.entries if id(entry) in kept or is_named(entry)]
        return replace(group, entries=entries)

    found = []
    for section in sections:
        groups = [narrowed(group, section.title) for group in section.groups]
        found.append(replace(section, groups=[group for group in groups if group.entries]))
    return [section for section in found if section.groups]


def paged(section: Section, number: str | None, size: int) -> Section:
    """With one page of its entries. A number that is not a page's gives the nearest."""
    page = Paginator(range(section.count), size).get_page(number)
    groups, start, stop = [], page.start_index() - 1, page.end_index()
    for group in section.groups:
        groups.append(replace(group, entries=group.entries[max(start, 0) : max(stop, 0)]))
        start, stop = start - len(group.entries), stop - len(group.entries)
    return replace(section, groups=[group for group in groups if group.entries], page=page)


def terms_on(sections: Iterable[Section]) -> list[Term]:
    return list(
        dict.fromkeys(term for section in sections for entry in section.entries for term in entry.terms)
    )


def words_of(query: str) -> set[str]:
    """In the singular, so that "potions" finds "Potion". Too little would be left of "dés"."""
    words = re.sub(r"(\b[ld]'|(?<=[a-z])-)(?=[a-z])", " ", plain(query)).split()  # "l'épée", "arc-long"
    return {singular(word) if word.isalpha() and len(word) > 3 else word for word in words}


def plain(text: str) -> str:
    """Summaries have a true minus sign, which keyboards lack."""
    return fold(text).replace("−", "-")
