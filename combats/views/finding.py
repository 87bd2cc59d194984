"""The home page, and the list of one's combats."""

from itertools import chain

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.models import Character
from characters.setbacks import setbacks_of
from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.community.paging import page_of
from rpgcombat.community.sorting import Folded

from .. import devices
from ..audiences import overview
from ..search import played_in, run_by

A_PAGE = 24
ENDED_A_PAGE = 12


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    member, seats = request.user, devices.seats_played(request)
    context: dict[str, object] = {"remembered": devices.remembered(request)}
    if not member.is_authenticated:
        if context["remembered"]:
            context |= overview.by_urgency(overview.played_in(seats, ended=False))
            context["ended"] = page_of(request, played_in(seats, ended=True), ENDED_A_PAGE)
        return render(request, "combats/welcome.html", context)
    running = [*overview.played_in(seats, ended=False), *overview.run_by(member, ended=False)]
    context |= overview.by_urgency(running)
    context["setbacks"] = setbacks_of(member)
    if member.may_run_combats:
        drafts = Character.objects.filter(approved=False, refused=False, retired=False)
        context["to_approve"] = drafts.select_related("owner").order_by(Folded("name"))
    return render(request, "combats/home.html", context)


@require_safe
@members_only
def search(request: MemberRequest) -> HttpResponse:
    query, state = request.GET.get("q", ""), request.GET.get("state", "")
    seats = devices.seats_played(request)
    found = (
        combat
        for ended in {"running": [False], "ended": [True]}.get(state, [False, True])
        for combat in chain(played_in(seats, query, ended=ended), run_by(request.user, query, ended=ended))
    )
    page = page_of(request, found, A_PAGE)
    return render(request, "combats/search.html", {"page": page, "query": query, "state": state})
