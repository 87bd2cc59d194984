"""The handover that a member's account offers to staff."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rpgcombat.community.access import MemberRequest, staff_only
from rpgcombat.community.models import Member

from ..forms.handover import HandoverForm
from ..services import members
from ..services.authors import Staff
from ..services.locked import DeclinedError


@require_POST
@staff_only
@transaction.atomic
def hand_over(request: MemberRequest, member_id: int) -> HttpResponse:
    # Locked, so that the later of two handovers finds the combats gone.
    member = get_object_or_404(Member.objects.select_for_update(no_key=True), pk=member_id)
    form = HandoverForm(member, request.user, request.POST)
    for errors in form.errors.values():
        messages.error(request, str(errors[0]))
    if form.is_valid():
        combats, heir = form.cleaned_data["combats"], form.cleaned_data["heir"]
        try:
            members.hand_over(combats, Staff(request.user), heir)
        except DeclinedError as error:
            messages.error(request, str(error))
        else:
            titles = ", ".join(combat.title for combat in combats)
            messages.success(request, _("{name} now runs: {titles}.").format(name=heir, titles=titles))
    return redirect("community:member", member_id)
