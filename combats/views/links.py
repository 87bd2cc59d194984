"""A character's private link: where it leads, replacing it, and forgetting it on a device."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from characters.views.access import sheet_read_by
from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.community.paging import page_of
from rpgcombat.community.repeats import repeatable

from .. import devices, search
from ..access import link_opened_by
from ..audiences import overview
from ..notices import browsers
from ..rivals import refuse_a_rival
from ..services import links
from ..services.locked import DeclinedError
from .finding import ENDED_A_PAGE


@require_safe
@never_cache
def player_home(request: HttpRequest, token: str) -> HttpResponse:
    character = link_opened_by(token).character
    refuse_a_rival(request, character)
    devices.remember(request, token)
    running = overview.played_in(character.seats.all(), ended=False)
    if len(running) == 1:
        response: HttpResponse = redirect(running[0].url)
    else:
        ended = page_of(request, search.played_in(character.seats.all(), ended=True), ENDED_A_PAGE)
        context = {"name": character.name, "ended": ended, **overview.by_urgency(running)}
        response = render(request, "combats/player_home.html", context)
    return devices.save(request, response)


@repeatable
@require_POST
def forget(request: HttpRequest) -> HttpResponse:
    devices.forget(request, request.POST.get("token", ""))
    browsers.forget_link(request, request.POST.get("token", ""))
    messages.success(request, _("This device no longer remembers that link."))
    return devices.save(request, redirect("combats:home"))


@require_POST
@members_only
def replace(request: MemberRequest, sheet_id: int) -> HttpResponse:
    character = sheet_read_by(request.user, sheet_id)
    try:
        links.replace(character, request.user)
    except DeclinedError as error:
        raise PermissionDenied(str(error)) from None
    done = _("{name} has a new private link. The old ones no longer work.")
    messages.success(request, done.format(name=character.name))
    return redirect(f"{character.get_absolute_url()}#private-link")
