"""A report as lists of bounded size, which can be paged and searched, and as one whole file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.utils.translation import pgettext

from equipment.spreadsheets.grids import Remark, Shown
from equipment.spreadsheets.reports import Outcome, Report
from rpgcombat.community.names import fold

PER_PAGE = 25
_LISTS = ("errors", "warnings", "changed", "new", "unchanged")


@dataclass
class Listing:
    name: str
    total: int
    """Before any search."""
    page: "Page[Any]"
    query: QueryDict

    @property
    def is_asked_for(self) -> bool:
        return bool(self.query.get(self.name) or self.query.get("q"))

    @property
    def previous_url(self) -> str:
        return self._url(self.page.number - 1) if self.page.has_previous() else ""

    @property
    def next_url(self) -> str:
        return self._url(self.page.number + 1) if self.page.has_next() else ""

    def _url(self, number: int) -> str:
        query = self.query.copy()
        query[self.name] = str(number)
        return f"?{query.urlencode()}#{self.name}"


def listings(report: Report, query: QueryDict) -> dict[str, Listing]:
    found, sought = {}, fold(query.get("q", "")[:100])
    for name in _LISTS:
        entries: Sequence[Remark | Outcome] = getattr(report, name)
        matching = [one for one in entries if _matches(one, sought, report)] if sought else entries
        found[name] = Listing(
            name, len(entries), Paginator(matching, PER_PAGE).get_page(query.get(name)), query
        )
    return found


def _matches(entry: Remark | Outcome, sought: str, report: Report) -> bool:
    """A row's number, or words of its name, of a column that changes, or of a message."""
    if isinstance(entry, Remark):
        texts = [report.name_in(entry), entry.header, entry.text]
    else:
        texts = [entry.name, *(one.header for one in entry.differences if not entry.is_new)]
    return sought == str(entry.row) or any(sought in fold(text) for text in texts)


def as_table(report: Report) -> Iterator[Sequence[Shown]]:
    yield [
        pgettext("report of an import", "Row"),
        pgettext("report of an import", "Result"),
        pgettext("report of an import", "Name"),
        pgettext("report of an import", "Column"),
        pgettext("report of an import", "Before"),
        pgettext("report of an import", "After"),
        pgettext("report of an import", "Message"),
    ]
    remarks = {
        pgettext("report of an import", "error"): report.errors,
        pgettext("report of an import", "warning"): report.warnings,
    }
    for result, listed in remarks.items():
        for one in listed:
            yield (one.row or "", result, report.name_in(one), one.header, "", "", one.text)
    outcomes = {
        pgettext("report of an import", "changed"): report.changed,
        pgettext("report of an import", "new"): report.new,
        pgettext("report of an import", "unchanged"): report.unchanged,
    }
    for result, rows in outcomes.items() if not report.errors else ():
        for row in rows:
            cells = [(one.header, one.old, one.new) for one in row.differences] or [("", "", "")]
            yield from ((row.row, result, row.name, *one, "") for one in cells)
