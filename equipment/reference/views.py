"""Anyone may read these pages, signed in or not."""

from collections.abc import Mapping
from typing import Any, TypedDict

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from rpgcombat.community.middleware import forum_of
from rpgcombat.community.names import tidy
from rpgcombat.rules import codec

from ..registry import CATALOGUES
from .contents import contents
from .sections import Section, search, terms_on
from .system import Reference
from .terms import Term


class _Listing(TypedDict):
    """What a search finds in one system's catalogue."""

    system: Reference
    sections: list[Section]
    terms: list[Term]
    count: int


@require_safe
def catalogue(request: HttpRequest) -> HttpResponse:
    """The choice of a system, or a search through them all."""
    if key := _only_system(request):
        return system_catalogue(request, key)
    query = tidy(request.GET.get("q", ""))
    found = [_listing(each, query) for each in _offered(request)] if query else []
    context = {"query": query, "found": found, "count": sum(listing["count"] for listing in found)}
    return _page(request, "reference/catalogue.html", context)


@require_safe
def system_catalogue(request: HttpRequest, key: str) -> HttpResponse:
    query = tidy(request.GET.get("q", ""))
    return _page(
        request, "reference/system_catalogue.html", {"query": query, **_listing(_system(key), query)}
    )


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    """The choice of a system, and the rules that they share."""
    if key := _only_system(request):
        return system_rules(request, key)
    return _page(request, "reference/rules.html", {"parts": [_common_prose(request)]})


@require_safe
def system_rules(request: HttpRequest, key: str) -> HttpResponse:
    system = _system(key)
    figures = {"options": codec.dump(forum_of(request).default_options(key)), **system.figures()}
    parts = [_prose(key, figures)]
    if key == _only_system(request):
        parts.append(_common_prose(request))
    context = {"system": system, "terms": system.terms(), "parts": parts}
    return _page(request, "reference/system_rules.html", context)


def _offered(request: HttpRequest) -> list[Reference]:
    return [CATALOGUES[key].reference for key in forum_of(request).system_names]


def _only_system(request: HttpRequest) -> str | None:
    """Its key, if the forum plays just one. There is then nothing to choose."""
    keys = list(forum_of(request).system_names)
    return keys[0] if len(keys) == 1 else None


def _system(key: str) -> Reference:
    if key not in CATALOGUES:
        raise Http404
    return CATALOGUES[key].reference


def _listing(system: Reference, query: str) -> _Listing:
    sections = search(system.sections(), query)
    count = sum(len(section.entries) for section in sections)
    return {"system": system, "sections": sections, "terms": terms_on(sections), "count": count}


def _prose(folder: str, figures: dict[str, Any]) -> dict[str, Any]:
    prose = render_to_string(f"systems/{folder}/rules.{get_language()}.html", figures)
    return {"prose": prose, "chapters": contents(prose)}


def _common_prose(request: HttpRequest) -> dict[str, Any]:
    return _prose("common", {"played": forum_of(request).system_names})


def _page(request: HttpRequest, template: str, context: Mapping[str, object]) -> HttpResponse:
    return render(request, template, {"systems": _offered(request), **context})
