"""Anyone may read these pages, signed in or not."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from rpgcombat.community.middleware import forum_of
from rpgcombat.community.names import tidy
from rpgcombat.rules import codec
from rpgcombat.rules.registry import system_named

from ..registry import CATALOGUES
from .contents import contents
from .shelves import search, terms_on
from .system import Reference


@require_safe
def catalogue(request: HttpRequest) -> HttpResponse:
    """The choice of a system, or a search through them all."""
    query = tidy(request.GET.get("q", ""))
    found = [_stock(each, query) for each in _offered(request)] if query else []
    context = {"query": query, "found": found, "count": sum(stock["count"] for stock in found)}
    return _page(request, "reference/catalogue.html", context)


@require_safe
def system_catalogue(request: HttpRequest, key: str) -> HttpResponse:
    query = tidy(request.GET.get("q", ""))
    return _page(request, "reference/system_catalogue.html", {"query": query, **_stock(_system(key), query)})


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    return _page(request, "reference/rules.html", _prose("common", {}))


@require_safe
def system_rules(request: HttpRequest, key: str) -> HttpResponse:
    system = _system(key)
    state = codec.new_state(system_named(key), forum_of(request).rule_options.get(key, {}))
    figures = {"options": codec.dump_state(state)["options"], **system.figures()}
    context = {"system": system, "terms": system.terms(), **_prose(key, figures)}
    return _page(request, "reference/system_rules.html", context)


def _offered(request: HttpRequest) -> list[Reference]:
    return [CATALOGUES[key].reference for key in forum_of(request).system_names]


def _system(key: str) -> Reference:
    if key not in CATALOGUES:
        raise Http404
    return CATALOGUES[key].reference


def _stock(system: Reference, query: str) -> dict[str, Any]:
    shelves = search(system.shelves(), query)
    count = sum(len(shelf.entries) for shelf in shelves)
    return {"system": system, "shelves": shelves, "terms": terms_on(shelves), "count": count}


def _prose(folder: str, figures: dict[str, Any]) -> dict[str, Any]:
    prose = render_to_string(f"systems/{folder}/rules.{get_language()}.html", figures)
    return {"prose": prose, "chapters": contents(prose)}


def _page(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, template, {"systems": _offered(request), **context})
