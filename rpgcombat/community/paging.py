"""A page of a list that would be slow to count."""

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
