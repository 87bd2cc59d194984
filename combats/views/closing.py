"""The closing screen: rewards, a preview of what each sheet takes home, and the end of the combat."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.community.repeats import previews
from rpgcombat.community.searching import answer_search

from ..access import combat_run_by
from ..audiences.scene import Scene
from ..forms.closing import ClosingForm, loot_forms_searched
from ..services import ending, referees
from ..services.locked import DeclinedError
from . import replies


@previews
@members_only
def end(request: MemberRequest, pk: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    if found := answer_search(request, *loot_forms_searched(combat.rulebook, request.GET)):
        return found
    scene = Scene(combat, gm=True)
    if "refuse" in request.POST and "preview" not in request.POST:
        return replies.command(request, combat, lambda by: referees.end_without_stakes(combat, by))
    form = ClosingForm(replies.posted(request), scene)
    if "share" in request.GET and not form.is_bound:
        return _share(request, form)
    sheets, declined = None, ""
    if not form.is_bound or form.is_valid():
        prizes = form.prizes()
        try:
            sheets = ending.preview(combat, replies.author(request), prizes)
            if form.is_bound and "preview" not in request.POST:
                ending.end(combat, replies.author(request), prizes, request.POST.get("previewed", ""))
                return replies.done(request, combat)
        except DeclinedError as error:
            declined = str(error)
    status = 422 if declined or sheets is None else 200
    previewed = "" if sheets is None else ending.fingerprint(sheets)
    return replies.show(
        request, scene, "end", status, form=form, sheets=sheets, previewed=previewed, declined=declined
    )


def _share(request: MemberRequest, form: ClosingForm) -> HttpResponse:
    """The fields of one character of a crowd."""
    for fighter in form.fighters:
        if str(fighter.id) == request.GET["share"]:
            return render(
                request, "combats/dialogs/share.html", {"share": form.share_of(fighter, drawn=True)}
            )
    raise Http404(_("That fighter is not in the combat."))
