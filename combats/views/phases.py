"""The GM prepares a combat's phases, and begins one by hand."""

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rpgcombat.community.access import MemberRequest, members_only

from ..access import combat_run_by
from ..audiences.scene import Scene
from ..forms.phases import CombatPhaseForm
from ..services import phases
from ..services.authors import GM
from . import replies


@members_only
def edit(request: MemberRequest, pk: int, phase_id: int | None = None) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    stored = combat.phases.filter(pk=phase_id).first() if phase_id else None
    if phase_id and not stored and request.method != "POST":
        raise Http404(_("That phase has been deleted."))
    form = CombatPhaseForm(replies.posted(request), scene, stored)

    def save(by: GM) -> None:
        # An edit has been merged with the combat as this request found it.
        by = GM(by.member, scene.revision) if stored else by
        phases.save(combat, by, form.common_fields(), form.seat(), form.called(), phase_id)

    title = _("Phase") if phase_id else _("New phase")
    return replies.dialog(
        request, scene, form, save, "phase", title=title, submit=_("Save"), phase=stored and stored.pk
    )


@require_POST
@members_only
def begin(request: MemberRequest, pk: int, phase_id: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    return replies.command(request, combat, lambda by: phases.begin(combat, by, phase_id))


@require_POST
@members_only
def delete(request: MemberRequest, pk: int, phase_id: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    return replies.command(request, combat, lambda by: phases.delete(combat, by, phase_id))
