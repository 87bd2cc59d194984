"""The closing screen: rewards, a preview of what each sheet takes home, and the end of the combat."""

from django.http import HttpResponse

from rpgcombat.community.access import MemberRequest, members_only

from ..access import combat_run_by
from ..audiences.scene import Scene
from ..forms.closing import ClosingForm
from ..services import ending, referees
from ..services.locked import DeclinedError
from . import replies


@members_only
def end(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    if "refuse" in request.POST:
        return replies.command(request, combat, lambda by: referees.end_without_stakes(combat, by))
    form = ClosingForm(replies.posted(request), scene)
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
