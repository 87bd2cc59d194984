"""Anyone may read these pages, signed in or not."""

from collections.abc import Mapping
from typing import Any, TypedDict

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from rpgcombat.community.middleware import forum_of
from rpgcombat.community.names import tidy
from rpgcombat.rules import codec

from ..registry import CATALOGUES
from ..rulebooks import offered_rulebooks, rulebook_named
from .contents import FoundRule, contents, search_rules
from .remembering import sections_of
from .sections import A_GLIMPSE, A_PAGE, WHOLE, Section, paged, search, terms_on
from .system import Reference
from .terms import Term


class _Listing(TypedDict):
    """What a search finds in one system's catalogue and rules."""

    system: Reference
    every_section: list[Section]
    sections: list[Section]
    """Those that the page shows, each with some or all of its entries."""
    is_one_list: bool
    terms: list[Term]
    rules: list[FoundRule]


@require_safe
def catalogue(request: HttpRequest) -> HttpResponse:
    """The choice of a system, or a search through them all."""
    offered = _offered(request)
    if len(offered) == 1:  # there is nothing to choose
        return system_catalogue(request, offered[0].rulebook.key)
    query = tidy(request.GET.get("q", ""))
    found = _listings(request, offered, query) if query else []
    return _page(request, "reference/catalogue.html", {"found": found, **_results(request, query, found)})


@require_safe
def system_catalogue(request: HttpRequest, key: str) -> HttpResponse:
    query = tidy(request.GET.get("q", ""))
    [listing] = _listings(request, [_system(key)], query)
    return _page(
        request, "reference/system_catalogue.html", {**listing, **_results(request, query, [listing])}
    )


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    """The choice of a system, and the rules that they share."""
    offered = _offered(request)
    if len(offered) == 1:
        return system_rules(request, offered[0].rulebook.key)
    return _page(request, "reference/rules.html", {"parts": [_common_prose(request)]})


@require_safe
def system_rules(request: HttpRequest, key: str, number: int | None = None) -> HttpResponse:
    """`number` is that of a ruleset's version. By default, it is the newest."""
    system = _system(key, number)
    parts = [_system_prose(request, system)]
    if [key] == [each.rulebook.key for each in _offered(request)]:
        parts.append(_common_prose(request))
    context = {"system": system, "terms": system.terms(), "parts": parts}
    return _page(request, "reference/system_rules.html", context)


def _offered(request: HttpRequest) -> list[Reference]:
    books = offered_rulebooks(forum_of(request)).values()
    return [CATALOGUES[book.system].reference.under(book.version) for book in books]


def _system(key: str, number: int | None = None) -> Reference:
    """Offered or not, since old combats link to it. Nobody reads a ruleset before it is published."""
    book = rulebook_named(key)
    if not book or (number is not None and not book.ruleset):
        raise Http404
    version = book.version
    if book.ruleset and number is not None:
        version = get_object_or_404(book.ruleset.versions, number=number)
    if version and not version.number:
        raise Http404
    return CATALOGUES[book.system].reference.under(version)


def _listings(request: HttpRequest, systems: list[Reference], query: str) -> list[_Listing]:
    found = [(system, *_found(request, system, query)) for system in systems]
    is_long = sum(section.count for _system, sections, _rules in found for section in sections) > WHOLE
    listings: list[_Listing] = []
    for system, sections, rules in found:
        asked = [one for one in sections if len(systems) == 1 and one.anchor == request.GET.get("list")]
        shown = [paged(one, request.GET.get("page"), A_PAGE) for one in asked] or [
            paged(one, None, A_GLIMPSE if is_long else WHOLE) for one in sections
        ]
        listings.append(
            {
                "system": system,
                "every_section": sections,
                "sections": shown,
                "is_one_list": bool(asked),
                "terms": terms_on(shown),
                "rules": rules,
            }
        )
    return listings


def _found(request: HttpRequest, system: Reference, query: str) -> tuple[list[Section], list[FoundRule]]:
    name, numbers = system.read_name(query)
    sections = search(sections_of(system), query, name if numbers else "")
    if not query:
        return sections, []
    chapters = _system_prose(request, system)["chapters"]
    return sections, search_rules(chapters, query, numbers if sections else ())


def _results(request: HttpRequest, query: str, listings: list[_Listing]) -> dict[str, object]:
    common = search_rules(_common_prose(request)["chapters"], query) if query else []
    sections = [section for listing in listings for section in listing["sections"]]
    entries = sum(section.count for listing in listings for section in listing["every_section"])
    starters = any(entry.starter for section in sections for entry in section.entries)
    count = entries + len(common) + sum(len(listing["rules"]) for listing in listings)
    return {"query": query, "common_rules": common, "starters": starters, "count": count}


def _prose(folder: str, figures: dict[str, Any]) -> dict[str, Any]:
    names = [f"systems/{folder}/rules.{get_language()}.html", f"systems/{folder}/rules.html"]
    prose = render_to_string(names, figures)
    return {"prose": prose, "chapters": contents(prose)}


def _system_prose(request: HttpRequest, system: Reference) -> dict[str, Any]:
    options = codec.dump(forum_of(request).default_options(system.rulebook.key))
    return _prose(system.key, {"options": options, **system.figures()})


def _common_prose(request: HttpRequest) -> dict[str, Any]:
    forum = forum_of(request)
    numbered = any(CATALOGUES[key].reference.letter for key in forum.system_names)
    return _prose(
        "common", {"played": forum.system_names, "numbered": numbered, "own": forum.writes_its_rules}
    )


def _page(request: HttpRequest, template: str, context: Mapping[str, object]) -> HttpResponse:
    return render(request, template, {"systems": _offered(request), **context})
