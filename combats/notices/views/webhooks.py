"""The page of a Discord webhook: the forum's for staff, or a combat's for its GMs."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from rpgcombat.community.access import MemberRequest, members_only, site_address, staff_only

from ...access import combat_run_by
from ...models import Combat
from ...models.notices import Destination, Failure
from ...services import webhooks as service
from ...services.locked import DeclinedError
from ...views.replies import is_htmx
from .. import webhooks
from ..forms import WebhookForm


@dataclass(frozen=True)
class Shown:
    """All that a page may know of a webhook."""

    number: str
    combat: str
    is_gone: bool
    is_failing: bool
    delivered_at: datetime | None
    failed_at: datetime | None
    error: str


def _shown(webhook: Destination) -> Shown:
    return Shown(
        number=webhooks.number_of(webhook),
        combat=webhook.combat.title if webhook.combat else "",
        is_gone=webhook.is_gone,
        is_failing=webhook.failures > 0,
        delivered_at=webhook.delivered_at,
        failed_at=webhook.failed_at,
        error=_error(webhook),
    )


def _error(webhook: Destination) -> str:
    errors: dict[str, str] = {
        Failure.NOT_ALLOWED: _("This site may no longer call that host."),
        Failure.UNREACHABLE: _("Discord could not be reached."),
        Failure.TIMEOUT: _("Discord did not answer in time."),
        Failure.REDIRECT: _("The answer was a redirection, which is never followed."),
        Failure.TOO_FAST: _("Discord asked the site to slow down."),
        Failure.REJECTED: _(
            "Discord refused the message. In a forum channel, the address needs a thread_id."
        ),
        Failure.TROUBLE: _("Discord answered with an error."),
        Failure.GONE: _("Discord does not know this webhook. Nothing is sent until a new address is saved."),
    }
    status = f" (HTTP {webhook.failure_status})" if webhook.failure_status else ""
    return errors.get(webhook.failure, "") + status


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@staff_only
def of_forum(request: MemberRequest) -> HttpResponse:
    running = webhooks.everywhere().filter(combat__isnull=False, combat__ended_at=None)
    return _page(
        request, None, others=[_shown(one) for one in running.select_related("combat").order_by("pk")]
    )


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@members_only
def of_combat(request: MemberRequest, pk: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    return _page(
        request,
        combat,
        combat_title=combat.title,
        dashboard=combat.get_absolute_url(),
        forum_has_one=bool(webhooks.serving(None)),
    )


def _page(request: MemberRequest, combat: Combat | None, /, **context: object) -> HttpResponse:
    pressed = request.POST.get("do", "save") if request.method == "POST" else ""
    form = WebhookForm(request.POST if pressed == "save" else None)
    if pressed and not form.errors:
        try:
            _carry_out(request, combat, pressed, form)
        except DeclinedError as error:
            messages.error(request, str(error))
        return redirect(request.path)
    if webhook := webhooks.own(combat):
        context |= {"webhook": _shown(webhook), "is_testing": webhooks.is_being_tested(webhook)}
    template = "combats/notices/webhook_state.html" if is_htmx(request) else "combats/notices/webhook.html"
    return render(request, template, context | {"form": form}, status=422 if form.errors else 200)


def _carry_out(request: MemberRequest, combat: Combat | None, pressed: str, form: WebhookForm) -> None:
    if pressed == "save":
        site = site_address(request)
        service.save(combat, request.user, form.cleaned_data["address"], site)
        messages.success(request, _("The webhook is saved. Send a test to check it."))
    elif pressed == "test":
        service.test(combat, request.user)
    elif pressed == "remove":
        service.remove(combat, request.user, request.POST.get("number", ""))
        messages.success(request, _("The webhook is removed."))
