"""The page on which a GM answers a call, or decides on a duel's stakes."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from characters.views.access import require_form
from rpgcombat.community.access import MemberRequest, gms_only

from ...access import gms_of
from ...audiences.scene import Scene
from ...audiences.terms import terms
from ...models import Combat, Kind
from ...services import ending, referees
from ...services.authors import Referee
from ...services.locked import DeclinedError


@gms_only
@require_form
@never_cache
def referee(request: MemberRequest, combat_id: int) -> HttpResponse:
    combat, author = Combat.objects.exclude(kind=Kind.RUN).filter(pk=combat_id).first(), Referee(request.user)
    if not combat:
        raise Http404(_("Only a duel or a training has this page."))
    if barred := author.why_barred(combat):
        raise PermissionDenied(barred)
    if request.method == "POST":
        try:
            return _act(request, combat, author)
        except DeclinedError as error:
            messages.error(request, str(error))
            return redirect(request.path)
    scene = Scene(combat, gm=False)
    context: dict[str, object] = {
        "combat": scene.heading,
        "terms": terms(scene),
        "called": bool(combat.gm_called_at),
        "calls": [(one.seat.name, one.reason) for one in referees.calls_in(combat) if one.reason],
        "awaits_approval": combat.awaits_approval,
        "dashboard": combat.get_absolute_url() if request.user in gms_of(combat) else "",
    }
    if combat.awaits_approval:
        try:
            sheets = referees.preview_stakes(combat, author)
            context |= {"sheets": sheets, "previewed": ending.fingerprint(sheets)}
        except DeclinedError as error:
            context["problem"] = str(error)
    return render(request, "combats/duels/referee.html", context)


def _act(request: MemberRequest, combat: Combat, author: Referee) -> HttpResponse:
    match request.POST.get("answer"):
        case "run":
            referees.answer_call(combat, author)
            return redirect(combat)
        case "approve":
            referees.approve_stakes(combat, author, request.POST.get("previewed", ""))
        case "refuse":
            referees.refuse_stakes(combat, author)
        case _:
            messages.error(request, _("Nothing was done. Press one of the buttons."))
    return redirect(request.path)
