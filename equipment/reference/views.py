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
from .contents import FoundRule, contents, search_rules
from .sections import Section, search, terms_on
from .system import Reference
from .terms import Term


class _Listing(TypedDict):
    """What a search finds in one system's catalogue and rules."""

    system: Reference
    sections: list[Section]
    terms: list[Term]
    rules: list[FoundRule]


@require_safe
def catalogue(request: HttpRequest) -> HttpResponse:
    """The choice of a system, or a search through them all."""
    if key := _only_system(request):
        return system_catalogue(request, key)
    query = tidy(request.GET.get("q", ""))
    found = [_listing(request, each, query) for each in _offered(request)] if query else []
    return _page(request, "reference/catalogue.html", {"found": found, **_results(request, query, found)})


@require_safe
def system_catalogue(request: HttpRequest, key: str) -> HttpResponse:
    query = tidy(request.GET.get("q", ""))
    listing = _listing(request, _system(key), query)
    return _page(
        request, "reference/system_catalogue.html", {**listing, **_results(request, query, [listing])}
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
    parts = [_system_prose(request, system)]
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


def _listing(request: HttpRequest, system: Reference, query: str) -> _Listing:
    name, numbers = system.read_name(query)
    sections = search(system.sections(), query, name if numbers else "")
    rules = []
    if query:
        chapters = _system_prose(request, system)["chapters"]
        rules = search_rules(chapters, query, numbers if sections else ())
    return {"system": system, "sections": sections, "terms": terms_on(sections), "rules": rules}


def _results(request: HttpRequest, query: str, listings: list[_Listing]) -> dict[str, object]:
    common = search_rules(_common_prose(request)["chapters"], query) if query else []
    entries = sum(len(section.entries) for listing in listings for section in listing["sections"])
    count = entries + len(common) + sum(len(listing["rules"]) for listing in listings)
    return {"query": query, "common_rules": common, "entries": entries, "count": count}


def _prose(folder: str, figures: dict[str, Any]) -> dict[str, Any]:
    prose = render_to_string(f"systems/{folder}/rules.{get_language()}.html", figures)
    return {"prose": prose, "chapters": contents(prose)}


def _system_prose(request: HttpRequest, system: Reference) -> dict[str, Any]:
    options = codec.dump(forum_of(request).default_options(system.key))
    return _prose(system.key, {"options": options, **system.figures()})


def _common_prose(request: HttpRequest) -> dict[str, Any]:
    return _prose("common", {"played": forum_of(request).system_names})


def _page(request: HttpRequest, template: str, context: Mapping[str, object]) -> HttpResponse:
    return render(request, template, {"systems": _offered(request), **context})
