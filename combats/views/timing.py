"""The GM pauses and resumes a combat, and says what one absent fighter does."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from rpgcombat.community.access import MemberRequest, members_only

from ..access import combat_run_by
from ..services import timing
from ..services.authors import GM
from . import replies


@require_POST
@members_only
def pause(request: MemberRequest, pk: int) -> HttpResponse:
    """Whatever the page showed: a GM most needs it when the combat has just moved on."""
    combat = combat_run_by(request.user, pk)
    return replies.command(request, combat, lambda by: timing.pause(combat, GM(by.member)))


@require_POST
@members_only
def resume(request: MemberRequest, pk: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    return replies.command(request, combat, lambda by: timing.resume(combat, by))


@require_POST
@members_only
def absence(request: MemberRequest, pk: int, fighter_id: int) -> HttpResponse:
    combat, chosen = combat_run_by(request.user, pk), request.POST.get("absence", "")
    return replies.command(request, combat, lambda by: timing.set_absence(combat, by, fighter_id, chosen))
