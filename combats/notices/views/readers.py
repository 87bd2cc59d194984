"""Where a player or a member asks to be told, with a private link's token or without."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from rpgcombat.community.access import site_address
from rpgcombat.community.cookies import set_cookie
from rpgcombat.community.models import Member
from rpgcombat.community.repeats import repeatable

from ...models import Seat
from ...naming import listed
from ...views.replies import posted
from .. import browsers, contacts, visitors, webhooks
from ..contacts import Holder
from ..forms import DiscordIdForm, SubscriptionForm


def _name(holder: Holder) -> str:
    if isinstance(holder, Member):
        return holder.username
    return holder.character.name if holder.character else str(holder)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def notices(request: HttpRequest, token: str = "") -> HttpResponse:
    holders = visitors.holders(request, token)
    if not holders:
        return redirect_to_login(request.path)
    if not token and request.user.is_authenticated:
        holders = holders[:1]  # a GM who has opened players' links must not be mentioned in their place
    names = listed(dict.fromkeys(map(_name, holders)))
    form = DiscordIdForm(posted(request), initial={"discord_id": contacts.discord_id_of(holders)})
    if form.is_bound and request.POST.get("for") != names:
        form.add_error(None, _("This page was out of date. Check whom the id is for, then save it again."))
    if form.is_valid():
        contacts.set_discord_id(holders, discord_id := form.cleaned_data["discord_id"])
        saved = _("Your Discord id is saved.") if discord_id else _("No Discord id is kept here any more.")
        messages.success(request, saved)
        return redirect(request.path)
    opened = holders[-1] if token else None
    channels = webhooks.serving(opened.combat) if isinstance(opened, Seat) else webhooks.everywhere().exists()
    context = {
        "form": form,
        "names": names,
        "is_one_combat": all(isinstance(one, Seat) for one in holders),
        "has_channel": bool(channels),
        "back": opened.get_absolute_url() if opened and not isinstance(opened, Member) else "",
    }
    return render(request, "combats/notices/own.html", context, status=422 if form.errors else 200)


@repeatable
@require_POST
def subscribe(request: HttpRequest, token: str = "") -> HttpResponse:
    holders = visitors.holders(request, token)
    if not holders or (request.POST.get("member") and not request.user.is_authenticated):
        raise PermissionDenied(_("You are signed out. Sign in again in another tab, then retry."))
    form = SubscriptionForm(request.POST)
    if not form.is_valid():
        raise PermissionDenied(form.refusal)
    given = form.cleaned_data
    browser = browsers.subscribe(
        request,
        holders,
        given["endpoint"],
        public_key=given["p256dh"],
        auth_secret=given["auth"],
        language=get_language() or "",
        site=site_address(request),
    )
    response = HttpResponse(status=204)
    set_cookie(response, browsers.COOKIE, browser.cookie)
    return response


@repeatable
@require_POST
def unsubscribe(request: HttpRequest) -> HttpResponse:
    browsers.unsubscribe(request)
    return HttpResponse(status=204)
