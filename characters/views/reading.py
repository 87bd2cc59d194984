"""Lists of sheets, a sheet's page and its history."""

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from equipment.rulebooks import usable_rulebooks
from rpgcombat.community.access import MemberRequest, gms_only, members_only
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.models import Member
from rpgcombat.community.paging import ranks_on_page
from rpgcombat.community.sorting import Folded

from ..details import Details
from ..history import told
from ..models import Character, OwnValue
from ..models.change import REASON_ALONE, Change
from ..registry import SYSTEMS, profile_of
from ..search import in_order, listed, search, seen_by
from ..services.permissions import fields_open_to, may_edit, may_equip
from ..setbacks import setback_of
from .access import sheet_read_by
from .bosses import phases_in_words
from .for_the_forum import for_the_forum
from .inventions import inventions_context

RECENT_CHANGES = 5
CHANGES_A_PAGE = 20
SHEETS_A_PAGE = 30
SHEETS_ASIDE = 12
"""On a page of those that are not in play."""
_SECTIONS = {
    "waiting": Q(retired=False, approved=False, refused=False),
    "refused": Q(retired=False, refused=True),
    "active": Q(retired=False, approved=True),
    "retired": Q(retired=True),
}


@members_only
@require_safe
def list_characters(request: MemberRequest) -> HttpResponse:
    return _list(request, "characters/list.html", monsters=False)


@gms_only
@require_safe
def list_monsters(request: MemberRequest) -> HttpResponse:
    return _list(request, "characters/bestiary.html", monsters=True)


def _list(request: MemberRequest, template: str, *, monsters: bool) -> HttpResponse:
    query, system = request.GET.get("q", ""), request.GET.get("system", "")
    books = usable_rulebooks(forum_of(request), request.user).values()
    sheets = search(listed(seen_by(request.user).filter(is_monster=monsters), books), query, system)
    totals = sheets.aggregate(
        **{f"{name}_total": Count("pk", filter=rule) for name, rule in _SECTIONS.items()}
    )
    pages, shown = {}, {}
    for name, rule in _SECTIONS.items():
        size = SHEETS_A_PAGE if name == "active" else SHEETS_ASIDE
        pages[name], ranks = ranks_on_page(request, name, totals[f"{name}_total"], size)
        ordered = sheets.filter(rule).order_by(Folded("name"), "pk").values_list("pk", flat=True)
        shown[name] = list(ordered[ranks]) if pages[name] else []
    cards = in_order(Character.objects.filter(pk__in=[pk for pks in shown.values() for pk in pks]))
    context = {name: [one for one in cards if one.pk in pks] for name, pks in shown.items()}
    asked = {"query": query, "system": system, "searching": bool(query or system), "found": bool(cards)}
    return render(request, template, {**context, **asked, "pages": pages, "rulebooks": books})


def figures_context(character: Character, details: Details) -> dict[str, object]:
    """What a system's `sheet.html` needs."""
    return {
        **details.own,
        "sheet": character.figures,
        "scores": details.scores,
        "figures": details.figures,
        "spells": details.spells,
        "character": character,
        "own_values": OwnValue.shown_on(character),
    }


@members_only
@require_safe
def show(request: MemberRequest, pk: int) -> HttpResponse:
    character = sheet_read_by(request.user, pk)
    details = SYSTEMS[character.system].details(character)
    changes = list(_changes_read_by(request.user, character)[: RECENT_CHANGES + 1])
    context = {
        **figures_context(character, details),
        **for_the_forum(request, character, details),
        "phases": phases_in_words(character) if character.is_monster else [],
        "may_equip": may_equip(request.user, character),
        "may_edit": may_edit(request.user, character),
        "may_copy": character.is_monster
        and character.rulebook.key in usable_rulebooks(forum_of(request), request.user),
        "changes": [(change, told(character, change)) for change in changes[:RECENT_CHANGES]],
        "more_changes": len(changes) > RECENT_CHANGES,
    }
    if context["may_equip"] and not context["may_edit"]:
        context["may_fill_in"] = bool(fields_open_to(request.user, character))
    if _reads_reasons(request.user, character):
        context["setback"] = setback_of(character)
    if character.is_monster:
        context |= inventions_context(request, character)
    try:
        profile_of(character)
    except ValidationError as error:
        context["faults"] = error.messages
    return render(request, "characters/sheet.html", context)


@members_only
@require_safe
def history(request: MemberRequest, pk: int) -> HttpResponse:
    character = sheet_read_by(request.user, pk)
    page = Paginator(_changes_read_by(request.user, character), CHANGES_A_PAGE).get_page(
        request.GET.get("page")
    )
    changes = [(change, told(character, change)) for change in page]
    return render(
        request, "characters/history.html", {"character": character, "page": page, "changes": changes}
    )


def _reads_reasons(member: Member, character: Character) -> bool:
    return member.may_run_combats or member.pk == character.owner_id


def _changes_read_by(member: Member, character: Character) -> QuerySet[Change]:
    changes = character.changes.select_related("author")
    return changes if _reads_reasons(member, character) else changes.exclude(REASON_ALONE)
