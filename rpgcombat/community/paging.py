"""Pages of lists, for `site/pages.html`."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

RowT = TypeVar("RowT")


class _Uncounted(Paginator):  # type: ignore[type-arg]
    is_uncounted = True  # for site/pages.html: it knows only whether there is a next page


def page_of(request: HttpRequest, rows: Iterable[RowT], size: int) -> "Page[RowT]":
    """It reads no further than that page. A number that is not a page's gives the nearest."""
    asked = request.GET.get("page", "")
    number = max(int(asked[:9]), 1) if asked.isascii() and asked.isdigit() else 1
    return _Uncounted(list(islice(rows, number * size + 1)), size).get_page(number)


def ranks_on_page(request: HttpRequest, parameter: str, total: int, size: int) -> "tuple[Page[int], slice]":
    """For a list that is counted already, and that shares its page with others: each has its `parameter`."""
    page = Paginator(range(total), size).get_page(request.GET.get(parameter))
    return page, slice((page.number - 1) * size, page.number * size)
